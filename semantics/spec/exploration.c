// Settles branch conditions, and tells a loop that facts would bound from one that data does.
#include "semantics/spec/exploration.h"

#include "semantics/control/guard.h"
#include "semantics/spec/condition.h"

#include <assert.h>

enum {
    SPLIT_AT_ONCE = 256, // a parameter with more values stays symbolic until a loop depends on it
    LOOPING_DEPTH = 8,   // open branches that suggest a loop
    PEELING_DEPTH = 4,   // and one that steps up to an aligned address
    UNBOUNDED_DEPTH = 66,
    STEP_WORK = 64,
};

// What a term depends on: 1 + a scalar parameter, with these. The greatest parameter stands for
// all.
enum { ON_PARAMETER = 0xFFF, ON_BOUNDED = 1 << 12, ON_DATA = 1 << 13 };

void exploration_free(Exploration *exploration) {
    term_map_free(&exploration->seen);
    term_map_free(&exploration->steering);
    case_relations_free(&exploration->related);
}

static void note_steering(void *context, Term term, TermNode node) {
    const Spec *spec = context;
    TermMap *steering = &spec->exploration->steering;
    uint32_t parameter = 0, data = 0;
    unsigned number, byte;
    if (role_of(spec->terms, term, &number) == ROLE_BOUNDED)
        parameter = ON_BOUNDED + 1 + number;
    else if (spec_is_argument_byte(spec, term, &number, &byte) &&
             !spec->parameters.items[number].type.is_vector)
        parameter = 1 + number;
    else if (node.kind == TERM_APPLY || role_of(spec->terms, term, NULL) == ROLE_ARGUMENT)
        data = ON_DATA;
    for (unsigned i = 0; i < 3 && node.kind != TERM_APPLY; i++) {
        uint32_t inner = term_map_get(steering, node.argument[i]);
        parameter = MAXIMUM(parameter, inner & ~ON_DATA);
        data |= inner & ON_DATA;
    }
    term_map_set(steering, term, parameter | data);
}

// The scalar parameter that the term depends on, or NULL if there is none or data has a part too.
static const SpecParameter *steering_parameter(const Spec *spec, Term term) {
    Exploration *exploration = spec->exploration;
    term = term_folded(spec->terms, term);
    term_visit(spec->terms, term, &exploration->seen, note_steering, (void *)spec);
    uint32_t found = term_map_get(&exploration->steering, term);
    return found && !(found & ON_DATA) ? &spec->parameters.items[(found & ON_PARAMETER) - 1] : NULL;
}

static bool has_fewer_values(const SpecParameter *parameter, uint64_t count) {
    return parameter && parameter->values.step && value_set_last(parameter->values) < count;
}

static bool request(const Spec *spec, ExplorationRequest kind, const SpecParameter *parameter,
                    Error *error) {
    assert(parameter);
    spec->exploration->request = kind;
    spec->exploration->parameter = (unsigned)(parameter - spec->parameters.items);
    return FAIL(error, ERROR_UNSUPPORTED, "control depends on %s", parameter->name);
}

// Code that rounds a pointer or peels a loop is plain once the pointer's low bits are known.
static bool needs_no_residue(const Spec *spec, Term term, bool is_urgent, Error *error) {
    WantedBits wanted = term_wanted_bits(spec->terms);
    uint32_t number;
    if (role_of(spec->terms, wanted.variable, &number) != ROLE_POINTER ||
        !(is_urgent || wanted.is_rounded))
        return true;
    TermMap seen = {0};
    term_visit(spec->terms, term_folded(spec->terms, term), &seen, NULL, NULL);
    bool depends = term_map_get(&seen, wanted.variable), failed = seen.failed;
    term_map_free(&seen);
    if (failed)
        return FAIL_OUT_OF_MEMORY(error);
    spec->exploration->modulus = (uint64_t)1 << wanted.count;
    return !depends || request(spec, REQUEST_RESIDUE, &spec->parameters.items[number], error);
}

static bool is_intact(const Exploration *exploration, Error *error) {
    return (!exploration->seen.failed && !exploration->steering.failed) ||
           FAIL_OUT_OF_MEMORY(error);
}

// Compilers add a version of a loop for a stride of 1, whose addresses no longer show the stride.
static bool may_be_unit_stride(const Spec *spec, const SpecParameter *parameter) {
    ValueSet values = parameter->values;
    if (parameter->type.kind != VALUE_INTEGER || parameter->type.lane_bits < 32 ||
        parameter->type.lane_bits > 64 ||
        (values.step && (values.step > 1 || values.low > 1 || values.high < 1)))
        return false;
    for (size_t i = 0; i < spec->accesses.count; i++)
        if (steering_parameter(spec, spec->accesses.items[i].address) == parameter)
            return true;
    return false;
}

