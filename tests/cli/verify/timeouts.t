A timeout bounds all work on a function. Each of these would take minutes, and the limit on
processor time would end the run with a signal: reading a source, running code, and Z3.

  $ bounded() { (ulimit -t 8 && vshuf-verify "$@" --timeout 0.1) | sed 's/;.*//'; }
  $ cat >moves.ll <<'END'
  > declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
  > define void @f(ptr %p, ptr %q) {
  >   call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 16000, i1 0)
  >   call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 16000, i1 0)
  >   ret void
  > }
  > END
  $ echo ret | bounded moves.ll -
  f: timeout   undecided after 0.1 s
  $ cat >chase.s <<'END'
  > sub $8192, %rsp
  > .rept 200
  > and $4095, %edi; vmovups (%rsp,%rdi), %zmm1; vmovd %xmm1, %edi
  > .endr
  > add $8192, %rsp
  > END
  $ bounded --mask 0,1,2,3 --type v4i32 chase.s
  f: timeout   undecided after 0.1 s
  $ cat >factors.smt2 <<'END'
  > (declare-const a (_ BitVec 64))
  > (declare-const b (_ BitVec 64))
  > (assert (not (distinct (bvmul ((_ zero_extend 64) a) ((_ zero_extend 64) b))
  >                        #x7fffffffffffffffffffffffffffffff)))
  > END
  $ bounded rule factors.smt2
  factors.smt2:3: timeout   time ran out

Running out of memory is status 2, whoever notices it, and the baseline stays. A sanitizer cannot
run under such a limit.

  $ echo 'define void @f() { ret void }' >k.ll && echo 'f: ret' >k.s
  $ vshuf-verify k.ll k.s --baseline kept.json >/dev/null 2>&1 && cp kept.json base.json
  $ capped() { (ulimit -v "$1" && vshuf-verify "${@:2}") >out 2>&1; }
  $ capped 4000000 --version || exit 77
  $ cap=100000; until capped $cap --version; do cap=$((cap + 20000)); done 2>/dev/null
  $ until capped $cap k.ll k.s --baseline base.json --update-baseline; do
  >     echo "$? $(grep -c 'proved\|unsupported' out)"; cmp base.json kept.json; cap=$((cap + 20000))
  > done | sort -u
  2 0
