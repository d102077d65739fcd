/* Launching a call's kernels. */
#include "blocks.h"
#include "driver.h"
#include "dtype.h"
#include "geometry.h"
#include "trace.h"

#include <inttypes.h>
#include <string.h>

static rw_status start_job(rw_context *ctx, rw_cuda_job *job)
{
    const rw_request *request = job->request;
    memset(&job->call, 0,
           offsetof(rw_cuda_call, operands) +
               (size_t)request->tensor_count * sizeof(rw_cuda_operand));
    job->call.launch.count = request->count;
    job->call.launch.teams.splits = 1;
    for (int p = 0; p < request->op->param_count; p++)
        job->call.launch.params[p] = request->params[p];
    for (int t = 0; t < request->tensor_count; t++) {
        const rw_tensor *tensor = request->tensors[t];
        rw_cuda_operand *operand = &job->call.operands[t];
        operand->data = tensor->data;
        operand->dtype = tensor->dtype;
        if (tensor->device == RW_CPU) {
            rw_tensor value =
                rw_tensor_wrap(operand->value, request->variant->dtypes[t], RW_SCALAR);
            RW_TRY(rw_copy(ctx, &value, tensor));
        }
    }
    return RW_OK;
}

static void trace(const rw_cuda_job *job)
{
    static const char *const skeletons[] = {"map", "tiled map", "rows", "columns", "pairs"};
    const rw_cuda_launch *launch = &job->call.launch;
    rw_phrase axes = {""}, notes = {""};
    for (int i = job->plan->rank - 1; i >= 0; i--)
        rw_phrase_add(&axes, "%s%" PRId64 "%s", job->plan->axes[i]->reduced ? "reduce " : "",
                      job->plan->axes[i]->size, i ? ", " : "");
    if (job->request->op->has_axes)
        rw_phrase_add(&notes, ", teams of %d%s", 1 << launch->teams.size_shift,
                      launch->teams.resident ? ", resident" : "");
    if (launch->teams.splits > 1)
        rw_phrase_add(&notes, ", %d splits", launch->teams.splits);
    const bool wide = (launch->outer.rank && !launch->outer.narrow) ||
                      (launch->line.rank && !launch->line.narrow);
    rw_trace(job->request->op, job->request->variant,
             "plan (%s), CUDA device %d, %s, %d lanes %d apart%s%s", axes.text,
             job->request->device - RW_CUDA(0), skeletons[job->skeleton], job->kernel->lanes,
             1 << launch->gap_shift, notes.text, wide ? ", 64-bit" : "");
}

static rw_status launch(const rw_context *ctx, rw_cuda_job *job, rw_cuda_teams teams)
{
    job->call.launch.teams = teams;
    const dim3 block = {RW_CUDA_BLOCK, 1, 1};
    const dim3 grid = {(unsigned)rw_least(rw_count_blocks(job, &teams), rw_cuda_limits.blocks),
                       teams.merging ? 1 : (unsigned)teams.splits, 1};
    const cudaError_t error =
        cudaLaunchKernel(job->kernel->find(), grid, block, (void *[]){&job->call},
                         (size_t)rw_count_shared_bytes(job, &teams), ctx->stream);
    return rw_cuda_status(error, job->request->op->name, "launch a kernel");
}

/* Only the last launch writes full results. */
static rw_status launch_split(rw_context *ctx, rw_cuda_job *job)
{
    rw_cuda_teams pass = job->call.launch.teams;
    if (job->program->folds || job->program->scans)
        RW_TRY(rw_find_device_scratch(ctx, job->request->op->name, job->request->device,
                                      &pass.scratch));
    for (; pass.folds_done < job->program->folds; pass.folds_done++) {
        rw_cuda_teams merge = pass;
        merge.merging = true;
        merge.size_shift =
            (int)rw_least(RW_CUDA_BLOCK_SHIFT, rw_bits_for(rw_divide_up(pass.splits, 4)));
        merge.member_shift = 0;
        RW_TRY(launch(ctx, job, pass));
        RW_TRY(launch(ctx, job, merge));
    }
    if (job->program->scans) {
        rw_cuda_teams totals = pass;
        totals.totals_only = true;
        RW_TRY(launch(ctx, job, totals));
    }
    return job->program->maps || !job->program->folds ? launch(ctx, job, pass) : RW_OK;
}

static rw_status run_job(rw_context *ctx, rw_cuda_job *job)
{
    int processors = 0;
    RW_TRY(rw_cuda_status(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount,
                                                 job->request->device - RW_CUDA(0)),
                          job->request->op->name, "query the GPU"));
    RW_TRY(start_job(ctx, job));
    rw_choose_geometry(job, processors);
    if (ctx->trace)
        trace(job);
    return job->call.launch.teams.splits > 1 ? launch_split(ctx, job)
                                             : launch(ctx, job, job->call.launch.teams);
}

rw_status rw_run_on_device(rw_context *ctx, const rw_request *request, const rw_plan *plan)
{
    rw_cuda_job job;
    job.request = request;
    job.plan = plan;
    job.program = request->variant->cuda;
    int callers;
    RW_TRY(rw_enter_device(request->op->name, request->device, &callers));
    const rw_status status = run_job(ctx, &job);
    rw_leave_device(request->device, callers);
    return status;
}
