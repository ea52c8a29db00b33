// Translates Zydis's ISA sets into features.
#include "semantics/x86/isa.h"

#include "support/text.h"

#define SET(name, isa)                                                                             \
    case ZYDIS_ISA_SET_##name:                                                                     \
        return isa
#define BY_WIDTH(name, isa)                                                                        \
    SET(name##_128, (isa) | ISA_AVX512VL);                                                         \
    SET(name##_256, (isa) | ISA_AVX512VL);                                                         \
    SET(name##_512, isa)

// MMX itself is taken as given, as the x87 is. Zydis counts what later extensions added to it.
static Isa mmx_required(ZydisMnemonic mnemonic) {
    const char *name = ZydisMnemonicGetString(mnemonic);
    return names_include("pshufw pextrw pinsrw pmovmskb pavg* pmin* pmax* pmulhuw psadbw movntq "
                         "maskmovq",
                         name, strlen(name))
               ? ISA_SSE
               : 0;
}

Isa isa_required(const ZydisDecodedInstruction *instruction) {
    // It runs as a no-op on processors without its extension.
    if (instruction->mnemonic == ZYDIS_MNEMONIC_ENDBR64 ||
        instruction->mnemonic == ZYDIS_MNEMONIC_ENDBR32)
        return 0;
    switch (instruction->meta.isa_set) {
    case ZYDIS_ISA_SET_I86:
    case ZYDIS_ISA_SET_I186:
    case ZYDIS_ISA_SET_I386:
    case ZYDIS_ISA_SET_I486:
    case ZYDIS_ISA_SET_I486REAL:
    case ZYDIS_ISA_SET_PPRO:
    case ZYDIS_ISA_SET_CMOV:
    case ZYDIS_ISA_SET_FAT_NOP:
    case ZYDIS_ISA_SET_LONGMODE:
    case ZYDIS_ISA_SET_X87:
        return 0;
        SET(PENTIUMMMX, mmx_required(instruction->mnemonic));
        SET(SSE2MMX, ISA_SSE2);
        SET(SSSE3MMX, ISA_SSSE3);
        SET(AVX2GATHER, ISA_AVX2);
        SET(SSE, ISA_SSE);
        SET(SSE_PREFETCH, ISA_SSE);
        SET(SSE2, ISA_SSE2);
        SET(SSE3, ISA_SSE3);
        SET(SSSE3, ISA_SSSE3);
        SET(SSE4, ISA_SSE41);
        SET(SSE42, ISA_SSE42);
        SET(SSE4A, ISA_SSE4A);
        SET(AVX, ISA_AVX);
        SET(AVX2, ISA_AVX2);
        SET(FMA, ISA_FMA);
        SET(FMA4, ISA_FMA4);
        SET(F16C, ISA_F16C);
        SET(XOP, ISA_XOP);
        SET(GFNI, ISA_GFNI);
        SET(AVX_GFNI, ISA_GFNI | ISA_AVX);
        SET(POPCNT, ISA_POPCNT);
        SET(LZCNT, ISA_LZCNT);
        SET(BMI1, ISA_BMI);
        SET(BMI2, ISA_BMI2);
        SET(MOVBE, ISA_MOVBE);
        SET(AVX512F_128N, ISA_AVX512F);
        SET(AVX512F_KOP, ISA_AVX512F);
        SET(AVX512F_SCALAR, ISA_AVX512F);
        SET(AVX512BW_128N, ISA_AVX512BW);
        SET(AVX512BW_KOP, ISA_AVX512BW);
        SET(AVX512DQ_128N, ISA_AVX512DQ);
        SET(AVX512DQ_KOP, ISA_AVX512DQ);
        SET(AVX512DQ_SCALAR, ISA_AVX512DQ);
        SET(AVX512_FP16_128N, ISA_AVX512FP16);
        SET(AVX512_FP16_SCALAR, ISA_AVX512FP16);
        BY_WIDTH(AVX512F, ISA_AVX512F);
        BY_WIDTH(AVX512BW, ISA_AVX512BW);
        BY_WIDTH(AVX512DQ, ISA_AVX512DQ);
        BY_WIDTH(AVX512CD, ISA_AVX512CD);
        BY_WIDTH(AVX512_VBMI, ISA_AVX512VBMI);
        BY_WIDTH(AVX512_VBMI2, ISA_AVX512VBMI2);
        BY_WIDTH(AVX512_BITALG, ISA_AVX512BITALG);
        BY_WIDTH(AVX512_VPOPCNTDQ, ISA_AVX512VPOPCNTDQ);
        BY_WIDTH(AVX512_FP16, ISA_AVX512FP16);
        BY_WIDTH(AVX512_GFNI, ISA_GFNI | ISA_AVX512F);
    default:
        return ISA_OTHER;
    }
}
