// Holds the model against real executors, form by form.
#ifndef VSHUF_EMU_CHECK_CHECK_H
#define VSHUF_EMU_CHECK_CHECK_H

#include "emu/check/oracle.h"

enum { CHECK_DETAIL_SIZE = 2048 };

typedef struct {
    const Form *form;
    Oracle oracle;
    unsigned cases;      // that were compared
    unsigned mismatches; // of those
    unsigned faults;     // of those, where both sides raised an exception
    unsigned undefined;  // of those, where the model gave no value to some byte of the result
    unsigned excluded;   // not compared, as the oracle is no judge of them
    unsigned declined;   // not compared, as the model answered `unsupported`
    char first_mismatch[CHECK_DETAIL_SIZE]; // lines: the instruction, what differs, and its inputs
} FormReport;

typedef struct {
    uint64_t seed;
    bool use_host, use_bochs; // the host is preferred
    unsigned threads;
    // The model under test: machine_execute, or a faulty one that tests the check itself.
    bool (*execute)(Machine *machine, const Instruction *instruction, Error *error);
    // Called once for each form, in order within each oracle. False ends the check.
    bool (*report)(void *context, const FormReport *report, Error *error);
    void *context;
} CheckOptions;

// Mismatches are results; this fails only when the check itself cannot run.
bool check_forms(const Forms *forms, const CheckOptions *options, Error *error);

#endif
