/* Walks: how a plan's axes become numbered packs. rankwise-cuda/launch.h has the terms. */
#ifndef RW_CUDA_WALKS_H
#define RW_CUDA_WALKS_H

#include "plan.h"

#include <rankwise-cuda/launch.h>

typedef struct rw_cuda_job {
    const rw_request *request;
    const rw_plan *plan;
    const rw_cuda_program *program;
    rw_cuda_skeleton skeleton;
    const rw_cuda_kernel *kernel;
    rw_cuda_call call;
} rw_cuda_job;

/* Lays the lanes along one axis, 1 << gap_shift elements apart, and makes both walks. */
void rw_walk_by_packs(rw_cuda_job *job, const rw_axis *lanes, int gap_shift);
/* Makes the outer walk cover square tiles, and says which inputs are turned. */
void rw_walk_by_tiles(rw_cuda_job *job, const rw_axis *columns, const rw_axis *rows,
                      uint32_t turned);

/* Sets the rest of an axis from its size. */
void rw_prepare_division(rw_cuda_axis *axis, bool narrow);

#endif
