/* Moving lanes for scans. `lanes` is a constant. */
#ifndef RANKWISE_SIMD_SCAN_H
#define RANKWISE_SIMD_SCAN_H

/* Lane i becomes lane from[i] of a. Clang has no builtin for that, but finds it in the loop. */
#ifdef __clang__
#define RW_PERMUTE(bits, a, from)                      \
    __extension__({                                    \
        __typeof__(a) moved = a;                       \
        RW_UNROLL                                      \
        for (int i = 0; i < RW_LANES((bits) / 8); i++) \
            moved[i] = (a)[(from)[i]];                 \
        moved;                                         \
    })
#else
#define RW_PERMUTE(bits, a, from) __builtin_shuffle(a, from)
#endif

#define RW_DEFINE_SCAN_MOVES(T, bits, element)                                               \
    /* Moves each lane up by `lanes`. Those that nothing moves into are of no use. */        \
    RW_INLINE rw_##T rw_slide_##T(rw_##T a, int lanes)                                       \
    {                                                                                        \
        const rw_i##bits from =                                                              \
            (rw_lane_numbers_i##bits() - (int##bits##_t)lanes) & (RW_LANES((bits) / 8) - 1); \
        return RW_PERMUTE(bits, a, from);                                                    \
    }                                                                                        \
    /* The first `lanes` lanes of a, and the rest of b. */                                   \
    RW_INLINE rw_##T rw_keep_first_##T(rw_##T a, rw_##T b, int lanes)                        \
    {                                                                                        \
        return rw_select_##T(rw_live_m##bits(lanes), a, b);                                  \
    }                                                                                        \
    RW_INLINE rw_##T rw_spread_##T(rw_##T a, int64_t lane)                                   \
    {                                                                                        \
        const rw_i##bits from = rw_splat_i##bits((int##bits##_t)lane);                       \
        return RW_PERMUTE(bits, a, from);                                                    \
    }
RW_EACH_NUMBER(RW_DEFINE_SCAN_MOVES)

/* A mask's lanes move as integers. */
#define RW_DEFINE_MASK_SCAN_MOVES(bits)                                               \
    RW_UNARY(rw_i##bits, widen, m##bits,                                              \
             rw_select_i##bits(a, rw_splat_i##bits(-1), rw_splat_i##bits(0)))         \
    RW_UNARY(rw_m##bits, nonzero, i##bits, rw_ne_i##bits(a, rw_splat_i##bits(0)))     \
    RW_INLINE rw_m##bits rw_slide_m##bits(rw_m##bits a, int lanes)                    \
    {                                                                                 \
        return rw_nonzero_i##bits(rw_slide_i##bits(rw_widen_m##bits(a), lanes));      \
    }                                                                                 \
    RW_INLINE rw_m##bits rw_keep_first_m##bits(rw_m##bits a, rw_m##bits b, int lanes) \
    {                                                                                 \
        return rw_select_m##bits(rw_live_m##bits(lanes), a, b);                       \
    }                                                                                 \
    RW_INLINE rw_m##bits rw_spread_m##bits(rw_m##bits a, int64_t lane)                \
    {                                                                                 \
        return rw_nonzero_i##bits(rw_spread_i##bits(rw_widen_m##bits(a), lane));      \
    }
RW_EACH_WIDTH(RW_DEFINE_MASK_SCAN_MOVES)

#endif
