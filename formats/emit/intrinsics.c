// Names intrinsics from a table of patterns.
#include "formats/emit/intrinsics.h"

#include "semantics/program/step.h"
#include "support/text.h"

#include <stdio.h>
#include <string.h>

// A row applies only to steps with all of its conditions.
enum {
    YMM = 1 << 0, // by the widest operand
    BELOW_ZMM = 1 << 1,
    UNMASKED = 1 << 2,
    MEMORY = 1 << 3,
};

// The first row that fits wins. A mnemonic goes without its leading v. In it and in the call,
//
//     ?   is a lane letter (b, w, d, q), and then its bits
//     *   is ps, pd or a lane letter, and then ps, pd or epi and its bits
//
// and in the call,
//
//     ~   is si128, si256 or si512
//     #x  is the immediate, which a step has if and only if its row does: #d in decimal,
//         #l cut to a bit for each lane, #n to a lane's number, #b to a block's, #r to a bit's,
//         #2 and #6 to that many bits; #i is a second immediate
//     $L  is the last source
//
// A call that starts with a hole is that value itself, as is an unmasked mov_. A NULL call
// leaves the instruction to inline assembly.
typedef struct {
    const char *mnemonic, *call;
    unsigned conditions;
} IntrinsicRow;

static const IntrinsicRow rows[] = {
    {"movdqa", "$0", UNMASKED},
    {"movdqu", "$0", UNMASKED},
    {"mova*", "mov_*($0)", 0},
    {"movu*", "mov_*($0)", 0},
    {"movdqu8", "mov_epi8($0)", 0},
    {"movdqu16", "mov_epi16($0)", 0},
    {"movdqa32", "mov_epi32($0)", 0},
    {"movdqu32", "mov_epi32($0)", 0},
    {"movdqa64", "mov_epi64($0)", 0},
    {"movdqu64", "mov_epi64($0)", 0},
    {"movzx", "cvtsi128_si32($0)", MEMORY},
    {"movd", "$L", MEMORY},
    {"movq", "$L", MEMORY},
    {"movss", "$L", MEMORY | UNMASKED},
    {"movsd", "$L", MEMORY | UNMASKED},
    {"movss", NULL, MEMORY},
    {"movsd", NULL, MEMORY},
    {"movq", "move_epi64($0)", 0},
    {"movss", "move_ss($0, $1)", 0},
    {"movsd", "move_sd($0, $1)", 0},
    {"movlhps", "movelh_ps($0, $1)", 0},
    {"movhlps", "movehl_ps($0, $1)", 0},
    {"movlps", "shuffle_ps($1, $0, 0xe4)", 0},
    {"movhps", "movelh_ps($0, $1)", 0},
    {"movlpd", "move_sd($0, $1)", 0},
    {"movhpd", "unpacklo_pd($0, $1)", 0},
    {"movddup", "movedup_pd($0)", 0},
    {"movshdup", "movehdup_ps($0)", 0},
    {"movsldup", "moveldup_ps($0)", 0},

    {"shufps", "shuffle_ps($0, $1, #x)", 0},
    {"shufpd", "shuffle_pd($0, $1, #l)", 0},
    {"pshufd", "shuffle_epi32($0, #x)", BELOW_ZMM | UNMASKED},
    {"pshufd", "shuffle_epi32($0, (_MM_PERM_ENUM)#x)", 0},
    {"pshuflw", "shufflelo_epi16($0, #x)", 0},
    {"pshufhw", "shufflehi_epi16($0, #x)", 0},
    {"pshufb", "shuffle_epi8($0, $1)", 0},
    {"unpckl*", "unpacklo_*($0, $1)", 0},
    {"unpckh*", "unpackhi_*($0, $1)", 0},
    {"punpcklqdq", "unpacklo_epi64($0, $1)", 0},
    {"punpckhqdq", "unpackhi_epi64($0, $1)", 0},
    {"punpckl*?", "unpacklo_*($0, $1)", 0},
    {"punpckh*?", "unpackhi_*($0, $1)", 0},
    {"palignr", "alignr_epi8($0, $1, #d)", 0},
    {"align*", "alignr_*($0, $1, #n)", 0},

    {"blend*", "blend_*($0, $1, #l)", 0},
    {"pblend*", "blend_*($0, $1, #l)", 0},
    {"blendv*", "blendv_*($0, $1, $2)", 0},
    {"pblendv*", "blendv_*($0, $1, $2)", 0},
    {"blendm*", "$1", UNMASKED},
    {"pblendm*", "$1", UNMASKED},
    {"blendm*", "blend_*($0, $1)", 0},
    {"pblendm*", "blend_*($0, $1)", 0},
    {"insertps", "insert_ps($0, $1, #6)", MEMORY},
    {"insertps", "insert_ps($0, $1, #x)", 0},
    {"pinsrq", "insert_epi64($0, _mm_cvtsi128_si64($1), #b)", MEMORY},
    {"pinsr*", "insert_*($0, _mm_cvtsi128_si32($1), #b)", MEMORY},

    {"pinsr*", "insert_*($0, $1, #n)", 0},
    {"pextr*", "extract_*($0, #n)", 0},

    {"permilps", "permute_ps($0, #x)", 0},
    {"permilpd", "permute_pd($0, #l)", 0},
    {"permil*", "permutevar_*($0, @1)", 0},
    {"permil2*", "permute2_*($0, $1, @2, #2)", 0},
    {"pperm", "perm_epi8($0, $1, $2)", 0},
    {"perm2f128", "permute2f128_ps($0, $1, #x)", 0},
    {"perm2i128", "permute2x128_si256($0, $1, #x)", 0},
    {"permps", "permutevar8x32_ps($1, @0)", YMM | UNMASKED},
    {"permd", "permutevar8x32_epi32($1, $0)", YMM | UNMASKED},
    {"perm*", "permute4x64_*($0, #x)", YMM | UNMASKED},
    {"perm*", "permutex_*($0, #x)", 0},
    {"perm*", "permutexvar_*(@0, $1)", 0},
    {"permt2*", "permutex2var_*($0, @1, $2)", 0},
    {"permi2*", "permutex2var_*($1, @0, $2)", 0},
    {"pmultishiftqb", "multishift_epi64_epi8($0, $1)", 0},

#define BLOCKS(shape, suffix)                                                                      \
    {"insert" shape, "insert" shape "($0, $1, #b)", 0},                                            \
        {"extract" shape, "extract" shape "_" suffix "($0, #b)", 0},                               \
        {"broadcast" shape, "broadcast_" shape "($0)", 0},                                         \
        {"shuf" shape, "shuffle_" shape "($0, $1, #2)", YMM}, {                                    \
        "shuf" shape, "shuffle_" shape "($0, $1, #x)", 0                                           \
    }
    BLOCKS("f32x4", "ps"),
    BLOCKS("f32x8", "ps"),
    BLOCKS("f64x2", "pd"),
    BLOCKS("f64x4", "pd"),
    BLOCKS("i32x4", "epi32"),
    BLOCKS("i32x8", "epi32"),
    BLOCKS("i64x2", "epi64"),
    BLOCKS("i64x4", "epi64"),
    {"insertf128", "insertf128_ps($0, $1, #b)", 0},
    {"inserti128", "inserti128_si256($0, $1, #b)", 0},
    {"extractf128", "extractf128_ps($0, #b)", 0},
    {"extracti128", "extracti128_si256($0, #b)", 0},
    {"broadcastf128", "set_m128($0, $0)", 0},
    {"broadcasti128", "broadcastsi128_si256($0)", 0},
    {"broadcastf32x2", "broadcast_f32x2($0)", 0},
    {"broadcasti32x2", "broadcast_i32x2($0)", 0},
    {"broadcastss", "set1_ps(_mm_cvtss_f32($0))", MEMORY | UNMASKED},
    {"broadcastsd", "set1_pd(_mm_cvtsd_f64($0))", MEMORY | UNMASKED},
    {"broadcastss", "broadcastss_ps($0)", 0},
    {"broadcastsd", "broadcastsd_pd($0)", 0},
    {"pbroadcastb", "broadcastb_epi8($0)", 0},
    {"pbroadcastw", "broadcastw_epi16($0)", 0},
    {"pbroadcastd", "broadcastd_epi32($0)", 0},
    {"pbroadcastq", "broadcastq_epi64($0)", 0},

#define LOGIC(name, call)                                                                          \
    {"p" name, call "_~($0, $1)", 0}, {"p" name "*", call "_~($0, $1)", UNMASKED},                 \
        {"p" name "*", call "_*($0, $1)", 0}, {                                                    \
        name "*", call "_*($0, $1)", 0                                                             \
    }
    LOGIC("and", "and"),
    LOGIC("andn", "andnot"),
    LOGIC("or", "or"),
    LOGIC("xor", "xor"),
    {"pcmov", "cmov_~($0, $1, $2)", 0},
    {"pternlog*", "ternarylogic_*($0, $1, $2, #x)", 0},

#define SHIFT(name)                                                                                \
    {"p" name "*", name "i_*($0, #d)", 0}, {"p" name "*", name "_*($0, $1)", 0}, {                 \
        "p" name "v*", name "v_*($0, $1)", 0                                                       \
    }
    SHIFT("sll"),
    SHIFT("srl"),
    SHIFT("sra"),
    {"pslldq", "slli_~($0, #d)", BELOW_ZMM},
    {"psrldq", "srli_~($0, #d)", BELOW_ZMM},
    {"pslldq", "bslli_epi128($0, #d)", 0},
    {"psrldq", "bsrli_epi128($0, #d)", 0},
    {"prol*", "rol_*($0, #d)", 0},
    {"pror*", "ror_*($0, #d)", 0},
    {"prolv*", "rolv_*($0, $1)", 0},
    {"prorv*", "rorv_*($0, $1)", 0},
    {"prot*", "roti_*($0, #r)", 0},
    {"prot*", "rot_*($0, $1)", 0},
    {"pshl*", "shl_*($0, $1)", 0},
    {"psha*", "sha_*($0, $1)", 0},
    {"pshld*", "shldi_*($0, $1, #r)", 0},
    {"pshrd*", "shrdi_*($0, $1, #r)", 0},
    {"pshldv*", "shldv_*($0, $1, $2)", 0},
    {"pshrdv*", NULL, 0}, // clang 14 miscompiles it where a constant count is zero
    {"extrq", "extracti_si64($0, #d, #i)", 0},
    {"extrq", "extract_si64($0, $1)", 0},
    {"insertq", "inserti_si64($0, $1, #d, #i)", 0},
    {"insertq", "insert_si64($0, $1)", 0},

    {"pmullw", "mullo_epi16($0, $1)", 0},
    {"pmulhw", "mulhi_epi16($0, $1)", 0},
    {"pmulhuw", "mulhi_epu16($0, $1)", 0},
    {"pmuludq", "mul_epu32($0, $1)", 0},
    {"pmaddwd", "madd_epi16($0, $1)", 0},
    {"psign*", "sign_*($0, $1)", 0},

    {"packss*?", "packs_*($0, $1)", 0},
    {"packus*?", "packus_*($0, $1)", 0},
    {"pmovzx?*", "cvtepu?_*($0)", UNMASKED},
    {"pmovzx?*", NULL, MEMORY}, // crashes gcc 12
    {"pmovzx?*", "cvtepu?_*($0)", 0},
    {"pmovsx?*", "cvtepi?_*($0)", UNMASKED},
    {"pmovsx?*", NULL, MEMORY}, // likewise
    {"pmovsx?*", "cvtepi?_*($0)", 0},
    {"pmov?*", "cvtepi?_*($0)", 0},
    {"pmovs?*", "cvtsepi?_*($0)", 0},
    {"pmovus?*", "cvtusepi?_*($0)", 0},
    {"compress*", "$0", UNMASKED},
    {"pcompress*", "$0", UNMASKED},
    {"expand*", "$0", UNMASKED},
    {"pexpand*", "$0", UNMASKED},
    {"compress*", "compress_*($0)", 0},
    {"pcompress*", "compress_*($0)", 0},
    {"expand*", "expand_*($0)", 0},
    {"pexpand*", "expand_*($0)", 0},
};

