// Executes a function on symbolic state, and hands each access to its kind of memory.
#include "solver/symbolic/executor.h"

#include "semantics/control/guard.h"
#include "solver/symbolic/image/address.h"

enum { WORK_PER_INSTRUCTION = 256, RUNAWAY_OBLIGATIONS = 512 };

Term term_is_misaligned(Terms *terms, Term address, uint64_t alignment) {
    Term residue = term_and(terms, address, term_constant(terms, 64, alignment - 1));
    return term_not(terms, term_eq(terms, residue, term_constant(terms, 64, 0)));
}

Term obligation_violation(Terms *terms, const Obligation *obligation, bool firmly) {
    Term care = obligation->care;
    if (firmly && obligation->undecided != NO_TERM)
        care = term_and(terms, care, term_not(terms, obligation->undecided));
    Term wrong = term_and(terms, term_xor(terms, obligation->wanted, obligation->actual), care);
    return term_not(terms, term_eq(terms, wrong, term_like(terms, wrong, 0)));
}

void run_oblige(SymbolicRun *run, Obligation obligation) {
    run->out_of_memory |= !ARRAY_PUSH(&run->obligations, obligation);
}

void run_assume(SymbolicRun *run, Term condition) {
    run->assumed = term_and(run->terms, run->assumed, condition);
}

void run_note_shortcut(SymbolicRun *run, Term impossible) {
    run->out_of_memory |= !ARRAY_PUSH(&run->shortcuts, impossible);
}

void run_note_equal(SymbolicRun *run, Term a, Term b) {
    if (run->given.record_shortcuts && a != b)
        run_note_shortcut(run, term_not(run->terms, term_eq(run->terms, a, b)));
}

Term access_enabled(Terms *terms, const Access *access, unsigned byte) {
    return access->enabled ? access->enabled[byte] : term_constant(terms, 1, 1);
}

static Obligation fault(SymbolicRun *run, const Access *access, ObligationKind kind, Term happens) {
    return (Obligation){.kind = kind,
                        .wanted = term_constant(run->terms, 1, 0),
                        .actual = guard_and(run->terms, run->guard, happens),
                        .care = term_constant(run->terms, 1, 1),
                        .address = access->address,
                        .instruction = run->instruction->address,
                        .size = access->size,
                        .alignment = access->alignment};
}

void run_forbid(SymbolicRun *run, const Access *access, unsigned byte, bool writing, Term happens,
                Term suspected, const char *complaint) {
    Obligation obligation =
        fault(run, access, writing ? MUST_BE_WRITABLE : MUST_BE_READABLE, happens);
    obligation.address = address_wrap(
        run->terms, term_add(run->terms, access->address, term_constant(run->terms, 64, byte)));
    obligation.suspected = suspected ? guard_and(run->terms, run->guard, suspected) : NO_TERM;
    obligation.undecided = access->disputed ? access->disputed[byte] : NO_TERM;
    run->has_disputed_fault |=
        obligation.undecided && !term_is(run->terms, obligation.undecided, 0);
    obligation.complaint = complaint;
    run_oblige(run, obligation);
}

bool run_confine(SymbolicRun *run, const Access *access, Location location, int64_t low,
                 int64_t high, bool writing, const char *complaint, Starts *starts, Error *error) {
    Terms *terms = run->terms;
    uint64_t size = (uint64_t)(high - low);
    Location inside = {NO_TERM, location.index, location.offset - (uint64_t)low};
    starts->origin = (int64_t)location.offset;
    bool few = index_values(terms, location.index, &starts->values);
    if (few && size >= access->size && inside.offset <= size - access->size &&
        starts->values.bits <= size - access->size - inside.offset)
        return true;
    for (unsigned i = 0; i < access->size; i++) {
        Term within =
            term_ult(terms, location_address(terms, inside, i), term_constant(terms, 64, size));
        Term strays = term_and(terms, access_enabled(terms, access, i), term_not(terms, within));
        run_forbid(run, access, i, writing, strays, NO_TERM, complaint);
    }
    if (few)
        return true;
    // An access that stays inside is told apart by the low bits of its offset.
    if (access->enabled || size > 1 << INDEX_MAX_BITS)
        return FAIL(error, ERROR_UNSUPPORTED, "the index of this access may have too many values");
    unsigned bits = 64 - (unsigned)__builtin_clzll(MAXIMUM(size, 2) - 1);
    starts->origin = low;
    return index_values(terms, term_extract(terms, location_address(terms, inside, 0), 0, bits),
                        &starts->values);
}

