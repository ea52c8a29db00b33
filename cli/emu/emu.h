// The options and subcommands of vshuf-emu.
#ifndef VSHUF_CLI_EMU_EMU_H
#define VSHUF_CLI_EMU_EMU_H

#include "cli/options.h"
#include "emu/check/form.h"
#include "semantics/code/image.h"

typedef struct {
    const char *operand; // a file, or a pattern of forms
    const char *code, *function, *type, *svg, *range, *lines, *loop;
    Isa isa; // or 0
    Target target;
    Texts settings, prints;
    bool json, trace, native, bochs, no_native, markdown;
    uint64_t seed, sample, steps;
    unsigned jobs;
} EmuOptions;

// Each returns the exit status.
int emu_run(const EmuOptions *options, const Image *image, uint64_t entry);
int emu_explain(const EmuOptions *options, const Image *image);
int emu_check(const EmuOptions *options, const Forms *forms);
int emu_list(const EmuOptions *options, const Forms *forms);

#endif
