// A JIT that asks for a shuffle on registers of its own choosing, assembles the answer into its own
// buffer with the constants in front, and proves what it has assembled.
//
//   cc fragment.c $(pkg-config --cflags --libs vshuf) -o fragment
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vshuf/vshuf.h>

enum { POOL_SIZE = 1024, BUFFER_SIZE = 2048, ALIGNMENT = 64 };

static const char *const settings[][2] = {
    {"isa", "avx"},           {"place", "a=xmm3"},  {"place", "b=[rbp-32]"},
    {"place", "result=xmm3"}, {"scratch", "xmm15"}, {"fragment", NULL},
};

// Gives the offset after the last instruction.
static size_t assemble(const vshuf_sequence *sequence, unsigned char *buffer) {
    size_t pool = 0, end = POOL_SIZE;
    for (size_t i = 0; i < vshuf_sequence_length(sequence); i++) {
        printf("%s", vshuf_sequence_mnemonic(sequence, i));
        for (size_t k = 0; vshuf_sequence_operand(sequence, i, k); k++)
            printf("%s %s", k ? "," : "", vshuf_sequence_operand(sequence, i, k));
        putchar('\n');

        size_t size, constant_size, field;
        const void *bytes = vshuf_sequence_bytes(sequence, i, &size);
        const void *constant = vshuf_sequence_constant(sequence, i, &constant_size, &field);
        unsigned char *start = (unsigned char *)memcpy(buffer + end, bytes, size);
        end += size;
        if (constant) {
            int32_t distance;
            memcpy(&distance, start + field, sizeof distance);
            distance += (int32_t)pool - (int32_t)end;
            memcpy(start + field, &distance, sizeof distance);
            memcpy(buffer + pool, constant, constant_size);
            pool += ALIGNMENT;
        }
    }
    return end;
}

int main(void) {
    static unsigned char buffer[BUFFER_SIZE];
    vshuf_context *context = vshuf_context_new();
    vshuf_options *options = vshuf_options_new();
    vshuf_mask *mask = NULL;
    vshuf_sequence *sequence = NULL;
    if (!context)
        return EXIT_FAILURE;
    vshuf_status status = vshuf_mask_parse(context, "v8i16", "7,6,5,4,3,2,9,8", &mask);
    for (size_t i = 0; status == VSHUF_OK && i < sizeof settings / sizeof *settings; i++)
        status = vshuf_options_set(context, options, settings[i][0], settings[i][1]);
    if (status == VSHUF_OK)
        status = vshuf_synthesize_with(context, mask, options, &sequence);
    if (status == VSHUF_OK)
        status = vshuf_verify_with(context, mask, options, buffer, sizeof buffer, ALIGNMENT,
                                   POOL_SIZE, assemble(sequence, buffer));
    puts(status == VSHUF_OK ? "proved" : vshuf_message(context));
    vshuf_sequence_free(sequence);
    vshuf_mask_free(mask);
    vshuf_options_free(options);
    vshuf_context_free(context);
    return status == VSHUF_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
