// Fuzzes the reader of rule files. Z3 obeys what it parses, so a claim's text must be well formed
// and hold only definitions and assertions.
#include "formats/rules/rule_text.h"
#include "formats/text/scan.h"
#include "tests/fuzz/target.h"

// Splits the text as SMT-LIB does, without the reader's help.
static void check_commands(const char *text) {
    int depth = 0;
    for (const char *at = text; *at; at++) {
        assert(!strchr("\";\\", *at) && (depth > 0 || strchr(" \n(", *at)));
        if (*at == '|') {
            at += 1 + strcspn(at + 1, "|()\n");
            assert(*at == '|');
        } else if (*at == '(' && depth++ == 0) {
            const char *head = at + 1 + strspn(at + 1, " \n");
            assert(is_listed(head, strcspn(head, " \n()"),
                             "assert declare-const declare-fun declare-sort define-const "
                             "define-fun define-sort"));
        } else if (*at == ')') {
            depth--;
        }
    }
    assert(depth == 0);
}

static void check_claim(const RuleFile *file, const RuleClaim *claim) {
    Excerpt name, sort;
    for (const char *bindings = claim->bindings; script_next_binding(&bindings, &name, &sort);)
        assert(name.length >= 0 && sort.length >= 0);
    Buffer text = {0};
    double size;
    if (!rule_claim_text(file, claim, &text))
        abort();
    check_commands(text.data);
    if (!script_wrap_bodies(&text, "(wrapped ", ")") || !script_expanded_size(text.data, &size))
        abort();
    check_commands(text.data);
    assert(size >= 3); // assert, not and the claim
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_string(data, size);
    RuleFile file;
    Error error;
    if (rule_file_parse(text, "fuzz", &file, &error)) {
        assert(file.claims.count > 0);
        for (size_t i = 0; i < file.claims.count; i++)
            check_claim(&file, &file.claims.items[i]);
    }
    rule_file_free(&file);
    free(text);
    return 0;
}
