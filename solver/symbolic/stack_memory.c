// The stack in a run: the frame with its red zone, the return address and the stack arguments.
//
// Offsets count from the stack pointer at entry. Its low bits are fixed for each run, so code that
// realigns the stack keeps constant offsets, and the prover tries every value that they can have.
#include "solver/symbolic/executor.h"

#include "support/bits.h"

enum { FRAME_MAX_BYTES = 1 << 20 };

void stack_memory_open(SymbolicRun *run) {
    const Placement *placement = run->given.placement;
    unsigned block = placement->stack_alignment;
    unsigned lead = (block - placement->stack_skew) % block; // from the aligned address below
    size_t top =
        run->convention->pointer_bytes + round_up(lead + placement->stack_size, block) - lead;
    run->machine.general[RSP] = role_variable(run->terms, 64, ROLE_STACK, 0);
    run->stack_top = (int64_t)top;
    run->stack_arguments.items = calloc(top, sizeof(Term));
    run->stack_arguments.count = top;
    run->out_of_memory |= !run->stack_arguments.items;
}

Term stack_memory_initial_byte(const SymbolicRun *run, int64_t offset) {
    if (offset >= 0 && offset < run->stack_top && run->stack_arguments.items[offset] != NO_TERM)
        return run->stack_arguments.items[offset];
    return role_variable(run->terms, 8, ROLE_STACK_JUNK, (uint32_t)offset);
}

// NULL if the byte is out of reach, in which case an obligation forbids the access.
static Term *slot_at(SymbolicRun *run, int64_t offset) {
    if (offset >= run->stack_top || offset < run->lowest_stack_pointer - run->convention->red_zone)
        return NULL;
    size_t position = (size_t)(run->stack_top - 1 - offset);
    if (!ARRAY_RESERVE(&run->frame, position + 1)) {
        run->out_of_memory = true;
        return NULL;
    }
    while (run->frame.count <= position)
        run->frame.items[run->frame.count++] = NO_TERM;
    return &run->frame.items[position];
}

Term stack_memory_byte(SymbolicRun *run, int64_t offset) {
    const Term *slot = slot_at(run, offset);
    return slot && *slot != NO_TERM ? *slot : stack_memory_initial_byte(run, offset);
}

static bool stack_offset(const SymbolicRun *run, Term address, int64_t *offset) {
    Location location = location_of(run->terms, address);
    *offset = (int64_t)location.offset;
    return role_of(run->terms, location.base, NULL) == ROLE_STACK && location.index == NO_TERM;
}

static bool confine(SymbolicRun *run, const Access *access, Location location, bool writing,
                    Starts *starts, Error *error) {
    int64_t stack_pointer;
    if (!stack_offset(run, run->machine.general[RSP], &stack_pointer))
        return FAIL(error, ERROR_UNSUPPORTED, "frames of a variable size are not modelled");
    // A push stores before stack_memory_moved hears of it.
    run->lowest_stack_pointer = MINIMUM(run->lowest_stack_pointer, stack_pointer);
    // The padding after the last argument cannot fault, but is the caller's.
    int64_t top = writing ? run->convention->pointer_bytes + run->given.placement->stack_size
                          : run->stack_top;
    return run_confine(run, access, location, stack_pointer - run->convention->red_zone, top,
                       writing, "outside the stack frame", starts, error);
}

static int64_t offset_of(const Starts *starts, unsigned start, unsigned byte) {
    return (int64_t)((uint64_t)starts->origin + index_value(&starts->values, start) + byte);
}

bool stack_memory_load(SymbolicRun *run, const Access *access, Location location, Term *bytes,
                       Error *error) {
    Starts starts;
    if (!confine(run, access, location, false, &starts, error))
        return false;
    Term items[1 << INDEX_MAX_BITS];
    for (unsigned byte = 0; byte < access->size; byte++) {
        for (unsigned i = 0; i < starts.values.count; i++)
            items[i] = stack_memory_byte(run, offset_of(&starts, i, byte));
        bytes[byte] = term_select(run->terms, starts.values.selector, items, starts.values.count);
    }
    return true;
}

bool stack_memory_store(SymbolicRun *run, const Access *access, Location location,
                        const Term *bytes, Error *error) {
    Terms *terms = run->terms;
    Starts starts;
    if (!confine(run, access, location, true, &starts, error))
        return false;
    Term selector = starts.values.selector;
    for (unsigned i = 0; i < starts.values.count; i++) {
        Term chosen = term_eq(terms, selector, term_like(terms, selector, i));
        for (unsigned byte = 0; byte < access->size; byte++) {
            int64_t offset = offset_of(&starts, i, byte);
            Term written = term_and(terms, chosen, access_enabled(terms, access, byte));
            Term value = term_ite(terms, written, bytes[byte], stack_memory_byte(run, offset));
            Term *slot = slot_at(run, offset);
            if (slot)
                *slot = value;
        }
    }
    return true;
}

