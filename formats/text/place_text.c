// Reads registers, and the values of --convention, --place and --scratch.
#include "formats/text/place_text.h"

#include "formats/text/scan.h"
#include "semantics/override/apply.h"

#include <stdio.h>
#include <string.h>

bool scan_register(const char **cursor, ZydisRegister *name) {
    const char *at = *cursor;
    scan_text(&at, "%");
    for (ZydisRegister candidate = 1; candidate <= ZYDIS_REGISTER_MAX_VALUE; candidate++) {
        if (machine_has_register(candidate) &&
            ZydisRegisterGetClass(candidate) != ZYDIS_REGCLASS_MMX &&
            scan_word(&at, ZydisRegisterGetString(candidate))) {
            *name = candidate;
            *cursor = at;
            return true;
        }
    }
    return false;
}

bool overrides_parse_convention(const char *text, Overrides *overrides, Error *error) {
    for (CallKind kind = 0; kind < CALL_KIND_COUNT; kind++) {
        const char *at = text;
        scan_text(&at, "__");
        if (scan_word(&at, call_kind_name(kind)) && scan_end(&at)) {
            overrides->call = kind;
            return true;
        }
    }
    return FAIL(error, ERROR_INPUT,
                "--convention takes cdecl, vectorcall, stdcall, fastcall, fastcc, ms_abi or "
                "sysv_abi, not '%.80s'; --place describes others",
                text);
}

static bool is_high_byte(ZydisRegister name) {
    return name >= ZYDIS_REGISTER_AH && name <= ZYDIS_REGISTER_BH;
}

// The functions that give text return NULL, or else what is wrong.
static const char *scan_offset(const char **cursor, Override *place) {
    bool negative = scan_text(cursor, "-"), has_sign = negative || scan_text(cursor, "+");
    uint64_t distance = 0;
    if (!scan_number(cursor, &distance) && has_sign)
        return "expected a number after the sign";
    if (distance > OVERRIDE_MAX_OFFSET)
        return "an offset is at most 65536";
    place->offset = negative ? -(int)distance : (int)distance;
    return NULL;
}

static const char *scan_memory(const char **cursor, Override *place) {
    static const char *const malformed =
        "expected a register such as xmm3 or rax, or memory such as [rsi] or [rsp+24]";
    bool is_intel = scan_text(cursor, "[");
    const char *problem = is_intel ? NULL : scan_offset(cursor, place);
    if (problem)
        return problem;
    if ((!is_intel && !scan_text(cursor, "(")) || !scan_register(cursor, place->registers))
        return malformed;
    scan_space(cursor);
    if (is_intel && (**cursor == '+' || **cursor == '-') && (problem = scan_offset(cursor, place)))
        return problem;
    if (!scan_text(cursor, is_intel ? "]" : ")"))
        return malformed;
    ZydisRegisterClass kind = ZydisRegisterGetClass(place->registers[0]);
    if (kind != ZYDIS_REGCLASS_GPR64 && kind != ZYDIS_REGCLASS_GPR32)
        return "an address is in a general register such as rsi";
    place->in_memory = true;
    place->count = 1;
    uint64_t alignment;
    if (!scan_word(cursor, "align"))
        return NULL;
    if (!scan_number(cursor, &alignment) || alignment - 1 >= 4096 || alignment & (alignment - 1))
        return "expected a power of two up to 4096 after align";
    place->alignment = (unsigned)alignment;
    return NULL;
}

static const char *scan_place(const char **cursor, Override *place) {
    scan_text(cursor, "%");
    size_t length = strcspn(*cursor, "= \t");
    snprintf(place->name, sizeof place->name, "%.*s", (int)length, *cursor);
    *cursor += length;
    if (length == 0 || length >= sizeof place->name || !scan_text(cursor, "="))
        return "expected NAME=WHERE, such as a=xmm3, p=rax or result=[rdi]";
    if (!scan_register(cursor, place->registers))
        return scan_memory(cursor, place);
    for (place->count = 1; scan_text(cursor, ":"); place->count++)
        if (place->count == OVERRIDE_MAX_REGISTERS ||
            !scan_register(cursor, &place->registers[place->count]))
            return "expected up to 8 registers between colons, such as xmm0:xmm1";
    for (unsigned i = 0; i < place->count; i++)
        if (is_high_byte(place->registers[i]))
            return "a value starts at the lowest byte of its register";
    return NULL;
}

