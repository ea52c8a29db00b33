// Changes one immediate, register or opcode in llc's output, lets the processor say whether the
// result is wrong, and requires the same verdict of the prover.
//
// MUTANTS and SEED in the environment set the run for each convention. Levels that this processor
// lacks get a tenth as many mutants, which the emulator judges, and are counted apart.
#include "emu/model/emulate.h"
#include "emu/native/host.h"
#include "emu/native/native.h"
#include "formats/code/code.h"
#include "jobs/prove/ir_source.h"
#include "jobs/sweep/case.h"
#include "support/process.h"
#include "tests/helpers/harness.h"
#include "tests/jobs/mutate.h"

#include <assert.h>
#include <string.h>

enum { DEFAULT_MUTANTS = 250, BATCH = 100, FIRST_RUNS = 16, MORE_RUNS = 500, PAGE = 4096 };

static const char *const levels[] = {"sse2", "ssse3", "sse4.1",  "avx",
                                     "avx2", "xop",   "avx512f", "avx512vbmi"};

// A convention as its document has it, apart from the product's own records.
typedef struct {
    const char *triple, *attribute;
    unsigned word, register_count, registers[4];
    bool is_microsoft; // vectors go by reference, and every argument has a slot
    unsigned saved_generals, saved_xmm;
} Caller;

static const Caller system_v = {"x86_64-linux-gnu",   "",    8,      4,
                                {RDI, RSI, RDX, RCX}, false, 0xF038, 0};
static const Caller ms_abi = {"x86_64-linux-gnu", "win64cc ", 8,      4,
                              {RCX, RDX, R8, R9}, true,       0xF0F8, 0xFFC0};
static const Caller cdecl = {"i686-linux-gnu", "", 4, 0, {0}, false, 0xF8, 0};

typedef struct {
    unsigned right, wrong, false_proofs, false_refutations, undecided;
} MutantTally;

// A vector's bytes, and which of them may be anything.
typedef struct {
    uint8_t byte[VECTOR_MAX_BYTES];
    bool any[VECTOR_MAX_BYTES];
} Bytes;

static void spread_poison(Bytes *value, VectorType type) {
    unsigned size = type.lane_bits / 8;
    for (unsigned i = 0; i < type_bytes(type); i += size)
        if (memchr(&value->any[i], true, size))
            memset(&value->any[i], true, size);
}

static Bytes shuffled(const Mask *mask, Bytes a, const Bytes *b) {
    unsigned size = mask->type.lane_bits / 8, lanes = mask->type.lanes;
    spread_poison(&a, mask->type);
    Bytes result = {0};
    for (unsigned i = 0; i < lanes * size; i++) {
        int source = mask->lane[i / size];
        const Bytes *from = source < (int)lanes ? &a : b;
        unsigned at = source % lanes * size + i % size;
        result.byte[i] = source < 0 ? 0 : from->byte[at];
        result.any[i] = source < 0 ? source == MASK_ANY : from->any[at];
    }
    return result;
}

typedef struct {
    Bytes value;
    uint64_t result_address; // 0 if it comes back in a register
    Registers at_entry;
} MutantQuery;

typedef struct {
    State *state;
    const Caller *caller;
    unsigned vectors, generals;
} CallArguments;

static uint8_t *next_word(CallArguments *arguments) {
    const Caller *caller = arguments->caller;
    uint64_t *general = arguments->state->registers.general;
    unsigned number = arguments->generals++;
    if (number < caller->register_count)
        return (uint8_t *)&general[caller->registers[number]];
    return state_memory(arguments->state, general[RSP] + (number + 1ULL) * caller->word,
                        caller->word);
}

static uint64_t pass_integer(CallArguments *arguments, unsigned bits) {
    uint64_t value = 0;
    for (unsigned i = 0, word = arguments->caller->word; 8 * i < bits; i += word)
        memcpy((uint8_t *)&value + i, next_word(arguments), word);
    return value;
}

static uint64_t pass_pointer(CallArguments *arguments, OperandPlace place, VectorType type) {
    uint64_t offset = place == OPERAND_ALIGNED     ? 0
                      : place == OPERAND_UNALIGNED ? 1
                                                   : type.lane_bits / 8;
    uint64_t buffer = STATE_BUFFERS + 512 * (arguments->generals + 1ULL);
    uint8_t *pointer = next_word(arguments);
    // The register's junk varies the address, so that a mutant which changes it shows.
    uint64_t address = buffer + *pointer % 4 * 64ULL + offset;
    memcpy(pointer, &address, arguments->caller->word);
    return address;
}

