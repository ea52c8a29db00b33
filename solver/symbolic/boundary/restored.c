// States what a calling convention demands at a run's return, besides the results.
#include "solver/symbolic/executor.h"

#include <stdio.h>

#define NOT_RESTORED "is not restored before the return"

ZydisRegister run_general_register(const SymbolicRun *run, unsigned number) {
    bool is_narrow = run->convention->pointer_bytes == 4;
    return (ZydisRegister)((is_narrow ? ZYDIS_REGISTER_EAX : ZYDIS_REGISTER_RAX) + number);
}

static Obligation keep(SymbolicRun *run, Term wanted, Term actual, ZydisRegister name,
                       const char *complaint) {
    return (Obligation){.kind = MUST_KEEP,
                        .wanted = wanted,
                        .actual = actual,
                        .care = term_like(run->terms, wanted, UINT64_MAX),
                        .name = name,
                        .complaint = complaint};
}

static const char *unsaved(const SymbolicRun *run) {
    const Placement *placement = run->given.placement;
    return placement->keeps_stack     ? "is changed, but is not in --scratch"
           : placement->is_overridden ? NOT_RESTORED
               "; --scratch says what another convention lets change"
                                      : NOT_RESTORED;
}

static void demand_register(SymbolicRun *run, ZydisRegister name, Term wanted,
                            const char *complaint) {
    run_oblige(run, keep(run, wanted, machine_get(&run->machine, name), name, complaint));
}

// The stack pointer is checked once, with the bytes popped. A wrong count that makes up for a wrong
// pointer would slip through that.
bool run_return(SymbolicRun *run, Error *error) {
    unsigned popped = transfer_popped_bytes(run->instruction),
             wanted = run->given.placement->popped_bytes;
    Location top = location_of(run->terms, run->machine.general[RSP]);
    transfer_pop_arguments(&run->machine, run->instruction);
    if (popped == wanted)
        return true;
    snprintf(run->wrong_popping, sizeof run->wrong_popping,
             "is left wrong: the return pops %u bytes of arguments, and %s wants %u", popped,
             run->convention->name, wanted);
    return (top.base == run->entry.general[RSP] && top.index == NO_TERM && top.offset == 0) ||
           FAIL(error, ERROR_UNSUPPORTED, "a return address that has moved is not modelled");
}

static void demand_stack(SymbolicRun *run) {
    Terms *terms = run->terms;
    ZydisRegister name = run_general_register(run, RSP);
    Term top = machine_get(&run->entry, name);
    demand_register(run, name,
                    term_add(terms, top, term_like(terms, top, run->given.placement->popped_bytes)),
                    *run->wrong_popping ? run->wrong_popping : NOT_RESTORED);
    for (unsigned i = 0; i < run->convention->pointer_bytes && run->frame.count > 0; i++) {
        Obligation obligation =
            keep(run, stack_memory_initial_byte(run, i), stack_memory_byte(run, i),
                 ZYDIS_REGISTER_NONE, "holds the return address, and is overwritten");
        obligation.address =
            location_address(terms, (Location){.base = run->entry.general[RSP]}, i);
        run_oblige(run, obligation);
    }
}

static bool has_stack_byte(const Pieces *pieces, unsigned byte) {
    for (size_t i = 0; i < pieces->count; i++) {
        const Piece *piece = &pieces->items[i];
        if (piece->place == PLACE_STACK && byte - piece->byte < (piece->extended + 7) / 8)
            return true;
    }
    return false;
}

static bool is_spare(const SpareStack *spare, unsigned byte) {
    for (unsigned i = 0; i < spare->count; i++)
        if (byte >= spare->spans[i].start && byte < spare->spans[i].end)
            return true;
    return false;
}

