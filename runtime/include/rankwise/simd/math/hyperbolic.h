/* Hyperbolic functions and their inverses. */

RW_OUTLINE REAL F(cosh)(REAL x)
{
    const REAL half = F(half_exp)(F(abs)(x));
    return half + K(0.25) / half;
}

RW_OUTLINE REAL F(sinh)(REAL x)
{
    const REAL size = F(abs)(x), square = x * x, half = F(half_exp)(size);
    const REAL near = F(mad)(size * square, POLYNOMIAL(sinh, square), size);
    return F(copysign)(IF(lt, size, K(1), near, half - K(0.25) / half), x);
}

#if FRACTION_BITS < 32
RW_INLINE REAL F(tanh)(REAL x)
{
    const REAL size = F(abs)(x), square = x * x;
    const REAL near = F(mad)(size * square, POLYNOMIAL(tanh, square), size);
    return F(copysign)(IF(lt, size, K(RW_TANH_NEAR), near, 1 - 2 / F(one_plus_exp)(size + size)),
                       x);
}
#else
RW_OUTLINE REAL F(tanh)(REAL x)
{
    const REAL grown = F(expm1)(2 * F(lesser)(K(20), F(abs)(x)));
    return F(copysign)(grown / (grown + 2), x);
}
#endif

/* log(1 + excess), where 1 + excess tends to 2 x. For a huge x the excess may have overflowed. */
RW_INLINE REAL F(area)(REAL x, REAL excess)
{
    const MASK huge = F(lt)(K(8 * WHOLE), x);
    return F(log1p)(F(select)(huge, x, excess)) + F(select)(huge, K(LN2_HIGH + LN2_LOW), K(0));
}

RW_OUTLINE REAL F(asinh)(REAL x)
{
    const REAL size = F(abs)(x), square = x * x;
    return F(copysign)(F(area)(size, size + square / (1 + F(sqrt)(1 + square))), x);
}

RW_OUTLINE REAL F(acosh)(REAL x)
{
    const REAL above = x - 1;
    return IF(lt, x, K(1), K(NAN),
              F(area)(x, above + F(sqrt)(F(mad)(above, above, above + above))));
}

RW_OUTLINE REAL F(atanh)(REAL x)
{
    const REAL size = F(abs)(x);
    return F(copysign)(K(0.5) * F(log1p)((size + size) / (1 - size)), x);
}
