// Builds the starting state of vshuf-emu run, with a buffer for each register that names memory.
#include "cli/emu/start.h"

#include "semantics/code/stepper.h"

#include <string.h>

enum {
    STACK_DEPTH = 1 << 20,
    BUFFER_REACH = 2 * PLACE_REACH, // on each side of a pointer
    BUFFER_SPACING = 1 << 20,
    DEFAULT_MEMORY_BYTES = 16,
};

static unsigned general_number(ZydisRegister name) {
    return (unsigned)(ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name) -
                      ZYDIS_REGISTER_RAX);
}

// A register that names memory, and was given no value, points into a buffer of its own.
static bool give_buffer(EmuRun *run, ZydisRegister base, Error *error) {
    unsigned number = general_number(base);
    uint64_t *pointer = &run->start.registers.general[number];
    if (*pointer || run->was_set[number])
        return true;
    *pointer = STATE_BUFFERS + (uint64_t)(number + 1) * BUFFER_SPACING;
    return state_add_region(&run->start, *pointer - BUFFER_REACH, 2 * (uint64_t)BUFFER_REACH) ||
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

static bool find_address(EmuRun *run, const Place *place, size_t size, uint64_t *address,
                         Error *error) {
    if (!give_buffer(run, place->base, error))
        return false;
    *address = run->start.registers.general[general_number(place->base)] + (uint64_t)place->offset;
    return state_memory(&run->start, *address, size) ||
           FAIL(error, ERROR_INPUT,
                "there is no memory at %s; leave its register unset to get a buffer", place->name);
}

static void note_format(EmuRun *run, const Place *place) {
    if (!run->format.bits && (place->in_memory || place_register_size(place) > 8))
        run->format = (LaneFormat){place->format.notation, place->format.bits, 0};
}

// Registers go first, so that the order of the options does not matter.
static bool apply_settings(EmuRun *run, bool in_memory, Error *error) {
    for (size_t i = 0; i < run->options->settings.count; i++) {
        PlaceSetting setting;
        if (!setting_parse(run->options->settings.items[i], &setting, error))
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
        if (!place_parse(run->options->prints.items[i], place, error))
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
    return (state_add_stack(&run->start, STACK_DEPTH) || FAIL_OUT_OF_MEMORY(error)) &&
           apply_settings(run, false, error) && read_prints(run, error) &&
           apply_settings(run, true, error) &&
           stepper_walk(&(Stepper){.image = run->image, .pc = entry}, give_buffers, run, error);
}
