// The prelude's sorts, its functions on masks, and shufflevector, written out from templates.
//
// In a template:
//     $T $V $E   the type, its bits, and the bits of an element
//     $N $M      the lane count, and the bits of a mask
//     $L $H $P   the bits of a lane number, the highest of them, and those that pad it to an index
//     [...]      repeats for each lane, from the top down
//     {...}      is the case of each lane in a choice by the lane number `i`
//     $I $R $X   in those two: the lane, the range of its bits, and that of its index in a mask
#include "solver/rules/prelude_parts.h"

#include "support/array.h"
#include "support/buffer.h"

#include <string.h>

typedef enum { ONCE, EACH_COUNT, EACH_TYPE } TemplateScope;

typedef struct {
    TemplateScope scope;
    const char *name;
    const char *head; // parameters and result, or NULL for a sort
    const char *body;
} Template;

static const Template templates[] = {
    {ONCE, "Imm8", NULL, "(_ BitVec 8)"},
    {ONCE, "Index", NULL, "(_ BitVec 8)"},
    {ONCE, "undef", "() Index", "#xff"},
    {ONCE, "zeroed", "() Index", "#xfe"},
    {EACH_COUNT, "Lane.$N", NULL, "(_ BitVec $L)"},
    {EACH_COUNT, "Bits.$N", NULL, "(_ BitVec $N)"},
    {EACH_COUNT, "Mask.$N", NULL, "(_ BitVec $M)"},
    {EACH_COUNT, "bit.$N", "((bits Bits.$N) (i Lane.$N)) Bool",
     "{(= ((_ extract $I $I) bits) #b1)}"},
    {EACH_COUNT, "at.$N", "((m Mask.$N) (i Lane.$N)) Index", "{((_ extract $R) m)}"},
    {EACH_COUNT, "first.$N", "((i Lane.$N)) Index", "(concat (_ bv0 $P) i)"},
    {EACH_COUNT, "second.$N", "((i Lane.$N)) Index", "(concat (_ bv1 $P) i)"},
    {EACH_COUNT, "position.$N", "((x Index)) Lane.$N", "((_ extract $H 0) x)"},
    {EACH_COUNT, "from-first.$N", "((x Index)) Bool", "(= ((_ extract 7 $L) x) (_ bv0 $P))"},
    {EACH_COUNT, "from-second.$N", "((x Index)) Bool", "(= ((_ extract 7 $L) x) (_ bv1 $P))"},
    {EACH_COUNT, "valid.$N", "((m Mask.$N)) Bool",
     "(and[ (let ((x ((_ extract $R) m))) (or (from-first.$N x) (from-second.$N x) (= x "
     "undef)))])"},
    {EACH_COUNT, "valid-or-zeroed.$N", "((m Mask.$N)) Bool",
     "(and[ (let ((x ((_ extract $R) m))) "
     "(or (from-first.$N x) (from-second.$N x) (= x undef) (= x zeroed)))])"},
    {EACH_TYPE, "$T", NULL, "(_ BitVec $V)"},
    {EACH_TYPE, "zeros.$T", "() $T", "(_ bv0 $V)"},
    {EACH_TYPE, "ones.$T", "() $T", "(bvnot (_ bv0 $V))"},
    {EACH_TYPE, "lane.$T", "((v $T) (i Lane.$N)) (_ BitVec $E)", "{((_ extract $R) v)}"},
    {EACH_TYPE, "pick.$T", "((a $T) (b $T) (x Index) (junk (_ BitVec $E))) (_ BitVec $E)",
     "(ite (from-first.$N x) (lane.$T a (position.$N x)) "
     "(ite (from-second.$N x) (lane.$T b (position.$N x)) (ite (= x zeroed) (_ bv0 $E) junk)))"},
    {EACH_TYPE, "shufflevector.$T", "((a $T) (b $T) (m Mask.$N) (junk $T)) $T",
     "(concat[ (pick.$T a b ((_ extract $X) m) ((_ extract $R) junk))])"},
    {EACH_TYPE, "implements.$T", "((code $T) (a $T) (b $T) (m Mask.$N)) Bool",
     "(and (valid-or-zeroed.$N m)[ (let ((y ((_ extract $R) code))) "
     "(= y (pick.$T a b ((_ extract $X) m) y)))])"},
};

typedef struct {
    unsigned lanes, lane_bits;
    const char *element; // "f" or "i"
    unsigned lane;
} TemplateSetting;

static bool expand(Buffer *out, const char *text, size_t length, TemplateSetting setting);

