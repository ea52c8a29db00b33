// Answers one request, as a commented file or as a JSON record.
#include "cli/synthesis.h"

#include "formats/report/proof_report.h"
#include "formats/text/escape.h"
#include "formats/text/mask/mask_text.h"
#include "support/buffer.h"

#include <string.h>

typedef struct {
    const SynthArguments *options;
    const SynthRequest *request;
    const Synthesis *synthesis;
    const char *variables[LOGIC_MAX_VARIABLES];
    char type[SHUFFLE_TYPE_SIZE], level[ISA_NAME_SIZE], shape[SHAPE_NAME_SIZE];
    double seconds;
} SynthReport;

static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal_number) {
    (void)signal_number;
    interrupted = 1;
}

void catch_interrupt(SynthArguments *options) {
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    options->synthesis.effort.interrupted = &interrupted;
}

void workshop_free(Workshop *workshop) {
    for (size_t i = 0; i < LENGTH(workshop->levels); i++)
        synthesizer_free(workshop->levels[i].synthesizer);
}

static Synthesizer *synthesizer_for(Workshop *workshop, const SynthArguments *options, Isa isa,
                                    Error *error) {
    size_t i = 0;
    while (i + 1 < LENGTH(workshop->levels) && workshop->levels[i].synthesizer &&
           workshop->levels[i].isa != isa)
        i++;
    if (workshop->levels[i].isa != isa) {
        synthesizer_free(workshop->levels[i].synthesizer);
        workshop->levels[i].synthesizer = NULL;
    }
    if (!workshop->levels[i].synthesizer) {
        SynthesisOptions at_level = options->synthesis;
        at_level.rules.isa = workshop->levels[i].isa = isa;
        workshop->levels[i].synthesizer = synthesizer_new(&at_level, error);
    }
    return workshop->levels[i].synthesizer;
}

// Over its planes laid end to end.
static bool spell_kernel(const Kernel *kernel, Buffer *text) {
    unsigned size = MAXIMUM(kernel->type.lane_bits / 8, 1);
    bool ok = true;
    for (unsigned i = 0; ok && i < kernel->outputs.size; i += size) {
        const int16_t *lane = &kernel->label[i];
        unsigned long long value = 0;
        for (unsigned k = 0; *lane < MASK_ANY && k < size; k++)
            value |= (unsigned long long)label_constant(lane[k]) << 8 * k;
        ok = buffer_print(text, "%s", i ? "," : "") &&
             (*lane >= 0 ? buffer_print(text, "%u", (unsigned)*lane / size)
              : value    ? buffer_print(text, "=0x%llx", value)
                         : buffer_print(text, "%c", *lane == MASK_ANY ? 'u' : 'z'));
    }
    return ok;
}

// A shape is spelled as one mask over the whole buffer, and a network as its masks between
// semicolons.
static bool spell_masks(const SynthRequest *request, Buffer *text) {
    char mask[SHUFFLE_LANES_SIZE];
    if (request->mask)
        shuffle_text(request->mask, mask);
    bool ok = !request->mask || buffer_print(text, "%s", mask);
    for (unsigned i = 0; ok && request->network && i < request->network->output_count; i++) {
        mask_text(&request->network->output[i], mask);
        ok = buffer_print(text, "%s%s", i ? ";" : "", mask);
    }
    for (unsigned i = 0; ok && request->shape && i < shape_elements(request->shape); i++)
        ok = buffer_print(text, "%s%u", i ? "," : "", shape_source(request->shape, i));
    return ok;
}

static EmitOptions emit_options(const SynthReport *report, EmitFormat format, const char *heading) {
    const SynthRequest *request = report->request;
    return (EmitOptions){format,
                         request->name,
                         heading,
                         request->function ? report->variables : NULL,
                         request->declarator,
                         request->result_type};
}

static char *emit(const SynthReport *report, EmitFormat format, const char *heading, Error *error) {
    EmitOptions options = emit_options(report, format, heading);
    return routine_text(&report->synthesis->routine, &options, error);
}

