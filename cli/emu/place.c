// Reads the registers and memory that --set and --print name.
#include "cli/emu/place.h"

#include "support/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static ZydisRegister find_register(const char *text, size_t length) {
    for (ZydisRegister name = 0; name <= ZYDIS_REGISTER_MAX_VALUE; name++) {
        const char *spelling = ZydisRegisterGetString(name);
        if (machine_has_register(name) && strlen(spelling) == length &&
            strncasecmp(spelling, text, length) == 0)
            return name;
    }
    return ZYDIS_REGISTER_NONE;
}

Place place_of_register(ZydisRegister name) {
    Place place = {.base = name};
    (void)snprintf(place.name, sizeof place.name, "%s", ZydisRegisterGetString(name));
    return place;
}

Place place_in_memory(ZydisRegister base, unsigned slot, int64_t offset) {
    Place place = {.base = base, .in_memory = true, .slot = slot, .offset = offset};
    char pointer[16];
    (void)snprintf(pointer, sizeof pointer, slot ? "[%s+%u]" : "%s", ZydisRegisterGetString(base),
                   slot);
    (void)snprintf(place.name, sizeof place.name, offset ? "[%s%+" PRId64 "]" : "[%s]", pointer,
                   offset);
    return place;
}

static bool read_offset(const char **cursor, Place *place, Error *error) {
    const char *text = *cursor;
    ZydisRegisterClass class = ZydisRegisterGetClass(place->base);
    if (class != ZYDIS_REGCLASS_GPR64 && class != ZYDIS_REGCLASS_GPR32)
        return FAIL(error, ERROR_INPUT, "an address needs a general register of 32 or 64 bits");
    if (*text == '+' || *text == '-') {
        char *end;
        const char *digits = skip_blanks(text + 1);
        uint64_t distance = strtoull(digits, &end, starts_with_any_case(digits, "0x") ? 16 : 10);
        if (distance >= PLACE_REACH)
            return FAIL(error, ERROR_LIMIT, "an offset must be below %d", PLACE_REACH);
        place->offset = *text == '-' ? -(int64_t)distance : (int64_t)distance;
        text = end > digits ? skip_blanks(end) : text;
    }
    if (*text != ']')
        return FAIL(error, ERROR_INPUT, "write memory as [rdi] or [rdi+16]");
    *cursor = skip_blanks(text + 1);
    return true;
}

static bool read_slot(const char **cursor, Place *place, Error *error) {
    if (!read_offset(cursor, place, error))
        return false;
    int word = place->base == ZYDIS_REGISTER_ESP ? 4 : place->base == ZYDIS_REGISTER_RSP ? 8 : 0;
    if (!word || place->offset <= 0 || place->offset > PLACE_LAST_SLOT || place->offset % word)
        return FAIL(error, ERROR_INPUT,
                    "a pointer in memory must be an argument's slot, from [esp+4] or [rsp+8] up to "
                    "%d bytes",
                    PLACE_LAST_SLOT);
    place->slot = (unsigned)place->offset;
    place->offset = 0;
    return true;
}

static bool read_place(const char **cursor, Place *place, Error *error) {
    const char *text = skip_blanks(*cursor);
    *place = (Place){.in_memory = *text == '['};
    text = skip_blanks(text + place->in_memory);
    bool has_slot = place->in_memory && *text == '[';
    text = skip_blanks(text + has_slot);
    text += *text == '%';
    size_t length = strcspn(text, "=:+-] \t");
    place->base = find_register(text, length);
    if (!place->base)
        return FAIL(error, ERROR_INPUT,
                    "'%.*s' is no register; name one such as xmm0, ymm1, k2 or rax, or memory as "
                    "[rdi+16]",
                    (int)length, text);
    *cursor = skip_blanks(text + length);
    if ((has_slot && !read_slot(cursor, place, error)) ||
        (place->in_memory && !read_offset(cursor, place, error)))
        return false;
    *place = place->in_memory ? place_in_memory(place->base, place->slot, place->offset)
                              : place_of_register(place->base);
    return true;
}

unsigned place_register_size(const Place *place) {
    Registers registers;
    unsigned size = 0;
    if (!place->in_memory)
        registers_find(&registers, place->base, &size);
    return size;
}

static bool read_format(const char *text, size_t length, Place *place, Error *error) {
    char word[PLACE_NAME_SIZE];
    (void)snprintf(word, sizeof word, "%.*s", (int)length, text);
    if (!lane_format_parse(word, &place->format, error))
        return false;
    unsigned size = place_register_size(place);
    return !size || MAXIMUM(place->format.count, 1) * place->format.bits <= 8 * size ||
           FAIL(error, ERROR_INPUT, "%s is wider than %s", word, place->name);
}

bool place_parse(const char *text, Place *place, Error *error) {
    const char *rest = text;
    bool read =
        read_place(&rest, place, error) &&
        (!*rest || ((*rest == ':' || FAIL(error, ERROR_INPUT, "write it as ymm0 or ymm0:u32")) &&
                    read_format(rest + 1, strlen(rest + 1), place, error)));
    if (!read)
        error_locate(error, "--print %s", text);
    return read;
}

// One number, highest digit first, as debuggers and emulators print a register.
static bool read_whole_register(const char *digits, PlaceSetting *setting, Error *error) {
    size_t length = strspn(digits, "0123456789abcdefABCDEF_"), count = 0;
    if (*skip_blanks(digits + length) || !isxdigit((unsigned char)*digits))
        return FAIL(error, ERROR_INPUT, "give one hexadecimal number, or lanes as in %s=x32:1,2",
                    setting->place.name);
    setting->size = place_register_size(&setting->place);
    while (length-- > 0) {
        if (digits[length] == '_')
            continue;
        unsigned digit = (unsigned)strtoul((char[]){digits[length], '\0'}, NULL, 16);
        if (count / 2 < setting->size)
            setting->bytes[count / 2] |= digit << count % 2 * 4;
        else if (digit)
            return FAIL(error, ERROR_INPUT, "the number is wider than %s", setting->place.name);
        count++;
    }
    return true;
}

static bool read_setting(const char *text, PlaceSetting *setting, Error *error) {
    Place *place = &setting->place;
    if (!read_place(&text, place, error))
        return false;
    unsigned size = place_register_size(place);
    bool is_scalar = size > 0 && size <= sizeof(uint64_t);
    const char *colon = strchr(text, ':');
    if (*text == '=' && size && !is_scalar && starts_with_any_case(skip_blanks(text + 1), "0x"))
        return read_whole_register(skip_blanks(text + 1) + 2, setting, error);
    if (*text != '=' || (!colon && !is_scalar))
        return FAIL(error, ERROR_INPUT, "write it as %s=%s", place->name,
                    is_scalar ? "5" : "u32:0,1,2,3");
    text = skip_blanks(text + 1);
    if (colon && !read_format(text, (size_t)(colon - text), place, error))
        return false;
    LaneFormat format = colon ? place->format : (LaneFormat){LANES_UNSIGNED, 8 * size, 1};
    if (!lanes_parse(colon ? colon + 1 : text, format, setting->bytes,
                     size ? size : sizeof setting->bytes, &setting->size, error))
        return false;
    setting->size = MAXIMUM(setting->size, size);
    return true;
}

bool setting_parse(const char *text, PlaceSetting *setting, Error *error) {
    *setting = (PlaceSetting){0};
    if (read_setting(text, setting, error))
        return true;
    error_locate(error, "--set %.*s", (int)strcspn(text, "="), text);
    return false;
}
