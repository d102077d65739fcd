/* The AVX-512 target: F, BW, DQ and VL, with BMI2. narrow.h and portable.h describe the primitives.
 */
#ifndef RANKWISE_SIMD_AVX512_H
#define RANKWISE_SIMD_AVX512_H

#include <immintrin.h>

#define RW_VECTOR_BYTES 64
#define RW_FOR_ISA(name) name##_avx512
#define RW_WINDOWS 1
#define RW_PRIMES 1
#define RW_X86(name) _mm512_##name

/* clang-format off */
#include <rankwise/simd/types.h>
#include <rankwise/simd/x86.h>
/* clang-format on */

/* ---- Masks: a bit for each lane ---- */

typedef __mmask64 rw_m8;
typedef __mmask32 rw_m16;
typedef __mmask16 rw_m32;
typedef __mmask8 rw_m64;

#define RW_DEFINE_MASK(bits)                                       \
    RW_INLINE rw_m##bits rw_splat_m##bits(bool x)                  \
    {                                                              \
        return (rw_m##bits)(x ? UINT64_MAX : 0);                   \
    }                                                              \
    RW_UNARY(bool, all, m##bits, a == rw_splat_m##bits(true))      \
    RW_UNARY(bool, first, m##bits, a & 1)                          \
    RW_INLINE rw_m##bits rw_live_m##bits(int64_t count)            \
    {                                                              \
        return (rw_m##bits)_bzhi_u64(UINT64_MAX, (unsigned)count); \
    }                                                              \
    RW_INLINE rw_m##bits rw_shift_m##bits(rw_m##bits a, int lanes) \
    {                                                              \
        return (rw_m##bits)(a >> lanes);                           \
    }
RW_EACH_WIDTH(RW_DEFINE_MASK)

RW_UNARY(int, count_leading, m8, ~a ? __builtin_ctzll(~a) : 64)
RW_UNARY(int, count_leading, m16, __builtin_ctzll(~(uint64_t)a))
RW_UNARY(int, count_leading, m32, __builtin_ctz(~(unsigned)a))
RW_UNARY(int, count_leading, m64, __builtin_ctz(~(unsigned)a))

#define RW_RESIZE_MASK(mask, from, to) (mask)

#define RW_DEFINE_COMPARISONS(T, bits, raw, compare, blend, eq_if, ne_if, lt_if, le_if) \
    RW_BINARY(rw_m##bits, eq, T, _mm512_cmp_##compare##_mask((raw)a, (raw)b, eq_if))    \
    RW_BINARY(rw_m##bits, ne, T, _mm512_cmp_##compare##_mask((raw)a, (raw)b, ne_if))    \
    RW_BINARY(rw_m##bits, lt, T, _mm512_cmp_##compare##_mask((raw)a, (raw)b, lt_if))    \
    RW_BINARY(rw_m##bits, le, T, _mm512_cmp_##compare##_mask((raw)a, (raw)b, le_if))    \
    RW_INLINE rw_##T rw_select_##T(rw_m##bits mask, rw_##T a, rw_##T b)                 \
    {                                                                                   \
        return (rw_##T)_mm512_mask_blend_##blend(mask, (raw)b, (raw)a);                 \
    }
#define RW_DEFINE_INTEGER_COMPARISONS(T, bits, element)                                    \
    RW_DEFINE_COMPARISONS(T, bits, rw_raw, ep##T, epi##bits, _MM_CMPINT_EQ, _MM_CMPINT_NE, \
                          _MM_CMPINT_LT, _MM_CMPINT_LE)
RW_EACH_INTEGER(RW_DEFINE_INTEGER_COMPARISONS)
RW_DEFINE_COMPARISONS(f32, 32, rw_f32, ps, ps, _CMP_EQ_OQ, _CMP_NEQ_UQ, _CMP_LT_OQ, _CMP_LE_OQ)
RW_DEFINE_COMPARISONS(f64, 64, rw_f64, pd, pd, _CMP_EQ_OQ, _CMP_NEQ_UQ, _CMP_LT_OQ, _CMP_LE_OQ)

/* ---- Memory ---- */

RW_INLINE rw_raw rw_load_some(const void *from, int64_t bytes)
{
    return _mm512_maskz_loadu_epi8(rw_live_m8(bytes), from);
}

RW_INLINE void rw_store_some(void *to, rw_raw a, int64_t bytes)
{
    /* A masked store costs as much as a whole vector's, and cannot be forwarded to a load. */
    if (__builtin_constant_p(bytes) && bytes <= 8)
        memcpy(to, &(long long){a[0]}, (size_t)bytes);
    else
        _mm512_mask_storeu_epi8(to, rw_live_m8(bytes), a);
}

RW_INLINE rw_raw rw_load_low(const void *from, int bytes)
{
    switch (bytes) {
    case 64: return _mm512_loadu_si512(from);
    case 32: return _mm512_zextsi256_si512(_mm256_loadu_si256(from));
    case 16: return _mm512_zextsi128_si512(_mm_loadu_si128(from));
    default: return _mm512_zextsi128_si512(_mm_loadu_si64(from));
    }
}

RW_INLINE void rw_store_low(void *to, rw_raw a, int bytes)
{
    switch (bytes) {
    case 64: _mm512_storeu_si512(to, a); break;
    case 32: _mm256_storeu_si256(to, _mm512_castsi512_si256(a)); break;
    case 16: _mm_storeu_si128(to, _mm512_castsi512_si128(a)); break;
    default: _mm_storeu_si64(to, _mm512_castsi512_si128(a));
    }
}

RW_INLINE void rw_stream_low(void *to, rw_raw a, int bytes)
{
    switch (bytes) {
    case 64: _mm512_stream_si512(to, a); break;
    case 32: _mm256_stream_si256(to, _mm512_castsi512_si256(a)); break;
    case 16: _mm_stream_si128(to, _mm512_castsi512_si128(a)); break;
    default: rw_store_low(to, a, bytes);
    }
}

RW_INLINE rw_raw rw_load_pieces(const char *from, int64_t stride)
{
    rw_raw a = rw_load_low(from, 16);
    a = _mm512_inserti32x4(a, _mm_loadu_si128((const void *)(from + stride)), 1);
    a = _mm512_inserti32x4(a, _mm_loadu_si128((const void *)(from + 2 * stride)), 2);
    return _mm512_inserti32x4(a, _mm_loadu_si128((const void *)(from + 3 * stride)), 3);
}

/* ---- Moving lanes ---- */

RW_INLINE rw_raw rw_shift_down(rw_raw a, int bytes)
{
    switch (bytes) {
    case 32: return _mm512_alignr_epi64(a, a, 4);
    case 16: return _mm512_alignr_epi64(a, a, 2);
    case 8: return _mm512_unpackhi_epi64(a, a);
    default: return (rw_raw)((rw_u64)a >> (8 * bytes));
    }
}

/* Stores a whole vector that starts with the lanes where `wanted` is all ones, and counts those. */
#define RW_HAS_COMPRESS
RW_INLINE int rw_compress(void *to, rw_raw a, rw_raw wanted, int size)
{
    const rw_m32 mask = size == 4 ? _mm512_movepi32_mask(wanted) : _mm512_movepi64_mask(wanted);
    /* Compressing straight to memory is microcoded on Zen 4. */
    _mm512_storeu_si512(to, size == 4 ? _mm512_mask_compress_epi32(a, mask, a)
                                      : _mm512_mask_compress_epi64(a, (rw_m64)mask, a));
    return __builtin_popcount(mask);
}

RW_INLINE rw_raw rw_truncate(rw_raw a, int from, int to)
{
    if (from == 2 * to)
        return _mm512_zextsi256_si512(from == 8   ? _mm512_cvtepi64_epi32(a)
                                      : from == 4 ? _mm512_cvtepi32_epi16(a)
                                                  : _mm512_cvtepi16_epi8(a));
    return _mm512_zextsi128_si512(from == 4 ? _mm512_cvtepi32_epi8(a)
                                  : to == 2 ? _mm512_cvtepi64_epi16(a)
                                            : _mm512_cvtepi64_epi8(a));
}

RW_INLINE rw_raw rw_resize(rw_raw a, int from, int to, bool is_signed)
{
    if (from >= to)
        return from == to ? a : rw_truncate(a, from, to);
    __m256i half = _mm512_castsi512_si256(a);
    __m128i quarter = _mm512_castsi512_si128(a);
    return is_signed ? RW_EXTEND(epi, half, quarter, from, to)
                     : RW_EXTEND(epu, half, quarter, from, to);
}

/* ---- Arithmetic ---- */

RW_DEFINE_EXTREMES(i64, rw_raw, epi64)
RW_DEFINE_EXTREMES(u64, rw_raw, epu64)
RW_DEFINE_FLOAT_PRIMITIVES(f32, 32, ps, _mm512_roundscale_ps, _mm512_cmp_ps_mask)
RW_DEFINE_FLOAT_PRIMITIVES(f64, 64, pd, _mm512_roundscale_pd, _mm512_cmp_pd_mask)

/* a * 2^floor(b), in the `wanted` lanes, and 0 in the others. Other targets build the power from
 * its bits, and need no fraction or look_up. */
#define RW_HAS_SCALE
RW_INLINE rw_f32 rw_scale_f32(rw_f32 a, rw_f32 b, rw_m32 wanted)
{
    return _mm512_maskz_scalef_ps(wanted, a, b);
}

RW_INLINE rw_f64 rw_scale_f64(rw_f64 a, rw_f64 b, rw_m64 wanted)
{
    return _mm512_maskz_scalef_pd(wanted, a, b);
}

/* not (a < b), in one instruction. */
RW_BINARY(rw_m32, not_lt, f32, _mm512_cmp_ps_mask(a, b, _CMP_NLT_UQ))
RW_BINARY(rw_m64, not_lt, f64, _mm512_cmp_pd_mask(a, b, _CMP_NLT_UQ))

/* a minus the nearest whole number; 0 for an infinity. The empty asm puts `a` in a register: given
 * memory, this instruction makes Zen 5 wait for whatever last wrote its destination. */
#define RW_DEFINE_FRACTION(T, suffix)                                                    \
    RW_INLINE rw_##T rw_fraction_##T(rw_##T a)                                           \
    {                                                                                    \
        __asm__("" : "+v"(a));                                                           \
        return _mm512_reduce_##suffix(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC); \
    }
RW_DEFINE_FRACTION(f32, ps)
RW_DEFINE_FRACTION(f64, pd)

/* a is its significand, from 1 to 2, times 2 to its exponent. That of 0 is -infinity, and that of
 * infinity is infinity. Their significands are 1, and a negative number's is NaN. */
#define RW_HAS_EXPONENT
#define RW_POSITIVE_OR_NAN (_MM_MANT_SIGN_zero | _MM_MANT_SIGN_nan)
RW_UNARY(rw_f32, significand, f32, _mm512_getmant_ps(a, _MM_MANT_NORM_1_2, RW_POSITIVE_OR_NAN))
RW_UNARY(rw_f64, significand, f64, _mm512_getmant_pd(a, _MM_MANT_NORM_1_2, RW_POSITIVE_OR_NAN))
RW_UNARY(rw_f32, exponent, f32, _mm512_getexp_ps(a))
RW_UNARY(rw_f64, exponent, f64, _mm512_getexp_pd(a))

/* The entries that the low four bits of each lane choose. */
RW_INLINE rw_f32 rw_look_up_f32(const float table[16], rw_u32 at)
{
    return _mm512_permutexvar_ps((rw_raw)at, _mm512_loadu_ps(table));
}

RW_INLINE rw_f64 rw_look_up_f64(const double table[16], rw_u64 at)
{
    return _mm512_permutex2var_pd(_mm512_loadu_pd(table), (rw_raw)at, _mm512_loadu_pd(table + 8));
}

/* The compiler converts between 64-bit integers and f64 with one instruction. */
#define RW_HAS_64_BIT_CONVERSIONS

/* ---- Floats of other widths ---- */

RW_UNARY(rw_f64, f64_from, f32, _mm512_cvtps_pd(_mm512_castps512_ps256(a)))
RW_UNARY(rw_f32, f32_from, f64, _mm512_zextps256_ps512(_mm512_cvtpd_ps(a)))

RW_INLINE rw_f32 rw_decode_f16(rw_raw halves)
{
    return _mm512_cvtph_ps(_mm512_castsi512_si256(halves));
}

RW_INLINE rw_raw rw_encode_f16(rw_f32 a)
{
    return _mm512_zextsi256_si512(_mm512_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT));
}

#endif
