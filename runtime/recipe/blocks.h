/* Blocks: how much of the domain a recipe takes at a time, and where its temporaries lie. A
 * reduction's bits depend on that, so only shapes and dtypes have a say in it. */
#ifndef RW_RECIPE_BLOCKS_H
#define RW_RECIPE_BLOCKS_H

#include "validate.h"

typedef struct rw_blocking {
    const rw_request *request;
    /* By source: the axes of the domain that it really varies along. So a value that comes from one
     * side of a pairwise op takes no room, and no time, along the other. */
    uint32_t spans[RW_MAX_TENSORS + RW_MAX_TEMPORARIES];
    int64_t extents[RW_MAX_RANK]; /* of a block; the last along an axis may be shorter */
    bool reduced_inside;          /* in temporaries, the reduced axes are inside the others */
    rw_dtype dtypes[RW_MAX_TEMPORARIES];
    size_t offsets[RW_MAX_TEMPORARIES][2]; /* a carried one takes turns between two places */
    size_t bytes;
} rw_blocking;

/* False if the temporaries of even the smallest block are too large to count. */
bool rw_make_blocking(const rw_request *request, rw_blocking *blocking);

/* Of one of its places. */
double rw_bytes_of_temporary(const rw_blocking *blocking, int i);

/* The axes of the domain that a step runs over. */
uint32_t rw_span_of_step(const rw_blocking *blocking, const rw_step *step);

/* A source's strides in elements: 0 along an axis that it lacks. */
typedef struct rw_source_strides {
    int64_t domain[RW_MAX_RANK], cores[RW_MAX_CORES];
} rw_source_strides;

void rw_find_source_strides(const rw_blocking *blocking, int source, rw_source_strides *strides);

#endif
