// Prints where lanes come from, as a table, as JSON or as a picture.
#ifndef VSHUF_FORMATS_REPORT_FLOW_TEXT_H
#define VSHUF_FORMATS_REPORT_FLOW_TEXT_H

#include "semantics/code/flow.h"

#include <jansson.h>
#include <stdio.h>

enum { FLOW_LABEL_SIZE = 24 };

// "b3", "z" for zero, "0x80", "u" for undefined, "?" for computed, or "*" for mixed.
void flow_label(Origin lane, char label[FLOW_LABEL_SIZE]);

void flow_print(FILE *out, const Flow *flow);

// NULL when memory runs out.
json_t *flow_json(const Flow *flow);

// One panel for each instruction, with a line from each lane's source to where it lands.
void flow_draw(FILE *out, const Flow *flow);

#endif
