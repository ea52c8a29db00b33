// vshuf-synth: turns the arguments of each command into a request.
#include "cli/synth/synth.h"

#include "formats/text/logic_text.h"
#include "formats/text/mask/mask_text.h"
#include "support/file.h"

#include <argp.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

const char *argp_program_version = "vshuf-synth " PACKAGE_VERSION;

Isa level_for(const SynthArguments *options, VectorType type) {
    return options->synthesis.rules.isa ? options->synthesis.rules.isa
                                        : synthesis_natural_isa(type);
}

static MaskReading mask_reading(const SynthArguments *options, unsigned inputs) {
    Isa isa = options->synthesis.rules.isa;
    return (MaskReading){options->type, isa ? isa_vector_bytes(isa) : 0, .input_count = inputs};
}

void request_mask(const SynthArguments *options, const Shuffle *mask, SynthRequest *request) {
    request->mask = mask;
    request->type = mask->operand;
    request->isa = level_for(options, shuffle_roomy_type(mask));
}

bool read_mask(const SynthArguments *options, const char *text, Shuffle *mask,
               SynthRequest *request, Error *error) {
    MaskReading reading = mask_reading(options, 2);
    if (!shuffle_parse(text, &reading, mask, error))
        return false;
    request->type_chosen = reading.type_guessed;
    request_mask(options, mask, request);
    return true;
}

// A bare element type stands for vectors as wide as the shape's longer side.
static bool read_shape(const SynthArguments *options, Shape *shape, SynthRequest *request,
                       Error *error) {
    ShapeKind kind = options->command == COMMAND_TRANSPOSE    ? SHAPE_TRANSPOSE
                     : options->command == COMMAND_INTERLEAVE ? SHAPE_INTERLEAVE
                                                              : SHAPE_DEINTERLEAVE;
    Isa isa = options->synthesis.rules.isa;
    const char *text = options->type ? options->type : "f32";
    VectorType type;
    if (!element_parse(text, &type, error) && !type_parse(text, &type, error))
        return false;
    request->type_chosen = !options->type || (type.lanes == 1 && kind != SHAPE_TRANSPOSE);
    if (type.lanes == 1 && kind != SHAPE_TRANSPOSE)
        type.lanes = 8 * (isa ? isa_vector_bytes(isa) : 16) / type.lane_bits;
    if (!shape_parse(kind, options->arguments[0], type, shape, error))
        return false;
    request->shape = shape;
    request->type = type;
    if (type.lanes == 1)
        type.lanes = MAXIMUM(shape->rows, shape->columns);
    request->isa = level_for(options, type);
    return true;
}

// Masks are separate arguments, or stand between semicolons.
static bool read_network(const SynthArguments *options, char *masks, Network *network,
                         SynthRequest *request, Error *error) {
    unsigned most_inputs = options->inputs ? options->inputs : NETWORK_MAX_VECTORS;
    *network = (Network){.input_count = MAXIMUM(options->inputs, 1)};
    MaskReading reading = mask_reading(options, most_inputs);
    char *rest;
    for (char *text = strtok_r(masks, ";", &rest); text; text = strtok_r(NULL, ";", &rest)) {
        if (network->output_count == NETWORK_MAX_VECTORS)
            return FAIL(error, ERROR_LIMIT, "a network has at most %d masks", NETWORK_MAX_VECTORS);
        Mask *mask = &network->output[network->output_count++];
        if (!mask_parse(text, &reading, mask, error)) {
            error_locate(error, "mask %u", network->output_count);
            return false;
        }
        if (network->output_count > 1 &&
            memcmp(&mask->type, &network->type, sizeof mask->type) != 0)
            return FAIL(error, ERROR_INPUT, "mask %u differs from the first in its lanes or type",
                        network->output_count);
        network->type = mask->type;
        for (unsigned lane = 0; lane < mask->type.lanes; lane++)
            if (mask->lane[lane] >= 0)
                network->input_count =
                    MAXIMUM(network->input_count, mask->lane[lane] / mask->type.lanes + 1);
    }
    request->network = network;
    request->type = network->type;
    request->type_chosen = reading.type_guessed;
    request->isa = level_for(options, network->type);
    return network->output_count ||
           FAIL(error, ERROR_INPUT, "network takes a mask for each output");
}

