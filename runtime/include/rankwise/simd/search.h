/* Finding where a row's least or greatest element is, without carrying an index in every lane. One
 * pass finds its value, and notes the best so far at the end of each block. Only the first block
 * to reach that value is read again. No branch depends on the data, unless there is a NaN. */
#ifndef RANKWISE_SIMD_SEARCH_H
#define RANKWISE_SIMD_SEARCH_H

enum { RW_SEARCH_VECTORS = 4, RW_SEARCH_BLOCKS = 32 };

RW_INLINE int64_t rw_at_most(int64_t a, int64_t most)
{
    return a < most ? a : most;
}

/* In elements. It is whole steps: one for a short row, and few more than need be for others. */
RW_INLINE int64_t rw_size_block(int64_t length, int lanes)
{
    const int64_t step = (int64_t)RW_SEARCH_VECTORS * lanes;
    const int64_t steps = (length / RW_SEARCH_BLOCKS + step) / step;
    return step * (steps + (length >= 8 * step));
}

#define RW_DEFINE_BEST(T, bits, element)                               \
    RW_INLINE rw_##T rw_better_##T(rw_##T a, rw_##T b, bool greatest)  \
    {                                                                  \
        return greatest ? rw_greater_##T(a, b) : rw_lesser_##T(a, b);  \
    }                                                                  \
    /* The best of its lanes, in all of them. */                       \
    RW_INLINE rw_##T rw_best_##T(rw_##T a, bool greatest)              \
    {                                                                  \
        RW_UNROLL                                                      \
        for (int half = RW_LANES((bits) / 8) / 2; half > 0; half /= 2) \
            a = rw_better_##T(a, rw_shift_##T(a, half), greatest);     \
        return rw_splat_##T(a[0]);                                     \
    }
RW_EACH_NUMBER(RW_DEFINE_BEST)

/* rw_find_least_NAME and rw_find_greatest_NAME give the place of a row's first NaN, or else of its
 * first such element. They load elements of `size` bytes as T. The row has at least a step. */
#define RW_DEFINE_SEARCH(name, size, load, T, bits)                                                \
    /* Among the vectors from `start` to `end`: the first lane that is a NaN, or else `wanted`. */ \
    RW_INLINE int64_t rw_find_first_##name(const char *row, int64_t length, int64_t start,         \
                                           int64_t end, rw_##T wanted, bool nan)                   \
    {                                                                                              \
        enum { LANES = RW_LANES((bits) / 8) };                                                     \
        int64_t found = length - 1;                                                                \
        for (; start < end; start += LANES) {                                                      \
            const int64_t at = rw_at_most(start, length - LANES);                                  \
            const rw_##T own = load(row + at * (size), LANES);                                     \
            const int64_t others =                                                                 \
                rw_count_leading_m##bits(nan ? rw_eq_##T(own, own) : rw_ne_##T(own, wanted));      \
            /* A miss lands far beyond the row. gcc would make a branch of a choice. */            \
            found = rw_at_most(found, at + others + ((others & LANES) << 48));                     \
        }                                                                                          \
        return found;                                                                              \
    }                                                                                              \
    RW_INLINE int64_t rw_find_best_##name(const char *row, int64_t length, int64_t ahead,          \
                                          bool greatest)                                           \
    {                                                                                              \
        enum { LANES = RW_LANES((bits) / 8), STEP = RW_SEARCH_VECTORS * LANES };                   \
        const int64_t block = rw_size_block(length, LANES);                                        \
        rw_##T best = load(row, LANES), so_far[RW_SEARCH_BLOCKS], *noted = so_far;                 \
        for (int64_t start = 0; start < length; start += block) {                                  \
            /* The last block takes whole steps too, back from the row's end. */                   \
            const int64_t end = rw_at_most(start + block, length);                                 \
            rw_m##bits numbers = rw_splat_m##bits(true);                                           \
            for (int64_t at = end + ((start - end) & -STEP); at < end; at += STEP) {               \
                rw_##T own[RW_SEARCH_VECTORS];                                                     \
                rw_prefetch(row + at * (size), ahead, STEP * (size));                              \
                RW_UNROLL                                                                          \
                for (int v = 0; v < RW_SEARCH_VECTORS; v++)                                        \
                    own[v] = load(row + (at + (int64_t)v * LANES) * (size), LANES);                \
                numbers &= rw_are_numbers_##T(own, RW_SEARCH_VECTORS);                             \
                RW_UNROLL                                                                          \
                for (int v = 1; v < RW_SEARCH_VECTORS; v++)                                        \
                    own[0] = rw_better_##T(own[0], own[v], greatest);                              \
                best = rw_better_##T(best, own[0], greatest);                                      \
            }                                                                                      \
            if (RW_SELDOM(!rw_all_m##bits(numbers)))                                               \
                return rw_find_first_##name(row, length, start, end, best, true);                  \
            *noted++ = best;                                                                       \
        }                                                                                          \
        best = rw_best_##T(best, greatest);                                                        \
        int64_t first = 0;                                                                         \
        for (const rw_##T *earlier = so_far; earlier + 1 < noted; earlier++)                       \
            first += rw_all_m##bits(rw_ne_##T(*earlier, best));                                    \
        return rw_find_first_##name(row, length, first * block, (first + 1) * block, best, false); \
    }                                                                                              \
    RW_OUTLINE int64_t rw_find_least_##name(const void *row, int64_t length, int64_t ahead)        \
    {                                                                                              \
        return rw_find_best_##name(row, length, ahead, false);                                     \
    }                                                                                              \
    RW_OUTLINE int64_t rw_find_greatest_##name(const void *row, int64_t length, int64_t ahead)     \
    {                                                                                              \
        return rw_find_best_##name(row, length, ahead, true);                                      \
    }

/* Any byte but 0 is true. */
RW_INLINE rw_u8 rw_load_truths(const void *from, int lanes)
{
    return rw_lesser_u8(rw_load_u8(from, lanes), rw_splat_u8(1));
}

#define RW_DEFINE_NUMBER_SEARCH(T, bits, element) \
    RW_DEFINE_SEARCH(T, (bits) / 8, rw_load_##T, T, bits)
RW_EACH_NUMBER(RW_DEFINE_NUMBER_SEARCH)
RW_DEFINE_SEARCH(bool, 1, rw_load_truths, u8, 8)
RW_DEFINE_SEARCH(f16, 2, rw_load_f16, f32, 32)
RW_DEFINE_SEARCH(bf16, 2, rw_load_bf16, f32, 32)

#endif
