#include "tiling.h"

#include "dtype.h"
#include "threads.h"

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
    /* Cuts fall on whole vectors of every type. */
    WHOLE_VECTORS = 64,

    /* A leaf's length bounds the rounding error of its serial part. */
    LEAF_ELEMENTS = 8192,
    LEAF_ROWS = 128,
    /* Wide rows are read this many at a time: prefetchers follow only so many streams. */
    STREAMED_ROWS = 16,
    WIDE_ROW = 128,
    /* A fold this cheap waits for memory, which is fastest read in long runs. */
    CHEAP_FOLD = 4, /* vector instructions */
    LONG_RUN_BYTES = 4 << 10,
    ROWS_ABREAST = 8,
    PARTS_ABREAST = 4, /* of a row; as many as a kernel has vectors of states */

    MAP_TILE = 1 << 16,
    PANEL = 1 << 14,       /* stays in or near the first-level cache between stages */
    LARGE_PANEL = 1 << 16, /* stays in the second-level cache */
    STATE_BYTES = 16 << 10,
    PACK_BYTES = 16 << 10,
    /* A transposed tensor is read in runs of TRANSPOSED_RUN, which takes a larger block. */
    TRANSPOSED_RUN = 256,
    TRANSPOSED_PACK_BYTES = 256 << 10,

    /* In units of rw_program.cost: about ten microseconds, several times a thread's wake-up. */
    WORK_PER_WORKER = 600000,
    ITEMS_PER_WORKER = 8,
    /* A tensor this large does not stay in the last-level cache. */
    UNCACHED_BYTES = 16 << 20,
    STREAM_ROW_BYTES = 1024
};

/* Fills a loop that has no axis of the plan. */
static const rw_axis unit_axis = {.size = 1, .reduced = true};

static int element_size(const rw_request *request, int t)
{
    return rw_dtype_table[request->variant->dtypes[t]].size;
}

/* The tensors that a kernel cannot walk in place when its lanes run along `lanes`. */
static uint32_t unfit_for_lanes(const rw_request *request, const rw_axis *lanes)
{
    uint32_t unfit = 0;
    for (int t = 0; t < request->tensor_count; t++)
        if ((uint64_t)lanes->strides[t] > 1 ||
            request->tensors[t]->dtype != request->variant->dtypes[t])
            unfit |= RW_BIT(t);
    return unfit;
}

bool rw_is_one_tile(const rw_program *program, int64_t elements, int64_t row)
{
    return elements * program->cost < 2 * WORK_PER_WORKER &&
           (row >= MIDDLING_ROW || elements <= WHOLE_VECTORS * row);
}

/* ---- The form, the program and the loops ---- */

static rw_form choose_form(const rw_request *request, const rw_plan *plan)
{
    if (!request->op->has_axes)
        return RW_FORM_MAP;
    if (request->count <= 1)
        return RW_FORM_ACROSS;
    for (int i = 0; i < plan->rank; i++) {
        const rw_axis *axis = plan->axes[i];
        if (axis->size >= (axis->reduced ? SHORT_REDUCED_ROW : SHORT_ROW))
            return axis->reduced ? RW_FORM_ALONG : RW_FORM_ACROSS;
    }
    return request->count > request->domain_size / request->count ? RW_FORM_ALONG : RW_FORM_ACROSS;
}

/* The longest unreduced axis that suits the op's kernels for pairs, or -1. */
static int find_pairs_axis(const rw_tiling *tiling, const rw_plan *plan)
{
    const rw_request *request = tiling->request;
    const uint32_t shared = request->variant->programs->shared;
    const int64_t fewest = request->count <= LEAF_ROWS ? SHORT_ROW : FEWEST_PAIRED;
    int found = -1;
    for (int i = 0; shared && request->count && i < plan->rank; i++) {
        const rw_axis *axis = plan->axes[i];
        bool suits = !axis->reduced && axis->size >= fewest;
        RW_EACH_BIT(t, tiling->full)
            suits &= (axis->strides[t] == 0) == (shared >> t & 1);
        found = suits && (found < 0 || axis->size > plan->axes[found]->size) ? i : found;
    }
    return found;
}

