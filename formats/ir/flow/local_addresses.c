// Lets the source compare and subtract addresses within one alloca, but not learn where it lies.
#include "formats/ir/flow/flow.h"

#include "semantics/spec/stores.h"

typedef struct {
    const Spec *spec;
    ObjectKind kind;
    bool found;
} ObjectSearch;

static void note_object(void *context, Term term, TermNode node) {
    (void)node;
    ObjectSearch *search = context;
    const SpecObject *object = base_object(search->spec, term);
    search->found |= object && object->kind == search->kind;
}

bool mentions_object(Reader *reader, Value value, ObjectKind kind) {
    ObjectSearch search = {reader->spec, kind, false};
    term_map_clear(&reader->rewritten);
    for (unsigned i = 0; reader->spec->objects.count > 0 && i < value_pieces(value.type); i++) {
        const Term fields[] = {value.piece[i].value, value.piece[i].poison};
        for (size_t j = 0; j < LENGTH(fields); j++)
            term_visit(reader->terms, term_folded(reader->terms, fields[j]), &reader->rewritten,
                       note_object, &search);
    }
    if (reader->rewritten.failed)
        refuse_for_memory(reader);
    return search.found;
}

static const char NUMERIC[] = "the numeric address of an alloca is not modelled";

void check_address_stays_hidden(Reader *reader) {
    bool is_subtracted = true;
    for (LLVMUseRef use = LLVMGetFirstUse(reader->instruction); use; use = LLVMGetNextUse(use))
        is_subtracted &= LLVMGetInstructionOpcode(LLVMGetUser(use)) == LLVMSub;
    if (!is_subtracted && mentions_object(reader, operand(reader, 0), OBJECT_LOCAL))
        refuse(reader, NUMERIC);
}

Value cancel_addresses(Reader *reader, Value difference) {
    if (!LLVMIsAPtrToIntInst(LLVMGetOperand(reader->instruction, 0)) &&
        !LLVMIsAPtrToIntInst(LLVMGetOperand(reader->instruction, 1)))
        return difference;
    for (unsigned i = 0; i < value_pieces(difference.type); i++)
        difference.piece[i].value = term_simplify_linear(reader->terms, difference.piece[i].value);
    if (mentions_object(reader, difference, OBJECT_LOCAL))
        refuse(reader, NUMERIC);
    return difference;
}

// Any place far from both ends of memory will do.
static Value placed(Reader *reader, Value pointer, Location location) {
    location.base =
        term_constant(reader->terms, 64, (uint64_t)1 << (terms_address_bits(reader->terms) - 2));
    pointer = value_copy(reader, pointer);
    pointer.piece[0].value =
        address_low(reader->terms, location_address(reader->terms, location, 0));
    return pointer;
}

void place_compared_locals(Reader *reader, Value *a, Value *b) {
    Terms *terms = reader->terms;
    Term x = a->piece[0].value, y = b->piece[0].value;
    if (!a->type.is_vector && points_to_local(reader, x)) {
        Location first = location_of(terms, x), second = location_of(terms, y);
        if (first.base == second.base)
            *b = placed(reader, *b, second);
        if (first.base == second.base || term_is(terms, y, 0))
            *a = placed(reader, *a, first);
    }
    if (mentions_object(reader, *a, OBJECT_LOCAL) || mentions_object(reader, *b, OBJECT_LOCAL))
        refuse(reader, NUMERIC);
}