bool overrides_parse_place(const char *text, Overrides *overrides, Error *error) {
    Override place = {0};
    scan_space(&text);
    snprintf(place.text, sizeof place.text, "%s", text);
    const char *problem = scan_place(&text, &place);
    if (!problem && !scan_end(&text))
        problem = "expected nothing more; give each value a --place of its own";
    for (size_t i = 0; !problem && i < overrides->places.count; i++)
        if (strcmp(overrides->places.items[i].name, place.name) == 0)
            problem = "this name has a place already";
    if (problem)
        return FAIL(error, ERROR_INPUT, "--place '%s': %s", place.text, problem);
    if (overrides->places.count == MAX_OVERRIDES)
        return FAIL(error, ERROR_LIMIT, "--place takes at most %d values", MAX_OVERRIDES);
    return ARRAY_PUSH(&overrides->places, place) || FAIL_OUT_OF_MEMORY(error);
}

static uint32_t *bank_of(Scratch *scratch, ZydisRegister name, unsigned *number) {
    PlaceKind kind = register_place(name, number);
    return kind == PLACE_VECTOR ? &scratch->vectors
           : kind == PLACE_MASK ? &scratch->masks
                                : &scratch->generals;
}

// What follows the bracket of "[rsp+8..40]".
static const char *scan_spare(const char **cursor, SpareStack *spare) {
    ZydisRegister base;
    uint64_t start, end;
    if (!scan_register(cursor, &base) ||
        (base != ZYDIS_REGISTER_RSP && base != ZYDIS_REGISTER_ESP) || !scan_text(cursor, "+") ||
        !scan_number(cursor, &start) || !scan_text(cursor, "..") || !scan_number(cursor, &end) ||
        !scan_text(cursor, "]") || start >= end)
        return "expected bytes above the stack pointer, such as [rsp+8..40]; the end is exclusive";
    if (start < (base == ZYDIS_REGISTER_RSP ? 8 : 4))
        return "the return address is there";
    if (end > OVERRIDE_MAX_OFFSET)
        return "an offset is at most 65536";
    if (spare->count == MAX_SPARE_SPANS)
        return "the stack has at most 8 such spans";
    spare->spans[spare->count].start = (unsigned)start;
    spare->spans[spare->count++].end = (unsigned)end;
    return NULL;
}

static const char *scan_scratch(const char **cursor, Scratch *scratch) {
    ZydisRegister name;
    if (!scan_register(cursor, &name))
        return "expected registers such as xmm15,r10 or xmm8-xmm15, or none";
    unsigned first, last;
    uint32_t *bank = bank_of(scratch, name, &first);
    last = first;
    if (scan_text(cursor, "-") &&
        (!scan_register(cursor, &name) || bank_of(scratch, name, &last) != bank || last < first ||
         (bank == &scratch->generals && first < R8)))
        return "expected a range such as xmm8-xmm15, r8-r11 or k1-k7";
    if (bank == &scratch->generals && first == RSP)
        return "the stack pointer must be restored";
    *bank |= (uint32_t)(low_bits(last + 1) & ~low_bits(first));
    return NULL;
}

bool overrides_parse_scratch(const char *text, Overrides *overrides, Error *error) {
    const char *at = text, *problem = NULL;
    Scratch scratch = overrides->scratch;
    SpareStack spare = overrides->spare;
    bool is_none = scan_end(&at) || (scan_word(&at, "none") && scan_end(&at));
    for (at = text; !is_none && !problem && !scan_end(&at); scan_text(&at, ","))
        problem = scan_text(&at, "[") ? scan_spare(&at, &spare) : scan_scratch(&at, &scratch);
    size_t used = strlen(overrides->scratch_text);
    if (!problem && used + strlen(text) + sizeof ",none" > sizeof overrides->scratch_text)
        problem = "the list is too long; use ranges such as xmm8-xmm15";
    if (problem)
        return FAIL(error, ERROR_INPUT, "--scratch '%.200s': %s", text, problem);
    overrides->scratch = scratch;
    overrides->spare = spare;
    snprintf(overrides->scratch_text + used, sizeof overrides->scratch_text - used, "%s%s",
             used ? "," : "", is_none ? "none" : text);
    return true;
}
