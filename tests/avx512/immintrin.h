/* The intrinsics that the AVX-512 kernels use, a lane at a time, for a CPU that lacks them. Each
 * follows Intel's manual for the immediate operands that the kernels give. */
#ifndef TESTS_AVX512_IMMINTRIN_H
#define TESTS_AVX512_IMMINTRIN_H

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* A constraint for a register of 64 bytes could not be met. */
#define __asm__(...)

#define VECTOR(element, bytes) element __attribute__((vector_size(bytes)))
typedef VECTOR(long long, 16) __m128i;
typedef VECTOR(long long, 32) __m256i;
typedef VECTOR(long long, 64) __m512i;
typedef VECTOR(float, 32) __m256;
typedef VECTOR(float, 64) __m512;
typedef VECTOR(double, 64) __m512d;
typedef uint8_t __mmask8;
typedef uint16_t __mmask16;
typedef uint32_t __mmask32;
typedef uint64_t __mmask64;

enum { _MM_CMPINT_EQ, _MM_CMPINT_LT, _MM_CMPINT_LE, _MM_CMPINT_NE };
enum { _CMP_EQ_OQ, _CMP_LT_OQ, _CMP_LE_OQ, _CMP_NEQ_UQ, _CMP_NLT_UQ, _CMP_ORD_Q };
enum { _MM_FROUND_TO_NEAREST_INT, _MM_FROUND_TO_NEG_INF, _MM_FROUND_TO_POS_INF };
enum { _MM_FROUND_TO_ZERO = 3, _MM_FROUND_NO_EXC = 8 };
enum { _MM_MANT_NORM_1_2, _MM_MANT_SIGN_zero, _MM_MANT_SIGN_nan };

#define INTRINSIC static __attribute__((noinline, unused))
#define COUNT_OF(T) (64 / (int)sizeof(T))
#define LANE(T, vector, i) (((VECTOR(T, sizeof(vector)))(vector))[i])

/* Lane i of the result, of type T, is the expression. */
#define BY_LANE(result, name, parameters, T, expression)            \
    INTRINSIC result _mm512_##name parameters                       \
    {                                                               \
        VECTOR(T, sizeof(result)) lanes = {0};                      \
        for (int i = 0; i < (int)(sizeof(result) / sizeof(T)); i++) \
            lanes[i] = (T)(expression);                             \
        return (result)lanes;                                       \
    }
/* Likewise bit i, for lanes of type T. */
#define BY_BIT(name, parameters, T, expression)  \
    INTRINSIC uint64_t _mm512_##name parameters  \
    {                                            \
        uint64_t bits = 0;                       \
        for (int i = 0; i < COUNT_OF(T); i++)    \
            bits |= (uint64_t)(expression) << i; \
        return bits;                             \
    }

#define _bzhi_u64(bits, count) \
    ((uint8_t)(count) < 64 ? (bits) & ~(UINT64_MAX << (uint8_t)(count)) : (bits))
#define _mm_sfence() __atomic_thread_fence(__ATOMIC_SEQ_CST)

/* ---- Memory ---- */

#define DEFINE_ACCESS(prefix, suffix, vector, bytes)            \
    INTRINSIC vector prefix##_loadu_##suffix(const void *from)  \
    {                                                           \
        vector a = {0};                                         \
        memcpy(&a, from, bytes);                                \
        return a;                                               \
    }                                                           \
    INTRINSIC void prefix##_storeu_##suffix(void *to, vector a) \
    {                                                           \
        memcpy(to, &a, bytes);                                  \
    }                                                           \
    INTRINSIC void prefix##_stream_##suffix(void *to, vector a) \
    {                                                           \
        if ((uintptr_t)to % (bytes))                            \
            abort();                                            \
        memcpy(to, &a, bytes);                                  \
    }
DEFINE_ACCESS(_mm, si64, __m128i, 8)
DEFINE_ACCESS(_mm, si128, __m128i, 16)
DEFINE_ACCESS(_mm256, si256, __m256i, 32)
DEFINE_ACCESS(_mm512, si512, __m512i, 64)
DEFINE_ACCESS(_mm512, ps, __m512, 64)
DEFINE_ACCESS(_mm512, pd, __m512d, 64)

BY_LANE(__m512i, maskz_loadu_epi8, (__mmask64 mask, const void *from), int8_t,
        mask >> i & 1 ? ((const int8_t *)from)[i] : 0)

