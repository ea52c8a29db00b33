// Checks IR sources against code that is right, and against twins that are wrong.
#ifndef VSHUF_TESTS_HELPERS_IR_TWINS_H
#define VSHUF_TESTS_HELPERS_IR_TWINS_H

#include "formats/code/code.h"
#include "jobs/prove/ir_source.h"
#include "support/buffer.h"
#include "tests/helpers/harness.h"

typedef struct {
    const char *source;        // after "define "
    const char *right, *wrong; // proved and refuted; may be NULL
    const char *undecided;     // unsupported, though the source is read
} Twins;

static inline Verdict verdict_of(Pipeline *pipeline, IrModule *module, const char *assembly,
                                 Proof *proof) {
    Buffer text = {0};
    Image image;
    ProofSource source = source_of_ir(module, 0);
    Error error = {0};
    CU_ASSERT_FATAL(buffer_print(&text, "f: %s\nret\n", assembly));
    bool ok = code_read_memory("f.s", text.data, text.size, &image, &error) &&
              pipeline_prove(pipeline, &source, &image, "f", &(ProofOptions){0}, proof, &error);
    fputs(error.message, stdout);
    if (ok && !pipeline_spec(pipeline))
        printf("\n%s\n", proof->reason);
    CU_ASSERT_FATAL(ok && pipeline_spec(pipeline));
    image_free(&image);
    buffer_free(&text);
    return proof->verdict;
}

static inline void check_twins(const Twins *twins, size_t count) {
    static const Verdict expected[] = {VERDICT_PROVED, VERDICT_REFUTED, VERDICT_UNSUPPORTED};
    Error error = {0};
    Pipeline *pipeline = pipeline_new(&error);
    for (size_t i = 0; i < count; i++) {
        Buffer source = {0};
        CU_ASSERT_FATAL(buffer_print(&source, "define %s", twins[i].source));
        IrModule *module = ir_read_generated("f.ll", source.data, &error);
        fputs(error.message, stdout);
        CU_ASSERT_FATAL(pipeline && module);
        const char *codes[] = {twins[i].right, twins[i].wrong, twins[i].undecided};
        for (size_t kind = 0; kind < LENGTH(codes); kind++) {
            Proof proof = {0};
            if (codes[kind] &&
                verdict_of(pipeline, module, codes[kind], &proof) != expected[kind]) {
                printf("\n%s\n`%s` is %s %s\n", source.data, codes[kind],
                       verdict_name(proof.verdict), proof.reason);
                CU_FAIL("wrong verdict");
            }
            proof_free(&proof);
        }
        ir_free(module);
        buffer_free(&source);
    }
    pipeline_free(pipeline);
}

#define CHECK_TWINS(...)                                                                           \
    static const Twins twins[] = {__VA_ARGS__};                                                    \
    check_twins(twins, LENGTH(twins))

#endif
