// The calling conventions that are modelled.
#include "semantics/convention/convention.h"

const Convention CONVENTION_SYSV = {
    .pointer_bytes = 8,
    .argument_generals = {6, {RDI, RSI, RDX, RCX, R8, R9}},
    .argument_vectors = {8, {0, 1, 2, 3, 4, 5, 6, 7}},
    .result_generals = {3, {RAX, RDX, RCX}},
    .result_vectors = {4, {0, 1, 2, 3}},
    .result_floats = 2,
    .saved_generals = 1 << RBX | 1 << RBP | 1 << R12 | 1 << R13 | 1 << R14 | 1 << R15,
    .stack_alignment = 16,
    .red_zone = 128,
};
