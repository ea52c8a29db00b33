// What a source function means, whichever language it was written in.
//
// A reader builds a Spec in program order: parameters, then memory accesses and preconditions,
// then results. Values are laid out as `bitcast` lays them out: lane i starts at bit
// i * lane_bits, so the lanes of an i1 vector are packed. Builders do not fail one by one; ask
// spec_complete at the end.
#ifndef VSHUF_SEMANTICS_SPEC_SPEC_H
#define VSHUF_SEMANTICS_SPEC_SPEC_H

#include "semantics/convention/convention.h"
#include "semantics/convention/value_type.h"
#include "semantics/goal/network.h"
#include "semantics/goal/shuffle.h"
#include "semantics/spec/address.h"
#include "semantics/spec/facts.h"
#include "semantics/term/term.h"
#include "semantics/x86/isa.h"
#include "support/array.h"

enum { SPEC_MAX_PARAMETERS = 256, SPEC_MAX_VALUE_BYTES = 4096, SPEC_MAX_ACCESSED_BYTES = 1 << 21 };

ValueType value_type_of_vector(VectorType type);

// spec_add_parameter narrows it to the target's.
#define POINTER_TYPE ((ValueType){.kind = VALUE_POINTER, .lane_bits = 64, .lanes = 1})

typedef enum { EXTEND_NONE, EXTEND_ZERO, EXTEND_SIGN } Extension;

// Each field is 8 bits wide. The three masks say, bit by bit, how much `value` demands.
typedef struct {
    Term value;
    Term undef;  // every value is allowed, independently of all other bits
    Term poison; // likewise
    // `value` is allowed, but others may be too: the tracking of undef could not decide. Code that
    // matches is proved, and code that differs only here is unsupported.
    Term undecided;
} SpecByte;

typedef struct {
    char *name; // for reports; NULL gives a, b, c, ...
    ValueType type;
    Extension extension;
    bool is_marked;          // inreg
    ValueSet values;         // of a scalar integer, by the facts; its step is 0 without any
    Term value;              // if there are such values
    unsigned copy_alignment; // if not 0, these are the bytes of a structure that goes on the stack
    // The rest is for pointers.
    bool noalias, is_struct_return;
    uint64_t apart; // a bit for each parameter whose accesses cannot conflict with this one's
    uint64_t modulus, residue;           // of its address, if a case pins them; else 0
    bool is_undef;                       // see spec_add_undef_pointer
    uint64_t alignment, dereferenceable; // 0 if not stated
} SpecParameter;

// A function that returns a structure has one result for each member.
typedef struct {
    ValueType type;
    Extension extension;
    size_t first_byte; // in Spec.bytes
    unsigned offset;   // in the structure
} SpecResult;

typedef enum {
    OBJECT_CONSTANT, // a global with known bytes
    OBJECT_GLOBAL,   // a global whose bytes are whatever memory holds
    OBJECT_LOCAL,    // an alloca: starts as undef, and nobody sees it afterwards
} ObjectKind;

// Which file's definition a global's name means.
typedef enum {
    HOME_EXPORTED,
    HOME_OWN_FILE, // it is static
    HOME_ANY_FILE, // it is declared only, or may be replaced
} ObjectHome;

typedef struct {
    ObjectKind kind;
    char *name; // the symbol, for a global
    uint64_t size, alignment;
    size_t first_byte; // in Spec.bytes, if it has_bytes
    bool has_bytes;    // a constant's, or those that a variable holds when the program starts
    ObjectHome home;
    bool is_rewritable; // a variable whose every use the compiler sees
} SpecObject;

typedef enum {
    SPEC_ORDINARY,
    SPEC_NOTIONAL, // a load that the source allows, but does not make
    SPEC_VOLATILE_SCALAR,
    SPEC_VOLATILE_VECTOR,
} SpecAccessKind;

typedef struct {
    SpecAccessKind kind;
    bool is_store;
    Term address, guard;
    unsigned size, alignment;
    size_t first_byte;    // in Spec.bytes: what was read or written
    size_t first_enabled; // in Spec.enabled: one condition a byte, the guard included
} SpecAccess;

// Bytes that the facts let the code read, or also write back, though the source may not.
typedef struct {
    unsigned parameter;
    int64_t low, high;
    bool writable;
} SpecSpan;

// By the facts, each element behind a pointer, or each lane of a vector, is among the values.
typedef struct {
    unsigned parameter, bits;
    ValueSet values;
} SpecElements;

typedef struct {
    uint64_t offset;
    Term enabled;
    SpecByte byte;
} StoredByte;

// Stores to comparable locations, with none between them that may alias.
typedef struct {
    Location origin;         // its offset is 0
    ARRAY(StoredByte) bytes; // sorted by offset
} StoreGroup;

// Where the source may have undefined behaviour that is not modelled in full. That is no ground for
// a proof, but no code is refuted there.
typedef struct {
    Term condition;
    const char *reason; // a literal that reads on from "where"
} SpecDoubt;

// Oldest first. Empty when zeroed.
typedef ARRAY(StoreGroup) Stores;

typedef struct Exploration Exploration;

