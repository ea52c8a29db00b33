AC_INIT([vshuf], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_SRCDIR([semantics/term.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])
AC_PROG_CC
AM_PROG_AR
AM_PROG_AS
LT_INIT([pic-only])

dnl VSHUF_REQUIRE(HEADER, LIBRARY, FUNCTION, DEBIAN-PACKAGE)
AC_DEFUN([VSHUF_REQUIRE], [
  AC_CHECK_HEADER([$1], [], [AC_MSG_ERROR([$1 is missing; install $4])])
  AC_CHECK_LIB([$2], [$3], [:], [AC_MSG_ERROR([lib$2 is missing or too old; install $4])])
])
VSHUF_REQUIRE([z3.h], [z3], [Z3_mk_context], [libz3-dev])
VSHUF_REQUIRE([Zydis/Zydis.h], [Zydis], [ZydisEncoderEncodeInstruction], [libzydis-dev])
VSHUF_REQUIRE([jansson.h], [jansson], [json_dumpf], [libjansson-dev])
VSHUF_REQUIRE([CUnit/Basic.h], [cunit], [CU_initialize_registry], [libcunit1-dev])

AC_ARG_VAR([LLVM_CONFIG], [llvm-config of LLVM 19 or newer])
AC_PATH_PROGS([LLVM_CONFIG], [llvm-config-22 llvm-config-21 llvm-config-20 llvm-config-19 llvm-config])
AS_IF([test -z "$LLVM_CONFIG"], [AC_MSG_ERROR([LLVM 19 or newer is missing; install llvm-22-dev])])
AC_SUBST([LLVM_CPPFLAGS], ["-isystem $($LLVM_CONFIG --includedir)"])
AC_SUBST([LLVM_LIBS], ["$($LLVM_CONFIG --ldflags) $($LLVM_CONFIG --libs)"])
AC_SUBST([LLVM_BINDIR], ["$($LLVM_CONFIG --bindir)"])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
