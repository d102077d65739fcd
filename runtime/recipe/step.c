#include "step.h"

#include "copy.h"
#include "cpu/run.h"
#include "cpu/select.h"
#include "device.h"
#include "dtype.h"
#include "shards/shard.h"

/* A step's domain is the block's, and then its core axes. */
typedef struct step_call {
    const rw_progress *progress;
    const rw_step *step;
    uint32_t span, cores; /* the axes that its domain has more than one element along */
    rw_request request;
    /* What the request points to. */
    rw_tensor views[RW_MAX_TENSORS];
    rw_scalar params[RW_MAX_PARAMS];
    rw_copier copier;
    rw_op selector;
    rw_shard shard;
} step_call;

static uint32_t core_bit(uint32_t axes)
{
    return axes / RW_ALONG_CORE(0);
}

static void find_domain(step_call *call, uint32_t along)
{
    const rw_request *whole = call->progress->blocking.request;
    rw_request *own = &call->request;
    own->domain.rank = whole->domain.rank;
    own->reduced_axes = along == RW_ALONG_REDUCED_AXES ? whole->reduced_axes
                        : call->step->sums             ? whole->stretched_axes
                                                       : 0;
    for (int axis = 0; axis < whole->domain.rank; axis++)
        own->domain.sizes[axis] = call->span & RW_BIT(axis) ? call->progress->sizes[axis] : 1;
    RW_EACH_BIT(c, call->cores) {
        own->reduced_axes |= along == RW_ALONG_CORE(c) ? RW_BIT(own->domain.rank) : 0;
        own->domain.sizes[own->domain.rank++] = whole->core_sizes[c];
    }
    own->domain_size = own->count = 1;
    for (int axis = 0; axis < own->domain.rank; axis++) {
        own->domain_size *= own->domain.sizes[axis];
        own->count *= own->reduced_axes & RW_BIT(axis) ? own->domain.sizes[axis] : 1;
    }
}

/* A routine adds RW_GIVEN_BASE to its `index`, so the shard's first index is less by that. */
static void place_in_shard(step_call *call)
{
    const rw_progress *progress = call->progress;
    const rw_request *whole = progress->blocking.request;
    call->shard = *whole->shard;
    call->shard.combines = !whole->recipe->streams;
    call->shard.first_index -= progress->givens[RW_GIVEN_BASE].i64;
    RW_EACH_BIT(axis, whole->reduced_axes)
        call->shard.first_index += progress->starts[axis] * call->shard.index_strides[axis];
    call->request.shard = &call->shard;
}

/* ---- Operands ---- */

static char *place_of(const rw_progress *progress, int temporary, bool previous)
{
    const bool second = (progress->turned >> temporary & 1) != previous;
    return progress->temporaries + progress->blocking.offsets[temporary][second];
}

/* Whether no earlier block has added to this one's part of a gradient. */
static bool starts_sums(const rw_progress *progress)
{
    RW_EACH_BIT(axis, progress->blocking.request->stretched_axes)
        if (progress->starts[axis])
            return false;
    return true;
}

/* Sets the view's dtype and data, which is the block's first element, and gives its core axes. */
static uint32_t find_start(const rw_progress *progress, const rw_operand *operand,
                           const rw_source_strides *strides, rw_tensor *view)
{
    const rw_blocking *blocking = &progress->blocking;
    const rw_request *whole = blocking->request;
    const int source = operand->source, i = source - whole->tensor_count;
    int64_t offset = 0;
    uint32_t cores = 0;
    if (i >= 0) {
        view->dtype = blocking->dtypes[i];
        view->data = place_of(progress, i, operand->previous);
        cores = core_bit(whole->recipe->temporaries[i].varies);
        RW_EACH_BIT(axis, operand->previous ? whole->reduced_axes : 0)
            offset += rw_most(blocking->extents[axis] - 1, 0) * strides->domain[axis];
    } else {
        const rw_cores *own = rw_cores_of(whole->op, source);
        view->dtype = whole->tensors[source]->dtype;
        /* A look-up in an empty axis is of no use to any result, but it must find something. */
        view->data =
            whole->footprints[source].count ? whole->tensors[source]->data : progress->temporaries;
        for (int axis = 0; axis < whole->domain.rank; axis++)
            offset += progress->starts[axis] * strides->domain[axis];
        for (int k = 0; k < own->rank; k++) {
            const int c = own->axes[k];
            if (operand->at[k] == RW_WHOLE_AXIS)
                cores |= RW_BIT(c);
            else
                offset += rw_least(operand->at[k], whole->core_sizes[c] - 1) * strides->cores[c];
        }
    }
    view->data = (char *)view->data + offset * rw_dtype_table[view->dtype].size;
    return cores;
}

