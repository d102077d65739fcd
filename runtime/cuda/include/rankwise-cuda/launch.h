/* What the runtime hands a CUDA kernel. Not for applications.
 *
 * A thread works on a pack: a few elements, its lanes, that lie along one axis. The lanes are
 * adjacent where that allows 16-byte accesses. Elsewhere they are a gap apart, so that adjacent
 * threads have adjacent elements. A walk numbers packs, and a thread finds its pack from that
 * number by division. */
#ifndef RANKWISE_CUDA_LAUNCH_H
#define RANKWISE_CUDA_LAUNCH_H

#include <rankwise/program.h>

enum {
    RW_CUDA_WARP = 32,
    RW_CUDA_BLOCK_SHIFT = 8,
    RW_CUDA_BLOCK = 1 << RW_CUDA_BLOCK_SHIFT, /* threads */
    RW_CUDA_PACK_BYTES = 16,
    /* Those of a plan, and one more because the axis of the lanes may be cut in two. */
    RW_CUDA_MAX_AXES = RW_MAX_RANK + 2
};

/* n / size is (high half of n * magic, plus n) >> shift, in the width that its walk uses. */
typedef struct rw_cuda_axis {
    uint64_t size, magic;
    int shift;
} rw_cuda_axis;

typedef struct rw_cuda_walk {
    int64_t count;
    int rank;
    bool narrow; /* its numbers and offsets fit 31 bits, and the kernel unrolls all of its axes */
} rw_cuda_walk;

/* What a walk counts besides offsets. */
typedef enum rw_cuda_counter {
    RW_CUDA_LANE,  /* the first lane's coordinate along the axis of the lanes */
    RW_CUDA_INDEX, /* the first lane's `index`; in a tiled map, the tile's first row */
    RW_CUDA_COUNTERS
} rw_cuda_counter;

/* How a kernel reaches the lanes of a tensor's pack. */
typedef enum rw_cuda_access {
    RW_CUDA_DENSE,     /* they are adjacent */
    RW_CUDA_STRETCHED, /* they are one element */
    RW_CUDA_BY_VALUE,  /* they are a scalar from the CPU */
    RW_CUDA_SCATTERED  /* they are apart, or do not have the variant's dtype */
} rw_cuda_access;

/* Strides count bytes. */
typedef struct rw_cuda_operand {
    char *data;
    uint64_t value[2]; /* in the variant's dtype */
    rw_dtype dtype;
    rw_cuda_access access;
    int64_t lane_stride;
    int64_t strides[RW_CUDA_MAX_AXES];
} rw_cuda_operand;

/* A line is all that is reduced into one result. A team of threads takes it through every stage. */
typedef struct rw_cuda_teams {
    int size_shift;   /* a team has 1 << size_shift members */
    int member_shift; /* and they are 1 << member_shift threads apart */
    bool resident;    /* inputs stay in shared memory from one pass to the next */
    int64_t chunk;    /* packs of a line that one block takes */

    /* When several blocks split a line, each fold takes two launches: one leaves each block's
     * states in scratch, and one merges those. So does a scan: one leaves the states, and in the
     * next each block starts from those of the earlier blocks. */
    int splits;
    int folds_done;
    bool merging, totals_only;
    char *scratch;
} rw_cuda_teams;

typedef struct rw_cuda_launch {
    /* The outer walk covers a map's packs or tiles, or else the lines; its axes are the first,
     * innermost first. The walk along a line has the last axes, innermost last. A tiled map has
     * only its rows there. */
    rw_cuda_walk outer, line;
    rw_cuda_axis axes[RW_CUDA_MAX_AXES];
    int64_t counter_strides[RW_CUDA_COUNTERS][RW_CUDA_MAX_AXES];
    int64_t lane_extent, row_extent; /* sizes of the axis of the lanes, and of a tile's rows */
    int gap_shift;                   /* lanes are 1 << gap_shift elements apart */
    uint32_t turned;                 /* a tiled map's inputs that are read down the columns */
    rw_cuda_teams teams;
    int64_t count;
    rw_scalar params[RW_MAX_PARAMS];
} rw_cuda_launch;

/* A kernel's argument is as much of this as holds its op's tensors. */
typedef struct rw_cuda_call {
    rw_cuda_launch launch;
    rw_cuda_operand operands[RW_MAX_TENSORS];
} rw_cuda_call;

/* What launches keep within. Tests shrink these, so that small calls take the paths of large ones.
 */
typedef struct rw_cuda_bounds {
    int64_t blocks, splits; /* a grid's x and y */
    int64_t shared_bytes;
    int64_t narrow;           /* the largest number or offset in a narrow walk */
    int blocks_per_processor; /* lines are split until there are this many */
    int steps_per_split;      /* but each member of a team keeps this many packs */
} rw_cuda_bounds;

/* The first three are what every GPU that CUDA supports allows. */
#define RW_CUDA_USUAL_LIMITS                         \
    {                                                \
        INT32_MAX, 65535, 48 << 10, INT32_MAX, 16, 8 \
    }

extern rw_cuda_bounds rw_cuda_limits;

#endif
