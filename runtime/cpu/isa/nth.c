/* The key of one rank in a line, by quickselect in vectors. Built once for each instruction set.
 * Within this file `size` is a constant: the bytes of a key, 4 or 8. */
#include <rankwise/simd.h>

#if RW_ISA_BUILT
#include "cpu/movers.h"
#include "numbers.h"

enum { VECTOR = RW_VECTOR_BYTES };

RW_INLINE rw_raw splat(int64_t x, int size)
{
    return size == 4 ? (rw_raw)rw_splat_i32((int32_t)x) : (rw_raw)rw_splat_i64(x);
}

/* All ones where a < b. */
RW_INLINE rw_raw is_below(rw_raw a, rw_raw b, int size)
{
    return size == 4 ? (rw_raw)((rw_i32)a < (rw_i32)b) : (rw_raw)((rw_i64)a < (rw_i64)b);
}

RW_INLINE rw_raw add(rw_raw a, rw_raw b, int size)
{
    return size == 4 ? (rw_raw)((rw_i32)a + (rw_i32)b) : a + b;
}

RW_INLINE rw_raw greater(rw_raw a, rw_raw b, int size)
{
    return size == 4 ? (rw_raw)rw_greater_i32((rw_i32)a, (rw_i32)b)
                     : (rw_raw)rw_greater_i64((rw_i64)a, (rw_i64)b);
}

RW_INLINE int64_t highest(int size)
{
    return size == 4 ? INT32_MAX : INT64_MAX;
}

/* ---- Orders: integers that are ordered as the keys are ---- */

/* The highest fills up a run's last vector. */
typedef struct run {
    char *orders;
    int64_t count;
} run;

RW_INLINE int64_t order_at(run own, int64_t i, int size)
{
    return size == 4 ? ((const int32_t *)own.orders)[i] : ((const int64_t *)own.orders)[i];
}

/* Makes the vector at byte `at` the last. It is stored whole, because a load that spanned two
 * stores would wait for both. */
RW_INLINE void store_last(run own, int64_t at, rw_raw orders, int size)
{
    const rw_raw numbers =
        size == 4 ? (rw_raw)rw_lane_numbers_i32() : (rw_raw)rw_lane_numbers_i64();
    const rw_raw live = is_below(numbers, splat(own.count - at / size, size), size);
    rw_store_low(own.orders + at, (live & orders) | (~live & splat(highest(size), size)), VECTOR);
}

RW_INLINE void end_run(run own, int size)
{
    const int64_t at = own.count * size & -VECTOR;
    store_last(own, at, rw_load_low(own.orders + at, VECTOR), size);
}

/* -0 is just below +0, and every NaN is the highest. */
RW_INLINE rw_raw order_floats(rw_raw bits, int size)
{
    const rw_raw magnitude = splat(highest(size), size);
    const rw_raw infinity = splat(size == 4 ? INT64_C(0xff) << 23 : INT64_C(0x7ff) << 52, size);
    const rw_raw nan = is_below(infinity, bits & magnitude, size);
    return (nan & magnitude) | (~nan & (bits ^ (is_below(bits, splat(0, size), size) & magnitude)));
}

RW_INLINE void start_run(run own, const char *keys, bool floats, int size)
{
    int64_t at = 0;
    for (; own.count * size - at > VECTOR; at += VECTOR) {
        const rw_raw bits = rw_load_low(keys + at, VECTOR);
        rw_store_low(own.orders + at, floats ? order_floats(bits, size) : bits, VECTOR);
    }
    const rw_raw bits = rw_load_some(keys + at, own.count * size - at);
    store_last(own, at, floats ? order_floats(bits, size) : bits, size);
}

/* ---- Quickselect ---- */

/* Of a few from places that no pattern in the data is likely to follow, the one whose rank among
 * them is most like `rank` among all. */
RW_INLINE int64_t choose_pivot(run own, int64_t rank, uint64_t *dice, int size)
{
    enum { MOST_SAMPLES = 9, MANY = 512 };
    int64_t samples[MOST_SAMPLES] = {0};
    const int taken = own.count > MANY ? MOST_SAMPLES : 3;
    for (int i = 0; i < taken; i++) {
        *dice = *dice * 6364136223846793005U + 1442695040888963407U;
        int64_t sample =
            order_at(own, (int64_t)((__uint128_t)*dice * (uint64_t)own.count >> 64), size);
        for (int k = 0; k < i; k++) {
            const int64_t lesser = rw_least(samples[k], sample);
            sample = rw_most(samples[k], sample);
            samples[k] = lesser;
        }
        samples[i] = sample;
    }
    return samples[rank * taken / own.count];
}

