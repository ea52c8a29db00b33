// The test for a cost of 1: an AND of one bit set per demanded lane, over all such values.
#include "solver/search/exact/engine.h"

#include <emmintrin.h>
#include <string.h>

static bool is_cheap(const Move *move) {
    return move->cost == 1 && move->control == CONTROL_IMMEDIATE;
}

// Lists the values, each move's variants in order.
static bool list_values(Engine *engine) {
    OneSteps *table = &engine->one_steps;
    unsigned given = engine->given_count;
    for (size_t index = 0; index < engine->set.moves.count; index++) {
        const Move *move = &engine->set.moves.items[index];
        unsigned firsts = move->operand_count > 0 ? given : 1;
        unsigned seconds = move->operand_count > 1 ? given : 1;
        for (unsigned pair = 0; is_cheap(move) && pair < firsts * seconds; pair++) {
            OneStepValue value = {
                (uint16_t)index,
                {(uint8_t)engine->given[pair / seconds], (uint8_t)engine->given[pair % seconds]}};
            if (move->operand_count == 2 && value.operand[0] == value.operand[1])
                continue;
            for (unsigned variant = 0; variant < move->variant_count; variant++)
                if (!ARRAY_PUSH(&table->values, value))
                    return false;
        }
    }
    return true;
}

static void fill_columns(Engine *engine) {
    OneSteps *table = &engine->one_steps;
    size_t stride = 64 * table->word_count, lanes = engine->set.lanes;
    memset(table->columns, LABEL_ANY, stride * lanes);
    Label label_of[2 * SOURCE_LITERAL];
    for (unsigned label = 0; label < 256; label++)
        label_of[SOURCE_LITERAL + label] = (Label)label;
    for (size_t first = 0; first < table->values.count;) {
        OneStepValue value = table->values.items[first];
        const Move *move = &engine->set.moves.items[value.move];
        for (size_t k = 0; k < 2; k++) {
            const Goal *operand = &engine->start.node[value.operand[k]].value;
            memcpy(label_of + 64 * k, operand->label, 64);
        }
        for (size_t lane = 0; lane < lanes; lane++) {
            Label *column = one_steps_column(table, lane) + first;
            for (size_t variant = 0; variant < move->variant_count; variant++)
                column[variant] = label_of[move->maps[variant * lanes + lane]];
            // Only a cleared register has the zeros that a pack needs.
            for (size_t variant = 0; move->guard_lanes && variant < move->variant_count; variant++)
                column[variant] = column[variant] == LABEL_ZERO ? LABEL_ZERO : LABEL_ANY;
        }
        first += move->variant_count;
    }
}

bool one_steps_init(Engine *engine) {
    OneSteps *table = &engine->one_steps;
    if (!list_values(engine))
        return false;
    table->word_count = table->values.count / 64 + 1;
    table->block_words = (table->word_count + 63) / 64;
    table->columns = malloc(64 * table->word_count * engine->set.lanes);
    table->rows = calloc(256 * (size_t)engine->set.lanes, sizeof *table->rows);
    table->no_values = calloc(64 * table->block_words, sizeof *table->no_values);
    if (!table->columns || !table->rows || !table->no_values)
        return false;
    fill_columns(engine);
    return true;
}

void one_steps_free(Engine *engine) {
    OneSteps *table = &engine->one_steps;
    for (size_t i = 0; table->rows && i < 256 * (size_t)engine->set.lanes; i++)
        if (table->rows[i].words != table->no_values)
            free(table->rows[i].words);
    free(table->rows);
    free(table->columns);
    free(table->no_values);
    free(table->values.items);
}

void one_steps_build_row(Engine *engine, unsigned lane, Label label) {
    OneSteps *table = &engine->one_steps;
    OneStepRow *row = &table->rows[256 * lane + label];
    row->words = calloc(64 * table->block_words, sizeof *row->words);
    if (!row->words) {
        budget_out_of_memory(engine->budget);
        row->words = table->no_values;
        return;
    }
    const Label *column = one_steps_column(table, lane);
    __m128i wanted = _mm_set1_epi8((char)label);
    for (size_t i = 0; i < 4 * table->word_count; i++) {
        __m128i labels = _mm_loadu_si128((const __m128i *)(column + 16 * i));
        row->words[i / 4] |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(labels, wanted))
                             << i % 4 * 16;
    }
    for (size_t word = 0; word < table->word_count; word++)
        if (row->words[word])
            row->blocks |= (uint64_t)1 << word / table->block_words;
    if (!row->blocks) {
        free(row->words);
        row->words = table->no_values;
    }
}

const OneStepValue *one_steps_find(Engine *engine, const Goal *goal) {
    const OneSteps *table = &engine->one_steps;
    const uint64_t *rows[64];
    unsigned count = 0;
    uint64_t blocks = UINT64_MAX;
    engine->budget->spent += 2;
    FOR_EACH_BIT(lane, goal->demanded) {
        const OneStepRow *row = one_steps_row(engine, lane, goal->label[lane]);
        rows[count++] = row->words;
        blocks &= row->blocks;
        if (!blocks)
            return NULL;
    }
    FOR_EACH_BIT(block, blocks) {
        engine->budget->spent++;
        for (size_t word = block * table->block_words; word < (block + 1) * table->block_words;
             word++) {
            uint64_t values = UINT64_MAX;
            for (unsigned i = 0; i < count && values; i++)
                values &= rows[i][word];
            if (values)
                return &table->values.items[64 * word + (size_t)__builtin_ctzll(values)];
        }
    }
    return NULL;
}
