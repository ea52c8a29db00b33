// General-purpose bit tests, counts and fields, with BMI1 and BMI2.
#include "semantics/x86/scalar.h"

enum { KEEP, SET, RESET, COMPLEMENT };

// A register's offset into memory is signed, and may reach beyond the operand.
static Term bit_string_address(Scalar *s, Term offset) {
    Terms *terms = s->terms;
    const Instruction *instruction = s->instruction;
    Term address = machine_address(s->machine, instruction, &instruction->operands[0]);
    if (instruction->operands[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return address;
    Term bytes = term_ashr(terms, term_and(terms, offset, scalar_number(s, -(uint64_t)s->width)),
                           scalar_number(s, 3));
    address = term_add(terms, address, term_sign_extend(terms, bytes, 64));
    return term_zero_extend(
        terms, term_extract(terms, address, 0, instruction->decoded.address_width), 64);
}

static void bt(Scalar *s) {
    Terms *terms = s->terms;
    bool in_memory = s->instruction->operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY;
    Term offset = operand_get(s, 1), address = in_memory ? bit_string_address(s, offset) : NO_TERM;
    Term value = in_memory ? scalar_load(s, address, s->width) : operand_get(s, 0);
    Term position = term_and(terms, offset, scalar_number(s, s->width - 1));
    Term zero = machine_flag(s->machine, FLAG_ZERO);
    flags_undefine(s);
    flag_set(s, FLAG_ZERO, zero);
    flag_set(s, FLAG_CARRY, term_bit(terms, term_lshr(terms, value, position), 0));
    if (s->variant == KEEP)
        return;
    Term bit = term_shl(terms, scalar_number(s, 1), position);
    Term result = s->variant == RESET
                      ? term_and(terms, value, term_not(terms, bit))
                      : term_binary(terms, s->variant == SET ? TERM_OR : TERM_XOR, value, bit);
    if (in_memory)
        scalar_store(s, address, result);
    else
        operand_set(s, 0, result);
}

static void popcnt(Scalar *s) {
    Term value = operand_get(s, 1);
    flags_of_result(s, value);
    flag_clear(s, FLAG_SIGN);
    flag_clear(s, FLAG_PARITY);
    operand_set(s, 0, term_population(s->terms, value));
}

enum { FROM_BOTTOM, FROM_TOP };

static Term zeros_at_end(const Scalar *s, Term value) {
    return (s->variant == FROM_TOP ? term_leading_zeros : term_trailing_zeros)(s->terms, value);
}

static void tzcnt(Scalar *s) {
    Term value = operand_get(s, 1), count = zeros_at_end(s, value);
    flags_undefine(s);
    flag_set(s, FLAG_CARRY, term_is_zero(s->terms, value));
    flag_set(s, FLAG_ZERO, term_is_zero(s->terms, count));
    operand_set(s, 0, count);
}

// With no bit set the destination stays, but CPUs differ on clearing the half above 32 bits.
static void bsf(Scalar *s) {
    Terms *terms = s->terms;
    Term value = operand_get(s, 1), none = term_is_zero(terms, value),
         index = zeros_at_end(s, value);
    if (s->variant == FROM_TOP)
        index = term_sub(terms, scalar_number(s, s->width - 1), index);
    flags_undefine(s);
    flag_set(s, FLAG_ZERO, none);
    Term result = term_ite(terms, none, operand_get(s, 0), index);
    if (s->width != 32) {
        operand_set(s, 0, result);
        return;
    }
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64,
                                                           s->instruction->operands[0].reg.value);
    Term old = term_extract(terms, machine_get(s->machine, whole), 32, 32);
    Term above =
        term_ite(terms, term_and(terms, none, term_fresh(terms, 1)), old, scalar_number(s, 0));
    machine_set(s->machine, whole, term_concat(terms, above, result));
}

static void bmi_result(Scalar *s, Term result) {
    flags_of_result(s, result);
    flag_undefine(s, FLAG_PARITY);
    operand_set(s, 0, result);
}

static void andn(Scalar *s) {
    Term inverted = term_not(s->terms, operand_get(s, 1));
    bmi_result(s, term_and(s->terms, inverted, operand_get(s, 2)));
}

// The variant is the TermKind that joins the value with its predecessor.
static void blsr(Scalar *s) {
    Term value = operand_get(s, 1);
    bmi_result(s, term_binary(s->terms, s->variant, value,
                              term_sub(s->terms, value, scalar_number(s, 1))));
    flag_set(s, FLAG_CARRY, term_is_zero(s->terms, value));
}

static void blsi(Scalar *s) {
    Term value = operand_get(s, 1);
    bmi_result(s, term_and(s->terms, value, term_negate(s->terms, value)));
    flag_set(s, FLAG_CARRY, term_not(s->terms, term_is_zero(s->terms, value)));
}

static Term control_byte(Scalar *s, unsigned byte) {
    return term_zero_extend(s->terms, term_extract(s->terms, operand_get(s, 2), 8 * byte, 8),
                            s->width);
}

static Term lowest_bits(const Scalar *s, Term value, Term count) {
    return term_and(s->terms, value,
                    term_not(s->terms, term_shl(s->terms, scalar_number(s, UINT64_MAX), count)));
}

static void bextr(Scalar *s) {
    Term value = operand_get(s, 1), start = control_byte(s, 0), length = control_byte(s, 1);
    bmi_result(s, lowest_bits(s, term_lshr(s->terms, value, start), length));
    flag_undefine(s, FLAG_SIGN);
}

static void bzhi(Scalar *s) {
    Term value = operand_get(s, 1), count = control_byte(s, 0);
    bmi_result(s, lowest_bits(s, value, count));
    flag_set(s, FLAG_CARRY, term_ult(s->terms, scalar_number(s, s->width - 1), count));
}

static void pdep(Scalar *s) {
    Terms *terms = s->terms;
    Term rest = operand_get(s, 1), mask = operand_get(s, 2), bits[64];
    for (unsigned i = 0; i < s->width; i++) {
        Term selected = term_bit(terms, mask, i);
        bits[i] = term_and(terms, selected, term_bit(terms, rest, 0));
        rest = term_ite(terms, selected, term_lshr(terms, rest, scalar_number(s, 1)), rest);
    }
    operand_set(s, 0, term_of_bits(terms, bits, s->width));
}

static void pext(Scalar *s) {
    Terms *terms = s->terms;
    Term value = operand_get(s, 1), mask = operand_get(s, 2), result = scalar_number(s, 0);
    for (unsigned i = s->width; i-- > 0;) {
        Term longer = term_concat(terms, term_extract(terms, result, 0, s->width - 1),
                                  term_bit(terms, value, i));
        result = term_ite(terms, term_bit(terms, mask, i), longer, result);
    }
    operand_set(s, 0, result);
}

static const Definition rows[] = {
    {SCALAR(BT, bt), .variant = KEEP},
    {SCALAR(BTS, bt), .variant = SET},
    {SCALAR(BTR, bt), .variant = RESET},
    {SCALAR(BTC, bt), .variant = COMPLEMENT},
    {SCALAR(POPCNT, popcnt)},
    {SCALAR(TZCNT, tzcnt), .variant = FROM_BOTTOM},
    {SCALAR(LZCNT, tzcnt), .variant = FROM_TOP},
    {SCALAR(BSF, bsf), .variant = FROM_BOTTOM},
    {SCALAR(BSR, bsf), .variant = FROM_TOP},
    {SCALAR(ANDN, andn)},
    {SCALAR(BLSR, blsr), .variant = TERM_AND},
    {SCALAR(BLSMSK, blsr), .variant = TERM_XOR},
    {SCALAR(BLSI, blsi)},
    {SCALAR(BEXTR, bextr)},
    {SCALAR(BZHI, bzhi)},
    {SCALAR(PDEP, pdep)},
    {SCALAR(PEXT, pext)},
};

FAMILY(scalar_bits_family, "scalar bits", rows);
