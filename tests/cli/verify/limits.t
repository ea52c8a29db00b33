Input past a limit is refused with status 2, and output that cannot be written is an error.

  $ vshuf-emu run -e 'nop; .zero 40000000000' 2>&1 | grep -o 'reached its output limit'
  reached its output limit
  $ printf '.rept 9999\n.rept 9999\n.rept 9999\nnop\n.endr\n.endr\n.endr\n' >bomb.s
  $ vshuf-emu run bomb.s 2>message
  [2]
  $ grep -o 'limit.*; look for' message | sed 's/ of .*;/;/'
  limit; look for
  $ truncate -s 1G huge.s && vshuf-emu run huge.s
  vshuf-emu: huge.s: larger than the limit of 256 MiB; split it
  [2]

  $ vshuf-emu list >/dev/full 2>/dev/null
  [2]
  $ vshuf-synth 0,5,u,3 >/dev/full 2>/dev/null
  [2]
  $ echo ret | vshuf-verify --mask 0,1,2,3 --type v4f32 - >/dev/full 2>/dev/null
  [2]
  $ mkfifo pipe && exec 3<>pipe 4>pipe 3<&-
  $ echo ret | vshuf-verify --mask 0,1,2,3 --type v4f32 - >&4 2>/dev/null
  [2]
