// What an object file says, in no format's terms. Each format's reader fills this in, and one
// linker makes an image of it.
//
// A `refusal` is set on whatever a reader does not model, and describes it: "the thread-local
// variable". The linker adds the name. Only the functions that touch it become unsupported.
#ifndef VSHUF_FORMATS_CODE_OBJECT_OBJECT_H
#define VSHUF_FORMATS_CODE_OBJECT_OBJECT_H

#include "semantics/code/image.h"
#include "support/error.h"

enum {
    OBJECT_NAME_LIMIT = 1 << 16,
    OBJECT_NAMES_LIMIT = 256 << 20,
    OBJECT_SYMBOL_LIMIT = 8000000,
    OBJECT_RELOCATION_LIMIT = 8000000,
};

// Where a linker may cut a section, to merge, drop or reorder the pieces.
typedef enum { CUT_NOWHERE, CUT_AT_ENTRIES, CUT_AFTER_STRINGS, CUT_AT_SYMBOLS } Cutting;

typedef struct {
    const char *name, *refusal;
    SectionKind kind;
    const uint8_t *bytes; // NULL if all zero
    uint64_t size, alignment;
    uint64_t address; // in a linked file, where 0 means that it is not in memory
    Cutting cutting;
    uint64_t entry_size; // or that of a string's characters
} ObjectSection;

typedef enum { SYMBOL_UNDEFINED, SYMBOL_IN_SECTION, SYMBOL_NUMBER } SymbolPlace;

typedef struct {
    const char *name, *refusal; // other objects know it by `name`
    const char *source_name;    // if that differs
    SymbolPlace place;
    uint32_t section;
    uint64_t value, size; // the value is an offset into the section; the size is 0 if unknown
    SymbolBinding binding;
    CallKind decoration;
    bool is_global, is_function;
    bool was_global;  // a linker made it local
    bool is_section;  // it stands for its section, and the addend tells what is meant
    bool is_indirect; // its code only chooses the function, when the program is loaded
    bool is_slot;     // it names a word that the loader fills with the address of `source_name`
    bool is_inner;    // a label at which no linker cuts the section
} ObjectSymbol;

// A field's value is a target plus the addend, minus an origin.
typedef enum {
    TO_SYMBOL,
    TO_SLOT,    // a read-only word that holds the symbol's address, as in the GOT
    TO_ADDRESS, // none: the addend is an address in the linked file
} FieldTarget;
typedef enum { FROM_ZERO, FROM_FIELD, FROM_SYMBOL } FieldOrigin;

typedef struct {
    const char *refusal;
    uint64_t offset, size;
    int64_t addend;
    uint32_t section, symbol, origin_symbol;
    FieldTarget target;
    FieldOrigin origin;
    uint8_t bias;    // with a section's symbol, what is meant lies this far past the addend
    bool is_dynamic; // the loader may bind it to another module's symbol
} ObjectRelocation;

// Empty when zeroed. Borrows the file's bytes.
typedef struct {
    const char *name; // of an archive's member, else NULL
    Target target;
    bool is_linked, has_fixed_addresses;
    ARRAY(ObjectSection) sections; // those of a linked file are sorted by address
    ARRAY(ObjectSymbol) symbols;
    ARRAY(ObjectRelocation) relocations;
    ARRAY(char *) texts;
    size_t name_bytes;
} Object;

typedef ARRAY(Object) Objects;

void object_free(Object *object);

// A string that lives as long as the object. NULL when memory runs out or the name is too long.
const char *object_text(Object *object, Error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

bool object_add_section(Object *object, ObjectSection section, Error *error);
bool object_add_symbol(Object *object, ObjectSymbol symbol, Error *error);
bool object_add_relocation(Object *object, ObjectRelocation relocation, Error *error);

// The signed number that a relocation's field holds, for formats that keep the addend there. False
// if the field is outside its section.
bool object_field(const Object *object, const ObjectRelocation *relocation, int64_t *value);

// Whether `count` entries of `entry_size` bytes at `offset` lie in a file of `size` bytes.
static inline bool table_fits(size_t size, uint64_t offset, uint64_t count, uint64_t entry_size) {
    return offset <= size && count <= (size - offset) / entry_size;
}

#define FAIL_DAMAGED(error, format, what)                                                          \
    FAIL(error, ERROR_INPUT, "the " format " file is truncated or damaged (%s); build it again",   \
         what)

#endif
