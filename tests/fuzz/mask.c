// Fuzzes the mask and type readers: whatever they accept must print and read back the same.
#include "formats/text/mask/mask_text.h"
#include "tests/fuzz/target.h"

static void check_round_trip(const Mask *mask) {
    char text[MASK_TEXT_SIZE];
    mask_text(mask, text);
    Mask again;
    Error error;
    if (type_bytes(mask->type) < 16 || type_bytes(mask->type) > 64 ||
        !mask_parse(text, &mask->type, &again, NULL, &error) ||
        memcmp(&again, mask, sizeof again) != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_string(data, size);
    Mask mask;
    Error error;
    if (mask_parse(text, NULL, &mask, NULL, &error))
        check_round_trip(&mask);
    if (mask_parse_typed(text, &mask, &error))
        check_round_trip(&mask);
    free(text);
    return 0;
}
