// Writes a proof's verdict for a person, for an editor, and as a JSON record.
#ifndef VSHUF_FORMATS_REPORT_PROOF_REPORT_H
#define VSHUF_FORMATS_REPORT_PROOF_REPORT_H

#include "semantics/code/image.h"
#include "semantics/spec/proof.h"

#include <jansson.h>
#include <stdio.h>

enum { PROOF_REASON_SIZE = 1024 + IMAGE_PLACE_SIZE + 2 };

// The reason, after the place of the instruction that it is about.
void proof_reason(const Proof *proof, const Image *image, char reason[PROOF_REASON_SIZE]);

// {"function", "verdict", ...}. NULL when memory runs out.
json_t *proof_json(const char *function, const Proof *proof, const Image *image);

// {"outcome", "detail"}; NULL if the check was not asked for.
json_t *native_json(const NativeCheck *check);

// The verdict's line, then any lane picture and inputs. The verdict is put between the two escape
// sequences, which may be empty.
void proof_print(FILE *out, const char *function, const Proof *proof, const Image *image,
                 const char *colour, const char *plain);

#endif
