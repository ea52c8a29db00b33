Bash completion and the man pages follow --help.

  $ . "$SRC/packaging/completion.bash"
  $ complete_words() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMPREPLY=(); _vshuf; echo "${COMPREPLY[*]}"; }
  $ complete_words vshuf-emu ex
  explain
  $ complete_words vshuf-emu run --tr
  --trace
  $ complete_words vshuf-emu check --s
  --sample --seed
  $ complete_words vshuf-synth tr
  transpose
  $ complete_words vshuf-synth --isa = avx512v
  avx512vbmi
  $ complete_words vshuf-verify sweep --sha
  --shard

Every option of a tool has an entry in its page.

  $ for tool in vshuf-emu vshuf-synth vshuf-verify; do
  >     bash "$SRC/packaging/man-page.sh" $tool | tr -d '\\' >page
  >     $tool --help | sed -nE 's/^  (-., |    )(--[a-z0-9-]+).*/\2/p' >options
  >     while read -r option; do grep -q "^\.B .*$option" page || echo "no $option"; done <options
  >     [ -s options ] && grep -cxE -m 3 '.SH "(SYNOPSIS|OPTIONS|EXAMPLES)"' page
  > done
  3
  3
  3
  $ bash "$SRC/packaging/man-page.sh" vshuf-emu | grep -c '^.SH "THE .* COMMAND"'
  4

Options may stand before a subcommand, and their values are never taken for one.

  $ printf 'check: pshufd $27, %%xmm1, %%xmm0\nret\n' >list
  $ vshuf-emu --function check --set xmm1=u32:1,2,3,4 run list
  xmm0 = 4,3,2,1
  $ vshuf-synth --name batch -j2 MASK -1,1,2,3 | grep globl
  .globl batch
  $ vshuf-verify --seed 2 --timeout 5 sweep --help | grep -c -- --shard=
  1
