// A stride shows in the linear forms of addresses. One that the facts fix leaves no trace there, so
// it is known by its name. Either way, a row and a column give the true address.
#include "solver/prove/evidence/grid.h"

#include "semantics/normal/sums.h"
#include <string.h>

enum { MAX_REACH = 1 << 28, MAX_ROWS = 1 << 16, MAX_ELEMENT_BYTES = 8 };

static bool is_small(int64_t number, int64_t limit) {
    return number > -limit && number < limit;
}

static bool locate(const Grid *grid, Terms *terms, Term address, GridPlace *place) {
    Linear form, stride;
    linear_of(terms, address, &form);
    linear_of(terms, grid->stride_value, &stride);
    if (address_take_base(terms, &form) != grid->base || !is_small(form.constant, MAX_REACH))
        return false;
    if (stride.count == 0) {
        int64_t pitch = grid->unit * stride.constant;
        place->row = floor_divide(form.constant - grid->first, llabs(pitch)) * (pitch < 0 ? -1 : 1);
        place->byte = form.constant - place->row * pitch;
        return form.count == 0;
    }
    int64_t strides = 0;
    if (form.count > 0 && is_small(form.addend[0].coefficient, INT64_MAX))
        strides = form.addend[0].coefficient / stride.addend[0].coefficient;
    if (!is_small(strides, MAX_ROWS) || strides % grid->unit != 0 ||
        !linear_add(&form, &stride, (uint64_t)-strides))
        return false;
    *place = (GridPlace){strides / grid->unit, form.constant};
    return form.count == 0 && is_small(form.constant, MAX_REACH);
}

// Fills in the unit and the extent. False unless the source accesses several rows.
static bool measure(Grid *grid, const Spec *spec, bool is_fixed) {
    int64_t first = INT64_MAX, end = INT64_MIN, last_row = 0;
    uint64_t unit = is_fixed ? MAX_ELEMENT_BYTES : 0;
    bool has_rows = false;
    for (size_t i = 0; i < spec->accesses.count; i++) {
        const SpecAccess *access = &spec->accesses.items[i];
        GridPlace place;
        if (!locate(grid, spec->terms, access->address, &place))
            continue;
        has_rows |= first != INT64_MAX && place.row != last_row;
        last_row = place.row;
        unit = common_divisor(unit, (uint64_t)llabs(place.row));
        first = MINIMUM(first, place.byte);
        end = MAXIMUM(end, place.byte + access->size);
    }
    grid->unit = (int64_t)unit;
    grid->first = first;
    grid->end = end;
    return has_rows;
}

// A filter may start a little to the left of the first row, or some rows above it.
static int64_t leftmost_column(const Spec *spec, Term base, int64_t pitch) {
    int64_t lowest = 0;
    for (size_t i = 0; i < spec->accesses.count; i++) {
        Location at = location_of(spec->terms, spec->accesses.items[i].address);
        if (at.base == base && at.index == NO_TERM && is_small((int64_t)at.offset, MAX_REACH))
            lowest = MINIMUM(lowest, (int64_t)at.offset);
    }
    return MINIMUM(lowest - floor_divide(lowest + pitch / 2, pitch) * pitch, 0);
}

static bool fits(Grid *grid, const Spec *spec, unsigned pointer, unsigned stride) {
    const SpecParameter *parameter = &spec->parameters.items[stride];
    Terms *terms = spec->terms;
    if (parameter->type.kind != VALUE_INTEGER || parameter->type.is_vector ||
        parameter->type.lane_bits > 64)
        return false;
    Term base = spec_argument(spec, pointer, 0, 64);
    Term value = spec_argument(spec, stride, 0, parameter->type.lane_bits);
    const Term widened[] = {term_sign_extend(terms, value, 64), term_zero_extend(terms, value, 64)};
    for (size_t i = 0; i < LENGTH(widened); i++) {
        *grid = (Grid){base, stride, widened[i], .unit = 1};
        Linear form;
        linear_of(terms, widened[i], &form);
        bool is_fixed = form.count == 0;
        if (is_fixed &&
            (stride < pointer || !form.constant || !is_small(form.constant, MAX_REACH) ||
             (!strcasestr(parameter->name, "stride") && !strcasestr(parameter->name, "pitch"))))
            return false;
        if (is_fixed)
            grid->first = leftmost_column(spec, base, llabs(form.constant));
        if (measure(grid, spec, is_fixed))
            return true;
    }
    return false;
}

bool grids_find(Grids *grids, const Spec *spec) {
    for (unsigned pointer = 0; pointer < spec->parameters.count; pointer++) {
        ValueType type = spec->parameters.items[pointer].type;
        bool found = false;
        Grid grid;
        for (unsigned stride = 0; type.kind == VALUE_POINTER && !type.is_vector && !found &&
                                  stride < spec->parameters.count;
             stride++)
            found = fits(&grid, spec, pointer, stride);
        if (found && !ARRAY_PUSH(grids, grid))
            return false;
    }
    return true;
}

const Grid *grids_locate(const Grids *grids, Terms *terms, Term address, GridPlace *place) {
    for (size_t i = 0; i < grids->count; i++)
        if (locate(&grids->items[i], terms, address, place))
            return &grids->items[i];
    return NULL;
}
