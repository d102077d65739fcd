/* Masks for targets without mask registers: each lane is all ones or all zeros. The target
 * defines rw_blend, rw_count_full_bytes, rw_resize and rw_shift_down first. */
#ifndef RANKWISE_SIMD_LANE_MASKS_H
#define RANKWISE_SIMD_LANE_MASKS_H

#define RW_DEFINE_MASK(bits)                                                        \
    typedef rw_i##bits rw_m##bits;                                                  \
    RW_INLINE rw_m##bits rw_splat_m##bits(bool x)                                   \
    {                                                                               \
        return rw_splat_i##bits(x ? -1 : 0);                                        \
    }                                                                               \
    RW_UNARY(bool, all, m##bits, rw_count_full_bytes((rw_raw)a) == RW_VECTOR_BYTES) \
    RW_UNARY(bool, first, m##bits, a[0])                                            \
    /* True in the first `count` lanes. */                                          \
    RW_INLINE rw_m##bits rw_live_m##bits(int64_t count)                             \
    {                                                                               \
        return (rw_m##bits)(rw_lane_numbers_i##bits() < (int##bits##_t)count);      \
    }                                                                               \
    /* How many lanes are true before the first that is not. */                     \
    RW_INLINE int rw_count_leading_m##bits(rw_m##bits a)                            \
    {                                                                               \
        return rw_count_full_bytes((rw_raw)a) / ((bits) / 8);                       \
    }                                                                               \
    RW_INLINE rw_m##bits rw_shift_m##bits(rw_m##bits a, int lanes)                  \
    {                                                                               \
        return (rw_m##bits)rw_shift_down((rw_raw)a, lanes * (bits) / 8);            \
    }
RW_EACH_WIDTH(RW_DEFINE_MASK)

#define RW_RESIZE_MASK(mask, from, to) rw_resize((rw_raw)(mask), (from) / 8, (to) / 8, true)

#define RW_DEFINE_COMPARISONS(T, bits, element)                                  \
    RW_BINARY(rw_m##bits, eq, T, a == b)                                         \
    RW_BINARY(rw_m##bits, ne, T, a != b)                                         \
    RW_BINARY(rw_m##bits, lt, T, a < b)                                          \
    RW_BINARY(rw_m##bits, le, T, a <= b)                                         \
    RW_INLINE rw_##T rw_select_##T(rw_m##bits mask, rw_##T a, rw_##T b)          \
    {                                                                            \
        return (rw_##T)rw_blend((rw_raw)mask, (rw_raw)a, (rw_raw)b, (bits) / 8); \
    }
RW_EACH_NUMBER(RW_DEFINE_COMPARISONS)

/* For types that have no instruction for these. */
#define RW_DEFINE_EXTREMES_BY_SELECT(T, bits, element)                 \
    RW_BINARY(rw_##T, lesser, T, rw_select_##T(rw_lt_##T(a, b), a, b)) \
    RW_BINARY(rw_##T, greater, T, rw_select_##T(rw_lt_##T(b, a), a, b))

#endif
