// Prints a Routine for GNU as, in AT&T or Intel syntax.
#include "formats/emit/routine_parts.h"

#include <inttypes.h>
#include <string.h>

enum { COMMENT_COLUMN = 52 };

// How an object format's assembler spells things.
typedef struct {
    const char *symbol_prefix, *label_prefix, *constants;
    char symbol_suffix[sizeof "@@4294967295"];
} Flavour;

static Flavour flavour_of(const Routine *routine) {
    Target target = routine->target;
    if (target.system == SYSTEM_DARWIN)
        return (Flavour){"_", "L", ".section __TEXT,__const", ""};
    if (target.system != SYSTEM_WINDOWS)
        return (Flavour){"", ".L", ".section .rodata", ""};
    CallKind call = routine->decoration.call;
    Flavour flavour = {call == CALL_FASTCALL                          ? "@"
                       : target.bits == 32 && call != CALL_VECTORCALL ? "_"
                                                                      : "",
                       target.bits == 32 ? "L" : ".L", ".section .rdata,\"dr\"", ""};
    if (call != CALL_C)
        snprintf(flavour.symbol_suffix, sizeof flavour.symbol_suffix, "%s%u",
                 call == CALL_VECTORCALL ? "@@" : "@", routine->decoration.bytes);
    return flavour;
}

typedef struct {
    FILE *out;
    Flavour flavour;
    const char *name;
    bool intel;
    int column;
} AssemblyWriter;

#define WRITE(writer, ...) ((writer)->column += fprintf((writer)->out, __VA_ARGS__))

static void write_symbol(AssemblyWriter *writer) {
    const char *name = writer->name;
    if (name[strspn(name, IDENTIFIER_CHARACTERS)] == '\0' && !strchr("0123456789", *name)) {
        WRITE(writer, "%s%s%s", writer->flavour.symbol_prefix, name, writer->flavour.symbol_suffix);
        return;
    }
    WRITE(writer, "\"%s", writer->flavour.symbol_prefix);
    for (; *name; name++)
        WRITE(writer, *name == '"' || *name == '\\' ? "\\%c" : "%c", *name);
    WRITE(writer, "%s\"", writer->flavour.symbol_suffix);
}

static void write_label(AssemblyWriter *writer, int constant) {
    WRITE(writer, "%s", writer->flavour.label_prefix);
    for (const char *at = writer->name; *at; at++)
        WRITE(writer, strchr(IDENTIFIER_CHARACTERS, *at) ? "%c" : ".%02x", (unsigned char)*at);
    WRITE(writer, "_%d", constant);
}

static void write_register(AssemblyWriter *writer, ZydisRegister name) {
    WRITE(writer, "%s%s", writer->intel ? "" : "%", ZydisRegisterGetString(name));
}

static void write_memory(AssemblyWriter *writer, const RoutineLine *line,
                         const ZydisDecodedOperand *operand) {
    static const char *const sizes[] = {"byte",    "word",    "dword",  "qword",
                                        "xmmword", "ymmword", "zmmword"};
    int64_t offset = operand->mem.disp.value;
    bool is_constant = line->constant != NO_CONSTANT;
    if (writer->intel) {
        WRITE(writer, "%s ptr [", sizes[__builtin_ctz(operand->size / 8)]);
        if (operand->mem.base)
            WRITE(writer, "%s%s", ZydisRegisterGetString(operand->mem.base),
                  is_constant ? "+" : "");
        if (operand->mem.index)
            WRITE(writer, "+%s*%d", ZydisRegisterGetString(operand->mem.index), operand->mem.scale);
    }
    if (is_constant)
        write_label(writer, line->constant);
    if (offset)
        WRITE(writer, is_constant || writer->intel ? "%+" PRId64 : "%" PRId64, offset);
    if (writer->intel)
        WRITE(writer, "]");
    else if (operand->mem.index)
        WRITE(writer, "(%%%s,%%%s,%d)", ZydisRegisterGetString(operand->mem.base),
              ZydisRegisterGetString(operand->mem.index), operand->mem.scale);
    else if (operand->mem.base)
        WRITE(writer, "(%%%s)", ZydisRegisterGetString(operand->mem.base));

    const ZydisDecodedInstruction *decoded = &line->instruction.decoded;
    if (decoded->avx.broadcast.mode && !decoded->avx.broadcast.is_static)
        WRITE(writer, "{1to%d}", decoded->avx.vector_length / operand->size);
}

