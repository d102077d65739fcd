#include "tensor.h"

#include "device.h"
#include "dtype.h"
#include "shape.h"

#include <inttypes.h>

/* Two of these can be added or subtracted without overflow. */
#define MAX_EXTENT_BYTES (INT64_MAX / 4)

static void lay_out_in_rows(rw_tensor *tensor, int rank, const int64_t *sizes)
{
    uint64_t stride = 1; /* wraps only for shapes that every call refuses */
    tensor->rank = rank;
    for (int axis = rank - 1; axis >= 0; axis--) {
        tensor->shape[axis] = sizes[axis];
        tensor->strides[axis] = (int64_t)stride;
        stride *= (uint64_t)rw_most(sizes[axis], 1);
    }
}

void rw_describe_new(rw_tensor *tensor, rw_dtype dtype, rw_device device, int rank,
                     const int64_t *sizes)
{
    lay_out_in_rows(tensor, rank, sizes);
    tensor->dtype = dtype;
    tensor->device = device;
    tensor->read_only = false;
    tensor->owner = NULL;
}

rw_tensor rw_tensor_wrap(const void *data, rw_dtype dtype, rw_shape shape)
{
    rw_tensor tensor = {.data = (void *)data, .dtype = dtype, .rank = shape.rank};
    if (shape.rank >= 0 && shape.rank <= RW_MAX_RANK)
        lay_out_in_rows(&tensor, shape.rank, shape.sizes);
    return tensor;
}

static bool measure_extent(const rw_tensor *tensor, rw_footprint *footprint)
{
    int64_t size = rw_dtype_table[tensor->dtype].size, low = 0, high = size;
    for (int axis = 0; axis < tensor->rank; axis++) {
        int64_t reach;
        if (__builtin_mul_overflow(tensor->shape[axis] - 1, tensor->strides[axis], &reach) ||
            __builtin_mul_overflow(reach, size, &reach) || reach > MAX_EXTENT_BYTES ||
            reach < -MAX_EXTENT_BYTES)
            return false;
        low += rw_least(reach, 0);
        high += rw_most(reach, 0);
        if (high - low > MAX_EXTENT_BYTES)
            return false;
    }
    footprint->low = low;
    footprint->high = high;
    return true;
}

rw_status rw_check_layout(const char *who, const char *name, const rw_tensor *tensor,
                          rw_footprint *footprint)
{
    if (!tensor)
        return RW_FAIL(RW_ERR_ARGUMENT, who, "%s is a null pointer", name);
    if (!rw_is_dtype(tensor->dtype))
        return RW_FAIL(RW_ERR_DTYPE, who, "%s has no dtype (its dtype field is %d)", name,
                       (int)tensor->dtype);
    RW_TRY(rw_check_shape(who, name, tensor->rank, tensor->shape, &footprint->count));
    if (footprint->count == 0)
        footprint->low = footprint->high = 0;
    else if (!measure_extent(tensor, footprint))
        return RW_FAIL(RW_ERR_SHAPE, who, "%s %s with strides %s spans too many bytes to address",
                       name, RW_SHAPE_TEXT(tensor),
                       rw_shape_phrase(tensor->rank, tensor->strides).text);
    return RW_OK;
}

static rw_status check_device(const char *who, const char *name, rw_device device)
{
    if (device < RW_CPU)
        return RW_FAIL(RW_ERR_DEVICE, who, "%s has no device (its device field is %d)", name,
                       device);
    return device == RW_CPU ? RW_OK : rw_check_device(who, name, device);
}

rw_status rw_check_data(rw_context *ctx, const char *who, const char *name, const rw_tensor *tensor,
                        const rw_footprint *footprint)
{
    RW_TRY(check_device(who, name, tensor->device));
    if (footprint->count == 0)
        return RW_OK;
    if (!tensor->data)
        return RW_FAIL(RW_ERR_ARGUMENT, who, "%s %s has null data", name, RW_SHAPE_TEXT(tensor));
    const rw_dtype_facts *dtype = &rw_dtype_table[tensor->dtype];
    if ((uintptr_t)tensor->data & (uintptr_t)(dtype->alignment - 1))
        return RW_FAIL(RW_ERR_ARGUMENT, who,
                       "the data of %s is not aligned to %d bytes, as %s needs", name,
                       dtype->alignment, dtype->name);
    return tensor->device == RW_CPU ? RW_OK : rw_check_device_data(ctx, who, name, tensor);
}

rw_status rw_allocate_data(const rw_context *ctx, const char *who, const char *name,
                           rw_tensor *tensor)
{
    rw_footprint footprint;
    RW_TRY(rw_check_layout(who, name, tensor, &footprint));
    if (tensor->device != RW_CPU)
        return rw_allocate_on_device(ctx, who, name, tensor, (size_t)footprint.high);
    tensor->owner =
        rw_acquire_block(ctx ? &ctx->allocator : &rw_heap_allocator, (size_t)footprint.high);
    if (!tensor->owner)
        return RW_FAIL(RW_ERR_MEMORY, who, "cannot allocate %" PRId64 " bytes for %s %s",
                       footprint.high, name, RW_SHAPE_TEXT(tensor));
    tensor->data = rw_owned_data(tensor->owner);
    return RW_OK;
}

rw_status rw_tensor_alloc(rw_tensor *tensor, rw_dtype dtype, rw_shape shape, rw_device device)
{
    if (!tensor)
        return RW_FAIL(RW_ERR_ARGUMENT, __func__, "tensor is a null pointer");
    RW_TRY(check_device(__func__, "tensor", device));
    rw_tensor fresh = rw_tensor_wrap(NULL, dtype, shape);
    fresh.device = device;
    RW_TRY(rw_allocate_data(NULL, __func__, "tensor", &fresh));
    *tensor = fresh;
    return RW_OK;
}

rw_status rw_device_wait(rw_device device)
{
    RW_TRY(check_device(__func__, "the work", device));
    return device == RW_CPU ? RW_OK : rw_wait_for_device(__func__, device);
}

void rw_tensor_free(rw_tensor *tensor)
{
    if (!tensor)
        return;
    rw_release_block(tensor->owner);
    *tensor = (rw_tensor)RW_NEW;
}
