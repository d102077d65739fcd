/* Transcendental functions. Each lane's result depends on that lane alone. */
#ifndef RANKWISE_SIMD_MATH_H
#define RANKWISE_SIMD_MATH_H

#include <math.h>
#include <rankwise/simd/polynomials.h>

/* ln 2 in two parts. The first has few bits, so that its product with an exponent is exact. */
#define RW_LN2_HIGH_f32 0x1.62e4p-1F
#define RW_LN2_LOW_f32 0x1.7f7d1cp-20F
#define RW_LN2_HIGH_f64 0x1.62e42fefa3800p-1
#define RW_LN2_LOW_f64 0x1.ef35793c76730p-45

/* Horner's rule; the coefficients start at the highest power. */
#define RW_POLYNOMIAL(T, coefficients, x) \
    rw_horner_##T(coefficients, sizeof(coefficients) / sizeof(*(coefficients)), x)

/* Adding this rounds to a whole n, and leaves n plus twice the exponent's bias in the low bits. */
#define RW_ROUNDER(T, element, fraction_bits, bias) \
    rw_splat_##T((element)(3 * (INT64_C(1) << ((fraction_bits)-1)) + 2 * (bias)))

#ifdef RW_HAS_SCALE
#define RW_SCALE(T, bits, fraction_bits, a, n, biased) rw_scale_##T(a, n)
#else
/* `biased` is n plus the rounder. Two factors, each half of the power, reach subnormals and
 * infinity with one rounding. */
