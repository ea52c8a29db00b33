// The x86 intrinsics, by the names that LLVM gives them after upgrading old IR.
#include "formats/ir/operations/x86.h"
#include "formats/ir/reader.h"
#include "semantics/x86/definition.h"
#include "support/text.h"

// clang-format off
#define BY_WIDTH(b, w, d, q) \
    {ZYDIS_MNEMONIC_##b, ZYDIS_MNEMONIC_##w, ZYDIS_MNEMONIC_##d, ZYDIS_MNEMONIC_##q}
// clang-format on
#define ONE(name) BY_WIDTH(name, name, name, name)
#define PS_PD(name) BY_WIDTH(INVALID, INVALID, name##PS, name##PD)
#define ONE_SCALAR(name) BY_WIDTH(INVALID, INVALID, name##SS, name##SD)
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
    {"cmp.ss", ONE(VCMPSS), .operands = "w0 w1 i0"},
    {"cmp.sd", ONE(VCMPSD), .operands = "w0 w1 i0"},
    {"round.ss", ONE(ROUNDSS), .operands = "w0 w1 i0"},
    {"round.sd", ONE(ROUNDSD), .operands = "w0 w1 i0"},
    {"add.ps", ONE(ADDPS), .operands = "l0 l1"},
    {"add.pd", ONE(ADDPD), .operands = "l0 l1"},
    {"sub.ps", ONE(SUBPS), .operands = "l0 l1"},
    {"sub.pd", ONE(SUBPD), .operands = "l0 l1"},
    {"mul.ps", ONE(MULPS), .operands = "l0 l1"},
    {"mul.pd", ONE(MULPD), .operands = "l0 l1"},
    {"div.ps", ONE(DIVPS), .operands = "l0 l1"},
    {"div.pd", ONE(DIVPD), .operands = "l0 l1"},
    {"rcp.ps", ONE(RCPPS), .operands = "l0"},
    {"rcp.ss", ONE(RCPSS), .operands = "w0"},
    {"rsqrt.ps", ONE(RSQRTPS), .operands = "l0"},
    {"rsqrt.ss", ONE(RSQRTSS), .operands = "w0"},
    {"dp.ps", ONE(DPPS), .operands = "w0 w1 i0"},
    {"dpps", ONE(DPPS), .operands = "w0 w1 i0"},
    {"dppd", ONE(DPPD), .operands = "w0 w1 i0"},
    {"cvtpd2dq", ONE(CVTPD2DQ), .operands = "w0"},
    {"cvt.pd2dq", ONE(CVTPD2DQ), .operands = "w0"},
    {"cvttpd2dq", ONE(CVTTPD2DQ), .operands = "w0"},
    {"cvtt.pd2dq", ONE(CVTTPD2DQ), .operands = "w0"},
    {"cvtpd2ps", ONE(CVTPD2PS), .operands = "w0"},
    {"cvt.pd2.ps", ONE(CVTPD2PS), .operands = "w0"},
    {"cvtsd2ss", ONE(CVTSD2SS), .operands = "w0 w1"},
    {"vcvtps2ph", ONE(VCVTPS2PH), .operands = "w0 i0"},
    {"mask.vcvtps2ph", ONE(VCVTPS2PH), .operands = "w0 i0 u0 k0"},
// clang-format off
#define TO_GENERAL(name, NAME) \
    {name, ONE(NAME), .operands = "w0"}, {name "64", ONE(NAME), .operands = "w0"}
#define MASKED(name, NAME) {"mask." name, ONE(NAME), .operands = "w0 u0 k0"}
#define COMPARISON(name, reading) \
    {"comi" name, ONE_SCALAR(COMI), "w0 w1", reading}, \
    {"ucomi" name, ONE_SCALAR(UCOMI), "w0 w1", reading}
    // clang-format on
    TO_GENERAL("cvtss2si", CVTSS2SI),
    TO_GENERAL("cvtsd2si", CVTSD2SI),
    TO_GENERAL("cvttss2si", CVTTSS2SI),
    TO_GENERAL("cvttsd2si", CVTTSD2SI),
    TO_GENERAL("cvttss2usi", VCVTTSS2USI),
    TO_GENERAL("cvttsd2usi", VCVTTSD2USI),
    MASKED("cvtps2dq", CVTPS2DQ),
    MASKED("cvtps2udq", VCVTPS2UDQ),
    MASKED("cvtps2qq", VCVTPS2QQ),
    MASKED("cvtps2uqq", VCVTPS2UQQ),
    MASKED("cvtpd2dq", CVTPD2DQ),
    MASKED("cvtpd2udq", VCVTPD2UDQ),
    MASKED("cvtpd2qq", VCVTPD2QQ),
    MASKED("cvtpd2uqq", VCVTPD2UQQ),
    MASKED("cvttps2dq", CVTTPS2DQ),
    MASKED("cvttps2udq", VCVTTPS2UDQ),
    MASKED("cvttps2qq", VCVTTPS2QQ),
    MASKED("cvttps2uqq", VCVTTPS2UQQ),
    MASKED("cvttpd2dq", CVTTPD2DQ),
    MASKED("cvttpd2udq", VCVTTPD2UDQ),
    MASKED("cvttpd2qq", VCVTTPD2QQ),
    MASKED("cvttpd2uqq", VCVTTPD2UQQ),
    MASKED("cvtpd2ps", CVTPD2PS),
    MASKED("cvtps2pd", CVTPS2PD),
    COMPARISON("eq", READS_EQUAL),
    COMPARISON("lt", READS_LESS),
    COMPARISON("le", READS_AT_MOST),
    COMPARISON("gt", READS_NEITHER),
    COMPARISON("ge", READS_NO_CARRY),
    COMPARISON("neq", READS_UNEQUAL),

    {"phminposuw", ONE(PHMINPOSUW), .operands = "w0"},
    {"vpshab", ONE(VPSHAB), .operands = "l0 l1"},
    {"vpshaw", ONE(VPSHAW), .operands = "l0 l1"},
    {"vpshad", ONE(VPSHAD), .operands = "l0 l1"},
    {"vpshaq", ONE(VPSHAQ), .operands = "l0 l1"},
    {"vpshlb", ONE(VPSHLB), .operands = "l0 l1"},
    {"vpshlw", ONE(VPSHLW), .operands = "l0 l1"},
    {"vpshld", ONE(VPSHLD), .operands = "l0 l1"},
    {"vpshlq", ONE(VPSHLQ), .operands = "l0 l1"},
    {"vpmacsww", ONE(VPMACSWW), .operands = "l0 l1 l2"},
    {"vpmacsdd", ONE(VPMACSDD), .operands = "l0 l1 l2"},
    {"vpmacssww", ONE(VPMACSSWW), .operands = "l0 l1 l2"},
    {"vpmacssdd", ONE(VPMACSSDD), .operands = "l0 l1 l2"},
    {"vpmacsdql", ONE(VPMACSDQL), .operands = "l0 l1 l2"},
    {"vpmacsdqh", ONE(VPMACSDQH), .operands = "l0 l1 l2"},
    {"vpmadcswd", ONE(VPMADCSWD), .operands = "l0 l1 l2"},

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

static ZydisMnemonic modelled_mnemonic(const char *name) {
    for (ZydisMnemonic mnemonic = 1; mnemonic <= ZYDIS_MNEMONIC_MAX_VALUE; mnemonic++)
        if (definition_find(mnemonic) && strcmp(ZydisMnemonicGetString(mnemonic), name) == 0)
            return definition_find(mnemonic)->meaning ? mnemonic : ZYDIS_MNEMONIC_INVALID;
    return ZYDIS_MNEMONIC_INVALID;
}

bool x86_mmx_intrinsic(const char *name, unsigned operand_count, X86Intrinsic *intrinsic) {
    char joined[32] = "";
    size_t length = 0;
    bool is_shift = names_include("pslli.* psrli.* psrai.*", name, strlen(name));
    for (const char *at = has_stem(name, "palignr") ? "palignr" : name;
         *at && length + 1 < sizeof joined; at++)
        if (*at != '.' && !(is_shift && *at == 'i'))
            joined[length++] = *at;
    bool has_immediate = names_include("palignr pshufw pextrw pinsrw", joined, length);
    static const char *const operands[2][3] = {{"w0", "w0 w1", ""}, {"", "w0 i0", "w0 w1 i0"}};
    ZydisMnemonic mnemonic = modelled_mnemonic(joined);
    if (!mnemonic || operand_count - 1 >= LENGTH(operands[0]))
        return false;
    *intrinsic = (X86Intrinsic){"",
                                {mnemonic, mnemonic, mnemonic, mnemonic},
                                .operands = operands[has_immediate][operand_count - 1]};
    return *intrinsic->operands;
}
