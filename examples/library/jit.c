// A JIT that checks each shuffle as it emits it. Its rule for shufps has a bug, which vshuf finds.
//
//   cc jit.c $(pkg-config --cflags --libs vshuf) -o jit
#include <stdio.h>
#include <stdlib.h>
#include <vshuf/vshuf.h>

enum { LANES = 4, CODE_SIZE = 5 };

// shufps takes two lanes from a, then two from b. This forgets to check that the mask does.
static void emit_shuffle(const int lanes[LANES], unsigned char code[CODE_SIZE]) {
    unsigned selector = 0;
    for (int i = 0; i < LANES; i++)
        selector |= (unsigned)(lanes[i] % LANES) << (2 * i);
    code[0] = 0x0F; // shufps $selector, %xmm1, %xmm0
    code[1] = 0xC6;
    code[2] = 0xC1;
    code[3] = (unsigned char)selector;
    code[4] = 0xC3; // ret
}

static vshuf_status compile(vshuf_context *context, const int lanes[LANES]) {
    unsigned char code[CODE_SIZE];
    emit_shuffle(lanes, code);

    vshuf_mask *mask = NULL;
    vshuf_status status = vshuf_mask_from_lanes(context, "v4f32", lanes, LANES, &mask);
    if (status == VSHUF_OK) {
        status = vshuf_verify(context, mask, "sse2", code, sizeof code, 1);
        printf("%s: %s\n", vshuf_mask_text(mask),
               status == VSHUF_OK ? "proved" : vshuf_message(context));
    }
    vshuf_mask_free(mask);
    return status;
}

int main(void) {
    vshuf_context *context = vshuf_context_new();
    int as_expected = context && compile(context, (const int[]){3, 2, 5, 4}) == VSHUF_OK &&
                      compile(context, (const int[]){3, 2, 1, 4}) == VSHUF_REFUTED;
    vshuf_context_free(context);
    return as_expected ? EXIT_SUCCESS : EXIT_FAILURE;
}
