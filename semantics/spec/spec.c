// Builds the meaning of a source function.
#include "semantics/spec/spec.h"

#include "semantics/control/guard.h"
#include "semantics/spec/exploration.h"
#include "semantics/spec/stores.h"
#include "semantics/term/rewrite.h"

#include <stdio.h>
#include <string.h>

enum { ARGUMENT_SHIFT = 16 };

ValueType value_type_of_vector(VectorType type) {
    static const ValueKind kind[] = {[ELEMENT_INTEGER] = VALUE_INTEGER,
                                     [ELEMENT_FLOAT] = VALUE_FLOAT,
                                     [ELEMENT_BFLOAT] = VALUE_BFLOAT};
    return (ValueType){kind[type.kind], type.lane_bits, type.lanes, true};
}

void spec_init(Spec *spec, Terms *terms) {
    *spec = (Spec){.terms = terms,
                   .convention = &CONVENTION_SYSV,
                   .guard = term_constant(terms, 1, 1),
                   .defined = term_constant(terms, 1, 1)};
}

bool spec_set_target(Spec *spec, Target target, CallKind kind, Error *error) {
    const Convention *convention = convention_of(target, kind);
    if (!convention)
        return FAIL(error, ERROR_UNSUPPORTED, "the convention %s is not modelled on %s",
                    call_kind_name(kind), target_name(target));
    spec->target = target;
    spec->convention = convention;
    terms_set_address_bits(spec->terms, 8 * convention->pointer_bytes);
    return true;
}

void spec_free(Spec *spec) {
    for (size_t i = 0; i < spec->parameters.count; i++)
        free(spec->parameters.items[i].name);
    for (size_t i = 0; i < spec->objects.count; i++)
        free(spec->objects.items[i].name);
    free(spec->parameters.items);
    free(spec->results.items);
    free(spec->objects.items);
    free(spec->accesses.items);
    free(spec->bytes.items);
    free(spec->enabled.items);
    free(spec->choices.items);
    free(spec->doubts.items);
    free(spec->spans.items);
    free(spec->elements.items);
    stores_free(&spec->stores);
    *spec = (Spec){0};
}

bool spec_complete(const Spec *spec, Error *error) {
    if (spec->failure.kind != ERROR_NONE) {
        *error = spec->failure;
        return false;
    }
    return terms_complete(spec->terms, error);
}

// Whether building may go on. Only the first failure is kept.
static bool require(Spec *spec, bool holds, ErrorKind kind, const char *message) {
    if (!holds && spec->failure.kind == ERROR_NONE)
        error_set(&spec->failure, kind, "%s", message);
    return spec->failure.kind == ERROR_NONE;
}

static bool allocated(Spec *spec, bool succeeded) {
    return require(spec, succeeded, ERROR_SYSTEM, "out of memory");
}

SpecByte spec_byte(Terms *terms, Term value) {
    Term none = term_constant(terms, 8, 0);
    return (SpecByte){value, none, none, none};
}

static bool value_fits(Spec *spec, ValueType type) {
    return require(spec, (uint64_t)type.lanes * type.lane_bits <= 8 * SPEC_MAX_VALUE_BYTES,
                   ERROR_UNSUPPORTED, "an argument or result is wider than 4096 bytes");
}

static char *name_of_parameter(const SpecParameter *parameter, unsigned number) {
    if (parameter->name && *parameter->name)
        return strdup(parameter->name);
    char name[16] = {(char)('a' + number)};
    if (number >= 26)
        snprintf(name, sizeof name, "arg%u", number);
    return strdup(name);
}

unsigned spec_add_parameter(Spec *spec, const SpecParameter *parameter) {
    unsigned number = (unsigned)spec->parameters.count;
    if (!value_fits(spec, parameter->type) ||
        !require(spec, number < SPEC_MAX_PARAMETERS, ERROR_UNSUPPORTED,
                 "the function has more than 256 parameters"))
        return number;
    SpecParameter copy = *parameter;
    if (copy.type.kind == VALUE_POINTER)
        copy.type.lane_bits = 8 * spec->convention->pointer_bytes;
    copy.name = name_of_parameter(parameter, number);
    if (copy.name && ARRAY_PUSH(&spec->parameters, copy)) {
        if (spec->exploration)
            exploration_apply_facts(spec, number);
        return number;
    }
    free(copy.name);
    allocated(spec, false);
    return number;
}

