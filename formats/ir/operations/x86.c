// Translates an x86 intrinsic by applying its instruction's own definition.
//
// To see where the undef or poison bits of data go, the definition runs again on those masks, under
// the same controls. What differs from a run on zeros came from the data.
#include "formats/ir/operations/x86.h"

#include "formats/ir/reader.h"
#include "semantics/arithmetic/float_functions.h"
#include "semantics/x86/instruction.h"
#include "semantics/x86/machine.h"
#include "support/text.h"

#include <string.h>

enum { MAX_OPERANDS = 4, TEXT_PER_OPERAND = 3, CURRENT_ROUNDING = 4, NO_EXCEPTIONS = 8 };

typedef enum { PLANE_VALUE, PLANE_UNDEF, PLANE_POISON, PLANE_UNDECIDED, PLANE_ZERO } BytePlane;

typedef struct {
    Use use;
    unsigned slot;
    Value value;
    Value bytes; // settled, unless it is data
} IntrinsicOperand;

typedef struct {
    Reader *reader;
    const X86Intrinsic *intrinsic;
    const Definition *definition;
    ValueType type;
    IntrinsicOperand operands[MAX_OPERANDS];
    unsigned count;
    bool is_mmx;
} Call;

static bool is_data(Use use) {
    return use == USE_DATA || use == USE_UNDER;
}

static Vector operand_plane(Terms *terms, const IntrinsicOperand *source, BytePlane plane) {
    unsigned size = source->bytes.type.lanes;
    Vector vector = vector_zero(terms, MAXIMUM(size, 16));
    for (unsigned i = 0; i < size; i++) {
        Bits bits = source->bytes.piece[i];
        const Term planes[] = {bits.value, bits.undef, bits.poison, bits.undecided, vector.byte[i]};
        vector.byte[i] = planes[is_data(source->use) ? plane : PLANE_VALUE];
    }
    return vector;
}

static Term read_flags(Terms *terms, const Machine *machine, FlagReading reading) {
    Term zero = machine->flag[FLAG_ZERO], carry = machine->flag[FLAG_CARRY];
    Term ordered = term_not(terms, machine->flag[FLAG_PARITY]);
    const Term readings[] = {
        [READS_ZERO] = zero,
        [READS_CARRY] = carry,
        [READS_NEITHER] = term_not(terms, term_or(terms, zero, carry)),
        [READS_NO_CARRY] = term_not(terms, carry),
        [READS_EQUAL] = term_and(terms, ordered, zero),
        [READS_LESS] = term_and(terms, ordered, carry),
        [READS_AT_MOST] = term_and(terms, ordered, term_or(terms, zero, carry)),
        [READS_UNEQUAL] = term_not(terms, term_and(terms, ordered, zero)),
    };
    return readings[reading];
}

static bool leaves_bits_undefined(const Call *call) {
    ZydisMnemonic mnemonic = call->definition->mnemonic;
    return mnemonic == ZYDIS_MNEMONIC_EXTRQ || mnemonic == ZYDIS_MNEMONIC_INSERTQ ||
           call->definition->meaning == definition_find(ZYDIS_MNEMONIC_VPSHAB)->meaning;
}

typedef struct {
    Terms *terms;
    size_t first_new;
    uint64_t fill;
} Filling;

static Term fill_new_variable(void *context, Term original, Term rewritten) {
    const Filling *filling = context;
    bool is_new =
        original >= filling->first_new && term_node(filling->terms, original).kind == TERM_VARIABLE;
    return is_new ? term_like(filling->terms, original, filling->fill) : rewritten;
}

// A definition gives a new variable for what the ISA leaves undefined, which is undef here.
static void fill_undefined(Reader *reader, Vector *result, size_t first_new, BytePlane plane) {
    Filling filling = {reader->terms, first_new, plane == PLANE_UNDEF ? UINT64_MAX : 0};
    term_map_clear(&reader->rewritten);
    for (unsigned i = 0; i < result->size; i++)
        result->byte[i] = term_rewrite(reader->terms, result->byte[i], &reader->rewritten,
                                       fill_new_variable, &filling);
    if (reader->rewritten.failed)
        refuse_for_memory(reader);
}

