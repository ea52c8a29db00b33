// The clauses of one step: its move, its operands, its write mask and what it costs.
#include "solver/sat/query.h"

// What a step needs only while its clauses are written.
typedef struct {
    Query *query;
    Cnf *cnf;
    unsigned index;
    StepVariables *step;
    Literal operand[OPERANDS]; // for each cell and label
    Literal unmasked;          // the same, for the result before a write mask
    Literal needed;            // for each cell: `unmasked` claims something there
    Literal route[64][ROUTES]; // 0 until a move can take it
} ClauseWriter;

static Literal route_variable(ClauseWriter *writer, unsigned cell, unsigned route) {
    if (!writer->route[cell][route])
        writer->route[cell][route] = cnf_variables(writer->cnf, 1);
    return writer->route[cell][route];
}

static void write_route(ClauseWriter *writer, unsigned cell, unsigned route) {
    const Query *query = writer->query;
    Literal taken = writer->route[cell][route];
    Literal needed = writer->needed + (int)cell;
    unsigned source = route % 64;
    unsigned side = route / 64 % 2;
    for (unsigned label = 0; label < query->labels; label++) {
        Literal reason = route < ROUTE_ZERO
                             ? query_claim(query, writer->operand[side], source, label)
                         : route == ROUTE_ZERO && label == 0 ? ALWAYS
                                                             : NEVER;
        CLAUSE(writer->cnf, -taken, -query_claim(query, writer->unmasked, cell, label), reason);
    }
    unsigned kind = route - route % 128;
    if (kind == ROUTE_OR)
        CLAUSE(writer->cnf, -taken, -needed, query_claim(query, writer->operand[!side], source, 0));
    if (kind != ROUTE_PACK_WORD && kind != ROUTE_PACK_DWORD)
        return;
    unsigned lane = (kind == ROUTE_PACK_WORD ? 2 : 4) / query->moves->grain;
    for (unsigned top = lane / 2; top < lane; top++)
        CLAUSE(writer->cnf, -taken, -needed,
               query_claim(query, writer->operand[side], source / lane * lane + top, 0));
}

static void write_control(ClauseWriter *writer, const CatalogForm *form, unsigned cell,
                          unsigned control, Literal chosen) {
    const Query *query = writer->query;
    unsigned grain = query->moves->grain;
    for (unsigned bit = 0; form->control == CONTROL_CONSTANT && bit < query->pattern_bits; bit++) {
        Literal set = writer->step->pattern + (int)(cell * query->pattern_bits + bit);
        CLAUSE(writer->cnf, -chosen, control >> bit & 1 ? set : -set);
    }
    for (unsigned byte = cell * grain;
         form->control == CONTROL_WRITE_MASK && byte < (cell + 1) * grain; byte += form->element) {
        Literal set = writer->step->mask_bit + (int)(byte / form->element);
        CLAUSE(writer->cnf, -chosen, control ? set : -set);
    }
}

static void write_options(ClauseWriter *writer, const CellMove *move, Literal chosen) {
    const CellMoves *moves = writer->query->moves;
    for (unsigned i = move->first_option; i < move->first_option + move->option_count; i++) {
        const CellOption *option = &moves->options.items[i];
        Literal taken = writer->step->option + (int)i;
        CLAUSE(writer->cnf, -taken, chosen);
        for (unsigned cell = 0; cell < moves->cells; cell++) {
            if (!(option->cells >> cell & 1))
                continue;
            CLAUSE(writer->cnf, -taken, route_variable(writer, cell, option->route[cell]));
            if (cell * moves->grain < move->form->width)
                write_control(writer, move->form, cell, option->control[cell], taken);
        }
    }
}

