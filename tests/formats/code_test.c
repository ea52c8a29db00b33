// Code in every text form gives the bytes that Intel's manual has for it, and its constants.
#include "formats/code/code.h"

#include "formats/code/disassembly.h"
#include "semantics/x86/transfer.h"
#include "tests/helpers/harness.h"

#define REVERSE "0fc6c01bc3" // shufps xmm0, xmm0, 27; ret

static char *append_hex(char *out, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        out += sprintf(out, "%02x", bytes[i]);
    return out;
}

// What a %rip operand reads: "[KIND ALIGNMENT BYTES]", or "[NAME]" for an external symbol.
static char *append_operand(char *out, const Image *image, const Instruction *instruction) {
    uint64_t address = instruction->address + instruction->decoded.length +
                       (uint64_t)instruction->decoded.raw.disp.value;
    const Section *section = image_section_at(image, address);
    if (!section || !section->bytes)
        return out + sprintf(out, "[%s]", section ? section->name : "wild");
    out += sprintf(out, "[%s %u ", section->kind == SECTION_WRITABLE ? "writable" : "constant",
                   (unsigned)section->alignment);
    out = append_hex(out, section->bytes + (address - section->address), 4);
    return stpcpy(out, "]");
}

static void describe(const Image *image, const Symbol *function, char *out) {
    const Section *section = image_section_at(image, function->address);
    Instruction instruction;
    Error error;
    for (uint64_t at = function->address - section->address; instruction_decode(
             &instruction, section->bytes + at, section->size - at, section->address + at, &error);
         at += instruction.decoded.length) {
        if (instruction.decoded.attributes & ZYDIS_ATTRIB_IS_RELATIVE &&
            instruction.decoded.raw.disp.size > 0)
            out = append_operand(
                append_hex(out, section->bytes + at, instruction.decoded.raw.disp.offset), image,
                &instruction);
        else
            out = append_hex(out, section->bytes + at, instruction.decoded.length);
        if (instruction_transfer(&instruction) == TRANSFER_RETURN)
            break;
    }
}

// The function's bytes up to its `ret`, or the message.
static const char *function_of(const char *text, const char *name) {
    static Error error;
    static char result[1024];
    Image image;
    if (!code_read_memory("k.s", text, strlen(text), &image, &error))
        return error.message;
    result[0] = '\0';
    const Symbol *function = code_function(&image, name, &error);
    if (function)
        describe(&image, function, result);
    image_free(&image);
    return function ? result : error.message;
}

static const char *code_of(const char *text) {
    return function_of(text, NULL);
}

static void assembly_forms(void) {
    static const char *const forms[] = {
        "shufps $27, %xmm0, %xmm0",
        "shufps $0x1b,%xmm0,%xmm0; retq",
        "shufps xmm0, xmm0, 27",
        "SHUFPS XMM0, XMM0, 0X1B\nRET\n",
        "\uFEFFf:\r\n\u00A0\u00A0shufps $27, %xmm0, %xmm0\r\n\tret\r\n",
        "f:\rshufps xmm0, xmm0, 27\rret",
        "f: shufps xmm0, xmm0, 27 # 100% reversed\n ret // done\n",
        "f: ; reverses\n shufps xmm0, xmm0, 27 ; xmm0 = xmm0[3,2,1,0]\n ret\n",
        "/* two\n lines; */ f: shufps $27, /* # */ %xmm0, %xmm0\nret\n",
        "```asm\nshufps xmm0, xmm0, 27\n```\n",
        ".intel_syntax noprefix\nand: shufps xmm0, xmm0, 27\nret\n.size and, .-and\n",
        ".SECTION .T,\"AX\",@PROGBITS\n.TYPE F,@FUNCTION\nF: SHUFPS $27,%XMM0,%XMM0\nRET\n",
        ".macro flip r\nshufps $27, \\r, \\r\n.endm\nf: flip %xmm0\nret\n",
        ".rept 1\nshufps $27, %xmm0, %xmm0\n.endr\n",
        "f: .byte 0x0f, 0xc6, 0xc0, 0x1b\nret\n",
        ".text\n.globl f\nf: .byte 0x0f, 0xc6, 0xc0, 0x1b, 0xc3\n",
        ("f:\n.loc 9 1 0 is_stmt 0\n.cfi_def_cfa_offset 8\n"
         "shufps $27, %xmm0, %xmm0\nret\n.addrsig\n"),
    };
    for (size_t i = 0; i < LENGTH(forms); i++)
        EXPECT_TEXT(code_of(forms[i]), REVERSE);
}

