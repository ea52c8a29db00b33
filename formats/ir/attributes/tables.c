// What the reader does with each name, and why. The names and meanings are LangRef's.
#include "formats/ir/attributes/tables.h"

const TreatedNames IR_ATTRIBUTES[] = {
    {TREAT_MODELLED, "bears on how a value is passed", "byval zeroext signext inreg sret"},
    {TREAT_MODELLED, "makes other values poison", "align nonnull nofpclass range"},
    {TREAT_MODELLED, "makes other values undefined behaviour",
     "noundef dereferenceable dereferenceable_or_null returned"},
    {TREAT_MODELLED, "says what may be done to memory",
     "noalias readnone readonly writeonly memory writable initializes dead_on_return "
     "null_pointer_is_valid"},
    {TREAT_MODELLED, "makes a return undefined behaviour", "noreturn"},

    {TREAT_HARMLESS, "asks for nothing", "noext immarg elementtype"},
    {TREAT_HARMLESS, "steers optimization",
     "alwaysinline builtin cold convergent hot inlinehint jumptable minsize nobuiltin "
     "nodivergencesource noduplicate noinline nomerge optdebug optforfuzzing optnone optsize"},
    {TREAT_HARMLESS, "tells callers what they may do",
     "allocalign allockind allocptr allocsize captures nocapture nocreateundeforpoison "
     "speculatable"},
    {TREAT_HARMLESS, "holds of every body that is modelled, which ends and calls nothing outside",
     "dead_on_unwind mustprogress nocallback nofree norecurse nosync nounwind willreturn"},
    {TREAT_HARMLESS, "adds or drops instructions that are judged like any others",
     "disable_sanitizer_instrumentation fn_ret_thunk_extern nocf_check nonlazybind noprofile "
     "nosanitize_bounds nosanitize_coverage skipprofile ssp sspreq sspstrong"},
    {TREAT_HARMLESS, "adds tables that the function does not read", "uwtable"},
    {TREAT_HARMLESS, "is for other targets or for coroutines, whose intrinsics are refused",
     "hybrid_patchable vscale_range coro_elide_safe coro_only_destroy_when_complete "
     "presplitcoroutine"},

    {TREAT_DOUBTED, "the source asks for instrumentation, which may access other memory",
     "safestack shadowcallstack sanitize_address sanitize_alloc_token sanitize_hwaddress "
     "sanitize_memory sanitize_memtag sanitize_numerical_stability sanitize_realtime "
     "sanitize_realtime_blocking sanitize_realtime_unsafe sanitize_thread sanitize_type"},

    {TREAT_REFUSED, "moves an argument",
     "byref inalloca nest preallocated swiftasync swifterror swiftself"},
    {TREAT_REFUSED, "changes the use of the stack",
     "alignstack naked noredzone returns_twice speculative_load_hardening"},
    {TREAT_REFUSED, "keeps the code out of vector registers", "noimplicitfloat"},
    {TREAT_REFUSED, "makes rounding modes and float exceptions count", "strictfp"},
    {0},
};

const TreatedNames IR_SETTINGS[] = {
    {TREAT_MODELLED, "selects the target",
     "target-cpu tune-cpu target-features min-legal-vector-width prefer-vector-width "
     "use-soft-float"},
    {TREAT_MODELLED, "allows other float results than IEEE's", IR_RELAXING_SETTINGS},
    {TREAT_MODELLED, "may flush denormals", "denormal-fp-math denormal-fp-math-f32"},

    {TREAT_HARMLESS, "chooses among sequences that mean the same",
     "correctly-rounded-divide-sqrt-fp-math disable-tail-calls frame-pointer function-inline-* "
     "inline-remark no-builtin* no-frame-pointer-elim* no-jump-tables no-realign-stack "
     "no-trapping-math profile-sample-accurate sample-profile-* use-sample-profile "
     "uniform-work-group-size implicit-section-name"},
    {TREAT_HARMLESS, "applies only under fast-math flags", "reciprocal-estimates"},
    {TREAT_HARMLESS, "adds or drops instructions that are judged like any others",
     "function-instrument indirect-tls-seg-refs no-stack-arg-probe patchable-function* probe-stack "
     "stack-probe-size stack-protector-buffer-size trap-func-name xray-* zero-call-used-regs"},
    {TREAT_HARMLESS, "is for callers, the linker or diagnostics",
     "alloc-family alloc-variant-zeroed allow_direct_access_in_hot_patch_function dontcall-* "
     "guard_nocf loader-replaceable marked_for_windows_hot_patching modular-format "
     "no-inline-line-tables sanitize_thread_no_checking_at_run_time thunk "
     "vector-function-abi-variant warn-stack-size _ZGV*"},

    {TREAT_DOUBTED, "the source asks for instrumentation, which may access other memory",
     "fentry-call instrument-function-* mnop-mcount mrecord-mcount split-stack"},

    {TREAT_REFUSED, "changes the use of the stack", "stackrealign"},
    {TREAT_REFUSED, "changes the saved registers",
     "interrupt no_callee_saved_registers no_caller_saved_registers"},
    {0},
};

