// Finds the bytes of printed code that hold addresses of the process that printed it.
#include "formats/code/listings/printout.h"

#include "formats/code/assembly/dialect.h"
#include "formats/text/scan.h"
#include "support/text.h"

// Past the mnemonic, and V8's "REX.W" before it.
static const char *operands_of(const char *shown) {
    shown += starts_with(shown, "REX.W ") ? strlen("REX.W ") : 0;
    return skip_blanks(shown + strcspn(shown, " \t"));
}

// Whether the row moves a number to a register that the next rows use as an address.
static bool loads_address(const PrintedUnit *unit, size_t index) {
    enum { ROWS_SEARCHED = 8, LOWEST_ADDRESS = 1 << 16 };
    const char *shown = unit->rows.items[index].shown;
    const char *name = operands_of(shown);
    size_t length = word_length(name);
    const char *at = name + length;
    uint64_t value = 0;
    scan_text(&shown, "REX.W ");
    if (!scan_text(&shown, "mov") || length < 2 || !scan_text(&at, ",") ||
        !(scan_text(&at, "0x"), scan_digits(&at, 16, &value)) || value < LOWEST_ADDRESS)
        return false;
    for (size_t i = index + 1; i < unit->rows.count && i <= index + ROWS_SEARCHED; i++) {
        const char *operands = operands_of(unit->rows.items[i].shown);
        const char *base = strchr(operands, '[');
        if (base && word_length(base + 1) == length && strncasecmp(base + 1, name, length) == 0)
            return true;
        if (word_length(operands) == length && strncasecmp(operands, name, length) == 0 &&
            operands[length] == ',')
            return false;
    }
    return false;
}

bool printout_hide_address(Printout *printout, size_t index) {
    PrintedRow *row = &printout_unit(printout)->rows.items[index];
    if (!loads_address(printout_unit(printout), index))
        return true;
    const char *name = operands_of(row->shown);
    const char *colon = strchr(row->source, ':');
    Buffer source = {0};
    bool done =
        buffer_print(&source, "%.*s lea %.*s, [%s", colon ? (int)(colon + 1 - row->source) : 0,
                     row->source, (int)word_length(name), name,
                     printout->target.bits == 64 ? "rip + " : "") &&
        printout_unknown(&source, row->line) && buffer_print(&source, "]");
    free(row->source);
    row->source = source.data;
    return done || FAIL_OUT_OF_MEMORY(printout->error);
}

void printout_find_mode(Printout *printout) {
    const PrintedUnit *unit = printout_unit(printout);
    for (size_t i = 0; unit && i < unit->rows.count; i++) {
        const char *shown = unit->rows.items[i].shown;
        unsigned bits = instruction_text_bits(shown);
        // Unlike an assembler's user, a compiler never addresses through eax in 64-bit code.
        if (!bits && (strcasestr(shown, "[e") || strstr(shown, "(%e")))
            bits = 32;
        printout->target.bits = bits ? bits : printout->target.bits;
        if (bits == 64)
            return;
    }
}

ZyanStatus printout_decode(const Printout *printout, size_t offset, size_t size,
                           ZydisDecodedInstruction *decoded) {
    ZydisDecoder decoder;
    bool is_64 = printout->target.bits == 64;
    ZydisDecoderInit(&decoder, is_64 ? ZYDIS_MACHINE_MODE_LONG_64 : ZYDIS_MACHINE_MODE_LEGACY_32,
                     is_64 ? ZYDIS_STACK_WIDTH_64 : ZYDIS_STACK_WIDTH_32);
    return ZydisDecoderDecodeInstruction(
        &decoder, NULL, printout_unit(printout)->bytes.data + offset, size, decoded);
}

typedef struct {
    Printout *printout;
    const uint64_t *relocated;
    size_t relocated_count;
    size_t known, known_count; // the next of the fields that the reader gave, and their number
} FieldFinder;

static bool is_relocated(const FieldFinder *finder, uint64_t offset) {
    return finder->relocated_count > 0 &&
           bsearch(&offset, finder->relocated, finder->relocated_count, sizeof offset,
                   compare_addresses);
}

