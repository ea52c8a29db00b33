// Holds a body to what its attributes say of its effects.
//
// A body that breaks such a promise has undefined behaviour, which an optimizer may have used. The
// code is still proved if it does what the body says, but it is not refuted if it does not.
#include "formats/ir/attributes/attributes.h"

#include "semantics/control/guard.h"

#include <llvm/Config/llvm-config.h>

// `memory` has these two bits for each kind of place. LLVM 21 put errno before the other places.
enum { MAY_READ = 1, MAY_WRITE = 2, MAY_ACCESS = 3 };
enum { OTHER_PLACES_SHIFT = LLVM_VERSION_MAJOR >= 21 ? 6 : 4 };

Activation activation_of(Reader *reader, LLVMValueRef function, LLVMValueRef call) {
    unsigned count = call ? LLVMGetNumArgOperands(call) : LLVMCountParams(function);
    Activation activation = {
        .own = attributes_at(reader, function, call, LLVMAttributeFunctionIndex),
        .result = attributes_at(reader, function, call, LLVMAttributeReturnIndex),
        .parameters = reader_allocate(reader, count, sizeof(AttributeSet)),
        .count = count,
        .is_call = call != NULL,
        .first_access = reader->spec->accesses.count,
        .first_touched = reader->touched.count};
    for (unsigned i = 0; i < count; i++)
        activation.parameters[i] = attributes_at(reader, function, call, i + 1);
    return activation;
}

static bool is_pointer(Value value) {
    return value.piece && value.type.kind == VALUE_POINTER && !value.type.is_vector;
}

static unsigned allowed_through(AttributeSet parameter) {
    unsigned allowed = attribute_in(parameter, "readnone") ? 0 : MAY_ACCESS;
    allowed &= attribute_in(parameter, "readonly") ? MAY_READ : MAY_ACCESS;
    return allowed & (attribute_in(parameter, "writeonly") ? MAY_WRITE : MAY_ACCESS);
}

// What may be done through a base, giving it the benefit of every doubt as to whose it is.
static unsigned allowed_at(Reader *reader, const Activation *activation, Term base) {
    LLVMAttributeRef memory = attribute_in(activation->own, "memory");
    uint64_t effects = memory ? LLVMGetEnumAttributeValue(memory) : UINT64_MAX;
    unsigned allowed = 0;
    bool is_argument = false;
    for (unsigned i = 0; i < activation->count; i++) {
        Value argument = activation->arguments[i];
        if (!is_pointer(argument) ||
            (base && location_of(reader->terms, argument.piece[0].value).base != base))
            continue;
        allowed |= effects & allowed_through(activation->parameters[i]);
        is_argument = role_of(reader->terms, base, NULL) == ROLE_POINTER;
    }
    return is_argument ? allowed : allowed | (effects >> OTHER_PLACES_SHIFT & MAY_ACCESS);
}

static void check_accesses(Reader *reader, const Activation *activation) {
    Term base = NO_TERM;
    unsigned allowed = allowed_at(reader, activation, base);
    for (size_t i = activation->first_touched; i < reader->touched.count; i++) {
        const Touched *touched = &reader->touched.items[i];
        if (touched->start.base != base)
            allowed = allowed_at(reader, activation, base = touched->start.base);
        if (!touched->is_invariant && !touched->exposure &&
            !(allowed & (touched->is_store ? MAY_WRITE : MAY_READ)))
            doubt_if(reader, touched->guard, "the source makes an access that it says it does not");
    }
}

// The condition under which the body stores to each of some bytes.
static Term stores_all(Reader *reader, size_t first_touched, Term pointer, uint64_t low,
                       uint64_t high) {
    Terms *terms = reader->terms;
    Location start = location_of(terms, pointer);
    Term all = term_constant(terms, 1, 1);
    for (uint64_t done = 0, step = 0; done < high - low && !term_is(terms, all, 0); done += step) {
        Term stored = term_constant(terms, 1, 0);
        step = high - low - done;
        for (size_t i = first_touched; i < reader->touched.count; i++) {
            const Touched *touched = &reader->touched.items[i];
            uint64_t into = start.offset + low + done - touched->start.offset;
            if (touched->is_store && !touched->is_masked && into < touched->size &&
                location_comparable(start, touched->start)) {
                stored = guard_or(terms, stored, touched->guard);
                step = MINIMUM(step, touched->size - into);
            }
        }
        all = guard_and(terms, all, stored);
    }
    return all;
}

