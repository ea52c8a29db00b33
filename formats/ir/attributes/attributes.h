// The parts of the reader that check and apply what is said about functions, values and globals.
#ifndef VSHUF_FORMATS_IR_ATTRIBUTES_ATTRIBUTES_H
#define VSHUF_FORMATS_IR_ATTRIBUTES_ATTRIBUTES_H

#include "formats/ir/reader.h"

// attribute_set.c

// Refuses or doubts as the row says. `what` names the table's kind of thing.
void treat(Reader *reader, const TreatedNames *row, const char *what, const char *name, int length);

// All that stand at one place: the function itself, its result or a parameter.
typedef struct {
    LLVMAttributeRef *items;
    unsigned count;
} AttributeSet;

// Those of the function, and of a call to it; either may be NULL. Each goes through its table.
AttributeSet attributes_at(Reader *reader, LLVMValueRef function, LLVMValueRef call,
                           LLVMAttributeIndex index);

// NULL if there is none.
LLVMAttributeRef attribute_in(AttributeSet set, const char *name);

// The greatest, or 0.
uint64_t attribute_number(AttributeSet set, const char *name);

// The pairs of bounds in `range` or `initializes`.
uint64_t *attribute_bounds(Reader *reader, LLVMAttributeRef attribute, unsigned *pairs);

Promises promises_in(Reader *reader, AttributeSet set);

// target.c

// Refuses other targets and conventions than those modelled, and notes the features.
void read_target(Reader *reader);

// For the function being read, and for each that it calls.
void read_float_settings(Reader *reader, LLVMValueRef function);

// metadata.c

// Of an instruction, a function or a global.
void check_metadata(Reader *reader, LLVMValueRef holder);

// linkage.c

// Whether a different definition may take this one's place when the program is linked or loaded.
bool is_replaceable(Reader *reader, LLVMValueRef global);

// Whether no other module can name it.
bool is_internal(LLVMValueRef global);

// Whether its address leads to nothing but ordinary loads, through a few getelementptrs at most.
bool is_only_loaded(LLVMValueRef global);

bool is_loaded_as_volatile(LLVMValueRef global);

Exposure exposure_of(LLVMValueRef global);

// For a variable that is used, or a function that is read.
void check_global(Reader *reader, LLVMValueRef global);

// Whether the code's own definition of the name is the one that the source means.
ObjectHome home_of_global(Reader *reader, LLVMValueRef global);

// liberties.c

// After the body: for accesses that were noted, and that cross the border of a global.
void doubt_stray_accesses(Reader *reader);

// After the body. C leaves the padding of a returned structure open, though clang clears it.
void release_padding(Reader *reader, Term pointer, LLVMTypeRef type);

// effects.c

// One run of a function's body, with what is said about it.
typedef struct {
    AttributeSet own, result, *parameters;
    const Value *arguments;
    unsigned count;
    bool is_call;
    size_t first_access, first_touched; // in Spec.accesses and Reader.touched
} Activation;

// `call` is NULL for the function being read. The caller sets the arguments.
Activation activation_of(Reader *reader, LLVMValueRef function, LLVMValueRef call);

// Called after the body. Applies what was promised of its effects and of its result.
Value finish_activation(Reader *reader, const Activation *activation, Value result);

// For a `writable` parameter of the function being read, after its body.
void allow_writing_back(Reader *reader, unsigned parameter, uint64_t size);

// access_types.c

// Before the access is made. Keeps SpecParameter.apart true of all accesses so far.
void note_access_type(Reader *reader, const Touched *touched);

// Whether it is undefined behaviour for accesses through two parameters to overlap.
bool types_forbid_overlap(const Reader *reader, const Touched *a, const Touched *b);

// aliasing.c

// For a callee's noalias parameter.
void doubt_if_aliased(Reader *reader, const Activation *activation, unsigned parameter);

// After the body: what noalias parameters and metadata say of the accesses that were noted.
void apply_aliasing(Reader *reader);

#endif
