/* For each block of results, a recipe sweeps over the reduced axes as often as it must. Each sweep
 * does the steps that lack those axes, and then the others for each block along them. */
#include "run.h"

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
    return progress->rehearsing ? rw_most(number + 1, count - 1) : number + 1;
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

static rw_status run_blocks(rw_progress *progress)
{
    const rw_request *request = progress->blocking.request;
    const uint32_t kept = (RW_BIT(request->domain.rank) - 1) & ~request->reduced_axes;
    const int64_t blocks = count_blocks(progress, kept);
    for (int64_t block = 0; block < blocks; block = next_block(progress, block, blocks)) {
        move_to(progress, kept, block);
        RW_TRY(run_sweeps(progress));
    }
    return RW_OK;
}

static rw_status reserve_temporaries(rw_progress *progress, const rw_request *request)
{
    const char *who = request->op->name;
    if (!rw_make_blocking(request, &progress->blocking))
        return RW_FAIL(RW_ERR_MEMORY, who, "its temporaries are too large to allocate");
    int64_t bytes = (int64_t)progress->blocking.bytes;
    for (int t = 0; t < request->tensor_count; t++)
        if (!request->footprints[t].count)
            bytes = rw_most(bytes, RW_CACHE_LINE); /* it stands in for the tensor's data */
    if (request->device != RW_CPU)
        return rw_reserve_device_scratch(progress->ctx, who, request->device, (size_t)bytes,
                                         &progress->temporaries);
    return rw_reserve_scratch(progress->ctx, who, RW_FOR_TEMPORARIES, (size_t)bytes,
                              &progress->temporaries);
}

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
    RW_TRY(reserve_temporaries(&progress, request));

    /* A call that fails writes nothing, so all of its steps find their scratch first. */
    progress.rehearsing = request->device == RW_CPU && request->recipe->step_count > 1;
    if (progress.rehearsing)
        RW_TRY(run_blocks(&progress));
    progress.rehearsing = false;
    return run_blocks(&progress);
}
