#!/bin/bash
# Runs a transcript: each "  $ command" (continued by "  > ") must print the indented lines after
# it, then "  [N]" if its status is not 0. Other lines are comments. Commands share one shell in an
# empty directory, with the source tree at $SRC; `exit 77` skips the rest, and `have TOOL`
# guards a part. Either way the test counts as skipped, unless what did run fails.
set -u
transcript=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/work"

awk -v out="$scratch/output" '
    function quoted(text) { gsub(/\047/, "\047\\\047\047", text); return "\047" text "\047" }
    function flush() {
        if (command == "") return
        print "{ " command "\n} >" out " 2>&1 </dev/null; status=$?"
        print "awk \047{ print \"  \" $0 }\047 " out "; [ $status = 0 ] || echo \"  [$status]\""
        command = ""
    }
    /^  > / && command != "" { print "printf \047%s\\n\047 " quoted($0); command = command "\n" substr($0, 5); next }
    { flush() }
    /^  \$ / { command = substr($0, 5) }
    /^  \$ / || !/^  / { print "printf \047%s\\n\047 " quoted($0) }
    END { flush() }
' "$transcript" >"$scratch/script"

have() { command -v "$1" >/dev/null || ! touch "$SKIP_MARK"; }
export -f have
(cd "$scratch/work" && SKIP_MARK=$scratch/skipped bash "$scratch/script") >"$scratch/actual"
if [ $? = 77 ]; then
    touch "$scratch/skipped"
    head -n "$(wc -l <"$scratch/actual")" "$transcript" >"$scratch/expected"
    transcript=$scratch/expected
fi
diff -u --ignore-trailing-space "$transcript" "$scratch/actual" || exit
[ ! -e "$scratch/skipped" ] || exit 77