static void check_initializes(Reader *reader, const Activation *activation, unsigned parameter) {
    LLVMAttributeRef attribute = attribute_in(activation->parameters[parameter], "initializes");
    Term pointer = activation->arguments[parameter].piece[0].value;
    unsigned pairs = 0;
    const uint64_t *bounds = attribute && !points_to_local(reader, pointer)
                                 ? attribute_bounds(reader, attribute, &pairs)
                                 : NULL;
    for (size_t i = 0; i < pairs; i++) {
        Term stored = stores_all(reader, activation->first_touched, pointer, bounds[2 * i],
                                 bounds[2 * i + 1]);
        doubt_if(reader, term_not(reader->terms, stored),
                 "the source does not store to bytes that it says it initializes");
    }
}

// Where the source stores anyway, the span would add nothing.
void allow_writing_back(Reader *reader, unsigned parameter, uint64_t size) {
    Term pointer = spec_argument(reader->spec, parameter, 0, 64);
    SpecSpan span = {parameter, 0, (int64_t)MINIMUM(size, INT32_MAX), true};
    if (!term_is(reader->terms, stores_all(reader, 0, pointer, 0, size), 1) &&
        !ARRAY_PUSH(&reader->spec->spans, span))
        refuse_for_memory(reader);
}

// Nobody may read what was stored there, so it is as good as poison.
static void forget_stores(Reader *reader, const Activation *activation, Term pointer) {
    Spec *spec = reader->spec;
    Term base = location_of(reader->terms, pointer).base;
    for (size_t i = activation->first_access, end = spec->accesses.count; i < end; i++) {
        SpecAccess access = spec->accesses.items[i];
        if (!access.is_store || !base || location_of(reader->terms, access.address).base != base)
            continue;
        Term *enabled = reader_allocate(reader, access.size, sizeof *enabled);
        memcpy(enabled, &spec->enabled.items[access.first_enabled], access.size * sizeof *enabled);
        spec_store(spec, access.address, access.size, 1, enabled,
                   value_filled(reader, integer_type(access.size, 8), bits_poison).piece);
    }
}

static void check_returned(Reader *reader, Value argument, Value result) {
    Terms *terms = reader->terms;
    static const char reason[] = "the source does not return the argument that it says it does";
    if (!argument.piece || !result.piece) {
        doubt_always(reader, reason);
        return;
    }
    argument = value_reinterpret(reader, argument, result.type);
    for (unsigned i = 0; i < value_pieces(result.type); i++)
        doubt_if(reader,
                 term_not(terms, term_eq(terms, argument.piece[i].value, result.piece[i].value)),
                 reason);
}

Value finish_activation(Reader *reader, const Activation *activation, Value result) {
    if (attribute_in(activation->own, "noreturn"))
        doubt_always(reader, "the source returns, though it is noreturn");
    check_accesses(reader, activation);
    for (unsigned i = 0; i < activation->count; i++) {
        if (attribute_in(activation->parameters[i], "returned"))
            check_returned(reader, activation->arguments[i], result);
        if (is_pointer(activation->arguments[i]))
            check_initializes(reader, activation, i);
    }
    // A callee's stores stay as they are, which only asks more of the code.
    for (unsigned i = 0; i < activation->count; i++) {
        if (!attribute_in(activation->parameters[i], "dead_on_return") ||
            !is_pointer(activation->arguments[i]))
            continue;
        Term pointer = activation->arguments[i].piece[0].value;
        if (!activation->is_call)
            forget_stores(reader, activation, pointer);
        else if (!points_to_local(reader, pointer))
            doubt_always(reader, "the source passes its caller's memory as dead_on_return");
    }
    Promises promises = promises_in(reader, activation->result);
    return promise_all(reader, result, &promises);
}
