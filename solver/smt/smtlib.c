// Writes terms as SMT-LIB text.
#include "solver/smt/smtlib.h"

#include "semantics/term/rewrite.h"

#include <inttypes.h>

typedef struct {
    FILE *out;
    const Terms *terms;
    SmtlibNamer *namer;
    const void *context;
    TermMap uses;
    ARRAY(TermNode) functions; // those declared so far
    size_t open_lets;
    bool failed;
} SmtWriter;

static void write_name(const SmtWriter *writer, TermNode node) {
    if (writer->namer)
        writer->namer(writer->out, node, writer->context);
    else
        fprintf(writer->out, "%c%" PRIx64 "_%u", node.kind == TERM_APPLY ? 'f' : 'v', node.value,
                node.width);
}

// Binding all deep terms keeps the recursion below shallow.
static bool is_bound(const SmtWriter *writer, Term term) {
    enum { MAX_INLINE_DEPTH = 64 };
    uint32_t depth = term_node(writer->terms, term).depth, uses = term_map_get(&writer->uses, term);
    return depth > 0 && uses > (depth <= MAX_INLINE_DEPTH);
}

static void write_node(const SmtWriter *writer, TermNode node);

static void write_argument(const SmtWriter *writer, Term term) {
    fputc(' ', writer->out);
    if (is_bound(writer, term))
        fprintf(writer->out, "t%" PRIu32, term);
    else
        write_node(writer, term_node(writer->terms, term));
}

static void write_node(const SmtWriter *writer, TermNode node) {
    static const char *const opening[] = {
        [TERM_APPLY] = "(",        [TERM_CONCAT] = "(concat", [TERM_ITE] = "(ite (= #b1",
        [TERM_NOT] = "(bvnot",     [TERM_AND] = "(bvand",     [TERM_OR] = "(bvor",
        [TERM_XOR] = "(bvxor",     [TERM_ADD] = "(bvadd",     [TERM_SUB] = "(bvsub",
        [TERM_MUL] = "(bvmul",     [TERM_SHL] = "(bvshl",     [TERM_LSHR] = "(bvlshr",
        [TERM_ASHR] = "(bvashr",   [TERM_EQ] = "(ite (=",     [TERM_ULT] = "(ite (bvult",
        [TERM_SLT] = "(ite (bvslt"};
    FILE *out = writer->out;
    if (node.kind == TERM_CONSTANT) {
        fprintf(out, "(_ bv%" PRIu64 " %u)", node.value, node.width);
        return;
    }
    if (node.kind == TERM_EXTRACT)
        fprintf(out, "((_ extract %" PRIu64 " %" PRIu64 ")", node.value + node.width - 1,
                node.value);
    else if (node.kind != TERM_VARIABLE)
        fputs(opening[node.kind], out);
    if (node.kind == TERM_VARIABLE || node.kind == TERM_APPLY)
        write_name(writer, node);
    for (unsigned i = 0; i < 3 && node.argument[i] != NO_TERM; i++) {
        write_argument(writer, node.argument[i]);
        if (node.kind == TERM_ITE && i == 0)
            fputc(')', out);
    }
    if (node.kind != TERM_VARIABLE)
        fputs(node.kind >= TERM_EQ ? ") #b1 #b0)" : ")", out);
}

static void count_uses(void *context, Term term, TermNode node) {
    (void)term;
    TermMap *uses = &((SmtWriter *)context)->uses;
    for (unsigned i = 0; i < 3 && node.argument[i] != NO_TERM; i++)
        term_map_set(uses, node.argument[i], term_map_get(uses, node.argument[i]) + 1);
}

static void write_let(void *context, Term term, TermNode node) {
    SmtWriter *writer = context;
    if (!is_bound(writer, term))
        return;
    fprintf(writer->out, "(let ((t%" PRIu32 " ", term);
    write_node(writer, node);
    fputs("))\n", writer->out);
    writer->open_lets++;
}

static void walk(SmtWriter *writer, Term term, Visitor *visit) {
    TermMap seen = {0};
    term_visit(writer->terms, term, &seen, visit, writer);
    writer->failed |= seen.failed || writer->uses.failed;
    term_map_free(&seen);
}

bool smtlib_write_term(FILE *out, const Terms *terms, Term term, SmtlibNamer *namer,
                       const void *context) {
    SmtWriter writer = {.out = out, .terms = terms, .namer = namer, .context = context};
    walk(&writer, term, count_uses);
    if (!writer.failed) {
        walk(&writer, term, write_let);
        write_node(&writer, term_node(terms, term));
    }
    while (writer.open_lets-- > 0)
        fputc(')', out);
    term_map_free(&writer.uses);
    return !writer.failed;
}

static void declare(void *context, Term term, TermNode node) {
    (void)term;
    SmtWriter *writer = context;
    if (node.kind == TERM_APPLY) {
        for (size_t i = 0; i < writer->functions.count; i++)
            if (writer->functions.items[i].value == node.value)
                return;
        writer->failed |= !ARRAY_PUSH(&writer->functions, node);
    } else if (node.kind != TERM_VARIABLE) {
        return;
    }
    fputs("(declare-fun ", writer->out);
    write_name(writer, node);
    fputs(" (", writer->out);
    for (unsigned i = 0; i < 3 && node.argument[i] != NO_TERM; i++)
        fprintf(writer->out, "%s(_ BitVec %u)", i ? " " : "",
                term_width(writer->terms, node.argument[i]));
    fprintf(writer->out, ") (_ BitVec %u))\n", node.width);
}

bool smtlib_write_declarations(FILE *out, const Terms *terms, Term term, SmtlibNamer *namer,
                               const void *context) {
    SmtWriter writer = {.out = out, .terms = terms, .namer = namer, .context = context};
    walk(&writer, term, declare);
    free(writer.functions.items);
    return !writer.failed;
}
