// Spells the values of a Routine as C expressions of whatever vector type is wanted.
#ifndef VSHUF_FORMATS_EMIT_C_VALUES_H
#define VSHUF_FORMATS_EMIT_C_VALUES_H

#include "semantics/program/routine.h"
#include "semantics/program/step.h"

#include <stdio.h>

enum { C_NAME_SIZE = PROTOTYPE_NAME_SIZE + 8 };

typedef struct {
    Domain domain;
    unsigned width;
} CType;

typedef struct {
    char name[C_NAME_SIZE]; // empty until it is declared
    CType type;
} CValue;

typedef struct {
    FILE *out;
    const Routine *routine;
    CValue *values;                  // one for each step
    char (*parameters)[C_NAME_SIZE]; // one for each input, or each parameter of a kernel
    const char *prefix;              // of the function's own variables
} CWriter;

void c_write_type(const CWriter *writer, CType type);

// What the load and store intrinsics of a type point to.
void c_write_pointee(const CWriter *writer, CType type);

// "ps", "pd" or "si256".
void c_write_suffix(const CWriter *writer, CType type);

// Widening an instruction's result adds zeros, as its encoding did, unless `any_above` allows junk.
void c_write_value(const CWriter *writer, int value, CType wanted, bool any_above);

// An address in a kernel's buffers, as a pointer to char.
void c_write_place(const CWriter *writer, BufferPlace place, bool is_written);

// The address of part of a constant or of an input in memory.
void c_write_address(const CWriter *writer, StepSource source);

// A source of an instruction, as a register of that domain. What is read from memory is
// zero-extended or, under a broadcast, repeated to the step's width.
void c_write_source(const CWriter *writer, const Step *step, unsigned source, Domain domain);

// A whole constant, or a whole input in memory.
void c_write_load(const CWriter *writer, int value, CType type);

#endif
