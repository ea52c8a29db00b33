// What stands behind the public library's context and mask.
#ifndef VSHUF_API_CONTEXT_H
#define VSHUF_API_CONTEXT_H

#include "formats/text/mask/mask_text.h"
#include "jobs/prove/pipeline.h"
#include "jobs/synthesize.h"

#include <vshuf/vshuf.h>

struct vshuf_context {
    Error error;
    double seconds;
    // Both are made on first use, and the synthesizer anew when its options change.
    Pipeline *pipeline;
    Synthesizer *synthesizer;
    SynthesisOptions options;
    Mnemonics excluded; // which those point to
};

struct vshuf_options {
    SynthesisOptions synthesis; // without `rules.excluded`; its `rules.isa` is 0 if not set
    Mnemonics excluded;
    Isa cpu_isa;
    Facts facts;
};

struct vshuf_mask {
    Shuffle mask;
    char type[SHUFFLE_TYPE_SIZE];
    char text[SHUFFLE_LANES_SIZE];
};

// How every public call ends: clears the message if it is `done`, or else gives the error's status.
vshuf_status context_status(vshuf_context *context, bool done);

// Fails, naming the argument, if it is NULL.
#define CONTEXT_REQUIRE(context, argument)                                                         \
    ((argument) || FAIL(&(context)->error, ERROR_INPUT, "%s: " #argument " is NULL", __func__))

// Checks the arguments that describe code. On success the caller frees the image.
bool context_read_code(vshuf_context *context, const void *code, size_t size, size_t alignment,
                       Image *image);

#endif
