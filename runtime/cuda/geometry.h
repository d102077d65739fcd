/* Geometry: which skeleton runs a plan, along which axis its lanes lie, and how its lines are
 * shared among threads and blocks.
 *
 * A reduction's bits depend on all of that, so the addresses of its tensors have no say in it. */
#ifndef RW_CUDA_GEOMETRY_H
#define RW_CUDA_GEOMETRY_H

#include "walks.h"

/* Fills in the job's skeleton, walks and teams, for a GPU of so many multiprocessors. */
void rw_choose_geometry(rw_cuda_job *job, int processors);

/* Of a launch with these teams. */
int64_t rw_count_blocks(const rw_cuda_job *job, const rw_cuda_teams *teams);
int64_t rw_count_shared_bytes(const rw_cuda_job *job, const rw_cuda_teams *teams);

#endif
