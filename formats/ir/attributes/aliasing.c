// Applies the promises that accesses do not overlap, where their bases alone do not tell.
//
// Type and scope metadata is not read in full: wherever accesses overlap that it may hold apart, a
// difference refutes nothing.
#include "formats/ir/attributes/attributes.h"

#include "semantics/spec/stores.h"

enum { MAX_PAIRED = 512, GROWING = 16 };

static const char *const OVERLAP = "accesses overlap that the source may hold apart";

bool points_to_local(const Reader *reader, Term pointer) {
    const SpecObject *object =
        reader->has_locals ? base_object(reader->spec, location_of(reader->terms, pointer).base)
                           : NULL;
    return object && object->kind == OBJECT_LOCAL;
}

static LLVMValueRef type_tag(LLVMValueRef access) {
    LLVMValueRef tag = metadata_of(access, "tbaa");
    LLVMValueRef name = metadata_operand(metadata_operand(tag, 1), 0);
    unsigned size = 0;
    const char *text = name ? LLVMGetMDString(name, &size) : NULL;
    static const char anything[] = "omnipotent char";
    return text && size == strlen(anything) && memcmp(text, anything, size) == 0 ? NULL : tag;
}

static bool extends(Touched *old, const Touched *new) {
    uint64_t gap = new->start.offset - old->start.offset;
    if (!location_comparable(old->start, new->start) || gap > old->size ||
        old->guard != new->guard || old->type_tag != new->type_tag || old->scope != new->scope ||
        old->apart != new->apart || old->is_store != new->is_store ||
        old->is_masked != new->is_masked || old->is_invariant != new->is_invariant ||
        old->is_parallel != new->is_parallel || old->exposure != new->exposure)
        return false;
    old->size = MAXIMUM(old->size, gap + new->size);
    return true;
}

static void add_touched(Reader *reader, const Touched *touched) {
    for (size_t i = reader->touched.count;
         i-- > reader->first_growing && i + GROWING >= reader->touched.count;)
        if (extends(&reader->touched.items[i], touched))
            return;
    if (!ARRAY_PUSH(&reader->touched, *touched))
        refuse_for_memory(reader);
}

void note_access(Reader *reader, Term address, unsigned size, bool is_store, bool is_masked) {
    LLVMValueRef access = reader->instruction;
    Touched touched = {.start = location_of(reader->terms, address),
                       .size = size,
                       .guard = reader->spec->guard,
                       .is_store = is_store,
                       .is_masked = is_masked};
    const SpecObject *object = base_object(reader->spec, touched.start.base);
    if (object && object->kind != OBJECT_GLOBAL)
        return;
    if (LLVMHasMetadata(access)) {
        touched.type_tag = type_tag(access);
        touched.scope = metadata_of(access, "alias.scope");
        touched.apart = metadata_of(access, "noalias");
        touched.is_invariant = metadata_of(access, "invariant.load") ||
                               metadata_number(metadata_of(access, "tbaa"), 3);
        touched.is_parallel = metadata_of(access, "llvm.access.group") ||
                              metadata_of(access, "llvm.mem.parallel_loop_access");
    }
    note_access_type(reader, &touched);
    add_touched(reader, &touched);
}

void note_constant(Reader *reader, Term address, uint64_t size) {
    add_touched(reader, &(Touched){.start = location_of(reader->terms, address),
                                   .size = MAXIMUM(size, 1),
                                   .guard = term_constant(reader->terms, 1, 1),
                                   .is_masked = true,
                                   .is_invariant = true});
}

void note_variable(Reader *reader, Term address, uint64_t size, Exposure exposure) {
    if (exposure != EXPOSURE_OPEN)
        add_touched(reader, &(Touched){.start = location_of(reader->terms, address),
                                       .size = MAXIMUM(size, 1),
                                       .guard = term_constant(reader->terms, 1, 1),
                                       .is_masked = true,
                                       .exposure = exposure});
}

static Term overlap(Reader *reader, const Touched *a, const Touched *b) {
    Terms *terms = reader->terms;
    Term distance = term_sub(terms, location_address(terms, a->start, -a->start.offset),
                             location_address(terms, b->start, -b->start.offset));
    if (location_comparable(a->start, b->start))
        distance = term_like(terms, distance, 0);
    Term last = term_like(terms, distance, a->start.offset - b->start.offset + a->size - 1);
    Term meet = term_ult(terms, address_wrap(terms, term_add(terms, distance, last)),
                         term_like(terms, distance, a->size + b->size - 1));
    return term_and(terms, term_and(terms, a->guard, b->guard), meet);
}

static bool may_conflict(const Reader *reader, const Touched *a, const Touched *b) {
    return (a->is_store || b->is_store) &&
           bases_may_alias(reader->spec, a->start.base, b->start.base);
}

static bool metadata_may_part(const Touched *a, const Touched *b) {
    return a->is_invariant || b->is_invariant ||
           (a->type_tag && b->type_tag && a->type_tag != b->type_tag) || (a->scope && b->apart) ||
           (a->apart && b->scope) ||
           (a->is_parallel && b->is_parallel &&
            (!location_comparable(a->start, b->start) || a->start.offset != b->start.offset));
}

