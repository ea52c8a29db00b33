// Follows bits back through extracts, concatenations and choices, and joins them into lanes.
#include "semantics/term/origin.h"

Origin origin_trace(const OriginTracer *tracer, Term term, unsigned low, unsigned width) {
    for (term = term_folded(tracer->terms, term);;) {
        TermNode node = term_node(tracer->terms, term);
        unsigned seam = node.kind == TERM_CONCAT ? term_width(tracer->terms, node.argument[1]) : 0;
        uint64_t condition;
        if (node.kind == TERM_CONSTANT)
            return (Origin){ORIGIN_CONSTANT, 0, node.value >> low & low_bits(width)};
        if ((node.kind == TERM_VARIABLE || node.kind == TERM_APPLY) && low % width == 0)
            return tracer->leaf(tracer->context, term, low / width);
        if (node.kind == TERM_EXTRACT) {
            low += (unsigned)node.value;
            term = node.argument[0];
        } else if (seam && (low >= seam || low + width <= seam)) {
            term = node.argument[low < seam];
            low -= low < seam ? 0 : seam;
        } else if (node.kind == TERM_ITE && tracer->decide &&
                   tracer->decide(tracer->context, node.argument[0], &condition)) {
            term = node.argument[condition ? 1 : 2];
        } else {
            return (Origin){.kind = ORIGIN_COMPUTED};
        }
    }
}

void origin_join(Origin *lane, Origin part, unsigned at, unsigned width) {
    if (part.kind == ORIGIN_ANY)
        return;
    part.value = part.kind == ORIGIN_INPUT ? part.value - at : part.value << at * width;
    // Arithmetic may leave some parts of a lane constant, or untouched.
    if (lane->kind == ORIGIN_ANY || part.kind == ORIGIN_COMPUTED)
        *lane = part;
    else if (lane->kind == ORIGIN_CONSTANT && part.kind == ORIGIN_CONSTANT)
        lane->value |= part.value;
    else if (lane->kind != ORIGIN_COMPUTED &&
             (lane->kind != part.kind || lane->input != part.input || lane->value != part.value))
        *lane = (Origin){.kind = ORIGIN_MIXED};
}

Origin origin_of_lane(const Origin *bytes, unsigned count, unsigned size) {
    Origin lane = {0};
    for (unsigned i = 0; i < count && i < size; i++)
        origin_join(&lane, bytes[i], i, 8);
    if (lane.kind != ORIGIN_INPUT)
        return lane;
    return lane.value % size ? (Origin){.kind = ORIGIN_MIXED}
                             : (Origin){ORIGIN_INPUT, lane.input, lane.value / size};
}
