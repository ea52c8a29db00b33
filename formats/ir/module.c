// Opens an IR module and lists its functions.
#include "formats/ir/ir.h"

#include "formats/ir/parse.h"
#include "formats/ir/reader.h"
#include "support/file.h"

#include <pthread.h>
#include <string.h>

typedef struct {
    LLVMValueRef value;
    char *symbol;
    unsigned line;
} ModuleFunction;

struct IrModule {
    bool assume_noalias;
    char *name;
    Buffer content;
    ParsedIr parsed;
    char *triple;
    const char *layout_text; // of the target that it was last translated for
    bool can_be_reread;
    LLVMTargetDataRef layout;
    ModuleSurvey survey;
    const LlcSettings *llc;
    ARRAY(ModuleFunction) functions;
    pthread_mutex_t lock; // even looking into a constant can add to LLVM's context
};

static bool add_function(IrModule *module, LLVMValueRef value, unsigned line, unsigned *unnamed) {
    size_t size = 0;
    const char *name = symbol_of_global(value, &size);
    char number[32];
    if (size == 0) {
        size = (size_t)snprintf(number, sizeof number, "__unnamed_%u", ++*unnamed);
        name = number;
    }
    ModuleFunction function = {value, strndup(name, size), line};
    if (function.symbol && ARRAY_PUSH(&module->functions, function))
        return true;
    free(function.symbol);
    return false;
}

static bool list_functions(IrModule *module, Error *error) {
    const ParsedIr *parsed = &module->parsed;
    size_t defined = 0;
    unsigned unnamed = 0;
    for (LLVMValueRef value = LLVMGetFirstFunction(parsed->module); value;
         value = LLVMGetNextFunction(value)) {
        if (LLVMIsDeclaration(value))
            continue;
        unsigned line =
            defined < parsed->definition_lines.count ? parsed->definition_lines.items[defined] : 0;
        defined++;
        if (LLVMGetLinkage(value) == LLVMAvailableExternallyLinkage)
            continue;
        if (module->functions.count == IR_MAX_FUNCTIONS)
            return FAIL(error, ERROR_LIMIT, "%s: more than %d functions; split the file",
                        module->name, IR_MAX_FUNCTIONS);
        if (!add_function(module, value, line, &unnamed))
            return FAIL_OUT_OF_MEMORY(error);
    }
    return true;
}

static IrModule *require_function(IrModule *module, Error *error) {
    if (!module || module->functions.count > 0)
        return module;
    error_set(error, ERROR_INPUT, "%s: no function is defined here", module->name);
    ir_free(module);
    return NULL;
}

// Takes over `content`.
static IrModule *open_module(const char *name, Buffer content, bool trusted, Error *error) {
    IrModule *module = calloc(1, sizeof *module);
    if (!module) {
        buffer_free(&content);
        (void)FAIL_OUT_OF_MEMORY(error);
        return NULL;
    }
    module->content = content;
    module->layout = LLVMCreateTargetData(module->layout_text = data_layout_of((Target){0}));
    module->name = strdup(name);
    pthread_mutex_init(&module->lock, NULL);
    if ((module->name || FAIL_OUT_OF_MEMORY(error)) &&
        ir_parse(name, &module->content, trusted, (Target){0}, &module->parsed, error) &&
        list_functions(module, error) &&
        ((module->triple = strdup(LLVMGetTarget(module->parsed.module))) ||
         FAIL_OUT_OF_MEMORY(error))) {
        module->can_be_reread = module->parsed.definition_lines.count > 0;
        survey_module(module->parsed.module, &module->survey);
        return module;
    }
    ir_free(module);
    return NULL;
}

static IrModule *open_copy(const char *name, const void *data, size_t size, bool trusted,
                           Error *error) {
    Buffer content = {0};
    if (buffer_append(&content, data, size))
        return open_module(name, content, trusted, error);
    (void)FAIL_OUT_OF_MEMORY(error);
    return NULL;
}

IrModule *ir_read_file(const char *path, Error *error) {
    Buffer content = {0};
    if (!file_read(path, FILE_SIZE_LIMIT, &content, error))
        return NULL;
    return require_function(open_module(file_display_name(path), content, false, error), error);
}

IrModule *ir_read_memory(const char *name, const void *data, size_t size, Error *error) {
    return require_function(ir_read_test(name, data, size, error), error);
}

IrModule *ir_read_test(const char *name, const void *data, size_t size, Error *error) {
    return open_copy(name, data, size, false, error);
}

