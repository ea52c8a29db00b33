// Pairs inner terms by their values on samples, and merges those that are proved equal.
//
// This goes from the inputs up, so each question is about one step, with all below it shared. Such
// questions are small, and recur from lane to lane and from function to function.
#include "solver/prove/equal_parts.h"

#include "support/random.h"

enum { MOST_PARTS = 1500, SAMPLES = 96 };

void equal_parts_free(EqualParts *parts) {
    term_map_free(&parts->position);
    free(parts->nodes.items);
    free(parts->parts.items);
}

// Position 0 stands for an absent argument. Gives up on a large term before it has walked it.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than MOST_PARTS
static bool list_part(EqualParts *parts, const Terms *terms, Term term) {
    if (term == NO_TERM || term_map_get(&parts->position, term))
        return true;
    TermNode node = term_node(terms, term);
    for (unsigned i = 0; i < 3; i++)
        if (node.depth > MOST_PARTS || !list_part(parts, terms, node.argument[i]))
            return false;
    if (parts->parts.count == MOST_PARTS)
        return false;
    term_map_set(&parts->position, term, (uint32_t)parts->parts.count);
    parts->nodes.items[parts->nodes.count++] = sampled_node(terms, term, &parts->position);
    parts->parts.items[parts->parts.count++] = (ComparedPart){term, .merged = term};
    if (parts->position.failed)
        terms_lack_memory(terms);
    return !parts->position.failed;
}

// Lanes may have any width, so the extremes are made byte by byte. In some samples all inputs are
// nearly the same, for the sake of comparisons.
static uint64_t sample_of(uint64_t variable, unsigned sample) {
    static const uint8_t edges[] = {0, 0, 0, 0xFF, 0xFF, 0x80, 0x7F, 1};
    Random random = {scramble(sample % 8 == 7 ? sample : variable * SAMPLES + sample)};
    uint64_t value = random_next(&random), choices = random_next(&random);
    for (unsigned low = 0; sample % 4 != 0 && low < 64; low += 8)
        if (choices >> low & 3)
            value = (value & ~((uint64_t)0xFF << low)) | (uint64_t)edges[choices >> (low + 2) & 7]
                                                             << low;
    return value;
}

static void sign_parts(EqualParts *parts) {
    uint64_t values[MOST_PARTS] = {0};
    for (unsigned sample = 0; sample < SAMPLES; sample++)
        for (size_t i = 1; i < parts->nodes.count; i++) {
            const SampledNode *node = &parts->nodes.items[i];
            ComparedPart *part = &parts->parts.items[i];
            uint64_t value = node->kind == TERM_VARIABLE ? sample_of(node->value, sample)
                                                         : sampled_value(node, values);
            value &= low_bits(node->width);
            part->varies |= sample > 0 && value != values[i];
            part->signature = scramble(part->signature + value + node->width);
            values[i] = value;
        }
}

Term equal_parts_merge(EqualParts *parts, Terms *terms, Demand demand, EqualityJudge *judge,
                       void *context) {
    term_map_clear(&parts->position);
    if (!ARRAY_RESERVE(&parts->nodes, MOST_PARTS) || !ARRAY_RESERVE(&parts->parts, MOST_PARTS)) {
        terms_lack_memory(terms);
        return demand.actual;
    }
    parts->nodes.count = parts->parts.count = 1;
    ComparedPart *all = parts->parts.items;
    all[0] = (ComparedPart){0};
    if (!list_part(parts, terms, demand.wanted))
        return demand.actual;
    size_t wanted = parts->parts.count;
    if (!list_part(parts, terms, demand.actual))
        return demand.actual;
    sign_parts(parts);
    for (size_t i = wanted; i < parts->parts.count; i++) {
        TermNode node = term_node(terms, all[i].term);
        if (node.argument[0] == NO_TERM)
            continue;
        Term argument[3];
        for (unsigned j = 0; j < 3; j++)
            argument[j] = all[parts->nodes.items[i].argument[j]].merged;
        Term merged = all[i].merged = term_folded(terms, term_rebuild(terms, node, argument));
        uint32_t position = term_map_get(&parts->position, merged);
        if (!all[i].varies || (position > 0 && position < wanted))
            continue;
        size_t twin = 1;
        while (twin < wanted && (all[twin].signature != all[i].signature ||
                                 parts->nodes.items[twin].width != node.width))
            twin++;
        if (twin < wanted && judge(context, all[twin].term, merged))
            all[i].merged = all[twin].term;
    }
    return all[term_map_get(&parts->position, demand.actual)].merged;
}