// A step, and what a row's wildcards stood for.
typedef struct {
    const Step *step;
    unsigned width, conditions;
    unsigned letter_bits, lane_bits;
    bool is_float;
} Match;

const char *intrinsic_prefix(unsigned width) {
    return width > 32 ? "_mm512" : width > 16 ? "_mm256" : "_mm";
}

static bool match_name(const char *pattern, const char *name, Match *match) {
    static const char letters[] = "bwdq";
    match->is_float = step_domain(match->step) != DOMAIN_INTEGER;
    match->lane_bits = step_domain(match->step) == DOMAIN_DOUBLE ? 64 : 32;
    for (; *pattern && *name; pattern++, name++) {
        const char *letter = strchr(letters, *name);
        if (*pattern == '*' && name[0] == 'p' && (name[1] == 's' || name[1] == 'd'))
            name++;
        else if (*pattern == '*' && letter)
            match->lane_bits = 8U << (letter - letters);
        else if (*pattern == '?' && letter)
            match->letter_bits = 8U << (letter - letters);
        else if (*pattern != *name)
            return false;
    }
    return !*pattern && !*name;
}

static const IntrinsicRow *find_row(Match *match) {
    const char *name = ZydisMnemonicGetString(match->step->mnemonic);
    for (const IntrinsicRow *row = rows; row < rows + LENGTH(rows); row++)
        if (!(row->conditions & ~match->conditions) &&
            (row->call && strchr(row->call, '#')) == match->step->has_immediate &&
            match_name(row->mnemonic, name + (name[0] == 'v'), match))
            return row;
    return NULL;
}

