/* exp, exp2 and expm1. Each splits off a whole power of two, 2^n, and leaves a small r. */

/* Every result is 0 once n is down to 1 - DEPTH. It is even, so that a tie gives an even n. */
#define DEPTH BY_WIDTH(152, 1078)

/* Adding this rounds to a whole n, and leaves n + DEPTH in the low bits. */
RW_INLINE REAL F(rounder)(void)
{
    return K(1.5 * WHOLE + DEPTH);
}

/* a * 2^n, where `biased` is n plus the rounder. */
RW_INLINE REAL F(times_power)(REAL a, REAL biased)
{
#ifdef RW_HAS_SCALE
    return F(scale)(a, biased - F(rounder)(), K(2 - DEPTH));
#else
    /* Two factors reach subnormals and infinity with one rounding. Each has half of n + DEPTH in
     * its exponent's field. The second is then 0 where the result is, which is several times as
     * fast as a product that underflows. */
    const BITS half = (BITS)biased << (FRACTION_BITS - 1), field = (BITS)K(INFINITY);
    const BITS rest = half + (((BITS){0} + 2 * (2 * BIAS - DEPTH) + 1) << (FRACTION_BITS - 1));
    return a * (REAL)(rest & field) * (REAL)(half & field);
#endif
}

/* A NaN stays. */
RW_INLINE REAL F(confine)(REAL x, ELEMENT lowest, ELEMENT highest)
{
    return F(lesser)(K(highest), F(greater)(K(lowest), x));
}

RW_INLINE REAL F(less_ln2_times)(REAL x, REAL n)
{
    return F(mad)(n, K(-LN2_LOW), F(mad)(n, K(-LN2_HIGH), x));
}

/* r = x - n ln 2. */
RW_INLINE REAL F(reduce_by_ln2)(REAL x, REAL *biased)
{
    *biased = F(mad)(x, K(LOG2_E), F(rounder)());
    return F(less_ln2_times)(x, *biased - F(rounder)());
}

RW_INLINE REAL F(exp)(REAL x)
{
#ifdef RW_HAS_SCALE
    /* Here n counts in sixteenths, and a table has the power of its fraction. */
    x = F(lesser)(K(BY_WIDTH(89, 710)), x);
    const REAL rounder = K(1.5 * WHOLE / 16), biased = F(mad)(x, K(LOG2_E), rounder);
    const REAL n = biased - rounder, r = F(less_ln2_times)(x, n);
    const REAL power = F(look_up)(F(sixteenths), (BITS)biased);
    return F(scale)(F(mad)(power * r, POLYNOMIAL(exp_fine, r), power), n, K(2 - DEPTH));
#else
    REAL biased;
    const REAL r =
        F(reduce_by_ln2)(F(confine)(x, BY_WIDTH(-105, -747), BY_WIDTH(89, 710)), &biased);
    return F(times_power)(POLYNOMIAL(exp, r), biased);
#endif
}

/* exp(x) / 2 for x >= 0, which overflows later than exp does. */
RW_INLINE REAL F(half_exp)(REAL x)
{
    REAL biased;
    const REAL r = F(reduce_by_ln2)(F(lesser)(K(BY_WIDTH(90, 711)), x), &biased);
    return F(times_power)(POLYNOMIAL(exp, r), biased - 1);
}

/* r = x - n is exact, so this takes fewer operations than exp. */
RW_INLINE REAL F(exp2)(REAL x)
{
#ifdef RW_HAS_SCALE
    const REAL r = F(fraction)(x);
    return F(scale)(POLYNOMIAL(exp2, r), x - r, K(2 - DEPTH));
#else
    x = F(confine)(x, -DEPTH, BIAS + 1);
    const REAL biased = x + F(rounder)();
    return F(times_power)(POLYNOMIAL(exp2, x - (biased - F(rounder)())), biased);
#endif
}

/* 2^n expm1(r) + (2^n - 1), with both terms halved so that 2^n cannot overflow. */
RW_INLINE REAL F(expm1)(REAL x)
{
    REAL biased;
    const REAL r = F(reduce_by_ln2)(F(confine)(x, -FRACTION_BITS, BY_WIDTH(89, 710)), &biased);
    const REAL small = F(mad)(r * r, F(horner)(F(exp_terms), TERMS(F(exp_terms)) - 2, r), r);
    const REAL half = F(times_power)(K(0.5), biased);
    return IF(lt, F(abs)(x), K(0.25 / WHOLE), x, 2 * F(mad)(half, small, half - K(0.5)));
}

#undef DEPTH
