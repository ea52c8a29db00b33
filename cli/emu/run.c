// vshuf-emu run: runs the code, and prints registers and memory.
#include "cli/emu/emu.h"

#include "cli/emu/start.h"
#include "emu/model/emulate.h"
#include "emu/native/native.h"
#include "formats/text/escape.h"
#include "semantics/code/stepper.h"

#include <string.h>

enum { TRACE_COLUMN = 40, ROW_BYTES = 32, MAX_ROWS = 64 };

static LaneFormat format_of(const EmuRun *run, const ShownPlace *shown, LaneFormat fallback) {
    if (shown->place.format.bits)
        return shown->place.format;
    LaneFormat format = run->format.bits ? run->format : fallback;
    bool is_scalar = shown->size <= 8 && (!shown->place.in_memory || format.bits > 8 * shown->size);
    return is_scalar ? (LaneFormat){LANES_UNSIGNED, 8 * (unsigned)shown->size, 1} : format;
}

// The lanes between commas, with ? where the value is undefined. NULL when memory runs out.
static char *lanes_of(const EmuRun *run, const State *state, const ShownPlace *shown) {
    Registers values = state->registers, gaps = state->undefined;
    const Region *region = state_region_at(state, shown->address);
    unsigned size;
    uint64_t offset = shown->place.in_memory ? shown->address - region->address : 0;
    const uint8_t *bytes =
        shown->place.in_memory ? region->bytes : registers_find(&values, shown->place.base, &size);
    const uint8_t *undefined = shown->place.in_memory
                                   ? region->undefined
                                   : registers_find(&gaps, shown->place.base, &size);
    X87Stack x87 = state->x87, x87_gaps = state->undefined_x87;
    if (x87_find(&x87, shown->place.base)) {
        bytes = x87_find(&x87, shown->place.base);
        undefined = x87_find(&x87_gaps, shown->place.base);
    }
    LaneFormat format = format_of(run, shown, (LaneFormat){LANES_UNSIGNED, 32, 0});
    char *text = calloc(shown->size + 1, LANE_TEXT_SIZE), *end = text;
    for (size_t i = 0; text && i < shown->size; i += format.bits / 8) {
        end = stpcpy(end, i ? ",?" : "?") - 1;
        if (!memchr(undefined + offset + i, UINT8_MAX, format.bits / 8))
            lane_text(format, bytes + offset + i, end);
        end += strlen(end);
    }
    return text;
}

// NULL when memory runs out.
static json_t *values_json(const EmuRun *run, const State *state, const ShownPlace *shown,
                           size_t count) {
    json_t *values = json_array();
    for (size_t i = 0; i < count && values; i++) {
        char *lanes = lanes_of(run, state, &shown[i]);
        if (json_array_append_new(
                values, json_pack("{ss ss}", "place", shown[i].place.name, "lanes", lanes)) != 0) {
            json_decref(values);
            values = NULL;
        }
        free(lanes);
    }
    return values;
}

static bool print_values(const EmuRun *run, const State *state, const ShownPlace *shown,
                         size_t count, const char *before, const char *after, Error *error) {
    for (size_t i = 0; i < count; i++) {
        char *lanes = lanes_of(run, state, &shown[i]);
        if (!lanes)
            return FAIL_OUT_OF_MEMORY(error);
        printf("%s%s = %s%s", before, shown[i].place.name, lanes, after);
        free(lanes);
    }
    return true;
}

// Memory is named after what pointed into its region at entry.
static bool name_memory(const EmuRun *run, ShownPlace *shown) {
    const Region *region = state_region_at(&run->start, shown->address);
    for (unsigned i = 0; i < START_POINTERS && region; i++) {
        uint64_t pointer = start_pointer(run, i);
        if (state_region_at(&run->start, pointer) != region ||
            !state_memory(&run->start, shown->address, shown->size))
            continue;
        shown->place = start_place(run, i, (int64_t)(shown->address - pointer));
        return true;
    }
    return false;
}

