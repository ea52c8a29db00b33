// The state of one function's translation, and the parts that translate its instructions.
//
// Whatever is not modelled ends in `refuse`, which jumps back to reader_run. So nothing here
// returns an error, and all memory comes from the reader.
#ifndef VSHUF_FORMATS_IR_READER_H
#define VSHUF_FORMATS_IR_READER_H

#include "formats/ir/attributes/survey.h"
#include "formats/ir/bits.h"
#include "semantics/code/library_call.h"
#include "semantics/term/rewrite.h"
#include "semantics/x86/subtarget/subtarget.h"
#include "support/key_table.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <setjmp.h>

// A scalar or vector, or else a structure or array of `member_count` members. Never changed once it
// is bound to a name.
typedef struct Value {
    ValueType type;
    Bits *piece; // lane by lane; a lane wider than 64 bits takes several, lowest first
    struct Value *member;
    unsigned member_count;
} Value;

typedef struct {
    uint64_t last_use; // a step, or 0
    Value value;
    bool is_variable; // see flow/flow.h
} Binding;

typedef struct FunctionPlan FunctionPlan;

// Whether pointers from elsewhere can lead into a global.
typedef enum {
    EXPOSURE_OPEN,
    EXPOSURE_UNSURE, // its address goes where a compiler may follow it, and find that they cannot
    EXPOSURE_HIDDEN, // it is static, and its address is only loaded from and stored to
} Exposure;

// Neighbouring accesses to the caller's memory that are alike in what their metadata promises.
typedef struct {
    Location start;
    uint64_t size;
    Term guard;
    LLVMValueRef type_tag;     // NULL if it may alias anything
    LLVMValueRef scope, apart; // !alias.scope and !noalias
    bool is_store, is_masked, is_invariant, is_parallel;
    Exposure exposure; // if not open, this stands for a whole variable, and is no access
} Touched;

typedef struct {
    Terms *terms;
    Spec *spec;
    LLVMValueRef function;
    LLVMTargetDataRef layout;
    const ModuleSurvey *module;
    const LlcSettings *llc; // or NULL
    Error *error;

    LLVMValueRef instruction; // being translated, or NULL
    LLVMBuilderRef folder;    // has no place to put instructions, so is only for constants
    const Value *arguments;   // of the intrinsic being called, where attributes changed them
    unsigned nesting;
    bool has_locals;
    bool makes_pointers; // from integers
    Term undef_pointer;  // NO_TERM until an access needs it
    bool relaxed_floats; // the function's attributes allow other results than IEEE's

    uint64_t steps; // instructions run so far
    unsigned calls, waiting_paths;
    FunctionPlan *plans;
    struct AssembledText *assembled; // of the inline assembly that was met so far

    KeyTable names;
    ARRAY(Binding) bindings; // of each name
    TermMap fixed, rewritten;
    ARRAY(Touched) touched;
    LLVMValueRef *access_types; // of each parameter; see access_types.c
    size_t first_growing;       // those before it were made outside the current call
    ARRAY(void *) blocks;
    size_t allocated;
    jmp_buf refusal;
} Reader;

// reader.c

