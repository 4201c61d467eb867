#!/usr/bin/env bash
# A sweep as a job array. Each element runs one shard of the grid; a last job gathers them into sweep.tsv.
#
#   sbatch [--array=1-N] [SBATCH OPTIONS] slurm/sweep.sbatch CONFIG [BMRFMI OPTIONS]
#
#SBATCH --job-name=bmrfmi-shard
#SBATCH --array=1-5
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=16
#SBATCH --time=4:00:00
#SBATCH --signal=USR1@60
set -euo pipefail

: "${1:?give a config}"
PATH+=:$PWD/build/bin
# Since SLURM 22.05, srun does not take this from the job.
export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK
read -ra launcher <<<"${BMRFMI_LAUNCHER:-srun --mpi=pmix}"
sweep=("${BMRFMI:-bmrfmi}" sweep "$@")
shard=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN + 1))

if ((shard == 1 && ${SLURM_RESTART_COUNT:-0} == 0)); then
  sbatch --job-name=bmrfmi-gather --dependency="afterok:$SLURM_ARRAY_JOB_ID" --kill-on-invalid-dep=yes \
    --nodes=1 --ntasks=1 --cpus-per-task="$SLURM_CPUS_PER_TASK" --partition="$SLURM_JOB_PARTITION" \
    --time="$(squeue --noheader --format=%l --jobs="${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID")" \
    ${SLURM_JOB_ACCOUNT:+"--account=$SLURM_JOB_ACCOUNT"} ${SLURM_JOB_QOS:+"--qos=$SLURM_JOB_QOS"} \
    ${SLURM_MEM_PER_NODE:+"--mem=$SLURM_MEM_PER_NODE"} ${SLURM_MEM_PER_CPU:+"--mem-per-cpu=$SLURM_MEM_PER_CPU"} \
    <<<"#!/usr/bin/env bash"$'\n'"exec ${sweep[*]@Q}"
fi

exec "${launcher[@]}" "${sweep[@]}" --shard "$shard/$SLURM_ARRAY_TASK_COUNT"
