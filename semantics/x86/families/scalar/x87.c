// The x87 stack, as far as moving floats and doubles through it and converting integers needs.
//
// None of these instructions computes with a register, so it is kept as what storing it gives in
// either format. Loading quiets a signalling NaN.
#include "semantics/arithmetic/float_functions.h"
#include "semantics/x86/scalar.h"

#include <string.h>

enum { KEEPS, POPS };

static bool is_in_memory(const Scalar *s) {
    return s->instruction->operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY;
}

static unsigned named_register(const Scalar *s) {
    return s->instruction->decoded.raw.modrm.rm;
}

// Needs `used` registers to be full and `added` more to be free. A stack fault gives a NaN, which
// no compiler relies on.
static bool change_depth(Scalar *s, unsigned used, int added) {
    uint64_t depth;
    if (!term_value(s->terms, machine_x87_depth(s->machine), &depth) || depth < used ||
        (int)depth + added > X87_REGISTERS) {
        s->failed = !FAIL(s->error, ERROR_UNSUPPORTED,
                          "the x87 stack may overflow or underflow, which is not modelled");
        return false;
    }
    s->machine->x87_depth = term_constant(s->terms, 8, depth + (uint64_t)added);
    machine_forget_mmx(s->machine);
    return true;
}

static void push(Scalar *s, unsigned used, X87Value value) {
    X87Value *stack = s->machine->x87;
    if (s->failed || !change_depth(s, used, 1))
        return;
    memmove(stack + 1, stack, (X87_REGISTERS - 1) * sizeof *stack);
    stack[0] = value;
}

static X87Value loaded(Terms *terms, Term bits) {
    Term quiet = float_quiet(terms, bits);
    if (term_width(terms, bits) == 32)
        return (X87Value){quiet, float_convert(terms, bits, 64, ROUND_NEAREST)};
    return (X87Value){float_convert(terms, bits, 32, ROUND_NEAREST), quiet};
}

static void fld(Scalar *s) {
    if (is_in_memory(s))
        push(s, 0, loaded(s->terms, operand_get(s, 0)));
    else
        push(s, named_register(s) + 1, s->machine->x87[named_register(s)]);
}

// A register holds any integer exactly, so only the store rounds.
static void fild(Scalar *s) {
    Term integer = operand_get(s, 0);
    push(s, 0,
         (X87Value){float_from_integer(s->terms, integer, true, 32),
                    float_from_integer(s->terms, integer, true, 64)});
}

static void emms(Scalar *s) {
    s->machine->x87_depth = term_constant(s->terms, 8, 0);
    memset(s->machine->x87, 0, sizeof s->machine->x87);
}

// The variant is the constant as a float.
static void fld_constant(Scalar *s) {
    push(s, 0, loaded(s->terms, term_constant(s->terms, 32, s->variant)));
}

static void fst(Scalar *s) {
    X87Value *stack = s->machine->x87;
    if (!change_depth(s, is_in_memory(s) ? 1 : named_register(s) + 1, s->variant == POPS ? -1 : 0))
        return;
    if (is_in_memory(s))
        operand_set(s, 0, s->width == 32 ? stack[0].as_float : stack[0].as_double);
    else
        stack[named_register(s)] = stack[0];
    if (s->variant == POPS) {
        memmove(stack, stack + 1, (X87_REGISTERS - 1) * sizeof *stack);
        stack[X87_REGISTERS - 1] = (X87Value){NO_TERM, NO_TERM};
    }
}

static void fxch(Scalar *s) {
    X87Value *stack = s->machine->x87, top = stack[0];
    if (!change_depth(s, named_register(s) + 1, 0))
        return;
    stack[0] = stack[named_register(s)];
    stack[named_register(s)] = top;
}

static const Definition rows[] = {
    {SCALAR(FLD, fld), .role = ROLE_LOAD},
    {SCALAR(FILD, fild)},
    {SCALAR(FLDZ, fld_constant)},
    {SCALAR(FLD1, fld_constant), .variant = 0x3F800000},
    {SCALAR(FST, fst), .variant = KEEPS},
    {SCALAR(FSTP, fst), .variant = POPS},
    {SCALAR(FXCH, fxch)},
    {SCALAR(EMMS, emms)},
};

FAMILY(x87_family, "x87 move", rows);
