// Fuzzes the whole way from a file to an image. It starts assemblers, and so is slow; the targets
// `listing` and `object` go deeper into the parts that need none.
#include "formats/code/code.h"

#include "tests/fuzz/image_check.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Image image;
    Error error;
    if (!code_read_memory("fuzz", data, size, &image, &error))
        return 0;
    check_image(&image);
    code_function(&image, NULL, &error);
    image_free(&image);
    return 0;
}
