No verdict on generated code contradicts linking and running it. The six batches have every form and
compiler. `make check-edges` runs many more.

  $ have python3 && have gcc && have clang || exit 77
  $ oracle() { python3 -B "$SRC/tests/edges/oracle.py" "$@"; }
  $ oracle --batches 6 --size 8 >report; tail -n 1 report; grep -E '^(CONTRADICTION|FAILURE)' report
  48 cases, 0 contradictions, 0 failed batches
  [1]

It would say little if all were undecided.

  $ awk '/^compiled, same/ && $3 >= 5 { print "proves" } /^mutant, differs/ && $4 >= 5 { print "refutes" }' report
  proves
  refutes

A verifier that exchanges its verdicts is caught both ways.

  $ printf '%s\n' 'vshuf-verify --timeout 1 "$@" | sed "s/\"proved\"/\"refuted\"/; t; s/\"refuted\"/\"proved\"/"' >liar
  $ oracle --first 1 --batches 1 --size 8 --verifier "sh $PWD/liar" >report
  [1]
  $ sed -nE 's/^CONTRADICTION.* (runs [^:]*).*/\1/p' report | sort -u
  runs differently, and is proved
  runs the same, and is refuted
