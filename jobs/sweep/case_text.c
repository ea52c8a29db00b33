// Writes a sweep's cases as LLVM IR, and in words.
#include "formats/text/mask/mask_text.h"
#include "jobs/sweep/case.h"
#include "support/array.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    char text[32];
} Word;

// Appends to `text`, and remembers a failure.
typedef struct {
    Buffer *text;
    unsigned next_value;
    bool ok;
} CaseWriter;

#define WRITE(writer, ...)                                                                         \
    ((writer)->ok = (writer)->ok && buffer_print((writer)->text, __VA_ARGS__))

static Word word(const char *text) {
    Word result;
    snprintf(result.text, sizeof result.text, "%s", text);
    return result;
}

static Word element_word(VectorType type) {
    if (type.kind == ELEMENT_BFLOAT)
        return word("bfloat");
    if (type.kind == ELEMENT_FLOAT)
        return word(type.lane_bits == 16 ? "half" : type.lane_bits == 32 ? "float" : "double");
    Word result;
    snprintf(result.text, sizeof result.text, "i%u", type.lane_bits);
    return result;
}

static Word type_word(VectorType type) {
    Word result;
    snprintf(result.text, sizeof result.text, "<%u x %.8s>", type.lanes, element_word(type).text);
    return result;
}

// Starts an instruction, and returns its result's name.
static Word define_value(CaseWriter *writer) {
    Word name;
    snprintf(name.text, sizeof name.text, "%%v%u", writer->next_value++);
    WRITE(writer, "  %s = ", name.text);
    return name;
}

static Word write_shufflevector(CaseWriter *writer, VectorType type, Word a, Word b,
                                const int16_t *lanes, unsigned count) {
    Word name = define_value(writer), vector = type_word(type);
    WRITE(writer, "shufflevector %s %s, %s %s, <%u x i32> <", vector.text, a.text, vector.text,
          b.text, count);
    for (unsigned lane = 0; lane < count; lane++) {
        const char *end = lane + 1 < count ? ", " : ">\n";
        if (lanes[lane] < 0)
            WRITE(writer, "i32 undef%s", end);
        else
            WRITE(writer, "i32 %d%s", lanes[lane], end);
    }
    return name;
}

// Zeros take the place of b if the mask does not use it, and else need a second shuffle.
static Word write_shuffle(CaseWriter *writer, const Mask *mask, Word a, Word b) {
    int lanes = (int)mask->type.lanes;
    bool uses_b = false, uses_zero = false;
    for (int lane = 0; lane < lanes; lane++) {
        uses_b |= mask->lane[lane] >= lanes;
        uses_zero |= mask->lane[lane] == MASK_ZERO;
    }
    if (uses_b || !uses_zero)
        a = write_shufflevector(writer, mask->type, a, b, mask->lane, lanes);
    if (!uses_zero)
        return a;
    int16_t zeroing[MASK_MAX_LANES] = {0};
    for (int lane = 0; lane < lanes; lane++) {
        int source = mask->lane[lane];
        zeroing[lane] = (int16_t)(source == MASK_ZERO     ? lanes + lane
                                  : uses_b && source >= 0 ? lane
                                                          : source);
    }
    return write_shufflevector(writer, mask->type, a, word("zeroinitializer"), zeroing, lanes);
}

static Word write_bitcast(CaseWriter *writer, Word value, VectorType from, VectorType to) {
    if (from.kind == to.kind && from.lanes == to.lanes)
        return value;
    Word name = define_value(writer);
    WRITE(writer, "bitcast %s %s to %s\n", type_word(from).text, value.text, type_word(to).text);
    return name;
}

static unsigned alignment_of(OperandPlace place, VectorType type) {
    return place == OPERAND_ALIGNED     ? type_bytes(type)
           : place == OPERAND_BROADCAST ? type.lane_bits / 8
                                        : 1;
}

static Word write_input(CaseWriter *writer, VectorType type, OperandPlace place,
                        const char *parameter) {
    if (place == OPERAND_REGISTER)
        return word(parameter);
    Word loaded = define_value(writer);
    WRITE(writer, "load %s, ptr %s, align %u\n",
          (place == OPERAND_BROADCAST ? element_word(type) : type_word(type)).text, parameter,
          alignment_of(place, type));
    if (place != OPERAND_BROADCAST)
        return loaded;
    Word first = define_value(writer);
    WRITE(writer, "insertelement %s undef, %s %s, i32 0\n", type_word(type).text,
          element_word(type).text, loaded.text);
    static const int16_t splat[MASK_MAX_LANES] = {0};
    return write_shufflevector(writer, type, first, word("undef"), splat, type.lanes);
}

static unsigned write_mask_bits(VectorType type) {
    return MAXIMUM(8, type.lanes);
}

