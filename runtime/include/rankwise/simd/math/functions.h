/* The functions that f32 and f64 compute alike. Each header builds on the ones before it. */

/* The coefficients start at the highest power. The compiler scales them by the constant factor. */
RW_INLINE REAL F(horner)(const ELEMENT *coefficients, int count, ELEMENT factor, REAL x)
{
    REAL sum = K(factor * coefficients[0]);
    _Pragma("GCC unroll 24") for (int i = 1; i < count; i++) sum =
        F(mad)(sum, x, K(factor * coefficients[i]));
    return sum;
}

RW_INLINE bool F(any)(MASK among)
{
    return !M(all)(M(not )(among));
}

/* Rounds toward 0, to so many binary digits. */
RW_INLINE REAL F(keep_digits)(REAL x, int digits)
{
    return (REAL)((BITS)x & ~(BITS){0} << (FRACTION_BITS + 1 - digits));
}

/* -x where the sign bit of `by` is set. */
RW_INLINE REAL F(flip_sign)(REAL x, BITS by)
{
    return (REAL)((BITS)x ^ (by & (BITS)K(-0.0)));
}

/* clang-format off */
#include <rankwise/simd/math/exponential.h>
#include <rankwise/simd/math/logarithm.h>
#include <rankwise/simd/math/pow.h>
#include <rankwise/simd/math/hyperbolic.h>
#include <rankwise/simd/math/circular.h>
#include <rankwise/simd/math/algebraic.h>
#include <rankwise/simd/math/erf.h>
/* clang-format on */
