/* The NEON target of 64-bit Arm. narrow.h and portable.h describe the primitives. */
#ifndef RANKWISE_SIMD_NEON_H
#define RANKWISE_SIMD_NEON_H

#include <arm_neon.h>

#define RW_FOR_ISA(name) name##_neon
#define RW_HAS_64_BIT_CONVERSIONS
#define RW_HAS_MINIMUM
#define RW_PARTIAL RW_INLINE
#define RW_SLOW_PARTS 1

#include <rankwise/simd/narrow.h>

/* ---- Moving lanes ---- */

#define RW_WIDEN(type, suffix) (rw_raw) vmovl_##suffix(vget_low_##suffix((type)a))

RW_INLINE rw_raw rw_double_width(rw_raw a, int size, bool is_signed)
{
    switch (size) {
    case 1: return is_signed ? RW_WIDEN(int8x16_t, s8) : RW_WIDEN(uint8x16_t, u8);
    case 2: return is_signed ? RW_WIDEN(int16x8_t, s16) : RW_WIDEN(uint16x8_t, u16);
    default: return is_signed ? RW_WIDEN(int32x4_t, s32) : RW_WIDEN(uint32x4_t, u32);
    }
}

RW_INLINE rw_raw rw_blend(rw_raw mask, rw_raw a, rw_raw b, int size)
{
    (void)size;
    return (rw_raw)vbslq_u8((uint8x16_t)mask, (uint8x16_t)a, (uint8x16_t)b);
}

#include <rankwise/simd/lane_masks.h>

/* ---- Arithmetic ---- */

#define RW_DEFINE_EXTREMES(T, least, most, type, suffix)          \
    RW_BINARY(rw_##T, least, T, vminq_##suffix((type)a, (type)b)) \
    RW_BINARY(rw_##T, most, T, vmaxq_##suffix((type)a, (type)b))
RW_DEFINE_EXTREMES(i8, lesser, greater, int8x16_t, s8)
RW_DEFINE_EXTREMES(u8, lesser, greater, uint8x16_t, u8)
RW_DEFINE_EXTREMES(i16, lesser, greater, int16x8_t, s16)
RW_DEFINE_EXTREMES(u16, lesser, greater, uint16x8_t, u16)
RW_DEFINE_EXTREMES(i32, lesser, greater, int32x4_t, s32)
RW_DEFINE_EXTREMES(u32, lesser, greater, uint32x4_t, u32)
RW_DEFINE_EXTREMES_BY_SELECT(i64, 64, int64_t)
RW_DEFINE_EXTREMES_BY_SELECT(u64, 64, uint64_t)
RW_EACH_FLOAT(RW_DEFINE_EXTREMES_BY_SELECT)

#define RW_HAS_FMA

/* FMIN and FMAX propagate NaN and put -0 below +0, which is just what minimum and maximum ask. */
#define RW_DEFINE_FLOAT_PRIMITIVES(T, type)                          \
    RW_DEFINE_EXTREMES(T, minimum, maximum, type, T)                 \
    RW_UNARY(rw_##T, sqrt, T, vsqrtq_##T((type)a))                   \
    RW_TERNARY(fma, T, (rw_##T)vfmaq_##T((type)c, (type)a, (type)b)) \
    RW_TERNARY(mad, T, rw_fma_##T(a, b, c))                          \
    RW_UNARY(rw_##T, round, T, vrndnq_##T((type)a))                  \
    RW_UNARY(rw_##T, floor, T, vrndmq_##T((type)a))                  \
    RW_UNARY(rw_##T, ceil, T, vrndpq_##T((type)a))                   \
    RW_UNARY(rw_##T, trunc, T, vrndq_##T((type)a))
RW_DEFINE_FLOAT_PRIMITIVES(f32, float32x4_t)
RW_DEFINE_FLOAT_PRIMITIVES(f64, float64x2_t)

/* ---- Floats of other widths ---- */

RW_UNARY(rw_f64, f64_from, f32, vcvt_f64_f32(vget_low_f32((float32x4_t)a)))
RW_UNARY(rw_f32, f32_from, f64, vcombine_f32(vcvt_f32_f64((float64x2_t)a), vdup_n_f32(0)))

RW_INLINE rw_f32 rw_decode_f16(rw_raw halves)
{
    return (rw_f32)vcvt_f32_f16(vget_low_f16((float16x8_t)halves));
}

RW_INLINE rw_raw rw_encode_f16(rw_f32 a)
{
    return (rw_raw)vcombine_u16((uint16x4_t)vcvt_f16_f32((float32x4_t)a), vdup_n_u16(0));
}

#endif
