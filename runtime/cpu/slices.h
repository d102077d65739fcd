/* Running a dense map with no plan, in slices of its outermost loop for threads to share.
 * Threads that start from a plan fetch it, line by line, from another core's cache. In a call of
 * some tens of microseconds, that and the planning take up to a quarter of the time. */
#ifndef RW_CPU_SLICES_H
#define RW_CPU_SLICES_H

#include "context.h"
#include "tiling.h"

/* All of it as one tile. */
typedef struct rw_dense_map {
    const rw_op *op;
    const rw_variant *variant;
    rw_kernel *kernel;
    rw_tile tile;
    rw_port ports[RW_MAX_TENSORS];
    int64_t counts[RW_MAX_TENSORS]; /* of each tensor's elements */
    int64_t strides[RW_MAX_TENSORS][RW_MAX_LOOPS];
} rw_dense_map;

/* `may_split` is as for rw_are_short_rows. */
static inline void rw_choose_dense_kernel(rw_dense_map *map, rw_isa isa, bool may_split)
{
    const rw_program *program = map->variant->programs;
    const bool short_rows = rw_are_short_rows(program, isa, map->tile.sizes[0], may_split,
                                              map->ports[map->op->input_count].data);
    map->kernel = map->op->kernels
                      ->by_isa[isa][short_rows ? program->short_rows.kernel : program->stages->map];
}

/* False, with nothing written, if it is too large, has too few slices, or has rows that a plan
 * might fuse. */
bool rw_run_in_slices(rw_context *ctx, rw_dense_map *map);

#endif
