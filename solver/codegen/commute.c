// Finds the mirror images of destructive instructions. The proof of every answer vouches for them.
#include "solver/codegen/commute.h"

#include "semantics/program/step.h"

#define M(name) ZYDIS_MNEMONIC_##name

typedef struct {
    const Program *program;
    const SearchRules *rules;
    const Step *step;
    Commutation *found;
    unsigned count;
} Spellings;

static bool is_private_constant(const Program *program, int value) {
    return program->steps.items[value].kind == STEP_CONSTANT && program_uses(program, value) == 1;
}

// Adds the step with two sources exchanged, for the caller to adjust; NULL if that cannot be.
static Commutation *exchange(Spellings *all, ZydisMnemonic mnemonic, unsigned first,
                             unsigned second) {
    StepSource moved = all->step->source[second];
    if (mnemonic != all->step->mnemonic && rules_exclude(all->rules, mnemonic))
        return NULL;
    if (moved.in_memory) {
        // Loading a constant that is used once costs what folding it does.
        if (moved.broadcast || moved.offset || moved.width != all->step->width ||
            !is_private_constant(all->program, moved.step))
            return NULL;
        moved.in_memory = false;
    }
    Commutation *spelling = &all->found[all->count++];
    *spelling = all->found[0];
    spelling->step.mnemonic = mnemonic;
    spelling->step.source[second] = all->step->source[first];
    spelling->step.source[first] = moved;
    return spelling;
}

static void mirror(Spellings *all, ZydisMnemonic mnemonic, Isa required, int immediate) {
    Commutation *spelling =
        isa_includes(all->program->isa, required) ? exchange(all, mnemonic, 0, 1) : NULL;
    if (spelling) {
        spelling->step.has_immediate = immediate >= 0;
        spelling->step.immediate = (uint8_t)MAXIMUM(immediate, 0);
    }
}

// Exchanges two sources, and makes up for it in the constant that picks between them.
static void mirror_control(Spellings *all, unsigned first, unsigned second, unsigned control,
                           uint64_t flip) {
    int constant = all->step->source[control].step;
    if (!is_private_constant(all->program, constant) ||
        all->program->steps.items[constant].width < all->step->width)
        return;
    Commutation *spelling = exchange(all, all->step->mnemonic, first, second);
    if (spelling) {
        spelling->flipped = constant;
        spelling->flip = flip;
    }
}

// The truth table with its first operand and another exchanged. Operand i is bit 2 - i of a row.
static uint8_t exchanged_table(uint8_t table, unsigned other) {
    unsigned result = 0, both = 4U | 4U >> other;
    for (unsigned row = 0; row < 8; row++) {
        bool differ = (row & both) != 0 && (row & both) != both;
        result |= (table >> (differ ? row ^ both : row) & 1U) << row;
    }
    return (uint8_t)result;
}

static void commute_permute(Spellings *all) {
    static const struct {
        ZydisMnemonic over_table, over_index;
        unsigned lane_bits;
    } pairs[] = {
        {M(VPERMT2B), M(VPERMI2B), 8},    {M(VPERMT2W), M(VPERMI2W), 16},
        {M(VPERMT2D), M(VPERMI2D), 32},   {M(VPERMT2Q), M(VPERMI2Q), 64},
        {M(VPERMT2PS), M(VPERMI2PS), 32}, {M(VPERMT2PD), M(VPERMI2PD), 64},
    };
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        uint64_t each_lane = UINT64_MAX / low_bits(pairs[i].lane_bits);
        if (all->step->mnemonic == pairs[i].over_index)
            exchange(all, pairs[i].over_table, 0, 1);
        if (all->step->mnemonic == pairs[i].over_table) {
            exchange(all, pairs[i].over_index, 0, 1);
            mirror_control(all, 0, 2, 1, each_lane * (8U * all->step->width / pairs[i].lane_bits));
        }
    }
}

static bool is_symmetric(ZydisMnemonic mnemonic) {
    switch (mnemonic) {
    case M(PAND):
    case M(POR):
    case M(PXOR):
    case M(ANDPS):
    case M(ORPS):
    case M(XORPS):
    case M(ANDPD):
    case M(ORPD):
    case M(XORPD):
        return true;
    default:
        return false;
    }
}

