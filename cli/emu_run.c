// vshuf-emu run: builds the starting state, runs the code, and prints registers and memory.
#include "cli/emu.h"

#include "cli/emu_place.h"
#include "emu/emulate.h"
#include "emu/fetch.h"
#include "emu/native.h"
#include "formats/escape.h"

#include <string.h>

enum {
    STACK_DEPTH = 1 << 20,
    BUFFER_REACH = 2 * PLACE_REACH, // on each side of a pointer
    BUFFER_SPACING = 1 << 20,
    DEFAULT_MEMORY_BYTES = 16,
    TRACE_COLUMN = 40,
};

// Something to print. Memory has `size` bytes at `address`.
typedef struct {
    Place place;
    uint64_t address;
    size_t size;
} Shown;

typedef ARRAY(Shown) ShownList;

typedef struct {
    const EmuOptions *options;
    const Image *image;
    State start;
    bool was_set[GENERAL_REGISTERS];
    LaneFormat format; // for what has none of its own; `bits` is 0 if the instructions decide
    ShownList asked, written;
    bool failed;
    Error failure;
} Session;

static unsigned general_number(ZydisRegister name) {
    return (unsigned)(ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name) -
                      ZYDIS_REGISTER_RAX);
}

// A register that names memory, and was given no value, points into a buffer of its own.
static bool give_buffer(Session *session, ZydisRegister base, Error *error) {
    unsigned number = general_number(base);
    uint64_t *pointer = &session->start.registers.general[number];
    if (*pointer || session->was_set[number])
        return true;
    *pointer = STATE_BUFFERS + (uint64_t)(number + 1) * BUFFER_SPACING;
    return state_add_region(&session->start, *pointer - BUFFER_REACH, 2 * (uint64_t)BUFFER_REACH) ||
           FAIL_OUT_OF_MEMORY(error);
}

static bool give_buffers(void *context, const Instruction *instruction, Error *error) {
    for (unsigned i = 0; i < instruction->decoded.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (operand_is_access(operand) && machine_has_register(operand->mem.base) &&
            !give_buffer(context, operand->mem.base, error))
            return false;
    }
    return true;
}

static bool find_address(Session *session, const Place *place, size_t size, uint64_t *address,
                         Error *error) {
    if (!give_buffer(session, place->base, error))
        return false;
    *address =
        session->start.registers.general[general_number(place->base)] + (uint64_t)place->offset;
    return state_memory(&session->start, *address, size) ||
           FAIL(error, ERROR_INPUT,
                "there is no memory at %s; leave its register unset to get a buffer", place->name);
}

static void note_format(Session *session, const Place *place) {
    if (!session->format.bits && (place->in_memory || place_register_size(place) > 8))
        session->format = (LaneFormat){place->format.notation, place->format.bits, 0};
}

// Registers go first, so that the order of the options does not matter.
static bool apply_settings(Session *session, bool in_memory, Error *error) {
    for (size_t i = 0; i < session->options->settings.count; i++) {
        Setting setting;
        if (!setting_parse(session->options->settings.items[i], &setting, error))
            return false;
        const Place *place = &setting.place;
        if (in_memory)
            note_format(session, place);
        if (place->in_memory != in_memory)
            continue;
        uint64_t address = 0;
        unsigned size;
        if (in_memory && !find_address(session, place, setting.size, &address, error))
            return false;
        memcpy(in_memory ? state_memory(&session->start, address, setting.size)
                         : registers_find(&session->start.registers, place->base, &size),
               setting.bytes, setting.size);
        if (!in_memory && general_number(place->base) < GENERAL_REGISTERS)
            session->was_set[general_number(place->base)] = true;
    }
    return true;
}

static bool read_prints(Session *session, Error *error) {
    for (size_t i = 0; i < session->options->prints.count; i++) {
        Shown shown = {0};
        Place *place = &shown.place;
        if (!place_parse(session->options->prints.items[i], place, error))
            return false;
        note_format(session, place);
        shown.size = place->format.count ? place->format.count * place->format.bits / 8
                     : place->in_memory  ? DEFAULT_MEMORY_BYTES
                                         : place_register_size(place);
        if (place->in_memory && !find_address(session, place, shown.size, &shown.address, error))
            return false;
        if (!ARRAY_PUSH(&session->asked, shown))
            return FAIL_OUT_OF_MEMORY(error);
    }
    return true;
}

