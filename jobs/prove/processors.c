// tzcnt and lzcnt are encoded as `rep bsf` and `rep bsr`, which is how they run where their
// extensions are missing. Compilers rely on that, so outside --isa the code must be right either
// way.
#include "jobs/prove/processors.h"

#include <string.h>

static void name_processor(Proof *proof, Isa lacking) {
    size_t length = strlen(proof->reason);
    if (proof->verdict == VERDICT_TIMEOUT || proof_failed(proof))
        return;
    snprintf(proof->reason + length, sizeof proof->reason - length, "; %s",
             lacking == ISA_BMI ? "tzcnt needs bmi, and otherwise runs as bsf"
             : lacking == ISA_LZCNT
                 ? "lzcnt needs lzcnt, and otherwise runs as bsr"
                 : "tzcnt needs bmi and lzcnt needs lzcnt, or they run as bsf and bsr");
}

static bool is_settled(const Proof *proof) {
    return proof->verdict == VERDICT_REFUTED || proof->verdict == VERDICT_TIMEOUT ||
           proof_failed(proof);
}

// A reference is not held to --isa, so it may be meant only for the newer processor, or for both.
static Isa prove_lacking(ProcessorProver *prove, void *context, Isa lacking, bool has_reference,
                         Proof *proof) {
    Isa open = prove(context, lacking, 0, proof);
    if (!has_reference || proof->verdict == VERDICT_PROVED || proof_failed(proof))
        return open;
    Proof alike;
    open |= prove(context, lacking, lacking, &alike);
    bool stands = alike.verdict == VERDICT_REFUTED;
    proof_free(stands ? &alike : proof);
    if (!stands)
        *proof = alike;
    return open;
}

void processors_prove(ProcessorProver *prove, void *context, bool has_reference, Proof *proof) {
    static const Isa older[] = {ISA_BMI, ISA_LZCNT, ISA_BMI | ISA_LZCNT};
    Isa open = prove(context, 0, 0, proof);
    for (size_t i = 0; i < LENGTH(older) && !is_settled(proof); i++) {
        if (older[i] & ~open)
            continue;
        Proof other;
        open |= prove_lacking(prove, context, older[i], has_reference, &other);
        if (is_settled(&other) ||
            (other.verdict != VERDICT_PROVED && proof->verdict == VERDICT_PROVED)) {
            name_processor(&other, older[i]);
            proof_free(proof);
            *proof = other;
        } else {
            proof->assumptions |= other.assumptions;
            proof_free(&other);
        }
    }
}
