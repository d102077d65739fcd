/* Leaves merge like the carries of a binary counter, on a stack of states, so that rounding error
 * grows with the logarithm of their number. Earlier leaves are always a merge's first state. */
#ifndef RW_CPU_CASCADE_H
#define RW_CPU_CASCADE_H

#include "worker.h"

typedef struct rw_cascade {
    rw_worker *worker;
    const rw_stage *stage;
    int64_t pushed;
    int height;
    /* A scan has a second stack, whose levels hold the first one's total up to there. So many of
     * them are up to date. */
    int prefixes;
} rw_cascade;

/* Points the worker's ports at one level. */
void rw_aim_at_level(const rw_cascade *stack, int level);
/* Accepts the states just written above the top of the stack. */
void rw_push_states(rw_cascade *stack);
/* Whether the top of the stack has the stage's verdict for every result. */
bool rw_is_decided(const rw_cascade *stack);
/* Leaves the total at level 0. */
void rw_collapse(rw_cascade *stack);
/* After a whole fold, gives the state of all copies of a result to those still needed. */
void rw_merge_copies(rw_worker *worker, const rw_stage *stage);
/* Points the ports above the top of the stack, with its total as their second state. */
void rw_aim_at_prefix(rw_cascade *stack);

/* Copies the states that the worker's ports are aimed at to, or from, a chunk's place. */
void rw_exchange_states(const rw_worker *worker, const rw_stage *stage, int64_t chunk, bool save);
/* Likewise for the panel's place among the states of all of a sharded call's results. */
void rw_share_states(rw_worker *worker, const rw_stage *stage, bool save);

#endif
