#!/bin/bash
# Writes a tool's man page from its --help, so that the two cannot differ: man-page.sh TOOL
set -euo pipefail
export LC_ALL=C
unset ARGP_HELP_FMT
tool=$1
name=$(basename "$tool")

# Reads argp's help: the usage, the description, the options, and then the examples.
to_roff() {
    awk -v command="$1" -v tool="$name" '
        function escaped(text) {
            gsub(/\\/, "\\e", text); gsub(/-/, "\\-", text)
            gsub(/\047/, "\\(aq", text); gsub(/`/, "\\(ga", text)
            return "\\&" text
        }
        function fill(wanted) {
            if (wanted != filling) print (wanted ? ".fi" : ".nf")
            filling = wanted
        }
        function section(title) {
            fill(1)
            if (title != current) print (command == tool ? ".SH " : ".SS ") "\"" title "\""
            current = title; parted = 0
        }
        function put(text) {
            if (parted) print ".PP"
            parted = 0
            print escaped(text)
        }
        BEGIN { filling = 1 }
        /^Mandatory or optional arguments/ { getline; next }
        /^ *$/ { parted = 1; in_option = 0; next }
        /^(Usage|  or): / { section("SYNOPSIS"); fill(0); sub(/^[^:]*: */, ""); put($0); next }
        current == "SYNOPSIS" && /^ / { put($0); next }
        /^(  -[^ ]|      --)/ && current != "EXAMPLES" {
            section("OPTIONS")
            sub(/^ */, "")
            match($0, /^(-[^-], )?[^ ]+( [A-Z]+(  |$))?/)
            print ".TP"; print ".B \"" escaped(substr($0, 1, RLENGTH)) "\""
            rest = substr($0, RLENGTH + 1); sub(/^ */, "", rest)
            if (rest != "") print escaped(rest)
            in_option = 1; next
        }
        in_option && /^  / { sub(/^ */, ""); print escaped($0); next }
        /^ [^ ].*:$/ { section("OPTIONS"); parted = 1; put(substr($0, 2)); next }
        /^Examples?:$/ { section("EXAMPLES"); next }
        /^Exit status: / { section("EXIT STATUS"); put(substr($0, 14)); next }
        {
            if (current == "SYNOPSIS") section("DESCRIPTION")
            if (current == "OPTIONS" || (current == "EXAMPLES" && parted && !/^ /)) section("NOTES")
            fill(!/^ /); put($0)
        }
        END { fill(1) }
    '
}

help=$("$tool" --help)
summary=$(sed '/^Usage: /d; /^ /d' <<<"$help" | tr '\n' ' ' | sed 's/[.:] .*//; s/^./\L&/')
echo ".TH ${name^^} 1 \"\" \"$("$tool" --version | head -n 1)\" \"User Commands\""
printf '.SH NAME\n%s \\- %s\n' "$name" "$summary"
to_roff "$name" <<<"$help"

sed -nE "s/^(Usage|  or): +$name (\[OPTION\.\.\.\] )?\[?([a-z]+).*/\3/p" <<<"$help" | uniq |
    while read -r subcommand; do
        own_help=$("$tool" "$subcommand" --help)
        if [ "$own_help" != "$help" ]; then
            echo ".SH \"THE ${subcommand^^} COMMAND\""
            to_roff "$name $subcommand" <<<"$own_help"
        fi
    done

echo '.SH "SEE ALSO"'
printf '.BR %s (1),\n' vshuf-verify vshuf-synth vshuf-emu | grep -v "$name" | sed '$s/,$//'
