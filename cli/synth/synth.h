// The parts of vshuf-synth that need no LLVM, and that only it has.
#ifndef VSHUF_CLI_SYNTH_SYNTH_H
#define VSHUF_CLI_SYNTH_SYNTH_H

#include "cli/synthesis.h"

// These fill in the type, the level and the mask.
void request_mask(const SynthArguments *options, const Shuffle *mask, SynthRequest *request);
bool read_mask(const SynthArguments *options, const char *text, Shuffle *mask,
               SynthRequest *request, Error *error);

// The level that was asked for, or else the natural one.
Isa level_for(const SynthArguments *options, VectorType type);

int run_batch(SynthArguments *options);

#endif