// The options that narrow what "minimal" is a claim about.
static bool spell_rules(const SearchRules *rules, Buffer *text) {
    static const char *const memory[] = {"", " --memory a", " --memory b", " --memory a,b"};
    bool ok = buffer_print(text, "%s%s%s", memory[rules->memory_inputs],
                           rules->no_constants ? " --no-constants" : "",
                           rules->free_constants ? " --free-constants" : "");
    for (size_t i = 0; ok && i < rules->excluded_count; i++)
        ok = buffer_print(text, "%s%s", i ? "," : " --exclude ",
                          ZydisMnemonicGetString(rules->excluded[i]));
    return ok;
}

// The options that say where the code runs, each after a space.
static bool spell_surroundings(const SynthArguments *options, Buffer *text) {
    const Surroundings *around = &options->synthesis.surroundings;
    const Overrides *overrides = &around->overrides;
    bool ok = !options->triple || buffer_print(text, " --target %s", options->triple);
    if (overrides->call)
        ok = ok && buffer_print(text, " --convention %s", call_kind_name(overrides->call));
    for (size_t i = 0; ok && i < overrides->places.count; i++) {
        const char *place = overrides->places.items[i].text;
        ok = buffer_print(text, strpbrk(place, " [(") ? " --place '%s'" : " --place %s", place);
    }
    return ok &&
           (!*overrides->scratch_text ||
            buffer_print(
                text, strpbrk(overrides->scratch_text, " [") ? " --scratch '%s'" : " --scratch %s",
                overrides->scratch_text)) &&
           (!around->is_fragment || buffer_print(text, " --fragment"));
}

static bool describe_assumptions(const SynthReport *report, Buffer *text) {
    const SynthArguments *options = report->options;
    const Cpu *cpu = options->synthesis.objective.cpu;
    const char *assumed[][2] = {
        {"--type", report->request->type_chosen ? report->type : NULL},
        {"--isa", options->level ? NULL : report->level},
        {"--cpu", cpu && !options->cpu ? cpu_name(cpu) : NULL},
    };
    bool ok = true, any = false;
    for (size_t i = 0; ok && i < LENGTH(assumed); i++) {
        ok = !assumed[i][1] ||
             buffer_print(text, "%s %s %s", any ? "" : "assumed:", assumed[i][0], assumed[i][1]);
        any |= assumed[i][1] != NULL;
    }
    return ok && (!any || buffer_print(text, "\n"));
}

// What the proof of a function took for granted; NULL if nothing. The caller releases it.
static json_t *proof_assumptions(const SynthReport *report) {
    json_t *verdict = proof_json("", &report->synthesis->proof, &report->synthesis->image);
    json_t *assumptions = json_incref(json_object_get(verdict, "assumptions"));
    json_decref(verdict);
    return assumptions;
}

static bool describe_premises(const SynthReport *report, Buffer *text) {
    json_t *assumptions = report->request->source ? proof_assumptions(report) : NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(assumptions); i++)
        ok = buffer_print(text, "assuming %s\n", json_string_value(json_array_get(assumptions, i)));
    json_decref(assumptions);
    return ok;
}

static bool describe_problem(const SynthReport *report, Buffer *text) {
    const SynthRequest *request = report->request;
    const SynthArguments *options = report->options;
    bool ok = buffer_print(text, "%s ", report->type);
    if (request->source)
        ok = ok && buffer_print(text, "function %s", request->source_name);
    else if (request->shape || request->function)
        ok = ok && buffer_print(text, "%s", request->shape ? report->shape : request->expression);
    else
        ok = ok && spell_masks(request, text);
    return ok && buffer_print(text, " at %s", options->level ? options->level : report->level) &&
           spell_rules(&options->synthesis.rules, text) && spell_surroundings(options, text) &&
           buffer_print(text, "\n") && describe_assumptions(report, text) &&
           describe_premises(report, text);
}

static const char *certificate_words(const SynthReport *report) {
    if (!report->options->synthesis.certify)
        return "";
    if (report->synthesis->certified)
        return " (certified by Z3)";
    return report->synthesis->beaten ? " (Z3 found a cheaper sequence; see --engine z3)"
                                     : " (not certified: Z3 ran out of time)";
}

// docs/search.md states the set.
static const char *minimal_words(const SynthReport *report) {
    if (!synthesis_is_minimal(report->synthesis))
        return "not proved minimal";
    if (report->request->function)
        return "minimal";
    return report->request->mask ? "minimal among whole-lane moves"
                                 : "minimal with whole vectors at their own places";
}

