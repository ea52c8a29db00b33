// The processor guards whole pages, so buffers lie against the start of one or the end in turn.
#include "tests/jobs/loop_trial.h"

#include "emu/native/native.h"

#include <inttypes.h>
#include <string.h>

enum { PAGE = 4096, SPAN_LOW = -128, SPAN_HIGH = 896, FRAME_BYTES = 2048, OVERLAP_REACH = 20 };

#define RUN_SECONDS 0.05

const LoopKernel loop_kernels[LOOP_KERNELS] = {
    {"f_swizzle", 4, 4, 36, false, false},
    {"f_reverse", 1, 1, 70, false, false},
    {"f_widen", 2, 1, 50, false, true},
    {"f_clamp", 1, 2, 40, false, false},
    {"f_threshold", 1, 1, 40, false, true},
    {"f_average", 1, 2, 40, false, false},
    {"f_sum", 0, 1, 70, false, false},
    {"f_search", 0, 1, 20, true, false},
    {"f_tail", 1, 1, 70, false, true},
    {"f_padded", 1, 1, 50, false, false},
    {"f_rotate", 1, 1, 50, false, false},
    {"f_copy_and_fill", 2, 1, 70, false, false},
    {"f_move", 1, 1, 40, false, true},
    {"f_calls", 2, 2, 12, false, true},
    {"f_switch_on_count", 1, 1, 24, false, false},
    {"f_switch_on_data", 1, 1, 6, false, false},
    {"f_transpose", 4, 1, 36, true, false},
    {"f_flip", 1, 1, 36, true, false},
};

LoopTrial loop_trial_draw(const LoopKernel *kernel, Random *random) {
    LoopTrial trial = {.kernel = kernel, .stride = {48, 240, random_below(random, 2) ? 16 : 1}};
    trial.may_overlap = kernel->may_overlap && random_below(random, 4) == 0;
    trial.has_spans = kernel->needs_spans || (!trial.may_overlap && random_below(random, 2));
    trial.is_aligned = trial.has_spans && random_below(random, 2);
    trial.has_small_bytes = !trial.may_overlap && random_below(random, 8) == 0;
    int64_t last = (int64_t)random_below(random, trial.may_overlap ? 5 : kernel->longest) + 1;
    int64_t count = random_below(random, 16) ? 1 + (int64_t)random_below(random, 3) : 12;
    trial.n = (ValueSet){MAXIMUM(last - count + 1, 0), last, 1};
    if (random_below(random, 4) == 0)
        trial.stride.low = trial.stride.high = 48 + (int64_t)random_below(random, 100);
    char *end = trial.facts;
    end += sprintf(
        end, "n in %" PRId64 "..%" PRId64 "; stride in %" PRId64 "..%" PRId64 " step %" PRIu64,
        trial.n.low, trial.n.high, trial.stride.low, trial.stride.high, trial.stride.step);
    if (trial.has_spans)
        end += sprintf(end, "; dst writable %d..%d; src readable %d..%d", SPAN_LOW, SPAN_HIGH,
                       SPAN_LOW, SPAN_HIGH);
    sprintf(end, "%s%s", trial.is_aligned ? "; dst align 32; src align 32" : "",
            trial.has_small_bytes ? "; src[u8] in 0..127" : "");
    return trial;
}

static bool is_among(ValueSet values, int64_t value) {
    return value >= values.low && value <= values.high &&
           (uint64_t)(value - values.low) % values.step == 0;
}

bool loop_trial_covers(const LoopTrial *trial, const TestInput *input) {
    const uint64_t *general = input->general;
    uint64_t distance = MINIMUM(general[RDI] - general[RSI], general[RSI] - general[RDI]);
    return is_among(trial->n, (int32_t)general[RDX]) &&
           is_among(trial->stride, (int64_t)general[RCX]) &&
           (!trial->is_aligned || (general[RDI] | general[RSI]) % 32 == 0) &&
           (trial->may_overlap || distance >= SPAN_HIGH - SPAN_LOW);
}

static int64_t draw_value(ValueSet values, uint64_t position) {
    return values.low + (int64_t)(position % (value_set_last(values) + 1) * values.step);
}

