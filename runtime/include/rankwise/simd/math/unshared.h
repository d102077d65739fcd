/* tanh, erf and erfc. */

/* ---- f64 ---- */

#define BY_WIDTH(of_f32, of_f64) of_f64

RW_OUTLINE rw_f64 rw_tanh_f64(rw_f64 x)
{
    const rw_f64 grown = F(expm1)(2 * F(lesser)(K(20), F(abs)(x)));
    return F(copysign)(grown / (grown + 2), x);
}

RW_OUTLINE rw_f64 rw_erf_f64(rw_f64 x)
{
    for (int i = 0; i < RW_LANES(8); i++)
        x[i] = erf(x[i]);
    return x;
}

RW_OUTLINE rw_f64 rw_erfc_f64(rw_f64 x)
{
    for (int i = 0; i < RW_LANES(8); i++)
        x[i] = erfc(x[i]);
    return x;
}

/* An exponential magnifies the rounding of its argument. So this takes half of the lanes of an f32
 * vector, and works in f64. */
RW_INLINE rw_f32 rw_half_of_erfc(rw_f32 size)
{
    const rw_f64 x = rw_f64_from_f32(size), t = 1 / (x + 2);
    return rw_f32_from_f64(F(exp2)(x * x * -LOG2_E) * (t * POLYNOMIAL(erfc, x * t)));
}

#undef BY_WIDTH

/* ---- f32 ---- */

#define BY_WIDTH(of_f32, of_f64) of_f32

RW_INLINE rw_f32 rw_upper_half(rw_f32 a)
{
    return F(shift)(a, RW_LANES(8));
}

RW_INLINE rw_f32 rw_join_halves(rw_f32 lower, rw_f32 upper)
{
    return F(keep_first)(lower, F(slide)(upper, RW_LANES(8)), RW_LANES(8));
}

RW_INLINE rw_f32 rw_tanh_f32(rw_f32 x)
{
    const rw_f32 size = F(abs)(x), square = x * x;
    const rw_f32 near = F(mad)(size * square, POLYNOMIAL(tanh, square), size);
    return F(copysign)(IF(lt, size, K(RW_TANH_NEAR), near, 1 - 2 / (F(exp)(size + size) + 1)), x);
}

RW_INLINE rw_f32 rw_erf_f32(rw_f32 x)
{
    const rw_f32 size = F(lesser)(K(4), F(abs)(x));
    const rw_f32 near = F(mad)(size, POLYNOMIAL(erf, size * size), size);
    return F(copysign)(IF(lt, size, K(1), near, 1 - F(exp2)(POLYNOMIAL(erf_tail, size - 1))), x);
}

RW_OUTLINE rw_f32 rw_erfc_f32(rw_f32 x)
{
    const rw_f32 size = F(lesser)(K(RW_ERFC_FAR), F(abs)(x));
    const rw_f32 tail = rw_join_halves(rw_half_of_erfc(size), rw_half_of_erfc(rw_upper_half(size)));
    return IF(lt, x, K(0), 2 - tail, tail);
}

#undef BY_WIDTH
