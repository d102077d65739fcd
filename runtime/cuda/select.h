/* What the runtime hands the kernels of look-ups and selection. */
#ifndef RW_CUDA_SELECT_H
#define RW_CUDA_SELECT_H

#include <rankwise-cuda/launch.h>
#include <rankwise/recipe.h>

enum { RW_CUDA_SELECTION_OPERANDS = 5, RW_CUDA_SELECTION_SHARED_BYTES = 32 * RW_CUDA_BLOCK };

/* recipe/selection.h has the terms. Strides count bytes. */
typedef struct rw_cuda_selection {
    int rank;
    rw_cuda_axis axes[RW_CUDA_MAX_AXES];
    char *data[RW_CUDA_SELECTION_OPERANDS];
    int64_t strides[RW_CUDA_SELECTION_OPERANDS][RW_CUDA_MAX_AXES];
    int64_t lines, length, stride, wanted, base;
    int team_shift; /* a line has 1 << team_shift adjacent threads */
    int size;       /* of an element */
    bool floats, largest, narrow_positions;
    bool carries; /* it has the previous block's results */
} rw_cuda_selection;

#ifdef __cplusplus
extern "C"
#endif
    const void *
    rw_find_selection_kernel(rw_step_kind kind, int size);

#endif
