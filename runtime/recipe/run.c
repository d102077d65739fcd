/* For each block of results, a recipe sweeps over the reduced axes as often as it must. Each sweep
 * does the steps that lack those axes, and then the others for each block along them. */
#include "run.h"

#include "cpu/threads.h"
#include "device.h"
#include "dtype.h"
#include "numbers.h"
#include "shards/shard.h"
#include "step.h"

#include <string.h>

static int64_t count_blocks(const rw_progress *progress, uint32_t axes)
{
    const rw_blocking *blocking = &progress->blocking;
    int64_t count = 1;
    RW_EACH_BIT(axis, axes)
        if (blocking->request->domain.sizes[axis] > 0)
            count *= rw_divide_up(blocking->request->domain.sizes[axis], blocking->extents[axis]);
    return count;
}

/* Moves to the numbered block along some axes. Gives the row-major position of its start. */
static int64_t move_to(rw_progress *progress, uint32_t axes, int64_t number)
{
    const rw_shape *domain = &progress->blocking.request->domain;
    int64_t position = 0, step = 1;
    for (int axis = domain->rank - 1; axis >= 0; axis--) {
        if (!(axes & RW_BIT(axis)))
            continue;
        const int64_t extent = progress->blocking.extents[axis];
        const int64_t pieces = count_blocks(progress, RW_BIT(axis));
        progress->starts[axis] = number % pieces * extent;
        progress->sizes[axis] = rw_least(extent, domain->sizes[axis] - progress->starts[axis]);
        position += progress->starts[axis] * step;
        step *= domain->sizes[axis];
        number /= pieces;
    }
    return position;
}

/* Every block has the shape of the first or of the last, so a rehearsal needs only those. */
static int64_t next_block(const rw_progress *progress, int64_t number, int64_t count)
{
    return progress->ctx->rehearsing ? rw_most(number + 1, count - 1) : number + 1;
}

/* Runs the steps of a sweep that have the reduced axes, or those that lack them, unless one of the
 * sweeps that are `done` has left their temporaries as they should be. */
static rw_status run_steps(rw_progress *progress, uint64_t sweep, uint64_t done, uint32_t reduced)
{
    const rw_recipe *recipe = progress->blocking.request->recipe;
    for (const rw_step *step = recipe->steps; step < recipe->steps + recipe->step_count; step++)
        if ((step->sweeps & sweep) && !(step->sweeps & done) &&
            (step->space & RW_ALONG_REDUCED_AXES) == reduced)
            RW_TRY(rw_run_step(progress, step));
    return RW_OK;
}

static rw_status combine_sweep(const rw_progress *progress, uint64_t sweep)
{
    const rw_recipe *recipe = progress->blocking.request->recipe;
    for (const rw_step *step = recipe->steps; step < recipe->steps + recipe->step_count; step++)
        if (step->sweeps & sweep)
            RW_TRY(rw_combine_carried(progress, step));
    return RW_OK;
}

static rw_status run_sweeps(rw_progress *progress)
{
    const rw_request *request = progress->blocking.request;
    const int64_t blocks = count_blocks(progress, request->reduced_axes);
    const uint64_t last = request->recipe->steps[request->recipe->step_count - 1].sweeps;
    for (uint64_t sweep = 1; sweep && sweep <= last; sweep *= 2) {
        move_to(progress, request->reduced_axes, 0);
        RW_TRY(run_steps(progress, sweep, 0, 0));
        for (int64_t block = 0; block < blocks; block = next_block(progress, block, blocks)) {
            progress->givens[RW_GIVEN_BASE].i64 = move_to(progress, request->reduced_axes, block);
            RW_TRY(run_steps(progress, sweep, blocks == 1 ? sweep - 1 : 0, RW_ALONG_REDUCED_AXES));
        }
        if (request->shard && !progress->ctx->rehearsing)
            RW_TRY(combine_sweep(progress, sweep));
    }
    return RW_OK;
}

static uint32_t kept_axes(const rw_progress *progress)
{
    const rw_request *request = progress->blocking.request;
    return (RW_BIT(request->domain.rank) - 1) & ~request->reduced_axes;
}

static rw_status run_blocks(rw_progress *progress)
{
    const int64_t blocks = count_blocks(progress, kept_axes(progress));
    for (int64_t block = 0; block < blocks; block = next_block(progress, block, blocks)) {
        move_to(progress, kept_axes(progress), block);
        RW_TRY(run_sweeps(progress));
    }
    return RW_OK;
}

/* The total, if there is one, comes before the temporaries. */
static void divide_scratch(rw_progress *progress, char *scratch, size_t first_bytes)
{
    if (progress->total)
        progress->total->data = scratch;
    progress->temporaries = scratch + first_bytes;
}

/* ---- The CPU: with many blocks each worker takes whole ones, else they share steps ---- */

typedef struct crew {
    const rw_progress *start;
    size_t temporary_bytes, kernel_bytes; /* of each worker */
    char *scratch;
} crew;

static void take_blocks(const void *job, int worker, rw_queue *queue)
{
    const crew *shared = job;
    rw_progress own = *shared->start;
    rw_context alone = *own.ctx;
    alone.threads = 1;
    alone.scratch[RW_FOR_KERNELS].data = shared->scratch + (size_t)worker * shared->kernel_bytes;
    own.ctx = &alone;
    own.temporaries += (size_t)worker * shared->temporary_bytes;
    for (int64_t block; rw_take_item(queue, worker, &block);) {
        move_to(&own, kept_axes(&own), block);
        (void)run_sweeps(&own); /* it has its scratch, so it cannot fail */
    }
}

