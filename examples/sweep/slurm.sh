#!/bin/bash
# Submits a sweep as a Slurm job array, and a job that merges the reports into DIRECTORY/merged.txt.
# A requeued task resumes, and so does the whole if it is submitted again.
#
#   slurm.sh DIRECTORY SHARDS SWEEP-OPTION...
#
# The nodes must share DIRECTORY. Choose a partition and time limit by SBATCH_PARTITION and
# SBATCH_TIMELIMIT.
set -eu
[ $# -ge 3 ] || { echo "usage: $0 DIRECTORY SHARDS SWEEP-OPTION..." >&2; exit 2; }
directory=$1 shards=$2
shift 2
mkdir -p "$directory"

array=$(sbatch --parsable --requeue --array="1-$shards" --output="$directory/%a.log" <<EOF
#!/bin/bash
exec vshuf-verify sweep ${@@Q} --shard "\$SLURM_ARRAY_TASK_ID/$shards" \
    --report ${directory@Q}"/\$SLURM_ARRAY_TASK_ID.json" --save ${directory@Q}/failures
EOF
)
sbatch --dependency="afterany:${array%%;*}" --output="$directory/merged.txt" <<EOF
#!/bin/bash
exec vshuf-verify sweep --merge ${directory@Q}/*.json
EOF
