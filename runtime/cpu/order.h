/* Finding the keys of some ranks in one line. Keys are i32, i64, f32 or f64, and NaN is greatest.
 */
#ifndef RW_CPU_ORDER_H
#define RW_CPU_ORDER_H

#include "movers.h"

typedef struct rw_line {
    const char *keys;
    int64_t length;
    rw_dtype dtype;
} rw_line;

/* Stores the key of a rank that is in range. `scratch` has an element for each key. */
void rw_find_nth(rw_line line, int64_t rank, int64_t *scratch, char *found);

/* Dense runs of keys, best first, and of where they came from. */
typedef struct rw_best {
    char *keys;
    int64_t *positions;
} rw_best;

typedef struct rw_candidate {
    int64_t order, position;
    uint64_t bits;
} rw_candidate;

typedef struct rw_contest {
    bool largest;
    int64_t wanted;
    int64_t base; /* the position of a line's first key */
    rw_skipper *skip;
    rw_candidate *heap; /* scratch for `wanted` of them */
} rw_contest;

/* Finds the best among a line and the best of the `base` keys before it. Ties go to the earlier. */
void rw_find_best(const rw_contest *contest, rw_line line, rw_best earlier, rw_best found);

#endif