static Bytes pass_vector(CallArguments *arguments, OperandPlace place, VectorType type) {
    State *state = arguments->state;
    if (place == OPERAND_REGISTER && arguments->caller->is_microsoft)
        place = OPERAND_ALIGNED;
    const uint8_t *source = place == OPERAND_REGISTER
                                ? state->registers.vector[arguments->vectors++]
                                : state_memory(state, pass_pointer(arguments, place, type), 1);
    assert(source);
    Bytes value = {0};
    for (unsigned i = 0; i < type_bytes(type); i++)
        value.byte[i] = source[place == OPERAND_BROADCAST ? i % (type.lane_bits / 8) : i];
    return value;
}

// Uniform bytes are seldom equal or extreme, which is all that a wrong compare may show on.
static void narrow_values(uint8_t *bytes, size_t size) {
    static const uint8_t values[] = {0, 0, 0, 0xFF, 0xFF, 1, 0x7F, 0x80};
    for (size_t i = 0; i < size; i++)
        bytes[i] = values[bytes[i] % LENGTH(values)];
}

// Makes a random state, and works out the result without the IR reader or the model.
static MutantQuery prepare(const Caller *caller, const SweepCase *shuffle, State *state,
                           Random *random) {
    CU_ASSERT_FATAL(state_add_stack(state, PAGE) && state_add_region(state, STATE_BUFFERS, PAGE));
    state_randomize(state, random);
    if (random_below(random, 2)) {
        uint64_t *general = state->registers.general, stack_pointer = general[RSP];
        narrow_values((uint8_t *)general, sizeof state->registers.general);
        general[RSP] = stack_pointer;
        narrow_values((uint8_t *)state->registers.vector, sizeof state->registers.vector);
        narrow_values(state_memory(state, STATE_BUFFERS, PAGE), PAGE);
    }
    state->registers.general[RSP] += 8 - caller->word;
    if (caller->word == 4)
        registers_narrow(&state->registers);
    VectorType type = shuffle->stage[0].type;
    CallArguments arguments = {state, .caller = caller};
    Bytes input[2], under = {0};
    for (unsigned i = 0; i < 2; i++)
        input[i] = pass_vector(&arguments, shuffle->input[i], type);
    MutantQuery expected = {.value = shuffled(&shuffle->stage[0], input[0], &input[1])};
    for (unsigned i = 1; i < shuffle->stage_count; i++)
        expected.value = shuffled(&shuffle->stage[i], expected.value, &input[shuffle->other[i]]);
    spread_poison(&expected.value, type);
    if (shuffle->write_mask == WRITE_MERGING)
        under = pass_vector(&arguments, OPERAND_REGISTER, type);
    uint64_t written =
        shuffle->write_mask == WRITE_ALL ? UINT64_MAX : pass_integer(&arguments, type.lanes);
    for (unsigned i = 0; i < type_bytes(type); i++)
        if (!(written >> (8 * i / type.lane_bits) & 1)) {
            expected.value.byte[i] = under.byte[i];
            expected.value.any[i] = false;
        }
    if (shuffle->result != OPERAND_REGISTER)
        expected.result_address = pass_pointer(&arguments, shuffle->result, type);
    expected.at_entry = state->registers;
    return expected;
}

static bool keeps_saved(const Caller *caller, const Registers *before, const Registers *after) {
    for (unsigned i = 0; i < GENERAL_REGISTERS; i++)
        if ((caller->saved_generals >> i & 1 && before->general[i] != after->general[i]) ||
            (caller->saved_xmm >> i & 1 && memcmp(before->vector[i], after->vector[i], 16) != 0))
            return false;
    return true;
}

static bool meets(const State *state, const MutantQuery *expected, unsigned size) {
    const uint8_t *actual = expected->result_address
                                ? state_memory(state, expected->result_address, size)
                                : state->registers.vector[0];
    for (unsigned i = 0; i < size; i++)
        if (!expected->value.any[i] && actual[i] != expected->value.byte[i])
            return false;
    return true;
}

