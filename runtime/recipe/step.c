#include "step.h"

#include "copy.h"
#include "cpu/run.h"
#include "cpu/select.h"
#include "device.h"
#include "dtype.h"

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
    own->reduced_axes = along == RW_ALONG_REDUCED_AXES ? whole->reduced_axes : 0;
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

/* ---- Operands ---- */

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
        const bool second = (progress->turned >> i & 1) != operand->previous;
        view->dtype = blocking->dtypes[i];
        view->data = progress->temporaries + blocking->offsets[i][second];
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
        blocking->spans[operand->source] & ~(operand->previous ? whole->reduced_axes : 0);
    for (; view->rank < whole->domain.rank; view->rank++) {
        view->shape[view->rank] =
            span & RW_BIT(view->rank) ? call->request.domain.sizes[view->rank] : 1;
        view->strides[view->rank] = strides.domain[view->rank];
    }
    RW_EACH_BIT(c, call->cores) {
        view->shape[view->rank] = cores & RW_BIT(c) ? whole->core_sizes[c] : 1;
        view->strides[view->rank++] = strides.cores[c];
    }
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
    rw_plan plan;
    if (!rw_make_plan(own, &plan))
        return RW_OK;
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
    if (!selection.length || !selection.wanted || !rw_make_plan(&call->request, &plan))
        return RW_OK;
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
    return step->kind <= RW_STEP_COPY ? run_program(&call) : run_selection(&call);
}
