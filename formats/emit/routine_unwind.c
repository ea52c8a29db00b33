// Describes a function's prologue to Win64, which cannot walk the stack through a frame otherwise.
#include "formats/emit/routine_parts.h"

#include <inttypes.h>

static bool writes(const Instruction *instruction, ZydisRegister name) {
    const ZydisDecodedOperand *first = &instruction->operands[0];
    return first->type == ZYDIS_OPERAND_TYPE_REGISTER && first->reg.value == name;
}

size_t unwound_lines(const Routine *routine) {
    if (routine->target.system != SYSTEM_WINDOWS || routine->target.bits == 32)
        return 0;
    bool has_frame = false;
    size_t count = 0;
    for (; count < routine->lines.count && routine->lines.items[count].step == NO_STEP; count++)
        has_frame |= writes(&routine->lines.items[count].instruction, ZYDIS_REGISTER_RSP);
    return has_frame && count < routine->lines.count ? count : 0;
}

// Once the stack is realigned, what follows is at no fixed distance from the frame pointer, and
// the format has no words for it. A walk needs only the frame pointer.
static bool follows_realignment(const Routine *routine, size_t line) {
    while (line-- > 0)
        if (routine->lines.items[line].instruction.decoded.mnemonic == ZYDIS_MNEMONIC_AND)
            return true;
    return false;
}

void print_unwind_note(FILE *out, const Routine *routine, size_t line, const char *sigil) {
    const Instruction *instruction = &routine->lines.items[line].instruction;
    const ZydisDecodedOperand *operands = instruction->operands;
    ZydisMnemonic mnemonic = instruction->decoded.mnemonic;
    if (follows_realignment(routine, line))
        return;
    if (mnemonic == ZYDIS_MNEMONIC_PUSH)
        fprintf(out, ".seh_pushreg %srbp\n", sigil);
    else if (writes(instruction, ZYDIS_REGISTER_RBP) &&
             operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER)
        fprintf(out, ".seh_setframe %srbp, 0\n", sigil);
    else if (mnemonic == ZYDIS_MNEMONIC_SUB)
        fprintf(out, ".seh_stackalloc %" PRIu64 "\n", operands[1].imm.value.u);
    else if (operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY)
        fprintf(out, ".seh_savexmm %sxmm%d, %" PRId64 "\n", sigil,
                ZydisRegisterGetId(operands[1].reg.value), operands[0].mem.disp.value);
}