static bool runs_right(const Caller *caller, const SweepCase *shuffle, const Image *image,
                       const char *name, bool native, size_t runs, Random *random) {
    State *states = calloc(runs, sizeof *states);
    MutantQuery *expected = calloc(runs, sizeof *expected);
    Error *faults = calloc(runs, sizeof *faults), error;
    if (!states || !expected || !faults)
        abort();
    uint64_t entry = image_symbol(image, name)->address;
    for (size_t i = 0; i < runs; i++) {
        expected[i] = prepare(caller, shuffle, &states[i], random);
        if (!native)
            emulate(image, entry, &states[i], NULL, &faults[i]);
    }
    if (native && !native_run(image, entry, states, faults, runs, &error)) {
        printf("\n%s\n", error.message);
        CU_FAIL("the mutant did not run");
    }
    bool right = true;
    for (size_t i = 0; i < runs; i++) {
        right = right && faults[i].kind == ERROR_NONE &&
                keeps_saved(caller, &expected[i].at_entry, &states[i].registers) &&
                meets(&states[i], &expected[i], type_bytes(shuffle->stage[0].type));
        state_free(&states[i]);
    }
    free(states);
    free(expected);
    free(faults);
    return right;
}

static void draw_case(SweepCase *shuffle, Isa isa, Random *random) {
    unsigned bytes = isa_vector_bytes(isa), lane_bits = 8U << random_below(random, 4);
    while (bytes > 16 && random_below(random, 3) == 0)
        bytes /= 2;
    bool is_float = lane_bits >= 32 && random_below(random, 2);
    VectorType type = {is_float ? ELEMENT_FLOAT : ELEMENT_INTEGER, lane_bits,
                       8 * bytes / lane_bits};
    case_of_seed(shuffle, type, true, random_next(random));
    if (random_below(random, 2))
        case_add_extras(shuffle, EXTRA_WRITE_MASKS | EXTRA_MEMORY | EXTRA_CHAINS, true,
                        random_next(random));
}

static Buffer source_of(const Caller *caller, const SweepCase *cases, size_t count) {
    Buffer plain = {0}, source = {0};
    CU_ASSERT_FATAL(cases_print_ir((CaseStyle){.triple = caller->triple}, cases, count, &plain));
    const char *rest = plain.data;
    for (const char *next; (next = strstr(rest, "define ")); rest = next + strlen("define "))
        CU_ASSERT_FATAL(
            buffer_print(&source, "%.*sdefine %s", (int)(next - rest), rest, caller->attribute));
    CU_ASSERT_FATAL(buffer_print(&source, "%s", rest));
    buffer_free(&plain);
    return source;
}

// Not position-independent: a run at one address cannot judge a mutant that spoils the base.
static Buffer compile(const Buffer *source, Isa isa) {
    char attributes[ISA_NAME_SIZE], option[ISA_NAME_SIZE + 8];
    isa_attributes(isa, attributes);
    snprintf(option, sizeof option, "-mattr=%s", attributes);
    Command command = {(const char *[]){"llc", "-O2", "-asm-verbose=0", option, NULL},
                       .input = source->data, .input_size = source->size};
    ProcessResult result;
    Error error;
    if (!process_run(&command, &result, &error)) {
        printf("skipped: %s\n", error.message);
        exit(77);
    }
    CU_ASSERT_FATAL(result.status == 0);
    buffer_free(&result.errors);
    return result.output;
}

static void record(const Caller *caller, MutantTally *tally, const Proof *proof, bool right,
                   const SweepCase *shuffle, const Mutation *mutation) {
    *(right ? &tally->right : &tally->wrong) += 1;
    if (proof->verdict == (right ? VERDICT_PROVED : VERDICT_REFUTED))
        return;
    tally->false_proofs += proof->verdict == VERDICT_PROVED;
    tally->false_refutations += proof->verdict == VERDICT_REFUTED;
    tally->undecided += proof->verdict != VERDICT_PROVED && proof->verdict != VERDICT_REFUTED;
    // Without AVX2, llc expands write masks by float conversion, which is not interpreted.
    // A changed register may be one that holds an address.
    CU_ASSERT(proof->verdict == VERDICT_UNSUPPORTED && (strstr(proof->reason, "float arithmetic") ||
                                                        strstr(proof->reason, "way of computing")));
    Buffer source = source_of(caller, shuffle, 1);
    printf("\n%s\n`%s` runs %s, but is %s %s\n", source.data, mutation->line,
           right ? "right" : "wrong", verdict_name(proof->verdict), proof->reason);
    buffer_free(&source);
}

