// Steps through an image's machine code.
#include "semantics/code/stepper.h"

#include <ctype.h>

static const Section *code_at(const Stepper *stepper) {
    const Section *section = image_section_at(stepper->image, stepper->pc);
    bool is_code = section && section->kind == SECTION_CODE && section->bytes &&
                   stepper->pc - section->address < section->size;
    return is_code ? section : NULL;
}

bool stepper_at_end(const Stepper *stepper) {
    return !code_at(stepper) && !image_ends_at(stepper->image, stepper->pc);
}

bool stepper_fetch(Stepper *stepper, Error *error) {
    const Image *image = stepper->image;
    const Section *section = code_at(stepper);
    if (image_ends_at(image, stepper->pc)) {
        stepper->transfer = TRANSFER_RETURN;
        return instruction_decode_in(image->target.bits, &stepper->instruction,
                                     (const uint8_t[]){0xC3}, 1, stepper->pc++, error);
    }
    if (!section)
        return FAIL(error, ERROR_UNSUPPORTED, "the code ends without a ret");
    uint64_t offset = stepper->pc - section->address;
    if (!instruction_decode_in(stepper->image->target.bits, &stepper->instruction,
                               section->bytes + offset, section->size - offset, stepper->pc, error))
        return false;
    const Definition *fallback = instruction_fallback(&stepper->instruction);
    Isa extension = fallback ? isa_required(&stepper->instruction.decoded) : 0;
    stepper->consulted |= extension;
    if (extension & stepper->lacking)
        stepper->instruction.definition = fallback;
    stepper->pc += stepper->instruction.decoded.length;
    stepper->transfer = instruction_transfer(&stepper->instruction);
    if (image->ending != END_MUST_BE_REACHED)
        return true;
    if (stepper->instruction.address < image->bare_end && stepper->pc > image->bare_end)
        return FAIL(error, ERROR_UNSUPPORTED, "the fragment ends inside an instruction");
    return stepper->transfer != TRANSFER_RETURN ||
           FAIL(error, ERROR_UNSUPPORTED, "a fragment must run on to its end, but this returns");
}

bool stepper_walk(Stepper *stepper, InstructionVisitor *visit, void *context, Error *error) {
    for (stepper->transfer = TRANSFER_NONE; !stepper_at_end(stepper);) {
        uint64_t address = stepper->pc;
        bool fetched = stepper_fetch(stepper, error);
        if (fetched && stepper->transfer == TRANSFER_RETURN)
            break;
        if (fetched && visit(context, &stepper->instruction, error) &&
            (stepper->transfer == TRANSFER_NONE ||
             FAIL(error, ERROR_UNSUPPORTED, "%s: the code is not a straight line",
                  instruction_name(&stepper->instruction))))
            continue;
        error_locate_code(error, stepper->image, address);
        return false;
    }
    return true;
}

void error_locate_code(Error *error, const Image *image, uint64_t address) {
    char place[IMAGE_PLACE_SIZE];
    image_place(image, address, place);
    error_locate(error, "%s", place);
}

void instruction_source_text(const Image *image, const Instruction *instruction,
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
