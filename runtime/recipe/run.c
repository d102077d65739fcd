/* For each block of results, a recipe sweeps over the reduced axes as often as it must. Each sweep
 * does the steps that lack those axes, and then the others for each block along them. */
#include "run.h"

#include "cpu/threads.h"
#include "device.h"
#include "numbers.h"
#include "step.h"

static int64_t count_blocks(const rw_progress *progress, uint32_t axes)
{
    const rw_blocking *blocking = &progress->blocking;
    int64_t count = 1;
    RW_EACH_BIT(axis, axes)
        if (blocking->extents[axis] > 0)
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

/* ---- The CPU: with many blocks of results each worker takes whole ones, else they share steps
 * ---- */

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

static rw_status run_on_cpu(rw_progress *progress, size_t bytes)
{
    enum { MANY_BLOCKS = 16 };
    rw_context *ctx = progress->ctx;
    const rw_request *request = progress->blocking.request;
    const int threads = (int)rw_least(rw_context_threads(ctx), RW_MAX_WORKERS);
    const int64_t blocks = count_blocks(progress, kept_axes(progress));
    const int workers =
        blocks >= rw_least(threads, MANY_BLOCKS) ? (int)rw_least(threads, blocks) : 1;
    crew shared = {progress, bytes, 0, NULL};
    RW_TRY(rw_reserve_scratch(ctx, request->op->name, RW_FOR_TEMPORARIES, (size_t)workers * bytes,
                              &progress->temporaries));
    /* A call that fails writes nothing, so the scratch of all its steps is found first. */
    if (request->recipe->step_count > 1 || blocks > 1) {
        shared.kernel_bytes = rehearse(progress, workers > 1 ? 1 : threads);
        RW_TRY(rw_reserve_scratch(ctx, request->op->name, RW_FOR_KERNELS,
                                  (size_t)workers * shared.kernel_bytes, &shared.scratch));
    }
    if (workers == 1)
        return run_blocks(progress);
    rw_share_work(ctx, workers, blocks, take_blocks, &shared);
    return RW_OK;
}

/* ---- Calls ---- */

rw_status rw_run_recipe(rw_context *ctx, const rw_request *request)
{
    const rw_op *op = request->op;
    bool any_elements = false;
    for (int t = op->input_count; t < request->tensor_count; t++)
        any_elements |= request->footprints[t].count > 0;
    if (!any_elements)
        return RW_OK;

    rw_progress progress;
    progress.ctx = ctx;
    progress.turned = 0;
    for (int p = 0; p < op->param_count; p++)
        progress.givens[p] = request->params[p];
    progress.givens[RW_GIVEN_COUNT].i64 = request->count;
    for (int c = 0; c < op->core_count; c++)
        progress.givens[RW_GIVEN_CORE_SIZES + c].i64 = request->core_sizes[c];
    if (!rw_make_blocking(request, &progress.blocking))
        return RW_FAIL(RW_ERR_MEMORY, op->name, "its temporaries are too large to allocate");
    size_t bytes = progress.blocking.bytes;
    for (int t = 0; t < request->tensor_count && !bytes; t++)
        bytes = request->footprints[t].count ? 0 : RW_CACHE_LINE; /* it stands in for the data */
    if (request->device == RW_CPU)
        return run_on_cpu(&progress, bytes);
    RW_TRY(rw_reserve_device_scratch(ctx, op->name, request->device, bytes, &progress.temporaries));
    return run_blocks(&progress);
}
