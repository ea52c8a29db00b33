// Fuzzes the reader of signatures and C prototypes: whatever it accepts must have sound types, and
// a convention must place each argument or refuse.
#include "formats/text/signature.h"

#include "semantics/spec/placement.h"
#include "tests/fuzz/target.h"

static void check_type(ValueType type, Extension extension) {
    assert(type.lanes > 0 && type.lane_bits > 0 && value_bytes(type) <= SPEC_MAX_VALUE_BYTES);
    assert(extension == EXTEND_NONE || type.kind == VALUE_INTEGER);
}

static void check_types(const Spec *spec) {
    assert(spec->results.count <= 1);
    for (size_t i = 0; i < spec->results.count; i++)
        check_type(spec->results.items[i].type, spec->results.items[i].extension);
    for (size_t i = 0; i < spec->parameters.count; i++) {
        const SpecParameter *parameter = &spec->parameters.items[i];
        check_type(parameter->type, parameter->extension);
        assert(*parameter->name && !(parameter->alignment & (parameter->alignment - 1)));
    }
}

static void check_placement(const Spec *spec, Abi abi, Isa isa) {
    Placement placement = {0};
    Error error;
    if (abi_place(spec, abi, isa, &placement, &error)) {
        unsigned placed[SPEC_MAX_PARAMETERS] = {0};
        for (size_t i = 0; i < placement.arguments.count; i++)
            placed[placement.arguments.items[i].value] += placement.arguments.items[i].width;
        for (size_t i = 0; i < spec->parameters.count; i++) {
            ValueType type = spec->parameters.items[i].type;
            assert(placed[i] == type.lanes * type.lane_bits);
        }
    }
    placement_free(&placement);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_string(data, size);
    Terms *terms = terms_new();
    Spec spec;
    Error error;
    spec_init(&spec, terms);
    // The size chooses the rest, so that an input is only a signature.
    Target target = {size % 2 ? 32 : 64, size / 2 % 2 ? SYSTEM_WINDOWS : SYSTEM_ELF, false};
    Isa isa = ISA_SSE | ISA_SSE2 | (size / 4 % 2 ? ISA_AVX : 0);
    if (spec_set_target(&spec, target, CALL_C, &error) && signature_parse(text, &spec, &error)) {
        check_types(&spec);
        check_placement(&spec, (Abi)(size / 8 % (ABI_OLD_LLVM + 1)), isa);
    }
    spec_free(&spec);
    terms_free(terms);
    free(text);
    return 0;
}
