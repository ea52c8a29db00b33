// The order in which paths through a control-flow graph take their turns, so that they meet.
//
// A path waits until all those that can still reach its place have come, and at the head of a loop
// until all have finished the iteration. The order bears on speed only: any would give the same
// meaning.
#ifndef VSHUF_SEMANTICS_CONTROL_FLOW_ORDER_H
#define VSHUF_SEMANTICS_CONTROL_FLOW_ORDER_H

#include "support/array.h"

#include <stdint.h>

typedef struct {
    uint32_t from, to;
} FlowEdge;

// A loop's nodes have consecutive ranks, from that of its head.
typedef struct {
    uint32_t rank;
    uint32_t span; // the nodes in its loop if it is a head, else 1
} FlowRank;

// Node 0 is the entry; the others are ranked after all that it reaches. False when memory runs out.
bool flow_order(uint32_t node_count, const FlowEdge *edges, size_t edge_count, FlowRank *ranks);

// Of a path that has just gone from one node to another. The lowest turn goes first, and paths with
// the same turn merge.
uint64_t flow_turn(FlowRank from, FlowRank to);

#endif
