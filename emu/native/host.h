// Executes machine code on the host's processor, apart from the calling process.
#ifndef VSHUF_EMU_NATIVE_HOST_H
#define VSHUF_EMU_NATIVE_HOST_H

#include "emu/state.h"

typedef struct Host Host;

// Where and why a run ended. Code that reaches its STOP_OPCODE ends there with SIGSEGV.
typedef struct {
    uint64_t address;
    int signal;
    bool unmapped; // it was a page fault, at `accessed`
    uint64_t accessed;
} Stop;

// Runs in a forked child, so it must not allocate. It reports through `shared`.
typedef void HostWork(Host *host, void *shared, const void *context);

// Zeroed memory that a child shares with its parent. NULL when memory runs out.
void *host_share(size_t size);
void host_unshare(void *shared, size_t size);

// Fails if the child cannot start, dies, or passes its time limit.
bool host_fork(HostWork *work, void *shared, const void *context, Error *error);

// Whether the kernel offers the 32-bit mode to this process.
bool host_runs_32_bit_code(void);

// The rest is for the child.

// Maps the pages of a range, zeroed and writable. False if any is in use or cannot be had.
bool host_map(uint64_t address, uint64_t size);
bool host_protect(uint64_t address, uint64_t size, int protection);
void host_unmap(uint64_t address, uint64_t size);

static inline uint8_t *host_pointer(uint64_t address) {
    return (uint8_t *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

// Starts a clock of processor time. Once it is late, runs are interrupted.
void host_allow(Host *host, double seconds);
bool host_is_late(const Host *host);

// Runs from `entry` until an exception, as 32-bit code if `bits` is 32.
Stop host_execute(Host *host, unsigned bits, Registers *registers, uint64_t entry);

// The x87 stack and the MMX registers, which share their storage, stay in the processor between
// runs. Taking them leaves the stack empty.
void host_set_x87(const X87Stack *stack, const Registers *registers);
X87Stack host_take_x87(Registers *registers);

// The REGISTERS_ level of a processor.
unsigned register_level(Isa isa);

#endif
