// Builds the starting state of vshuf-emu run, with a buffer for each pointer that names memory.
#include "cli/emu/start.h"

#include "emu/model/emulate.h"
#include "semantics/code/stepper.h"

#include <string.h>

enum {
    STACK_DEPTH = 1 << 20,
    BUFFER_REACH = 2 * PLACE_REACH, // on each side of a pointer
    BUFFER_SPACING = 1 << 20,
    DEFAULT_MEMORY_BYTES = 16,
    DETOUR_STEPS = 1000, // that a pointer may add before its use, as by a test for overlap
};

static unsigned general_number(ZydisRegister name) {
    return (unsigned)(ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name) -
                      ZYDIS_REGISTER_RAX);
}

static uint64_t buffer_of(unsigned number) {
    return STATE_BUFFERS + (uint64_t)(number + 1) * BUFFER_SPACING;
}

static unsigned word_bytes(const EmuRun *run) {
    return run->image->target.bits == 32 ? 4 : 8;
}

static unsigned slot_of(const EmuRun *run, unsigned number) {
    return number < GENERAL_REGISTERS ? 0 : (number - GENERAL_REGISTERS + 1) * word_bytes(run);
}

// NULL for a slot if the stack pointer was set to where there is no memory.
static uint8_t *slot_bytes(const EmuRun *run, const State *state, unsigned number) {
    return state_memory(state, state->registers.general[RSP] + slot_of(run, number),
                        word_bytes(run));
}

uint64_t start_pointer(const EmuRun *run, unsigned number) {
    if (number < GENERAL_REGISTERS)
        return run->start.registers.general[number];
    uint64_t pointer = 0;
    const uint8_t *bytes = slot_bytes(run, &run->start, number);
    if (bytes)
        memcpy(&pointer, bytes, word_bytes(run));
    return pointer;
}

Place start_place(const EmuRun *run, unsigned number, int64_t offset) {
    ZydisRegister first = word_bytes(run) == 4 ? ZYDIS_REGISTER_EAX : ZYDIS_REGISTER_RAX;
    return place_in_memory(first + (number < GENERAL_REGISTERS ? number : RSP),
                           slot_of(run, number), offset);
}

static void aim_at_buffer(const EmuRun *run, State *state, unsigned number) {
    uint64_t address = buffer_of(number);
    uint8_t *bytes = number < GENERAL_REGISTERS ? (uint8_t *)&state->registers.general[number]
                                                : slot_bytes(run, state, number);
    if (bytes)
        memcpy(bytes, &address, word_bytes(run));
}

static bool is_unset(const EmuRun *run, unsigned number) {
    return !start_pointer(run, number) && (number >= GENERAL_REGISTERS || !run->was_set[number]);
}

// A pointer that was given no value points into a buffer of its own.
static bool give_buffer(EmuRun *run, unsigned number, Error *error) {
    if (!is_unset(run, number))
        return true;
    aim_at_buffer(run, &run->start, number);
    return state_add_region(&run->start, buffer_of(number) - BUFFER_REACH,
                            2 * (uint64_t)BUFFER_REACH) ||
           FAIL_OUT_OF_MEMORY(error);
}

// Runs from a copy of the start, in which `pointer`, unless it is RSP, has an address but no
// buffer.
static bool faults(const EmuRun *run, uint64_t entry, unsigned pointer, Tracer *tracer) {
    State state;
    Error error;
    if (!state_copy(&state, &run->start))
        return false;
    if (pointer != RSP)
        aim_at_buffer(run, &state, pointer);
    bool faulted = !emulate(run->image, entry, &state, tracer, &error) && error.kind == ERROR_FAULT;
    state_free(&state);
    return faulted;
}

static unsigned base_register_at(const Image *image, uint64_t address) {
    Stepper stepper = {.image = image, .pc = address};
    bool fetched = stepper_fetch(&stepper, &(Error){0});
    for (unsigned i = 0; fetched && i < stepper.instruction.decoded.operand_count; i++) {
        const ZydisDecodedOperand *operand = &stepper.instruction.operands[i];
        if (operand_is_access(operand) && machine_has_register(operand->mem.base))
            return general_number(operand->mem.base);
    }
    return RSP;
}

// The unset pointer that the faulting access moves with, or RSP if there is none.
static unsigned pointer_behind(const EmuRun *run, uint64_t entry, const Tracer *fault) {
    const unsigned likeliest[] = {base_register_at(run->image, fault->last),
                                  RDI,
                                  RSI,
                                  RDX,
                                  RCX,
                                  R8,
                                  R9,
                                  RAX,
                                  RBX,
                                  RBP,
                                  R10,
                                  R11,
                                  R12,
                                  R13,
                                  R14,
                                  R15};
    if (fault->accessed + BUFFER_REACH >= 2 * (uint64_t)BUFFER_REACH)
        return RSP;
    for (unsigned i = 0; i < LENGTH(likeliest) + START_POINTERS - GENERAL_REGISTERS; i++) {
        unsigned number = i < LENGTH(likeliest)
                              ? likeliest[i]
                              : i - (unsigned)LENGTH(likeliest) + GENERAL_REGISTERS;
        Tracer trial = {.max_steps = fault->steps + DETOUR_STEPS, .ends_at_hlt = true};
        if (is_unset(run, number) && faults(run, entry, number, &trial) &&
            trial.accessed - buffer_of(number) + BUFFER_REACH < 2 * (uint64_t)BUFFER_REACH)
            return number;
    }
    return RSP;
}