/* The most scratch that any step wants, on so many threads. */
static size_t rehearse(rw_progress *progress, int threads)
{
    rw_context *const real = progress->ctx;
    rw_context rehearsal = {
        .threads = threads, .isa = real->isa, .rehearsing = true, .executor = real->executor};
    progress->ctx = &rehearsal;
    (void)run_blocks(progress);
    progress->ctx = real;
    return (size_t)rw_round_up((int64_t)rehearsal.scratch[RW_FOR_KERNELS].bytes, RW_CACHE_LINE);
}

/* One thread takes the blocks in order if they add to the same results, or enter the hook. */
static int count_workers(const rw_progress *progress, int threads)
{
    enum { MANY_BLOCKS = 16 };
    const rw_request *request = progress->blocking.request;
    const int64_t blocks = count_blocks(progress, kept_axes(progress));
    if (request->shard || count_blocks(progress, kept_axes(progress) & request->stretched_axes) > 1)
        return 1;
    return blocks >= rw_least(threads, MANY_BLOCKS) ? (int)rw_least(threads, blocks) : 1;
}

/* A call that fails writes nothing, so the scratch of all its steps is found first. */
static rw_status reserve_on_cpu(rw_progress *progress, int workers, int threads, size_t first_bytes,
                                crew *shared)
{
    rw_context *ctx = progress->ctx;
    const rw_request *request = progress->blocking.request;
    char *scratch;
    RW_TRY(rw_reserve_scratch(ctx, request->op->name, RW_FOR_TEMPORARIES,
                              first_bytes + (size_t)workers * shared->temporary_bytes, &scratch));
    divide_scratch(progress, scratch, first_bytes);
    if (request->recipe->step_count == 1 && count_blocks(progress, kept_axes(progress)) == 1 &&
        !request->shard)
        return RW_OK;
    shared->kernel_bytes =
        workers > 1 ? rehearse(progress, 1) + RW_WORKER_GAP : rehearse(progress, threads);
    return rw_reserve_scratch(ctx, request->op->name, RW_FOR_KERNELS,
                              (size_t)workers * shared->kernel_bytes, &shared->scratch);
}

static rw_status run_on_cpu(rw_progress *progress, size_t first_bytes, size_t bytes)
{
    const rw_request *request = progress->blocking.request;
    const int threads = (int)rw_least(rw_context_threads(progress->ctx), RW_MAX_WORKERS);
    const int workers = count_workers(progress, threads);
    crew shared = {progress, bytes, 0, NULL};
    RW_TRY(rw_get_ready(request, reserve_on_cpu(progress, workers, threads, first_bytes, &shared)));
    /* A short block leaves holes in its states, and those go to the other processes too. */
    if (request->shard)
        memset(progress->temporaries, 0, bytes);
    if (workers == 1)
        return run_blocks(progress);
    rw_share_work(progress->ctx, workers, count_blocks(progress, kept_axes(progress)), take_blocks,
                  &shared);
    return RW_OK;
}

/* ---- Calls ---- */

/* `total` is NULL, or a result that is yet to be given its data, in scratch. */
static rw_status run_with_total(rw_context *ctx, const rw_request *request, rw_tensor *total)
{
    const rw_op *op = request->op;
    rw_progress progress;
    progress.ctx = ctx;
    progress.total = total;
    progress.turned = 0;
    for (int p = 0; p < op->param_count; p++)
        progress.givens[p] = request->params[p];
    progress.givens[RW_GIVEN_COUNT].i64 = rw_whole_count(request);
    for (int c = 0; c < op->core_count; c++)
        progress.givens[RW_GIVEN_CORE_SIZES + c].i64 = request->core_sizes[c];
    if (!rw_make_blocking(request, &progress.blocking))
        return rw_get_ready(
            request, RW_FAIL(RW_ERR_MEMORY, op->name, "its temporaries are too large to allocate"));
    size_t bytes = progress.blocking.bytes;
    for (int t = 0; t < request->tensor_count && !bytes; t++)
        bytes = request->footprints[t].count ? 0 : RW_CACHE_LINE; /* it stands in for the data */
    const int64_t totals = total ? request->footprints[op->input_count].count : 0;
    const size_t first_bytes = (size_t)rw_round_up(totals, RW_CACHE_LINE) * sizeof(float);
    if (request->device == RW_CPU)
        return run_on_cpu(&progress, first_bytes, bytes);
    char *scratch;
    RW_TRY(
        rw_reserve_device_scratch(ctx, op->name, request->device, first_bytes + bytes, &scratch));
    divide_scratch(&progress, scratch, first_bytes);
    return run_blocks(&progress);
}

/* A gradient of halves is summed in f32, so that it is rounded once. */
__attribute__((noinline)) static rw_status sum_and_round(rw_context *ctx, const rw_request *request)
{
    const int t = request->op->input_count;
    rw_tensor result = *request->tensors[t];
    rw_tensor total = rw_tensor_wrap(NULL, RW_F32, rw_shape_of(result.rank, result.shape));
    total.device = result.device;
    rw_request widened = *request;
    widened.tensors[t] = &total;
    RW_TRY(run_with_total(ctx, &widened, &total));
    return rw_copy(ctx, &result, &total);
}

rw_status rw_run_recipe(rw_context *ctx, const rw_request *request)
{
    const rw_dtype dtype = request->tensors[request->op->input_count]->dtype;
    return request->recipe->sums && (RW_BIT(dtype) & RW_HALF_DTYPES)
               ? sum_and_round(ctx, request)
               : run_with_total(ctx, request, NULL);
}