static int buffer_bytes(const rw_program *program, rw_buffer_kind kind)
{
    int bytes = 0;
    for (int b = 0; b < program->buffer_count; b++)
        if (program->buffers[b].kind == kind)
            bytes += rw_dtype_table[program->buffers[b].dtype].size;
    return bytes;
}

static bool panel_fits_cache(const rw_tiling *tiling)
{
    int64_t fewest_results = tiling->form == RW_FORM_ALONG ? 1 : WHOLE_VECTORS;
    return tiling->request->count <= LARGE_PANEL / fewest_results;
}

static const rw_program *choose_program(const rw_tiling *tiling)
{
    const rw_program *program = tiling->request->variant->programs;
    while (tiling->request->count > program->max_count ||
           (buffer_bytes(program, RW_BUFFER_FULL) && (tiling->pairs || !panel_fits_cache(tiling))))
        program++;
    return program;
}

/* Gives the next loop, or loop 0 if `fuse`, to plan axis `i`, and takes it from `left`. */
static void add_cut(rw_tiling *tiling, const rw_plan *plan, uint32_t *left, uint32_t i, bool fuse)
{
    tiling->lane_cuts += fuse;
    int loop = tiling->rank + 1 - tiling->lane_cuts;
    tiling->cuts[tiling->rank++] = (rw_cut){plan->axes[i], 1, plan->axes[i]->size, loop};
    *left &= ~RW_BIT(i);
}

/* Whether one packed copy of each of `tensors` serves many rows along the `outer` axes. */
static bool packing_is_reused(const rw_plan *plan, uint32_t outer, uint32_t tensors)
{
    RW_EACH_BIT(t, tensors) {
        int64_t uses = 1;
        RW_EACH_BIT(i, outer)
            uses *= plan->axes[i]->strides[t] == 0 ? plan->axes[i]->size : 1;
        if (uses < WORTHWHILE_REUSE)
            return false;
    }
    return true;
}

static void choose_lanes(rw_tiling *tiling, const rw_plan *plan, uint32_t *candidates)
{
    add_cut(tiling, plan, candidates, (uint32_t)__builtin_ctz(*candidates), true);
    const rw_axis *first = tiling->cuts[0].axis;
    tiling->packed = unfit_for_lanes(tiling->request, first) & tiling->full;
    int64_t length = first->size;
    RW_EACH_BIT(i, *candidates) {
        uint32_t broken = 0;
        RW_EACH_BIT(t, tiling->full & ~tiling->packed)
            broken |= plan->axes[i]->strides[t] == first->strides[t] * length ? 0 : RW_BIT(t);
        bool cheap = !broken ||
                     (tiling->form == RW_FORM_MAP && packing_is_reused(plan, *candidates, broken));
        if (length >= (cheap ? MIDDLING_ROW : SHORT_ROW))
            return;
        tiling->cuts[tiling->rank - 1].extent = tiling->cuts[tiling->rank - 1].axis->size;
        tiling->cuts[tiling->rank - 1].pieces = 1;
        add_cut(tiling, plan, candidates, i, true);
        tiling->packed |= broken;
        length *= plan->axes[i]->size;
    }
}

/* Whether some packed tensor is contiguous along `axis` and strided along the lanes. */
static bool transposes(const rw_tiling *tiling, const rw_axis *axis)
{
    RW_EACH_BIT(t, tiling->packed & tiling->full) {
        int64_t stride = rw_magnitude(axis->strides[t]);
        if (stride != 0 && stride < rw_magnitude(tiling->cuts[0].axis->strides[t]))
            return true;
    }
    return false;
}