// A cell that is needed takes one route, which takes an option that has it.
static void write_cell(ClauseWriter *writer, unsigned cell) {
    const Query *query = writer->query;
    const CellMoves *moves = query->moves;
    Literal routes[ROUTES + 1];
    unsigned count = 0;
    for (unsigned route = 0; route < ROUTES; route++) {
        if (!writer->route[cell][route])
            continue;
        routes[count++] = writer->route[cell][route];
        write_route(writer, cell, route);
        cnf_add(writer->cnf, -writer->route[cell][route]);
        for (size_t i = 0; i < moves->options.count; i++)
            if (moves->options.items[i].cells >> cell & 1 &&
                moves->options.items[i].route[cell] == route)
                cnf_add(writer->cnf, writer->step->option + (int)i);
        cnf_add(writer->cnf, 0);
    }
    cnf_at_most_one(writer->cnf, routes, count);
    routes[count++] = -(writer->needed + (int)cell);
    cnf_clause(writer->cnf, routes, count);
    for (unsigned label = 0; label < query->labels; label++)
        CLAUSE(writer->cnf, -query_claim(query, writer->unmasked, cell, label),
               writer->needed + (int)cell);
    const Literal values[] = {writer->unmasked, writer->operand[0], writer->operand[1]};
    for (size_t i = 0; i < LENGTH(values); i++)
        cnf_choose(writer->cnf, NEVER, query_claim(query, values[i], cell, 0), query->labels);
}

static bool has_operand(const CellMove *move, unsigned operand) {
    return operand < (move->is_prelude ? 1U : move->form->operand_count);
}

static bool folds_operand(const CellMove *move, unsigned operand) {
    const CatalogForm *form = move->form;
    return form->memory_slot != NO_SLOT && form->slot[form->memory_slot].operand == operand;
}

static bool wants_prelude(const CellMove *move, unsigned operand) {
    for (unsigned i = 0; !move->is_prelude && i < move->form->slot_count; i++)
        if (move->form->slot[i].operand == operand)
            return move->form->slot[i].prelude;
    return false;
}

static bool has_control(const CellMove *move, unsigned control) {
    return move->form->control == control;
}

static bool is_prelude(const CellMove *move, unsigned number) {
    return move->is_prelude && (number == 0 || move->prelude == number);
}

static bool has_mask_size(const CellMove *move, unsigned size) {
    return size ? move->mask_size == size : move->mask_size != 0;
}

static bool masks_byte(const CellMove *move, unsigned byte) {
    return byte < move->masked_bytes;
}

static bool overwrites_slot(const CellMove *move, unsigned operand) {
    return move->mask_size && move->form->overwrites_first &&
           move->form->slot[0].operand == operand;
}

// Operand 0 or 1, plus twice the number of the prelude that it must come through, if any.
static bool wants(const CellMove *move, unsigned code) {
    return has_operand(move, code % 2) &&
           code / 2 == (wants_prelude(move, code % 2) ? move->prelude : 0U);
}

// A literal that holds just when the step's move has a property.
static Literal property(ClauseWriter *writer, bool (*test)(const CellMove *, unsigned),
                        unsigned argument) {
    const CellMoves *moves = writer->query->moves;
    Literal result = NEVER;
    for (size_t i = 0; i < moves->moves.count; i++) {
        if (!test(&moves->moves.items[i], argument))
            continue;
        result = result == NEVER ? cnf_variables(writer->cnf, 1) : result;
        CLAUSE(writer->cnf, -(writer->step->move + (int)i), result);
    }
    cnf_add(writer->cnf, -result);
    for (size_t i = 0; i < moves->moves.count; i++)
        if (test(&moves->moves.items[i], argument))
            cnf_add(writer->cnf, writer->step->move + (int)i);
    cnf_add(writer->cnf, 0);
    return result;
}

static void write_moves(ClauseWriter *writer) {
    const CellMoves *moves = writer->query->moves;
    cnf_choose(writer->cnf, writer->step->active, writer->step->move, (unsigned)moves->moves.count);
    for (size_t i = 0; i < moves->moves.count; i++)
        write_options(writer, &moves->moves.items[i], writer->step->move + (int)i);
    for (unsigned cell = 0; cell < moves->cells; cell++)
        write_cell(writer, cell);
}