static bool describe_answer(const SynthReport *report, Buffer *text) {
    const Synthesis *synthesis = report->synthesis;
    const Cpu *cpu = report->options->synthesis.objective.cpu;
    bool ok =
        buffer_print(text, "cost %u%s, lower bound %u: %s%s; proved correct\n", synthesis->cost,
                     report->options->synthesis.objective.kind == OBJECTIVE_OPS ? "" : " in ops",
                     synthesis->lower_bound, minimal_words(report), certificate_words(report));
    if (synthesis->routine.marshalling)
        ok =
            ok && buffer_print(text, "not counted: %u move%s, %s\n", synthesis->routine.marshalling,
                               synthesis->routine.marshalling == 1 ? "" : "s",
                               synthesis->routine.is_placed
                                   ? "for values that are passed in memory"
                                   : "as without SSE2 the lanes are passed as scalars");
    if (cpu) {
        CpuEstimate estimate = cpu_estimate(cpu, &synthesis->routine.program);
        ok = ok && buffer_print(text, "on %s: latency %u, throughput %.2f cycles\n", cpu_name(cpu),
                                estimate.latency, estimate.throughput);
    }
    if (report->options->synthesis.native)
        ok = ok &&
             buffer_print(text, "native: %s%s%s\n", native_outcome_name(synthesis->native.outcome),
                          *synthesis->native.detail ? ", " : "", synthesis->native.detail);
    if (report->options->timed)
        ok = ok && buffer_print(text, "time: %.1f ms\n", 1000 * report->seconds);
    return ok;
}

static char *make_text(const SynthReport *report, Error *error) {
    Buffer heading = {0};
    char *text = NULL;
    if (describe_problem(report, &heading) && describe_answer(report, &heading))
        text = emit(report, report->options->format, heading.data, error);
    else
        (void)FAIL_OUT_OF_MEMORY(error);
    buffer_free(&heading);
    return text;
}

static bool put_code(const SynthReport *report, json_t *record, const char *key, EmitFormat format,
                     Error *error) {
    char *code = emit(report, format, NULL, error);
    bool ok = code && (cli_put(record, key, json_string(code)) || FAIL_OUT_OF_MEMORY(error));
    free(code);
    return ok;
}

static bool put_problem(const SynthReport *report, json_t *record) {
    const SynthRequest *request = report->request;
    bool ok = !request->line || cli_put(record, "line", json_integer((json_int_t)request->line));
    if (request->shape)
        ok = ok && cli_put(record, "shape", json_string(report->shape));
    json_t *assumptions = request->source ? proof_assumptions(report) : NULL;
    if (assumptions)
        ok = cli_put(record, "assumptions", assumptions) && ok;
    if (request->network)
        ok = ok && cli_put(record, "inputs", json_integer(request->network->input_count));
    if (request->function) {
        json_t *variables = json_array();
        ok = cli_put(record, "variables", variables) && ok &&
             cli_put(record, "expression", escape_json(request->expression));
        for (unsigned i = 0; ok && i < request->function->variable_count; i++)
            ok = json_array_append_new(variables, json_string(report->variables[i])) == 0;
    }
    return ok;
}

static bool put_details(const SynthReport *report, json_t *record) {
    const SynthesisOptions *options = &report->options->synthesis;
    const Synthesis *synthesis = report->synthesis;
    Buffer rules = {0};
    bool ok = spell_rules(&options->rules, &rules) &&
              (!rules.size || cli_put(record, "rules", json_string(rules.data + 1)));
    rules.size = 0;
    ok = ok && spell_surroundings(report->options, &rules) &&
         (!rules.size || cli_put(record, "placement", escape_json(rules.data + 1)));
    buffer_free(&rules);
    if (synthesis->routine.marshalling)
        ok = ok && cli_put(record, "marshalling", json_integer(synthesis->routine.marshalling));
    if (options->certify)
        ok = ok && cli_put(record, "certified", json_boolean(synthesis->certified));
    if (options->objective.cpu) {
        CpuEstimate estimate = cpu_estimate(options->objective.cpu, &synthesis->routine.program);
        ok = ok && cli_put(record, "cpu", json_string(cpu_name(options->objective.cpu))) &&
             cli_put(record, "latency", json_integer(estimate.latency)) &&
             cli_put(record, "throughput", json_real(estimate.throughput));
    }
    if (options->native)
        ok = ok &&
             cli_put(record, "native",
                     json_string(native_outcome_name(synthesis->native.outcome))) &&
             cli_put(record, "native_detail", escape_json(synthesis->native.detail));
    if (report->options->timed)
        ok = ok && cli_put(record, "seconds", json_real(report->seconds));
    return ok;
}