static Vector run(const Call *call, BytePlane plane) {
    Terms *terms = call->reader->terms;
    Operation op;
    operation_init(&op, terms, call->definition, value_bytes(call->type));
    op.is_mmx = call->is_mmx;
    for (const IntrinsicOperand *source = call->operands; source < call->operands + call->count;
         source++) {
        Vector vector = operand_plane(terms, source, plane);
        if (call->is_mmx && source->bytes.type.lanes <= 8)
            vector.size = 8;
        if (source->use == USE_IMMEDIATE) {
            op.immediate[source->slot] = vector.byte[0];
        } else if (source->use == USE_MASK) {
            op.mask = vector_lane(terms, &vector, 64, 0);
        } else if (source->use == USE_UNDER) {
            op.under = vector;
        } else {
            op.in[source->slot] = vector;
            op.input_count++;
        }
    }
    if (!call->type.is_vector)
        op.lanes = 8 * op.in[0].size / op.lane_bits;
    if (call->intrinsic->reading != READS_NO_FLAG)
        op.machine = reader_allocate(call->reader, 1, sizeof *op.machine);
    size_t first_new = terms_count(terms);
    operation_apply(&op);
    if (op.machine)
        op.out.byte[0] =
            term_zero_extend(terms, read_flags(terms, op.machine, call->intrinsic->reading), 8);
    if (leaves_bits_undefined(call))
        fill_undefined(call->reader, &op.out, first_new, plane);
    return op.out;
}

static bool data_is_plain(const Call *call) {
    Terms *terms = call->reader->terms;
    Taint taint = taint_none(terms);
    for (const IntrinsicOperand *source = call->operands; source < call->operands + call->count;
         source++)
        for (unsigned i = 0; is_data(source->use) && i < source->value.type.lanes; i++)
            taint_add(terms, &taint, source->value.piece[i]);
    return term_is(terms, taint.poison, 0) && term_is(terms, taint.undecided, 0);
}

// vpperm can fill a byte with copies of its sign, which then are not independent.
static void tie_copied_signs(const Call *call, Value bytes) {
    Terms *terms = call->reader->terms;
    for (unsigned i = 0; i < bytes.type.lanes; i++) {
        Term mode = term_extract(terms, call->operands[2].bytes.piece[i].value, 6, 2);
        Bits *byte = &bytes.piece[i];
        Term tied = term_and(terms, byte->undef, term_spread(terms, every_bit(terms, mode), 8));
        byte->undef = term_xor(terms, byte->undef, tied);
        byte->undecided = term_or(terms, byte->undecided, tied);
    }
}

static Value apply_definition(const Call *call) {
    Terms *terms = call->reader->terms;
    Value bytes = value_new(call->reader, integer_type(value_bytes(call->type), 8));
    Vector value = run(call, PLANE_VALUE);
    for (unsigned i = 0; i < bytes.type.lanes; i++)
        bytes.piece[i] = bits_plain(terms, value.byte[i]);
    if (!data_is_plain(call) || leaves_bits_undefined(call)) {
        Vector none = run(call, PLANE_ZERO), undef = run(call, PLANE_UNDEF);
        Vector poison = run(call, PLANE_POISON), undecided = run(call, PLANE_UNDECIDED);
        for (unsigned i = 0; i < bytes.type.lanes; i++) {
            bytes.piece[i].undef = term_xor(terms, undef.byte[i], none.byte[i]);
            bytes.piece[i].poison = term_xor(terms, poison.byte[i], none.byte[i]);
            bytes.piece[i].undecided = term_xor(terms, undecided.byte[i], none.byte[i]);
        }
        if (call->definition->mnemonic == ZYDIS_MNEMONIC_VPPERM)
            tie_copied_signs(call, bytes);
    }
    return value_reinterpret(call->reader, bytes, call->type);
}

// Whether vpternlog's truth table is the same for both values of an input.
static bool is_ignored(const Call *call, const IntrinsicOperand *source) {
    if (strcmp(call->intrinsic->stem, "pternlog") != 0 || source->use != USE_LANES)
        return false;
    static const uint8_t rows_where_clear[] = {0x0F, 0x33, 0x55};
    uint64_t table = constant_operand(call->reader, 3);
    return ((table ^ table >> (4 >> source->slot)) & rows_where_clear[source->slot]) == 0;
}

