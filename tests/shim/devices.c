/* The shim's devices, and their memory. Each block lies between unmapped pages, starts out
 * poisoned, and is out of the host's reach. */
#include "shim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PROCESSORS = 2, ALIGNMENT = 256 };
#define MOST_BYTES ((size_t)16 << 30)

int shim_current_device;
static cudaError_t last_error;

cudaError_t shim_fail(cudaError_t error)
{
    return last_error = error;
}

void shim_abort(const char *fault)
{
    fprintf(stderr, "shim: %s\n", fault);
    abort();
}

cudaError_t cudaGetLastError(void)
{
    const cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaErrorMemoryAllocation ? "out of memory" : "refused by the shim";
}

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = SHIM_DEVICES;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    *device = shim_current_device;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    if (device < 0 || device >= SHIM_DEVICES)
        return shim_fail(cudaErrorInvalidDevice);
    shim_current_device = device;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    if (attribute != cudaDevAttrMultiProcessorCount || device < 0 || device >= SHIM_DEVICES)
        return shim_fail(cudaErrorInvalidValue);
    *value = PROCESSORS;
    return cudaSuccess;
}

/* ---- Memory ---- */

static struct block {
    char *pages, *data, *end; /* the data lies as near the end of the pages as alignment allows */
    int device;
    bool exposed;
    struct block *next;
} * blocks;

static bool holds(const struct block *own, const void *address)
{
    return (const char *)address >= own->data && (const char *)address < own->end;
}

static size_t round_up(size_t bytes, size_t multiple)
{
    return (bytes + multiple - 1) / multiple * multiple;
}

cudaError_t cudaMalloc(void **data, size_t bytes)
{
    const cudaError_t refusal = shim_refuse_amid_capture();
    if (refusal != cudaSuccess || bytes > MOST_BYTES)
        return refusal ? refusal : shim_fail(cudaErrorMemoryAllocation);
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), length = round_up(bytes, page);
    char *mapped = mmap(NULL, length + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct block *made = malloc(sizeof *made);
    if (mapped == MAP_FAILED || !made ||
        mprotect(mapped + page, length, PROT_READ | PROT_WRITE) != 0)
        shim_abort("the host is out of memory");
    madvise(mapped + page, length, MADV_HUGEPAGE);
    char *pages = memset(mapped + page, 0xFF, length), *end = pages + length;
    mprotect(pages, length, PROT_NONE);
    *made = (struct block){pages, end - round_up(bytes, ALIGNMENT), end, shim_current_device,
                           .next = blocks};
    blocks = made;
    *data = made->data;
    return cudaSuccess;
}

/* It does not wait for queued work, as CUDA's need not. */
cudaError_t cudaFree(void *data)
{
    const cudaError_t refusal = shim_refuse_amid_capture();
    if (refusal != cudaSuccess || !data)
        return refusal;
    struct block **link = &blocks;
    while (*link && (*link)->data != data)
        link = &(*link)->next;
    struct block *freed = *link;
    if (!freed)
        return shim_fail(cudaErrorInvalidValue);
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    munmap(freed->pages - page, (size_t)(freed->end - freed->pages) + 2 * page);
    *link = freed->next;
    free(freed);
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *data)
{
    *attributes = (struct cudaPointerAttributes){cudaMemoryTypeUnregistered, SHIM_NO_DEVICE};
    for (const struct block *each = blocks; each; each = each->next)
        if (holds(each, data))
            *attributes = (struct cudaPointerAttributes){cudaMemoryTypeDevice, each->device};
    return cudaSuccess;
}

void shim_expose_memory(int device, const void *first, const void *second)
{
    for (struct block *each = blocks; each; each = each->next) {
        const bool exposed = device == each->device || holds(each, first) || holds(each, second);
        if (exposed != each->exposed)
            mprotect(each->pages, (size_t)(each->end - each->pages),
                     exposed ? PROT_READ | PROT_WRITE : PROT_NONE);
        each->exposed = exposed;
    }
}
