/* Planning: reduces a valid call's domain to the fewest axes, in memory order. Device-neutral. */
#ifndef RW_PLAN_H
#define RW_PLAN_H

#include "validate.h"

/* An op with axes may gain one axis: its plan has a reduced and an unreduced axis at least. */
#define RW_MAX_PLAN_RANK (RW_MAX_RANK + 1)

typedef struct rw_axis {
    int64_t size;
    bool reduced;
    int64_t index_stride;            /* the step of `index`; 0 unless reduced, and in order */
    int64_t state_stride;            /* among a sharded call's states, in row-major order; else 0 */
    int64_t strides[RW_MAX_TENSORS]; /* in elements; 0 where a tensor is stretched or reduced */
} rw_axis;

typedef struct rw_plan {
    int rank;
    rw_axis *axes[RW_MAX_PLAN_RANK]; /* innermost first */
    rw_axis storage[RW_MAX_PLAN_RANK];
} rw_plan;

/* Whether a result has an element, or may have one in another process. */
bool rw_has_work(const rw_request *request);

/* The request must have work, and every tensor its footprint. */
void rw_make_plan(const rw_request *request, rw_plan *plan);

#endif