static Word write_masking(CaseWriter *writer, VectorType type, WriteMask kind, Word value) {
    VectorType bits = {ELEMENT_INTEGER, 1, write_mask_bits(type)};
    Word mask = define_value(writer);
    WRITE(writer, "bitcast i%u %%k to %s\n", bits.lanes, type_word(bits).text);
    static const int16_t low_lanes[] = {0, 1, 2, 3};
    if (type.lanes <= LENGTH(low_lanes))
        mask = write_shufflevector(writer, bits, mask, word("undef"), low_lanes, type.lanes);
    Word name = define_value(writer), vector = type_word(type);
    WRITE(writer, "select <%u x i1> %s, %s %s, %s %s\n", type.lanes, mask.text, vector.text,
          value.text, vector.text, kind == WRITE_MERGING ? "%c" : "zeroinitializer");
    return name;
}

static void write_signature(CaseWriter *writer, const SweepCase *sweep_case) {
    Word vector = type_word(sweep_case->stage[0].type);
    char name[CASE_NAME_SIZE];
    case_name(sweep_case, name);
    WRITE(writer, "\ndefine %s @%s(%s %%a, %s %%b",
          sweep_case->result == OPERAND_REGISTER ? vector.text : "void", name,
          sweep_case->input[0] == OPERAND_REGISTER ? vector.text : "ptr",
          sweep_case->input[1] == OPERAND_REGISTER ? vector.text : "ptr");
    if (sweep_case->write_mask == WRITE_MERGING)
        WRITE(writer, ", %s %%c", vector.text);
    if (sweep_case->write_mask != WRITE_ALL)
        WRITE(writer, ", i%u %%k", write_mask_bits(sweep_case->stage[0].type));
    WRITE(writer, "%s) nounwind {\n", sweep_case->result == OPERAND_REGISTER ? "" : ", ptr %out");
}

static void write_function(CaseWriter *writer, const SweepCase *sweep_case) {
    VectorType type = sweep_case->stage[0].type, current = type;
    write_signature(writer, sweep_case);
    writer->next_value = 0;
    Word input[2];
    for (unsigned i = 0; i < 2; i++)
        input[i] = write_input(writer, type, sweep_case->input[i], i == 0 ? "%a" : "%b");
    Word value = write_shuffle(writer, &sweep_case->stage[0], input[0], input[1]);
    for (unsigned stage = 1; stage < sweep_case->stage_count; stage++) {
        const Mask *mask = &sweep_case->stage[stage];
        value = write_bitcast(writer, value, current, mask->type);
        Word other = write_bitcast(writer, input[sweep_case->other[stage]], type, mask->type);
        value = write_shuffle(writer, mask, value, other);
        current = mask->type;
    }
    value = write_bitcast(writer, value, current, type);
    if (sweep_case->write_mask != WRITE_ALL)
        value = write_masking(writer, type, sweep_case->write_mask, value);
    if (sweep_case->result == OPERAND_REGISTER)
        WRITE(writer, "  ret %s %s\n}\n", type_word(type).text, value.text);
    else
        WRITE(writer, "  store %s %s, ptr %%out, align %u\n  ret void\n}\n", type_word(type).text,
              value.text, alignment_of(sweep_case->result, type));
}

bool cases_print_ir(const SweepCase *cases, size_t count, Buffer *text) {
    CaseWriter writer = {text, .ok = true};
    WRITE(&writer, "target triple = \"x86_64-unknown-linux-gnu\"\n");
    for (size_t i = 0; i < count; i++)
        write_function(&writer, &cases[i]);
    return writer.ok;
}

void case_name(const SweepCase *sweep_case, char name[CASE_NAME_SIZE]) {
    snprintf(name, CASE_NAME_SIZE, "f%" PRIu64, sweep_case->number);
}

bool case_describe(const SweepCase *sweep_case, Buffer *text) {
    static const char *const places[] = {NULL, "aligned memory", "unaligned memory",
                                         "one element in memory"};
    CaseWriter writer = {text, .ok = true};
    for (unsigned stage = 0; stage < sweep_case->stage_count; stage++) {
        char type[TYPE_TEXT_SIZE], mask[MASK_TEXT_SIZE];
        type_text(sweep_case->stage[stage].type, type);
        mask_text(&sweep_case->stage[stage], mask);
        if (stage == 0)
            WRITE(&writer, "%s", mask);
        else
            WRITE(&writer, "; then with %c as %s %s", 'a' + sweep_case->other[stage], type, mask);
    }
    for (unsigned i = 0; i < 2; i++)
        if (sweep_case->input[i] != OPERAND_REGISTER)
            WRITE(&writer, "; %c from %s", 'a' + i, places[sweep_case->input[i]]);
    if (sweep_case->write_mask != WRITE_ALL)
        WRITE(&writer, "; %s-masked", sweep_case->write_mask == WRITE_MERGING ? "merge" : "zero");
    if (sweep_case->result != OPERAND_REGISTER)
        WRITE(&writer, "; stored to %s", places[sweep_case->result]);
    return writer.ok;
}
