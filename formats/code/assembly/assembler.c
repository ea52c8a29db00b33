// Turns assembly text into an image, and the assembler's complaints into the user's terms.
#include "formats/code/assembly/assembler.h"

#include "formats/code/assembly/listing_image.h"
#include "formats/code/assembly/listing_translate.h"
#include "formats/code/assembly/tool.h"
#include "formats/code/object/load.h"

#include <string.h>

static const AssemblerTool gnu_as = {{"as", "--64"}, "assembly text needs GNU as, from binutils"};

// Any other warning means that the assembler guessed, or cut a value short.
static bool is_harmless(const AssemblerMessage *message) {
    static const char *const harmless[] = {
        // The object shows what came of these.
        "section attributes", "section type", "entity size", "stand-alone `",
        // Encoded as written, so the model says whether it faults.
        "should be distinct", "should be different",
        // No bytes were asked for, and none were made.
        "repeat count is zero"};
    for (size_t i = 0; !message->is_error && i < LENGTH(harmless); i++)
        if (strstr(message->text, harmless[i]))
            return true;
    return false;
}

static bool report(const Listing *listing, const AssemblerMessage *message, Error *error) {
    const Statement *statement = listing_at(listing, message->line - LISTING_FIRST_LINE);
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

static bool check_messages(const Listing *listing, Assembled *result, Error *error) {
    for (AssemblerMessage message; tool_next_message(result, &message);)
        if (message.is_error || (result->succeeded && !is_harmless(&message)))
            return report(listing, &message, error);
    return result->succeeded ||
           FAIL(error, ERROR_SYSTEM, "%s: the assembler failed: %.300s", listing->name,
                result->messages.size ? result->messages.data : "it stopped without a message");
}

// A comment that is also a valid statement leaves the text with two readings.
static bool check_remarks(const Listing *listing, Error *error) {
    size_t count = listing->remarks.count;
    if (count == 0)
        return true;
    Buffer source = {0};
    Assembled result = {0};
    bool done = buffer_print(&source, "\n");
    for (size_t i = 0; done && i < count; i++) {
        const Statement *remark = &listing->remarks.items[i];
        done = buffer_print(&source, "%s; %s\n",
                            strchr(remark->text, '%') ? ".att_syntax" : ".intel_syntax noprefix",
                            remark->kind == STATEMENT_INSTRUCTION ? remark->text : "");
    }
    done = (done || FAIL_OUT_OF_MEMORY(error)) &&
           tool_run(&gnu_as, listing->name, &source, &result, error);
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

bool assemble(char *text, bool is_argument, Image *image, Error *error) {
    Listing listing;
    Buffer source = {0};
    Assembled result = {0};
    bool done = listing_read(image->path, text, is_argument, &listing, error) &&
                check_remarks(&listing, error) &&
                listing_translate(&listing, &source, &image->data_assumed, error) &&
                tool_run(&gnu_as, listing.name, &source, &result, error) &&
                check_messages(&listing, &result, error) &&
                load(&listing, &result.object, image, error);
    assembled_free(&result);
    buffer_free(&source);
    listing_free(&listing);
    return done;
}
