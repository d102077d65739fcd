#include "order.h"

#include "dtype.h"
#include "numbers.h"
#include "sort.h"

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

/* Here -0 ties with +0. */
SPECIALISED rw_candidate candidate_at(const rw_contest *contest, const char *keys, int64_t i,
                                      rw_dtype dtype, int64_t position)
{
    const int64_t bits = load_bits(keys, i, dtype);
    int64_t order = order_of(bits, dtype);
    order += order == -1 && (dtype == RW_F32 || dtype == RW_F64);
    return (rw_candidate){contest->largest ? ~order : order, position, (uint64_t)bits};
}

/* The best so far, in order; the challengers that have come since; and room to sort them. */
typedef struct field {
    rw_pile best, challengers;
    rw_candidate *spare;
} field;

/* With the one that an insertion pushes out. */
static int64_t count_places(int64_t wanted)
{
    return rw_most(wanted, RW_FEW_CANDIDATES) + 1;
}

int64_t rw_contest_bytes(int64_t wanted)
{
    return 3 * count_places(wanted) * (int64_t)sizeof(rw_candidate);
}

static void insert(rw_pile *best, rw_candidate next, int64_t wanted)
{
    int64_t at = best->count;
    for (; at > 0 && next.order < best->items[at - 1].order; at--)
        best->items[at] = best->items[at - 1];
    best->items[at] = next;
    best->count += best->count < wanted;
}

SPECIALISED void admit_challengers(const rw_contest *contest, field *own)
{
    enum { FEWEST_SORTED = 5 };
    const int64_t count = own->challengers.count;
    own->challengers.count = 0;
    if (count < FEWEST_SORTED) {
        for (int64_t i = 0; i < count; i++)
            insert(&own->best, own->challengers.items[i], contest->wanted);
        return;
    }
    const rw_pile merged = {own->challengers.items,
                            rw_least(own->best.count + count, contest->wanted)};
    rw_sort_pile(contest->movers, (rw_pile){merged.items, count}, own->spare);
    rw_merge_piles(own->best, (rw_pile){own->spare, count}, merged);
    own->challengers.items = own->best.items;
    own->best = merged;
}

/* What a key must beat to be a challenger. */
typedef struct bar {
    rw_candidate height;
    bool is_set;
    bool is_high; /* so few beat it that it pays to skip the rest with vectors */
} bar;

SPECIALISED rw_line rest_of(rw_line line, int64_t at)
{
    return (rw_line){line.keys + at * size_of(line.dtype), line.length - at, line.dtype};
}

SPECIALISED void raise_bar(bar *own, rw_candidate height)
{
    if (!own->is_set || height.order < own->height.order)
        own->height = height;
    own->is_set = true;
}

/* A pass over the keys to come finds a height that enough of them beat. */
SPECIALISED void look_ahead(const rw_contest *contest, rw_line rest, bar *own)
{
    char key[sizeof(int64_t)];
    if (!contest->movers->set_bar(rest, contest->wanted, contest->largest, key))
        return;
    raise_bar(own, candidate_at(contest, key, 0, rest.dtype, 0));
    own->is_high = true;
}

/* From key `at` on, until there are `most`. Returns the next key. */
SPECIALISED int64_t gather(const rw_contest *contest, rw_line line, int64_t at, const bar *own,
                           rw_pile *challengers, int64_t most)
{
    const bool skips = own->is_high;
    for (bool beaten = true; at < line.length && challengers->count < most; at++) {
        /* After a challenger, a line with a trend has another. */
        if (skips && __builtin_expect(!beaten, 1)) {
            at += contest->movers->skip(rest_of(line, at), &own->height.bits, contest->largest);
            if (at == line.length)
                break;
        }
        const rw_candidate next =
            candidate_at(contest, line.keys, at, line.dtype, contest->base + at);
        beaten = !own->is_set || next.order < own->height.order;
        challengers->items[challengers->count] = next;
        challengers->count += beaten;
    }
    return at;
}

SPECIALISED void find_best(const rw_contest *contest, rw_line line, rw_best earlier, rw_best found,
                           rw_dtype dtype)
{
    enum { MANY_TIMES = 6 }; /* keys for each that is wanted */
    enum { FEW_ROUNDS = 10 };
    const int64_t wanted = contest->wanted, places = count_places(wanted);
    rw_candidate *room = contest->scratch;
    field own = {{room, rw_least(contest->base, wanted)}, {room + places, 0}, room + 2 * places};
    for (int64_t i = 0; i < own.best.count; i++)
        own.best.items[i] = candidate_at(contest, earlier.keys, i, dtype, earlier.positions[i]);
    line.dtype = dtype;
    bar hurdle = {0};
    /* One key, or the best of earlier pieces, is seldom bettered, unless the line has a trend. */
    int64_t patience = own.best.count || wanted == 1 ? FEW_ROUNDS : -1;
    if (patience < 0)
        look_ahead(contest, line, &hurdle);
    /* If the first challengers may be all, they are sorted together. */
    int64_t most = hurdle.is_set || line.length <= MANY_TIMES * wanted ? places - 1 : wanted;
    for (int64_t at = 0; at < line.length; most = wanted) {
        if (own.best.count == wanted) {
            raise_bar(&hurdle, own.best.items[wanted - 1]);
            hurdle.is_high |= contest->base + at >= MANY_TIMES * wanted;
        }
        if (patience-- == 0)
            look_ahead(contest, rest_of(line, at), &hurdle);
        /* It stops where skipping starts to pay, even if no challenger has come. */
        rw_line part = line;
        if (!hurdle.is_high)
            part.length = rw_least(line.length, at + MANY_TIMES * wanted);
        at = gather(contest, part, at, &hurdle, &own.challengers, most);
        admit_challengers(contest, &own);
    }
    for (int64_t i = 0; i < own.best.count; i++) {
        store_bits(found.keys, i, dtype, (int64_t)own.best.items[i].bits);
        found.positions[i] = own.best.items[i].position;
    }
}

void rw_find_best(const rw_contest *contest, const char *keys, rw_best earlier, rw_best found)
{
    const rw_line line = {keys, contest->length, contest->dtype};
    switch (line.dtype) {
    case RW_I32: find_best(contest, line, earlier, found, RW_I32); break;
    case RW_I64: find_best(contest, line, earlier, found, RW_I64); break;
    case RW_F32: find_best(contest, line, earlier, found, RW_F32); break;
    default: find_best(contest, line, earlier, found, RW_F64);
    }
}
