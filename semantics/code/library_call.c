// memcpy, memmove and memset as accesses of the machine, and the functions that never return.
#include "semantics/code/library_call.h"

#include "semantics/arithmetic/bit_functions.h"
#include "semantics/arithmetic/float_functions.h"
#include "support/array.h"

#include <string.h>

static const LibraryFunction functions[] = {
    {"memcpy", LIBRARY_COPY, false},
    {"memmove", LIBRARY_MOVE, false},
    {"memset", LIBRARY_FILL, false},
    {"__memcpy_chk", LIBRARY_COPY, true},
    {"__memmove_chk", LIBRARY_MOVE, true},
    {"__memset_chk", LIBRARY_FILL, true},
    {"abort", LIBRARY_ABORT, false},
    {"__assert_fail", LIBRARY_ABORT, false},
    {"__assert_rtn", LIBRARY_ABORT, false},
    {"__chk_fail", LIBRARY_ABORT, false},
    {"__stack_chk_fail", LIBRARY_ABORT, false},
    {"__stack_chk_fail_local", LIBRARY_ABORT, false},
};

const LibraryFunction *library_function(const char *name) {
    for (size_t i = 0; name && i < LENGTH(functions); i++)
        if (strcmp(name, functions[i].name) == 0)
            return &functions[i];
    return NULL;
}

static ZydisRegister general_register(unsigned number) {
    return (ZydisRegister)(ZYDIS_REGISTER_RAX + number);
}

static Term above_return(const LibraryCall *call, unsigned offset) {
    Terms *terms = call->machine->terms;
    unsigned word = call->convention->pointer_bytes;
    Term top = term_extract(terms, machine_get(call->machine, ZYDIS_REGISTER_RSP), 0, 8 * word);
    return term_zero_extend(terms, term_add(terms, top, term_like(terms, top, word + offset)), 64);
}

static bool read_argument(const LibraryCall *call, unsigned position, Term *value, Error *error) {
    Machine *machine = call->machine;
    Terms *terms = machine->terms;
    const RegisterOrder *registers = &call->convention->argument_generals;
    if (position < registers->count) {
        *value = machine_get(machine, general_register(registers->number[position]));
        return true;
    }
    Vector slot = vector_zero(terms, call->convention->pointer_bytes);
    Access access = {above_return(call, (position - registers->count) * slot.size), slot.size, 1,
                     .enabled = NULL};
    if (!machine->memory.load(machine->memory.context, &access, slot.byte, error))
        return false;
    *value = term_zero_extend(terms, vector_lane(terms, &slot, 8 * slot.size, 0), 64);
    return true;
}

bool library_read_arguments(LibraryCall *call, Error *error) {
    Terms *terms = call->machine->terms;
    Term room = NO_TERM;
    if (!read_argument(call, 0, &call->destination, error) ||
        !read_argument(call, 1, &call->source, error) ||
        !read_argument(call, 2, &call->length, error) ||
        (call->function->is_checked && !read_argument(call, 3, &room, error)))
        return false;
    call->overflows = room ? term_ult(terms, room, call->length) : term_constant(terms, 1, 0);
    return true;
}

Term library_overlaps(const LibraryCall *call, uint64_t length) {
    Terms *terms = call->machine->terms;
    if (call->function->effect != LIBRARY_COPY || length == 0)
        return term_constant(terms, 1, 0);
    return term_overlap_partly(terms, call->destination, call->source, length);
}

static bool access_all(const LibraryCall *call, Term start, uint64_t length, Term *bytes,
                       bool writing, Error *error) {
    Terms *terms = call->machine->terms;
    const Memory *memory = &call->machine->memory;
    for (uint64_t done = 0; done < length; done += VECTOR_MAX_BYTES) {
        Access access = {term_add(terms, start, term_constant(terms, 64, done)),
                         (unsigned)MINIMUM(length - done, VECTOR_MAX_BYTES), 1, .enabled = NULL};
        if (writing ? !memory->store(memory->context, &access, bytes + done, error)
                    : !memory->load(memory->context, &access, bytes + done, error))
            return false;
    }
    return true;
}

