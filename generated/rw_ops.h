/* Written by rankwise-gen. Edit the spec, not this file. */
#ifndef RANKWISE_LIBRARY_rw
#define RANKWISE_LIBRARY_rw

#include <rankwise.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Every op of this library, then a null pointer. */
extern const rw_op *const rw_ops[];

/* a + b. Integers wrap; for bools it is `or`.
 * a: any; b: any -> out: any
 * From arithmetic.rw:2. */
rw_status rw_add(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* a - b. Integers wrap.
 * a: integers or floats; b: integers or floats -> out: integers or floats
 * From arithmetic.rw:9. */
rw_status rw_subtract(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                      const rw_tensor *in_b);

/* a * b. Integers wrap; for bools it is `and`.
 * a: any; b: any -> out: any
 * From arithmetic.rw:14. */
rw_status rw_multiply(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                      const rw_tensor *in_b);

/* a / b. Integers give f64.
 * a: any; b: any -> out: floats
 * From arithmetic.rw:19. */
rw_status rw_divide(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* The quotient, rounded toward minus infinity. An integer divided by 0 is 0.
 * a: integers or floats; b: integers or floats -> out: integers or floats
 * From arithmetic.rw:23. */
rw_status rw_floor_divide(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                          const rw_tensor *in_b);

/* What floor_divide leaves, with the sign of b. An integer modulo 0 is 0.
 * a: integers or floats; b: integers or floats -> out: integers or floats
 * From arithmetic.rw:30. */
rw_status rw_remainder(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                       const rw_tensor *in_b);

/* What a truncating division leaves, with the sign of a. An integer modulo 0 is 0.
 * a: integers or floats; b: integers or floats -> out: integers or floats
 * From arithmetic.rw:36. */
rw_status rw_fmod(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* a to the power b. An integer's negative power is 0, unless the integer is 1 or -1.
 * a: integers or floats; b: integers or floats -> out: integers or floats
 * From arithmetic.rw:41. */
rw_status rw_pow(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* -x. Integers wrap.
 * x: integers or floats -> out: integers or floats
 * From arithmetic.rw:47. */
rw_status rw_negative(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* x itself.
 * x: integers or floats -> out: integers or floats
 * From arithmetic.rw:52. */
rw_status rw_positive(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The magnitude. The lowest signed integer wraps to itself.
 * x: any -> out: any
 * From arithmetic.rw:56. */
rw_status rw_abs(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* -1, 0 or 1; NaN for NaN.
 * x: integers or floats -> out: integers or floats
 * From arithmetic.rw:61. */
rw_status rw_sign(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* x * x.
 * x: integers or floats -> out: integers or floats
 * From arithmetic.rw:67. */
rw_status rw_square(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* 1 / x. Integers are promoted to a float.
 * x: floats -> out: floats
 * From arithmetic.rw:71. */
rw_status rw_reciprocal(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The smaller value. NaN if either is; -0 is less than +0.
 * a: any; b: any -> out: any
 * From arithmetic.rw:75. */
rw_status rw_minimum(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* The larger value. NaN if either is; +0 is greater than -0.
 * a: any; b: any -> out: any
 * From arithmetic.rw:80. */
rw_status rw_maximum(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* The smaller value, passing over a NaN.
 * a: any; b: any -> out: any
 * From arithmetic.rw:85. */
rw_status rw_fmin(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* The larger value, passing over a NaN.
 * a: any; b: any -> out: any
 * From arithmetic.rw:90. */
rw_status rw_fmax(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* x, raised to min and then lowered to max.
 * x: any; min: any; max: any -> out: any
 * From arithmetic.rw:95. */
rw_status rw_clip(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, const rw_tensor *in_min,
                  const rw_tensor *in_max);

/* a where the condition holds, else b.
 * condition: bool; a: any; b: any -> out: any
 * From arithmetic.rw:100. */
rw_status rw_where(rw_context *ctx, rw_tensor *out, const rw_tensor *in_condition,
                   const rw_tensor *in_a, const rw_tensor *in_b);

/* The point at `weight` of the way from a to b.
 * a: floats; b: floats; weight: floats -> out: floats
 * From arithmetic.rw:104. */
rw_status rw_lerp(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b,
                  const rw_tensor *in_weight);

/* a == b. NaN equals nothing.
 * a: any; b: any -> out: bool
 * From comparison.rw:2. */
rw_status rw_equal(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* a != b.
 * a: any; b: any -> out: bool
 * From comparison.rw:7. */
rw_status rw_not_equal(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                       const rw_tensor *in_b);

/* a < b.
 * a: any; b: any -> out: bool
 * From comparison.rw:12. */
rw_status rw_less(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* a <= b.
 * a: any; b: any -> out: bool
 * From comparison.rw:16. */
rw_status rw_less_equal(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                        const rw_tensor *in_b);

/* a > b.
 * a: any; b: any -> out: bool
 * From comparison.rw:20. */
rw_status rw_greater(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* a >= b.
 * a: any; b: any -> out: bool
 * From comparison.rw:24. */
rw_status rw_greater_equal(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                           const rw_tensor *in_b);

/* Whether |a - b| <= atol + rtol * |b|. An infinity is close only to itself, and NaN to nothing.
 * a: floats; b: floats -> out: bool
 * The default for rtol is 1e-05.
 * The default for atol is 1e-08.
 * From comparison.rw:29. */
rw_status rw_isclose(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b,
                     double param_rtol, double param_atol);

/* Whether both are nonzero.
 * a: any; b: any -> out: bool
 * From comparison.rw:35. */
rw_status rw_logical_and(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                         const rw_tensor *in_b);

/* Whether either is nonzero.
 * a: any; b: any -> out: bool
 * From comparison.rw:40. */
rw_status rw_logical_or(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                        const rw_tensor *in_b);

/* Whether exactly one is nonzero.
 * a: any; b: any -> out: bool
 * From comparison.rw:44. */
rw_status rw_logical_xor(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                         const rw_tensor *in_b);

/* Whether x is zero.
 * x: any -> out: bool
 * From comparison.rw:49. */
rw_status rw_logical_not(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* a & b.
 * a: bool or integers; b: bool or integers -> out: bool or integers
 * From bits.rw:2. */
rw_status rw_bitwise_and(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                         const rw_tensor *in_b);

/* a | b.
 * a: bool or integers; b: bool or integers -> out: bool or integers
 * From bits.rw:6. */
rw_status rw_bitwise_or(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                        const rw_tensor *in_b);

/* a ^ b.
 * a: bool or integers; b: bool or integers -> out: bool or integers
 * From bits.rw:10. */
rw_status rw_bitwise_xor(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                         const rw_tensor *in_b);

/* ~x; for a bool, `not`.
 * x: bool or integers -> out: bool or integers
 * From bits.rw:14. */
rw_status rw_bitwise_invert(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* a << b. A count that is negative, or the width or more, gives 0.
 * a: integers; b: integers -> out: integers
 * From bits.rw:19. */
rw_status rw_bitwise_left_shift(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                                const rw_tensor *in_b);

/* a >> b, keeping the sign. A count that is negative, or the width or more, gives 0 or -1.
 * a: integers; b: integers -> out: integers
 * From bits.rw:24. */
rw_status rw_bitwise_right_shift(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                                 const rw_tensor *in_b);

/* The square root.
 * x: floats -> out: floats
 * From math.rw:2. */
rw_status rw_sqrt(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* e to the power x.
 * x: floats -> out: floats
 * From math.rw:6. */
rw_status rw_exp(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The natural logarithm.
 * x: floats -> out: floats
 * From math.rw:10. */
rw_status rw_log(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The hyperbolic tangent.
 * x: floats -> out: floats
 * From math.rw:14. */
rw_status rw_tanh(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* 1 / (1 + exp(-x)).
 * x: floats -> out: floats
 * From math.rw:18. */
rw_status rw_sigmoid(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* GELU in its tanh form: x / 2 * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3))).
 * x: floats -> out: floats
 * From math.rw:22. */
rw_status rw_gelu_tanh(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* gelu_tanh(x + bias).
 * x: floats; bias: floats -> out: floats
 * From math.rw:26. */
rw_status rw_bias_gelu(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                       const rw_tensor *in_bias);

/* The sum. Integers are summed in 64 bits.
 * x: any -> out: i64, u64 or floats, reduced
 * From reductions.rw:2. */
rw_status rw_sum(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The product. Integers are multiplied in 64 bits.
 * x: any -> out: i64, u64 or floats, reduced
 * From reductions.rw:10. */
rw_status rw_prod(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The mean. Integers give f64.
 * x: any -> out: floats, reduced
 * From reductions.rw:15. */
rw_status rw_mean(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The smallest value; NaN if any is.
 * x: any -> out: any, reduced
 * From reductions.rw:20. */
rw_status rw_min(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The largest value; NaN if any is.
 * x: any -> out: any, reduced
 * From reductions.rw:26. */
rw_status rw_max(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The row-major position of the first smallest value, or of the first NaN.
 * x: any -> out: i64, reduced
 * From reductions.rw:32. */
rw_status rw_argmin(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The row-major position of the first largest value, or of the first NaN.
 * x: any -> out: i64, reduced
 * From reductions.rw:37. */
rw_status rw_argmax(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* Whether any value is nonzero.
 * x: any -> out: bool, reduced
 * From reductions.rw:42. */
rw_status rw_any(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* Whether every value is nonzero.
 * x: any -> out: bool, reduced
 * From reductions.rw:47. */
rw_status rw_all(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The variance: squared deviations over count - correction. Integers give f64.
 * x: any -> out: floats, reduced
 * The default for correction is 0.0.
 * From reductions.rw:52. */
rw_status rw_var(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, double param_correction,
                 rw_axes axes);

/* The square root of the variance.
 * x: any -> out: floats, reduced
 * The default for correction is 0.0.
 * From reductions.rw:57. */
rw_status rw_std(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, double param_correction,
                 rw_axes axes);

/* log(sum(exp(x))), without overflow.
 * x: floats -> out: floats, reduced
 * From reductions.rw:61. */
rw_status rw_logsumexp(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* x less its mean along the axes. Integers give f64.
 * x: any -> out: floats
 * From fused.rw:2. */
rw_status rw_center(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* (x - mean) / std in f32, for pixels.
 * x: u8, u16 or f32; mean: f32; std: f32 -> out: f32
 * From fused.rw:6. */
rw_status rw_normalize(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                       const rw_tensor *in_mean, const rw_tensor *in_std);

/* Turns scores into probabilities along the axes.
 * x: floats -> out: floats
 * From fused.rw:10. */
rw_status rw_softmax(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* Scales x to zero mean and unit variance along the axes, then applies weight and bias.
 * x: floats; weight: floats; bias: floats -> out: floats
 * The default for eps is 1e-05.
 * From fused.rw:15. */
rw_status rw_layer_norm(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                        const rw_tensor *in_weight, const rw_tensor *in_bias, double param_eps,
                        rw_axes axes);

/* sum(exp(-p * (x - y)^2)). The pairs are never stored.
 * x: floats; y: floats; p: floats -> out: floats, reduced
 * From fused.rw:20. */
rw_status rw_gauss_sum(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                       const rw_tensor *in_y, const rw_tensor *in_p, rw_axes axes);

#ifdef __cplusplus
}
#endif

#endif
