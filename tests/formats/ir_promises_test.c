// What attributes, metadata and flags promise, by LLVM's Language Reference. The right code needs
// the promise, and its wrong twin needs a little more.
#include "tests/helpers/ir_twins.h"

#include <llvm/Config/llvm-config.h>

#define NULL_GIVES_0 "xor %eax, %eax; test %rdi, %rdi; cmovne %esi, %eax"
#define ADDS_LOW_BITS(mask) "and $" mask ", %edi; lea (%rdi,%rsi), %eax"
#define BITS_OF_A "{ %r = bitcast float %a to i32\n ret i32 %r }"
#define STORE_THEN_LOAD(store, load)                                                               \
    "i32 @f(ptr %p, ptr %q) { store i32 1, ptr %p" store "\n %r = load i32, ptr %q" load           \
    "\n ret i32 %r }\n"
#define IN_ORDER "movl $1, (%rdi); mov (%rsi), %eax"
#define LOAD_FIRST "mov (%rsi), %eax; movl $1, (%rdi)"
#define TYPES                                                                                      \
    "!0 = !{} !1 = !{!\"int\", !0} !2 = !{!\"other\", !0} !3 = !{!1, !1, i64 0} !4 = !{!2, !2, "   \
    "i64 0}"

// clang-format off
static void a_broken_promise_is_poison_unless_noundef(void) {
    CHECK_TWINS(
        {"i32 @f(ptr nonnull %p, i32 %x) { ret i32 %x }", "mov %esi, %eax", NULL_GIVES_0, NULL},
        {"i32 @f(ptr nonnull noundef %p, i32 %x) { ret i32 %x }", NULL_GIVES_0, ADDS_LOW_BITS("1"), NULL},
        {"i32 @f(ptr align 16 %p, i32 %x) { ret i32 %x }", "mov %esi, %eax", ADDS_LOW_BITS("15"), NULL},
        {"i32 @f(ptr align 16 noundef %p, i32 %x) { ret i32 %x }", ADDS_LOW_BITS("15"), ADDS_LOW_BITS("31"), NULL},
        {"ptr @f(ptr align 16 %p) { ret ptr %p }", "mov %rdi, %rax; and $-16, %rax", "mov %rdi, %rax; and $-32, %rax", NULL},
        {"i32 @f(i64 range(i64 1, 0) %p, i32 %x) { ret i32 %x }", NULL, NULL_GIVES_0, NULL},
        {"i32 @f(i64 range(i64 1, 0) noundef %p, i32 %x) { ret i32 %x }", NULL_GIVES_0, NULL, NULL},
        {"align 4 ptr @f(ptr %p) { ret ptr %p }", "mov %rdi, %rax; and $-4, %rax", "mov %rdi, %rax; and $-8, %rax", NULL},
        {"i8 @f(ptr %p) { %r = load i8, ptr %p, !range !0\n ret i8 %r } !0 = !{i8 0, i8 2, i8 4, i8 6}",
         "mov (%rdi), %al; and $5, %al", "mov (%rdi), %al; and $1, %al", NULL},
        {"i32 @f(i32 %a) { %r = call range(i32 0, 8) i32 @llvm.umax.i32(i32 %a, i32 0)\n ret i32 %r }",
         "mov %edi, %eax; and $7, %eax", "mov %edi, %eax; and $3, %eax", NULL},
        {"i32 @f(i32 %a) { %r = call i32 @llvm.umax.i32(i32 range(i32 0, 8) %a, i32 0)\n ret i32 %r }",
         "mov %edi, %eax; and $7, %eax", "mov %edi, %eax; and $3, %eax", NULL});
}

static void nofpclass_excludes_its_classes_only(void) {
#define WITHOUT(classes, mask, more)                                                                  \
    {"i32 @f(float nofpclass(" classes ") %a) " BITS_OF_A, "movd %xmm0, %eax; " mask, "movd %xmm0, %eax; " more, NULL}
    CHECK_TWINS(
        WITHOUT("nan ninf nnorm nsub nzero", "btr $31, %eax", "btr $30, %eax"),
        WITHOUT("nan ninf nnorm nsub", "", "btr $31, %eax"),
        WITHOUT("nan pinf pnorm psub pzero", "bts $31, %eax", "btr $31, %eax"),
        WITHOUT("nan inf norm", "and $0x807fffff, %eax", "and $0x803fffff, %eax"),
        WITHOUT("snan inf norm sub zero", "or $0x7fc00000, %eax", "or $0x7fe00000, %eax"),
        WITHOUT("qnan norm sub zero", "btr $22, %eax", "btr $0, %eax"));
}

