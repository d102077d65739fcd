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

/* A reduced result is taken from its first copy, but a pass meets them all. */
static bool has_later_pass(const rw_program *program, const rw_stage *stage)
{
    while (++stage < program->stages + program->stage_count)
        if (stage->kind != RW_STAGE_FINISH)
            return true;
    return false;
}

/* Moves the panel's states to level 1, where each copy of all the results is a row. Going `back`,
 * every copy that is still needed gets the first row. */
static void move_copies(const rw_worker *worker, const rw_stage *stage, int64_t row, bool back)
{
    const rw_job *job = worker->job;
    rw_box box;
    box.rank = 0;
    box.far = false;
    int64_t next[] = {1, back ? 0 : row};
    /* Spread copies lie side by side, and are faster to fill than to skip. */
    const bool only_first =
        back && job->tiling.spread.size == 1 && !has_later_pass(job->tiling.program, stage);
    for (int c = 0; c < job->tiling.rank; c++) {
        const int64_t in_lanes = job->layout.reduced.by_cut[c];
        const bool over_copies = rw_runs_over_copies(&job->tiling, c);
        int64_t *in_rows = &next[over_copies];
        if (!in_lanes || (over_copies && only_first))
            continue;
        box.sides[box.rank++] =
            (rw_side){worker->extents[c], back ? in_lanes : *in_rows, back ? *in_rows : in_lanes};
        *in_rows *= worker->extents[c];
    }
    rw_arrange_box(&box);
    for (int s = 0, port = stage->first_state; s < stage->state_count; s++, port++)
        rw_move_box(job->movers, &box, slot_at(worker, port, !back), slot_at(worker, port, back),
                    job->layout.sizes[port]);
}

void rw_merge_copies(rw_worker *worker, const rw_stage *stage)
{
    const rw_job *job = worker->job;
    const rw_tiling *tiling = &job->tiling;
    if (!rw_has_copies(tiling))
        return;
    const rw_cascade stack = {.worker = worker, .stage = stage};
    int64_t row = 1;
    for (int c = 0; c < tiling->rank; c++)
        if (!tiling->cuts[c].axis->reduced && !rw_runs_over_copies(tiling, c))
            row *= worker->extents[c];
    move_copies(worker, stage, row, false);
    rw_aim_at_level(&stack, 1);
    for (int64_t rows = tiling->copies * tiling->spread.size; rows > 1; rows -= rows / 2) {
        worker->tile.sizes[0] = rows / 2 * row;
        worker->tile.second_state = (rows - rows / 2) * row;
        job->kernels[stage->map](&worker->tile, worker->ports);
    }
    move_copies(worker, stage, row, true);
    rw_aim_at_level(&stack, 0);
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