// Between the values that --place puts on the stack lies the caller's own data.
static void demand_callers_stack(SymbolicRun *run) {
    const Placement *placement = run->given.placement;
    unsigned word = run->convention->pointer_bytes;
    for (unsigned i = word; run->frame.count > 0 && i < word + placement->stack_size; i++) {
        Term wanted = stack_memory_initial_byte(run, i), actual = stack_memory_byte(run, i);
        bool is_callees =
            i < word + placement->usual_stack_size || has_stack_byte(&placement->arguments, i);
        if (wanted == actual || has_stack_byte(&placement->results, i) ||
            is_spare(&placement->spare, i) || (is_callees && !placement->keeps_stack))
            continue;
        Obligation obligation =
            keep(run, wanted, actual, ZYDIS_REGISTER_NONE, "is the caller's, and is overwritten");
        obligation.address =
            location_address(run->terms, (Location){.base = run->entry.general[RSP]}, i);
        run_oblige(run, obligation);
    }
}

static void demand_vector(SymbolicRun *run, unsigned number, unsigned size) {
    for (unsigned i = 0; i < size; i++) {
        Term actual = run->machine.vector[number][i];
        if (actual == run->entry.vector[number][i])
            continue;
        ZydisRegister name = (ZydisRegister)(number + (i >= 32   ? ZYDIS_REGISTER_ZMM0
                                                       : i >= 16 ? ZYDIS_REGISTER_YMM0
                                                                 : ZYDIS_REGISTER_XMM0));
        Obligation obligation = keep(run, machine_read(&run->entry, name).byte[i],
                                     machine_read(&run->machine, name).byte[i], name, unsaved(run));
        obligation.byte = i;
        run_oblige(run, obligation);
    }
}

static void demand_saved(SymbolicRun *run, SavedRegisters saved) {
    unsigned whole = run->given.isa ? isa_vector_bytes(run->given.isa) : VECTOR_MAX_BYTES;
    FOR_EACH_BIT(number, saved.generals) {
        ZydisRegister name = run_general_register(run, (unsigned)number);
        if (run->machine.general[number] != NO_TERM)
            demand_register(run, name, machine_get(&run->entry, name), unsaved(run));
    }
    FOR_EACH_BIT(number, saved.xmm | saved.vectors) {
        demand_vector(run, (unsigned)number, saved.vectors >> number & 1 ? whole : 16);
    }
    FOR_EACH_BIT(number, saved.masks) {
        ZydisRegister name = (ZydisRegister)(ZYDIS_REGISTER_K0 + number);
        if (run->machine.mask[number] != NO_TERM)
            demand_register(run, name, machine_get(&run->entry, name), unsaved(run));
    }
}

static void demand_hidden_pointer(SymbolicRun *run) {
    const Placement *placement = run->given.placement;
    Term returned = NO_TERM;
    for (uint32_t i = 0; i < placement->buffers.count; i++)
        if (placement->buffers.items[i].is_returned)
            returned = role_variable(run->terms, 64, ROLE_BUFFER, i);
    for (unsigned i = 0; i < run->spec->parameters.count; i++)
        if (run->spec->parameters.items[i].is_struct_return)
            returned = spec_argument(run->spec, i, 0, 64);
    if (returned != NO_TERM)
        demand_register(run, run_general_register(run, run->convention->result_generals.number[0]),
                        address_low(run->terms, returned),
                        "does not give back the hidden return pointer");
}

static void demand_x87_depth(SymbolicRun *run) {
    const Pieces *results = &run->given.placement->results;
    unsigned depth = 0;
    for (size_t i = 0; i < results->count; i++)
        depth += results->items[i].place == PLACE_X87;
    if (depth == 0 && run->machine.x87_depth == NO_TERM)
        return;
    Obligation obligation =
        keep(run, term_constant(run->terms, 8, depth), machine_x87_depth(&run->machine),
             ZYDIS_REGISTER_X87TAG,
             depth ? "must hold the float results, and nothing else"
             : term_is(run->terms, machine_x87_depth(&run->machine), X87_REGISTERS)
                 ? "is left full, as it is after MMX code without emms"
                 : "is not left empty");
    if (depth == 0 && run->spec->in_mmx_state != NO_TERM)
        obligation.care = term_spread(run->terms, term_not(run->terms, run->spec->in_mmx_state), 8);
    run_oblige(run, obligation);
}

void run_demand_convention(SymbolicRun *run) {
    demand_stack(run);
    if (run->given.placement->is_overridden)
        demand_callers_stack(run);
    demand_saved(run, run->given.placement->saved);
    demand_hidden_pointer(run);
    demand_x87_depth(run);
}
