#include "batches.h"

#include "numbers.h"
#include "passes.h"
#include "threads.h"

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
    int64_t batch;
    int64_t first, end; /* the chunks of each panel that are an item each */
    bool totals_only;   /* of those */
    /* One more item scans these chunks in order, and so finds their totals on the way. */
    int64_t run_first, run_end;
} shared_pass;

static int64_t count_items(const shared_pass *pass)
{
    return pass->end - pass->first + (pass->run_first < pass->run_end);
}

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

/* Leaves the ports aimed at the chunk's total. */
static void run_chunk(rw_worker *worker, const rw_stage *stage, int64_t chunk, bool totals_only)
{
    const rw_tiling *tiling = &worker->job->tiling;
    const int64_t first = chunk * tiling->leaves_per_chunk;
    const int64_t end = rw_least(first + tiling->leaves_per_chunk, tiling->leaves);
    worker->tile.totals_only = totals_only;
    if (stage->kind != RW_STAGE_SCAN || totals_only) {
        rw_run_pass(worker, stage, first, end);
        return;
    }
    rw_cascade stack = stack_chunks(worker, stage, chunk);
    stack.pushed = 0;
    rw_fold_leaves(&stack, first, end);
    rw_aim_at_level(&stack, stack.height - 1);
}

static void run_item(rw_worker *worker, const shared_pass *pass, int64_t item)
{
    const rw_stage *stage = pass->stage;
    if (pass->run_first < pass->run_end && item-- == 0) {
        for (int64_t chunk = pass->run_first; chunk < pass->run_end; chunk++) {
            run_chunk(worker, stage, chunk, false);
            rw_exchange_states(worker, stage, chunk, true);
        }
        return;
    }
    run_chunk(worker, stage, pass->first + item, pass->totals_only);
    if (stage->kind == RW_STAGE_FOLD || pass->totals_only)
        rw_exchange_states(worker, stage, pass->first + item, true);
}

static void run_items(const void *shared, int number, rw_queue *queue)
{
    const shared_pass *pass = shared;
    const int64_t items = count_items(pass);
    rw_worker worker;
    int host = -1;
    for (int64_t item; rw_take_item(queue, number, &item);) {
        if (host < 0 || host != item / items) {
            host = (int)(item / items);
            rw_start_worker(&worker, pass->job, number, host);
            rw_enter_panel(&worker, find_panel(&pass->job->tiling, pass->batch, host));
        }
        run_item(&worker, pass, item % items);
    }
    if (host >= 0)
        rw_stop_worker(&worker);
}

static void share_pass(rw_context *ctx, const shared_pass *pass, int64_t panels)
{
    rw_share_work(ctx, pass->job->tiling.workers, panels * count_items(pass), run_items, pass);
}

/* A chunk needs the totals of those before it, which may cost as much as scanning them. So one
 * worker scans the first chunks while the others total the middle ones, and then the last chunks
 * while they scan those. */
static void share_scan(rw_context *ctx, const rw_job *job, const rw_stage *stage, int64_t batch,
                       int64_t panels)
{
    const int64_t chunks = job->tiling.chunks;
    const int64_t parts = rw_divide_up(job->tiling.workers, panels) + 1;
    const int64_t first = rw_most(chunks / parts, 1), end = chunks - first;
    share_pass(ctx, &(shared_pass){job, stage, batch, first, end, true, 0, first}, panels);
    share_pass(ctx, &(shared_pass){job, stage, batch, first, end, false, end, chunks}, panels);
}

/* The part of a stage that is not shared. */
static void settle_panel(const rw_job *job, const rw_stage *stage, int64_t panel, int host)
{
    rw_worker worker;
    rw_start_worker(&worker, job, host, host);
    rw_enter_panel(&worker, panel);
    if (rw_is_combined(job, stage)) {
        rw_share_states(&worker, stage, false);
    } else if (stage->kind == RW_STAGE_FINISH) {
        rw_run_on_results(&worker, stage->tensors, stage->map);
    } else if (stage->kind == RW_STAGE_FOLD) {
        rw_cascade stack = stack_chunks(&worker, stage, job->tiling.chunks);
        rw_collapse(&stack);
        rw_end_fold(&worker, stage);
    }
}

static void run_batch(rw_context *ctx, const rw_job *job, int64_t batch)
{
    const rw_tiling *tiling = &job->tiling;
    const int64_t panels = rw_divide_up(tiling->panels - batch, count_batches(tiling));
    for (const rw_stage *stage = tiling->program->stages; stage < job->end; stage++) {
        if (stage->kind == RW_STAGE_SCAN)
            share_scan(ctx, job, stage, batch, panels);
        else if (stage->kind != RW_STAGE_FINISH && !rw_is_combined(job, stage))
            share_pass(ctx, &(shared_pass){job, stage, batch, .end = tiling->chunks}, panels);
        for (int host = 0; host < panels; host++)
            settle_panel(job, stage, find_panel(tiling, batch, host), host);
    }
}

void rw_run_batches(rw_context *ctx, const rw_job *job)
{
    for (int64_t batch = 0; batch < count_batches(&job->tiling); batch++)
        run_batch(ctx, job, batch);
}
