#include "workloads.h"

/* clang-format off */
#define SHAPE(...) {RW_LIST_LENGTH(int64_t, __VA_ARGS__), {__VA_ARGS__}}
#define AXES(...) .axes = {.count = RW_LIST_LENGTH(int, __VA_ARGS__), .list = {__VA_ARGS__}}
#define SHAPES(...) .shapes = {__VA_ARGS__}
#define POINTS(count, d) SHAPE(count, 1, d), SHAPE(1, count, d)
#define SQUARE SHAPE(4096, 4096)
#define PRODUCTS(pairs, each) .products = ((int64_t)(pairs) * (each))

enum { EXP = 9, EXP2 = 6 }; /* their products */

const workload workloads[] = {
    {"call_tiny", "add", plain_add_row, SHAPES(SHAPE(4, 3), SHAPE(3))},
    {"add_same", "add", plain_add_same, SHAPES(SQUARE, SQUARE)},
    {"add_row_cached", "add", plain_add_row, SHAPES(SHAPE(128, 256), SHAPE(256))},
    {"add_row", "add", plain_add_row, SHAPES(SQUARE, SHAPE(4096))},
    {"add_outer", "add", plain_add_outer, SHAPES(SHAPE(4096, 1), SHAPE(1, 4096))},
    {"add_transposed", "add", plain_add_transposed, SHAPES(SQUARE, SQUARE), .transposed = true},
    {"add_nchw_bias", "add", plain_add_bias, SHAPES(SHAPE(64, 512, 7, 7), SHAPE(1, 512, 1, 1))},
    {"add_rank6", "add", plain_add_rank6,
     SHAPES(SHAPE(12, 1, 12, 1, 12, 1), SHAPE(1, 12, 1, 12, 1, 12))},
    {"add_f16", "add", plain_add_row_f16, SHAPES(SQUARE, SHAPE(4096)), .dtypes = {RW_F16, RW_F16}},
    {"normalize_rgb", "normalize", plain_normalize,
     SHAPES(SHAPE(1080, 1920, 3), SHAPE(3), SHAPE(3)), .dtypes = {RW_U8}},
    {"exp", "exp", plain_exp, SHAPES(SHAPE(512, 512))},
    {"bias_gelu", "bias_gelu", plain_bias_gelu, SHAPES(SHAPE(1024, 4096), SHAPE(4096))},
    {"sum_all", "sum", plain_sum_rows, SHAPES(SQUARE), AXES(0, 1)},
    {"sum_rows", "sum", plain_sum_rows, SHAPES(SQUARE), AXES(1)},
    {"sum_cols", "sum", plain_sum_columns, SHAPES(SQUARE), AXES(0)},
    {"mean_cols", "mean", plain_mean_columns, SHAPES(SQUARE), AXES(0)},
    {"sum_short_rows", "sum", plain_sum_rows, SHAPES(SHAPE(1 << 21, 3)), AXES(1)},
    {"sum_narrow_cols", "sum", plain_sum_columns, SHAPES(SHAPE(1 << 21, 3)), AXES(0)},
    {"var_nchw", "var", plain_var_channels, SHAPES(SHAPE(64, 256, 14, 14)), AXES(0, 2, 3)},
    {"argmax_cols", "argmax", plain_argmax_columns, SHAPES(SHAPE(2048, 2048)), AXES(0)},
    {"logsumexp_rows", "logsumexp", plain_logsumexp, SHAPES(SHAPE(4096, 1024)), AXES(1)},
    {"center_cols", "center", plain_center_columns, SHAPES(SHAPE(65536, 64)), AXES(0)},
    {"softmax_rows", "softmax", plain_softmax, SHAPES(SHAPE(4096, 1024)), AXES(1)},
    {"softmax_channels", "softmax", plain_softmax, SHAPES(SHAPE(8, 21, 128, 128)), AXES(1)},
    {"layer_norm", "layer_norm", plain_layer_norm,
     SHAPES(SHAPE(4096, 768), SHAPE(768), SHAPE(768)), AXES(1)},
    {"cumsum_rows", "cumulative_sum", plain_cumsum_rows, SHAPES(SHAPE(2048, 2048)), AXES(1)},
    {"topk_rows", "topk", plain_topk, SHAPES(SHAPE(1024, 4096)), AXES(1), .param = 10},
    {"median_rows", "median", plain_median, SHAPES(SHAPE(1024, 2048)), AXES(1)},
    {"gauss_batched", "gauss_sum", plain_gauss_sum,
     SHAPES(SHAPE(1, 2048, 1), SHAPE(1, 1, 2048), SHAPE(8, 1, 1)), AXES(2),
     PRODUCTS(8 << 22, 2 + EXP)},
    {"gauss_conv3d", "gauss_conv", plain_gauss_conv,
     SHAPES(POINTS(10000, 3), SHAPE(1, 10000, 1)), AXES(1), .param = 1,
     PRODUCTS(1e8, 3 + 2 + EXP2)},
    {"gauss_conv64d", "gauss_conv", plain_gauss_conv,
     SHAPES(POINTS(4000, 64), SHAPE(1, 4000, 1)), AXES(1), .param = 0.01,
     PRODUCTS(16e6, 64 + 2 + EXP2)},
    {"gauss_conv3d_dx", "gauss_conv_grad_x", plain_gauss_conv_grad_x,
     SHAPES(POINTS(10000, 3), SHAPE(1, 10000, 1), SHAPE(10000, 1, 1)), AXES(1), .param = 1,
     PRODUCTS(1e8, 2 * 3 + 2 + EXP2)},
    {"gauss_conv3d_dy", "gauss_conv_grad_y", plain_gauss_conv_grad_y,
     SHAPES(POINTS(10000, 3), SHAPE(1, 10000, 1), SHAPE(10000, 1, 1)), AXES(1), .param = 1,
     PRODUCTS(1e8, 2 * 3 + 2 + EXP2)},
    /* Some terms of these two are subnormal, and most are 0. */
    {"gauss_narrow", "gauss_conv", plain_gauss_conv,
     SHAPES(POINTS(4000, 3), SHAPE(1, 4000, 1)), AXES(1), .param = 16,
     PRODUCTS(16e6, 3 + 2 + EXP2)},
    {"gauss_narrow_dx", "gauss_conv_grad_x", plain_gauss_conv_grad_x,
     SHAPES(POINTS(4000, 3), SHAPE(1, 4000, 1), SHAPE(4000, 1, 1)), AXES(1), .param = 16,
     PRODUCTS(16e6, 2 * 3 + 2 + EXP2)},
    {"nearest3d", "nearest", plain_nearest, SHAPES(POINTS(10000, 3)), AXES(1), PRODUCTS(1e8, 3)},
    {"knn3d", "knn", plain_knn, SHAPES(POINTS(10000, 3)), AXES(1), .param = 10, PRODUCTS(1e8, 3)},
    {0},
};
/* clang-format on */
