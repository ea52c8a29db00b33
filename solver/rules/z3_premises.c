// Finds the condition under which a claim demands anything.
//
// Every true claim is equivalent to `true`, so this goes by how it is spelled.
#include "solver/rules/z3_premises.h"

#include <stdlib.h>

// Shared subterms are walked again. What lies past these limits counts as having no premises.
enum { PREMISES_MAX_DEPTH = 1000, PREMISES_MAX_STEPS = 100000 };

typedef struct {
    Z3_context z3;
    unsigned depth, steps;
} PremiseWalk;

bool z3_is_operation(Z3_context z3, Z3_ast term, Z3_decl_kind kind) {
    return Z3_is_app(z3, term) &&
           Z3_get_decl_kind(z3, Z3_get_app_decl(z3, Z3_to_app(z3, term))) == kind;
}

Z3_ast z3_argument(Z3_context z3, Z3_ast term, unsigned index) {
    return Z3_get_app_arg(z3, Z3_to_app(z3, term), index);
}

static unsigned argument_count(Z3_context z3, Z3_ast term) {
    return Z3_get_app_num_args(z3, Z3_to_app(z3, term));
}

Z3_ast z3_unwrapped(Z3_context z3, Z3_ast term) {
    if (!z3_is_operation(z3, term, Z3_OP_SELECT) || argument_count(z3, term) != 2 ||
        !Z3_is_lambda(z3, z3_argument(z3, term, 0)))
        return NULL;
    Z3_ast value = z3_argument(z3, term, 1);
    return Z3_substitute_vars(z3, Z3_get_quantifier_body(z3, z3_argument(z3, term, 0)), 1, &value);
}

static Z3_ast any_instance(Z3_context z3, Z3_ast quantifier) {
    unsigned count = Z3_get_quantifier_num_bound(z3, quantifier);
    Z3_ast *constants = calloc(count, sizeof(Z3_ast));
    if (!constants)
        return NULL;
    for (unsigned i = 0; i < count; i++)
        constants[count - 1 - i] =
            Z3_mk_fresh_const(z3, "any", Z3_get_quantifier_bound_sort(z3, quantifier, i));
    Z3_ast body = Z3_substitute_vars(z3, Z3_get_quantifier_body(z3, quantifier), count, constants);
    free(constants);
    return body;
}

static bool is_true(Z3_context z3, Z3_ast term) {
    return term && Z3_get_bool_value(z3, term) == Z3_L_TRUE;
}

static Z3_ast both(Z3_context z3, Z3_ast a, Z3_ast b) {
    return !a || !b         ? NULL
           : is_true(z3, a) ? b
           : is_true(z3, b) ? a
                            : Z3_mk_and(z3, 2, (Z3_ast[]){a, b});
}

static Z3_ast either(Z3_context z3, Z3_ast a, Z3_ast b) {
    return !a || !b         ? NULL
           : is_true(z3, a) ? a
           : is_true(z3, b) ? b
                            : Z3_mk_or(z3, 2, (Z3_ast[]){a, b});
}

static Z3_ast premises(PremiseWalk *walk, Z3_ast claim);

// (or (not P) Q), or with `negated` the inside of (not (and P (not Q))). Without any Q, the claim
// is that the Ps exclude each other.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than PREMISES_MAX_DEPTH
static Z3_ast premises_of_clause(PremiseWalk *walk, Z3_ast clause, bool negated) {
    Z3_context z3 = walk->z3;
    Z3_ast condition = Z3_mk_true(z3);
    bool concludes = false;
    for (unsigned i = 0; i < argument_count(z3, clause); i++) {
        Z3_ast part = z3_argument(z3, clause, i);
        bool has_not = z3_is_operation(z3, part, Z3_OP_NOT);
        if (has_not)
            part = z3_argument(z3, part, 0);
        concludes |= has_not == negated;
        if (has_not != negated)
            condition = both(z3, condition, part);
        else if (argument_count(z3, clause) == 2 && i == 1 && !is_true(z3, condition))
            condition = both(z3, condition, premises(walk, part));
    }
    return concludes ? condition : Z3_mk_true(z3);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than PREMISES_MAX_DEPTH
static Z3_ast premises_of_branch(PremiseWalk *walk, Z3_ast taken, Z3_ast branch) {
    return is_true(walk->z3, branch) ? Z3_mk_false(walk->z3)
                                     : both(walk->z3, taken, premises(walk, branch));
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than PREMISES_MAX_DEPTH
static Z3_ast premises_by_spelling(PremiseWalk *walk, Z3_ast claim) {
    Z3_context z3 = walk->z3;
    if (Z3_get_ast_kind(z3, claim) == Z3_QUANTIFIER_AST && Z3_is_quantifier_forall(z3, claim))
        return premises(walk, any_instance(z3, claim));
    Z3_ast body = z3_unwrapped(z3, claim);
    if (body)
        return premises(walk, body);
    if (!Z3_is_app(z3, claim) || argument_count(z3, claim) == 0)
        return Z3_mk_true(z3);
    unsigned last = argument_count(z3, claim) - 1;
    Z3_ast first = z3_argument(z3, claim, 0), condition;
    switch (Z3_get_decl_kind(z3, Z3_get_app_decl(z3, Z3_to_app(z3, claim)))) {
    case Z3_OP_IMPLIES:
        condition = premises(walk, z3_argument(z3, claim, last));
        for (unsigned i = 0; i < last; i++)
            condition = both(z3, z3_argument(z3, claim, i), condition);
        return condition;
    case Z3_OP_AND:
        condition = premises(walk, first);
        for (unsigned i = 1; i <= last && !is_true(z3, condition); i++)
            condition = either(z3, condition, premises(walk, z3_argument(z3, claim, i)));
        return condition;
    case Z3_OP_OR:
        return premises_of_clause(walk, claim, false);
    case Z3_OP_NOT:
        return z3_is_operation(z3, first, Z3_OP_AND) ? premises_of_clause(walk, first, true)
                                                     : Z3_mk_true(z3);
    case Z3_OP_ITE:
        condition = premises_of_branch(walk, first, z3_argument(z3, claim, 1));
        return either(z3, condition,
                      premises_of_branch(walk, Z3_mk_not(z3, first), z3_argument(z3, claim, 2)));
    default:
        return Z3_mk_true(z3);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than PREMISES_MAX_DEPTH
static Z3_ast premises(PremiseWalk *walk, Z3_ast claim) {
    if (!claim)
        return NULL;
    if (walk->depth == PREMISES_MAX_DEPTH || walk->steps++ >= PREMISES_MAX_STEPS)
        return Z3_mk_true(walk->z3);
    walk->depth++;
    Z3_ast condition = premises_by_spelling(walk, claim);
    walk->depth--;
    return condition;
}

Z3_ast z3_premises(Z3_context z3, Z3_ast claim) {
    return premises(&(PremiseWalk){.z3 = z3}, claim);
}
