#include "stages.h"

#include "cascade.h"
#include "numbers.h"
#include "threads.h"

/* ---- Passes ---- */

static int kernel_of_pass(const rw_tiling *tiling, const rw_stage *stage)
{
    if (tiling->short_rows)
        return tiling->program->short_rows.kernel;
    return tiling->form == RW_FORM_ALONG ? stage->along
           : tiling->pairs               ? stage->pairs
                                         : stage->across;
}

static void fold_leaves(rw_cascade *stack, int64_t first, int64_t end)
{
    rw_worker *worker = stack->worker;
    const rw_stage *stage = stack->stage;
    const rw_tiling *tiling = &worker->job->tiling;
    const int kernel = kernel_of_pass(tiling, stage);
    for (int64_t leaf = first; leaf < end; leaf++) {
        worker->tile.prefixed = stage->kind == RW_STAGE_SCAN && !worker->tile.totals_only && leaf;
        if (worker->tile.prefixed)
            rw_find_prefix(stack);
        rw_aim_at_level(stack, stack->height);
        int64_t start = leaf * tiling->tiles_per_leaf;
        int64_t stop = rw_least(start + tiling->tiles_per_leaf, tiling->tiles);
        for (int64_t tile = start; tile < stop; tile++) {
            worker->tile.resume = tile > start;
            rw_run_tile(worker, stage, kernel, tile);
        }
        rw_push_states(stack);
    }
    rw_collapse(stack);
}

/* Runs a stage on some leaves of the current panel. */
static void run_pass(rw_worker *worker, const rw_stage *stage, int64_t first, int64_t end)
{
    const rw_tiling *tiling = &worker->job->tiling;
    if (stage->kind != RW_STAGE_MAP) {
        fold_leaves(&(rw_cascade){.worker = worker, .stage = stage}, first, end);
        return;
    }
    int64_t stop = rw_least(end * tiling->tiles_per_leaf, tiling->tiles);
    for (int64_t tile = first * tiling->tiles_per_leaf; tile < stop; tile++)
        rw_run_tile(worker, stage, kernel_of_pass(tiling, stage), tile);
}

static void stop_worker(const rw_worker *worker)
{
    if (worker->job->tiling.stream)
        worker->job->movers->fence();
}

/* Whether the processes have combined a fold's states, so that they need only be loaded. */
static bool is_combined(const rw_job *job, const rw_stage *stage)
{
    return job->combined && stage < job->combined && stage->kind == RW_STAGE_FOLD;
}

static void end_fold(rw_worker *worker, const rw_stage *stage)
{
    rw_merge_copies(worker, stage);
    if (worker->job->combined)
        rw_share_states(worker, stage, true);
}

/* ---- Many panels: each worker takes whole ones ---- */

static void run_whole_panel(rw_worker *worker)
{
    const rw_job *job = worker->job;
    for (const rw_stage *stage = job->tiling.program->stages; stage < job->end; stage++) {
        if (is_combined(job, stage)) {
            rw_share_states(worker, stage, false);
            continue;
        }
        if (stage->kind == RW_STAGE_FINISH)
            rw_run_on_results(worker, stage->tensors, stage->map);
        else
            run_pass(worker, stage, 0, job->tiling.leaves);
        if (stage->kind == RW_STAGE_FOLD)
            end_fold(worker, stage);
    }
}

static void run_panels(const void *shared, int number, rw_queue *queue)
{
    const rw_job *job = shared;
    rw_worker worker;
    rw_start_worker(&worker, job, number, number);
    for (int64_t panel; rw_take_item(queue, number, &panel);) {
        rw_enter_panel(&worker, panel);
        if (job->tiling.windows)
            rw_run_windows(&worker);
        else if (job->tiling.strip)
            rw_run_strips(&worker);
        else
            run_whole_panel(&worker);
    }
    stop_worker(&worker);
}

/* ---- Few panels: the workers share each pass over a batch of them ---- */

static int64_t count_batches(const rw_tiling *tiling)
{
    return rw_divide_up(tiling->panels, tiling->batch);
}