static void assumptions_in_bundles_hold(void) {
#define ASSUMED(bundle) "i32 @f(ptr %p, i32 %x) { call void @llvm.assume(i1 true) [" bundle "]\n ret i32 %x }"
    CHECK_TWINS(
        {ASSUMED("\"align\"(ptr %p, i64 16)"), ADDS_LOW_BITS("15"), ADDS_LOW_BITS("31"), NULL},
        {ASSUMED("\"align\"(ptr %p, i64 16, i64 4)"), ADDS_LOW_BITS("11"), ADDS_LOW_BITS("4"), NULL},
        {ASSUMED("\"nonnull\"(ptr %p)"), NULL_GIVES_0, ADDS_LOW_BITS("1"), NULL},
        {ASSUMED("\"dereferenceable\"(ptr %p, i64 4)"), "mov (%rdi), %eax; mov %esi, %eax", "mov 1(%rdi), %eax; mov %esi, %eax", NULL});
}

static void pointers_allow_what_they_say(void) {
#define REWRITES(offset) "mov " offset "(%rdi), %eax; mov %eax, " offset "(%rdi)"
#define IS_NULL "{ %v = load i8, ptr %p\n %r = icmp eq ptr %p, null\n ret i1 %r }"
    CHECK_TWINS(
        {"void @f(ptr dereferenceable_or_null(4) %p) { ret void }",
         "test %rdi, %rdi; je 1f; mov (%rdi), %eax; 1:", "mov (%rdi), %eax", NULL},
        {"void @f(ptr writable dereferenceable(4) %p) { ret void }", REWRITES("0"), "movl $0, (%rdi)", NULL},
        {"void @f(ptr dereferenceable(4) %p) { ret void }", "mov (%rdi), %eax", REWRITES("0"), NULL},
        {"i1 @f(ptr %p) " IS_NULL, "xor %eax, %eax", "mov $1, %al", NULL},
        {"i1 @f(ptr %p) null_pointer_is_valid " IS_NULL, "test %rdi, %rdi; sete %al", "xor %eax, %eax", NULL},
        {"<4 x i32> @f(ptr %p) { %v = load <4 x i32>, ptr %p, align 1\n %r = call <4 x i32> "
         "@llvm.masked.expandload.v4i32(ptr align 16 %p, <4 x i1> zeroinitializer, <4 x i32> %v)\n ret <4 x i32> %r }",
         "movups (%rdi), %xmm0", "movaps (%rdi), %xmm0", NULL},
#if LLVM_VERSION_MAJOR >= 21
        {"void @f(ptr dead_on_return %p, ptr noalias %q) { store i32 1, ptr %p\n store i32 2, ptr %q\n ret void }",
         "movl $2, (%rsi)", "movl $1, (%rdi)", NULL},
#endif
    );
}

// The source is undefined, so nothing is wrong. The same code is wrong without the claim.
static void a_false_claim_refutes_nothing(void) {
#define STORES(parameter, function) "void @f(ptr " parameter " %p) " function " { store i32 1, ptr %p\n ret void }"
#define BELIED(source) {source, "movl $1, (%rdi)", NULL, ""}
#define KEPT(source) {source, "movl $1, (%rdi)", "", NULL}
    CHECK_TWINS(
        BELIED(STORES("readonly", "")), BELIED(STORES("readnone", "")), KEPT(STORES("writeonly", "")),
        BELIED(STORES("", "memory(read)")), KEPT(STORES("", "memory(argmem: write)")),
        BELIED(STORES("", "memory(write, argmem: read)")), BELIED(STORES("", "noreturn")),
        BELIED(STORES("initializes((0, 8))", "")), KEPT(STORES("initializes((0, 4))", "")),
        BELIED(STORES("", "sanitize_address")),
        {"void @f() memory(argmem: write) { store i32 1, ptr @g\n ret void } @g = external global i32", NULL, NULL, ""},
        {"void @f() memory(write, argmem: none, inaccessiblemem: none) { store i32 1, ptr @g\n ret void } @g = external global i32", NULL, "", NULL},
        {"i32 @f(i32 returned %a, i32 %b) { ret i32 %b }", "mov %esi, %eax", "lea 1(%rsi), %eax", "mov %edi, %eax"},
        {"i1 @f(ptr %p, i64 %i) { %q = getelementptr nuw i8, ptr %p, i64 %i\n %r = icmp uge ptr %q, %p\n ret i1 %r }",
         "add %rsi, %rdi; setae %al", "mov $0, %al", "mov $1, %al"},
        {"i1 @f(ptr %p, i64 %i) { %q = getelementptr i8, ptr %p, i64 %i\n %r = icmp uge ptr %q, %p\n ret i1 %r }",
         NULL, "mov $1, %al", NULL});
}

