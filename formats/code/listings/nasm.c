// Runs nasm, with a mark before each instruction so that its line can be found again.
#include "formats/code/listings/nasm.h"

#include "formats/code/assembly/dialect.h"
#include "formats/code/assembly/listing_image.h"
#include "formats/code/assembly/listing_translate.h"
#include "formats/code/assembly/tool.h"
#include "formats/code/code.h"
#include "formats/code/object/load.h"
#include "formats/text/scan.h"
#include "support/text.h"

#include <Zydis/Zydis.h>
#include <ctype.h>

#define DATA_WORDS "db dw dd dq dt do dy dz resb resw resd resq reso resy resz equ times incbin"
#define GIVE_OBJECT "run nasm yourself, and give the object file"

typedef struct {
    NasmSource *source;
    unsigned line;
    unsigned depth; // of %macro and %rep, where a mark would be defined many times
    bool is_continued;
    Error *error;
} NasmReader;

// Past a label, which needs no colon before data.
static const char *skip_label(const char *line) {
    size_t length = name_length(line);
    const char *next = skip_blanks(line + length);
    if (length > 0 && *next == ':')
        return skip_blanks(next + 1);
    return length > 0 && is_listed(next, name_length(next), DATA_WORDS) ? next : line;
}

static bool shows_nasm(const char *line, size_t length) {
    const char *word = skip_label(line + (*line == '['));
    const char *open = memchr(line, '[', length);
    return (*line == '%' && isalpha((unsigned char)line[1]) && !memchr(line, '=', length)) ||
           (open && starts_with_any_case(open, "[rel ")) ||
           (word < line + length &&
            is_listed(word, name_length(word),
                      DATA_WORDS " section segment global extern bits use32 use64 default align"));
}

bool nasm_is_text(const char *text) {
    bool is_nasm = false;
    while (*(text += strspn(text, " \t\n"))) {
        size_t length = strcspn(text, "\n;#\"'");
        if (!is_nasm &&
            (starts_with(text, "/*") || starts_with(text, "; ModuleID") ||
             is_listed(text, name_length(text), ".text .file .intel_syntax .macro .globl define")))
            return false;
        if (memmem(text, length, " ptr ", 5) || memmem(text, length, " PTR ", 5))
            return false;
        is_nasm |= shows_nasm(text, length);
        text = strchrnul(text, '\n');
    }
    return is_nasm;
}

static bool is_mnemonic(const char *word, size_t length) {
    for (int i = 1; i <= ZYDIS_MNEMONIC_MAX_VALUE; i++) {
        const char *name = ZydisMnemonicGetString((ZydisMnemonic)i);
        if (*name == tolower((unsigned char)*word) && is_listed(word, length, name))
            return true;
    }
    return is_listed(word, length, "je jne ja jae jg jge");
}

static bool check_line(NasmReader *reader, const char *word) {
    size_t length = name_length(word);
    uint64_t bits = 0;
    if (starts_with_any_case(word, "%include") || is_listed(word, length, "incbin"))
        return FAIL(reader->error, ERROR_INPUT, "other files are not read; " GIVE_OBJECT);
    if (!is_listed(word, length, "use16 use32 use64 bits") ||
        !scan_number(&(const char *){word + (length == 4 ? 4 : 3)}, &bits))
        return true;
    if ((bits != 32 && bits != 64) || (reader->source->bits && reader->source->bits != bits))
        return FAIL(reader->error, ERROR_INPUT,
                    "a file is read as all 32-bit or all 64-bit code; " GIVE_OBJECT);
    reader->source->bits = (unsigned)bits;
    return true;
}

