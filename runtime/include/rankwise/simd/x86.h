/* What AVX2 and AVX-512 spell alike. The target defines RW_X86(name) as its intrinsic. */
#ifndef RANKWISE_SIMD_X86_H
#define RANKWISE_SIMD_X86_H

#define RW_SHORT_ROWS 1
#define RW_PIPELINES 1
#define RW_CUTS_CHAINS 1

/* Two vectors halve the loop's own instructions. Streaming stores are up to twice as fast when a
 * step fills a cache line. */
#define RW_CHEAP_STEP(bytes) ((bytes) <= 16 ? 4 : 2)

RW_INLINE void rw_stream_fence(void)
{
    _mm_sfence();
}

#define RW_DEFINE_ZIP(half, unpack)                              \
    RW_INLINE rw_raw rw_zip_##half(rw_raw a, rw_raw b, int size) \
    {                                                            \
        switch (size) {                                          \
        case 1: return RW_X86(unpack##_epi8)(a, b);              \
        case 2: return RW_X86(unpack##_epi16)(a, b);             \
        case 4: return RW_X86(unpack##_epi32)(a, b);             \
        default: return RW_X86(unpack##_epi64)(a, b);            \
        }                                                        \
    }
RW_DEFINE_ZIP(low, unpacklo)
RW_DEFINE_ZIP(high, unpackhi)

/* `half` and `quarter` are the low part of the vector, in the types that the intrinsics take. */
#define RW_EXTEND(kind, half, quarter, from, to)                                                  \
    ((from) == 4 ? RW_X86(cvt##kind##32_epi64)(half)                                              \
     : (from) == 2                                                                                \
         ? ((to) == 4 ? RW_X86(cvt##kind##16_epi32)(half) : RW_X86(cvt##kind##16_epi64)(quarter)) \
     : (to) == 2 ? RW_X86(cvt##kind##8_epi16)(half)                                               \
     : (to) == 4 ? RW_X86(cvt##kind##8_epi32)(quarter)                                            \
                 : RW_X86(cvt##kind##8_epi64)(quarter))

#define RW_DEFINE_EXTREMES(T, raw, suffix)                             \
    RW_BINARY(rw_##T, lesser, T, RW_X86(min_##suffix)((raw)a, (raw)b)) \
    RW_BINARY(rw_##T, greater, T, RW_X86(max_##suffix)((raw)a, (raw)b))
RW_DEFINE_EXTREMES(i8, rw_raw, epi8)
RW_DEFINE_EXTREMES(u8, rw_raw, epu8)
RW_DEFINE_EXTREMES(i16, rw_raw, epi16)
RW_DEFINE_EXTREMES(u16, rw_raw, epu16)
RW_DEFINE_EXTREMES(i32, rw_raw, epi32)
RW_DEFINE_EXTREMES(u32, rw_raw, epu32)

#define RW_HAS_FMA
#define RW_HAS_ORDERED
#define RW_DEFINE_FLOAT_PRIMITIVES(T, bits, suffix, round_to, compare)                     \
    RW_DEFINE_EXTREMES(T, rw_##T, suffix)                                                  \
    RW_BINARY(rw_m##bits, ordered, T, compare(a, b, _CMP_ORD_Q))                           \
    RW_UNARY(rw_##T, sqrt, T, RW_X86(sqrt_##suffix)(a))                                    \
    RW_TERNARY(fma, T, RW_X86(fmadd_##suffix)(a, b, c))                                    \
    RW_TERNARY(mad, T, rw_fma_##T(a, b, c))                                                \
    RW_UNARY(rw_##T, round, T, round_to(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC)) \
    RW_UNARY(rw_##T, floor, T, round_to(a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC))     \
    RW_UNARY(rw_##T, ceil, T, round_to(a, _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC))      \
    RW_UNARY(rw_##T, trunc, T, round_to(a, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC))

#endif
