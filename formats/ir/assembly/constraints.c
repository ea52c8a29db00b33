// Reads the constraints of inline assembly, and substitutes its operands.
#include "formats/ir/assembly/constraints.h"

#include "formats/text/place_text.h"
#include "formats/text/scan.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

enum { OPERAND_TEXT_SIZE = 40, MAX_TEXT_BYTES = 1 << 16 };

ZydisRegister whole_register(ZydisRegister name) {
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    return whole ? whole : name;
}

static char *copy_of(Reader *reader, const char *text, size_t length) {
    return memcpy(reader_allocate(reader, length + 1, 1), length ? text : "", length);
}

// `code` is as "{xmm0}". NONE for a register that the machine does not have.
static ZydisRegister named_register(const char *code) {
    ZydisRegister name = ZYDIS_REGISTER_NONE;
    const char *cursor = code + 1;
    if (starts_with(cursor, "mm") && cursor[2] >= '0' && cursor[2] <= '7')
        return (ZydisRegister)(ZYDIS_REGISTER_MM0 + cursor[2] - '0');
    return scan_register(&cursor, &name) && *cursor == '}' ? whole_register(name)
                                                           : ZYDIS_REGISTER_NONE;
}

// An operand in a register that the text names would give that name a meaning by chance.
static void reserve_named_registers(Reader *reader, AsmConstraints *all, LLVMValueRef assembly) {
    size_t length = 0;
    const char *given = LLVMGetInlineAsmAsmString(assembly, &length);
    for (const char *at = copy_of(reader, given, length); *at; at += length ? length : 1) {
        length = word_length(at);
        for (ZydisRegister name = ZYDIS_REGISTER_AL; length && name <= ZYDIS_REGISTER_K7; name++) {
            const char *text = ZydisRegisterGetString(name);
            if (strncasecmp(at, text, length) == 0 && !text[length])
                all->is_taken[whole_register(name)] = true;
        }
    }
}

// From the top, where an instruction's implicit register is least likely to meet it.
static ZydisRegister take_free(Reader *reader, AsmConstraints *all, ZydisRegister first,
                               unsigned count) {
    for (ZydisRegister name = (ZydisRegister)(first + count); name-- > first;)
        if (!all->is_taken[name] && name != ZYDIS_REGISTER_RSP) {
            all->is_taken[name] = true;
            return name;
        }
    refuse(reader, "the inline assembly needs more registers than there are");
}

static void place_operand(Reader *reader, AsmConstraints *all, AsmOperand *own, const char *code) {
    unsigned count = terms_address_bits(reader->terms) / 4;
    LLVMValueRef value =
        own->argument < 0 ? NULL : LLVMGetOperand(reader->instruction, (unsigned)own->argument);
    bool is_plain = !strpbrk(code, "{^@");
    if (*code >= '0' && *code <= '9') {
        unsigned long tie = strtoul(code, NULL, 10);
        if (tie >= (size_t)(own - all->operand) || all->operand[tie].argument >= 0)
            refuse(reader, "the constraint `%.20s` names no output in a register", code);
        own->name = all->operand[tie].name;
        own->is_tied = true;
    } else if (own->is_memory && is_plain && strpbrk(code, "moVg")) {
        own->name = take_free(reader, all, ZYDIS_REGISTER_RAX, count);
    } else if (own->is_memory) {
        refuse(reader, "the constraint `*%.20s` is not modelled", code);
    } else if (is_plain && value && LLVMIsAConstantInt(value) && own->bytes <= 8 &&
               strpbrk(code, "ingeZIJKLMNO")) {
        own->immediate = LLVMGetIntTypeWidth(own->type) == 1
                             ? (int64_t)LLVMConstIntGetZExtValue(value)
                             : LLVMConstIntGetSExtValue(value);
    } else if (is_plain && strpbrk(code, "xv") && own->bytes <= 64) {
        own->name = take_free(reader, all, ZYDIS_REGISTER_ZMM0, count);
    } else if (is_plain && strpbrk(code, "rRqQg") && own->bytes <= count / 2) {
        bool is_low = strchr(code, 'Q') || (count == 8 && own->bytes == 1);
        own->name = take_free(reader, all, ZYDIS_REGISTER_RAX, is_low ? 4 : count);
    } else if (names_include("k ^Yk", code, strlen(code)) && own->bytes <= 8) {
        own->name = take_free(reader, all, ZYDIS_REGISTER_K1, 7);
    } else if (names_include("y ^Ym", code, strlen(code)) && own->bytes <= 8) {
        own->name = take_free(reader, all, ZYDIS_REGISTER_MM0, 8);
    } else {
        refuse(reader, "the constraint `%.20s` is not modelled", code);
    }
}

