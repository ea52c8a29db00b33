// Keeps the paths that wait for their turn, and merges those that meet.
//
// A path has its own registers and stack. The caller's memory is shared, with each store under its
// path's guard. Guards exclude each other, so any two paths at one place may merge.
#include "solver/symbolic/executor.h"

#include "semantics/control/guard.h"

#include <assert.h>
#include <string.h>

// One that is inside a call comes just after one that is about to make it.
static uint64_t turn_at(const SymbolicRun *run, const Position *position, unsigned level) {
    if (level < position->depth)
        return code_graph_turn(run->given.graph, 0, position->calls[level].site) + 1;
    return code_graph_turn(run->given.graph, position->from, position->pc);
}

static int compare_positions(const SymbolicRun *run, const Position *a, const Position *b) {
    if (a->has_returned || b->has_returned)
        return a->has_returned - b->has_returned;
    for (unsigned level = 0; level <= MINIMUM(a->depth, b->depth); level++) {
        uint64_t left = turn_at(run, a, level), right = turn_at(run, b, level);
        if (left != right)
            return left < right ? -1 : 1;
    }
    return 0;
}

static bool may_merge(const SymbolicRun *run, const Path *path) {
    const Position *own = &run->position, *other = &path->position;
    if (own->has_returned || other->has_returned)
        return own->has_returned && other->has_returned;
    return own->pc == other->pc && own->depth == other->depth &&
           memcmp(own->calls, other->calls, own->depth * sizeof *own->calls) == 0 &&
           term_folded(run->terms, run->machine.general[RSP]) ==
               term_folded(run->terms, path->machine.general[RSP]) &&
           compare_positions(run, own, other) == 0;
}

static void merge_into(SymbolicRun *run, Path *path, Term guard) {
    Term either = guard_or(run->terms, path->guard, guard);
    Term is_own = guard_given(run->terms, guard, either);
    machine_merge(&path->machine, &run->machine, is_own);
    stack_memory_merge(run, &path->frame, is_own);
    path->guard = either;
}

static void find_next(SymbolicRun *run) {
    run->next_path = 0;
    for (size_t i = 1; i < run->waiting.count; i++)
        if (compare_positions(run, &run->waiting.items[i].position,
                              &run->waiting.items[run->next_path].position) < 0)
            run->next_path = i;
}

bool paths_park(SymbolicRun *run, Error *error) {
    if (!code_graph_rank(run->given.graph))
        return FAIL_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < run->waiting.count; i++) {
        if (may_merge(run, &run->waiting.items[i])) {
            merge_into(run, &run->waiting.items[i], run->guard);
            return true;
        }
    }
    if (run->waiting.count == EXPLORATION_MAX_PATHS)
        return FAIL(error, ERROR_UNSUPPORTED, "more than %d paths do not meet again, the limit",
                    EXPLORATION_MAX_PATHS);
    StackBytes frame = {0};
    if (!ARRAY_RESERVE(&run->waiting, run->waiting.count + 1) ||
        !ARRAY_RESERVE(&frame, run->frame.count + 1))
        return FAIL_OUT_OF_MEMORY(error);
    assert(frame.items);
    for (; frame.count < run->frame.count; frame.count++)
        frame.items[frame.count] = run->frame.items[frame.count];
    Path *path = &run->waiting.items[run->waiting.count++];
    path->position = run->position;
    path->guard = run->guard;
    path->machine = run->machine;
    path->frame = frame;
    find_next(run);
    return true;
}

static void resume(SymbolicRun *run) {
    Path *path = &run->waiting.items[run->next_path];
    free(run->frame.items);
    run->position = path->position;
    run->guard = path->guard;
    run->machine = path->machine;
    run->frame = path->frame;
    if (run->next_path < --run->waiting.count)
        *path = run->waiting.items[run->waiting.count];
    find_next(run);
}

bool paths_schedule(SymbolicRun *run, Error *error) {
    if (run->waiting.count == 0)
        return true;
    if (!code_graph_rank(run->given.graph))
        return FAIL_OUT_OF_MEMORY(error);
    if (!term_is(run->terms, run->guard, 0)) {
        const Path *next = &run->waiting.items[run->next_path];
        int order = compare_positions(run, &run->position, &next->position);
        if (order < 0 || (order == 0 && !may_merge(run, next)))
            return true;
        if (!paths_park(run, error))
            return false;
    }
    resume(run);
    return true;
}

void paths_free(SymbolicRun *run) {
    for (size_t i = 0; i < run->waiting.count; i++)
        free(run->waiting.items[i].frame.items);
    free(run->waiting.items);
}
