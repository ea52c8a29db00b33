// Lets each use of a value choose its undef bits anew, until `freeze` fixes them.
#include "formats/ir/reader.h"

// Past this, uses share their choices. That only allows less, in bits that are undecided anyway.
enum { MAX_RENEWED_CHOICES = 4096 };

Term fixed_choice(Reader *reader, unsigned width) {
    Term choice = spec_choice(reader->spec, width);
    term_map_set(&reader->fixed, choice, 1);
    if (reader->fixed.failed)
        refuse_for_memory(reader);
    return choice;
}

typedef struct {
    Reader *reader;
    bool fix;
} Renewal;

static Term renew_choice(void *context, Term original, Term rewritten) {
    const Renewal *renewal = context;
    Reader *reader = renewal->reader;
    if (role_of(reader->terms, original, NULL) != ROLE_CHOICE ||
        term_map_get(&reader->fixed, original))
        return rewritten;
    unsigned width = term_width(reader->terms, original);
    return renewal->fix ? fixed_choice(reader, width) : spec_choice(reader->spec, width);
}

static Value renew(Reader *reader, Value value, bool fix) {
    Terms *terms = reader->terms;
    Value result = value_copy(reader, value);
    Renewal renewal = {reader, fix};
    term_map_clear(&reader->rewritten);
    for (unsigned i = 0; i < value_pieces(value.type); i++) {
        Bits *bits = &result.piece[i];
        Term *fields[] = {&bits->value, &bits->undef, &bits->poison, &bits->undecided};
        for (size_t field = 0; field < LENGTH(fields); field++)
            *fields[field] =
                term_rewrite(terms, *fields[field], &reader->rewritten, renew_choice, &renewal);
    }
    if (reader->rewritten.failed)
        refuse_for_memory(reader);
    return result;
}

static bool may_have_choices(const Reader *reader, Value value) {
    for (unsigned i = 0; reader->spec->choices.count > 0 && i < value_pieces(value.type); i++)
        if (!term_is(reader->terms, value.piece[i].undecided, 0))
            return true;
    return false;
}

Value choose_anew(Reader *reader, Value value) {
    if (reader->spec->choices.count > MAX_RENEWED_CHOICES || !may_have_choices(reader, value))
        return value;
    return renew(reader, value, false);
}

Value translate_freeze(Reader *reader) {
    Terms *terms = reader->terms;
    Value source = operand(reader, 0);
    Value result =
        may_have_choices(reader, source) ? renew(reader, source, true) : value_copy(reader, source);
    for (unsigned i = 0; i < value_pieces(result.type); i++) {
        Bits loose = result.piece[i];
        Term free_bits = term_or(terms, loose.undef, loose.poison), value = loose.value;
        if (!term_is(terms, free_bits, 0))
            value =
                bits_merge(terms, free_bits, fixed_choice(reader, term_width(terms, value)), value);
        result.piece[i] = bits_plain(terms, value);
        result.piece[i].undecided = loose.undecided;
    }
    return result;
}
