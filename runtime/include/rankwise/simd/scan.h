/* Moving lanes for scans. A step joins pairs of blocks of `lanes` lanes, a constant, so that all
 * but the last steps stay within 16 bytes, where moves are cheap. */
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

#define RW_DEFINE_FIRST_BLOCKS(bits)                                           \
    RW_INLINE rw_m##bits rw_first_blocks_m##bits(int lanes)                    \
    {                                                                          \
        return rw_eq_i##bits(rw_lane_numbers_i##bits() & (int##bits##_t)lanes, \
                             rw_splat_i##bits(0));                             \
    }
RW_EACH_WIDTH(RW_DEFINE_FIRST_BLOCKS)

#define RW_DEFINE_SCAN_MOVES(T, bits, element)                                              \
    /* Gives each pair the last lane of its first block. */                                 \
    RW_INLINE rw_##T rw_carry_##T(rw_##T a, int lanes)                                      \
    {                                                                                       \
        const rw_i##bits from = (rw_lane_numbers_i##bits() & (int##bits##_t)(-2 * lanes)) + \
                                (int##bits##_t)(lanes - 1);                                 \
        return RW_PERMUTE(bits, a, from);                                                   \
    }                                                                                       \
    /* The first blocks of a, and the second ones of b. */                                  \
    RW_INLINE rw_##T rw_keep_first_##T(rw_##T a, rw_##T b, int lanes)                       \
    {                                                                                       \
        return rw_select_##T(rw_first_blocks_m##bits(lanes), a, b);                         \
    }                                                                                       \
    RW_INLINE rw_##T rw_spread_##T(rw_##T a, int64_t lane)                                  \
    {                                                                                       \
        const rw_i##bits from = rw_splat_i##bits((int##bits##_t)lane);                      \
        return RW_PERMUTE(bits, a, from);                                                   \
    }
RW_EACH_NUMBER(RW_DEFINE_SCAN_MOVES)

/* A mask's lanes move as integers. */
#define RW_DEFINE_MASK_SCAN_MOVES(bits)                                               \
    RW_UNARY(rw_i##bits, widen, m##bits,                                              \
             rw_select_i##bits(a, rw_splat_i##bits(-1), rw_splat_i##bits(0)))         \
    RW_UNARY(rw_m##bits, nonzero, i##bits, rw_ne_i##bits(a, rw_splat_i##bits(0)))     \
    RW_INLINE rw_m##bits rw_carry_m##bits(rw_m##bits a, int lanes)                    \
    {                                                                                 \
        return rw_nonzero_i##bits(rw_carry_i##bits(rw_widen_m##bits(a), lanes));      \
    }                                                                                 \
    RW_INLINE rw_m##bits rw_keep_first_m##bits(rw_m##bits a, rw_m##bits b, int lanes) \
    {                                                                                 \
        return rw_select_m##bits(rw_first_blocks_m##bits(lanes), a, b);               \
    }                                                                                 \
    RW_INLINE rw_m##bits rw_spread_m##bits(rw_m##bits a, int64_t lane)                \
    {                                                                                 \
        return rw_nonzero_i##bits(rw_spread_i##bits(rw_widen_m##bits(a), lane));      \
    }
RW_EACH_WIDTH(RW_DEFINE_MASK_SCAN_MOVES)

#endif
