// Keeps users' text as text in what we write.
#include "formats/text/escape.h"

#include "support/buffer.h"

#include <stdint.h>
#include <string.h>

#define REPLACEMENT "\xEF\xBF\xBD"

typedef struct {
    uint32_t code;
    const char *bytes; // valid UTF-8
    size_t size;
} Character;

// Takes one character off the text. The C library's decoders depend on the host program's locale.
static Character next_character(const char **text) {
    const unsigned char *in = (const unsigned char *)*text;
    size_t size = in[0] < 0x80 ? 1 : in[0] < 0xE0 ? 2 : in[0] < 0xF0 ? 3 : 4;
    uint32_t code = size == 1 ? in[0] : in[0] & (0xFFU >> (size + 1));
    bool valid = size == 1 || (in[0] >= 0xC2 && in[0] <= 0xF4);
    for (size_t i = 1; valid && i < size; i++) {
        valid = (in[i] & 0xC0) == 0x80;
        code = code << 6 | (in[i] & 0x3F);
    }
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    valid = valid && code >= least[size] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    *text += valid ? size : 1;
    return valid ? (Character){code, (const char *)in, size} : (Character){0xFFFD, REPLACEMENT, 3};
}

static bool is_control(uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code < 0xA0);
}

static bool is_one_of(uint32_t code, const char *set) {
    return code < 0x80 && strchr(set, (int)code);
}

void escape_xml(FILE *out, const char *text) {
    while (*text) {
        Character c = next_character(&text);
        if (c.code == '<')
            fputs("&lt;", out);
        else if (c.code == '>')
            fputs("&gt;", out);
        else if (c.code == '&')
            fputs("&amp;", out);
        else if (c.code == '"')
            fputs("&quot;", out);
        else if (is_one_of(c.code, "'\t\n\r"))
            fprintf(out, "&#%u;", c.code);
        else if (c.code < 0x20 || c.code == 0xFFFE || c.code == 0xFFFF)
            fputs(REPLACEMENT, out); // XML has no way to write these
        else
            fwrite(c.bytes, 1, c.size, out);
    }
}

void escape_markdown(FILE *out, const char *text) {
    while (*text) {
        Character c = next_character(&text);
        if (is_control(c.code))
            fputc(' ', out);
        else if (c.code == '<')
            fputs("&lt;", out);
        else if (c.code == '>')
            fputs("&gt;", out);
        else if (c.code == '&')
            fputs("&amp;", out);
        else if (is_one_of(c.code, "\\`*_[]|~#$!@"))
            fprintf(out, "\\%c", (int)c.code);
        else
            fwrite(c.bytes, 1, c.size, out);
    }
}

void escape_shell(FILE *out, const char *text) {
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    if (*text && text[strspn(text, plain)] == '\0') {
        fputs(text, out);
        return;
    }
    fputc('\'', out);
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", out);
        else
            fputc(*text, out);
    }
    fputc('\'', out);
}

void escape_controls(FILE *out, const char *text) {
    while (*text) {
        Character c = next_character(&text);
        if (is_control(c.code))
            fprintf(out, "\\x%02x", c.code);
        else
            fwrite(c.bytes, 1, c.size, out);
    }
}

json_t *escape_json(const char *text) {
    json_t *string = json_string(text);
    if (string)
        return string;
    Buffer valid = {0};
    bool done = buffer_reserve(&valid, 0);
    while (done && *text) {
        Character c = next_character(&text);
        done = buffer_append(&valid, c.bytes, c.size);
    }
    string = done ? json_string(valid.data) : NULL;
    buffer_free(&valid);
    return string;
}
