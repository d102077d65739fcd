/* Shapes and axes: NumPy's broadcasting rule, and lists of axes. */
#ifndef RW_SHAPE_H
#define RW_SHAPE_H

#include "error.h"

/* Checks the rank and sizes of the shape called `name`, and counts its elements. */
rw_status rw_check_shape(const char *who, const char *name, int rank, const int64_t *sizes,
                         int64_t *count);

/* Two tensors that do not broadcast, and the axis, counted from the end, where they differ. */
typedef struct rw_clash {
    int first, second, axis;
} rw_clash;

bool rw_broadcast_shapes(int count, const rw_tensor *const *tensors, rw_shape *shape,
                         rw_clash *clash);
rw_status rw_report_clash(const char *who, const rw_tensor *const *tensors, rw_clash clash,
                          const char *first_name, const char *second_name);

/* A tensor's size and stride along an axis of a broadcast that has `rank` axes. */
static inline int64_t rw_size_along(const rw_tensor *tensor, int rank, int axis)
{
    axis -= rank - tensor->rank;
    return axis < 0 ? 1 : tensor->shape[axis];
}

static inline int64_t rw_stride_along(const rw_tensor *tensor, int rank, int axis)
{
    axis -= rank - tensor->rank;
    return axis < 0 || tensor->shape[axis] == 1 ? 0 : tensor->strides[axis];
}

/* Checks `*axis` and makes it count from the front. */
rw_status rw_resolve_axis(const char *who, int rank, int *axis);
/* Does that for each listed axis, refuses repeats, and gives the axes as a mask too. */
rw_status rw_resolve_axes(const char *who, const char *name, int rank, rw_axes *axes,
                          uint32_t *mask);

#endif
