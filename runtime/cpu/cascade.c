#include "cascade.h"

#include "numbers.h"
#include "pack.h"

#include <string.h>

static size_t slot_bytes(const rw_job *job, int port)
{
    return (size_t)(job->layout.slot * job->layout.sizes[port]);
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

static void aim_at_levels(const rw_cascade *stack, int first, int second)
{
    rw_aim_at_level(stack, first);
    stack->worker->tile.second_state = (second - first) * stack->worker->job->layout.slot;
}

static void merge_into(const rw_cascade *stack, int level, int later)
{
    aim_at_levels(stack, level, later);
    rw_run_on_results(stack->worker, 0, stack->stage->map);
}

static void merge_top(rw_cascade *stack)
{
    stack->height--;
    merge_into(stack, stack->height - 1, stack->height);
    stack->prefixes = (int)rw_least(stack->prefixes, stack->height - 1);
}

void rw_push_states(rw_cascade *stack)
{
    stack->height++;
    for (int64_t carries = stack->pushed++; carries & 1; carries >>= 1)
        merge_top(stack);
}

bool rw_is_decided(const rw_cascade *stack)
{
    const rw_stage *stage = stack->stage;
    return stage->verdict != RW_NO_VERDICT &&
           !memchr(slot_at(stack->worker, stage->first_state, stack->height - 1),
                   stage->verdict != RW_VERDICT_TRUE, (size_t)stack->worker->results);
}

void rw_collapse(rw_cascade *stack)
{
    while (stack->height > 1)
        merge_top(stack);
}

/* `first` counts results. */
static void merge_copies_at(rw_worker *worker, const rw_stage *stage, int64_t first)
{
    const rw_job *job = worker->job;
    const int64_t columns = job->tiling.cuts[0].extent, width = columns * job->tiling.copies;
    const int end = stage->first_state + stage->state_count;
    for (int port = stage->first_state; port < end; port++)
        worker->ports[port].data = slot_at(worker, port, 0) + first * job->layout.sizes[port];
    for (int64_t half = width / 2; half >= columns; half /= 2) {
        worker->tile.sizes[0] = worker->tile.second_state = half;
        job->kernels[stage->map](&worker->tile, worker->ports);
    }
    for (int port = stage->first_state; port < end; port++) {
        char *states = worker->ports[port].data;
        const int64_t size = job->layout.sizes[port];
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
    rw_aim_at_level(&(rw_cascade){.worker = worker, .stage = stage}, 0);
}

static void copy_level(const rw_cascade *stack, int to, int from)
{
    for (int s = 0, port = stack->stage->first_state; s < stack->stage->state_count; s++, port++)
        memcpy(slot_at(stack->worker, port, to), slot_at(stack->worker, port, from),
               slot_bytes(stack->worker->job, port));
}

/* A push changes only the top of the stack, so a leaf takes one merge here. */
void rw_aim_at_prefix(rw_cascade *stack)
{
    const int above = stack->worker->job->layout.levels;
    for (; stack->prefixes < stack->height; stack->prefixes++) {
        const int level = stack->prefixes;
        copy_level(stack, above + level, level ? above + level - 1 : 0);
        if (level)
            merge_into(stack, above + level, level);
    }
    aim_at_levels(stack, stack->height, above + stack->height - 1);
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
        const int size = job->layout.sizes[port];
        char *own = worker->ports[port].data, *shared = job->states[port] + start * size;
        rw_move_box(job->movers, &panel, save ? shared : own, save ? own : shared, size);
    }
}
