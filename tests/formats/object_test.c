// Each format's relocations lead where their assembly says, and its names are the source's.
#include "formats/code/code.h"

#include "semantics/code/callee.h"
#include "support/process.h"
#include "tests/helpers/harness.h"

#define ASSEMBLE(triple) "llvm-mc -filetype=obj -triple=" triple
#define LINK(flags)                                                                                \
    "d=$(mktemp -d) && cc -nostdlib " flags " -x assembler - -o $d/k && cat $d/k; rm -r $d"

static bool build(const char *command, const char *text, Image *image) {
    Command shell = {.arguments = (const char *[]){"sh", "-c", command, NULL},
                     .input = text,
                     .input_size = strlen(text)};
    ProcessResult result;
    Error error = {0};
    bool done = process_run(&shell, &result, &error) &&
                code_read_memory("k", result.output.data, result.output.size, image, &error);
    if (!done)
        printf("\n%s: %s %s\n", command, error.message,
               result.errors.size ? result.errors.data : "");
    CU_ASSERT(done);
    process_result_free(&result);
    return done;
}

static int32_t field_at(const Image *image, uint64_t address) {
    const Section *section = image_section_at(image, address);
    int32_t value;
    memcpy(&value, section->bytes + (address - section->address), sizeof value);
    return value;
}

// The byte there, which the tests make a letter, or the name of what is not in the image.
static char *append_target(char *out, const Image *image, uint64_t address) {
    const Section *section = image_section_at(image, address);
    const Relocation *slot = image_relocation_in(image, address, 1);
    if (slot)
        return append_target(stpcpy(out, "*"), image, (uint64_t)field_at(image, address));
    if (!section || !section->bytes)
        return stpcpy(out, !section ? "wild" : section->is_unmodelled ? "?" : section->name);
    return out + sprintf(out, "%c%s", section->bytes[address - section->address],
                         section->kind == SECTION_WRITABLE ? "(writable)" : "");
}

// Where each field in f leads. A distance in f's own section is taken from the field's end.
static void expect_fields(const char *command, const char *text, const char *expected) {
    static const char *const marks[] = {"", "(interposable)", "(copy)", "(weak)"};
    Image image;
    if (!build(command, text, &image))
        return;
    const Symbol *f = image_symbol(&image, "f");
    CU_ASSERT_FATAL(f != NULL);
    char found[512] = "", *out = found;
    for (size_t i = 0; f && image.sections.items && i < image.relocations.count; i++) {
        const Relocation *field = &image.relocations.items[i];
        if (field->address - f->address >= f->size)
            continue;
        const Section *origin =
            field->origin == NO_SECTION ? NULL : &image.sections.items[field->origin];
        uint64_t from = !origin                        ? 0
                        : origin->kind == SECTION_CODE ? field->address + field->size
                                                       : origin->address;
        const Section *target = &image.sections.items[field->target];
        out = append_target(stpcpy(out, out > found ? " " : ""), &image,
                            target->is_unmodelled
                                ? target->address
                                : from + (uint64_t)field_at(&image, field->address));
        out = stpcpy(out, marks[field->binding]);
        if (origin && origin->kind != SECTION_CODE)
            out += sprintf(out, "-%s", origin->name);
    }
    EXPECT_TEXT(found, expected);
    image_free(&image);
}

static void elf32_fields(void) {
    expect_fields(ASSEMBLE("i686-linux"),
                  "f: mov k+1, %eax; mov k@GOTOFF+2(%ebx), %eax; mov g@GOT(%ebx), %eax\n"
                  "mov g@GOT, %ecx; call memcpy@PLT; call memset; mov %gs:t@NTPOFF, %eax\n"
                  ".byte 0x81, 0xc3; .reloc ., R_386_GOTPC, _GLOBAL_OFFSET_TABLE_; .long -4\n"
                  ".section .rodata; .byte 0; k: .ascii \"abc\"; .globl g; g: .ascii \"g\"",
                  "b c-_GLOBAL_OFFSET_TABLE_ *g-_GLOBAL_OFFSET_TABLE_ *g memcpy memset ? "
                  "_GLOBAL_OFFSET_TABLE_");
}

static void mach_o_fields(void) {
    // An immediate of 1, 2 or 4 bytes after the field moves its origin, so these fall short by
    // that.
    expect_fields(ASSEMBLE("x86_64-apple-macos"),
                  "_f: mov _k+1(%rip), %eax; mov Lk+1(%rip), %eax; call _memcpy\n"
                  "cmpb $1, _k+4(%rip); cmpw $256, _k+4(%rip); cmpl $256, _k+4(%rip)\n"
                  "cmpb $1, Lk+4(%rip); cmpw $256, Lk+4(%rip); cmpl $256, Lk+4(%rip)\n"
                  "mov _d@GOTPCREL(%rip), %rax; mov _t@TLVP(%rip), %rdi; mov _c(%rip), %eax\n"
                  ".const; .byte 0; Lk: .ascii \"ABCDE\"; _k: .ascii \"abcde\"\n"
                  ".globl _c; .weak_def_can_be_hidden _c; _c: .ascii \"c\"\n"
                  ".data; _d: .ascii \"d\"",
                  "b B memcpy d c a D C A *d(writable) ? c(copy)");
}