static void write_operand(ClauseWriter *writer, unsigned operand, Literal used) {
    Query *query = writer->query;
    Literal source = writer->step->source[operand];
    unsigned values = FIRST_STEP + writer->index;
    Literal folded = property(writer, folds_operand, operand == OPERAND_MERGE ? OPERANDS : operand);
    cnf_choose(writer->cnf, used, source, values);
    for (unsigned value = 0; value < values; value++) {
        Literal chosen = source + (int)value;
        CLAUSE(writer->cnf, -chosen, used);
        if (value < FIRST_STEP)
            CLAUSE(writer->cnf, -chosen, folded, query->charged[value]);
        else
            CLAUSE(writer->cnf, -chosen, query->step[value - FIRST_STEP].active);
        if (!query_in_memory(query, value))
            CLAUSE(writer->cnf, -chosen, -folded);
        for (unsigned cell = 0; cell < query->moves->cells; cell++)
            for (unsigned label = 0; label < query->labels; label++)
                CLAUSE(writer->cnf, -chosen,
                       -query_claim(query, writer->operand[operand], cell, label),
                       query_value_holds(query, value, cell, label));
    }
    for (unsigned claim = 0; claim < query->moves->cells * query->labels; claim++) {
        cnf_add(writer->cnf, -(writer->operand[operand] + (int)claim));
        for (unsigned value = 0; value < values; value++) {
            Literal holds =
                query_value_holds(query, value, claim / query->labels, claim % query->labels);
            cnf_add(writer->cnf, holds == ALWAYS ? source + (int)value : holds);
        }
        cnf_add(writer->cnf, 0);
    }
}

// A prelude's value goes to the forms that need that prelude, and nowhere else.
static void write_preludes(ClauseWriter *writer) {
    const Query *query = writer->query;
    for (unsigned number = 0; number <= query->moves->preludes; number++) {
        Literal is = property(writer, is_prelude, number);
        CLAUSE(writer->cnf, -is, writer->step->is_prelude + (int)number);
        CLAUSE(writer->cnf, is, -(writer->step->is_prelude + (int)number));
        for (unsigned operand = 0; operand < (number ? 2 : OPERANDS); operand++) {
            Literal wanted =
                operand == OPERAND_MERGE ? ALWAYS : property(writer, wants, 2 * number + operand);
            for (unsigned value = 0; value < FIRST_STEP + writer->index; value++) {
                Literal made = value < FIRST_STEP
                                   ? NEVER
                                   : query->step[value - FIRST_STEP].is_prelude + (int)number;
                CLAUSE(writer->cnf, -wanted, -(writer->step->source[operand] + (int)value),
                       number ? made : -made);
            }
        }
    }
}

// A cell must be wholly kept or wholly masked off to hold anything.
static void write_masked_cell(ClauseWriter *writer, unsigned cell, const Literal *has_size) {
    const Query *query = writer->query;
    const StepVariables *step = writer->step;
    unsigned grain = query->moves->grain;
    Literal reached = property(writer, masks_byte, cell * grain);
    Literal dropped = cnf_variables(writer->cnf, 1);
    CLAUSE(writer->cnf, -dropped, step->masked);
    CLAUSE(writer->cnf, -dropped, reached);
    for (unsigned log = 0; log < 4; log++) {
        for (unsigned byte = cell * grain; byte < (cell + 1) * grain; byte += 1U << log) {
            Literal bit = step->mask_bit + (int)(byte >> log);
            CLAUSE(writer->cnf, -has_size[log], -dropped, -bit);
            for (unsigned label = 0; label < query->labels; label++)
                CLAUSE(writer->cnf, -has_size[log], -step->masked, -reached, dropped, bit,
                       -query_claim(query, step->holds, cell, label));
        }
    }
    for (unsigned label = 0; label < query->labels; label++) {
        Literal holds = query_claim(query, step->holds, cell, label);
        CLAUSE(writer->cnf, -holds, dropped, query_claim(query, writer->unmasked, cell, label));
        CLAUSE(writer->cnf, -holds, -dropped, -step->merges,
               query_claim(query, writer->operand[OPERAND_MERGE], cell, label));
        CLAUSE(writer->cnf, -holds, -dropped, step->merges, label == 0 ? ALWAYS : NEVER);
    }
}

