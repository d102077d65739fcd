/* erf and erfc. */

/* exp(-x^2) is 2^n (1 + the result). An exponential magnifies the rounding of its argument, so x is
 * cut to half of its bits, whose square is exact, and the rest joins the reduced argument. */
RW_INLINE REAL F(split_gaussian)(REAL x, REAL *biased)
{
    const REAL high = F(keep_digits)(x, (FRACTION_BITS + 1) / 2);
    *biased = F(mad)(x * x, K(-LOG2_E), F(rounder)());
    const REAL n = *biased - F(rounder)();
    const REAL low = F(mad)(n, K(-LN2_LOW), (high - x) * (high + x));
    return F(small_expm1)(F(mad)(n, K(-LN2_HIGH), -high * high) + low);
}

/* For x >= 0 it is exp(-x^2) (1 + excess) / (1 + 2 x), and the excess is below 0.3. */
RW_INLINE REAL F(erfc_of_size)(REAL x)
{
    REAL biased;
    x = F(lesser)(K(BY_WIDTH(RW_ERFC_FAR_F32, RW_ERFC_FAR_F64)), x);
    const REAL growth = F(split_gaussian)(x, &biased);
    const REAL share = x / (x + RW_ERFC_MIDDLE);
    const REAL excess = share * POLYNOMIAL(erfc, share - K(0.5));
    const REAL both = F(mad)(growth, excess, growth) + excess;
    return F(times_power)((1 + both) / F(mad)(x, K(2), K(1)), biased);
}

RW_INLINE REAL F(erfc)(REAL x)
{
    const REAL tail = F(erfc_of_size)(F(abs)(x));
    return IF(lt, x, K(0), 2 - tail, tail);
}

/* Beside 1, an f32 needs few of the tail's digits, so a shorter polynomial gives it. */
RW_INLINE REAL F(erf)(REAL x)
{
    const REAL size = F(lesser)(K(BY_WIDTH(4, 6)), F(abs)(x));
    const REAL near = F(mad)(size, POLYNOMIAL(erf, size * size), size);
    const REAL tail = BY_WIDTH(F(exp2)(POLYNOMIAL(erf_tail, size - 1)), F(erfc_of_size)(size));
    return F(copysign)(IF(lt, size, K(1), near, 1 - tail), x);
}
