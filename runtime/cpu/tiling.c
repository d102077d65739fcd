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

/* The inputs that many rows meet whole, as they do a bias or a norm's weights. Each worker packs
 * them once, into phase with the result. */
static uint32_t find_shared_rows(const rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    const int64_t length = rw_row_length(tiling);
    if (tiling->form == RW_FORM_MAP && tiling->copies > 1)
        return tiling->packed & ~streamed_tensors(tiling, tiling->lane_cuts + 1);
    const bool maps = tiling->form == RW_FORM_MAP && tiling->lane_cuts == 1;
    const bool passes = tiling->form == RW_FORM_ALONG && (tiling->strip || tiling->pipeline);
    /* Out of phase, every load of AVX-512 spans two lines. */
    const bool minds = rw_cache_filling.minds_splits || (passes && tiling->isa == RW_ISA_AVX512);
    if (!minds || !(maps || passes) || !full_results(tiling) ||
        request->domain_size < length * WORTHWHILE_REUSE * tiling->workers)
        return 0;
    uint32_t shared = 0;
    RW_EACH_BIT(t, streamed_tensors(tiling, tiling->lane_cuts) & input_tensors(request))
        shared |= request->footprints[t].count == length ? RW_BIT(t) : 0;
    const bool pays =
        passes || should_phase_rows(length * element_bytes(request, shared),
                                    length * element_size(request, request->op->input_count));
    return pays ? shared & ~tiling->packed : 0;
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

/* Along long lines, the first pass still gains by prefetching from the second-level cache. */
static bool is_fetched(const rw_tiling *tiling)
{
    return count_folds(tiling->program) > 1 && tiling->form == RW_FORM_ACROSS && !tiling->pairs &&
           keeps_panels(tiling->program, count_rows(tiling), tiling->results_per_panel);
}

/* The kernel for short scans keeps no state from one tile to the next. */
static bool takes_short_rows(const rw_tiling *tiling, const rw_plan *plan)
{
    const rw_request *request = tiling->request;
    if (tiling->form != RW_FORM_MAP)
        return rw_suits_short_scans(tiling, plan) && tiling->tiles == 1;
    const int64_t length = rw_row_length(tiling);
    const bool may_split = rw_may_split_stores(volume(tiling, false) / length, tiling->copies > 1);
    return !tiling->stream && rw_are_short_rows(tiling->program, tiling->isa, length, may_split,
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
    tiling->pipeline = false;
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
    tiling->results_per_panel = volume(tiling, false);
    tiling->direct = folds_directly(tiling);
    pack_scattered_reduced_tensors(tiling);
    tiling->spilling_loops = count_spilling_loops(tiling);
    tiling->trail = tiling->pipeline ? rw_choose_trail(tiling) : 0;
    rw_choose_streaming(tiling);
    tiling->short_rows = takes_short_rows(tiling, plan);
    rw_choose_strips(tiling);
    tiling->phased = find_shared_rows(tiling);
    tiling->packed |= tiling->phased;
    tiling->fetched = is_fetched(tiling);
    tiling->outer_first = should_go_outer_first(tiling);
    tiling->isa = wants_narrower_vectors(tiling) ? RW_ISA_AVX2 : isa;
}
