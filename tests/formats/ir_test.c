// What IR means, by LLVM's Language Reference: each source has code that is right and a twin that
// is wrong, most of them at the edge of what undef and poison allow.
#include "tests/helpers/ir_twins.h"

#define V4 "<4 x i32>"
#define V16 "<16 x i8>"
#define SPLAT(value) "shufflevector " V4 " " value ", " V4 " poison, " V4 " zeroinitializer\n"

// In these, %ecx and %xmm7 are junk.
// clang-format off

static void undef_is_free_bit_by_bit(void) {
    CHECK_TWINS(
        {"i32 @f() { %r = and i32 undef, 0\n ret i32 %r }", "xor %eax, %eax", "mov %ecx, %eax", NULL},
        {"i32 @f(i32 %a) { %r = and i32 undef, %a\n ret i32 %r }",
         "mov %ecx, %eax; and %edi, %eax", "mov %ecx, %eax", NULL},
        {"i32 @f(i32 %a) { %r = or i32 %a, undef\n ret i32 %r }", "mov $-1, %eax", "xor %eax, %eax", NULL},
        {"i32 @f() { %r = zext i8 undef to i32\n ret i32 %r }", "movzbl %cl, %eax", "movzwl %cx, %eax", NULL},
        {"i32 @f() { %r = shl i32 undef, 1\n ret i32 %r }", "lea (%rcx,%rcx), %eax", "mov %ecx, %eax", NULL},
        {"i32 @f(i32 %a) { %u = add i32 %a, undef\n %r = and i32 %u, 255\n ret i32 %r }",
         "movzbl %cl, %eax", "mov %edi, %eax", NULL},
        {"i32 @f(i1 %c, i32 %a) { %r = select i1 %c, i32 undef, i32 %a\n ret i32 %r }",
         "mov %esi, %eax", "mov %ecx, %eax", NULL},
        {"i32 @f() { %r = sext i8 undef to i32\n ret i32 %r }", "movsbl %cl, %eax", NULL, "mov %ecx, %eax"},
        {"i32 @f() { %r = mul i32 undef, 2\n ret i32 %r }", "xor %eax, %eax", NULL, "mov $1, %eax"},
        {"i32 @f() { %r = call i32 @llvm.umin.i32(i32 undef, i32 5)\n ret i32 %r }",
         "mov $3, %eax", NULL, "mov $6, %eax"},
        {"i32 @f(i32 %a, i32 %b) { %r = select i1 undef, i32 %a, i32 %b\n ret i32 %r }",
         "mov %edi, %eax", NULL, "mov %ecx, %eax"});
}

static void only_freeze_fixes_a_choice(void) {
    CHECK_TWINS(
        {V4 " @f() { %r = " SPLAT("undef") "ret " V4 " %r }", "movaps %xmm7, %xmm0", NULL, NULL},
        {V4 " @f() { %u = freeze " V4 " undef\n %r = " SPLAT("%u") "ret " V4 " %r }",
         "pshufd $0xAA, %xmm7, %xmm0", "movaps %xmm7, %xmm0", NULL},
        {"i32 @f() { %u = xor i32 undef, 1\n %r = sub i32 %u, %u\n ret i32 %r }", "mov %ecx, %eax", NULL, NULL},
        {V4 " @f() { %u = sext <4 x i1> undef to " V4 "\n %r = " SPLAT("%u") "ret " V4 " %r }",
         "psrad $31, %xmm0", NULL, "movaps %xmm7, %xmm0"},
        {"i32 @f() { %u = sext i1 undef to i32\n %v = and i32 %u, 1\n %r = sub i32 %u, %v\n ret i32 %r }",
         "mov $-1, %eax", NULL, "mov $1, %eax"},
        {V4 " @f() { %s = sext <4 x i1> undef to " V4 "\n %u = freeze " V4 " %s\n %r = " SPLAT("%u")
         "ret " V4 " %r }", "pcmpeqd %xmm0, %xmm0", NULL, "psrad $31, %xmm0"},
        {"i32 @f() { %u = freeze i32 poison\n %r = sub i32 %u, %u\n ret i32 %r }",
         "xor %eax, %eax", "mov %ecx, %eax", NULL},
        {"i32 @f(i32 %a, i32 %n) { %s = shl i32 %a, %n\n %r = freeze i32 %s\n ret i32 %r }",
         "mov %esi, %ecx; mov %edi, %eax; shl %cl, %eax", "mov %edi, %eax", NULL});
}

