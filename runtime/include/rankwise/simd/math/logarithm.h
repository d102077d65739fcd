/* Logarithms. Each splits x into 2^n (1 + f), where 1 + f is within a factor of sqrt 2 of 1. */

RW_INLINE REAL F(split_exponent)(REAL x, REAL *n)
{
#ifdef RW_HAS_EXPONENT
    const REAL m = F(significand)(x), exponent = F(exponent)(x);
    const MASK halved = F(le)(K(0x1.6a09e667f3bcdp0), m);
    *n = F(select)(halved, exponent + 1, exponent);
    return F(select)(halved, m * K(0.5), m) - 1;
#else
    const BITS root_half = (BITS)K(0x1.6a09e667f3bcdp-1);
    const BITS least_normal = ((BITS){0} + 1) << FRACTION_BITS;
    const MASK subnormal = F(lt)(x, (REAL)least_normal);
    const BITS split = (BITS)F(select)(subnormal, x * WHOLE, x) + ((BITS)K(1) - root_half);
    *n = (REAL)(split >> FRACTION_BITS | (BITS)K(WHOLE)) -
         F(select)(subnormal, K(WHOLE + BIAS + FRACTION_BITS), K(WHOLE + BIAS));
    return (REAL)((split & (least_normal - 1)) + root_half) - 1;
#endif
}

/* log(1 + f) - f. In f64, a series in s = f / (2 + f) needs a third of the terms of one in f. */
RW_INLINE REAL F(log_excess)(REAL f)
{
    if (BY_WIDTH(true, false))
        return f * f * POLYNOMIAL(log, f);
    const REAL s = f / (2 + f), square = s * s;
    return s * F(mad)(square, POLYNOMIAL(log, square), -f);
}

/* `usual` where x is positive and finite. */
RW_INLINE REAL F(logarithm_of)(REAL x, REAL usual)
{
    return IF(le, x, K(0), IF(eq, x, K(0), K(-INFINITY), K(NAN)), IF(lt, x, K(INFINITY), usual, x));
}

/* Likewise, if `usual` is a sum of multiples of x's own n and f. */
RW_INLINE REAL F(logarithm_of_split)(REAL x, REAL usual)
{
#ifdef RW_HAS_EXPONENT
    (void)x; /* n and f carry the special cases */
    return usual;
#else
    return F(logarithm_of)(x, usual);
#endif
}

RW_INLINE REAL F(log)(REAL x)
{
    REAL n;
    const REAL f = F(split_exponent)(x, &n);
    const REAL small = F(mad)(n, K(LN2_LOW), F(log_excess)(f));
    return F(logarithm_of_split)(x, F(mad)(n, K(LN2_HIGH), f + small));
}

/* The log of the rounded 1 + x, corrected to first order for what the rounding lost. */
RW_INLINE REAL F(log1p)(REAL x)
{
    REAL n;
    const REAL sum = 1 + x, f = F(split_exponent)(sum, &n);
    const REAL small = F(mad)(n, K(LN2_LOW), F(log_excess)(f) + (x - (sum - 1)) / sum);
    return IF(eq, sum, K(1), x, F(logarithm_of)(sum, F(mad)(n, K(LN2_HIGH), f + small)));
}

RW_INLINE REAL F(log2)(REAL x)
{
    REAL n;
    const REAL f = F(split_exponent)(x, &n);
    return F(logarithm_of_split)(x, n + F(mad)(f, K(LOG2_E), F(log_excess)(f) * K(LOG2_E)));
}

/* log10(2) is in two parts, as ln 2 is. */
RW_OUTLINE REAL F(log10)(REAL x)
{
    const REAL high = K(BY_WIDTH(0x1.3441p-2, 0x1.34413509f6p-2));
    const REAL low = K(BY_WIDTH(0x1.a84fbcp-21, 0x1.9fef311f12b36p-42));
    const REAL log10_e = K(0x1.bcb7b1526e50ep-2);
    REAL n;
    const REAL f = F(split_exponent)(x, &n);
    const REAL small = F(mad)(f, log10_e, F(mad)(n, low, F(log_excess)(f) * log10_e));
    return F(logarithm_of_split)(x, F(mad)(n, high, small));
}
