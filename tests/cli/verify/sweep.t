  $ command -v llc >/dev/null || exit 77
  $ sweep() { vshuf-verify sweep --type v2f64 --isa sse2 "$@"; }

Every mask of a type is swept once.

  $ sweep --compiler llc --json >all.jsonl
  $ head -n 1 all.jsonl; grep -o '"mask": *"[^"]*"' all.jsonl | sort -u | wc -l; ls
  {"function": "f0", "verdict": "proved", "type": "v2f64", "mask": "0,0"}
  36
  all.jsonl

Wrong code is reduced and saved, and the saved case is refuted by itself.

  $ sweep --compiler 'llc | sed s/unpckhpd/unpcklpd/' --reduce 1 --save found --junit report.xml
  refuted: 1,3
    reduced  1,3
    reason   lane 0 should be a[1], but is a[0]
    saved    found/v2f64-sse2-2551daa4.ll
  v2f64 at sse2: 32 of 36 proved, 4 refuted
  [1]
  $ grep -o ' name="[^"]*"><failure[^<]*' report.xml; rm report.xml
   name="1,3"><failure message="refuted">lane 0 should be a[1], but is a[0]
   name="(all)"><failure message="refuted">32 of 36 proved
  $ vshuf-verify found/*.ll found/*.s >/dev/null
  [1]

Additions that the failure does not need are dropped.

  $ sweep --compiler 'llc | sed s/unpckhpd/unpcklpd/' --reduce 1 --random 60 --write-masks --memory --chains |
  > grep -E '^refuted|reduced'
  refuted: 3,1; then with a as v16i8 20,z,27,11,z,z,6,7,z,z,u,5,z,z,z,z; zero-masked
    reduced  3,1; then with a as v16i8 20,z,27,11,z,z,6,7,u,u,u,u,u,u,u,u

A crash and a hang are each pinned to their mask, and the other masks are still proved.

  $ cat >flaky <<'EOF'
  > ir=$(cat)
  > case $ir in
  > *'<i32 3, i32 0>'*) echo 'LLVM ERROR: Cannot select' >&2; exit 70;;
  > *'<i32 2, i32 1>'*) [ -z "$HANG" ] || sleep 60;;
  > esac
  > echo "$ir" | llc
  > EOF
  $ sweep --compiler 'sh flaky' --shard 0/6 --save crashes; cat crashes/*.log
  crashed: 3,0
    reduced  3,0
    reason   the compiler `sh flaky` failed with status 70: LLVM ERROR: Cannot select
    saved    crashes/v2f64-sse2-5bebabb2.ll
  v2f64 at sse2: 5 of 6 proved, 1 crashed
  LLVM ERROR: Cannot select
  $ HANG=1 sweep --compiler 'sh flaky' --shard 13/36 --timeout 3 --reduce 0 --json
  {"function": "f13", "verdict": "timeout", "reason": "the compiler was still running after 3 s", "compiler": "hung", "type": "v2f64", "mask": "2,1"}
  [3]

A command that compiles nothing is a usage error.

  $ sweep --compiler 'echo no such target >&2; false'
  vshuf-verify: --compiler fails on the simplest functions: the compiler `echo no such target >&2; false` failed with status 1: no such target. It must read LLVM IR on stdin and print assembly
  [2]

Shards cover a sample exactly once, counted from 0 or from 1.

  $ sample() { vshuf-verify sweep --type v8i16 --isa sse2 --compiler llc --random 21 --seed 7 --json "$@"; }
  $ sample | sort >whole; cut -d'"' -f16 whole | sort -u | wc -l
  21
  $ (sample --shard 1/2; sample --shard 2/2 --batch 6 -j 2) | sort | cmp - whole
  $ sample --shard 0/2 | grep -c '"f[0-9]*[02468]"'
  11

An interrupted shard resumes after its last whole batch. Here the compiler's fourth run kills it.

  $ cat >mortal <<'EOF'
  > echo >>runs
  > [ "$(wc -l <runs)" != 4 ] || kill -KILL "$(cat pid)"
  > exec llc
  > EOF
  $ resumable() { (echo $BASHPID >pid; exec vshuf-verify sweep --type v2f64 --isa sse2 \
  > --compiler 'sh mortal' --batch 12 -j 1 --report progress.json --json); }
  $ (resumable >first; true) 2>/dev/null; vshuf-verify sweep --merge progress.json
  v2f64 at sse2: 24 of 36 proved, 12 not run
  [3]
  $ resumable >second; cat first second | cmp - all.jsonl
  $ vshuf-verify sweep --merge progress.json
  v2f64 at sse2: 36 of 36 proved

A report is never taken for that of another sweep, nor overwritten.

  $ sweep --compiler llc --report progress.json
  vshuf-verify: progress.json: this report is of a sweep that differs in `compiler`; name another file, or remove it to start again
  [2]
  $ echo precious >notes; sweep --compiler llc --report notes; cat notes
  vshuf-verify: notes: this is not a file that sweep --report wrote
  precious
  $ vshuf-verify sweep --merge progress.json ./progress.json
  vshuf-verify: progress.json and ./progress.json are the same shard; leave one out
  [2]

Bad usage.

  $ sweep --compiler llc --shard 3/2
  vshuf-verify sweep: --shard takes I/N with I at most N, such as 2/8, not '3/2'
  [2]
  $ vshuf-verify sweep --type v16i8 --isa sse2 --compiler llc
  vshuf-verify: v16i8 has 34^16 masks, too many to sweep; sample them with --random N
  [2]

The Slurm recipe, with a stand-in that runs each job at once.

  $ mkdir bin; cat >bin/sbatch <<'EOF'
  > #!/bin/bash
  > script=$(cat) tasks=1
  > for option; do case $option in --array=1-*) tasks=${option#*=1-};; --output=*) log=${option#*=};; esac; done
  > for i in $(seq "$tasks"); do SLURM_ARRAY_TASK_ID=$i bash -c "$script" >"${log/\%a/$i}"; done
  > echo 7
  > EOF
  $ chmod +x bin/sbatch
  $ PATH=$PWD/bin:$PATH bash "$SRC/examples/sweep/slurm.sh" 'on slurm' 2 --type v2f64 --isa sse2 --compiler 'llc -O2' >/dev/null
  $ cat 'on slurm/merged.txt'
  v2f64 at sse2: 36 of 36 proved

The GNU parallel recipe. A missing shard leaves the whole undecided.

  $ command -v parallel >/dev/null || exit 77
  $ HOME=$PWD bash "$SRC/examples/sweep/parallel.sh" 'in parallel' 3 --type v2f64 --isa sse2 --compiler 'llc -O2 # {}' 2>&1 | grep -v '^lscpu'
  v2f64 at sse2: 36 of 36 proved
  $ vshuf-verify sweep --merge 'in parallel'/[12].json
  v2f64 at sse2: 24 of 36 proved, 12 not run
  [3]