// Compilers refuse bits that the instruction ignores.
static unsigned immediate_value(const Match *match, char style) {
    const Step *step = match->step;
    unsigned lanes = 8 * match->width / match->lane_bits;
    unsigned block = MINIMUM(step->width, step->source[step->source_count - 1].width);
    switch (style) {
    case 'l':
        return step->immediate & low_bits(lanes);
    case 'n':
        return step->immediate % lanes;
    case 'r':
        return step->immediate % match->lane_bits;
    case 'b':
        return step->immediate % (match->width / block);
    case 'i':
        return step->second_immediate;
    case '2':
    case '6':
        return step->immediate & low_bits((unsigned)(style - '0'));
    default:
        return step->immediate;
    }
}

// Puts the write mask among the arguments, at the separator that ends `argument` of them.
static const char *mask_arguments(const Step *step, unsigned argument) {
    bool over_index = mnemonic_role(step->mnemonic) == ROLE_INDEX_FIRST;
    if (step->write_mask == NO_STEP)
        return "";
    if (step->merge == NO_STEP)
        return argument == 0 ? "$k, " : "";
    if (!step->overwrites_first)
        return argument == 0 ? "$m, $k, " : "";
    return argument == 1U + over_index ? "$k, " : "";
}

static const char *mask_infix(const Step *step) {
    if (step->write_mask == NO_STEP)
        return "";
    if (step_zeroes(step))
        return "maskz_";
    return mnemonic_role(step->mnemonic) == ROLE_INDEX_FIRST ? "mask2_" : "mask_";
}

