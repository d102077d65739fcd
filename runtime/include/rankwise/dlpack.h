/* The layout of DLPack's structs, under Rankwise's own names so that it never clashes with
 * dlpack.h. Applications use that header, and not this one. */
#ifndef RANKWISE_DLPACK_H
#define RANKWISE_DLPACK_H

#include <rankwise.h>

#define RW_DLPACK_MAJOR 1
#define RW_DLPACK_READ_ONLY UINT64_C(1)
#define RW_DLPACK_COPIED UINT64_C(2)

enum { RW_DL_CPU = 1, RW_DL_CUDA = 2, RW_DL_CUDA_HOST = 3, RW_DL_CUDA_MANAGED = 13 };
enum { RW_DL_INT, RW_DL_UINT, RW_DL_FLOAT, RW_DL_BFLOAT = 4, RW_DL_COMPLEX, RW_DL_BOOL };

/* DLTensor */
typedef struct rw_dl_tensor {
    void *data;
    int32_t device_type, device_number;
    int32_t rank;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape;
    int64_t *strides; /* in elements; null for row-major */
    uint64_t byte_offset;
} rw_dl_tensor;

/* DLManagedTensorVersioned. Another major version may change what follows `flags`. */
typedef struct rw_dl_versioned {
    uint32_t major, minor;
    void *manager;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
    rw_dl_tensor tensor;
} rw_dl_versioned;

/* DLManagedTensor */
typedef struct rw_dl_unversioned {
    rw_dl_tensor tensor;
    void *manager;
    void (*deleter)(struct DLManagedTensor *self);
} rw_dl_unversioned;

#endif
