#!/usr/bin/env bash
# One job across several nodes: a rank on each, with a thread for each of its cores.
#
#   sbatch [SBATCH OPTIONS] slurm/job.sbatch [sweep|mi|pmn] CONFIG [BMRFMI OPTIONS]
#
#SBATCH --job-name=bmrfmi
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=16
#SBATCH --time=4:00:00
#SBATCH --signal=USR1@60
set -euo pipefail

: "${1:?give a config}"
[[ $1 =~ ^(run|sweep|mi|pmn)$ ]] || set -- run "$@"
PATH+=:$PWD/build/bin
# Since SLURM 22.05, srun does not take this from the job.
export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK
read -ra launcher <<<"${BMRFMI_LAUNCHER:-srun --mpi=pmix}"

exec "${launcher[@]}" "${BMRFMI:-bmrfmi}" "$@"