RW_INLINE int64_t count_below(run own, int64_t limit, int size)
{
    enum { STRETCH = 1 << 20 }; /* bytes; the counts of so few fit 32 bits */
    int64_t below = 0;
    for (int64_t at = 0, bytes = own.count * size; at < bytes;) {
        rw_i32 words = {0};
        for (const int64_t end = rw_least(bytes, at + STRETCH); at < end; at += VECTOR)
            words -=
                (rw_i32)is_below(rw_load_low(own.orders + at, VECTOR), splat(limit, size), size);
        RW_UNROLL
        for (int half = RW_LANES(4) / 2; half > 0; half /= 2)
            words += rw_shift_i32(words, half);
        below += words[0] / (size / 4);
    }
    return below;
}

/* Moves those below `pivot`, or else those above it, to the front. Returns how many there are. */
RW_INLINE int64_t keep_side(run own, int64_t pivot, bool below, int size)
{
    int64_t kept = 0;
#ifdef RW_HAS_COMPRESS
    const rw_raw pivots = splat(pivot, size);
    for (int64_t i = 0; i < own.count; i += RW_LANES(size)) {
        const rw_raw orders = rw_load_low(own.orders + i * size, VECTOR);
        const rw_raw wanted =
            below ? is_below(orders, pivots, size) : is_below(pivots, orders, size);
        kept += rw_compress(own.orders + kept * size, orders, wanted, size);
    }
    /* What follows the run is above any pivot but the highest. */
    return below || pivot == highest(size) ? kept : kept - (-own.count & (RW_LANES(size) - 1));
#else
#pragma GCC unroll 4
    for (int64_t i = 0; i < own.count; i++) {
        const int64_t order = order_at(own, i, size);
        memcpy(own.orders + kept * size, &order, (size_t)size);
        kept += below ? order < pivot : order > pivot;
    }
    return kept;
#endif
}

/* The greatest that has no more than `rank` below it. It has no branch to guess. */
RW_INLINE int64_t select_by_counting(run own, int64_t rank, int size)
{
    rw_raw found = splat(~highest(size), size);
    for (int64_t at = 0; at < own.count * size; at += VECTOR) {
        const rw_raw orders = rw_load_low(own.orders + at, VECTOR);
        rw_raw spare = splat(rank, size);
        for (int64_t i = 0; i < own.count; i++)
            spare = add(spare, is_below(rw_load_splat(own.orders + i * size, size), orders, size),
                        size);
        const rw_raw beyond = is_below(spare, splat(0, size), size);
        found = greater(found, (beyond & found) | (~beyond & orders), size);
    }
    RW_UNROLL
    for (int half = VECTOR / 2; half >= size; half /= 2)
        found = greater(found, rw_shift_down(found, half), size);
    return size == 4 ? ((rw_i32)found)[0] : found[0];
}

RW_INLINE int64_t select_order(run own, int64_t rank, int size)
{
    const int64_t few = rw_most(12, 3 * RW_LANES(size));
    for (uint64_t dice = 0; own.count > few; end_run(own, size)) {
        const int64_t pivot = choose_pivot(own, rank, &dice, size);
        if (rank < count_below(own, pivot, size)) {
            own.count = keep_side(own, pivot, true, size);
            continue;
        }
        const int64_t above = keep_side(own, pivot, false, size);
        rank -= own.count - above;
        own.count = above;
        if (rank < 0)
            return pivot;
    }
    return select_by_counting(own, rank, size);
}

RW_INLINE void find_nth(const char *keys, run own, bool floats, int64_t rank, char *found, int size)
{
    start_run(own, keys, floats, size);
    int64_t bits = select_order(own, rank, size);
    bits ^= floats && bits < 0 ? highest(size) : 0;
    memcpy(found, &bits, (size_t)size);
}

void RW_FOR_ISA(rw_count_below)(const int64_t *numbers, int64_t count, int64_t *below)
{
    for (int64_t at = 0; at < count; at += RW_LANES(8)) {
        const int64_t live = rw_least(count - at, RW_LANES(8));
        const rw_i64 own = rw_load_part_i64(numbers + at, live);
        rw_i64 counts = {0};
#pragma GCC unroll 4
        for (int64_t i = 0; i < count; i++)
            counts -= numbers[i] < own;
        rw_store_part_i64(below + at, counts, live);
    }
}

void RW_FOR_ISA(rw_find_nth)(rw_line line, int64_t rank, void *scratch, void *found)
{
    const bool floats = line.dtype == RW_F32 || line.dtype == RW_F64;
    if (line.dtype == RW_I32 || line.dtype == RW_F32)
        find_nth(line.keys, (run){scratch, line.length}, floats, rank, found, 4);
    else
        find_nth(line.keys, (run){scratch, line.length}, floats, rank, found, 8);
}

#endif
