/* Passing over keys that cannot be among the best. Built once for each instruction set. */
#include <rankwise/simd.h>

#if RW_ISA_BUILT
#include "cpu/movers.h"
#include "numbers.h"

#define DEFINE_SKIP(T, bits, element)                                                             \
    RW_INLINE rw_m##bits passes_##T(const element *keys, element bound, bool largest)             \
    {                                                                                             \
        const rw_##T own = rw_load_##T(keys, RW_LANES((bits) / 8)), bounds = rw_splat_##T(bound); \
        return largest ? rw_le_##T(own, bounds) : rw_le_##T(bounds, own);                         \
    }                                                                                             \
    RW_INLINE int64_t skip_##T(const element *keys, int64_t count, element bound, bool largest)   \
    {                                                                                             \
        enum { LANES = RW_LANES((bits) / 8), VECTORS = 4 };                                       \
        int64_t i = 0;                                                                            \
        for (; i <= count - VECTORS * LANES; i += VECTORS * LANES) {                              \
            rw_m##bits all = rw_splat_m##bits(true);                                              \
            RW_UNROLL                                                                             \
            for (int v = 0; v < VECTORS; v++)                                                     \
                all &= passes_##T(keys + i + v * LANES, bound, largest);                          \
            if (!rw_all_m##bits(all))                                                             \
                break;                                                                            \
        }                                                                                         \
        for (; i <= count - LANES; i += LANES) {                                                  \
            const int passed = rw_count_leading_m##bits(passes_##T(keys + i, bound, largest));    \
            if (passed < LANES)                                                                   \
                return i + passed;                                                                \
        }                                                                                         \
        while (i < count && (largest ? keys[i] <= bound : keys[i] >= bound))                      \
            i++;                                                                                  \
        return i;                                                                                 \
    }                                                                                             \
    static int64_t skip_either_##T(const void *keys, int64_t count, const void *bound,            \
                                   bool largest)                                                  \
    {                                                                                             \
        element own;                                                                              \
        memcpy(&own, bound, sizeof own);                                                          \
        return largest ? skip_##T(keys, count, own, true) : skip_##T(keys, count, own, false);    \
    }
DEFINE_SKIP(i32, 32, int32_t)
DEFINE_SKIP(i64, 64, int64_t)
RW_EACH_FLOAT(DEFINE_SKIP)

int64_t RW_FOR_ISA(rw_skip)(rw_line line, const void *bound, bool largest)
{
    switch (line.dtype) {
    case RW_I32: return skip_either_i32(line.keys, line.length, bound, largest);
    case RW_I64: return skip_either_i64(line.keys, line.length, bound, largest);
    case RW_F32: return skip_either_f32(line.keys, line.length, bound, largest);
    default: return skip_either_f64(line.keys, line.length, bound, largest);
    }
}

/* ---- A bar to start from ----
 * The keys are dealt into groups in turn, so that a trend favours none. At least k keys are as good
 * as the kth best of the groups' winners, and seldom many more. The bar is the next worse value.
 * NaNs win no group. */

enum { GROUPS = 64, MOST_PARTS = 16 };

/* With a third more groups than wanted keys, about twice as many keys reach the bar. */
static int64_t count_parts(int64_t wanted)
{
    return rw_divide_up(wanted, GROUPS * 3 / 4);
}

#define DEFINE_BAR(T, bits, element, lowest, highest, next_toward)                             \
    /* Of the groups from `first` on. The last keys are in none, if they fill no vector. */    \
    RW_INLINE void find_winners_##T(rw_line line, int64_t first, int64_t all, bool largest,    \
                                    void *winners)                                             \
    {                                                                                          \
        enum { LANES = RW_LANES((bits) / 8), VECTORS = GROUPS / LANES };                       \
        const element *keys = (const element *)line.keys;                                      \
        rw_##T best[VECTORS];                                                                  \
        RW_UNROLL                                                                              \
        for (int v = 0; v < VECTORS; v++)                                                      \
            best[v] = rw_splat_##T(largest ? (lowest) : (highest));                            \
        int64_t i = first;                                                                     \
        for (; i <= line.length - GROUPS; i += all) {                                          \
            RW_UNROLL                                                                          \
            for (int v = 0; v < VECTORS; v++)                                                  \
                best[v] =                                                                      \
                    rw_better_##T(rw_load_##T(keys + i + v * LANES, LANES), best[v], largest); \
        }                                                                                      \
        RW_UNROLL                                                                              \
        for (int v = 0; v < VECTORS - 1; v++)                                                  \
            if (i + (v + 1) * LANES <= line.length)                                            \
                best[v] =                                                                      \
                    rw_better_##T(rw_load_##T(keys + i + v * LANES, LANES), best[v], largest); \
        memcpy(winners, best, sizeof best);                                                    \
    }                                                                                          \
    static bool set_bar_##T(rw_line line, int64_t wanted, bool largest, void *bar)             \
    {                                                                                          \
        const element worst = largest ? (lowest) : (highest);                                  \
        const int64_t all = count_parts(wanted) * GROUPS;                                      \
        element winners[MOST_PARTS * GROUPS], scratch[(MOST_PARTS + 1) * GROUPS], last;        \
        for (int64_t group = 0; group < all; group += GROUPS) {                                \
            if (largest)                                                                       \
                find_winners_##T(line, group, all, true, winners + group);                     \
            else                                                                               \
                find_winners_##T(line, group, all, false, winners + group);                    \
        }                                                                                      \
        RW_FOR_ISA(rw_find_nth)                                                                \
        ((rw_line){(char *)winners, all, line.dtype}, largest ? all - wanted : wanted - 1,     \
         scratch, &last);                                                                      \
        if (last == worst)                                                                     \
            return false;                                                                      \
        last = next_toward(last, worst);                                                       \
        memcpy(bar, &last, sizeof last);                                                       \
        return true;                                                                           \
    }
#define NEXT_INTEGER(from, toward) ((from) + ((toward) > 0 ? 1 : -1))
DEFINE_BAR(i32, 32, int32_t, INT32_MIN, INT32_MAX, NEXT_INTEGER)
DEFINE_BAR(i64, 64, int64_t, INT64_MIN, INT64_MAX, NEXT_INTEGER)
DEFINE_BAR(f32, 32, float, -INFINITY, INFINITY, nextafterf)
DEFINE_BAR(f64, 64, double, -INFINITY, INFINITY, nextafter)

bool RW_FOR_ISA(rw_set_bar)(rw_line line, int64_t wanted, bool largest, void *bar)
{
    if (count_parts(wanted) > MOST_PARTS || line.length < 2 * GROUPS * count_parts(wanted))
        return false;
    switch (line.dtype) {
    case RW_I32: return set_bar_i32(line, wanted, largest, bar);
    case RW_I64: return set_bar_i64(line, wanted, largest, bar);
    case RW_F32: return set_bar_f32(line, wanted, largest, bar);
    default: return set_bar_f64(line, wanted, largest, bar);
    }
}

#endif