void fold_logic_constants(Program *program) {
    for (size_t i = 0; i < program->steps.count; i++) {
        Step *step = &program->steps.items[i];
        StepSource first = step->source[0];
        if (!is_symmetric(step->mnemonic) || step->source[1].in_memory)
            continue;
        if (is_private_constant(program, first.step)) {
            step->source[0] = step->source[1];
            step->source[1] = first;
        }
        step->source[1].in_memory = is_private_constant(program, step->source[1].step);
    }
}

static void commute(Spellings *all) {
    const Step *step = all->step;
    if (is_symmetric(step->mnemonic))
        exchange(all, step->mnemonic, 0, 1);
    switch (step->mnemonic) {
    case M(BLENDPD):
        mirror(all, step->mnemonic, 0, ~step->immediate & 0x3);
        break;
    case M(BLENDPS):
        mirror(all, step->mnemonic, 0, ~step->immediate & 0xF);
        break;
    case M(PBLENDW):
        mirror(all, step->mnemonic, 0, ~step->immediate & 0xFF);
        break;
    case M(BLENDVPS):
    case M(BLENDVPD):
    case M(PBLENDVB):
        mirror_control(all, 0, 1, 2, UINT64_MAX);
        break;
    case M(MOVSS):
        mirror(all, M(BLENDPS), ISA_SSE41, 0xE);
        break;
    case M(MOVSD):
        mirror(all, M(SHUFPD), ISA_SSE2, 2);
        break;
    case M(SHUFPD):
        if ((step->immediate & 3) == 2)
            mirror(all, M(MOVSD), ISA_SSE2, -1);
        break;
    case M(UNPCKHPD):
        mirror(all, M(MOVHLPS), ISA_SSE, -1);
        break;
    case M(MOVHLPS):
        mirror(all, M(UNPCKHPD), ISA_SSE2, -1);
        break;
    case M(VPTERNLOGD):
    case M(VPTERNLOGQ):
        for (unsigned other = 1; other < 3; other++) {
            Commutation *spelling = exchange(all, step->mnemonic, 0, other);
            if (spelling)
                spelling->step.immediate = exchanged_table(step->immediate, other);
        }
        break;
    default:
        commute_permute(all);
    }
}

// A merging move is a blend that need not overwrite either side.
static void unmerge(Spellings *all) {
    static const ZydisMnemonic blends[][2] = {
        {M(VMOVDQU8), M(VPBLENDMB)},  {M(VMOVDQU16), M(VPBLENDMW)}, {M(VMOVDQA32), M(VPBLENDMD)},
        {M(VMOVDQU32), M(VPBLENDMD)}, {M(VMOVDQA64), M(VPBLENDMQ)}, {M(VMOVDQU64), M(VPBLENDMQ)},
        {M(VMOVAPS), M(VBLENDMPS)},   {M(VMOVUPS), M(VBLENDMPS)},   {M(VMOVAPD), M(VBLENDMPD)},
        {M(VMOVUPD), M(VBLENDMPD)},
    };
    for (size_t i = 0; i < LENGTH(blends); i++) {
        if (all->step->mnemonic != blends[i][0] || rules_exclude(all->rules, blends[i][1]))
            continue;
        all->found[all->count] = all->found[0];
        Step *blend = &all->found[all->count++].step;
        blend->mnemonic = blends[i][1];
        blend->source[1] = blend->source[0];
        blend->source[0] = (StepSource){.step = blend->merge, .width = blend->width};
        blend->source_count = 2;
        blend->merge = NO_STEP;
    }
}

unsigned step_spellings(const Program *program, int step, const SearchRules *rules,
                        Commutation spellings[MAX_SPELLINGS]) {
    Spellings all = {program, rules, &program->steps.items[step], spellings, 1};
    spellings[0] = (Commutation){.step = *all.step, .flipped = NO_STEP};
    if (all.step->merge != NO_STEP)
        unmerge(&all);
    else if (all.step->overwrites_first)
        commute(&all);
    return all.count;
}

void spelling_apply(const Commutation *spelling, Program *program, int step) {
    program->steps.items[step] = spelling->step;
    if (spelling->flipped == NO_STEP)
        return;
    Step *constant = &program->steps.items[spelling->flipped];
    for (unsigned i = 0; i < constant->width; i++)
        constant->bytes[i] ^= (uint8_t)(spelling->flip >> i % 8 * 8);
}