static void assign_loops(rw_tiling *tiling, const rw_plan *plan, int pairs_axis)
{
    uint32_t reduced = 0, kept = 0;
    for (int i = 0; i < plan->rank; i++)
        *(plan->axes[i]->reduced ? &reduced : &kept) |= RW_BIT(i);
    uint32_t only = tiling->pairs ? RW_BIT(pairs_axis) : 0;
    kept &= ~only;
    choose_lanes(tiling, plan, only ? &only : tiling->form == RW_FORM_ALONG ? &reduced : &kept);

    if (tiling->form == RW_FORM_MAP) {
        RW_EACH_BIT(i, kept)
            if (tiling->rank == tiling->lane_cuts && transposes(tiling, plan->axes[i]))
                add_cut(tiling, plan, &kept, i, false);
    } else if (reduced) {
        add_cut(tiling, plan, &reduced, (uint32_t)__builtin_ctz(reduced), false);
    } else {
        tiling->cuts[tiling->rank++] = (rw_cut){&unit_axis, 1, 1, 1};
    }
    RW_EACH_BIT(i, kept)
        add_cut(tiling, plan, &kept, i, false);
    RW_EACH_BIT(i, reduced)
        add_cut(tiling, plan, &reduced, i, false);
}

/* ---- Extents ---- */

bool rw_packs_along(const rw_tiling *tiling, int t, const rw_cut *cut)
{
    if (tiling->reduced & RW_BIT(t))
        return !cut->axis->reduced;
    if (cut->loop > 0)
        return cut->axis->strides[t] != 0;
    for (int c = 0; c < tiling->lane_cuts; c++)
        if (tiling->cuts[c].axis->strides[t] != 0)
            return true;
    return false;
}

int64_t rw_row_length(const rw_tiling *tiling)
{
    int64_t length = 1;
    for (int c = 0; c < tiling->lane_cuts; c++)
        length *= tiling->cuts[c].extent;
    return length;
}

/* The product of the extents so far, of the reduced or of the other axes. */
static int64_t volume(const rw_tiling *tiling, bool reduced)
{
    int64_t product = 1;
    for (int c = 0; c < tiling->rank; c++)
        if (tiling->cuts[c].axis->reduced == reduced)
            product *= tiling->cuts[c].extent;
    return product;
}

/* Cuts an axis into even pieces of about `most` or fewer. */
static void set_extent(rw_cut *cut, int64_t most)
{
    int64_t size = cut->axis->size;
    if (most >= size) {
        cut->extent = size;
        cut->pieces = 1;
        return;
    }
    int64_t extent = rw_divide_up(size, rw_divide_up(size, rw_most(most, 1)));
    int64_t multiple = extent >= WHOLE_VECTORS ? WHOLE_VECTORS : extent >= 8 ? 8 : 1;
    cut->extent = rw_least(size, rw_round_up(extent, multiple));
    cut->pieces = rw_divide_up(size, cut->extent);
}

/* Grows a cut of extent 1 toward `most`, as far as the packed copies still fit `pack_bytes`. */
static void grow(const rw_tiling *tiling, rw_cut *cut, int64_t most, int64_t pack_bytes)
{
    int64_t growing = 0;
    RW_EACH_BIT(t, tiling->packed) {
        if (!rw_packs_along(tiling, (int)t, cut))
            continue;
        int64_t bytes = element_size(tiling->request, (int)t);
        for (int c = 0; c < tiling->rank; c++)
            if (rw_packs_along(tiling, (int)t, &tiling->cuts[c]))
                bytes *= tiling->cuts[c].extent;
        growing += bytes;
    }
    if (growing)
        most = rw_least(most, rw_most(pack_bytes / growing, cut->loop == 0 ? 16 : 1));
    set_extent(cut, most);
}

static void size_map(rw_tiling *tiling)
{
    rw_cut *lanes = &tiling->cuts[tiling->lane_cuts - 1], *end = tiling->cuts + tiling->rank;
    int64_t pack_bytes = PACK_BYTES;
    if (lanes + 1 < end && transposes(tiling, lanes[1].axis)) {
        set_extent(&lanes[1], TRANSPOSED_RUN);
        pack_bytes = lanes[1].extent > SHORT_ROW ? TRANSPOSED_PACK_BYTES : PACK_BYTES;
    }
    for (rw_cut *cut = lanes; cut < end; cut++)
        if (cut->extent == 1)
            grow(tiling, cut, MAP_TILE / volume(tiling, false), pack_bytes);
}

