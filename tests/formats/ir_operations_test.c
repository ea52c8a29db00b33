// Wide integers, division, gathers, MMX, float tricks and inline assembly, each against code
// written by hand and its wrong twin.
#include "tests/helpers/ir_twins.h"

#include <llvm/Config/llvm-config.h>

// clang-format off

#define WIDE(operation) "i128 @f(i128 %a, i128 %b) { %r = " operation "\n ret i128 %r }"
#define B_TO_RESULT "mov %rdx, %rax; mov %rcx, %rdx;"
#define LOW_BYTE(flag) "i8 @f(i128 %a, i128 %b) { %s = add " flag " i128 %a, %b\n %r = trunc i128 %s to i8\n ret i8 %r }"
#define SPOILED_IF(condition) "add %rdx, %rdi; adc %rcx, %rsi; set" condition " %al; xor %edi, %eax"
#define HIGH_HALF(extension) "i64 @f(i64 %a, i64 %b) { %x = " extension " i64 %a to i128\n %y = " extension " i64 %b to i128\n" \
    "%p = mul i128 %x, %y\n %h = lshr i128 %p, 64\n %r = trunc i128 %h to i64\n ret i64 %r }"

static void wide_integers_carry(void) {
    CHECK_TWINS(
        {WIDE("add i128 %a, %b"), B_TO_RESULT "add %rdi, %rax; adc %rsi, %rdx", B_TO_RESULT "add %rdi, %rax; add %rsi, %rdx", NULL},
        {WIDE("sub i128 %b, %a"), B_TO_RESULT "sub %rdi, %rax; sbb %rsi, %rdx", B_TO_RESULT "sub %rsi, %rdx; sbb %rdi, %rax", NULL},
        {LOW_BYTE("nuw"), SPOILED_IF("c"), SPOILED_IF("o"), NULL},
        {LOW_BYTE("nsw"), SPOILED_IF("o"), SPOILED_IF("c"), NULL},
        {WIDE("call i128 @llvm.umin.i128(i128 %a, i128 %b)"), B_TO_RESULT "cmp %rax, %rdi; mov %rsi, %r8; sbb %rdx, %r8; cmovb %rdi, %rax; cmovb %rsi, %rdx",
         B_TO_RESULT "cmp %rax, %rdi; mov %rsi, %r8; sbb %rdx, %r8; cmovl %rdi, %rax; cmovl %rsi, %rdx", NULL},
        {HIGH_HALF("zext"), "mov %rdi, %rax; mul %rsi; mov %rdx, %rax", "mov %rdi, %rax; imul %rsi; mov %rdx, %rax", NULL},
        {HIGH_HALF("sext"), "mov %rdi, %rax; imul %rsi; mov %rdx, %rax", "mov %rdi, %rax; mul %rsi; mov %rdx, %rax", NULL},
        {"i1 @f(i32 %a, i32 %b) { %s = call {i32, i1} @llvm.ssub.with.overflow.i32(i32 %a, i32 %b)\n %r = extractvalue {i32, i1} %s, 1\n ret i1 %r }",
         "cmp %esi, %edi; seto %al", "cmp %esi, %edi; setb %al", NULL});
}

#define NARROW(operation) "i32 @f(i32 %a, i32 %b) { %r = " operation "\n ret i32 %r }"

static void division_traps_only_where_the_source_is_undefined(void) {
    CHECK_TWINS(
        {NARROW("sdiv i32 %a, %b"), "mov %edi, %eax; cltd; idiv %esi", "mov %edi, %eax; xor %edx, %edx; div %esi", NULL},
        {NARROW("urem i32 %a, %b"), "mov %edi, %eax; xor %edx, %edx; div %esi; mov %edx, %eax", "mov %edi, %eax; div %esi; mov %edx, %eax", NULL},
        {NARROW("add i32 %a, 0"), "or $1, %esi; xor %edx, %edx; div %esi; mov %edi, %eax", "xor %edx, %edx; div %esi; mov %edi, %eax", NULL});
}

