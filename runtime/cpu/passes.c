#include "passes.h"

#include "numbers.h"

static int kernel_of_pass(const rw_tiling *tiling, const rw_stage *stage)
{
    if (tiling->short_rows)
        return tiling->program->short_rows.kernel;
    return tiling->form == RW_FORM_ALONG ? stage->along
           : tiling->pairs               ? stage->pairs
                                         : stage->across;
}

/* Into the states that the ports are aimed at. */
static void fold_leaf(rw_worker *worker, const rw_stage *stage, int64_t leaf)
{
    const rw_tiling *tiling = &worker->job->tiling;
    const int kernel = kernel_of_pass(tiling, stage);
    const int64_t start = leaf * tiling->tiles_per_leaf;
    const int64_t stop = rw_least(start + tiling->tiles_per_leaf, tiling->tiles);
    for (int64_t tile = start; tile < stop; tile++) {
        worker->tile.resume = tile > start;
        rw_run_tile(worker, stage, kernel, tile);
    }
}

void rw_fold_leaves(rw_cascade *stack, int64_t first, int64_t end)
{
    rw_worker *worker = stack->worker;
    const rw_stage *stage = stack->stage;
    for (int64_t leaf = first; leaf < end; leaf++) {
        worker->tile.prefixed = stage->kind == RW_STAGE_SCAN && !worker->tile.totals_only && leaf;
        if (worker->tile.prefixed)
            rw_aim_at_prefix(stack);
        else
            rw_aim_at_level(stack, stack->height);
        fold_leaf(worker, stage, leaf);
        rw_push_states(stack);
        if (rw_is_decided(stack))
            break;
    }
    if (stage->kind == RW_STAGE_FOLD || worker->tile.totals_only)
        rw_collapse(stack);
}

void rw_run_pass(rw_worker *worker, const rw_stage *stage, int64_t first, int64_t end)
{
    const rw_tiling *tiling = &worker->job->tiling;
    if (stage->kind != RW_STAGE_MAP) {
        rw_fold_leaves(&(rw_cascade){.worker = worker, .stage = stage}, first, end);
        return;
    }
    int64_t stop = rw_least(end * tiling->tiles_per_leaf, tiling->tiles);
    for (int64_t tile = first * tiling->tiles_per_leaf; tile < stop; tile++)
        rw_run_tile(worker, stage, kernel_of_pass(tiling, stage), tile);
}

void rw_fold_directly(rw_worker *worker)
{
    const rw_stage *stage = worker->job->tiling.program->stages;
    rw_aim_at_result(worker, stage);
    fold_leaf(worker, stage, 0);
}

void rw_stop_worker(const rw_worker *worker)
{
    if (worker->job->tiling.stream)
        worker->job->movers->fence();
}

bool rw_is_combined(const rw_job *job, const rw_stage *stage)
{
    return job->combined && stage < job->combined && stage->kind == RW_STAGE_FOLD;
}

void rw_end_fold(rw_worker *worker, const rw_stage *stage)
{
    rw_merge_copies(worker, stage);
    if (worker->job->combined)
        rw_share_states(worker, stage, true);
}
