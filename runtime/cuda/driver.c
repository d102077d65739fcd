#include "driver.h"

static const char *take_cause(cudaError_t error)
{
    cudaGetLastError(); /* or the application's next check would find it */
    return cudaGetErrorString(error);
}

rw_status rw_cuda_status(cudaError_t error, const char *who, const char *action)
{
    if (error == cudaSuccess)
        return RW_OK;
    return RW_FAIL(error == cudaErrorMemoryAllocation ? RW_ERR_MEMORY : RW_ERR_DEVICE, who,
                   "cannot %s: %s (CUDA error %d)", action, take_cause(error), (int)error);
}

rw_status rw_check_device(const char *who, const char *name, rw_device device)
{
    int count = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    if (error != cudaSuccess) {
        const bool lacks_driver =
            error == cudaErrorInsufficientDriver || error == cudaErrorStubLibrary;
        return RW_FAIL(RW_ERR_DEVICE, who, "%s is on CUDA device %d, but %s: %s (CUDA error %d)",
                       name, device - RW_CUDA(0),
                       lacks_driver ? "the NVIDIA driver is missing or too old"
                                    : "no GPU can be used",
                       take_cause(error), (int)error);
    }
    if (device - RW_CUDA(0) >= count)
        return RW_FAIL(RW_ERR_DEVICE, who, "%s is on CUDA device %d, but the last device is %d",
                       name, device - RW_CUDA(0), count - 1);
    return RW_OK;
}

/* A kernel that followed a wrong pointer would fail later, and take the whole process's CUDA
 * state with it. Memory that a graph allocates is unknown to CUDA until the graph runs. */
rw_status rw_check_device_data(rw_context *ctx, const char *who, const char *name,
                               const rw_tensor *tensor)
{
    int callers;
    struct cudaPointerAttributes memory;
    RW_TRY(rw_enter_device(who, tensor->device, &callers));
    const cudaError_t error = cudaPointerGetAttributes(&memory, tensor->data);
    rw_leave_device(tensor->device, callers);
    RW_TRY(rw_cuda_status(error, who, "look up a tensor's memory"));
    const int number = tensor->device - RW_CUDA(0);
    if (memory.type == cudaMemoryTypeUnregistered && !rw_is_capturing(ctx))
        return RW_FAIL(RW_ERR_DEVICE, who,
                       "%s is marked as on CUDA device %d, but its data is not in CUDA's memory",
                       name, number);
    if (memory.type == cudaMemoryTypeDevice && memory.device != number)
        return RW_FAIL(RW_ERR_DEVICE, who,
                       "%s is marked as on CUDA device %d, but its data is on device %d", name,
                       number, memory.device);
    return RW_OK;
}

rw_status rw_enter_device(const char *who, rw_device device, int *callers)
{
    cudaError_t error = cudaGetDevice(callers);
    if (error == cudaSuccess && RW_CUDA(*callers) != device)
        error = cudaSetDevice(device - RW_CUDA(0));
    return rw_cuda_status(error, who, "select the GPU");
}

void rw_leave_device(rw_device device, int callers)
{
    if (RW_CUDA(callers) != device)
        cudaSetDevice(callers);
}

bool rw_is_capturing(const rw_context *ctx)
{
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    return ctx && ctx->stream && cudaStreamIsCapturing(ctx->stream, &status) == cudaSuccess &&
           status != cudaStreamCaptureStatusNone;
}

rw_status rw_wait_for_device(const char *who, rw_device device)
{
    int callers;
    RW_TRY(rw_enter_device(who, device, &callers));
    const cudaError_t error = cudaDeviceSynchronize();
    rw_leave_device(device, callers);
    return rw_cuda_status(error, who, "wait for the GPU");
}

rw_status rw_move_bytes(const rw_context *ctx, const rw_tensor *to, const rw_tensor *from,
                        size_t bytes)
{
    if (rw_is_capturing(ctx))
        return RW_FAIL(RW_ERR_DEVICE, "rw_copy",
                       "a copy between devices waits, so a graph cannot capture it");
    const rw_device device = from->device == RW_CPU ? to->device : from->device;
    int callers;
    RW_TRY(rw_enter_device("rw_copy", device, &callers));
    cudaError_t error =
        cudaMemcpyAsync(to->data, from->data, bytes, cudaMemcpyDefault, ctx->stream);
    if (error == cudaSuccess)
        error = cudaStreamSynchronize(ctx->stream);
    rw_leave_device(device, callers);
    return rw_cuda_status(error, "rw_copy", "copy between devices");
}
