/* What the steps of tiling share. tiling.c takes them in turn. */
#ifndef RW_CPU_TILER_H
#define RW_CPU_TILER_H

#include "caches.h"
#include "dtype.h"
#include "tiling.h"

/* Lengths are in elements unless they say otherwise. Whatever sets the order of a fold is a
 * constant, so that its bits are the same on every machine. The rest follows the caches. */
enum {
    /* Shorter rows leave most lanes idle, so they are fused with the next axis. */
    SHORT_ROW = 8,
    /* In a map, that pays up to four of the widest vectors; with a kernel for short rows, up to
     * most of one, if only one tensor must then be packed. */
    SHORT_MAP_ROW_BYTES = 256,
    SHORTEST_MAP_ROW_BYTES = 48,
    /* But words are packed cheaply only if several rows of them go in a store. */
    STRETCHED_ROW_BYTES = 32,
    /* Up to here a row's start and tail still cost much; fusing pays if the packing is reused. */
    MIDDLING_ROW = 128,
    WORTHWHILE_REUSE = 8,
    /* But from here on, for each packed tensor, a kernel for short rows beats a copy that is large
     * or is not much reused. */
    UNCOPIED_ROW_BYTES = 128,
    FUSED_ROW = 2048, /* about what a tile takes of one that is packed */
    /* A packed tile of an across fold has this many rows, and a widened row at least as many lanes.
     */
    SHORT_REDUCED_ROW = 48,
    /* A transpose is fast if one side is this long, and the other makes runs of about FINE_RUN. */
    TURNED_LANES = 16,
    FINE_RUN = 64,
    /* With fewer results, a long line fills more lanes than they would in a kernel for pairs. */
    FEWEST_PAIRED = 32,
    /* Narrow rows are widened to at most this, if that leaves enough of them. */
    WIDENED_ROW = 1024,
    FEWEST_WIDENED = 16,
    /* Cuts fall on whole vectors of every type. */
    WHOLE_VECTORS = 64,

    /* A leaf's rows are folded serially, so this bounds their rounding error. */
    LEAF_ROWS = 128,
    /* A scan of a few columns would spend a third of its time between such leaves. These are still
     * shorter than the serial part of a scan along a line. */
    NARROW_SCAN_ROWS = 512,
    /* States that cannot round need leaves only for threads to share. */
    EXACT_LEAF = 32768,
    /* Threads cannot divide a widened row, so the leaves of long ones have fewer. */
    WIDENED_LEAF_ROWS = 32,
    /* A tensor beyond this does not stay near the cores, and is fastest read in long runs. */
    NEAR_BYTES = 2 << 20,
    LONG_RUN_BYTES = 4 << 10,
    /* So its rows are cut or widened to about this, if that leaves enough of them. */
    FAR_ROW = 4096,
    FEWEST_FAR_ROWS = 64,
    STREAMED_ROWS = 16,
    CROWDED_ROWS = 8, /* as many as a set of the first-level cache holds */
    WIDE_ROW = 128,
    /* So many rows of a strip across results stay in or near the first-level cache. */
    STRIP_ROWS = 32,
    /* The runs of a shorter row would be parts of pages, which the hardware prefetches badly. */
    SPLIT_ROW_BYTES = 24 << 10,
    /* Tensors that take this much together are mostly read from main memory. */
    DISTANT_BYTES = 16 << 20,
    CHEAP_FOLD = 4, /* vector instructions; such a fold waits for memory */

    MAP_TILE = 1 << 16,
    WORTHWHILE_TILE = 1 << 13,
    PANEL_BYTES = 128 << 10, /* stays in the second-level cache, beside the next one */
    LARGE_PANEL = 1 << 16,   /* stays there alone */
    STATE_BYTES = 16 << 10,
    PACK_BYTES = 16 << 10,
    /* Memory idles while a kernel works on a copy, unless a prefetch spans all of the next. */
    FAR_PACK_BYTES = 8 << 10,
    /* A map reads a transposed tensor from main memory in runs of up to this. */
    FAR_TRANSPOSED_RUN = 256,

    ITEMS_PER_WORKER = 8,
    /* One thread merges the chunks' states, so a chunk should fold this many elements into each. */
    WORTHWHILE_CHUNK = 256,
    MAIN_MEMORY_BYTES = 40 << 20, /* no cache holds a tensor this large */
    STREAM_ROW_BYTES = 1024,      /* the ends of a row are not streamed */
    STREAM_STEP_BYTES = 128       /* a multiple of what kernels store in a step */
};

/* Every cut starts with extent 1, but for fused ones. */
void rw_choose_loops(rw_tiling *tiling, const rw_plan *given);
void rw_size_map(rw_tiling *tiling);
void rw_size_panels(rw_tiling *tiling);
/* How many workers some work on so many bytes is worth. It is in the units of rw_program.cost. */
double rw_find_worth(rw_isa isa, double work, double bytes);
int rw_count_workers(double worth, int threads);
void rw_choose_workers(rw_tiling *tiling, int threads);

