// The strategy for any routing: split each output into two parts, pack parts with the same sources
// into shared registers, and repeat on those until every register has at most two sources.
#include "solver/network/planner.h"

#include <math.h>

typedef enum {
    SPLIT_SOURCES, // the lower half of the output's sources, and the rest
    SPLIT_HALVES,
    SPLIT_ALTERNATE,
    SPLIT_IN_PLACE, // what one input already has in its lane, so that the last step is a blend
    SPLIT_MERGING,  // three ways: the last step also keeps a source that rests in its lanes
} OutputSplit;

// Where a part's elements wait; each choice suits other instructions.
typedef enum {
    PLACE_FINAL,     // the next step is a blend
    PLACE_SOURCE,    // this step is a blend
    PLACE_BY_SOURCE, // a half for each source, as shufps fills them
    PLACE_PACKED,    // side by side, for an unpack to take
    PLACEMENTS,
} PartPlacement;

typedef struct {
    Planner *planner;
    Program *program; // NULL just counts the masks that take an instruction
    unsigned *masks;
    unsigned limit; // on the program's cost
    unsigned ceiling;
    bool shared;
    PartPlacement placement;
} Gather;

typedef uint64_t LaneSet;

static int label_at(const Routing *routing, unsigned output, unsigned lane) {
    return routing->label[output * routing->lanes + lane];
}

static VectorSet lower_half(VectorSet set) {
    VectorSet rest = set;
    for (unsigned i = 0; i < (count_bits(set) + 1) / 2; i++)
        rest &= rest - 1;
    return set & ~rest;
}

static LaneSet lanes_in_place(const Routing *routing, unsigned output) {
    LaneSet by_source[NETWORK_MAX_VECTORS] = {0};
    LaneSet best = 0;
    for (unsigned lane = 0; lane < routing->lanes; lane++) {
        int label = label_at(routing, output, lane);
        if (label < 0 || (unsigned)label % routing->lanes != lane)
            continue;
        LaneSet *lanes = &by_source[label / routing->lanes];
        *lanes |= (LaneSet)1 << lane;
        best = count_bits(*lanes) > count_bits(best) ? *lanes : best;
    }
    return best;
}

static VectorSet part_sources(const Routing *routing, unsigned output, LaneSet lanes) {
    VectorSet sources = 0;
    for (unsigned lane = 0; lane < routing->lanes; lane++)
        if (lanes >> lane & 1 && label_at(routing, output, lane) >= 0)
            sources |= (VectorSet)1 << label_at(routing, output, lane) / routing->lanes;
    return sources;
}

static LaneSet lanes_from(const Routing *routing, unsigned output, VectorSet sources) {
    LaneSet lanes = 0;
    for (unsigned lane = 0; lane < routing->lanes; lane++) {
        int label = label_at(routing, output, lane);
        if (label >= 0 && sources >> label / routing->lanes & 1)
            lanes |= (LaneSet)1 << lane;
    }
    return lanes;
}

static LaneSet first_part(const Routing *routing, unsigned output, OutputSplit split) {
    if (split == SPLIT_IN_PLACE)
        return lanes_in_place(routing, output);
    VectorSet sources = routing_sources(routing, output);
    if (count_bits(sources) <= 2)
        split = SPLIT_SOURCES;
    if (split != SPLIT_SOURCES) {
        LaneSet lanes =
            split == SPLIT_HALVES ? ((LaneSet)1 << routing->lanes / 2) - 1 : 0x5555555555555555U;
        if (part_sources(routing, output, lanes) != sources &&
            part_sources(routing, output, ~lanes) != sources)
            return lanes;
    }
    return lanes_from(routing, output, lower_half(sources));
}

// The lanes from `first` to before `end` are those that the placement accepts.
typedef struct {
    unsigned first, end;
} LaneSpan;

static LaneSpan span_of(PartPlacement placement, unsigned lanes, unsigned lane, int label,
                        VectorSet sources) {
    if (placement == PLACE_FINAL)
        return (LaneSpan){lane, lane + 1};
    if (placement == PLACE_SOURCE)
        return (LaneSpan){(unsigned)label % lanes, (unsigned)label % lanes + 1};
    if (placement == PLACE_PACKED)
        return (LaneSpan){0, lanes};
    return lower_half(sources) >> (unsigned)label / lanes & 1 ? (LaneSpan){0, lanes / 2}
                                                              : (LaneSpan){lanes / 2, lanes};
}

typedef struct {
    const Routing *routing;
    Routing below, above; // the inputs to the registers, and those to the outputs
} Level;

