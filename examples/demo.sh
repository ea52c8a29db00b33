#!/bin/bash
# A first look: verifies llc's code for an example, and synthesizes a mask. The tools are on PATH.
set -eu
cd "$(dirname "$0")/.."

show() {
    echo "\$ $*"
    "$@"
}

show vshuf-verify examples/verify/blend.ll examples/verify/blend.s
echo
show vshuf-synth 8,0,1,2,3,4,5,6 --type v8f32 --isa avx