static void accesses_are_apart_only_as_promised(void) {
#define ROW(attribute)                                                                             \
    "i32 @f(ptr " attribute " %p, ptr %rows) { %q = load ptr, ptr %rows\n store i32 1, ptr %p\n"   \
    "%r = load i32, ptr %q\n ret i32 %r }"
    CHECK_TWINS(
        {STORE_THEN_LOAD(", !tbaa !3", ", !tbaa !4") TYPES, LOAD_FIRST, "mov (%rsi), %eax", NULL},
        {STORE_THEN_LOAD(", !tbaa !3", ", !tbaa !3") TYPES, IN_ORDER, LOAD_FIRST, NULL},
        {STORE_THEN_LOAD("", ", !invariant.load !{}"), IN_ORDER, "mov (%rsi), %eax", LOAD_FIRST},
        {STORE_THEN_LOAD(", !alias.scope !2", ", !noalias !2") "!0 = distinct !{!0} !1 = distinct !{!1, !0} !2 = !{!1}",
         IN_ORDER, "mov (%rsi), %eax", LOAD_FIRST},
        {ROW("noalias"), "mov (%rsi), %rsi; " LOAD_FIRST, LOAD_FIRST, NULL},
        {ROW(""), "mov (%rsi), %rsi; " IN_ORDER, "mov (%rsi), %rsi; " LOAD_FIRST, NULL},
        {"i32 @f(ptr noalias %p, ptr %rows) { store ptr %p, ptr %rows\n %q = load ptr, ptr %rows\n"
         "store i32 1, ptr %p\n %r = load i32, ptr %q\n ret i32 %r }",
         NULL, "mov %rdi, (%rsi); mov (%rdi), %eax; movl $1, (%rdi)", NULL},
        {"i32 @f(ptr %p, ptr noalias %q) { %a = ptrtoint ptr %p to i64\n %b = ptrtoint ptr %q to i64\n"
         "%d = sub i64 %b, %a\n %s = add i64 %a, %d\n %t = inttoptr i64 %s to ptr\n store i32 7, ptr %t\n"
         "%r = load i32, ptr %q\n ret i32 %r }",
         "movl $7, (%rsi); mov $7, %eax", "mov (%rsi), %eax; sub %rdi, %rsi; movl $7, (%rdi,%rsi)", NULL});
}

static void memory_is_laid_out_as_llc_does(void) {
#define NESTED "{{i64, i8}, i8, i64, i64}"
#define PACKED "<{i8, i64, i64, i64, i64}>"
#define RETURNS(type, member) type " @f(" member " %a) { %r = insertvalue " type " poison, " member " %a, 1\n ret " type " %r }"
#define LIVES(again) "i32 @f(i32 %x) { %p = alloca [2 x i32]\n call void @llvm.lifetime.start.p0(i64 8, ptr %p)\n" \
    "store i32 %x, ptr %p\n" again "%r = load i32, ptr %p\n ret i32 %r }"
    CHECK_TWINS(
        {RETURNS(NESTED, "i8"), "mov %sil, 16(%rdi); mov %rdi, %rax", "mov %sil, 9(%rdi); mov %rdi, %rax", NULL},
        {RETURNS(PACKED, "i64"), "mov %rsi, 1(%rdi); mov %rdi, %rax", "mov %rsi, 8(%rdi); mov %rdi, %rax", NULL},
        {"void @f(i1 %a, ptr %p) { store i1 %a, ptr %p\n ret void }",
         "and $1, %dil; mov %dil, (%rsi)", "movb $0, (%rsi)", "mov %dil, (%rsi)"},
        {LIVES(""), "mov %edi, %eax", "", NULL},
        {LIVES("call void @llvm.lifetime.end.p0(i64 8, ptr %p)\n call void @llvm.lifetime.start.p0(i64 8, ptr %p)\n"), "", NULL, NULL},
        {"i64 @f() { %r = load i64, ptr @g\n ret i64 %r } @g = weak_odr constant i64 5", "mov $5, %eax", NULL, NULL},
        {"i64 @f() { %r = load i64, ptr @g\n ret i64 %r } @g = weak constant i64 5", "mov g(%rip), %rax", NULL, "mov $5, %eax"},
        {"i8 @f(ptr %p) { %q = getelementptr i8, ptr %p, i64 1\n %a = load i8, ptr %p, align 4\n"
         "%r = load i8, ptr %q, align 4\n ret i8 %r }", "mov 1(%rdi), %al", NULL, "mov (%rdi), %al"});
}

