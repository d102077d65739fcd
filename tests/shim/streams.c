/* The shim's streams and graphs. Work stays queued until something waits for it, so a missing
 * wait shows. */
#include "shim.h"

#include <rankwise-cuda/launch.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STREAMS = 16, MOST_THREADS = 1024, MOST_GRID_Y_AND_Z = 65535 };

/* A kernel's launch, or else a copy. */
typedef struct work {
    shim_kernel *kernel;
    dim3 grid;
    unsigned threads;
    size_t bytes; /* shared, or to copy */
    void *to;
    const void *from;
    rw_cuda_call argument;
} work;

typedef struct shim_queue {
    int device, count;
    bool in_use;
    work *items;
    struct shim_queue *capture; /* the graph that takes this stream's work */
} queue;

/* The first are the devices' default streams. */
static queue streams[MOST_STREAMS] = {{.device = 0, .in_use = true}, {.device = 1, .in_use = true}};
static enum cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
static int captures;
static bool capture_is_spoilt;

static queue *queue_of(cudaStream_t stream)
{
    return stream ? stream : &streams[shim_current_device];
}

static cudaError_t add_work(queue *to, const work *item)
{
    to = to->capture ? to->capture : to;
    work *items = realloc(to->items, (size_t)(to->count + 1) * sizeof *items);
    if (!items)
        shim_abort("the host is out of memory");
    items[to->count++] = *item;
    to->items = items;
    return cudaSuccess;
}

static void drain(queue *stream)
{
    for (int i = 0; i < stream->count; i++) {
        const work *item = &stream->items[i];
        shim_expose_memory(item->kernel ? stream->device : SHIM_NO_DEVICE, item->to, item->from);
        if (item->kernel)
            shim_run_grid(item->kernel, &item->argument, item->grid, item->threads, item->bytes);
        else
            memcpy(item->to, item->from, item->bytes);
    }
    shim_expose_memory(SHIM_NO_DEVICE, NULL, NULL);
    free(stream->items);
    stream->items = NULL;
    stream->count = 0;
}

static cudaError_t spoil_capture(void)
{
    capture_is_spoilt = true;
    return shim_fail(cudaErrorStreamCaptureUnsupported);
}

cudaError_t shim_refuse_amid_capture(void)
{
    return captures && capture_mode != cudaStreamCaptureModeRelaxed ? spoil_capture() : cudaSuccess;
}

/* ---- Streams ---- */

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    for (queue *each = streams; each < streams + MOST_STREAMS && flags == cudaStreamNonBlocking;
         each++) {
        if (!each->in_use) {
            *each = (queue){.device = shim_current_device, .in_use = true};
            *stream = each;
            return cudaSuccess;
        }
    }
    return shim_fail(cudaErrorInvalidValue);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    drain(stream);
    stream->in_use = false;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    if (queue_of(stream)->capture)
        return spoil_capture();
    drain(queue_of(stream));
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void)
{
    if (captures)
        return spoil_capture();
    for (queue *each = streams; each < streams + MOST_STREAMS; each++)
        if (each->device == shim_current_device)
            drain(each);
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    if (kind != cudaMemcpyDefault)
        return shim_fail(cudaErrorInvalidValue);
    return add_work(queue_of(stream), &(work){.to = to, .from = from, .bytes = bytes});
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    const cudaError_t error = cudaMemcpyAsync(to, from, bytes, kind, NULL);
    return error ? error : cudaStreamSynchronize(NULL);
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream)
{
    if (grid.x < 1 || grid.x > INT32_MAX || grid.y < 1 || grid.y > MOST_GRID_Y_AND_Z ||
        grid.z != 1 || block.x < 1 || block.x > MOST_THREADS || block.x % RW_CUDA_WARP ||
        block.y != 1 || block.z != 1)
        return shim_fail(cudaErrorInvalidConfiguration);
    if (shared_bytes > SHIM_SHARED_BYTES)
        return shim_fail(cudaErrorInvalidValue);
    if (queue_of(stream)->device != shim_current_device)
        return shim_fail(cudaErrorInvalidResourceHandle);
    return add_work(queue_of(stream), &(work){(shim_kernel *)kernel, grid, block.x, shared_bytes,
                                              .argument = *(const rw_cuda_call *)arguments[0]});
}

/* ---- Graphs ---- */

static queue *new_graph(void)
{
    queue *graph = calloc(1, sizeof *graph);
    if (!graph)
        shim_abort("the host is out of memory");
    return graph;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    *status =
        queue_of(stream)->capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
    const enum cudaStreamCaptureMode old = capture_mode;
    capture_mode = *mode;
    *mode = old;
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    if (!stream || stream->capture || mode != cudaStreamCaptureModeGlobal)
        return shim_fail(cudaErrorInvalidValue);
    stream->capture = new_graph();
    captures++;
    capture_is_spoilt = false;
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    *graph = stream->capture;
    stream->capture = NULL;
    captures--;
    return capture_is_spoilt ? shim_fail(cudaErrorStreamCaptureInvalidated) : cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t runnable, cudaStream_t stream)
{
    for (int i = 0; i < runnable->count; i++)
        add_work(queue_of(stream), &runnable->items[i]);
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *runnable, cudaGraph_t graph,
                                 unsigned long long flags)
{
    if (flags)
        return shim_fail(cudaErrorInvalidValue);
    *runnable = new_graph();
    return cudaGraphLaunch(graph, *runnable);
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    free(graph->items);
    free(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t runnable)
{
    return cudaGraphDestroy(runnable);
}
