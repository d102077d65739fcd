/* The AVX2 target, with FMA and F16C. narrow.h and portable.h describe the primitives. */
#ifndef RANKWISE_SIMD_AVX2_H
#define RANKWISE_SIMD_AVX2_H

#include <immintrin.h>

#define RW_VECTOR_BYTES 32
#define RW_FOR_ISA(name) name##_avx2
#define RW_X86(name) _mm256_##name
#define RW_NEAR_SIGHTED 1
#define RW_SLOW_PARTS 1
#define RW_MANY_RUNS 1
#define RW_WIDENS_LOADS 1

/* clang-format off */
#include <rankwise/simd/types.h>
#include <rankwise/simd/short.h>
#include <rankwise/simd/x86.h>
/* clang-format on */

/* ---- Memory ---- */

/* The compiler sees through these, as it does not through the intrinsics. It then widens straight
 * from memory, which on Zen is twice as fast as from a register. */
__extension__ typedef __int128 rw_halves __attribute__((vector_size(32)));

RW_INLINE rw_raw rw_from_low_half(__m128i a)
{
    return (rw_raw)(rw_halves){__extension__(__int128) a, 0};
}

RW_INLINE __m128i rw_low_half(rw_raw a)
{
    return (__m128i)((rw_halves)a)[0];
}

RW_INLINE rw_raw rw_load_words(const void *from, int64_t bytes)
{
    return _mm256_maskload_epi32(from, (rw_raw)(rw_lane_numbers_i32() < (int32_t)(bytes >> 2)));
}

RW_OUTLINE rw_raw rw_load_bytes(const void *from, int64_t bytes)
{
    const uint64_t rest = rw_load_short((const char *)from + (bytes & -4), bytes & 3);
    return rw_load_words(from, bytes) |
           (rw_raw)((rw_lane_numbers_i32() == (int32_t)(bytes >> 2)) & (int32_t)rest);
}

RW_INLINE rw_raw rw_load_some(const void *from, int64_t bytes)
{
    return bytes & 3 ? rw_load_bytes(from, bytes) : rw_load_words(from, bytes);
}

/* Not a masked store, which is several times slower than these branches on AMD's cores. */
RW_INLINE void rw_store_some(void *to, rw_raw a, int64_t bytes)
{
    if (bytes == 32) {
        _mm256_storeu_si256(to, a);
        return;
    }
    __m128i rest = _mm256_castsi256_si128(a);
    if (bytes & 16) {
        _mm_storeu_si128(to, rest);
        rest = _mm256_extracti128_si256(a, 1);
    }
    rw_store_short((char *)to + (bytes & 16), (uint64_t)rest[0], (uint64_t)rest[1], bytes);
}

RW_INLINE rw_raw rw_load_low(const void *from, int bytes)
{
    int32_t word;
    switch (bytes) {
    case 32: return _mm256_loadu_si256(from);
    case 16: return rw_from_low_half(_mm_loadu_si128(from));
    case 8: return rw_from_low_half(_mm_loadu_si64(from));
    default: return memcpy(&word, from, 4), rw_from_low_half(_mm_cvtsi32_si128(word));
    }
}

RW_INLINE void rw_store_low(void *to, rw_raw a, int bytes)
{
    switch (bytes) {
    case 32: _mm256_storeu_si256(to, a); break;
    case 16: _mm_storeu_si128(to, _mm256_castsi256_si128(a)); break;
    case 8: _mm_storeu_si64(to, _mm256_castsi256_si128(a)); break;
    default: memcpy(to, &(int32_t){((rw_i32)a)[0]}, 4);
    }
}

RW_INLINE void rw_stream_low(void *to, rw_raw a, int bytes)
{
    if (bytes == 32)
        _mm256_stream_si256(to, a);
    else if (bytes == 16)
        _mm_stream_si128(to, _mm256_castsi256_si128(a));
    else
        rw_store_low(to, a, bytes);
}

RW_INLINE rw_raw rw_load_pieces(const char *from, int64_t stride)
{
    return _mm256_loadu2_m128i((const void *)(from + stride), (const void *)from);
}

/* ---- Moving lanes ---- */

RW_INLINE rw_raw rw_shift_down(rw_raw a, int bytes)
{
    return bytes == 16  ? _mm256_permute2x128_si256(a, a, 1)
           : bytes == 8 ? _mm256_unpackhi_epi64(a, a)
                        : _mm256_srli_epi64(a, 8 * bytes);
}

/* The even or the odd lanes of a, then those of b. gcc would take four times the shuffles. */
#define RW_HAS_UNZIP
RW_INLINE rw_raw rw_unzip(rw_raw a, rw_raw b, int size, bool odd)
{
    const rw_raw low = _mm256_inserti128_si256(a, _mm256_castsi256_si128(b), 1);
    const rw_raw high = _mm256_permute2x128_si256(a, b, 0x31);
    if (size == 8)
        return odd ? rw_zip_high(low, high, 8) : rw_zip_low(low, high, 8);
    return (rw_raw)(odd ? _mm256_shuffle_ps((rw_f32)low, (rw_f32)high, 0xDD)
                        : _mm256_shuffle_ps((rw_f32)low, (rw_f32)high, 0x88));
}