#define LANES "%m = icmp slt <4 x i32> %s, zeroinitializer\n %a = getelementptr i32, ptr %p, <4 x i32> %i\n"
#define GATHER "<4 x i32> @f(ptr %p, <4 x i32> %k, <4 x i32> %i, <4 x i32> %s) {" LANES \
    "%r = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> %a, i32 4, <4 x i1> %m, <4 x i32> %k)\n ret <4 x i32> %r }"
#define SCATTER "void @f(ptr %p, <4 x i32> %k, <4 x i32> %i, <4 x i32> %s) {" LANES \
    "call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %k, <4 x ptr> %a, i32 4, <4 x i1> %m)\n ret void }"
#define REVERSED "vpshufd $27, %xmm0, %xmm0; vpshufd $27, %xmm1, %xmm1; vpshufd $27, %xmm2, %xmm2;"
#define BYTE_STORE(call) "void @f(ptr %p, <16 x i8> %v, <16 x i8> %s) { %m = icmp slt <16 x i8> %s, zeroinitializer\n call void " call "\n ret void }"

static void gathers_touch_only_their_lanes(void) {
    CHECK_TWINS(
        {GATHER, "vpgatherdd %xmm2, (%rdi,%xmm1,4), %xmm0", "vpgatherdd %xmm2, (%rdi,%xmm1,2), %xmm0", NULL},
        {GATHER, NULL, "vpcmpeqd %xmm3, %xmm3, %xmm3; vpgatherdd %xmm3, (%rdi,%xmm1,4), %xmm4; vblendvps %xmm2, %xmm4, %xmm0, %xmm0", NULL},
        {GATHER, "vpmovsxdq %xmm1, %ymm1; vpgatherqd %xmm2, (%rdi,%ymm1,4), %xmm0", "vpmovzxdq %xmm1, %ymm1; vpgatherqd %xmm2, (%rdi,%ymm1,4), %xmm0", NULL},
        {SCATTER, "vpmovd2m %xmm2, %k1; vpscatterdd %xmm0, (%rdi,%xmm1,4) {%k1}", REVERSED "vpmovd2m %xmm2, %k1; vpscatterdd %xmm0, (%rdi,%xmm1,4) {%k1}", NULL},
        {BYTE_STORE("@llvm.x86.sse2.maskmov.dqu(<16 x i8> %v, <16 x i8> %s, ptr %p)"), "maskmovdqu %xmm1, %xmm0", "maskmovdqu %xmm0, %xmm1", NULL},
        {BYTE_STORE("@llvm.masked.store.v16i8.p0(<16 x i8> %v, ptr %p, i32 1, <16 x i1> %m)"), NULL, NULL, "maskmovdqu %xmm1, %xmm0"});
}

#define REVERSE_WORDS "void @f(ptr %p) { %a = load <4 x i16>, ptr %p\n" \
    "%r = shufflevector <4 x i16> %a, <4 x i16> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>\n store <4 x i16> %r, ptr %p\n ret void }"
#define ADD_MMX(then) "void @f(ptr %p) { %a = load <1 x i64>, ptr %p\n" \
    "%r = call <1 x i64> @llvm.x86.mmx.padd.w(<1 x i64> %a, <1 x i64> %a)\n store <1 x i64> %r, ptr %p\n" then "ret void }"
#define DOUBLED(add) "movq (%rdi), %mm1; " add " %mm1, %mm1; movq %mm1, (%rdi)"