static void structures_go_through_memory(void) {
#define PAIR "{i8, i32}"
#define CHANGES_COPY(attribute)                                                                    \
    "void @f(ptr %p) { call void @g(ptr " attribute " %p)\n ret void }\n"                          \
    "define internal void @g(ptr " attribute " %p) { store i32 1, ptr %p\n ret void }"
    CHECK_TWINS(
        {PAIR " @f(ptr %p) { %r = load " PAIR ", ptr %p\n ret " PAIR " %r }",
         "mov (%rdi), %al; mov 4(%rdi), %edx", "mov (%rdi), %al; mov 1(%rdi), %edx", NULL},
        {"void @f(ptr %p) { store " PAIR " {i8 1, i32 0}, ptr %p\n ret void }",
         "movq $0xff01, (%rdi)", "movl $1, (%rdi)", NULL},
        {"i32 @f(ptr byval([3 x i32]) align 4 %a, i32 %n, ptr byval(<4 x i32>) align 16 %b) {\n"
         "store i32 %n, ptr %a\n %r = load i32, ptr %b\n ret i32 %r }",
         "movaps 24(%rsp), %xmm0; movd %xmm0, %eax", "mov 20(%rsp), %eax", NULL},
        {CHANGES_COPY("byval(i32) align 4"), "", "movl $1, (%rdi)", NULL},
        {CHANGES_COPY(""), "movl $1, (%rdi)", "", NULL});
}

// No other module can see a static variable, so a compiler may fold it or drop it.
static void static_variables_belong_to_the_compiler(void) {
#define READS(linkage) "i32 @f() { %r = load i32, ptr @g\n ret i32 %r } @g = " linkage " global i32 5\n"
#define WRITES(linkage) "void @f() { store i32 1, ptr @g\n ret void } @g = " linkage " global i32 5\n"
#define DEFINED "\nret\n.data\n.balign 4\ng: .long 5\n.size g, 4\n.text"
    CHECK_TWINS(
        {READS("internal"), "mov $5, %eax", "mov $6, %eax" DEFINED, NULL},
        {READS("internal"), "mov g(%rip), %eax" DEFINED, NULL, NULL},
        {READS(""), "mov g(%rip), %eax" DEFINED, "mov $5, %eax" DEFINED, NULL},
        {READS("internal") "define void @h() { store i32 1, ptr @g\n ret void }", NULL, "mov $5, %eax" DEFINED, NULL},
        {WRITES("internal"), "movl $1, g(%rip)" DEFINED, "nop" DEFINED, ""},
        {WRITES(""), NULL, "nop" DEFINED, NULL},
        {READS("internal"), NULL, "mov $6, %eax", NULL});
}

static void a_variable_starts_as_in_the_source(void) {
#define HOLDING(section, numbers) "mov g(%rip), %eax; ret\n.section " section "\n.balign 8\ng: " numbers "\n.text"
    CHECK_TWINS(
        {READS("internal"), HOLDING(".data", ".long 5"), NULL, HOLDING(".data", ".long 6")},
        {READS("internal"), HOLDING(".rodata", ".long 5"), NULL, HOLDING(".rodata", ".long 0x10005")},
        {READS(""), NULL, NULL, HOLDING(".bss", ".zero 4")},
        {READS("weak"), HOLDING(".data", ".weak g; .long 6"), NULL, NULL},
        {"i32 @f() { %r = load i32, ptr @g\n ret i32 %r } @g = global {i32, ptr, i8} {i32 5, ptr @f, i8 7}, align 8",
         HOLDING(".data", ".long 5, -1; .quad f, 7"), NULL, HOLDING(".data", ".long 5, 0; .quad f, 8")});
}

