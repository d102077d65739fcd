#include "validate.h"

#include "numbers.h"
#include "shape.h"
#include "shards/shard.h"

#include <inttypes.h>

static rw_status gather_tensors(rw_request *request, rw_tensor *const *results,
                                const rw_tensor *const *inputs)
{
    const rw_op *op = request->op;
    const int input_count = op->input_count;
    if (!results || (!inputs && input_count > 0))
        return RW_FAIL(RW_ERR_ARGUMENT, op->name, "%s is a null pointer",
                       results ? "inputs" : "results");
    request->tensor_count = input_count + op->result_count;
    request->new_results = 0;
    request->device = RW_CPU;
    for (int t = 0; t < request->tensor_count; t++) {
        const rw_tensor *tensor = t < input_count ? inputs[t] : results[t - input_count];
        request->tensors[t] = tensor;
        if (!tensor)
            return RW_FAIL(RW_ERR_ARGUMENT, op->name, "%s is a null pointer",
                           rw_tensor_name(op, t));
        if (t >= input_count && rw_is_new(tensor)) {
            request->new_results |= RW_BIT(t);
            continue;
        }
        RW_TRY(rw_check_layout(op->name, rw_tensor_name(op, t), tensor, &request->footprints[t]));
        if (request->device == RW_CPU)
            request->device = tensor->device;
    }
    return RW_OK;
}

static rw_status check_params(const rw_op *op, const rw_scalar *params)
{
    for (int p = 0; !params && p < op->param_count; p++)
        if (!op->params[p].has_default)
            return RW_FAIL(RW_ERR_ARGUMENT, op->name, "params is null, but %s has no default",
                           op->params[p].name);
    return RW_OK;
}

static rw_status find_domain(rw_request *request, const rw_tensor *const *inputs)
{
    const rw_op *op = request->op;
    rw_shape *domain = &request->domain;
    rw_clash clash;
    if (!rw_broadcast_shapes(rw_first_cotangent(op), inputs, domain, &clash))
        return rw_report_clash(op->name, inputs, clash, op->inputs[clash.first].name,
                               op->inputs[clash.second].name);
    return rw_check_shape(op->name, "the domain", domain->rank, domain->sizes,
                          &request->domain_size);
}

__attribute__((noinline)) static rw_status find_domain_before_cores(rw_request *request)
{
    RW_TRY(rw_find_core_sizes(request));
    rw_tensor coreless[RW_MAX_TENSORS];
    const rw_tensor *inputs[RW_MAX_TENSORS] = {0};
    for (int t = 0; t < request->op->input_count; t++) {
        coreless[t] = *request->tensors[t];
        coreless[t].rank = rw_domain_rank(request, t);
        inputs[t] = &coreless[t];
    }
    const rw_status status = find_domain(request, inputs);
    if (status != RW_OK)
        rw_extend_error("; these shapes leave out the core axes");
    return status;
}

static rw_status check_rank(const rw_request *request)
{
    const rw_op *op = request->op;
    for (int t = 0; t < rw_first_cotangent(op); t++)
        if (rw_domain_rank(request, t) > request->variant->max_rank)
            return RW_FAIL(RW_ERR_RANK, op->name, "%s %s has rank %d; the op takes at most rank %d",
                           op->inputs[t].name, RW_SHAPE_TEXT(request->tensors[t]),
                           request->tensors[t]->rank,
                           request->variant->max_rank + op->inputs[t].cores.rank);
    return RW_OK;
}

static rw_status find_trailing_axes(rw_request *request)
{
    const rw_op *op = request->op;
    const rw_shape *domain = &request->domain;
    for (int t = rw_first_cotangent(op); t < request->tensor_count; t++) {
        if (!rw_is_reduced(op, t) || !rw_is_given(request, t) || rw_is_gradient(op, t))
            continue;
        const rw_tensor *result = request->tensors[t];
        const int rank = (int)rw_most(rw_domain_rank(request, t), 0);
        if (rank >= domain->rank)
            return RW_FAIL(RW_ERR_AXIS, op->name,
                           "%s %s leaves no trailing axes of the domain %s to reduce",
                           rw_tensor_name(op, t), RW_SHAPE_TEXT(result),
                           rw_shape_phrase(domain->rank, domain->sizes).text);
        request->reduced_axes = RW_BIT(domain->rank) - RW_BIT(rank);
        return RW_OK;
    }
    return RW_FAIL(RW_ERR_AXIS, op->name,
                   "axes is RW_TRAILING_AXES, which needs a given, reduced result");
}

static rw_status find_reduced_axes(rw_request *request, rw_axes axes)
{
    request->keepdims = axes.keepdims;
    if (axes.kind == RW_AXES_TRAILING)
        return find_trailing_axes(request);
    if (axes.kind != RW_AXES_ALL)
        return rw_resolve_axes(request->op->name, "axes", request->domain.rank, &axes,
                               &request->reduced_axes);
    request->reduced_axes = RW_BIT(request->domain.rank) - 1;
    return RW_OK;
}