// False if `translate` refused. Releases the reader's memory either way.
bool reader_run(Reader *reader, void (*translate)(Reader *reader));
_Noreturn void refuse(Reader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
_Noreturn void refuse_for_memory(Reader *reader);
_Noreturn void reader_fail(Reader *reader); // with the error that is already set
void *reader_allocate(Reader *reader, size_t count, size_t size); // zeroed
void reader_bind(Reader *reader, LLVMValueRef name, Value value);
// Valid until the next name is bound.
Binding *reader_find(const Reader *reader, LLVMValueRef name);

// None of these strings ends in a NUL. An absent setting is empty.
const char *symbol_of_global(LLVMValueRef global, size_t *size);
const char *function_setting(LLVMValueRef function, const char *key, unsigned *size);

// NULL if the instruction has no metadata of that kind.
LLVMValueRef metadata_of(LLVMValueRef instruction, const char *kind);

// NULL, or 0, if the node has no such operand.
LLVMValueRef metadata_operand(LLVMValueRef node, unsigned index);
uint64_t metadata_number(LLVMValueRef node, unsigned index);

unsigned attribute_kind(const char *name);

// value.c

ValueType type_of(Reader *reader, LLVMTypeRef type);
ValueType integer_type(unsigned lanes, unsigned lane_bits);

static inline unsigned lane_pieces(ValueType type) {
    return (type.lane_bits + 63) / 64;
}

static inline unsigned piece_width(ValueType type, unsigned piece) {
    return MINIMUM(64, type.lane_bits - piece % lane_pieces(type) * 64);
}

static inline unsigned value_pieces(ValueType type) {
    return type.lanes * lane_pieces(type);
}

static inline ValueType pointer_type(const Reader *reader) {
    return (ValueType){VALUE_POINTER, terms_address_bits(reader->terms), .lanes = 1};
}

Value value_new(Reader *reader, ValueType type);
Value value_filled(Reader *reader, ValueType type, Bits (*fill)(Terms *terms, unsigned width));
Value value_copy(Reader *reader, Value value);
Value value_of_term(Reader *reader, Term term);

// A lane as a scalar that shares the vector's storage.
Value value_lane(Value vector, unsigned lane);
void value_set_lane(Value vector, unsigned lane, Value scalar);

// Up to 64 bits from anywhere in the value, as `bitcast` numbers them.
Bits value_bits(Reader *reader, Value value, unsigned low, unsigned width);

// The low bits as another type. One poison bit makes its new lane poison.
Value value_reinterpret(Reader *reader, Value value, ValueType type);

// A vector of value_bytes(type) bytes; bits past the value's end are undef.
Value value_as_bytes(Reader *reader, Value value);

// The same, padded as memory must be.
Value value_in_memory(Reader *reader, Value value);

// Refuses lanes wider than 64 bits.
Value narrow(Reader *reader, Value value);

// constant.c

Value value_of(Reader *reader, LLVMValueRef name);

// Of the current instruction. `operand` refuses a structure or an array.
Value operand(Reader *reader, unsigned index);
uint64_t constant_operand(Reader *reader, unsigned index);
// For a length or the like, which may be any value that is known on the current path.
uint64_t known_operand(Reader *reader, unsigned index, const char *what);
ValueType result_type(Reader *reader);

// function.c

void translate_function(Reader *reader);

// flow/

// Runs the function, whose parameters are bound. Gives its result, or (Value){0} if it has none.
Value translate_body(Reader *reader, LLVMValueRef function);

// Whether the value depends on where an object of that kind lies.
bool mentions_object(Reader *reader, Value value, ObjectKind kind);

// Makes pointers that are compared independent of where an alloca lies, or refuses.
void place_compared_locals(Reader *reader, Value *a, Value *b);

// attributes/

// Refuses the flags and metadata of the current instruction that are not modelled. Every
// instruction goes through here before it is translated, phis and terminators too.
void check_instruction(Reader *reader);

// Gives the result of `callee`, which is (Value){0} if it has none.
typedef Value (*CallBody)(Reader *reader, LLVMValueRef callee, const Value *arguments);

// Translates the current call through `body`. Checks the attributes of the call and of the callee,
// and applies them to the arguments before and to the result after.
Value call_with_attributes(Reader *reader, LLVMValueRef callee, CallBody body);

// choices.c

// A choice that every use shares.
Term fixed_choice(Reader *reader, unsigned width);

// The value with new choices in place of those that are not fixed.
Value choose_anew(Reader *reader, Value value);
Value translate_freeze(Reader *reader);

// attributes/promises.c

// What attributes or metadata say of a value. Breaking one of the first four makes it poison.
typedef struct {
    const uint64_t *ranges; // pairs of a low and a high bound, which is exclusive
    unsigned range_count;
    unsigned excluded_classes; // as for llvm.is.fpclass
    uint64_t alignment;
    bool nonnull;
    bool noundef;
    uint64_t dereferenceable, dereferenceable_or_null;
} Promises;

// The code is not refuted for inputs that meet the condition on the current path.
void doubt_if(Reader *reader, Term condition, const char *reason);
void doubt_always(Reader *reader, const char *reason);

// Applies what makes poison. An aggregate's members each get the promises.
Value promise_poison(Reader *reader, Value value, const Promises *promises);

// Applies them all.
Value promise_all(Reader *reader, Value value, const Promises *promises);

// For the current instruction's result.
Value promise_by_metadata(Reader *reader, Value value);

// attributes/aliasing.c

// Notes the current instruction's access, with what its metadata says.
void note_access(Reader *reader, Term address, unsigned size, bool is_store, bool is_masked);

// For a constant whose bytes are not known.
void note_constant(Reader *reader, Term address, uint64_t size);
void note_variable(Reader *reader, Term address, uint64_t size, Exposure exposure);

// For the result of inttoptr, which is based on every pointer that has a part in it.
void check_provenance(Reader *reader, Term address);

bool points_to_local(const Reader *reader, Term pointer);

// lanes.c

Value translate_shuffle(Reader *reader);
Value translate_extract_element(Reader *reader);
Value translate_insert_element(Reader *reader);
Value translate_extract_value(Reader *reader);
Value translate_insert_value(Reader *reader);
Value select_lanes(Reader *reader, Value condition, Value then, Value otherwise);

// integer.c

Value translate_logic(Reader *reader, TermKind kind);
Value translate_arithmetic(Reader *reader, TermKind kind);
Value translate_shift(Reader *reader, TermKind kind);
Value translate_integer_compare(Reader *reader);
Value translate_resize(Reader *reader, bool is_signed);

// Whether TERM_ADD, TERM_SUB or TERM_MUL wraps around.
Term overflows(Terms *terms, TermKind kind, Term a, Term b, bool is_signed);

// wide.c

Value translate_wide_arithmetic(Reader *reader, TermKind kind);

// division.c

Value translate_division(Reader *reader, LLVMOpcode opcode);

// float.c

Value translate_float(Reader *reader, LLVMOpcode opcode);

// Refuses where denormals may compare as zero.
void check_float_comparison(Reader *reader);

// What the current instruction's nnan and ninf exclude, as for Promises.
unsigned classes_excluded_by_flags(const Reader *reader);

// Applies the current instruction's fast-math flags to its result.
Value relax_floats(Reader *reader, Value result);

// address.c

Value element_address(Reader *reader, LLVMValueRef gep);

// These go by the target's data layout, and refuse where the file's is another.
uint64_t size_in_memory(Reader *reader, LLVMTypeRef type);
uint64_t member_offset(Reader *reader, LLVMTypeRef type, unsigned index);
unsigned access_alignment(Reader *reader, LLVMTypeRef type); // of the current load or store

// aggregates.c

bool is_aggregate(LLVMTypeRef type);
uint64_t member_count(LLVMTypeRef type);
LLVMTypeRef member_type(LLVMTypeRef type, unsigned index);
Value aggregate_new(Reader *reader, LLVMTypeRef type);

// These are for loads and stores of any type. The padding between members is stored as undef.
unsigned accessed_size(Reader *reader, LLVMTypeRef type);
Value value_from_memory(Reader *reader, Bits *bytes, LLVMTypeRef type);
Value value_to_memory(Reader *reader, Value value, LLVMTypeRef type);

// memory.c

// For `byval`: gives a pointer to a new local that holds the bytes, or a copy of those at
// `pointer`.
Value local_of_bytes(Reader *reader, Value bytes, unsigned alignment);
Value local_copy(Reader *reader, Value pointer, unsigned size, unsigned alignment);

Value translate_alloca(Reader *reader);
Value translate_load(Reader *reader);
void translate_store(Reader *reader);
void reset_local(Reader *reader, Term address, Bits (*fill)(Terms *terms, unsigned width));

// The current call is one of memcpy, memmove or memset, in any of their forms.
void move_bytes(Reader *reader, LibraryEffect effect);

// `mask` is a vector of i1. With `packed`, memory holds the selected lanes side by side.
typedef struct {
    Value pointer, mask;
    unsigned alignment;
    bool packed;
} MaskedAccess;

// Of the current call of a masked intrinsic, given which operand is its pointer.
MaskedAccess masked_access(Reader *reader, unsigned pointer, bool packed);

Value masked_load(Reader *reader, MaskedAccess access, Value otherwise);
void masked_store(Reader *reader, MaskedAccess access, Value value);

// intrinsics.c

bool is_intrinsic(LLVMValueRef callee);
Value translate_intrinsic(Reader *reader, LLVMValueRef callee, const Value *arguments);

// assume.c

void translate_assume(Reader *reader);

// assembly/

Value translate_inline_assembly(Reader *reader, LLVMValueRef assembly);

// x86.c

// Where it is not known which lanes an operand bears on, its poison is weakened to undef, which the
// source allows, and settled. Adds to the condition under which the whole result is undecided.
Value settle_weakly(Reader *reader, Value value, Term *undecided);

// The current path enters the MMX state, or leaves it by emms.
void note_mmx_state(Reader *reader, bool enters);

// Applies the intrinsic "mask.compress" or "mask.expand".
Value move_packed(Reader *reader, const char *stem, Value data, Value under, Value mask);

// Each of these translates the current call if it knows the name, which comes without "llvm.".

bool translate_memory_intrinsic(Reader *reader, const char *name, Value *result);
bool translate_gather_intrinsic(Reader *reader, const char *name, Value *result);
bool translate_wide_intrinsic(Reader *reader, const char *name, Value *result);
bool translate_float_intrinsic(Reader *reader, const char *name, Value *result);
bool translate_integer_intrinsic(Reader *reader, const char *name, Value *result);
bool translate_lane_intrinsic(Reader *reader, const char *name, Value *result);
bool translate_x86_intrinsic(Reader *reader, const char *name, Value *result);

// Whether the name is `stem`, perhaps with suffixes after a dot.
bool has_stem(const char *name, const char *stem);

#endif