Term spec_argument(const Spec *spec, unsigned parameter, unsigned low, unsigned width) {
    Terms *terms = spec->terms;
    if (parameter >= spec->parameters.count) // adding it failed
        return term_constant(terms, width, 0);
    ValueType type = spec->parameters.items[parameter].type;
    if (type.kind == VALUE_POINTER && !type.is_vector)
        return term_extract(terms, role_variable(terms, 64, ROLE_POINTER, parameter), low, width);
    Term value = spec->parameters.items[parameter].value;
    if (value != NO_TERM)
        return term_extract(terms, value, low, width);
    for (unsigned bit = low, taken; bit < low + width; bit += taken) {
        Term byte = role_variable(terms, 8, ROLE_ARGUMENT, (parameter << ARGUMENT_SHIFT) + bit / 8);
        taken = MINIMUM(8 - bit % 8, low + width - bit);
        Term piece = term_extract(terms, byte, bit % 8, taken);
        value = value == NO_TERM ? piece : term_concat(terms, piece, value);
    }
    return value;
}

Term spec_add_undef_pointer(Spec *spec) {
    char name[] = "undef";
    SpecParameter parameter = {.name = name, .type = POINTER_TYPE, .is_undef = true};
    return spec_argument(spec, spec_add_parameter(spec, &parameter), 0,
                         terms_address_bits(spec->terms));
}

bool spec_is_argument_byte(const Spec *spec, Term term, unsigned *parameter, unsigned *byte) {
    uint32_t number;
    if (role_of(spec->terms, term, &number) != ROLE_ARGUMENT)
        return false;
    *parameter = number >> ARGUMENT_SHIFT;
    *byte = number & low_bits(ARGUMENT_SHIFT);
    return true;
}

static bool add_bytes(Spec *spec, const SpecByte *bytes, size_t count) {
    if (!allocated(spec, ARRAY_RESERVE(&spec->bytes, spec->bytes.count + count)))
        return false;
    for (size_t i = 0; i < count; i++)
        spec->bytes.items[spec->bytes.count++] = bytes[i];
    return true;
}

void spec_add_result(Spec *spec, ValueType type, Extension extension, const SpecByte *bytes) {
    if (type.kind == VALUE_POINTER)
        type.lane_bits = 8 * spec->convention->pointer_bytes;
    SpecResult result = {type, extension, spec->bytes.count, 0};
    if (value_fits(spec, type) && add_bytes(spec, bytes, value_bytes(type)))
        allocated(spec, ARRAY_PUSH(&spec->results, result));
}

void spec_require(Spec *spec, Term condition) {
    Terms *terms = spec->terms;
    if (!term_is(terms, condition, 1) && !term_is(terms, spec->guard, 1))
        condition = term_or(terms, term_not(terms, spec->guard), condition);
    if (!term_is(terms, condition, 1))
        spec->defined = term_and(terms, spec->defined, condition);
}

void spec_doubt(Spec *spec, Term condition, const char *reason) {
    if (term_is(spec->terms, condition, 0))
        return;
    SpecDoubt doubt = {term_and(spec->terms, spec->guard, condition), reason};
    size_t count = spec->doubts.count;
    if (count == 0 || spec->doubts.items[count - 1].condition != doubt.condition)
        allocated(spec, ARRAY_PUSH(&spec->doubts, doubt));
}

Term spec_choice(Spec *spec, unsigned width) {
    Term choice = role_variable(spec->terms, width, ROLE_CHOICE, (uint32_t)spec->choices.count);
    allocated(spec, ARRAY_PUSH(&spec->choices, choice));
    return choice;
}