// Finds the pointers by trial, as code may copy or step one before it uses it.
static bool give_buffers(EmuRun *run, uint64_t entry, Error *error) {
    Tracer tracer = {.max_steps = run->options->steps, .ends_at_hlt = true};
    for (unsigned pointer; faults(run, entry, RSP, &tracer) &&
                           (pointer = pointer_behind(run, entry, &tracer)) != RSP;)
        if (!give_buffer(run, pointer, error))
            return false;
    return true;
}

static bool find_address(EmuRun *run, const Place *place, size_t size, uint64_t *address,
                         Error *error) {
    if (ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, place->base) != 8 * word_bytes(run))
        return FAIL(error, ERROR_INPUT,
                    "%s: an address in this code needs a %u-bit general register", place->name,
                    8 * word_bytes(run));
    unsigned number = place->slot ? GENERAL_REGISTERS + place->slot / word_bytes(run) - 1
                                  : general_number(place->base);
    if (!give_buffer(run, number, error))
        return false;
    *address = start_pointer(run, number) + (uint64_t)place->offset;
    return state_memory(&run->start, *address, size) ||
           FAIL(error, ERROR_INPUT,
                "there is no memory at %s; leave its register unset to get a buffer", place->name);
}

static bool check_register(const EmuRun *run, const Place *place, Error *error) {
    ZydisRegisterClass class = ZydisRegisterGetClass(place->base);
    bool is_new = class == ZYDIS_REGCLASS_GPR64 || ZydisRegisterGetId(place->base) >= 8;
    return word_bytes(run) == 8 || !is_new ||
           FAIL(error, ERROR_INPUT, "32-bit code has no %s", ZydisRegisterGetString(place->base));
}

static void note_format(EmuRun *run, const Place *place) {
    if (!run->format.bits && (place->in_memory || place_register_size(place) > 8))
        run->format = (LaneFormat){place->format.notation, place->format.bits, 0};
}

// Registers go first, so that the order of the options does not matter.
static bool apply_settings(EmuRun *run, bool in_memory, Error *error) {
    for (size_t i = 0; i < run->options->settings.count; i++) {
        PlaceSetting setting;
        if (!setting_parse(run->options->settings.items[i], &setting, error) ||
            !check_register(run, &setting.place, error))
            return false;
        const Place *place = &setting.place;
        if (in_memory)
            note_format(run, place);
        if (place->in_memory != in_memory)
            continue;
        uint64_t address = 0;
        unsigned size;
        if (in_memory && !find_address(run, place, setting.size, &address, error))
            return false;
        memcpy(in_memory ? state_memory(&run->start, address, setting.size)
                         : registers_find(&run->start.registers, place->base, &size),
               setting.bytes, setting.size);
        if (!in_memory && general_number(place->base) < GENERAL_REGISTERS)
            run->was_set[general_number(place->base)] = true;
    }
    return true;
}

static bool read_prints(EmuRun *run, Error *error) {
    for (size_t i = 0; i < run->options->prints.count; i++) {
        ShownPlace shown = {0};
        Place *place = &shown.place;
        if (!place_parse(run->options->prints.items[i], place, error) ||
            !check_register(run, place, error))
            return false;
        note_format(run, place);
        shown.size = place->format.count ? place->format.count * place->format.bits / 8
                     : place->in_memory  ? DEFAULT_MEMORY_BYTES
                                         : place_register_size(place);
        if (place->in_memory && !find_address(run, place, shown.size, &shown.address, error))
            return false;
        if (!ARRAY_PUSH(&run->asked, shown))
            return FAIL_OUT_OF_MEMORY(error);
    }
    return true;
}

bool emu_prepare(EmuRun *run, uint64_t entry, Error *error) {
    const char *type = run->options->type;
    if (type && !lane_format_parse(type, &run->format, error)) {
        error_locate(error, "--type");
        return false;
    }
    if (!state_add_stack(&run->start, STACK_DEPTH))
        return FAIL_OUT_OF_MEMORY(error);
    run->start.registers.general[RSP] += 8 - word_bytes(run); // aligned above the return address
    return apply_settings(run, false, error) && read_prints(run, error) &&
           apply_settings(run, true, error) && give_buffers(run, entry, error);
}
