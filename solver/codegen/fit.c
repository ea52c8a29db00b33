// Adapts the rules of a search, and what it finds, to a Linkage.
#include "solver/codegen/fit.h"

#include "solver/codegen/commute.h"
#include "solver/codegen/frame.h"

#define M(name) ZYDIS_MNEMONIC_##name

// Only a legacy instruction needs its memory operand aligned.
unsigned fit_memory(const Linkage *linkage, Isa isa) {
    return linkage->in_memory & (isa & ISA_AVX ? ~0U : ~linkage->unaligned) & FIT_MEMORY;
}

unsigned fit_restrictions(const Linkage *linkage, Isa isa) {
    Program bare = {.isa = isa, .input_count = 2};
    Scratch free = frame_scratch(&bare, linkage);
    return (isa & ISA_AVX || free.vectors & 1 ? 0 : FIT_NO_SELECTOR) |
           (free.generals ? 0 : FIT_NO_GENERALS) |
           (isa & ISA_AVX512F && !free.masks ? FIT_NO_WRITE_MASKS : 0);
}

bool fit_rules(const SearchRules *rules, unsigned fit, SearchRules *fitted) {
    static const struct {
        Fit when;
        ZydisMnemonic mnemonic;
    } unusable[] = {{FIT_NO_SELECTOR, M(BLENDVPS)},
                    {FIT_NO_SELECTOR, M(BLENDVPD)},
                    {FIT_NO_SELECTOR, M(PBLENDVB)},
                    {FIT_NO_GENERALS, M(PEXTRB)},
                    {FIT_NO_GENERALS, M(PEXTRW)}};
    ZydisMnemonic *excluded = calloc(rules->excluded_count + LENGTH(unusable), sizeof *excluded);
    *fitted = *rules;
    fitted->excluded = excluded;
    if (!excluded)
        return false;
    for (size_t i = 0; i < rules->excluded_count; i++)
        excluded[i] = rules->excluded[i];
    for (size_t i = 0; i < LENGTH(unusable); i++)
        if (fit & unusable[i].when)
            excluded[fitted->excluded_count++] = unusable[i].mnemonic;
    fitted->memory_inputs |= fit & FIT_MEMORY;
    fitted->no_write_masks |= (fit & FIT_NO_WRITE_MASKS) != 0;
    return true;
}

static void allow_any_address(Step *step, unsigned unaligned) {
    static const ZydisMnemonic twins[][2] = {{M(VMOVAPS), M(VMOVUPS)},
                                             {M(VMOVAPD), M(VMOVUPD)},
                                             {M(VMOVDQA), M(VMOVDQU)},
                                             {M(VMOVDQA32), M(VMOVDQU32)},
                                             {M(VMOVDQA64), M(VMOVDQU64)}};
    for (unsigned k = 0; k < step->source_count; k++) {
        StepSource source = step->source[k];
        bool is_unaligned = source.in_memory && source.step < 32 && unaligned >> source.step & 1;
        for (size_t i = 0; is_unaligned && i < LENGTH(twins); i++)
            if (step->mnemonic == twins[i][0])
                step->mnemonic = twins[i][1];
    }
}

bool fit_routine(const Program *program, const SearchRules *rules, const Linkage *linkage,
                 Routine *routine, Error *error) {
    Program fitted;
    *routine = (Routine){0};
    if (!program_copy(&fitted, program))
        return FAIL_OUT_OF_MEMORY(error);
    fitted.memory_inputs |= linkage->in_memory;
    for (size_t i = 0; i < fitted.steps.count; i++)
        allow_any_address(&fitted.steps.items[i], linkage->unaligned);
    fold_logic_constants(&fitted);
    bool ok = allocate_linked(&fitted, rules, linkage, routine, error);
    if (ok)
        routine->marshalling += program_cost(&fitted, false) - program_cost(program, false);
    program_free(&fitted);
    return ok;
}