static bool read_logic(const SynthArguments *options, const char *text, LogicFunction *function,
                       SynthRequest *request, Error *error) {
    Isa isa = options->synthesis.rules.isa;
    request->type_chosen = !options->type;
    request->type = (VectorType){isa && !(isa & ISA_SSE2) ? ELEMENT_FLOAT : ELEMENT_INTEGER, 32, 4};
    if (options->type && !type_parse(options->type, &request->type, error))
        return false;
    request->isa = level_for(options, request->type);
    request->function = function;
    request->expression = text;
    return logic_parse(text, request->type, function, error);
}

// The certificate is gathered in memory, so that a failed run leaves an older file as it was.
static int answer(SynthArguments *options, const SynthRequest *request) {
    Reply reply = {0};
    Workshop workshop = {0};
    Buffer query = {0};
    FILE *certificate = options->certificate_path ? open_memstream(&query.data, &query.size) : NULL;
    if (options->certificate_path && !certificate)
        return cli_refuse("out of memory");
    options->synthesis.certificate = certificate;
    catch_interrupt(options);
    answer_request(&workshop, options, request, &reply);
    int status = print_reply(&reply);

    Error error;
    if (certificate && status == STATUS_DONE &&
        !(file_flush(certificate, options->certificate_path, &error) &&
          file_write(options->certificate_path, query.data, query.size, &error)))
        status = cli_report(&error);
    if (certificate)
        fclose(certificate);
    buffer_free(&query);
    reply_free(&reply);
    workshop_free(&workshop);
    return status;
}

static int run_single(SynthArguments *options) {
    // What was meant as one argument may have been left unquoted.
    const char *separator = options->command == COMMAND_NETWORK ? ";" : " ";
    Buffer text = {0};
    Error error;
    bool ok = true;
    for (unsigned i = 0; ok && i < options->argument_count; i++)
        ok = buffer_print(&text, "%s%s", i ? separator : "", options->arguments[i]) ||
             FAIL_OUT_OF_MEMORY(&error);

    SynthRequest request = {.name = options->name};
    Shuffle mask;
    Shape shape;
    Network network;
    LogicFunction function;
    if (options->command == COMMAND_MASK)
        ok = ok && read_mask(options, text.data, &mask, &request, &error);
    else if (options->command == COMMAND_NETWORK)
        ok = ok && read_network(options, text.data, &network, &request, &error);
    else if (options->command == COMMAND_LOGIC)
        ok = ok && read_logic(options, text.data, &function, &request, &error);
    else
        ok = ok && read_shape(options, &shape, &request, &error);
    int status = ok ? answer(options, &request) : cli_report(&error);
    buffer_free(&text);
    return status;
}

// Reading a command line changes it. The copy has room for one more word before the options.
static char **copy_arguments(int argc, char **argv, Buffer *text) {
    bool ok = true;
    for (int i = 0; ok && i < argc; i++)
        ok = buffer_append(text, argv[i], strlen(argv[i]) + 1);
    char **copy = ok ? (char **)calloc((size_t)argc + 2, sizeof *copy) : NULL;
    char *word = text->data;
    for (int i = 0; copy && i < argc; i++, word += strlen(word) + 1)
        copy[i + (i > 0)] = word;
    return copy;
}

// LLVM takes longer to load than most masks take to find, so only vshuf-verify links it.
static int hand_over(char **arguments) {
    char own[PATH_MAX] = "", sibling[PATH_MAX + sizeof "vshuf-verify"];
    if (readlink("/proc/self/exe", own, sizeof own - 1) < 0)
        return cli_refuse("cannot find vshuf-verify, which reads functions: %s", strerror(errno));
    snprintf(sibling, sizeof sibling, "%.*svshuf-verify", (int)(strrchr(own, '/') + 1 - own), own);
    arguments[1] = FUNCTION_HANDOVER;
    execv(sibling, arguments);
    return cli_refuse("cannot run %s, which reads functions: %s", sibling, strerror(errno));
}

int main(int argc, char **argv) {
    cli_start();
    static Buffer text;
    static char **given;
    given = copy_arguments(argc, argv, &text);
    if (!given) {
        buffer_free(&text);
        return cli_refuse("out of memory");
    }
    SynthArguments options;
    parse_synth_options(argc, argv, &options);
    int status = options.command == COMMAND_FUNCTION ? hand_over(given)
                 : options.command == COMMAND_BATCH  ? run_batch(&options)
                                                     : run_single(&options);
    synth_options_free(&options);
    free((void *)given);
    buffer_free(&text);
    return status;
}
