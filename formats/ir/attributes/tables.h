// What the reader does with each name that LLVM 19 to 22 may put on a function, value or module.
#ifndef VSHUF_FORMATS_IR_ATTRIBUTES_TABLES_H
#define VSHUF_FORMATS_IR_ATTRIBUTES_TABLES_H

#include "support/text.h"

#define IR_RELAXING_SETTINGS                                                                       \
    "unsafe-fp-math no-nans-fp-math no-infs-fp-math no-signed-zeros-fp-math approx-func-fp-math "  \
    "less-precise-fpmad"

// The first two have no prefixes, as LLVM gives numbers only for whole names.
extern const TreatedNames IR_ATTRIBUTES[], IR_METADATA[];
extern const TreatedNames IR_SETTINGS[]; // the attributes that are written in quotes
extern const TreatedNames IR_MODULE_FLAGS[];
extern const TreatedNames IR_ASSUMED_BUNDLES[]; // a bundle on any other call is refused

#endif
