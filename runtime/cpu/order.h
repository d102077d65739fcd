/* Finding the best few keys of a line, in order. */
#ifndef RW_CPU_ORDER_H
#define RW_CPU_ORDER_H

#include "movers.h"

/* Dense runs of keys, best first, and of where they came from. */
typedef struct rw_best {
    char *keys;
    int64_t *positions;
} rw_best;

typedef struct rw_contest {
    rw_dtype dtype; /* of the keys */
    int64_t length; /* of a line */
    bool largest;
    int64_t wanted;
    int64_t base; /* the position of a line's first key */
    const rw_movers *movers;
    void *scratch;
} rw_contest;

/* The size of its scratch. */
int64_t rw_contest_bytes(int64_t wanted);

/* Finds the best among a line and the best of the `base` keys before it. Ties go to the earlier. */
void rw_find_best(const rw_contest *contest, const char *keys, rw_best earlier, rw_best found);

#endif
