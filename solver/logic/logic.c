// Bit positions that see the same constants compute the same truth table, and form a class. Where
// exact search cannot finish, the expression as written and its normal forms give the answer.
#include "solver/logic/logic.h"

#include "solver/logic/logic_steps.h"

#include <limits.h>

// Four variables and the binary gates alone take up to about 6e8, and are always given enough.
static const double default_work = 3e8, ample_work = 3e9;

enum { CUT_LEAVES = 3, CUT_TABLES = 256 };

typedef struct {
    const LogicFunction *function;
    LogicForms forms;
    unsigned classes;
    uint64_t positions[64];
    uint16_t table[64];
    Circuit *small[CUT_LEAVES + 1][CUT_TABLES]; // by leaves and table, once needed
    Answer *answer;                             // the best so far, if its cost is not UINT_MAX
    bool out_of_memory;
} LogicJob;

static const uint16_t variable_rows[] = {0xAAAA, 0xCCCC, 0xF0F0, 0xFF00};

static uint64_t combine(LogicKind kind, uint64_t a, uint64_t b) {
    return kind == LOGIC_NOT ? ~a : kind == LOGIC_AND ? a & b : kind == LOGIC_OR ? a | b : a ^ b;
}

static uint16_t table_at(const LogicFunction *function, unsigned position) {
    uint64_t value[LOGIC_MAX_NODES] = {0};
    for (unsigned i = 0; i < function->node_count; i++) {
        const LogicNode *node = &function->node[i];
        if (node->kind == LOGIC_VARIABLE)
            value[i] = variable_rows[node->value];
        else if (node->kind == LOGIC_CONSTANT)
            value[i] = node->value >> position & 1 ? UINT64_MAX : 0;
        else
            value[i] = combine(node->kind, value[node->left], value[node->right]);
    }
    return (uint16_t)(value[function->node_count - 1] & low_bits(1U << function->variable_count));
}

static void find_classes(LogicJob *job) {
    for (unsigned position = 0; position < job->function->type.lane_bits; position++) {
        uint16_t table = table_at(job->function, position);
        unsigned class = 0;
        while (class < job->classes && job->table[class] != table)
            class ++;
        job->classes += class == job->classes;
        job->table[class] = table;
        job->positions[class] |= (uint64_t)1 << position;
    }
}

// With one class and the four binary gates, constants need no search. A circuit for a function that
// is 0 on zeros can do without them. Any other needs ones, and a gate that uses them and so is
// unary; without those two, it is a circuit for the complement, give or take negations.
static bool solve(CircuitProblem problem, unsigned limit, Budget *budget, Circuit *circuit) {
    uint64_t rows = low_bits(1U << problem.variables);
    if (problem.classes > 1 || problem.kinds != (GATES_BINARY | 1U << GATE_CONSTANT) ||
        problem.target == 0 || problem.target == rows)
        return circuit_search(&problem, limit, budget, circuit);
    unsigned extra = problem.target & 1 ? 2 - problem.free_constants : 0;
    problem.kinds = GATES_BINARY;
    problem.target ^= extra ? rows : 0;
    if (!circuit_search(&problem, limit - MINIMUM(limit, extra), budget, circuit))
        return false;
    circuit->lower_bound += extra;
    if (extra && circuit->output >= 0) {
        int ones = circuit->count++;
        circuit->gate[ones] = (Gate){.kind = GATE_CONSTANT, .bits = rows};
        circuit->gate[circuit->count] =
            (Gate){.kind = GATE_XOR, .operand = {circuit->output, ones}};
        circuit->output = circuit->count++;
    }
    return true;
}

static void start_program(LogicJob *job, Program *program) {
    const SearchRules *rules = job->forms.rules;
    if (!program_init(program, job->function->type, rules->isa, job->function->variable_count))
        job->out_of_memory = true;
    program->memory_inputs = rules->memory_inputs;
}

static int note_step(LogicJob *job, int step) {
    job->out_of_memory |= step == NO_STEP;
    return step;
}

// Takes the program. `output` is NO_STEP if it could not be built.
static void keep_if_cheaper(LogicJob *job, Program *program, int output) {
    const SearchRules *rules = job->forms.rules;
    program->output_count = 1;
    program->output[0] = output;
    bool usable = output != NO_STEP && program_prune(program);
    job->out_of_memory |= output != NO_STEP && !usable;
    for (size_t i = 0; usable && rules->no_constants && i < program->steps.count; i++)
        usable = program->steps.items[i].kind != STEP_CONSTANT;
    if (usable) {
        logic_fold_loads(program);
        unsigned cost = program_cost(program, rules->free_constants);
        if (cost <= job->answer->cost) {
            program_free(&job->answer->program);
            *job->answer = (Answer){.program = *program, .cost = cost};
            return;
        }
    }
    program_free(program);
}

