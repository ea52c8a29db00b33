// The features of LLVM 14 to 22 that the model has no bit for, and what they change all the same.
#include "semantics/x86/subtarget/subtarget.h"

#include "support/array.h"
#include "support/text.h"

enum {
    AVX10 = ISA_AVX512VL | ISA_AVX512DQ | ISA_AVX512CD | ISA_AVX512VBMI | ISA_AVX512VBMI2 |
            ISA_AVX512BITALG | ISA_AVX512VPOPCNTDQ | ISA_AVX512FP16,
    SHOWN_LENGTH = 64,
};

// Their own instructions are outside the model, so code that uses one is unsupported.
static const struct {
    Isa implied;
    const char *names;
} extensions[] = {
    {ISA_SSE2, "aes kl pclmul sha widekl"},
    {ISA_AVX, "sm3 vpclmulqdq"},
    {ISA_AVX2, "avxifma avxneconvert avxvnni avxvnniint16 avxvnniint8 sha512 sm4 vaes"},
    {ISA_AVX512F, "avx512er avx512ifma avx512pf avx512vnni avx512vp2intersect"},
    {ISA_AVX512BW, "avx512bf16"},
    {AVX10, "avx10.1 avx10.1-256 avx10.1-512 avx10.2 avx10.2-256 avx10.2-512"},
    {0, "3dnow 3dnowa adx amx-avx512 amx-bf16 amx-complex amx-fp16 amx-fp8 amx-int8 amx-movrs "
        "amx-tf32 amx-tile amx-transpose ccmp cf cldemote clflushopt clwb clzero cmov cmpccxadd "
        "crc32 cx16 cx8 egpr enqcmd fsgsbase fxsr hreset invpcid lwp mmx movdir64b movdiri movrs "
        "mwaitx ndd nf nopl pconfig pku ppx prefetchi prefetchwt1 prfchw ptwrite push2pop2 raoint "
        "rdpid rdpru rdrnd rdseed rtm sahf serialize sgx shstk tbm tsxldtrk uintr usermsr waitpkg "
        "wbnoinvd x87 xsave xsavec xsaveopt xsaves zu"},
};

static const TreatedNames settings[] = {
    {TREAT_MODELLED, "decides whether 512-bit vectors are passed whole",
     "prefer-128-bit prefer-256-bit evex512"},
    {TREAT_MODELLED, "is what x86-64 has", "64bit 64bit-mode"},
    {TREAT_HARMLESS, "chooses among sequences that mean the same",
     "allow-light-256-bit branch-hint branchfusion ermsb false-deps-* fast-* "
     "faster-shift-than-shuffle fsrm idivl-to-divb idivq-to-divl inline-asm-use-gpr32 lea-sp "
     "lea-uses-ag macrofusion no-bypass-delay* pad-short-functions prefer-legacy-setcc "
     "prefer-mask-registers prefer-movmsk-over-vtest prefer-no-gather prefer-no-scatter "
     "sbb-dep-breaking slow-* tagged-globals tuning-fast-imm-vector-shift use-aa "
     "use-glm-div-sqrt-costs use-slm-arith-costs vzeroupper"},
    {TREAT_HARMLESS, "adds instructions that are judged like any others",
     "harden-sls-ijmp harden-sls-ret lvi-cfi lvi-load-hardening retpoline* seses"},
    {TREAT_REFUSED, "passes floats in general registers", "soft-float"},
    {TREAT_REFUSED, "lets SSE instructions read unaligned memory", "sse-unaligned-mem"},
    {TREAT_REFUSED, "chooses a mode, as only a triple may", "16bit-mode 32bit-mode x32"},
    {0},
};

static bool find_feature(const char *name, size_t length, bool is_removed, Isa *implied,
                         Error *error) {
    *implied = 0;
    for (size_t i = 0; i < LENGTH(extensions); i++)
        if (names_include(extensions[i].names, name, length)) {
            *implied = isa_with_implied(extensions[i].implied);
            return true;
        }
    const TreatedNames *row = treatment_of(settings, name, length);
    int shown = (int)MINIMUM(length, SHOWN_LENGTH);
    if (!row->names)
        return FAIL(error, ERROR_UNSUPPORTED, "the feature `%.*s` is not known", shown, name);
    return row->treatment != TREAT_REFUSED || is_removed ||
           FAIL(error, ERROR_UNSUPPORTED, "the feature `%.*s` %s, which is not modelled", shown,
                name, row->reason);
}

bool subtarget_other_feature(const char *name, size_t length, Isa *implied, Error *error) {
    return find_feature(name, length, false, implied, error);
}

bool subtarget_refuses_feature(const char *name) {
    const TreatedNames *row = treatment_of(settings, name, strlen(name));
    return row->names && row->treatment == TREAT_REFUSED;
}

bool subtarget_apply(Subtarget *subtarget, const char *features, Error *error) {
    bool lacks_512_bit = false;
    for (const char *name = features; *(name += strspn(name, ",")); name += strcspn(name, ",")) {
        bool is_removed = *name == '-';
        name += is_removed || *name == '+';
        size_t length = strcspn(name, ",");
        Isa feature = isa_feature_named(name, length), implied = isa_with_implied(feature);
        if (subtarget->is_32_bit && names_include("32bit-mode 64bit", name, length))
            continue;
        if (subtarget->is_32_bit && is_removed && names_include("x87", name, length))
            return FAIL(error, ERROR_UNSUPPORTED,
                        "i386 without the x87 returns floats elsewhere, which is not modelled");
        if (!feature && !find_feature(name, length, is_removed, &implied, error))
            return false;
        if (is_removed && names_include("64bit 64bit-mode", name, length))
            return FAIL(error, ERROR_UNSUPPORTED, "without 64bit, the target is not x86-64");
        // As in every processor that has it, and in LLVM up to 20.
        if (feature == ISA_AVX512FP16)
            implied |= ISA_AVX512VL | ISA_AVX512DQ;
        subtarget->isa =
            is_removed ? isa_without(subtarget->isa, feature) : subtarget->isa | implied;
        unsigned preference = names_include("prefer-256-bit", name, length)   ? PREFERS_256_BIT
                              : names_include("prefer-128-bit", name, length) ? PREFERS_128_BIT
                                                                              : 0;
        subtarget->preferences &= ~preference;
        subtarget->preferences |= is_removed ? 0 : preference;
        if (names_include("evex512", name, length))
            lacks_512_bit = is_removed;
        lacks_512_bit |= !is_removed && names_include("avx10.1-256 avx10.2-256", name, length);
    }
    if (lacks_512_bit && subtarget->isa & ISA_AVX512F)
        return FAIL(error, ERROR_UNSUPPORTED, "AVX-512 without 512-bit registers is not modelled");
    return subtarget->isa & ISA_SSE || subtarget->is_32_bit ||
           FAIL(error, ERROR_UNSUPPORTED, "without SSE, vectors have no calling convention");
}
