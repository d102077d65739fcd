/* Packing: copying a strided box of any rank, in the order that suits the movers. */
#ifndef RW_CPU_PACK_H
#define RW_CPU_PACK_H

#include "movers.h"

typedef struct rw_box {
    int rank;
    bool far; /* the source is not in the core's own caches */
    rw_side sides[RW_MAX_LOOPS];
} rw_box;

/* Merges and orders the sides. The other functions want that done. */
void rw_arrange_box(rw_box *box);

void rw_move_box(const rw_movers *movers, const rw_box *box, char *to, const char *from, int size);

/* `staging` has room for all that `to` spans, in the source's dtype. */
void rw_convert_box(const rw_movers *movers, const rw_box *box, char *to, rw_dtype to_dtype,
                    const char *from, rw_dtype from_dtype, char *staging);

#endif
