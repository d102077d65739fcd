/* The op behind rw_copy. */
#ifndef RW_COPY_H
#define RW_COPY_H

#include <rankwise/program.h>

/* It points into itself, so it must stay where it is made. */
typedef struct rw_copier {
    rw_op op;
    rw_scalar param;
    rw_variant variant;
    rw_program program;
    rw_dtype dtypes[2];
} rw_copier;

void rw_make_copier(rw_copier *made, rw_dtype dtype);

#endif
