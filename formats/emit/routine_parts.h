// What the printers of a Routine share.
#ifndef VSHUF_FORMATS_EMIT_ROUTINE_PARTS_H
#define VSHUF_FORMATS_EMIT_ROUTINE_PARTS_H

#include "formats/emit/routine_text.h"

#define IDENTIFIER_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// For each step, its lanes as "a0 b1 z ?", or NULL where there is nothing to say.
typedef struct {
    char **text;
    size_t count;
    char *legend; // what the letters stand for in a user's function, or NULL
} LaneNotes;

// Runs the routine on labelled inputs. The caller frees the notes, on failure too.
bool lane_notes_make(const Routine *routine, const char *const *inputs, LaneNotes *notes,
                     Error *error);
void lane_notes_free(LaneNotes *notes);

// A constant's lanes, separated by commas, at most `per_line` between line breaks.
void print_constant_lanes(FILE *out, const PoolConstant *constant, unsigned per_line,
                          const char *line_break);

void print_assembly(const Routine *routine, const EmitOptions *options, const LaneNotes *notes,
                    FILE *out);
bool print_c(const Routine *routine, const EmitOptions *options, const LaneNotes *notes, FILE *out,
             Error *error);

// The lines of the prologue that Win64 needs described, or 0. `sigil` starts a register's name.
size_t unwound_lines(const Routine *routine);
void print_unwind_note(FILE *out, const Routine *routine, size_t line, const char *sigil);

#endif
