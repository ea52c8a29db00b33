// The reader's memory, its table of names, and its way of giving up.
#include "formats/ir/reader.h"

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
    free(reader->touched.items);
    free(reader->bindings.items);
    key_table_free(&reader->names);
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

void reader_fail(Reader *reader) {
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

void reader_bind(Reader *reader, LLVMValueRef name, Value value) {
    uint32_t number;
    if (!ARRAY_RESERVE(&reader->bindings, reader->names.count + 1) ||
        !key_table_add(&reader->names, &(uintptr_t){(uintptr_t)name}, sizeof(uintptr_t), &number))
        refuse_for_memory(reader);
    reader->bindings.items[number] = (Binding){.value = value};
}

Binding *reader_find(const Reader *reader, LLVMValueRef name) {
    uint32_t number;
    return key_table_find(&reader->names, &(uintptr_t){(uintptr_t)name}, sizeof(uintptr_t), &number)
               ? &reader->bindings.items[number]
               : NULL;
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

LLVMValueRef metadata_operand(LLVMValueRef node, unsigned index) {
    return node && LLVMIsAMDNode(node) && index < LLVMGetMDNodeNumOperands(node)
               ? LLVMGetOperand(node, index)
               : NULL;
}

uint64_t metadata_number(LLVMValueRef node, unsigned index) {
    LLVMValueRef number = metadata_operand(node, index);
    return number && LLVMIsAConstantInt(number) && LLVMGetIntTypeWidth(LLVMTypeOf(number)) <= 64
               ? LLVMConstIntGetZExtValue(number)
               : 0;
}

unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool has_stem(const char *name, const char *stem) {
    size_t length = strlen(stem);
    return strncmp(name, stem, length) == 0 && (name[length] == '\0' || name[length] == '.');
}
