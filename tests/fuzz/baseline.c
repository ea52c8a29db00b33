// Fuzzes the baseline reader: whatever it accepts must take an update, and read back with it.
#include "formats/report/baseline.h"
#include "tests/fuzz/target.h"

static bool survives_update(Baseline *baseline) {
    Baseline *newer = baseline_new();
    Baseline *again = NULL;
    Buffer text = {0};
    Error error;
    Outcome outcome = {0};
    if (baseline_record(newer, "k.ll", "f", (Outcome){VERDICT_REFUTED, 7}) &&
        baseline_merge(baseline, newer) && baseline_text(baseline, &text))
        again = baseline_parse("fuzz", text.data, text.size, &error);
    bool found = again && baseline_find(again, "k.ll", "f", &outcome);
    json_decref(again);
    json_decref(newer);
    buffer_free(&text);
    return found && outcome.verdict == VERDICT_REFUTED && outcome.cost == 7;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Error error;
    Baseline *baseline = baseline_parse("fuzz", (const char *)data, size, &error);
    if (baseline && !survives_update(baseline))
        abort();
    json_decref(baseline);
    return 0;
}
