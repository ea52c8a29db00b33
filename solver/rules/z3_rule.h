// Decides one claim of a rule with Z3.
#ifndef VSHUF_SOLVER_RULES_Z3_RULE_H
#define VSHUF_SOLVER_RULES_Z3_RULE_H

#include "support/budget.h"
#include "support/error.h"

#include <stddef.h>
#include <stdint.h>

typedef enum {
    RULE_PROVED,
    RULE_REFUTED,
    RULE_VACUOUS,
    RULE_PARTLY_VACUOUS, // proved, but the premises of one part of a conjunction can never hold
} RuleVerdict;

typedef struct {
    // If not 0, the constant is a free vector with lanes this wide, which a counterexample gives
    // recognizable values where it can.
    unsigned label_bits;
    bool is_bound; // by a forall around the whole claim; these come last, in its order
    char *value;   // in a counterexample: a bit-vector's binary digits, or another value's SMT-LIB
    bool is_bits;
} RuleConstant;

// What a script must put around the body of each define-fun that has parameters.
extern const char z3_body_opening[], z3_body_closing[];

// The script asserts the preconditions, then the negated claim, then (= c c) for each constant c
// that is not bound. Values are the caller's to free. Fails with ERROR_INPUT and Z3's own message
// on a bad script, and with ERROR_TIMEOUT or ERROR_UNSUPPORTED if Z3 cannot decide.
bool z3_decide_rule(const char *script, RuleConstant *constants, size_t constant_count,
                    Budget *budget, RuleVerdict *verdict, Error *error);

#endif
