/* No branch here depends on a key: it would be guessed wrongly half of the time. */
#include "sort.h"

#include <string.h>

/* One or more. Each goes behind those that are better, and those as good that came before it. */
static void sort_few(const rw_movers *movers, rw_candidate *to, const rw_candidate *from,
                     int64_t count)
{
    int64_t orders[RW_FEW_CANDIDATES], better[RW_FEW_CANDIDATES];
    uint8_t ties[RW_FEW_CANDIDATES] = {0};
    orders[0] = from[0].order;
    for (int64_t i = 1; i < count; i++)
        orders[i] = from[i].order;
    movers->count_below(orders, count, better);
    for (int64_t i = 0; i < count; i++)
        to[better[i] + ties[better[i]]++] = from[i];
}

/* From both ends at once, since each step waits for the last. Neither half can run out then. */
static void merge_halves(rw_candidate *to, const rw_candidate *from, int64_t count)
{
    int64_t a = 0, b = count / 2, last_a = b - 1, last_b = count - 1;
    for (int64_t i = 0; i < count / 2; i++) {
        const int64_t later = from[b].order < from[a].order;
        const int64_t earlier = from[last_b].order < from[last_a].order;
        to[i] = from[a + ((b - a) & -later)];
        to[count - 1 - i] = from[last_b + ((last_a - last_b) & -earlier)];
        a += 1 - later;
        b += later;
        last_a -= earlier;
        last_b -= 1 - earlier;
    }
    if (count % 2)
        to[count / 2] = from[a <= last_a ? a : b];
}

/* Leaves them in `items`, or if `moves` in `spare`. */
static void sort(const rw_movers *movers, rw_candidate *items, rw_candidate *spare, int64_t count,
                 bool moves)
{
    if (count <= RW_FEW_CANDIDATES) {
        sort_few(movers, spare, items, count);
        if (!moves)
            memcpy(items, spare, (size_t)count * sizeof *items);
        return;
    }
    const int64_t half = count / 2;
    sort(movers, items, spare, half, !moves);
    sort(movers, items + half, spare + half, count - half, !moves);
    merge_halves(moves ? spare : items, moves ? items : spare, count);
}

void rw_sort_pile(const rw_movers *movers, rw_pile from, rw_candidate *to)
{
    sort(movers, from.items, to, from.count, true);
}

void rw_merge_piles(rw_pile first, rw_pile second, rw_pile to)
{
    int64_t a = 0, b = 0;
    while (a + b < to.count && a < first.count && b < second.count) {
        const int64_t later = second.items[b].order < first.items[a].order;
        to.items[a + b] = *(later ? second.items + b : first.items + a);
        a += 1 - later;
        b += later;
    }
    memcpy(to.items + a + b, a < first.count ? first.items + a : second.items + b,
           (size_t)(to.count - a - b) * sizeof *to.items);
}
