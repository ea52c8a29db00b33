// Runs inline assembly on a machine of its own, so that it means what its instructions do.
//
// Assembly that breaks its constraints has no one meaning, as that depends on the compiler's choice
// of registers. It is refused.
#include "formats/ir/assembly/constraints.h"

#include "formats/code/code.h"
#include "formats/ir/attributes/attributes.h"
#include "semantics/x86/machine.h"

#include <stdio.h>
#include <string.h>

enum { MAX_CODE_BYTES = 4096 };

typedef struct AssembledText {
    struct AssembledText *next;
    const char *text;
    uint8_t *bytes;
    size_t size;
} AssembledText;

typedef struct {
    Reader *reader;
    const AsmConstraints *constraints;
    Machine machine;
    Instruction instruction;
    Term undecided;    // some input is undef or poison
    size_t first_junk; // no term before it depends on a register that holds no operand
    Vector input[ASM_MAX_OPERANDS];
    bool may_be_overwritten[ASM_MAX_OPERANDS]; // by an output that shares its register
} AsmRun;

static bool copy_code(const Image *image, AssembledText *code, Error *error) {
    const Symbol *start = image_symbol(image, "start"), *end = image_symbol(image, "end");
    const Section *section = start ? image_section_at(image, start->address) : NULL;
    if (!section || !section->bytes || !end || end->address < start->address ||
        section != image_section_at(image, end->address) ||
        image_relocation_in(image, section->address, section->size))
        return FAIL(error, ERROR_UNSUPPORTED, "it names a symbol, or leaves its section");
    code->size = end->address - start->address;
    if (code->size > MAX_CODE_BYTES)
        return FAIL(error, ERROR_UNSUPPORTED, "it has more than %d bytes", MAX_CODE_BYTES);
    memcpy(code->bytes, section->bytes + (start->address - section->address), code->size);
    return true;
}

// A loop meets the same text again and again, and the assembler is a process.
static const AssembledText *assemble(Reader *reader, const char *text, bool is_intel) {
    size_t size = strlen(text) + 128;
    char *whole = reader_allocate(reader, size, 1);
    snprintf(whole, size, "%s\n.text\n.globl start, end\nstart:\n%s\nend:\nret\n",
             is_intel ? ".intel_syntax noprefix" : ".att_syntax", text);
    for (const AssembledText *known = reader->assembled; known; known = known->next)
        if (strcmp(known->text, whole) == 0)
            return known;
    AssembledText *code = reader_allocate(reader, 1, sizeof *code);
    *code =
        (AssembledText){reader->assembled, whole, reader_allocate(reader, MAX_CODE_BYTES, 1), 0};
    Image image;
    Error error;
    bool done =
        code_read_memory_for("<inline assembly>", whole, strlen(whole),
                             (Target){.bits = terms_address_bits(reader->terms)}, &image, &error) &&
        copy_code(&image, code, &error);
    image_free(&image);
    if (!done && (error.kind == ERROR_SYSTEM || error.kind == ERROR_TIMEOUT)) {
        *reader->error = error;
        reader_fail(reader);
    }
    if (!done)
        refuse(reader, "the inline assembly is not read: %.*s",
               (int)MINIMUM(strcspn(error.message, "\n"), 200), error.message);
    return reader->assembled = code;
}

static Vector settled_bytes(AsmRun *run, Value value) {
    Value bytes = value_as_bytes(run->reader, settle_weakly(run->reader, value, &run->undecided));
    Vector vector = vector_zero(run->reader->terms, bytes.type.lanes);
    for (unsigned i = 0; i < vector.size; i++)
        vector.byte[i] = bytes.piece[i].value;
    return vector;
}