/* Makes operand `t` a tensor of the step's call. It lacks the core axes that are `left_out`, and
 * the result is its stride along the one there may be. */
static int64_t add_view(step_call *call, int t, uint32_t left_out)
{
    const rw_blocking *blocking = &call->progress->blocking;
    const rw_request *whole = blocking->request;
    const rw_operand *operand = &call->step->operands[t];
    const bool given = operand->source < whole->tensor_count;
    rw_source_strides strides = {{0}, {0}};
    if (!given || whole->footprints[operand->source].count)
        rw_find_source_strides(blocking, operand->source, &strides);
    rw_tensor *view = &call->views[t];
    *view = (rw_tensor){.device = given ? whole->tensors[operand->source]->device : whole->device};
    const uint32_t cores = find_start(call->progress, operand, &strides, view) & ~left_out;
    const uint32_t span =
        blocking->spans[operand->source] & ~(operand->previous && !given ? whole->reduced_axes : 0);
    for (; view->rank < whole->domain.rank; view->rank++) {
        view->shape[view->rank] =
            span & RW_BIT(view->rank) ? call->request.domain.sizes[view->rank] : 1;
        view->strides[view->rank] = strides.domain[view->rank];
    }
    RW_EACH_BIT(c, call->cores) {
        view->shape[view->rank] = cores & RW_BIT(c) ? whole->core_sizes[c] : 1;
        view->strides[view->rank++] = strides.cores[c];
    }
    static const double zero = 0; /* in either width */
    if (given && operand->previous && starts_sums(call->progress))
        *view = rw_tensor_wrap(&zero, view->dtype, RW_SCALAR);
    if (view->device != whole->device)
        view->rank = 0; /* a scalar that goes to the GPU by value */
    call->request.tensors[t] = view;
    call->request.footprints[t] = (rw_footprint){.count = 1};
    for (int axis = 0; axis < view->rank; axis++)
        call->request.footprints[t].count *= view->shape[axis];
    return left_out ? strides.cores[__builtin_ctz(left_out)] : 1;
}

/* ---- Steps ---- */

static rw_status run_routine(step_call *call, const rw_op *routine, const rw_scalar *params)
{
    const rw_progress *progress = call->progress;
    rw_request *own = &call->request;
    own->op = routine;
    own->variant = routine->variants;
    own->params = params;
    if (!rw_has_work(own))
        return RW_OK;
    rw_plan plan;
    rw_make_plan(own, &plan);
    return (own->device == RW_CPU ? rw_run_on_cpu : rw_run_on_device)(progress->ctx, own, &plan);
}

static rw_status run_program(step_call *call)
{
    const rw_step *step = call->step;
    find_domain(call, step->along);
    if (step->kind == RW_STEP_COPY) {
        add_view(call, 0, 0);
        add_view(call, 1, 0);
        rw_make_copier(&call->copier, call->views[1].dtype);
        call->copier.op.name = call->progress->blocking.request->op->name;
        return run_routine(call, &call->copier.op, &call->copier.param);
    }
    if (step->along == RW_ALONG_REDUCED_AXES && call->progress->blocking.request->shard)
        place_in_shard(call);
    for (int t = 0; t < step->operand_count; t++)
        add_view(call, t, 0);
    for (int p = 0; p < step->routine->param_count; p++)
        call->params[p] = call->progress->givens[step->givens[p]];
    return run_routine(call, step->routine, call->params);
}

