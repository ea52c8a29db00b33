// Reads LLVM IR, as text or bitcode, and states what its functions must compute.
#ifndef VSHUF_FORMATS_IR_IR_H
#define VSHUF_FORMATS_IR_IR_H

#include "semantics/spec/spec.h"
#include "semantics/x86/subtarget/subtarget.h"
#include "support/buffer.h"

enum { IR_MAX_FUNCTIONS = 1000000 };

// Once open, a module may be used from any number of threads at once.
typedef struct IrModule IrModule;

// "-" is standard input. NULL on failure; defining no function is one.
IrModule *ir_read_file(const char *path, Error *error);

// The content of such a file. `name` stands for it in messages.
IrModule *ir_read_memory(const char *name, const void *data, size_t size, Error *error);

// The same, but it may define no function.
IrModule *ir_read_test(const char *name, const void *data, size_t size, Error *error);

// For text that vshuf wrote itself: skips the trial in a child process that guards the others.
IrModule *ir_read_generated(const char *name, const char *text, Error *error);

// What a front end made of the file `name`. The module takes over both buffers. Its content is the
// text, and its functions are those that every compiler of that text must export.
IrModule *ir_read_front_end(const char *name, Buffer *bitcode, Buffer *text, Error *error);

void ir_free(IrModule *module);

// The text or bitcode that was read, to feed to a compiler.
const char *ir_content(const IrModule *module, size_t *size);

// Empty if it states none.
const char *ir_triple(const IrModule *module);

// Functions that a compiler emits code for, in the file's order.
size_t ir_function_count(const IrModule *module);

// The function's symbol in the code.
const char *ir_function_name(const IrModule *module, size_t function);

// The line of its `define`, or 0 for bitcode.
unsigned ir_function_line(const IrModule *module, size_t function);

// Later translations take every pointer parameter as noalias.
void ir_assume_noalias(IrModule *module);

// Later translations are for an llc with these settings, which must outlive them.
void ir_compile_with(IrModule *module, const LlcSettings *settings);

// Initializes `spec` in the given pool; the caller frees it, whatever the result. Fails with
// ERROR_UNSUPPORTED, naming the instruction and its place, on what is not modelled.
bool ir_translate(IrModule *module, size_t function, Terms *terms, Spec *spec, Error *error);

#endif
