// What is left of a difference that the normal form does not cancel, as small questions in terms.
#ifndef VSHUF_SEMANTICS_NORMAL_RESIDUE_H
#define VSHUF_SEMANTICS_NORMAL_RESIDUE_H

#include "semantics/normal/sums.h"
#include "semantics/term/term.h"

// Which of the atoms that both sides have become variables. Each level asks a harder question than
// the one before, and forgets less.
typedef enum { CUT_SHARED, CUT_SHARED_PRODUCTS, CUT_NOTHING, CUT_LEVELS } CutLevel;

// Must be true only if `value` equals `constant` wherever the condition holds.
typedef bool ResidueJudge(void *context, Term value, Term constant, Term condition);

typedef struct {
    Terms *scratch; // is cleared for each question
    ResidueJudge *judge;
    void *context;
} ResidueCourt;

typedef enum {
    RESIDUE_VANISHES, // the two sums are congruent modulo 2^width
    RESIDUE_OPEN,
    RESIDUE_OPEN_UNCUT, // and no later level would ask anything else
} ResidueOutcome;

ResidueOutcome residue_decide(Sums *sums, Sum a, Sum b, unsigned width, CutLevel level,
                              const ResidueCourt *court);

// Whether a - b is a multiple of 2^width as it is written.
bool residue_is_empty(Sums *sums, Sum a, Sum b, unsigned width);

#endif