static void coff_fields(void) {
    expect_fields(ASSEMBLE("x86_64-windows-msvc"),
                  "f: mov k+1(%rip), %eax; cmpb $1, k+2(%rip); movabs $k+2, %rax; call memcpy\n"
                  "call *__imp_memset(%rip); mov k@IMGREL(%rbx), %eax; mov k@SECREL32(%rbx), %eax\n"
                  "mov __real@00000078(%rip), %eax; mov __real@00000000(%rip), %eax\n"
                  "mov w(%rip), %eax; mov d(%rip), %eax\n"
                  ".section .rdata$a_long_name,\"dr\"; .byte 0; k: .ascii \"abc\"\n"
                  ".weak w; w: .ascii \"w\"; .data; d: .ascii \"d\"\n"
                  ".section .rdata,\"dr\",discard,__real@00000078\n"
                  ".globl __real@00000078; __real@00000078: .long 0x78\n"
                  ".section .rdata,\"dr\",discard,__real@00000000\n"
                  ".globl __real@00000000; __real@00000000: .long 0x79",
                  "b b c memcpy *memset a-__ImageBase ? x y(copy) w(weak) d(writable)");
    expect_fields(ASSEMBLE("i686-windows-msvc"),
                  "_f: mov _k+1, %eax; call _memcpy; call *__imp__Sleep@4\n"
                  ".section .rdata,\"dr\"; .byte 0; _k: .ascii \"abc\"",
                  "b memcpy *Sleep");
}

static void decorated_names(void) {
    static const struct {
        const char *command, *label, *name;
        unsigned bits;
        CallKind decoration;
    } cases[] = {
        {ASSEMBLE("i686-windows-msvc"), "__f", "_f", 32, CALL_C},
        {ASSEMBLE("i686-windows-msvc"), "_f@8", "f", 32, CALL_STDCALL},
        {ASSEMBLE("i686-windows-msvc"), "@f@8", "f", 32, CALL_FASTCALL},
        {ASSEMBLE("i686-windows-msvc"), "_f@@32", "_f", 32, CALL_VECTORCALL},
        {ASSEMBLE("x86_64-windows-msvc"), "_f", "_f", 64, CALL_C},
        {ASSEMBLE("x86_64-windows-msvc"), "f@@32", "f", 64, CALL_VECTORCALL},
        {ASSEMBLE("x86_64-windows-msvc"), "?f@@YAXXZ", "?f@@YAXXZ", 64, CALL_C},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char text[100];
        Image image;
        Error error;
        snprintf(text, sizeof text, ".globl \"%s\"\n\"%s\": ret\n", cases[i].label, cases[i].label);
        if (!build(cases[i].command, text, &image))
            continue;
        const Symbol *function = code_function(&image, NULL, &error);
        EXPECT_TEXT(function ? function->name : error.message, cases[i].name);
        CU_ASSERT(function && function->decoration == cases[i].decoration);
        CU_ASSERT(image.target.bits == cases[i].bits && image.target.system == SYSTEM_WINDOWS);
        image_free(&image);
    }
}

static void expect_callees(const char *command, const char *expected) {
    static const char *const marks[] = {"", "(interposable)", "(copy)", "(weak)"};
    Image image;
    if (!build(command,
               ".globl f, _start, open, own; .hidden own; .type own, @function; .weak weak\n"
               "_start: f: call memcpy@PLT; call *memset@GOTPCREL(%rip); call own; call open@PLT\n"
               "call weak@PLT; call *%rax; jmp abort@PLT\n"
               "own: nop; open: nop; weak: ret; .section .note.GNU-stack",
               &image))
        return;
    char found[512] = "", *out = found;
    Instruction instruction = {.address = image_symbol(&image, "f")->address};
    const Section *text = image_section_at(&image, instruction.address);
    while (instruction.decoded.mnemonic != ZYDIS_MNEMONIC_JMP) {
        uint64_t offset = instruction.address + instruction.decoded.length - text->address;
        Error error;
        Callee callee = {0};
        CU_ASSERT_FATAL(instruction_decode(&instruction, text->bytes + offset, text->size - offset,
                                           text->address + offset, &error));
        bool is_known = callee_of(&image, &instruction, &callee);
        const Symbol *own = image_function_at(&image, callee.address);
        out += sprintf(out, "%s%s ",
                       !is_known       ? "computed"
                       : callee.import ? callee.import
                       : own           ? own->name
                                       : "none",
                       marks[callee.binding]);
    }
    EXPECT_TEXT(found, expected);
    image_free(&image);
}

static void callees(void) {
    const char *open = "memcpy memset own open(interposable) weak(weak) computed abort ";
    expect_callees(ASSEMBLE("x86_64-linux"), open);
    expect_callees(LINK("-shared -Wl,-z,lazy"), open);
    expect_callees(LINK("-shared -Wl,-z,now,-z,relro,-z,ibtplt"), open);
    const char *closed = "memcpy memset own open weak computed abort ";
    expect_callees(LINK("-pie -Wl,--no-as-needed -lc"), closed);
    expect_callees(LINK("-no-pie -Wl,--no-as-needed -lc"), closed);
}

RUN_TESTS(TEST(elf32_fields), TEST(mach_o_fields), TEST(coff_fields), TEST(decorated_names),
          TEST(callees))
