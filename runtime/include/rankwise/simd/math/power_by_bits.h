/* exp and exp2, for a target that builds 2^n from its bits. */

/* Two factors reach subnormals and infinity with one rounding. Each has half of n + DEPTH in its
 * exponent's field. The second is then 0 where the result is, which is several times as fast as a
 * product that underflows. */
RW_INLINE REAL F(times_power)(REAL a, REAL biased)
{
    const BITS half = (BITS)biased << (FRACTION_BITS - 1), field = (BITS)K(INFINITY);
    const BITS rest = half + (((BITS){0} + 2 * (2 * BIAS - DEPTH) + 1) << (FRACTION_BITS - 1));
    return a * (REAL)(rest & field) * (REAL)(half & field);
}

RW_INLINE REAL F(exp)(REAL x)
{
    REAL biased;
    const REAL r = F(reduce_by_ln2)(F(confine_for_exp)(x), &biased);
    return F(times_power)(POLYNOMIAL(exp, r), biased);
}

/* r = x - n is exact, so this takes fewer operations than exp. */
RW_INLINE REAL F(exp2)(REAL x)
{
    x = F(confine)(x, -DEPTH, BIAS + 1);
    const REAL biased = x + F(rounder)();
    return F(times_power)(POLYNOMIAL(exp2, x - (biased - F(rounder)())), biased);
}

RW_INLINE REAL F(mad_exp)(REAL x, REAL weight, REAL sum)
{
    return F(add_weighted)(F(exp)(x), weight, sum);
}

RW_INLINE REAL F(mad_exp2)(REAL x, REAL weight, REAL sum)
{
    return F(add_weighted)(F(exp2)(x), weight, sum);
}
