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

/* Returns how many of the line's keys it took. With a bar it takes none, and every place holds that
 * until a key beats it. */
static int64_t start_heap(const rw_contest *contest, rw_line line, rw_best earlier, int64_t count)
{
    rw_candidate *heap = contest->heap;
    const int64_t kept = rw_least(contest->base, contest->wanted);
    char bar[sizeof(int64_t)];
    if (!kept && contest->movers->set_bar(line, count, contest->largest, bar)) {
        heap[0] = candidate_at(contest, bar, 0, line.dtype, INT64_MAX);
        for (int64_t i = 1; i < count; i++)
            heap[i] = heap[0];
        return 0;
    }
    for (int64_t i = 0; i < count; i++)
        heap[i] =
            i < kept
                ? candidate_at(contest, earlier.keys, i, line.dtype, earlier.positions[i])
                : candidate_at(contest, line.keys, i - kept, line.dtype, contest->base + i - kept);
    for (int64_t i = count / 2 - 1; i >= 0; i--)
        sift(heap, count, i, heap[i]);
    return count - kept;
}

void rw_find_best(const rw_contest *contest, rw_line line, rw_best earlier, rw_best found)
{
    rw_candidate *heap = contest->heap;
    const int64_t count = rw_least(contest->base + line.length, contest->wanted);
    for (int64_t i = start_heap(contest, line, earlier, count); i < line.length; i++) {
        const rw_line rest = {line.keys + i * size_of(line.dtype), line.length - i, line.dtype};
        i += contest->movers->skip(rest, &heap->bits, contest->largest);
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
