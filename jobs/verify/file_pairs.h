// Turns files and directories into a list of sources, each with the code to hold against it.
#ifndef VSHUF_JOBS_VERIFY_FILE_PAIRS_H
#define VSHUF_JOBS_VERIFY_FILE_PAIRS_H

#include "support/array.h"
#include "support/error.h"

typedef enum {
    WANT_SOURCES = 1, // .ll and .bc, and C or C++ that is named
    WANT_CODE = 2,    // .s, .S, .asm and .o
    WANT_PAIRS = 3,
} Wanted;

// The right that a piece of code has to the baseline's entries under its source's name alone.
typedef enum {
    KEY_CLAIM_NONE,  // other code has them
    KEY_CLAIM_HEIR,  // it is held to them until it has its own
    KEY_CLAIM_OWNER, // it is the only one to have the source's name, or to be named with it
} KeyClaim;

// Either may be NULL: if it was not wanted, or if the other has no partner.
typedef struct {
    const char *source, *code;
    KeyClaim claim;
    bool was_beside; // a search found the code in its source's directory
} FilePair;

typedef struct {
    char *path;
    size_t name_start; // of its name below the directory that was given, or of its last part
    bool is_source, was_named;
} FoundFile;

// Empty when zeroed.
typedef struct {
    ARRAY(FoundFile) files;
    ARRAY(FilePair) pairs;
} FilePairs;

// Directories are searched to any depth, in the order of names. Two files are a pair. Otherwise
// code goes with the source of its name, so a.s and a.avx2.s go with a.ll: first with the one
// beside it, then with one under another operand. Failing that, it goes with the only source beside
// it, or with the one named before it. The caller frees the pairs, whatever the result.
bool file_pairs_find(char *const *operands, size_t count, Wanted wanted, FilePairs *found,
                     Error *error);
void file_pairs_free(FilePairs *found);

// Whether a search would take a file of this name.
bool file_is_searched_for(const char *path);

#endif
