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
 * a: integers, floats, c64 or c128; b: integers, floats, c64 or c128 -> out: integers, floats, c64 or c128
 * From arithmetic.rw:10. */
rw_status rw_subtract(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                      const rw_tensor *in_b);

/* a * b. Integers wrap; for bools it is `and`.
 * a: any; b: any -> out: any
 * From arithmetic.rw:15. */
rw_status rw_multiply(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                      const rw_tensor *in_b);

/* a / b. Integers give f64.
 * a: any; b: any -> out: floats, c64 or c128
 * From arithmetic.rw:24. */
rw_status rw_divide(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* The quotient, rounded toward minus infinity. An integer divided by 0 is 0.
 * a: integers or floats; b: integers or floats -> out: integers or floats
 * From arithmetic.rw:32. */
rw_status rw_floor_divide(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                          const rw_tensor *in_b);

/* What floor_divide leaves, with the sign of b. An integer modulo 0 is 0.
 * a: integers or floats; b: integers or floats -> out: integers or floats
 * From arithmetic.rw:39. */
rw_status rw_remainder(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                       const rw_tensor *in_b);

/* What a truncating division leaves, with the sign of a. An integer modulo 0 is 0.
 * a: integers or floats; b: integers or floats -> out: integers or floats
 * From arithmetic.rw:45. */
rw_status rw_fmod(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* a to the power b. An integer's negative power is 0, unless the integer is 1 or -1.
 * a: integers or floats; b: integers or floats -> out: integers or floats
 * From arithmetic.rw:50. */
rw_status rw_pow(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* -x. Integers wrap.
 * x: integers, floats, c64 or c128 -> out: integers, floats, c64 or c128
 * From arithmetic.rw:56. */
rw_status rw_negative(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* x itself.
 * x: integers, floats, c64 or c128 -> out: integers, floats, c64 or c128
 * From arithmetic.rw:61. */
rw_status rw_positive(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The magnitude. The lowest signed integer wraps to itself.
 * x: any -> out: real
 * From arithmetic.rw:65. */
rw_status rw_abs(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* -1, 0 or 1; NaN for NaN.
 * x: integers or floats -> out: integers or floats
 * From arithmetic.rw:71. */
rw_status rw_sign(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* x * x.
 * x: integers, floats, c64 or c128 -> out: integers, floats, c64 or c128
 * From arithmetic.rw:77. */
rw_status rw_square(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* 1 / x. Integers are promoted to a float.
 * x: floats, c64 or c128 -> out: floats, c64 or c128
 * From arithmetic.rw:81. */
rw_status rw_reciprocal(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The smaller value. NaN if either is; -0 is less than +0.
 * a: real; b: real -> out: real
 * From arithmetic.rw:85. */
rw_status rw_minimum(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* The larger value. NaN if either is; +0 is greater than -0.
 * a: real; b: real -> out: real
 * From arithmetic.rw:90. */
rw_status rw_maximum(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* The smaller value, passing over a NaN.
 * a: real; b: real -> out: real
 * From arithmetic.rw:95. */
rw_status rw_fmin(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* The larger value, passing over a NaN.
 * a: real; b: real -> out: real
 * From arithmetic.rw:100. */
rw_status rw_fmax(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* x, raised to min and then lowered to max.
 * x: real; min: real; max: real -> out: real
 * From arithmetic.rw:105. */
rw_status rw_clip(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, const rw_tensor *in_min,
                  const rw_tensor *in_max);

/* a where the condition holds, else b.
 * condition: bool; a: any; b: any -> out: any
 * From arithmetic.rw:110. */
rw_status rw_where(rw_context *ctx, rw_tensor *out, const rw_tensor *in_condition,
                   const rw_tensor *in_a, const rw_tensor *in_b);

/* The point at `weight` of the way from a to b.
 * a: floats; b: floats; weight: floats -> out: floats
 * From arithmetic.rw:114. */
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
 * a: real; b: real -> out: bool
 * From comparison.rw:12. */
rw_status rw_less(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* a <= b.
 * a: real; b: real -> out: bool
 * From comparison.rw:16. */
rw_status rw_less_equal(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                        const rw_tensor *in_b);

/* a > b.
 * a: real; b: real -> out: bool
 * From comparison.rw:20. */
rw_status rw_greater(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* a >= b.
 * a: real; b: real -> out: bool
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
 * a: real; b: real -> out: bool
 * From comparison.rw:35. */
rw_status rw_logical_and(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                         const rw_tensor *in_b);

/* Whether either is nonzero.
 * a: real; b: real -> out: bool
 * From comparison.rw:40. */
rw_status rw_logical_or(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                        const rw_tensor *in_b);

/* Whether exactly one is nonzero.
 * a: real; b: real -> out: bool
 * From comparison.rw:44. */
rw_status rw_logical_xor(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                         const rw_tensor *in_b);

/* Whether x is zero.
 * x: real -> out: bool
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

/* The least whole number that is not below x.
 * x: integers or floats -> out: integers or floats
 * From rounding.rw:2. */
rw_status rw_ceil(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The greatest whole number that is not above x.
 * x: integers or floats -> out: integers or floats
 * From rounding.rw:7. */
rw_status rw_floor(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The nearest whole number; ties go to the even one.
 * x: integers or floats -> out: integers or floats
 * From rounding.rw:12. */
rw_status rw_round(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* x without its fraction.
 * x: integers or floats -> out: integers or floats
 * From rounding.rw:17. */
rw_status rw_trunc(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The size of a with the sign of b.
 * a: floats; b: floats -> out: floats
 * From rounding.rw:22. */
rw_status rw_copysign(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                      const rw_tensor *in_b);

/* The next float after a, toward b.
 * a: floats; b: floats -> out: floats
 * From rounding.rw:26. */
rw_status rw_nextafter(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                       const rw_tensor *in_b);

/* Whether the sign bit is set, as it is for -0.
 * x: integers or floats -> out: bool
 * From rounding.rw:43. */
rw_status rw_signbit(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* Whether x is neither infinite nor NaN.
 * x: integers, floats, c64 or c128 -> out: bool
 * From rounding.rw:48. */
rw_status rw_isfinite(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* Whether x is infinite.
 * x: integers, floats, c64 or c128 -> out: bool
 * From rounding.rw:53. */
rw_status rw_isinf(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* Whether x is NaN.
 * x: integers, floats, c64 or c128 -> out: bool
 * From rounding.rw:58. */
rw_status rw_isnan(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The real part. A real number is its own.
 * x: any -> out: real
 * From complex.rw:2. */
rw_status rw_real(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The imaginary part; 0 for a real number.
 * x: any -> out: real
 * From complex.rw:7. */
rw_status rw_imag(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The complex conjugate. A real number is its own.
 * x: any -> out: any
 * From complex.rw:12. */
rw_status rw_conj(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The angle from the positive real axis, from -pi to pi.
 * x: floats, c64 or c128 -> out: floats
 * From complex.rw:17. */
rw_status rw_angle(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The square root.
 * x: floats, c64 or c128 -> out: floats, c64 or c128
 * From math.rw:2. */
rw_status rw_sqrt(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* 1 / sqrt(x).
 * x: floats -> out: floats
 * From math.rw:7. */
rw_status rw_rsqrt(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The cube root.
 * x: floats -> out: floats
 * From math.rw:11. */
rw_status rw_cbrt(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* sqrt(a^2 + b^2), without overflow or underflow.
 * a: floats; b: floats -> out: floats
 * From math.rw:15. */
rw_status rw_hypot(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b);

/* e to the power x.
 * x: floats, c64 or c128 -> out: floats, c64 or c128
 * From math.rw:19. */
rw_status rw_exp(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* 2 to the power x.
 * x: floats -> out: floats
 * From math.rw:24. */
rw_status rw_exp2(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* exp(x) - 1, accurate near 0.
 * x: floats -> out: floats
 * From math.rw:28. */
rw_status rw_expm1(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The natural logarithm.
 * x: floats, c64 or c128 -> out: floats, c64 or c128
 * From math.rw:32. */
rw_status rw_log(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The logarithm to base 2.
 * x: floats -> out: floats
 * From math.rw:37. */
rw_status rw_log2(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The logarithm to base 10.
 * x: floats -> out: floats
 * From math.rw:41. */
rw_status rw_log10(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* log(1 + x), accurate near 0.
 * x: floats -> out: floats
 * From math.rw:45. */
rw_status rw_log1p(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* log(exp(a) + exp(b)), without overflow.
 * a: floats; b: floats -> out: floats
 * From math.rw:49. */
rw_status rw_logaddexp(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                       const rw_tensor *in_b);

/* The error function.
 * x: floats -> out: floats
 * From math.rw:53. */
rw_status rw_erf(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* 1 - erf(x), accurate for large x.
 * x: floats -> out: floats
 * From math.rw:57. */
rw_status rw_erfc(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The sine, of radians.
 * x: floats -> out: floats
 * From trigonometry.rw:2. */
rw_status rw_sin(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The cosine, of radians.
 * x: floats -> out: floats
 * From trigonometry.rw:6. */
rw_status rw_cos(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The tangent, of radians.
 * x: floats -> out: floats
 * From trigonometry.rw:10. */
rw_status rw_tan(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The inverse sine, from -pi / 2 to pi / 2.
 * x: floats -> out: floats
 * From trigonometry.rw:14. */
rw_status rw_asin(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The inverse cosine, from 0 to pi.
 * x: floats -> out: floats
 * From trigonometry.rw:18. */
rw_status rw_acos(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The inverse tangent, from -pi / 2 to pi / 2.
 * x: floats -> out: floats
 * From trigonometry.rw:22. */
rw_status rw_atan(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The angle of the point (x, y), from -pi to pi.
 * y: floats; x: floats -> out: floats
 * From trigonometry.rw:26. */
rw_status rw_atan2(rw_context *ctx, rw_tensor *out, const rw_tensor *in_y, const rw_tensor *in_x);

/* The hyperbolic sine.
 * x: floats -> out: floats
 * From trigonometry.rw:30. */
rw_status rw_sinh(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The hyperbolic cosine.
 * x: floats -> out: floats
 * From trigonometry.rw:34. */
rw_status rw_cosh(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The hyperbolic tangent.
 * x: floats -> out: floats
 * From trigonometry.rw:38. */
rw_status rw_tanh(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The inverse hyperbolic sine.
 * x: floats -> out: floats
 * From trigonometry.rw:44. */
rw_status rw_asinh(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The inverse hyperbolic cosine.
 * x: floats -> out: floats
 * From trigonometry.rw:48. */
rw_status rw_acosh(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* The inverse hyperbolic tangent.
 * x: floats -> out: floats
 * From trigonometry.rw:52. */
rw_status rw_atanh(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* maximum(x, 0).
 * x: integers or floats -> out: integers or floats
 * From activations.rw:4. */
rw_status rw_relu(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* x, or alpha * x below 0.
 * x: floats -> out: floats
 * The default for alpha is 0.01.
 * From activations.rw:9. */
rw_status rw_leaky_relu(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, double param_alpha);

/* x, or slope * x below 0.
 * x: integers or floats; slope: integers or floats -> out: integers or floats
 * From activations.rw:13. */
rw_status rw_prelu(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                   const rw_tensor *in_slope);

/* x, or alpha * (exp(x) - 1) below 0.
 * x: floats -> out: floats
 * The default for alpha is 1.0.
 * From activations.rw:17. */
rw_status rw_elu(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, double param_alpha);

/* 1.0507 * elu(x, 1.6733), which keeps the mean and the variance of unit normal values.
 * x: floats -> out: floats
 * From activations.rw:21. */
rw_status rw_selu(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* x, or alpha * (exp(x / alpha) - 1) below 0.
 * x: floats -> out: floats
 * The default for alpha is 1.0.
 * From activations.rw:25. */
rw_status rw_celu(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, double param_alpha);

/* 1 / (1 + exp(-x)).
 * x: floats -> out: floats
 * From activations.rw:30. */
rw_status rw_sigmoid(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* clip(alpha * x + beta, 0, 1).
 * x: floats -> out: floats
 * The default for alpha is 0.2.
 * The default for beta is 0.5.
 * From activations.rw:34. */
rw_status rw_hard_sigmoid(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                          double param_alpha, double param_beta);

/* x * clip(x / 6 + 1 / 2, 0, 1).
 * x: floats -> out: floats
 * From activations.rw:39. */
rw_status rw_hard_swish(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* log(1 + exp(x)), without overflow.
 * x: floats -> out: floats
 * From activations.rw:43. */
rw_status rw_softplus(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* x / (1 + abs(x)).
 * x: floats -> out: floats
 * From activations.rw:47. */
rw_status rw_softsign(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* x * sigmoid(x), also called swish.
 * x: floats -> out: floats
 * From activations.rw:51. */
rw_status rw_silu(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* x * tanh(softplus(x)).
 * x: floats -> out: floats
 * From activations.rw:55. */
rw_status rw_mish(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* x times the share of unit normal values that lie below it.
 * x: floats -> out: floats
 * From activations.rw:59. */
rw_status rw_gelu(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* GELU in its tanh form: x / 2 * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3))).
 * x: floats -> out: floats
 * From activations.rw:63. */
rw_status rw_gelu_tanh(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

/* gelu_tanh(x + bias).
 * x: floats; bias: floats -> out: floats
 * From activations.rw:69. */
rw_status rw_bias_gelu(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                       const rw_tensor *in_bias);

/* silu(gate) * x.
 * gate: floats; x: floats -> out: floats
 * From activations.rw:73. */
rw_status rw_swiglu(rw_context *ctx, rw_tensor *out, const rw_tensor *in_gate,
                    const rw_tensor *in_x);

/* The sum. Integers are summed in 64 bits.
 * x: any -> out: i64, u64, floats, c64 or c128, reduced
 * From reductions.rw:2. */
rw_status rw_sum(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The product. Integers are multiplied in 64 bits.
 * x: any -> out: i64, u64, floats, c64 or c128, reduced
 * From reductions.rw:13. */
rw_status rw_prod(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The smallest value; NaN if any is.
 * x: real -> out: real, reduced
 * From reductions.rw:18. */
rw_status rw_min(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The largest value; NaN if any is.
 * x: real -> out: real, reduced
 * From reductions.rw:24. */
rw_status rw_max(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The row-major position of the first smallest value, or of the first NaN.
 * x: real -> out: i64, reduced
 * From reductions.rw:30. */
rw_status rw_argmin(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The row-major position of the first largest value, or of the first NaN.
 * x: real -> out: i64, reduced
 * From reductions.rw:35. */
rw_status rw_argmax(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* min and max, in one pass.
 * x: real -> min: real, reduced; max: real, reduced
 * From reductions.rw:40. */
rw_status rw_aminmax(rw_context *ctx, rw_tensor *out_min, rw_tensor *out_max,
                     const rw_tensor *in_x, rw_axes axes);

/* min and argmin, in one pass.
 * x: real -> min: real, reduced; index: i64, reduced
 * From reductions.rw:44. */
rw_status rw_min_with_index(rw_context *ctx, rw_tensor *out_min, rw_tensor *out_index,
                            const rw_tensor *in_x, rw_axes axes);

/* max and argmax, in one pass.
 * x: real -> max: real, reduced; index: i64, reduced
 * From reductions.rw:48. */
rw_status rw_max_with_index(rw_context *ctx, rw_tensor *out_max, rw_tensor *out_index,
                            const rw_tensor *in_x, rw_axes axes);

/* Whether any value is nonzero.
 * x: real -> out: bool, reduced
 * From reductions.rw:52. */
rw_status rw_any(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* Whether every value is nonzero.
 * x: real -> out: bool, reduced
 * From reductions.rw:57. */
rw_status rw_all(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* How many values are nonzero.
 * x: real -> out: i64, reduced
 * From reductions.rw:62. */
rw_status rw_count_nonzero(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* log(sum(exp(x))), without overflow.
 * x: floats -> out: floats, reduced
 * From reductions.rw:67. */
rw_status rw_logsumexp(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The sum of the values that are not NaN.
 * x: real -> out: i64, u64 or floats, reduced
 * From reductions.rw:74. */
rw_status rw_nansum(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The smallest value that is not NaN; NaN if there is none.
 * x: real -> out: real, reduced
 * From reductions.rw:78. */
rw_status rw_nanmin(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The largest value that is not NaN; NaN if there is none.
 * x: real -> out: real, reduced
 * From reductions.rw:82. */
rw_status rw_nanmax(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The mean. Integers give f64.
 * x: any -> out: floats, c64 or c128, reduced
 * From statistics.rw:5. */
rw_status rw_mean(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The mean of the values that are not NaN; NaN if there are none. Integers give f64.
 * x: i64, u64 or floats -> out: floats, reduced
 * From statistics.rw:12. */
rw_status rw_nanmean(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The variance: squared deviations over count - correction. Integers give f64.
 * x: real -> out: floats, reduced
 * The default for correction is 0.0.
 * From statistics.rw:16. */
rw_status rw_var(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, double param_correction,
                 rw_axes axes);

/* The square root of the variance.
 * x: real -> out: floats, reduced
 * The default for correction is 0.0.
 * From statistics.rw:21. */
rw_status rw_std(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, double param_correction,
                 rw_axes axes);

/* var and mean together.
 * x: i64, u64 or floats -> var: floats, reduced; mean: floats, reduced
 * The default for correction is 0.0.
 * From statistics.rw:25. */
rw_status rw_var_mean(rw_context *ctx, rw_tensor *out_var, rw_tensor *out_mean,
                      const rw_tensor *in_x, double param_correction, rw_axes axes);

/* std and mean together.
 * x: i64, u64 or floats -> std: floats, reduced; mean: floats, reduced
 * The default for correction is 0.0.
 * From statistics.rw:30. */
rw_status rw_std_mean(rw_context *ctx, rw_tensor *out_std, rw_tensor *out_mean,
                      const rw_tensor *in_x, double param_correction, rw_axes axes);

/* The sum of the squares. Integers are squared and summed in 64 bits.
 * x: integers or floats -> out: i64, u64 or floats, reduced
 * From norms.rw:2. */
rw_status rw_sum_square(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The sum of the absolute values. Integers give f64.
 * x: i64, u64 or floats -> out: floats, reduced
 * From norms.rw:6. */
rw_status rw_norm_l1(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* sqrt(sum_square(x)). It overflows if the sum of the squares does. Integers give f64.
 * x: i64, u64 or floats -> out: floats, reduced
 * From norms.rw:10. */
rw_status rw_norm_l2(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* max(abs(x)).
 * x: integers or floats -> out: integers or floats, reduced
 * From norms.rw:14. */
rw_status rw_max_abs(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The p-norm of a - b. p may be infinite, and 0 counts the values that differ.
 * a: floats; b: floats -> out: floats, reduced
 * The default for p is 2.0.
 * From norms.rw:18. */
rw_status rw_dist(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b,
                  double param_p, rw_axes axes);

/* The sum of conj(a) * b. Integers wrap.
 * a: any; b: any -> out: any, reduced
 * From norms.rw:26. */
rw_status rw_vecdot(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a, const rw_tensor *in_b,
                    rw_axes axes);

/* The middle value, or the mean of the middle two; NaN if any is. Integers give f64.
 * x: integers or floats -> out: floats, reduced
 * From order.rw:2. */
rw_status rw_median(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The median of the values that are not NaN; NaN if there are none.
 * x: integers or floats -> out: floats, reduced
 * From order.rw:10. */
rw_status rw_nanmedian(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The value that a share q of the others lie below, interpolated linearly. It is NaN if any value
 * is, or if q is not from 0 to 1.
 * x: integers or floats -> out: floats, reduced
 * From order.rw:15. */
rw_status rw_quantile(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, double param_q,
                      rw_axes axes);

/* The k largest values, largest first, and their row-major positions. NaN is the greatest, and
 * ties go to the earlier.
 * x: integers or floats -> values[k]: integers or floats, reduced; indices[k]: i64, reduced
 * From order.rw:22. */
rw_status rw_topk(rw_context *ctx, rw_tensor *out_values, rw_tensor *out_indices,
                  const rw_tensor *in_x, int64_t param_k, rw_axes axes);

/* The k smallest values, smallest first, and their row-major positions.
 * x: integers or floats -> values[k]: integers or floats, reduced; indices[k]: i64, reduced
 * From order.rw:28. */
rw_status rw_bottomk(rw_context *ctx, rw_tensor *out_values, rw_tensor *out_indices,
                     const rw_tensor *in_x, int64_t param_k, rw_axes axes);

/* The running sum along one axis. Integers are summed in 64 bits.
 * x: any -> out: i64, u64, floats, c64 or c128
 * From scans.rw:2. */
rw_status rw_cumulative_sum(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The running product along one axis. Integers are multiplied in 64 bits.
 * x: real -> out: i64, u64 or floats
 * From scans.rw:8. */
rw_status rw_cumulative_prod(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The largest value so far along one axis; NaN from the first NaN on.
 * x: real -> out: real
 * From scans.rw:12. */
rw_status rw_cumulative_max(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The smallest value so far along one axis; NaN from the first NaN on.
 * x: real -> out: real
 * From scans.rw:17. */
rw_status rw_cumulative_min(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* The running log(sum(exp(x))) along one axis, without overflow.
 * x: floats -> out: floats
 * From scans.rw:21. */
rw_status rw_cumulative_logsumexp(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                                  rw_axes axes);

/* x less its mean along the axes. Integers give f64.
 * x: real -> out: floats
 * From fused.rw:2. */
rw_status rw_center(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* x scaled to zero mean and unit variance along the axes.
 * x: floats -> out: floats
 * The default for eps is 1e-05.
 * From fused.rw:6. */
rw_status rw_standardize(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, double param_eps,
                         rw_axes axes);

/* (x - mean) / std in f32, for pixels.
 * x: u8, u16 or f32; mean: f32; std: f32 -> out: f32
 * From fused.rw:10. */
rw_status rw_normalize(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                       const rw_tensor *in_mean, const rw_tensor *in_std);

/* Turns scores into probabilities along the axes.
 * x: floats -> out: floats
 * From fused.rw:14. */
rw_status rw_softmax(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* log(softmax(x)), without underflow.
 * x: floats -> out: floats
 * From fused.rw:21. */
rw_status rw_log_softmax(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes axes);

/* Scales x to zero mean and unit variance along the axes, then applies weight and bias.
 * x: floats; weight: floats; bias: floats -> out: floats
 * The default for eps is 1e-05.
 * From fused.rw:25. */
rw_status rw_layer_norm(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                        const rw_tensor *in_weight, const rw_tensor *in_bias, double param_eps,
                        rw_axes axes);

/* Scales x to unit mean square along the axes, then applies weight.
 * x: floats; weight: floats -> out: floats
 * The default for eps is 1e-05.
 * From fused.rw:35. */
rw_status rw_rms_norm(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                      const rw_tensor *in_weight, double param_eps, rw_axes axes);

/* -log_softmax(logits) at the label's position; NaN for a label that is out of range.
 * logits: floats; label: i64, kept -> out: floats, reduced
 * From fused.rw:42. */
rw_status rw_cross_entropy(rw_context *ctx, rw_tensor *out, const rw_tensor *in_logits,
                           const rw_tensor *in_label, rw_axes axes);

/* sum(exp(-p * (x - y)^2)).
 * x: floats; y: floats; p: floats -> out: floats, reduced
 * From pairwise.rw:6. */
rw_status rw_gauss_sum(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                       const rw_tensor *in_y, const rw_tensor *in_p, rw_axes axes);

/* The sum of b, weighted by exp(-gamma * |x - y|^2).
 * x[d]: f32 or f64, kept; y[d]: f32 or f64; b[e]: f32 or f64 -> out[e]: f32 or f64, reduced
 * The default for gamma is 1.0.
 * From pairwise.rw:15. */
rw_status rw_gauss_conv(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                        const rw_tensor *in_y, const rw_tensor *in_b, double param_gamma,
                        rw_axes axes);

/* The sum of b, weighted by exp(-gamma * |x - y|).
 * x[d]: f32 or f64, kept; y[d]: f32 or f64; b[e]: f32 or f64 -> out[e]: f32 or f64, reduced
 * The default for gamma is 1.0.
 * From pairwise.rw:27. */
rw_status rw_laplace_conv(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                          const rw_tensor *in_y, const rw_tensor *in_b, double param_gamma,
                          rw_axes axes);

/* |x - y|^2.
 * x[d]: f32 or f64; y[d]: f32 or f64 -> out: f32 or f64
 * From pairwise.rw:33. */
rw_status rw_sqdist(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, const rw_tensor *in_y);

/* The row-major position of the first y that is nearest to x.
 * x[d]: f32 or f64, kept; y[d]: f32 or f64 -> out: i64, reduced
 * From pairwise.rw:38. */
rw_status rw_nearest(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, const rw_tensor *in_y,
                     rw_axes axes);

/* The squared distances of the k points y that are nearest to x, nearest first, and their positions.
 * x[d]: f32 or f64, kept; y[d]: f32 or f64 -> sqdists[k]: f32 or f64, reduced; indices[k]: i64, reduced
 * From pairwise.rw:42. */
rw_status rw_knn(rw_context *ctx, rw_tensor *out_sqdists, rw_tensor *out_indices,
                 const rw_tensor *in_x, const rw_tensor *in_y, int64_t param_k, rw_axes axes);

/* -eps * logsumexp(h - |x - y|^2 / (2 * eps)): one half-step of Sinkhorn's iteration.
 * x[d]: f32 or f64, kept; y[d]: f32 or f64; h: f32 or f64 -> out: f32 or f64, reduced
 * The default for eps is 1e-05.
 * From pairwise.rw:48. */
rw_status rw_softmin(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, const rw_tensor *in_y,
                     const rw_tensor *in_h, double param_eps, rw_axes axes);

/* The mean of v, weighted by softmax(scale * dot(q, k)).
 * q[d]: f32 or f64, kept; k[d]: f32 or f64; v[e]: f32 or f64 -> out[e]: f32 or f64, reduced
 * From pairwise.rw:58. */
rw_status rw_attention(rw_context *ctx, rw_tensor *out, const rw_tensor *in_q,
                       const rw_tensor *in_k, const rw_tensor *in_v, double param_scale,
                       rw_axes axes);

/* The gradient of multiply with respect to a.
 * a: f32 or f64; b: f32 or f64; grad_out: f32 or f64 -> out: f32 or f64
 * From arithmetic.rw:19. */
rw_status rw_multiply_grad_a(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                             const rw_tensor *in_b, const rw_tensor *in_grad_out);

/* The gradient of multiply with respect to b.
 * a: f32 or f64; b: f32 or f64; grad_out: f32 or f64 -> out: f32 or f64
 * From arithmetic.rw:19. */
rw_status rw_multiply_grad_b(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                             const rw_tensor *in_b, const rw_tensor *in_grad_out);

/* The gradient of divide with respect to a.
 * a: f32 or f64; b: f32 or f64; grad_out: f32 or f64 -> out: f32 or f64
 * From arithmetic.rw:27. */
rw_status rw_divide_grad_a(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                           const rw_tensor *in_b, const rw_tensor *in_grad_out);

/* The gradient of divide with respect to b.
 * a: f32 or f64; b: f32 or f64; grad_out: f32 or f64 -> out: f32 or f64
 * From arithmetic.rw:27. */
rw_status rw_divide_grad_b(rw_context *ctx, rw_tensor *out, const rw_tensor *in_a,
                           const rw_tensor *in_b, const rw_tensor *in_grad_out);

/* The gradient of tanh with respect to x.
 * x: f32 or f64; grad_out: f32 or f64 -> out: f32 or f64
 * From trigonometry.rw:40. */
rw_status rw_tanh_grad_x(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                         const rw_tensor *in_grad_out);

/* The gradient of gelu_tanh with respect to x.
 * x: f32 or f64; grad_out: f32 or f64 -> out: f32 or f64
 * From activations.rw:65. */
rw_status rw_gelu_tanh_grad_x(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                              const rw_tensor *in_grad_out);

/* The gradient of sum with respect to x.
 * x: f32 or f64; grad_out: f32 or f64, kept -> out: f32 or f64
 * From reductions.rw:8. */
rw_status rw_sum_grad_x(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                        const rw_tensor *in_grad_out, rw_axes axes);

/* The gradient of logsumexp with respect to x.
 * x: f32 or f64; grad_out: f32 or f64, kept -> out: f32 or f64
 * From reductions.rw:70. */
rw_status rw_logsumexp_grad_x(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                              const rw_tensor *in_grad_out, rw_axes axes);

/* The gradient of mean with respect to x.
 * x: f32 or f64; grad_out: f32 or f64, kept -> out: f32 or f64
 * From statistics.rw:8. */
rw_status rw_mean_grad_x(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                         const rw_tensor *in_grad_out, rw_axes axes);

/* The gradient of softmax with respect to x.
 * x: f32 or f64; grad_out: f32 or f64 -> out: f32 or f64
 * From fused.rw:17. */
rw_status rw_softmax_grad_x(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                            const rw_tensor *in_grad_out, rw_axes axes);

/* The gradient of layer_norm with respect to x.
 * x: f32 or f64; weight: f32 or f64; bias: f32 or f64; grad_out: f32 or f64 -> out: f32 or f64
 * The default for eps is 1e-05.
 * From fused.rw:28. */
rw_status rw_layer_norm_grad_x(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                               const rw_tensor *in_weight, const rw_tensor *in_bias,
                               const rw_tensor *in_grad_out, double param_eps, rw_axes axes);

/* The gradient of layer_norm with respect to weight.
 * x: f32 or f64; weight: f32 or f64; bias: f32 or f64; grad_out: f32 or f64 -> out: f32 or f64
 * The default for eps is 1e-05.
 * From fused.rw:28. */
rw_status rw_layer_norm_grad_weight(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                                    const rw_tensor *in_weight, const rw_tensor *in_bias,
                                    const rw_tensor *in_grad_out, double param_eps, rw_axes axes);

/* The gradient of layer_norm with respect to bias.
 * x: f32 or f64; weight: f32 or f64; bias: f32 or f64; grad_out: f32 or f64 -> out: f32 or f64
 * The default for eps is 1e-05.
 * From fused.rw:28. */
rw_status rw_layer_norm_grad_bias(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                                  const rw_tensor *in_weight, const rw_tensor *in_bias,
                                  const rw_tensor *in_grad_out, double param_eps, rw_axes axes);

/* The gradient of rms_norm with respect to x.
 * x: f32 or f64; weight: f32 or f64; grad_out: f32 or f64 -> out: f32 or f64
 * The default for eps is 1e-05.
 * From fused.rw:37. */
rw_status rw_rms_norm_grad_x(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                             const rw_tensor *in_weight, const rw_tensor *in_grad_out,
                             double param_eps, rw_axes axes);

/* The gradient of rms_norm with respect to weight.
 * x: f32 or f64; weight: f32 or f64; grad_out: f32 or f64 -> out: f32 or f64
 * The default for eps is 1e-05.
 * From fused.rw:37. */
rw_status rw_rms_norm_grad_weight(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                                  const rw_tensor *in_weight, const rw_tensor *in_grad_out,
                                  double param_eps, rw_axes axes);

/* The gradient of cross_entropy with respect to logits.
 * logits: f32 or f64; label: i64, kept; grad_out: f32 or f64, kept -> out: f32 or f64
 * From fused.rw:44. */
rw_status rw_cross_entropy_grad_logits(rw_context *ctx, rw_tensor *out, const rw_tensor *in_logits,
                                       const rw_tensor *in_label, const rw_tensor *in_grad_out,
                                       rw_axes axes);

/* The gradient of gauss_sum with respect to x.
 * x: f32 or f64; y: f32 or f64; p: f32 or f64; grad_out: f32 or f64, kept -> out: f32 or f64
 * From pairwise.rw:9. */
rw_status rw_gauss_sum_grad_x(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                              const rw_tensor *in_y, const rw_tensor *in_p,
                              const rw_tensor *in_grad_out, rw_axes axes);

/* The gradient of gauss_sum with respect to y.
 * x: f32 or f64; y: f32 or f64; p: f32 or f64; grad_out: f32 or f64, kept -> out: f32 or f64
 * From pairwise.rw:9. */
rw_status rw_gauss_sum_grad_y(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                              const rw_tensor *in_y, const rw_tensor *in_p,
                              const rw_tensor *in_grad_out, rw_axes axes);

/* The gradient of gauss_sum with respect to p.
 * x: f32 or f64; y: f32 or f64; p: f32 or f64; grad_out: f32 or f64, kept -> out: f32 or f64
 * From pairwise.rw:9. */
rw_status rw_gauss_sum_grad_p(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                              const rw_tensor *in_y, const rw_tensor *in_p,
                              const rw_tensor *in_grad_out, rw_axes axes);

/* The gradient of gauss_conv with respect to x.
 * x[d]: f32 or f64, kept; y[d]: f32 or f64; b[e]: f32 or f64; grad_out[e]: f32 or f64, kept -> out[d]: f32 or f64, reduced
 * The default for gamma is 1.0.
 * From pairwise.rw:21. */
rw_status rw_gauss_conv_grad_x(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                               const rw_tensor *in_y, const rw_tensor *in_b,
                               const rw_tensor *in_grad_out, double param_gamma, rw_axes axes);

/* The gradient of gauss_conv with respect to y.
 * x[d]: f32 or f64, kept; y[d]: f32 or f64; b[e]: f32 or f64; grad_out[e]: f32 or f64, kept -> out[d]: f32 or f64
 * The default for gamma is 1.0.
 * From pairwise.rw:21. */
rw_status rw_gauss_conv_grad_y(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                               const rw_tensor *in_y, const rw_tensor *in_b,
                               const rw_tensor *in_grad_out, double param_gamma, rw_axes axes);

/* The gradient of gauss_conv with respect to b.
 * x[d]: f32 or f64, kept; y[d]: f32 or f64; b[e]: f32 or f64; grad_out[e]: f32 or f64, kept -> out[e]: f32 or f64
 * The default for gamma is 1.0.
 * From pairwise.rw:21. */
rw_status rw_gauss_conv_grad_b(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                               const rw_tensor *in_y, const rw_tensor *in_b,
                               const rw_tensor *in_grad_out, double param_gamma, rw_axes axes);

/* The gradient of softmin with respect to x.
 * x[d]: f32 or f64, kept; y[d]: f32 or f64; h: f32 or f64; grad_out: f32 or f64, kept -> out[d]: f32 or f64, reduced
 * The default for eps is 1e-05.
 * From pairwise.rw:52. */
rw_status rw_softmin_grad_x(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                            const rw_tensor *in_y, const rw_tensor *in_h,
                            const rw_tensor *in_grad_out, double param_eps, rw_axes axes);

/* The gradient of softmin with respect to y.
 * x[d]: f32 or f64, kept; y[d]: f32 or f64; h: f32 or f64; grad_out: f32 or f64, kept -> out[d]: f32 or f64
 * The default for eps is 1e-05.
 * From pairwise.rw:52. */
rw_status rw_softmin_grad_y(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                            const rw_tensor *in_y, const rw_tensor *in_h,
                            const rw_tensor *in_grad_out, double param_eps, rw_axes axes);

/* The gradient of softmin with respect to h.
 * x[d]: f32 or f64, kept; y[d]: f32 or f64; h: f32 or f64; grad_out: f32 or f64, kept -> out: f32 or f64
 * The default for eps is 1e-05.
 * From pairwise.rw:52. */
rw_status rw_softmin_grad_h(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x,
                            const rw_tensor *in_y, const rw_tensor *in_h,
                            const rw_tensor *in_grad_out, double param_eps, rw_axes axes);

#ifdef __cplusplus
}
#endif

#endif
