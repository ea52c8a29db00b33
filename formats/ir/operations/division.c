// Integer quotients and remainders.
#include "formats/ir/reader.h"

#include "semantics/arithmetic/division.h"

Value translate_division(Reader *reader, LLVMOpcode opcode) {
    Terms *terms = reader->terms;
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    bool is_quotient = opcode == LLVMSDiv || opcode == LLVMUDiv;
    Value a = narrow(reader, operand(reader, 0)), b = operand(reader, 1);
    Value result = value_new(reader, a.type);
    for (unsigned lane = 0; lane < a.type.lanes; lane++) {
        Taint taint = taint_none(terms);
        Term x = bits_settle(reader->spec, a.piece[lane], &taint);
        Term y = bits_settle(reader->spec, b.piece[lane], &taint);
        Divided division = term_divide(terms, x, y, is_signed);
        // A divisor that is zero or poison, and a quotient that overflows, are undefined behaviour.
        spec_require(reader->spec, term_not(terms, term_or(terms, division.fails,
                                                           any_bit(terms, b.piece[lane].poison))));
        if (is_signed || !term_is(terms, b.piece[lane].undef, 0))
            doubt_if(reader, term_or(terms, taint.undecided, taint.poison),
                     "a division of undef or poison may be undefined");
        if (is_quotient && LLVMGetExact(reader->instruction))
            taint_poison_if(terms, &taint, any_bit(terms, division.remainder));
        result.piece[lane] = bits_result(
            terms, is_quotient ? division.quotient : division.remainder, taint, ONTO_NEVER);
    }
    return result;
}
