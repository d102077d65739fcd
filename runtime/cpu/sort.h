/* Sorting the candidates for the best of a line. Ties keep their order. */
#ifndef RW_CPU_SORT_H
#define RW_CPU_SORT_H

#include "movers.h"

/* So many are sorted by comparing each with all, in vectors. */
enum { RW_FEW_CANDIDATES = 32 };

typedef struct rw_candidate {
    int64_t order; /* the lower, the better */
    int64_t position;
    uint64_t bits;
} rw_candidate;

typedef struct rw_pile {
    rw_candidate *items;
    int64_t count;
} rw_pile;

/* It spoils `from`, which is not empty. */
void rw_sort_pile(const rw_movers *movers, rw_pile from, rw_candidate *to);

/* Fills `to` with the best of two sorted piles. */
void rw_merge_piles(rw_pile first, rw_pile second, rw_pile to);

#endif
