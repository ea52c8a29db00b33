// Turns assembly text into an image, and the assembler's complaints into the user's terms.
#include "formats/code/assembly/assembler.h"

#include "formats/code/assembly/dialect.h"
#include "formats/code/assembly/listing_image.h"
#include "formats/code/assembly/listing_translate.h"
#include "formats/code/assembly/tool.h"
#include "formats/code/object/load.h"

#include "support/process.h"

#include <string.h>

static AssemblerTool gnu_as(unsigned bits) {
    return (AssemblerTool){{"as", bits == 32 ? "--32" : "--64"},
                           "assembly text needs GNU as, from binutils"};
}

static AssemblerTool llvm_mc(const Dialect *dialect) {
    static const char *const triples[][2] = {
        [SYSTEM_ELF] = {"-triple=i386-linux-gnu", "-triple=x86_64-linux-gnu"},
        [SYSTEM_DARWIN] = {"-triple=i386-apple-darwin", "-triple=x86_64-apple-darwin"},
        [SYSTEM_WINDOWS] = {"-triple=i686-windows-msvc", "-triple=x86_64-windows-msvc"},
    };
    return (AssemblerTool){{LLVM_TOOL("llvm-mc"), "-filetype=obj",
                            triples[dialect->format][dialect->target.bits == 64]},
                           "assembly for Mach-O, COFF or APX needs llvm-mc, from LLVM"};
}

static bool report(const Listing *listing, const char *advice, const AssemblerMessage *message,
                   Error *error) {
    const Statement *statement = listing_at(listing, message->line - LISTING_FIRST_LINE);
    if (advice && statement && listing->shown && listing->shown[statement->line])
        return FAIL(error, ERROR_INPUT, "%s:%u: '%.200s' is no instruction as it stands; %s",
                    listing->name, statement->line, listing->shown[statement->line], advice);
    if (advice)
        return FAIL(error, ERROR_INPUT, "%s:%u: a name is defined twice, or a label is missing; %s",
                    listing->name, statement ? statement->line : 1, advice);
    if (!statement)
        return FAIL(error, ERROR_INPUT, "%s: %.300s", listing->name, message->text);
    const char *hint = !message->is_error ? "; write it so that the assembler need not guess"
                       : statement->follows_semicolon
                           ? "; here ';' parts statements, and # starts a comment"
                           : "";
    if (strstr(message->text, statement->text))
        return FAIL(error, ERROR_INPUT, "%s:%u: %.300s%s", listing->name, statement->line,
                    message->text, hint);
    return FAIL(error, ERROR_INPUT, "%s:%u: %.300s, in '%.200s'%s", listing->name, statement->line,
                message->text, statement->text, hint);
}

// GNU as starts in a fraction of llvm-mc's time, but refuses a whole file for one new instruction.
static bool run_assembler(const Listing *listing, const Dialect *dialect, const char *advice,
                          const Buffer *source, Assembled *result, Error *error) {
    bool is_gnu = dialect->format == SYSTEM_ELF && !dialect->needs_llvm;
    AssemblerTool llvm = llvm_mc(dialect);
    AssemblerTool first = is_gnu ? gnu_as(dialect->target.bits) : llvm;
    AssemblerMessage problem, later;
    if (!tool_run(&first, listing->name, source, result, error))
        return false;
    if (!tool_find_problem(result, &problem))
        return true;
    report(listing, advice, &problem, error);
    if (!is_gnu || !problem.is_error)
        return false;
    assembled_free(result);
    Error ignored;
    if (!tool_run(&llvm, listing->name, source, result, &ignored))
        return false; // the first complaint stands
    if (!tool_find_problem(result, &later))
        return true;
    return later.line > problem.line && report(listing, advice, &later, error);
}

// A comment that is also a valid statement leaves the text with two readings.
static bool check_remarks(const Listing *listing, unsigned bits, Error *error) {
    size_t count = listing->remarks.count;
    if (count == 0)
        return true;
    Buffer source = {0};
    Assembled result = {0};
    AssemblerTool tool = gnu_as(bits);
    bool done = buffer_print(&source, "\n");
    for (size_t i = 0; done && i < count; i++) {
        const Statement *remark = &listing->remarks.items[i];
        done = buffer_print(&source, "%s; %s\n",
                            strchr(remark->text, '%') ? ".att_syntax" : ".intel_syntax noprefix",
                            remark->kind == STATEMENT_INSTRUCTION ? remark->text : "");
    }
    done = (done || FAIL_OUT_OF_MEMORY(error)) &&
           tool_run(&tool, listing->name, &source, &result, error);
    size_t refused = 0; // how many in a row, from the first
    for (AssemblerMessage message; done && tool_next_message(&result, &message);)
        refused += message.is_error && message.line == LISTING_FIRST_LINE + refused;
    if (done && refused < count)
        done =
            FAIL(error, ERROR_INPUT,
                 "%s:%u: after ';', '%.200s' is a comment to some assemblers and code to GNU as; "
                 "write # for a comment, or give code a line of its own",
                 listing->name, listing->remarks.items[refused].line,
                 listing->remarks.items[refused].text);
    assembled_free(&result);
    buffer_free(&source);
    return done;
}

static bool load(const Listing *listing, const Buffer *object, Image *image, Error *error) {
    if (!object_load(object->data, object->size, image, error)) {
        error_locate(error, "%s", listing->name);
        return false;
    }
    return listing_finish_image(listing, image, error);
}

bool assemble(char *text, const AssemblyOptions *options, Image *image, Error *error) {
    Listing listing;
    Dialect dialect = {options->expected, SYSTEM_ELF, false};
    Buffer source = {0};
    Assembled result = {0};
    bool done = listing_read(image->path, text, options->is_argument, &listing, error) &&
                dialect_find(&listing, options->expected, &dialect, error);
    if ((listing.shown = options->shown))
        dialect.target = options->expected;
    done = done && check_remarks(&listing, dialect.target.bits, error) &&
           listing_translate(&listing, dialect.format, &source, &image->data_assumed, error) &&
           run_assembler(&listing, &dialect, options->advice, &source, &result, error) &&
           load(&listing, &result.object, image, error);
    image->target = dialect.target;
    assembled_free(&result);
    buffer_free(&source);
    listing_free(&listing);
    return done;
}
