// What the options of vshuf-emu run ask for: a starting state, and the places to print.
#ifndef VSHUF_CLI_EMU_START_H
#define VSHUF_CLI_EMU_START_H

#include "cli/emu/emu.h"
#include "cli/emu/place.h"

// Something to print. Memory has `size` bytes at `address`.
typedef struct {
    Place place;
    uint64_t address;
    size_t size;
} ShownPlace;

typedef ARRAY(ShownPlace) ShownList;

typedef struct {
    const EmuOptions *options;
    const Image *image;
    State start;
    bool was_set[GENERAL_REGISTERS];
    LaneFormat format; // for what has none of its own; `bits` is 0 if the instructions decide
    ShownList asked, written;
    // Once code has jumped or repeated, memory is shown by rows, and no longer store by store.
    bool has_looped;
    State stored; // like `start`, with a byte that is not zero for each that was written
    size_t rows;
    bool failed;
    Error failure;
} EmuRun;

// What may point into a buffer at entry: each general register, then each slot of the stack.
enum { START_POINTERS = GENERAL_REGISTERS + PLACE_LAST_SLOT / 4 };

uint64_t start_pointer(const EmuRun *run, unsigned number);
Place start_place(const EmuRun *run, unsigned number, int64_t offset);

// Fills in `start`, `format` and `asked`.
bool emu_prepare(EmuRun *run, uint64_t entry, Error *error);

#endif