static void poison_takes_its_lane_and_no_more(void) {
    CHECK_TWINS(
        {"i32 @f() { %r = and i32 poison, 0\n ret i32 %r }", "mov %ecx, %eax", NULL, NULL},
        {"<2 x i64> @f(" V4 " %a) { %p = insertelement " V4 " %a, i32 poison, i32 0\n"
         "%r = bitcast " V4 " %p to <2 x i64>\n ret <2 x i64> %r }",
         "movsd %xmm7, %xmm0", "movaps %xmm7, %xmm0", NULL},
        {"<2 x i64> @f(" V4 " %a) { %p = insertelement " V4 " %a, i32 undef, i32 0\n"
         "%r = bitcast " V4 " %p to <2 x i64>\n ret <2 x i64> %r }",
         "movss %xmm7, %xmm0", "movsd %xmm7, %xmm0", NULL},
        {"i32 @f(i1 %c, i32 %a) { %r = select i1 %c, i32 poison, i32 %a\n ret i32 %r }",
         "mov %esi, %eax", "mov %ecx, %eax", NULL},
        {"i32 @f(" V4 " %a, i32 %i) { %r = extractelement " V4 " %a, i32 %i\n ret i32 %r }",
         "movups %xmm0, -24(%rsp); and $3, %edi; mov -24(%rsp,%rdi,4), %eax",
         "movups %xmm0, -24(%rsp); and $1, %edi; mov -24(%rsp,%rdi,4), %eax", NULL},
        {"i64 @f(ptr %p) { store <2 x i32> <i32 poison, i32 7>, ptr %p\n"
         "%q = getelementptr i32, ptr %p, i64 1\n %v = load i32, ptr %q\n"
         "%r = zext i32 %v to i64\n ret i64 %r }",
         "movl $7, 4(%rdi); mov $7, %eax", "movl $7, 4(%rdi); mov $8, %eax", NULL});
}

// The right code is right only thanks to the flag, and the wrong code needs the other one.
static void flags_add_exactly_their_poison(void) {
#define WIDENED(operation, extension)                                                              \
    "i32 @f(i8 %a) { %s = " operation "\n %r = " extension " i8 %s to i32\n ret i32 %r }"
    CHECK_TWINS(
        {WIDENED("add nuw i8 %a, 1", "zext"), "movzbl %dil, %eax; inc %eax", "movsbl %dil, %eax; inc %eax", NULL},
        {WIDENED("add nsw i8 %a, 1", "zext"), NULL, "movzbl %dil, %eax; inc %eax", NULL},
        {WIDENED("add nsw i8 %a, 1", "sext"), "movsbl %dil, %eax; inc %eax", NULL, NULL},
        {WIDENED("add nuw i8 %a, 1", "sext"), NULL, "movsbl %dil, %eax; inc %eax", NULL},
        {WIDENED("sub nuw i8 %a, 1", "zext"), "movzbl %dil, %eax; dec %eax", NULL, NULL},
        {WIDENED("sub nsw i8 %a, 1", "zext"), NULL, "movzbl %dil, %eax; dec %eax", NULL},
        {WIDENED("sub nsw i8 %a, 1", "sext"), "movsbl %dil, %eax; dec %eax", NULL, NULL},
        {WIDENED("mul nuw i8 %a, 3", "zext"), "movzbl %dil, %eax; imul $3, %eax", NULL, NULL},
        {WIDENED("mul nsw i8 %a, 3", "zext"), NULL, "movzbl %dil, %eax; imul $3, %eax", NULL},
        {WIDENED("mul nsw i8 %a, 3", "sext"), "movsbl %dil, %eax; imul $3, %eax", NULL, NULL},
        {WIDENED("shl nuw i8 %a, 1", "zext"), "movzbl %dil, %eax; shl %eax", NULL, NULL},
        {WIDENED("shl nsw i8 %a, 1", "zext"), NULL, "movzbl %dil, %eax; shl %eax", NULL},
        {WIDENED("shl nsw i8 %a, 1", "sext"), "movsbl %dil, %eax; shl %eax", NULL, NULL},
        {WIDENED("lshr exact i8 %a, 1", "zext"), "movzbl %dil, %eax; ror %eax", "xor %eax, %eax", NULL},
        {WIDENED("or disjoint i8 %a, 1", "zext"), "movzbl %dil, %eax; inc %eax", "movzbl %dil, %eax", NULL},
        {WIDENED("or i8 %a, 1", "zext nneg"), "movsbl %dil, %eax; or $1, %eax", "movsbl %dil, %eax; inc %eax", NULL},
        {"i32 @f(i32 %a) { %s = trunc nuw i32 %a to i8\n %r = zext i8 %s to i32\n ret i32 %r }",
         "mov %edi, %eax", "movsbl %dil, %eax", NULL},
        {"i32 @f(i32 %a) { %s = trunc nsw i32 %a to i8\n %r = sext i8 %s to i32\n ret i32 %r }",
         "mov %edi, %eax", "movzbl %dil, %eax", NULL},
        {"float @f(float %a) { %c = fcmp nnan ord float %a, %a\n"
         "%r = select i1 %c, float %a, float 1.0\n ret float %r }", "", "xorps %xmm0, %xmm0", NULL});
}