static void write_write_mask(ClauseWriter *writer) {
    StepVariables *step = writer->step;
    step->masked = cnf_variables(writer->cnf, 1);
    step->merges = cnf_variables(writer->cnf, 1);
    writer->unmasked =
        cnf_variables(writer->cnf, writer->query->moves->cells * writer->query->labels);
    CLAUSE(writer->cnf, -step->masked, property(writer, has_mask_size, 0));
    CLAUSE(writer->cnf, -step->merges, step->masked);
    CLAUSE(writer->cnf, -step->merges, -property(writer, overwrites_slot, SLOT_CONTROL));
    Literal tied = property(writer, overwrites_slot, 0);
    for (int value = 0; value < (int)(FIRST_STEP + writer->index); value++)
        CLAUSE(writer->cnf, -tied, -(step->source[OPERAND_MERGE] + value), step->source[0] + value);
    Literal has_size[4];
    for (unsigned log = 0; log < LENGTH(has_size); log++)
        has_size[log] = property(writer, has_mask_size, 1U << log);
    for (unsigned cell = 0; cell < writer->query->moves->cells; cell++)
        write_masked_cell(writer, cell, has_size);
}

// A constant or write mask is paid for unless an earlier step has the same.
static void write_sharing(ClauseWriter *writer, bool of_masks, unsigned cost) {
    Query *query = writer->query;
    unsigned bits = query->moves->cells * (of_masks ? query->moves->grain : query->pattern_bits);
    const StepVariables *step = writer->step;
    Literal has = of_masks ? step->has_mask : step->has_constant;
    if (has == NEVER || query->rules->free_constants)
        return;
    Literal own = of_masks ? step->mask_bit : step->pattern;
    Literal same = cnf_variables(writer->cnf, writer->index + 1); // the last is "none"
    query_charge(query, same + (int)writer->index, cost);
    cnf_choose(writer->cnf, has, same, writer->index + 1);
    for (const StepVariables *earlier = query->step; earlier < step; earlier++, same++) {
        Literal other = of_masks ? earlier->mask_bit : earlier->pattern;
        CLAUSE(writer->cnf, -same, earlier->active);
        CLAUSE(writer->cnf, -same, of_masks ? earlier->has_mask : earlier->has_constant);
        for (int bit = 0; bit < (int)bits; bit++) {
            CLAUSE(writer->cnf, -same, -(own + bit), other + bit);
            CLAUSE(writer->cnf, -same, own + bit, -(other + bit));
        }
    }
}

static void write_step(ClauseWriter *writer) {
    Query *query = writer->query;
    const CellMoves *moves = query->moves;
    Cnf *cnf = writer->cnf;
    StepVariables *step = writer->step;
    unsigned claims = moves->cells * query->labels;
    step->active = cnf_variables(cnf, 1);
    step->move = cnf_variables(cnf, (unsigned)moves->moves.count);
    step->option = cnf_variables(cnf, (unsigned)moves->options.count);
    step->is_prelude = cnf_variables(cnf, moves->preludes + 1);
    step->pattern = cnf_variables(cnf, moves->cells * query->pattern_bits);
    step->mask_bit = cnf_variables(cnf, moves->cells * moves->grain);
    step->holds = writer->unmasked = cnf_variables(cnf, claims);
    writer->needed = cnf_variables(cnf, moves->cells);
    for (unsigned operand = 0; operand < OPERANDS; operand++) {
        step->source[operand] = cnf_variables(cnf, FIRST_STEP + writer->index);
        writer->operand[operand] = cnf_variables(cnf, claims);
    }
    step->has_mask = step->masked = step->merges = NEVER;
    if (rules_allow_write_masks(query->rules)) {
        write_write_mask(writer);
        Literal controlled = property(writer, has_control, CONTROL_WRITE_MASK);
        step->has_mask = cnf_variables(cnf, 1);
        CLAUSE(cnf, -step->masked, step->has_mask);
        CLAUSE(cnf, -controlled, step->has_mask);
    }
    write_moves(writer);
    for (unsigned operand = 0; operand < OPERANDS; operand++)
        write_operand(writer, operand,
                      operand == OPERAND_MERGE ? step->merges
                                               : property(writer, has_operand, operand));
    write_preludes(writer);
    step->has_constant = property(writer, has_control, CONTROL_CONSTANT);
    write_sharing(writer, false, 1);
    write_sharing(writer, true, 2);
    query_charge(query, step->active, 1);
}

void query_write_step(Query *query, unsigned index) {
    ClauseWriter *writer = calloc(1, sizeof *writer);
    if (!writer) {
        cnf_lack_memory(&query->cnf);
        return;
    }
    writer->query = query;
    writer->cnf = &query->cnf;
    writer->index = index;
    writer->step = &query->step[index];
    write_step(writer);
    free(writer);
}
