// What a compiler may make of whole objects, though no attribute says so.
#include "formats/ir/attributes/attributes.h"

#include "semantics/spec/stores.h"

enum { STRAY_MAX_TESTS = 2048, PADDED_MAX_BYTES = 4096, PADDING_MAX_DEPTH = 16 };

static Term lies_within(Terms *terms, Term address, uint64_t size, Term start, uint64_t room) {
    return size > room ? term_constant(terms, 1, 0)
                       : term_ult(terms, address_wrap(terms, term_sub(terms, address, start)),
                                  term_constant(terms, 64, room - size + 1));
}

// An access stays in the object that its pointer leads into, and that may be no larger than it is
// declared. So a compiler knows that p[4] is not in a global of four elements.
static Term strays(Reader *reader, const Touched *access, Term global, uint64_t room) {
    Terms *terms = reader->terms;
    Location start = access->start;
    Term address = location_address(terms, start, 0);
    Term inside = lies_within(terms, address, access->size, global, room);
    if (start.base == global)
        return term_not(terms, inside);
    Term pointer = start.base ? start.base : location_address(terms, start, -start.offset);
    Term last = location_address(terms, start, access->size - 1);
    Term meets = lies_within(terms, last, 1, global, room + access->size - 1);
    return term_and(
        terms, meets,
        term_not(terms, term_and(terms, inside, lies_within(terms, pointer, 0, global, room))));
}

void doubt_stray_accesses(Reader *reader) {
    const Spec *spec = reader->spec;
    const Touched *all = reader->touched.items;
    bool has_store = false;
    for (size_t i = 0; i < reader->touched.count; i++)
        has_store |= all[i].is_store;
    size_t tests = 0;
    for (uint32_t number = 0; number < spec->objects.count; number++) {
        const SpecObject *object = &spec->objects.items[number];
        if (object->kind != OBJECT_GLOBAL || object->size == 0)
            continue;
        Term global = role_variable(reader->terms, 64, ROLE_OBJECT, number);
        for (size_t i = 0; i < reader->touched.count && tests < STRAY_MAX_TESTS; i++) {
            Location start = all[i].start;
            if (start.base == global ? !start.index || all[i].is_masked
                                     : !has_store || !bases_may_alias(spec, start.base, global))
                continue;
            tests++;
            doubt_if(reader,
                     term_and(reader->terms, all[i].guard,
                              strays(reader, &all[i], global, object->size)),
                     "an access crosses the border of a global");
        }
    }
}

static bool has_own_members(LLVMTypeRef type) {
    const char *name = LLVMGetStructName(type);
    return !name || !starts_with(name, "union.");
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by PADDING_MAX_DEPTH
static void mark_members(Reader *reader, LLVMTypeRef type, bool *is_member, unsigned depth) {
    uint64_t size = size_in_memory(reader, type);
    LLVMTypeKind kind =
        size && depth < PADDING_MAX_DEPTH ? LLVMGetTypeKind(type) : LLVMVoidTypeKind;
    if (kind == LLVMStructTypeKind && has_own_members(type)) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            mark_members(reader, LLVMStructGetTypeAtIndex(type, i),
                         is_member + member_offset(reader, type, i), depth + 1);
    } else if (kind == LLVMArrayTypeKind) {
        LLVMTypeRef element = LLVMGetElementType(type);
        for (uint64_t at = 0; at < size; at += size_in_memory(reader, element))
            mark_members(reader, element, is_member + at, depth + 1);
    } else {
        memset(is_member, true, size);
    }
}

void release_padding(Reader *reader, Term pointer, LLVMTypeRef type) {
    uint64_t size = size_in_memory(reader, type);
    if (size == 0 || size > PADDED_MAX_BYTES)
        return;
    bool *is_member = reader_allocate(reader, size, sizeof *is_member);
    memset(is_member, false, size);
    mark_members(reader, type, is_member, 0);
    Bits anything = bits_undef(reader->terms, 8);
    for (uint64_t at = 0; at < size; at++)
        if (!is_member[at])
            spec_store(reader->spec,
                       term_add(reader->terms, pointer, term_constant(reader->terms, 64, at)), 1, 1,
                       NULL, &anything);
}
