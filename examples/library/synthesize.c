// Prints the cheapest sequence for a mask: synthesize [MASK [TYPE [ISA]]]
//
//   cc synthesize.c $(pkg-config --cflags --libs vshuf) -o synthesize
#include <stdio.h>
#include <stdlib.h>
#include <vshuf/vshuf.h>

int main(int argc, char **argv) {
    const char *mask_text = argc > 1 ? argv[1] : "0,5,u,3";
    const char *type = argc > 2 ? argv[2] : NULL;
    const char *isa = argc > 3 ? argv[3] : "avx2";

    vshuf_context *context = vshuf_context_new();
    if (!context)
        return EXIT_FAILURE;
    vshuf_mask *mask = NULL;
    vshuf_sequence *sequence = NULL;
    char *assembly = NULL;

    vshuf_status status = vshuf_mask_parse(context, type, mask_text, &mask);
    if (status == VSHUF_OK)
        status = vshuf_synthesize(context, mask, isa, &sequence);
    if (status == VSHUF_OK)
        status = vshuf_sequence_print(context, sequence, VSHUF_FORMAT_ATT, "shuffle", &assembly);
    if (status == VSHUF_OK)
        printf("# %s %s at %s: cost %u, lower bound %u\n%s", vshuf_mask_type(mask),
               vshuf_mask_text(mask), isa, vshuf_sequence_cost(sequence),
               vshuf_sequence_lower_bound(sequence), assembly);
    else
        fprintf(stderr, "synthesize: %s\n", vshuf_message(context));

    free(assembly);
    vshuf_sequence_free(sequence);
    vshuf_mask_free(mask);
    vshuf_context_free(context);
    return status == VSHUF_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