static bool is_surely_aligned(SymbolicRun *run, Location location, uint64_t alignment) {
    uint64_t residue, known = caller_memory_alignment(run, location, run->guard, &residue);
    if (known >= alignment)
        return residue % alignment == 0;
    if (location.index != NO_TERM && possible_bits(run->terms, location.index) % alignment != 0)
        return false;
    location.index = NO_TERM;
    if (role_of(run->terms, location.base, NULL) == ROLE_STACK)
        return (run->given.stack_residue + location.offset) % alignment == 0;
    return caller_memory_alignment(run, location, run->guard, &residue) >= alignment &&
           residue % alignment == 0;
}

static void check_alignment(SymbolicRun *run, const Access *access, Location location) {
    Terms *terms = run->terms;
    if (role_of(terms, location.base, NULL) == ROLE_STACK)
        run->stack_modulus = MAXIMUM(run->stack_modulus, access->alignment);
    bool sure = is_surely_aligned(run, location, access->alignment);
    if (sure && !run->given.record_shortcuts)
        return;
    Term faults = term_is_misaligned(terms, access->address, access->alignment);
    Obligation obligation = fault(run, access, MUST_BE_ALIGNED, faults);
    // Under an empty mask, Intel's manual has the fault and processors are reported not to.
    if (access->enabled)
        obligation.undecided = term_not(terms, term_any(terms, access->enabled, access->size));
    if (sure)
        run_note_shortcut(run, obligation.actual);
    else
        run_oblige(run, obligation);
}

// p + (q - p) is not based on p, and may reach what p cannot.
static void drop_cancelled_base(SymbolicRun *run, Location *location) {
    Role role = role_of(run->terms, location->base, NULL);
    if (location->index == NO_TERM || (role != ROLE_POINTER && role != ROLE_OBJECT))
        return;
    TermMap *seen = &run->scratch;
    term_map_clear(seen);
    term_visit(run->terms, location->index, seen, NULL, NULL);
    if (term_map_get(seen, term_folded(run->terms, address_low(run->terms, location->base))) ||
        seen->failed) {
        location->index = location_address(run->terms, *location, -location->offset);
        location->base = NO_TERM;
    }
}

static bool locate(SymbolicRun *run, Access *access, Location *location, Error *error) {
    if (!image_address_locate(run, access, location, error))
        return false;
    access->address = address_wrap(run->terms, access->address);
    drop_cancelled_base(run, location);
    if (role_of(run->terms, location->base, NULL) <= ROLE_OBJECT)
        caller_memory_match_source(run, location);
    image_neighbours_confine(run, access, location);
    if (run->given.record_shortcuts)
        run_note_equal(run, access->address, location_address(run->terms, *location, 0));
    if (access->alignment > 1)
        check_alignment(run, access, *location);
    return true;
}

static bool load(void *context, const Access *named, Term *bytes, Error *error) {
    SymbolicRun *run = context;
    Access access = *named;
    Location location;
    if (!locate(run, &access, &location, error))
        return false;
    Role role = role_of(run->terms, location.base, NULL);
    return (role == ROLE_STACK     ? stack_memory_load
            : role == ROLE_SECTION ? image_memory_load
                                   : caller_memory_load)(run, &access, location, bytes, error);
}