static bool add_unknown(FieldFinder *finder, PrintedField field) {
    const PrintedField *known = printout_unit(finder->printout)->fields.items;
    while (finder->known < finder->known_count && known[finder->known].offset < field.offset)
        finder->known++;
    return (finder->known < finder->known_count && known[finder->known].offset == field.offset) ||
           printout_add_field(finder->printout, field, NULL);
}

static bool add_fields(FieldFinder *finder, size_t index, const ZydisDecodedInstruction *decoded) {
    const PrintedUnit *unit = printout_unit(finder->printout);
    const ZydisDecodedInstructionRaw *raw = &decoded->raw;
    size_t start = unit->rows.items[index].offset;
    size_t next = start + decoded->length;
    bool has_modrm = decoded->attributes & ZYDIS_ATTRIB_HAS_MODRM;
    bool has_no_base = !has_modrm || (raw->modrm.mod == 0 && raw->disp.size == 32);
    bool is_from_rip =
        has_modrm && has_no_base && raw->modrm.rm == 5 && finder->printout->target.bits == 64;
    // lea scales an index with no base, and fs and gs add one of their own.
    bool is_absolute =
        has_no_base && !is_from_rip && decoded->mnemonic != ZYDIS_MNEMONIC_LEA &&
        !(decoded->attributes & (ZYDIS_ATTRIB_HAS_SEGMENT_FS | ZYDIS_ATTRIB_HAS_SEGMENT_GS));
    PrintedField field = {start + raw->disp.offset, raw->disp.size / 8U, 0, NULL};
    field.end = is_from_rip ? decoded->length - raw->disp.offset : 0;
    if (field.size >= 4 &&
        (is_from_rip ? raw->disp.value == 0 || next + (uint64_t)raw->disp.value >= unit->bytes.size
                     : is_absolute || is_relocated(finder, field.offset)) &&
        !add_unknown(finder, field))
        return false;
    field = (PrintedField){start + raw->imm[0].offset, raw->imm[0].size / 8U, 0, NULL};
    field.end = raw->imm[0].is_relative ? field.size : 0;
    return field.size < 4 ||
           !(field.end ? next + raw->imm[0].value.u >= unit->bytes.size
                       : is_relocated(finder, field.offset) || loads_address(unit, index)) ||
           add_unknown(finder, field);
}

bool printout_find_fields(Printout *printout, const uint64_t *relocated, size_t count) {
    PrintedUnit *unit = printout_unit(printout);
    if (!unit || unit->bytes.size == 0)
        return true;
    FieldFinder finder = {printout, relocated, count, 0, unit->fields.count};
    bool may_be_data = false; // V8 prints what follows its code as code too
    for (size_t i = 0; i < unit->rows.count; i++) {
        const PrintedRow *row = &unit->rows.items[i];
        size_t size = (i + 1 < unit->rows.count ? row[1].offset : unit->bytes.size) - row->offset;
        if (size == 0 || starts_with(row->shown, "align "))
            continue;
        if (size == 8 && is_relocated(&finder, row->offset) &&
            strstr(row->shown, "jump table entry")) {
            if (!add_unknown(&finder, (PrintedField){row->offset, 8, 0, NULL}))
                return false;
            continue;
        }
        ZydisDecodedInstruction decoded;
        ZyanStatus status = printout_decode(printout, row->offset, size, &decoded);
        bool fits = ZYAN_SUCCESS(status) && decoded.length == size;
        bool is_return = starts_with_any_case(row->shown, "ret");
        // An instruction that is too new to decode costs only its own function.
        if (is_return ? !fits || decoded.mnemonic != ZYDIS_MNEMONIC_RET
                      : !fits && !may_be_data &&
                            (ZYAN_SUCCESS(status) || status == ZYDIS_STATUS_NO_MORE_DATA)) {
            printout->line = row->line;
            return PRINTOUT_FAIL(printout,
                                 "the bytes of '%.200s' are not that instruction in %u-bit x86 "
                                 "code; copy them whole, from the target that is to be judged",
                                 row->shown, printout->target.bits);
        }
        may_be_data |= is_return || starts_with_any_case(row->shown, "jmp");
        if (fits && !add_fields(&finder, i, &decoded))
            return false;
    }
    return true;
}
