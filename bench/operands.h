/* A workload's tensors, and its call. */
#ifndef BENCH_OPERANDS_H
#define BENCH_OPERANDS_H

#include "workloads.h"

typedef struct operands {
    const workload *work;
    const rw_op *op;
    rw_tensor inputs[MOST_INPUTS + 1]; /* then the param, for a plain loop */
    rw_tensor result, indices;         /* only some ops have the second */
    int64_t bytes;                     /* of them all */
} operands;

/* Ends the program if a call failed. */
void require(rw_status status);

/* On the CPU. A workload has the same inputs in every run. */
operands make_operands(const workload *work);
/* The same call on another device. */
operands copy_operands(const operands *from, rw_device device);
void free_operands(operands *own);
void call_op(rw_context *ctx, operands *own);

/* The tolerance is for the running sums of plain loops. */
bool tensors_agree(const rw_tensor *got, const rw_tensor *wanted);

#endif