// Arguments have lower numbers than their users, so one pass finds all that rests on junk.
static void refuse_junk(const AsmRun *run, const Term *wanted, unsigned count) {
    Terms *terms = run->reader->terms;
    size_t first = run->first_junk, size = terms_count(terms) - first;
    bool *is_junk = reader_allocate(run->reader, size, sizeof *is_junk);
    for (size_t i = 0; i < size; i++) {
        TermNode node = term_node(terms, (Term)(first + i));
        is_junk[i] = node.kind == TERM_VARIABLE && node.value >= TERM_FRESH_NAMES;
        for (unsigned j = 0; j < 3; j++)
            is_junk[i] |= node.argument[j] >= first && is_junk[node.argument[j] - first];
    }
    for (unsigned i = 0; i < count; i++) {
        Term term = term_folded(terms, wanted[i]);
        if (term >= first && is_junk[term - first])
            refuse(run->reader, "the inline assembly uses bits that none of its operands gives");
    }
}

static Value value_of_bytes(const AsmRun *run, const Term *bytes, unsigned size) {
    Terms *terms = run->reader->terms;
    refuse_junk(run, bytes, size);
    Value value = value_new(run->reader, integer_type(size, 8));
    Taint taint = taint_none(terms);
    taint.undecided = run->undecided;
    for (unsigned i = 0; i < size; i++)
        value.piece[i] = bits_taint(terms, bits_plain(terms, bytes[i]), taint);
    return value;
}

static bool is_declared(const AsmRun *run, bool writes) {
    const AsmConstraints *all = run->constraints;
    for (unsigned i = 0; i < run->instruction.decoded.operand_count; i++) {
        const ZydisDecodedOperand *used = &run->instruction.operands[i];
        for (unsigned j = 0; j < all->count && operand_is_access(used); j++)
            if (all->operand[j].is_memory && all->operand[j].is_output == writes &&
                all->operand[j].name == whole_register(used->mem.base) && !used->mem.index &&
                used->mem.disp.value == 0)
                return true;
    }
    // clang passes a "+m" operand twice, and the text names the output.
    return all->clobbers_memory || (!writes && is_declared(run, true));
}

static MaskedAccess access_of(const AsmRun *run, const Access *access, bool writes) {
    Reader *reader = run->reader;
    Terms *terms = reader->terms;
    if (!is_declared(run, writes))
        refuse(reader, "the inline assembly accesses memory, but its constraints do not say so");
    refuse_junk(run, &access->address, 1);
    refuse_junk(run, access->enabled, access->enabled ? access->size : 0);
    doubt_if(reader, run->undecided, "inline assembly accesses memory, and has an undef operand");
    MaskedAccess masked = {value_new(reader, pointer_type(reader)),
                           value_new(reader, integer_type(access->size, 1)),
                           .alignment = access->alignment};
    masked.pointer.piece[0] = bits_plain(terms, address_low(terms, access->address));
    for (unsigned i = 0; i < access->size; i++)
        masked.mask.piece[i] =
            bits_plain(terms, access->enabled ? access->enabled[i] : term_constant(terms, 1, 1));
    return masked;
}

static bool load(void *context, const Access *access, Term *bytes, Error *error) {
    (void)error;
    AsmRun *run = context;
    Value zeros = value_filled(run->reader, integer_type(access->size, 8), bits_zero);
    Vector loaded =
        settled_bytes(run, masked_load(run->reader, access_of(run, access, false), zeros));
    memcpy(bytes, loaded.byte, access->size * sizeof *bytes);
    return true;
}

static bool store(void *context, const Access *access, const Term *bytes, Error *error) {
    (void)error;
    AsmRun *run = context;
    masked_store(run->reader, access_of(run, access, true),
                 value_of_bytes(run, bytes, access->size));
    return true;
}

static void require_no_trap(void *context, Term condition) {
    const AsmRun *run = context;
    refuse_junk(run, &condition, 1);
    spec_require(run->reader->spec, term_not(run->reader->terms, condition));
}

