// The registers and memory that --set and --print name.
#ifndef VSHUF_CLI_EMU_PLACE_H
#define VSHUF_CLI_EMU_PLACE_H

#include "emu/state.h"
#include "formats/text/lane_values.h"

enum { PLACE_NAME_SIZE = 32, PLACE_REACH = 32768, PLACE_LAST_SLOT = 128 };

// A register, or memory at an offset below PLACE_REACH from what a register or a slot of the stack
// held at entry.
typedef struct {
    char name[PLACE_NAME_SIZE];
    ZydisRegister base;
    bool in_memory;
    unsigned slot; // if not 0, the pointer lies this many bytes above the stack pointer
    int64_t offset;
    LaneFormat format; // with `bits` 0 if none was given
} Place;

typedef struct {
    Place place;
    size_t size;
    uint8_t bytes[LANE_MAX_COUNT];
} PlaceSetting;

Place place_of_register(ZydisRegister name);
Place place_in_memory(ZydisRegister base, unsigned slot, int64_t offset);

// "ymm0", "ymm0:u32", "[rsi+16]:v4f32" or "[[esp+4]+16]".
bool place_parse(const char *text, Place *place, Error *error);

// "ymm1=u32:0,1,2", "xmm1=0x200000001", "rax=5" or "[rdi]=f32:1.5". A register's other lanes become
// zero.
bool setting_parse(const char *text, PlaceSetting *setting, Error *error);

// 0 for memory.
unsigned place_register_size(const Place *place);

#endif