Term spec_add_object(Spec *spec, ObjectKind kind, const char *name, uint64_t size,
                     uint64_t alignment, const SpecByte *bytes) {
    Term address = role_variable(spec->terms, terms_address_bits(spec->terms), ROLE_OBJECT,
                                 (uint32_t)spec->objects.count);
    SpecObject object = {.kind = kind,
                         .name = strdup(name ? name : ""),
                         .size = size,
                         .alignment = MAXIMUM(alignment, 1),
                         .first_byte = spec->bytes.count,
                         .has_bytes = bytes != NULL};
    if (add_bytes(spec, bytes, bytes ? size : 0) && object.name &&
        ARRAY_PUSH(&spec->objects, object))
        return address;
    free(object.name);
    allocated(spec, false);
    return address;
}

static SpecByte undefined_byte(Terms *terms) {
    SpecByte byte = spec_byte(terms, term_constant(terms, 8, 0));
    byte.undef = term_constant(terms, 8, 0xFF);
    return byte;
}

// Offsets outside the object are undefined behaviour, so their low bits will do.
static SpecByte constant_byte(Spec *spec, const SpecObject *object, Location location) {
    Terms *terms = spec->terms;
    const SpecByte *bytes = &spec->bytes.items[object->first_byte];
    if (location.index == NO_TERM || terms_failed(terms))
        return location.offset < object->size ? bytes[location.offset] : undefined_byte(terms);
    IndexValues values;
    if (!index_values(terms, location.index, &values)) {
        if (!require(spec, object->size <= 1 << INDEX_MAX_BITS, ERROR_UNSUPPORTED,
                     "a variable index into a constant of more than 4096 bytes"))
            return undefined_byte(terms);
        Term offset =
            location_address(terms, (Location){NO_TERM, location.index, 0}, location.offset);
        unsigned bits = 64 - (unsigned)__builtin_clzll(MAXIMUM(object->size, 2) - 1);
        index_values(terms, term_extract(terms, offset, 0, bits), &values);
        location.offset = 0;
    }
    Term items[4][1 << INDEX_MAX_BITS];
    for (unsigned i = 0; i < values.count; i++) {
        uint64_t offset = location.offset + index_value(&values, i);
        SpecByte byte = offset < object->size ? bytes[offset] : undefined_byte(terms);
        items[0][i] = byte.value;
        items[1][i] = byte.undef;
        items[2][i] = byte.poison;
        items[3][i] = byte.undecided;
    }
    return (SpecByte){term_select(terms, values.selector, items[0], values.count),
                      term_select(terms, values.selector, items[1], values.count),
                      term_select(terms, values.selector, items[2], values.count),
                      term_select(terms, values.selector, items[3], values.count)};
}

typedef struct {
    const Spec *spec;
    bool found;
} PrivateSearch;

static void note_private_object(void *context, Term term, TermNode node) {
    (void)node;
    PrivateSearch *search = context;
    const SpecObject *object = base_object(search->spec, term);
    search->found |= object && object->kind != OBJECT_GLOBAL;
}

// Locals and constants are told apart from other memory by their base alone.
static bool is_traceable(Spec *spec, Location location) {
    PrivateSearch search = {spec, false};
    if (spec->objects.count > 0 && location.base == NO_TERM) {
        TermMap seen = {0};
        term_visit(spec->terms, location.index, &seen, note_private_object, &search);
        allocated(spec, !seen.failed);
        term_map_free(&seen);
    }
    return require(spec, !search.found, ERROR_UNSUPPORTED,
                   "a computed pointer may lead to an alloca or a constant");
}

static Term byte_enabled(Spec *spec, const Term *enabled, unsigned i) {
    return enabled ? guard_and(spec->terms, spec->guard, enabled[i]) : spec->guard;
}

static void require_inside(Spec *spec, const SpecObject *object, Location location, Term enabled) {
    Terms *terms = spec->terms;
    location.base = NO_TERM;
    Term inside = term_ult(terms, location_address(terms, location, 0),
                           term_constant(terms, 64, object->size));
    spec_require(spec, term_or(terms, term_not(terms, enabled), inside));
}