static int count_passes(const rw_program *program)
{
    int passes = 0;
    for (int s = 0; s < program->stage_count; s++)
        passes += program->stages[s].kind != RW_STAGE_FINISH;
    return passes;
}

/* Adds results to the panel from cut `first` on. Only the outermost of its axes is cut short, so
 * that every panel's states are dense. */
static void fill_panel(rw_tiling *tiling, int first)
{
    const bool streams = count_passes(tiling->program) == 1 && tiling->form == RW_FORM_ALONG;
    int64_t results = (streams ? LARGE_PANEL : PANEL) / rw_most(tiling->request->count, 4);
    for (int c = 0; c < tiling->rank; c++) {
        rw_cut *cut = &tiling->cuts[c];
        if (cut->axis->reduced)
            continue;
        if (c >= first && cut->extent == 1)
            grow(tiling, cut, results / volume(tiling, false), PACK_BYTES);
        if (cut->pieces > 1)
            return;
    }
}

/* The bytes that each element of the domain reads anew, moving along all of the first `cuts`. */
static int64_t streamed_bytes(const rw_tiling *tiling, int cuts)
{
    int64_t bytes = 0;
    RW_EACH_BIT(t, tiling->full) {
        bool moves = true;
        for (int c = tiling->lane_cuts - 1; c < cuts; c++)
            moves &= tiling->cuts[c].axis->strides[t] != 0;
        bytes += moves ? element_size(tiling->request, (int)t) : 0;
    }
    return bytes;
}

static bool waits_for_memory(const rw_tiling *tiling, int64_t streamed, int64_t run)
{
    return !(tiling->packed & tiling->full) && tiling->program->cost <= CHEAP_FOLD * streamed &&
           run * streamed >= LONG_RUN_BYTES &&
           tiling->request->domain_size >= 2 * UNCACHED_BYTES / streamed;
}

/* Such a fold is fastest as one prefetched stream on Zen 5, but as several plain ones on Zen 3.
 * The instruction set stands for the kind of CPU, since nothing else about it may change a bit. */
static bool prefers_abreast(const rw_tiling *tiling)
{
    return tiling->isa == RW_ISA_AVX2;
}

static void size_along(rw_tiling *tiling)
{
    rw_cut *lanes = &tiling->cuts[tiling->lane_cuts - 1], *rows = lanes + 1, *results = lanes + 2;
    if (transposes(tiling, results->axis) && results->axis->size < SHORT_ROW)
        set_extent(results, SHORT_ROW);
    else if (transposes(tiling, rows->axis))
        set_extent(rows, 16);
    grow(tiling, lanes, LEAF_ELEMENTS / volume(tiling, true), PACK_BYTES);
    if (rows->extent == 1)
        grow(tiling, rows, rw_least(LEAF_ROWS, LEAF_ELEMENTS / volume(tiling, true)), PACK_BYTES);
    fill_panel(tiling, 0);
    tiling->abreast = prefers_abreast(tiling) &&
                      waits_for_memory(tiling, streamed_bytes(tiling, tiling->lane_cuts),
                                       rw_row_length(tiling) / PARTS_ABREAST);
}

static int64_t choose_rows(rw_tiling *tiling, int64_t width)
{
    if (tiling->packed)
        return SHORT_REDUCED_ROW;
    const int64_t streamed = streamed_bytes(tiling, tiling->lane_cuts + 1);
    if (!streamed || width <= WIDE_ROW)
        return LEAF_ROWS;
    if (!waits_for_memory(tiling, streamed, width))
        return STREAMED_ROWS;
    tiling->abreast = prefers_abreast(tiling);
    return tiling->abreast ? ROWS_ABREAST : 1;
}

