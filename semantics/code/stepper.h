// Steps through an image's machine code. Whatever proves, emulates, prices or lists code gets its
// instructions here, so all agree on where a function goes and where it ends.
#ifndef VSHUF_SEMANTICS_CODE_STEPPER_H
#define VSHUF_SEMANTICS_CODE_STEPPER_H

#include "semantics/code/image.h"
#include "semantics/x86/isa.h"
#include "semantics/x86/transfer.h"

typedef struct {
    const Image *image;
    uint64_t pc;             // of the next instruction; set it to take a jump
    Instruction instruction; // the last one fetched
    Transfer transfer;       // of that

    // Without their extensions, tzcnt and lzcnt do not fault, but are fetched as bsf and bsr.
    Isa lacking;
    Isa consulted; // the extensions whose presence has mattered in that way
} Stepper;

// Whether there is no code at the program counter, as after a snippet without `ret`.
bool stepper_at_end(const Stepper *stepper);

// Decodes the instruction at the program counter, and moves past it.
bool stepper_fetch(Stepper *stepper, Error *error);

typedef bool InstructionVisitor(void *context, const Instruction *instruction, Error *error);

// Visits a straight line, up to a `ret`, which is fetched but not visited, or the end of the code.
// Any other transfer is visited, then ERROR_UNSUPPORTED. A failure's message starts with its place.
bool stepper_walk(Stepper *stepper, InstructionVisitor *visit, void *context, Error *error);

// Puts the place of an address before the message.
void error_locate_code(Error *error, const Image *image, uint64_t address);

// The instruction as its source has it, on one line, or else in Intel syntax.
void instruction_source_text(const Image *image, const Instruction *instruction,
                             char text[INSTRUCTION_TEXT_SIZE]);

#endif
