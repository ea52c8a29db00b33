// The edges of a kernel in C: its signature, its arguments in registers, its stores and its result.
#ifndef VSHUF_FORMATS_EMIT_C_FUNCTION_H
#define VSHUF_FORMATS_EMIT_C_FUNCTION_H

#include "formats/emit/c_values.h"
#include "formats/emit/routine_text.h"

// Names the prototype's parameters, and keeps the function's own variables clear of them.
void c_name_prototype(CWriter *writer, const EmitOptions *options);

// Up to the first step. The routine has a prototype.
void c_open_function(const CWriter *writer, const EmitOptions *options);

void c_write_store(const CWriter *writer, const Store *store);
void c_write_result(const CWriter *writer, const EmitOptions *options);

#endif
