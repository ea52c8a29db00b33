// Proves the claims of a rule file, for all masks and immediates at once.
#ifndef VSHUF_JOBS_RULE_H
#define VSHUF_JOBS_RULE_H

#include "formats/rules/rule_text.h"

typedef struct {
    const char *name; // of the file, for messages
    RuleFile file;
} Rule;

typedef struct {
    char *name, *text; // a mask as "0,5,u,3", a vector as its lanes in hexadecimal
} RuleValue;

typedef struct {
    enum { CLAIM_PROVED, CLAIM_REFUTED, CLAIM_VACUOUS, CLAIM_UNSUPPORTED, CLAIM_TIMEOUT } verdict;
    Error reason; // has a message unless the claim is refuted, or proved with nothing to add
    ARRAY(RuleValue) counterexample;
} ClaimResult;

// Keeps `path`. The caller frees the rule, also after a failure.
bool rule_load(const char *path, Rule *rule, Error *error);
void rule_free(Rule *rule);

// The definitions that the rule names, or all there are if `rule` is NULL.
bool rule_prelude(const Rule *rule, Buffer *prelude, Error *error);

// A timeout of 0 is none. Fails on a malformed claim. The caller frees the result either way.
bool rule_check(const Rule *rule, const RuleClaim *claim, double timeout, ClaimResult *result,
                Error *error);
void claim_result_free(ClaimResult *result);

#endif
