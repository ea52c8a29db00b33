// Finds the nest of loops from a depth-first search, and lays it out in reverse postorder.
#include "semantics/control/flow_order.h"

#define NO_NODE UINT32_MAX

typedef struct {
    uint32_t first_out, first_in; // in the lists of edges, plus one
    uint32_t entered, left;       // the search's clock; 0 if it has not come
    uint32_t loop;                // the head of the innermost loop around it, or NO_NODE
    uint32_t outermost;           // of the loops found so far; itself if it is in none
    uint32_t next_rank;           // within its own loop
} FlowNode;

typedef struct {
    uint32_t next_out, next_in;
} FlowLink;

typedef struct {
    const FlowEdge *edges;
    FlowLink *links;
    FlowNode *nodes;
    uint32_t *stack, *preorder, *postorder;
    uint32_t entered, left, clock;
} FlowSearch;

static void enter(FlowSearch *search, uint32_t node) {
    search->nodes[node].entered = ++search->clock;
    search->preorder[search->entered++] = node;
}

static void search_from(FlowSearch *search, uint32_t root) {
    size_t depth = 0;
    enter(search, search->stack[depth++] = root);
    while (depth > 0) {
        FlowNode *node = &search->nodes[search->stack[depth - 1]];
        if (!node->first_out) {
            node->left = ++search->clock;
            search->postorder[search->left++] = search->stack[--depth];
            continue;
        }
        uint32_t next = search->edges[node->first_out - 1].to;
        node->first_out = search->links[node->first_out - 1].next_out;
        if (!search->nodes[next].entered)
            enter(search, search->stack[depth++] = next);
    }
}

static uint32_t outermost(FlowNode *nodes, uint32_t node) {
    while (nodes[node].outermost != node)
        node = nodes[node].outermost = nodes[nodes[node].outermost].outermost;
    return node;
}

// A loop is the head's descendants that lead back to it. Inner loops have been gathered already.
static void gather_loop(FlowSearch *search, uint32_t head, FlowRank *ranks) {
    FlowNode *nodes = search->nodes;
    size_t depth = 0;
    for (search->stack[depth++] = head; depth > 0;) {
        uint32_t edge = nodes[search->stack[--depth]].first_in;
        for (; edge; edge = search->links[edge - 1].next_in) {
            uint32_t member = outermost(nodes, search->edges[edge - 1].from);
            if (nodes[member].entered <= nodes[head].entered ||
                nodes[member].left > nodes[head].left)
                continue;
            nodes[member].loop = nodes[member].outermost = head;
            ranks[head].span += ranks[member].span;
            search->stack[depth++] = member;
        }
    }
}

static void rank_nodes(FlowSearch *search, uint32_t first, FlowRank *ranks) {
    for (uint32_t i = search->entered; i-- > first;)
        gather_loop(search, search->preorder[i], ranks);
    for (uint32_t i = search->left, next_outer = first; i-- > first;) {
        FlowNode *node = &search->nodes[search->postorder[i]];
        FlowRank *rank = &ranks[search->postorder[i]];
        uint32_t *next = node->loop == NO_NODE ? &next_outer : &search->nodes[node->loop].next_rank;
        rank->rank = *next;
        *next += rank->span;
        node->next_rank = rank->rank + 1;
    }
}

bool flow_order(uint32_t node_count, const FlowEdge *edges, size_t edge_count, FlowRank *ranks) {
    FlowSearch search = {.edges = edges,
                         .links = calloc(edge_count + 1, sizeof(FlowLink)),
                         .nodes = calloc(node_count + 1, sizeof(FlowNode)),
                         .stack = calloc(3 * (size_t)node_count + 1, sizeof(uint32_t))};
    bool allocated = search.links && search.nodes && search.stack;
    if (allocated) {
        search.preorder = search.stack + node_count;
        search.postorder = search.preorder + node_count;
        for (uint32_t i = 0; i < node_count; i++) {
            search.nodes[i] = (FlowNode){.loop = NO_NODE, .outermost = i};
            ranks[i].span = 1;
        }
        for (uint32_t i = 0; i < edge_count; i++) {
            FlowNode *from = &search.nodes[edges[i].from], *to = &search.nodes[edges[i].to];
            search.links[i] = (FlowLink){from->first_out, to->first_in};
            from->first_out = to->first_in = i + 1;
        }
        for (uint32_t root = 0, first = 0; root < node_count; root++, first = search.entered) {
            if (search.nodes[root].entered)
                continue;
            search_from(&search, root);
            rank_nodes(&search, first, ranks);
        }
    }
    free(search.links);
    free(search.nodes);
    free(search.stack);
    return allocated;
}

// A path that has come round a loop waits just after the loop's last node; inner loops go first.
uint64_t flow_turn(FlowRank from, FlowRank to) {
    if (from.rank - to.rank >= to.span)
        return (uint64_t)to.rank << 32;
    return (uint64_t)(to.rank + to.span - 1) << 32 | ~to.rank;
}