// Returns how many of the functions had anything to mutate.
static unsigned try_batch(const Caller *caller, Isa isa, unsigned count, Random *random,
                          MutantTally *tally) {
    SweepCase cases[BATCH];
    Mutation mutations[BATCH];
    for (unsigned i = 0; i < count; i++) {
        draw_case(&cases[i], isa, random);
        cases[i].number = i;
    }
    Buffer source = source_of(caller, cases, count), mutated = {0};
    Buffer code = compile(&source, isa);
    CU_ASSERT_FATAL(mutate_functions(code.data, caller == &system_v ? MUTATE_DATA : MUTATE_SAVED,
                                     random, &mutated, mutations, count));

    Error error = {0};
    Image image;
    IrModule *module = ir_read_generated("cases.ll", source.data, &error);
    Pipeline *pipeline = pipeline_new(&error);
    bool ready = code_read_memory("mutants.s", mutated.data, mutated.size, &image, &error);
    fputs(error.message, stdout);
    CU_ASSERT_FATAL(ready && module && pipeline);
    bool native = isa_includes(isa_of_host(), isa);
    unsigned tried = 0;
    for (unsigned i = 0; i < count; i++) {
        if (!*mutations[i].line)
            continue;
        const char *name = ir_function_name(module, i);
        ProofSource function = source_of_ir(module, i);
        Proof proof;
        CU_ASSERT_FATAL(pipeline_prove(pipeline, &function, &image, name,
                                       &(ProofOptions){.isa = isa}, &proof, &error) &&
                        pipeline_spec(pipeline));
        bool right = runs_right(caller, &cases[i], &image, name, native, FIRST_RUNS, random);
        if (right && proof.verdict != VERDICT_PROVED)
            right = runs_right(caller, &cases[i], &image, name, native, MORE_RUNS, random);
        record(caller, tally, &proof, right, &cases[i], &mutations[i]);
        proof_free(&proof);
        tried++;
    }
    pipeline_free(pipeline);
    ir_free(module);
    image_free(&image);
    buffer_free(&source);
    buffer_free(&code);
    buffer_free(&mutated);
    return tried;
}

static void verdicts_agree_with_runs(const Caller *caller, unsigned mutants) {
    Isa isas[LENGTH(levels)];
    unsigned native_levels = 0;
    for (size_t i = 0; i < LENGTH(levels); i++) {
        CU_ASSERT_FATAL(isa_parse(levels[i], &isas[i], &(Error){0}));
        native_levels += isa_includes(isa_of_host(), isas[i]);
    }
    unsigned share = (mutation_setting("MUTANTS", mutants) - 1) / MAXIMUM(native_levels, 1) + 1;
    Random random = {mutation_setting("SEED", 1)};
    MutantTally tallies[2] = {0};
    for (size_t i = 0; i < LENGTH(levels); i++) {
        bool native = isa_includes(isa_of_host(), isas[i]);
        for (unsigned left = native ? share : share / 10 + 5; left > 0;)
            left -= try_batch(caller, isas[i], MINIMUM(left, BATCH), &random, &tallies[!native]);
    }
    for (size_t i = 0; i < LENGTH(tallies); i++) {
        const MutantTally *tally = &tallies[i];
        printf("\n%s: %u wrong and %u harmless mutants; %u false proofs, %u false refutations, "
               "%u undecided\n",
               i == 0 ? "processor" : "emulator", tally->wrong, tally->right, tally->false_proofs,
               tally->false_refutations, tally->undecided);
    }
    CU_ASSERT(tallies[0].wrong > 0 && tallies[0].right > 0);
    CU_ASSERT(tallies[0].undecided <= tallies[0].wrong / 50);
}

static void on_system_v(void) {
    verdicts_agree_with_runs(&system_v, DEFAULT_MUTANTS);
}

static void on_ms_abi(void) {
    verdicts_agree_with_runs(&ms_abi, DEFAULT_MUTANTS / 3);
}

static void on_i386(void) {
    if (host_runs_32_bit_code())
        verdicts_agree_with_runs(&cdecl, DEFAULT_MUTANTS / 3);
    else
        skip_part("i386", "this system does not run 32-bit code");
}

RUN_TESTS(TEST(on_i386), TEST(on_ms_abi), TEST(on_system_v))
