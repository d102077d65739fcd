#include "blocks.h"

#include "driver.h"

#include <stdlib.h>

typedef struct rw_device_block {
    rw_owner owner;
    rw_device device;
    /* Of scratch. Calls on different streams may run at once, so each stream has its own. */
    void *stream;
    rw_scratch_use use;
    size_t bytes;
    struct rw_device_block *next;
} rw_device_block;

/* Queued kernels may still use the block, and cudaFree does not promise to wait for them. No
 * failure can be reported from here, so none is left for the application to find. */
static void release(void *user, void *data)
{
    rw_device_block *block = user;
    int callers = 0;
    if (cudaGetDevice(&callers) == cudaSuccess &&
        cudaSetDevice(block->device - RW_CUDA(0)) == cudaSuccess) {
        cudaDeviceSynchronize();
        if (cudaFree(data) != cudaSuccess)
            cudaGetLastError();
        rw_leave_device(block->device, callers);
    }
    free(block);
}

/* On the current GPU. */
static cudaError_t acquire(rw_device device, size_t bytes, rw_device_block **made)
{
    rw_device_block *block = malloc(sizeof *block);
    if (!block)
        return cudaErrorMemoryAllocation;
    *block =
        (rw_device_block){.owner.allocator = {.release = release, .user = block}, .device = device};
    const cudaError_t error = bytes ? cudaMalloc(&block->owner.block, bytes) : cudaSuccess;
    if (error == cudaSuccess)
        *made = block;
    else
        free(block);
    return error;
}

rw_status rw_allocate_on_device(const rw_context *ctx, const char *who, const char *name,
                                rw_tensor *tensor, size_t bytes)
{
    if (rw_is_capturing(ctx))
        return RW_FAIL(RW_ERR_DEVICE, who, "cannot allocate %s while a graph captures the stream",
                       name);
    int callers;
    rw_device_block *block;
    RW_TRY(rw_enter_device(who, tensor->device, &callers));
    const cudaError_t error = acquire(tensor->device, bytes, &block);
    rw_leave_device(tensor->device, callers);
    if (error != cudaSuccess) {
        rw_phrase action = {""};
        rw_phrase_add(&action, "allocate %zu bytes on CUDA device %d for %s %s", bytes,
                      tensor->device - RW_CUDA(0), name, RW_SHAPE_TEXT(tensor));
        return rw_cuda_status(error, who, action.text);
    }
    tensor->owner = &block->owner;
    tensor->data = block->owner.block;
    return RW_OK;
}

/* A block that has become too small stays, since a captured graph may use it. */
static rw_status find_scratch(rw_context *ctx, const char *who, rw_device device,
                              rw_scratch_use use, size_t bytes, char **scratch)
{
    rw_device_block *block = ctx->device_scratch;
    while (block && (block->device != device || block->stream != ctx->stream || block->use != use ||
                     block->bytes < bytes))
        block = block->next;
    if (!block) {
        /* This block outlives any graph that uses it, so allocating it amid a capture is safe. */
        enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
        cudaThreadExchangeStreamCaptureMode(&mode);
        const cudaError_t error = acquire(device, bytes, &block);
        cudaThreadExchangeStreamCaptureMode(&mode);
        if (error != cudaSuccess)
            return rw_cuda_status(error, who, "allocate scratch on the GPU");
        block->stream = ctx->stream;
        block->use = use;
        block->bytes = bytes;
        block->next = ctx->device_scratch;
        ctx->device_scratch = block;
        rw_release_at_thread_exit(ctx);
    }
    *scratch = block->owner.block;
    return RW_OK;
}

rw_status rw_find_device_scratch(rw_context *ctx, const char *who, rw_device device, char **scratch)
{
    return find_scratch(ctx, who, device, RW_FOR_KERNELS, RW_CUDA_SCRATCH_BYTES, scratch);
}

rw_status rw_reserve_device_scratch(rw_context *ctx, const char *who, rw_device device,
                                    size_t bytes, char **temporaries)
{
    /* Each size is four times the last, so that the blocks that stay add little. */
    size_t rounded = RW_CUDA_FEWEST_TEMPORARY_BYTES;
    while (rounded < bytes)
        rounded *= 4;
    int callers;
    RW_TRY(rw_enter_device(who, device, &callers));
    rw_status status = rw_find_device_scratch(ctx, who, device, temporaries);
    if (status == RW_OK && bytes)
        status = find_scratch(ctx, who, device, RW_FOR_TEMPORARIES, rounded, temporaries);
    rw_leave_device(device, callers);
    return status;
}

void rw_release_device_scratch(rw_context *ctx)
{
    while (ctx->device_scratch) {
        rw_device_block *block = ctx->device_scratch;
        ctx->device_scratch = block->next;
        rw_release_block(&block->owner);
    }
}
