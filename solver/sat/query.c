// One-hot provenance. A variable says that a cell of a value holds a label, and clauses only ever
// demand reasons for such a claim: the step's move routes the cell from an operand that holds it.
// So nothing needs to be said of cells that the result does not rest on.
#include "solver/sat/query.h"

Literal query_claim(const Query *query, Literal first, unsigned cell, unsigned label) {
    return first + (int)(cell * query->labels + label);
}

Literal query_value_holds(const Query *query, unsigned value, unsigned cell, unsigned label) {
    if (value >= FIRST_STEP)
        return query_claim(query, query->step[value - FIRST_STEP].holds, cell, label);
    bool holds = value == VALUE_ZERO
                     ? label == 0
                     : query->label[label] == (int)(value * query->moves->cells + cell);
    return holds ? ALWAYS : NEVER;
}

bool query_in_memory(const Query *query, unsigned value) {
    return value < VALUE_ZERO && query->rules->memory_inputs >> value & 1;
}

void query_charge(Query *query, Literal literal, unsigned cost) {
    while (cost--)
        if (!ARRAY_PUSH(&query->costs, literal))
            cnf_lack_memory(&query->cnf);
}

// Implied, but quicker to refute: a label that is anywhere in a step is somewhere in an operand.
static void write_presence(Query *query) {
    Cnf *cnf = &query->cnf;
    unsigned values = FIRST_STEP + query->step_count;
    for (unsigned label = 1; label < query->labels; label++) {
        Literal present = cnf_variables(cnf, values);
        for (unsigned value = 0; value < values; value++) {
            for (unsigned cell = 0; cell < query->moves->cells; cell++)
                CLAUSE(cnf, -query_value_holds(query, value, cell, label), present + (int)value);
            cnf_add(cnf, -(present + (int)value));
            for (unsigned cell = 0; cell < query->moves->cells; cell++)
                cnf_add(cnf, query_value_holds(query, value, cell, label));
            cnf_add(cnf, 0);
            if (value < FIRST_STEP)
                continue;
            Literal via = cnf_variables(cnf, OPERANDS);
            CLAUSE(cnf, -(present + (int)value), via, via + 1, via + 2);
            for (int operand = 0; operand < OPERANDS; operand++) {
                Literal source = query->step[value - FIRST_STEP].source[operand];
                for (int other = 0; other < (int)value; other++)
                    CLAUSE(cnf, -(via + operand), -(source + other), present + other);
                cnf_add(cnf, -(via + operand));
                for (int other = 0; other < (int)value; other++)
                    cnf_add(cnf, source + other);
                cnf_add(cnf, 0);
            }
        }
    }
}

// A cheapest sequence uses every step, and may as well take the last of the slots.
static void break_symmetry(Query *query) {
    for (unsigned i = 0; i + 1 < query->step_count; i++) {
        CLAUSE(&query->cnf, -query->step[i].active, query->step[i + 1].active);
        cnf_add(&query->cnf, -query->step[i].active);
        for (unsigned user = i + 1; user < query->step_count; user++)
            for (unsigned operand = 0; operand < OPERANDS; operand++)
                cnf_add(&query->cnf, query->step[user].source[operand] + (int)(FIRST_STEP + i));
        cnf_add(&query->cnf, 0);
    }
}

// Gives each cell's label, or -1 where anything will do.
static void find_labels(Query *query, int wanted[64]) {
    const Mask *mask = query->mask;
    unsigned cells = query->moves->cells;
    unsigned per_lane = mask->type.lane_bits / 8 / query->moves->grain;
    query->label[query->labels++] = -1;
    for (unsigned cell = 0; cell < cells; cell++) {
        int lane = cell / per_lane < mask->type.lanes ? mask->lane[cell / per_lane] : MASK_ANY;
        wanted[cell] = lane == MASK_ANY ? -1 : 0;
        if (lane < 0)
            continue;
        int source = (int)((unsigned)lane / mask->type.lanes * cells +
                           (unsigned)lane % mask->type.lanes * per_lane + cell % per_lane);
        while (wanted[cell] < (int)query->labels && query->label[wanted[cell]] != source)
            wanted[cell]++;
        query->labels += wanted[cell] == (int)query->labels;
        query->label[wanted[cell]] = source;
    }
}

static void write_result(Query *query, const int *wanted) {
    unsigned values = FIRST_STEP + query->step_count;
    query->result = cnf_variables(&query->cnf, values);
    cnf_choose(&query->cnf, ALWAYS, query->result, values);
    for (unsigned value = 0; value < values; value++) {
        Literal chosen = query->result + (int)value;
        if (value < FIRST_STEP) {
            CLAUSE(&query->cnf, -chosen, query->charged[value]);
        } else {
            const StepVariables *step = &query->step[value - FIRST_STEP];
            CLAUSE(&query->cnf, -chosen, value + 1 == values ? step->active : NEVER);
            CLAUSE(&query->cnf, -chosen, -step->is_prelude);
        }
        for (unsigned cell = 0; cell < query->moves->cells; cell++)
            if (wanted[cell] >= 0)
                CLAUSE(&query->cnf, -chosen,
                       query_value_holds(query, value, cell, (unsigned)wanted[cell]));
    }
}

void query_build(Query *query, const CellMoves *moves, const Mask *mask, const SearchRules *rules,
                 unsigned cost) {
    *query = (Query){.moves = moves, .mask = mask, .rules = rules, .step_count = cost};
    int wanted[64] = {0};
    find_labels(query, wanted);
    while ((size_t)1 << query->pattern_bits < moves->patterns.count)
        query->pattern_bits++;
    for (unsigned value = 0; value < FIRST_STEP; value++) {
        query->charged[value] = cnf_variables(&query->cnf, 1);
        query_charge(query, query->charged[value],
                     value == VALUE_ZERO ? !rules->free_constants : query_in_memory(query, value));
    }
    query->cnf.overflowed |= cost > QUERY_MAX_STEPS;
    for (unsigned i = 0; i < cost && !query->cnf.overflowed; i++)
        query_write_step(query, i);
    if (query->cnf.overflowed)
        return;
    break_symmetry(query);
    write_presence(query);
    write_result(query, wanted);
    cnf_at_most(&query->cnf, query->costs.items, query->costs.count, cost);
}

void query_free(Query *query) {
    cnf_free(&query->cnf);
    free(query->costs.items);
}
