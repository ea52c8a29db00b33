// General-purpose moves, conditional ones too, the stack, and instructions that do next to nothing.
#include "semantics/x86/scalar.h"

enum { UNSIGNED, SIGNED };

static void mov(Scalar *s) {
    operand_set(s, 0, term_extend(s->terms, operand_get(s, 1), s->variant == SIGNED, s->width));
}

static void cwd(Scalar *s) {
    operand_set(s, 0, term_spread(s->terms, term_sign(s->terms, operand_get(s, 1)), s->width));
}

// Memory is operand 0, so it is written while its address still holds.
static void xchg(Scalar *s) {
    Term first = operand_get(s, 0), second = operand_get(s, 1);
    operand_set(s, 0, second);
    operand_set(s, 1, first);
}

static void bswap(Scalar *s) {
    operand_set(s, 0,
                s->width == 16 ? term_fresh(s->terms, 16)
                               : term_reverse_bytes(s->terms, operand_get(s, 0)));
}

static void movbe(Scalar *s) {
    operand_set(s, 0, term_reverse_bytes(s->terms, operand_get(s, 1)));
}

static void lea(Scalar *s) {
    Term address = machine_address(s->machine, s->instruction, &s->instruction->operands[1]);
    operand_set(s, 0, term_extract(s->terms, address, 0, s->width));
}

static void setcc(Scalar *s) {
    operand_set(s, 0, term_zero_extend(s->terms, scalar_condition(s), 8));
}

static void cmovcc(Scalar *s) {
    Term old = operand_get(s, 0), source = operand_get(s, 1);
    operand_set(s, 0, term_ite(s->terms, scalar_condition(s), source, old));
}

static void push(Scalar *s) {
    scalar_push(s, operand_get(s, 0));
}

static void pop(Scalar *s) {
    operand_set(s, 0, scalar_pop(s));
}

static void leave(Scalar *s) {
    ZydisRegister frame = scalar_stack_register(s, ZYDIS_REGISTER_RBP - ZYDIS_REGISTER_RAX);
    machine_set(s->machine, ZYDIS_REGISTER_RSP, machine_get(s->machine, frame));
    machine_set(s->machine, frame, scalar_pop(s));
}

static void nop(Scalar *s) {
    (void)s;
}

// The variant is how many bytes of each register stay. Registers from 16 up are not touched, nor
// from 8 up in 32-bit mode.
static void vzero(Scalar *s) {
    Term zero = term_constant(s->terms, 8, 0);
    for (unsigned number = 0; number < s->instruction->decoded.stack_width / 4U; number++)
        for (unsigned i = s->variant; i < VECTOR_MAX_BYTES; i++)
            s->machine->vector[number][i] = zero;
}

// clang-format off
#define CONDITIONAL(code) {SCALAR(SET##code, setcc)}, {SCALAR(CMOV##code, cmovcc)}
// clang-format on

static const Definition rows[] = {
    {SCALAR(MOV, mov), .role = ROLE_LOAD},
    {SCALAR(MOVNTI, mov)},
    {SCALAR(MOVZX, mov), .role = ROLE_LOAD},
    {SCALAR(MOVSX, mov), .variant = SIGNED, .role = ROLE_LOAD},
    {SCALAR(MOVSXD, mov), .variant = SIGNED, .role = ROLE_LOAD},
    {SCALAR(CBW, mov), .variant = SIGNED},
    {SCALAR(CWDE, mov), .variant = SIGNED},
    {SCALAR(CDQE, mov), .variant = SIGNED},
    {SCALAR(CWD, cwd)},
    {SCALAR(CDQ, cwd)},
    {SCALAR(CQO, cwd)},
    {SCALAR(XCHG, xchg)},
    {SCALAR(BSWAP, bswap)},
    {SCALAR(MOVBE, movbe), .role = ROLE_LOAD},
    {SCALAR(LEA, lea)},
    CONDITIONAL(O),
    CONDITIONAL(NO),
    CONDITIONAL(B),
    CONDITIONAL(NB),
    CONDITIONAL(Z),
    CONDITIONAL(NZ),
    CONDITIONAL(BE),
    CONDITIONAL(NBE),
    CONDITIONAL(S),
    CONDITIONAL(NS),
    CONDITIONAL(P),
    CONDITIONAL(NP),
    CONDITIONAL(L),
    CONDITIONAL(NL),
    CONDITIONAL(LE),
    CONDITIONAL(NLE),
    {SCALAR(PUSH, push)},
    {SCALAR(POP, pop)},
    {SCALAR(LEAVE, leave)},
    {SCALAR(NOP, nop), .role = ROLE_FREE},
    {SCALAR(ENDBR64, nop), .role = ROLE_FREE},
    {SCALAR(ENDBR32, nop), .role = ROLE_FREE},
    {SCALAR(PREFETCHT0, nop)},
    {SCALAR(PREFETCHT1, nop)},
    {SCALAR(PREFETCHT2, nop)},
    {SCALAR(PREFETCHNTA, nop)},
    {SCALAR(VZEROUPPER, vzero), .variant = 16, .role = ROLE_FREE},
    {SCALAR(VZEROALL, vzero)},
};

FAMILY(scalar_move_family, "scalar move", rows);