/* forms.c */
rw_form rw_choose_form(const rw_tiling *tiling, const rw_plan *plan);
int64_t rw_count_shortest_row(const rw_tiling *tiling);
/* What it costs to end a row that is taken along, as so many bytes transposed. */
int64_t rw_row_end_bytes(const rw_tiling *tiling);
bool rw_scans_in_place(const rw_tiling *tiling, const rw_plan *plan);
bool rw_suits_short_scans(const rw_tiling *tiling, const rw_plan *plan);

/* sweep.c; the lanes have their extent. */
bool rw_should_sweep(const rw_tiling *tiling);
void rw_size_sweep(rw_tiling *tiling);

/* pipeline.c; likewise. */
bool rw_suits_pipeline(const rw_tiling *tiling);
void rw_size_pipeline(rw_tiling *tiling);
int64_t rw_choose_trail(const rw_tiling *tiling);

/* streaming.c and strips.c, in that order; the panels are final. */
void rw_choose_streaming(rw_tiling *tiling);
void rw_choose_strips(rw_tiling *tiling);
/* Whether every row of the full results starts on a cache line. */
bool rw_has_aligned_rows(const rw_tiling *tiling);

/* widen.c. Spreads the plan's first axis if that pays. */
void rw_spread(rw_tiling *tiling, rw_plan *plan);
/* How many rows to set side by side. */
int64_t rw_count_copies(const rw_tiling *tiling, const rw_plan *plan);
/* Splits the rows into copies and wide rows. */
void rw_widen(rw_tiling *tiling, rw_plan *plan);

/* How many of the plan's first axes make up a row before it is widened. */
static inline int count_column_axes(const rw_tiling *tiling)
{
    return 1 + (tiling->spread.size > 1);
}

/* The elements that are folded into each result, or into each place along a spread axis. */
static inline int64_t count_rows(const rw_tiling *tiling)
{
    return tiling->spread.size > 1 ? tiling->request->count / tiling->spread.size
                                   : tiling->request->count;
}

/* The size of the packed copies of those `tensors` that extend along a cut. */
int64_t rw_packed_bytes(const rw_tiling *tiling, uint32_t tensors, const rw_cut *cut);

/* Cuts an axis into even pieces of about `most` or fewer. */
void rw_set_extent(rw_cut *cut, int64_t most);
/* Grows a cut of extent 1 toward `most`, as far as the packed copies still fit `pack_bytes`. */
void rw_grow(const rw_tiling *tiling, rw_cut *cut, int64_t most, int64_t pack_bytes);

/* Whether a map is faster with packed copies of the rows that all of its rows meet. They take
 * `bytes`, and must stay in the first cache, since a map prefetches no copy. */
static inline bool should_phase_rows(int64_t bytes, int64_t result_row_bytes)
{
    return rw_cache_filling.minds_splits && bytes <= rw_cache_bytes.first / 2 &&
           result_row_bytes % RW_CACHE_LINE == 0;
}

/* Whether packing reads stepped rows from afar, on a core that is slow to take a run up again. */
bool rw_packs_in_long_runs(const rw_tiling *tiling);

/* For copies that are worth more than a place in the first-level cache. */
static inline int64_t roomy_bytes(void)
{
    return rw_cache_bytes.second / 4;
}

static inline int element_size(const rw_request *request, int t)
{
    return rw_dtype_table[request->variant->dtypes[t]].size;
}

static inline bool must_be_contiguous(const rw_request *request, int t)
{
    return request->variant->programs->contiguous & RW_BIT(t);
}

/* The tensors that a kernel cannot walk in place when its lanes run along `lanes`. */
static inline uint32_t unfit_for_lanes(const rw_request *request, const rw_axis *lanes)
{
    uint32_t unfit = 0;
    for (int t = 0; t < request->tensor_count; t++)
        if ((uint64_t)lanes->strides[t] > 1 ||
            (!lanes->strides[t] && must_be_contiguous(request, t)) ||
            request->tensors[t]->dtype != request->variant->dtypes[t])
            unfit |= RW_BIT(t);
    return unfit;
}

/* Those of `tensors` that have an element for each place along an axis. */
static inline uint32_t unstretched_along(const rw_axis *axis, uint32_t tensors)
{
    uint32_t stretched = 0;
    RW_EACH_BIT(t, tensors)
        stretched |= axis->strides[t] || axis->size == 1 ? 0 : RW_BIT(t);
    return tensors & ~stretched;
}

/* Likewise, along every axis. */
static inline uint32_t whole_tensors(const rw_plan *plan, uint32_t tensors)
{
    for (int i = 0; i < plan->rank; i++)
        tensors = unstretched_along(plan->axes[i], tensors);
    return tensors;
}

