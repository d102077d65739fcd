/* Checking and allocating single tensors. */
#ifndef RW_TENSOR_H
#define RW_TENSOR_H

#include "error.h"

/* Where a tensor's elements lie: in the bytes from data + low up to data + high. */
typedef struct rw_footprint {
    int64_t count, low, high;
} rw_footprint;

static inline bool rw_is_new(const rw_tensor *tensor)
{
    return tensor->dtype == RW_NO_DTYPE && !tensor->data;
}

/* Checks a tensor's description. Once it passes, no offset into the tensor can overflow. */
rw_status rw_check_layout(const char *who, const char *name, const rw_tensor *tensor,
                          rw_footprint *footprint);
/* Checks that its device can reach the elements of a tensor whose layout has passed. */
rw_status rw_check_data(rw_context *ctx, const char *who, const char *name, const rw_tensor *tensor,
                        const rw_footprint *footprint);

/* Gives memory on its device to a row-major tensor. Without a context, the CPU's is the heap. */
rw_status rw_allocate_data(const rw_context *ctx, const char *who, const char *name,
                           rw_tensor *tensor);

/* Sets all but the data of a row-major result. The rank must be valid. */
void rw_describe_new(rw_tensor *tensor, rw_dtype dtype, rw_device device, int rank,
                     const int64_t *sizes);

#endif
