// The table of directives, after the manuals of GNU as 2.40 and LLVM. Each is modelled, in that the
// assembler carries it out and its object is read; or a note, with the reason; or refused.
#include "formats/code/assembly/statement.h"

#include "formats/text/scan.h"
#include "support/array.h"
#include "support/text.h"

#define GIVE_OBJECT "assemble the file yourself, and give the object"
#define FOR_LINUX "compile with --target=x86_64-linux-gnu"
#define IS_FOREIGN "is for another processor than x86; " FOR_LINUX
#define IS_MACH_O "is Mach-O assembly, but only ELF is read; " FOR_LINUX

// The commonest come first.
static const struct {
    StatementKind kind;
    const char *names;
} known[] = {
    {STATEMENT_DATA, ".byte .long .quad .short .zero .value .ascii .asciz .string"},
    {STATEMENT_ALIGNMENT, ".p2align .align .balign .p2alignw .p2alignl .balignw .balignl"},
    {STATEMENT_SECTION, ".text .section .data .bss .pushsection .popsection .previous .subsection "
                        ".struct .offset"},
    {STATEMENT_SETTING, ".globl .type .size .global .local .weak .weakref .hidden .internal "
                        ".protected .extern .symver .comm .lcomm .largecomm .tls_common .linkonce "
                        ".attach_to_group .reloc"},
    // For debuggers, as are .cfi_*, which describe frames to an unwinder.
    {STATEMENT_NOTE, ".loc .file .line .ln .loc_mark_labels .loc_label .stabs .stabn .stabd .func "
                     ".endfunc"},
    // They fill sections that are not loaded. A linker folds only functions that are the same.
    {STATEMENT_NOTE, ".ident .version .gnu_attribute .addrsig .addrsig_sym .cg_profile"},
    // A wish for more alignment than is promised, on which no proof may rest.
    {STATEMENT_NOTE, ".prefalign"},
    // They shape what the assembler prints.
    {STATEMENT_NOTE, ".list .nolist .eject .psize .title .sbttl .lflags .print .warning"},
    {STATEMENT_DATA, ".word .hword .int .slong .octa .2byte .4byte .8byte .sleb128 .uleb128 .float "
                     ".single .double .hfloat .bfloat16 .tfloat .ffloat .dfloat .string8 .string16 "
                     ".string32 .string64 .base64 .space .skip .fill .org .nop .nops .insn .dc "
                     ".dc.a .dc.b .dc.w .dc.l .dc.s .dc.d .dc.x .dcb .dcb.b .dcb.w .dcb.l .dcb.s "
                     ".dcb.d .dcb.x .ds .ds.b .ds.w .ds.l .ds.s .ds.d .ds.x .ds.p"},
    {STATEMENT_ASSIGNMENT, ".set .equ .equiv .eqv"},
    {STATEMENT_SETTING, ".intel_syntax .att_syntax .intel_mnemonic .att_mnemonic .code64 .arch "
                        ".sse_check .operand_check .allow_index_reg .disallow_index_reg .noopt "
                        ".bundle_align_mode .bundle_lock .bundle_unlock .exitm .purgem .noaltmacro "
                        ".err .error .fail .abort .end"},
    {STATEMENT_MACRO, ".macro"},
    {STATEMENT_MACRO_END, ".endm"},
    {STATEMENT_REPEAT, ".rept .irp .irpc"},
    {STATEMENT_REPEAT_END, ".endr"},
    {STATEMENT_IF, ".if .ifdef .ifndef .ifnotdef .ifb .ifnb .ifc .ifnc .ifeq .ifne .ifeqs .ifnes "
                   ".ifge .ifgt .ifle .iflt"},
    {STATEMENT_ELSE, ".else .elseif"},
    {STATEMENT_IF_END, ".endif"},
};

static const struct {
    const char *names, *problem;
} refused[] = {
    {".include .incbin", "needs another file, and other files are not read; paste its content, or "
                         "give the object file"},
    {".altmacro .mri", "changes how strings and comments are written; " GIVE_OBJECT},
    {".code16 .code16gcc", "starts 16-bit code, which is not modelled"},
    {".code32", "is 32-bit code, but only x86-64 is modelled; compile with -m64"},
    {".syntax .eabi_attribute .attribute .abiversion .functype", IS_FOREIGN},
    {".def .seh_proc", "is assembly for Windows, whose calling convention differs; " FOR_LINUX},
    {".build_version .macosx_version_min .subsections_via_symbols", IS_MACH_O},
};

static const char *operand_problem(const Statement *statement) {
    if (statement->kind == STATEMENT_SETTING && statement_is(statement, ".arch") &&
        starts_with_any_case(statement_operands(statement), "arm"))
        return IS_FOREIGN;
    if (statement->kind == STATEMENT_SECTION &&
        starts_with(statement_operands(statement), "__TEXT,"))
        return IS_MACH_O;
    return NULL;
}

bool directive_classify(Statement *statement, Error *error) {
    const char *text = statement->text;
    size_t length = name_length(text);
    statement->kind = STATEMENT_NOTE;
    if (starts_with_any_case(text, ".cfi_") && !statement_is(statement, ".cfi_label"))
        return true;
    const char *problem = "is not a known directive; " GIVE_OBJECT;
    for (size_t i = 0; i < LENGTH(known); i++) {
        if (is_listed(text, length, known[i].names)) {
            statement->kind = known[i].kind;
            problem = operand_problem(statement);
            break;
        }
    }
    for (size_t i = 0; problem && i < LENGTH(refused); i++)
        if (is_listed(text, length, refused[i].names))
            problem = refused[i].problem;
    return !problem || FAIL(error, ERROR_INPUT, "%.*s %s", (int)MINIMUM(length, 60), text, problem);
}
