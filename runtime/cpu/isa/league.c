/* The best few keys of several short lines at once, with a line in each lane. Every key is inserted
 * among the best so far without a branch, so no order of the keys is slower than another. Built
 * once for each instruction set. */
#include <rankwise/simd.h>

#if RW_ISA_BUILT
#include "cpu/movers.h"
#include "numbers.h"

#define DEFINE_LEAGUE(T, bits, infinity)                                                     \
    /* Integers that are the lower, the better a key is. All NaNs tie. */                    \
    RW_INLINE rw_##T order_##T(rw_##T keys, const rw_league *league)                         \
    {                                                                                        \
        if (league->first.dtype >= RW_F32) {                                                 \
            const rw_##T nan = rw_splat_##T((infinity) + 1), size = keys & INT##bits##_MAX;  \
            const rw_##T number = rw_select_##T(rw_lt_##T(keys, rw_splat_##T(0)),            \
                                                league->signed_zeros ? ~size : -size, size); \
            keys = rw_select_##T(rw_lt_##T(size, nan), number, nan);                         \
        }                                                                                    \
        return league->largest ? ~keys : keys;                                               \
    }                                                                                        \
    typedef struct seat_##T {                                                                \
        rw_##T order, position;                                                              \
    } seat_##T;                                                                              \
    RW_INLINE seat_##T choose_##T(rw_m##bits first, seat_##T a, seat_##T b)                  \
    {                                                                                        \
        return (seat_##T){rw_select_##T(first, a.order, b.order),                            \
                          rw_select_##T(first, a.position, b.position)};                     \
    }                                                                                        \
    /* Those that it beats move down a seat, and whichever is in the `last` one leaves. */   \
    RW_INLINE void insert_##T(seat_##T *seats, int64_t last, seat_##T next)                  \
    {                                                                                        \
        seat_##T own = seats[last];                                                          \
        rw_m##bits beats = rw_lt_##T(next.order, own.order);                                 \
        for (int64_t s = last; s > 0; s--) {                                                 \
            const seat_##T above = seats[s - 1];                                             \
            const rw_m##bits beats_above = rw_lt_##T(next.order, above.order);               \
            seats[s] = choose_##T(beats_above, above, choose_##T(beats, next, own));         \
            own = above;                                                                     \
            beats = beats_above;                                                             \
        }                                                                                    \
        seats[0] = choose_##T(beats, next, own);                                             \
    }                                                                                        \
    static void play_##T(const rw_league *league, int16_t(*positions)[RW_LEAGUE_LINES])      \
    {                                                                                        \
        enum { LANES = RW_LANES((bits) / 8), VECTORS = RW_LEAGUE_LINES / LANES };            \
        const int64_t length = league->first.length, wanted = league->wanted;                \
        rw_##T turned[RW_LEAGUE_LENGTH][VECTORS];                                            \
        seat_##T seats[VECTORS][RW_LEAGUE_WANTED];                                           \
        if (league->count < RW_LEAGUE_LINES)                                                 \
            memset(turned, 0, (size_t)length * sizeof *turned);                              \
        RW_FOR_ISA(rw_movers).move((char *)turned, league->first.keys, (bits) / 8,           \
                                   (rw_side){league->count, 1, league->pitch},               \
                                   (rw_side){length, RW_LEAGUE_LINES, 1}, false);            \
        const int64_t vectors = rw_divide_up(league->count, LANES);                          \
        for (int64_t i = 0; i < length; i++) {                                               \
            for (int64_t v = 0; v < vectors; v++) {                                          \
                const seat_##T next = {order_##T(turned[i][v], league),                      \
                                       rw_splat_##T((int##bits##_t)i)};                      \
                if (i < wanted)                                                              \
                    seats[v][i] = next;                                                      \
                insert_##T(seats[v], rw_least(i, wanted - 1), next);                         \
            }                                                                                \
        }                                                                                    \
        for (int64_t v = 0; v < vectors; v++)                                                \
            for (int64_t s = 0; s < wanted; s++)                                             \
                rw_store_low(positions[s] + v * LANES,                                       \
                             rw_resize((rw_raw)seats[v][s].position, (bits) / 8, 2, false),  \
                             2 * LANES);                                                     \
    }
DEFINE_LEAGUE(i32, 32, INT32_C(0xff) << 23)
DEFINE_LEAGUE(i64, 64, INT64_C(0x7ff) << 52)

void RW_FOR_ISA(rw_play_league)(const rw_league *league, int16_t (*positions)[RW_LEAGUE_LINES])
{
    const rw_dtype dtype = league->first.dtype;
    (dtype == RW_I32 || dtype == RW_F32 ? play_i32 : play_i64)(league, positions);
}

#endif
