// The x86 intrinsics, by the names that LLVM gives them after upgrading old IR.
#include "formats/ir/operations/x86.h"
#include "formats/ir/reader.h"

// clang-format off
#define BY_WIDTH(b, w, d, q) \
    {ZYDIS_MNEMONIC_##b, ZYDIS_MNEMONIC_##w, ZYDIS_MNEMONIC_##d, ZYDIS_MNEMONIC_##q}
// clang-format on
#define ONE(name) BY_WIDTH(name, name, name, name)
#define PS_PD(name) BY_WIDTH(INVALID, INVALID, name##PS, name##PD)
#define B_W_D_Q(name) BY_WIDTH(name##B, name##W, name##D, name##Q)
#define W_D_Q(name) BY_WIDTH(INVALID, name##W, name##D, name##Q)
#define D_Q(name) BY_WIDTH(INVALID, INVALID, name##D, name##Q)

// The first row whose stem fits is taken.
static const X86Intrinsic rows[] = {
    {"pshuf.b", ONE(PSHUFB), .operands = "d0 l1"},
    {"vpermilvar", PS_PD(VPERMIL), .operands = "d0 l1"},
    {"permd", ONE(VPERMD), .operands = "d1 l0"},
    {"permps", ONE(VPERMPS), .operands = "d1 l0"},
    {"permvar", B_W_D_Q(VPERM), .operands = "d1 l0"},
    {"vpermi2var", B_W_D_Q(VPERMI2), .operands = "d1 l0 d2"},
    {"vpermil2ps", ONE(VPERMIL2PS), .operands = "d0 d1 l2 i0"},
    {"vpermil2pd", ONE(VPERMIL2PD), .operands = "d0 d1 l2 i0"},
    {"vpperm", ONE(VPPERM), .operands = "d0 d1 l2"},
    {"pmultishift", ONE(VPMULTISHIFTQB), .operands = "l0 d1"},
    {"insertps", ONE(INSERTPS), .operands = "d0 d1 i0"},
    {"mask.compress", B_W_D_Q(VPCOMPRESS), .operands = "d0 u0 k0"},
    {"mask.expand", B_W_D_Q(VPEXPAND), .operands = "d0 u0 k0"},
    {"extrqi", ONE(EXTRQ), .operands = "d0 i0 i1"},
    {"extrq", ONE(EXTRQ), .operands = "d0 w1"},
    {"insertqi", ONE(INSERTQ), .operands = "d0 d1 i0 i1"},
    {"insertq", ONE(INSERTQ), .operands = "d0 w1"},

    {"blendv", PS_PD(BLENDV), .operands = "d0 d1 l2"},
    {"blendvps", ONE(BLENDVPS), .operands = "d0 d1 l2"},
    {"blendvpd", ONE(BLENDVPD), .operands = "d0 d1 l2"},
    {"pblendvb", ONE(PBLENDVB), .operands = "d0 d1 l2"},
    {"pternlog", D_Q(VPTERNLOG), .operands = "l0 l1 l2 i0"},
    {"movmsk", PS_PD(MOVMSK), .operands = "d0"},
    {"pmovmskb", ONE(PMOVMSKB), .operands = "d0"},

    {"packsswb", ONE(PACKSSWB), .operands = "p0 p1"},
    {"packssdw", ONE(PACKSSDW), .operands = "p0 p1"},
    {"packuswb", ONE(PACKUSWB), .operands = "p0 p1"},
    {"packusdw", ONE(PACKUSDW), .operands = "p0 p1"},
#define NARROWING(sizes, SIZES)                                                                    \
    {"mask.pmov." sizes, ONE(VPMOV##SIZES), .operands = "d0 u0 k0"},                               \
        {"mask.pmovs." sizes, ONE(VPMOVS##SIZES), .operands = "w0 u0 k0"}, {                       \
        "mask.pmovus." sizes, ONE(VPMOVUS##SIZES), .operands = "w0 u0 k0"                          \
    }
    NARROWING("wb", WB),
    NARROWING("db", DB),
    NARROWING("dw", DW),
    NARROWING("qb", QB),
    NARROWING("qw", QW),
    NARROWING("qd", QD),

    {"psll", W_D_Q(PSLL), .operands = "d0 c1"},
    {"pslli", W_D_Q(PSLL), .operands = "d0 c1"},
    {"psllv", W_D_Q(VPSLLV), .operands = "d0 l1"},
    {"psrl", W_D_Q(PSRL), .operands = "d0 c1"},
    {"psrli", W_D_Q(PSRL), .operands = "d0 c1"},
    {"psrlv", W_D_Q(VPSRLV), .operands = "d0 l1"},
    {"psra", BY_WIDTH(INVALID, PSRAW, PSRAD, VPSRAQ), .operands = "l0 c1"},
    {"psrai", BY_WIDTH(INVALID, PSRAW, PSRAD, VPSRAQ), .operands = "l0 c1"},
    {"psrav", W_D_Q(VPSRAV), .operands = "l0 l1"},

    {"hadd", PS_PD(HADD), .operands = "p0 p1"},
    {"hsub", PS_PD(HSUB), .operands = "p0 p1"},
    {"phadd.sw", ONE(PHADDSW), .operands = "p0 p1"},
    {"phsub.sw", ONE(PHSUBSW), .operands = "p0 p1"},
    {"phadd", BY_WIDTH(INVALID, PHADDW, PHADDD, INVALID), .operands = "p0 p1"},
    {"phsub", BY_WIDTH(INVALID, PHSUBW, PHSUBD, INVALID), .operands = "p0 p1"},
    {"vphaddbw", ONE(VPHADDBW), .operands = "l0"},
    {"vphaddbd", ONE(VPHADDBD), .operands = "l0"},
    {"vphaddbq", ONE(VPHADDBQ), .operands = "l0"},
    {"vphaddwd", ONE(VPHADDWD), .operands = "l0"},
    {"vphaddwq", ONE(VPHADDWQ), .operands = "l0"},
    {"vphadddq", ONE(VPHADDDQ), .operands = "l0"},
    {"vphaddubw", ONE(VPHADDUBW), .operands = "l0"},
    {"vphaddubd", ONE(VPHADDUBD), .operands = "l0"},
    {"vphaddubq", ONE(VPHADDUBQ), .operands = "l0"},
    {"vphadduwd", ONE(VPHADDUWD), .operands = "l0"},
    {"vphadduwq", ONE(VPHADDUWQ), .operands = "l0"},
    {"vphaddudq", ONE(VPHADDUDQ), .operands = "l0"},
    {"vphsubbw", ONE(VPHSUBBW), .operands = "l0"},
    {"vphsubwd", ONE(VPHSUBWD), .operands = "l0"},
    {"vphsubdq", ONE(VPHSUBDQ), .operands = "l0"},

    {"pavg", BY_WIDTH(PAVGB, PAVGW, INVALID, INVALID), .operands = "l0 l1"},
    {"psign", BY_WIDTH(PSIGNB, PSIGNW, PSIGND, INVALID), .operands = "l0 l1"},
    {"psad.bw", ONE(PSADBW), .operands = "l0 l1"},
    {"mpsadbw", ONE(MPSADBW), .operands = "w0 w1 i0"},
    {"dbpsadbw", ONE(VDBPSADBW), .operands = "w0 w1 i0"},
    {"pmulh.w", ONE(PMULHW), .operands = "l0 l1"},
    {"pmulhu.w", ONE(PMULHUW), .operands = "l0 l1"},
    {"pmul.hr.sw", ONE(PMULHRSW), .operands = "l0 l1"},
    {"pmadd.wd", ONE(PMADDWD), .operands = "l0 l1"},
    {"pmaddw.d", ONE(PMADDWD), .operands = "l0 l1"},
    {"pmadd.ub.sw", ONE(PMADDUBSW), .operands = "l0 l1"},
    {"pmaddubs.w", ONE(PMADDUBSW), .operands = "l0 l1"},
    {"conflict", D_Q(VPCONFLICT), .operands = "w0"},
    {"vgf2p8affineqb", ONE(GF2P8AFFINEQB), .operands = "l0 w1 i0"},
    {"vgf2p8mulb", ONE(GF2P8MULB), .operands = "l0 l1"},
    {"addsub", PS_PD(ADDSUB), .operands = "l0 l1"},
    {"min.ps", ONE(MINPS), .operands = "l0 l1"},
    {"min.pd", ONE(MINPD), .operands = "l0 l1"},
    {"max.ps", ONE(MAXPS), .operands = "l0 l1"},
    {"max.pd", ONE(MAXPD), .operands = "l0 l1"},
    {"round.ps", ONE(ROUNDPS), .operands = "l0 i0"},
    {"round.pd", ONE(ROUNDPD), .operands = "l0 i0"},
    {"cvtps2dq", ONE(CVTPS2DQ), .operands = "l0"},
    {"cvt.ps2dq", ONE(CVTPS2DQ), .operands = "l0"},
    {"cvttps2dq", ONE(CVTTPS2DQ), .operands = "l0"},
    {"cvtt.ps2dq", ONE(CVTTPS2DQ), .operands = "l0"},
    {"min.ss", ONE(MINSS), .operands = "w0 w1"},
    {"min.sd", ONE(MINSD), .operands = "w0 w1"},
    {"max.ss", ONE(MAXSS), .operands = "w0 w1"},
    {"max.sd", ONE(MAXSD), .operands = "w0 w1"},
    {"cmp.ps", ONE(VCMPPS), .operands = "l0 l1 i0"},
    {"cmp.pd", ONE(VCMPPD), .operands = "l0 l1 i0"},

    {"ptestz", ONE(PTEST), "w0 w1", READS_ZERO},
    {"ptestc", ONE(PTEST), "w0 w1", READS_CARRY},
    {"ptestnzc", ONE(PTEST), "w0 w1", READS_NEITHER},
    {"vtestz", PS_PD(VTEST), "w0 w1", READS_ZERO},
    {"vtestc", PS_PD(VTEST), "w0 w1", READS_CARRY},
    {"vtestnzc", PS_PD(VTEST), "w0 w1", READS_NEITHER},
};

const X86Intrinsic *x86_intrinsic_find(const char *name) {
    for (size_t i = 0; i < LENGTH(rows); i++)
        if (has_stem(name, rows[i].stem))
            return &rows[i];
    return NULL;
}
