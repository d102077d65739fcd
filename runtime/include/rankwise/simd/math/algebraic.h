/* cbrt, hypot, fmod and nextafter. */

/* A guess by logarithms, and one step of Newton's method. */
RW_OUTLINE REAL F(cbrt)(REAL x)
{
    const REAL size = F(abs)(x), guess = F(exp2)(F(log2)(size) * K(1.0 / 3));
    const REAL root = F(mad)(size / (guess * guess) - guess, K(1.0 / 3), guess);
    return IF(eq, x, x + x, x, F(copysign)(root, x)); /* zeros and infinities are their own */
}

/* Scaling by a power of two keeps the squares in range. */
RW_OUTLINE REAL F(hypot)(REAL a, REAL b)
{
    const ELEMENT far = BY_WIDTH(0x1p50F, 0x1p400), step = BY_WIDTH(0x1p90F, 0x1p700);
    const REAL size = F(abs)(a) + F(abs)(b);
    const MASK huge = F(lt)(K(far), size), tiny = F(lt)(size, K(1 / far));
    const REAL there = F(select)(huge, K(1 / step), F(select)(tiny, K(step), K(1)));
    const REAL back = F(select)(huge, K(step), F(select)(tiny, K(1 / step), K(1)));
    const REAL x = a * there, y = b * there;
    const MASK infinite = M(or)(F(eq)(F(abs)(a), K(INFINITY)), F(eq)(F(abs)(b), K(INFINITY)));
    return F(select)(infinite, K(INFINITY), F(sqrt)(F(mad)(x, x, y * y)) * back);
}

/* It is exact while the quotient is, which rounding makes at most one too large. Else libm's. */
RW_OUTLINE REAL F(fmod)(REAL a, REAL b)
{
    const REAL size = F(abs)(a), unit = F(abs)(b), quotient = F(trunc)(size / unit);
    REAL rest = F(fma)(-quotient, unit, size);
    rest = F(copysign)(IF(lt, size, unit, size, IF(lt, rest, K(0), rest + unit, rest)), a);
    if (F(any)(F(le)(K(WHOLE), quotient)))
        for (int i = 0; i < RW_LANES((int)sizeof(ELEMENT)); i++)
            rest[i] = quotient[i] >= WHOLE ? LIBM(fmod)(a[i], b[i]) : rest[i];
    return rest;
}

RW_INLINE REAL F(nextafter)(REAL from, REAL to)
{
    const REAL start = IF(eq, from, K(0), F(copysign)(K(0), to), from);
    const REAL next = IF(lt, F(abs)(start), F(flip_sign)(to, (BITS)start), (REAL)((BITS)start + 1),
                         (REAL)((BITS)start - 1));
    return F(select)(M(or)(F(lt)(from, to), F(lt)(to, from)), next,
                     IF(eq, from, to, to, from + to));
}
