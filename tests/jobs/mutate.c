// Changes an immediate, a register or an opcode.
//
// Addresses, access sizes and the stack pointer are left alone: the prover refutes a stray access
// that a processor, which guards whole pages, would let pass.
#include "tests/jobs/mutate.h"

#include "support/array.h"

#include <stdio.h>
#include <string.h>

enum { ATTEMPTS = 64, SIZE = sizeof(Mutation) };

// The words of a group can stand for each other, at the same ISA level. Vector mnemonics are
// without their `v`.
static const char *const opcodes[] = {
    "unpcklps unpckhps unpcklpd unpckhpd",
    "punpcklbw punpckhbw punpcklwd punpckhwd packuswb packsswb",
    "punpckldq punpckhdq",
    "punpcklqdq punpckhqdq",
    "packssdw punpcklwd",
    "packusdw packssdw",
    "pand pandn por pxor",
    "andps andnps orps xorps",
    "andpd andnpd orpd xorpd",
    "pandq pandnq porq pxorq",
    "pshuflw pshufhw",
    "shufps shufpd",
    "blendps blendpd",
    "blendvps blendvpd",
    "pslldq psrldq",
    "psllw psrlw psraw",
    "pslld psrld psrad",
    "psllq psrlq",
    "pmovzxbw pmovsxbw",
    "pmovzxwd pmovsxwd",
    "pmovzxdq pmovsxdq",
    "pmovsxbd pmovzxbd",
    "movshdup movsldup",
    "movups movaps",
    "movdqu movdqa",
    "pcmpeqb pcmpgtb pcmpeqw",
    "pcmpeqd pcmpgtd",
    "permd permps",
    "permt2d permi2d",
    "permt2ps permi2ps",
    "permt2w permi2w",
    "permt2b permi2b",
    "permt2q permi2q",
    "shll shrl sarl",
    "orl xorl andl",
};

static const char *const generals[] = {"eax ecx edx", "rax rcx rdx", "al cl dl", "k1 k2"};

static void splice(char *line, char *at, size_t length, const char *text, size_t text_length) {
    char rest[SIZE];
    snprintf(rest, sizeof rest, "%s", at + length);
    snprintf(at, SIZE - (at - line), "%.*s%s", (int)text_length, text, rest);
}

// Replaces a word with one from the first group that has it.
static void swap_word(char *line, char *word, const char *const *groups, size_t count,
                      Random *random) {
    size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789");
    for (size_t group = 0; group < count; group++) {
        const char *members[8];
        size_t member_count = 0;
        bool found = false;
        for (const char *at = groups[group]; *at; at += strspn(at, " ")) {
            members[member_count++] = at;
            found |= strcspn(at, " ") == length && memcmp(at, word, length) == 0;
            at += strcspn(at, " ");
        }
        if (found) {
            const char *other = members[random_below(random, member_count)];
            splice(line, word, length, other, strcspn(other, " "));
            return;
        }
    }
}

static void change_immediate(char *line, Random *random) {
    char *start = strchr(line, '$'), *end = NULL, text[32];
    if (!start)
        return;
    unsigned bits = strstr(line, "vpermil2") ? 2 : 7;
    long long value = strtoll(start + 1, &end, 10) ^ 1 << random_below(random, bits);
    splice(line, start + 1, end - start - 1, text, snprintf(text, sizeof text, "%lld", value));
}

static void change_register(char *line, Random *random) {
    char *name = strchr(line + random_below(random, strlen(line)), '%'), *end = NULL;
    if (!name || strstr(line, "\tblendv") || strstr(line, "\tpblendvb")) // their xmm0 is fixed
        return;
    if (strncmp(name + 2, "mm", 2) == 0) {
        strtoul(name + 4, &end, 10);
        splice(line, name + 4, end - name - 4, &"0123"[random_below(random, 4)], 1);
    } else if (name[-1] != '(') {
        swap_word(line, name + 1, generals, LENGTH(generals), random);
    }
}

// Returns the line that `mutation` replaces, or NULL.
static const char *mutate_body(const char *body, const char *end, Random *random,
                               Mutation *mutation) {
    char *line = mutation->line;
    for (unsigned attempt = 0; attempt < ATTEMPTS; attempt++) {
        const char *start = body + random_below(random, end - body);
        while (start[-1] != '\n')
            start--;
        size_t length = strcspn(start, "\n");
        snprintf(line, SIZE, "%.*s", (int)length, start);
        if (line[0] != '\t' || line[1] == '.' || strstr(line, ", %rsp"))
            continue;
        unsigned kind = random_below(random, 5);
        if (kind < 2)
            change_immediate(line, random);
        else if (kind < 3)
            change_register(line, random);
        else if (!strstr(line, "{1to")) // a broadcast fixes the lane width
            swap_word(line, line + 1 + (line[1] == 'v'), opcodes, LENGTH(opcodes), random);
        if (strlen(line) != length || memcmp(line, start, length) != 0)
            return start;
    }
    *line = '\0';
    return NULL;
}

bool mutate_functions(const char *assembly, Random *random, Buffer *mutated, Mutation *mutations,
                      size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *label = strstr(assembly, "\nf");
        const char *end = label ? strstr(label, "\n.Lfunc_end") : NULL;
        if (!end)
            return false;
        const char *line = mutate_body(label + 1, end, random, &mutations[i]);
        if (!buffer_append(mutated, assembly, (line ? line : end) - assembly))
            return false;
        const char *rest = line ? strchr(line, '\n') : end;
        if (!buffer_print(mutated, "%s%.*s", mutations[i].line, (int)(end - rest), rest))
            return false;
        assembly = end;
    }
    return !strstr(assembly, "\nf") && buffer_print(mutated, "%s", assembly);
}
