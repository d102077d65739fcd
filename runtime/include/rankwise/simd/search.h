/* Finding where a row's least or greatest element is, without carrying an index for every vector.
 * One pass finds its value, and each lane notes the last step that bettered it. Only the first step
 * to reach that value is read again. No branch depends on the data, unless there is a NaN. */
#ifndef RANKWISE_SIMD_SEARCH_H
#define RANKWISE_SIMD_SEARCH_H

enum { RW_SEARCH_VECTORS = 4 };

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

/* The least of some counts. Few targets compare 64 bits, so such a lane holds its count twice. */
RW_INLINE int64_t rw_least_count(rw_raw counts, int size)
{
    return size == 1   ? rw_best_u8((rw_u8)counts, false)[0]
           : size == 2 ? rw_best_u16((rw_u16)counts, false)[0]
                       : rw_best_u32((rw_u32)counts, false)[0];
}

/* How many lanes of a step's masks are true before the first that is not. */
#define RW_DEFINE_COUNT_IN_STEP(bits)                                          \
    RW_INLINE int64_t rw_count_in_step_m##bits(const rw_m##bits *masks)        \
    {                                                                          \
        const unsigned lanes = RW_LANES((bits) / 8);                           \
        unsigned count = 0;                                                    \
        RW_UNROLL                                                              \
        for (int v = RW_SEARCH_VECTORS - 1; v >= 0; v--) {                     \
            const unsigned own = (unsigned)rw_count_leading_m##bits(masks[v]); \
            count = own + (count & -(own / lanes));                            \
        }                                                                      \
        return count;                                                          \
    }
RW_EACH_WIDTH(RW_DEFINE_COUNT_IN_STEP)

/* rw_find_least_NAME and rw_find_greatest_NAME give the place of a row's first NaN, or else of its
 * first such element. They load elements of `size` bytes as T. The row has at least a step. Its
 * second step overlaps the first, so that its last one is whole. */
#define RW_DEFINE_SEARCH(name, size, load, T, bits)                                                \
    enum { RW_SEARCH_STEP_##name = RW_SEARCH_VECTORS * RW_LANES((bits) / 8) };                     \
    /* From the step at `start` on: the first element that is a NaN, or else `wanted`. It stays in \
     * the row even if another thread has overwritten that. */                                     \
    RW_INLINE int64_t rw_find_first_##name(const char *row, int64_t length, int64_t start,         \
                                           rw_##T wanted, bool nan)                                \
    {                                                                                              \
        enum { LANES = RW_LANES((bits) / 8), STEP = RW_SEARCH_STEP_##name };                       \
        for (; start < length; start += STEP) {                                                    \
            const int64_t at = start < 0 ? 0 : start;                                              \
            rw_m##bits others[RW_SEARCH_VECTORS];                                                  \
            RW_UNROLL                                                                              \
            for (int v = 0; v < RW_SEARCH_VECTORS; v++) {                                          \
                const rw_##T own = load(row + (at + (int64_t)v * LANES) * (size), LANES);          \
                others[v] = nan ? rw_eq_##T(own, own) : rw_ne_##T(own, wanted);                    \
            }                                                                                      \
            const int64_t before = rw_count_in_step_m##bits(others);                               \
            if (!RW_SELDOM(before == STEP))                                                        \
                return at + before;                                                                \
        }                                                                                          \
        return 0;                                                                                  \
    }                                                                                              \
    RW_INLINE rw_##T rw_best_in_step_##name(const char *at, const rw_port *port,                   \
                                            rw_m##bits *numbers, bool greatest)                    \
    {                                                                                              \
        enum { LANES = RW_LANES((bits) / 8) };                                                     \
        rw_##T own[RW_SEARCH_VECTORS];                                                             \
        rw_prefetch(at, port->ahead, RW_SEARCH_STEP_##name *(size));                               \
        rw_prime_pages(at, port, RW_SEARCH_STEP_##name *(size));                                   \
        RW_UNROLL                                                                                  \
        for (int v = 0; v < RW_SEARCH_VECTORS; v++)                                                \
            own[v] = load(at + (int64_t)v * LANES * (size), LANES);                                \
        *numbers &= rw_are_numbers_##T(own, RW_SEARCH_VECTORS);                                    \
        return rw_better_##T(rw_better_##T(own[0], own[1], greatest),                              \
                             rw_better_##T(own[2], own[3], greatest), greatest);                   \
    }                                                                                              \
    RW_INLINE int64_t rw_find_best_##name(const char *row, int64_t length, const rw_port *port,    \
                                          bool greatest)                                           \
    {                                                                                              \
        enum { STEP = RW_SEARCH_STEP_##name };                                                     \
        const int64_t first = -(-length & (STEP - 1)); /* where a whole first step would start */  \
        rw_m##bits numbers = rw_splat_m##bits(true);                                               \
        rw_##T best = rw_best_in_step_##name(row, port, &numbers, greatest);                       \
        /* Narrow lanes may wrap, which only starts the second reading sooner. */                  \
        rw_u##bits step = {0}, noted = {0};                                                        \
        for (int64_t at = first + STEP; at < length; at += STEP) {                                 \
            const rw_##T fresh =                                                                   \
                rw_best_in_step_##name(row + at * (size), port, &numbers, greatest);               \
            step += (uint##bits##_t)0x100000001;                                                   \
            noted = rw_select_u##bits(greatest ? rw_lt_##T(best, fresh) : rw_lt_##T(fresh, best),  \
                                      step, noted);                                                \
            best = rw_better_##T(best, fresh, greatest);                                           \
        }                                                                                          \
        if (RW_SELDOM(!rw_all_m##bits(numbers)))                                                   \
            return rw_find_first_##name(row, length, first, best, true);                           \
        const rw_##T wanted = rw_best_##T(best, greatest);                                         \
        noted = rw_select_u##bits(rw_eq_##T(best, wanted), noted, step);                           \
        return rw_find_first_##name(                                                               \
            row, length, first + rw_least_count((rw_raw)noted, (bits) / 8) * STEP, wanted, false); \
    }                                                                                              \
    RW_INLINE int64_t rw_find_least_##name(const void *row, int64_t length, const rw_port *port)   \
    {                                                                                              \
        return rw_find_best_##name(row, length, port, false);                                      \
    }                                                                                              \
    RW_INLINE int64_t rw_find_greatest_##name(const void *row, int64_t length,                     \
                                              const rw_port *port)                                 \
    {                                                                                              \
        return rw_find_best_##name(row, length, port, true);                                       \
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
