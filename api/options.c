// The public library's options, which are read as the tools read theirs.
#include "api/context.h"

#include "formats/text/fact_text.h"
#include "formats/text/place_text.h"

#include <string.h>

vshuf_options *vshuf_options_new(void) {
    return calloc(1, sizeof(vshuf_options));
}

void vshuf_options_free(vshuf_options *options) {
    if (!options)
        return;
    free(options->synthesis.surroundings.overrides.places.items);
    free(options->excluded.items);
    free(options->facts.items);
    free(options);
}

static bool is(const char *text, const char *word) {
    return strcmp(text, word) == 0;
}

static bool set_cost(Objective *objective, const char *value, Error *error) {
    objective->kind = is(value, "latency")      ? OBJECTIVE_LATENCY
                      : is(value, "throughput") ? OBJECTIVE_THROUGHPUT
                                                : OBJECTIVE_OPS;
    return objective->kind != OBJECTIVE_OPS || is(value, "ops") ||
           FAIL(error, ERROR_INPUT, "cost is ops, latency or throughput, not '%.80s'", value);
}

static bool set(vshuf_options *options, const char *name, const char *value, Error *error) {
    SearchRules *rules = &options->synthesis.rules;
    Objective *objective = &options->synthesis.objective;
    Surroundings *around = &options->synthesis.surroundings;
    bool *flag = is(name, "fragment")         ? &around->is_fragment
                 : is(name, "no-constants")   ? &rules->no_constants
                 : is(name, "free-constants") ? &rules->free_constants
                                              : NULL;
    if (flag && value)
        return FAIL(error, ERROR_INPUT, "%s is a flag, so its value is NULL", name);
    if (flag) {
        *flag = true;
        return !rules->no_constants || !rules->free_constants ||
               FAIL(error, ERROR_INPUT, "no-constants and free-constants contradict each other");
    }
    if (!value)
        return FAIL(error, ERROR_INPUT, "'%.80s' is no flag; vshuf.h lists the options", name);
    if (is(name, "isa"))
        return isa_parse(value, &rules->isa, error);
    if (is(name, "target"))
        return target_parse(value, &around->target, error);
    if (is(name, "convention"))
        return overrides_parse_convention(value, &around->overrides, error);
    if (is(name, "place"))
        return overrides_parse_place(value, &around->overrides, error);
    if (is(name, "scratch"))
        return overrides_parse_scratch(value, &around->overrides, error);
    if (is(name, "assume"))
        return facts_parse(value, &options->facts, error);
    if (is(name, "cost"))
        return set_cost(objective, value, error);
    if (is(name, "cpu"))
        return (objective->cpu = cpu_find(value, error)) &&
               isa_parse(value, &options->cpu_isa, error);
    if (is(name, "exclude"))
        return rules_parse_excluded(value, &options->excluded, error);
    return FAIL(error, ERROR_INPUT, "'%.80s' is no option; vshuf.h lists them", name);
}

vshuf_status vshuf_options_set(vshuf_context *context, vshuf_options *options, const char *name,
                               const char *value) {
    if (!CONTEXT_REQUIRE(context, options) || !CONTEXT_REQUIRE(context, name))
        return context_status(context, false);
    vshuf_options before = *options;
    bool done = set(options, name, value, &context->error);
    if (!done) {
        // The arrays may have moved, so only their counts go back.
        before.synthesis.surroundings.overrides = options->synthesis.surroundings.overrides;
        options->synthesis = before.synthesis;
        options->cpu_isa = before.cpu_isa;
        options->excluded.count = before.excluded.count;
        options->facts.count = before.facts.count;
    }
    return context_status(context, done);
}