// Puts a part in a register of `below`, if all of it fits.
static bool place_part(Level *level, unsigned output, LaneSet part, unsigned target,
                       PartPlacement placement) {
    unsigned lanes = level->routing->lanes;
    VectorSet sources = part_sources(level->routing, output, part);
    int16_t held[MASK_MAX_LANES];
    for (unsigned lane = 0; lane < lanes; lane++)
        held[lane] = level->below.label[target * lanes + lane];
    for (unsigned lane = 0; lane < lanes; lane++) {
        int label = label_at(level->routing, output, lane);
        if (!(part >> lane & 1) || label < 0)
            continue;
        LaneSpan span = span_of(placement, lanes, lane, label, sources);
        while (span.first < span.end && held[span.first] != MASK_ANY && held[span.first] != label)
            span.first++;
        if (span.first == span.end)
            return false;
        held[span.first] = (int16_t)label;
        level->above.label[output * lanes + lane] = (int16_t)(target * lanes + span.first);
    }
    for (unsigned lane = 0; lane < lanes; lane++)
        level->below.label[target * lanes + lane] = held[lane];
    return true;
}

static void add_part(Level *level, unsigned output, LaneSet part, PartPlacement placement) {
    VectorSet sources = part_sources(level->routing, output, part);
    if (!sources)
        return;
    Routing *below = &level->below;
    for (unsigned target = 0; target < below->outputs; target++) {
        VectorSet held = routing_sources(below, target);
        bool related = count_bits(sources) > 1 || placement == PLACE_SOURCE
                           ? held == sources
                           : count_bits(held | sources) <= 2 && !lanes_in_place(below, target);
        if (related && place_part(level, output, part, target, placement))
            return;
    }
    unsigned target = below->outputs++;
    if (!place_part(level, output, part, target, placement))
        place_part(level, output, part, target, PLACE_FINAL);
}

// Of four sources, the two that do not share a half with the resting one are gathered first.
static void split_for_merging(const Gather *gather, Level *level, unsigned output) {
    const Routing *routing = level->routing;
    VectorSet sources = routing_sources(routing, output), gathered = 0;
    if (count_bits(sources) == 4)
        gathered = lower_half(sources) >> routing_resting_source(routing, output) & 1
                       ? sources & ~lower_half(sources)
                       : lower_half(sources);
    FOR_EACH_BIT(source, sources & ~gathered) {
        add_part(level, output, lanes_from(routing, output, (VectorSet)1 << source), PLACE_SOURCE);
    }
    add_part(level, output, lanes_from(routing, output, gathered), gather->placement);
}

// A part with one source stays in it, except for one that must move ahead of a blend.
static void split_outputs(const Gather *gather, OutputSplit split, Level *level) {
    const Routing *routing = level->routing;
    routing_blank(routing, (2 + (split == SPLIT_MERGING)) * routing->outputs, &level->below);
    level->below.outputs = 0;
    level->above = *routing;
    for (unsigned output = 0; output < routing->outputs; output++) {
        if (split == SPLIT_MERGING) {
            split_for_merging(gather, level, output);
            continue;
        }
        LaneSet first = first_part(routing, output, split);
        for (int second = 0; second < 2; second++) {
            LaneSet part = second ? ~first : first;
            bool stays = split == SPLIT_IN_PLACE
                             ? !second
                             : count_bits(part_sources(routing, output, part)) == 1;
            bool moves_home = !stays && split == SPLIT_IN_PLACE;
            add_part(level, output, part,
                     stays        ? PLACE_SOURCE
                     : moves_home ? PLACE_FINAL
                                  : gather->placement);
        }
    }
    level->above.inputs = level->below.outputs;
}

static unsigned most_sources(const Routing *routing) {
    unsigned most = 0;
    for (unsigned output = 0; output < routing->outputs; output++)
        most = MAXIMUM(most, count_bits(routing_sources(routing, output)));
    return most;
}

static unsigned count_constants(const Gather *gather) {
    return gather->planner->rules.free_constants ? 0
                                                 : program_count(gather->program, STEP_CONSTANT);
}

static bool add_masks(const Gather *gather, const Routing *routing, const int *inputs,
                      int *outputs) {
    for (unsigned output = 0; output < routing->outputs; output++) {
        VectorSet sources = routing_sources(routing, output);
        if (count_bits(sources) > 2) {
            ++*gather->masks;
            if (gather->program && !planner_add_merged(gather->planner, routing, output, inputs,
                                                       &outputs[output], gather->program))
                return false;
            continue;
        }
        int own[2] = {inputs[0], inputs[0]};
        for (unsigned input = 0; input < routing->inputs; input++)
            if (sources >> input & 1)
                own[set_rank(sources, input)] = inputs[input];
        Routing mask;
        routing_extract(routing, (Component){sources, (VectorSet)1 << output}, &mask);
        routing_simplify(&mask);
        *gather->masks += !routing_is_copy(&mask);
        if (!gather->program)
            continue;
        if (program_cost(gather->program, true) + count_constants(gather) > gather->limit ||
            !planner_add_mask(gather->planner, &mask, gather->ceiling, gather->shared, own,
                              &outputs[output], gather->program))
            return false;
    }
    return true;
}