static void no_argument_points_to_a_hidden_variable(void) {
#define AROUND(pointer) "i32 @f(ptr %p, ptr %rows) { %q = load ptr, ptr %rows\n store i32 2, ptr @g\n store i32 1, ptr " pointer "\n" \
    "%r = load i32, ptr @g\n ret i32 %r } @g = internal global i32 5\n"
#define FORWARDS(pointer, result) "mov (%rsi), %rsi; movl $2, g(%rip); movl $1, (" pointer "); mov $" result ", %eax" DEFINED
    CHECK_TWINS(
        {AROUND("%p"), FORWARDS("%rdi", "2"), FORWARDS("%rdi", "1"), NULL},
        {AROUND("%q"), FORWARDS("%rsi", "2"), FORWARDS("%rsi", "1"), NULL},
        {AROUND("%p") "@shown = global ptr @g", NULL, FORWARDS("%rdi", "2"), NULL},
        {AROUND("%p") "@shown = alias i32, ptr @g", NULL, FORWARDS("%rdi", "2"), NULL},
        {AROUND("%p") "define void @h(ptr %p) { store ptr @g, ptr %p\n ret void }", NULL, FORWARDS("%rdi", "1"), FORWARDS("%rdi", "2")});
}

static void volatile_accesses_keep_their_number_order_and_width(void) {
#define BODY(text) "void @f(ptr noalias %p, ptr noalias %q, i1 zeroext %c) { %n = getelementptr i32, ptr %p, i64 1\n" text "\n ret void }"
#define LOAD(type, at) "load volatile " type ", ptr " at "\n"
#define STORE(value, at) "store volatile i32 " value ", ptr " at "\n"
    CHECK_TWINS(
        {BODY(LOAD("i32", "%p")), "cmpl $0, (%rdi)", "", NULL},
        {BODY(LOAD("i32", "%p")), NULL, "mov (%rdi), %eax; mov (%rdi), %eax", NULL},
        {BODY(LOAD("i32", "%p")), NULL, "mov (%rdi), %ax", NULL},
        {BODY(LOAD("i32", "%p")), NULL, "test %dl, %dl; je 1f; mov (%rdi), %eax; 1:", NULL},
        {BODY(LOAD("i32", "%p")), "test %dl, %dl; je 1f; mov (%rdi), %eax; ret; 1: mov (%rdi), %ecx", NULL, NULL},
        {BODY(LOAD("i64", "%p")), "vmovsd (%rdi), %xmm0", "kmovw %edx, %k1; vmovsd (%rdi), %xmm0 {%k1}", NULL},
        {BODY(LOAD("i32", "%p") "load i32, ptr %p"), "mov (%rdi), %eax; mov (%rdi), %ax", "mov (%rdi), %ax", NULL},
        {BODY(LOAD("i32", "%p") LOAD("i32", "%q")), "mov (%rdi), %eax; mov (%rsi), %eax", "mov (%rsi), %eax; mov (%rdi), %eax", NULL},
        {BODY(STORE("1", "%p") STORE("2", "%p")), "movl $1, (%rdi); movl $2, (%rdi)", "movl $2, (%rdi)", NULL},
        {BODY(STORE("1", "%p") STORE("2", "%p")), NULL, "movl $3, (%rdi); movl $2, (%rdi)", NULL},
        {BODY(STORE("0", "%p") STORE("0", "%n")), "movl $0, (%rdi); movl $0, 4(%rdi)", "movq $0, (%rdi)", NULL},
        {BODY("%v = " LOAD("i32", "%p") "%w = add i32 %v, 1\n" STORE("%w", "%p")), "incl (%rdi)", "incl (%rdi); mov (%rdi), %eax", NULL},
        {BODY(LOAD("<8 x float>", "%p")), "vmovaps (%rdi), %ymm0", "vmovaps (%rdi), %xmm0; vmovaps 16(%rdi), %xmm0", NULL},
        {BODY(LOAD("<8 x float>", "%p")), "movaps 16(%rdi), %xmm0; movaps (%rdi), %xmm0", NULL, "movaps (%rdi), %xmm0; movaps (%rdi), %xmm0"},
        {BODY("%l = alloca i32\n" STORE("1", "%l")), "", NULL, NULL});
}

