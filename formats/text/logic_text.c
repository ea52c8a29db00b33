// A recursive-descent parser with C's precedence: ~, then &, ^ and |.
#include "formats/text/logic_text.h"

#include "formats/text/scan.h"

#include "support/array.h"
#include "support/text.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *text, *next;
    unsigned nesting;
    LogicFunction *function;
    Error *error;
} LogicParser;

static char peek(LogicParser *parser) {
    static const char *const pasted_blanks[] = {"\u00A0", "\uFEFF"};
    const char *before;
    do {
        before = parser->next;
        parser->next += strspn(parser->next, " \t\r\n");
        for (size_t i = 0; i < LENGTH(pasted_blanks); i++)
            if (starts_with(parser->next, pasted_blanks[i]))
                parser->next += strlen(pasted_blanks[i]);
    } while (before != parser->next);
    return *parser->next;
}

static bool expected(LogicParser *parser, const char *what) {
    char found = peek(parser);
    if (!found)
        return FAIL(parser->error, ERROR_INPUT, "expected %s, but the expression ends", what);
    if (!isgraph((unsigned char)found))
        return FAIL(parser->error, ERROR_INPUT, "expected %s, but found a character outside ASCII",
                    what);
    return FAIL(parser->error, ERROR_INPUT, "expected %s, but found '%c'", what, found);
}

static uint16_t last_node(const LogicParser *parser) {
    return (uint16_t)(parser->function->node_count - 1);
}

static bool add_node(LogicParser *parser, LogicNode node) {
    if (parser->function->node_count == LOGIC_MAX_NODES)
        return FAIL(parser->error, ERROR_LIMIT, "more than %d operators and operands",
                    LOGIC_MAX_NODES);
    parser->function->node[parser->function->node_count++] = node;
    return true;
}

static bool parse_variable(LogicParser *parser) {
    LogicFunction *function = parser->function;
    size_t length = word_length(parser->next);
    char name[LOGIC_NAME_SIZE] = {0};
    if (length >= sizeof name)
        return FAIL(parser->error, ERROR_LIMIT, "a name may have at most %zu characters",
                    sizeof name - 1);
    memcpy(name, parser->next, length);
    unsigned index = 0;
    while (index < function->variable_count && strcmp(function->variable[index], name) != 0)
        index++;
    if (index == LOGIC_MAX_VARIABLES)
        return FAIL(parser->error, ERROR_LIMIT,
                    "'%s' is one variable over the limit of %d; split the expression", name,
                    LOGIC_MAX_VARIABLES);
    function->variable_count += index == function->variable_count;
    memcpy(function->variable[index], name, sizeof name);
    parser->next += length;
    return add_node(parser, (LogicNode){.kind = LOGIC_VARIABLE, .value = index});
}

static bool parse_integer(LogicParser *parser) {
    bool negative = *parser->next == '-';
    const char *digits = parser->next + negative;
    if (!isdigit((unsigned char)*digits))
        return FAIL(parser->error, ERROR_INPUT,
                    "'-' may only start a number; use ~ to negate bits");
    const char *word_end = digits + word_length(digits);
    int shown = (int)MINIMUM(word_end - parser->next, 70);
    if (digits[0] == '0' && isdigit((unsigned char)digits[1]))
        return FAIL(parser->error, ERROR_INPUT,
                    "'%.*s' could be octal or decimal; drop the 0, or use 0x or 0b", shown,
                    parser->next);
    bool binary = starts_with_any_case(digits, "0b") && (digits[2] == '0' || digits[2] == '1');
    char *end = NULL;
    errno = 0;
    uint64_t value = strtoull(binary ? digits + 2 : digits, &end, binary ? 2 : 0);
    if (end + strspn(end, "uUlL") != word_end || *word_end == '.')
        return FAIL(parser->error, ERROR_INPUT, "'%.*s' is no integer; write 42, -1, 0x2A or 0b101",
                    shown + (*word_end == '.'), parser->next);
    unsigned bits = parser->function->type.lane_bits;
    if (errno == ERANGE || value > (negative ? (uint64_t)1 << (bits - 1) : low_bits(bits)))
        return FAIL(parser->error, ERROR_INPUT,
                    "%.*s does not fit in %u bits; choose a --type with wider lanes", shown,
                    parser->next, bits);
    parser->next = word_end;
    value = (negative ? -value : value) & low_bits(bits);
    return add_node(parser, (LogicNode){.kind = LOGIC_CONSTANT, .value = value});
}

static bool parse_level(LogicParser *parser, size_t level);

static bool parse_operand(LogicParser *parser) {
    char first = peek(parser);
    if (isalpha((unsigned char)first) || first == '_')
        return parse_variable(parser);
    if (isdigit((unsigned char)first) || first == '-')
        return parse_integer(parser);
    if (first != '~' && first != '(')
        return expected(parser, "a variable, an integer, '~' or '('");
    if (parser->nesting++ == LOGIC_MAX_NESTING)
        return FAIL(parser->error, ERROR_LIMIT, "nested more than %d deep", LOGIC_MAX_NESTING);
    parser->next++;
    if (!(first == '~' ? parse_operand(parser) : parse_level(parser, 0)))
        return false;
    parser->nesting--;
    if (first == '~')
        return add_node(parser, (LogicNode){.kind = LOGIC_NOT, .left = last_node(parser)});
    if (peek(parser) != ')')
        return expected(parser, "'&', '|', '^' or ')'");
    parser->next++;
    return true;
}

static bool parse_level(LogicParser *parser, size_t level) {
    static const struct {
        char sign;
        LogicKind kind;
    } levels[] = {{'|', LOGIC_OR}, {'^', LOGIC_XOR}, {'&', LOGIC_AND}};
    if (level == LENGTH(levels))
        return parse_operand(parser);
    if (!parse_level(parser, level + 1))
        return false;
    while (peek(parser) == levels[level].sign) {
        parser->next++;
        uint16_t left = last_node(parser);
        if (!parse_level(parser, level + 1) ||
            !add_node(parser, (LogicNode){levels[level].kind, left, last_node(parser), 0}))
            return false;
    }
    return true;
}

static int compare_names(const void *a, const void *b) {
    int order = strcasecmp(a, b);
    return order ? order : strcmp(a, b);
}

static void sort_variables(LogicFunction *function) {
    unsigned rank[LOGIC_MAX_VARIABLES] = {0};
    for (unsigned i = 0; i < function->variable_count; i++)
        for (unsigned j = 0; j < function->variable_count; j++)
            rank[i] += compare_names(function->variable[j], function->variable[i]) < 0;
    for (unsigned i = 0; i < function->node_count; i++)
        if (function->node[i].kind == LOGIC_VARIABLE)
            function->node[i].value = rank[function->node[i].value];
    qsort(function->variable, function->variable_count, LOGIC_NAME_SIZE, compare_names);
}

bool logic_parse(const char *text, VectorType type, LogicFunction *function, Error *error) {
    *function = (LogicFunction){.type = type};
    LogicParser parser = {.text = text, .next = text, .function = function, .error = error};
    if (!parse_level(&parser, 0) || (peek(&parser) && !expected(&parser, "'&', '|' or '^'"))) {
        error_locate(error, "expression, column %td", parser.next - text + 1);
        return false;
    }
    sort_variables(function);
    return true;
}