const TreatedNames IR_METADATA[] = {
    {TREAT_MODELLED, "makes other values poison", "align nonnull range"},
    {TREAT_MODELLED, "makes other values undefined behaviour",
     "noundef dereferenceable dereferenceable_or_null"},
    {TREAT_MODELLED, "says that accesses do not overlap",
     "alias.scope noalias tbaa invariant.load llvm.access.group llvm.mem.parallel_loop_access"},
    {TREAT_MODELLED, "leaves padding out of a copy", "tbaa.struct"},
    {TREAT_MODELLED, "allows other float results than IEEE's", "fpmath"},

    {TREAT_HARMLESS, "is for debuggers and remarks",
     "dbg DIAssignID annotation heapallocsite srcloc clang.decl.ptr"},
    {TREAT_HARMLESS, "steers optimization",
     "prof irr_loop unpredictable llvm.loop section_prefix memprof callsite coro.outside.frame"},
    {TREAT_HARMLESS, "allows a store that only other threads could tell apart", "nontemporal mmra"},
    {TREAT_HARMLESS, "tells callers what they may do", "captures nofree callback"},
    {TREAT_HARMLESS, "is about indirect calls, which are refused",
     "callees callee_type func_sanitize kcfi_type type vcall_visibility"},
    {TREAT_HARMLESS, "is for the linker or for instrumentation",
     "alloc_token associated implicit.ref nosanitize pcsections"},
    {TREAT_HARMLESS, "is about other address spaces, which are refused", "noalias.addrspace"},

    {TREAT_DOUBTED, "the source has !invariant.group, which is not read", "invariant.group"},

    {TREAT_REFUSED, "lets a fault stand for a test", "make.implicit"},
    {TREAT_REFUSED, "leaves an offset to the loader", "llvm.preserve.access.index"},
    {TREAT_REFUSED, "makes a symbol something other than memory", "absolute_symbol exclude"},
    {0},
};

// A space in a flag's name is a dash here.
const TreatedNames IR_MODULE_FLAGS[] = {
    {TREAT_MODELLED, "lets other modules replace definitions", "SemanticInterposition"},

    {TREAT_HARMLESS, "changes how symbols are reached, which is read from the code",
     "PIC-Level PIE-Level Code-Model Large-Data-Threshold RtLibUseGOT direct-access-external-data "
     "MaxTLSAlign"},
    {TREAT_HARMLESS, "adds or drops instructions that are judged like any others",
     "frame-pointer cf-protection-* cf-branch-label-scheme cfguard* function_return_thunk_extern "
     "indirect_branch_cs_prefix stack-protector-guard* stack-probe-size probe-stack kcfi* cfi-* "
     "CFI-Canonical-Jump-Tables Cross-DSO-CFI ms-hotpatch"},
    {TREAT_HARMLESS, "adds tables that the function does not read",
     "uwtable Dwarf-Version DWARF64 Debug-Info-Version CodeView* debug-info-assignment-tracking "
     "ehcontguard exception-model winx64-eh-unwind* import-call-optimization SDK-Version "
     "darwin.target_variant.* Objective-C-* Swift-* CG-Profile"},
    {TREAT_HARMLESS, "is for the optimizer or the linker",
     "wchar_size ThinLTO UnifiedLTO EnableSplitLTOUnit LTOPostLink Virtual-Function-Elim "
     "ProfileSummary CSProfileSummary EnableValueProfiling openmp* nosanitize_* ms-kernel "
     "StrictVTablePointers*"},
    {TREAT_HARMLESS, "is about calls to variadic functions, which are refused", "SkipRaxSetup"},

    {TREAT_REFUSED, "changes the calling convention",
     "override-stack-alignment NumRegisterParameters target-abi"},
    {0},
};

const TreatedNames IR_ASSUMED_BUNDLES[] = {
    {TREAT_MODELLED, "makes other values undefined behaviour",
     "align nonnull noundef dereferenceable dereferenceable_or_null"},
    {TREAT_HARMLESS, "promises nothing", "ignore cold"},
    {TREAT_DOUBTED, "the source assumes separate storage, which is not read", "separate_storage"},
    {0},
};
