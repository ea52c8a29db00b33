// Follows a function's direct transfers. Bytes that do not decode end a line in silence here: they
// are reported if a run comes to them.
#include "semantics/code/code_graph.h"

#include "semantics/code/callee.h"
#include "semantics/code/library_call.h"

#include <string.h>

enum { DOOM_MAX_STEPS = 32 };

void code_graph_free(CodeGraph *graph) {
    key_table_free(&graph->addresses);
    free(graph->nodes.items);
    free(graph->edges.items);
    free(graph->ranks.items);
}

static bool find(const CodeGraph *graph, uint64_t address, uint32_t *node) {
    return key_table_find(&graph->addresses, &address, sizeof address, node);
}

static bool reach(CodeGraph *graph, const uint32_t *from, uint64_t address) {
    uint32_t node;
    return key_table_add(&graph->addresses, &address, sizeof address, &node) &&
           (!from || ARRAY_PUSH(&graph->edges, (FlowEdge){*from, node}));
}

static bool expand(CodeGraph *graph, uint32_t number, CodeNode *node) {
    Stepper stepper = {.image = graph->image};
    memcpy(&stepper.pc, key_table_key(&graph->addresses, number), sizeof stepper.pc);
    Error ignored;
    if (!stepper_fetch(&stepper, &ignored))
        return true;
    graph->used |= isa_required(&stepper.instruction.decoded);
    Transfer transfer = stepper.transfer;
    if (transfer == TRANSFER_NONE)
        return reach(graph, &number, node->only_next = stepper.pc);
    node->traps = transfer == TRANSFER_TRAP;
    if (transfer != TRANSFER_JUMP && transfer != TRANSFER_BRANCH && transfer != TRANSFER_CALL)
        return true;

    Callee callee = {0};
    bool is_direct = callee_of(graph->image, &stepper.instruction, &callee);
    bool is_local = is_direct && callee.address;
    node->is_open = transfer == TRANSFER_JUMP && !is_direct;
    graph->open_jumps += node->is_open;
    const LibraryFunction *library = callee.import ? library_function(callee.import) : NULL;
    node->traps = transfer != TRANSFER_BRANCH && library && library->effect == LIBRARY_ABORT;
    if (transfer == TRANSFER_JUMP && is_local)
        node->only_next = callee.address;
    bool goes_on = transfer != TRANSFER_JUMP && !node->traps;
    return (!goes_on || reach(graph, &number, stepper.pc)) &&
           (!is_local || reach(graph, transfer == TRANSFER_CALL ? NULL : &number, callee.address));
}

static bool has_edge(const CodeGraph *graph, uint32_t from, uint64_t address) {
    uint32_t to;
    for (size_t i = find(graph, address, &to) ? graph->edges.count : 0; i-- > 0;)
        if (graph->edges.items[i].from == from && graph->edges.items[i].to == to)
            return true;
    return false;
}

bool code_graph_add(CodeGraph *graph, uint64_t from, uint64_t address, Error *error) {
    uint32_t source;
    bool has_source = from && find(graph, from, &source);
    if (has_source ? has_edge(graph, source, address) : find(graph, address, NULL))
        return true;
    graph->ranks.count = 0;
    if (has_source && graph->nodes.items[source].is_open) {
        graph->nodes.items[source].is_open = false;
        graph->open_jumps--;
    }
    bool added = reach(graph, has_source ? &source : NULL, address);
    while (added && graph->nodes.count < graph->addresses.count) {
        if (graph->nodes.count == CODE_GRAPH_MAX_INSTRUCTIONS)
            return FAIL(error, ERROR_LIMIT, "it has more than %d instructions, the limit; split it",
                        CODE_GRAPH_MAX_INSTRUCTIONS);
        CodeNode node = {0};
        added =
            expand(graph, (uint32_t)graph->nodes.count, &node) && ARRAY_PUSH(&graph->nodes, node);
    }
    return added || FAIL_OUT_OF_MEMORY(error);
}

bool code_graph_rank(CodeGraph *graph) {
    size_t count = graph->nodes.count;
    if (graph->ranks.count == 0 && ARRAY_RESERVE(&graph->ranks, count) &&
        flow_order((uint32_t)count, graph->edges.items, graph->edges.count, graph->ranks.items))
        graph->ranks.count = count;
    return graph->ranks.count == count;
}

static bool leads_to_open_jump(const CodeGraph *graph, uint32_t node) {
    for (unsigned i = 0; graph->open_jumps > 0 && i < DOOM_MAX_STEPS; i++) {
        if (graph->nodes.items[node].is_open)
            return true;
        if (!find(graph, graph->nodes.items[node].only_next, &node))
            break;
    }
    return false;
}

// An open jump seems to leave every loop, so other paths would go round without it. It goes first.
uint64_t code_graph_turn(const CodeGraph *graph, uint64_t from, uint64_t to) {
    uint32_t source, target;
    if (!find(graph, to, &target) || leads_to_open_jump(graph, target))
        return 0;
    FlowRank outside = {.rank = (uint32_t)graph->ranks.count};
    return flow_turn(from && find(graph, from, &source) ? graph->ranks.items[source] : outside,
                     graph->ranks.items[target]);
}

uint64_t code_graph_doom(const CodeGraph *graph, uint64_t address) {
    uint32_t node;
    for (unsigned i = 0; i < DOOM_MAX_STEPS && find(graph, address, &node); i++) {
        if (graph->nodes.items[node].traps)
            return address;
        address = graph->nodes.items[node].only_next;
    }
    return 0;
}
