/* Orders the stages, and shares them among threads. */
#include "run.h"

#include "cascade.h"
#include "describe.h"
#include "dtype.h"
#include "numbers.h"
#include "shards/shard.h"
#include "threads.h"

/* ---- Passes ---- */

static void fold_leaves(rw_cascade *stack, int64_t first, int64_t end)
{
    rw_worker *worker = stack->worker;
    const rw_stage *stage = stack->stage;
    const rw_tiling *tiling = &worker->job->tiling;
    const int kernel = tiling->form == RW_FORM_ALONG ? stage->along
                       : tiling->pairs               ? stage->pairs
                                                     : stage->across;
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
        rw_run_tile(worker, stage, stage->map, tile);
}

static void stop_worker(const rw_worker *worker)
{
    if (worker->tile.stream)
        worker->job->movers->fence();
}

/* Loads a fold's states, if the processes have combined them. */
static bool recall_fold(rw_worker *worker, const rw_stage *stage)
{
    const rw_stage *combined = worker->job->combined;
    const bool known = combined && stage < combined && stage->kind == RW_STAGE_FOLD;
    if (known)
        rw_share_states(worker, stage, false);
    return known;
}

static void end_fold(rw_worker *worker, const rw_stage *stage)
{
    rw_merge_copies(worker, stage);
    if (worker->job->combined)
        rw_share_states(worker, stage, true);
}

/* ---- Many panels: each worker takes whole ones ---- */

static void run_panels(const void *shared, int number, rw_queue *queue)
{
    const rw_job *job = shared;
    const rw_program *program = job->tiling.program;
    rw_worker worker;
    rw_start_worker(&worker, job, number);
    for (int64_t panel; rw_take_item(queue, number, &panel);) {
        rw_enter_panel(&worker, panel);
        for (const rw_stage *stage = program->stages; stage < job->end; stage++) {
            if (recall_fold(&worker, stage))
                continue;
            if (stage->kind == RW_STAGE_FINISH)
                rw_run_on_results(&worker, stage->tensors, stage->map);
            else
                run_pass(&worker, stage, 0, job->tiling.leaves);
            if (stage->kind == RW_STAGE_FOLD)
                end_fold(&worker, stage);
        }
    }
    stop_worker(&worker);
}

/* ---- Few panels: the workers share each pass ---- */

typedef struct shared_pass {
    const rw_job *job;
    const rw_stage *stage;
    int64_t panel;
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
    rw_start_worker(&worker, pass->job, number);
    rw_enter_panel(&worker, pass->panel);
    worker.tile.totals_only = pass->totals_only;
    for (int64_t chunk; rw_take_item(queue, number, &chunk);) {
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
    stop_worker(&worker);
}

static void run_shared_panel(rw_context *ctx, const rw_job *job, int64_t panel)
{
    const rw_program *program = job->tiling.program;
    rw_worker leader;
    rw_start_worker(&leader, job, 0);
    rw_enter_panel(&leader, panel);
    for (const rw_stage *stage = program->stages; stage < job->end; stage++) {
        if (recall_fold(&leader, stage))
            continue;
        if (stage->kind == RW_STAGE_SCAN)
            rw_share_work(ctx, job->tiling.workers, job->tiling.chunks - 1, run_chunks,
                          &(shared_pass){job, stage, panel, true});
        if (stage->kind == RW_STAGE_FINISH)
            rw_run_on_results(&leader, stage->tensors, stage->map);
        else
            rw_share_work(ctx, job->tiling.workers, job->tiling.chunks, run_chunks,
                          &(shared_pass){job, stage, panel, false});
        if (stage->kind == RW_STAGE_FOLD) {
            rw_cascade stack = stack_chunks(&leader, stage, job->tiling.chunks);
            rw_collapse(&stack);
            end_fold(&leader, stage);
        }
    }
}

/* ---- Calls ---- */

static void run_stages(rw_context *ctx, rw_job *job, const rw_stage *end)
{
    job->end = end;
    if (job->tiling.chunks)
        for (int64_t panel = 0; panel < job->tiling.panels; panel++)
            run_shared_panel(ctx, job, panel);
    else
        rw_share_work(ctx, job->tiling.workers, job->tiling.panels, run_panels, job);
}

/* How many results a call shares states for. */
static int64_t count_shared(const rw_request *request)
{
    int64_t results = request->shard && request->shard->combines;
    for (int axis = 0; results && axis < request->domain.rank; axis++)
        results *= request->reduced_axes & RW_BIT(axis) ? 1 : request->domain.sizes[axis];
    return results;
}

/* Gives the bytes that those take from `start`, which may be NULL. */
static size_t place_states(rw_job *job, int64_t results, char *start)
{
    const rw_program *program = job->tiling.program;
    size_t bytes = 0;
    for (int b = 0; results && b < program->buffer_count; b++) {
        if (program->buffers[b].kind != RW_BUFFER_STATE)
            continue;
        job->states[job->tiling.request->tensor_count + b] = start ? start + bytes : NULL;
        /* More could never be allocated, and might overflow. */
        bytes += (size_t)rw_round_up(rw_least(results, INT64_C(1) << 48), RW_CACHE_LINE) *
                 rw_dtype_table[program->buffers[b].dtype].size;
    }
    return bytes;
}

static rw_status combine_folds(rw_context *ctx, rw_job *job, int64_t results)
{
    const rw_request *request = job->tiling.request;
    const rw_program *program = job->tiling.program;
    job->combined = program->stages;
    for (const rw_stage *stage = program->stages; stage < program->stages + program->stage_count;
         stage++) {
        if (stage->kind != RW_STAGE_FOLD)
            continue;
        run_stages(ctx, job, stage + 1);
        RW_TRY(rw_combine_states(ctx, request->shard, request->op, program, stage,
                                 job->states + stage->first_state, results));
        job->combined = stage + 1;
    }
    return RW_OK;
}

rw_status rw_run_on_cpu(rw_context *ctx, const rw_request *request, const rw_plan *plan)
{
    rw_job job;
    rw_make_tiling(request, plan, ctx->isa, rw_context_threads(ctx), &job.tiling);
    rw_make_layout(&job.tiling, &job.layout);
    job.kernels = request->op->kernels->by_isa[ctx->isa];
    job.movers = rw_movers_for(ctx->isa);
    job.combined = NULL;
    const int64_t shared = count_shared(request);
    const rw_status status =
        rw_reserve_scratch(ctx, request->op->name, RW_FOR_KERNELS,
                           job.layout.bytes + place_states(&job, shared, NULL), &job.scratch);
    if (ctx->rehearsing)
        return status;
    RW_TRY(rw_get_ready(request, status));
    if (ctx->trace)
        rw_trace_tiling(&job.tiling);
    if (shared) {
        place_states(&job, shared, job.scratch + job.layout.bytes);
        RW_TRY(combine_folds(ctx, &job, shared));
    }
    run_stages(ctx, &job, job.tiling.program->stages + job.tiling.program->stage_count);
    return RW_OK;
}
