An allocation fails at each site that these runs reach, one at a time. The tool must then end with
status 2, without a crash, a leak, a verdict or a change to a stored file. A fault is printed with
the command that finds its place. `make check` builds the copies of the tools that can do this.

  $ type failing-verify llc clang >/dev/null || exit 77
  $ bash "$SRC/tests/data/memory/prepare.sh"
  $ export TMPDIR=$PWD
  $ survey() { VSHUF_TEST_SITES=$1.sites "failing-$1" "${@:2}" >out || echo "in $*"; tail -n 1 out >>"$1.counts"; }
  $ verify() { survey verify "$@" -j1; }
  $ synth() { survey synth "$@" -j1; }

Reports, and each kind of source.

  $ verify pairs --isa avx --baseline pairs/baseline.json --update-baseline --junit junit.xml
  vshuf-verify: wrote the baseline pairs/baseline.json
  $ verify twins.ll wrong.s
  $ verify twins.ll wrong.s --json
  $ verify kinds.ll x86_64-linux.o --native --isa sse4.1
  $ verify lit kinds.ll --function constant
  $ verify constructs.ll constructs.s --assume 'n in 0..3; to align 4; from readable 0..8'
  $ verify constructs.ll tables.s --function cases
  $ verify rows.c wrong_rows.c --assume 'n in 0..3; stride in 16..64; from[u8] in 0..99'
  $ verify audit twins.ll right.s --isa avx
  $ verify sweep --type v4i32 --isa sse2 --random 1 --compiler 'llc -O2'
  $ verify old.s old.s new.s --signature 'i32(v4f32, ptr, i32)' --isa sse2 --native
  $ verify --mask 3,2,1,0 -t v4i32 hex.txt
  $ verify kinds.ll x86_64-linux.o --function constant --place a=xmm1 --scratch xmm0-xmm3
  $ verify rule "$SRC/tests/data/memory/rule.smt2"

Each kind of code.

  $ verify kinds.ll library.so --function globals --emit-smt2 obligations
  $ verify kinds.ll dump.txt --function caller
  $ verify kinds.ll archive.a --function caller
  $ for code in i686-linux.o x86_64-apple-macos11.o x86_64-windows-msvc.o apple.s; do
  >     verify kinds.ll $code --function constant
  > done
  $ if have nasm; then verify --mask 3,2,1,0 -t v4i32 kernel.asm; fi
  $ for code in go.txt v8.txt dotnet-bytes.txt visual-studio.txt; do verify --mask 3,2,1,0 -t v4i32 $code; done

Each kind of synthesis.

  $ synth --type v4i32 3,6,1,4 --isa sse2 --place a=xmm3 --place 'b=[rsi]' --scratch xmm7
  $ synth --type v4f32 0,5,2,7 --isa sse2 --emit-smt2 query.smt2
  $ synth --type v2f64 1,2 --isa sse2 --engine z3
  $ synth --type v8i16 7,9,z,3,12,0,1,14 --isa sse2
  $ synth --type v8f32 1,8,3,10,12,5,6,7 --isa avx2 --cpu skylake --cost latency
  $ synth --type v4f32 1,4,2,7 --isa sse2 --cpu skylake --cost throughput
  $ synth --type v16i16 7,9,30,3,12,0,1,14,22,5,5,17,2,31,8,19 --isa avx2 --emit c
  $ synth --type v8i32 0,z,9,z,3,12,z,1 --isa avx512 --json --emit c-asm
  $ survey verify --as-vshuf-synth function kinds.ll --function pairs --isa sse4.1 --emit c -j1
  $ synth batch masks.txt --isa sse2 --exclude pshufd
  $ synth --type v4i32 1,=7,4,=-1 --isa sse2
  $ synth --type v8i16 7,6,5,4,3,2,1,0 --isa ssse3 --target i686-linux --emit intel
  $ synth transpose 16x16 --type v16i8 --isa sse2
  $ synth transpose 4x4 --type v4i32 --isa sse2
  $ synth transpose 4x3 --type v4i32 --isa sse4.1
  $ synth logic '(a & m) | (b & ~m)' --type v4i32 --isa sse2
  $ synth logic '(a ^ b) & (c | d) ^ 5' --type v4i32 --isa avx512

The failures were in fact made.

  $ for tool in verify synth; do awk '{ sites += $1 } END { print (sites > 100) }' $tool.counts; done
  1
  1
