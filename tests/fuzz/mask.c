// Fuzzes the mask and type readers: whatever they accept must print and read back the same.
#include "formats/text/mask/mask_text.h"
#include "tests/fuzz/target.h"

static void check_round_trip(const Shuffle *shuffle) {
    char type[SHUFFLE_TYPE_SIZE], text[SHUFFLE_LANES_SIZE];
    shuffle_type_text(shuffle, type);
    shuffle_text(shuffle, text);
    Shuffle again;
    Error error;
    if (!shuffle_parse(text, &(MaskReading){.type = type}, &again, &error) ||
        memcmp(&again, shuffle, sizeof again) != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_string(data, size);
    Shuffle mask;
    Error error;
    if (shuffle_parse(text, &(MaskReading){0}, &mask, &error))
        check_round_trip(&mask);
    if (shuffle_parse_typed(text, &mask, &error))
        check_round_trip(&mask);
    free(text);
    return 0;
}