static void taint_by_range(Terms *terms, Taint *taint, Value source, unsigned low, unsigned width) {
    unsigned lane_bits = source.type.lane_bits;
    for (unsigned i = low / lane_bits; i * lane_bits < low + width && i < source.type.lanes; i++)
        taint_add(terms, taint, source.piece[i]);
}

// What a result lane inherits from the operands that are not data.
static Taint lane_taint(const Call *call, unsigned lane) {
    Terms *terms = call->reader->terms;
    unsigned width = call->type.lane_bits, low = lane * width;
    Taint taint = taint_none(terms);
    for (const IntrinsicOperand *source = call->operands; source < call->operands + call->count;
         source++) {
        if (source->use == USE_LANES && !is_ignored(call, source))
            taint_by_range(terms, &taint, source->value, low, width);
        else if (source->use == USE_PAIRS && low % 128 / 64 == source->slot)
            taint_by_range(terms, &taint, source->value, low / 128 * 128 + low % 64 * 2, 2 * width);
        else if (source->use == USE_COUNT)
            taint_by_range(terms, &taint, source->value, 0, 64);
    }
    return taint;
}

Value settle_weakly(Reader *reader, Value value, Term *undecided) {
    Terms *terms = reader->terms;
    Value settled = value_new(reader, value.type);
    for (unsigned i = 0; i < value_pieces(value.type); i++) {
        Bits bits = value.piece[i];
        Taint taint = taint_none(terms);
        bits.undef = term_or(terms, bits.undef, bits.poison);
        settled.piece[i] = bits_plain(terms, bits_settle(reader->spec, bits, &taint));
        *undecided = term_or(terms, *undecided, taint.undecided);
    }
    return settled;
}

static Value settle_operand(Reader *reader, Use use, Value value, Term *undecided) {
    if (use == USE_WHOLE || use == USE_MASK)
        return settle_weakly(reader, value, undecided);
    Value settled = value_new(reader, value.type);
    Taint ignored = taint_none(reader->terms);
    for (unsigned i = 0; i < value.type.lanes; i++)
        settled.piece[i] =
            bits_plain(reader->terms, bits_settle(reader->spec, value.piece[i], &ignored));
    return settled;
}

static bool is_float_arithmetic(const Call *call) {
    return call->type.kind == VALUE_FLOAT &&
           (call->operands[0].use == USE_PAIRS ||
            names_include("addsub add.* sub.* mul.* div.*", call->intrinsic->stem,
                          strlen(call->intrinsic->stem)));
}

static unsigned operand_count(const X86Intrinsic *intrinsic) {
    return (strlen(intrinsic->operands) + 1) / TEXT_PER_OPERAND;
}

static Value apply_intrinsic(Reader *reader, const X86Intrinsic *intrinsic,
                             const Value arguments[MAX_OPERANDS], ValueType type) {
    Terms *terms = reader->terms;
    unsigned width_rank = __builtin_ctz(arguments[0].type.lane_bits / 8) % 4;
    Call call = {reader,
                 intrinsic,
                 definition_find(intrinsic->mnemonic[width_rank]),
                 type,
                 .count = operand_count(intrinsic),
                 .is_mmx = !*intrinsic->stem};
    if (!call.definition || arguments[0].type.lane_bits < 8 || arguments[0].type.lane_bits > 64 ||
        (value_bytes(arguments[0].type) < 16 && !call.is_mmx) ||
        value_bytes(arguments[0].type) > VECTOR_MAX_BYTES)
        refuse(reader, "this form of the intrinsic is not modelled");
    if (mnemonic_compares_floats(call.definition->mnemonic))
        check_float_comparison(reader);

    Term undecided = term_constant(terms, 1, 0);
    for (size_t i = 0; i < call.count; i++) {
        const char *text = intrinsic->operands + i * TEXT_PER_OPERAND;
        IntrinsicOperand source = {(Use)text[0], text[1] - '0', .value = arguments[i]};
        source.bytes =
            value_as_bytes(reader, is_data(source.use) ? source.value
                                                       : settle_operand(reader, source.use,
                                                                        source.value, &undecided));
        call.operands[i] = source;
    }
    Value result = apply_definition(&call);
    for (unsigned lane = 0; lane < call.type.lanes; lane++) {
        Bits bits = result.piece[lane];
        Taint taint = lane_taint(&call, lane);
        taint.undecided = term_or(terms, taint.undecided, undecided);
        if (is_float_arithmetic(&call))
            bits.value = float_hide_nan(terms, bits.value);
        result.piece[lane] = call.operands[0].use == USE_PAIRS
                                 ? bits_result(terms, bits.value, taint, ONTO_IF_ALL_UNDEF)
                                 : bits_taint(terms, bits, taint);
    }
    return result;
}

