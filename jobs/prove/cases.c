// A proof needs every case; one refuted case refutes. A parameter with too many values is only
// sampled, which can refute but never prove.
#include "jobs/prove/cases.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_PINS = 16 };

// Lengths around each vector width, and around a few unrolled ones.
static const int64_t samples[] = {0,  1,  2,  3,   4,   5,   6,   7,   8,  9,  12,
                                  15, 16, 17, 23,  24,  31,  32,  33,  47, 48, 63,
                                  64, 65, 96, 127, 128, 129, 255, 256, 257};

typedef struct {
    const Exploration *start;
    CaseProver *prove;
    void *context;
    Pin pins[MAX_PINS];
    size_t pin_count, cases;
    Relations relations;
    bool has_inputs;
} CaseSplit;

typedef struct {
    char name[LABEL_SIZE];
    unsigned parameter;
    ValueSet values;
    uint64_t modulus; // if the values are a pointer's residues
    bool is_sampled;
} SplitParameter;

static void prove_case(CaseSplit *split, Proof *proof);

static bool is_final(const Proof *proof) {
    return proof->verdict == VERDICT_REFUTED || proof->verdict == VERDICT_TIMEOUT ||
           proof->cause == ERROR_INPUT || proof->cause == ERROR_LIMIT || proof_failed(proof);
}

// Takes over the case's proof. `whole` starts as vacuous.
static void join(Proof *whole, Proof *part) {
    unsigned assumptions = whole->assumptions | part->assumptions;
    bool whole_stands =
        !whole->is_vacuous && !is_final(part) &&
        (part->is_vacuous || whole->verdict != VERDICT_PROVED ||
         (part->verdict == VERDICT_PROVED && whole->native.outcome == NATIVE_DISAGREES));
    proof_free(whole_stands ? part : whole);
    if (!whole_stands)
        *whole = *part;
    whole->assumptions = assumptions;
}

static void name_case(Proof *proof, const char *name, int64_t value) {
    size_t length = strlen(proof->reason);
    if (proof->verdict != VERDICT_PROVED && !proof->is_vacuous && !proof_failed(proof))
        snprintf(proof->reason + length, sizeof proof->reason - length, ", with %s = %" PRId64,
                 name, value);
}

