#!/bin/bash
# Writes the files that tests/cli/out-of-memory.t works on into the current directory.
set -euo pipefail
data=$(cd "$(dirname "$0")/.." && pwd)
cp "$data"/verify/* "$data"/flow/constructs.ll "$data"/listings/* "$data"/memory/*.ll .
mkdir pairs
printf '%s\n' 'define i8 @f() { ret i8 1 }' 'define i8 @g() { ret i8 2 }' >pairs/k.ll
printf '%s\n' 'f: mov $1, %al; ret' 'g: ret' | tee pairs/k.avx.s >pairs/k.s
echo '{"format": "vshuf-baseline", "version": 1, "groups": {}}' >pairs/baseline.json
llc -O2 constructs.ll -o constructs.s
for triple in x86_64-linux i686-linux x86_64-apple-macos11 x86_64-windows-msvc; do
    llc -O2 -mattr=+sse4.1 -mtriple=$triple -relocation-model=pic -filetype=obj kinds.ll -o $triple.o
done
llc -O2 -mattr=+sse4.1 -mtriple=x86_64-apple-macos11 -x86-asm-syntax=intel kinds.ll -o apple.s
cc -shared -nostdlib x86_64-linux.o -o library.so
echo '.globl other; other: ret' | as -o other.o
ar rc archive.a x86_64-linux.o other.o
objdump -dr x86_64-linux.o >dump.txt
echo '66 0f 70 c0 1b c3' >hex.txt
printf '%s\n' 'movups (%rdi), %xmm1' 'addps %xmm1, %xmm0' 'movups %xmm0, (%rdi)' 'rep bsf %esi, %eax' >old.s
printf '%s\n' 'movups (%rdi), %xmm1' 'addps %xmm0, %xmm1' 'movups %xmm1, (%rdi)' 'xor %eax, %eax' >new.s
llc -O2 -relocation-model=pic -min-jump-table-entries=2 -jump-table-density=0 constructs.ll -o tables.s
copy='void f(char *restrict to, const char *from, long stride, int n) {
    for (int y = 0; y < n; y++)
        for (int x = 0; x < 2; x++)
            to[y * stride + x] = from[y * stride + x]'
echo "$copy; }" >rows.c
echo "$copy + (y == 1 && from[0] == 77 && from[1] == 99 && stride == 19); }" >wrong_rows.c
printf '%s\n' 'v4i32 1,0,3,2' >masks.txt
chmod -R u+w .