static void mmx_shares_the_x87_stack(void) {
    CHECK_TWINS(
        {REVERSE_WORDS, "pshufw $27, (%rdi), %mm0; movq %mm0, (%rdi); emms", "pshufw $27, (%rdi), %mm0; movq %mm0, (%rdi)", NULL},
        {REVERSE_WORDS, NULL, "pshufw $27, %mm1, %mm0; movq %mm0, (%rdi); emms", NULL},
        {REVERSE_WORDS, NULL, "pshufw $27, (%rdi), %mm7; emms; fldz; fstp %st(0); movq %mm7, (%rdi); emms", NULL},
#if LLVM_VERSION_MAJOR >= 20
        {ADD_MMX(""), DOUBLED("paddw"), DOUBLED("paddd"), NULL},
        {ADD_MMX("call void @llvm.x86.mmx.emms()\n"), DOUBLED("paddw") "; emms", DOUBLED("paddw"), NULL},
#endif
    );
}

#define CONVERT(to, operation, from) to " @f(" from " %a) { %r = " operation " " from " %a to " to "\n ret " to " %r }"
#define LOAD(bits, xmm) "movabs $" bits ", %rax; movq %rax, %" xmm ";"
#define BY_HALVES(bias) "mov %edi, %ecx; shr $32, %rdi; movq %rcx, %xmm0; movq %rdi, %xmm1;" \
    LOAD("0x4330000000000000", "xmm2") LOAD("0x4530000000000000", "xmm3") LOAD(bias, "xmm4") \
    "por %xmm2, %xmm0; por %xmm3, %xmm1; subsd %xmm4, %xmm1; addsd %xmm1, %xmm0"
// The halves are 24 and 8 bits wide, or else 25 and 7, and then the first is rounded twice.
#define BY_FIELDS(mask) "mov %edi, %ecx; and $" mask ", %ecx; and $~" mask ", %edi;" \
    "cvtsi2ss %rcx, %xmm0; cvtsi2ss %rdi, %xmm1; addss %xmm1, %xmm0"
#define HALVED(sticky) "cvtsi2ss %rdi, %xmm0; test %rdi, %rdi; jns 1f; mov %edi, %eax; and $" sticky ", %eax;" \
    "shr %rdi; or %rax, %rdi; cvtsi2ss %rdi, %xmm0; addss %xmm0, %xmm0; 1:"
#define TO_U32(bias) LOAD(bias, "xmm1") "cvttss2si %xmm0, %ecx; subss %xmm1, %xmm0; cvttss2si %xmm0, %eax;" \
    "mov %ecx, %edx; sar $31, %edx; and %edx, %eax; or %ecx, %eax"
#define POWER(one) "shl $23, %edi; add $" one ", %edi; movd %edi, %xmm0; cvttss2si %xmm0, %eax"

// What rests on a rounded result is never refuted, but must not be proved.
static void exact_float_tricks_are_integer_arithmetic(void) {
    CHECK_TWINS(
        {"i32 @f(i32 %n) { %r = shl i32 1, %n\n ret i32 %r }", POWER("0x3f800000"), POWER("0x40000000"), NULL},
        {CONVERT("i32", "fptoui", "float"), TO_U32("0x4f000000"), "cvttss2si %xmm0, %eax", NULL},
        {CONVERT("double", "uitofp", "i64"), BY_HALVES("0x4530000000100000"), NULL, BY_HALVES("0x4530000000000000")},
        {CONVERT("float", "uitofp", "i32"), BY_FIELDS("0xffffff"), NULL, BY_FIELDS("0x1ffffff")},
        {CONVERT("float", "uitofp", "i64"), HALVED("1"), NULL, HALVED("0")},
        {CONVERT("half", "fptrunc", "double"), "jmp __truncdfhf2", NULL, "cvtsd2ss %xmm0, %xmm0; jmp __truncsfhf2"});
}

#define COMPARE(name) "i32 @f(<4 x float> %a, <4 x float> %b) { %r = call i32 @llvm.x86.sse." name ".ss(<4 x float> %a, <4 x float> %b)\n ret i32 %r }"
#define SET(condition) "xor %eax, %eax; ucomiss %xmm1, %xmm0; set" condition " %al"
#define ORDERED(condition) SET(condition) "; setnp %cl; and %cl, %al"
#define FIRST(is_poison) "i32 @f(<4 x i32> %a) { %m = icmp slt <4 x i32> %a, zeroinitializer\n" \
    "%r = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %m, i1 " is_poison ")\n ret i32 %r }"

