// Fuzzes the readers of code as text, up to where the assembler would take over.
#include "formats/code/assembly/listing_translate.h"
#include "formats/code/disassembly.h"
#include "formats/code/hex.h"
#include "support/file.h"
#include "tests/fuzz/target.h"

// Messages and source lines rely on one line for each statement.
static void check_translation(char *text) {
    Listing listing;
    Buffer source = {0};
    bool data_assumed = false;
    Error error;
    if (listing_read("fuzz", text, false, &listing, &error) &&
        listing_translate(&listing, &source, &data_assumed, &error)) {
        size_t lines = 0;
        for (size_t i = 0; i < source.size; i++)
            lines += source.data[i] == '\n';
        assert(lines == listing.statements.count + 1);
    }
    buffer_free(&source);
    listing_free(&listing);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Buffer saved = {0};
    Error error;
    if (buffer_append(&saved, data, size) && text_normalize(&saved, "fuzz", &error)) {
        char *text = fuzz_string((const uint8_t *)saved.data, saved.size);
        Image image = {.path = strdup("fuzz")};
        Buffer bytes = {0};
        if (hex_is_text(text))
            hex_read("fuzz", text, &bytes, &error);
        else if (disassembly_is_text(text))
            disassembly_read(text, &image, &error);
        else
            check_translation(text);
        buffer_free(&bytes);
        image_free(&image);
        free(text);
    }
    buffer_free(&saved);
    return 0;
}
