// Machine code and its data, laid out at addresses with relocations applied.
#ifndef VSHUF_SEMANTICS_CODE_IMAGE_H
#define VSHUF_SEMANTICS_CODE_IMAGE_H

#include "semantics/convention/convention.h"
#include "support/array.h"

#include <stdint.h>

typedef enum {
    SECTION_CODE,
    SECTION_CONSTANT,
    SECTION_WRITABLE, // its bytes are only initial values
    SECTION_EXTERNAL, // stands for the undefined symbol of its name, and has no bytes
} SectionKind;

// Sections lie below 2 GiB and do not overlap. Real addresses will differ, so all that may be
// relied on is `address` modulo `alignment`.
typedef struct {
    char *name;
    SectionKind kind;
    uint64_t address, size, alignment;
    uint8_t *bytes;     // NULL if all zero or unknown
    bool is_piece;      // an entry of a larger section, which a linker may part from its neighbours
    bool is_unmodelled; // external, and the name describes it: "the thread-local variable x"
} Section;

// Whether a reference will still lead to the image's own definition when the program runs.
typedef enum {
    BINDING_FIXED,
    BINDING_INTERPOSABLE,  // unless another module exports the same name
    BINDING_ONE_OF_COPIES, // or to another file's copy, as of an inline function
    BINDING_WEAK,          // unless any other file defines it
} SymbolBinding;

typedef struct {
    char *name;             // as the source has it, without the target's underscore or decoration
    uint64_t address, size; // without a stated size, up to the section's end
    bool is_function;
    bool is_static, hides_static; // of its name
    CallKind decoration;          // what a Windows function's decorated name says
    SymbolBinding binding;        // of a reference that goes by its address, and not its name
    const char *refusal; // if set, why the name leads to no address, and only image_refusal sees it
} Symbol;

#define NO_SECTION UINT32_MAX

// A field whose value depends on where sections lie. Its bytes are right for the image's own
// addresses; it grows by as much as `target` moves, and shrinks by as much as `origin` does.
typedef struct {
    uint64_t address, size;
    uint64_t symbol; // the address of the symbol that it names; 0 if it names only a section
    uint32_t target, origin; // indices of sections, or NO_SECTION
    SymbolBinding binding;
} Relocation;

// The source line of the instruction at an address.
typedef struct {
    uint64_t address;
    unsigned line;
    char *text; // as written, without its comment
} SourceLine;

// What it means to reach the end of bytes that came without a function around them.
typedef enum { END_IS_AMISS, END_RETURNS, END_MUST_BE_REACHED } Ending;

// Empty when zeroed. Owns all that it points to.
typedef struct {
    char *path; // for messages
    Target target;
    ARRAY(Section) sections;       // sorted by address
    ARRAY(Symbol) symbols;         // sorted by name
    ARRAY(SourceLine) lines;       // sorted by address; empty for binary input
    ARRAY(Relocation) relocations; // sorted by address, and apart

    uint64_t bare_end; // the address after such bytes, or 0
    Ending ending;

    bool data_assumed; // a stripped listing's data was taken as aligned and read-only
    bool link_assumed; // a dump's fields of zeros were taken as numbers
    // A linked file has no relocations for the distances between its sections, so an offset from
    // one may lead into another. With `fixed_addresses` a plain number may, too.
    bool fixed_distances, fixed_addresses;
    bool is_excerpt; // of a program whose other parts it does not show, as a dump is
} Image;

enum { IMAGE_PLACE_SIZE = 400 };

// Where linkers put an executable, and so a fitting place for a file that may go anywhere.
enum { IMAGE_LIBRARY_BASE = 0x400000 };

// What was added to a linked file's own addresses.
static inline uint64_t image_base(const Image *image) {
    return image->fixed_distances && !image->fixed_addresses ? IMAGE_LIBRARY_BASE : 0;
}

void image_free(Image *image);

// These copy their arguments, and are false when memory runs out.
bool image_add_section(Image *image, const Section *section);
bool image_add_symbol(Image *image, const Symbol *symbol);

// Call after the last symbol is added.
void image_sort_symbols(Image *image);

// These return NULL if there is none.
const Symbol *image_symbol(const Image *image, const char *name);
const Section *image_section_at(const Image *image, uint64_t address);
const SourceLine *image_line_at(const Image *image, uint64_t address);
// The first that overlaps these bytes.
const Relocation *image_relocation_in(const Image *image, uint64_t address, uint64_t size);
// The function whose code holds the address. Takes time linear in the symbols.
const Symbol *image_function_at(const Image *image, uint64_t address);
// Why a name that the input defines has no symbol, to follow the name: "is thread-local".
const char *image_refusal(const Image *image, const char *name);

// Whether a fragment ends at the address, as if a `ret` were there.
static inline bool image_ends_at(const Image *image, uint64_t address) {
    return image->ending != END_IS_AMISS && image->bare_end && address == image->bare_end;
}

// "kernel.s:14", or "kernel.o:f+0x1c" without source lines.
void image_place(const Image *image, uint64_t address, char place[IMAGE_PLACE_SIZE]);

#endif
