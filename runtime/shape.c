#include "shape.h"

#include "numbers.h"

#include <inttypes.h>

rw_shape rw_shape_of(int rank, const int64_t *sizes)
{
    rw_shape shape = {.rank = sizes || rank == 0 ? rank : -1};
    for (int axis = 0; axis < shape.rank && axis < RW_MAX_RANK; axis++)
        shape.sizes[axis] = sizes[axis];
    return shape;
}

rw_axes rw_axes_of(int count, const int *axes)
{
    rw_axes listed = {.count = axes || count == 0 ? count : -1};
    for (int i = 0; i < listed.count && i < RW_MAX_RANK; i++)
        listed.list[i] = axes[i];
    return listed;
}

rw_axes rw_axes_of_kind(rw_axes_kind kind)
{
    return (rw_axes){.kind = kind};
}

rw_axes rw_keepdims(rw_axes axes)
{
    axes.keepdims = true;
    return axes;
}

rw_status rw_check_shape(const char *who, const char *name, int rank, const int64_t *sizes,
                         int64_t *count)
{
    if (rank < 0 || rank > RW_MAX_RANK)
        return RW_FAIL(RW_ERR_RANK, who, "%s has rank %d; ranks are 0 to %d", name, rank,
                       RW_MAX_RANK);
    /* Zeros stay out of the product, so that every part of a checked shape can be counted too. */
    int64_t product = 1;
    bool empty = false;
    for (int axis = 0; axis < rank; axis++) {
        if (sizes[axis] == 0)
            empty = true;
        else if (sizes[axis] < 0 || __builtin_mul_overflow(product, sizes[axis], &product))
            return RW_FAIL(RW_ERR_SHAPE, who, "%s %s has %s", name,
                           rw_shape_phrase(rank, sizes).text,
                           sizes[axis] < 0 ? "a negative size" : "too many elements to count");
    }
    *count = empty ? 0 : product;
    return RW_OK;
}

bool rw_broadcast_shapes(int count, const rw_tensor *const *tensors, rw_shape *shape,
                         rw_clash *clash)
{
    int rank = 0;
    for (int t = 0; t < count; t++)
        rank = tensors[t]->rank > rank ? tensors[t]->rank : rank;
    shape->rank = rank;
    for (int axis = rank - 1; axis >= 0; axis--) {
        int64_t agreed = 1;
        int first = 0;
        for (int t = 0; t < count; t++) {
            int64_t size = rw_size_along(tensors[t], rank, axis);
            if (size == 1 || size == agreed)
                continue;
            if (agreed != 1) {
                *clash = (rw_clash){first, t, axis - rank};
                return false;
            }
            agreed = size;
            first = t;
        }
        shape->sizes[axis] = agreed;
    }
    return true;
}

rw_status rw_report_clash(const char *who, const rw_tensor *const *tensors, rw_clash clash,
                          const char *first_name, const char *second_name)
{
    const rw_tensor *a = tensors[clash.first], *b = tensors[clash.second];
    return RW_FAIL(RW_ERR_SHAPE, who,
                   "cannot broadcast %s %s with %s %s: axis %d has sizes %" PRId64 " and %" PRId64,
                   first_name, RW_SHAPE_TEXT(a), second_name, RW_SHAPE_TEXT(b), clash.axis,
                   a->shape[a->rank + clash.axis], b->shape[b->rank + clash.axis]);
}

rw_status rw_resolve_axis(const char *who, int rank, int *axis)
{
    if (*axis < -rank || *axis >= rank)
        return RW_FAIL(RW_ERR_AXIS, who, "axis %d is out of range for rank %d", *axis, rank);
    if (*axis < 0)
        *axis += rank;
    return RW_OK;
}

rw_status rw_resolve_axes(const char *who, const char *name, int rank, rw_axes *axes,
                          uint32_t *mask)
{
    if (axes->kind != RW_AXES_LISTED || axes->count < 0)
        return RW_FAIL(RW_ERR_AXIS, who,
                       "%s is not a list: make it with RW_AXES, or give rw_axes_of a count of 0 or "
                       "more and a non-null array",
                       name);
    if (axes->count > RW_MAX_RANK)
        return RW_FAIL(RW_ERR_AXIS, who, "%s lists %d axes, but the rank is %d", name, axes->count,
                       rank);
    *mask = 0;
    for (int *axis = axes->list; axis < axes->list + axes->count; axis++) {
        if (rw_resolve_axis(who, rank, axis) != RW_OK)
            return RW_FAIL(RW_ERR_AXIS, who, "%s names axis %d, which is out of range for rank %d",
                           name, *axis, rank);
        if (*mask & RW_BIT(*axis))
            return RW_FAIL(RW_ERR_AXIS, who, "%s names axis %d twice", name, *axis);
        *mask |= RW_BIT(*axis);
    }
    return RW_OK;
}
