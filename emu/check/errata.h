// The inputs on which an oracle is no judge of the model.
#ifndef VSHUF_EMU_CHECK_ERRATA_H
#define VSHUF_EMU_CHECK_ERRATA_H

#include "emu/check/test_case.h"

// Whether a processor may or may not fault on the trial.
TrialFilter fault_is_open;

// Whether the trial would meet one of Bochs's known faults.
TrialFilter bochs_errs;

// Changes an instruction's bytes, where Bochs needs other ones to do what they say.
void bochs_compensate(const Instruction *instruction, uint8_t *code);

#endif