static Term operand_value(SymbolicRun *run, const ZydisDecodedOperand *operand) {
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return term_constant(run->terms, terms_address_bits(run->terms), operand->imm.value.u);
    return machine_get(&run->machine, operand->reg.value);
}

Term stack_memory_address_result(SymbolicRun *run) {
    Terms *terms = run->terms;
    const ZydisDecodedOperand *operands = run->instruction->operands;
    ZydisMnemonic mnemonic = run->instruction->decoded.mnemonic;
    if ((mnemonic != ZYDIS_MNEMONIC_AND && mnemonic != ZYDIS_MNEMONIC_OR) ||
        operands[0].type != ZYDIS_OPERAND_TYPE_REGISTER ||
        operands[0].size != terms_address_bits(terms) ||
        operands[1].type == ZYDIS_OPERAND_TYPE_MEMORY)
        return NO_TERM;
    Term address = operand_value(run, &operands[0]), other = operand_value(run, &operands[1]);
    int64_t offset;
    if (!stack_offset(run, address, &offset)) {
        address = other;
        other = operand_value(run, &operands[0]);
        if (!stack_offset(run, address, &offset))
            return NO_TERM;
    }
    uint64_t low = run->given.stack_residue + (uint64_t)offset,
             touched = possible_bits(terms, other);
    if (mnemonic == ZYDIS_MNEMONIC_AND) {
        if (!term_value(terms, other, &touched))
            return NO_TERM;
        touched = ~touched & low_bits(terms_address_bits(terms));
    }
    if (touched >= PAGE_BYTES)
        return NO_TERM;
    while (run->stack_modulus <= touched)
        run->stack_modulus *= 2;
    if (mnemonic == ZYDIS_MNEMONIC_AND)
        return term_sub(terms, address, term_like(terms, address, low & touched));
    return low & touched ? NO_TERM : term_add(terms, address, other);
}

void stack_memory_merge(SymbolicRun *run, StackBytes *frame, Term condition) {
    if (!ARRAY_RESERVE(frame, run->frame.count)) {
        run->out_of_memory = true;
        return;
    }
    while (frame->count < run->frame.count)
        frame->items[frame->count++] = NO_TERM;
    for (size_t i = 0; i < frame->count; i++) {
        Term own = i < run->frame.count ? run->frame.items[i] : NO_TERM, other = frame->items[i];
        if (own == other)
            continue;
        Term initial = stack_memory_initial_byte(run, run->stack_top - 1 - (int64_t)i);
        frame->items[i] =
            term_ite(run->terms, condition, own ? own : initial, other ? other : initial);
    }
}

static void clobber(SymbolicRun *run, int64_t low, int64_t high) {
    for (int64_t offset = low; offset < high; offset++) {
        Term *slot = slot_at(run, offset);
        if (slot && *slot != NO_TERM)
            *slot = role_variable(run->terms, 8, ROLE_CLOBBERED, run->bytes_clobbered++);
    }
}

void stack_memory_lose_red_zone(SymbolicRun *run) {
    int64_t top;
    stack_offset(run, run->machine.general[RSP], &top);
    clobber(run, top - run->convention->red_zone, top);
}

static bool returns_next(const SymbolicRun *run) {
    Stepper ahead = run->stepper;
    return run->position.depth == 0 && run->stepper.transfer == TRANSFER_NONE &&
           stepper_fetch(&ahead, &(Error){0}) && ahead.transfer == TRANSFER_RETURN;
}

// A signal handler may run at any time, and overwrites what lies below the red zone.
bool stack_memory_moved(SymbolicRun *run, Term old_stack_pointer, Error *error) {
    int64_t old, new;
    bool is_constant = stack_offset(run, run->machine.general[RSP], &new);
    // At the return, a stack pointer that is not restored is refuted.
    if ((!is_constant || new != 0) && returns_next(run))
        return true;
    if (!is_constant)
        return FAIL(error, ERROR_UNSUPPORTED, "frames of a variable size are not modelled");
    if (new < -FRAME_MAX_BYTES)
        return FAIL(error, ERROR_UNSUPPORTED, "frames of more than 1 MiB are not modelled");
    if (run->convention->probes_stack && new < -PAGE_BYTES)
        return FAIL(error, ERROR_UNSUPPORTED,
                    "frames of more than a page, which Windows wants probed, are not modelled");
    if (new > run->convention->red_zone)
        return FAIL(
            error, ERROR_UNSUPPORTED,
            "the stack pointer rises so far that a signal could overwrite the caller's frame");
    run->lowest_stack_pointer = MINIMUM(run->lowest_stack_pointer, new);
    stack_offset(run, old_stack_pointer, &old);
    clobber(run, old - run->convention->red_zone, new - run->convention->red_zone);
    return true;
}