Value move_packed(Reader *reader, const char *stem, Value data, Value under, Value mask) {
    const Value arguments[MAX_OPERANDS] = {data, under, mask};
    if (count_bits(data.type.lane_bits) != 1 || count_bits(data.type.lanes) != 1)
        refuse(reader, "this form of the intrinsic is not modelled");
    return apply_intrinsic(reader, x86_intrinsic_find(stem), arguments, data.type);
}

// A 512-bit form may end in a rounding mode. Exceptions are masked anyway.
static void check_rounding(Reader *reader, unsigned count) {
    unsigned given = LLVMGetNumArgOperands(reader->instruction);
    uint64_t mode = given == count + 1 ? constant_operand(reader, count) : 0;
    if (given != count && mode != CURRENT_ROUNDING && mode != NO_EXCEPTIONS)
        refuse(reader, "this form of the intrinsic is not modelled");
}

static Value translate_register_form(Reader *reader, const X86Intrinsic *intrinsic) {
    unsigned count = operand_count(intrinsic);
    check_rounding(reader, count);
    Value arguments[MAX_OPERANDS] = {operand(reader, 0)};
    for (unsigned i = 1; i < count; i++)
        arguments[i] = operand(reader, i);
    return apply_intrinsic(reader, intrinsic, arguments, result_type(reader));
}

static Value compare_to_mask(Reader *reader, const char *stem) {
    check_rounding(reader, 4);
    X86Intrinsic intrinsic = *x86_intrinsic_find(stem);
    intrinsic.operands = "w0 w1 i0";
    const Value arguments[MAX_OPERANDS] = {operand(reader, 0), operand(reader, 1),
                                           operand(reader, 2)};
    Value mask = operand(reader, 3);
    Value holds = value_reinterpret(
        reader, apply_intrinsic(reader, &intrinsic, arguments, integer_type(1, 64)), mask.type);
    for (unsigned lane = 0; lane < mask.type.lanes; lane++)
        holds.piece[lane] =
            bits_logic(reader->terms, TERM_AND, holds.piece[lane], mask.piece[lane]);
    return holds;
}

// vpmovdb and its kin, to memory: the unmasked register form, then a masked store of its lanes.
static void store_narrowed(Reader *reader, const X86Intrinsic *intrinsic) {
    Value source = operand(reader, 1);
    unsigned lanes = source.type.lanes, width = definition_find(intrinsic->mnemonic[0])->lane_bits;
    ValueType whole = integer_type(MAXIMUM(lanes, 128 / width), width);
    Value arguments[MAX_OPERANDS] = {
        source, value_filled(reader, whole, bits_zero),
        value_of_term(reader, term_constant(reader->terms, 64, UINT64_MAX))};
    Value narrowed = apply_intrinsic(reader, intrinsic, arguments, whole);
    narrowed.type.lanes = lanes;
    Value mask = value_reinterpret(reader, operand(reader, 2), integer_type(lanes, 1));
    masked_store(reader, (MaskedAccess){operand(reader, 0), mask, .alignment = 1}, narrowed);
}

static MaskedAccess masked_by_signs(Reader *reader, Value pointer, Value signs) {
    Value mask = value_new(reader, integer_type(signs.type.lanes, 1));
    for (unsigned lane = 0; lane < signs.type.lanes; lane++)
        mask.piece[lane] =
            bits_extract(reader->terms, signs.piece[lane], signs.type.lane_bits - 1, 1);
    return (MaskedAccess){pointer, mask, .alignment = 1};
}

