/* Orders the stages, and merges partial states. */
#include "run.h"

#include "describe.h"
#include "dtype.h"
#include "threads.h"
#include "worker.h"

#include <string.h>

/* ---- Folds ----
 * Leaves merge like the carries of a binary counter, on a stack of states, so that rounding
 * error grows with the logarithm of their number. The total ends at level 0. */

typedef struct cascade {
    rw_worker *worker;
    const rw_stage *stage;
    int64_t pushed;
    int height;
} cascade;

static size_t slot_bytes(const rw_job *job, int port)
{
    rw_dtype dtype = job->tiling.program->buffers[port - job->tiling.request->tensor_count].dtype;
    return (size_t)(job->layout.slot * rw_dtype_table[dtype].size);
}

static void aim_at_level(const cascade *stack, int level)
{
    rw_worker *worker = stack->worker;
    for (int s = 0, port = stack->stage->first_state; s < stack->stage->state_count; s++, port++)
        worker->ports[port].data = worker->scratch + worker->job->layout.offsets[port] +
                                   (size_t)level * slot_bytes(worker->job, port);
}

static void merge_top(cascade *stack)
{
    aim_at_level(stack, --stack->height - 1);
    rw_run_on_results(stack->worker, 0, stack->stage->map);
}

/* Accepts the states just written above the top of the stack. */
static void push(cascade *stack)
{
    stack->height++;
    for (int64_t carries = stack->pushed++; carries & 1; carries >>= 1)
        merge_top(stack);
}

static void collapse(cascade *stack)
{
    while (stack->height > 1)
        merge_top(stack);
}

static void fold_leaves(rw_worker *worker, const rw_stage *stage, int64_t first, int64_t end)
{
    const rw_tiling *tiling = &worker->job->tiling;
    int kernel = tiling->form == RW_FORM_ALONG ? stage->along : stage->across;
    cascade stack = {.worker = worker, .stage = stage};
    for (int64_t leaf = first; leaf < end; leaf++) {
        aim_at_level(&stack, stack.height);
        int64_t start = leaf * tiling->tiles_per_leaf;
        int64_t stop = rw_least(start + tiling->tiles_per_leaf, tiling->tiles);
        for (int64_t tile = start; tile < stop; tile++) {
            worker->tile.resume = tile > start;
            rw_run_tile(worker, stage, kernel, tile);
        }
        push(&stack);
    }
    collapse(&stack);
}

/* Runs a fold or map stage on some leaves of the current panel. */
static void run_pass(rw_worker *worker, const rw_stage *stage, int64_t first, int64_t end)
{
    const rw_tiling *tiling = &worker->job->tiling;
    if (stage->kind == RW_STAGE_FOLD) {
        fold_leaves(worker, stage, first, end);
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

/* ---- Many panels: each worker takes whole ones ---- */

static void run_panels(const void *shared, int number, rw_queue *queue)
{
    const rw_job *job = shared;
    const rw_program *program = job->tiling.program;
    rw_worker worker;
    rw_start_worker(&worker, job, number);
    for (int64_t panel; rw_take_item(queue, number, &panel);) {
        rw_enter_panel(&worker, panel);
        for (const rw_stage *stage = program->stages;
             stage < program->stages + program->stage_count; stage++)
            if (stage->kind == RW_STAGE_FINISH)
                rw_run_on_results(&worker, stage->tensors, stage->map);
            else
                run_pass(&worker, stage, 0, job->tiling.leaves);
    }
    stop_worker(&worker);
}

/* ---- Few panels: the workers share each pass ---- */

typedef struct shared_pass {
    const rw_job *job;
    const rw_stage *stage;
    int64_t panel;
} shared_pass;

/* Copies the states that the worker's ports are aimed at to, or from, a chunk's place. */
static void exchange_states(const rw_worker *worker, const rw_stage *stage, int64_t chunk,
                            bool save)
{
    const rw_job *job = worker->job;
    char *saved = job->scratch + (size_t)job->tiling.workers * job->layout.worker_bytes +
                  (size_t)chunk * job->layout.chunk_bytes;
    for (int s = 0, port = stage->first_state; s < stage->state_count; s++, port++) {
        char *own = worker->ports[port].data;
        memcpy(save ? saved : own, save ? own : saved, slot_bytes(job, port));
        saved += slot_bytes(job, port);
    }
}

static void run_chunks(const void *shared, int number, rw_queue *queue)
{
    const shared_pass *pass = shared;
    const rw_tiling *tiling = &pass->job->tiling;
    rw_worker worker;
    rw_start_worker(&worker, pass->job, number);
    rw_enter_panel(&worker, pass->panel);
    for (int64_t chunk; rw_take_item(queue, number, &chunk);) {
        int64_t first = chunk * tiling->leaves_per_chunk;
        run_pass(&worker, pass->stage, first,
                 rw_least(first + tiling->leaves_per_chunk, tiling->leaves));
        exchange_states(&worker, pass->stage, chunk, true);
    }
    stop_worker(&worker);
}

static void merge_chunks(rw_worker *leader, const rw_stage *stage)
{
    cascade stack = {.worker = leader, .stage = stage};
    for (int64_t chunk = 0; chunk < leader->job->tiling.chunks; chunk++) {
        aim_at_level(&stack, stack.height);
        exchange_states(leader, stage, chunk, false);
        push(&stack);
    }
    collapse(&stack);
}

static void run_shared_panel(rw_context *ctx, const rw_job *job, int64_t panel)
{
    const rw_program *program = job->tiling.program;
    rw_worker leader;
    rw_start_worker(&leader, job, 0);
    rw_enter_panel(&leader, panel);
    for (const rw_stage *stage = program->stages; stage < program->stages + program->stage_count;
         stage++) {
        if (stage->kind == RW_STAGE_FINISH)
            rw_run_on_results(&leader, stage->tensors, stage->map);
        else
            rw_share_work(ctx, job->tiling.workers, job->tiling.chunks, run_chunks,
                          &(shared_pass){job, stage, panel});
        if (stage->kind == RW_STAGE_FOLD)
            merge_chunks(&leader, stage);
    }
}

/* ---- Calls ---- */

rw_status rw_run_on_cpu(rw_context *ctx, const rw_request *request, const rw_plan *plan)
{
    static const rw_movers *const movers[RW_ISA_COUNT] = {RW_EACH_ISA(RW_LIST_MOVERS, )};
    rw_job job;
    rw_make_tiling(request, plan, ctx->isa, rw_context_threads(ctx), &job.tiling);
    rw_make_layout(&job.tiling, &job.layout);
    job.kernels = request->op->kernels->by_isa[ctx->isa];
    job.movers = movers[ctx->isa];
    if (ctx->trace)
        rw_trace_tiling(&job.tiling);
    RW_TRY(rw_reserve_scratch(ctx, request->op->name, job.layout.bytes, &job.scratch));
    if (job.tiling.chunks)
        for (int64_t panel = 0; panel < job.tiling.panels; panel++)
            run_shared_panel(ctx, &job, panel);
    else
        rw_share_work(ctx, job.tiling.workers, job.tiling.panels, run_panels, &job);
    return RW_OK;
}