static void write_immediate(AssemblyWriter *writer, const RoutineLine *line,
                            const ZydisDecodedOperand *operand) {
    const ZydisDecodedOperand *destination = &line->instruction.operands[0];
    WRITE(writer, "%s", writer->intel ? "" : "$");
    if (destination->reg.value == ZYDIS_REGISTER_RSP ||
        destination->reg.value == ZYDIS_REGISTER_ESP || destination == operand ||
        line->instruction.decoded.mnemonic == ZYDIS_MNEMONIC_IMUL) {
        WRITE(writer, "%" PRId64, operand->imm.value.s);
        return;
    }
    // Immediates decode sign-extended.
    uint64_t value =
        operand->imm.value.u & low_bits(destination->size > 64 ? 8 : destination->size);
    WRITE(writer, value < 10 ? "%" PRIu64 : "0x%" PRIx64, value);
}

static void write_operand(AssemblyWriter *writer, const RoutineLine *line, unsigned index) {
    const ZydisDecodedOperand *operand = &line->instruction.operands[index];
    const ZydisDecodedInstruction *decoded = &line->instruction.decoded;
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
        write_register(writer, operand->reg.value);
    else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
        write_memory(writer, line, operand);
    else
        write_immediate(writer, line, operand);
    if (index == 0 && has_write_mask(decoded)) {
        WRITE(writer, "{");
        write_register(writer, decoded->avx.mask.reg);
        WRITE(writer, "}%s", decoded->raw.evex.z ? "{z}" : "");
    }
}

// The write mask is spelled with the destination.
static unsigned spelled_operands(const Instruction *instruction,
                                 unsigned spelled[ZYDIS_MAX_OPERAND_COUNT]) {
    unsigned count = 0;
    for (unsigned i = 0; i < instruction->decoded.operand_count_visible; i++)
        if (instruction->operands[i].encoding != ZYDIS_OPERAND_ENCODING_MASK)
            spelled[count++] = i;
    return count;
}

bool routine_operands(const Routine *routine, const RoutineLine *line, OperandTexts texts) {
    unsigned spelled[ZYDIS_MAX_OPERAND_COUNT],
        count = spelled_operands(&line->instruction, spelled);
    memset(texts, 0, sizeof(OperandTexts));
    for (unsigned i = 0; i < count; i++) {
        FILE *out = fmemopen(texts[i], sizeof texts[i], "w");
        if (!out)
            return false;
        write_operand(&(AssemblyWriter){out, flavour_of(routine), "f", true, 0}, line, spelled[i]);
        if (fclose(out) != 0)
            return false;
    }
    return true;
}

// AT&T syntax spells the sizes of an extension.
static void write_mnemonic(AssemblyWriter *writer, const Instruction *instruction,
                           bool has_operands) {
    static const char sizes[] = "bwlq";
    ZydisMnemonic mnemonic = instruction->decoded.mnemonic;
    const char *name = instruction_name(instruction);
    char sized[sizeof "movslq"];
    if (!writer->intel && (mnemonic == ZYDIS_MNEMONIC_MOVZX || mnemonic == ZYDIS_MNEMONIC_MOVSX ||
                           mnemonic == ZYDIS_MNEMONIC_MOVSXD)) {
        snprintf(sized, sizeof sized, "%.4s%c%c", name,
                 sizes[__builtin_ctz(instruction->operands[1].size / 8)],
                 sizes[__builtin_ctz(instruction->operands[0].size / 8)]);
        name = sized;
    }
    WRITE(writer, has_operands ? "    %-11s " : "    %s", name);
}

static void write_instruction(AssemblyWriter *writer, const RoutineLine *line) {
    const Instruction *instruction = &line->instruction;
    unsigned spelled[ZYDIS_MAX_OPERAND_COUNT], count = spelled_operands(instruction, spelled);
    writer->column = 0;
    write_mnemonic(writer, instruction, count > 0);
    for (unsigned i = 0; i < count; i++) {
        WRITE(writer, "%s", i ? ", " : "");
        write_operand(writer, line, spelled[writer->intel ? i : count - 1 - i]);
    }
}

