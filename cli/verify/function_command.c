// `vshuf-synth function`, which runs in this program because reading its source takes LLVM.
#include "cli/synthesis.h"

#include "cli/verify/verify.h"
#include "formats/code/code.h"
#include "formats/code/listings/mangled.h"
#include "jobs/prove/ir_source.h"
#include "jobs/source_file.h"

#include <string.h>

typedef struct {
    SynthArguments *options;
    const char *path;
    IrModule *module; // or NULL, for machine code
    Image code;
    Workshop workshop;
    uint64_t facts_used;
} FunctionCommand;

static COptions c_options(const SynthArguments *options) {
    return (COptions){.flags = options->cflags,
                      .isa = options->synthesis.rules.isa,
                      .target = options->synthesis.surroundings.target};
}

static bool open_source(FunctionCommand *command, Error *error) {
    const SynthArguments *options = command->options;
    if (options->signature && is_c_file(command->path))
        return FAIL(error, ERROR_INPUT, "--signature is for machine code; C states its own");
    if (options->signature)
        return code_read_functions(command->path, options->functions.items,
                                   options->functions.count, options->synthesis.surroundings.target,
                                   &command->code, error);
    command->module = source_file_read(command->path, c_options(options), error);
    if (command->module && options->assume_noalias)
        ir_assume_noalias(command->module);
    if (!command->module && error->kind == ERROR_INPUT && !is_c_file(command->path) &&
        strcmp(command->path, "-") != 0 &&
        code_read_file(command->path, &command->code, &(Error){0}))
        return FAIL(error, ERROR_INPUT,
                    "%s is machine code, which needs a --signature, such as "
                    "'void(ptr src, ptr dst)'",
                    command->path);
    return command->module;
}

// NULL for a symbol that is no function.
static const char *function_name(const FunctionCommand *command, size_t index) {
    if (command->module)
        return ir_function_name(command->module, index);
    const Symbol *symbol = &command->code.symbols.items[index];
    return symbol->is_function ? symbol->name : NULL;
}

static size_t function_count(const FunctionCommand *command) {
    return command->module ? ir_function_count(command->module) : command->code.symbols.count;
}

static bool is_among(const char *name, const char *const *wanted, size_t count) {
    for (size_t i = 0; name && i < count; i++)
        if (mangled_is_called(name, wanted[i]))
            return true;
    return name && count == 0;
}

static bool check_names(const FunctionCommand *command, Error *error) {
    const Texts *wanted = &command->options->functions;
    for (size_t k = 0; k < wanted->count; k++) {
        size_t i = 0;
        while (i < function_count(command) &&
               !is_among(function_name(command, i), &wanted->items[k], 1))
            i++;
        if (i == function_count(command))
            return FAIL(error, ERROR_INPUT, "--function: %s exports no function '%s'",
                        command->path, wanted->items[k]);
    }
    size_t chosen = 0;
    for (size_t i = 0; i < function_count(command); i++)
        chosen += is_among(function_name(command, i), wanted->items, wanted->count);
    if (chosen == 0)
        return FAIL(error, ERROR_INPUT, "%s exports no function", command->path);
    return chosen == 1 || !command->options->name ||
           FAIL(error, ERROR_INPUT, "--name is for one function; choose it with --function");
}

static int answer(FunctionCommand *command, size_t index) {
    const SynthArguments *options = command->options;
    const char *name = function_name(command, index);
    ProofSource source = command->module
                             ? source_of_ir(command->module, index)
                             : source_of_reference(&command->code, name, options->signature,
                                                   options->assume_noalias);
    SynthRequest request = {.source = &source,
                            .source_name = name,
                            .isa = options->synthesis.rules.isa,
                            .name = options->name ? options->name : name};
    Reply reply = {0};
    CDeclarator declarator = {0};
    bool wants_c = (options->json || options->format >= EMIT_C) && is_c_file(command->path);
    if ((request.isa ||
         synthesis_source_isa(&source, &options->synthesis, &request.isa, &reply.error)) &&
        (!wants_c || c_file_declarator(command->path, c_options(options), name, options->name,
                                       &declarator, &reply.error))) {
        request.declarator = declarator.text.data;
        request.result_type = declarator.result_type.data;
        answer_request(&command->workshop, options, &request, &reply);
    }
    command->facts_used |= reply.facts_used;
    if (!reply.text && !reply.record)
        error_locate(&reply.error, "%s", name);
    int status = print_reply(&reply);
    c_declarator_free(&declarator);
    reply_free(&reply);
    return status;
}

int function_command(int argc, char **argv) {
    SynthArguments options;
    parse_synth_options(argc, argv, &options);
    usage_error_if(options.command != COMMAND_FUNCTION, "only `vshuf-synth function` runs here");
    FunctionCommand command = {&options, .path = options.arguments[0]};
    Error error;
    bool ok = open_source(&command, &error) && check_names(&command, &error);
    int status = STATUS_DONE;
    catch_interrupt(&options);
    for (size_t i = 0; ok && i < function_count(&command); i++)
        if (is_among(function_name(&command, i), options.functions.items, options.functions.count))
            status = cli_worse_status(status, answer(&command, i));
    if (!ok || (status != STATUS_BAD_INPUT &&
                !facts_all_named(&options.synthesis.facts, command.facts_used, &error)))
        status = cli_worse_status(status, cli_report(&error));
    workshop_free(&command.workshop);
    image_free(&command.code);
    if (command.module)
        ir_free(command.module);
    synth_options_free(&options);
    return status;
}
