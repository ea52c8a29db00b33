// The executors that the model is held against: the host's processor, and two that Bochs emulates.
#ifndef VSHUF_EMU_CHECK_ORACLE_H
#define VSHUF_EMU_CHECK_ORACLE_H

#include "emu/check/test_case.h"

typedef enum { ORACLE_NATIVE, ORACLE_BOCHS_INTEL, ORACLE_BOCHS_AMD, ORACLE_NONE } Oracle;

// "native", "bochs" or "none".
const char *oracle_name(Oracle oracle);
Isa oracle_isa(Oracle oracle);

// `results` must come from host_share.
bool oracle_run(Oracle oracle, const FormTrial *trials, FormTrial *results, size_t count,
                Error *error);

#endif
