// The instructions that a function may reach, those of its callees included, and their order.
#ifndef VSHUF_SEMANTICS_CODE_CODE_GRAPH_H
#define VSHUF_SEMANTICS_CODE_CODE_GRAPH_H

#include "semantics/code/stepper.h"
#include "semantics/control/flow_order.h"
#include "support/key_table.h"

enum { CODE_GRAPH_MAX_INSTRUCTIONS = 50000 };

typedef struct {
    uint64_t only_next; // where it always goes on, unless by a call; else 0
    bool traps;         // or calls a function that aborts
    bool is_open;       // a computed jump with no known target yet
} CodeNode;

// Empty when zeroed but for the image.
typedef struct {
    const Image *image;
    KeyTable addresses;
    ARRAY(CodeNode) nodes;
    ARRAY(FlowEdge) edges;
    ARRAY(FlowRank) ranks; // empty until they are asked for
    size_t open_jumps;
    Isa used;
} CodeGraph;

void code_graph_free(CodeGraph *graph);

// Adds all that direct jumps and calls reach from `address`. If `from` is not 0, it jumps there.
bool code_graph_add(CodeGraph *graph, uint64_t from, uint64_t address, Error *error);

// Call before code_graph_turn, and again after adding. False when memory runs out.
bool code_graph_rank(CodeGraph *graph);

// See flow_turn. With `from` 0, that of a path that has not come round a loop.
uint64_t code_graph_turn(const CodeGraph *graph, uint64_t from, uint64_t to);

// The trap to which a few instructions lead from here without a choice, or 0.
uint64_t code_graph_doom(const CodeGraph *graph, uint64_t address);

#endif
