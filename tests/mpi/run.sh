#!/bin/sh
# Runs each program under Open MPI, on 2, 3 and 4 processes of this machine. Usage: run.sh PROGRAM...
set -eu
export OMP_WAIT_POLICY=passive
for program; do
    for processes in 2 3 4; do
        echo "$program on $processes processes"
        mpirun --allow-run-as-root --oversubscribe --timeout 300 --mca mpi_yield_when_idle 1 \
            --mca btl self,vader --mca btl_vader_single_copy_mechanism none --mca plm_rsh_agent false \
            -n $processes "$program"
    done
done