// Leaves a condition on pointers alone as a constant, if the case decides it or can be split on it.
static bool needs_no_relation(const Spec *spec, Term *condition, Error *error) {
    Exploration *exploration = spec->exploration;
    bool holds;
    if (term_map_get(&exploration->steering, term_folded(spec->terms, *condition)) != 0 ||
        !is_relation(spec, *condition))
        return true;
    if (relations_decide(spec, *condition, &holds)) {
        *condition = term_constant(spec->terms, 1, holds);
        return true;
    }
    if (exploration->relations->count == MAX_RELATIONS)
        return true;
    exploration->request = REQUEST_RELATION;
    exploration->relation = term_folded(spec->terms, *condition);
    return FAIL(error, ERROR_UNSUPPORTED, "control depends on where the buffers lie");
}

bool explore_is_possible(const Spec *spec, Term guard) {
    const Exploration *exploration = spec->exploration;
    Terms *terms = spec->terms;
    if (term_is(terms, guard, 1) || term_is(terms, guard, 0))
        return term_is(terms, guard, 1);
    return exploration->is_possible(exploration->context, terms,
                                    term_folded(terms, term_and(terms, spec->defined, guard)));
}

bool explore_branch(const Spec *spec, Term guard, Term condition, Term guards[2], Term *domain,
                    Error *error) {
    Exploration *exploration = spec->exploration;
    Terms *terms = spec->terms;
    uint64_t holds;
    guards[0] = guards[1] = term_constant(terms, 1, 0);
    if (!term_value(terms, condition, &holds))
        condition = guard_given(
            terms, condition_simplify(terms, condition, &exploration->assumed_no_wrap), guard);
    if (term_value(terms, condition, &holds)) {
        guards[holds] = guard;
        return true;
    }
    const SpecParameter *parameter = steering_parameter(spec, condition);
    unsigned depth = guard_depth(terms, guard);
    if (!is_intact(exploration, error))
        return false;
    if (has_fewer_values(parameter, depth < LOOPING_DEPTH ? SPLIT_AT_ONCE : EXPLORATION_MAX_CASES))
        return request(spec, REQUEST_SPLIT, parameter, error);
    if (!needs_no_residue(spec, condition, depth >= PEELING_DEPTH, error))
        return false;
    if (exploration->relations && depth == 0) {
        if (parameter && may_be_unit_stride(spec, parameter))
            return request(spec, REQUEST_STRIDE, parameter, error);
        if (!needs_no_relation(spec, &condition, error))
            return false;
    }

    bool is_too_deep = depth >= (parameter ? UNBOUNDED_DEPTH : EXPLORATION_MAX_OPEN);
    bool asks = is_too_deep || (parameter && depth >= LOOPING_DEPTH && !(depth & (depth - 1)));
    for (int side = 0; side < 2; side++) {
        Term taken = guard_and(terms, guard, side ? condition : term_not(terms, condition));
        if (!asks || explore_is_possible(spec, taken))
            guards[side] = term_folded(terms, taken);
    }
    if (!is_too_deep || term_is(terms, guards[0], 0) || term_is(terms, guards[1], 0))
        return true;
    if (parameter)
        return request(spec, REQUEST_UNBOUNDED, parameter, error);
    exploration->is_partial = true;
    *domain = term_and(terms, *domain, term_not(terms, guard));
    guards[0] = guards[1] = term_constant(terms, 1, 0);
    return true;
}

bool explore_constant(const Spec *spec, Term guard, Term term, const char *what, uint64_t *value,
                      Error *error) {
    Terms *terms = spec->terms;
    if (term_value(terms, term, value) ||
        term_value(terms, term_simplify_linear(terms, guard_resolve(terms, term, guard)), value))
        return true;
    const SpecParameter *parameter = steering_parameter(spec, term);
    if (!is_intact(spec->exploration, error) ||
        (!parameter && !needs_no_residue(spec, term, true, error)))
        return false;
    if (!parameter)
        return FAIL(error, ERROR_UNSUPPORTED, "%s depends on data, which is not modelled", what);
    bool splits = has_fewer_values(parameter, EXPLORATION_MAX_CASES);
    return request(spec, splits ? REQUEST_SPLIT : REQUEST_UNBOUNDED, parameter, error);
}

bool explore_step(const Spec *spec, uint64_t steps, Error *error) {
    if (steps > EXPLORATION_MAX_STEPS)
        return FAIL(error, ERROR_UNSUPPORTED,
                    "it runs for more than %d instructions, the limit; assume a smaller size",
                    EXPLORATION_MAX_STEPS);
    return (budget_spend(spec->exploration->budget, STEP_WORK) ||
            FAIL(error, ERROR_TIMEOUT, "time ran out")) &&
           spec_complete(spec, error);
}
