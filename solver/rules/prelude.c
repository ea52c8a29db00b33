// Gathers just the definitions that a rule needs, as a solver takes long to read them all.
#include "solver/rules/prelude.h"

#include "solver/rules/prelude_parts.h"
#include "support/array.h"

#include <ctype.h>
#include <search.h>
#include <string.h>

enum { NAME_SIZE = 64 };

typedef struct {
    void *seen; // a tsearch tree of the symbols already looked up
    Buffer *prelude;
    Error *error;
} Gathering;

typedef struct {
    Gathering *gathering;
    const char *name;
} PreludeRequest;

static bool gather(Gathering *gathering, const char *text);

static bool visit_all(const char *stem, const PreludeVisitor *visitor) {
    return prelude_visit_vocabulary(stem, visitor) && prelude_visit_instructions(stem, visitor);
}

static bool is_requested(void *context, const char *name) {
    return strcmp(((const PreludeRequest *)context)->name, name) == 0;
}

static bool define(void *context, const char *name, const char *signature, const char *definition) {
    (void)name, (void)signature;
    Gathering *gathering = ((const PreludeRequest *)context)->gathering;
    return gather(gathering, definition) && (buffer_print(gathering->prelude, "%s\n", definition) ||
                                             FAIL_OUT_OF_MEMORY(gathering->error));
}

static int compare_names(const void *a, const void *b) {
    return strcmp(a, b);
}

static bool require(Gathering *gathering, const char *name) {
    if (tfind(name, &gathering->seen, compare_names))
        return true;
    char *copy = strdup(name);
    if (!copy || !tsearch(copy, &gathering->seen, compare_names)) {
        free(copy);
        return FAIL_OUT_OF_MEMORY(gathering->error);
    }
    char stem[NAME_SIZE];
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(name, "."), name);
    PreludeRequest request = {gathering, name};
    return visit_all(stem,
                     &(PreludeVisitor){is_requested, define, &request, false, gathering->error});
}

static bool gather(Gathering *gathering, const char *text) {
    static const char separators[] = " \t\n()|";
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);
        if (length < NAME_SIZE && isalpha((unsigned char)*text)) {
            char name[NAME_SIZE];
            snprintf(name, sizeof name, "%.*s", (int)length, text);
            if (!require(gathering, name))
                return false;
        }
        text += length;
    }
    return true;
}

bool prelude_for_text(const char *text, Buffer *prelude, Error *error) {
    Gathering gathering = {.prelude = prelude, .error = error};
    bool ok =
        (buffer_append(prelude, "", 0) || FAIL_OUT_OF_MEMORY(error)) && gather(&gathering, text);
    tdestroy(gathering.seen, free);
    return ok;
}

typedef struct {
    Buffer *names;
    bool signatures;
    Error *error;
} PreludeListing;

static bool wants_all(void *context, const char *name) {
    (void)context, (void)name;
    return true;
}

static bool list(void *context, const char *name, const char *signature, const char *definition) {
    (void)definition;
    const PreludeListing *listing = context;
    return buffer_print(listing->names, "%s\n", listing->signatures ? signature : name) ||
           FAIL_OUT_OF_MEMORY(listing->error);
}

bool prelude_list(const char *stem, bool signatures, Buffer *names, Error *error) {
    PreludeListing listing = {names, signatures, error};
    return (buffer_append(names, "", 0) || FAIL_OUT_OF_MEMORY(error)) &&
           visit_all(stem, &(PreludeVisitor){wants_all, list, &listing, true, error});
}
