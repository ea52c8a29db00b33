// The reader's memory, its table of names, and its way of giving up.
#include "formats/ir/reader.h"

#include "support/random.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MEMORY_LIMIT = 256 << 20, QUOTED_LENGTH = 160 };

bool reader_run(Reader *reader, void (*translate)(Reader *reader)) {
    volatile bool finished = false;
    if (setjmp(reader->refusal) == 0) {
        translate(reader);
        finished = true;
    }
    for (size_t i = 0; i < reader->blocks.count; i++)
        free(reader->blocks.items[i]);
    free((void *)reader->blocks.items);
    free(reader->tagged.items);
    term_map_free(&reader->fixed);
    term_map_free(&reader->rewritten);
    if (reader->folder)
        LLVMDisposeBuilder(reader->folder);
    return finished;
}

void refuse(Reader *reader, const char *format, ...) {
    char cause[sizeof reader->error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set(reader->error, ERROR_UNSUPPORTED, "%s", cause);
    if (reader->instruction) {
        char *printed = LLVMPrintValueToString(reader->instruction);
        const char *text = printed + strspn(printed, " ");
        size_t length = strcspn(text, "\n");
        error_set(reader->error, ERROR_UNSUPPORTED, "%s, in `%.*s%s`", cause,
                  (int)MINIMUM(length, QUOTED_LENGTH), text, length > QUOTED_LENGTH ? "..." : "");
        LLVMDisposeMessage(printed);
    }
    longjmp(reader->refusal, 1);
}

void refuse_for_memory(Reader *reader) {
    (void)FAIL_OUT_OF_MEMORY(reader->error);
    longjmp(reader->refusal, 1);
}

void *reader_allocate(Reader *reader, size_t count, size_t size) {
    if (count > (MEMORY_LIMIT - reader->allocated) / size)
        refuse(reader, "the function's values take more than %d MiB", MEMORY_LIMIT >> 20);
    reader->allocated += count * size;
    void *block = calloc(MAXIMUM(count, 1), size);
    if (block && ARRAY_PUSH(&reader->blocks, block))
        return block;
    free(block);
    refuse_for_memory(reader);
}

static Binding *slot_of(const Reader *reader, LLVMValueRef name) {
    for (size_t probe = scramble((uintptr_t)name);; probe++) {
        Binding *slot = &reader->bindings[probe & (reader->binding_capacity - 1)];
        if (!slot->name || slot->name == name)
            return slot;
    }
}

void reader_bind(Reader *reader, LLVMValueRef name, Value value) {
    if (2 * ++reader->binding_count > reader->binding_capacity) {
        const Binding *old = reader->bindings;
        size_t old_capacity = reader->binding_capacity;
        reader->binding_capacity = MAXIMUM(16, 4 * old_capacity);
        reader->bindings = reader_allocate(reader, reader->binding_capacity, sizeof *old);
        for (size_t i = 0; i < old_capacity; i++)
            if (old[i].name)
                *slot_of(reader, old[i].name) = old[i];
    }
    *slot_of(reader, name) = (Binding){name, NULL, value};
}

Binding *reader_find(const Reader *reader, LLVMValueRef name) {
    Binding *slot = reader->bindings ? slot_of(reader, name) : NULL;
    return slot && slot->name ? slot : NULL;
}

const char *symbol_of_global(LLVMValueRef global, size_t *size) {
    const char *name = LLVMGetValueName2(global, size);
    bool verbatim = *size > 0 && name[0] == '\1';
    *size -= verbatim;
    return name + verbatim;
}

const char *function_setting(LLVMValueRef function, const char *key, unsigned *size) {
    LLVMAttributeRef setting =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, strlen(key));
    *size = 0;
    const char *text = setting ? LLVMGetStringAttributeValue(setting, size) : NULL;
    return text ? text : "";
}

LLVMValueRef metadata_of(LLVMValueRef instruction, const char *kind) {
    if (!LLVMHasMetadata(instruction))
        return NULL;
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    return LLVMGetMetadata(instruction, LLVMGetMDKindIDInContext(context, kind, strlen(kind)));
}

bool has_stem(const char *name, const char *stem) {
    size_t length = strlen(stem);
    return strncmp(name, stem, length) == 0 && (name[length] == '\0' || name[length] == '.');
}
