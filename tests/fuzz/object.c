// Fuzzes the readers of objects and archives in every format, and the linker behind them.
#include "formats/code/object/load.h"
#include "semantics/code/callee.h"
#include "tests/fuzz/image_check.h"
#include "tests/fuzz/target.h"

// Callees are found through stubs and slots, which are the file's to make up.
static void follow_calls(const Image *image, const Symbol *function) {
    enum { INSTRUCTIONS_FOLLOWED = 32 };
    const Section *text = image_section_at(image, function->address);
    uint64_t offset = text ? function->address - text->address : 0;
    for (int i = 0; text && text->bytes && offset < text->size && i < INSTRUCTIONS_FOLLOWED; i++) {
        Instruction instruction;
        Error error;
        if (!instruction_decode(&instruction, text->bytes + offset, text->size - offset,
                                text->address + offset, &error))
            return;
        if (instruction.decoded.mnemonic == ZYDIS_MNEMONIC_CALL ||
            instruction.decoded.mnemonic == ZYDIS_MNEMONIC_JMP)
            callee_of(image, &instruction, &(Callee){0});
        offset += instruction.decoded.length;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Image image = {0};
    Error error;
    Roots roots = {(const char *[]){"f"}, size / 8 % 2};
    if (object_load_for(data, size, roots, &image, &error)) {
        image_sort_symbols(&image);
        check_image(&image);
        if (image_symbol(&image, "f"))
            follow_calls(&image, image_symbol(&image, "f"));
    }
    image_free(&image);
    return 0;
}