#define RW_SCALE(T, bits, fraction_bits, a, n, biased)              \
    ((a) * (rw_##T)((rw_u##bits)(biased) >> 1 << (fraction_bits)) * \
     (rw_##T)(((rw_u##bits)(biased) - ((rw_u##bits)(biased) >> 1)) << (fraction_bits)))
#endif

/* Beyond `lowest` and `highest`, exp is 0 and infinity. */
#define RW_DEFINE_EXP_AND_LOG(T, bits, element, fraction_bits, bias, lowest, highest)              \
    RW_INLINE rw_##T rw_horner_##T(const element *coefficients, int count, rw_##T x)               \
    {                                                                                              \
        rw_##T sum = rw_splat_##T(coefficients[0]);                                                \
        RW_UNROLL                                                                                  \
        for (int i = 1; i < count; i++)                                                            \
            sum = rw_mad_##T(sum, x, rw_splat_##T(coefficients[i]));                               \
        return sum;                                                                                \
    }                                                                                              \
                                                                                                   \
    /* exp(x) = 2^n exp(r), where r = x - n ln 2. */                                               \
    RW_INLINE rw_##T rw_exp_##T(rw_##T x)                                                          \
    {                                                                                              \
        const rw_##T rounder = RW_ROUNDER(T, element, fraction_bits, bias);                        \
        x = rw_lesser_##T(rw_splat_##T(highest), rw_greater_##T(rw_splat_##T(lowest), x));         \
        rw_##T biased = rw_mad_##T(x, rw_splat_##T((element)0x1.71547652b82fep0), rounder);        \
        rw_##T n = biased - rounder;                                                               \
        rw_##T r = rw_mad_##T(n, rw_splat_##T(-RW_LN2_HIGH_##T), x);                               \
        r = rw_mad_##T(n, rw_splat_##T(-RW_LN2_LOW_##T), r);                                       \
        return RW_SCALE(T, bits, fraction_bits, RW_POLYNOMIAL(T, rw_exp_terms_##T, r), n, biased); \
    }                                                                                              \
                                                                                                   \
    /* log(x) = n ln 2 + log(1 + f), where 1 + f is within a factor of sqrt 2 of 1. */             \
    RW_INLINE rw_##T rw_log_##T(rw_##T x)                                                          \
    {                                                                                              \
        const rw_##T zero = rw_splat_##T(0), one = rw_splat_##T(1),                                \
                     infinity = rw_splat_##T(INFINITY);                                            \
        const rw_##T whole = rw_splat_##T((element)(INT64_C(1) << (fraction_bits)));               \
        const rw_u##bits root_half = (rw_u##bits)rw_splat_##T((element)0x1.6a09e667f3bcdp-1);      \
        const rw_u##bits least_normal = rw_splat_u##bits(1) << (fraction_bits);                    \
        rw_m##bits subnormal = rw_lt_##T(x, (rw_##T)least_normal);                                 \
        rw_u##bits split =                                                                         \
            (rw_u##bits)rw_select_##T(subnormal, x * whole, x) + ((rw_u##bits)one - root_half);    \
        rw_##T f = (rw_##T)((split & (least_normal - 1)) + root_half) - one;                       \
        rw_##T n = (rw_##T)(split >> (fraction_bits) | (rw_u##bits)whole) -                        \
                   rw_select_##T(subnormal, whole + ((bias) + (fraction_bits)), whole + (bias));   \
        rw_##T small = rw_mad_##T(n, rw_splat_##T(RW_LN2_LOW_##T), rw_log1p_minus_x_##T(f));       \
        rw_##T y = rw_mad_##T(n, rw_splat_##T(RW_LN2_HIGH_##T), f + small);                        \
        y = rw_select_##T(rw_lt_##T(x, infinity), y, x);                                           \
        return rw_select_##T(rw_le_##T(x, zero),                                                   \
                             rw_select_##T(rw_eq_##T(x, zero), -infinity, rw_splat_##T(NAN)), y);  \
    }

RW_INLINE rw_f32 rw_log1p_minus_x_f32(rw_f32 f);
RW_INLINE rw_f64 rw_log1p_minus_x_f64(rw_f64 f);

RW_DEFINE_EXP_AND_LOG(f32, 32, float, 23, 127, -104.5F, 89)
RW_DEFINE_EXP_AND_LOG(f64, 64, double, 52, 1023, -746, 710)

/* 2^x = 2^n 2^r, where r = x - n is exact. So it takes fewer operations than exp. */
#ifdef RW_HAS_SCALE
#define RW_DEFINE_EXP2(T, bits, element, fraction_bits, bias)               \
    RW_INLINE rw_##T rw_exp2_##T(rw_##T x)                                  \
    {                                                                       \
        rw_##T r = rw_fraction_##T(x);                                      \
        return rw_scale_##T(RW_POLYNOMIAL(T, rw_exp2_terms_##T, r), x - r); \
    }
#else
#define RW_DEFINE_EXP2(T, bits, element, fraction_bits, bias)                                  \
    RW_INLINE rw_##T rw_exp2_##T(rw_##T x)                                                     \
    {                                                                                          \
        const rw_##T rounder = RW_ROUNDER(T, element, fraction_bits, bias);                    \
        x = rw_greater_##T(rw_splat_##T(-(bias) - (fraction_bits)-1), x);                      \
        x = rw_lesser_##T(rw_splat_##T((bias) + 1), x);                                        \
        rw_##T biased = x + rounder, n = biased - rounder;                                     \
        return RW_SCALE(T, bits, fraction_bits, RW_POLYNOMIAL(T, rw_exp2_terms_##T, x - n), n, \
                        biased);                                                               \
    }
#endif
RW_DEFINE_EXP2(f32, 32, float, 23, 127)
RW_DEFINE_EXP2(f64, 64, double, 52, 1023)

RW_INLINE rw_f32 rw_log1p_minus_x_f32(rw_f32 f)
{
    return f * f * RW_POLYNOMIAL(f32, rw_log_terms_f32, f);
}

/* A series in s = f / (2 + f) needs a third of the terms of one in f. */
RW_INLINE rw_f64 rw_log1p_minus_x_f64(rw_f64 f)
{
    rw_f64 s = f / (2 + f), square = s * s;
    return s * rw_mad_f64(square, RW_POLYNOMIAL(f64, rw_log_terms_f64, square), -f);
}

RW_INLINE rw_f32 rw_tanh_f32(rw_f32 x)
{
    rw_f32 size = rw_abs_f32(x), square = x * x;
    rw_f32 near = rw_mad_f32(size * square, RW_POLYNOMIAL(f32, rw_tanh_terms_f32, square), size);
    rw_f32 far = 1 - 2 / (rw_exp_f32(size + size) + 1);
    return rw_copysign_f32(rw_select_f32(rw_lt_f32(size, rw_splat_f32(RW_TANH_NEAR)), near, far),
                           x);
}

/* ---- The rest call libm, lane by lane ---- */

#define RW_DEFINE_LIBM_1(name, T, size, function) \
    RW_OUTLINE rw_##T rw_##name##_##T(rw_##T a)   \
    {                                             \
        for (int i = 0; i < RW_LANES(size); i++)  \
            a[i] = function(a[i]);                \
        return a;                                 \
    }
#define RW_DEFINE_LIBM_2(name, T, size, function)         \
    RW_OUTLINE rw_##T rw_##name##_##T(rw_##T a, rw_##T b) \
    {                                                     \
        for (int i = 0; i < RW_LANES(size); i++)          \
            a[i] = function(a[i], b[i]);                  \
        return a;                                         \
    }
#define RW_LIBM(arity, name) \
    RW_DEFINE_LIBM_##arity(name, f32, 4, name##f) RW_DEFINE_LIBM_##arity(name, f64, 8, name)

/* clang-format off */
RW_DEFINE_LIBM_1(tanh, f64, 8, tanh)
RW_LIBM(1, expm1) RW_LIBM(1, log2) RW_LIBM(1, log10) RW_LIBM(1, log1p)
RW_LIBM(1, sin) RW_LIBM(1, cos) RW_LIBM(1, tan) RW_LIBM(1, asin) RW_LIBM(1, acos) RW_LIBM(1, atan)
RW_LIBM(1, sinh) RW_LIBM(1, cosh) RW_LIBM(1, asinh) RW_LIBM(1, acosh) RW_LIBM(1, atanh)
RW_LIBM(1, cbrt) RW_LIBM(1, erf) RW_LIBM(1, erfc)
RW_LIBM(2, pow) RW_LIBM(2, fmod) RW_LIBM(2, atan2) RW_LIBM(2, hypot) RW_LIBM(2, nextafter)
/* clang-format on */

#endif