static bool store(void *context, const Access *named, const Term *bytes, Error *error) {
    SymbolicRun *run = context;
    Access access = *named;
    Location location;
    if (!locate(run, &access, &location, error))
        return false;
    Write write = {run->instruction->address, access.address, run->guard, access.size};
    run->out_of_memory |= !ARRAY_PUSH(&run->writes, write);
    Role role = role_of(run->terms, location.base, NULL);
    if (!image_memory_forbid_writing(run, location.base))
        return (role == ROLE_STACK ? stack_memory_store
                                   : caller_memory_store)(run, &access, location, bytes, error);
    for (unsigned i = 0; i < access.size; i++)
        run_forbid(run, &access, i, true, access_enabled(run->terms, &access, i), NO_TERM,
                   role == ROLE_SECTION ? "in the program's own data" : "which is read-only");
    return true;
}

static bool step(SymbolicRun *run, Term in_image, Error *error) {
    Machine *machine = &run->machine;
    Term stack_pointer = machine->general[RSP];
    ZydisRegister counter = string_counter(run->instruction);
    uint64_t count;
    if (counter) {
        if (!explore_constant(run->spec, run->guard, machine_get(machine, counter), "the count",
                              &count, error))
            return false;
        machine_set(machine, counter, term_constant(run->terms, 64, count));
    }
    Term in_frame = stack_memory_address_result(run);
    if (!machine_execute(machine, run->instruction, error))
        return false;
    if (in_image != NO_TERM || in_frame != NO_TERM) {
        ZydisRegister name = ZydisRegisterGetLargestEnclosing(
            ZYDIS_MACHINE_MODE_LONG_64, run->instruction->operands[0].reg.value);
        Term address = address_wrap(run->terms, in_frame != NO_TERM ? in_frame : in_image);
        if (in_frame != NO_TERM)
            run_note_equal(run, machine_get(machine, name), address);
        machine_set(machine, name, address);
    }
    return machine->general[RSP] == stack_pointer || stack_memory_moved(run, stack_pointer, error);
}

static bool run_instruction(SymbolicRun *run, Error *error) {
    Stepper *stepper = &run->stepper;
    stepper->pc = run->position.pc;
    if (!stepper_fetch(stepper, error))
        return false;
    run->instruction = &stepper->instruction;
    if (run->given.isa)
        run->spec->exploration->open_extensions |= stepper->consulted & ~run->given.isa;
    run->position.from = run->position.pc;
    run->position.pc = stepper->pc;
    run->out_of_memory |= !ARRAY_PUSH(&run->executed, (Executed){run->position.from, run->guard});
    if (instruction_exceeds_isa(run->instruction, run->given.isa, NULL)) {
        control_leave_isa(run);
        return true;
    }
    if (run->spec->may_flush_denormals &&
        mnemonic_compares_floats(run->instruction->decoded.mnemonic))
        return FAIL(error, ERROR_UNSUPPORTED, "%s is not modelled where denormals may be flushed",
                    instruction_name(run->instruction));
    bool is_plain = stepper->transfer == TRANSFER_NONE || stepper->transfer == TRANSFER_OTHER;
    Term in_image = NO_TERM;
    if ((run->instruction->definition || !is_plain) && !image_address_result(run, &in_image, error))
        return false;
    return is_plain ? step(run, in_image, error) : control_transfer(run, error);
}

// A loop that has left its buffer may never end. Past a stray access that can happen, the rest of
// the path does not matter.
static void cut_runaway(SymbolicRun *run) {
    Terms *terms = run->terms;
    const Obligation *last = &run->obligations.items[run->obligations.count - 1];
    if ((last->kind != MUST_BE_READABLE && last->kind != MUST_BE_WRITABLE) ||
        !explore_is_possible(run->spec, term_and(terms, run->assumed, last->actual)))
        return;
    run->spec->exploration->is_partial = true;
    run_assume(run, term_or(terms, term_not(terms, run->guard), last->actual));
    run->guard = term_constant(terms, 1, 0);
}

