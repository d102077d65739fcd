#include "order.h"

#include "dtype.h"

#include <string.h>

#define SPECIALISED static inline __attribute__((always_inline))

static int size_of(rw_dtype dtype)
{
    return dtype == RW_I32 || dtype == RW_F32 ? 4 : 8;
}

/* Extended by its sign. */
SPECIALISED int64_t load_bits(const char *keys, int64_t i, rw_dtype dtype)
{
    int32_t narrow;
    int64_t wide;
    if (size_of(dtype) == 4)
        return memcpy(&narrow, keys + 4 * i, 4), narrow;
    return memcpy(&wide, keys + 8 * i, 8), wide;
}

SPECIALISED void store_bits(char *keys, int64_t i, rw_dtype dtype, int64_t bits)
{
    if (size_of(dtype) == 4)
        memcpy(keys + 4 * i, &(int32_t){(int32_t)bits}, 4);
    else
        memcpy(keys + 8 * i, &bits, 8);
}

/* An integer that is ordered as the key is, with -0 just below +0. */
SPECIALISED int64_t order_of(int64_t bits, rw_dtype dtype)
{
    if (dtype == RW_I32 || dtype == RW_I64)
        return bits;
    const int64_t magnitude = dtype == RW_F32 ? INT32_MAX : INT64_MAX;
    const int64_t infinity = dtype == RW_F32 ? INT64_C(0xff) << 23 : INT64_C(0x7ff) << 52;
    return (bits & magnitude) > infinity ? magnitude : bits ^ (bits >> 63 & magnitude);
}

/* ---- One rank: quickselect ---- */

/* Moves those that are at most `limit` to the front, and counts them. It has no branch to guess. */
static int64_t partition(int64_t *orders, int64_t count, int64_t limit)
{
    int64_t front = 0;
    for (int64_t i = 0; i < count; i++) {
        const int64_t own = orders[i];
        orders[i] = orders[front];
        orders[front] = own;
        front += own <= limit;
    }
    return front;
}

/* Of a few from places that no pattern in the data is likely to follow, the one whose rank among
 * them is most like `rank` among all. */
static int64_t choose_pivot(const int64_t *orders, int64_t count, int64_t rank, uint64_t *dice)
{
    enum { MOST_SAMPLES = 9, MANY = 200 };
    int64_t samples[MOST_SAMPLES] = {0};
    const int taken = count > MANY ? MOST_SAMPLES : 3;
    for (int i = 0; i < taken; i++) {
        *dice = *dice * 6364136223846793005U + 1442695040888963407U;
        int64_t sample = orders[(int64_t)((double)(*dice >> 12) * 0x1p-52 * (double)count)];
        for (int k = 0; k < i; k++) {
            const int64_t lesser = rw_least(samples[k], sample);
            sample = rw_most(samples[k], sample);
            samples[k] = lesser;
        }
        samples[i] = sample;
    }
    return samples[(int)((double)rank / (double)count * taken)];
}

/* The greatest that has no more than `rank` below it. */
static int64_t select_by_counting(const int64_t *orders, int64_t count, int64_t rank)
{
    int64_t found = INT64_MIN;
    for (int64_t i = 0; i < count; i++) {
        int64_t below = 0;
        for (int64_t k = 0; k < count; k++)
            below += orders[k] < orders[i];
        found = rw_most(found, below <= rank ? orders[i] : INT64_MIN);
    }
    return found;
}

static int64_t select_order(int64_t *orders, int64_t count, int64_t rank)
{
    enum { FEW = 10 };
    for (uint64_t dice = 0; count > FEW;) {
        const int64_t pivot = choose_pivot(orders, count, rank, &dice);
        int64_t front = partition(orders, count, pivot);
        if (front == count) { /* the pivot is the greatest, so set apart all that equal it */
            front = pivot == INT64_MIN ? 0 : partition(orders, count, pivot - 1);
            if (rank >= front)
                return pivot;
        }
        if (rank < front) {
            count = front;
        } else {
            orders += front;
            count -= front;
            rank -= front;
        }
    }
    return select_by_counting(orders, count, rank);
}

SPECIALISED void load_orders(rw_line line, rw_dtype dtype, int64_t *orders)
{
    for (int64_t i = 0; i < line.length; i++)
        orders[i] = order_of(load_bits(line.keys, i, dtype), dtype);
}

void rw_find_nth(rw_line line, int64_t rank, int64_t *scratch, char *found)
{
    switch (line.dtype) {
    case RW_I32: load_orders(line, RW_I32, scratch); break;
    case RW_I64: load_orders(line, RW_I64, scratch); break;
    case RW_F32: load_orders(line, RW_F32, scratch); break;
    default: load_orders(line, RW_F64, scratch); break;
    }
    int64_t order = select_order(scratch, line.length, rank);
    if (order < 0 && (line.dtype == RW_F32 || line.dtype == RW_F64))
        order ^= line.dtype == RW_F32 ? INT32_MAX : INT64_MAX;
    store_bits(found, 0, line.dtype, order);
}

/* ---- The best few: a heap with the worst of them on top ---- */

/* The lower its order, the better. Here -0 ties with +0. */
static rw_candidate candidate_at(const rw_contest *contest, const char *keys, int64_t i,
                                 rw_dtype dtype, int64_t position)
{
    const int64_t bits = load_bits(keys, i, dtype);
    int64_t order = order_of(bits, dtype);
    order += order == -1 && (dtype == RW_F32 || dtype == RW_F64);
    return (rw_candidate){contest->largest ? ~order : order, position, (uint64_t)bits};
}

static bool is_worse(const rw_candidate *a, const rw_candidate *b)
{
    return (a->order > b->order) | ((a->order == b->order) & (a->position > b->position));
}

/* Puts `moved` where it belongs at or below `at`. */
static void sift(rw_candidate *heap, int64_t count, int64_t at, rw_candidate moved)
{
    for (int64_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && is_worse(&heap[child + 1], &heap[child]);
        if (!is_worse(&heap[child], &moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

void rw_find_best(const rw_contest *contest, rw_line line, rw_best earlier, rw_best found)
{
    rw_candidate *heap = contest->heap;
    const int64_t kept = rw_least(contest->base, contest->wanted);
    const int64_t count = rw_least(contest->base + line.length, contest->wanted);
    for (int64_t i = 0; i < count; i++)
        heap[i] =
            i < kept
                ? candidate_at(contest, earlier.keys, i, line.dtype, earlier.positions[i])
                : candidate_at(contest, line.keys, i - kept, line.dtype, contest->base + i - kept);
    for (int64_t i = count / 2 - 1; i >= 0; i--)
        sift(heap, count, i, heap[i]);

    for (int64_t i = count - kept; i < line.length; i++) {
        i += contest->skip(line.keys + i * size_of(line.dtype), line.length - i, line.dtype,
                           &heap->bits, contest->largest);
        if (i == line.length)
            break;
        const rw_candidate next =
            candidate_at(contest, line.keys, i, line.dtype, contest->base + i);
        if (next.order < heap->order)
            sift(heap, count, 0, next);
    }
    for (int64_t left = count - 1; left >= 0; left--) {
        store_bits(found.keys, left, line.dtype, (int64_t)heap->bits);
        found.positions[left] = heap->position;
        sift(heap, left, 0, heap[left]);
    }
}
