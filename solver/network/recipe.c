// The plain recipe, which needs no search: move each source's share of an output into place with
// zeros around it, and OR the shares. pshufb does the moving, or else a byte shift and an AND.
#include "solver/network/planner.h"

#include "semantics/term/vector.h"

#define M(name) ZYDIS_MNEMONIC_##name

enum { BLOCK = 16, PSHUFB_ZERO = 0x80 };

typedef struct {
    StepBuilder builder;
    unsigned width;
    bool has_pshufb;
    int label[VECTOR_MAX_BYTES]; // of each byte of the output
    uint64_t care, left;         // the bytes that matter, and those that are still to be moved
} OutputRecipe;

static int distance_in_block(const OutputRecipe *recipe, unsigned byte) {
    return recipe->label[byte] % BLOCK - (int)(byte % BLOCK);
}

// The number by which the source's block differs from the byte's own, bit by bit.
static unsigned block_change(const OutputRecipe *recipe, unsigned byte) {
    return ((unsigned)recipe->label[byte] % recipe->width ^ byte) / BLOCK;
}

static int exchange_blocks(const OutputRecipe *recipe, int source, unsigned change) {
    if (change == 0)
        return source;
    if (recipe->width == 32)
        return build_pair(&recipe->builder, M(VPERM2I128), 32, source, source, 1);
    return build_pair(&recipe->builder, M(VSHUFI64X2), 64, source, source,
                      (int)(0xE4 ^ 0x55 * change));
}

// Takes from `left` the bytes that can move together with its first.
static int add_share(OutputRecipe *recipe) {
    unsigned first = (unsigned)__builtin_ctzll(recipe->left), width = recipe->width;
    int source = recipe->label[first] / (int)width, distance = distance_in_block(recipe, first);
    uint8_t picks[VECTOR_MAX_BYTES], keeps[VECTOR_MAX_BYTES];
    bool is_shift = true, needs_clearing = false;
    for (unsigned i = 0; i < width; i++) {
        bool is_taken = recipe->left >> i & 1 && recipe->label[i] / (int)width == source &&
                        block_change(recipe, i) == block_change(recipe, first) &&
                        (recipe->has_pshufb || distance_in_block(recipe, i) == distance);
        picks[i] = (uint8_t)(is_taken ? recipe->label[i] % BLOCK : PSHUFB_ZERO);
        keeps[i] = is_taken ? UINT8_MAX : 0;
        is_shift &= !is_taken || distance_in_block(recipe, i) == distance;
        needs_clearing |=
            !is_taken && recipe->care >> i & 1 && (unsigned)((int)(i % BLOCK) + distance) < BLOCK;
        recipe->left &= ~((uint64_t)is_taken << i);
    }
    const StepBuilder *builder = &recipe->builder;
    int value = exchange_blocks(recipe, source, block_change(recipe, first));
    if (recipe->has_pshufb && !(is_shift && (distance == 0 || !needs_clearing)))
        return build_pair(builder, M(PSHUFB), width, value,
                          build_constant(builder, picks, recipe->care, width), NO_IMMEDIATE);
    value = build_byte_shift(builder, width, value, distance);
    return needs_clearing
               ? build_pair(builder, M(PAND), width, value,
                            build_constant(builder, keeps, recipe->care, width), NO_IMMEDIATE)
               : value;
}

static int add_output(OutputRecipe *recipe, const Mask *mask) {
    unsigned grain = mask->type.lane_bits / 8;
    recipe->care = recipe->left = 0;
    for (unsigned i = 0; i < recipe->width; i++) {
        int lane = mask->lane[i / grain];
        recipe->label[i] = lane < 0 ? lane : (int)((unsigned)lane * grain + i % grain);
        recipe->care |= (uint64_t)(lane != MASK_ANY) << i;
        recipe->left |= (uint64_t)(lane >= 0) << i;
    }
    if (!recipe->left) {
        Step zero = step_of_kind(STEP_ZERO, recipe->width);
        return recipe->care ? build_step(&recipe->builder, &zero) : 0;
    }
    int value = add_share(recipe);
    while (recipe->left && value != NO_STEP)
        value = build_pair(&recipe->builder, M(POR), recipe->width, value, add_share(recipe),
                           NO_IMMEDIATE);
    return value;
}

void try_recipe(Attempt *attempt) {
    Planner *planner = attempt->planner;
    const Routing *routing = attempt->routing;
    Program program;
    OutputRecipe recipe = {planner_builder(planner, &program), .width = type_bytes(planner->type)};
    recipe.has_pshufb = find_form(&planner->rules, M(PSHUFB), recipe.width, 2, NO_SLOT);
    unsigned limit = attempt_cost_limit(attempt);
    bool ok = planner_start(planner, routing->inputs, &program);
    for (; ok && program.output_count < routing->outputs; program.output_count++) {
        Mask mask = routing_mask(routing, program.output_count, planner->type);
        program.output[program.output_count] = add_output(&recipe, &mask);
        ok = program.output[program.output_count] != NO_STEP &&
             program_count(&program, STEP_INSTRUCTION) <= limit;
    }
    budget_spend(&planner->budget, 64 * program.steps.count);
    attempt_offer(attempt, &program, ok);
}