RW_INLINE rw_raw rw_truncate(rw_raw a, int from, int to)
{
    if (to == 4)
        return _mm256_permutevar8x32_epi32(a, (rw_raw)(rw_lane_numbers_i32() * 2));
    /* Gather within each 16 bytes, then join the two. */
    rw_u8 byte = rw_lane_numbers_u8() & 15;
    rw_u8 source = to == 1 ? byte * (uint8_t)from : (byte >> 1) * (uint8_t)from + (byte & 1);
    a = _mm256_shuffle_epi8(a, (rw_raw)(source & 15));
    return rw_zip_low(a, rw_shift_down(a, 16), 16 * to / from);
}

RW_INLINE rw_raw rw_resize(rw_raw a, int from, int to, bool is_signed)
{
    if (from >= to)
        return from == to ? a : rw_truncate(a, from, to);
    __m128i low = rw_low_half(a);
    return is_signed ? RW_EXTEND(epi, low, low, from, to) : RW_EXTEND(epu, low, low, from, to);
}

/* As in avx512.h, by looking up the order of four lanes. */
#define RW_HAS_COMPRESS
RW_INLINE int rw_compress(void *to, rw_raw a, rw_raw wanted, int size)
{
    /* A byte for each lane whose bit is set. */
    static const int32_t lanes[16] = {0,      0,        0x01,     0x0100,    0x02,   0x0200,
                                      0x0201, 0x020100, 0x03,     0x0300,    0x0301, 0x030100,
                                      0x0302, 0x030200, 0x030201, 0x03020100};
    if (size == 8) {
        const int mask = _mm256_movemask_pd((rw_f64)wanted);
        const rw_u64 order = (rw_u64)rw_resize(rw_load_low(&lanes[mask], 4), 1, 8, false) * 2;
        rw_store_low(to, _mm256_permutevar8x32_epi32(a, (rw_raw)(order | (order + 1) << 32)), 32);
        return __builtin_popcount((unsigned)mask);
    }
    const unsigned mask = (unsigned)_mm256_movemask_ps((rw_f32)wanted);
    const __m128i both = _mm_set_epi32(0, 0, lanes[mask >> 4], lanes[mask & 15]);
    const rw_raw packed = (rw_raw)_mm256_permutevar_ps((rw_f32)a, _mm256_cvtepu8_epi32(both));
    rw_store_low(to, packed, 16);
    rw_store_low((char *)to + 4 * __builtin_popcount(mask & 15), rw_shift_down(packed, 16), 16);
    return __builtin_popcount(mask);
}

RW_INLINE rw_raw rw_blend(rw_raw mask, rw_raw a, rw_raw b, int size)
{
    /* The compiler would do this too, but only after spreading each lane's top bit again. */
    if (__builtin_constant_p(b[0] | b[1] | b[2] | b[3]) && !(b[0] | b[1] | b[2] | b[3]))
        return mask & a;
    if (size < 4)
        return _mm256_blendv_epi8(b, a, mask);
    if (size == 4)
        return (rw_raw)_mm256_blendv_ps((rw_f32)b, (rw_f32)a, (rw_f32)mask);
    return (rw_raw)_mm256_blendv_pd((rw_f64)b, (rw_f64)a, (rw_f64)mask);
}

RW_INLINE int rw_count_full_bytes(rw_raw mask)
{
    return __builtin_ctzll(~(uint64_t)(uint32_t)_mm256_movemask_epi8(mask));
}

/* Four masks of `size`-byte lanes, as one of bytes. That takes about as long as narrowing one. */
#define RW_JOINS_MASKS(size, vectors) ((size) >= 4 && (vectors) == 4)
RW_INLINE rw_raw rw_join_masks(const void *four, int size)
{
    const __m256i *masks = four;
    const rw_raw words = _mm256_packs_epi16(_mm256_packs_epi32(masks[0], masks[1]),
                                            _mm256_packs_epi32(masks[2], masks[3]));
    const rw_raw order = (rw_raw)(rw_i32){0, 4, 1, 5, 2, 6, 3, 7};
    return rw_resize(_mm256_permutevar8x32_epi32(words, order), size / 4, 1, true);
}

#include <rankwise/simd/lane_masks.h>

/* ---- Arithmetic ---- */

RW_DEFINE_EXTREMES_BY_SELECT(i64, 64, int64_t)
RW_DEFINE_EXTREMES_BY_SELECT(u64, 64, uint64_t)
RW_DEFINE_FLOAT_PRIMITIVES(f32, 32, ps, _mm256_round_ps, _mm256_cmp_ps)
RW_DEFINE_FLOAT_PRIMITIVES(f64, 64, pd, _mm256_round_pd, _mm256_cmp_pd)

/* ---- Floats of other widths ---- */

RW_UNARY(rw_f64, f64_from, f32, _mm256_cvtps_pd((__m128)rw_low_half((rw_raw)a)))
RW_UNARY(rw_f32, f32_from, f64, _mm256_zextps128_ps256(_mm256_cvtpd_ps(a)))

RW_INLINE rw_f32 rw_decode_f16(rw_raw halves)
{
    return _mm256_cvtph_ps(rw_low_half(halves));
}

RW_INLINE rw_raw rw_encode_f16(rw_f32 a)
{
    return _mm256_zextsi128_si256(_mm256_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT));
}

#endif
