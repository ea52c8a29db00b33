// vshuf-synth batch: a file of masks, answered on several threads and printed in order.
#include "cli/synth/synth.h"

#include "formats/text/mask/mask_text.h"
#include "support/file.h"
#include "support/text.h"
#include "support/threads/parallel.h"

#include <string.h>

typedef struct {
    const char *text;
    size_t number;
} Line;

typedef struct {
    const SynthArguments *options;
    const char *path;
    ARRAY(Line) lines;
    int status;
} MaskBatch;

typedef struct {
    Reply reply;
    bool skipped; // after Ctrl-C
} BatchReply;

// Keeps the lines that have more than a comment.
static bool split_lines(char *text, MaskBatch *batch, Error *error) {
    for (size_t number = 1; text; number++) {
        char *line = strsep(&text, "\n");
        line[strcspn(line, "#")] = '\0';
        if (*skip_blanks(line) && !ARRAY_PUSH(&batch->lines, (Line){line, number}))
            return FAIL_OUT_OF_MEMORY(error);
    }
    if (batch->lines.count == 0)
        return FAIL(error, ERROR_INPUT, "%s has no masks; write one a line, as in: v4f32 0,5,u,3",
                    batch->path);
    return true;
}

static void *start(void *context, Error *error) {
    (void)context;
    Workshop *workshop = calloc(1, sizeof *workshop);
    if (!workshop)
        (void)FAIL_OUT_OF_MEMORY(error);
    return workshop;
}

static void stop(void *workshop) {
    workshop_free(workshop);
    free(workshop);
}

// With --type, a line may leave its type out.
static bool read_line(const SynthArguments *options, const char *text, Shuffle *mask,
                      SynthRequest *request, Error *error) {
    if (!shuffle_parse_typed(text, mask, error))
        return options->type && read_mask(options, text, mask, request, error);
    request_mask(options, mask, request);
    return true;
}

static void work(void *context, void *workshop, size_t index, void *result) {
    const MaskBatch *batch = context;
    BatchReply *outcome = result;
    outcome->skipped = *batch->options->synthesis.effort.interrupted;
    if (outcome->skipped)
        return;
    char name[256];
    snprintf(name, sizeof name, "%s%zu", batch->options->name, index);
    Line line = batch->lines.items[index];
    SynthRequest request = {.name = name, .line = line.number};
    Shuffle mask;
    if (read_line(batch->options, line.text, &mask, &request, &outcome->reply.error))
        answer_request(workshop, batch->options, &request, &outcome->reply);
    if (!outcome->reply.text && !outcome->reply.record)
        error_locate(&outcome->reply.error, "%s:%zu", batch->path, line.number);
}

static bool deliver(void *context, size_t index, void *result, Error *error) {
    MaskBatch *batch = context;
    BatchReply *outcome = result;
    cli_progress_clear();
    if (outcome->skipped)
        return FAIL(error, ERROR_TIMEOUT, "%s:%zu: interrupted; no mask from here on is answered",
                    batch->path, batch->lines.items[index].number);
    if (index > 0 && outcome->reply.text)
        putchar('\n');
    batch->status = cli_worse_status(batch->status, print_reply(&outcome->reply));
    fflush(stdout);
    cli_progress(index + 1, batch->lines.count, "masks");
    return cli_output_ok(error);
}

static void release(void *result) {
    reply_free(&((BatchReply *)result)->reply);
}

int run_batch(SynthArguments *options) {
    MaskBatch batch = {options, file_display_name(options->arguments[0]), .status = STATUS_DONE};
    Buffer content;
    Error error;
    bool ok = file_read_text(options->arguments[0], FILE_SIZE_LIMIT, &content, &error) &&
              split_lines(content.data, &batch, &error);
    if (ok) {
        catch_interrupt(options);
        Parallel tasks = {
            .context = &batch,
            .count = batch.lines.count,
            .result_size = sizeof(BatchReply),
            .threads = options->jobs,
            .start = start,
            .stop = stop,
            .work = work,
            .deliver = deliver,
            .release = release,
        };
        ok = parallel_run(&tasks, &error);
        cli_progress_clear();
    }
    free(batch.lines.items);
    buffer_free(&content);
    return ok ? batch.status : cli_worse_status(batch.status, cli_report(&error));
}
