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

/* r = x - n, which is exact and takes fewer operations than exp's. `biased` is n plus `rounder`. */
RW_INLINE REAL F(reduce_by_one)(REAL x, REAL rounder, REAL *biased)
{
    *biased = x + rounder;
    return x - (*biased - rounder);
}

RW_INLINE REAL F(exp2)(REAL x)
{
    REAL biased;
    const REAL r = F(reduce_by_one)(F(confine)(x, -DEPTH, BIAS + 1), F(rounder)(), &biased);
    return F(times_power)(POLYNOMIAL(exp2, r), biased);
}

RW_INLINE REAL F(mad_exp)(REAL x, REAL weight, REAL sum)
{
    return F(add_weighted)(F(exp)(x), weight, sum);
}

RW_INLINE REAL F(mad_exp2)(REAL x, REAL weight, REAL sum)
{
    return F(add_weighted)(F(exp2)(x), weight, sum);
}

/* ---- Where one end of the range is of no account, one factor spans the rest ---- */

/* 2^(n + offset - BIAS), from n plus a rounder that leaves n + offset in the low bits. */
RW_INLINE REAL F(offset_power)(REAL biased)
{
    return (REAL)((BITS)biased << FRACTION_BITS);
}

/* The factor is half of the power, which may itself be too large. */
RW_INLINE REAL F(one_plus_exp)(REAL x)
{
    x = F(confine)(x, -64, BY_WIDTH(89, 710));
    const REAL rounder = K(1.5 * WHOLE + BIAS - 1), biased = F(mad)(x, K(LOG2_E), rounder);
    const REAL r = F(less_ln2_times)(x, biased - rounder);
    return F(mad)(SCALED_POLYNOMIAL(exp, 2, r), F(offset_power)(biased), K(1));
}

RW_INLINE REAL F(one_plus_exp2)(REAL x)
{
    REAL biased;
    const REAL r =
        F(reduce_by_one)(F(confine)(x, -64, BIAS + 1), K(1.5 * WHOLE + BIAS - 1), &biased);
    return F(mad)(SCALED_POLYNOMIAL(exp2, 2, r), F(offset_power)(biased), K(1));
}

/* What makes up for the offset of DEPTH in a factor. At the lowest x, that factor is 0. */
#define SHRINKING (1 / (ELEMENT)(INT64_C(1) << (DEPTH - BIAS)))

RW_INLINE REAL F(decay)(REAL x)
{
    REAL biased;
    const REAL r = F(reduce_by_ln2)(F(greater)(K(-DEPTH / LOG2_E), x), &biased);
    return SCALED_POLYNOMIAL(exp, SHRINKING, r) * F(offset_power)(biased);
}

RW_INLINE REAL F(mad_decay)(REAL x, REAL weight, REAL sum)
{
    return F(add_weighted)(F(decay)(x), weight, sum);
}

/* Where none of the vectors is too large for that factor. */
RW_INLINE MASK F(are_modest)(const REAL *vectors, int count)
{
    REAL most = vectors[0];
    RW_UNROLL
    for (int v = 1; v < count; v++)
        most = F(greater)(vectors[v], most);
    return F(lt)(most, K(BY_WIDTH(70, 670)));
}

RW_INLINE REAL F(mad_modest_exp)(REAL x, REAL weight, REAL sum)
{
    return F(mad_decay)(x, weight, sum);
}

RW_INLINE REAL F(mad_modest_exp2)(REAL x, REAL weight, REAL sum)
{
    REAL biased;
    const REAL r = F(reduce_by_one)(F(greater)(K(-DEPTH), x), F(rounder)(), &biased);
    const REAL term = SCALED_POLYNOMIAL(exp2, SHRINKING, r) * F(offset_power)(biased);
    return F(add_weighted)(term, weight, sum);
}

#undef SHRINKING