// Returns the pointer. Above 4 GiB, one that is cut to 32 bits shows.
static uint64_t add_buffer(const LoopTrial *trial, State *state, unsigned number, uint64_t size,
                           Random *random) {
    size = trial->has_spans ? SPAN_HIGH - SPAN_LOW : size;
    const uint64_t offsets[] = {0, PAGE - size,
                                random_below(random, 64) * (trial->is_aligned ? 32 : 1)};
    uint64_t start =
        0x200000000000 + ((uint64_t)number << 33) + offsets[random_below(random, LENGTH(offsets))];
    if (!state_add_region(state, start, size))
        abort();
    return trial->has_spans ? start - SPAN_LOW : start;
}

static void fill_buffers(const LoopTrial *trial, State *state, Random *random) {
    static const uint8_t limits[] = {0, 0, 0xFF, 0xFF, 1, 0x7F, 0x80, 0xFE};
    uint64_t style = random_below(random, 3);
    for (size_t i = 1; i < state->regions.count; i++)
        for (uint64_t at = 0; at < state->regions.items[i].size; at++) {
            uint8_t *byte = &state->regions.items[i].bytes[at];
            if (style == 1 || (style == 2 && *byte >= 128))
                *byte = limits[*byte % LENGTH(limits)];
            if (trial->has_small_bytes && i == 2)
                *byte &= 0x7F;
        }
}

static void prepare(const LoopTrial *trial, State *state, size_t number, Random *random) {
    uint64_t n = (uint64_t)draw_value(trial->n, number), *general = state->registers.general;
    if (!state_add_stack(state, FRAME_BYTES))
        abort();
    uint64_t dst, src;
    if (trial->may_overlap && random_below(random, 4)) {
        dst = src = STATE_BUFFERS + PAGE / 2;
        dst += random_below(random, 2 * OVERLAP_REACH) - OVERLAP_REACH;
        if (!state_add_region(state, src - 256, 512))
            abort();
    } else {
        dst = add_buffer(trial, state, 0, n * trial->kernel->dst_bytes, random);
        src = add_buffer(trial, state, 1, n * trial->kernel->src_bytes, random);
    }
    state_randomize(state, random);
    fill_buffers(trial, state, random);
    general[RDI] = dst;
    general[RSI] = src;
    general[RDX] = general[RDX] << 32 | n;
    general[RCX] = (uint64_t)draw_value(trial->stride, random_next(random));
}

static bool ends_alike(const State *a, const State *b) {
    static const unsigned kept[] = {RSP, RBX, RBP, R12, R13, R14, R15};
    bool alike = (uint32_t)a->registers.general[RAX] == (uint32_t)b->registers.general[RAX];
    for (size_t i = 0; i < LENGTH(kept); i++)
        alike &= a->registers.general[kept[i]] == b->registers.general[kept[i]];
    for (size_t i = 0; i < a->regions.count; i++) {
        uint64_t own = i == 0 ? FRAME_BYTES : 0;
        alike &= memcmp(a->regions.items[i].bytes + own, b->regions.items[i].bytes + own,
                        a->regions.items[i].size - own) == 0;
    }
    return alike;
}

static bool run_kernel(const LoopTrial *trial, const Image *image, State *states, Error *faults,
                       size_t runs) {
    NativeCode code = {image, image_symbol(image, trial->kernel->name)->address, RUN_SECONDS,
                       false};
    return native_run_code(&code, states, faults, runs, &(Error){0});
}

LoopOutcome loop_trial_run(const LoopTrial *trial, const Image *reference, const Image *code,
                           size_t runs, Random *random) {
    State *wanted = calloc(2 * runs, sizeof *wanted), *actual = wanted + runs;
    Error *faults = calloc(runs, sizeof *faults);
    if (!wanted || !faults)
        abort();
    for (size_t i = 0; i < runs; i++) {
        prepare(trial, &wanted[i], i, random);
        if (!state_copy(&actual[i], &wanted[i]))
            abort();
    }
    bool ran = run_kernel(trial, reference, wanted, faults, runs);
    for (size_t i = 0; i < runs; i++)
        ran &= faults[i].kind == ERROR_NONE;
    LoopOutcome outcome =
        ran && run_kernel(trial, code, actual, faults, runs) ? RUNS_RIGHT : RUNS_NOT;
    for (size_t i = 0; i < runs && outcome == RUNS_RIGHT; i++)
        if (faults[i].kind == ERROR_TIMEOUT)
            outcome = RUNS_ENDLESSLY;
        else if (faults[i].kind != ERROR_NONE || !ends_alike(&wanted[i], &actual[i]))
            outcome = RUNS_WRONG;
    for (size_t i = 0; i < 2 * runs; i++)
        state_free(&wanted[i]);
    free(wanted);
    free(faults);
    return outcome;
}
