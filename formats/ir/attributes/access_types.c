// Holds two pointer parameters apart while each is accessed as one type, and !tbaa says that those
// types never share memory. That is how compilers vectorize a widening loop without a check.
#include "formats/ir/attributes/attributes.h"

#include "semantics/spec/stores.h"

enum { MAX_PARAMETERS = 64, MAX_ANCESTORS = 32 };

// A scalar type's node is its name and its parent. NULL for any other tag, and a masked access.
static LLVMValueRef access_type(const Touched *touched) {
    LLVMValueRef type = metadata_operand(touched->type_tag, 1), name = metadata_operand(type, 0);
    bool is_scalar = name && LLVMIsAMDString(name) && LLVMGetMDNodeNumOperands(type) <= 3 &&
                     metadata_number(type, 2) == 0;
    return is_scalar && !touched->is_masked ? type : NULL;
}

// NULL if `other` is on the way to it.
static LLVMValueRef root_past(LLVMValueRef type, LLVMValueRef other) {
    for (unsigned i = 0; i < MAX_ANCESTORS && type != other; i++) {
        LLVMValueRef parent = metadata_operand(type, 1);
        if (!parent || !LLVMIsAMDNode(parent))
            return type;
        type = parent;
    }
    return NULL;
}

static bool types_differ(LLVMValueRef a, LLVMValueRef b) {
    return a && b && root_past(a, b) && root_past(a, b) == root_past(b, a);
}

// The code may touch more than the source does where the source or the facts make memory readable.
static bool is_plain_pointer(const Spec *spec, unsigned number) {
    for (size_t i = 0; i < spec->spans.count; i++)
        if (spec->spans.items[i].parameter == number)
            return false;
    return spec->parameters.items[number].dereferenceable == 0;
}

// The function stands for accesses of mixed or unknown types.
void note_access_type(Reader *reader, const Touched *touched) {
    Spec *spec = reader->spec;
    uint32_t own;
    if (role_of(reader->terms, touched->start.base, &own) != ROLE_POINTER || own >= MAX_PARAMETERS)
        return;
    if (!reader->access_types)
        reader->access_types =
            (LLVMValueRef *)reader_allocate(reader, MAX_PARAMETERS, sizeof(LLVMValueRef));
    LLVMValueRef *types = reader->access_types, type = access_type(touched);
    if (types[own] == reader->function || (type && types[own] == type))
        return;
    type = types[own] || !is_plain_pointer(spec, own) ? NULL : type;
    types[own] = type ? type : reader->function;
    SpecParameter *parameters = spec->parameters.items;
    parameters[own].apart = 0;
    for (unsigned other = 0; other < MINIMUM(spec->parameters.count, MAX_PARAMETERS); other++) {
        bool is_apart = types[other] != reader->function && types_differ(type, types[other]);
        parameters[own].apart |= (uint64_t)is_apart << other;
        parameters[other].apart &= ~((uint64_t)1 << own);
        parameters[other].apart |= (uint64_t)is_apart << own;
    }
}

bool types_forbid_overlap(const Reader *reader, const Touched *a, const Touched *b) {
    const Spec *spec = reader->spec;
    return (a->is_store || b->is_store) && a->start.base != b->start.base &&
           role_of(reader->terms, a->start.base, NULL) == ROLE_POINTER &&
           role_of(reader->terms, b->start.base, NULL) == ROLE_POINTER &&
           !base_is_exclusive(spec, a->start.base) && !base_is_exclusive(spec, b->start.base) &&
           types_differ(access_type(a), access_type(b));
}
