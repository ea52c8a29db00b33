// Fuzzes the readers of code as text, up to where the assembler would take over.
#include "formats/code/assembly/dialect.h"
#include "formats/code/assembly/listing_translate.h"
#include "formats/code/disassembly.h"
#include "formats/code/hex.h"
#include "formats/code/listings/mangled.h"
#include "formats/code/listings/nasm.h"
#include "formats/code/listings/readers.h"
#include "support/file.h"
#include "tests/fuzz/image_check.h"
#include "tests/fuzz/target.h"

static size_t count_lines(const Buffer *source) {
    size_t lines = 0;
    for (size_t i = 0; i < source->size; i++)
        lines += source->data[i] == '\n';
    return lines;
}

// Messages and source lines rely on one line for each statement.
static void check_translation(char *text) {
    Listing listing;
    Dialect dialect;
    Buffer source = {0};
    bool data_assumed = false;
    Error error;
    if (listing_read("fuzz", text, false, &listing, &error) &&
        dialect_find(&listing, (Target){0}, &dialect, &error) &&
        listing_translate(&listing, dialect.format, &source, &data_assumed, &error)) {
        assert(count_lines(&source) == listing.statements.count + 1);
    }
    buffer_free(&source);
    listing_free(&listing);
}

// Likewise, they rely on no more lines than the printout had.
static void check_printout(const PrintoutReader *reader, char *text) {
    Error error;
    Printout printout = {.target.bits = 64, .error = &error};
    Buffer source = {0};
    if (reader->read(&printout, text)) {
        unsigned last = printout.line;
        if (printout_write(&printout, &source)) {
            assert(count_lines(&source) <= last);
            check_translation(source.data);
        }
    }
    buffer_free(&source);
    printout_free(&printout);
}

static void check_dump(char *text) {
    Image image = {.path = strdup("fuzz")};
    Error error;
    if (disassembly_read(text, &image, &error))
        check_image(&image);
    image_free(&image);
}

static void check_nasm(char *text) {
    NasmSource source;
    Error error;
    nasm_prepare("fuzz", text, &source, &error);
    nasm_source_free(&source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Buffer saved = {0};
    Error error;
    if (buffer_append(&saved, data, size) && text_normalize(&saved, "fuzz", &error)) {
        char *text = fuzz_string((const uint8_t *)saved.data, saved.size);
        Buffer bytes = {0};
        mangled_share_name(text, "f");
        if (printout_reader_for(text))
            check_printout(printout_reader_for(text), text);
        else if (hex_is_text(text))
            hex_read("fuzz", text, 64, &bytes, &error);
        else if (disassembly_is_text(text))
            check_dump(text);
        else if (nasm_is_text(text))
            check_nasm(text);
        else
            check_translation(text);
        buffer_free(&bytes);
        free(text);
    }
    buffer_free(&saved);
    return 0;
}
