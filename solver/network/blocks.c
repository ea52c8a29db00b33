// The strategy for wide vectors, whose fast instructions stay within 128 bits: if the 128-bit
// blocks fall into groups that are routed alike, line those groups up side by side and route them
// at once.
#include "solver/network/planner.h"

#include <string.h>

// Lays the vectors of each group's `side` out as one block of the registers of its batch.
static void line_up(const Routing *side, const VectorSet *members, unsigned groups, unsigned blocks,
                    Routing *layout) {
    unsigned block_lanes = side->lanes;
    unsigned size = count_bits(members[0]);
    for (unsigned group = 0; group < groups; group++) {
        for (unsigned member = 0; member < side->outputs; member++) {
            if (!(members[group] >> member & 1))
                continue;
            size_t vector = group / blocks * size + set_rank(members[group], member);
            memcpy(&layout->label[(vector * blocks + group % blocks) * block_lanes],
                   &side->label[(size_t)member * block_lanes], block_lanes * sizeof *side->label);
        }
    }
}

static void try_block_size(Attempt *attempt, unsigned blocks) {
    const Routing *routing = attempt->routing;
    if (routing->lanes < 2 * blocks ||
        MAXIMUM(routing->inputs, routing->outputs) * blocks > NETWORK_MAX_VECTORS)
        return;
    Routing narrow = *routing;
    narrow.lanes /= blocks;
    narrow.inputs *= blocks;
    narrow.outputs *= blocks;
    Component components[NETWORK_MAX_VECTORS];
    VectorSet inputs[NETWORK_MAX_VECTORS] = {0};
    VectorSet outputs[NETWORK_MAX_VECTORS] = {0};
    unsigned groups = routing_components(&narrow, components);
    Routing layouts[2];
    routing_extract(&narrow, components[0], &layouts[0]);
    for (unsigned group = 0; group < groups; group++) {
        routing_extract(&narrow, components[group], &layouts[1]);
        if (groups == 1 || memcmp(&layouts[0], &layouts[1], routing_bytes(&layouts[1])) != 0)
            return;
        inputs[group] = components[group].inputs;
        outputs[group] = components[group].outputs;
    }
    unsigned batches = (groups + blocks - 1) / blocks;
    Routing start;
    routing_start(&narrow, &start);
    routing_blank(routing, batches * count_bits(inputs[0]), &layouts[0]);
    routing_blank(routing, batches * count_bits(outputs[0]), &layouts[1]);
    line_up(&start, inputs, groups, blocks, &layouts[0]);
    line_up(&narrow, outputs, groups, blocks, &layouts[1]);
    attempt_layouts(attempt, layouts, 2, attempt->scope.depth - 1U);
}

void try_blocks(Attempt *attempt) {
    unsigned blocks = type_bytes(attempt->planner->type) / attempt->routing->repeat / 16;
    for (; blocks > 1; blocks /= 2)
        try_block_size(attempt, blocks);
}
