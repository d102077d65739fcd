/* Runs a call on GPU 0, though its tensors are on the CPU. They are mirrored there with the same
 * strides, overlap and alignment, and the results are copied back. */
#ifndef SUITE_MIRROR_H
#define SUITE_MIRROR_H

#include <criterion/criterion.h>
#include <cuda_runtime_api.h>
#include <rankwise.h>

#define ASSERT_CUDA(call)                                                                      \
    do {                                                                                       \
        const cudaError_t error = call;                                                        \
        if (error != cudaSuccess)                                                              \
            cr_assert_fail("%s: %s (CUDA error %d)", #call, cudaGetErrorString(error), error); \
    } while (0)

/* With `shifted`, each tensor lies a few bytes further on. Tensors must be well described. */
rw_status call_in_mirror(rw_context *ctx, const rw_op *op, rw_tensor *const *results,
                         const rw_tensor *const *inputs, const rw_scalar *params, rw_axes axes,
                         bool shifted);

#endif