// Through the first operand, at any alignment.
static MaskedAccess unmasked(Reader *reader, unsigned lanes) {
    Value mask = value_new(reader, integer_type(lanes, 1));
    for (unsigned lane = 0; lane < lanes; lane++)
        mask.piece[lane] = bits_plain(reader->terms, term_constant(reader->terms, 1, 1));
    return (MaskedAccess){operand(reader, 0), mask, .alignment = 1};
}

// Like its instruction, it may fault on the bytes that it leaves out.
static void store_bytes_by_signs(Reader *reader) {
    ValueType bytes = integer_type(value_bytes(operand(reader, 0).type), 8);
    MaskedAccess access = masked_by_signs(reader, operand(reader, 2),
                                          value_reinterpret(reader, operand(reader, 1), bytes));
    masked_store(reader, access, value_reinterpret(reader, operand(reader, 0), bytes));
    spec_make_readable(reader->spec, access.pointer.piece[0].value, bytes.lanes,
                       term_constant(reader->terms, 1, 1));
}

void note_mmx_state(Reader *reader, bool enters) {
    Terms *terms = reader->terms;
    Spec *spec = reader->spec;
    spec->in_mmx_state =
        term_ite(terms, spec->guard, term_constant(terms, 1, enters),
                 spec->in_mmx_state ? spec->in_mmx_state : term_constant(terms, 1, 0));
}

static bool is_mmx_type(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind && LLVMGetVectorSize(type) == 1;
}

static bool is_mmx_call(LLVMValueRef call) {
    bool found = is_mmx_type(LLVMTypeOf(call));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        found |= is_mmx_type(LLVMTypeOf(LLVMGetOperand(call, i)));
    return found;
}

static bool translate_mmx(Reader *reader, const char *name, Value *result) {
    X86Intrinsic intrinsic;
    note_mmx_state(reader, !has_stem(name, "emms"));
    if (has_stem(name, "maskmovq"))
        store_bytes_by_signs(reader);
    else if (has_stem(name, "movnt.dq"))
        masked_store(reader, unmasked(reader, 1), operand(reader, 1));
    else if (x86_mmx_intrinsic(name, LLVMGetNumArgOperands(reader->instruction), &intrinsic))
        *result = translate_register_form(reader, &intrinsic);
    else
        return has_stem(name, "emms");
    return true;
}

bool translate_x86_intrinsic(Reader *reader, const char *name, Value *result) {
    if (!has_stem(name, "x86"))
        return false;
    name += strlen("x86.");
    if (strchr(name, '.') && (has_stem(name, "mmx") || is_mmx_call(reader->instruction)))
        return translate_mmx(reader, strchr(name, '.') + 1, result);
    const X86Intrinsic *intrinsic = x86_intrinsic_find(name);
    if (!intrinsic && strchr(name, '.')) {
        name = strchr(name, '.') + 1; // past the extension
        intrinsic = x86_intrinsic_find(name);
    }
    if (intrinsic && strstr(name, ".mem."))
        store_narrowed(reader, intrinsic);
    else if (intrinsic)
        *result = translate_register_form(reader, intrinsic);
    else if (has_stem(name, "maskload"))
        *result =
            masked_load(reader, masked_by_signs(reader, operand(reader, 0), operand(reader, 1)),
                        value_filled(reader, result_type(reader), bits_zero));
    else if (has_stem(name, "maskstore"))
        masked_store(reader, masked_by_signs(reader, operand(reader, 0), operand(reader, 1)),
                     operand(reader, 2));
    else if (has_stem(name, "ldu.dq"))
        *result = masked_load(reader, unmasked(reader, result_type(reader).lanes),
                              value_filled(reader, result_type(reader), bits_zero));
    else if (has_stem(name, "maskmov.dqu"))
        store_bytes_by_signs(reader);
    else if (has_stem(name, "mask.cmp.ps") || has_stem(name, "mask.cmp.pd"))
        *result = compare_to_mask(reader, name + strlen("mask."));
    else
        return has_stem(name, "vzeroupper") || has_stem(name, "vzeroall");
    return true;
}