static inline int buffer_bytes(const rw_program *program, rw_buffer_kind kind)
{
    int bytes = 0;
    for (int b = 0; b < program->buffer_count; b++)
        if (program->buffers[b].kind == kind)
            bytes += rw_dtype_table[program->buffers[b].dtype].size;
    return bytes;
}

/* How many results' states stay in the first-level cache. */
static inline int64_t count_states(const rw_program *program)
{
    return STATE_BYTES / rw_most(4, buffer_bytes(program, RW_BUFFER_STATE));
}

/* The tensors that move along the lanes, and along all of the first `cuts`. */
static inline uint32_t streamed_tensors(const rw_tiling *tiling, int cuts)
{
    uint32_t streamed = tiling->full;
    RW_EACH_BIT(t, tiling->full)
        for (int c = tiling->lane_cuts - 1; c < cuts; c++)
            streamed &= tiling->cuts[c].axis->strides[t] ? UINT32_MAX : ~RW_BIT(t);
    return streamed;
}

/* Beyond the first cache, a store takes as long as three loads. */
static inline int cost_of_map(const rw_program *program, int result_size)
{
    return program->cost + 2 * result_size;
}

static inline int count_passes(const rw_program *program)
{
    int passes = 0;
    for (int s = 0; s < program->stage_count; s++)
        passes += program->stages[s].kind != RW_STAGE_FINISH;
    return passes;
}

static inline int count_folds(const rw_program *program)
{
    int folds = 0;
    for (int s = 0; s < program->stage_count; s++)
        folds += program->stages[s].kind == RW_STAGE_FOLD;
    return folds;
}

/* Whether there are later passes, and they find a panel of this many results still in cache. */
static inline bool keeps_panels(const rw_program *program, int64_t count, int64_t results)
{
    return count_passes(program) > 1 && count <= LARGE_PANEL / results;
}

static inline bool suits_strips_across(const rw_tiling *tiling)
{
    return count_passes(tiling->program) > 1 && tiling->request->count <= STRIP_ROWS &&
           !rw_has_copies(tiling) && !tiling->pairs;
}

/* The bytes that `tensors` take for each element of the domain. */
static inline int64_t element_bytes(const rw_request *request, uint32_t tensors)
{
    int64_t bytes = 0;
    RW_EACH_BIT(t, tensors)
        bytes += element_size(request, (int)t);
    return bytes;
}

/* In bytes; 1 if there are no tensors. */
static inline int64_t widest_element(const rw_request *request, uint32_t tensors)
{
    int64_t bytes = 1;
    RW_EACH_BIT(t, tensors)
        bytes = rw_most(bytes, element_size(request, (int)t));
    return bytes;
}

static inline bool replaces_input(const rw_request *request, int t)
{
    for (int input = 0; input < request->op->input_count; input++)
        if (request->tensors[input]->data == request->tensors[t]->data)
            return true;
    return false;
}

static inline bool is_far(const rw_request *request, uint32_t streamed)
{
    return streamed && request->domain_size > NEAR_BYTES / element_bytes(request, streamed);
}

static inline double full_bytes(const rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    double bytes = 0;
    RW_EACH_BIT(t, tiling->full)
        bytes += (double)request->footprints[t].count * element_size(request, (int)t);
    return bytes;
}

/* The bytes by which the full tensors are too large to stay in cache. */
static inline double excess_bytes(const rw_tiling *tiling)
{
    return full_bytes(tiling) - (double)rw_kept_bytes();
}

static inline bool exceeds_caches(const rw_tiling *tiling)
{
    return excess_bytes(tiling) >= 0;
}

/* The least stride along `axis` of the packed tensors that are finer along it than along one of the
 * lanes' axes, and not stretched along the first. INT64_MAX if there is none. */
static inline int64_t finest_stride(const rw_tiling *tiling, const rw_axis *axis)
{
    int64_t finest = INT64_MAX;
    RW_EACH_BIT(t, tiling->packed & tiling->full) {
        const int64_t stride = rw_magnitude(axis->strides[t]);
        for (int c = 0; stride && tiling->cuts[0].axis->strides[t] && c < tiling->lane_cuts; c++)
            if (stride < rw_magnitude(tiling->cuts[c].axis->strides[t]))
                finest = rw_least(finest, stride);
    }
    return finest;
}

static inline bool transposes(const rw_tiling *tiling, const rw_axis *axis)
{
    return finest_stride(tiling, axis) < INT64_MAX;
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

/* Likewise, of the numbers of pieces. */
static inline int64_t count_pieces(const rw_tiling *tiling, bool reduced)
{
    int64_t product = 1;
    for (int c = 0; c < tiling->rank; c++)
        if (tiling->cuts[c].axis->reduced == reduced)
            product *= tiling->cuts[c].pieces;
    return product;
}

#endif