static bool add_line(NasmReader *reader, char *line) {
    line += strspn(line, " \t");
    trim_blanks(line);
    char *word = line + (skip_label(line + (*line == '[')) - line);
    if (is_markdown_fence(line))
        *(word = line) = '\0';
    if (!check_line(reader, word))
        return false;
    if (*line == '%') {
        size_t length = name_length(line + 1);
        reader->depth += is_listed(line + 1, length, "macro imacro rmacro rep");
        reader->depth -= reader->depth > 0 && is_listed(line + 1, length, "endmacro endm endrep");
    }
    bool is_marked = word == line && reader->depth == 0 && !reader->is_continued &&
                     is_mnemonic(word, name_length(word));
    reader->is_continued = *line && line[strlen(line) - 1] == '\\';
    // A label that starts with "..@" leaves the scope of local labels as it was.
    bool done = (!is_marked || buffer_print(&reader->source->text, "..@" LISTING_MARK "%zu: ",
                                            reader->source->listing.statements.count)) &&
                buffer_print(&reader->source->text, "%s\n", line);
    word[strcspn(word, ";")] = '\0';
    trim_blanks(word);
    Statement statement = {.text = word, .line = reader->line, .kind = STATEMENT_INSTRUCTION};
    return (done && (!is_marked || ARRAY_PUSH(&reader->source->listing.statements, statement))) ||
           FAIL_OUT_OF_MEMORY(reader->error);
}

static bool run_nasm(NasmSource *source, Target target, bool is_snippet, Image *image,
                     Error *error) {
    static const char *const formats[][2] = {[SYSTEM_UNSTATED] = {"-felf32", "-felf64"},
                                             [SYSTEM_ELF] = {"-felf32", "-felf64"},
                                             [SYSTEM_DARWIN] = {"-fmacho32", "-fmacho64"},
                                             [SYSTEM_WINDOWS] = {"-fwin32", "-fwin64"}};
    AssemblerTool tool = {{"nasm", formats[target.system][target.bits == 64],
                           is_snippet ? "--before" : NULL, CODE_DEFAULT_FUNCTION ":"},
                          "this is NASM's syntax, which needs nasm"};
    Assembled result;
    AssemblerMessage problem;
    bool done = tool_run(&tool, image->path, &source->text, &result, error);
    if (done && tool_find_problem(&result, &problem))
        done = FAIL(error, ERROR_INPUT, "%s:%zu: read as NASM's syntax: %.300s", image->path,
                    MAXIMUM(problem.line, 1), problem.text);
    if (done && !(done = object_load(result.object.data, result.object.size, image, error)))
        error_locate(error, "%s", image->path);
    assembled_free(&result);
    image->target = target;
    return done && listing_finish_image(&source->listing, image, error);
}

// Without `global`, the label that starts a section of code is its function.
static bool find_functions(Image *image) {
    bool found = false;
    for (size_t i = 0; i < image->symbols.count; i++)
        found |= image->symbols.items[i].is_function;
    for (size_t i = found ? SIZE_MAX : 0; i < image->symbols.count; i++) {
        Symbol *symbol = &image->symbols.items[i];
        const Section *section = image_section_at(image, symbol->address);
        symbol->is_function = section && section->kind == SECTION_CODE &&
                              section->address == symbol->address && !strchr(symbol->name, '.');
        found |= symbol->is_function;
    }
    return found;
}

// Code without a name is a snippet, which is given one, and a `ret` after all else.
static bool read_as_snippet(NasmSource *source, Target target, Image *image, Error *error) {
    Image fresh = {.path = image->path};
    image->path = NULL;
    image_free(image);
    *image = fresh;
    if (!buffer_print(&source->text, "section .text\nret\n"))
        return FAIL_OUT_OF_MEMORY(error);
    if (!run_nasm(source, target, true, image, error))
        return false;
    find_functions(image);
    return true;
}

bool nasm_prepare(const char *name, char *text, NasmSource *source, Error *error) {
    *source = (NasmSource){.listing.name = name};
    NasmReader reader = {.source = source, .error = error};
    for (char *line; (line = take_line(&text));) {
        reader.line++;
        if (!add_line(&reader, line)) {
            error_locate(error, "%s:%u", name, reader.line);
            return false;
        }
    }
    return true;
}

void nasm_source_free(NasmSource *source) {
    listing_free(&source->listing);
    buffer_free(&source->text);
}

bool nasm_read(char *text, Target expected, Image *image, Error *error) {
    NasmSource source;
    Dialect dialect = {0};
    bool done = nasm_prepare(image->path, text, &source, error) &&
                dialect_find(&source.listing, expected, &dialect, error);
    dialect.target.bits = source.bits ? source.bits : dialect.target.bits;
    done = done && run_nasm(&source, dialect.target, false, image, error) &&
           (find_functions(image) || read_as_snippet(&source, dialect.target, image, error));
    nasm_source_free(&source);
    return done;
}
