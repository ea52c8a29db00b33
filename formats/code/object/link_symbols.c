// Decides which definition each name means, between objects and for the user.
#include "formats/code/object/link.h"

#include "support/buffer.h"

#include <string.h>

static const ObjectSymbol *symbol_of(const Linker *linker, Export export) {
    return &linker->inputs[export.input].object->symbols.items[export.symbol];
}

static bool is_strong(const ObjectSymbol *symbol) {
    return symbol->binding < BINDING_ONE_OF_COPIES;
}

// Which of an archive's members a linker takes depends on the rest of the program, so two
// definitions are ambiguous unless both are copies, or both weak.
static bool add_export(Linker *linker, Export export) {
    const ObjectSymbol *symbol = symbol_of(linker, export);
    uint32_t number;
    if (!key_table_add(&linker->export_names, symbol->name, strlen(symbol->name), &number))
        return false;
    if (number == linker->exports.count)
        return ARRAY_PUSH(&linker->exports, export);
    Export *first = &linker->exports.items[number];
    first->is_ambiguous |=
        is_strong(symbol) || symbol->binding != symbol_of(linker, *first)->binding;
    return true;
}

bool link_collect_exports(Linker *linker) {
    for (uint32_t i = 0; linker->count > 1 && i < linker->count; i++) {
        const Object *object = linker->inputs[i].object;
        for (uint32_t j = 0; j < object->symbols.count; j++) {
            const ObjectSymbol *symbol = &object->symbols.items[j];
            if (symbol->is_global && symbol->place != SYMBOL_UNDEFINED &&
                !add_export(linker, (Export){i, j, false}))
                return FAIL_OUT_OF_MEMORY(linker->error);
        }
    }
    return true;
}

const Export *link_find_export(const Linker *linker, const ObjectSymbol *symbol) {
    uint32_t number;
    // A weak reference takes no member out of an archive.
    bool found = symbol->place == SYMBOL_UNDEFINED && symbol->binding != BINDING_WEAK &&
                 key_table_find(&linker->export_names, symbol->name, strlen(symbol->name), &number);
    return found ? &linker->exports.items[number] : NULL;
}

// What is known of one name in the image's list.
typedef struct {
    size_t position;
    unsigned definitions;
    bool is_global, is_copy;
} ListedName;

typedef struct {
    Linker *linker;
    KeyTable keys;
    ARRAY(ListedName) names;
} SymbolList;

static bool add_numbered(Image *image, Symbol symbol, unsigned number) {
    Buffer name = {0};
    bool added = buffer_print(&name, "%s#%u", symbol.name, number);
    symbol.name = name.data;
    added = added && image_add_symbol(image, &symbol);
    buffer_free(&name);
    return added;
}

// A global hides the static symbols of its name. Otherwise no definition is preferred.
static bool list_symbol(SymbolList *list, const ObjectSymbol *source, Symbol symbol) {
    Image *image = list->linker->image;
    ListedName own = {image->symbols.count, 1, source->is_global,
                      source->binding == BINDING_ONE_OF_COPIES};
    uint32_t number;
    if (!key_table_add(&list->keys, symbol.name, strlen(symbol.name), &number))
        return false;
    if (number == list->names.count)
        return ARRAY_PUSH(&list->names, own) && image_add_symbol(image, &symbol);
    ListedName *name = &list->names.items[number];
    image->symbols.items[name->position].hides_static |= name->is_global && symbol.is_static;
    Symbol first = image->symbols.items[name->position];
    if ((name->is_global && !own.is_global) || (name->is_copy && own.is_copy) ||
        (name->definitions == 1 && first.address == symbol.address))
        return true;
    image->symbols.items[name->position] = (Symbol){
        .name = first.name,
        .refusal = "is defined more than once; add #1, #2, ... to the name to choose one, in the "
                   "file's order"};
    return (name->definitions > 1 || add_numbered(image, first, 1)) &&
           add_numbered(image, symbol, ++name->definitions);
}

static bool describe(const Linker *linker, const LinkInput *input, const ObjectSymbol *source,
                     Symbol *symbol) {
    *symbol = (Symbol){.name = (char *)source_name(source), .decoration = source->decoration};
    symbol->is_static = !source->is_global && !source->was_global;
    // A linker refuses to put a direct reference to such a symbol into a library.
    if (source->binding != BINDING_INTERPOSABLE || input->object->is_linked)
        symbol->binding = source->binding;
    if (source->place != SYMBOL_IN_SECTION || source->is_section || !*symbol->name)
        return false;
    const ObjectSection *home = &input->object->sections.items[source->section];
    if (source->is_indirect)
        symbol->refusal = "is an indirect function, whose code is chosen at load time; name one of "
                          "its versions";
    else if (source->refusal || home->refusal)
        symbol->refusal = "is a kind of symbol, or lies in a kind of section, that is not modelled";
    if (symbol->refusal)
        return source->is_function;
    uint32_t index =
        link_find_piece(linker, input, source->section, source->value, &symbol->address);
    if (index == NO_SECTION || source->value > home->size)
        return false;
    const Section *section = &linker->image->sections.items[index];
    uint64_t room = section->address + section->size - symbol->address;
    symbol->size = source->size ? MINIMUM(source->size, room) : room;
    symbol->is_function = source->is_function && section->kind == SECTION_CODE;
    return true;
}

static bool list_symbols(SymbolList *list, const LinkInput *input, bool globals) {
    for (size_t i = 0; input->is_needed && i < input->object->symbols.count; i++) {
        const ObjectSymbol *source = &input->object->symbols.items[i];
        Symbol symbol;
        if (source->is_global == globals && describe(list->linker, input, source, &symbol) &&
            !list_symbol(list, source, symbol))
            return false;
    }
    return true;
}

bool link_list_symbols(Linker *linker) {
    SymbolList list = {.linker = linker};
    bool done = true;
    for (int globals = 1; globals >= 0; globals--)
        for (size_t i = 0; done && i < linker->count; i++)
            done = list_symbols(&list, &linker->inputs[i], globals);
    key_table_free(&list.keys);
    free(list.names.items);
    return done || FAIL_OUT_OF_MEMORY(linker->error);
}
