// Evaluates a run's obligations on seeded inputs, without making terms.
#include "solver/prove/sampler.h"

#include "support/random.h"

// A variable is worth this many nodes, as its value is a term.
enum { VARIABLE_WORK = 8 };

typedef struct {
    Sampler *sampler;
    const Terms *terms;
    TermMap position;
} SampleListing;

SampledNode sampled_node(const Terms *terms, Term term, const TermMap *position) {
    TermNode node = term_node(terms, term);
    SampledNode listed = {.value = node.kind == TERM_VARIABLE ? term : node.value,
                          .kind = node.kind,
                          .width = node.width,
                          .argument_width = (uint8_t)term_width(terms, node.argument[0])};
    for (unsigned i = 0; i < 3; i++)
        listed.argument[i] = term_map_get(position, node.argument[i]);
    return listed;
}

static void list_node(void *context, Term term, TermNode node) {
    (void)node;
    SampleListing *listing = context;
    SampledNode listed = sampled_node(listing->terms, term, &listing->position);
    term_map_set(&listing->position, term, (uint32_t)listing->sampler->nodes.count);
    listing->position.failed |= !ARRAY_PUSH(&listing->sampler->nodes, listed);
}

static uint32_t list_term(SampleListing *listing, Term term) {
    term = term_folded(listing->terms, term);
    term_visit(listing->terms, term, &listing->position, list_node, listing);
    return term_map_get(&listing->position, term);
}

static void list_run(Sampler *sampler, const SymbolicRun *run) {
    Terms *terms = run->terms;
    Term violated = term_constant(terms, 1, 0);
    for (size_t i = 0; i < run->obligations.count; i++) {
        const Obligation *obligation = &run->obligations.items[i];
        if (obligation->wanted != obligation->actual)
            violated = term_or(terms, violated, obligation_violation(terms, obligation, true));
    }
    SampleListing listing = {
        sampler, terms, {.failed = !ARRAY_PUSH(&sampler->nodes, (SampledNode){0})}};
    sampler->assumed =
        list_term(&listing, term_and(terms, run->assumed, term_not(terms, run->doubt)));
    sampler->violated = list_term(&listing, violated);
    if (!listing.position.failed)
        sampler->values = calloc(sampler->nodes.count, sizeof *sampler->values);
    if (!sampler->values)
        terms_lack_memory(terms);
    term_map_free(&listing.position);
}

uint64_t sampled_value(const SampledNode *node, const uint64_t *values) {
    uint64_t a = values[node->argument[0]], b = values[node->argument[1]];
    switch (node->kind) {
    case TERM_CONSTANT:
        return node->value;
    case TERM_APPLY:
        return scramble(scramble(scramble(node->value + a) + b) + values[node->argument[2]]);
    case TERM_EXTRACT:
        return a >> node->value;
    case TERM_CONCAT:
        return a << (node->width - node->argument_width) | b;
    case TERM_ITE:
        return a ? b : values[node->argument[2]];
    case TERM_NOT:
        return ~a;
    default:
        return term_compute(node->kind, node->argument_width, a, b);
    }
}

static uint64_t value_of(Sampler *sampler, const SampledNode *node, Valuation *valuation) {
    if (node->kind == TERM_VARIABLE) {
        sampler->work += VARIABLE_WORK;
        return valuation_or_zero(valuation, (Term)node->value);
    }
    if (node->kind == TERM_APPLY && node->value == SPEC_MEMORY)
        return valuation_memory(valuation, sampler->values[node->argument[0]]);
    return sampled_value(node, sampler->values);
}

bool sampler_next_differs(Sampler *sampler, const SymbolicRun *run, Valuation *valuation) {
    if (sampler->tried == 0)
        list_run(sampler, run);
    valuation_reset(valuation, run, sampler->tried++);
    uint64_t *values = sampler->values;
    for (size_t i = 1; values && i < sampler->nodes.count; i++) {
        const SampledNode *node = &sampler->nodes.items[i];
        values[i] = value_of(sampler, node, valuation) & low_bits(node->width);
    }
    sampler->work += sampler->nodes.count;
    if (!values || terms_failed(run->terms))
        return false;
    bool differs = values[sampler->assumed] && values[sampler->violated];
    sampler->differed += differs;
    sampler->agreed += !differs && values[sampler->assumed];
    return differs;
}

void sampler_free(Sampler *sampler) {
    free(sampler->nodes.items);
    free(sampler->values);
}