// The i-th value to try, from the one nearest to zero; false if there is none.
static bool value_at(const SplitParameter *split, uint64_t i, int64_t *value) {
    ValueSet values = split->values;
    uint64_t last = value_set_last(values), first = 0;
    if (values.low < 0)
        first = MINIMUM((-(uint64_t)values.low - 1) / values.step + 1, last);
    if (split->is_sampled && (i >= LENGTH(samples) || (i = (uint64_t)samples[i]) > last - first))
        return false;
    uint64_t position = i <= last - first ? first + i : last - i;
    *value = (int64_t)((uint64_t)values.low + position * values.step);
    return i <= last;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_PINS
static void prove_values(CaseSplit *split, const SplitParameter *parameter, Proof *proof) {
    *proof = (Proof){.is_vacuous = true};
    Pin *pin = &split->pins[split->pin_count++];
    *pin = (Pin){.parameter = parameter->parameter, .modulus = parameter->modulus};
    bool has_empty_case = false;
    for (uint64_t i = 0; !is_final(proof) && value_at(parameter, i, &pin->value); i++) {
        Proof part;
        prove_case(split, &part);
        name_case(&part, parameter->name, pin->value);
        has_empty_case |= part.is_vacuous && !parameter->modulus;
        join(proof, &part);
    }
    split->pin_count--;
    if (has_empty_case && proof->verdict == VERDICT_PROVED)
        proof->assumptions |= ASSUMED_NO_ABORT;
    if (!parameter->is_sampled || proof->verdict == VERDICT_REFUTED || proof_failed(proof) ||
        (proof->verdict == VERDICT_UNSUPPORTED && !proof->is_vacuous &&
         proof->cause != ERROR_LIMIT))
        return;
    Error error;
    error_set(
        &error, ERROR_UNSUPPORTED,
        "a loop or a length depends on %s, which has too many values to prove, and a few small "
        "ones show no fault; bound it, as with --assume '%s in 0..64'",
        parameter->name, parameter->name);
    proof_give_up(proof, &error);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_PINS
static void prove_strides(CaseSplit *split, const SplitParameter *stride, Proof *proof) {
    const ValueSet parts[] = {{1, 1, 1}, {2, stride->values.high, 1}, {stride->values.low, 0, 1}};
    *proof = (Proof){.is_vacuous = true};
    Pin *pin = &split->pins[split->pin_count++];
    for (size_t i = 0; i < LENGTH(parts) && !is_final(proof); i++) {
        if (parts[i].low > parts[i].high)
            continue;
        Proof part;
        *pin = (Pin){.parameter = stride->parameter, .values = parts[i]};
        prove_case(split, &part);
        join(proof, &part);
    }
    split->pin_count--;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_RELATIONS
static void prove_sides(CaseSplit *split, const Terms *terms, Term condition, Proof *proof) {
    Relations *relations = &split->relations;
    *proof = (Proof){.is_vacuous = true};
    if (!relations->terms && !(relations->terms = terms_new())) {
        proof_give_up(proof, &(Error){ERROR_SYSTEM, "out of memory"});
        return;
    }
    unsigned own = relations->count++;
    relations->condition[own] = term_copy(relations->terms, terms, condition);
    for (int side = 0; side < 2 && !is_final(proof); side++) {
        Proof part;
        relations->holds[own] = side;
        prove_case(split, &part);
        join(proof, &part);
    }
    relations->count--;
}

static SplitParameter requested(const Exploration *exploration, const Spec *spec) {
    const SpecParameter *parameter = &spec->parameters.items[exploration->parameter];
    SplitParameter split = {.parameter = exploration->parameter,
                            .values = parameter->values,
                            .is_sampled = exploration->request == REQUEST_UNBOUNDED};
    if (!split.values.step)
        split.values = (ValueSet){0, (int64_t)low_bits(MINIMUM(parameter->type.lane_bits, 63)), 1};
    if (!parameter->values.step && exploration->request == REQUEST_STRIDE)
        split.values = (ValueSet){-(int64_t)low_bits(parameter->type.lane_bits - 1) - 1,
                                  (int64_t)low_bits(parameter->type.lane_bits - 1), 1};
    snprintf(split.name, sizeof split.name, "%s", parameter->name);
    if (exploration->request != REQUEST_RESIDUE)
        return split;
    uint64_t known = MAXIMUM(MAXIMUM(parameter->alignment, parameter->modulus), 1);
    split.modulus = exploration->modulus;
    split.values = (ValueSet){(int64_t)parameter->residue,
                              (int64_t)(parameter->residue + split.modulus - known), known};
    snprintf(split.name, sizeof split.name, "%.32s %% %" PRIu64, parameter->name, split.modulus);
    return split;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_PINS
static void prove_case(CaseSplit *split, Proof *proof) {
    Exploration exploration = *split->start;
    exploration.pins = split->pins;
    exploration.pin_count = split->pin_count;
    exploration.relations = &split->relations;
    exploration.has_inputs = split->has_inputs;
    *proof = (Proof){0};
    if (++split->cases <= EXPLORATION_MAX_CASES + 1 && split->pin_count < MAX_PINS) {
        const Spec *spec = split->prove(split->context, &exploration, proof);
        exploration_free(&exploration);
        split->has_inputs |= proof->verdict == VERDICT_PROVED;
        if (exploration.request == REQUEST_NONE || proof_failed(proof))
            return;
        proof_free(proof);
        if (exploration.request == REQUEST_RELATION) {
            prove_sides(split, spec->terms, exploration.relation, proof);
            return;
        }
        if (exploration.request == REQUEST_NARROW) {
            split->pins[split->pin_count++] =
                (Pin){.parameter = exploration.parameter, .values = exploration.narrowed};
            prove_case(split, proof);
            split->pin_count--;
            return;
        }
        SplitParameter parameter = requested(&exploration, spec);
        (exploration.request == REQUEST_STRIDE ? prove_strides : prove_values)(split, &parameter,
                                                                               proof);
        return;
    }
    Error error;
    error_set(&error, ERROR_LIMIT, "the facts leave more than %d cases, the limit; narrow them",
              EXPLORATION_MAX_CASES);
    proof_give_up(proof, &error);
}

void cases_prove(const Exploration *exploration, CaseProver *prove, void *context, Proof *proof) {
    CaseSplit split = {.start = exploration, .prove = prove, .context = context};
    prove_case(&split, proof);
    terms_free(split.relations.terms);
}