static rw_status run_selection(step_call *call)
{
    const rw_progress *progress = call->progress;
    const rw_request *whole = progress->blocking.request;
    const rw_step *step = call->step;
    rw_plan plan;
    rw_selection selection = {step->kind, &call->request, &plan, .length = 1, .wanted = 1};
    if (step->along == RW_ALONG_REDUCED_AXES) {
        call->span &= ~whole->reduced_axes;
        selection.base = progress->givens[RW_GIVEN_BASE].i64;
        RW_EACH_BIT(axis, whole->reduced_axes)
            selection.length *= progress->sizes[axis];
    } else {
        selection.length = whole->core_sizes[__builtin_ctz(core_bit(step->along))];
    }
    const int written = step->operands[step->input_count].source - whole->tensor_count;
    RW_EACH_BIT(c, core_bit(whole->recipe->temporaries[written].dense)) {
        call->cores &= ~RW_BIT(c);
        selection.wanted = whole->core_sizes[c];
    }

    static const rw_result_info full_results[2];
    call->selector =
        (rw_op){whole->op->name, .input_count = step->input_count, .results = full_results};
    call->request.op = &call->selector;
    call->request.variant = whole->variant;
    find_domain(call, 0);
    selection.stride = add_view(call, 0, core_bit(step->along));
    for (int t = 1; t < step->operand_count; t++)
        add_view(call, t, 0);
    if (!selection.length || !selection.wanted || !rw_has_work(&call->request))
        return RW_OK;
    rw_make_plan(&call->request, &plan);
    return (whole->device == RW_CPU ? rw_select_on_cpu : rw_select_on_device)(progress->ctx,
                                                                              &selection);
}

rw_status rw_run_step(rw_progress *progress, const rw_step *step)
{
    const rw_request *whole = progress->blocking.request;
    for (int o = step->input_count; o < step->operand_count; o++)
        if (step->operands[o].source >= whole->tensor_count)
            progress->turned ^= UINT64_C(1) << (step->operands[o].source - whole->tensor_count);
    step_call call;
    call.progress = progress;
    call.step = step;
    call.span = rw_span_of_step(&progress->blocking, step);
    call.cores = core_bit(step->space);
    call.request.tensor_count = step->operand_count;
    call.request.device = whole->device;
    call.request.lacking = call.request.stretched_axes = 0;
    call.request.shard = NULL;
    return step->kind <= RW_STEP_COPY ? run_program(&call) : run_selection(&call);
}

/* They are the states of the routine's first stage, in order, as its last program types them. */
rw_status rw_combine_carried(const rw_progress *progress, const rw_step *step)
{
    const rw_blocking *blocking = &progress->blocking;
    const rw_request *whole = blocking->request;
    char *fields[RW_MAX_TENSORS], **next = fields;
    int64_t count = 0;
    for (int o = step->input_count; o < step->operand_count; o++) {
        const int i = step->operands[o].source - whole->tensor_count;
        if (i < 0 || !whole->recipe->temporaries[i].carried)
            continue;
        *next++ = place_of(progress, i, false);
        count =
            (int64_t)rw_bytes_of_temporary(blocking, i) / rw_dtype_table[blocking->dtypes[i]].size;
    }
    if (!count)
        return RW_OK;
    const rw_program *program = step->routine->variants->programs;
    while (program->max_count < INT64_MAX)
        program++;
    const rw_stage *fold = program->stages;
    while (fold->kind != RW_STAGE_FOLD)
        fold++;
    return rw_combine_states(progress->ctx, whole->shard, step->routine, program, fold, fields,
                             count);
}