static bool substitute(Buffer *out, char letter, TemplateSetting s) {
    unsigned log = (unsigned)__builtin_ctz(s.lanes);
    if (letter == 'T')
        return buffer_print(out, "v%u%s%u", s.lanes, s.element, s.lane_bits);
    if (letter == 'R' || letter == 'X') {
        unsigned bits = letter == 'R' ? s.lane_bits : 8;
        return buffer_print(out, "%u %u", bits * (s.lane + 1) - 1, bits * s.lane);
    }
    static const char letters[] = "NEVLHPMI";
    unsigned value[] = {s.lanes, s.lane_bits, s.lanes * s.lane_bits, log,
                        log - 1, 8 - log,     8 * s.lanes,           s.lane};
    return buffer_print(out, "%u", value[strchr(letters, letter) - letters]);
}

// A choice among the 2^bits lanes from setting.lane up.
static bool choose(Buffer *out, const char *text, size_t length, TemplateSetting setting,
                   unsigned bits) {
    if (bits-- == 0)
        return expand(out, text, length, setting);
    TemplateSetting upper = setting;
    upper.lane += 1U << bits;
    return buffer_print(out, "(ite (= ((_ extract %u %u) i) #b1) ", bits, bits) &&
           choose(out, text, length, upper, bits) && buffer_print(out, " ") &&
           choose(out, text, length, setting, bits) && buffer_print(out, ")");
}

static bool repeat(Buffer *out, const char *text, size_t length, TemplateSetting setting) {
    for (setting.lane = setting.lanes; setting.lane-- > 0;)
        if (!expand(out, text, length, setting))
            return false;
    return true;
}

static bool expand(Buffer *out, const char *text, size_t length, TemplateSetting setting) {
    bool ok = true;
    for (size_t i = 0; ok && i < length; i++) {
        if (text[i] == '[' || text[i] == '{') {
            size_t inner = strcspn(text + i + 1, "]}");
            ok = text[i] == '[' ? repeat(out, text + i + 1, inner, setting)
                                : choose(out, text + i + 1, inner, setting,
                                         (unsigned)__builtin_ctz(setting.lanes));
            i += inner + 1;
        } else {
            ok = text[i] == '$' ? substitute(out, text[++i], setting)
                                : buffer_append(out, text + i, 1);
        }
    }
    return ok;
}

static bool expand_all(Buffer *out, const char *text, TemplateSetting setting) {
    return buffer_append(out, "", 0) && expand(out, text, strlen(text), setting);
}

static bool visit_template(const Template *template, TemplateSetting setting, const char *stem,
                           const PreludeVisitor *visitor) {
    Buffer name = {0}, signature = {0}, definition = {0};
    bool ok = expand_all(&name, template->name, setting) || FAIL_OUT_OF_MEMORY(visitor->error);
    size_t length = ok ? strcspn(name.data, ".") : 0;
    if (ok && (!stem || (strlen(stem) == length && strncmp(stem, name.data, length) == 0)) &&
        visitor->wants(visitor->context, name.data)) {
        ok = buffer_print(&signature, "%s ", name.data) &&
             expand_all(&signature, template->head ? template->head : template->body, setting) &&
             (template->head ? buffer_print(&definition, "(define-fun %s ", signature.data)
                             : buffer_print(&definition, "(define-sort %s () ", name.data)) &&
             expand_all(&definition, template->body, setting) && buffer_print(&definition, ")");
        ok = ok ? visitor->visit(visitor->context, name.data, signature.data, definition.data)
                : FAIL_OUT_OF_MEMORY(visitor->error);
    }
    buffer_free(&name);
    buffer_free(&signature);
    buffer_free(&definition);
    return ok;
}

static bool visit_instances(const Template *template, const char *stem,
                            const PreludeVisitor *visitor) {
    static const TemplateSetting elements[] = {{0, 8, "i", 0},  {0, 16, "i", 0}, {0, 32, "i", 0},
                                               {0, 64, "i", 0}, {0, 16, "f", 0}, {0, 32, "f", 0},
                                               {0, 64, "f", 0}};
    if (template->scope == ONCE)
        return visit_template(template, elements[0], stem, visitor);
    for (size_t i = 0; i < (template->scope == EACH_TYPE ? LENGTH(elements) : 1); i++) {
        TemplateSetting setting = elements[i];
        setting.lanes = template->scope == EACH_TYPE ? 128 / setting.lane_bits : 2;
        for (; setting.lanes * setting.lane_bits <= 512; setting.lanes *= 2)
            if (!visit_template(template, setting, stem, visitor))
                return false;
    }
    return true;
}

bool prelude_visit_vocabulary(const char *stem, const PreludeVisitor *visitor) {
    for (size_t i = 0; i < LENGTH(templates); i++) {
        char initial = templates[i].name[0];
        if (stem && stem[0] != (initial == '$' ? 'v' : initial))
            continue;
        if (!visit_instances(&templates[i], stem, visitor))
            return false;
    }
    return true;
}
