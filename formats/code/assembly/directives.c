// The table of directives, after the manuals of GNU as 2.40 and LLVM. Each is modelled, in that the
// assembler carries it out and its object is read; or a note, with the reason; or refused.
#include "formats/code/assembly/statement.h"

#include "formats/text/scan.h"
#include "support/array.h"
#include "support/text.h"

#include <ctype.h>

#define GIVE_OBJECT "assemble the file yourself, and give the object"
#define IS_FOREIGN "is for another processor than x86; compile with --target=x86_64-linux-gnu"
#define ANY SYSTEM_UNSTATED

// The commonest come first.
static const struct {
    StatementKind kind;
    const char *names;
    TargetSystem system;
} known[] = {
    {STATEMENT_DATA, ".byte .long .quad .short .zero .value .ascii .asciz .string", ANY},
    {STATEMENT_ALIGNMENT, ".p2align .align .balign .p2alignw .p2alignl .balignw .balignl", ANY},
    {STATEMENT_SECTION,
     ".text .section .data .bss .pushsection .popsection .previous .subsection "
     ".struct .offset",
     ANY},
    {STATEMENT_SETTING,
     ".globl .type .global .local .weak .weakref .hidden .internal "
     ".protected .extern .symver .comm .lcomm .largecomm .tls_common .linkonce "
     ".attach_to_group .reloc",
     ANY},
    {STATEMENT_SETTING, ".size", SYSTEM_ELF},
    // For debuggers, as are .cfi_*, which describe frames to an unwinder.
    {STATEMENT_NOTE,
     ".loc .file .line .ln .loc_mark_labels .loc_label .stabs .stabn .stabd .func "
     ".endfunc",
     ANY},
    // They fill sections that are not loaded. A linker folds only functions that are the same.
    {STATEMENT_NOTE, ".ident .version .gnu_attribute .addrsig .addrsig_sym .cg_profile", ANY},
    // A wish for more alignment than is promised, on which no proof may rest.
    {STATEMENT_NOTE, ".prefalign", ANY},
    // They shape what the assembler prints.
    {STATEMENT_NOTE, ".list .nolist .eject .psize .title .sbttl .lflags .print .warning", ANY},
    {STATEMENT_DATA,
     ".word .hword .int .slong .octa .2byte .4byte .8byte .sleb128 .uleb128 .float "
     ".single .double .hfloat .bfloat16 .tfloat .ffloat .dfloat .string8 .string16 "
     ".string32 .string64 .base64 .space .skip .fill .org .nop .nops .insn .dc "
     ".dc.a .dc.b .dc.w .dc.l .dc.s .dc.d .dc.x .dcb .dcb.b .dcb.w .dcb.l .dcb.s "
     ".dcb.d .dcb.x .ds .ds.b .ds.w .ds.l .ds.s .ds.d .ds.x .ds.p",
     ANY},
    {STATEMENT_ASSIGNMENT, ".set .equ .equiv .eqv", ANY},
    {STATEMENT_SETTING,
     ".intel_syntax .att_syntax .intel_mnemonic .att_mnemonic .code32 .code64 .arch "
     ".sse_check .operand_check .allow_index_reg .disallow_index_reg .noopt "
     ".bundle_align_mode .bundle_lock .bundle_unlock .exitm .purgem .noaltmacro "
     ".err .error .fail .abort .end",
     ANY},
    {STATEMENT_MACRO, ".macro", ANY},
    {STATEMENT_MACRO_END, ".endm", ANY},
    {STATEMENT_REPEAT, ".rept .irp .irpc", ANY},
    {STATEMENT_REPEAT_END, ".endr", ANY},
    {STATEMENT_IF,
     ".if .ifdef .ifndef .ifnotdef .ifb .ifnb .ifc .ifnc .ifeq .ifne .ifeqs .ifnes "
     ".ifge .ifgt .ifle .iflt",
     ANY},
    {STATEMENT_ELSE, ".else .elseif", ANY},
    {STATEMENT_IF_END, ".endif", ANY},

    {STATEMENT_SECTION,
     ".const .const_data .cstring .literal4 .literal8 .literal16 .static_data "
     ".static_const .non_lazy_symbol_pointer .lazy_symbol_pointer .mod_init_func "
     ".mod_term_func .tdata .tlv",
     SYSTEM_DARWIN},
    {STATEMENT_SETTING,
     ".subsections_via_symbols .private_extern .weak_definition .weak_reference "
     ".weak_def_can_be_hidden .indirect_symbol .alt_entry .no_dead_strip .cold "
     ".reference .lazy_reference .desc .zerofill .tbss",
     SYSTEM_DARWIN},
    // For the loader's version check, the linker's search, and disassemblers.
    {STATEMENT_NOTE,
     ".build_version .macosx_version_min .ios_version_min .linker_option "
     ".data_region .end_data_region",
     SYSTEM_DARWIN},
    {STATEMENT_SETTING, ".def .scl .endef .safeseh .weak_anti_dep", SYSTEM_WINDOWS},
    {STATEMENT_DATA, ".secrel32 .secidx .symidx .rva", SYSTEM_WINDOWS},
};