INTRINSIC void _mm512_mask_storeu_epi8(void *to, __mmask64 mask, __m512i a)
{
    for (int i = 0; i < 64; i++)
        if (mask >> i & 1)
            ((int8_t *)to)[i] = LANE(int8_t, a, i);
}

/* ---- Moving lanes ---- */

BY_LANE(__m128i, castsi512_si128, (__m512i a), int64_t, a[i])
BY_LANE(__m256i, castsi512_si256, (__m512i a), int64_t, a[i])
BY_LANE(__m256, castps512_ps256, (__m512 a), float, a[i])
BY_LANE(__m512i, zextsi128_si512, (__m128i a), int64_t, i < 2 ? a[i] : 0)
BY_LANE(__m512i, zextsi256_si512, (__m256i a), int64_t, i < 4 ? a[i] : 0)
BY_LANE(__m512, zextps256_ps512, (__m256 a), float, i < 8 ? a[i] : 0)
BY_LANE(__m512i, inserti32x4, (__m512i a, __m128i b, int at), int64_t,
        i / 2 == at ? b[i % 2] : a[i])
BY_LANE(__m512i, alignr_epi64, (__m512i a, __m512i b, int by), int64_t,
        i + by < 8 ? b[i + by] : a[i + by - 8])
BY_LANE(__m512, permutexvar_ps, (__m512i at, __m512 a), float, a[LANE(int32_t, at, i) & 15])

/* `half` is 0 or 1, of each 16 bytes. */
#define DEFINE_UNPACK(name, T, half)              \
    BY_LANE(                                      \
        __m512i, name, (__m512i a, __m512i b), T, \
        LANE(T, i % 2 ? b : a,                    \
             i - i % (COUNT_OF(T) / 4) + (i % (COUNT_OF(T) / 4) + (half)*COUNT_OF(T) / 4) / 2))
#define DEFINE_PERMUTE(suffix, vector, T, index)                            \
    BY_LANE(                                                                \
        vector, permutex2var_##suffix, (vector a, __m512i at, vector b), T, \
        LANE(T, LANE(index, at, i) & COUNT_OF(T) ? b : a, LANE(index, at, i) & (COUNT_OF(T) - 1)))
DEFINE_PERMUTE(epi32, __m512i, int32_t, int32_t)
DEFINE_PERMUTE(epi64, __m512i, int64_t, int64_t)
DEFINE_PERMUTE(pd, __m512d, double, int64_t)