// A value not built yet: a truth table over a few steps, or with none a constant in every lane.
typedef struct {
    unsigned count;
    int leaf[CUT_LEAVES];
    uint64_t table;
} Cut;

static Cut cut_of_step(int step) {
    return (Cut){.count = 1, .leaf = {step}, .table = 2};
}

static int build_cut(LogicJob *job, Cut cut, Program *program) {
    if (cut.count == 0)
        return note_step(job, logic_add_constant(&job->forms, cut.table, program));
    for (unsigned k = 0; k < cut.count; k++)
        if (cut.leaf[k] == NO_STEP)
            return NO_STEP;
    CircuitProblem problem = {cut.count, 1, cut.table, job->forms.kinds, false};
    Circuit **circuit = &job->small[cut.count][cut.table];
    if (!*circuit) {
        Budget budget = effort_budget(NULL, default_work / 100);
        *circuit = calloc(1, sizeof **circuit);
        job->out_of_memory |= !*circuit || !solve(problem, UINT_MAX, &budget, *circuit);
    }
    if (job->out_of_memory || (*circuit)->output < 0)
        return NO_STEP;
    uint64_t lane = low_bits(program->type.lane_bits);
    return note_step(job,
                     logic_add_circuit(&job->forms, &problem, *circuit, &lane, cut.leaf, program));
}

// Adds the part's leaves to the whole, and gives its table over them. False if they do not fit.
static bool join_cut(Cut *whole, Cut part, uint64_t *table) {
    unsigned place[CUT_LEAVES] = {0};
    for (unsigned k = 0; k < part.count; k++) {
        while (place[k] < whole->count && whole->leaf[place[k]] != part.leaf[k])
            place[k]++;
        if (place[k] == CUT_LEAVES)
            return false;
        whole->count += place[k] == whole->count;
        whole->leaf[place[k]] = part.leaf[k];
    }
    *table = 0;
    for (unsigned row = 0; row < 1U << CUT_LEAVES; row++) {
        unsigned own = 0;
        for (unsigned k = 0; k < part.count; k++)
            own |= (row >> place[k] & 1) << k;
        *table |= (part.table >> own & 1) << row;
    }
    return true;
}

// Builds operands only when the result would have too many leaves.
static Cut combine_cuts(LogicJob *job, LogicKind kind, Cut a, Cut b, Program *program) {
    uint64_t lane = low_bits(program->type.lane_bits);
    if (a.count == 0 && b.count == 0)
        return (Cut){.table = combine(kind, a.table, b.table) & lane};
    Cut *parts[] = {&a, &b};
    for (size_t i = 0; i < LENGTH(parts); i++)
        if (parts[i]->count == 0 && parts[i]->table != 0 && parts[i]->table != lane)
            *parts[i] = cut_of_step(build_cut(job, *parts[i], program));
    for (;;) {
        Cut whole = {0};
        uint64_t left = 0;
        uint64_t right = 0;
        if (join_cut(&whole, a, &left) && join_cut(&whole, b, &right)) {
            uint64_t rows = low_bits(1U << whole.count);
            whole.table = combine(kind, left, right) & rows;
            if (whole.table == 0 || whole.table == rows)
                return (Cut){.table = whole.table ? lane : 0};
            return whole;
        }
        Cut *larger = a.count >= b.count ? &a : &b;
        *larger = cut_of_step(build_cut(job, *larger, program));
    }
}

static void try_as_written(LogicJob *job) {
    Program program = {0};
    start_program(job, &program);
    Cut cut[LOGIC_MAX_NODES] = {0};
    const LogicFunction *function = job->function;
    for (unsigned i = 0; i < function->node_count && !job->out_of_memory; i++) {
        const LogicNode *node = &function->node[i];
        if (node->kind == LOGIC_VARIABLE)
            cut[i] = cut_of_step((int)node->value);
        else if (node->kind == LOGIC_CONSTANT)
            cut[i] = (Cut){.table = node->value};
        else
            cut[i] =
                combine_cuts(job, node->kind, cut[node->left],
                             cut[node->kind == LOGIC_NOT ? node->left : node->right], &program);
    }
    keep_if_cheaper(job, &program, build_cut(job, cut[function->node_count - 1], &program));
}

