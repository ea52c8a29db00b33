// Packs trials into a ROM, boots Bochs on it, and unpacks the results. See bochs_rom.S.
#include "emu/check/bochs.h"

#include "emu/check/errata.h"
#include "support/file.h"
#include "support/process.h"

#include <string.h>
#include <sys/mman.h>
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
                                    "romimage: file=%s\n"
                                    "display_library: term\n"
                                    "sound: driver=dummy\n"
                                    "plugin_ctrl: speaker=0\n"
                                    "info: action=ignore\n"
                                    "error: action=ignore\n"
                                    "panic: action=fatal\n";
static const char DEBUGGER_COMMANDS[] = "lb %#x\nc\nwritemem \"%s\" %#x rbx\nq\n";

enum { PATH_SIZE = 48 };

// A file in memory, which Bochs opens through /proc. However the process ends, nothing is left.
typedef struct {
    int descriptor;
    char path[PATH_SIZE];
} BochsFiles;

typedef enum { ROM, SETTINGS, COMMANDS, RESULTS, SCRATCH_FILES } ScratchRole;

static bool scratch_open(BochsFiles *file, Error *error) {
    file->descriptor = memfd_create("vshuf-bochs", MFD_CLOEXEC);
    (void)snprintf(file->path, sizeof file->path, "/proc/%d/fd/%d", getpid(), file->descriptor);
    return file->descriptor >= 0 || FAIL(error, ERROR_SYSTEM, "cannot make a file for Bochs: %m");
}

static bool scratch_write(const BochsFiles *file, const void *data, size_t size, Error *error) {
    return (ftruncate(file->descriptor, 0) == 0 && lseek(file->descriptor, 0, SEEK_SET) == 0 &&
            file_write_open(file->descriptor, data, size)) ||
           FAIL(error, ERROR_SYSTEM, "cannot write a file for Bochs: %m");
}

// Returns how many trials fit.
static size_t pack(uint8_t *rom, unsigned level, FormTrial *trials, size_t count) {
    uint8_t *next = rom, *program = rom + ROM_BYTES - PAGE_BYTES;
    *next++ = (uint8_t)level;
    size_t packed = 0;
    for (; packed < MINIMUM(count, TRIALS_PER_BOOT) && program - next > LONGEST_TRIAL; packed++) {
        FormTrial *trial = &trials[packed];
        Instruction instruction;
        Error ignored;
        if (instruction_decode_in(trial->bits, &instruction, trial->code, sizeof trial->code, 0,
                                  &ignored))
            bochs_compensate(&instruction, trial->code);
        const uint8_t *block = (const uint8_t *)trial;
        for (unsigned i = 0; i < BLOCKS; i++, block += STREAM_BLOCK) {
            if (packed > 0 && memcmp(block, block - sizeof(FormTrial), STREAM_BLOCK) == 0)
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
static bool unpack(const Buffer *stream, FormTrial *results, size_t count) {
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
static bool boot(const BochsFiles *files, FormTrial *results, size_t count, Error *error) {
    Command command = {
        .arguments = (const char *[]){"bochs", "-q", "-f", files[SETTINGS].path, "-rc",
                                      files[COMMANDS].path, NULL},
        .environment = (const char *[]){"TERM=dumb", NULL},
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
    bool complete = file_read(files[RESULTS].path, FILE_SIZE_LIMIT, &stream, error) &&
                    unpack(&stream, results, count);
    if (!complete) {
        const Buffer *log = &process.errors;
        error_set(error, ERROR_SYSTEM,
                  "Bochs gave no results; it needs its debugger, and the packages bochs-term and "
                  "vgabios. It said:\n%s",
                  log->size ? log->data + log->size - MINIMUM(log->size, 600) : "nothing");
    }
    buffer_free(&stream);
    process_result_free(&process);
    return complete;
}

static bool write_settings(const BochsFiles *files, const char *model, Error *error) {
    char text[sizeof CONFIGURATION + PATH_SIZE + 64];
    (void)snprintf(text, sizeof text, CONFIGURATION, model, files[ROM].path);
    if (!scratch_write(&files[SETTINGS], text, strlen(text), error))
        return false;
    (void)snprintf(text, sizeof text, DEBUGGER_COMMANDS, ROM_PROGRAM, files[RESULTS].path,
                   ROM_RESULTS);
    return scratch_write(&files[COMMANDS], text, strlen(text), error);
}

bool bochs_run(const char *model, unsigned level, const FormTrial *trials, FormTrial *results,
               size_t count, Error *error) {
    BochsFiles files[SCRATCH_FILES];
    size_t opened = 0;
    while (opened < SCRATCH_FILES && scratch_open(&files[opened], error))
        opened++;
    memcpy(results, trials, count * sizeof *trials);
    uint8_t *rom = calloc(ROM_BYTES, 1);
    bool ran = opened == SCRATCH_FILES && (rom || FAIL_OUT_OF_MEMORY(error)) &&
               write_settings(files, model, error);
    for (size_t done = 0; done < count && ran;) {
        size_t packed = pack(rom, level, results + done, count - done);
        ran = scratch_write(&files[ROM], rom, ROM_BYTES, error) &&
              scratch_write(&files[RESULTS], "", 0, error) &&
              boot(files, results + done, packed, error);
        done += packed;
    }
    free(rom);
    while (opened > 0)
        close(files[--opened].descriptor);
    return ran;
}
