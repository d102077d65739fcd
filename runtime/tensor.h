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
/* Checks that the CPU can reach the elements of a tensor whose layout has passed. */
rw_status rw_check_data(const char *who, const char *name, const rw_tensor *tensor,
                        const rw_footprint *footprint);

/* Gives memory to a row-major tensor that has none. */
rw_status rw_allocate_data(const char *who, const char *name, const rw_allocator *allocator,
                           rw_tensor *tensor);

#endif
