// A function of an IR module as a source. Inline, so that only those who use it link LLVM.
#ifndef VSHUF_JOBS_PROVE_IR_SOURCE_H
#define VSHUF_JOBS_PROVE_IR_SOURCE_H

#include "formats/ir/ir.h"
#include "jobs/prove/pipeline.h"

static inline bool read_ir_source(const ProofSource *source, Spec *spec, Error *error) {
    return ir_translate((IrModule *)source->data, source->number, spec->terms, spec, error);
}

static inline ProofSource source_of_ir(IrModule *module, size_t function) {
    return (ProofSource){read_ir_source, module, .number = function, .triple = ir_triple(module)};
}

#endif