static void size_across(rw_tiling *tiling)
{
    rw_cut *lanes = &tiling->cuts[tiling->lane_cuts - 1], *rows = lanes + 1;
    const rw_program *program = tiling->program;
    int64_t results = STATE_BYTES / rw_most(4, buffer_bytes(program, RW_BUFFER_STATE));
    if (count_passes(program) > 1 && panel_fits_cache(tiling))
        results = rw_least(results, PANEL / rw_most(tiling->request->count, 1));
    results = rw_most(results, WHOLE_VECTORS);

    set_extent(rows,
               choose_rows(tiling, rw_least(results, volume(tiling, false) * lanes->axis->size)));
    tiling->tiles_per_leaf = LEAF_ROWS / rw_most(rows->extent, 1);
    grow(tiling, lanes, results / volume(tiling, false), PACK_BYTES);
    fill_panel(tiling, tiling->lane_cuts);
}

/* A narrow strip of the tensors that are not shared stays in the first-level cache, packed if need
 * be, while it meets many rows of those that are. */
static void size_pairs(rw_tiling *tiling)
{
    rw_cut *lanes = tiling->cuts, *rows = lanes + 1;
    int64_t bytes = 0;
    RW_EACH_BIT(t, tiling->full & ~tiling->program->shared)
        bytes += element_size(tiling->request, (int)t);
    const int64_t results =
        STATE_BYTES / rw_most(4, buffer_bytes(tiling->program, RW_BUFFER_STATE));
    set_extent(rows, LEAF_ROWS);
    set_extent(lanes,
               rw_most(WHOLE_VECTORS,
                       bytes ? rw_least(results, PACK_BYTES / bytes / rows->extent) : results));
    for (rw_cut *cut = rows + 1; cut < tiling->cuts + tiling->rank; cut++)
        if (!cut->axis->reduced)
            grow(tiling, cut, results / volume(tiling, false), PACK_BYTES);
}

static int64_t count_pieces(const rw_tiling *tiling, bool reduced)
{
    int64_t product = 1;
    for (int c = 0; c < tiling->rank; c++)
        if (tiling->cuts[c].axis->reduced == reduced)
            product *= tiling->cuts[c].pieces;
    return product;
}

/* ---- Threads ---- */

static void narrow_panels(rw_tiling *tiling, int64_t wanted)
{
    for (int c = tiling->rank - 1; c >= tiling->lane_cuts - 1 && tiling->panels < wanted; c--) {
        rw_cut *cut = &tiling->cuts[c];
        if (cut->axis->reduced || cut->extent == 1)
            continue;
        int64_t extent = cut->extent / rw_divide_up(wanted, tiling->panels);
        set_extent(cut, rw_most(extent, cut->loop == 0 ? rw_least(cut->extent, WHOLE_VECTORS) : 1));
        tiling->panels = count_pieces(tiling, false);
        if (cut->extent > 1)
            return;
    }
}

static void share_among_threads(rw_tiling *tiling, int threads)
{
    double worth = (double)tiling->request->domain_size * tiling->program->cost / WORK_PER_WORKER;
    int64_t workers =
        rw_least(rw_least(threads, RW_MAX_WORKERS), (int64_t)(worth < 1e9 ? worth : 1e9));
    int64_t wanted = workers * ITEMS_PER_WORKER;
    tiling->workers = 1;
    if (workers < 2)
        return;
    if (tiling->panels < wanted && tiling->leaves > tiling->panels &&
        tiling->leaves >= rw_least(wanted, volume(tiling, false)) &&
        worth >= (double)(tiling->panels * workers)) {
        /* A power of two, so that the chunks are subtrees of the one-thread merge tree. */
        tiling->leaves_per_chunk = 1;
        while (tiling->leaves / tiling->leaves_per_chunk >= 2 * wanted)
            tiling->leaves_per_chunk *= 2;
        tiling->chunks = rw_divide_up(tiling->leaves, tiling->leaves_per_chunk);
    } else {
        narrow_panels(tiling, wanted);
    }
    tiling->workers = (int)rw_least(workers, tiling->chunks ? tiling->chunks : tiling->panels);
}