static bool describe_output(const EmuRun *run, const ZydisDecodedOperand *operand,
                            uint64_t stored_to, ShownPlace *shown) {
    *shown = (ShownPlace){.address = stored_to, .size = operand->size / 8};
    if (!(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
        return false;
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER && machine_has_register(operand->reg.value)) {
        shown->place = place_of_register(operand->reg.value);
        shown->size = place_register_size(&shown->place);
    } else if (!operand_is_access(operand) || !name_memory(run, shown)) {
        return false;
    }
    bool is_float = operand->element_type == ZYDIS_ELEMENT_TYPE_FLOAT32 ||
                    operand->element_type == ZYDIS_ELEMENT_TYPE_FLOAT64;
    unsigned bits =
        operand->element_size >= 8 && operand->element_size <= 64 ? operand->element_size : 32;
    LaneFormat own = {is_float ? LANES_FLOAT : LANES_UNSIGNED, bits, 0};
    bool is_one_integer = !is_float && bits == 8 * shown->size;
    shown->place.format = is_one_integer ? own : format_of(run, shown, own);
    return true;
}

static bool same_storage(const ShownPlace *a, const ShownPlace *b) {
    if (a->place.in_memory || b->place.in_memory)
        return a->place.in_memory == b->place.in_memory && a->address == b->address;
    Registers registers;
    unsigned size;
    return registers_find(&registers, a->place.base, &size) ==
           registers_find(&registers, b->place.base, &size);
}

static bool is_of_stack(const Place *place) {
    return !place->slot && (place->base == ZYDIS_REGISTER_RSP || place->base == ZYDIS_REGISTER_ESP);
}

static bool remember(EmuRun *run, const ShownPlace *shown) {
    ShownList *written = &run->written;
    if (shown->place.in_memory && run->has_looped)
        return true;
    for (size_t i = 0; i < written->count; i++)
        if (same_storage(&written->items[i], shown)) {
            written->items[i] = *shown;
            return true;
        }
    return is_of_stack(&shown->place) || ARRAY_PUSH(written, *shown);
}

static bool trace(EmuRun *run, const Instruction *instruction, const State *state,
                  uint64_t stored_to, Error *error) {
    ShownPlace outputs[ZYDIS_MAX_OPERAND_COUNT];
    size_t count = 0;
    for (unsigned i = 0; i < instruction->decoded.operand_count; i++)
        if (describe_output(run, &instruction->operands[i], stored_to, &outputs[count]) &&
            !remember(run, &outputs[count++]))
            return FAIL_OUT_OF_MEMORY(error);
    if (!run->options->trace)
        return true;
    char text[INSTRUCTION_TEXT_SIZE];
    instruction_source_text(run->image, instruction, text);
    if (run->options->json)
        return cli_print_json(json_pack("{so so}", "instruction", escape_json(text), "values",
                                        values_json(run, state, outputs, count)),
                              error);
    printf("%-*s", count ? TRACE_COLUMN : 0, text);
    bool printed = print_values(run, state, outputs, count, "  ", "", error);
    putchar('\n');
    return printed;
}

static void on_step(void *context, const Instruction *instruction, const State *state,
                    ByteRange stored) {
    EmuRun *run = context;
    run->has_looped |= instruction_transfer(instruction) || string_counter(instruction);
    for (uint64_t i = 0; i < stored.size; i++) {
        uint8_t *mark = state_memory(&run->stored, stored.address + i, 1);
        if (mark)
            *mark = true;
    }
    run->failed = run->failed || !trace(run, instruction, state, stored.address, &run->failure);
}

static bool add_row(EmuRun *run, uint64_t address, size_t size) {
    ShownPlace row = {.address = address, .size = size};
    LaneFormat bytes = {LANES_UNSIGNED, 8, 0};
    if (!name_memory(run, &row) || is_of_stack(&row.place))
        return true;
    row.place.format = run->format.bits && 8 * size % run->format.bits == 0 ? run->format : bytes;
    return run->rows++ >= MAX_ROWS || ARRAY_PUSH(&run->written, row);
}

static bool show_memory_by_rows(EmuRun *run) {
    ShownList *written = &run->written;
    size_t kept = 0;
    for (size_t i = 0; i < written->count; i++)
        if (!written->items[i].place.in_memory)
            written->items[kept++] = written->items[i];
    written->count = kept;
    for (size_t i = 0; i < run->stored.regions.count; i++) {
        const Region *marks = &run->stored.regions.items[i];
        for (size_t at = 0, size; at < marks->size; at += MAXIMUM(size, 1)) {
            size = strnlen((const char *)marks->bytes + at, MINIMUM(marks->size - at, ROW_BYTES));
            if (size && !add_row(run, marks->address + at, size))
                return false;
        }
    }
    return true;
}

static bool show_x87_stack(EmuRun *run, const State *state) {
    bool added = true;
    for (unsigned i = 0; i < state->x87.depth; i++) {
        if (state->undefined_x87.value[i].as_double[7])
            continue; // as all are after MMX code
        ShownPlace shown = {place_of_register(ZYDIS_REGISTER_ST0 + i), .size = sizeof(double)};
        shown.place.format = (LaneFormat){LANES_FLOAT, 64, 1};
        added &= ARRAY_PUSH(&run->written, shown);
    }
    return added;
}

// How the native run compares with the emulated one: "agrees", "differs" or "skipped".
typedef struct {
    const char *verdict;
    Error reason;
} NativeComparison;

static bool compare_natively(EmuRun *run, uint64_t entry, const State *model, bool model_faulted,
                             NativeComparison *comparison, Error *error) {
    Error *reason = &comparison->reason;
    NativeCode code = {run->image, entry, NATIVE_DEFAULT_SECONDS, .ends_at_hlt = true};
    if (!native_run_code(&code, &run->start, reason, 1, error)) {
        *comparison = (NativeComparison){"skipped", *error};
        return error->kind == ERROR_UNSUPPORTED;
    }
    bool faulted = reason->kind == ERROR_FAULT;
    comparison->verdict = "skipped";
    if (reason->kind == ERROR_TIMEOUT)
        return true;
    bool differs =
        faulted != model_faulted ||
        (!faulted && state_differs(model, &run->start, isa_of_host(), "this CPU", reason->message));
    if (model_faulted && !faulted)
        error_set(reason, ERROR_FAULT, "this CPU does not fault");
    comparison->verdict = differs ? "differs" : "agrees";
    return true;
}

static bool print_outcome(const EmuRun *run, const State *state, const Error *fault,
                          const NativeComparison *native, Error *error) {
    const ShownList *shown = run->asked.count ? &run->asked : &run->written;
    size_t count = fault ? 0 : shown->count;
    const char *reason = native->reason.message;
    size_t left_out = count && !run->asked.count ? run->rows - MINIMUM(run->rows, MAX_ROWS) : 0;
    if (run->options->json)
        return cli_print_json(
            json_pack("{so so* so* ss* so*}", "values",
                      values_json(run, state, shown->items, count), "rows_left_out",
                      left_out ? json_integer((json_int_t)left_out) : NULL, "fault",
                      fault ? escape_json(fault->message) : NULL, "native", native->verdict,
                      "reason", *reason ? escape_json(reason) : NULL),
            error);
    if (!print_values(run, state, shown->items, count, "", "\n", error))
        return false;
    if (left_out)
        printf("and %zu more rows of memory; choose some with --print\n", left_out);
    if (fault)
        printf("%sfault%s: %s\n", cli_colour(COLOUR_BAD), cli_colour(COLOUR_NONE), fault->message);
    if (native->verdict)
        printf("native run %s%s%s\n", native->verdict, *reason ? ": " : "", reason);
    return true;
}

static bool copy_start(EmuRun *run, State *state, Error *error) {
    bool copied = state_copy(state, &run->start);
    for (size_t i = 0; i < state->regions.count && copied; i++)
        copied = state_add_region(&run->stored, state->regions.items[i].address,
                                  state->regions.items[i].size);
    return copied || FAIL_OUT_OF_MEMORY(error);
}

static int run_and_print(EmuRun *run, uint64_t entry, State *state) {
    Error error, fault;
    if (!emu_prepare(run, entry, &error) || !copy_start(run, state, &error))
        return cli_report(&error);
    Tracer tracer = {on_step, run, run->options->steps, .ends_at_hlt = true};
    bool faulted = !emulate(run->image, entry, state, &tracer, &fault);
    if (faulted && fault.kind == ERROR_LIMIT) {
        error_set(&error, ERROR_TIMEOUT, "%s; raise --steps, or --set a smaller count",
                  fault.message);
        return cli_report(&error);
    }
    if (run->failed || (faulted && fault.kind != ERROR_FAULT))
        return cli_report(run->failed ? &run->failure : &fault);
    if (((run->has_looped && !show_memory_by_rows(run)) || !show_x87_stack(run, state)) &&
        !FAIL_OUT_OF_MEMORY(&error))
        return cli_report(&error);
    NativeComparison native = {0};
    if ((run->options->native && !compare_natively(run, entry, state, faulted, &native, &error)) ||
        !print_outcome(run, state, faulted ? &fault : NULL, &native, &error))
        return cli_report(&error);
    return faulted || (native.verdict && strcmp(native.verdict, "differs") == 0) ? STATUS_REFUTED
                                                                                 : STATUS_DONE;
}

int emu_run(const EmuOptions *options, const Image *image, uint64_t entry) {
    EmuRun run = {.options = options, .image = image};
    State state = {0};
    int status = run_and_print(&run, entry, &state);
    state_free(&state);
    state_free(&run.start);
    state_free(&run.stored);
    free(run.asked.items);
    free(run.written.items);
    return status;
}
