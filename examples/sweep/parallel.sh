#!/bin/bash
# Runs a sweep in shards under GNU parallel, then merges their reports. Run it again to resume.
#
#   parallel.sh DIRECTORY SHARDS SWEEP-OPTION...
#
# For several machines that share DIRECTORY, set PARALLEL='--sshloginfile hosts --workdir .'.
set -u
[ $# -ge 3 ] || { echo "usage: $0 DIRECTORY SHARDS SWEEP-OPTION..." >&2; exit 2; }
directory=$1 shards=$2
shift 2
mkdir -p "$directory" || exit 2

# @SHARD@ replaces {}, which may occur in the compiler's command.
seq "$shards" | parallel --quote -I @SHARD@ \
    vshuf-verify sweep "$@" -j 1 --shard "@SHARD@/$shards" \
    --report "$directory/@SHARD@.json" --save "$directory/failures" >/dev/null
exec vshuf-verify sweep --merge "$directory"/*.json
