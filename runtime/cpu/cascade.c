#include "cascade.h"

#include "dtype.h"
#include "pack.h"

#include <string.h>

static int64_t state_size(const rw_job *job, int port)
{
    const int buffer = port - job->tiling.request->tensor_count;
    return rw_dtype_table[job->tiling.program->buffers[buffer].dtype].size;
}

static size_t slot_bytes(const rw_job *job, int port)
{
    return (size_t)(job->layout.slot * state_size(job, port));
}

static char *slot_at(const rw_worker *worker, int port, int level)
{
    return worker->scratch + worker->job->layout.offsets[port] +
           (size_t)level * slot_bytes(worker->job, port);
}

void rw_aim_at_level(const rw_cascade *stack, int level)
{
    for (int s = 0, port = stack->stage->first_state; s < stack->stage->state_count; s++, port++)
        stack->worker->ports[port].data = slot_at(stack->worker, port, level);
}

/* Merges the level above into this one. */
static void merge_at(const rw_cascade *stack, int level)
{
    rw_aim_at_level(stack, level);
    rw_run_on_results(stack->worker, 0, stack->stage->map);
}

void rw_push_states(rw_cascade *stack)
{
    stack->height++;
    for (int64_t carries = stack->pushed++; carries & 1; carries >>= 1)
        merge_at(stack, --stack->height - 1);
}

void rw_collapse(rw_cascade *stack)
{
    while (stack->height > 1)
        merge_at(stack, --stack->height - 1);
}

/* `first` counts results. */
static void merge_copies_at(rw_worker *worker, const rw_stage *stage, int64_t first)
{
    const rw_job *job = worker->job;
    const int64_t columns = job->tiling.cuts[0].extent, width = columns * job->tiling.copies;
    const int end = stage->first_state + stage->state_count;
    for (int port = stage->first_state; port < end; port++)
        worker->ports[port].data = slot_at(worker, port, 0) + first * state_size(job, port);
    for (int64_t half = width / 2; half >= columns; half /= 2) {
        worker->tile.sizes[0] = worker->tile.second_state = half;
        job->kernels[stage->map](&worker->tile, worker->ports);
    }
    for (int port = stage->first_state; port < end; port++) {
        char *states = worker->ports[port].data;
        const int64_t size = state_size(job, port);
        for (int64_t done = columns; done < width; done *= 2)
            memcpy(states + done * size, states, (size_t)(done * size));
    }
}

void rw_merge_copies(rw_worker *worker, const rw_stage *stage)
{
    const rw_tiling *tiling = &worker->job->tiling;
    if (tiling->copies == 1)
        return;
    for (int64_t first = 0; first < worker->results; first += rw_row_length(tiling))
        merge_copies_at(worker, stage, first);
    worker->tile.second_state = worker->job->layout.slot;
    rw_aim_at_level(&(rw_cascade){.worker = worker, .stage = stage}, 0);
}

static void copy_level(const rw_cascade *stack, int to, int from)
{
    for (int s = 0, port = stack->stage->first_state; s < stack->stage->state_count; s++, port++)
        memcpy(slot_at(stack->worker, port, to), slot_at(stack->worker, port, from),
               slot_bytes(stack->worker->job, port));
}

void rw_find_prefix(const rw_cascade *stack)
{
    const int spare = stack->height, total = spare + 1;
    copy_level(stack, total, stack->height - 1);
    for (int level = stack->height - 2; level >= 0; level--) {
        copy_level(stack, spare, level);
        merge_at(stack, spare);
        copy_level(stack, total, spare);
    }
}

void rw_exchange_states(const rw_worker *worker, const rw_stage *stage, int64_t chunk, bool save)
{
    const rw_job *job = worker->job;
    char *saved = job->scratch + (size_t)job->tiling.workers * job->layout.worker_bytes +
                  (size_t)(worker->host * job->tiling.chunks + chunk) * job->layout.chunk_bytes;
    for (int s = 0, port = stage->first_state; s < stage->state_count; s++, port++) {
        char *own = worker->ports[port].data;
        memcpy(save ? saved : own, save ? own : saved, slot_bytes(job, port));
        saved += slot_bytes(job, port);
    }
}

void rw_share_states(rw_worker *worker, const rw_stage *stage, bool save)
{
    const rw_job *job = worker->job;
    rw_box panel = {0};
    int64_t start = 0;
    for (int c = 0; c < job->tiling.rank; c++) {
        const rw_axis *axis = job->tiling.cuts[c].axis;
        const int64_t own = job->layout.reduced.by_cut[c], shared = axis->state_stride;
        start += worker->starts[c] * shared;
        /* The copies of a result all get its state, and one gives it. */
        if (save ? shared : own)
            panel.sides[panel.rank++] =
                (rw_side){worker->extents[c], save ? shared : own, save ? own : shared};
    }
    rw_arrange_box(&panel);
    rw_aim_at_level(&(rw_cascade){.worker = worker, .stage = stage}, 0);
    for (int s = 0, port = stage->first_state; s < stage->state_count; s++, port++) {
        const int size = (int)state_size(job, port);
        char *own = worker->ports[port].data, *shared = job->states[port] + start * size;
        rw_move_box(job->movers, &panel, save ? shared : own, save ? own : shared, size);
    }
}
