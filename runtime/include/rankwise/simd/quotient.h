/* Integer division. A quotient rounds toward minus infinity, wraps, and is 0 for a zero divisor.
 *
 * No target divides vectors of integers. But if floats hold both operands exactly, their quotient
 * cannot round to a whole number that it is not, and so has the right floor. */
#ifndef RANKWISE_SIMD_QUOTIENT_H
#define RANKWISE_SIMD_QUOTIENT_H

/* ---- Up to 32 bits: each lane of floats spans several fields, which are divided in turn ---- */

RW_INLINE rw_f32 rw_short_field(rw_raw a, int at, int width, bool is_signed)
{
    const rw_i32 field = is_signed ? (rw_i32)((rw_u32)a << (32 - width - at)) >> (32 - width)
                                   : (rw_i32)((rw_u32)a >> at & ((1U << width) - 1));
    return __builtin_convertvector(field, rw_f32);
}

RW_INLINE rw_raw rw_divide_short(rw_raw a, rw_raw b, int width, bool is_signed)
{
    rw_u32 all = {0};
    RW_UNROLL
    for (int at = 0; at < 32; at += width) {
        const rw_f32 ratio =
            rw_short_field(a, at, width, is_signed) / rw_short_field(b, at, width, is_signed);
        const rw_u32 field =
            (rw_u32) __builtin_convertvector(is_signed ? rw_floor_f32(ratio) : ratio, rw_i32);
        all |= (is_signed ? field & ((1U << width) - 1) : field) << at;
    }
    return (rw_raw)all;
}

/* Flipping a signed field's top bit adds 2^31 to it. */
RW_INLINE rw_f64 rw_long_field(rw_raw a, int at, bool is_signed)
{
    const rw_u64 zero = (rw_u64)RW_INTEGER_BIAS | (is_signed ? 0x80000000U : 0);
    return (rw_f64)(((rw_u64)a >> at & UINT32_MAX) ^ zero) - (rw_f64)zero;
}

RW_INLINE rw_u64 rw_floor_bits(rw_f64 a)
{
    return (rw_u64)(rw_floor_f64(a) + RW_INTEGER_BIAS);
}

RW_INLINE rw_raw rw_divide_32(rw_raw a, rw_raw b, bool is_signed)
{
    const rw_f64 low = rw_long_field(a, 0, is_signed) / rw_long_field(b, 0, is_signed);
    const rw_f64 high = rw_long_field(a, 32, is_signed) / rw_long_field(b, 32, is_signed);
    return (rw_raw)((rw_floor_bits(low) & UINT32_MAX) | rw_floor_bits(high) << 32);
}

/* ---- 64 bits ---- */

RW_OUTLINE rw_raw rw_divide_lanes(rw_raw a, rw_raw b, bool is_signed)
{
    const rw_u64 a_sign = (rw_u64)(a < 0) & -(uint64_t)is_signed,
                 b_sign = (rw_u64)(b < 0) & -(uint64_t)is_signed;
    const rw_u64 a_size = ((rw_u64)a ^ a_sign) - a_sign, b_size = ((rw_u64)b ^ b_sign) - b_sign;
    /* A negative quotient is the complement of (|a| - 1) / |b|. */
    const rw_u64 negative = (a_sign ^ b_sign) & (rw_u64)(a != 0);
    return (rw_raw)(((a_size + negative) / b_size) ^ negative);
}

/* Most 64-bit numbers are small enough for an f64. */
RW_INLINE rw_raw rw_divide_64(rw_raw a, rw_raw b, bool is_signed)
{
    const uint64_t offset = is_signed ? UINT64_C(1) << 50 : 0;
    const rw_u64 excess = (((rw_u64)a + offset) | ((rw_u64)b + offset)) >> 51;
    if (RW_SELDOM(!rw_all_m64(rw_eq_u64(excess, rw_splat_u64(0)))))
        return rw_divide_lanes(a, b, is_signed);
    const rw_f64 whole = RW_INTEGER_BIAS;
    const rw_f64 ratio =
        ((rw_f64)(a + (rw_raw)whole) - whole) / ((rw_f64)(b + (rw_raw)whole) - whole);
    return (rw_raw)(rw_floor_bits(ratio) - (rw_u64)whole);
}

RW_INLINE rw_raw rw_divide_any(rw_raw a, rw_raw b, int width, bool is_signed)
{
    return width == 64   ? rw_divide_64(a, b, is_signed)
           : width == 32 ? rw_divide_32(a, b, is_signed)
                         : rw_divide_short(a, b, width, is_signed);
}

/* A zero divisor becomes 1. */
#define RW_DEFINE_QUOTIENT(T, bits, element)                                                      \
    RW_INLINE rw_##T rw_quotient_##T(rw_##T a, rw_##T b)                                          \
    {                                                                                             \
        const rw_raw zero = (rw_raw)(b == 0);                                                     \
        return (rw_##T)(                                                                          \
            rw_divide_any((rw_raw)a, (rw_raw)(b - (rw_##T)zero), bits, (element)-1 < 1) & ~zero); \
    }
RW_EACH_INTEGER(RW_DEFINE_QUOTIENT)

#endif