// Only accesses that the caller could see are listed.
static bool add_access(Spec *spec, SpecAccess access, Location location, const Term *enabled,
                       const SpecByte *bytes) {
    const SpecObject *object = base_object(spec, location.base);
    if (object && object->kind != OBJECT_GLOBAL) {
        for (unsigned i = 0; i < access.size; i++, location.offset++)
            require_inside(spec, object, location, byte_enabled(spec, enabled, i));
        return require(spec, !access.is_store || object->kind == OBJECT_LOCAL, ERROR_UNSUPPORTED,
                       "the source stores to a constant");
    }
    access.alignment = MAXIMUM(access.alignment, 1);
    access.address = address_wrap(spec->terms, access.address);
    access.guard = spec->guard;
    access.first_byte = spec->bytes.count;
    access.first_enabled = spec->enabled.count;
    if (!is_traceable(spec, location) ||
        !require(spec, spec->enabled.count + access.size <= SPEC_MAX_ACCESSED_BYTES,
                 ERROR_UNSUPPORTED, "the source accesses more than 2 MiB") ||
        !add_bytes(spec, bytes, access.size) ||
        !allocated(spec, ARRAY_RESERVE(&spec->enabled, spec->enabled.count + access.size)))
        return false;
    for (unsigned i = 0; i < access.size; i++)
        spec->enabled.items[spec->enabled.count++] = byte_enabled(spec, enabled, i);
    return access.size == 0 || allocated(spec, ARRAY_PUSH(&spec->accesses, access));
}

void spec_load(Spec *spec, Term address, unsigned size, unsigned alignment, const Term *enabled,
               SpecByte *bytes) {
    Location location = location_of(spec->terms, address), at = location;
    const SpecObject *object = base_object(spec, location.base);
    ObjectKind kind = object ? object->kind : OBJECT_GLOBAL;
    Term fact, last = NO_TERM;
    for (unsigned i = 0; i < size; i++, at.offset++) {
        if (spec->failure.kind == ERROR_NONE &&
            exploration_element_fact(spec, at, &fact, &spec->failure) && fact && fact != last)
            spec->defined = term_and(spec->terms, spec->defined, last = fact);
        SpecByte initial = kind == OBJECT_CONSTANT ? constant_byte(spec, object, at)
                           : kind == OBJECT_LOCAL  ? undefined_byte(spec->terms)
                                                   : initial_memory(spec->terms, at);
        bytes[i] = stores_read(&spec->stores, spec, at, spec->guard, initial);
    }
    add_access(spec, (SpecAccess){.address = address, .size = size, .alignment = alignment},
               location, enabled, bytes);
}

void spec_store(Spec *spec, Term address, unsigned size, unsigned alignment, const Term *enabled,
                const SpecByte *bytes) {
    Location at = location_of(spec->terms, address);
    SpecAccess access = {
        .is_store = true, .address = address, .size = size, .alignment = alignment};
    if (!add_access(spec, access, at, enabled, bytes))
        return;
    for (unsigned i = 0; i < size; i++, at.offset++)
        allocated(spec,
                  stores_write(&spec->stores, spec, at, byte_enabled(spec, enabled, i), bytes[i]));
}

void spec_make_readable(Spec *spec, Term address, unsigned size, Term condition) {
    SpecByte *bytes = calloc(size, sizeof *bytes);
    Term guard = spec->guard;
    size_t access = spec->accesses.count;
    spec->guard = guard_and(spec->terms, guard, condition);
    if (allocated(spec, bytes))
        spec_load(spec, address, size, 1, NULL, bytes);
    spec->guard = guard;
    if (access < spec->accesses.count)
        spec->accesses.items[access].kind = SPEC_NOTIONAL;
    free(bytes);
}

bool spec_access_is_plain(const Spec *spec, const SpecAccess *access) {
    for (unsigned i = 0; i < access->size; i++)
        if (!term_is(spec->terms, spec->enabled.items[access->first_enabled + i], 1))
            return false;
    return true;
}

bool spec_has_writable_span(const Spec *spec) {
    for (size_t i = 0; i < spec->spans.count; i++)
        if (spec->spans.items[i].writable)
            return true;
    return false;
}
