/* The standard ops of 0.1, by their C types. It is frozen: a changed type fails to compile. */
#include <rw_ops.h>

typedef rw_tensor *OUT;
typedef const rw_tensor *IN;

rw_status (*const ops_0[])(rw_context *, OUT, IN, IN) = {rw_add,
                                                         rw_subtract,
                                                         rw_multiply,
                                                         rw_divide,
                                                         rw_floor_divide,
                                                         rw_remainder,
                                                         rw_fmod,
                                                         rw_pow,
                                                         rw_minimum,
                                                         rw_maximum,
                                                         rw_fmin,
                                                         rw_fmax,
                                                         rw_equal,
                                                         rw_not_equal,
                                                         rw_less,
                                                         rw_less_equal,
                                                         rw_greater,
                                                         rw_greater_equal,
                                                         rw_logical_and,
                                                         rw_logical_or,
                                                         rw_logical_xor,
                                                         rw_bitwise_and,
                                                         rw_bitwise_or,
                                                         rw_bitwise_xor,
                                                         rw_bitwise_left_shift,
                                                         rw_bitwise_right_shift,
                                                         rw_copysign,
                                                         rw_nextafter,
                                                         rw_hypot,
                                                         rw_logaddexp,
                                                         rw_atan2,
                                                         rw_prelu,
                                                         rw_bias_gelu,
                                                         rw_swiglu,
                                                         rw_sqdist,
                                                         rw_tanh_grad_x,
                                                         rw_gelu_tanh_grad_x};
rw_status (*const ops_1[])(rw_context *, OUT, IN) = {
    rw_negative,       rw_positive, rw_abs,   rw_sign,  rw_square,   rw_reciprocal, rw_logical_not,
    rw_bitwise_invert, rw_ceil,     rw_floor, rw_round, rw_trunc,    rw_signbit,    rw_isfinite,
    rw_isinf,          rw_isnan,    rw_real,  rw_imag,  rw_conj,     rw_angle,      rw_sqrt,
    rw_rsqrt,          rw_cbrt,     rw_exp,   rw_exp2,  rw_expm1,    rw_log,        rw_log2,
    rw_log10,          rw_log1p,    rw_erf,   rw_erfc,  rw_sin,      rw_cos,        rw_tan,
    rw_asin,           rw_acos,     rw_atan,  rw_sinh,  rw_cosh,     rw_tanh,       rw_asinh,
    rw_acosh,          rw_atanh,    rw_relu,  rw_selu,  rw_sigmoid,  rw_hard_swish, rw_softplus,
    rw_softsign,       rw_silu,     rw_mish,  rw_gelu,  rw_gelu_tanh};
rw_status (*const ops_2[])(rw_context *, OUT, IN, IN,
                           IN) = {rw_clip,          rw_where,           rw_lerp,
                                  rw_normalize,     rw_multiply_grad_a, rw_multiply_grad_b,
                                  rw_divide_grad_a, rw_divide_grad_b};
rw_status (*const ops_3[])(rw_context *, OUT, IN, IN, double, double) = {rw_isclose};
rw_status (*const ops_4[])(rw_context *, OUT, IN, double) = {rw_leaky_relu, rw_elu, rw_celu};
rw_status (*const ops_5[])(rw_context *, OUT, IN, double, double) = {rw_hard_sigmoid};
rw_status (*const ops_6[])(rw_context *, OUT, IN, rw_axes) = {rw_sum,
                                                              rw_prod,
                                                              rw_min,
                                                              rw_max,
                                                              rw_argmin,
                                                              rw_argmax,
                                                              rw_any,
                                                              rw_all,
                                                              rw_count_nonzero,
                                                              rw_logsumexp,
                                                              rw_nansum,
                                                              rw_nanmin,
                                                              rw_nanmax,
                                                              rw_mean,
                                                              rw_nanmean,
                                                              rw_sum_square,
                                                              rw_norm_l1,
                                                              rw_norm_l2,
                                                              rw_max_abs,
                                                              rw_median,
                                                              rw_nanmedian,
                                                              rw_cumulative_sum,
                                                              rw_cumulative_prod,
                                                              rw_cumulative_max,
                                                              rw_cumulative_min,
                                                              rw_cumulative_logsumexp,
                                                              rw_center,
                                                              rw_softmax,
                                                              rw_log_softmax};
rw_status (*const ops_7[])(rw_context *, OUT, OUT, IN, rw_axes) = {rw_aminmax, rw_min_with_index,
                                                                   rw_max_with_index};
rw_status (*const ops_8[])(rw_context *, OUT, IN, double, rw_axes) = {rw_var, rw_std, rw_quantile,
                                                                      rw_standardize};
rw_status (*const ops_9[])(rw_context *, OUT, OUT, IN, double, rw_axes) = {rw_var_mean,
                                                                           rw_std_mean};
rw_status (*const ops_10[])(rw_context *, OUT, IN, IN, double, rw_axes) = {rw_dist, rw_rms_norm};
rw_status (*const ops_11[])(rw_context *, OUT, IN, IN, rw_axes) = {
    rw_vecdot,           rw_cross_entropy, rw_nearest,       rw_sum_grad_x,
    rw_logsumexp_grad_x, rw_mean_grad_x,   rw_softmax_grad_x};
rw_status (*const ops_12[])(rw_context *, OUT, OUT, IN, int64_t, rw_axes) = {rw_topk, rw_bottomk};
rw_status (*const ops_13[])(rw_context *, OUT, IN, IN, IN, double, rw_axes) = {
    rw_layer_norm, rw_gauss_conv,      rw_laplace_conv,        rw_softmin,
    rw_attention,  rw_rms_norm_grad_x, rw_rms_norm_grad_weight};
rw_status (*const ops_14[])(rw_context *, OUT, IN, IN, IN,
                            rw_axes) = {rw_gauss_sum, rw_cross_entropy_grad_logits};
rw_status (*const ops_15[])(rw_context *, OUT, OUT, IN, IN, int64_t, rw_axes) = {rw_knn};
rw_status (*const ops_16[])(rw_context *, OUT, IN, IN, IN, IN, double, rw_axes) = {
    rw_layer_norm_grad_x, rw_layer_norm_grad_weight, rw_layer_norm_grad_bias,
    rw_gauss_conv_grad_x, rw_gauss_conv_grad_y,      rw_gauss_conv_grad_b,
    rw_softmin_grad_x,    rw_softmin_grad_y,         rw_softmin_grad_h};
rw_status (*const ops_17[])(rw_context *, OUT, IN, IN, IN, IN, rw_axes) = {
    rw_gauss_sum_grad_x, rw_gauss_sum_grad_y, rw_gauss_sum_grad_p};
