// Sees whether refuted code may merely follow another calling convention.
#include "solver/prove/evidence/convention_hint.h"

#include "semantics/override/apply.h"

#include <string.h>

enum { GO_ZERO_REGISTER = 15 };

// The junk that a failure depends on.
typedef struct {
    const SymbolicRun *run;
    Scratch registers;
    bool stack; // above the return address
} JunkRead;

static void note_junk(void *context, Term term, TermNode node) {
    JunkRead *read = context;
    uint32_t offset;
    if (role_of(read->run->terms, term, &offset) == ROLE_STACK_JUNK)
        read->stack |= (int32_t)offset >= (int32_t)read->run->convention->pointer_bytes;
    if (node.kind != TERM_VARIABLE)
        return;
    if (node.value - JUNK_VECTOR < (uint64_t)VECTOR_REGISTERS * VECTOR_MAX_BYTES)
        scratch_add(&read->registers, PLACE_VECTOR, (node.value - JUNK_VECTOR) / VECTOR_MAX_BYTES);
    else if (node.value - JUNK_GENERAL < GENERAL_REGISTERS)
        scratch_add(&read->registers, PLACE_GENERAL, node.value - JUNK_GENERAL);
    else if (node.value - JUNK_MASK < MASK_REGISTERS)
        scratch_add(&read->registers, PLACE_MASK, node.value - JUNK_MASK);
}

// Junk beside an argument, in its own register or slot, is no sign of another convention.
static JunkRead junk_read(const SymbolicRun *run, const Obligation *failed) {
    const Placement *placement = run->given.placement;
    JunkRead read = {.run = run};
    bool faults = failed->kind < MUST_RETURN;
    TermMap seen = {0};
    Term cause = faults ? failed->address : failed->actual;
    if (cause != NO_TERM)
        term_visit(run->terms, term_folded(run->terms, cause), &seen, note_junk, &read);
    // The first wrong lane may be one that only got the wrong argument.
    for (size_t i = 0; !faults && i < run->obligations.count; i++) {
        const Obligation *other = &run->obligations.items[i];
        uint64_t care;
        if (other->kind == failed->kind && other->actual != other->wanted &&
            term_value(run->terms, other->care, &care) && care)
            term_visit(run->terms, term_folded(run->terms, other->actual), &seen, note_junk, &read);
    }
    term_map_free(&seen);
    Scratch held = {0};
    for (size_t i = 0; i < placement->arguments.count; i++) {
        const Piece *piece = &placement->arguments.items[i];
        scratch_add(&held, piece->place, piece->number);
        read.stack &= piece->place != PLACE_STACK;
    }
    read.registers.generals &= ~held.generals;
    read.registers.vectors &= ~held.vectors;
    read.registers.masks &= ~held.masks;
    if (faults && failed->kind != MUST_BE_ALIGNED && cause != NO_TERM) {
        Location at = location_of(run->terms, cause);
        read.stack |=
            at.base == run->entry.general[RSP] && at.index == NO_TERM && (int64_t)at.offset > 0;
    }
    return read;
}

static ZydisRegister first_register(const SymbolicRun *run, Scratch set) {
    return set.generals  ? run_general_register(run, (unsigned)__builtin_ctz(set.generals))
           : set.vectors ? ZYDIS_REGISTER_XMM0 + (unsigned)__builtin_ctz(set.vectors)
           : set.masks   ? ZYDIS_REGISTER_K0 + (unsigned)__builtin_ctz(set.masks)
                         : ZYDIS_REGISTER_NONE;
}

static ZydisRegister vector_written(const Instruction *instruction) {
    const ZydisDecodedOperand *first = &instruction->operands[0];
    unsigned number;
    return instruction->decoded.operand_count_visible > 0 &&
                   first->type == ZYDIS_OPERAND_TYPE_REGISTER &&
                   first->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE &&
                   machine_has_register(first->reg.value) &&
                   register_place(first->reg.value, &number) == PLACE_VECTOR
               ? first->reg.value
               : ZYDIS_REGISTER_NONE;
}

// The register that the last vector instruction writes, if the caller has no use for it.
static ZydisRegister stray_result(const SymbolicRun *run) {
    const Placement *placement = run->given.placement;
    Scratch expected = {.vectors = placement->saved.xmm | placement->saved.vectors};
    for (size_t i = 0; i < placement->results.count; i++)
        scratch_add(&expected, placement->results.items[i].place,
                    placement->results.items[i].number);
    for (size_t i = run->executed.count; i-- > 0;) {
        Stepper stepper = {.image = run->given.image, .pc = run->executed.items[i].instruction};
        if (!stepper_fetch(&stepper, &(Error){0}))
            break;
        ZydisRegister name = vector_written(&stepper.instruction);
        unsigned number;
        if (!name)
            continue;
        register_place(name, &number);
        return expected.vectors >> number & 1 ? ZYDIS_REGISTER_NONE : name;
    }
    return ZYDIS_REGISTER_NONE;
}

// The options that suit the conventions that are known by this register.
static const char *other_remedy(const SymbolicRun *run, const Obligation *failed,
                                ZydisRegister junk) {
    if (junk == ZYDIS_REGISTER_XMM0 + GO_ZERO_REGISTER)
        return ZydisRegisterGetClass(failed->name) == ZYDIS_REGCLASS_ZMM
                   ? " or --assume 'zmm15 = 0'"
               : ZydisRegisterGetClass(failed->name) == ZYDIS_REGCLASS_YMM
                   ? " or --assume 'ymm15 = 0'"
                   : " or --assume 'xmm15 = 0'";
    if (junk == ZYDIS_REGISTER_RCX && run->convention == &CONVENTION_SYSV)
        return " or --convention ms_abi";
    return "";
}

void convention_hint(Proof *proof, const SymbolicRun *run, const Obligation *failed) {
    if (failed->kind == MUST_KEEP)
        return;
    JunkRead read = junk_read(run, failed);
    ZydisRegister junk = first_register(run, read.registers);
    unsigned number;
    bool returns_vector = failed->kind == MUST_RETURN && failed->name &&
                          register_place(failed->name, &number) == PLACE_VECTOR;
    ZydisRegister stray = returns_vector ? stray_result(run) : ZYDIS_REGISTER_NONE;
    const char *remedy = other_remedy(run, failed, junk);
    char sign[LABEL_SIZE];
    if (failed->kind == MUST_RETURN && !proof->address) {
        snprintf(sign, sizeof sign, "never writes the result%s%s", failed->name ? " to " : "",
                 failed->name ? ZydisRegisterGetString(failed->name) : "");
    } else if (junk) {
        snprintf(sign, sizeof sign, "reads %s, which holds no argument",
                 ZydisRegisterGetString(junk));
    } else if (read.stack) {
        snprintf(sign, sizeof sign, "uses the stack where no argument is");
        remedy = failed->kind == MUST_BE_WRITABLE ? ", or name its slots in --scratch" : "";
    } else if (stray) {
        snprintf(sign, sizeof sign, "leaves its last value in %s", ZydisRegisterGetString(stray));
    } else {
        return;
    }
    size_t length = strlen(proof->reason);
    snprintf(proof->reason + length, sizeof proof->reason - length,
             "; the code %s: if it follows another convention, give --place%s", sign, remedy);
}
