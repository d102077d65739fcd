#include "slices.h"

#include "describe.h"
#include "threads.h"
#include "tiler.h"

#include <string.h>

enum { SLICES_PER_WORKER = 4, FEWEST_WIDE_ROWS = 8, WIDE_BYTES = 8 << 10, ROOM_BYTES = 24 << 10 };

typedef struct slices {
    const rw_dense_map *map;
    int loop, port_count;
    int64_t extent;    /* along that loop; the last may be shorter */
    uint32_t repeated; /* rows, of which each worker sets copies side by side */
    int64_t leftover;  /* elements, after the last wide row */
} slices;

static int size_of(const rw_dense_map *map, int t)
{
    return rw_dtype_table[map->variant->dtypes[t]].size;
}

/* Fills a wide row with copies of input `t`, early in `room`. Gives its end. */
static char *repeat_row(const rw_dense_map *map, int t, char *room, rw_port *port)
{
    const int result = map->op->input_count, size = size_of(map, t);
    char *row = port->data =
        rw_place_row(room, size, map->ports[result].data, size_of(map, result));
    size_t filled = (size_t)(map->counts[t] * size);
    memcpy(row, map->ports[t].data, filled);
    for (; filled < (size_t)(map->tile.sizes[0] * size); filled *= 2)
        memcpy(row + filled, row, filled);
    return row + filled;
}

static void run_from(const slices *all, const rw_tile *tile, const rw_port *starts, int64_t first)
{
    rw_port ports[RW_MAX_TENSORS];
    for (int t = 0; t < all->port_count; t++) {
        ports[t] = starts[t];
        ports[t].data =
            (char *)starts[t].data + first * starts[t].strides[all->loop] * size_of(all->map, t);
    }
    all->map->kernel(tile, ports);
}

static void take_slices(const void *job, int worker, rw_queue *queue)
{
    const slices *all = job;
    const rw_dense_map *map = all->map;
    char rooms[ROOM_BYTES + RW_MAX_TENSORS * RW_ROW_SLACK], *room = rooms;
    rw_port starts[RW_MAX_TENSORS];
    for (int t = 0; t < all->port_count; t++) {
        starts[t] = map->ports[t];
        if (all->repeated & RW_BIT(t))
            room = repeat_row(map, t, room, &starts[t]);
    }
    const int64_t size = map->tile.sizes[all->loop];
    for (int64_t slice; rw_take_item(queue, worker, &slice);) {
        const int64_t first = slice * all->extent;
        rw_tile tile = map->tile;
        tile.sizes[all->loop] = rw_least(all->extent, size - first);
        run_from(all, &tile, starts, first);
        if (all->leftover && first + all->extent >= size) {
            tile.sizes[0] = all->leftover;
            tile.sizes[1] = 1;
            run_from(all, &tile, starts, size);
        }
    }
}

/* Copies the rows that a matrix meets, to be in phase with it. Unless it also meets a column, that
 * widens it too, as a plan would. */
static void repeat_rows(slices *all, rw_dense_map *map, int64_t fewest_rows)
{
    int64_t *sizes = map->tile.sizes, bytes = 0;
    uint32_t rows = 0;
    bool column = false;
    for (int t = 0; t < all->port_count; t++) {
        column |= map->strides[t][1] && !map->strides[t][0];
        if (map->strides[t][0] && !map->strides[t][1]) {
            rows |= RW_BIT(t);
            bytes += sizes[0] * size_of(map, t);
        }
    }
    if (bytes <= ROOM_BYTES && sizes[1] >= 2 * WORTHWHILE_REUSE &&
        should_phase_rows(bytes, sizes[0] * size_of(map, map->op->input_count)))
        all->repeated = rows;
    const int64_t most = rows && !column ? rw_least(WIDE_BYTES / bytes, sizes[1] / fewest_rows) : 0;
    if (most < 2)
        return;
    const int64_t copies = rw_floor_power_of_two(most);
    all->repeated = rows;
    all->leftover = sizes[1] % copies * sizes[0];
    sizes[0] *= copies;
    sizes[1] /= copies;
    for (int t = 0; t < all->port_count; t++)
        map->strides[t][1] *= copies;
}

/* Ports start out prefetching. Of a cheap map's inputs, only large ones whose loads split gain. */
static void aim_prefetches(rw_dense_map *map)
{
    const int result = map->op->input_count;
    uint32_t split = 0;
    for (int t = 0; t < result; t++)
        if (map->strides[t][0] &&
            rw_should_fetch(map->ports[t].data, map->counts[t], size_of(map, t),
                            map->ports[result].data, size_of(map, result)))
            split |= RW_BIT(t);
    map->tile.fetches = split;
    for (int t = 0; split && t < result; t++)
        map->ports[t].ahead = split & RW_BIT(t) ? RW_NEARBY : 0;
    if (rw_cache_filling.leaves_runs)
        map->ports[result].ahead = 0;
}

bool rw_run_in_slices(rw_context *ctx, rw_dense_map *map)
{
    const rw_program *program = map->variant->programs;
    const int64_t *sizes = map->tile.sizes, elements = map->counts[map->op->input_count];
    slices all = {map, program->loops - 1, map->op->input_count + map->op->result_count, 0, 0, 0};
    int64_t bytes = 0;
    for (int t = 0; t < all.port_count; t++)
        bytes += map->counts[t] * size_of(map, t);
    while (all.loop > 0 && sizes[all.loop] == 1)
        all.loop--;
    const int cost = cost_of_map(program, size_of(map, map->op->input_count));
    const double worth = rw_find_worth(ctx->isa, (double)elements * cost, (double)bytes);
    const int workers = rw_count_workers(worth, rw_context_threads(ctx));
    const int64_t wanted = workers > 1 ? workers * SLICES_PER_WORKER : 1;
    if (all.loop == 1)
        repeat_rows(&all, map, FEWEST_WIDE_ROWS * wanted);
    const int64_t size = sizes[all.loop];
    if (size < wanted || bytes > rw_near_bytes() || rw_may_fuse_rows(elements, sizes[0]))
        return false;
    all.extent = rw_round_up(rw_divide_up(size, wanted), all.loop ? 1 : WHOLE_VECTORS);
    rw_choose_dense_kernel(map, ctx->isa, rw_may_split_stores(elements / sizes[0], all.repeated));
    aim_prefetches(map);
    if (ctx->trace)
        rw_trace_shortcut(map, ctx->isa, workers);
    rw_share_work(ctx, workers, rw_divide_up(size, all.extent), take_slices, &all);
    return true;
}