static void read_clobber(AsmConstraints *all, const char *code) {
    ZydisRegister name = named_register(code);
    all->clobbers_memory |= strcmp(code, "{memory}") == 0;
    all->is_clobbered[name] = all->is_taken[name] = true;
}

// Gives what is left of the code after its marks.
static const char *read_marks(Reader *reader, AsmConstraints *all, const char *code,
                              unsigned *results, unsigned *arguments) {
    if (all->count == ASM_MAX_OPERANDS)
        refuse(reader, "inline assembly is modelled up to %d operands", ASM_MAX_OPERANDS);
    size_t marks = strspn(code, "=&*%");
    AsmOperand *own = &all->operand[all->count++];
    *own = (AsmOperand){.is_output = *code == '=',
                        .is_early = memchr(code, '&', marks),
                        .is_memory = memchr(code, '*', marks),
                        .argument = -1,
                        .type = LLVMTypeOf(reader->instruction)};
    if (own->is_output && !own->is_memory) {
        own->type = is_aggregate(own->type) ? member_type(own->type, (*results)++) : own->type;
    } else {
        own->argument = (int)(*arguments)++;
        own->type = LLVMTypeOf(LLVMGetOperand(reader->instruction, (unsigned)own->argument));
    }
    own->bytes = value_bytes(type_of(reader, own->type));
    code += marks;
    if (strcmp(code, "^Yz") == 0)
        code = "{xmm0}";
    if (*code == '{' && !own->is_memory) {
        own->name = named_register(code);
        if (!own->name || own->name == ZYDIS_REGISTER_RSP ||
            own->bytes > (ZydisRegisterGetClass(own->name) == ZYDIS_REGCLASS_ZMM
                              ? 64
                              : terms_address_bits(reader->terms) / 8))
            refuse(reader, "the constraint `%.20s` is not modelled", code);
        all->is_taken[own->name] = true;
    }
    return code;
}

// LLVM has checked that the constraints fit the call's type.
const AsmConstraints *read_constraints(Reader *reader, LLVMValueRef assembly) {
    AsmConstraints *all = reader_allocate(reader, 1, sizeof *all);
    all->is_intel = LLVMGetInlineAsmDialect(assembly) == LLVMInlineAsmDialectIntel;
    size_t length = 0;
    const char *given = LLVMGetInlineAsmConstraintString(assembly, &length);
    char *rest = copy_of(reader, given, length);
    const char **codes = (const char **)reader_allocate(reader, ASM_MAX_OPERANDS, sizeof *codes);
    unsigned results = 0, arguments = 0;
    for (char *code; length > 0 && (code = strsep(&rest, ","));) {
        if (*code == '!' || strchr(code, '|'))
            refuse(reader, "the constraint `%.20s` is not modelled", code);
        if (*code == '~') {
            read_clobber(all, code + 1);
            continue;
        }
        const char *letters = read_marks(reader, all, code, &results, &arguments);
        codes[all->count - 1] = letters;
    }
    reserve_named_registers(reader, all, assembly);
    for (unsigned i = 0; i < all->count; i++)
        if (!all->operand[i].name)
            place_operand(reader, all, &all->operand[i], codes[i]);
    return all;
}

