Includes point one way. Each line names a directory and the others that it may include.

  $ cat >allowed <<'END'
  > support
  > semantics support
  > formats   support semantics
  > solver    support semantics
  > emu       support semantics
  > jobs      support semantics formats solver emu
  > api       support semantics formats solver emu jobs
  > cli       support semantics formats solver emu jobs
  > END
  $ includes() {
  >     (cd "$1" && grep -rE '^ *# *include' --include='*.[chS]' --include='*.inc' "${@:2}") |
  >         sed -E 's/: *# *include *([<"][^>"]*.).*/ \1/' | LC_ALL=C sort
  > }
  $ offences() {
  >     awk 'NR == FNR { for (i = 1; i <= NF; i++) may[$1, $i] = 1; next }
  >          { split($1, from, "/"); split(substr($2, 2), to, "/") }
  >          $2 ~ /^"/ && !may[from[1], to[1]] ||
  >          $2 ~ /^<z3|z3_context/ && $1 !~ /^solver\/(smt|rules)\/z3_(.*\.c|context\.h)$/ ||
  >          $2 ~ /^<llvm|^"formats\/ir\// && $2 !~ /ir\.h/ && $1 !~ /^formats\/ir\//' allowed -
  > }
  $ includes "$SRC" $(cut -d ' ' -f 1 allowed) >found
  $ cut -d / -f 1 found | uniq | xargs
  api cli emu formats jobs semantics solver support
  $ offences <found

The check sees an include that points up or sideways, one without its directory, and Z3 or LLVM
outside the files that wrap them.

  $ mkdir -p wrong/{cli,semantics,solver}
  $ printf '#include %s\n' '"solver/search/moves/plan.h"' '"term.h"' '"support/bits.h"' >wrong/semantics/a.c
  $ printf '#include %s\n' '"emu/state.h"' '"solver/smt/z3_context.h"' '<z3.h>' >wrong/solver/b.c
  $ printf '#include %s\n' '"formats/ir/reader.h"' '<llvm-c/Core.h>' '"formats/ir/ir.h"' >wrong/cli/c.c
  $ includes wrong cli semantics solver | offences
  cli/c.c "formats/ir/reader.h"
  cli/c.c <llvm-c/Core.h>
  semantics/a.c "solver/search/moves/plan.h"
  semantics/a.c "term.h"
  solver/b.c "emu/state.h"
  solver/b.c "solver/smt/z3_context.h"
  solver/b.c <z3.h>
