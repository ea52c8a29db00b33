// Makes several write masks from one move, by shifting it: a shift costs 1, and a move 2.
#include "semantics/program/step.h"

#include "support/bits.h"

ZydisMnemonic write_mask_shift(Isa isa) {
    return isa & ISA_AVX512BW ? ZYDIS_MNEMONIC_KSHIFTRQ : ZYDIS_MNEMONIC_KSHIFTRW;
}

// How many of a mask's bits its users read.
static unsigned bits_read(const Program *program, int mask) {
    unsigned bits = 0;
    for (size_t i = (size_t)mask + 1; i < program->steps.count; i++)
        if (program->steps.items[i].write_mask == mask)
            bits = MAXIMUM(bits, step_lanes(&program->steps.items[i]));
    return bits;
}

void program_derive_write_masks(Program *program) {
    unsigned room = program->isa & ISA_AVX512BW ? 64 : 16, filled = 0;
    Step *steps = program->steps.items;
    int base = NO_STEP;
    for (int i = 0; i < (int)program->steps.count; i++) {
        if (steps[i].kind != STEP_WRITE_MASK || steps[i].mnemonic)
            continue;
        unsigned bits = bits_read(program, i), shift = 1;
        uint64_t value = steps[i].value & low_bits(bits);
        while (shift < filled &&
               (steps[base].value >> shift ^ value) & low_bits(MINIMUM(filled - shift, bits)))
            shift++;
        if (base == NO_STEP || shift + bits > room) {
            base = i;
            filled = bits;
            steps[i].value = value;
            continue;
        }
        steps[base].value |= value << shift;
        filled = MAXIMUM(filled, shift + bits);
        steps[i].mnemonic = write_mask_shift(program->isa);
        steps[i].source[steps[i].source_count++] = (StepSource){base, .width = sizeof value};
        steps[i].has_immediate = true;
        steps[i].immediate = (uint8_t)shift;
    }
    for (size_t i = 0; i < program->steps.count; i++)
        if (steps[i].kind == STEP_WRITE_MASK && steps[i].has_immediate)
            steps[i].value = steps[steps[i].source[0].step].value >> steps[i].immediate;
}
