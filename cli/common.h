// What the three tools share: exit statuses, messages, colour and progress.
#ifndef VSHUF_CLI_COMMON_H
#define VSHUF_CLI_COMMON_H

#include "support/error.h"

#include <jansson.h>
#include <stdint.h>

enum {
    STATUS_DONE = 0,
    STATUS_REFUTED = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_UNDECIDED = 3, // nothing refuted, but something unsupported or timed out
};

// Call first in main. From then on any exit, argp's too, closes stdout and turns into status 2 with
// a message if that or an earlier write failed; and argp's usage errors are status 2.
void cli_start(void);

// Bad input outranks a refutation, which outranks an undecided result.
int cli_worse_status(int a, int b);

// Prints "TOOL: message" on stderr, and returns the status for the error's kind.
int cli_report(const Error *error);

// The same for bad usage: returns STATUS_BAD_INPUT.
int cli_refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

// False once a write to stdout has failed, so that a long job can stop.
bool cli_output_ok(Error *error);

// Adds a field to a record, which then owns the value. A NULL value counts as out of memory.
static inline bool cli_put(json_t *record, const char *key, json_t *value) {
    return json_object_set_new(record, key, value) == 0;
}

// Prints one JSON line and releases the record. A NULL record counts as out of memory.
bool cli_print_json(json_t *record, Error *error);

typedef enum { COLOUR_NONE, COLOUR_GOOD, COLOUR_BAD, COLOUR_WARNING, COLOUR_FAINT } Colour;

// The escape sequence that switches stdout to a colour; empty off a terminal or under NO_COLOR.
const char *cli_colour(Colour colour);

// Shows "done/total noun" on stderr if that is a terminal. Clear it before printing anything else.
void cli_progress(uint64_t done, uint64_t total, const char *noun);
void cli_progress_clear(void);

#endif
