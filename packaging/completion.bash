# Bash completion for the vshuf tools. Subcommands and options are read from --help.

_vshuf_values() {
    case $1 in
    --isa) echo sse sse2 ssse3 sse4.1 avx avx2 xop avx512f avx512 avx512vbmi native x86-64-v{1..4} ;;
    --type) echo v{16,32,64}i8 v{8,16,32}i16 v{4,8,16}{i32,f32} v{2,4,8}{i64,f64} ;;
    --emit) echo att intel c c-asm ;;
    --engine) echo search z3 ;;
    --cost) echo ops latency throughput ;;
    --abi) echo llvm gcc ;;
    esac
}

_vshuf() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    # Bash makes three words of --isa=avx.
    if [ "$current" = = ]; then
        current=
    elif [ "$previous" = = ]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    local tool=${COMP_WORDS[0]/#\~/$HOME} subcommands subcommand='' word choices
    subcommands=$(LC_ALL=C "$tool" --help 2>/dev/null |
        sed -nE 's/^(Usage|  or): +[^ ]+ (\[OPTION\.\.\.\] )?\[?([a-z]+).*/\3/p' | uniq)
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [ -z "$subcommand" ] && grep -qxF -- "$word" <<<"$subcommands"; then
            subcommand=$word
        fi
    done

    choices=$(_vshuf_values "$previous")
    if [ -z "$choices" ] && [[ $current == -* ]]; then
        choices=$("$tool" ${subcommand:+"$subcommand"} --help 2>/dev/null |
            sed -nE 's/^  (-., |    )(--[a-z0-9-]+).*/\2/p')
    elif [ -z "$choices" ] && [ -z "$subcommand" ]; then
        mapfile -t COMPREPLY < <(compgen -W "$subcommands" -- "$current")
        # vshuf-verify may start with a file instead.
        if [ ${#COMPREPLY[@]} -gt 0 ] && [[ $tool == *verify ]]; then
            mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "$current")
        fi
        return
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
}

complete -o default -o filenames -F _vshuf vshuf-verify vshuf-synth vshuf-emu