static void promises_are_kept_to_the_letter(void) {
    CHECK_TWINS(
        {"i32 @f(i32 range(i32 -128, 128) %a) { ret i32 %a }", "movsbl %dil, %eax", "movzbl %dil, %eax", NULL},
        {"range(i32 0, 256) i32 @f(i32 %a) { ret i32 %a }", "movzbl %dil, %eax", "movsbl %dil, %eax", NULL},
        {"noundef <2 x i64> @f() { ret <2 x i64> <i64 0, i64 poison> }", "pxor %xmm0, %xmm0", NULL, ""},
        {"i32 @f(ptr %p) { %q = load ptr, ptr %p, !dereferenceable !0, !align !0\n"
         "%r = load i32, ptr %q, align 1\n ret i32 %r }\n !0 = !{i64 16}",
         "mov (%rdi), %rax; movaps (%rax), %xmm0; movd %xmm0, %eax",
         "mov (%rdi), %rax; vmovups (%rax), %ymm0; movd %xmm0, %eax", NULL},
        {"void @f(i32 %a) { store i32 %a, ptr undef\n ret void }", "mov %edi, (%rax)", NULL, "mov %esi, (%rax)"});
}

static void intrinsics_route_undef(void) {
#define PSHUFB(data, first)                                                                        \
    V16 " @f(" V16 " %a) { %c = insertelement " V16 " splat (i8 1), i8 " first ", i32 0\n"         \
        "%d = insertelement " V16 " %a, i8 " data ", i32 0\n"                                      \
        "%r = call " V16 " @llvm.x86.ssse3.pshuf.b.128(" V16 " %d, " V16 " %c)\n ret " V16 " %r }"
#define BYTE_ONE "psrldq $1, %xmm0; vpbroadcastb %xmm0, %xmm0; "
#define JUNK_IN(lane) "pinsrb $" lane ", %ecx, %xmm0"
    CHECK_TWINS(
        {PSHUFB("undef", "0"), BYTE_ONE JUNK_IN("0"), BYTE_ONE JUNK_IN("1"), NULL},
        {PSHUFB("poison", "-128"), BYTE_ONE "pslldq $1, %xmm0", BYTE_ONE JUNK_IN("0"), NULL},
        {PSHUFB("9", "undef"), BYTE_ONE, BYTE_ONE JUNK_IN("1"), BYTE_ONE JUNK_IN("0")},
        {PSHUFB("poison", "undef"), BYTE_ONE JUNK_IN("0"), NULL, NULL},
        {V16 " @f(<8 x i16> %a) { %r = call " V16 " @llvm.x86.sse2.packuswb.128(<8 x i16> %a, "
         "<8 x i16> undef)\n ret " V16 " %r }", "packsswb %xmm0, %xmm7; packuswb %xmm7, %xmm0",
         "packuswb %xmm0, %xmm7; movaps %xmm7, %xmm0", NULL},
        {"<2 x i64> @f(<2 x i64> %a) { %r = call <2 x i64> @llvm.x86.sse4a.extrqi(<2 x i64> %a, "
         "i8 32, i8 32)\n ret <2 x i64> %r }", "psrlq $32, %xmm0", "psrldq $4, %xmm0", NULL},
        {V4 " @f(" V4 " %a) { %r = call " V4 " @llvm.x86.avx512.pternlog.d.128(" V4 " poison, "
         V4 " %a, " V4 " poison, i32 204)\n ret " V4 " %r }", "", "movaps %xmm7, %xmm0", NULL},
        {V4 " @f() { %r = call " V4 " @llvm.x86.sse2.psrai.d(" V4 " undef, i32 31)\n ret " V4 " %r }",
         "psrad $31, %xmm0", NULL, "movaps %xmm7, %xmm0"});
}

