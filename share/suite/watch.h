/* Steering a call to one program of one variant, and seeing which kernels it enters. */
#ifndef SUITE_WATCH_H
#define SUITE_WATCH_H

#include <rankwise/program.h>

typedef struct watch {
    const rw_op *real;
    bool *entered[RW_ISA_COUNT]; /* by kernel */
    /* A copy of the op that calls go through */
    rw_op op;
    rw_variant *variants;
    rw_program programs[4];
    rw_kernels kernels;
    rw_kernel **table;
} watch;

void start_watch(watch *own, const rw_op *op);
void end_watch(watch *own);

int count_programs(const rw_variant *variant);

/* Makes own->op prefer one program of a variant, and think it so costly that even a small call is
 * shared among threads. */
void aim_watch(watch *own, int variant, int program, rw_isa isa);

/* How many of the op's kernels have been entered, on all instruction sets together. */
int count_entered(const watch *own);

#endif
