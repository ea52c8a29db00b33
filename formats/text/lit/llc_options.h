// What each option of llc means for a proof of its output.
#ifndef VSHUF_FORMATS_TEXT_LIT_LLC_OPTIONS_H
#define VSHUF_FORMATS_TEXT_LIT_LLC_OPTIONS_H

#include "support/text.h"

#define LLC_RELAXING_OPTIONS                                                                       \
    "enable-unsafe-fp-math enable-no-nans-fp-math enable-no-infs-fp-math "                         \
    "enable-no-signed-zeros-fp-math enable-approx-func-fp-math"

// By name, without dashes or a value.
extern const TreatedNames LLC_OPTIONS[];

// Whether what a failed llc printed says that it lacks an option, an option's value or a CPU, and
// then which.
bool llc_lacks_option(const char *printed, char *reason, size_t size);

#endif
