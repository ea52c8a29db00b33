// Runs an instruction backwards: lists what its operands must hold for it to meet a goal.
#ifndef VSHUF_SOLVER_SEARCH_EXACT_INVERT_H
#define VSHUF_SOLVER_SEARCH_EXACT_INVERT_H

#include "solver/search/exact/engine.h"

enum { MAX_OPEN_GOALS = 8 };

// A bit for each node that meets an operand, and from bit MAX_HOLDERS up, one for each open goal
// that does not conflict with it.
typedef uint64_t Bindings;
#define NODE_BINDINGS (((Bindings)1 << MAX_HOLDERS) - 1)

// A floor on what an operand adds: nothing if a given node or an open goal can serve, else at least
// the cost of its goal alone.
typedef enum { NEED_NOTHING, NEED_ONE, NEED_TWO, NEED_THREE, NEED_COUNT } NeedLevel;

typedef struct Inversion Inversion;
struct Inversion {
    Engine *engine;
    const Goal *goal;
    // The nodes at hand, if more than the engine's given ones. No operand then needs more than one.
    const Holders *holders;
    const Goal *open; // other goals that an operand may be merged into
    unsigned open_count;
    bool without_or;
    // Takes a label from a lane that has it already, if there is one, and tries no other. Seldom
    // loses a way, but may.
    bool hasty;

    // Whether operands with these needs could fit the caller's cost limit after a move of this
    // cost. A missing operand needs nothing, and a greater need never fits where a lesser one does
    // not.
    bool (*fits)(const Inversion *inversion, unsigned move_cost, NeedLevel first, NeedLevel second);

    // Returns true to stop.
    bool (*visit)(Inversion *inversion, const Move *move, const Goal operand[2],
                  const Bindings bindings[2]);
    void *context;
};

// Visits every way in which a move without a constant can meet the goal, except those that another
// way makes needless. True if `visit` stopped it.
bool invert(Inversion *inversion);

#endif
