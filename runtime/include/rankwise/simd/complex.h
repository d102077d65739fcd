/* Complex values. Their parts alternate in memory, and each has its own register in a kernel. */
#ifndef RANKWISE_SIMD_COMPLEX_H
#define RANKWISE_SIMD_COMPLEX_H

#define RW_EVEN(lane, lanes) (2 * (lane))
#define RW_ODD(lane, lanes) (2 * (lane) + 1)
#define RW_FIRST_PAIRS(lane, lanes) ((lane) / 2 + (lane) % 2 * (lanes))
#define RW_LAST_PAIRS(lane, lanes) (RW_FIRST_PAIRS(lane, lanes) + (lanes) / 2)

#ifdef RW_HAS_UNZIP
#define RW_TAKE_PARTS(bits, first, last, which) rw_unzip(first, last, (bits) / 8, which(0, 0))
#else
#define RW_TAKE_PARTS(bits, first, last, which) \
    RW_SHUFFLE(rw_u##bits, first, last, RW_FOR_LANES_##bits(which))
#endif

/* The lanes of a complex type fill one vector of memory, or two. */
#define RW_DEFINE_COMPLEX(C, T, bits)                                                             \
    typedef struct rw_##C {                                                                       \
        rw_##T real, imag;                                                                        \
    } rw_##C;                                                                                     \
    RW_INLINE rw_##C rw_complex_##T(rw_##T real, rw_##T imag)                                     \
    {                                                                                             \
        return (rw_##C){real, imag};                                                              \
    }                                                                                             \
    RW_UNARY(rw_##T, real, C, a.real)                                                             \
    RW_UNARY(rw_##T, imag, C, a.imag)                                                             \
    RW_UNARY(rw_raw, first_pairs, C,                                                              \
             RW_SHUFFLE(rw_u##bits, a.real, a.imag, RW_FOR_LANES_##bits(RW_FIRST_PAIRS)))         \
    RW_UNARY(rw_raw, last_pairs, C,                                                               \
             RW_SHUFFLE(rw_u##bits, a.real, a.imag, RW_FOR_LANES_##bits(RW_LAST_PAIRS)))          \
    RW_INLINE rw_##C rw_from_pairs_##C(rw_raw first, rw_raw last)                                 \
    {                                                                                             \
        return (rw_##C){(rw_##T)RW_TAKE_PARTS(bits, first, last, RW_EVEN),                        \
                        (rw_##T)RW_TAKE_PARTS(bits, first, last, RW_ODD)};                        \
    }                                                                                             \
    RW_INLINE rw_##C rw_load_one_##C(const void *from)                                            \
    {                                                                                             \
        return (rw_##C){rw_load_one_##T(from), rw_load_one_##T((const char *)from + (bits) / 8)}; \
    }                                                                                             \
    RW_INLINE rw_##C rw_load_##C(const void *from, int lanes)                                     \
    {                                                                                             \
        const char *last = (const char *)from + (bits) / 4 * lanes - RW_VECTOR_BYTES;             \
        return rw_from_pairs_##C(rw_load_low(from, RW_VECTOR_BYTES),                              \
                                 rw_load_low(last, RW_VECTOR_BYTES));                             \
    }                                                                                             \
    RW_INLINE rw_##C rw_load_part_##C(const void *from, int64_t count)                            \
    {                                                                                             \
        const int64_t bytes = (bits) / 4 * count, beyond = bytes - RW_VECTOR_BYTES;               \
        if (beyond <= 0)                                                                          \
            return rw_from_pairs_##C(rw_load_some(from, bytes), (rw_raw){0});                     \
        return rw_from_pairs_##C(rw_load_low(from, RW_VECTOR_BYTES),                              \
                                 rw_load_some((const char *)from + RW_VECTOR_BYTES, beyond));     \
    }                                                                                             \
    RW_INLINE void rw_store_part_##C(void *to, rw_##C a, int64_t count)                           \
    {                                                                                             \
        const int64_t bytes = (bits) / 4 * count, beyond = bytes - RW_VECTOR_BYTES;               \
        rw_store_some(to, rw_first_pairs_##C(a), beyond > 0 ? RW_VECTOR_BYTES : bytes);           \
        if (beyond > 0)                                                                           \
            rw_store_some((char *)to + RW_VECTOR_BYTES, rw_last_pairs_##C(a), beyond);            \
    }                                                                                             \
    /* Data that is aligned only to a part never reaches an address that can be streamed to. */   \
    RW_INLINE void rw_stream_##C(void *to, rw_##C a, int lanes, bool stream)                      \
    {                                                                                             \
        stream = stream && rw_is_aligned(to, RW_VECTOR_BYTES);                                    \
        rw_stream_u8(to, (rw_u8)rw_first_pairs_##C(a), RW_VECTOR_BYTES, stream);                  \
        if ((bits) / 4 * lanes > RW_VECTOR_BYTES)                                                 \
            rw_stream_u8((char *)to + RW_VECTOR_BYTES, (rw_u8)rw_last_pairs_##C(a),               \
                         RW_VECTOR_BYTES, stream);                                                \
    }                                                                                             \
    RW_INLINE void rw_store_##C(void *to, rw_##C a, int lanes)                                    \
    {                                                                                             \
        rw_stream_##C(to, a, lanes, false);                                                       \
    }
RW_DEFINE_COMPLEX(c64, f32, 32)
RW_DEFINE_COMPLEX(c128, f64, 64)

#endif
