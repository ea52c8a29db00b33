The README's console examples print what it shows, where "..." ends what is shown of a command's output.

  $ ln -s "$SRC/examples" "$SRC/docs" .
  $ awk '/^```/ { inside = $0 == "```console"; next }
  >      inside && /^\$ / { n++; sub(/^\$ /, ""); print >(n ".command"); printf "" >(n ".shown"); next }
  >      inside { print >(n ".shown") }' "$SRC/README.md"
  $ for command in *.command; do
  >     shown=${command%.*}.shown
  >     bash "$command" >output 2>&1
  >     if [ "$(tail -n 1 "$shown")" = ... ]; then
  >         sed -i "$(wc -l <"$shown"),\$c..." output
  >     fi
  >     diff --ignore-trailing-space "$shown" output || cat "$command"
  > done
  $ [ "$(cat ./*.command | wc -l)" = "$(grep -c '^\$ ' "$SRC/README.md")" ]

Its other commands are the two that set up: one runs these tests, and the other runs the demo.

  $ awk '/^```/ { inside = $0 == "```sh"; next } inside { print $1, $2 }' "$SRC/README.md"
  ./setup demo
  ./setup test
  $ bash examples/demo.sh >output
  $ grep -oE '2 proved|minimal' output | uniq
  2 proved
  minimal

The README links every page, and each link in the manual leads somewhere.

  $ cd "$SRC"
  $ for page in docs/*.md docs/internals/*.md; do grep -qF "($page)" README.md || echo "$page is not linked"; done
  $ grep -oHE '\]\([^):#]+[#)]' README.md docs/*.md docs/internals/*.md | sed -E 's/:\]\(/ /; s/.$//' |
  >     while read -r page target; do
  >         [ -e "$(dirname "$page")/$target" ] || echo "$page: no $target"
  >     done
