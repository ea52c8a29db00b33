// Runs trials under the Bochs emulator, on a ROM of our own.
#ifndef VSHUF_EMU_CHECK_BOCHS_H
#define VSHUF_EMU_CHECK_BOCHS_H

#include "emu/check/test_case.h"

// `model` is Bochs's name of a processor, and `level` its REGISTERS_ level, from AVX up.
bool bochs_run(const char *model, unsigned level, const FormTrial *trials, FormTrial *results,
               size_t count, Error *error);

#endif
