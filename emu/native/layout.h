// Offsets and addresses that C and assembly share. The C side asserts that they fit its types.
#ifndef VSHUF_EMU_NATIVE_LAYOUT_H
#define VSHUF_EMU_NATIVE_LAYOUT_H

#define PAGE_BYTES 4096

// Registers.
#define AT_VECTOR 0
#define AT_GENERAL 2048
#define AT_MASK 2176
#define AT_RFLAGS 2240

// Which registers a processor has.
#define REGISTERS_SSE 0
#define REGISTERS_AVX 1
#define REGISTERS_AVX512F 2
#define REGISTERS_AVX512BW 3

// hlt, which in a process is an exception of one byte in either mode.
#define STOP_OPCODE 0xF4

// Offsets in a FormTrial.
#define AT_WINDOW 2312
#define AT_STOP 2320
#define AT_CODE 2328
#define AT_BITS 2360
#define AT_MEMORY 2368
#define TRIAL_BYTES 2496 // that Bochs sees
#define WINDOW_BYTES 128

// A trial's address space: a page of code, and a page of data between two unmapped ones.
#define TRIAL_CODE_PAGE 0x70000000
#define TRIAL_DATA_PAGE 0x70002000

// The ROM for Bochs: a stream of trials, then the program in its last page. In a stream, a trial is
// the blocks that differ from a known one, each after its number, and then STREAM_NEXT.
#define ROM_BYTES 0x200000
#define ROM_PROGRAM 0xFFFFF000 // starts with the instruction at which the program ends
#define ROM_RESULTS 0x200000   // in RAM
#define STREAM_BLOCK 64
#define STREAM_NEXT 0xFF
#define STREAM_END 0xFE

#endif
