// Changes one line of each function, nearly always so that it still assembles.
//
// MUTATE_DATA leaves addresses and access sizes alone: the prover refutes a stray access that a
// processor, which guards whole pages, would let pass.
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

static const char *const conditions[] = {"e ne l le g ge b be a ae s ns nb na"};

static const char *const scalar_opcodes[] = {
    "addl subl",     "addq subq",         "addb subb",      "incl decl",      "incq decq",
    "cmpl testl",    "cmpq testq",        "shrl sarl sall", "shrq sarq salq", "shlq shrq",
    "andl orl xorl", "andq orq",          "movzbl movsbl",  "movzwl movswl",  "notl negl",
    "notb negb",     "paddb psubb pavgb", "paddd psubd",    "paddw psubw",    "pminsw pmaxsw",
    "pminub pmaxub",
};

static const char *const all_generals[] = {"eax ecx edx ebx esi edi r8d r9d r10d",
                                           "rax rcx rdx rbx rsi rdi r8 r9 r10",
                                           "al dl sil dil r8b r9b"};

static const char *const library[] = {"memcpy memmove"};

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
        const char *members[16];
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
    if (!start || !strchr("-0123456789", start[1]))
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

static void change_data(char *line, Random *random) {
    unsigned kind = random_below(random, 5);
    if (kind < 2)
        change_immediate(line, random);
    else if (kind < 3)
        change_register(line, random);
    else if (!strstr(line, "{1to")) // a broadcast fixes the lane width
        swap_word(line, line + 1 + (line[1] == 'v'), opcodes, LENGTH(opcodes), random);
}

static void change_saved(char *line, Random *random) {
    static const char *const saved[] = {
        "eax ebx esi edi", "ecx ebx esi", "rax rsi rdi", "xmm1 xmm5 xmm6 xmm7",
        "xmm0 xmm6",       "ymm1 ymm6",   "zmm1 zmm6"};
    char *name = strrchr(line, '%');
    if (!strncmp(line, "\tret", 4) && random_below(random, 4) == 0)
        snprintf(line, SIZE, "\tret $4");
    else if (name && name[-1] == ' ' && random_below(random, 4) == 0)
        swap_word(line, name + 1, saved, LENGTH(saved), random);
    else
        change_data(line, random);
}

// The number may be absent, and so 0.
static void nudge_number(char *line, char *start, bool may_be_negative, Random *random) {
    static const int distances[] = {1, 1, 1, 2, 4, 8, 16, 32};
    char *end, text[32];
    long long value = strtoll(start, &end, 10),
              distance = distances[random_below(random, LENGTH(distances))];
    bool lowers = value >= 96 || (random_below(random, 2) && value > -96 &&
                                  (may_be_negative || value >= distance));
    splice(line, start, end - start, text,
           snprintf(text, sizeof text, "%lld", lowers ? value - distance : value + distance));
}

static void change_offset(char *line, Random *random) {
    char *start = strchr(line, '('), *scale = strchr(line, ')');
    if (!start || strstr(line, "%rip"))
        return;
    if (strchr("1248", scale[-1]) && scale[-2] == ',' && random_below(random, 3) == 0) {
        scale[-1] = "1248"[random_below(random, 4)];
        return;
    }
    while (strchr("-0123456789", start[-1]))
        start--;
    if (strchr("\t *", start[-1]))
        nudge_number(line, start, true, random);
}

// A jump, or an entry of a table, gets another of the function's labels.
static void change_target(char *line, const char *body, const char *end, Random *random) {
    char *own = strstr(line, "\t.L");
    const char *other = strstr(body + random_below(random, end - body), "\n.L");
    if (!own || !other || other >= end || (line[1] != 'j' && line[1] != '.'))
        return;
    size_t length = strcspn(++other, ":\n");
    bool is_code = other[length] == ':' &&
                   (other[2] == 'B' || (other[2] >= '0' && other[2] <= '9')) &&
                   strncmp(other + length, ":\n\t.long", 8) != 0 &&
                   strncmp(other + length, ":\n\t.quad", 8) != 0;
    if (is_code)
        splice(line, own + 1, strcspn(own + 1, "- \t"), other, length);
}