static void hex_forms(void) {
    static const char *const forms[] = {
        "0f c6 c0 1b c3",
        "0FC6C01BC3\r\n",
        "0f c6 c0 1b",
        "{0xf, 0xc6, 0xc0, 0x1b, // shufps\n 0xc3};",
        "\"\\x0f\\xc6\\xc0\\x1b\\xc3\"",
        "00000000: 0fc6 c01b c3                             .....\n",
        "00000000  0f c6 c0 1b c3                                    |.....|\n00000005\n",
        "0x7ffff7fc1000 <f>:\t0x0f\t0xc6\t0xc0\t0x1b\n0x7ffff7fc1004 <f+4>:\t0xc3\n",
    };
    for (size_t i = 0; i < LENGTH(forms); i++)
        EXPECT_TEXT(code_of(forms[i]), REVERSE);
    EXPECT_TEXT(code_of("0f c6 c0"), ""); // an added ret would have become the immediate
    EXPECT_PART(code_of("0f c6\nc0 1"), "k.s:2: these hex digits are not whole bytes");
    EXPECT_PART(code_of("0x1bc0c60f"), "not whole bytes");
}

static void explorer_listings(void) {
    const char *clang = ".LCPI0_0:\n  .byte 3\n  .byte 2\n  .zero 14\n"
                        "flip(long long vector[2]):  # @flip(long long vector[2])\n"
                        "  pshufb xmm0, xmmword ptr [rip + .LCPI0_0]\n  ret\n"
                        "other(int):\n  jmp flip(long long vector[2])\n";
    EXPECT_TEXT(function_of(clang, "flip"), "660f380005[constant 64 03020000]c3");
    EXPECT_PART(code_of(clang), "2 functions (flip, other)");
    EXPECT_TEXT(
        function_of("\"flip(float __vector(4))\":\n  andps xmm0, XMMWORD PTR .LC1[rip]\n  ret\n"
                    ".LC0:\n  .long 1\n.LC1:\n  .long -1\n",
                    "flip"),
        "0f5405[constant 64 ffffffff]c3");
    EXPECT_TEXT(code_of("f():\n andps f()::mask(%rip), %xmm0\n ret\nf()::mask:\n .long 7\n"),
                "0f5405[constant 64 07000000]c3");
    EXPECT_TEXT(
        code_of("f():\n andps xmm0, xmmword ptr [rip + f()::mask]\n ret\nf()::mask:\n .long 7\n"),
        "0f5405[constant 64 07000000]c3");
    EXPECT_TEXT(code_of("andps xmm0, [rip + mask]\nmask: .long 7\n"),
                "0f5405[constant 64 07000000]c3");
    EXPECT_TEXT(code_of(".LC0: .long 7\nandps xmm0, [rip + .LC0]\n"),
                "0f5405[constant 64 07000000]c3");
    EXPECT_PART(code_of("f(int):\n ret\nf(long):\n ret\n"), "(f(int), f(long))");
}

static void directives_are_believed(void) {
    EXPECT_TEXT(code_of(".data\n.p2align 2\nk: .long 7\n.text\nf: andps k(%rip), %xmm0\nret\n"),
                "0f5405[writable 4 07000000]c3");
    EXPECT_TEXT(code_of(".text\nf: andps k(%rip), %xmm0\nret\nk: .long 7\n"),
                "0f5405[constant 1 07000000]c3");
    EXPECT_TEXT(code_of("andps table+16(%rip), %xmm0"), "0f5405[table]c3");
}

static void assumptions_and_lines_are_recorded(void) {
    const char *text = "k: .long 7\n\nf:\n  andps\tk(%rip), %xmm0 # why\n  nop; ret\n";
    Image image;
    Error error;
    CU_ASSERT_FATAL(code_read_memory("k.s", text, strlen(text), &image, &error));
    CU_ASSERT(image.data_assumed);
    uint64_t entry = image_symbol(&image, "f")->address;
    EXPECT_TEXT(image_line_at(&image, entry)->text, "andps k(%rip), %xmm0");
    CU_ASSERT_EQUAL(image_line_at(&image, entry)->line, 4);
    EXPECT_TEXT(image_line_at(&image, entry + 8)->text, "ret");
    CU_ASSERT_EQUAL(image_line_at(&image, entry + 8)->line, 5);
    image_free(&image);
}

