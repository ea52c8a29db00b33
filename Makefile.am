# Each file under mk/ lists the sources of one top-level folder.

ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -I$(srcdir) -I$(srcdir)/include -D_GNU_SOURCE -DLLVM_BINDIR='"$(LLVM_BINDIR)"'
AM_CFLAGS = -std=c11 -Wall -Wextra -pthread -fno-semantic-interposition
AM_LDFLAGS = -Wl,--as-needed

# The model stands alone, as the search tables are generated from it during the build.
# libir is all that needs LLVM. Only vshuf-verify links it, as loading LLVM is slow.
noinst_LTLIBRARIES = libmodel.la libcore.la libir.la
libmodel_la_SOURCES =
libmodel_la_LIBADD = -lZydis -lm
libcore_la_SOURCES =
libcore_la_LIBADD = libmodel.la -lz3 -ljansson
libir_la_SOURCES =
libir_la_CPPFLAGS = $(AM_CPPFLAGS) $(LLVM_CPPFLAGS)
libir_la_LIBADD = $(LLVM_LIBS)

TOOL_PATH = PATH="$(abs_builddir):$(LLVM_BINDIR):$$PATH"
PYTHON_COMMAND = $(TOOL_PATH) python3 -B

noinst_PROGRAMS =
CLEANFILES =
EXTRA_DIST = LICENSE setup
PHONY_TARGETS =
.PHONY: $(PHONY_TARGETS)

# Headers need no listing. In EXTRA_DIST, the folder bench would be taken for the target.
dist-hook:
	cd $(srcdir) && find api cli emu formats jobs semantics solver support tests \
	    -name '*.h' -o -name '*.inc' | xargs cp --parents -t "$(abs_builddir)/$(distdir)"
	cd $(srcdir) && cp --parents -t "$(abs_builddir)/$(distdir)" bench/*.c bench/*.py

include mk/support.am
include mk/semantics.am
include mk/formats.am
include mk/solver.am
include mk/emu.am
include mk/jobs.am
include mk/cli.am
include mk/api.am
include mk/tests.am
include mk/fuzz.am
include mk/bench.am
include mk/docs.am
