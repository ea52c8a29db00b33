// The relocation types of the x86-64 and i386 psABIs. One that has no row is not modelled.
#include "formats/code/object/elf/elf.h"

#include <string.h>

#define ROW(name, ...) [R_X86_64_##name] = {#name, __VA_ARGS__}
static const RelocationType x86_64_types[] = {
    ROW(NONE, 0, REFERS_NOTHING, FROM_ZERO),
    ROW(64, 8, REFERS_PLT, FROM_ZERO),
    ROW(32, 4, REFERS_SYMBOL, FROM_ZERO),
    ROW(32S, 4, REFERS_SYMBOL, FROM_ZERO),
    ROW(PC32, 4, REFERS_SYMBOL, FROM_FIELD),
    ROW(PC64, 8, REFERS_SYMBOL, FROM_FIELD),
    ROW(PLT32, 4, REFERS_PLT, FROM_FIELD),
    ROW(GOTOFF64, 8, REFERS_SYMBOL, FROM_SYMBOL),
    ROW(PLTOFF64, 8, REFERS_PLT, FROM_SYMBOL),
    ROW(GOTPCREL, 4, REFERS_SLOT, FROM_FIELD),
    ROW(GOTPCRELX, 4, REFERS_SLOT, FROM_FIELD),
    ROW(REX_GOTPCRELX, 4, REFERS_SLOT, FROM_FIELD),
    [43] = {"CODE_4_GOTPCRELX", 4, REFERS_SLOT, FROM_FIELD},
    ROW(GOTPCREL64, 8, REFERS_SLOT, FROM_FIELD),
    ROW(GOT32, 4, REFERS_SLOT, FROM_SYMBOL),
    ROW(GOT64, 8, REFERS_SLOT, FROM_SYMBOL),
    ROW(GOTPLT64, 8, REFERS_SLOT, FROM_SYMBOL),
    ROW(GOTPC32, 4, REFERS_GOT, FROM_FIELD),
    ROW(GOTPC64, 8, REFERS_GOT, FROM_FIELD),
    ROW(GLOB_DAT, 8, REFERS_BOUND, FROM_ZERO),
    ROW(JUMP_SLOT, 8, REFERS_BOUND, FROM_ZERO),
    ROW(RELATIVE, 8, REFERS_BASE, FROM_ZERO),
    ROW(IRELATIVE, 8, REFERS_CHOICE, FROM_ZERO),
    ROW(COPY, 0, REFERS_COPY, FROM_ZERO),
    ROW(DTPMOD64, 8, REFERS_THREAD, FROM_ZERO),
    ROW(DTPOFF64, 8, REFERS_THREAD, FROM_ZERO),
    ROW(TPOFF64, 8, REFERS_THREAD, FROM_ZERO),
    ROW(TLSDESC, 16, REFERS_THREAD, FROM_ZERO),
    ROW(DTPOFF32, 4, REFERS_THREAD, FROM_ZERO),
    ROW(TPOFF32, 4, REFERS_THREAD, FROM_ZERO),
    ROW(TLSGD, 4, REFERS_THREAD, FROM_FIELD),
    ROW(TLSLD, 4, REFERS_THREAD, FROM_FIELD),
    ROW(GOTTPOFF, 4, REFERS_THREAD, FROM_FIELD),
    ROW(GOTPC32_TLSDESC, 4, REFERS_THREAD, FROM_FIELD),
    ROW(TLSDESC_CALL, 2, REFERS_THREAD, FROM_ZERO),
    ROW(8, 1, REFERS_UNKNOWN, FROM_ZERO),
    ROW(PC8, 1, REFERS_UNKNOWN, FROM_ZERO),
    ROW(16, 2, REFERS_UNKNOWN, FROM_ZERO),
    ROW(PC16, 2, REFERS_UNKNOWN, FROM_ZERO),
    ROW(SIZE32, 4, REFERS_UNKNOWN, FROM_ZERO),
    ROW(SIZE64, 8, REFERS_UNKNOWN, FROM_ZERO),
};
#undef ROW

#define ROW(name, ...) [R_386_##name] = {#name, __VA_ARGS__}
static const RelocationType i386_types[] = {
    ROW(NONE, 0, REFERS_NOTHING, FROM_ZERO),        ROW(32, 4, REFERS_PLT, FROM_ZERO),
    ROW(PC32, 4, REFERS_PLT, FROM_FIELD),           ROW(PLT32, 4, REFERS_PLT, FROM_FIELD),
    ROW(GOTOFF, 4, REFERS_SYMBOL, FROM_SYMBOL),     ROW(GOT32, 4, REFERS_SLOT, FROM_SYMBOL),
    ROW(GOT32X, 4, REFERS_SLOT, FROM_SYMBOL),       ROW(GOTPC, 4, REFERS_GOT, FROM_FIELD),
    ROW(GLOB_DAT, 4, REFERS_BOUND, FROM_ZERO),      ROW(JMP_SLOT, 4, REFERS_BOUND, FROM_ZERO),
    ROW(RELATIVE, 4, REFERS_BASE, FROM_ZERO),       ROW(IRELATIVE, 4, REFERS_CHOICE, FROM_ZERO),
    ROW(COPY, 0, REFERS_COPY, FROM_ZERO),           ROW(TLS_TPOFF, 4, REFERS_THREAD, FROM_ZERO),
    ROW(TLS_IE, 4, REFERS_THREAD, FROM_ZERO),       ROW(TLS_GOTIE, 4, REFERS_THREAD, FROM_ZERO),
    ROW(TLS_LE, 4, REFERS_THREAD, FROM_ZERO),       ROW(TLS_GD, 4, REFERS_THREAD, FROM_ZERO),
    ROW(TLS_LDM, 4, REFERS_THREAD, FROM_ZERO),      ROW(TLS_LDO_32, 4, REFERS_THREAD, FROM_ZERO),
    ROW(TLS_DTPMOD32, 4, REFERS_THREAD, FROM_ZERO), ROW(TLS_DTPOFF32, 4, REFERS_THREAD, FROM_ZERO),
    ROW(TLS_GOTDESC, 4, REFERS_THREAD, FROM_ZERO),  ROW(TLS_DESC_CALL, 2, REFERS_THREAD, FROM_ZERO),
    ROW(TLS_DESC, 8, REFERS_THREAD, FROM_ZERO),
};
#undef ROW

RelocationType elf_relocation_type(bool is_i386, uint64_t number) {
    if (number >= (is_i386 ? LENGTH(i386_types) : LENGTH(x86_64_types)))
        return (RelocationType){0};
    return (is_i386 ? i386_types : x86_64_types)[number];
}

void elf_follow_type(const RelocationType *type, ObjectRelocation *relocation) {
    relocation->size = type->size;
    relocation->origin = type->origin;
    relocation->target = type->referent == REFERS_SLOT ? TO_SLOT : TO_SYMBOL;
    relocation->is_dynamic = type->referent != REFERS_SYMBOL;
}

bool elf_name_relocation(const char *name, size_t length, ObjectRelocation *relocation) {
    for (const RelocationType *type = x86_64_types; type < x86_64_types + LENGTH(x86_64_types);
         type++) {
        if (!type->name || strlen(type->name) != length ||
            strncasecmp(type->name, name, length) != 0)
            continue;
        elf_follow_type(type, relocation);
        return type->referent >= REFERS_SYMBOL && type->referent <= REFERS_SLOT &&
               type->origin != FROM_SYMBOL;
    }
    return false;
}