/* ---- What follows from the extents ---- */

static void pack_scattered_reduced_tensors(rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    RW_EACH_BIT(t, tiling->reduced) {
        bool dense = request->tensors[t]->dtype == request->variant->dtypes[t];
        int64_t stride = 1;
        bool whole = true; /* so far; a short piece inside another axis would leave holes */
        for (const rw_cut *cut = tiling->cuts; cut < tiling->cuts + tiling->rank; cut++) {
            if (cut->axis->reduced || cut->extent == 1)
                continue;
            dense &= whole && cut->axis->strides[t] == stride;
            whole &= cut->pieces == 1;
            stride *= cut->extent;
        }
        tiling->packed |= dense ? 0 : RW_BIT(t);
    }
}

/* Whether the packed inputs would then serve many panels, rather than one. */
static bool should_go_outer_first(const rw_tiling *tiling)
{
    const uint32_t inputs =
        tiling->packed & tiling->full & (RW_BIT(tiling->request->op->input_count) - 1);
    const rw_cut *outer = tiling->cuts + tiling->rank - 1;
    while (outer > tiling->cuts && (outer->axis->reduced || outer->pieces == 1))
        outer--;
    bool serve = inputs && (tiling->form == RW_FORM_MAP || tiling->pairs);
    RW_EACH_BIT(t, inputs)
        serve &= outer->axis->strides[t] == 0;
    return serve;
}

static bool should_stream(const rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    uint32_t full_results = tiling->full & ~(RW_BIT(request->op->input_count) - 1);
    if (!full_results)
        return false;
    int t = __builtin_ctz(full_results);
    int64_t size = element_size(request, t);
    for (int input = 0; input < request->op->input_count; input++)
        if (request->tensors[input]->data == request->tensors[t]->data)
            return false; /* in place: the lines are in cache already */
    return !(tiling->packed & RW_BIT(t)) && request->domain_size >= UNCACHED_BYTES / size &&
           rw_row_length(tiling) * size >= STREAM_ROW_BYTES;
}

void rw_make_tiling(const rw_request *request, const rw_plan *plan, rw_isa isa, int threads,
                    rw_tiling *tiling)
{
    tiling->request = request;
    tiling->isa = isa;
    tiling->abreast = false;
    tiling->rank = tiling->lane_cuts = 0;
    tiling->full = tiling->reduced = 0;
    for (int t = 0; t < request->tensor_count; t++)
        *(rw_is_reduced(request->op, t) ? &tiling->reduced : &tiling->full) |= RW_BIT(t);
    if (request->count == 0)
        tiling->full = 0;
    tiling->tiles_per_leaf = 1;
    tiling->chunks = 0;
    const int pairs_axis = find_pairs_axis(tiling, plan);
    tiling->pairs = pairs_axis >= 0;
    tiling->form = tiling->pairs ? RW_FORM_ACROSS : choose_form(request, plan);
    tiling->program = choose_program(tiling);
    assign_loops(tiling, plan, pairs_axis);
    switch (tiling->form) {
    case RW_FORM_MAP: size_map(tiling); break;
    case RW_FORM_ALONG: size_along(tiling); break;
    case RW_FORM_ACROSS: (tiling->pairs ? size_pairs : size_across)(tiling); break;
    }
    tiling->panels = count_pieces(tiling, false);
    tiling->tiles = count_pieces(tiling, true);
    tiling->leaves = rw_divide_up(tiling->tiles, tiling->tiles_per_leaf);
    share_among_threads(tiling, threads);
    tiling->results_per_panel = volume(tiling, false);
    pack_scattered_reduced_tensors(tiling);
    tiling->outer_first = should_go_outer_first(tiling);
    tiling->stream = should_stream(tiling);
}