// Davio's expansion, f = f0 ^ (x & (f0 ^ f1)) or f1 ^ (~x & (f0 ^ f1)), of a lane value per row.
static Cut expand(LogicJob *job, const uint64_t *rows, unsigned variables, unsigned negated,
                  Program *program) {
    if (variables-- == 0)
        return (Cut){.table = rows[0]};
    unsigned half = 1U << variables;
    uint64_t difference[1 << (LOGIC_MAX_VARIABLES - 1)] = {0};
    for (unsigned row = 0; row < half; row++)
        difference[row] = rows[row] ^ rows[half + row];
    bool negative = negated >> variables & 1;
    Cut literal = {.count = 1, .leaf = {(int)variables}, .table = negative ? 1 : 2};
    Cut base = expand(job, negative ? rows + half : rows, variables, negated, program);
    Cut change = expand(job, difference, variables, negated, program);
    change = combine_cuts(job, LOGIC_AND, literal, change, program);
    return combine_cuts(job, LOGIC_XOR, base, change, program);
}

static void try_normal_forms(LogicJob *job) {
    unsigned variables = job->function->variable_count;
    uint64_t rows[1 << LOGIC_MAX_VARIABLES] = {0};
    for (unsigned row = 0; row < 1U << variables; row++)
        for (unsigned class = 0; class < job->classes; class ++)
            rows[row] |= job->table[class] >> row & 1 ? job->positions[class] : 0;
    for (unsigned negated = 0; negated < 1U << variables; negated++) {
        Program program = {0};
        start_program(job, &program);
        Cut cut = job->out_of_memory ? (Cut){0} : expand(job, rows, variables, negated, &program);
        keep_if_cheaper(job, &program, build_cut(job, cut, &program));
    }
}

// A circuit for all classes is also one for some, so leaving classes out still gives a lower bound.
static void try_exact(LogicJob *job, const SearchEffort *effort) {
    const SearchRules *rules = job->forms.rules;
    CircuitProblem problem = {.variables = job->function->variable_count,
                              .kinds = job->forms.kinds,
                              .free_constants = rules->free_constants};
    problem.classes = MINIMUM(job->classes, MINIMUM(CIRCUIT_MAX_CLASSES, 64U >> problem.variables));
    for (unsigned class = 0; class < problem.classes; class ++)
        problem.target |= (uint64_t)job->table[class] << (class << problem.variables);
    unsigned limit = job->answer->cost;
    bool is_plain = problem.classes == 1 && problem.kinds == (GATES_BINARY | 1U << GATE_CONSTANT);
    Budget budget = effort_budget(effort, is_plain ? ample_work : default_work);
    Circuit circuit;
    if (!solve(problem, limit + (limit < UINT_MAX), &budget, &circuit)) {
        job->out_of_memory = true;
        return;
    }
    if (circuit.output >= 0 && problem.classes == job->classes) {
        Program program = {0};
        start_program(job, &program);
        const int inputs[LOGIC_MAX_VARIABLES] = {0, 1, 2, 3};
        int output =
            logic_add_circuit(&job->forms, &problem, &circuit, job->positions, inputs, &program);
        keep_if_cheaper(job, &program, note_step(job, output));
    }
    job->answer->lower_bound = circuit.lower_bound;
}

static void run(LogicJob *job, const SearchEffort *effort) {
    try_normal_forms(job);
    try_as_written(job);
    try_exact(job, effort);
    for (size_t leaves = 0; leaves < LENGTH(job->small); leaves++)
        for (size_t table = 0; table < CUT_TABLES; table++)
            free(job->small[leaves][table]);
}

bool logic_synthesize(const LogicFunction *function, const SearchRules *rules,
                      const SearchEffort *effort, Answer *answer, Error *error) {
    *answer = (Answer){.cost = UINT_MAX};
    if (!rules_admit_type(rules, function->type, error))
        return false;
    LogicJob job = {
        .function = function, .forms = logic_forms(function->type, rules), .answer = answer};
    find_classes(&job);
    if (job.classes > 1 && rules->no_constants)
        return FAIL(error, ERROR_INPUT, "the expression needs a constant, but they are forbidden");
    run(&job, effort);
    if (job.out_of_memory) {
        program_free(&answer->program);
        return FAIL_OUT_OF_MEMORY(error);
    }
    if (answer->cost == UINT_MAX)
        return FAIL(error, ERROR_INPUT,
                    "found no sequence for the expression; allow more instructions or constants");
    return true;
}
