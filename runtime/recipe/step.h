/* Running one step of a recipe on one block, as a call of its own. */
#ifndef RW_RECIPE_STEP_H
#define RW_RECIPE_STEP_H

#include "blocks.h"
#include "context.h"

/* How far a call has got. */
typedef struct rw_progress {
    rw_context *ctx;
    rw_blocking blocking;
    char *temporaries;
    rw_tensor *total;                                /* a result that is in scratch too, or NULL */
    int64_t starts[RW_MAX_RANK], sizes[RW_MAX_RANK]; /* of the current block */
    uint64_t turned; /* the carried temporaries that are now in their second place */
    rw_scalar givens[RW_GIVENS];
} rw_progress;

rw_status rw_run_step(rw_progress *progress, const rw_step *step);
/* After a sweep, merges the states that a step has carried with those of the other processes. */
rw_status rw_combine_carried(const rw_progress *progress, const rw_step *step);

#endif
