/* rw_TO_from_FROM for every pair of number types. Integers wrap. A float becomes an integer by
 * truncating and saturating, and NaN becomes 0. Anything else is rounded once, to nearest even. */
#ifndef RANKWISE_SIMD_CONVERT_H
#define RANKWISE_SIMD_CONVERT_H

/* The low bits of this f64 hold a signed integer as it is. */
#define RW_INTEGER_BIAS rw_splat_f64(0x1.8p52)

/* ---- Integers to floats ---- */

RW_INLINE rw_f64 rw_integer_to_f64(rw_raw a, int size, bool is_signed)
{
    rw_u64 wide = (rw_u64)rw_resize(a, size, 8, is_signed);
#ifdef RW_HAS_64_BIT_CONVERSIONS
    return is_signed ? __builtin_convertvector((rw_i64)wide, rw_f64)
                     : __builtin_convertvector(wide, rw_f64);
#else
    if (size < 8)
        return (rw_f64)(wide + (rw_u64)RW_INTEGER_BIAS) - RW_INTEGER_BIAS;
    /* Each half is exact, so only their sum rounds. */
    rw_f64 high =
        (rw_f64)((wide >> 32 ^ (is_signed ? 0x80000000U : 0)) | (rw_u64)rw_splat_f64(0x1p84));
    rw_f64 low = (rw_f64)((wide & 0xffffffff) | (rw_u64)rw_splat_f64(0x1p52));
    return (high - (0x1p84 + 0x1p52 + (is_signed ? 0x1p63 : 0))) + low;
#endif
}

/* Like that, but what does not fit is kept as a sticky bit, so that rounding again is right. */
RW_INLINE rw_f64 rw_integer_to_odd_f64(rw_raw a, int size, bool is_signed)
{
    if (size < 8)
        return rw_integer_to_f64(a, size, is_signed);
    rw_u64 bits = (rw_u64)a, sticky = (bits | ((bits & 0x7ff) + 0x7ff)) & ~UINT64_C(0x7ff);
    rw_u64 excess = (bits + (is_signed ? UINT64_C(1) << 52 : 0)) >> 53;
    bits = rw_select_u64(rw_eq_u64(excess, rw_splat_u64(0)), bits, sticky);
    return rw_integer_to_f64((rw_raw)bits, 8, is_signed);
}

RW_INLINE rw_f32 rw_integer_to_f32(rw_raw a, int size, bool is_signed)
{
    if (size == 8)
        return rw_f32_from_f64(rw_integer_to_odd_f64(a, size, is_signed));
    if (size < 4 || is_signed)
        return __builtin_convertvector((rw_i32)rw_resize(a, size, 4, is_signed), rw_f32);
    return __builtin_convertvector((rw_i32)((rw_u32)a >> 16), rw_f32) * 0x1p16F +
           __builtin_convertvector((rw_i32)((rw_u32)a & 0xffff), rw_f32);
}

/* ---- Floats to integers ---- */

