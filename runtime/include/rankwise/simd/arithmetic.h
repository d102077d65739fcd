/* Arithmetic and logic, the same on every target. Nothing here can trap or overflow. */
#ifndef RANKWISE_SIMD_ARITHMETIC_H
#define RANKWISE_SIMD_ARITHMETIC_H

#define RW_DEFINE_LOGIC(T)             \
    RW_BINARY(rw_##T, and, T, (a & b)) \
    RW_BINARY(rw_##T, or, T, a | b)    \
    RW_BINARY(rw_##T, xor, T, a ^ b)   \
    RW_UNARY(rw_##T, not, T, ~a)

#define RW_DEFINE_LANE_MOVES(T, bits, element)                       \
    /* Brings the second `lanes` lanes to the front. */              \
    RW_INLINE rw_##T rw_shift_##T(rw_##T a, int lanes)               \
    {                                                                \
        return (rw_##T)rw_shift_down((rw_raw)a, lanes * (bits) / 8); \
    }                                                                \
    RW_UNARY(element, first, T, a[0])
RW_EACH_NUMBER(RW_DEFINE_LANE_MOVES)

/* ---- Masks ---- */

#define RW_DEFINE_MASK_LOGIC(to)                                              \
    RW_DEFINE_LOGIC(m##to)                                                    \
    RW_UNARY(rw_m##to, m##to##_from, m8, RW_RESIZE_MASK(a, 8, to))            \
    RW_UNARY(rw_m##to, m##to##_from, m16, RW_RESIZE_MASK(a, 16, to))          \
    RW_UNARY(rw_m##to, m##to##_from, m32, RW_RESIZE_MASK(a, 32, to))          \
    RW_UNARY(rw_m##to, m##to##_from, m64, RW_RESIZE_MASK(a, 64, to))          \
    RW_INLINE rw_m##to rw_select_m##to(rw_m##to mask, rw_m##to a, rw_m##to b) \
    {                                                                         \
        return (rw_m##to)((mask & a) | (~mask & b));                          \
    }
RW_EACH_WIDTH(RW_DEFINE_MASK_LOGIC)

/* ---- Floats ---- */

#define RW_DEFINE_FLOAT_ARITHMETIC(T, bits, element)         \
    RW_BINARY(rw_##T, add, T, a + b)                         \
    RW_BINARY(rw_##T, sub, T, a - b)                         \
    RW_BINARY(rw_##T, mul, T, (a * b))                       \
    RW_BINARY(rw_##T, div, T, a / b)                         \
    RW_UNARY(rw_##T, neg, T, -a)                             \
    RW_UNARY(rw_##T, abs, T, INT##bits##_MAX &(rw_i##bits)a) \
    RW_BINARY(rw_##T, copysign, T, (rw_i##bits)rw_abs_##T(a) | ((rw_i##bits)b & INT##bits##_MIN))
RW_EACH_FLOAT(RW_DEFINE_FLOAT_ARITHMETIC)

#ifndef RW_HAS_ORDERED
#define RW_DEFINE_ORDERED(T, bits, element) \
    RW_BINARY(rw_m##bits, ordered, T, rw_eq_##T(a, a) & rw_eq_##T(b, b))
RW_EACH_FLOAT(RW_DEFINE_ORDERED)
#endif

#define RW_DEFINE_ALWAYS_ORDERED(T, bits, element) \
    RW_BINARY(rw_m##bits, ordered, T, ((void)a, (void)b, rw_splat_m##bits(true)))
RW_EACH_INTEGER(RW_DEFINE_ALWAYS_ORDERED)

/* The lanes in which none of an even number of vectors has a NaN. */
#define RW_DEFINE_ARE_NUMBERS(T, bits, element)                               \
    RW_INLINE rw_m##bits rw_are_numbers_##T(const rw_##T *vectors, int count) \
    {                                                                         \
        rw_m##bits all = rw_splat_m##bits(true);                              \
        RW_UNROLL                                                             \
        for (int v = 0; v < count; v += 2)                                    \
            all &= rw_ordered_##T(vectors[v], vectors[v + 1]);                \
        return all;                                                           \
    }
RW_EACH_NUMBER(RW_DEFINE_ARE_NUMBERS)

#ifndef RW_HAS_MINIMUM
/* The two orders differ only for a NaN or for 0 and -0. Their union is then a NaN, or -0. */
#define RW_DEFINE_MINIMUM(T, bits, element)                                                  \
    RW_BINARY(rw_##T, minimum, T, (rw_raw)rw_lesser_##T(a, b) | (rw_raw)rw_lesser_##T(b, a)) \
    RW_BINARY(rw_##T, maximum, T, -rw_minimum_##T(-a, -b))
RW_EACH_FLOAT(RW_DEFINE_MINIMUM)
#endif

/* ---- Integers ---- */

/* Few targets shift narrow lanes by separate counts, so those go one bit of the count at a time. */
#define RW_DEFINE_SHIFT(name, T, bits, shift)                                                  \
    RW_INLINE rw_##T rw_##name##_##T(rw_##T a, rw_##T count)                                   \
    {                                                                                          \
        if ((bits) >= 32)                                                                      \
            return a shift count;                                                              \
        RW_UNROLL                                                                              \
        for (int step = 1; step < (bits); step *= 2) {                                         \
            rw_##T skipped = (rw_##T)((count & (rw_##T)rw_splat_u##bits((uint8_t)step)) == 0); \
            a = (a & skipped) | ((a shift step) & ~skipped);                                   \
        }                                                                                      \
        return a;                                                                              \
    }

/* x86 multiplies no bytes, and gcc would shuffle them into words and back. */
RW_INLINE rw_raw rw_multiply_bytes(rw_u16 a, rw_u16 b)
{
#ifdef __x86_64__
    return (rw_raw)((a * b & 0xFF) | (a >> 8) * (b & 0xFF00));
#else
    return (rw_raw)((rw_u8)a * (rw_u8)b);
#endif
}

#define RW_DEFINE_WRAPPING(T, bits, element)                                              \
    RW_DEFINE_LOGIC(T)                                                                    \
    RW_BINARY(rw_##T, add, T, (rw_u##bits)a + (rw_u##bits)b)                              \
    RW_BINARY(rw_##T, sub, T, (rw_u##bits)a - (rw_u##bits)b)                              \
    RW_BINARY(rw_##T, mul, T,                                                             \
              (bits) == 8 ? rw_multiply_bytes((rw_u16)a, (rw_u16)b)                       \
                          : (rw_raw)((rw_u##bits)a * (rw_u##bits)b))                      \
    RW_UNARY(rw_##T, neg, T, -(rw_u##bits)a)                                              \
    RW_DEFINE_SHIFT(shr_within, T, bits, >>)                                              \
    /* By squaring. The exponent counts as unsigned. */                                   \
    RW_OUTLINE rw_##T rw_power_##T(rw_##T base, rw_##T exponent)                          \
    {                                                                                     \
        rw_##T power = rw_splat_##T(1);                                                   \
        uint64_t remaining = 0;                                                           \
        for (int i = 0; i < RW_LANES((bits) / 8); i++)                                    \
            remaining |= ((rw_u##bits)exponent)[i];                                       \
        for (; remaining; remaining >>= 1, exponent >>= 1, base = rw_mul_##T(base, base)) \
            power = rw_select_##T(rw_eq_##T(exponent & 1, rw_splat_##T(0)), power,        \
                                  rw_mul_##T(power, base));                               \
        return power;                                                                     \
    }
RW_EACH_INTEGER(RW_DEFINE_WRAPPING)

/* A count that is negative or too large shifts everything out. */
#define RW_DEFINE_SHIFTS(bits)                                                        \
    RW_DEFINE_SHIFT(shl_within, u##bits, bits, <<)                                    \
    RW_BINARY(rw_u##bits, shl, u##bits,                                               \
              rw_shl_within_u##bits(a, b % (bits)) & (rw_u##bits)(b < (bits)))        \
    RW_BINARY(rw_u##bits, shr, u##bits,                                               \
              rw_shr_within_u##bits(a, b % (bits)) & (rw_u##bits)(b < (bits)))        \
    RW_BINARY(rw_i##bits, shl, i##bits, rw_shl_u##bits((rw_u##bits)a, (rw_u##bits)b)) \
    RW_BINARY(rw_i##bits, shr, i##bits,                                               \
              rw_shr_within_i##bits(a, (b | (rw_i##bits)((rw_u##bits)b >= (bits))) & ((bits)-1)))
RW_EACH_WIDTH(RW_DEFINE_SHIFTS)

#endif
