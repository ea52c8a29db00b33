// Converts, composes and splits routings.
#include "solver/network/routing.h"

#include "support/array.h"

#include <string.h>

Mask routing_mask(const Routing *routing, unsigned output, VectorType type) {
    Mask mask = {.type = type};
    unsigned part = type.lanes / routing->repeat;
    unsigned group = part / routing->lanes;
    for (unsigned i = 0; i < type.lanes; i++) {
        int label = routing->label[output * routing->lanes + i % part / group];
        if (label >= 0)
            label = (int)((unsigned)label / routing->lanes * type.lanes + i / part * part +
                          (unsigned)label % routing->lanes * group + i % group);
        mask.lane[i] = (int16_t)label;
    }
    return mask;
}

void routing_blank(const Routing *like, unsigned outputs, Routing *routing) {
    memcpy(routing, like, offsetof(Routing, label));
    routing->outputs = (uint8_t)outputs;
    for (unsigned i = 0; i < routing_size(routing); i++)
        routing->label[i] = MASK_ANY;
}

void routing_start(const Routing *routing, Routing *layout) {
    routing_blank(routing, routing->inputs, layout);
    for (unsigned i = 0; i < routing_size(layout); i++)
        layout->label[i] = (int16_t)i;
}

void routing_between(const Routing *from, const Routing *to, Routing *routing) {
    int16_t place[2 * ROUTING_MAX_LANES];
    memset(place, MASK_ANY, sizeof place);
    for (unsigned i = 0; i < routing_size(from); i++)
        if (from->label[i] >= 0)
            place[from->label[i]] = (int16_t)i;
    routing_blank(from, to->outputs, routing);
    routing->inputs = from->outputs;
    for (unsigned i = 0; i < routing_size(to); i++)
        routing->label[i] = (int16_t)(to->label[i] < 0 ? to->label[i] : place[to->label[i]]);
}

bool routing_invert(const Routing *routing, Routing *inverse) {
    routing_blank(routing, routing->inputs, inverse);
    inverse->inputs = routing->outputs;
    for (unsigned i = 0; i < routing_size(routing); i++) {
        int label = routing->label[i];
        if (label == MASK_ZERO || (label >= 0 && inverse->label[label] >= 0))
            return false;
        if (label >= 0)
            inverse->label[label] = (int16_t)i;
    }
    return true;
}

VectorSet routing_sources(const Routing *routing, unsigned output) {
    VectorSet sources = 0;
    for (unsigned i = output * routing->lanes; i < (output + 1) * routing->lanes; i++)
        if (routing->label[i] >= 0)
            sources |= (VectorSet)1 << routing->label[i] / routing->lanes;
    return sources;
}

int routing_resting_source(const Routing *routing, unsigned output) {
    VectorSet resting = routing_sources(routing, output);
    for (unsigned lane = 0; lane < routing->lanes; lane++) {
        int label = routing->label[output * routing->lanes + lane];
        if (label >= 0 && (unsigned)label % routing->lanes != lane)
            resting &= ~((VectorSet)1 << label / routing->lanes);
    }
    return resting ? __builtin_ctzll(resting) : -1;
}

unsigned routing_components(const Routing *routing, Component components[NETWORK_MAX_VECTORS]) {
    unsigned count = 0;
    for (unsigned output = 0; output < routing->outputs; output++) {
        Component joined = {routing_sources(routing, output), (VectorSet)1 << output};
        unsigned kept = 0;
        unsigned first = NETWORK_MAX_VECTORS;
        for (unsigned i = 0; i < count; i++) {
            bool touches = components[i].inputs & joined.inputs;
            if (touches) {
                joined.inputs |= components[i].inputs;
                joined.outputs |= components[i].outputs;
            }
            if (touches && first < kept)
                continue;
            first = touches ? kept : first;
            components[kept++] = components[i];
        }
        components[MINIMUM(first, kept)] = joined;
        count = kept + (first > kept);
    }
    return count;
}

void routing_extract(const Routing *routing, Component component, Routing *part) {
    routing_blank(routing, 0, part);
    part->inputs = (uint8_t)count_bits(component.inputs);
    int lanes = routing->lanes;
    for (int output = 0; output < routing->outputs; output++) {
        if (!(component.outputs >> output & 1))
            continue;
        for (int lane = 0; lane < lanes; lane++) {
            int label = routing->label[output * lanes + lane];
            if (label >= 0)
                label = (int)set_rank(component.inputs, label / lanes) * lanes + label % lanes;
            part->label[part->outputs * lanes + lane] = (int16_t)label;
        }
        part->outputs++;
    }
}

static bool merge_lanes(Routing *routing) {
    for (unsigned i = 0; i < routing_size(routing); i += 2) {
        int low = routing->label[i];
        if (low < 0 ? routing->label[i + 1] != low : low % 2 || routing->label[i + 1] != low + 1)
            return false;
    }
    routing->lanes /= 2;
    for (size_t i = 0; i < routing_size(routing); i++) {
        int low = routing->label[2 * i];
        routing->label[i] = (int16_t)(low < 0 ? low : low / 2);
    }
    return true;
}

static bool merge_halves(Routing *routing) {
    int lanes = routing->lanes;
    int half = lanes / 2;
    for (int i = 0; i < routing->outputs * half; i++) {
        int low = routing->label[i / half * lanes + i % half];
        int high = routing->label[i / half * lanes + i % half + half];
        if (low < 0 ? high != low : low % lanes >= half || high != low + half)
            return false;
    }
    for (int i = 0; i < routing->outputs * half; i++) {
        int low = routing->label[i / half * lanes + i % half];
        routing->label[i] = (int16_t)(low < 0 ? low : low / lanes * half + low % lanes);
    }
    routing->lanes /= 2;
    routing->repeat *= 2;
    return true;
}

void routing_simplify(Routing *routing) {
    while (routing->lanes > 1 && (merge_lanes(routing) || merge_halves(routing)))
        continue;
}

bool routing_is_copy(const Routing *routing) {
    bool copy = routing->inputs <= 1;
    for (unsigned i = 0; copy && i < routing_size(routing); i++)
        copy = routing->label[i] == MASK_ANY || routing->label[i] == (int)(i % routing->lanes);
    return copy;
}
