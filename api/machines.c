// The public library's emulation.
#include "api/context.h"

#include "emu/model/emulate.h"

#include <strings.h>

enum { PAGE = 4096, STACK_DEPTH = 16 * PAGE };

struct vshuf_machine {
    State state;
    uint64_t next_address;
};

vshuf_machine *vshuf_machine_new(void) {
    vshuf_machine *machine = calloc(1, sizeof *machine);
    if (!machine || !state_add_stack(&machine->state, STACK_DEPTH)) {
        vshuf_machine_free(machine);
        return NULL;
    }
    machine->next_address = STATE_BUFFERS;
    return machine;
}

void vshuf_machine_free(vshuf_machine *machine) {
    if (machine)
        state_free(&machine->state);
    free(machine);
}

void *vshuf_machine_register(vshuf_machine *machine, const char *name, size_t *size) {
    for (int i = 1; name && i <= ZYDIS_REGISTER_MAX_VALUE; i++) {
        if (strcasecmp(name, ZydisRegisterGetString((ZydisRegister)i)) != 0)
            continue;
        unsigned found_size = 0;
        void *bytes = registers_find(&machine->state.registers, (ZydisRegister)i, &found_size);
        if (size)
            *size = found_size;
        return bytes;
    }
    return NULL;
}

void *vshuf_machine_add_memory(vshuf_machine *machine, size_t size, uint64_t *address) {
    *address = machine->next_address;
    if (size == 0 || *address > STATE_BUFFERS_END || size > STATE_BUFFERS_END - *address)
        return NULL;
    machine->next_address += (size / PAGE + 2) * PAGE; // with a gap, so that an overrun faults
    return state_add_region(&machine->state, *address, size);
}

vshuf_status vshuf_emulate(vshuf_context *context, vshuf_machine *machine, const void *code,
                           size_t size, size_t alignment) {
    Image image;
    if (!CONTEXT_REQUIRE(context, machine) ||
        !context_read_code(context, code, size, alignment, &image))
        return context_status(context, false);
    bool done =
        emulate(&image, image.sections.items[0].address, &machine->state, NULL, &context->error);
    image_free(&image);
    return context_status(context, done);
}
