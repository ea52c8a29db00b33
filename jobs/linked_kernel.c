// Places a spec's arguments, recognizes its kernel, and links the two.
#include "jobs/linked_kernel.h"

#include "solver/prove/recognize.h"

static void copy_signature(const Spec *spec, Prototype *prototype) {
    prototype->parameter_count = (unsigned)spec->parameters.count;
    prototype->result_count = (unsigned)spec->results.count;
    if (spec->results.count)
        prototype->result = spec->results.items[0].type;
    for (size_t i = 0; i < spec->parameters.count; i++) {
        const SpecParameter *given = &spec->parameters.items[i];
        PrototypeParameter *parameter = &prototype->parameter[i];
        *parameter =
            (PrototypeParameter){.type = given->type, .is_struct_return = given->is_struct_return};
        snprintf(parameter->name, sizeof parameter->name, "%s", given->name);
    }
}

LinkedKernel *linked_kernel_new(const Spec *spec, const ProofOptions *options, Error *error) {
    LinkedKernel *linked = calloc(1, sizeof *linked);
    if (!linked) {
        (void)FAIL_OUT_OF_MEMORY(error);
        return NULL;
    }
    Kernel *kernel = &linked->prototype.kernel;
    Linkage *linkage = &linked->linkage;
    linked->target = spec->target;
    linked->has_own_convention = spec->convention != convention_of(spec->target, CALL_C);
    if (linkage_place(spec, &options->overrides, options->abi, options->isa, linkage, error) &&
        recognize_kernel(spec, &linkage->placement, options->isa, kernel, error) &&
        linkage_add_kernel(linkage, spec, kernel, options->isa, error)) {
        copy_signature(spec, &linked->prototype);
        return linked;
    }
    linked_kernel_free(linked);
    return NULL;
}

void linked_kernel_free(LinkedKernel *linked) {
    if (linked)
        placement_free(&linked->linkage.placement);
    free(linked);
}

bool linked_kernel_describe(const LinkedKernel *linked, Routine *routine, Error *error) {
    routine->target = linked->target;
    routine->is_placed |= linked->has_own_convention;
    routine->decoration = linked->linkage.decoration;
    routine->prototype = malloc(sizeof *routine->prototype);
    if (routine->prototype)
        *routine->prototype = linked->prototype;
    return routine->prototype || FAIL_OUT_OF_MEMORY(error);
}