static json_t *make_record(const SynthReport *report, Error *error) {
    const Synthesis *synthesis = report->synthesis;
    EmitFormat format = report->options->format;
    Buffer masks = {0};
    json_t *record = NULL;
    const Prototype *prototype = synthesis->routine.prototype;
    EmitOptions as_c = emit_options(report, EMIT_C, NULL);
    bool has_c = format >= EMIT_C || routine_check_c(&synthesis->routine, &as_c, &(Error){0});
    if (report->request->source ? spell_kernel(&prototype->kernel, &masks)
                                : spell_masks(report->request, &masks))
        record = json_pack("{ss ss? ss si si sb so si si}", "type", report->type, "mask",
                           masks.data, "isa", report->level, "cost", synthesis->cost, "lower_bound",
                           synthesis->lower_bound, "minimal", synthesis_is_minimal(synthesis),
                           "function", escape_json(report->request->name), "copies",
                           synthesis->routine.copies, "spills", synthesis->routine.spills);
    buffer_free(&masks);
    bool ok = (record && put_problem(report, record) && put_details(report, record)) ||
              FAIL_OUT_OF_MEMORY(error);
    ok = ok && put_code(report, record, "asm", EMIT_ATT, error) &&
         (!has_c || put_code(report, record, "c", EMIT_C, error)) &&
         (format != EMIT_INTEL || put_code(report, record, "intel", format, error)) &&
         (format != EMIT_C_ASM || put_code(report, record, "c_asm", format, error));
    if (ok)
        return record;
    json_decref(record);
    return NULL;
}

static bool synthesize(Synthesizer *synthesizer, const SynthRequest *request, Synthesis *synthesis,
                       Error *error) {
    if (request->mask)
        return synthesize_shuffle(synthesizer, request->mask, synthesis, error);
    if (request->source)
        return synthesize_function(synthesizer, request->source, synthesis, error);
    if (request->shape)
        return synthesize_shape(synthesizer, request->shape, synthesis, error);
    if (request->network)
        return synthesize_network(synthesizer, request->network, synthesis, error);
    return synthesize_logic(synthesizer, request->function, synthesis, error);
}

void answer_request(Workshop *workshop, const SynthArguments *options, const SynthRequest *request,
                    Reply *reply) {
    double start = thread_seconds();
    Synthesizer *synthesizer = synthesizer_for(workshop, options, request->isa, &reply->error);
    Synthesis synthesis = {0};
    bool is_found = synthesizer && synthesize(synthesizer, request, &synthesis, &reply->error);
    reply->facts_used = synthesis.facts_used;
    if (!is_found)
        return;
    SynthReport report = {options, request, &synthesis, .seconds = thread_seconds() - start};
    type_text(request->source ? synthesis.routine.program.type : request->type, report.type);
    if (request->mask)
        shuffle_type_text(request->mask, report.type);
    else if (request->type.lanes == 1) // a bare element type
        memmove(report.type, report.type + strlen("v1"), sizeof report.type - strlen("v1"));
    isa_name(request->isa, report.level);
    if (request->shape)
        shape_name(request->shape, report.shape);
    for (unsigned i = 0; request->function && i < request->function->variable_count; i++)
        report.variables[i] = request->function->variable[i];
    if (options->json)
        reply->record = make_record(&report, &reply->error);
    else
        reply->text = make_text(&report, &reply->error);
    synthesis_free(&synthesis);
}

int print_reply(Reply *reply) {
    if (reply->text) {
        fputs(reply->text, stdout);
        return STATUS_DONE;
    }
    if (reply->record && cli_print_json(json_incref(reply->record), &reply->error))
        return STATUS_DONE;
    int status = cli_report(&reply->error);
    return reply->error.kind == ERROR_INTERNAL ? STATUS_REFUTED : status;
}

void reply_free(Reply *reply) {
    free(reply->text);
    json_decref(reply->record);
}