// Whatever no input fills is junk.
static void enter(AsmRun *run) {
    Terms *terms = run->reader->terms;
    const AsmConstraints *all = run->constraints;
    Vector *inputs = run->input;
    for (unsigned i = 0; i < all->count; i++)
        if (all->operand[i].name && all->operand[i].argument >= 0)
            inputs[i] = settled_bytes(run, operand(run->reader, all->operand[i].argument));
    Machine *machine = &run->machine;
    machine_init(machine, terms, (Memory){run, load, store});
    machine->on_trap = require_no_trap;
    run->first_junk = terms_count(terms);
    machine->canary = term_fresh(terms, 64);
    machine_forget_mmx(machine);
    for (unsigned i = 0; i < VECTOR_REGISTERS; i++)
        for (unsigned j = 0; j < VECTOR_MAX_BYTES; j++)
            machine->vector[i][j] = term_fresh(terms, 8);
    for (unsigned i = 0; i < GENERAL_REGISTERS; i++)
        machine->general[i] = term_fresh(terms, 64);
    for (unsigned i = 0; i < MASK_REGISTERS; i++)
        machine->mask[i] = term_fresh(terms, 64);
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        machine->flag[flag] = term_fresh(terms, 1);
    for (unsigned i = 0; i < all->count; i++) {
        if (inputs[i].size == 0)
            continue;
        Vector content = machine_read(machine, all->operand[i].name);
        memcpy(content.byte, inputs[i].byte, inputs[i].size * sizeof(Term));
        machine_write(machine, all->operand[i].name, &content);
        if (ZydisRegisterGetClass(all->operand[i].name) == ZYDIS_REGCLASS_MMX)
            note_mmx_state(run->reader, true);
    }
}

// The output or else the input that is in the register, or NULL.
static const AsmOperand *operand_in(const AsmRun *run, ZydisRegister name) {
    const AsmConstraints *all = run->constraints;
    for (unsigned i = 0; i < all->count; i++)
        if (name && all->operand[i].name == whole_register(name))
            return &all->operand[i];
    return NULL;
}

static void check_read(const AsmRun *run, ZydisRegister name) {
    const AsmOperand *own = operand_in(run, name);
    if (name == ZYDIS_REGISTER_RIP || name == ZYDIS_REGISTER_EIP)
        refuse(run->reader, "the inline assembly depends on its own address");
    if (own && own->argument >= 0 && run->may_be_overwritten[own - run->constraints->operand])
        refuse(run->reader, "the inline assembly reads an input after it writes an output that "
                            "may share its register; mark that with &");
}

// A compiler may keep equal values in one register, and address memory from any pointer.
static bool may_share_register(const AsmRun *run, unsigned filled, unsigned other) {
    Terms *terms = run->reader->terms;
    const AsmOperand *operands = run->constraints->operand;
    const Vector *a = &run->input[filled], *b = &run->input[other];
    if (operands[other].is_memory && LLVMGetTypeKind(operands[filled].type) == LLVMPointerTypeKind)
        return true;
    for (unsigned i = 0; i < MINIMUM(a->size, b->size); i++)
        if (term_folded(terms, a->byte[i]) != term_folded(terms, b->byte[i]))
            return false;
    return true;
}

static void check_write(AsmRun *run, ZydisRegister name) {
    const AsmConstraints *all = run->constraints;
    const AsmOperand *own = operand_in(run, name);
    if (!machine_has_register(name) || (!own && all->is_clobbered[whole_register(name)]))
        return;
    if (!own || own->argument >= 0)
        refuse(run->reader, "the inline assembly changes a register that is no output or clobber");
    unsigned tied = 0;
    while (tied < all->count &&
           (all->operand[tied].name != own->name || all->operand[tied].argument < 0))
        tied++;
    for (unsigned i = 0; i < all->count && !own->is_early; i++)
        run->may_be_overwritten[i] |= tied == all->count || may_share_register(run, tied, i);
}

