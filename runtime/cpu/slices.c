#include "slices.h"

#include "describe.h"
#include "threads.h"
#include "tiler.h"

enum { SLICES_PER_WORKER = 4 };

typedef struct slices {
    const rw_dense_map *map;
    int loop, port_count;
    int64_t extent;                  /* along that loop; the last may be shorter */
    int64_t pitches[RW_MAX_TENSORS]; /* bytes from one to the next */
} slices;

static void take_slices(const void *job, int worker, rw_queue *queue)
{
    const slices *all = job;
    const rw_dense_map *map = all->map;
    rw_tile tile = map->tile;
    rw_port ports[RW_MAX_TENSORS];
    for (int64_t slice; rw_take_item(queue, worker, &slice);) {
        tile.sizes[all->loop] =
            rw_least(all->extent, map->tile.sizes[all->loop] - slice * all->extent);
        for (int t = 0; t < all->port_count; t++) {
            ports[t] = map->ports[t];
            ports[t].data = (char *)ports[t].data + slice * all->pitches[t];
        }
        map->kernel(&tile, ports);
    }
}

bool rw_run_in_slices(rw_context *ctx, rw_dense_map *map)
{
    const rw_program *program = map->variant->programs;
    const int64_t *sizes = map->tile.sizes;
    slices all;
    all.map = map;
    all.port_count = map->op->input_count + map->op->result_count;
    all.loop = program->loops - 1;
    while (all.loop > 0 && sizes[all.loop] == 1)
        all.loop--;
    const int64_t size = sizes[all.loop];
    const int64_t elements = map->counts[map->op->input_count];
    const int workers =
        rw_count_workers(ctx->isa, (double)elements * program->cost, rw_context_threads(ctx));
    const int64_t wanted = workers > 1 ? workers * SLICES_PER_WORKER : 1;
    all.extent = rw_round_up(rw_divide_up(size, wanted), all.loop ? 1 : WHOLE_VECTORS);
    int64_t bytes = 0;
    for (int t = 0; t < all.port_count; t++) {
        const int element = rw_dtype_table[map->variant->dtypes[t]].size;
        all.pitches[t] = all.extent * map->strides[t][all.loop] * element;
        bytes += map->counts[t] * element;
    }
    if (size < wanted || bytes > rw_near_bytes())
        return false;
    if (rw_cache_filling.leaves_runs)
        map->ports[map->op->input_count].ahead = 0;
    if (ctx->trace)
        rw_trace_shortcut(map, ctx->isa, workers);
    rw_share_work(ctx, workers, rw_divide_up(size, all.extent), take_slices, &all);
    return true;
}
