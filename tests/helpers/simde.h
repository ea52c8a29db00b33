// Include before SIMDe's headers: selects its portable code, which serves as an oracle.
#ifndef VSHUF_TESTS_HELPERS_SIMDE_H
#define VSHUF_TESTS_HELPERS_SIMDE_H

#define SIMDE_NO_NATIVE
#include <simde/simde-common.h>

// It shifts negative numbers, and by counts whose results the tests do not compare.
#undef SIMDE_FUNCTION_ATTRIBUTES
#define SIMDE_FUNCTION_ATTRIBUTES __attribute__((no_sanitize("shift"))) static inline

#endif