/* Converts to an integer of the float's own width. */
#define RW_DEFINE_SATURATE(T, bits)                                                           \
    RW_INLINE rw_raw rw_saturate_##T(rw_##T a, bool is_signed)                                \
    {                                                                                         \
        rw_##T zero = rw_splat_##T(0), half = zero + (UINT64_C(1) << ((bits)-1)) * 1.0F;      \
        rw_m##bits too_high = rw_le_##T(is_signed ? half : half + half, a);                   \
        a = rw_select_##T(rw_or_m##bits(too_high, rw_ne_##T(a, a)), zero, a);                 \
        a = rw_greater_##T(a, is_signed ? -half : zero);                                      \
        /* An unsigned value in the upper half converts as the signed value with its bits. */ \
        if (!is_signed)                                                                       \
            a = rw_select_##T(rw_le_##T(half, a), a - (half + half), a);                      \
        return (rw_raw)rw_select_i##bits(too_high,                                            \
                                         rw_splat_i##bits(is_signed ? INT##bits##_MAX : -1),  \
                                         __builtin_convertvector(a, rw_i##bits));             \
    }                                                                                         \
    /* Clamps to a narrower integer type, whose ends the float holds exactly. */              \
    RW_INLINE rw_##T rw_clamp_##T(rw_##T a, int size, bool is_signed)                         \
    {                                                                                         \
        rw_##T zero = rw_splat_##T(0);                                                        \
        rw_##T end = zero + (float)(UINT64_C(1) << (8 * size - is_signed));                   \
        a = rw_select_##T(rw_eq_##T(a, a), a, zero);                                          \
        return rw_lesser_##T(rw_greater_##T(a, is_signed ? -end : zero), end - 1);            \
    }
RW_DEFINE_SATURATE(f32, 32)
RW_DEFINE_SATURATE(f64, 64)

RW_INLINE rw_raw rw_f64_to_integer(rw_f64 a, int size, bool is_signed)
{
    if (size == 8)
        return rw_saturate_f64(a, is_signed);
    rw_f64 biased = rw_trunc_f64(rw_clamp_f64(a, size, is_signed)) + RW_INTEGER_BIAS;
    return rw_resize((rw_raw)biased, 8, size, false);
}

RW_INLINE rw_raw rw_f32_to_integer(rw_f32 a, int size, bool is_signed)
{
    if (size == 8)
        return rw_saturate_f64(rw_f64_from_f32(a), is_signed);
    if (size == 4)
        return rw_saturate_f32(a, is_signed);
    rw_i32 whole = __builtin_convertvector(rw_clamp_f32(a, size, is_signed), rw_i32);
    return rw_resize((rw_raw)whole, 4, size, false);
}

/* ---- Halves ---- */

RW_UNARY(rw_f32, f32_from, f32, a)
RW_UNARY(rw_f64, f64_from, f64, a)
RW_UNARY(rw_f16, f16_from, f32, rw_decode_f16(rw_encode_f16(a)))

/* The high half of each lane is the nearest bf16. */
RW_INLINE rw_u32 rw_round_high_half(rw_f32 a)
{
    rw_u32 bits = (rw_u32)a, rounded = bits + 0x7fff + (bits >> 16 & 1);
    return rw_select_u32(rw_eq_f32(a, a), rounded, bits | 0x400000);
}

RW_UNARY(rw_bf16, bf16_from, f32, rw_round_high_half(a) & 0xffff0000)

RW_INLINE rw_f32 rw_decode_bf16(rw_raw halves)
{
    return (rw_f32)((rw_u32)rw_resize(halves, 2, 4, false) << 16);
}

RW_INLINE rw_raw rw_encode_bf16(rw_f32 a)
{
    return rw_resize((rw_raw)(rw_round_high_half(a) >> 16), 4, 2, false);
}

/* Truncates and sets the last bit if anything was lost, so that rounding again is right. */
RW_INLINE rw_f32 rw_odd_f32_from_f64(rw_f64 a)
{
    rw_f32 nearest = rw_f32_from_f64(a);
    rw_f64 back = rw_abs_f64(rw_f64_from_f32(nearest)), size = rw_abs_f64(a);
    rw_u32 bits = (rw_u32)nearest;
    bits = rw_select_u32(rw_m32_from_m64(rw_lt_f64(size, back)), bits - 1, bits);
    return (rw_f32)rw_select_u32(rw_m32_from_m64(rw_ne_f64(size, back)), bits | 1, bits);
}

RW_UNARY(rw_f16, f16_from, f64, rw_f16_from_f32(rw_odd_f32_from_f64(a)))
RW_UNARY(rw_bf16, bf16_from, f64, rw_bf16_from_f32(rw_odd_f32_from_f64(a)))

RW_INLINE rw_f32 rw_integer_to_odd_f32(rw_raw a, int size, bool is_signed)
{
    if (size == 8)
        return rw_odd_f32_from_f64(rw_integer_to_odd_f64(a, size, is_signed));
    if (size == 4) {
        rw_u32 bits = (rw_u32)a, sticky = (bits | ((bits & 0xff) + 0xff)) & ~0xffU;
        rw_u32 excess = (bits + (is_signed ? 1U << 23 : 0)) >> 24;
        a = (rw_raw)rw_select_u32(rw_eq_u32(excess, rw_splat_u32(0)), bits, sticky);
    }
    return rw_integer_to_f32(a, size, is_signed);
}

/* ---- The names ---- */

#define RW_DEFINE_RESIZE(to, to_bits, T, bits, is_signed) \
    RW_UNARY(rw_##to, to##_from, T, rw_resize((rw_raw)a, (bits) / 8, (to_bits) / 8, is_signed))

#define RW_DEFINE_CONVERSIONS(T, bits, is_signed)                                       \
    RW_DEFINE_RESIZE(i8, 8, T, bits, is_signed)                                         \
    RW_DEFINE_RESIZE(u8, 8, T, bits, is_signed)                                         \
    RW_DEFINE_RESIZE(i16, 16, T, bits, is_signed)                                       \
    RW_DEFINE_RESIZE(u16, 16, T, bits, is_signed)                                       \
    RW_DEFINE_RESIZE(i32, 32, T, bits, is_signed)                                       \
    RW_DEFINE_RESIZE(u32, 32, T, bits, is_signed)                                       \
    RW_DEFINE_RESIZE(i64, 64, T, bits, is_signed)                                       \
    RW_DEFINE_RESIZE(u64, 64, T, bits, is_signed)                                       \
    RW_UNARY(rw_f32, f32_from, T, rw_integer_to_f32((rw_raw)a, (bits) / 8, is_signed))  \
    RW_UNARY(rw_f64, f64_from, T, rw_integer_to_f64((rw_raw)a, (bits) / 8, is_signed))  \
    RW_UNARY(rw_f16, f16_from, T,                                                       \
             rw_f16_from_f32(rw_integer_to_odd_f32((rw_raw)a, (bits) / 8, is_signed)))  \
    RW_UNARY(rw_bf16, bf16_from, T,                                                     \
             rw_bf16_from_f32(rw_integer_to_odd_f32((rw_raw)a, (bits) / 8, is_signed))) \
    RW_UNARY(rw_##T, T##_from, f32, rw_f32_to_integer(a, (bits) / 8, is_signed))        \
    RW_UNARY(rw_##T, T##_from, f64, rw_f64_to_integer(a, (bits) / 8, is_signed))

#define RW_DEFINE_CONVERSIONS_OF_WIDTH(bits)   \
    RW_DEFINE_CONVERSIONS(i##bits, bits, true) \
    RW_DEFINE_CONVERSIONS(u##bits, bits, false)
RW_EACH_WIDTH(RW_DEFINE_CONVERSIONS_OF_WIDTH)

#endif