IrModule *ir_read_generated(const char *name, const char *text, Error *error) {
    return require_function(open_copy(name, text, strlen(text), true, error), error);
}

IrModule *ir_read_front_end(const char *name, Buffer *bitcode, Buffer *text, Error *error) {
    IrModule *module = require_function(open_module(name, *bitcode, false, error), error);
    *bitcode = (Buffer){0};
    if (!module)
        return NULL;
    buffer_free(&module->content);
    module->survey.is_from_c = true;
    module->content = *text;
    *text = (Buffer){0};
    size_t kept = 0;
    for (size_t i = 0; i < module->functions.count; i++) {
        ModuleFunction function = module->functions.items[i];
        LLVMLinkage linkage = LLVMGetLinkage(function.value);
        function.line = LLVMGetDebugLocLine(function.value);
        if (linkage == LLVMInternalLinkage || linkage == LLVMLinkOnceODRLinkage)
            free(function.symbol);
        else
            module->functions.items[kept++] = function;
    }
    module->functions.count = kept;
    if (kept > 0)
        return module;
    error_set(error, ERROR_INPUT, "%s: every function is static or inline; export one", name);
    ir_free(module);
    return NULL;
}

void ir_free(IrModule *module) {
    if (!module)
        return;
    for (size_t i = 0; i < module->functions.count; i++)
        free(module->functions.items[i].symbol);
    free(module->functions.items);
    LLVMDisposeTargetData(module->layout);
    parsed_ir_free(&module->parsed);
    buffer_free(&module->content);
    pthread_mutex_destroy(&module->lock);
    free(module->name);
    free(module->triple);
    free(module);
}

const char *ir_content(const IrModule *module, size_t *size) {
    *size = module->content.size;
    return module->content.data;
}

const char *ir_triple(const IrModule *module) {
    return module->triple;
}

size_t ir_function_count(const IrModule *module) {
    return module->functions.count;
}

const char *ir_function_name(const IrModule *module, size_t function) {
    return module->functions.items[function].symbol;
}

unsigned ir_function_line(const IrModule *module, size_t function) {
    return module->functions.items[function].line;
}

void ir_assume_noalias(IrModule *module) {
    module->assume_noalias = true;
}

void ir_compile_with(IrModule *module, const LlcSettings *settings) {
    module->llc = settings;
}

// In text, the alignments that are left out follow the target's layout.
static bool reread(IrModule *module, Target target, Error *error) {
    ParsedIr parsed = {0};
    Buffer text = {0};
    bool done = (buffer_append(&text, module->content.data, module->content.size) ||
                 FAIL_OUT_OF_MEMORY(error)) &&
                ir_parse(module->name, &text, true, target, &parsed, error);
    buffer_free(&text);
    if (done) {
        LLVMValueRef old = LLVMGetFirstFunction(module->parsed.module),
                     new = LLVMGetFirstFunction(parsed.module);
        for (size_t i = 0; i < module->functions.count;
             old = LLVMGetNextFunction(old), new = LLVMGetNextFunction(new))
            if (module->functions.items[i].value == old)
                module->functions.items[i++].value = new;
        survey_module(parsed.module, &module->survey);
    }
    parsed_ir_free(done ? &module->parsed : &parsed);
    if (done)
        module->parsed = parsed;
    return done;
}

static bool lay_out_for(IrModule *module, Target target, Error *error) {
    const char *layout = data_layout_of(target);
    if (layout == module->layout_text)
        return true;
    if (module->can_be_reread && !reread(module, target, error))
        return false;
    LLVMDisposeTargetData(module->layout);
    module->layout = LLVMCreateTargetData(module->layout_text = layout);
    return true;
}

bool ir_translate(IrModule *module, size_t function, Terms *terms, Spec *spec, Error *error) {
    const ModuleFunction *entry = &module->functions.items[function];
    spec->buffers_disjoint = module->assume_noalias;
    pthread_mutex_lock(&module->lock);
    bool laid_out = lay_out_for(module, spec->target, error);
    Reader reader = {.terms = terms,
                     .spec = spec,
                     .function = entry->value,
                     .layout = module->layout,
                     .module = &module->survey,
                     .llc = module->llc,
                     .error = error};
    bool ok = laid_out && reader_run(&reader, translate_function) && spec_complete(spec, error);
    pthread_mutex_unlock(&module->lock);
    if (!ok && entry->line)
        error_locate(error, "%s:%u", module->name, entry->line);
    else if (!ok)
        error_locate(error, "%s", module->name);
    return ok;
}
