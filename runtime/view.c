/* Views: other ways to index a tensor's elements. */
#include "dtype.h"
#include "shape.h"
#include "tensor.h"

#include <inttypes.h>

static rw_status check_arguments(const char *who, const rw_tensor *view, const rw_tensor *tensor,
                                 rw_footprint *footprint)
{
    if (!view)
        return RW_FAIL(RW_ERR_ARGUMENT, who, "view is a null pointer");
    return rw_check_layout(who, "tensor", tensor, footprint);
}

static rw_status publish(rw_tensor *view, const rw_tensor *tensor, rw_tensor made)
{
    made.device = tensor->device;
    made.read_only = tensor->read_only;
    made.owner = view == tensor ? tensor->owner : NULL;
    *view = made;
    return RW_OK;
}

rw_status rw_view_permute(rw_tensor *view, const rw_tensor *tensor, rw_axes order)
{
    rw_footprint footprint;
    uint32_t named;
    RW_TRY(check_arguments(__func__, view, tensor, &footprint));
    RW_TRY(rw_resolve_axes(__func__, "order", tensor->rank, &order, &named));
    if (order.count != tensor->rank)
        return RW_FAIL(RW_ERR_AXIS, __func__, "order lists %d axes, but tensor %s has %d",
                       order.count, RW_SHAPE_TEXT(tensor), tensor->rank);
    rw_tensor made = *tensor;
    for (int axis = 0; axis < tensor->rank; axis++) {
        made.shape[axis] = tensor->shape[order.list[axis]];
        made.strides[axis] = tensor->strides[order.list[axis]];
    }
    return publish(view, tensor, made);
}

static int64_t clamp_bound(int64_t bound, int64_t size, int64_t step)
{
    if (bound < 0)
        bound += size;
    return step > 0 ? rw_most(0, rw_least(bound, size)) : rw_most(-1, rw_least(bound, size - 1));
}

rw_status rw_view_slice(rw_tensor *view, const rw_tensor *tensor, int axis, int64_t start,
                        int64_t stop, int64_t step)
{
    rw_footprint footprint;
    RW_TRY(check_arguments(__func__, view, tensor, &footprint));
    RW_TRY(rw_resolve_axis(__func__, tensor->rank, &axis));
    if (step == 0)
        return RW_FAIL(RW_ERR_ARGUMENT, __func__, "step is 0");
    start = clamp_bound(start, tensor->shape[axis], step);
    stop = clamp_bound(stop, tensor->shape[axis], step);
    int64_t distance = rw_most(0, step > 0 ? stop - start : start - stop);
    int64_t size = rw_divide_up(distance, rw_magnitude(rw_most(step, -INT64_MAX)));

    rw_tensor made = *tensor;
    made.shape[axis] = size;
    if (footprint.count > 0 && size > 0 && tensor->data)
        made.data = (char *)tensor->data +
                    start * tensor->strides[axis] * rw_dtype_table[tensor->dtype].size;
    if (footprint.count > 0 && size > 1)
        made.strides[axis] *= step;
    return publish(view, tensor, made);
}

/* Fills in a size of -1, and checks that the shape holds `count` elements. */
static rw_status complete_shape(const char *who, const rw_tensor *tensor, int64_t count,
                                rw_shape *shape)
{
    rw_shape asked = *shape;
    int open = -1;
    for (int axis = 0; axis < shape->rank && axis < RW_MAX_RANK && open < 0; axis++)
        if (shape->sizes[axis] == -1)
            shape->sizes[open = axis] = 1;
    int64_t known;
    RW_TRY(rw_check_shape(who, "shape", shape->rank, shape->sizes, &known));
    if (open >= 0 ? known == 0 || count % known != 0 : known != count)
        return RW_FAIL(RW_ERR_SHAPE, who,
                       "tensor %s has %" PRId64 " elements; shape %s does not fit",
                       RW_SHAPE_TEXT(tensor), count, rw_shape_phrase(asked.rank, asked.sizes).text);
    if (open >= 0)
        shape->sizes[open] = count / known;
    return RW_OK;
}

/* Works from the last axis: each new axis takes its elements from an evenly spaced run, which
 * may continue over several adjacent axes of the tensor. */
static bool restride(const rw_tensor *tensor, rw_tensor *made)
{
    int source = tensor->rank;
    int64_t run = 1, stride = 1;
    for (int axis = made->rank - 1; axis >= 0; axis--) {
        int64_t size = made->shape[axis];
        while (run % size != 0) {
            if (tensor->shape[--source] == 1)
                continue;
            if (run == 1)
                stride = tensor->strides[source];
            else if (tensor->strides[source] != run * stride)
                return false;
            run *= tensor->shape[source];
        }
        made->strides[axis] = stride;
        stride *= size;
        run /= size;
    }
    return true;
}

rw_status rw_view_reshape(rw_tensor *view, const rw_tensor *tensor, rw_shape shape)
{
    rw_footprint footprint;
    RW_TRY(check_arguments(__func__, view, tensor, &footprint));
    RW_TRY(complete_shape(__func__, tensor, footprint.count, &shape));
    rw_tensor made = rw_tensor_wrap(tensor->data, tensor->dtype, shape);
    if (footprint.count > 0 && !restride(tensor, &made))
        return RW_FAIL(RW_ERR_SHAPE, __func__,
                       "tensor %s with strides %s needs a copy to become %s", RW_SHAPE_TEXT(tensor),
                       rw_shape_phrase(tensor->rank, tensor->strides).text, RW_SHAPE_TEXT(&made));
    return publish(view, tensor, made);
}

rw_status rw_view_unsqueeze(rw_tensor *view, const rw_tensor *tensor, int axis)
{
    rw_footprint footprint;
    RW_TRY(check_arguments(__func__, view, tensor, &footprint));
    if (tensor->rank == RW_MAX_RANK)
        return RW_FAIL(RW_ERR_RANK, __func__, "tensor already has rank %d", RW_MAX_RANK);
    RW_TRY(rw_resolve_axis(__func__, tensor->rank + 1, &axis));
    rw_tensor made = *tensor;
    for (int later = made.rank++; later > axis; later--) {
        made.shape[later] = made.shape[later - 1];
        made.strides[later] = made.strides[later - 1];
    }
    made.shape[axis] = 1;
    made.strides[axis] = 0;
    return publish(view, tensor, made);
}

rw_status rw_view_broadcast(rw_tensor *view, const rw_tensor *tensor, rw_shape shape)
{
    rw_footprint footprint;
    int64_t count;
    RW_TRY(check_arguments(__func__, view, tensor, &footprint));
    RW_TRY(rw_check_shape(__func__, "shape", shape.rank, shape.sizes, &count));
    rw_tensor made = rw_tensor_wrap(tensor->data, tensor->dtype, shape);
    bool stretches = tensor->rank <= shape.rank;
    for (int axis = 0; stretches && axis < shape.rank; axis++) {
        int64_t size = rw_size_along(tensor, shape.rank, axis);
        stretches = size == 1 || size == shape.sizes[axis];
        made.strides[axis] = rw_stride_along(tensor, shape.rank, axis);
    }
    if (!stretches)
        return RW_FAIL(RW_ERR_SHAPE, __func__, "cannot broadcast tensor %s to shape %s",
                       RW_SHAPE_TEXT(tensor), RW_SHAPE_TEXT(&made));
    return publish(view, tensor, made);
}
