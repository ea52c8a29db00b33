// Applies the facts and the pins to a parameter as it is added to a spec.
#include "semantics/spec/exploration.h"

#include <stdio.h>
#include <string.h>

bool fact_names(const Fact *fact, const char *name, unsigned position) {
    char positional[FACT_NAME_SIZE];
    snprintf(positional, sizeof positional, "arg%u", position);
    return fact->kind != FACT_REGISTER &&
           (strcmp(fact->name, name) == 0 || strcmp(fact->name, positional) == 0);
}

bool facts_all_named(const Facts *facts, uint64_t used, Error *error) {
    for (size_t i = 0; i < facts->count; i++)
        if (facts->items[i].kind != FACT_REGISTER && !(used >> i & 1))
            return FAIL(error, ERROR_INPUT,
                        "--assume '%s': no function has a parameter %s; by position, they are "
                        "arg0, arg1, ...",
                        facts->items[i].text, facts->items[i].name);
    return true;
}

static void reject(Spec *spec, ErrorKind kind, const Fact *fact, const char *why) {
    if (spec->failure.kind == ERROR_NONE)
        error_set(&spec->failure, kind, "--assume '%s': %s", fact->text, why);
}

// A number may be written as signed or as unsigned.
static bool values_fit(ValueSet values, unsigned bits) {
    int64_t most = (int64_t)low_bits(bits - 1);
    return bits == 64 || (values.low >= -most - 1 && values.high <= most) ||
           (values.low >= 0 && values.high <= (int64_t)low_bits(bits));
}

// One of the two has a step of 1, or a single value. False if nothing is left.
static bool intersect(ValueSet *values, ValueSet other) {
    if (values->step == 1) {
        ValueSet plain = *values;
        *values = other;
        other = plain;
    }
    if (other.low > values->high || other.high < values->low)
        return false;
    uint64_t start = (uint64_t)values->low, step = values->step;
    uint64_t first = other.low > values->low ? ((uint64_t)other.low - start - 1) / step + 1 : 0;
    uint64_t last = ((uint64_t)MINIMUM(other.high, values->high) - start) / step;
    *values = (ValueSet){(int64_t)(start + first * step), (int64_t)(start + last * step), step};
    return first <= last;
}

static void apply_values(Spec *spec, SpecParameter *parameter, const Fact *fact) {
    ValueSet *values = &parameter->values;
    if (parameter->type.kind != VALUE_INTEGER || parameter->type.is_vector ||
        parameter->type.lane_bits > 64)
        reject(spec, ERROR_INPUT, fact, "the parameter is no integer of up to 64 bits");
    else if (!values_fit(fact->values, parameter->type.lane_bits))
        reject(spec, ERROR_INPUT, fact, "the values do not fit the parameter's type");
    else if (values->step > 1 && fact->values.step > 1)
        reject(spec, ERROR_INPUT, fact, "another fact gives the parameter a step too");
    else if (!values->step)
        *values = fact->values;
    else if (!intersect(values, fact->values))
        reject(spec, ERROR_UNSUPPORTED, fact, "no input meets this and the other facts");
}

static void apply_to_pointer(Spec *spec, unsigned number, const Fact *fact) {
    SpecParameter *parameter = &spec->parameters.items[number];
    SpecSpan span = {number, fact->values.low, fact->values.high, fact->kind == FACT_WRITABLE};
    if (parameter->type.kind != VALUE_POINTER || parameter->type.is_vector)
        reject(spec, ERROR_INPUT, fact, "the parameter is no pointer");
    else if (fact->kind == FACT_ALIGNED)
        parameter->alignment = MAXIMUM(parameter->alignment, (uint64_t)fact->values.low);
    else if (fact->kind == FACT_ELEMENTS)
        reject(spec, ERROR_UNSUPPORTED, fact, "element ranges are not modelled");
    else if (!ARRAY_PUSH(&spec->spans, span))
        reject(spec, ERROR_SYSTEM, fact, "out of memory");
}

// A variable that counts the steps makes the step a coefficient, which linear forms can see.
static Term value_among(Spec *spec, unsigned number, ValueSet values) {
    Terms *terms = spec->terms;
    uint64_t last = value_set_last(values);
    if (last == 0)
        return term_constant(terms, 64, (uint64_t)values.low);
    Term variable = role_variable(terms, 64, ROLE_BOUNDED, number);
    uint64_t first = values.step == 1 ? (uint64_t)values.low : 0;
    term_bound_variable(terms, variable, (int64_t)first, (int64_t)(first + last), 1);
    Term position = term_sub(terms, variable, term_constant(terms, 64, first));
    spec_require(spec, term_not(terms, term_ult(terms, term_constant(terms, 64, last), position)));
    return term_add(terms, term_mul(terms, variable, term_constant(terms, 64, values.step)),
                    term_constant(terms, 64, (uint64_t)values.low - first));
}

void exploration_apply_facts(Spec *spec, unsigned number) {
    const Exploration *exploration = spec->exploration;
    SpecParameter *parameter = &spec->parameters.items[number];
    for (size_t i = 0; exploration->facts && i < exploration->facts->count; i++) {
        const Fact *fact = &exploration->facts->items[i];
        if (!fact_names(fact, parameter->name, number))
            continue;
        spec->facts_used |= (uint64_t)1 << i;
        if (fact->kind == FACT_VALUES)
            apply_values(spec, parameter, fact);
        else
            apply_to_pointer(spec, number, fact);
    }
    for (size_t i = 0; i < exploration->pin_count; i++)
        if (exploration->pins[i].parameter == number)
            parameter->values =
                (ValueSet){exploration->pins[i].value, exploration->pins[i].value, 1};
    if (parameter->values.step && spec->failure.kind == ERROR_NONE)
        parameter->value = value_among(spec, number, parameter->values);
}
