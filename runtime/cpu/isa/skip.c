/* Passing over keys that cannot be among the best. Built once for each instruction set. */
#include <rankwise/simd.h>

#if RW_ISA_BUILT
#include "cpu/movers.h"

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
            if (rw_count_leading_m##bits(all) < LANES)                                            \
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

int64_t RW_FOR_ISA(rw_skip)(const void *keys, int64_t count, rw_dtype dtype, const void *bound,
                            bool largest)
{
    switch (dtype) {
    case RW_I32: return skip_either_i32(keys, count, bound, largest);
    case RW_I64: return skip_either_i64(keys, count, bound, largest);
    case RW_F32: return skip_either_f32(keys, count, bound, largest);
    default: return skip_either_f64(keys, count, bound, largest);
    }
}

#endif
