#!/bin/sh
# Proves the machine code that V8's optimizing compiler makes for WebAssembly's i8x16.shuffle, on
# 1,000 masks. Further arguments go to the sweep: sweep.sh --random 100000 --seed 7
set -eu
V8_COMPILE_JS=$(dirname "$0")/compile.js
export V8_COMPILE_JS

# V8 passes the two vectors in xmm1 and xmm2, and returns in xmm1.
exec vshuf-verify sweep --type v16i8 --isa native --random 1000 \
    --place a=xmm1 --place b=xmm2 --place result=xmm1 \
    --compiler "node --no-liftoff --no-wasm-lazy-compilation --wasm-num-compilation-tasks=0 \
        --print-wasm-code \"\$V8_COMPILE_JS\"" "$@"