/* A batch's panels lie far apart. Cores that write neighbouring ones contend for cache lines. */
static int64_t find_panel(const rw_tiling *tiling, int64_t batch, int host)
{
    return batch + host * count_batches(tiling);
}

typedef struct shared_pass {
    const rw_job *job;
    const rw_stage *stage;
    int64_t batch, chunks; /* those of each panel that the pass takes */
    bool totals_only;
} shared_pass;

/* The stack as it would be had the worker folded the first chunks itself. */
static rw_cascade stack_chunks(rw_worker *worker, const rw_stage *stage, int64_t chunks)
{
    rw_cascade stack = {.worker = worker, .stage = stage};
    for (int64_t chunk = 0; chunk < chunks; chunk++) {
        rw_aim_at_level(&stack, stack.height);
        rw_exchange_states(worker, stage, chunk, false);
        rw_push_states(&stack);
    }
    return stack;
}

static void run_chunks(const void *shared, int number, rw_queue *queue)
{
    const shared_pass *pass = shared;
    const rw_tiling *tiling = &pass->job->tiling;
    rw_worker worker;
    int host = -1;
    for (int64_t item; rw_take_item(queue, number, &item);) {
        if (host < 0 || host != item / pass->chunks) {
            host = (int)(item / pass->chunks);
            rw_start_worker(&worker, pass->job, number, host);
            rw_enter_panel(&worker, find_panel(tiling, pass->batch, host));
            worker.tile.totals_only = pass->totals_only;
        }
        const int64_t chunk = item % pass->chunks;
        const int64_t first = chunk * tiling->leaves_per_chunk;
        const int64_t end = rw_least(first + tiling->leaves_per_chunk, tiling->leaves);
        if (pass->stage->kind == RW_STAGE_SCAN && !pass->totals_only) {
            rw_cascade stack = stack_chunks(&worker, pass->stage, chunk);
            stack.pushed = first;
            fold_leaves(&stack, first, end);
        } else {
            run_pass(&worker, pass->stage, first, end);
            rw_exchange_states(&worker, pass->stage, chunk, true);
        }
    }
    if (host >= 0)
        stop_worker(&worker);
}

/* The part of a stage that is not shared. */
static void settle_panel(const rw_job *job, const rw_stage *stage, int64_t panel, int host)
{
    rw_worker worker;
    rw_start_worker(&worker, job, host, host);
    rw_enter_panel(&worker, panel);
    if (is_combined(job, stage)) {
        rw_share_states(&worker, stage, false);
    } else if (stage->kind == RW_STAGE_FINISH) {
        rw_run_on_results(&worker, stage->tensors, stage->map);
    } else if (stage->kind == RW_STAGE_FOLD) {
        rw_cascade stack = stack_chunks(&worker, stage, job->tiling.chunks);
        rw_collapse(&stack);
        end_fold(&worker, stage);
    }
}

static void run_batch(rw_context *ctx, const rw_job *job, int64_t batch)
{
    const rw_tiling *tiling = &job->tiling;
    const int64_t panels = rw_divide_up(tiling->panels - batch, count_batches(tiling));
    const int64_t chunks = tiling->chunks;
    for (const rw_stage *stage = tiling->program->stages; stage < job->end; stage++) {
        if (stage->kind == RW_STAGE_SCAN)
            rw_share_work(ctx, tiling->workers, panels * (chunks - 1), run_chunks,
                          &(shared_pass){job, stage, batch, chunks - 1, true});
        if (stage->kind != RW_STAGE_FINISH && !is_combined(job, stage))
            rw_share_work(ctx, tiling->workers, panels * chunks, run_chunks,
                          &(shared_pass){job, stage, batch, chunks, false});
        for (int host = 0; host < panels; host++)
            settle_panel(job, stage, find_panel(tiling, batch, host), host);
    }
}

void rw_run_stages(rw_context *ctx, rw_job *job, const rw_stage *end)
{
    job->end = end;
    if (job->tiling.chunks)
        for (int64_t batch = 0; batch < count_batches(&job->tiling); batch++)
            run_batch(ctx, job, batch);
    else
        rw_share_work(ctx, job->tiling.workers, job->tiling.panels, run_panels, job);
}
