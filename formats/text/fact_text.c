// Reads the facts of --assume.
#include "formats/text/fact_text.h"

#include "formats/text/lane_values.h"
#include "formats/text/place_text.h"
#include "formats/text/scan.h"

#include <stdio.h>
#include <string.h>

static bool scan_signed(const char **cursor, int64_t *value) {
    bool negative = scan_text(cursor, "-");
    uint64_t size;
    if (!scan_number(cursor, &size) || size > (uint64_t)INT64_MAX + negative)
        return false;
    *value = (int64_t)(negative ? -size : size);
    return true;
}

static const char *scan_range(const char **cursor, ValueSet *values, bool may_step) {
    values->step = 1;
    if (!scan_signed(cursor, &values->low) || !scan_text(cursor, "..") ||
        !scan_signed(cursor, &values->high))
        return "expected a range such as 0..64, of signed 64-bit numbers";
    if (values->low > values->high)
        return "the range is empty";
    if (may_step && scan_word(cursor, "step") &&
        (!scan_number(cursor, &values->step) || values->step - 1 >= INT64_MAX))
        return "expected a positive step";
    uint64_t last = value_set_last(*values);
    values->high = (int64_t)((uint64_t)values->low + last * values->step);
    values->step = last ? values->step : 1;
    return NULL;
}

static const char *scan_elements(const char **cursor, Fact *fact) {
    static const char *const types[] = {
        "i8",  "u8",  "int8_t",  "uint8_t",  "i16", "u16", "int16_t", "uint16_t",
        "i32", "u32", "int32_t", "uint32_t", "i64", "u64", "int64_t", "uint64_t"};
    fact->kind = FACT_ELEMENTS;
    for (unsigned i = 0; i < LENGTH(types) && !fact->element_bits; i++)
        if (scan_word(cursor, types[i]))
            fact->element_bits = 8U << i / 4;
    return fact->element_bits && scan_text(cursor, "]")
               ? NULL
               : "expected the type of the elements: [i8], [i16], [i32] or [i64]";
}

// Hexadecimal of any length, lanes as in "u32:1,2,3,4", or a signed number.
static bool read_content(const char *text, size_t size, uint8_t *content) {
    const char *colon = strchr(text, ':');
    if (colon) {
        char type[LANE_TEXT_SIZE];
        LaneFormat format;
        size_t filled;
        snprintf(type, sizeof type, "%.*s", (int)(colon - text), text);
        return lane_format_parse(type, &format, &(Error){0}) &&
               lanes_parse(colon + 1, format, content, size, &filled, &(Error){0});
    }
    if (scan_text(&text, "0x")) {
        size_t digits = strspn(text, "0123456789abcdefABCDEF");
        for (size_t i = 0; i < MINIMUM(digits, 2 * size); i++)
            content[i / 2] |= strtoul((char[]){text[digits - 1 - i], 0}, NULL, 16) << i % 2 * 4;
        text += digits;
        return digits > 0 && digits <= 2 * size && scan_end(&text);
    }
    int64_t value;
    if (!scan_signed(&text, &value) || !scan_end(&text) ||
        (size < 8 && (value > (int64_t)low_bits(8 * size) || value < -(1LL << (8 * size - 1)))))
        return false;
    memset(content, value < 0 ? 0xFF : 0, size);
    memcpy(content, &value, MINIMUM(size, sizeof value));
    return true;
}

// A parameter may have a register's name, so a plain number leaves both readings open.
static const char *scan_value(const char **cursor, Fact *fact) {
    const char *name = fact->name;
    ZydisRegister found = ZYDIS_REGISTER_NONE;
    char text[FACT_TEXT_SIZE];
    scan_space(cursor);
    const char *end = *cursor + strcspn(*cursor, ";");
    snprintf(text, sizeof text, "%.*s", (int)(end - *cursor), *cursor);
    if (fact->kind == FACT_VALUES && scan_register(&name, &found) && !*name &&
        end - *cursor < FACT_TEXT_SIZE &&
        read_content(text, ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, found) / 8,
                     fact->content))
        fact->in_register = found;
    if (fact->in_register &&
        ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, found) == ZYDIS_REGISTER_RSP)
        fact->in_register = ZYDIS_REGISTER_NONE;
    bool scanned = scan_signed(cursor, &fact->values.low);
    fact->values = (ValueSet){fact->values.low, fact->values.low, 1};
    scan_space(cursor);
    if (fact->in_register && (!scanned || *cursor != end)) {
        fact->kind = FACT_REGISTER;
        *cursor = end;
        return NULL;
    }
    if (found && (!scanned || *cursor != end))
        return "expected a number that fits the register, or its lanes as in u32:0,1,2,3";
    return scanned ? NULL : "expected a signed 64-bit number";
}

// NULL, or what is wrong.
static const char *scan_fact(const char **cursor, Fact *fact) {
    scan_space(cursor);
    *cursor += **cursor == '%';
    size_t length = 0;
    while (is_word_character((*cursor)[length]) || (*cursor)[length] == '.')
        length++;
    if (length == 0 || length >= sizeof fact->name)
        return "expected a parameter's name, or arg0, arg1, ...";
    memcpy(fact->name, *cursor, length);
    *cursor += length;

    ValueSet *values = &fact->values;
    const char *problem = scan_text(cursor, "[") ? scan_elements(cursor, fact) : NULL;
    if (problem)
        return problem;
    if (scan_text(cursor, "==") || scan_text(cursor, "="))
        return scan_value(cursor, fact);
    if (scan_word(cursor, "in"))
        return scan_range(cursor, values, true);
    if (fact->kind == FACT_ELEMENTS)
        return "expected = or in after the type";
    if (scan_word(cursor, "align")) {
        fact->kind = FACT_ALIGNED;
        bool fits = scan_signed(cursor, &values->low) && values->low > 0 && values->low <= 4096;
        return fits && !(values->low & (values->low - 1)) ? NULL
                                                          : "expected a power of two up to 4096";
    }
    fact->kind = scan_word(cursor, "writable") ? FACT_WRITABLE : FACT_READABLE;
    if (fact->kind == FACT_WRITABLE || scan_word(cursor, "readable"))
        return scan_range(cursor, values, false);
    return "expected =, in, align, readable or writable after the name";
}

bool facts_parse(const char *text, Facts *facts, Error *error) {
    do {
        Fact fact = {0};
        scan_space(&text);
        snprintf(fact.text, sizeof fact.text, "%.*s", (int)strcspn(text, ";"), text);
        const char *problem = scan_fact(&text, &fact);
        if (!problem && !scan_text(&text, ";") && !scan_end(&text))
            problem = "expected nothing more";
        if (problem)
            return FAIL(error, ERROR_INPUT, "--assume '%s': %s", fact.text, problem);
        if (facts->count == MAX_FACTS)
            return FAIL(error, ERROR_LIMIT, "--assume takes at most %d facts", MAX_FACTS);
        if (!ARRAY_PUSH(facts, fact))
            return FAIL_OUT_OF_MEMORY(error);
    } while (!scan_end(&text));
    return true;
}
