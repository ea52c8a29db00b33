// Names an address by its pointer, its row and its offset.
#include "solver/prove/evidence/naming.h"

#include <inttypes.h>

const char *shown_base_name(const SymbolicRun *run, Term base) {
    uint32_t number;
    Role role = role_of(run->terms, base, &number);
    if (role == ROLE_BUFFER) {
        const PlacedBuffer *buffer = &run->given.placement->buffers.items[number];
        if (buffer->is_sparse)
            return ZydisRegisterGetString(run_general_register(run, buffer->pointer.number));
        return buffer->holds_results ? "result"
                                     : run->spec->parameters.items[buffer->pointer.value].name;
    }
    return role == ROLE_POINTER  ? run->spec->parameters.items[number].name
           : role == ROLE_OBJECT ? run->spec->objects.items[number].name
                                 : NULL;
}

void name_rows(char text[LABEL_SIZE], const Naming *naming, const Grid *grid, int64_t rows) {
    const char *name = naming->valuation->run->spec->parameters.items[grid->stride].name;
    int64_t strides = rows * grid->unit;
    if (llabs(strides) == 1)
        snprintf(text, LABEL_SIZE, "%s%.*s", strides < 0 ? "-" : "", SHOWN_NAME_LENGTH, name);
    else
        snprintf(text, LABEL_SIZE, "%" PRId64 "*%.*s", strides, SHOWN_NAME_LENGTH, name);
}

void name_address(char text[LABEL_SIZE], const Naming *naming, Term address) {
    Valuation *valuation = naming->valuation;
    const SymbolicRun *run = valuation->run;
    Term base = location_of(run->terms, address).base;
    const char *name = shown_base_name(run, base);
    uint32_t number;
    Role role = role_of(run->terms, base, &number);
    if (role == ROLE_STACK || role == ROLE_SECTION)
        name = role == ROLE_SECTION                  ? run->given.image->sections.items[number].name
               : run->convention->pointer_bytes == 4 ? "entry esp"
                                                     : "entry rsp";
    uint64_t value = valuation_or_zero(valuation, address);
    if (!name) {
        snprintf(text, LABEL_SIZE, "0x%" PRIx64, value);
        return;
    }
    if (role == ROLE_BUFFER) // counted from its pointer
        value += (uint64_t)run->given.placement->buffers.items[number].start;
    GridPlace place;
    const Grid *grid = grids_locate(&naming->grids, run->terms, address, &place);
    if (!grid)
        place = (GridPlace){0, (int64_t)(value - valuation_or_zero(valuation, base))};
    char rows[LABEL_SIZE] = "", offset[LABEL_SIZE] = "", whole[3 * LABEL_SIZE];
    if (place.row)
        name_rows(rows, naming, grid, place.row);
    if (place.byte)
        snprintf(offset, sizeof offset, "%+" PRId64, place.byte);
    snprintf(whole, sizeof whole, "%.*s%s%s%s", SHOWN_NAME_LENGTH, name, place.row > 0 ? "+" : "",
             rows, offset);
    snprintf(text, LABEL_SIZE, "%.*s", LABEL_SIZE - 1, whole);
}