static bool mentions(Reader *reader, Term term, Term variable) {
    term_map_clear(&reader->rewritten);
    if (term != NO_TERM)
        term_visit(reader->terms, term, &reader->rewritten, NULL, NULL);
    if (reader->rewritten.failed)
        refuse_for_memory(reader);
    return term_map_get(&reader->rewritten,
                        term_folded(reader->terms, address_low(reader->terms, variable)));
}

void check_provenance(Reader *reader, Term address) {
    Location location = location_of(reader->terms, address);
    reader->makes_pointers = true;
    for (unsigned i = 0; location.base && location.index && i < reader->spec->parameters.count;
         i++) {
        Term pointer = role_variable(reader->terms, 64, ROLE_POINTER, i);
        if (pointer != location.base && !bases_may_alias(reader->spec, pointer, location.base) &&
            mentions(reader, location.index, pointer))
            refuse(reader, "a pointer made from several, one of them noalias, is not modelled");
    }
}

// An address that was loaded or chosen is not based on a noalias parameter that has no part in it.
static void part_from_exclusive(Reader *reader, const Touched *loose, const Touched *exclusive) {
    Term meet = overlap(reader, loose, exclusive);
    if (loose->is_masked || exclusive->is_masked || reader->makes_pointers ||
        mentions(reader, loose->start.index, exclusive->start.base))
        doubt_if(reader, meet, OVERLAP);
    else
        spec_require(reader->spec, term_not(reader->terms, meet));
}

// No caller has a pointer to a variable whose address stays in its file.
static void part_from_variable(Reader *reader, const Touched *variable, const Touched *access) {
    if (access->start.base == variable->start.base ||
        !bases_may_alias(reader->spec, access->start.base, variable->start.base))
        return;
    Term meet = overlap(reader, variable, access);
    if (variable->exposure == EXPOSURE_HIDDEN && !access->is_masked &&
        !mentions(reader, access->start.index, variable->start.base))
        spec_require(reader->spec, term_not(reader->terms, meet));
    else
        doubt_if(reader, meet,
                 "a pointer leads into a static variable that may be out of its reach");
}

static bool has_promises(const Reader *reader) {
    LLVMValueRef tag = NULL;
    bool has_loose = false, has_exclusive = false, has_store = false, has_metadata = false;
    for (size_t i = 0; i < reader->touched.count; i++) {
        const Touched *touched = &reader->touched.items[i];
        tag = tag ? tag : touched->type_tag;
        has_metadata |= touched->is_invariant || touched->is_parallel || touched->scope ||
                        touched->exposure || (touched->type_tag && touched->type_tag != tag);
        has_loose |= !touched->start.base;
        has_exclusive |= base_is_exclusive(reader->spec, touched->start.base);
        has_store |= touched->is_store;
    }
    return has_store && (has_metadata || (has_loose && has_exclusive));
}

void apply_aliasing(Reader *reader) {
    if (!has_promises(reader))
        return;
    if (reader->touched.count > MAX_PAIRED) {
        doubt_always(reader, "the source makes promises about too many accesses to be read");
        for (size_t i = 0; i < reader->spec->parameters.count; i++)
            reader->spec->parts_types |= reader->spec->parameters.items[i].apart != 0;
    }
    const Touched *first = reader->touched.items;
    for (const Touched *a = first; a < first + MINIMUM(reader->touched.count, MAX_PAIRED); a++)
        for (const Touched *b = first; b < a; b++) {
            if (a->exposure || b->exposure) {
                part_from_variable(reader, a->exposure ? a : b, a->exposure ? b : a);
                continue;
            }
            if (types_forbid_overlap(reader, a, b)) {
                reader->spec->parts_types = true;
                spec_require(reader->spec, term_not(reader->terms, overlap(reader, a, b)));
                continue;
            }
            if (!may_conflict(reader, a, b))
                continue;
            if (!a->start.base && base_is_exclusive(reader->spec, b->start.base))
                part_from_exclusive(reader, a, b);
            else if (!b->start.base && base_is_exclusive(reader->spec, a->start.base))
                part_from_exclusive(reader, b, a);
            else if (metadata_may_part(a, b))
                doubt_if(reader, overlap(reader, a, b), OVERLAP);
        }
}

// Whether an access with the parameter's base might come through another parameter.
static bool shares_base(Reader *reader, const Activation *activation, unsigned parameter,
                        Term base) {
    for (unsigned i = 0; i < activation->count; i++) {
        Value other = activation->arguments[i];
        if (i != parameter && other.piece && other.type.kind == VALUE_POINTER &&
            location_of(reader->terms, other.piece[0].value).base == base)
            return true;
    }
    return false;
}

void doubt_if_aliased(Reader *reader, const Activation *activation, unsigned parameter) {
    Term base = location_of(reader->terms, activation->arguments[parameter].piece[0].value).base;
    bool is_shared = shares_base(reader, activation, parameter, base);
    size_t count = reader->touched.count - activation->first_touched;
    if (count > MAX_PAIRED)
        doubt_always(reader, "the source makes promises about too many accesses to be read");
    if (count == 0 || count > MAX_PAIRED)
        return;
    const Touched *first = &reader->touched.items[activation->first_touched];
    for (const Touched *a = first; a < first + count; a++)
        for (const Touched *b = first; a->start.base == base && b < first + count; b++)
            if (a != b && (is_shared || b->start.base != base) && may_conflict(reader, a, b))
                doubt_if(reader, overlap(reader, a, b), OVERLAP);
}
