#include "tiling.h"

#include "tiler.h"

bool rw_may_fuse_rows(int64_t elements, int64_t row)
{
    return row < MIDDLING_ROW && elements > WHOLE_VECTORS * row;
}

static void pack_scattered_reduced_tensors(rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    RW_EACH_BIT(t, tiling->reduced & (tiling->direct ? input_tensors(request) : UINT32_MAX)) {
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

/* Whether much less would then be packed afresh from one panel to the next. */
static bool should_go_outer_first(const rw_tiling *tiling)
{
    const rw_cut *inner = NULL, *outer = NULL;
    for (const rw_cut *cut = tiling->cuts; cut < tiling->cuts + tiling->rank; cut++) {
        if (!cut->axis->reduced && cut->pieces > 1) {
            inner = inner ? inner : cut;
            outer = cut;
        }
    }
    const uint32_t inputs = tiling->full & input_tensors(tiling->request);
    return inner && (tiling->form == RW_FORM_MAP || tiling->pairs) &&
           2 * rw_packed_bytes(tiling, inputs, outer) < rw_packed_bytes(tiling, inputs, inner);
}

static bool replaces_input(const rw_request *request, int t)
{
    for (int input = 0; input < request->op->input_count; input++)
        if (request->tensors[input]->data == request->tensors[t]->data)
            return true;
    return false;
}

/* With one leaf there is nothing to merge. Lanes across results must be dense in the result. */
static bool folds_directly(const rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    const int t = request->op->input_count;
    if (!tiling->program->bare || tiling->leaves > 1 || tiling->windows || rw_has_copies(tiling) ||
        request->shard || request->tensors[t]->dtype != request->variant->dtypes[t] ||
        replaces_input(request, t))
        return false;
    int64_t run = 1;
    for (int c = 0; tiling->form == RW_FORM_ACROSS && c < tiling->lane_cuts; c++) {
        if (tiling->cuts[c].axis->strides[t] != run)
            return false;
        run *= tiling->cuts[c].extent;
    }
    return true;
}

static int count_spilling_loops(const rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    if (!request->op->scans || tiling->program->stage_count > 1 || tiling->reduced ||
        tiling->packed)
        return 0;
    for (int t = request->op->input_count; t < request->tensor_count; t++)
        if (replaces_input(request, t))
            return 0;
    int64_t run = 1;
    for (const rw_cut *cut = tiling->cuts; cut < tiling->cuts + tiling->rank; cut++) {
        RW_EACH_BIT(t, tiling->full)
            if (cut->axis->strides[t] != run)
                return cut->loop;
        if (cut->pieces > 1)
            return cut->loop + 1;
        run *= cut->extent;
    }
    return tiling->cuts[tiling->rank - 1].loop + 1;
}

/* Whether every row of the full results starts on a cache line. */
static bool has_aligned_rows(const rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    uintptr_t starts = 0;
    RW_EACH_BIT(t, tiling->full & ~input_tensors(request)) {
        starts |= (uintptr_t)request->tensors[t]->data;
        for (int c = tiling->lane_cuts; c < tiling->rank; c++)
            starts |= (uintptr_t)(tiling->cuts[c].axis->strides[t] * element_size(request, (int)t));
    }
    return starts % RW_CACHE_LINE == 0;
}

/* Only a row's whole, aligned steps stream, so a short one must have nothing else. */
static bool rows_can_stream(const rw_tiling *tiling, int64_t row_bytes)
{
    return row_bytes >= STREAM_ROW_BYTES ||
           (row_bytes % STREAM_STEP_BYTES == 0 && has_aligned_rows(tiling));
}

static bool should_stream(const rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    const uint32_t results =
        (tiling->windows ? tiling->reduced : tiling->full) & ~input_tensors(request);
    if (!results)
        return false;
    int t = __builtin_ctz(results);
    int64_t size = element_size(request, t);
    /* In place, the lines are in cache already. */
    return !replaces_input(request, t) && !(tiling->packed & RW_BIT(t)) && exceeds_caches(tiling) &&
           rows_can_stream(tiling, rw_row_length(tiling) * size);
}

/* A result that is still in cache takes stores faster than memory does. So a map that might fit the
 * last cache streams only its excess. Panels that stay in cache through several passes gain
 * nothing by that. */
static int count_cached_tiles(const rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    if (!tiling->stream || (tiling->form != RW_FORM_MAP && tiling->tiles == 1) ||
        full_bytes(tiling) > (double)rw_cache_bytes.last)
        return 0;
    const double bytes =
        (double)request->domain_size * element_size(request, request->op->input_count);
    const double excess = excess_bytes(tiling);
    return excess < bytes ? (int)(RW_TILE_CYCLE * (1 - excess / bytes)) : 0;
}

/* How many results to take through all stages at once, or 0. */
static int64_t size_strip(const rw_tiling *tiling)
{
    const int64_t size = widest_element(tiling->request, tiling->full);
    if (rw_reads_best_undisturbed(tiling->program->cost, size))
        return 0;
    if (tiling->form == RW_FORM_ACROSS) {
        /* Each strip would have two ends that take plain stores. */
        const bool ragged = tiling->stream && !has_aligned_rows(tiling);
        return suits_strips_across(tiling) && !ragged ? STREAM_ROW_BYTES / size : 0;
    }
    /* A strip shares the cache with the next one, and with results and buffers. */
    const int64_t line = tiling->request->count * size;
    return line > rw_cache_bytes.first / 2 ? 0 : rw_most(rw_cache_bytes.first / 4 / line, 1);
}

/* Later passes find a strip in the first-level cache. Panels that small would spend what this saves
 * on finding each tile. */
static void choose_strips(rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    const int c = tiling->form == RW_FORM_ALONG ? tiling->lane_cuts + 1 : 0;
    tiling->strip = 0;
    if (count_passes(tiling->program) < 2 || tiling->tiles != 1 || tiling->packed ||
        tiling->windows || rw_has_copies(tiling) || request->shard || request->op->scans ||
        c >= tiling->rank || tiling->cuts[c].loop >= tiling->program->loops ||
        tiling->cuts[c].extent != tiling->results_per_panel)
        return;
    const int64_t strip = size_strip(tiling);
    tiling->strip = strip < tiling->results_per_panel ? strip : 0;
    tiling->strip_cut = c;
}

/* The inputs that every line of a strip meets, as a norm's weights, if their loads would split. A
 * packed copy is in phase with the result. It is chosen last, since alignment must change no bit.
 */
static uint32_t find_split_lines(const rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    if (!rw_cache_filling.minds_splits || !tiling->strip || tiling->form != RW_FORM_ALONG ||
        !has_aligned_rows(tiling))
        return 0;
    uint32_t split = 0;
    RW_EACH_BIT(t, streamed_tensors(tiling, tiling->lane_cuts) & input_tensors(request))
        if (request->footprints[t].count == rw_row_length(tiling) &&
            (uintptr_t)request->tensors[t]->data % RW_CACHE_LINE)
            split |= RW_BIT(t);
    return split;
}

/* Along long lines, the first pass still gains by prefetching from the second-level cache. */
static bool is_fetched(const rw_tiling *tiling)
{
    int folds = 0;
    for (int s = 0; s < tiling->program->stage_count; s++)
        folds += tiling->program->stages[s].kind == RW_STAGE_FOLD;
    return folds > 1 && tiling->form == RW_FORM_ACROSS && !tiling->pairs &&
           keeps_panels(tiling->program, count_rows(tiling), tiling->results_per_panel);
}

/* The kernel for short scans keeps no state from one tile to the next. */
static bool takes_short_rows(const rw_tiling *tiling, const rw_plan *plan)
{
    const rw_request *request = tiling->request;
    if (tiling->form != RW_FORM_MAP)
        return rw_suits_short_scans(tiling, plan) && tiling->tiles == 1;
    return !tiling->stream && rw_are_short_rows(tiling->program, tiling->isa, rw_row_length(tiling),
                                                request->tensors[request->op->input_count]->data);
}

/* A scan of a few columns loads and stores a whole vector for each row. Wide ones overlap so many
 * rows that loads wait for stores, if the result lies where in a page its input does. */
static bool wants_narrower_vectors(const rw_tiling *tiling)
{
    enum { AVX2_BYTES = 32 };
    return tiling->isa == RW_ISA_AVX512 && tiling->request->op->scans &&
           tiling->form == RW_FORM_ACROSS &&
           rw_row_length(tiling) * widest_element(tiling->request, tiling->full) <= AVX2_BYTES;
}

void rw_make_tiling(const rw_request *request, const rw_plan *plan, rw_isa isa, int threads,
                    rw_tiling *tiling)
{
    tiling->request = request;
    tiling->isa = isa;
    tiling->tuning = rw_tuning_for(isa);
    tiling->abreast = RW_ONE_RUN;
    tiling->rank = tiling->lane_cuts = tiling->fine_cuts = 0;
    tiling->full = tiling->reduced = 0;
    for (int t = 0; t < request->tensor_count; t++)
        *(rw_is_reduced(request->op, t) ? &tiling->reduced : &tiling->full) |= RW_BIT(t);
    if (request->count == 0)
        tiling->full = 0;
    tiling->tiles_per_leaf = 1;
    tiling->batch = tiling->chunks = tiling->leftover_rows = 0;
    tiling->copies = tiling->spread.size = 1;
    rw_choose_loops(tiling, plan);
    (tiling->form == RW_FORM_MAP ? rw_size_map : rw_size_panels)(tiling);
    tiling->panels = count_pieces(tiling, false);
    tiling->tiles = count_pieces(tiling, true);
    tiling->leaves = rw_divide_up(tiling->tiles, tiling->tiles_per_leaf);
    rw_choose_workers(tiling, threads);
    rw_line_up_rows(tiling);
    tiling->results_per_panel = volume(tiling, false);
    tiling->direct = folds_directly(tiling);
    pack_scattered_reduced_tensors(tiling);
    tiling->spilling_loops = count_spilling_loops(tiling);
    tiling->stream = should_stream(tiling);
    tiling->cached_tiles = count_cached_tiles(tiling);
    tiling->short_rows = takes_short_rows(tiling, plan);
    choose_strips(tiling);
    tiling->fetched = is_fetched(tiling);
    tiling->outer_first = should_go_outer_first(tiling);
    tiling->packed |= find_split_lines(tiling);
    tiling->isa = wants_narrower_vectors(tiling) ? RW_ISA_AVX2 : isa;
}
