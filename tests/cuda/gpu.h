/* Helpers for tests that put tensors on GPUs themselves. */
#ifndef TESTS_GPU_H
#define TESTS_GPU_H

#include "mirror.h"
#include "reroute.h"
#include "support/tensors.h"

/* A row-major copy, in the default context. */
static inline rw_tensor *copy_on(rw_device device, const rw_tensor *tensor)
{
    rw_tensor *copy = new_result();
    ASSERT_OK(
        rw_tensor_alloc(copy, tensor->dtype, rw_shape_of(tensor->rank, tensor->shape), device));
    ASSERT_OK(rw_copy(NULL, copy, tensor));
    return copy;
}

#define ON_GPU(tensor) copy_on(RW_CUDA(0), tensor)
#define ON_CPU(tensor) copy_on(RW_CPU, tensor)

static inline cudaStream_t new_stream(void)
{
    cudaStream_t stream;
    ASSERT_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

#endif