static void a_volatile_load_is_not_speculated_or_folded(void) {
#define IF_C(pointer, otherwise) "i32 @f(ptr align 4 dereferenceable(4) %p, i1 zeroext %c, i1 zeroext %d) { br i1 %c, label %a, label %b\n" \
    "a: %r = " LOAD("i32", pointer) "ret i32 %r\n b: " otherwise "ret i32 0 } @g = external global i32"
#define BRANCHES(from) "xor %eax, %eax; test %esi, %esi; je 1f; mov " from ", %eax; 1:"
#define SELECTS(from) "mov " from ", %eax; test %esi, %esi; cmove %esi, %eax"
#define AND_CONSTANT "; ret\n.section .rodata\n.balign 4\ng: .long 5\n.text"
    CHECK_TWINS(
        {IF_C("%p", ""), BRANCHES("(%rdi)"), SELECTS("(%rdi)"), NULL},
        {IF_C("@g", ""), BRANCHES("g(%rip)"), SELECTS("g(%rip)"), NULL},
        {IF_C("%p", "br i1 %d, label %e, label %z\n e: load i32, ptr %p\n br label %z\n z: "), SELECTS("(%rdi)"), NULL, NULL},
        {"i32 @f(ptr %p) { call void @llvm.assume(i1 true) [\"dereferenceable\"(ptr %p, i64 4)]\n %r = " LOAD("i32", "%p") "ret i32 %r }",
         "mov (%rdi), %eax", "mov (%rdi), %eax; mov (%rdi), %eax", NULL},
        {"i32 @f() { %r = " LOAD("i32", "@g") "ret i32 %r } @g = constant i32 5",
         "mov g(%rip), %eax" AND_CONSTANT, "mov $5, %eax" AND_CONSTANT, NULL},
        {"i32 @f() { %r = load i32, ptr @g\n ret i32 %r } @g = constant i32 5\n define void @h() { " LOAD("i32", "@g") "ret void }",
         "mov $5, %eax" AND_CONSTANT, "mov $6, %eax" AND_CONSTANT, NULL});
}

static void a_constant_that_is_handed_out_holds_the_same(void) {
#define WITH(code, numbers) code "; ret\n.section .rodata\n.balign 4\ng: .long " numbers "\n.text"
#define TABLE_G " @g = constant [2 x i32] [i32 5, i32 7], align 4"
#define STORES_G "lea g(%rip), %rax; mov %rax, (%rdi)"
    CHECK_TWINS(
        {"ptr @f() { ret ptr @g }" TABLE_G, WITH("lea g(%rip), %rax", "5, 7"), NULL, WITH("lea g(%rip), %rax", "5, 8")},
        {"void @f(ptr %p) { store ptr @g, ptr %p\n ret void }" TABLE_G, WITH(STORES_G, "5, 7"), NULL, WITH(STORES_G, "4, 7")},
        {"i32 @f() { %r = load i32, ptr @g\n ret i32 %r }" TABLE_G, WITH("mov g+4(%rip), %eax", "7, 5"), WITH("mov g(%rip), %eax", "7, 5"), NULL});
}

static void the_range_of_a_callee_counts_beside_that_of_the_call(void) {
#define RANGES(callee, call) "i8 @f(i8 %x) { %r = call range(i8 0, " call ") i8 @h(i8 %x)\n ret i8 %r }\n" \
    "define range(i8 0, " callee ") i8 @h(i8 %x) { ret i8 %x }"
    CHECK_TWINS(
        {RANGES("16", "64"), "mov %edi, %eax; and $63, %eax", NULL, "mov %edi, %eax; and $15, %eax"},
        {RANGES("64", "64"), NULL, "mov %edi, %eax; and $15, %eax", NULL});
}

// clang-format on

RUN_TESTS(TEST(a_broken_promise_is_poison_unless_noundef),
          TEST(nofpclass_excludes_its_classes_only), TEST(assumptions_in_bundles_hold),
          TEST(pointers_allow_what_they_say), TEST(a_false_claim_refutes_nothing),
          TEST(accesses_are_apart_only_as_promised), TEST(memory_is_laid_out_as_llc_does),
          TEST(structures_go_through_memory), TEST(static_variables_belong_to_the_compiler),
          TEST(a_variable_starts_as_in_the_source), TEST(no_argument_points_to_a_hidden_variable),
          TEST(volatile_accesses_keep_their_number_order_and_width),
          TEST(a_volatile_load_is_not_speculated_or_folded),
          TEST(a_constant_that_is_handed_out_holds_the_same),
          TEST(the_range_of_a_callee_counts_beside_that_of_the_call))
