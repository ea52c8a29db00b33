// Fuzzes the readers of --assume, --place and --scratch, and applies what they accept to a
// function. Each line of the input is the value of whichever option takes it.
#include "formats/text/fact_text.h"
#include "formats/text/place_text.h"
#include "formats/text/scan.h"
#include "formats/text/signature.h"
#include "semantics/override/apply.h"
#include "semantics/spec/exploration.h"
#include "tests/fuzz/target.h"

static const char SIGNATURE[] = "v8i32(i32 n, i64 s, i8 c, ptr p, v8i16 v, v8f32 w, float x)";

static bool has_value(ValueSet values, int64_t value) {
    return values.low <= value && value <= values.high &&
           ((uint64_t)value - (uint64_t)values.low) % values.step == 0;
}

static bool meets_facts(const Facts *facts, const char *name, unsigned position, int64_t value) {
    for (size_t i = 0; i < facts->count; i++)
        if (fact_names(&facts->items[i], name, position) &&
            !has_value(facts->items[i].values, value))
            return false;
    return true;
}

// A proof covers just the values that meet all the facts. Mistakes show at the ends of the ranges.
static void check_values(const Facts *facts, const SpecParameter *parameter, unsigned position) {
    for (size_t i = 0; i <= facts->count; i++) {
        ValueSet near = i < facts->count ? facts->items[i].values : parameter->values;
        const uint64_t ends[] = {(uint64_t)near.low, (uint64_t)near.high};
        const uint64_t distances[] = {0, 1, -1ULL, near.step, -near.step};
        for (size_t k = 0; k < LENGTH(ends) * LENGTH(distances); k++) {
            int64_t value = (int64_t)(ends[k % 2] + distances[k / 2]);
            assert(has_value(parameter->values, value) ==
                   meets_facts(facts, parameter->name, position, value));
        }
    }
}

static bool share_a_register(const Piece *a, const Piece *b) {
    return a->place == b->place && a->number == b->number && a->place != PLACE_STACK &&
           a->place != PLACE_BUFFER;
}

static void check_places(const Overrides *overrides, const Spec *spec) {
    Placement placement = {0};
    Error error;
    if (abi_place(spec, ABI_LLVM, ISA_SSE | ISA_SSE2 | ISA_AVX, &placement, &error) &&
        overrides_apply(overrides, spec, false, &placement, &error)) {
        const Piece *pieces = placement.arguments.items;
        for (size_t i = 0; i < placement.arguments.count; i++)
            for (size_t k = 0; k < i; k++)
                assert(pieces[i].value == pieces[k].value ||
                       !share_a_register(&pieces[i], &pieces[k]));
    }
    placement_free(&placement);
}

static void apply(const Facts *facts, const Overrides *overrides) {
    Terms *terms = terms_new();
    Exploration exploration = {.facts = facts};
    Spec spec;
    Error error;
    spec_init(&spec, terms);
    spec.exploration = &exploration;
    if (signature_parse(SIGNATURE, &spec, &error)) {
        for (unsigned i = 0; i < spec.parameters.count; i++)
            if (spec.parameters.items[i].values.step)
                check_values(facts, &spec.parameters.items[i], i);
        check_places(overrides, &spec);
    }
    spec_free(&spec);
    exploration_free(&exploration);
    terms_free(terms);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_string(data, size), *rest = text;
    Facts facts = {0};
    Overrides overrides = {0};
    Error error;
    for (const char *line; (line = take_line(&rest));)
        if (!facts_parse(line, &facts, &error) && !overrides_parse_place(line, &overrides, &error))
            overrides_parse_scratch(line, &overrides, &error);
    if (facts.count > 0 || overrides_exist(&overrides))
        apply(&facts, &overrides);
    free(overrides.places.items);
    free(facts.items);
    free(text);
    return 0;
}
