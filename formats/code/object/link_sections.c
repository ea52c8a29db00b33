// Lays out an object's sections. One that a linker may cut is cut around all that is referred to,
// so that no proof can rest on what lies next to a piece.
#include "formats/code/object/layout.h"
#include "formats/code/object/link.h"

#include <stdio.h>
#include <string.h>

enum { DESCRIPTION_SIZE = 300 };

// An offset that a symbol or a relocation refers to.
typedef struct {
    uint32_t section;
    uint64_t offset;
} Anchor;

typedef ARRAY(Anchor) Anchors;

static int compare_anchors(const void *a, const void *b) {
    const Anchor *left = a, *right = b;
    if (left->section != right->section)
        return left->section < right->section ? -1 : 1;
    return (left->offset > right->offset) - (left->offset < right->offset);
}

static bool add_anchor(Anchors *anchors, const Object *object, const ObjectSymbol *symbol,
                       uint64_t distance) {
    if (symbol->place != SYMBOL_IN_SECTION)
        return true;
    const ObjectSection *section = &object->sections.items[symbol->section];
    Anchor anchor = {symbol->section, symbol->value + distance};
    bool cuts = section->cutting == CUT_AT_SYMBOLS ? !symbol->is_section && !symbol->is_inner
                                                   : section->cutting != CUT_NOWHERE;
    return !cuts || anchor.offset >= section->size || ARRAY_PUSH(anchors, anchor);
}

static bool find_anchors(const Object *object, Anchors *anchors) {
    bool added = true;
    for (size_t i = 0; i < object->symbols.count; i++)
        added &= add_anchor(anchors, object, &object->symbols.items[i], 0);
    for (size_t i = 0; i < object->relocations.count; i++) {
        const ObjectRelocation *relocation = &object->relocations.items[i];
        if (!relocation->refusal && relocation->target == TO_SYMBOL &&
            object->symbols.items[relocation->symbol].is_section)
            added &= add_anchor(anchors, object, &object->symbols.items[relocation->symbol],
                                (uint64_t)relocation->addend + relocation->bias);
    }
    if (anchors->count > 0)
        qsort(anchors->items, anchors->count, sizeof(Anchor), compare_anchors);
    return added;
}

static bool ends_string(const ObjectSection *section, uint64_t offset) {
    for (uint64_t i = 0; section->bytes && i < section->entry_size; i++)
        if (offset + i < section->size && section->bytes[offset + i])
            return false;
    return true;
}

// The entry that holds an offset, and starts at `floor` or later.
static void find_entry(const ObjectSection *section, uint64_t offset, uint64_t floor,
                       uint64_t *start, uint64_t *end) {
    *start = *end = offset;
    if (section->cutting == CUT_AT_SYMBOLS)
        return;
    uint64_t step = section->entry_size, last = *start -= offset % step;
    if (section->cutting == CUT_AFTER_STRINGS) {
        while (*start > floor && !ends_string(section, *start - step))
            *start -= step;
        while (!ends_string(section, last))
            last += step;
    }
    *end = last + MINIMUM(step, section->size - MINIMUM(last, section->size));
    *end = MINIMUM(*end, section->size);
}

static bool add_piece(Linker *linker, LinkInput *input, const ObjectSection *source,
                      uint64_t address, uint64_t start, uint64_t end) {
    Section piece = {.name = (char *)source->name,
                     .kind = source->kind,
                     .address = address + start,
                     .size = end - start,
                     .alignment = source->alignment,
                     .bytes = source->bytes ? (uint8_t *)source->bytes + start : NULL,
                     .is_piece = source->cutting != CUT_NOWHERE};
    // A merged entry keeps only the alignment that its offset gave it.
    if (start > 0 && source->cutting != CUT_AT_SYMBOLS)
        piece.alignment = MINIMUM(piece.alignment, start & -start);
    char description[DESCRIPTION_SIZE];
    if (source->refusal) {
        snprintf(description, sizeof description, "%s %.200s", source->refusal, source->name);
        piece.name = description;
        piece.kind = SECTION_EXTERNAL;
        piece.bytes = NULL;
        piece.is_unmodelled = true;
    }
    LinkedPiece place = {start, (uint32_t)linker->image->sections.count};
    return layout_add_fixed(linker->image, &piece, linker->error) &&
           (ARRAY_PUSH(&input->pieces, place) || FAIL_OUT_OF_MEMORY(linker->error));
}

static bool add_section(Linker *linker, LinkInput *input, const ObjectSection *source,
                        const Anchor *anchors, size_t count) {
    uint64_t address = source->address, done = 0, start, end;
    // An object's empty section can still hold a function's label.
    if (input->object->is_linked ? !address || source->size == 0 : source->refusal != NULL)
        return true;
    if (!input->object->is_linked)
        address = layout_next(linker->image, source->alignment);
    for (size_t i = 0; i < count; i++) {
        if (anchors[i].offset < done)
            continue;
        find_entry(source, anchors[i].offset, done, &start, &end);
        if ((start > done && !add_piece(linker, input, source, address, done, start)) ||
            (end > start && !add_piece(linker, input, source, address, start, end)))
            return false;
        // A gap keeps code from running on into a function that may be moved or dropped.
        if (source->kind == SECTION_CODE && start > done)
            address += 2 * source->alignment;
        done = end;
    }
    return (done > 0 && done == source->size) ||
           add_piece(linker, input, source, address, done, source->size);
}

bool link_add_sections(Linker *linker, LinkInput *input) {
    const Object *object = input->object;
    Anchors anchors = {0};
    input->first_piece = calloc(object->sections.count + 1, sizeof *input->first_piece);
    bool done =
        (input->first_piece && find_anchors(object, &anchors)) || FAIL_OUT_OF_MEMORY(linker->error);
    for (size_t i = 0, first = 0, end = 0; done && i < object->sections.count; i++, first = end) {
        while (end < anchors.count && anchors.items[end].section == i)
            end++;
        done = add_section(linker, input, &object->sections.items[i],
                           end > first ? anchors.items + first : NULL, end - first);
        input->first_piece[i + 1] = input->pieces.count;
    }
    free(anchors.items);
    if (!done && object->name)
        error_locate(linker->error, "%.200s", object->name);
    return done;
}

uint32_t link_find_piece(const Linker *linker, const LinkInput *input, uint32_t section,
                         uint64_t offset, uint64_t *address) {
    const ObjectSection *source = &input->object->sections.items[section];
    size_t low = input->first_piece[section], high = input->first_piece[section + 1];
    if (low == high || (source->cutting != CUT_NOWHERE && offset > source->size))
        return NO_SECTION;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (input->pieces.items[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    LinkedPiece piece = input->pieces.items[low];
    *address = linker->image->sections.items[piece.section].address + (offset - piece.offset);
    return piece.section;
}
