// Makes each store once its value is there, and every access that it may overlap has had its turn.
#include "solver/codegen/schedule/schedule.h"

#include "semantics/program/step.h"

static bool may_meet(const Store *store, BufferPlace place, unsigned width, bool across_rows) {
    if (!places_share_row(store->place, place))
        return across_rows;
    return place.offset < store->place.offset + store->width &&
           store->place.offset < place.offset + (int)width;
}

bool store_may_change(const Program *program, const Store *store, const Step *step) {
    return step->kind == STEP_LOAD &&
           may_meet(store, step->place, step->width, program->loads_first);
}

bool load_is_repeatable(const Program *program, const Step *load) {
    for (size_t i = 0; i < program->stores.count; i++)
        if (store_may_change(program, &program->stores.items[i], load))
            return false;
    return access_is_free(program, load->place, load->width);
}

static bool reads_changed(const Program *program, const Store *store, const Step *step) {
    const Step *steps = program->steps.items;
    bool reads = step->merge != NO_STEP && store_may_change(program, store, &steps[step->merge]);
    for (unsigned k = 0; k < step->source_count; k++)
        reads |= store_may_change(program, store, &steps[step->source[k].step]);
    return reads;
}

void order_stores(const Program *program, const Schedule *schedule, int *after) {
    int turns = (int)schedule->turns.count;
    for (size_t i = 0; i < program->stores.count; i++) {
        const Store *store = &program->stores.items[i];
        after[i] = program->steps.items[store->step].kind == STEP_INSTRUCTION ? 0 : turns;
        for (int turn = 0; turn < turns; turn++) {
            int step = schedule->turns.items[turn].step;
            if (step == store->step || reads_changed(program, store, &program->steps.items[step]))
                after[i] = MAXIMUM(after[i], turn);
        }
        for (size_t k = 0; k < i; k++)
            if (may_meet(store, program->stores.items[k].place, program->stores.items[k].width,
                         program->stores_in_order))
                after[i] = MAXIMUM(after[i], after[k]);
    }
}
