/* Recipes: how an op with core axes, scans, selection or a stretched gradient is computed. Not for
 * applications.
 *
 * A program reduces one set of axes. A recipe is a series of steps that each read along at most
 * one axis, and hand values on in temporaries. It runs on one block of the domain at a time, so
 * temporaries stay small.
 *
 * Axes are bits: one for the axes of the domain that a call keeps, one for those that it reduces,
 * and one for each core axis. */
#ifndef RANKWISE_RECIPE_H
#define RANKWISE_RECIPE_H

#include <rankwise/program.h>

#define RW_MAX_CORES 24
#define RW_MAX_TEMPORARIES 63

#define RW_BY_RESULT UINT32_C(1)
#define RW_ALONG_REDUCED_AXES UINT32_C(2)
#define RW_ALONG_CORE(number) (UINT32_C(4) << (number))

/* What a step can pass as a param. The op's own params come first. */
enum {
    RW_GIVEN_COUNT = RW_MAX_PARAMS,
    RW_GIVEN_BASE, /* `index` of the block's first element */
    RW_GIVEN_CORE_SIZES,
    RW_GIVENS = RW_GIVEN_CORE_SIZES + RW_MAX_CORES
};

typedef struct rw_temporary {
    rw_dtype dtype;
    uint32_t varies;
    uint32_t dense; /* an axis that is innermost in it, and never stretched; or 0 */
    bool carried;   /* the next block along the reduced axes reads it */
} rw_temporary;

#define RW_WHOLE_AXIS (-1)

/* A tensor or a temporary, as a step sees it. */
typedef struct rw_operand {
    int source; /* the tensors come first */
    /* For each core axis of a tensor: RW_WHOLE_AXIS, or one position, which is clamped. */
    int at[RW_MAX_CORE_RANK];
    bool previous; /* as it was at the end of the previous block */
} rw_operand;

typedef enum rw_step_kind {
    RW_STEP_ROUTINE,  /* its operands are those of an op without core axes */
    RW_STEP_COPY,     /* from, to */
    RW_STEP_PICK,     /* elements, positions, picked */
    RW_STEP_NTH,      /* keys, ranks, picked */
    RW_STEP_SMALLEST, /* keys, the previous block's two results if any, best keys, positions */
    RW_STEP_LARGEST
} rw_step_kind;

typedef struct rw_step {
    rw_step_kind kind;
    uint32_t space, along; /* all of its axes, and the one that it reads along or 0 */
    uint64_t sweeps;       /* a bit for each sweep over the reduced axes that needs it */
    int input_count, operand_count;
    const rw_operand *operands;
    const rw_op *routine;
    const int *givens; /* the routine's params */
    /* The routine reduces the axes that a gradient's input is stretched along. It adds to what the
     * earlier blocks have left in the result, which it reads as `previous`. */
    bool sums;
} rw_step;

/* A variant lists its recipes fastest first, and the last one suits every call. */
typedef struct rw_recipe {
    int unrolled[RW_MAX_CORES]; /* the size that each core axis must have, or 0 for any */
    bool streams;               /* blocks may cut the reduced axes */
    uint32_t in_place;          /* results that may be an input exactly */
    int step_count, temporary_count;
    const rw_step *steps;
    const rw_temporary *temporaries;
    bool sums; /* its last steps do, and write f32 for a half; else no input is stretched */
} rw_recipe;

/* A block's temporaries take about this many bytes. Tests shrink them, so that small calls have
 * many blocks. */
typedef struct rw_block_bounds {
    int64_t on_cpu, on_gpu;
} rw_block_bounds;

/* On the CPU they stay in the second-level cache, and on a GPU they repay a launch. Each is a power
 * of two for the largest temporary, and a sixteenth more for the rest. */
#define RW_USUAL_BLOCK_BYTES \
    {                        \
        17 << 16, 17 << 19   \
    }

extern rw_block_bounds rw_block_bytes;

#endif
