// What the printers need to know of a user's function: its parameters, and where its planes are.
#ifndef VSHUF_SEMANTICS_PROGRAM_PROTOTYPE_H
#define VSHUF_SEMANTICS_PROGRAM_PROTOTYPE_H

#include "semantics/convention/value_type.h"
#include "semantics/goal/kernel.h"

enum { PROTOTYPE_NAME_SIZE = 64 };

typedef struct {
    char name[PROTOTYPE_NAME_SIZE];
    ValueType type;
    bool is_struct_return;
} PrototypeParameter;

typedef struct {
    Kernel kernel;
    unsigned parameter_count, result_count;
    PrototypeParameter parameter[KERNEL_MAX_PARAMETERS];
    ValueType result; // the first
} Prototype;

#endif