#define DEFINE_COMPRESS(suffix, T)                                                          \
    BY_BIT(mov##suffix##_mask, (__m512i a), T, LANE(T, a, i) < 0)                           \
    INTRINSIC __m512i _mm512_mask_compress_##suffix(__m512i rest, uint64_t mask, __m512i a) \
    {                                                                                       \
        VECTOR(T, 64) lanes = (VECTOR(T, 64))rest;                                          \
        for (int i = 0, next = 0; i < COUNT_OF(T); i++)                                     \
            if (mask >> i & 1)                                                              \
                lanes[next++] = LANE(T, a, i);                                              \
        return (__m512i)lanes;                                                              \
    }
DEFINE_COMPRESS(epi32, int32_t)
DEFINE_COMPRESS(epi64, int64_t)

/* ---- Conversions ---- */

#define DEFINE_CONVERSION(name, to_vector, to, from_vector, from) \
    BY_LANE(to_vector, cvt##name, (from_vector a), to,            \
            i < (int)(sizeof a / sizeof(from)) ? LANE(from, a, i) : 0)
#define DEFINE_RESIZES(narrow, wide, vector)                                                    \
    DEFINE_CONVERSION(epi##wide##_epi##narrow, vector, int##narrow##_t, __m512i, int##wide##_t) \
    DEFINE_CONVERSION(epi##narrow##_epi##wide, __m512i, int##wide##_t, vector, int##narrow##_t) \
    DEFINE_CONVERSION(epu##narrow##_epi##wide, __m512i, int##wide##_t, vector, uint##narrow##_t)
DEFINE_RESIZES(8, 16, __m256i)
DEFINE_RESIZES(8, 32, __m128i)
DEFINE_RESIZES(8, 64, __m128i)
DEFINE_RESIZES(16, 32, __m256i)
DEFINE_RESIZES(16, 64, __m128i)
DEFINE_RESIZES(32, 64, __m256i)
DEFINE_CONVERSION(ps_pd, __m512d, double, __m256, float)
DEFINE_CONVERSION(pd_ps, __m256, float, __m512d, double)
DEFINE_CONVERSION(ph_ps, __m512, float, __m256i, _Float16)
DEFINE_CONVERSION(ps_to_nearest_ph, __m256i, _Float16, __m512, float)
#define _mm512_cvtps_ph(a, mode) _mm512_cvtps_to_nearest_ph(a)

/* ---- Arithmetic ---- */

#define COMPARE(a, b, test)                                                     \
    ((test) == _CMP_EQ_OQ    ? (a) == (b)                                       \
     : (test) == _CMP_LT_OQ  ? (a) < (b)                                        \
     : (test) == _CMP_LE_OQ  ? (a) <= (b)                                       \
     : (test) == _CMP_ORD_Q  ? !__builtin_isunordered((double)(a), (double)(b)) \
     : (test) == _CMP_NEQ_UQ ? (a) != (b)                                       \
                             : !((a) < (b)))
#define DEFINE_ORDER(suffix, vector, T)                                          \
    BY_BIT(cmp_##suffix##_mask, (vector a, vector b, int test), T,               \
           COMPARE(LANE(T, a, i), LANE(T, b, i), test))                          \
    BY_LANE(vector, min_##suffix, (vector a, vector b), T,                       \
            LANE(T, LANE(T, a, i) < LANE(T, b, i) ? a : b, i))                   \
    BY_LANE(vector, max_##suffix, (vector a, vector b), T,                       \
            LANE(T, LANE(T, a, i) > LANE(T, b, i) ? a : b, i))                   \
    BY_LANE(vector, mask_blend_##suffix, (uint64_t mask, vector a, vector b), T, \
            LANE(T, mask >> i & 1 ? b : a, i))

#define DEFINE_INTEGERS(bits)                           \
    DEFINE_ORDER(epi##bits, __m512i, int##bits##_t)     \
    DEFINE_ORDER(epu##bits, __m512i, uint##bits##_t)    \
    DEFINE_UNPACK(unpacklo_epi##bits, int##bits##_t, 0) \
    DEFINE_UNPACK(unpackhi_epi##bits, int##bits##_t, 1)
DEFINE_INTEGERS(8)
DEFINE_INTEGERS(16)
DEFINE_INTEGERS(32)
DEFINE_INTEGERS(64)

INTRINSIC double rounded(double a, int mode)
{
    switch (mode & ~_MM_FROUND_NO_EXC) {
    case _MM_FROUND_TO_NEG_INF: return floor(a);
    case _MM_FROUND_TO_POS_INF: return ceil(a);
    case _MM_FROUND_TO_ZERO: return trunc(a);
    default: return nearbyint(a);
    }
}

/* An infinite power outweighs a NaN. */
INTRINSIC double scaled(double a, double power)
{
    if (!isfinite(power))
        return isnan(a) ? exp2(power) : a * exp2(power);
    return ldexp(a, (int)fmax(-9999, fmin(floor(power), 9999)));
}

INTRINSIC double positive_significand(double a)
{
    if (!(a >= 0))
        return NAN;
    return a == 0 || isinf(a) ? 1 : scalbn(a, -ilogb(a));
}

#define DEFINE_FLOATS(suffix, vector, T, fused)                                                 \
    DEFINE_ORDER(suffix, vector, T)                                                             \
    BY_LANE(vector, sqrt_##suffix, (vector a), T, sqrt(a[i]))                                   \
    BY_LANE(vector, fmadd_##suffix, (vector a, vector b, vector c), T, fused(a[i], b[i], c[i])) \
    BY_LANE(vector, roundscale_##suffix, (vector a, int mode), T, rounded(a[i], mode))          \
    BY_LANE(vector, reduce_##suffix, (vector a, int mode), T,                                   \
            isinf(a[i]) ? 0 : a[i] - rounded(a[i], mode))                                       \
    BY_LANE(vector, maskz_scalef_##suffix, (uint64_t mask, vector a, vector b), T,              \
            mask >> i & 1 ? scaled(a[i], b[i]) : 0)                                             \
    BY_LANE(vector, getexp_##suffix, (vector a), T, logb(a[i]))                                 \
    BY_LANE(vector, significand_##suffix, (vector a), T, positive_significand(a[i]))
DEFINE_FLOATS(ps, __m512, float, fmaf)
DEFINE_FLOATS(pd, __m512d, double, fma)
#define _mm512_getmant_ps(a, interval, sign) _mm512_significand_ps(a)
#define _mm512_getmant_pd(a, interval, sign) _mm512_significand_pd(a)

#endif
