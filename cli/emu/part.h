// The part of a file's code that --function, --range, --lines and --loop choose for explain.
#ifndef VSHUF_CLI_EMU_PART_H
#define VSHUF_CLI_EMU_PART_H

#include "cli/emu/emu.h"
#include "emu/state.h"

// The size is 0 for a whole function, which is then a straight line.
bool part_choose(const EmuOptions *options, const Image *image, ByteRange *part, Error *error);

#endif
