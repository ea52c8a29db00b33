// One test of one instruction: its bytes, and the registers and memory around it.
#ifndef VSHUF_EMU_CHECK_TEST_CASE_H
#define VSHUF_EMU_CHECK_TEST_CASE_H

#include "emu/check/form.h"
#include "emu/native/layout.h"
#include "emu/state.h"

// The same type holds what an oracle made of the trial. The code runs at TRIAL_CODE_PAGE, and its
// memory is a window at one end of TRIAL_DATA_PAGE, so an access past that end faults.
typedef struct {
    Registers registers;
    uint64_t window; // the address of `memory`
    uint64_t stop;   // in a result, the address of the instruction that raised an exception
    uint8_t code[AT_BITS - AT_CODE]; // the instruction, then ud2
    uint64_t bits;                   // of the mode
    uint8_t memory[WINDOW_BYTES];
    X87Stack x87; // only the host loads and saves it
} FormTrial;

static inline bool trial_faulted(const FormTrial *result) {
    return result->stop == TRIAL_CODE_PAGE;
}

bool trial_is_empty(const FormTrial *trial);

size_t trials_count(const Form *form);

// Whether a trial must not be used. `address` is that of its memory operand.
typedef bool TrialFilter(const Instruction *instruction, const FormTrial *trial, uint64_t address);

// Fills trials_count trials, which depend on nothing but the arguments. One that `avoid` (may be
// NULL) rejects is drawn again, and left empty if that does not help.
bool trials_make(const Form *form, uint64_t seed, TrialFilter *avoid, FormTrial *trials,
                 Error *error);

#endif