// What is not modelled does no harm on a path that no input takes.
static bool execute(SymbolicRun *run, Error *error) {
    size_t suspicious = RUNAWAY_OBLIGATIONS;
    for (uint64_t steps = 1; !run->position.has_returned && !term_is(run->terms, run->guard, 0);
         steps++) {
        if (!explore_step(run->spec, steps, error))
            return false;
        if (!run_instruction(run, error)) {
            if (error->kind != ERROR_UNSUPPORTED || run->spec->exploration->request ||
                explore_is_possible(run->spec, run->guard))
                return false;
            run_note_shortcut(run, run->guard);
            run->guard = term_constant(run->terms, 1, 0);
        }
        if (run->obligations.count > suspicious && run->position.pc <= run->position.from &&
            !run->position.has_returned) {
            suspicious = 2 * run->obligations.count;
            cut_runaway(run);
        }
        if (run->out_of_memory)
            return FAIL_OUT_OF_MEMORY(error);
        if (!paths_schedule(run, error))
            return false;
    }
    return true;
}

static bool gather_doubts(SymbolicRun *run, Error *error) {
    size_t count = run->spec->doubts.count;
    Term *conditions = calloc(count + 1, sizeof *conditions);
    if (!conditions)
        return FAIL_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        conditions[i] = run->spec->doubts.items[i].condition;
    for (uint32_t i = 0; i < run->spec->objects.count; i++)
        run->lacks_variable |=
            run->spec->objects.items[i].is_rewritable &&
            (!image_memory_find_object(run->given.image, &run->spec->objects.items[i]) ||
             image_memory_forbid_writing(run, role_variable(run->terms, 64, ROLE_OBJECT, i)));
    conditions[count] = term_constant(run->terms, 1, run->lacks_variable);
    run->doubt = term_any(run->terms, conditions, count + 1);
    free(conditions);
    return true;
}

bool run_function(SymbolicRun *run, const RunCase *given, Error *error) {
    Terms *terms = given->spec->terms;
    const Exploration *exploration = given->spec->exploration;
    *run = (SymbolicRun){
        .given = *given,
        .spec = given->spec,
        .terms = terms,
        .position = {.pc = given->entry},
        .stepper = {.image = given->image,
                    .lacking = given->isa ? exploration->code_lacks : exploration->reference_lacks},
        .guard = term_constant(terms, 1, 1),
        .convention = given->spec->convention,
        .assumed = given->spec->defined,
        .stack_modulus = given->placement->stack_alignment};
    machine_init(&run->machine, terms, (Memory){run, load, store});
    run->machine.on_trap = control_divide_error;
    caller_memory_open(run);
    stack_memory_open(run);
    if (run->out_of_memory)
        return FAIL_OUT_OF_MEMORY(error);
    run_enter(run);
    run->entry = run->machine;
    if (!gather_doubts(run, error) || !volatile_open(run, error) || !execute(run, error))
        return false;
    if (!term_is(terms, run->guard, 0))
        run_leave(run);
    run->guard = term_constant(terms, 1, 1);
    if (given->lifted)
        given->lifted->guard = run->guard;
    run->instruction = NULL;
    Term aligned =
        term_sub(terms, run->entry.general[RSP], term_constant(terms, 64, given->stack_residue));
    run_assume(run, term_not(terms, term_is_misaligned(terms, aligned, run->stack_modulus)));
    if (run->out_of_memory || run->plain_terms.failed)
        return FAIL_OUT_OF_MEMORY(error);
    return spec_complete(run->spec, error);
}

void run_free(SymbolicRun *run) {
    free(run->obligations.items);
    free(run->shortcuts.items);
    free(run->writes.items);
    free(run->executed.items);
    free(run->frame.items);
    free(run->stack_arguments.items);
    free(run->ranges.items);
    free(run->borrowed.items);
    paths_free(run);
    free(run->alignments.items);
    free(run->sections_used.items);
    image_facts_free(&run->image_facts);
    free(run->witnesses.items);
    free(run->volatiles.steps.items);
    free(run->volatiles.made.items);
    stores_free(&run->stores);
    stores_free(&run->passed);
    term_map_free(&run->plain_terms);
    term_map_free(&run->scratch);
}
