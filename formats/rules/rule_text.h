// Splits a rule file into its claims, and lets through only what is safe to hand to a solver.
#ifndef VSHUF_FORMATS_RULES_RULE_TEXT_H
#define VSHUF_FORMATS_RULES_RULE_TEXT_H

#include "formats/rules/smt_script.h"
#include "support/array.h"
#include "support/error.h"

enum {
    RULE_SIZE_LIMIT = 1 << 20,
    RULE_CLAIM_LIMIT = 1000,
    RULE_NESTING_LIMIT = 500,
    RULE_EXPANDED_LIMIT = 10000000, // tokens, with the prelude and all calls written out
    RULE_WIDTH_LIMIT = 1 << 16,
};

typedef enum { COMMAND_DEFINITION, COMMAND_ASSERTION } RuleCommandKind;

typedef struct {
    RuleCommandKind kind;
    Excerpt text;
    unsigned line;
    Excerpt name;  // what a definition defines
    Excerpt sort;  // of a constant, declared or defined; else empty
    bool declared; // the constant is free, rather than defined
    bool negation; // the assertion is (not ...)
    bool claimed;  // a (check-sat) took it for the claim
    size_t below;  // 1 + the index of the command in scope before this one, or 0
} RuleCommand;

// A (check-sat). The last assertion in scope is the negated claim; the others are preconditions.
typedef struct {
    Excerpt title; // from the (echo "...") before it, or empty
    unsigned line;
    size_t top;           // 1 + the index of the last command in scope
    const char *bindings; // the first, if the claim is (forall (BINDING...) ...); else NULL
} RuleClaim;

typedef struct {
    Buffer text; // with comments blanked
    ARRAY(RuleCommand) commands;
    ARRAY(RuleClaim) claims;
} RuleFile;

// The caller frees `file`, also after a failure. `name` stands for the file in messages.
bool rule_file_parse(const char *text, const char *name, RuleFile *file, Error *error);
void rule_file_free(RuleFile *file);

// Appends the definitions and assertions in a claim's scope, each on the line where the file has
// it.
bool rule_claim_text(const RuleFile *file, const RuleClaim *claim, Buffer *text);

#endif