static const char *register_text(Reader *reader, ZydisRegister whole, unsigned bytes,
                                 char modifier) {
    ZydisRegisterClass class = ZydisRegisterGetClass(whole);
    unsigned number = (unsigned)ZydisRegisterGetId(whole);
    const char *letters = class == ZYDIS_REGCLASS_ZMM ? "xtg" : "bwkq";
    const char *letter = modifier ? strchr(letters, modifier) : NULL;
    if (modifier == 'h' && class == ZYDIS_REGCLASS_GPR64 && number < 4)
        return ZydisRegisterGetString(ZYDIS_REGISTER_AH + number);
    if (modifier && !letter)
        refuse(reader, "the operand modifier `%c` is not modelled", modifier);
    if (class == ZYDIS_REGCLASS_ZMM) {
        static const ZydisRegister first[] = {ZYDIS_REGISTER_XMM0, ZYDIS_REGISTER_YMM0,
                                              ZYDIS_REGISTER_ZMM0};
        whole = first[letter ? letter - letters : (bytes > 16) + (bytes > 32)] + number;
    } else if (class == ZYDIS_REGCLASS_GPR64) {
        static const ZydisRegister first[] = {ZYDIS_REGISTER_AL, ZYDIS_REGISTER_AX,
                                              ZYDIS_REGISTER_EAX, ZYDIS_REGISTER_RAX};
        long rank = letter ? letter - letters : (bytes > 1) + (bytes > 2) + (bytes > 4);
        rank = MINIMUM(rank, terms_address_bits(reader->terms) == 64 ? 3 : 2);
        whole = first[rank] + number + (rank == 0 && number >= 4 ? 4 : 0);
    }
    return ZydisRegisterGetString(whole);
}

static int print_operand(Reader *reader, const AsmConstraints *all, const AsmOperand *own,
                         char modifier, char *text) {
    if (!own->name && modifier && !strchr("cbwkq", modifier))
        refuse(reader, "the operand modifier `%c` is not modelled", modifier);
    if (!own->name)
        return snprintf(text, OPERAND_TEXT_SIZE, "%s%" PRId64,
                        all->is_intel || modifier == 'c' ? "" : "$", own->immediate);
    if (own->is_memory && modifier)
        refuse(reader, "the operand modifier `%c` is not modelled on memory", modifier);
    const char *name = register_text(reader, own->name, own->bytes, modifier);
    if (own->is_memory)
        return snprintf(text, OPERAND_TEXT_SIZE, all->is_intel ? "[%s]" : "(%%%s)", name);
    return snprintf(text, OPERAND_TEXT_SIZE, all->is_intel ? "%s" : "%%%s", name);
}

// Reads `N`, `{N}` or `{N:M}`, which follow a dollar sign.
static const AsmOperand *take_operand(Reader *reader, const AsmConstraints *all, char **cursor,
                                      char *modifier) {
    bool is_braced = **cursor == '{';
    char *digits = *cursor + is_braced, *end;
    unsigned long number = strtoul(digits, &end, 10);
    bool is_known = end > digits && number < all->count;
    *modifier = '\0';
    if (is_braced && end[0] == ':' && end[1]) {
        *modifier = end[1];
        end += 2;
    }
    if (!is_known || (is_braced && *end != '}'))
        refuse(reader, "`$%.12s` in inline assembly is not modelled", *cursor);
    *cursor = end + is_braced;
    return &all->operand[number];
}

const char *assembly_text(Reader *reader, LLVMValueRef assembly, const AsmConstraints *all) {
    size_t length = 0;
    const char *given = LLVMGetInlineAsmAsmString(assembly, &length);
    if (length > MAX_TEXT_BYTES || (length > 0 && memchr(given, '\0', length)))
        refuse(reader, "inline assembly is modelled up to %d bytes of text", MAX_TEXT_BYTES);
    char *text = reader_allocate(reader, length / 2 + 2, OPERAND_TEXT_SIZE), *end = text;
    int variant = -1; // within $(AT&T$|Intel$)
    for (char *at = copy_of(reader, given, length); *at;) {
        char *start = end, modifier;
        if (*at != '$' || *++at == '$') {
            *end++ = *at++;
        } else if (*at && strchr("(|)", *at)) {
            variant = *at == '(' ? 0 : *at == '|' ? variant + 1 : -1;
            at++;
        } else {
            const AsmOperand *own = take_operand(reader, all, &at, &modifier);
            end += print_operand(reader, all, own, modifier, end);
        }
        if (variant >= 0 && variant != all->is_intel)
            end = start;
    }
    *end = '\0';
    return text;
}
