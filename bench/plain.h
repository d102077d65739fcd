/* Each workload as someone would write it by hand: one thread, no intrinsics, compiled at -O3. */
#ifndef BENCH_PLAIN_H
#define BENCH_PLAIN_H

#include <rankwise.h>

/* It computes the first result. After the inputs comes the workload's param, as a scalar. */
typedef void plain_loop(const rw_tensor *result, const rw_tensor *inputs);

plain_loop plain_add_same, plain_add_row, plain_add_row_f16, plain_add_outer, plain_add_transposed,
    plain_add_bias, plain_add_rank6, plain_normalize, plain_exp, plain_bias_gelu, plain_sum_rows,
    plain_sum_columns, plain_mean_columns, plain_center_columns, plain_var_channels,
    plain_argmax_columns, plain_logsumexp, plain_softmax, plain_layer_norm, plain_gauss_sum,
    plain_cumsum_rows, plain_topk, plain_median, plain_gauss_conv, plain_gauss_conv_grad_x,
    plain_gauss_conv_grad_y, plain_nearest, plain_knn;

static inline int64_t count_elements(const rw_tensor *tensor)
{
    int64_t count = 1;
    for (int axis = 0; axis < tensor->rank; axis++)
        count *= tensor->shape[axis];
    return count;
}

static inline int64_t count_bytes(const rw_tensor *tensor)
{
    return count_elements(tensor) * (int64_t)rw_dtype_size(tensor->dtype);
}

#endif
