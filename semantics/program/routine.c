// Lays out a Routine's code and constants in an Image.
#include "semantics/program/routine.h"

#include "support/buffer.h"

#include <string.h>

enum { CODE_ADDRESS = 0x10010, CODE_ALIGNMENT = 16, SECTION_GAP = 0x1000 };

void routine_free(Routine *routine) {
    program_free(&routine->program);
    free(routine->prototype);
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

// 32-bit code names a constant by its address, which then moves with the constant's section.
static bool append_line(const Routine *routine, const RoutineLine *line, Buffer *code,
                        Image *image) {
    const ZydisDecodedInstruction *decoded = &line->instruction.decoded;
    size_t field = code->size + decoded->raw.disp.offset;
    if (!buffer_append(code, line->bytes, decoded->length))
        return false;
    if (line->constant == NO_CONSTANT)
        return true;
    bool is_absolute = routine->target.bits == 32;
    uint32_t value =
        (uint32_t)(constant_address(routine, line->constant) + decoded->raw.disp.value -
                   (is_absolute ? 0 : CODE_ADDRESS + code->size));
    memcpy(code->data + field, &value, sizeof value);
    Relocation relocation = {CODE_ADDRESS + field, sizeof value,
                             .target = 1 + (uint32_t)line->constant, .origin = NO_SECTION};
    return !is_absolute || ARRAY_PUSH(&image->relocations, relocation);
}

bool routine_image(const Routine *routine, const char *name, Image *image, Error *error) {
    *image = (Image){.path = strdup("<synthesized>"), .target = routine->target};
    Buffer code = {0};
    bool ok = image->path != NULL;
    for (size_t i = 0; ok && i < routine->lines.count; i++)
        ok = append_line(routine, &routine->lines.items[i], &code, image);
    ok = ok && (!routine->is_fragment || buffer_append(&code, "\xC3", 1)) &&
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
    image->fixed_distances =
        routine->target.bits != 32; // no relocation names a %rip-relative constant
    buffer_free(&code);
    if (!ok) {
        image_free(image);
        return FAIL_OUT_OF_MEMORY(error);
    }
    return true;
}