static void write_comment(AssemblyWriter *writer, const Routine *routine, const RoutineLine *line,
                          const LaneNotes *notes) {
    if (line->step == NO_STEP)
        return;
    int padding = MAXIMUM(COMMENT_COLUMN - writer->column, 1);
    if (notes->text[line->step]) {
        WRITE(writer, "%*s# %s", padding, "", notes->text[line->step]);
    } else if (line->constant != NO_CONSTANT &&
               routine->pool.items[line->constant].step == line->step) {
        WRITE(writer, "%*s# = ", padding, "");
        print_constant_lanes(writer->out, &routine->pool.items[line->constant], UINT32_MAX, "");
    }
}

static void write_pool(AssemblyWriter *writer, const Routine *routine) {
    static const char *const directives[] = {"byte", "short", "long", "quad"};
    for (size_t i = 0; i < routine->pool.count; i++) {
        const PoolConstant *constant = &routine->pool.items[i];
        char next_line[sizeof "\n    .short "];
        snprintf(next_line, sizeof next_line, "\n    .%s ",
                 directives[__builtin_ctz(constant->lane_bits / 8)]);
        if (i == 0)
            WRITE(writer, "%s\n", writer->flavour.constants);
        WRITE(writer, ".balign %u\n", constant->size);
        write_label(writer, (int)i);
        WRITE(writer, ":%s", next_line);
        print_constant_lanes(writer->out, constant, constant->lane_bits > 16 ? 8 : 16, next_line);
        WRITE(writer, "\n");
    }
}

static void write_about_symbol(AssemblyWriter *writer, const char *before, const char *after) {
    WRITE(writer, "%s", before);
    write_symbol(writer);
    WRITE(writer, "%s", after);
}

static bool is_elf(Target target) {
    return target.system != SYSTEM_DARWIN && target.system != SYSTEM_WINDOWS;
}

static void open_function(AssemblyWriter *writer, Target target) {
    write_about_symbol(writer, ".text\n.globl ", "\n");
    if (is_elf(target))
        write_about_symbol(writer, ".type ", ", @function\n");
    else if (target.system == SYSTEM_WINDOWS)
        write_about_symbol(writer, ".def ", "; .scl 2; .type 32; .endef\n");
    write_about_symbol(writer, ".p2align 4\n", ":\n");
}

void print_assembly(const Routine *routine, const EmitOptions *options, const LaneNotes *notes,
                    FILE *out) {
    AssemblyWriter writer = {out, flavour_of(routine), options->name, options->format == EMIT_INTEL,
                             0};
    bool is_elf_function = !routine->is_fragment && is_elf(routine->target);
    if (!routine->is_fragment)
        open_function(&writer, routine->target);
    size_t prologue = unwound_lines(routine);
    if (prologue)
        write_about_symbol(&writer, ".seh_proc ", "\n");
    // Intel syntax covers the instructions alone, as it reserves names such as `si` and `shl`.
    fputs(writer.intel ? ".intel_syntax noprefix\n" : "", out);
    for (size_t i = 0; i < routine->lines.count; i++) {
        write_instruction(&writer, &routine->lines.items[i]);
        write_comment(&writer, routine, &routine->lines.items[i], notes);
        fputc('\n', out);
        if (i < prologue)
            print_unwind_note(out, routine, i, writer.intel ? "" : "%");
        fputs(i + 1 == prologue ? ".seh_endprologue\n" : "", out);
    }
    fputs(writer.intel ? ".att_syntax\n" : "", out);
    fputs(prologue ? ".seh_endproc\n" : "", out);
    if (is_elf_function) {
        write_about_symbol(&writer, ".size ", ", ");
        write_about_symbol(&writer, ".-", "\n");
    }
    write_pool(&writer, routine);
    if (is_elf_function)
        fputs(".section .note.GNU-stack,\"\",@progbits\n", out);
    else if (routine->is_fragment && routine->pool.count > 0)
        fputs(".text\n", out);
}
