/* pow, as exp(y log x). An exponential magnifies the rounding of its argument, so that argument is
 * carried in two floats. Their products need an FMA; a target without one calls the C library. */

#ifdef RW_HAS_FMA

/* The number high + low, where low is much the smaller. */
#define PAIR BY_WIDTH(rw_pair_f32, rw_pair_f64)
typedef struct {
    REAL high, low;
} PAIR;

/* `a` is 0, or has no smaller an exponent than `b`. */
RW_INLINE PAIR F(exact_sum)(REAL a, REAL b)
{
    const REAL high = a + b;
    return (PAIR){high, (a - high) + b};
}

RW_INLINE PAIR F(pair_times)(PAIR a, REAL b)
{
    const REAL high = a.high * b;
    return (PAIR){high, F(fma)(a.low, b, F(fma)(a.high, b, -high))};
}

/* The even and the odd terms apart, since pow waits for its own results more than for any unit. */
RW_INLINE REAL F(horner_in_halves)(const ELEMENT *coefficients, int count, REAL x)
{
    REAL sums[2] = {K(coefficients[0]), K(coefficients[1])};
    RW_UNROLL
    for (int i = 2; i < count; i++)
        sums[i % 2] = F(fma)(sums[i % 2], x * x, K(coefficients[i]));
    return F(fma)(sums[count % 2], x, sums[1 - count % 2]);
}

/* s = f / (2 + f), so that log(1 + f) = 2 s + 2 s^3 / 3 + ... */
RW_INLINE PAIR F(atanh_argument)(REAL f)
{
    const PAIR divisor = F(exact_sum)(K(2), f);
    const REAL inverse = 1 / divisor.high, s = f * inverse;
    return (PAIR){s, F(fma)(-s, divisor.low, F(fma)(-s, divisor.high, f)) * inverse};
}

/* With about 12 bits more than a float has. Only the series' first two terms need a pair. */
RW_INLINE PAIR F(precise_log)(REAL x)
{
    const PAIR two_thirds = {K(2.0 / 3), K(BY_WIDTH(-0x1p-24 / 3, 0x1p-53 / 3))};
    REAL n;
    const PAIR s = F(atanh_argument)(F(split_exponent)(x, &n));
    const REAL square = s.high * s.high;
    const PAIR cube = F(pair_times)((PAIR){square, F(fma)(s.high, s.high, -square)}, s.high);
    const PAIR second = F(pair_times)(cube, two_thirds.high);
    const PAIR first = F(exact_sum)(n * K(LN2_HIGH), s.high + s.high);
    const PAIR both = F(exact_sum)(first.high, second.high);
    const REAL slope = F(fma)(square, F(fma)(square, K(2), K(2)), K(2));
    const REAL lows = F(fma)(s.low, slope, first.low + second.low) + both.low;
    const REAL tail =
        F(fma)(square, F(horner_in_halves)(F(log_tail_terms), TERMS(F(log_tail_terms)), square),
               two_thirds.low);
    return F(exact_sum)(both.high, F(fma)(cube.high, tail, F(fma)(n, K(LN2_LOW), lows)));
}

/* Only the last addition rounds by much, so a result that a float can hold comes out exactly. */
RW_INLINE REAL F(precise_exp)(PAIR u)
{
    const REAL confined = F(confine_for_exp)(u.high);
    const REAL biased = F(fma)(confined, K(LOG2_E), F(rounder)()), n = biased - F(rounder)();
    const REAL low = F(fma)(n, K(-LN2_LOW), IF(eq, confined, u.high, u.low, K(0)));
    const PAIR r = F(exact_sum)(F(fma)(n, K(-LN2_HIGH), confined), low);
    const PAIR linear = F(exact_sum)(K(1), r.high);
    const REAL curve = F(horner_in_halves)(F(exp_terms), TERMS(F(exp_terms)) - 2, r.high);
    const REAL rest = F(fma)(r.high * r.high, curve, F(fma)(r.low, linear.high, linear.low));
    return F(times_power)(linear.high + rest, biased);
}

RW_INLINE REAL F(any_power)(REAL base, REAL exponent)
{
    const REAL size = F(abs)(base), halved = exponent * K(0.5);
    PAIR logarithm = F(precise_log)(size);
    logarithm.high = F(logarithm_of)(size, logarithm.high);
    REAL power = F(precise_exp)(F(pair_times)(logarithm, exponent));
    power = F(select)(M(or)(F(eq)(size, K(1)), F(eq)(exponent, K(0))), K(1), power);
    const REAL if_whole = IF(eq, F(floor)(halved), halved, power, F(copysign)(power, base));
    const MASK has_no_root = M(and)(F(lt)(base, K(0)), F(lt)(size, K(INFINITY)));
    return IF(eq, F(floor)(exponent), exponent, if_whole, F(select)(has_no_root, K(NAN), power));
}

#undef PAIR

#else

RW_INLINE REAL F(any_power)(REAL base, REAL exponent)
{
    for (int i = 0; i < RW_LANES((int)sizeof(ELEMENT)); i++)
        base[i] = LIBM(pow)(base[i], exponent[i]);
    return base;
}

#endif

/* The usual exponents need no logarithm. A lane takes this way whatever its neighbours do.
 * As pow has it, the root of -0 is 0, and that of -infinity is infinity. */
RW_INLINE REAL F(plain_power)(REAL base, ELEMENT exponent)
{
    if (exponent == 0.5)
        return IF(eq, base, K(-INFINITY), K(INFINITY), F(abs)(F(sqrt)(base)));
    if (exponent == -1)
        return 1 / base;
    return exponent == 1 ? base : exponent == 2 ? base * base : base * base * base;
}

RW_OUTLINE REAL F(other_power)(REAL base, REAL exponent)
{
    static const ELEMENT plain[] = {0.5F, 3, -1, 1, 2};
    const bool may_be_plain = F(any)(F(eq)(exponent, F(keep_digits)(exponent, 2)));
    RW_UNROLL
    for (int i = 0; i < TERMS(plain); i++)
        if (may_be_plain && M(all)(F(eq)(exponent, K(plain[i]))))
            return F(plain_power)(base, plain[i]);
    REAL power = F(any_power)(base, exponent);
    RW_UNROLL
    for (int i = 0; i < TERMS(plain); i++)
        if (may_be_plain && F(any)(F(eq)(exponent, K(plain[i]))))
            power = IF(eq, exponent, K(plain[i]), F(plain_power)(base, plain[i]), power);
    return power;
}

/* A call would take longer than a square. */
RW_INLINE REAL F(pow)(REAL base, REAL exponent)
{
    return M(all)(F(eq)(exponent, K(2))) ? base * base : F(other_power)(base, exponent);
}
