/* The portable target: 16-byte compiler vectors, which every 64-bit CPU has registers for.
 * Its comments describe each primitive for all targets. */
#ifndef RANKWISE_SIMD_PORTABLE_H
#define RANKWISE_SIMD_PORTABLE_H

#define RW_FOR_ISA(name) name##_portable
/* Few CPUs run these kernels, but every build compiles them. */
#define RW_PARTIAL RW_OUTLINE

#include <rankwise/simd/narrow.h>

/* ---- Moving lanes ---- */

RW_INLINE rw_raw rw_double_width(rw_raw a, int size, bool is_signed)
{
    rw_raw sign = size == 1   ? (rw_raw)((rw_i8)a < 0)
                  : size == 2 ? (rw_raw)((rw_i16)a < 0)
                              : (rw_raw)((rw_i32)a < 0);
    return rw_zip_low(a, is_signed ? sign : (rw_raw){0}, size);
}

RW_INLINE rw_raw rw_blend(rw_raw mask, rw_raw a, rw_raw b, int size)
{
    (void)size;
    return (mask & a) | (~mask & b);
}

#include <rankwise/simd/lane_masks.h>

/* ---- Arithmetic ---- */

/* lesser(a, b) is a < b ? a : b, and greater(a, b) is a > b ? a : b: a NaN gives b. */
RW_EACH_NUMBER(RW_DEFINE_EXTREMES_BY_SELECT)

/* Adding and subtracting `whole`, the first float with no fraction bits, rounds to even. */
#define RW_DEFINE_FLOAT_PRIMITIVES(T, bits, whole, sqrt, fma)                                    \
    RW_INLINE rw_##T rw_sqrt_##T(rw_##T a)                                                       \
    {                                                                                            \
        for (int i = 0; i < RW_LANES((bits) / 8); i++)                                           \
            a[i] = sqrt(a[i]);                                                                   \
        return a;                                                                                \
    }                                                                                            \
    RW_INLINE rw_##T rw_fma_##T(rw_##T a, rw_##T b, rw_##T c)                                    \
    {                                                                                            \
        for (int i = 0; i < RW_LANES((bits) / 8); i++)                                           \
            a[i] = fma(a[i], b[i], c[i]);                                                        \
        return a;                                                                                \
    }                                                                                            \
    /* a * b + c, fused where that is fast. */                                                   \
    RW_TERNARY(mad, T, c + a * b)                                                                \
    RW_BINARY(rw_##T, with_sign_of, T, (rw_i##bits)a | ((rw_i##bits)b & INT##bits##_MIN))        \
    RW_INLINE rw_##T rw_round_##T(rw_##T a)                                                      \
    {                                                                                            \
        rw_##T size = (rw_##T)((rw_i##bits)a & INT##bits##_MAX);                                 \
        size =                                                                                   \
            rw_select_##T(rw_lt_##T(size, rw_splat_##T(whole)), size + (whole) - (whole), size); \
        return rw_with_sign_of_##T(size, a);                                                     \
    }                                                                                            \
    RW_INLINE rw_##T rw_floor_##T(rw_##T a)                                                      \
    {                                                                                            \
        rw_##T nearest = rw_round_##T(a);                                                        \
        return rw_select_##T(rw_lt_##T(a, nearest), nearest - 1, nearest);                       \
    }                                                                                            \
    RW_UNARY(rw_##T, ceil, T, -rw_floor_##T(-a))                                                 \
    RW_UNARY(rw_##T, trunc, T,                                                                   \
             rw_with_sign_of_##T(rw_floor_##T((rw_##T)((rw_i##bits)a & INT##bits##_MAX)), a))
RW_DEFINE_FLOAT_PRIMITIVES(f32, 32, 0x1p23F, __builtin_sqrtf, __builtin_fmaf)
RW_DEFINE_FLOAT_PRIMITIVES(f64, 64, 0x1p52, __builtin_sqrt, __builtin_fma)

/* ---- Floats of other widths ---- */

RW_UNARY(rw_f64, f64_from, f32, ((rw_f64){a[0], a[1]}))

/* gcc 12 takes narrowing and then widening a vector to change nothing, unless it loses sight of it.
 */
RW_INLINE rw_f32 rw_f32_from_f64(rw_f64 a)
{
    rw_f32 narrowed = {(float)a[0], (float)a[1]};
    __asm__("" : "+m"(narrowed));
    return narrowed;
}

RW_INLINE rw_f32 rw_decode_f16(rw_raw halves)
{
    rw_u32 bits = (rw_u32)rw_resize(halves, 2, 4, false), size = bits & 0x7fff;
    /* Moving the exponent's bias by multiplying gets subnormals right too. */
    rw_u32 finite = (rw_u32)((rw_f32)(size << 13) * 0x1p112F);
    return (rw_f32)(finite | ((rw_u32)((rw_i32)size >= 0x7c00) & 0x7f800000) | (bits ^ size) << 16);
}

RW_INLINE rw_raw rw_encode_f16(rw_f32 a)
{
    rw_u32 size = (rw_u32)a & 0x7fffffff, sign = ((rw_u32)a ^ size) >> 16;
    rw_u32 normal = (size - ((127 - 15) << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    /* Next to 0.5, one unit in the last place is the smallest f16. */
    rw_u32 subnormal = (rw_u32)((rw_f32)size + 0.5F) - 0x3f000000;
    rw_u32 bits = rw_select_u32((rw_m32)((rw_f32)size < 0x1p-14F), subnormal, normal);
    bits = rw_select_u32((rw_m32)((rw_f32)size >= 0x1p16F), rw_splat_u32(0x7c00), bits);
    bits = rw_select_u32(rw_ne_f32(a, a), rw_splat_u32(0x7e00), bits);
    return rw_resize((rw_raw)(bits | sign), 4, 2, false);
}

#endif
