/* Only a run of bytes can cross between devices. So a tensor that is not one is gathered on its own
 * device first, or scattered and converted there afterward. */
#include "transfer.h"

#include "device.h"
#include "dtype.h"

static bool is_row_major(const rw_tensor *tensor)
{
    int64_t stride = 1;
    for (int axis = tensor->rank - 1; axis >= 0; stride *= tensor->shape[axis--])
        if (tensor->shape[axis] != 1 && tensor->strides[axis] != stride)
            return false;
    return true;
}

/* Gives `tensor` as a run of `dtype`: itself, or new memory of its shape on its device. */
static rw_status find_run(rw_context *ctx, const rw_tensor *tensor, rw_dtype dtype, rw_tensor *run)
{
    *run = rw_tensor_wrap(tensor->data, dtype, rw_shape_of(tensor->rank, tensor->shape));
    run->device = tensor->device;
    if (tensor->dtype == dtype && is_row_major(tensor))
        return RW_OK;
    return rw_allocate_data(ctx, "rw_copy", "a staging copy", run);
}

static rw_status pass_through(rw_context *ctx, rw_tensor *to, rw_tensor *received, rw_tensor *sent,
                              const rw_tensor *from, int64_t count)
{
    RW_TRY(find_run(ctx, from, from->dtype, sent));
    RW_TRY(find_run(ctx, to, from->dtype, received));
    if (sent->owner)
        RW_TRY(rw_copy(ctx, sent, from));
    RW_TRY(rw_move_bytes(ctx, received, sent, (size_t)(count * rw_dtype_table[from->dtype].size)));
    return received->owner ? rw_copy(ctx, to, received) : RW_OK;
}

rw_status rw_transfer(rw_context *ctx, const rw_op *copy, rw_tensor *to, const rw_tensor *from)
{
    rw_request request;
    uint32_t endangered_inputs;
    ctx = rw_context_or_default(ctx);
    RW_TRY(rw_validate_call(&request, copy, &to, &from, NULL, NULL, NULL));
    RW_TRY(rw_validate_data(ctx, &request, &endangered_inputs));
    if (request.domain_size == 0)
        return RW_OK;

    /* A stream belongs to one GPU, so between two the work goes on their default streams. */
    void *const stream = ctx->stream;
    const bool between_gpus = from->device != RW_CPU && to->device != RW_CPU;
    if (between_gpus) {
        RW_TRY(rw_wait_for_device(copy->name, from->device));
        RW_TRY(rw_wait_for_device(copy->name, to->device));
        ctx->stream = NULL;
    }
    rw_tensor sent = RW_NEW, received = RW_NEW;
    const rw_status status = pass_through(ctx, to, &received, &sent, from, request.domain_size);
    ctx->stream = stream;
    /* Freeing a GPU's memory waits for the kernel that reads it. */
    rw_tensor_free(&sent);
    rw_tensor_free(&received);
    return status;
}