static rw_status check_reduced_axis(const rw_request *request, int axis)
{
    const rw_op *op = request->op;
    const rw_shape *domain = &request->domain;
    const bool sharded = request->shard && request->shard->axis == axis;
    if (domain->sizes[axis] == 0 && request->variant->nonempty && !sharded)
        return RW_FAIL(RW_ERR_SHAPE, op->name,
                       "cannot reduce zero elements: axis %d of %s %s is empty", axis,
                       op->input_count == 1 ? op->inputs[0].name : "the domain",
                       rw_shape_phrase(domain->rank, domain->sizes).text);
    for (int t = 0; t < rw_first_cotangent(op); t++) {
        int64_t size =
            rw_size_along(request->tensors[t], domain->rank + op->inputs[t].cores.rank, axis);
        if (op->inputs[t].kept && size != 1)
            return RW_FAIL(
                RW_ERR_SHAPE, op->name,
                "%s %s is kept, so it must have size 1 along reduced axis %d, not %" PRId64,
                op->inputs[t].name, RW_SHAPE_TEXT(request->tensors[t]), axis, size);
    }
    return RW_OK;
}

/* The gradient of a kept input is a reduced value, so it has been summed along the reduced axes. */
static uint32_t find_stretched_axes(const rw_request *request)
{
    const rw_op *op = request->op;
    const int t = op->gradient.input, rank = request->domain.rank + op->inputs[t].cores.rank;
    uint32_t axes = 0;
    for (int axis = 0; axis < request->domain.rank; axis++)
        if (rw_size_along(request->tensors[t], rank, axis) != request->domain.sizes[axis])
            axes |= RW_BIT(axis);
    return axes & ~(op->inputs[t].kept ? request->reduced_axes : 0);
}

/* Of a result or a cotangent. */
static void find_result_shape(const rw_request *request, int t, bool keepdims, rw_shape *shape)
{
    if (rw_is_gradient(request->op, t)) {
        const rw_tensor *input = request->tensors[request->op->gradient.input];
        *shape = rw_shape_of(input->rank, input->shape);
        return;
    }
    uint32_t reduced = rw_is_reduced(request->op, t) ? request->reduced_axes : 0;
    shape->rank = 0;
    for (int axis = 0; axis < request->domain.rank; axis++)
        if (!(reduced & RW_BIT(axis)))
            shape->sizes[shape->rank++] = request->domain.sizes[axis];
        else if (keepdims)
            shape->sizes[shape->rank++] = 1;
    const rw_cores *cores = rw_cores_of(request->op, t);
    for (int i = 0; i < cores->rank; i++)
        shape->sizes[shape->rank++] = request->core_sizes[cores->axes[i]];
}

void rw_describe_result(const rw_request *request, int t, rw_tensor *result)
{
    rw_shape shape;
    find_result_shape(request, t, request->keepdims, &shape);
    rw_describe_new(result, request->variant->dtypes[t], request->device, shape.rank, shape.sizes);
}

static rw_status check_result_shape(rw_request *request, int t)
{
    const rw_tensor *result = request->tensors[t];
    const bool keepdims = rw_is_given(request, t)
                              ? rw_domain_rank(request, t) == request->domain.rank
                              : request->keepdims;
    if (!keepdims && rw_is_reduced(request->op, t) && !rw_is_gradient(request->op, t))
        request->lacking |= RW_BIT(t);
    if (!rw_is_given(request, t))
        return RW_OK;
    rw_shape wanted;
    find_result_shape(request, t, keepdims, &wanted);
    bool same = result->rank == wanted.rank;
    for (int axis = 0; same && axis < wanted.rank; axis++)
        same = result->shape[axis] == wanted.sizes[axis];
    if (same)
        return RW_OK;
    return RW_FAIL(RW_ERR_SHAPE, request->op->name, "%s has shape %s, but the result has shape %s",
                   rw_tensor_name(request->op, t), RW_SHAPE_TEXT(result),
                   rw_shape_phrase(wanted.rank, wanted.sizes).text);
}

rw_status rw_validate_call(rw_request *request, const rw_op *op, rw_tensor *const *results,
                           const rw_tensor *const *inputs, const rw_scalar *params,
                           const rw_axes *axes, rw_shard *shard)
{
    request->op = op;
    request->params = params;
    request->reduced_axes = request->stretched_axes = request->lacking = 0;
    request->shard = NULL;
    request->keepdims = false;
    request->count = 1;
    request->recipe = NULL;
    RW_TRY(gather_tensors(request, results, inputs));
    RW_TRY(check_params(op, params));
    RW_TRY(op->core_count ? find_domain_before_cores(request)
                          : find_domain(request, request->tensors));
    RW_TRY(rw_choose_variant(request));
    RW_TRY(check_rank(request));
    if (op->has_axes)
        RW_TRY(find_reduced_axes(request, *axes));
    if (op->gradient.of)
        request->stretched_axes = find_stretched_axes(request);
    if (shard)
        RW_TRY(rw_validate_shard(request, shard));
    RW_EACH_BIT(axis, request->reduced_axes) {
        RW_TRY(check_reduced_axis(request, (int)axis));
        request->count *= request->domain.sizes[axis];
    }
    if (op->scans && __builtin_popcount(request->reduced_axes) != 1)
        return RW_FAIL(RW_ERR_AXIS, op->name, "a scan runs along exactly one axis, but axes has %d",
                       __builtin_popcount(request->reduced_axes));
    if (request->variant->recipes)
        RW_TRY(rw_choose_recipe(request));
    for (int t = rw_first_cotangent(op); t < request->tensor_count; t++)
        RW_TRY(check_result_shape(request, t));
    return RW_OK;
}
