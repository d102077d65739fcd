/* sin, cos and tan, and their inverses. */

/* From here on, three parts of pi / 2 are too few, and libm takes over. */
RW_INLINE MASK F(is_huge_angle)(REAL x)
{
    return F(le)(K(BY_WIDTH(0x1p17, 0x1p30)), F(abs)(x));
}

RW_OUTLINE REAL F(redo_huge_angles)(REAL x, REAL y, ELEMENT (*function)(ELEMENT))
{
    const REAL huge = F(select)(F(is_huge_angle)(x), K(1), K(0));
    for (int i = 0; i < RW_LANES((int)sizeof(ELEMENT)); i++)
        y[i] = huge[i] != 0 ? function(x[i]) : y[i];
    return y;
}

RW_INLINE REAL F(unless_huge)(REAL x, REAL y, ELEMENT (*function)(ELEMENT))
{
    return __builtin_expect(F(any)(F(is_huge_angle)(x)), 0) ? F(redo_huge_angles)(x, y, function)
                                                            : y;
}

/* |x| = n pi / 2 + r. Gives n in the low bits, and the sine and the cosine of r. */
RW_INLINE BITS F(count_quarter_turns)(REAL x, REAL *sine, REAL *cosine)
{
    const REAL size = F(abs)(x), biased = F(mad)(size, K(2 / PI), K(WHOLE)), n = biased - WHOLE;
    REAL r = F(fma)(n, K(-PI / 2), size);
    r = F(fma)(n, K(BY_WIDTH(0x1.777a5cp-25, -0x1.1a62633145c07p-54)), r);
    r = F(fma)(n, K(BY_WIDTH(0x1.ee59dap-50, 0x1.f1976b7ed8fbcp-110)), r);
    const REAL square = r * r;
    *sine = F(mad)(r * square, POLYNOMIAL(sin, square), r);
    *cosine = F(mad)(square, F(mad)(square, POLYNOMIAL(cos, square), K(-0.5)), K(1));
    return (BITS)biased;
}

RW_INLINE MASK F(is_even)(BITS n)
{
    return BY_WIDTH(rw_eq_u32, rw_eq_u64)(n & 1, (BITS){0});
}

/* The sine of |x| and so many more quarter turns. */
RW_INLINE REAL F(turned_sine)(REAL x, unsigned turns)
{
    REAL sine, cosine;
    const BITS n = F(count_quarter_turns)(x, &sine, &cosine) + turns;
    return F(flip_sign)(F(select)(F(is_even)(n), sine, cosine), n << BY_WIDTH(30, 62));
}

RW_INLINE REAL F(sin)(REAL x)
{
    return F(unless_huge)(x, F(flip_sign)(F(turned_sine)(x, 0), (BITS)x), LIBM(sin));
}

RW_INLINE REAL F(cos)(REAL x)
{
    return F(unless_huge)(x, F(turned_sine)(x, 1), LIBM(cos));
}

RW_OUTLINE REAL F(tan)(REAL x)
{
    REAL sine, cosine;
    const MASK even = F(is_even)(F(count_quarter_turns)(x, &sine, &cosine));
    const REAL ratio = F(select)(even, sine, -cosine) / F(select)(even, cosine, sine);
    return F(unless_huge)(x, F(flip_sign)(ratio, (BITS)x), LIBM(tan));
}

/* ---- Inverses ---- */

/* asin |x| where |x| < 1 / 2, and acos |x| elsewhere. */
RW_INLINE REAL F(small_arc)(REAL size, MASK near)
{
    const REAL square = F(select)(near, size * size, K(0.5) * (1 - size));
    const REAL sine = F(select)(near, size, F(sqrt)(square));
    const REAL arc = F(mad)(sine * square, POLYNOMIAL(asin, square), sine);
    return F(select)(near, arc, arc + arc);
}

RW_OUTLINE REAL F(asin)(REAL x)
{
    const MASK near = F(lt)(F(abs)(x), K(0.5));
    const REAL arc = F(small_arc)(F(abs)(x), near);
    return F(copysign)(F(select)(near, arc, K(PI / 2) - arc), x);
}

RW_OUTLINE REAL F(acos)(REAL x)
{
    const MASK near = F(lt)(F(abs)(x), K(0.5));
    const REAL arc = F(small_arc)(F(abs)(x), near);
    return F(select)(near, K(PI / 2) - F(copysign)(arc, x), IF(lt, x, K(0), K(PI) - arc, arc));
}

/* The angle of a slope up to 1, or where it is `steep` of its reciprocal. */
RW_INLINE REAL F(angle_of)(REAL slope, MASK steep)
{
    const REAL square = slope * slope;
    const REAL arc = F(mad)(slope * square, POLYNOMIAL(atan, square), slope);
    return F(select)(steep, K(PI / 2) - arc, arc);
}

RW_OUTLINE REAL F(atan)(REAL x)
{
    const REAL size = F(abs)(x);
    const MASK steep = F(lt)(K(1), size);
    return F(copysign)(F(angle_of)(F(select)(steep, 1 / size, size), steep), x);
}

RW_OUTLINE REAL F(atan2)(REAL y, REAL x)
{
    const REAL rise = F(abs)(y), run = F(abs)(x);
    const MASK steep = F(lt)(run, rise);
    const REAL slope = F(select)(steep, run, rise) / F(select)(steep, rise, run);
    /* Two zeros and two infinities have no ratio. */
    const REAL arc = F(angle_of)(IF(eq, rise, run, IF(eq, run, K(0), run, K(1)), slope), steep);
    return F(copysign)(IF(lt, F(copysign)(K(1), x), K(0), K(PI) - arc, arc), y);
}
