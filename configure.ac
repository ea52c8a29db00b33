AC_PREREQ([2.69])
AC_INIT([vshuf], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_SRCDIR([semantics/term/term.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_CANONICAL_HOST
AS_CASE([$host], [x86_64-*linux*], [], [AC_MSG_ERROR([vshuf runs on x86-64 Linux, not on $host])])

AC_PROG_CC
AC_PROG_AWK
AM_PROG_AS
: "${AR_FLAGS=cr}"
AM_PROG_AR
AC_SUBST([ARFLAGS], [cr])
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AC_CHECK_PROG([GNU_AS], [as], [as])
AS_IF([test -z "$OBJCOPY" || test -z "$GNU_AS"],
  [AC_MSG_ERROR([as or objcopy is missing; install binutils])])

dnl Each file is compiled once. The static library has its own rule, in mk/library.am.
LT_INIT([pic-only disable-static])
AM_CONDITIONAL([SHARED_LIBRARY], [test "$enable_shared" = yes])

dnl VSHUF_REQUIRE(NAME, HEADER, LIBRARIES, FUNCTION, DEBIAN-PACKAGE)
dnl The function is one that too old a version lacks. All that is missing is reported at once.
missing_packages=
AC_DEFUN([VSHUF_REQUIRE], [
  AC_MSG_CHECKING([for $1])
  saved_LIBS=$LIBS
  LIBS="$3 $LIBS"
  AC_LINK_IFELSE(
    [AC_LANG_PROGRAM([[#include <$2>]],
      [[void (*volatile function)(void) = (void (*)(void))$4; return !function;]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     missing_packages="$missing_packages $5"])
  LIBS=$saved_LIBS
])
VSHUF_REQUIRE([Z3 4.8.12 or newer], [z3.h], [-lz3], [Z3_solver_propagate_init], [libz3-dev])
VSHUF_REQUIRE([Zydis 4], [Zydis/Zydis.h], [-lZydis], [ZydisEncoderEncodeInstruction], [libzydis-dev])
VSHUF_REQUIRE([Jansson], [jansson.h], [-ljansson], [json_sprintf], [libjansson-dev])
VSHUF_REQUIRE([CUnit], [CUnit/Basic.h], [-lcunit], [CU_initialize_registry], [libcunit1-dev])

dnl The newest LLVM that has its headers: llvm-N alone also brings an llvm-config.
AC_ARG_VAR([LLVM_CONFIG], [llvm-config of LLVM 19 or newer])
llvm_is_usable() {
  llvm_version=$("$[]1" --version 2>/dev/null) &&
    test "${llvm_version%%.*}" -ge 19 &&
    test -f "$("$[]1" --includedir)/llvm-c/IRReader.h"
}
AC_MSG_CHECKING([for llvm-config of LLVM 19 or newer])
AS_IF([test -n "$LLVM_CONFIG"], [
  llvm_is_usable "$LLVM_CONFIG" ||
    AC_MSG_ERROR([$LLVM_CONFIG is not of LLVM 19 or newer with its headers; install llvm-22-dev])
], [
  for suffix in $(seq -f -%g 40 -1 19) ""; do
    AS_IF([llvm_is_usable "llvm-config$suffix"], [LLVM_CONFIG=llvm-config$suffix; break])
  done
])
AC_MSG_RESULT([${LLVM_CONFIG:-no}])
AS_IF([test -z "$LLVM_CONFIG"], [
  missing_packages="$missing_packages llvm-22-dev (or any from llvm-19-dev on)"
], [
  AC_SUBST([LLVM_CPPFLAGS], ["-isystem $("$LLVM_CONFIG" --includedir)"])
  AC_SUBST([LLVM_LIBS], ["$("$LLVM_CONFIG" --ldflags) $("$LLVM_CONFIG" --libs)"])
  AC_SUBST([LLVM_BINDIR], ["$("$LLVM_CONFIG" --bindir)"])
  saved_CPPFLAGS=$CPPFLAGS
  CPPFLAGS="$LLVM_CPPFLAGS $CPPFLAGS"
  VSHUF_REQUIRE([the LLVM C API], [llvm-c/Core.h], [$LLVM_LIBS], [LLVMContextCreate],
    [llvm-${llvm_version%%.*}-dev])
  CPPFLAGS=$saved_CPPFLAGS
])

AS_IF([test -n "$missing_packages"],
  [AC_MSG_ERROR([libraries are missing or too old; run ./setup, or install$missing_packages])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
