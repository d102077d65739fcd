/* The vector routines that packing and selection are built on, one set for each instruction set. */
#ifndef RW_CPU_MOVERS_H
#define RW_CPU_MOVERS_H

#include "dtype.h"

#include <rankwise/program.h>

/* One axis of a copy, with its strides in elements. */
typedef struct rw_side {
    int64_t size, to, from;
} rw_side;

typedef void rw_converter(void *to, const void *from, int64_t count);

/* Dense keys of i32, i64, f32 or f64. NaN is the greatest. */
typedef struct rw_line {
    const char *keys;
    int64_t length;
    rw_dtype dtype;
} rw_line;

/* Stores the key of a rank that is in range. Scratch holds the line, and a cache line more. */
typedef void rw_nth_finder(rw_line line, int64_t rank, void *scratch, void *found);

/* How many keys to pass over because they are at least `*bound`, or with `largest` at most it. It
 * never passes a NaN. */
typedef int64_t rw_skipper(rw_line line, const void *bound, bool largest);

/* Finds a key that `wanted` of the line's beat, and few more, if that is worth a pass over it. */
typedef bool rw_bar_setter(rw_line line, int64_t wanted, bool largest, void *bar);

/* For each of a few numbers, how many are less. */
typedef void rw_below_counter(const int64_t *numbers, int64_t count, int64_t *below);

/* Short lines, whose best few keys are found side by side. These are the most that it may have. */
enum { RW_LEAGUE_LINES = 16, RW_LEAGUE_LENGTH = 256, RW_LEAGUE_WANTED = 32 };
typedef struct rw_league {
    rw_line first;
    int64_t count, pitch; /* the lines, and the keys from the start of one to that of the next */
    int64_t wanted;
    bool largest;
    bool signed_zeros; /* -0 is below 0 */
} rw_league;

/* Gives where each line's best keys are, best first. Ties go to the earlier. */
typedef void rw_league_player(const rw_league *league, int16_t (*positions)[RW_LEAGUE_LINES]);

typedef struct rw_movers {
    /* Copies a rectangle of `size`-byte elements. A `far` source is worth prefetching. */
    void (*move)(char *to, const char *from, int size, rw_side inner, rw_side outer, bool far);
    /* Converts a dense run; indexed by the dtypes to and from. */
    rw_converter *const (*convert)[RW_DTYPE_COUNT];
    /* Orders this thread's streaming stores before its later ones. */
    void (*fence)(void);
    rw_nth_finder *find_nth;
    rw_skipper *skip;
    rw_bar_setter *set_bar;
    rw_below_counter *count_below;
    rw_league_player *play_league;
    bool short_rows, windows, pipelines, many_runs, primes; /* simd.h's RW_SHORT_ROWS and so on */
} rw_movers;

#define RW_DECLARE_MOVERS(isa, ISA, unused) \
    extern const rw_movers rw_movers_##isa; \
    rw_nth_finder rw_find_nth_##isa;        \
    rw_skipper rw_skip_##isa;               \
    rw_bar_setter rw_set_bar_##isa;         \
    rw_below_counter rw_count_below_##isa;  \
    rw_league_player rw_play_league_##isa;  \
    extern rw_converter *const rw_converters_##isa[RW_DTYPE_COUNT][RW_DTYPE_COUNT];
#define RW_LIST_MOVERS(isa, ISA, unused) [RW_ISA_##ISA] = &rw_movers_##isa,

RW_EACH_ISA(RW_DECLARE_MOVERS, )

static inline const rw_movers *rw_movers_for(rw_isa isa)
{
    static const rw_movers *const movers[RW_ISA_COUNT] = {RW_EACH_ISA(RW_LIST_MOVERS, )};
    return movers[isa];
}

#endif