static void expand(const Match *match, const char *pattern, char call[INTRINSIC_TEXT_SIZE]) {
    const Step *step = match->step;
    char *at = call;
    unsigned argument = 0;
#define APPEND(...) (at += snprintf(at, (size_t)(call + INTRINSIC_TEXT_SIZE - at), __VA_ARGS__))
    if (*pattern != '$')
        APPEND("%s_%s", intrinsic_prefix(match->width), mask_infix(step));
    for (; *pattern; pattern++) {
        if (*pattern == '*' && match->is_float) {
            APPEND(match->lane_bits == 64 ? "pd" : "ps");
        } else if (*pattern == '*') {
            APPEND("epi%u", match->lane_bits);
        } else if (*pattern == '?') {
            APPEND("%u", match->letter_bits);
        } else if (*pattern == '~') {
            APPEND("si%u", 8 * match->width);
        } else if (*pattern == 'L') {
            APPEND("%d", step->source_count - 1);
        } else if (*pattern == '#') {
            pattern++;
            APPEND(strchr("xl6", *pattern) ? "0x%02x" : "%u", immediate_value(match, *pattern));
        } else if ((*pattern == '(' && argument == 0) || *pattern == ' ') {
            APPEND("%c%s", *pattern, mask_arguments(step, argument++));
        } else {
            APPEND("%c", *pattern);
        }
    }
#undef APPEND
}

bool intrinsic_call(const Step *step, char call[INTRINSIC_TEXT_SIZE], unsigned *mask_lanes) {
    Match match = {step, step->width, .conditions = step->write_mask == NO_STEP ? UNMASKED : 0};
    for (unsigned i = 0; i < step->source_count; i++) {
        match.width = MAXIMUM(match.width, step->source[i].width);
        match.conditions |= step->source[i].in_memory ? MEMORY : 0;
    }
    match.conditions |= (match.width == 32 ? YMM : 0) | (match.width < 64 ? BELOW_ZMM : 0);
    const IntrinsicRow *row = find_row(&match);
    if (!row || !row->call)
        return false;
    // A truncation has as many lanes as its source.
    bool truncates = mnemonic_role(step->mnemonic) == ROLE_NARROW;
    *mask_lanes =
        truncates && match.letter_bits ? 8 * match.width / match.letter_bits : step_lanes(step);
    bool is_plain_move = match.conditions & UNMASKED && starts_with(row->call, "mov_");
    expand(&match, is_plain_move ? "$0" : row->call, call);
    return true;
}
