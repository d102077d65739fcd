/* The reference: a formula interpreted one element at a time, with no planning and no vectors. */
#ifndef SUITE_REFERENCE_H
#define SUITE_REFERENCE_H

#include "checks.h"
#include "values.h"

#include <rankwise/recipe.h>

/* Values in row-major order. */
typedef struct dense {
    rw_shape shape;
    estimate *values;
} dense;

typedef struct reference_call {
    const rw_op *op;
    const check_formula *formula;
    const rw_dtype *dtypes;
    const rw_scalar *params;
    uint32_t reduced_axes;
    dense tensors[RW_MAX_TENSORS]; /* the inputs, in the variant's dtypes; then the results */
    /* The reference fills these in. */
    int64_t count, core_sizes[RW_MAX_CORES];
} reference_call;

/* Fills in the results; reduced axes stay, with size 1. */
void run_reference(reference_call *call);
void free_reference(reference_call *call);

/* The core axes of an input or, after those, a result. */
const rw_cores *cores_of(const rw_op *op, int t);
/* The inputs that make the domain: all but a gradient's cotangents. */
int count_primal(const rw_op *op);
int64_t count_shape(const rw_shape *shape);
/* It has a value for each part. */
dense new_dense(rw_shape shape, rw_dtype dtype);

#endif
