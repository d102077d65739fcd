/* What the steps of making a tiling share: loops.c, then extents.c, then tiling.c. */
#ifndef RW_CPU_TILER_H
#define RW_CPU_TILER_H

#include "dtype.h"
#include "tiling.h"

/* Lengths are in elements unless they say otherwise. */
enum {
    /* Shorter rows leave most lanes idle, so they are fused with the next axis. */
    SHORT_ROW = 8,
    /* Up to here a row's start and tail still cost much; fusing pays if the packing is reused. */
    MIDDLING_ROW = 128,
    WORTHWHILE_REUSE = 8,
    /* Below this, folding a vector's lanes into one result costs more than transposing. */
    SHORT_REDUCED_ROW = 48,
    /* With fewer results, a long line fills more lanes than they would in a kernel for pairs. */
    FEWEST_PAIRED = 32,
    /* Narrow rows are widened to at most this, if that leaves enough of them. */
    WIDENED_ROW = 1024,
    FEWEST_WIDENED = 16,
    /* Cuts fall on whole vectors of every type. */
    WHOLE_VECTORS = 64,

    /* A leaf's length bounds the rounding error of its serial part. */
    LEAF_ELEMENTS = 8192,
    LEAF_ROWS = 128,
    /* A tensor beyond this does not stay near the cores, and is fastest read in long runs. */
    NEAR_BYTES = 2 << 20,
    LONG_RUN_BYTES = 4 << 10,
    /* So its rows are cut or widened to about this, if that leaves enough of them. */
    FAR_ROW = 4096,
    FEWEST_FAR_ROWS = 64,
    /* The hardware's prefetcher follows this many long runs. Shorter ones are left to the kernel's.
     */
    ROWS_ABREAST = 8,
    STREAMED_ROWS = 16,
    WIDE_ROW = 128,
    PARTS_ABREAST = 4, /* of a row; as many as a kernel has vectors of states */
    CHEAP_FOLD = 4,    /* vector instructions; such a fold waits for memory */

    MAP_TILE = 1 << 16,
    PANEL = 1 << 14,       /* stays in or near the first-level cache between stages */
    LARGE_PANEL = 1 << 16, /* stays in the second-level cache */
    STATE_BYTES = 16 << 10,
    PACK_BYTES = 16 << 10,
    /* Memory idles while a kernel works on a packed block, unless that is soon done. */
    FAR_PACK_BYTES = 4 << 10,
    /* A transposed tensor is read in runs of TRANSPOSED_RUN, which takes a larger block. */
    TRANSPOSED_RUN = 256,
    TRANSPOSED_PACK_BYTES = 256 << 10,

    /* In units of rw_program.cost: about ten microseconds, several times a thread's wake-up. */
    WORK_PER_WORKER = 600000,
    ITEMS_PER_WORKER = 8,
    /* Tensors this large do not stay in the last-level cache. */
    UNCACHED_BYTES = 20 << 20,
    STREAM_ROW_BYTES = 1024
};

/* Every cut starts with extent 1, but for fused ones. */
void rw_choose_loops(rw_tiling *tiling, const rw_plan *plan);
void rw_choose_extents(rw_tiling *tiling);

/* Cuts an axis into even pieces of about `most` or fewer. */
void rw_set_extent(rw_cut *cut, int64_t most);

static inline int element_size(const rw_request *request, int t)
{
    return rw_dtype_table[request->variant->dtypes[t]].size;
}

static inline int buffer_bytes(const rw_program *program, rw_buffer_kind kind)
{
    int bytes = 0;
    for (int b = 0; b < program->buffer_count; b++)
        if (program->buffers[b].kind == kind)
            bytes += rw_dtype_table[program->buffers[b].dtype].size;
    return bytes;
}

static inline int count_passes(const rw_program *program)
{
    int passes = 0;
    for (int s = 0; s < program->stage_count; s++)
        passes += program->stages[s].kind != RW_STAGE_FINISH;
    return passes;
}

/* Whether there are later passes, and they find a panel of this many results still in cache. */
static inline bool keeps_panels(const rw_program *program, int64_t count, int64_t results)
{
    return count_passes(program) > 1 && count <= LARGE_PANEL / results;
}

/* The bytes that `tensors` take for each element of the domain. */
static inline int64_t element_bytes(const rw_request *request, uint32_t tensors)
{
    int64_t bytes = 0;
    RW_EACH_BIT(t, tensors)
        bytes += element_size(request, (int)t);
    return bytes;
}

static inline bool is_far(const rw_request *request, uint32_t streamed)
{
    return streamed && request->domain_size > NEAR_BYTES / element_bytes(request, streamed);
}

/* Whether some packed tensor is contiguous along `axis` and strided along the lanes. */
static inline bool transposes(const rw_tiling *tiling, const rw_axis *axis)
{
    RW_EACH_BIT(t, tiling->packed & tiling->full) {
        int64_t stride = rw_magnitude(axis->strides[t]);
        if (stride != 0 && stride < rw_magnitude(tiling->cuts[0].axis->strides[t]))
            return true;
    }
    return false;
}

/* The product of the extents so far, of the reduced or of the other axes. */
static inline int64_t volume(const rw_tiling *tiling, bool reduced)
{
    int64_t product = 1;
    for (int c = 0; c < tiling->rank; c++)
        if (tiling->cuts[c].axis->reduced == reduced)
            product *= tiling->cuts[c].extent;
    return product;
}

#endif