static void change_control(char *line, const char *body, const char *end, Random *random) {
    unsigned kind = random_below(random, 16);
    char *immediate = strchr(line, '$'), *callee = strstr(line, "mem");
    char *name = strchr(line + random_below(random, strlen(line)), '%');
    size_t stem = line[1] == 'j'                ? 1
                  : !strncmp(line, "\tset", 4)  ? 3
                  : !strncmp(line, "\tcmov", 5) ? 4
                                                : 0;
    if (line[1] == '.' || (line[1] == 'j' && kind < 4))
        change_target(line, body, end, random);
    else if (kind == 15)
        snprintf(line, SIZE, "\tnop");
    else if (stem)
        swap_word(line, line + 1 + stem, conditions, LENGTH(conditions), random);
    else if (callee)
        swap_word(line, callee, library, LENGTH(library), random);
    else if (kind < 5 && immediate && immediate[1] != '.')
        nudge_number(line, immediate + 1, line[1] == 'c' || line[1] == 'a', random);
    else if (kind >= 5 && kind < 9)
        change_offset(line, random);
    else if (kind >= 9 && kind < 11 && name && !strstr(line, "h,") && !strstr(line, "\trep"))
        swap_word(line, name + 1, all_generals, LENGTH(all_generals), random);
    else if (kind == 11)
        swap_word(line, line + 1 + (line[1] == 'v'), scalar_opcodes, LENGTH(scalar_opcodes),
                  random);
    else if (kind > 11 && strstr(line, "mm"))
        change_data(line, random);
}

// Returns the line that `mutation` replaces, or NULL.
static const char *mutate_body(const char *body, const char *end, MutationReach reach,
                               Random *random, Mutation *mutation) {
    char *line = mutation->line;
    for (unsigned attempt = 0; attempt < ATTEMPTS; attempt++) {
        const char *start = body + random_below(random, end - body);
        while (start[-1] != '\n')
            start--;
        snprintf(line, SIZE, "%.*s", (int)strcspn(start, "#\n"), start);
        size_t kept = strlen(line);
        bool is_entry = !strncmp(line, "\t.long\t.L", 9) || !strncmp(line, "\t.quad\t.L", 9);
        if (line[0] != '\t' || kept < 2 || (line[1] == '.' && !is_entry) ||
            (reach != MUTATE_CONTROL && (strstr(line, ", %rsp") || strstr(line, ", %esp"))))
            continue;
        if (reach == MUTATE_DATA)
            change_data(line, random);
        else if (reach == MUTATE_SAVED)
            change_saved(line, random);
        else
            change_control(line, body, end, random);
        if (strlen(line) != kept || memcmp(line, start, kept) != 0)
            return start;
    }
    *line = '\0';
    return NULL;
}

bool mutate_functions(const char *assembly, MutationReach reach, Random *random, Buffer *mutated,
                      Mutation *mutations, size_t count) {
    const char *counted = assembly;
    unsigned number = 1;
    for (size_t i = 0; i < count; i++) {
        const char *label = strstr(assembly, "\nf");
        const char *end = label ? strstr(label, "\n\t.size\tf") : NULL;
        if (!end)
            return false;
        Mutation *mutation = &mutations[i];
        const char *line = mutate_body(label + 1, end, reach, random, mutation);
        for (; line && counted < line; counted++)
            number += *counted == '\n';
        mutation->number = number;
        snprintf(mutation->function, sizeof mutation->function, "%.*s",
                 (int)strcspn(label + 1, ":"), label + 1);
        if (!buffer_append(mutated, assembly, (line ? line : end) - assembly))
            return false;
        const char *rest = line ? strchr(line, '\n') : end;
        if (!buffer_print(mutated, "%s%.*s", mutation->line, (int)(end - rest), rest))
            return false;
        assembly = end;
    }
    return !strstr(assembly, "\nf") && buffer_print(mutated, "%s", assembly);
}

unsigned mutation_setting(const char *name, unsigned otherwise) {
    const char *text = getenv(name);
    return text ? strtoul(text, NULL, 10) : otherwise;
}
