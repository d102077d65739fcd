/* The broadcast iterator, for loops that the spec language cannot express. */
#include "shape.h"
#include "tensor.h"

#include <inttypes.h>

static const char *const tensor_names[RW_MAX_ITER_TENSORS] = {
    "tensors[0]",  "tensors[1]",  "tensors[2]",  "tensors[3]",  "tensors[4]",  "tensors[5]",
    "tensors[6]",  "tensors[7]",  "tensors[8]",  "tensors[9]",  "tensors[10]", "tensors[11]",
    "tensors[12]", "tensors[13]", "tensors[14]", "tensors[15]",
};

rw_status rw_iter_init(rw_iter *it, int count, const rw_tensor *const *tensors)
{
    if (!it || !tensors)
        return RW_FAIL(RW_ERR_ARGUMENT, __func__, "%s is a null pointer", it ? "tensors" : "it");
    /* A loop over an iterator that was refused takes no steps. */
    it->count = it->position = 0;
    it->stepped = false;
    if (count < 1 || count > RW_MAX_ITER_TENSORS)
        return RW_FAIL(RW_ERR_ARGUMENT, __func__, "count is %d; it must be 1 to %d", count,
                       RW_MAX_ITER_TENSORS);
    for (int t = 0; t < count; t++) {
        rw_footprint footprint;
        RW_TRY(rw_check_layout(__func__, tensor_names[t], tensors[t], &footprint));
    }
    rw_clash clash;
    if (!rw_broadcast_shapes(count, tensors, &it->shape, &clash))
        return rw_report_clash(__func__, tensors, clash, tensor_names[clash.first],
                               tensor_names[clash.second]);
    RW_TRY(rw_check_shape(__func__, "the broadcast", it->shape.rank, it->shape.sizes, &it->count));
    it->tensor_count = count;
    for (int axis = 0; axis < it->shape.rank; axis++)
        for (int t = 0; t < count; t++)
            it->strides[axis][t] = rw_stride_along(tensors[t], it->shape.rank, axis);
    return rw_iter_seek(it, 0);
}

static void move(rw_iter *it, int axis, int64_t steps)
{
    it->index[axis] += steps;
    for (int t = 0; t < it->tensor_count; t++)
        it->offsets[t] += steps * it->strides[axis][t];
}

rw_status rw_iter_seek(rw_iter *it, int64_t position)
{
    if (!it)
        return RW_FAIL(RW_ERR_ARGUMENT, __func__, "it is a null pointer");
    if (position < 0 || position > it->count)
        return RW_FAIL(RW_ERR_ARGUMENT, __func__,
                       "position is %" PRId64 "; it must be 0 to %" PRId64, position, it->count);
    it->position = position;
    it->stepped = false;
    if (position == it->count)
        return RW_OK;
    for (int t = 0; t < it->tensor_count; t++)
        it->offsets[t] = 0;
    for (int axis = it->shape.rank - 1; axis >= 0; axis--) {
        it->index[axis] = 0;
        move(it, axis, position % it->shape.sizes[axis]);
        position /= it->shape.sizes[axis];
    }
    return RW_OK;
}

bool rw_iter_next(rw_iter *it)
{
    if (!it || it->position + it->stepped >= it->count)
        return false;
    if (it->stepped) {
        int axis = it->shape.rank - 1;
        for (; it->index[axis] + 1 == it->shape.sizes[axis]; axis--)
            move(it, axis, -it->index[axis]);
        move(it, axis, 1);
        it->position++;
    }
    it->stepped = true;
    return true;
}
