// Says how a case fails in a way that does not depend on the case.
#include "jobs/sweep/judge.h"

#include "formats/text/escape.h"
#include "support/text.h"

#include <ctype.h>

json_t *symptom_of(const Proof *proof) {
    // An instruction beyond the level has inputs too, if only some paths reach it.
    const Counterexample *inputs = proof->counterexample;
    if (inputs && (inputs->lanes || inputs->is_repeatable))
        return json_string(inputs->lanes ? SYMPTOM_WRONG_VALUE : SYMPTOM_BAD_RUN);
    if (proof->verdict == VERDICT_TIMEOUT)
        return json_string("no answer in time");
    char text[sizeof proof->reason], *end = text;
    for (const char *rest = proof->reason; *rest;) {
        if (starts_with(rest, "0x"))
            rest += 2 + strspn(rest + 2, "0123456789abcdefABCDEF");
        else if (isdigit((unsigned char)*rest))
            rest += strspn(rest, "0123456789.");
        else
            *end++ = *rest++;
    }
    *end = '\0';
    return escape_json(text);
}

// Instructions that bring values to where the work is done, and vary with the width and the level.
static bool is_plumbing(const char *mnemonic, size_t length) {
    return names_include("movaps movapd movups movupd movdq* movd movq movl movabs* movz* kmov* "
                         "pmovzx* pmovsx* extract* insertf* inserti* broadcast* pbroadcast* "
                         "push* pop popq popl pxor xorps xorpd",
                         mnemonic, length);
}

static bool add_mnemonic(json_t *list, const char *line, bool with_plumbing) {
    const char *mnemonic = skip_blanks(line);
    mnemonic += *mnemonic == 'v';
    size_t length = strspn(mnemonic, "abcdefghijklmnopqrstuvwxyz0123456789");
    if (length == 0 || names_include("ret* zeroupper endbr*", mnemonic, length) ||
        (!with_plumbing && is_plumbing(mnemonic, length)))
        return true;
    for (size_t i = 0; i < json_array_size(list); i++)
        if (names_include(json_string_value(json_array_get(list, i)), mnemonic, length))
            return true;
    return json_array_append_new(list, json_stringn(mnemonic, length)) == 0;
}

json_t *instructions_of(const Image *image, const char *function) {
    const Symbol *symbol = image_symbol(image, function);
    json_t *list = json_array();
    for (int with_plumbing = 0; with_plumbing < 2 && json_array_size(list) == 0; with_plumbing++)
        for (size_t i = 0; list && i < image->lines.count; i++) {
            const SourceLine *line = &image->lines.items[i];
            if (line->address - symbol->address < symbol->size &&
                !add_mnemonic(list, line->text, with_plumbing)) {
                json_decref(list);
                return NULL;
            }
        }
    return list;
}
