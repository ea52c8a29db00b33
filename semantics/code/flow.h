// Where the bytes of each intermediate value of a sequence come from.
#ifndef VSHUF_SEMANTICS_CODE_FLOW_H
#define VSHUF_SEMANTICS_CODE_FLOW_H

#include "semantics/goal/mask.h"
#include "semantics/term/origin.h"
#include "semantics/x86/instruction.h"
#include "support/array.h"

enum { FLOW_NAME_SIZE = 64, FLOW_MAX_SOURCES = 4 };

typedef struct {
    char name[FLOW_NAME_SIZE];     // "ymm3" or "[rdi+16]"
    unsigned size;                 // in bytes; 0 for no value
    Origin byte[VECTOR_MAX_BYTES]; // their inputs index Flow.inputs
} FlowValue;

// Where in a step's sources a byte of its result was.
typedef struct {
    bool copied;
    uint8_t source, byte;
} Route;

typedef struct {
    char text[INSTRUCTION_TEXT_SIZE];
    FlowValue source[FLOW_MAX_SOURCES], result;
    unsigned source_count;
    Route route[VECTOR_MAX_BYTES];
} FlowStep;

typedef struct {
    char name[FLOW_NAME_SIZE];
} FlowInput;

// Empty when zeroed. The inputs that reach a result come first.
typedef struct {
    ElementKind element;
    unsigned lane_bits;
    ARRAY(FlowInput) inputs;
    ARRAY(FlowStep) steps;
    ARRAY(FlowValue) results;
} Flow;

void flow_free(Flow *flow);

// A value narrower than a lane still has one.
unsigned flow_lane_count(const FlowValue *value, unsigned lane_bits);
Origin flow_lane(const FlowValue *value, unsigned lane_bits, unsigned lane);

// The value as a mask over the first `*input_count` inputs. It is as wide as the value or the part
// of the inputs that it uses. False if some lane is not a copy, zero or undefined; such a lane is
// MASK_ANY.
bool flow_mask(const Flow *flow, const FlowValue *value, Mask *mask, unsigned *input_count);

#endif