static void memory_is_as_llc_takes_it(void) {
    CHECK_TWINS(
        {V4 " @f(ptr %p) { %r = load " V4 ", ptr %p\n ret " V4 " %r }", "movaps (%rdi), %xmm0", NULL, NULL},
        {V4 " @f(ptr %p) { %r = load " V4 ", ptr %p, align 4\n ret " V4 " %r }",
         "movups (%rdi), %xmm0", "movaps (%rdi), %xmm0", NULL},
        {"i8 @f(ptr %p) { %q = getelementptr {i8, i64}, ptr %p, i32 -1, i32 1\n"
         "%r = load i8, ptr %q\n ret i8 %r }", "mov -8(%rdi), %al", "mov -12(%rdi), %al", NULL},
        {"i32 @f(ptr %p) { %b = load i1, ptr %p\n %r = zext i1 %b to i32\n ret i32 %r }",
         "movzbl (%rdi), %eax", "xor %eax, %eax", NULL},
        {"i32 @f() { %r = load i32, ptr getelementptr (i8, ptr @g, i64 4)\n ret i32 %r }\n"
         "@g = constant {i8, float} {i8 1, float 0x7FF4000000000000}",
         "mov $0x7FA00000, %eax", "mov $0x7FE00000, %eax", NULL},
        {"i32 @f(ptr %p, ptr %q) { store i32 1, ptr %p\n store i16 2, ptr %q\n"
         "%r = load i32, ptr %p\n ret i32 %r }",
         "movl $1, (%rdi); movw $2, (%rsi); mov (%rdi), %eax",
         "movl $1, (%rdi); movw $2, (%rsi); mov $1, %eax", NULL},
        {"i32 @f(ptr %p, ptr %q) { store i32 1, ptr %p, !tbaa !3\n store i16 2, ptr %q, !tbaa !4\n"
         "%r = load i32, ptr %p, !tbaa !3\n ret i32 %r }\n !0 = !{!\"types\"}\n"
         "!1 = !{!\"int\", !0, i64 0}\n !2 = !{!\"short\", !0, i64 0}\n"
         "!3 = !{!1, !1, i64 0}\n !4 = !{!2, !2, i64 0}",
         "movl $1, (%rdi); movw $2, (%rsi); mov $1, %eax",
         "movl $1, (%rdi); movw $2, (%rsi); mov $2, %eax", NULL});
}

// clang-format on

RUN_TESTS(TEST(undef_is_free_bit_by_bit), TEST(only_freeze_fixes_a_choice),
          TEST(poison_takes_its_lane_and_no_more), TEST(flags_add_exactly_their_poison),
          TEST(promises_are_kept_to_the_letter), TEST(intrinsics_route_undef),
          TEST(memory_is_as_llc_takes_it))
