# Each file under mk/ lists one feature's sources, tests, examples and docs.

ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -I$(srcdir) -I$(srcdir)/include -D_GNU_SOURCE
AM_CFLAGS = -std=c11 -Wall -Wextra -pthread -fno-semantic-interposition
AM_LDFLAGS = -Wl,--as-needed

# The model stands alone, as the search tables are generated from it during the build.
# Only vshuf-verify links the IR library, as loading LLVM is slow.
noinst_LTLIBRARIES = libmodel.la libcore.la
libmodel_la_SOURCES =
libmodel_la_LIBADD = -lZydis -lm
libcore_la_SOURCES =
nodist_libcore_la_SOURCES =
libcore_la_LIBADD = libmodel.la -lz3 -ljansson
LDADD = libcore.la

bin_PROGRAMS =
noinst_PROGRAMS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE setup tests/run-transcript.sh
BENCHMARKS =
PHONY_TARGETS = bench
.PHONY: $(PHONY_TARGETS)
bench: $(BENCHMARKS)

# Unit tests are CUnit programs; NAME.t is a transcript of commands and what they print.
check_PROGRAMS =
TRANSCRIPTS = tests/layers.t
TEST_LIBS = libcore.la -lcunit
TESTS = $(check_PROGRAMS) $(TRANSCRIPTS)
TEST_EXTENSIONS = .t
T_LOG_COMPILER = bash $(srcdir)/tests/run-transcript.sh
AM_TESTS_ENVIRONMENT = export PATH="$(abs_builddir):$(LLVM_BINDIR):$$PATH" SRC="$(abs_srcdir)";
EXTRA_DIST += $(TRANSCRIPTS) tests/harness.h

include mk/model.am
include mk/instructions.am
include mk/input.am
include mk/verify.am
include mk/ir.am
include mk/sweep.am
include mk/audit.am
include mk/emu.am
include mk/rules.am
include mk/search.am
include mk/synth.am
include mk/networks.am
include mk/workflows.am
include mk/library.am
include mk/fuzz.am
