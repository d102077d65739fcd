/* exp, exp2 and expm1. Each splits off a power of two, 2^n, and leaves a small r. */

/* Every result is 0 once n is down to 1 - DEPTH. It is even, so that a tie gives an even n. */
#define DEPTH BY_WIDTH(152, 1078)

/* Adding this rounds to a whole n, and leaves n + DEPTH in the low bits. */
RW_INLINE REAL F(rounder)(void)
{
    return K(1.5 * WHOLE + DEPTH);
}

/* A NaN stays. */
RW_INLINE REAL F(confine)(REAL x, ELEMENT lowest, ELEMENT highest)
{
    return F(lesser)(K(highest), F(greater)(K(lowest), x));
}

/* Beyond these, exp is 0 or infinite. */
RW_INLINE REAL F(confine_for_exp)(REAL x)
{
    return F(confine)(x, BY_WIDTH(-105, -747), BY_WIDTH(89, 710));
}

RW_INLINE REAL F(less_ln2_times)(REAL x, REAL n)
{
    return F(mad)(n, K(-LN2_LOW), F(mad)(n, K(-LN2_HIGH), x));
}

/* r = x - n ln 2. `biased` is n plus the rounder. */
RW_INLINE REAL F(reduce_by_ln2)(REAL x, REAL *biased)
{
    *biased = F(mad)(x, K(LOG2_E), F(rounder)());
    return F(less_ln2_times)(x, *biased - F(rounder)());
}

/* exp(r) - 1, for such an r. The last two terms of exp's polynomial are r and 1. */
RW_INLINE REAL F(small_expm1)(REAL r)
{
    return F(mad)(r * r, F(horner)(F(exp_terms), TERMS(F(exp_terms)) - 2, 1, r), r);
}

/* An unweighted sum has the constant weight 1. Some cores add in units of their own. */
RW_INLINE REAL F(add_weighted)(REAL term, REAL weight, REAL sum)
{
    return __builtin_constant_p(weight[0]) && weight[0] == 1 ? sum + term
                                                             : F(mad)(term, weight, sum);
}

/* Each of these defines the exponentials among the primitives, and times_power(a, biased) as a *
 * 2^n. */
#ifdef RW_HAS_SCALE
#include <rankwise/simd/math/power_by_scale.h>
#else
#include <rankwise/simd/math/power_by_bits.h>
#endif

/* exp(x) / 2 for x >= 0, which overflows later than exp does. */
RW_INLINE REAL F(half_exp)(REAL x)
{
    REAL biased;
    const REAL r = F(reduce_by_ln2)(F(lesser)(K(BY_WIDTH(90, 711)), x), &biased);
    return F(times_power)(POLYNOMIAL(exp, r), biased - 1);
}

/* 2^n expm1(r) + (2^n - 1), with both terms halved so that 2^n cannot overflow. */
RW_INLINE REAL F(expm1)(REAL x)
{
    REAL biased;
    const REAL r = F(reduce_by_ln2)(F(confine)(x, -FRACTION_BITS, BY_WIDTH(89, 710)), &biased);
    const REAL small = F(small_expm1)(r), half = F(times_power)(K(0.5), biased);
    return IF(lt, F(abs)(x), K(0.25 / WHOLE), x, 2 * F(mad)(half, small, half - K(0.5)));
}

#undef DEPTH
