// Turns files and directories into a list of sources, each with the code to hold against it.
#include "jobs/verify/file_pairs.h"

#include "formats/text/scan.h"
#include "jobs/c_file.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

#define CODE_EXTENSIONS "s asm o"

static size_t directory_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static size_t stem_length(const char *path) {
    const char *dot = strrchr(path + directory_length(path), '.');
    return dot ? (size_t)(dot - path) : strlen(path);
}

static bool has_extension(const char *path, const char *list) {
    const char *extension = path + stem_length(path);
    return *extension && is_listed(extension + 1, strlen(extension + 1), list);
}

bool file_is_searched_for(const char *path) {
    return has_extension(path, "ll bc " CODE_EXTENSIONS);
}

static bool add_file(FilePairs *found, const char *path, FoundFile file, Error *error) {
    if ((file.path = strdup(path)) && ARRAY_PUSH(&found->files, file))
        return true;
    free(file.path);
    return FAIL_OUT_OF_MEMORY(error);
}

static int compare_names(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool add_directory(FilePairs *found, char *directory, Wanted wanted, Error *error) {
    FTS *walk = fts_open((char *[]){directory, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    if (!walk)
        return FAIL(error, ERROR_INPUT, "%s: %s", directory, strerror(errno));
    size_t before = found->files.count, length = strlen(directory);
    bool done = true;
    for (FTSENT *entry; done && (entry = fts_read(walk));) {
        const char *path = entry->fts_path;
        FoundFile file = {.is_source = has_extension(path, "ll bc")};
        if (entry->fts_level > 0 && *entry->fts_name == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
            done = FAIL(error, ERROR_INPUT, "%s: %s", path, strerror(entry->fts_errno));
        else if ((entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE) &&
                 (file.is_source ? wanted & WANT_SOURCES
                                 : wanted & WANT_CODE && has_extension(path, CODE_EXTENSIONS))) {
            file.name_start = length + strspn(path + length, "/");
            done = add_file(found, path, file, error);
        }
    }
    fts_close(walk);
    return done && (found->files.count > before ||
                    FAIL(error, ERROR_INPUT, "%s: there is no %s file in it", directory,
                         wanted == WANT_CODE      ? ".s or .o"
                         : wanted == WANT_SOURCES ? ".ll or .bc"
                                                  : ".ll, .bc, .s or .o"));
}

// The length of the source's stem if the code's name starts with it, else 0.
static size_t shared_stem(const char *source, const char *code) {
    size_t length = stem_length(source);
    return strncmp(source, code, length) == 0 && (code[length] == '.' || !code[length]) ? length
                                                                                        : 0;
}

static FoundFile *source_for(const FilePairs *found, const FoundFile *code) {
    FoundFile *beside = NULL, *elsewhere = NULL, *neighbour = NULL, *preceding = NULL, *any = NULL;
    size_t longest_beside = 0, longest_elsewhere = 0, neighbours = 0, sources = 0;
    size_t directory = directory_length(code->path);
    for (FoundFile *file = found->files.items; file < found->files.items + found->files.count;
         file++) {
        if (!file->is_source)
            continue;
        any = file;
        sources++;
        size_t stem = shared_stem(file->path, code->path);
        if (stem > longest_beside) {
            beside = file;
            longest_beside = stem;
        }
        // Of equal names, the last before the code.
        stem = shared_stem(file->path + file->name_start, code->path + code->name_start);
        if (stem > longest_elsewhere || (stem > 0 && stem == longest_elsewhere && file < code)) {
            elsewhere = file;
            longest_elsewhere = stem;
        }
        if (directory_length(file->path) == directory &&
            strncmp(file->path, code->path, directory) == 0) {
            neighbour = file;
            neighbours++;
        }
        preceding = file < code && file->was_named && code->was_named ? file : preceding;
    }
    return beside            ? beside
           : elsewhere       ? elsewhere
           : neighbours == 1 ? neighbour
           : preceding       ? preceding
           : sources == 1    ? any
                             : NULL;
}

static bool has_name_of_source(const FilePair *pair) {
    const char *source = pair->source + directory_length(pair->source);
    const char *code = pair->code + directory_length(pair->code);
    return shared_stem(source, code) == stem_length(code);
}

// For all the code of one source.
static void settle_claims(FilePair *pairs, size_t count) {
    size_t namesakes = 0;
    for (size_t i = 0; i < count; i++)
        namesakes += has_name_of_source(&pairs[i]);
    for (size_t i = 0; i < count && (count > 1 || namesakes > 0); i++)
        pairs[i].claim = !has_name_of_source(&pairs[i]) && namesakes > 0 ? KEY_CLAIM_NONE
                         : namesakes == 1                                ? KEY_CLAIM_OWNER
                                                                         : KEY_CLAIM_HEIR;
}

static FilePair pair_of(const FoundFile *source, const FoundFile *code) {
    size_t directory = directory_length(code->path);
    return (FilePair){source->path, code->path, code->was_named ? KEY_CLAIM_OWNER : KEY_CLAIM_HEIR,
                      !code->was_named && directory == directory_length(source->path) &&
                          strncmp(source->path, code->path, directory) == 0};
}

static bool pair_up(FilePairs *found) {
    FoundFile *files = found->files.items;
    size_t count = found->files.count;
    FoundFile **partner = calloc(count, sizeof(FoundFile *));
    bool done = partner;
    for (size_t i = 0; done && i < count; i++)
        partner[i] = files[i].is_source ? NULL : source_for(found, &files[i]);
    for (size_t i = 0; done && i < count; i++) {
        size_t first = found->pairs.count;
        for (size_t j = 0; files[i].is_source && j < count; j++)
            if (partner[j] == &files[i])
                done &= ARRAY_PUSH(&found->pairs, pair_of(&files[i], &files[j]));
        if (found->pairs.count > first)
            settle_claims(&found->pairs.items[first], found->pairs.count - first);
        else if (!partner[i])
            done &=
                ARRAY_PUSH(&found->pairs, files[i].is_source ? (FilePair){.source = files[i].path}
                                                             : (FilePair){.code = files[i].path});
    }
    free((void *)partner);
    return done;
}

// Where C is all the code that there is, the first operand is the source of the others.
static bool c_is_code(char *const *operands, size_t count, Wanted wanted) {
    size_t c_files = 0;
    for (size_t i = 1; i < count; i++)
        c_files += is_c_file(operands[i]);
    return wanted == WANT_CODE || (wanted == WANT_PAIRS && c_files == count - 1 &&
                                   !has_extension(operands[0], CODE_EXTENSIONS));
}

bool file_pairs_find(char *const *operands, size_t count, Wanted wanted, FilePairs *found,
                     Error *error) {
    size_t named = 0;
    size_t c_sources = !c_is_code(operands, count, wanted) ? count : wanted != WANT_CODE;
    for (size_t i = 0; i < count; i++) {
        struct stat status;
        bool is_directory = stat(operands[i], &status) == 0 && S_ISDIR(status.st_mode);
        FoundFile file = {.name_start = directory_length(operands[i]),
                          .is_source = has_extension(operands[i], "ll bc") ||
                                       (i < c_sources && is_c_file(operands[i])),
                          .was_named = true};
        named += !is_directory;
        if (!is_directory && wanted == WANT_CODE && file.is_source)
            return FAIL(error, ERROR_INPUT, "%s is a source, but these options take only code",
                        operands[i]);
        if (!is_directory && wanted == WANT_SOURCES && has_extension(operands[i], CODE_EXTENSIONS))
            return FAIL(error, ERROR_INPUT, "%s is code, but --compiler and lit take only sources",
                        operands[i]);
        if (!(is_directory ? add_directory(found, operands[i], wanted, error)
                           : add_file(found, operands[i], file, error)))
            return false;
    }
    const FoundFile *files = found->files.items;
    KeyClaim claim = count == 1 && named == 1 ? KEY_CLAIM_OWNER : KEY_CLAIM_HEIR;
    bool done = true;
    for (size_t i = 0; wanted != WANT_PAIRS && i < found->files.count; i++)
        done &= ARRAY_PUSH(&found->pairs, wanted == WANT_CODE
                                              ? (FilePair){.code = files[i].path, .claim = claim}
                                              : (FilePair){.source = files[i].path});
    if (wanted == WANT_PAIRS && count == 2 && named == 2 && !files[1].is_source &&
        !has_extension(files[0].path, CODE_EXTENSIONS))
        done = ARRAY_PUSH(&found->pairs, pair_of(&files[0], &files[1]));
    else if (wanted == WANT_PAIRS)
        done = pair_up(found);
    return done || FAIL_OUT_OF_MEMORY(error);
}

void file_pairs_free(FilePairs *found) {
    for (size_t i = 0; i < found->files.count; i++)
        free(found->files.items[i].path);
    free(found->files.items);
    free(found->pairs.items);
    *found = (FilePairs){0};
}