static void check_registers(AsmRun *run) {
    const ZydisDecodedOperand *first = run->instruction.operands;
    const ZydisDecodedOperand *end = first + run->instruction.decoded.operand_count;
    for (const ZydisDecodedOperand *used = first; used < end; used++) {
        if (used->type == ZYDIS_OPERAND_TYPE_MEMORY) {
            check_read(run, used->mem.base);
            check_read(run, used->mem.index);
        } else if (used->type == ZYDIS_OPERAND_TYPE_REGISTER) {
            check_read(run, used->reg.value);
        }
    }
    for (const ZydisDecodedOperand *used = first; used < end; used++)
        if (used->type == ZYDIS_OPERAND_TYPE_REGISTER &&
            used->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
            check_write(run, used->reg.value);
}

static void execute(AsmRun *run, const AssembledText *code) {
    Reader *reader = run->reader;
    Instruction *instruction = &run->instruction;
    for (size_t at = 0; at < code->size; at += instruction->decoded.length) {
        Error error;
        if (!instruction_decode_in(terms_address_bits(reader->terms), instruction, code->bytes + at,
                                   code->size - at, at, &error))
            refuse(reader, "in inline assembly, %s", error.message);
        ZydisMnemonic mnemonic = instruction->decoded.mnemonic;
        if (!instruction->definition || instruction->decoded.meta.isa_ext == ZYDIS_ISA_EXT_X87 ||
            mnemonic == ZYDIS_MNEMONIC_VZEROUPPER || mnemonic == ZYDIS_MNEMONIC_VZEROALL)
            refuse(reader, "%s is not modelled in inline assembly", instruction_name(instruction));
        if (mnemonic_compares_floats(mnemonic))
            check_float_comparison(reader);
        if (instruction_is_mmx(instruction) || mnemonic == ZYDIS_MNEMONIC_EMMS)
            note_mmx_state(reader, mnemonic != ZYDIS_MNEMONIC_EMMS);
        check_registers(run);
        if (!machine_execute(&run->machine, instruction, &error))
            refuse(reader, "in inline assembly, %s", error.message);
    }
}

static Value output_of(AsmRun *run, const AsmOperand *own) {
    Vector content = machine_read(&run->machine, own->name);
    Value value = value_reinterpret(run->reader, value_of_bytes(run, content.byte, own->bytes),
                                    type_of(run->reader, own->type));
    for (unsigned lane = 0; lane < value.type.lanes && value.type.kind == VALUE_POINTER; lane++)
        check_provenance(run->reader, value.piece[lane].value);
    return value;
}

// What a call of assembly promises is not applied, so only attributes without a promise may stand.
static void check_attributes(Reader *reader) {
    LLVMValueRef call = reader->instruction;
    if (LLVMGetNumOperandBundles(call) > 0)
        refuse(reader, "operand bundles are not modelled");
    attributes_at(reader, NULL, call, LLVMAttributeFunctionIndex);
    for (unsigned i = 0; i <= LLVMGetNumArgOperands(call); i++) {
        AttributeSet set = attributes_at(reader, NULL, call, i);
        if (set.count > (attribute_in(set, "elementtype") != NULL) + 0U +
                            (attribute_in(set, "noundef") != NULL))
            doubt_always(reader, "the attributes of inline assembly's operands are not read");
    }
}

Value translate_inline_assembly(Reader *reader, LLVMValueRef assembly) {
    check_attributes(reader);
    AsmRun *run = reader_allocate(reader, 1, sizeof *run);
    const AsmConstraints *all = run->constraints = read_constraints(reader, assembly);
    run->reader = reader;
    run->undecided = term_constant(reader->terms, 1, 0);
    const AssembledText *code =
        assemble(reader, assembly_text(reader, assembly, all), all->is_intel);
    enter(run);
    execute(run, code);
    LLVMTypeRef type = LLVMTypeOf(reader->instruction);
    Value result = is_aggregate(type) ? aggregate_new(reader, type) : (Value){0};
    Value *next = result.member ? result.member : &result;
    for (unsigned i = 0; i < all->count; i++)
        if (all->operand[i].argument < 0)
            *next++ = output_of(run, &all->operand[i]);
    return promise_by_metadata(reader, result);
}
