/* The CPU back end: the file of an op's kernels, which is built once for each instruction set. */
#ifndef GEN_CPU_KERNELS_H
#define GEN_CPU_KERNELS_H

#include "library.h"

/* Positions in the op's table of kernels. A fold's `map` merges states. */
typedef struct stage_kernels {
    int map, along, across, pairs;
} stage_kernels;

typedef struct op_kernels {
    int count;
    LIST(stage_kernels) stages; /* of every program of every variant of every routine, in order */
} op_kernels;

op_kernels write_kernels(text *out, const library *whole, const op *own);

/* How many nested loops a variant's kernels have. */
int loops_of(const op *own, const variant *typed);

#endif
