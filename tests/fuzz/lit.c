// Fuzzes the reader of RUN lines: a line that is followed must reach the shell as plain words.
#include "formats/text/lit/lit.h"
#include "tests/fuzz/target.h"

static bool is_inert(const char *options) {
    bool is_quoted = false;
    for (const char *at = options; *at; at++) {
        if (!is_quoted && *at == '\\' && at[1])
            at++;
        else if (*at == '\'')
            is_quoted = !is_quoted;
        else if (!is_quoted && strchr("|&;<>()$`\\\"*?[#~\n", *at))
            return false;
    }
    return !is_quoted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_string(data, size);
    RunLines lines = {0};
    if (!lit_read(text, &lines))
        abort();
    for (size_t i = 0; i < lines.count; i++) {
        const RunLine *line = &lines.items[i];
        if ((i > 0 && line->line < line[-1].line) || !line->settings.cpu ||
            !line->settings.features || (!*line->skipped && !is_inert(line->options)))
            abort();
    }
    lit_free(&lines);
    free(text);
    return 0;
}