static void clobber_registers(Machine *machine, const Convention *convention) {
    Terms *terms = machine->terms;
    for (unsigned i = 0; i < GENERAL_REGISTERS; i++)
        if (i != RSP && !(convention->saved.generals >> i & 1))
            machine->general[i] = term_fresh(terms, 64);
    for (unsigned i = 0; i < VECTOR_REGISTERS; i++)
        for (unsigned byte = convention->saved.xmm >> i & 1 ? 16 : 0; byte < VECTOR_MAX_BYTES;
             byte++)
            machine->vector[i][byte] = term_fresh(terms, 8);
    for (unsigned i = 0; i < MASK_REGISTERS; i++)
        machine->mask[i] = term_fresh(terms, 64);
    machine_forget_mmx(machine);
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        machine->flag[flag] = term_fresh(terms, 1);
}

// The callee owns its shadow space and its arguments' slots.
static bool clobber_slots(const LibraryCall *call, Error *error) {
    const Convention *convention = call->convention;
    unsigned size = convention->argument_generals.count
                        ? convention->shadow_bytes
                        : (3 + call->function->is_checked) * convention->pointer_bytes;
    Term junk[VECTOR_MAX_BYTES];
    for (unsigned i = 0; i < size; i++)
        junk[i] = term_fresh(call->machine->terms, 8);
    return access_all(call, above_return(call, 0), size, junk, true, error);
}

bool library_execute(const LibraryCall *call, uint64_t length, Error *error) {
    if (length > LIBRARY_MAX_BYTES)
        return FAIL(error, ERROR_UNSUPPORTED, "%s of more than %d bytes is not modelled",
                    call->function->name, LIBRARY_MAX_BYTES);
    Term *bytes = calloc(length + 1, sizeof *bytes);
    if (!bytes)
        return FAIL_OUT_OF_MEMORY(error);
    bool fills = call->function->effect == LIBRARY_FILL;
    for (uint64_t i = 0; fills && i < length; i++)
        bytes[i] = term_extract(call->machine->terms, call->source, 0, 8);
    bool done = (fills || access_all(call, call->source, length, bytes, false, error)) &&
                access_all(call, call->destination, length, bytes, true, error) &&
                clobber_slots(call, error);
    free(bytes);
    clobber_registers(call->machine, call->convention);
    call->machine->general[call->convention->result_generals.number[0]] = call->destination;
    return done;
}

bool library_convert(const char *name, Machine *machine, Target target) {
    static const struct {
        const char *name;
        unsigned from, to;
    } conversions[] = {
        {"__extendhfsf2", 16, 32}, {"__truncsfhf2", 32, 16}, {"__truncdfhf2", 64, 16}};
    Terms *terms = machine->terms;
    for (size_t i = 0; i < LENGTH(conversions); i++) {
        if (strcmp(name, conversions[i].name) != 0 || target.bits == 32 ||
            target.system == SYSTEM_DARWIN || target.system == SYSTEM_WINDOWS)
            continue;
        Vector content = machine_read(machine, ZYDIS_REGISTER_XMM0);
        Term given = vector_lane(terms, &content, conversions[i].from, 0);
        clobber_registers(machine, convention_of(target, CALL_C));
        content = machine_read(machine, ZYDIS_REGISTER_XMM0);
        vector_set_lane(terms, &content, 0,
                        float_convert(terms, given, conversions[i].to, ROUND_NEAREST));
        machine_write(machine, ZYDIS_REGISTER_XMM0, &content);
        // Before LLVM 15 the half came back here. No verdict rests on an uninterpreted function.
        machine->general[0] =
            term_apply(terms, 64, FLOAT_FUNCTION_NAMES, term_fresh(terms, 64), NO_TERM, NO_TERM);
        return true;
    }
    return false;
}
