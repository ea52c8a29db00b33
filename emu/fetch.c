// Walks the instructions of straight-line code in an image.
#include "emu/fetch.h"

#include <ctype.h>
#include <inttypes.h>

void fetch_text(const Image *image, const Instruction *instruction,
                char text[INSTRUCTION_TEXT_SIZE]) {
    const SourceLine *line = image_line_at(image, instruction->address);
    if (!line || line->address != instruction->address || !line->text || !*line->text) {
        instruction_text(instruction, text);
        return;
    }
    size_t length = 0;
    for (const char *next = line->text; *next && length < INSTRUCTION_TEXT_SIZE - 1; next++)
        if (isgraph((unsigned char)*next))
            text[length++] = *next;
        else if (length > 0 && text[length - 1] != ' ')
            text[length++] = ' ';
    text[length] = '\0';
}

void fetch_locate(const Image *image, uint64_t address, Error *error) {
    char place[IMAGE_PLACE_SIZE];
    image_place(image, address, place);
    error_locate(error, "%s", place);
}

bool fetch_each(const Image *image, uint64_t entry, Visitor *visit, void *context, uint64_t *end,
                Error *error) {
    const Section *section = image_section_at(image, entry);
    if (!section || section->kind != SECTION_CODE || !section->bytes)
        return FAIL(error, ERROR_INPUT, "there is no code at 0x%" PRIx64, entry);
    uint64_t offset = entry - section->address;
    while (offset < section->size) {
        Instruction instruction;
        uint64_t address = section->address + offset;
        bool decoded = instruction_decode(&instruction, section->bytes + offset,
                                          section->size - offset, address, error);
        if (decoded && instruction_is_return(&instruction))
            break;
        if (!decoded || !visit(context, &instruction, error)) {
            fetch_locate(image, address, error);
            return false;
        }
        offset += instruction.decoded.length;
    }
    if (end)
        *end = section->address + offset;
    return true;
}
