/* Layout: where a tiling's ports lie in scratch, and the strides that kernels see. */
#ifndef RW_CPU_LAYOUT_H
#define RW_CPU_LAYOUT_H

#include "tiling.h"

/* Element strides of one way to arrange a tile. */
typedef struct rw_strides {
    int64_t by_cut[RW_MAX_LOOPS];
    int64_t by_loop[RW_MAX_LOOPS];
} rw_strides;

/* Bytes from what a kernel reads or writes to what it prefetches. */
typedef struct rw_look_ahead {
    int64_t first_pass, later_passes;
} rw_look_ahead;

/* Scratch holds each worker's part, then the states of each chunk of a batch. */
typedef struct rw_layout {
    int loops;                          /* those of a tile; at least those of the kernels */
    rw_strides tensors[RW_MAX_TENSORS]; /* of the tensor, or of its packed copy */
    rw_strides reduced, full;           /* of buffers with a value per result, and per element */
    int64_t slot;                       /* elements in each level of a state's stack */
    int levels;                         /* the most that it holds */
    rw_look_ahead ahead[RW_MAX_TENSORS];
    uint32_t primed; /* tensors whose pages are, by each pass that prefetches them */
    bool fetches[2]; /* as in rw_tile, by whether the tile streams */

    uint8_t sizes[RW_MAX_PORTS];  /* of an element, as kernels see it */
    size_t offsets[RW_MAX_PORTS]; /* in a worker's part, for buffers and packed tensors */
    size_t staging;               /* likewise: a tile gathered, before it is converted */
    size_t worker_bytes, chunk_bytes, bytes;
} rw_layout;

void rw_make_layout(const rw_tiling *tiling, rw_layout *layout);

/* prefetch.c; the tensors have their strides. */
void rw_choose_prefetches(const rw_tiling *tiling, rw_layout *layout);

#endif