static bool prepare(Session *session, uint64_t entry, Error *error) {
    const char *type = session->options->type;
    if (type && !lane_format_parse(type, &session->format, error)) {
        error_locate(error, "--type");
        return false;
    }
    return (state_add_stack(&session->start, STACK_DEPTH) || FAIL_OUT_OF_MEMORY(error)) &&
           apply_settings(session, false, error) && read_prints(session, error) &&
           apply_settings(session, true, error) &&
           fetch_each(session->image, entry, give_buffers, session, NULL, error);
}

static LaneFormat format_of(const Session *session, const Shown *shown, LaneFormat fallback) {
    if (shown->place.format.bits)
        return shown->place.format;
    LaneFormat format = session->format.bits ? session->format : fallback;
    bool is_scalar = shown->size <= 8 && (!shown->place.in_memory || format.bits > 8 * shown->size);
    return is_scalar ? (LaneFormat){LANES_UNSIGNED, 8 * (unsigned)shown->size, 1} : format;
}

// The lanes between commas, with ? where the value is undefined. NULL when memory runs out.
static char *lanes_of(const Session *session, const State *state, const Shown *shown) {
    Registers values = state->registers, gaps = state->undefined;
    const Region *region = state_region_at(state, shown->address);
    unsigned size;
    uint64_t offset = shown->place.in_memory ? shown->address - region->address : 0;
    const uint8_t *bytes =
        shown->place.in_memory ? region->bytes : registers_find(&values, shown->place.base, &size);
    const uint8_t *undefined = shown->place.in_memory
                                   ? region->undefined
                                   : registers_find(&gaps, shown->place.base, &size);
    LaneFormat format = format_of(session, shown, (LaneFormat){LANES_UNSIGNED, 32, 0});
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
static json_t *values_json(const Session *session, const State *state, const Shown *shown,
                           size_t count) {
    json_t *values = json_array();
    for (size_t i = 0; i < count && values; i++) {
        char *lanes = lanes_of(session, state, &shown[i]);
        if (json_array_append_new(
                values, json_pack("{ss ss}", "place", shown[i].place.name, "lanes", lanes)) != 0) {
            json_decref(values);
            values = NULL;
        }
        free(lanes);
    }
    return values;
}

static bool print_values(const Session *session, const State *state, const Shown *shown,
                         size_t count, const char *before, const char *after, Error *error) {
    for (size_t i = 0; i < count; i++) {
        char *lanes = lanes_of(session, state, &shown[i]);
        if (!lanes)
            return FAIL_OUT_OF_MEMORY(error);
        printf("%s%s = %s%s", before, shown[i].place.name, lanes, after);
        free(lanes);
    }
    return true;
}

// Memory is named after the register that pointed into its region at entry.
static bool name_memory(const Session *session, Shown *shown) {
    const Region *region = state_region_at(&session->start, shown->address);
    for (unsigned i = 0; i < GENERAL_REGISTERS && region; i++) {
        uint64_t pointer = session->start.registers.general[i];
        if (state_region_at(&session->start, pointer) != region ||
            !state_memory(&session->start, shown->address, shown->size))
            continue;
        shown->place = place_in_memory(ZYDIS_REGISTER_RAX + i, (int64_t)(shown->address - pointer));
        return true;
    }
    return false;
}

static bool describe_output(const Session *session, const ZydisDecodedOperand *operand,
                            uint64_t stored_to, Shown *shown) {
    *shown = (Shown){.address = stored_to, .size = operand->size / 8};
    if (!(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
        return false;
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER && machine_has_register(operand->reg.value)) {
        shown->place = place_of_register(operand->reg.value);
        shown->size = place_register_size(&shown->place);
    } else if (!operand_is_access(operand) || !name_memory(session, shown)) {
        return false;
    }
    bool is_float = operand->element_type == ZYDIS_ELEMENT_TYPE_FLOAT32 ||
                    operand->element_type == ZYDIS_ELEMENT_TYPE_FLOAT64;
    unsigned bits =
        operand->element_size >= 8 && operand->element_size <= 64 ? operand->element_size : 32;
    LaneFormat own = {is_float ? LANES_FLOAT : LANES_UNSIGNED, bits, 0};
    bool is_one_integer = !is_float && bits == 8 * shown->size;
    shown->place.format = is_one_integer ? own : format_of(session, shown, own);
    return true;
}

static bool same_storage(const Shown *a, const Shown *b) {
    if (a->place.in_memory || b->place.in_memory)
        return a->place.in_memory == b->place.in_memory && a->address == b->address;
    Registers registers;
    unsigned size;
    return registers_find(&registers, a->place.base, &size) ==
           registers_find(&registers, b->place.base, &size);
}

static bool remember(ShownList *written, const Shown *shown) {
    for (size_t i = 0; i < written->count; i++)
        if (same_storage(&written->items[i], shown)) {
            written->items[i] = *shown;
            return true;
        }
    return shown->place.base == ZYDIS_REGISTER_RSP || ARRAY_PUSH(written, *shown);
}

static bool trace(Session *session, const Instruction *instruction, const State *state,
                  uint64_t stored_to, Error *error) {
    Shown outputs[ZYDIS_MAX_OPERAND_COUNT];
    size_t count = 0;
    for (unsigned i = 0; i < instruction->decoded.operand_count; i++)
        if (describe_output(session, &instruction->operands[i], stored_to, &outputs[count]) &&
            !remember(&session->written, &outputs[count++]))
            return FAIL_OUT_OF_MEMORY(error);
    if (!session->options->trace)
        return true;
    char text[INSTRUCTION_TEXT_SIZE];
    fetch_text(session->image, instruction, text);
    if (session->options->json)
        return cli_print_json(json_pack("{so so}", "instruction", escape_json(text), "values",
                                        values_json(session, state, outputs, count)),
                              error);
    printf("%-*s", count ? TRACE_COLUMN : 0, text);
    bool printed = print_values(session, state, outputs, count, "  ", "", error);
    putchar('\n');
    return printed;
}

static void on_step(void *context, const Instruction *instruction, const State *state,
                    uint64_t stored_to) {
    Session *session = context;
    session->failed =
        session->failed || !trace(session, instruction, state, stored_to, &session->failure);
}

// How the native run compares with the emulated one: "agrees", "differs" or "skipped".
typedef struct {
    const char *verdict;
    Error reason;
} Comparison;

static bool compare_natively(Session *session, uint64_t entry, const State *model,
                             bool model_faulted, Comparison *comparison, Error *error) {
    Error *reason = &comparison->reason;
    if (!native_run(session->image, entry, &session->start, reason, 1, error)) {
        *comparison = (Comparison){"skipped", *error};
        return error->kind == ERROR_UNSUPPORTED;
    }
    bool faulted = reason->kind == ERROR_FAULT;
    bool differs = faulted != model_faulted ||
                   (!faulted && state_differs(model, &session->start, isa_of_host(), "this CPU",
                                              reason->message));
    if (model_faulted && !faulted)
        error_set(reason, ERROR_FAULT, "this CPU does not fault");
    comparison->verdict = differs ? "differs" : "agrees";
    return true;
}

static bool print_outcome(const Session *session, const State *state, const Error *fault,
                          const Comparison *native, Error *error) {
    const ShownList *shown = session->asked.count ? &session->asked : &session->written;
    size_t count = fault ? 0 : shown->count;
    const char *reason = native->reason.message;
    if (session->options->json)
        return cli_print_json(json_pack("{so so* ss* so*}", "values",
                                        values_json(session, state, shown->items, count), "fault",
                                        fault ? escape_json(fault->message) : NULL, "native",
                                        native->verdict, "reason",
                                        *reason ? escape_json(reason) : NULL),
                              error);
    if (!print_values(session, state, shown->items, count, "", "\n", error))
        return false;
    if (fault)
        printf("%sfault%s: %s\n", cli_colour(COLOUR_BAD), cli_colour(COLOUR_NONE), fault->message);
    if (native->verdict)
        printf("native run %s%s%s\n", native->verdict, *reason ? ": " : "", reason);
    return true;
}

static int run_session(Session *session, uint64_t entry, State *state) {
    Error error, fault;
    if (!prepare(session, entry, &error) ||
        !(state_copy(state, &session->start) || FAIL_OUT_OF_MEMORY(&error)))
        return cli_report(&error);
    bool faulted = !emulate(session->image, entry, state, &(Tracer){on_step, session}, &fault);
    if (session->failed || (faulted && fault.kind != ERROR_FAULT))
        return cli_report(session->failed ? &session->failure : &fault);
    Comparison native = {0};
    if ((session->options->native &&
         !compare_natively(session, entry, state, faulted, &native, &error)) ||
        !print_outcome(session, state, faulted ? &fault : NULL, &native, &error))
        return cli_report(&error);
    return faulted || (native.verdict && strcmp(native.verdict, "differs") == 0) ? STATUS_REFUTED
                                                                                 : STATUS_DONE;
}

int emu_run(const EmuOptions *options, const Image *image, uint64_t entry) {
    Session session = {.options = options, .image = image};
    State state = {0};
    int status = run_session(&session, entry, &state);
    state_free(&state);
    state_free(&session.start);
    free(session.asked.items);
    free(session.written.items);
    return status;
}
