// Applies the facts and the pins to a parameter as it is added to a spec.
#include "semantics/spec/exploration.h"
#include "semantics/spec/stores.h"

#include <stdio.h>
#include <string.h>

bool fact_names(const Fact *fact, const char *name, unsigned position) {
    char positional[FACT_NAME_SIZE];
    snprintf(positional, sizeof positional, "arg%u", position);
    return fact->kind != FACT_REGISTER &&
           (strcmp(fact->name, name) == 0 || strcmp(fact->name, positional) == 0);
}

uint64_t facts_of_registers(const Facts *facts, const Spec *spec) {
    uint64_t found = 0;
    for (size_t i = 0; facts && i < facts->count; i++) {
        bool is_register = facts->items[i].in_register != ZYDIS_REGISTER_NONE;
        for (unsigned k = 0; is_register && k < spec->parameters.count; k++)
            is_register = !fact_names(&facts->items[i], spec->parameters.items[k].name, k);
        found |= (uint64_t)is_register << i;
    }
    return found;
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
    if (parameter->type.kind != VALUE_INTEGER || parameter->type.lane_bits > 64)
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
    else if (span.low < span.high && !ARRAY_PUSH(&spec->spans, span))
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

static Term is_among(Terms *terms, Term element, ValueSet values) {
    Term position = term_sub(terms, element, term_like(terms, element, (uint64_t)values.low));
    return term_not(terms,
                    term_ult(terms, term_like(terms, element, value_set_last(values)), position));
}

// Also states the bounds, for the normal form.
static Term lies_among(Terms *terms, Term element, ValueSet values) {
    TermBounds known;
    if (!term_bounds(terms, element, &known) || known.low < values.low || known.high > values.high)
        term_bound_variable(terms, element, values.low, values.high, 1);
    return is_among(terms, element, values);
}

// Facts on memory are assumed only where it is read, so a case that reads none would not notice.
static bool elements_may_exist(const Spec *spec, unsigned number) {
    Terms *terms = spec->terms;
    const Exploration *exploration = spec->exploration;
    Term word = term_fresh(terms, 64), all = term_constant(terms, 1, 1);
    for (size_t i = 0; i < spec->elements.count; i++) {
        const SpecElements *own = &spec->elements.items[i];
        for (unsigned low = 0; own->parameter == number && low < 64; low += own->bits)
            all = term_and(terms, all,
                           is_among(terms, term_extract(terms, word, low, own->bits), own->values));
    }
    return !exploration->is_possible ||
           exploration->is_possible(exploration->context, terms, term_folded(terms, all));
}

static void apply_elements(Spec *spec, unsigned number, const Fact *fact) {
    ValueType type = spec->parameters.items[number].type;
    SpecElements elements = {number, fact->element_bits ? fact->element_bits : type.lane_bits,
                             fact->values};
    unsigned bits = type.is_vector ? type.lanes * type.lane_bits : 0;
    size_t count = spec->elements.count;
    bool is_further = count > 0 && spec->elements.items[count - 1].parameter == number;
    if (!type.is_vector && type.kind != VALUE_POINTER)
        reject(spec, ERROR_INPUT, fact, "the parameter is neither a pointer nor a vector");
    else if (elements.bits % 8 || elements.bits > 64 || bits % elements.bits ||
             (!fact->element_bits && type.kind != VALUE_INTEGER))
        reject(spec, ERROR_INPUT, fact, "name a type that suits the lanes, as in v[i16]");
    else if (!values_fit(fact->values, elements.bits) || fact->values.step > 1)
        reject(spec, ERROR_INPUT, fact, "the values must fit the element's type, without a step");
    else if (!ARRAY_PUSH(&spec->elements, elements))
        reject(spec, ERROR_SYSTEM, fact, "out of memory");
    else if (is_further && !type.is_vector && !elements_may_exist(spec, number))
        reject(spec, ERROR_UNSUPPORTED, fact, "no input meets this and the other facts");
    for (unsigned low = 0; low < bits && spec->failure.kind == ERROR_NONE; low += elements.bits)
        spec_require(spec, lies_among(spec->terms, spec_argument(spec, number, low, elements.bits),
                                      fact->values));
}

bool exploration_element_fact(const Spec *spec, Location at, Term *fact, Error *error) {
    Terms *terms = spec->terms;
    uint32_t number;
    *fact = NO_TERM;
    if (spec->elements.count == 0)
        return true;
    if (at.base == NO_TERM)
        return FAIL(error, ERROR_UNSUPPORTED,
                    "an address has no one pointer, so the facts on elements may bear on it");
    for (size_t i = 0; i < spec->elements.count; i++) {
        const SpecElements *elements = &spec->elements.items[i];
        if (role_of(terms, at.base, &number) != ROLE_POINTER || number != elements->parameter)
            continue;
        unsigned size = elements->bits / 8;
        if (at.index != NO_TERM && possible_bits(terms, at.index) % size)
            return FAIL(error, ERROR_UNSUPPORTED,
                        "an offset into %s may fall inside an element; give the stride a step",
                        spec->parameters.items[number].name);
        Location byte = {at.base, at.index, at.offset - at.offset % size};
        Term element = initial_memory(terms, byte).value;
        while (++byte.offset % size)
            element = term_concat(terms, initial_memory(terms, byte).value, element);
        Term holds = lies_among(terms, element, elements->values);
        *fact = *fact ? term_and(terms, *fact, holds) : holds;
    }
    return true;
}

static void pin_residue(Spec *spec, unsigned number) {
    Terms *terms = spec->terms;
    const SpecParameter *parameter = &spec->parameters.items[number];
    Term pointer = role_variable(terms, 64, ROLE_POINTER, number);
    unsigned count = (unsigned)__builtin_ctzll(MAXIMUM(parameter->alignment, 1));
    if (parameter->modulus) {
        count = (unsigned)__builtin_ctzll(parameter->modulus);
        spec_require(spec, term_eq(terms, term_extract(terms, pointer, 0, count),
                                   term_constant(terms, count, parameter->residue)));
    }
    term_fix_low_bits(terms, term_folded(terms, address_low(terms, pointer)), count,
                      parameter->residue);
}

// A parameter may be called arg1 at another position. Its name comes first.
static bool is_about(Spec *spec, const Fact *fact, unsigned number) {
    const SpecParameter *parameters = spec->parameters.items;
    if (!fact_names(fact, parameters[number].name, number))
        return false;
    for (unsigned earlier = 0; earlier < number; earlier++) {
        if (!fact_names(fact, parameters[earlier].name, earlier))
            continue;
        if (strcmp(fact->name, parameters[number].name) == 0)
            reject(spec, ERROR_INPUT, fact, "the name fits two parameters; rename one");
        return false;
    }
    return true;
}

void exploration_apply_facts(Spec *spec, unsigned number) {
    const Exploration *exploration = spec->exploration;
    SpecParameter *parameter = &spec->parameters.items[number];
    for (size_t i = 0; exploration->facts && i < exploration->facts->count; i++) {
        const Fact *fact = &exploration->facts->items[i];
        if (!is_about(spec, fact, number))
            continue;
        spec->facts_used |= (uint64_t)1 << i;
        if (fact->kind == FACT_ELEMENTS || (fact->kind == FACT_VALUES && parameter->type.is_vector))
            apply_elements(spec, number, fact);
        else if (fact->kind == FACT_VALUES)
            apply_values(spec, parameter, fact);
        else
            apply_to_pointer(spec, number, fact);
    }
    for (size_t i = 0; i < exploration->pin_count; i++) {
        Pin pin = exploration->pins[i];
        if (pin.parameter == number && pin.modulus) {
            parameter->modulus = pin.modulus;
            parameter->residue = (uint64_t)pin.value;
        } else if (pin.parameter == number) {
            parameter->values = pin.values.step ? pin.values : (ValueSet){pin.value, pin.value, 1};
        }
    }
    if (parameter->type.kind == VALUE_POINTER && !parameter->type.is_vector)
        pin_residue(spec, number);
    if (parameter->values.step && spec->failure.kind == ERROR_NONE)
        parameter->value = value_among(spec, number, parameter->values);
}
