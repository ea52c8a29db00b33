Includes point one way. Each line names a top-level folder and the others that it may include.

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

Some headers are for a few files only. Z3 and LLVM are wrapped, and a verdict comes from the one
pipeline. The Z3 engine checks the search, and the prover checks both, so they share no code.

  $ cat >private <<'END'
  > ^<z3|z3_context                           ^solver/[a-z]*/z3_
  > ^<llvm|^"formats/ir/                      ^formats/ir/|"formats/ir/ir.h"
  > ^"solver/symbolic/                        ^solver/(symbolic|prove)/
  > ^"solver/prove/prover.h|^"jobs/prove/repl ^(solver|jobs)/prove/
  > ^"solver/search/                          ^(solver/(search|network|logic|cpu)|jobs)/
  > END
  $ includes() {
  >     (cd "$1" && grep -rE '^ *# *include' --include='*.[chS]' --include='*.inc' "${@:2}") |
  >         sed -E 's/: *# *include *([<"][^>"]*.).*/ \1/' | LC_ALL=C sort
  > }
  $ offences() {
  >     awk 'FILENAME == "allowed" { for (i = 1; i <= NF; i++) may[$1, $i] = 1; next }
  >          FILENAME == "private" { users[$1] = $2; next }
  >          { split($1, from, "/"); split(substr($2, 2), to, "/")
  >            wrong = $2 ~ /^"/ && !may[from[1], to[1]]
  >            for (header in users) wrong = wrong || $2 ~ header && $0 !~ users[header] }
  >          wrong' allowed private -
  > }
  $ cycles() { sed -nE 's|^([^/]*/[^/]*)/.* "([^/]*/[^/]*)/.*|\1 \2|p' | tsort 2>&1 >/dev/null | sed 1d | sort; }
  $ layers=$(cut -d ' ' -f 1 allowed)
  $ includes "$SRC" $layers >found
  $ cut -d / -f 1 found | uniq | xargs
  api cli emu formats jobs semantics solver support
  $ offences <found

No two folders include each other, however indirectly.

  $ cycles <found

The checks see each kind of offence.

  $ mkdir -p wrong/{cli,semantics/x86,solver/sat}
  $ printf '#include %s\n' '"solver/sat/sat.h"' '"term.h"' '"support/bits.h"' >wrong/semantics/x86/a.c
  $ printf '#include %s\n' '"semantics/x86/a.h"' '"solver/search/search.h"' '<z3.h>' >wrong/solver/sat/b.c
  $ printf '#include %s\n' '"formats/ir/'{ir,reader}'.h"' '"solver/prove/prover.h"' >wrong/cli/c.c
  $ includes wrong cli semantics solver | offences
  cli/c.c "formats/ir/reader.h"
  cli/c.c "solver/prove/prover.h"
  semantics/x86/a.c "solver/sat/sat.h"
  semantics/x86/a.c "term.h"
  solver/sat/b.c "solver/search/search.h"
  solver/sat/b.c <z3.h>
  $ includes wrong cli semantics solver | cycles
  tsort: semantics/x86
  tsort: solver/sat

No folder has more than 20 source files, each type name has one meaning, and so all headers can be
included together.

  $ cd "$SRC"
  $ find $layers tests -name '*.[chS]' -printf '%h\n' | sort | uniq -c | awk '$1 > 20'
  $ find $layers -name '*.[ch]' -exec sed -nE 's/^(} |typedef .*[ *])([A-Z]\w*)(\(.*|\)\(.*|;.*)$/\2/p' {} + |
  >     sort | uniq -d
  $ find $layers -name '*.h' ! -name cpu_data.h -printf '#include "%p"\n' |
  >     cc -std=c11 -D_GNU_SOURCE -I. -Iinclude -isystem "$(llvm-config --includedir)" -fsyntax-only -xc -