// Owns all that it points to but the terms and the exploration.
typedef struct {
    Terms *terms;
    Exploration *exploration; // set before the first parameter
    Term guard; // of the path that is being read; accesses and requirements hold only under it
    uint64_t facts_used; // a bit for each that names something here
    ARRAY(SpecSpan) spans;
    ARRAY(SpecElements) elements;
    ARRAY(SpecParameter) parameters;
    ARRAY(SpecResult) results;
    ARRAY(SpecObject) objects;
    ARRAY(SpecAccess) accesses;
    ARRAY(SpecByte) bytes;
    ARRAY(Term) enabled;
    ARRAY(Term) choices;
    ARRAY(SpecDoubt) doubts;
    Stores stores;
    unsigned result_size, result_alignment; // of a structure; else 0
    unsigned stored_lane_bits;              // for reports: the lane width of what is stored, or 0
    unsigned network_bytes; // for the cost of a network: the width of its vectors; else 0
    Term in_mmx_state; // where the source returns without emms, as the code then may; or NO_TERM
    Term defined; // where the source has no undefined behaviour, besides what its accesses imply

    // The function's own target, which bears on where arguments are placed. Set by the reader.
    Target target;
    const Convention *convention;
    bool states_marks,
        is_result_marked; // inreg; if it does not, they are as a C compiler sets them
    Isa features;         // 0 if it names none
    bool split_512_bit;   // 512-bit vectors are passed as halves ("min-legal-vector-width")
    bool may_flush_denormals, null_is_valid;
    bool parts_types; // it is undefined where accesses of two types overlap

    bool buffers_disjoint; // every pointer is taken as noalias; set before the first access
    Error failure;         // the first, if any
} Spec;

// Variables from SPEC_NAMES to twice that, and the functions from SPEC_MEMORY up, are the spec's
// and the prover's. Any other function stands for float arithmetic.
#define SPEC_NAMES ((uint64_t)1 << 40)
#define SPEC_MEMORY ((uint64_t)1 << 62)

void spec_init(Spec *spec, Terms *terms);
void spec_free(Spec *spec);

// Call before anything is added. Without it, the function is in C on x86-64 Linux.
bool spec_set_target(Spec *spec, Target target, CallKind kind, Error *error);

// False if memory ran out, or with ERROR_UNSUPPORTED if the function is past a limit above.
bool spec_complete(const Spec *spec, Error *error);

// A byte with nothing undefined.
SpecByte spec_byte(Terms *terms, Term value);

// Copies the name, applies the facts, and returns the parameter's number.
unsigned spec_add_parameter(Spec *spec, const SpecParameter *parameter);

// The address for an access through `undef`, as in reduced test cases. That is undefined behaviour,
// so nothing is refuted; but rather than prove any code at all, it is taken as an argument in rax,
// which is where llc looks for it.
Term spec_add_undef_pointer(Spec *spec);

// Up to 64 bits of an argument. Arguments are never undef or poison.
Term spec_argument(const Spec *spec, unsigned parameter, unsigned low, unsigned width);

// Whether the term is exactly one byte of an argument that is no pointer, and which.
bool spec_is_argument_byte(const Spec *spec, Term term, unsigned *parameter, unsigned *byte);

// Takes value_bytes(type) bytes.
void spec_add_result(Spec *spec, ValueType type, Extension extension, const SpecByte *bytes);

// The source is undefined unless the condition holds.
void spec_require(Spec *spec, Term condition);

void spec_doubt(Spec *spec, Term condition, const char *reason);

// A value that the code may pick, once: freeze(x) is ite(poison, choice, x), bit by bit.
Term spec_choice(Spec *spec, unsigned width);

// Returns the object's address. `bytes` may be NULL, but for a constant. Add each global once.
Term spec_add_object(Spec *spec, ObjectKind kind, const char *name, uint64_t size,
                     uint64_t alignment, const SpecByte *bytes);

// Addresses are a pointer plus any offset, built with term_add. `enabled` is NULL, or one condition
// a byte. Enabled bytes are dereferenceable, and the address is aligned if there is any. A load
// sees earlier stores, through aliases too; its disabled bytes mean nothing.
void spec_load(Spec *spec, Term address, unsigned size, unsigned alignment, const Term *enabled,
               SpecByte *bytes);
void spec_store(Spec *spec, Term address, unsigned size, unsigned alignment, const Term *enabled,
                const SpecByte *bytes);

// The bytes are dereferenceable if the condition holds, though the source does not read them.
void spec_make_readable(Spec *spec, Term address, unsigned size, Term condition);

bool spec_has_writable_span(const Spec *spec);

// Whether all its bytes are accessed on every input.
bool spec_access_is_plain(const Spec *spec, const SpecAccess *access);

// The rest fill a spec fresh from spec_init.

// R f(T a, T b). Bit i of `memory_inputs` makes argument i a pointer to an aligned vector.
void spec_of_shuffle(Spec *spec, const Shuffle *shuffle, unsigned memory_inputs);

// void f(const void *in, void *out), disjoint and unaligned: out[i] = in[source[i]], or MASK_ANY or
// MASK_ZERO. All of `in` is dereferenceable.
void spec_of_permutation(Spec *spec, ElementKind kind, unsigned lane_bits, unsigned input_lanes,
                         const int *source, unsigned output_lanes);
void spec_of_network(Spec *spec, const Network *network);
void spec_of_shape(Spec *spec, const Shape *shape);

// A result with nothing undefined.
void spec_add_vector_result(Spec *spec, VectorType type, const Term *bytes);

#endif
