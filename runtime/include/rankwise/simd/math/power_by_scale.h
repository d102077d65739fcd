/* exp and exp2, for a target that has an instruction for a * 2^floor(n). Intel's cores take thirty
 * times as long over an underflow or a subnormal factor, so these avoid both where they can. */

RW_INLINE REAL F(scale_or_zero)(REAL a, REAL n)
{
    return F(scale)(a, n, F(not_lt)(n, K(2 - DEPTH)));
}

RW_INLINE REAL F(times_power)(REAL a, REAL biased)
{
    return F(scale_or_zero)(a, biased - F(rounder)());
}

/* a * 2^floor(n) * weight + sum. Where the power would be subnormal, the weight takes some of it.
 */
RW_INLINE REAL F(mad_scaled)(REAL a, REAL n, REAL weight, REAL sum)
{
    enum { LEAST = 2 - BIAS, SHIFT = DEPTH - BIAS };
    const MASK tiny = F(lt)(n, K(LEAST));
    if (!RW_SELDOM(tiny != 0))
        return F(add_weighted)(F(scale)(a, n, M(splat)(true)), weight, sum);
    n = F(select)(tiny, n + K(SHIFT), n);
    weight = F(select)(tiny, weight * K(1.0 / (double)(INT64_C(1) << SHIFT)), weight);
    return F(mad)(F(scale)(a, n, F(not_lt)(n, K(LEAST))), weight, sum);
}

/* Gives exp(x) / 2^floor(n). Here n counts in sixteenths, and a table has its fraction's power. */
RW_INLINE REAL F(split_decay)(REAL x, REAL *n)
{
    const REAL rounder = K(1.5 * WHOLE / 16), biased = F(mad)(x, K(LOG2_E), rounder);
    *n = biased - rounder;
    const REAL r = F(less_ln2_times)(x, *n), power = F(look_up)(F(sixteenths), (BITS)biased);
    return F(mad)(power * r, POLYNOMIAL(exp_fine, r), power);
}

RW_INLINE REAL F(split_exp)(REAL x, REAL *n)
{
    return F(split_decay)(F(lesser)(K(BY_WIDTH(89, 710)), x), n);
}

RW_INLINE REAL F(split_exp2)(REAL x, REAL *n)
{
    const REAL r = F(fraction)(x);
    *n = x - r;
    return POLYNOMIAL(exp2, r);
}

#define DEFINE_EXPONENTIAL(name)                                \
    RW_INLINE REAL F(name)(REAL x)                              \
    {                                                           \
        REAL n;                                                 \
        const REAL a = F(split_##name)(x, &n);                  \
        return F(scale_or_zero)(a, n);                          \
    }                                                           \
    RW_INLINE REAL F(mad_##name)(REAL x, REAL weight, REAL sum) \
    {                                                           \
        REAL n;                                                 \
        const REAL a = F(split_##name)(x, &n);                  \
        return F(mad_scaled)(a, n, weight, sum);                \
    }
DEFINE_EXPONENTIAL(exp)
DEFINE_EXPONENTIAL(exp2)
DEFINE_EXPONENTIAL(decay)
#undef DEFINE_EXPONENTIAL

RW_INLINE REAL F(one_plus_exp)(REAL x)
{
    return 1 + F(exp)(x);
}

RW_INLINE REAL F(one_plus_exp2)(REAL x)
{
    return 1 + F(exp2)(x);
}

/* A narrower range saves less here than a test for it would cost. */
RW_INLINE MASK F(are_modest)(const REAL *vectors, int count)
{
    (void)vectors, (void)count;
    return M(splat)(true);
}

RW_INLINE REAL F(mad_modest_exp)(REAL x, REAL weight, REAL sum)
{
    return F(mad_exp)(x, weight, sum);
}

RW_INLINE REAL F(mad_modest_exp2)(REAL x, REAL weight, REAL sum)
{
    return F(mad_exp2)(x, weight, sum);
}