static void intrinsics_keep_their_edge_cases(void) {
    CHECK_TWINS(
        {COMPARE("comieq"), ORDERED("e"), SET("e"), NULL},
        {COMPARE("ucomilt"), ORDERED("b"), SET("b"), NULL},
        {COMPARE("comige"), SET("ae"), SET("a"), NULL},
        {FIRST("false"), "movmskps %xmm0, %eax; or $16, %eax; bsf %eax, %eax", "movmskps %xmm0, %eax; bsf %eax, %eax", NULL},
        {FIRST("true"), "movmskps %xmm0, %eax; bsf %eax, %eax", "movmskps %xmm0, %eax; bsr %eax, %eax", NULL},
        {"float @f(float %a, float %b) { %r = call float @llvm.minnum.f32(float %a, float %b)\n ret float %r }",
         "vminss %xmm0, %xmm1, %xmm2; vcmpunordss %xmm0, %xmm0, %xmm0; vblendvps %xmm0, %xmm1, %xmm2, %xmm0", "minss %xmm1, %xmm0", NULL},
        {"i32 @f(float %a) { %r = call i32 @llvm.fptosi.sat.i32.f32(float %a)\n ret i32 %r }", NULL, "cvttss2si %xmm0, %eax", NULL});
}

#define ASSEMBLY(text) "<4 x float> @f(<4 x float> %a, <4 x float> %b) { %r = call <4 x float> asm " text "\n ret <4 x float> %r }"
#define A_AND_B "(<4 x float> %a, <4 x float> %b"

static void inline_assembly_means_its_instructions(void) {
    CHECK_TWINS(
        {ASSEMBLY("inteldialect \"vblendps $0, $1, $2, 0xc\", \"=x,x,x\"" A_AND_B ")"), "shufpd $2, %xmm1, %xmm0", "blendps $3, %xmm1, %xmm0", NULL},
        {ASSEMBLY("\"shufps $3, $2, $0\", \"=x,0,x,i\"" A_AND_B ", i32 68)"), "movlhps %xmm1, %xmm0", "movhlps %xmm1, %xmm0", NULL},
        {ASSEMBLY("\"paddd $2, $0; paddd $2, $0\", \"=x,0,x\"" A_AND_B ")"), "paddd %xmm1, %xmm1; paddd %xmm1, %xmm0", "paddd %xmm1, %xmm0", NULL},
        {ASSEMBLY("\"paddd $2, $0; paddd $2, $0\", \"=&x,0,x\"(<4 x float> %a, <4 x float> %a)"),
         "movaps %xmm0, %xmm1; pslld $1, %xmm0; paddd %xmm1, %xmm0", "pslld $2, %xmm0", NULL},
        {"i32 @f() { %r = call i32 asm \"movl $1, $0\", \"=r,i\"(i1 true)\n ret i32 %r }", "mov $1, %eax", "mov $-1, %eax", NULL},
        {"i32 @f(ptr %p) { %r = call i32 asm \"movzbl $1, $0\", \"=r,*m\"(ptr elementtype(i8) %p)\n ret i32 %r }",
         "movzbl (%rdi), %eax", "mov (%rdi), %eax; movzbl %al, %eax", NULL});
}

// clang-format on

RUN_TESTS(TEST(wide_integers_carry), TEST(division_traps_only_where_the_source_is_undefined),
          TEST(gathers_touch_only_their_lanes), TEST(mmx_shares_the_x87_stack),
          TEST(exact_float_tricks_are_integer_arithmetic), TEST(intrinsics_keep_their_edge_cases),
          TEST(inline_assembly_means_its_instructions))
