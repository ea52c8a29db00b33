// Packs trials into a ROM, boots Bochs on it, and unpacks the results. See bochs_rom.S.
#include "emu/bochs.h"

#include "support/file.h"
#include "support/process.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

extern const uint8_t bochs_program[PAGE_BYTES];

enum {
    BLOCKS = TRIAL_BYTES / STREAM_BLOCK,
    LONGEST_TRIAL = BLOCKS * (1 + STREAM_BLOCK) + 1,
    TRIALS_PER_BOOT = 5000, // their results fit in the 16 MiB that the program maps
    SECONDS_PER_BOOT = 60,
};

static const char CONFIGURATION[] = "cpu: model=%s, reset_on_triple_fault=0\n"
                                    "megs: 16\n"
                                    "romimage: file=rom\n"
                                    "display_library: term\n"
                                    "sound: driver=dummy\n"
                                    "plugin_ctrl: speaker=0\n"
                                    "info: action=ignore\n"
                                    "error: action=ignore\n"
                                    "panic: action=fatal\n";
static const char DEBUGGER_COMMANDS[] = "lb %#x\nc\nwritemem \"results\" %#x rbx\nq\n";
static const char *const FILES[] = {"rom", "configuration", "commands", "results"};

typedef struct {
    char directory[PATH_MAX / 2];
    char path[PATH_MAX];
} Scratch;

static const char *scratch_path(Scratch *scratch, const char *name) {
    (void)snprintf(scratch->path, sizeof scratch->path, "%s/%s", scratch->directory, name);
    return scratch->path;
}

static bool scratch_write(Scratch *scratch, const char *name, const void *data, size_t size,
                          Error *error) {
    FILE *file = fopen(scratch_path(scratch, name), "wbe");
    bool written = file && fwrite(data, 1, size, file) == size;
    written = file && fclose(file) == 0 && written;
    return written || FAIL(error, ERROR_SYSTEM, "cannot write %s: %m", scratch->path);
}

// Returns how many trials fit.
static size_t pack(uint8_t *rom, unsigned level, Trial *trials, size_t count) {
    uint8_t *next = rom, *program = rom + ROM_BYTES - PAGE_BYTES;
    *next++ = (uint8_t)level;
    size_t packed = 0;
    for (; packed < MINIMUM(count, TRIALS_PER_BOOT) && program - next > LONGEST_TRIAL; packed++) {
        Trial *trial = &trials[packed];
        Instruction instruction;
        Error ignored;
        if (instruction_decode(&instruction, trial->code, sizeof trial->code, 0, &ignored))
            bochs_compensate(&instruction, trial->code);
        const uint8_t *block = (const uint8_t *)trial;
        for (unsigned i = 0; i < BLOCKS; i++, block += STREAM_BLOCK) {
            if (packed > 0 && memcmp(block, block - sizeof(Trial), STREAM_BLOCK) == 0)
                continue;
            *next++ = (uint8_t)i;
            next = mempcpy(next, block, STREAM_BLOCK);
        }
        *next++ = STREAM_NEXT;
    }
    *next = STREAM_END;
    memcpy(program, bochs_program, PAGE_BYTES);
    return packed;
}

// Turns the trials that were packed into their results.
static bool unpack(const Buffer *stream, Trial *results, size_t count) {
    const uint8_t *next = (const uint8_t *)stream->data, *end = next + stream->size;
    for (size_t i = 0; i < count; i++) {
        for (; end - next > STREAM_BLOCK && *next < BLOCKS; next += 1 + STREAM_BLOCK)
            memcpy((uint8_t *)&results[i] + (size_t)*next * STREAM_BLOCK, next + 1, STREAM_BLOCK);
        if (next == end || *next++ != STREAM_NEXT)
            return false;
    }
    return next == end;
}

// Bochs's exit status says nothing, so the results alone tell whether it worked.
static bool boot(Scratch *scratch, Trial *results, size_t count, Error *error) {
    Command command = {
        .arguments =
            (const char *[]){"bochs", "-q", "-f", "configuration", "-rc", "commands", NULL},
        .environment = (const char *[]){"TERM=dumb", NULL},
        .directory = scratch->directory,
        .seconds = SECONDS_PER_BOOT,
        .output_bytes = 32 << 20,
    };
    ProcessResult process;
    if (!process_run(&command, &process, error)) {
        if (error->kind == ERROR_SYSTEM)
            error_locate(error, "--bochs needs the packages bochs, bochs-term and vgabios");
        return false;
    }
    Buffer stream = {0};
    bool complete = file_read(scratch_path(scratch, "results"), FILE_SIZE_LIMIT, &stream, error) &&
                    unpack(&stream, results, count);
    if (!complete) {
        const Buffer *log = &process.errors;
        error_set(error, ERROR_SYSTEM,
                  "Bochs gave no results; it needs its debugger, and the packages bochs-term and "
                  "vgabios. It said:\n%s",
                  log->size ? log->data + log->size - MINIMUM(log->size, 600) : "nothing");
    }
    unlink(scratch->path);
    buffer_free(&stream);
    process_result_free(&process);
    return complete;
}

static bool write_settings(Scratch *scratch, const char *model, Error *error) {
    char text[sizeof CONFIGURATION + 64];
    (void)snprintf(text, sizeof text, CONFIGURATION, model);
    if (!scratch_write(scratch, "configuration", text, strlen(text), error))
        return false;
    (void)snprintf(text, sizeof text, DEBUGGER_COMMANDS, ROM_PROGRAM, ROM_RESULTS);
    return scratch_write(scratch, "commands", text, strlen(text), error);
}

bool bochs_run(const char *model, unsigned level, const Trial *trials, Trial *results, size_t count,
               Error *error) {
    Scratch scratch;
    const char *parent = secure_getenv("TMPDIR");
    parent = parent && *parent ? parent : P_tmpdir;
    (void)snprintf(scratch.directory, sizeof scratch.directory, "%s/vshuf-bochs-XXXXXX", parent);
    if (!mkdtemp(scratch.directory))
        return FAIL(error, ERROR_SYSTEM, "cannot make a directory in %s: %m", parent);
    memcpy(results, trials, count * sizeof *trials);
    uint8_t *rom = calloc(ROM_BYTES, 1);
    bool ran = (rom || FAIL_OUT_OF_MEMORY(error)) && write_settings(&scratch, model, error);
    for (size_t done = 0; done < count && ran;) {
        size_t packed = pack(rom, level, results + done, count - done);
        ran = scratch_write(&scratch, "rom", rom, ROM_BYTES, error) &&
              boot(&scratch, results + done, packed, error);
        done += packed;
    }
    free(rom);
    for (size_t i = 0; i < LENGTH(FILES); i++)
        unlink(scratch_path(&scratch, FILES[i]));
    rmdir(scratch.directory);
    return ran;
}
