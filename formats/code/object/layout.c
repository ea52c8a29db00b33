// Gives sections addresses where the input fixes none.
#include "formats/code/object/layout.h"

#include "support/bits.h"

// An undefined symbol's size is unknown. This leaves room for offsets into a large table.
enum { EXTERNAL_SIZE = 16 * LAYOUT_PAGE };

static uint64_t first_free(const Image *image) {
    if (image->sections.count == 0)
        return LAYOUT_START;
    const Section *last = &image->sections.items[image->sections.count - 1];
    return last->address + last->size;
}

static bool too_large(const Section *section, Error *error) {
    return FAIL(error, ERROR_LIMIT, "section %.100s ends past the limit of %d MiB of addresses",
                section->name, LAYOUT_END >> 20);
}

bool layout_add_fixed(Image *image, const Section *section, Error *error) {
    if (section->address >= LAYOUT_END || section->size > LAYOUT_END - section->address)
        return too_large(section, error);
    if (section->address < first_free(image))
        return FAIL(error, ERROR_INPUT,
                    "section %.100s lies at an address that is taken; give the object file",
                    section->name);
    return image_add_section(image, section) || FAIL_OUT_OF_MEMORY(error);
}

// An odd multiple of the alignment, so that a concrete run shows what more would have hidden.
uint64_t layout_next(const Image *image, uint64_t alignment) {
    if (alignment >= LAYOUT_END)
        return LAYOUT_END;
    uint64_t step = MAXIMUM(2 * alignment, LAYOUT_PAGE);
    return (first_free(image) / step + 1) * step + alignment;
}

bool layout_add(Image *image, Section *section, Error *error) {
    section->address = layout_next(image, section->alignment);
    return layout_add_fixed(image, section, error);
}

bool layout_add_piece(Image *image, Section *section, Error *error) {
    if (image->sections.count == 0)
        return layout_add(image, section, error);
    const Section *last = &image->sections.items[image->sections.count - 1];
    if (!last->is_piece || last->kind != section->kind)
        return layout_add(image, section, error);
    section->address = round_up(first_free(image), section->alignment);
    return layout_add_fixed(image, section, error);
}

bool layout_add_external(Image *image, const char *name, bool is_unmodelled, Error *error) {
    // Nothing is known of its alignment, but concrete runs need an address that suits any access.
    Section section = {.name = (char *)name,
                       .kind = SECTION_EXTERNAL,
                       .address = (first_free(image) / LAYOUT_PAGE + 2) * LAYOUT_PAGE,
                       .size = EXTERNAL_SIZE,
                       .alignment = 1,
                       .is_unmodelled = is_unmodelled};
    return layout_add_fixed(image, &section, error);
}

uint64_t layout_alignment_of(uint64_t address) {
    return UINT64_C(1) << __builtin_ctzll(address | LAYOUT_PAGE);
}
