// Fuzzes the ELF loader: whatever it accepts must be a well-formed image.
#include "formats/code/object/load.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Image image = {0};
    Error error;
    if (object_load(data, size, &image, &error)) {
        uint64_t end = 0;
        for (size_t i = 0; i < image.sections.count; i++) {
            const Section *section = &image.sections.items[i];
            assert(section->address >= end && section->address % section->alignment == 0);
            end = section->address + section->size;
        }
        assert(end <= INT32_MAX);
        for (size_t i = 0; i < image.symbols.count; i++) {
            const Symbol *symbol = &image.symbols.items[i];
            if (symbol->size > 0 &&
                image_section_at(&image, symbol->address) !=
                    image_section_at(&image, symbol->address + symbol->size - 1))
                abort();
        }
    }
    image_free(&image);
    return 0;
}
