// Enumerates and draws the cases of a sweep.
#include "jobs/sweep/case.h"

#include "jobs/sweep/expression/builder.h"
#include "jobs/sweep/mask_shapes.h"
#include "support/random.h"

uint64_t mask_space(VectorType type, bool zeros) {
    uint64_t count = 1;
    for (unsigned lane = 0; lane < type.lanes; lane++)
        if (__builtin_mul_overflow(count, 2 * type.lanes + 1 + zeros, &count))
            return UINT64_MAX;
    return count;
}

void case_of_rank(SweepCase *sweep_case, VectorType type, bool zeros, uint64_t rank) {
    *sweep_case = (SweepCase){.stage[0].type = type, .stage_count = 1};
    unsigned base = 2 * type.lanes + 1 + zeros;
    for (unsigned lane = type.lanes; lane-- > 0; rank /= base)
        sweep_case->stage[0].lane[lane] = mask_lane_of_digit(type.lanes, rank % base);
}

void case_of_seed(SweepCase *sweep_case, VectorType type, bool zeros, uint64_t seed) {
    *sweep_case = (SweepCase){.stage_count = 1};
    mask_draw(&sweep_case->stage[0], type, zeros, &(Random){seed});
}

static void add_stages(SweepCase *sweep_case, bool zeros, Random *random) {
    sweep_case->stage_count = 2 + random_below(random, CASE_MAX_STAGES - 1);
    for (unsigned stage = 1; stage < sweep_case->stage_count; stage++) {
        VectorType type = sweep_case->stage[0].type;
        if (random_below(random, 2)) {
            unsigned lane_bits = 8U << random_below(random, 4);
            type = (VectorType){ELEMENT_INTEGER, lane_bits, 8 * type_bytes(type) / lane_bits};
        }
        mask_draw(&sweep_case->stage[stage], type, zeros, random);
        sweep_case->other[stage] = random_below(random, 2);
    }
}

void case_add_extras(SweepCase *sweep_case, unsigned extras, bool zeros, uint64_t seed) {
    Random random = {scramble(seed)};
    unsigned added = 0;
    while (extras && !added)
        added = extras & random_next(&random);
    if (added & EXTRA_WRITE_MASKS)
        sweep_case->write_mask = random_below(&random, 2) ? WRITE_MERGING : WRITE_ZEROING;
    while (added & EXTRA_MEMORY && sweep_case->input[0] == OPERAND_REGISTER &&
           sweep_case->input[1] == OPERAND_REGISTER && sweep_case->result == OPERAND_REGISTER) {
        for (unsigned i = 0; i < 2; i++)
            if (random_below(&random, 2))
                sweep_case->input[i] = (OperandPlace)(OPERAND_ALIGNED + random_below(&random, 3));
        if (random_below(&random, 4) == 0)
            sweep_case->result = (OperandPlace)(OPERAND_ALIGNED + random_below(&random, 2));
    }
    if (added & EXTRA_CHAINS)
        add_stages(sweep_case, zeros, &random);
}

uint64_t case_hash(const SweepCase *sweep_case) {
    if (sweep_case->expression)
        return expression_hash(sweep_case->expression);
    uint64_t hash = scramble(sweep_case->input[0] | sweep_case->input[1] << 4 |
                             sweep_case->result << 8 | sweep_case->write_mask << 12);
    for (unsigned stage = 0; stage < sweep_case->stage_count; stage++) {
        const Mask *mask = &sweep_case->stage[stage];
        hash = scramble(hash + (mask->type.lanes << 8 | mask->type.kind << 4) +
                        sweep_case->other[stage]);
        for (unsigned lane = 0; lane < mask->type.lanes; lane++)
            hash = scramble(hash + (uint16_t)mask->lane[lane]);
    }
    return hash;
}

void case_expression(const SweepCase *sweep_case, CaseExpression *expression) {
    if (sweep_case->expression) {
        *expression = *sweep_case->expression;
        return;
    }
    *expression = (CaseExpression){.result = sweep_case->result};
    ExpressionBuilder builder = {.expression = expression};
    VectorType type = sweep_case->stage[0].type;
    NodeIndex input[2];
    for (unsigned i = 0; i < 2; i++)
        input[i] = build_input(&builder, type, sweep_case->input[i]);
    NodeIndex node = build_mask(&builder, &sweep_case->stage[0], input[0], input[1]);
    for (unsigned stage = 1; stage < sweep_case->stage_count; stage++) {
        const Mask *mask = &sweep_case->stage[stage];
        node = build_bitcast(&builder, node, mask->type);
        NodeIndex other = build_bitcast(&builder, input[sweep_case->other[stage]], mask->type);
        node = build_mask(&builder, mask, node, other);
    }
    node = build_bitcast(&builder, node, type);
    if (sweep_case->write_mask != WRITE_ALL)
        build_write_mask(&builder, node,
                         sweep_case->write_mask == WRITE_MERGING
                             ? build_input(&builder, type, OPERAND_REGISTER)
                             : build_splat(&builder, type, 0));
    assert(!builder.failed);
}
