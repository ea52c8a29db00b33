// Lays out a Routine's code and constants in an Image.
#include "semantics/program/routine.h"

#include "support/buffer.h"

#include <string.h>

enum { CODE_ADDRESS = 0x10010, CODE_ALIGNMENT = 16, SECTION_GAP = 0x1000 };

void routine_free(Routine *routine) {
    program_free(&routine->program);
    free(routine->lines.items);
    free(routine->pool.items);
    *routine = (Routine){0};
}

// Each constant is a section, so that a proof relies on no more than its own size and alignment.
static uint64_t constant_address(const Routine *routine, int constant) {
    uint64_t code_limit = routine->lines.count * ZYDIS_MAX_INSTRUCTION_LENGTH;
    uint64_t pool = ((CODE_ADDRESS + code_limit) / SECTION_GAP + 2) * SECTION_GAP;
    return pool + (uint64_t)constant * 4 * VECTOR_MAX_BYTES + routine->pool.items[constant].size;
}

static bool append_line(const Routine *routine, const RoutineLine *line, Buffer *code) {
    const ZydisDecodedInstruction *decoded = &line->instruction.decoded;
    size_t start = code->size;
    if (!buffer_append(code, line->bytes, decoded->length))
        return false;
    if (line->constant != NO_CONSTANT) {
        uint32_t displacement = (uint32_t)(constant_address(routine, line->constant) +
                                           decoded->raw.disp.value - (CODE_ADDRESS + code->size));
        memcpy(code->data + start + decoded->raw.disp.offset, &displacement, sizeof displacement);
    }
    return true;
}

bool routine_image(const Routine *routine, const char *name, Image *image, Error *error) {
    *image = (Image){.path = strdup("<synthesized>")};
    Buffer code = {0};
    bool ok = image->path != NULL;
    for (size_t i = 0; ok && i < routine->lines.count; i++)
        ok = append_line(routine, &routine->lines.items[i], &code);
    ok = ok &&
         image_add_section(image, &(Section){".text", SECTION_CODE, CODE_ADDRESS, code.size,
                                             CODE_ALIGNMENT, .bytes = (uint8_t *)code.data}) &&
         image_add_symbol(image,
                          &(Symbol){(char *)name, CODE_ADDRESS, code.size, .is_function = true});
    for (size_t i = 0; ok && i < routine->pool.count; i++) {
        PoolConstant *constant = &routine->pool.items[i];
        ok = image_add_section(image, &(Section){".rodata", SECTION_CONSTANT,
                                                 constant_address(routine, (int)i), constant->size,
                                                 constant->size, .bytes = constant->bytes});
    }
    image->fixed_distances = true; // no relocation names a %rip-relative constant
    buffer_free(&code);
    if (!ok) {
        image_free(image);
        return FAIL_OUT_OF_MEMORY(error);
    }
    return true;
}
