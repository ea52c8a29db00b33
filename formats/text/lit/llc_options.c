// What each option of llc means for a proof of its output.
#include "formats/text/lit/llc_options.h"

#include <stdio.h>

const TreatedNames LLC_OPTIONS[] = {
    {TREAT_MODELLED, "selects the target", "mtriple march mcpu mattr"},
    {TREAT_MODELLED, "allows other float results than IEEE's", LLC_RELAXING_OPTIONS " fp-contract"},
    {TREAT_MODELLED, "changes the float environment", "denormal-fp-math denormal-fp-math-f32"},

    {TREAT_HARMLESS, "chooses among sequences that mean the same",
     "O0 O1 O2 O3 O fast-isel* global-isel* regalloc optimize-regalloc pre-RA-sched "
     "post-RA-scheduler enable-misched enable-post-misched misched* break-anti-dependencies "
     "disable-peephole disable-cgp* cgp-* addr-sink-* disable-lsr lsr-* disable-block-placement "
     "disable-branch-fold disable-machine-cse disable-machine-licm disable-machine-sink "
     "disable-machine-dce disable-copyprop disable-post-ra disable-postra-* disable-tail-calls "
     "disable-tail-duplicate disable-early-taildup disable-early-ifcvt disable-constant-hoisting "
     "disable-x86-domain-reassignment disable-x86-lea-opt disable-simplify-libcalls "
     "enable-shrink-wrap enable-tail-merge tail-dup-* tail-merge-* combiner-* join-* "
     "machine-combiner-* fixup-byte-word-insts stack-symbol-ordering no-stack-coloring "
     "no-x86-call-frame-opt stress-* jump-is-expensive jump-table-* min-jump-table-entries "
     "max-jump-table-size switch-peel-threshold max-loads-per-memcmp* memcmp-num-loads-per-block "
     "force-split-store trap-unreachable no-trap-after-noreturn frame-pointer pgso force-pgso "
     "x86-and-imm-shrink x86-br-merging-* x86-cmov-converter* x86-disable-avoid-SFB "
     "x86-early-ifcvt x86-machine-combiner x86-promote-anyext-load x86-sse2avx "
     "x86-use-base-pointer x86-use-fsrm-for-memcpy x86-use-vzeroupper x86-widen-shift "
     "x86-indirect-branch-tracking enable-no-trapping-fp-math"},
    {TREAT_HARMLESS, "changes how symbols are reached, which is read from the code",
     "relocation-model code-model large-data-threshold x86-relax-relocations relax-elf-relocations "
     "emulated-tls enable-tlsdesc tls-size"},
    {TREAT_HARMLESS, "changes where code and data are put",
     "function-sections data-sections unique-section-names separate-named-sections "
     "nozero-initialized-in-bss use-ctors align-all-* align-loops x86-align-branch* "
     "x86-branches-within-32B-boundaries x86-pad-* x86-experimental-pref-* mc-relax-all"},
    {TREAT_HARMLESS, "adds tables that the function does not read",
     "addrsig stack-size-section exception-model dwarf* debugger-tune debug-entry-values "
     "emit-call-site-info emit-dwarf-unwind force-dwarf-frame-section generate-arange-section "
     "experimental-debug-variable-locations basic-block-address-map"},
    {TREAT_HARMLESS, "changes only how the code is printed",
     "asm-verbose asm-show-inst show-mc-encoding x86-asm-syntax output-asm-variant "
     "no-integrated-as preserve-as-comments"},
    {TREAT_HARMLESS, "only checks or reports",
     "verify-* disable-verify stats debug debug-only debug-pass print-after* print-before* "
     "time-passes pass-remarks* compile-twice fatal-warnings no-warn opaque-pointers"},

    {TREAT_REFUSED, "does not simply compile the file",
     "stop-* start-* run-pass passes enable-new-pm load* x"},
    {TREAT_REFUSED, "changes the calling convention",
     "float-abi target-abi tailcallopt enable-ipra stackrealign stack-alignment "
     "x86-experimental-vector-widening-legalization"},
    {TREAT_REFUSED, "changes the float rules",
     "enable-sign-dependent-rounding-fp-math limit-float-precision disable-strictnode-mutation"},
    {TREAT_REFUSED, "keeps state in the stack pointer", "x86-speculative-load-hardening x86-slh-*"},
    {TREAT_REFUSED, "turns tests for null into faults", "enable-implicit-null-checks"},
    {0},
};

// The text between `before` and the next quote, or NULL.
static const char *quoted_after(const char *printed, const char *before, int *length) {
    const char *found = strstr(printed, before);
    if (!found)
        return NULL;
    *length = (int)strcspn(found += strlen(before), "'\n");
    return found;
}

bool llc_lacks_option(const char *printed, char *reason, size_t size) {
    int length = 0;
    const char *name;
    if ((name = quoted_after(printed, "Unknown command line argument '", &length)))
        snprintf(reason, size, "this llc has no option %.*s", length, name);
    else if ((name = quoted_after(printed, "Cannot find option named '", &length)))
        snprintf(reason, size, "this llc has no option value %.*s", length, name);
    // An unknown CPU has no 64-bit mode, which llc reports by aborting.
    else if (strstr(printed, "is not a recognized processor") &&
             strstr(printed, "64-bit code requested on a subtarget"))
        snprintf(reason, size, "this llc does not know the CPU");
    else
        return false;
    return true;
}