static bool add_levels(const Gather *gather, const Routing *routing, OutputSplit split,
                       const int *inputs, int *outputs) {
    if (split != SPLIT_IN_PLACE && most_sources(routing) <= 2)
        return add_masks(gather, routing, inputs, outputs);
    Level level = {.routing = routing};
    if (2 * routing->outputs > NETWORK_MAX_VECTORS) {
        unsigned half = routing->outputs / 2;
        Routing *part = &level.below;
        for (unsigned first = 0; first < routing->outputs; first += part->outputs) {
            routing_blank(routing, first ? routing->outputs - half : half, part);
            for (unsigned i = 0; i < routing_size(part); i++)
                part->label[i] = routing->label[first * routing->lanes + i];
            if (!add_levels(gather, part, split, inputs, outputs + first))
                return false;
        }
        return true;
    }
    split_outputs(gather, split, &level);
    budget_spend(&gather->planner->budget, (uint64_t)routing_size(routing) * routing->outputs);
    int middle[NETWORK_MAX_VECTORS] = {inputs[0]};
    return add_levels(gather, &level.below, split >= SPLIT_IN_PLACE ? SPLIT_SOURCES : split, inputs,
                      middle) &&
           add_masks(gather, &level.above, middle, outputs);
}

static void try_rule(Attempt *attempt, OutputSplit split, PartPlacement placement) {
    const SearchRules *rules = &attempt->planner->rules;
    int inputs[NETWORK_MAX_VECTORS];
    list_inputs(inputs);
    unsigned masks = 0;
    unsigned limit = attempt_cost_limit(attempt);
    int outputs[NETWORK_MAX_VECTORS];
    Gather counting = {.planner = attempt->planner, .masks = &masks, .placement = placement};
    add_levels(&counting, attempt->routing, split, inputs, outputs);
    if (masks > limit)
        return;
    for (int shared = 0; shared < 2; shared++) {
        Program program;
        Gather gather = {attempt->planner,       &program, &masks,   limit,
                         attempt->scope.ceiling, shared,   placement};
        bool ok = planner_start(attempt->planner, attempt->routing->inputs, &program) &&
                  add_levels(&gather, attempt->routing, split, inputs, program.output);
        program.output_count = attempt->routing->outputs;
        attempt_offer(attempt, &program, ok);
        if (!ok || rules->no_constants || rules->free_constants || !attempt_is_open(attempt))
            return;
    }
}

void try_merging(Attempt *attempt) {
    const Routing *routing = attempt->routing;
    if (!rules_allow_write_masks(&attempt->planner->rules) || most_sources(routing) <= 2 ||
        most_sources(routing) > 4 || 3 * routing->outputs > NETWORK_MAX_VECTORS)
        return;
    for (unsigned output = 0; output < routing->outputs; output++)
        if (routing_resting_source(routing, output) < 0)
            return;
    for (PartPlacement placement = 0; placement < PLACEMENTS; placement++)
        try_rule(attempt, SPLIT_MERGING, placement);
}

void try_gathering(Attempt *attempt) {
    if (attempt->scope.ceiling == 0 || attempt->price == INFINITY || attempt_is_open(attempt))
        try_rule(attempt, SPLIT_SOURCES, PLACE_FINAL);
    if (attempt->scope.ceiling == 0)
        return;
    // Two blends after one shared shuffle spare the shuffle port, and can beat two slow masks.
    if (attempt->routing->outputs > 1 && attempt->price < INFINITY && attempt_is_open(attempt))
        try_rule(attempt, SPLIT_IN_PLACE, PLACE_FINAL);
    // The other placements pay off in small networks.
    if (most_sources(attempt->routing) <= 2 ||
        (attempt->routing->lanes > 8 && attempt->routing->outputs > 8))
        return;
    for (OutputSplit split = 0; split < SPLIT_IN_PLACE; split++)
        for (PartPlacement placement = split ? 0 : 1; placement < PLACEMENTS; placement++)
            if (attempt_is_open(attempt))
                try_rule(attempt, split, placement);
}
