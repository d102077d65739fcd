/* The calls that the benchmark times. */
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include "plain.h"

enum { MOST_INPUTS = 4 };

typedef struct workload {
    const char *name, *op;
    plain_loop *plain;
    rw_shape shapes[MOST_INPUTS];
    rw_axes axes;
    rw_dtype dtypes[MOST_INPUTS]; /* f32 where none is given */
    bool transposed;              /* the second input */
    double param;                 /* the op's only one, or 0 for the defaults */
    int64_t products;             /* the multiplications in its formula, if those are its limit */
} workload;

/* Ends with one that has no name. */
extern const workload workloads[];

static inline rw_dtype input_dtype(const workload *work, int input)
{
    return work->dtypes[input] ? work->dtypes[input] : RW_F32;
}

#endif