static const struct {
    const char *names, *problem;
} refused[] = {
    {".include .incbin", "needs another file, and other files are not read; paste its content, or "
                         "give the object file"},
    {".altmacro .mri", "changes how strings and comments are written; " GIVE_OBJECT},
    {".code16 .code16gcc", "starts 16-bit code, which is not modelled"},
    {".syntax .eabi_attribute .attribute .abiversion .functype", IS_FOREIGN},
};

// By its name, or by the type or flags after it.
static TargetSystem system_of_section(const char *operands) {
    const char *flags = strchr(operands + symbol_length(operands), '"');
    if (starts_with(operands, "__") && isupper((unsigned char)operands[2]) && !flags &&
        strchr(operands, ','))
        return SYSTEM_DARWIN;
    if (flags && flags[1 + strcspn(flags + 1, "\"r")] == 'r')
        return SYSTEM_WINDOWS;
    return starts_with(operands, ".rodata") || (flags && strchr(flags, '@')) ? SYSTEM_ELF
                                                                             : SYSTEM_UNSTATED;
}

static const char *classify_operands(Statement *statement) {
    const char *operands = statement_operands(statement);
    if (statement->kind == STATEMENT_SECTION && statement_is(statement, ".section .pushsection"))
        statement->system = system_of_section(operands);
    if (statement->kind != STATEMENT_SETTING)
        return NULL;
    if (statement_is(statement, ".type") && strchr(operands, ','))
        statement->system = SYSTEM_ELF;
    return statement_is(statement, ".arch") && starts_with_any_case(operands, "arm") ? IS_FOREIGN
                                                                                     : NULL;
}

bool directive_classify(Statement *statement, Error *error) {
    const char *text = statement->text;
    size_t length = name_length(text);
    statement->kind = STATEMENT_NOTE;
    if (starts_with_any_case(text, ".cfi_") && !statement_is(statement, ".cfi_label"))
        return true;
    // CodeView's are notes for debuggers. The unwinder's stay, as one of them changes the section.
    if (starts_with_any_case(text, ".cv_") || starts_with_any_case(text, ".seh_")) {
        statement->kind = starts_with_any_case(text, ".cv_")            ? STATEMENT_NOTE
                          : statement_is(statement, ".seh_handlerdata") ? STATEMENT_SECTION
                                                                        : STATEMENT_SETTING;
        statement->system = SYSTEM_WINDOWS;
        return true;
    }
    const char *problem = "is not a known directive; " GIVE_OBJECT;
    for (size_t i = 0; i < LENGTH(known); i++) {
        if (is_listed(text, length, known[i].names)) {
            statement->kind = known[i].kind;
            statement->system = known[i].system;
            problem = classify_operands(statement);
            break;
        }
    }
    for (size_t i = 0; problem && i < LENGTH(refused); i++)
        if (is_listed(text, length, refused[i].names))
            problem = refused[i].problem;
    return !problem || FAIL(error, ERROR_INPUT, "%.*s %s", (int)MINIMUM(length, 60), text, problem);
}