static void got_entries_point_at_their_symbols(void) {
    const char *text = "movq table@GOTPCREL(%rip), %rax";
    Image image;
    Error error;
    CU_ASSERT_FATAL(code_read_memory("k.s", text, strlen(text), &image, &error));
    const Section *code = image_section_at(&image, image_symbol(&image, "f")->address);
    int32_t displacement = 0;
    memcpy(&displacement, code->bytes + 3, sizeof displacement);
    uint64_t entry = code->address + 7 + (uint64_t)displacement;
    const Section *got = image_section_at(&image, entry);
    uint64_t target = 0;
    memcpy(&target, got->bytes + (entry - got->address), sizeof target);
    EXPECT_TEXT(image_section_at(&image, target)->name, "table");
    CU_ASSERT(image_relocation_in(&image, entry, 8)->symbol == target);
    CU_ASSERT(!image.data_assumed);
    image_free(&image);
}

#define DUMP_OF_F                                                                                  \
    "0000000000000000 <f>:\n"                                                                      \
    "   0:\t0f c6 c0 1b          \tshufps $0x1b,%xmm0,%xmm0\n   4:\tc3                   \tret\n"
#define DUMP_OF_G                                                                                  \
    "0000000000000005 <g>:\n"                                                                      \
    "   5:\t66 0f 38 00 05 00 00 \tpshufb 0x0(%rip),%xmm0        # e <g+0x9>\n   c:\t00 00 \n"     \
    "\t\t\ta: R_X86_64_PC32\t.LC0-0x4\n   e:\tc3                   \tret\n"

static void objdump_text(void) {
    EXPECT_TEXT(
        code_of(
            "\nk.o:     file format elf64-x86-64\n\nDisassembly of section .text:\n\n" DUMP_OF_F),
        REVERSE);
    EXPECT_TEXT(
        code_of("    1130: 0f c6 c0 1b    \tshufps\txmm0, xmm0, 0x1b\n    1134: c3  \tret\n"),
        REVERSE);
    EXPECT_TEXT(code_of("Dump of assembler code for function f:\n"
                        "=> 0x00007ffff7fc1000 <+0>:\t0f c6 c0 1b\tshufps $0x1b,%xmm0,%xmm0\n"
                        "   0x00007ffff7fc1004 <+4>:\tc3\tret\nEnd of assembler dump.\n"),
                REVERSE);
    EXPECT_TEXT(function_of(DUMP_OF_F DUMP_OF_G, "f"), REVERSE);
    EXPECT_TEXT(function_of(DUMP_OF_F DUMP_OF_G, "g"), "660f380005[" DISASSEMBLY_MISSING "]c3");
    EXPECT_PART(code_of(DUMP_OF_G), "k.s:2: 'pshufb 0x0(%rip),%xmm0' may refer to a constant");
    EXPECT_PART(code_of("0000000000000000 <f>:\n   0:\tret\n"), "--no-show-raw-insn");
    EXPECT_PART(code_of("k.o:     file format elf32-i386\n" DUMP_OF_F), "is not x86-64 ELF");
}

static void refusals_show_the_way_out(void) {
    static const char *const cases[][2] = {
        {"f:\n nop\n shufpz $1, %xmm0, %xmm0\n", "k.s:3: no such instruction"},
        {"f:\n pshufb .LCPI0_0(%rip), %xmm0\n ret\n", "k.s:2: .LCPI0_0 is not defined"},
        {"\xCF\xFA\xED\xFE\x07", "Mach-O"},
        {"f:\n mov v0.d[1], v1.d[1]\n ret\n", "k.s:2: this is assembly for another processor"},
        {"define void @f() {\n ret void\n}\n", "LLVM IR"},
        {"BC\xC0\xDE", "LLVM bitcode"},
        {"!<thin>\n", "thin archive"},
        {"\xFF\xFE"
         "f",
         "UTF-16"},
        {"\x7F"
         "ELF\2\1",
         "truncated"},
        {"#ifdef A\nnop\n#endif\n", "C preprocessor"},
        {"nop; .include \"other.s\"", "other files are not read"},
        {"", "no code"},
        {".bss\n.zero 40000000000\n", "past the limit"},
        {".rept 2000000000\nnop\n.endr\n", "memory limit"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        EXPECT_PART(code_of(cases[i][0]), cases[i][1]);
}

RUN_TESTS(TEST(assembly_forms), TEST(hex_forms), TEST(explorer_listings),
          TEST(directives_are_believed), TEST(assumptions_and_lines_are_recorded),
          TEST(got_entries_point_at_their_symbols), TEST(objdump_text),
          TEST(refusals_show_the_way_out))
