/* The portable target: 16-byte compiler vectors, which every 64-bit CPU has registers for.
 * Its comments describe each primitive for all targets. */
#ifndef RANKWISE_SIMD_PORTABLE_H
#define RANKWISE_SIMD_PORTABLE_H

#define RW_VECTOR_BYTES 16
#define RW_FOR_ISA(name) name##_portable

/* clang-format off */
#include <rankwise/simd/types.h>
#include <rankwise/simd/short.h>
/* clang-format on */

#ifdef __clang__
#define RW_SHUFFLE(T, a, b, ...) (rw_raw) __builtin_shufflevector((T)(a), (T)(b), __VA_ARGS__)
#else
#define RW_SHUFFLE(T, a, b, ...) (rw_raw) __builtin_shuffle((T)(a), (T)(b), (T){__VA_ARGS__})
#endif

/* ---- Memory ---- */

/* The first `bytes` of a vector, from 1 to all; the rest are zero. */
RW_INLINE rw_raw rw_load_some(const void *from, int64_t bytes)
{
    rw_raw whole;
    uint64_t low;
    if (bytes < 8)
        return (rw_raw)(rw_u64){rw_load_short(from, bytes), 0};
    if (bytes == 16)
        return memcpy(&whole, from, 16), whole;
    memcpy(&low, from, 8);
    return (rw_raw)(rw_u64){low, rw_load_short((const char *)from + 8, bytes)};
}

RW_INLINE void rw_store_some(void *to, rw_raw a, int64_t bytes)
{
    if (bytes == 16)
        memcpy(to, &a, 16);
    else
        rw_store_short(to, (uint64_t)a[0], (uint64_t)a[1], bytes);
}

/* The same for a constant power of two. */
#define rw_load_low rw_load_some
#define rw_store_low rw_store_some

/* A store that may bypass the caches, to an address that is a multiple of `bytes`. */
RW_INLINE void rw_stream_low(void *to, rw_raw a, int bytes)
{
    rw_store_low(to, a, bytes);
}

RW_INLINE void rw_stream_fence(void)
{
}

/* Each 16 bytes of the vector, from `stride` bytes after the 16 before. */
RW_INLINE rw_raw rw_load_pieces(const char *from, int64_t stride)
{
    (void)stride;
    return rw_load_low(from, 16);
}

/* ---- Moving lanes ---- */

/* Alternates the elements of the low halves of a and b, within each 16 bytes. */
RW_INLINE rw_raw rw_zip_low(rw_raw a, rw_raw b, int size)
{
    switch (size) {
    case 1: return RW_SHUFFLE(rw_u8, a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    case 2: return RW_SHUFFLE(rw_u16, a, b, 0, 8, 1, 9, 2, 10, 3, 11);
    case 4: return RW_SHUFFLE(rw_u32, a, b, 0, 4, 1, 5);
    default: return RW_SHUFFLE(rw_u64, a, b, 0, 2);
    }
}

RW_INLINE rw_raw rw_zip_high(rw_raw a, rw_raw b, int size)
{
    switch (size) {
    case 1:
        return RW_SHUFFLE(rw_u8, a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15,
                          31);
    case 2: return RW_SHUFFLE(rw_u16, a, b, 4, 12, 5, 13, 6, 14, 7, 15);
    case 4: return RW_SHUFFLE(rw_u32, a, b, 2, 6, 3, 7);
    default: return RW_SHUFFLE(rw_u64, a, b, 1, 3);
    }
}

/* Brings the second `bytes` bytes to the front; the rest is unspecified. */
RW_INLINE rw_raw rw_shift_down(rw_raw a, int bytes)
{
    return bytes == 8 ? RW_SHUFFLE(rw_u64, a, a, 1, 1) : (rw_raw)((rw_u64)a >> (8 * bytes));
}

RW_INLINE rw_raw rw_double_width(rw_raw a, int size, bool is_signed)
{
    rw_raw sign = size == 1   ? (rw_raw)((rw_i8)a < 0)
                  : size == 2 ? (rw_raw)((rw_i16)a < 0)
                              : (rw_raw)((rw_i32)a < 0);
    return rw_zip_low(a, is_signed ? sign : (rw_raw){0}, size);
}

RW_INLINE rw_raw rw_halve_width(rw_raw a, int size)
{
    switch (size) {
    case 2:
        return RW_SHUFFLE(rw_u8, a, a, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    case 4: return RW_SHUFFLE(rw_u16, a, a, 0, 2, 4, 6, 8, 10, 12, 14);
    default: return RW_SHUFFLE(rw_u32, a, a, 0, 2, 4, 6);
    }
}

/* Extends or truncates integer lanes of `from` bytes to `to` bytes. */
RW_INLINE rw_raw rw_resize(rw_raw a, int from, int to, bool is_signed)
{
    RW_UNROLL
    for (int size = from; size < to; size *= 2)
        a = rw_double_width(a, size, is_signed);
    RW_UNROLL
    for (int size = from; size > to; size /= 2)
        a = rw_halve_width(a, size);
    return a;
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
RW_UNARY(rw_f32, f32_from, f64, ((rw_f32){(float)a[0], (float)a[1]}))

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
