/* Tiles a plan, finds its scratch and runs it. A sharded call first combines each fold's states. */
#include "run.h"

#include "describe.h"
#include "dtype.h"
#include "numbers.h"
#include "shards/shard.h"
#include "stages.h"
#include "threads.h"

static int64_t count_results(const rw_request *request)
{
    int64_t results = 1;
    for (int axis = 0; axis < request->domain.rank; axis++)
        results *= request->reduced_axes & RW_BIT(axis) ? 1 : request->domain.sizes[axis];
    return results;
}

/* Gives the bytes that the states of all results take from `start`, which may be NULL. */
static size_t place_states(rw_job *job, int64_t results, char *start)
{
    const rw_program *program = job->tiling.program;
    size_t bytes = 0;
    for (int b = 0; b < program->buffer_count; b++) {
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
        rw_run_stages(ctx, job, stage + 1);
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
    job.kernels = request->op->kernels->by_isa[job.tiling.isa];
    job.movers = rw_movers_for(job.tiling.isa);
    job.combined = NULL;
    const int64_t shared = request->shard && request->shard->combines ? count_results(request) : 0;
    const size_t bytes = job.layout.bytes + (shared ? place_states(&job, shared, NULL) : 0);
    const rw_status status =
        rw_reserve_scratch(ctx, request->op->name, RW_FOR_KERNELS, bytes, &job.scratch);
    if (ctx->rehearsing)
        return status;
    RW_TRY(rw_get_ready(request, status));
    if (ctx->trace)
        rw_trace_tiling(&job.tiling);
    if (shared) {
        place_states(&job, shared, job.scratch + job.layout.bytes);
        RW_TRY(combine_folds(ctx, &job, shared));
    }
    rw_run_stages(ctx, &job, job.tiling.program->stages + job.tiling.program->stage_count);
    return RW_OK;
}
