/* Choosing the tiles, leaves and panels of an op with axes. */
#include "tiler.h"

/* For packed copies. With several passes and a packed result, a small panel would spend much of its
 * time between kernels. */
static int64_t choose_room_across(const rw_tiling *tiling)
{
    if (count_passes(tiling->program) > 1 && tiling->packed & ~input_tensors(tiling->request))
        return rw_cache_bytes.first * 2 / 3;
    return exceeds_caches(tiling) ? FAR_PACK_BYTES : PACK_BYTES;
}

/* Gives a fold's tile the axes of results that a transposed tensor is finer along than along the
 * lanes, so that the tensor is read in runs. Says how much room its packed copy deserves. */
static int64_t take_in_finer_results(rw_tiling *tiling)
{
    rw_cut *rows = tiling->cuts + tiling->lane_cuts;
    int64_t run = transposes(tiling, rows->axis) ? rows->extent : 1;
    int64_t bytes = tiling->form == RW_FORM_ACROSS ? choose_room_across(tiling) : PACK_BYTES;
    for (rw_cut *cut = rows + 1; cut < tiling->cuts + tiling->rank && run < FINE_RUN; cut++) {
        if (cut->axis->reduced || !transposes(tiling, cut->axis))
            continue;
        rw_set_extent(cut, 2 * FINE_RUN / run);
        run *= cut->extent;
        bytes = run > SHORT_ROW ? 4 * PACK_BYTES : PACK_BYTES;
    }
    return bytes;
}

/* With few rows, scattering each result would cost more than folding it. So if a panel of so many
 * results would hardly reach the axis that they are dense along, that one is served first. */
static void take_in_dense_results(rw_tiling *tiling, int64_t results)
{
    enum { FEW_BYTES = 256, LEAST_RUN_BYTES = 16, RUN = 16 };
    const rw_request *request = tiling->request;
    const uint32_t written = tiling->reduced & ~input_tensors(request);
    if (!written || request->count > FEW_BYTES / rw_most(element_bytes(request, tiling->full), 1))
        return;
    const int t = __builtin_ctz(written), size = element_size(request, t);
    for (rw_cut *cut = tiling->cuts; cut < tiling->cuts + tiling->rank; cut++) {
        if (cut->loop > 0 && cut->axis->strides[t] == 1 && results * size < LEAST_RUN_BYTES)
            rw_set_extent(cut, rw_most(RUN, 2 * LEAST_RUN_BYTES / size));
        results /= cut->axis->reduced ? 1 : cut->axis->size;
    }
}

/* The elements that each result along `cut` is thought to add to a panel. Across results and from
 * afar, long runs matter more than a small panel, so coarser axes do not count, unless the runs
 * are long already and later passes want it small. */
static int64_t count_per_result(const rw_tiling *tiling, const rw_cut *cut)
{
    const uint32_t streamed = streamed_tensors(tiling, tiling->lane_cuts + 1);
    if (tiling->form != RW_FORM_ACROSS || !is_far(tiling->request, streamed) ||
        buffer_bytes(tiling->program, RW_BUFFER_FULL))
        return count_rows(tiling);
    const int t = __builtin_ctz(streamed);
    int64_t count = 1;
    for (const rw_cut *other = tiling->cuts; other < tiling->cuts + tiling->rank; other++)
        if (other->axis->reduced &&
            rw_magnitude(other->axis->strides[t]) < rw_magnitude(cut->axis->strides[t]))
            count *= other->axis->size;
    const int64_t run = count * volume(tiling, false) * element_size(tiling->request, t);
    return count_passes(tiling->program) > 1 && run >= LONG_RUN_BYTES ? count_rows(tiling) : count;
}

/* Adds results to the panel from cut `first` on. Only the outermost of its axes is cut short, so
 * that every panel's states are dense. */
static void fill_panel(rw_tiling *tiling, int first)
{
    /* Later passes must find it in the second-level cache. */
    const int64_t bytes = element_bytes(tiling->request, tiling->full) +
                          buffer_bytes(tiling->program, RW_BUFFER_FULL);
    const int64_t elements = rw_least(MAP_TILE, rw_cache_bytes.second / 2 / rw_most(bytes, 1));
    const int64_t pack_bytes = rw_packs_in_long_runs(tiling) ? roomy_bytes() : PACK_BYTES;
    /* But where a tile has few of each result's elements, finding tiles would cost more. */
    const int64_t fewest = buffer_bytes(tiling->program, RW_BUFFER_FULL)
                               ? 0
                               : WORTHWHILE_TILE / rw_most(volume(tiling, true), 1);
    for (int c = 0; c < tiling->rank; c++) {
        rw_cut *cut = &tiling->cuts[c];
        if (cut->axis->reduced)
            continue;
        const int64_t fitting = elements / rw_most(count_per_result(tiling, cut), 4);
        const int64_t results = rw_least(rw_most(fitting, fewest), count_states(tiling->program));
        if (c >= first && cut->extent == 1)
            rw_grow(tiling, cut, results / volume(tiling, false), pack_bytes);
        if (cut->pieces > 1)
            return;
    }
}

/* Whether a fold does little but read `streamed` from main memory. */
static bool waits_for_memory(const rw_tiling *tiling, uint32_t streamed)
{
    const int64_t bytes = element_bytes(tiling->request, streamed);
    return bytes && tiling->program->cost <= CHEAP_FOLD * bytes &&
           tiling->request->domain_size >= MAIN_MEMORY_BYTES / bytes;
}

static rw_abreast choose_runs_along(const rw_tiling *tiling)
{
    const uint32_t streamed = streamed_tensors(tiling, tiling->lane_cuts);
    if (!rw_movers_for(tiling->isa)->many_runs || tiling->packed & tiling->full)
        return RW_ONE_RUN;
    if (tiling->lane_cuts == 1 && waits_for_memory(tiling, streamed) &&
        tiling->cuts[0].axis->size >= SPLIT_ROW_BYTES / element_bytes(tiling->request, streamed))
        return RW_PARTS_ABREAST;
    /* With several passes, the later ones prefetch for the first. */
    const bool waits =
        count_passes(tiling->program) == 1 && full_bytes(tiling) >= (double)rw_cache_bytes.last;
    return waits && tiling->cuts[tiling->lane_cuts].extent == 1 ? RW_LINES_ABREAST : RW_ONE_RUN;
}

static void size_along(rw_tiling *tiling)
{
    rw_cut *lanes = &tiling->cuts[tiling->lane_cuts - 1], *rows = lanes + 1;
    if (transposes(tiling, rows->axis))
        rw_set_extent(rows, 16);
    const int64_t pack_bytes = take_in_finer_results(tiling);
    const int64_t leaf = tiling->program->rounds ? tiling->tuning->leaf_elements : EXACT_LEAF;
    rw_grow(tiling, lanes, leaf / volume(tiling, true), pack_bytes);
    tiling->pipeline = rw_suits_pipeline(tiling);
    if (tiling->pipeline) {
        rw_size_pipeline(tiling);
        return;
    }
    if (rw_should_sweep(tiling)) {
        rw_size_sweep(tiling);
    } else {
        if (rows->extent == 1)
            rw_grow(tiling, rows, rw_least(LEAF_ROWS, leaf / volume(tiling, true)), PACK_BYTES);
        fill_panel(tiling, 0);
    }
    tiling->abreast = choose_runs_along(tiling);
}

/* Whether rows lie whole pages apart, and so fall in the same sets of the caches. */
static bool has_crowded_rows(const rw_tiling *tiling, uint32_t streamed)
{
    const rw_axis *rows = tiling->cuts[tiling->lane_cuts].axis;
    bool crowded = false;
    RW_EACH_BIT(t, streamed)
        crowded |= rows->strides[t] * element_size(tiling->request, (int)t) % RW_PAGE == 0;
    return crowded;
}

/* A lone pass down many crowded rows evicts its own prefetches. With more passes, or with stores,
 * small tiles cost more than that. */
static int64_t choose_near_rows(const rw_tiling *tiling, uint32_t streamed)
{
    const bool only_reads = count_passes(tiling->program) == 1 && !tiling->request->op->scans;
    return only_reads && has_crowded_rows(tiling, streamed) ? CROWDED_ROWS : LEAF_ROWS;
}

static int64_t choose_rows(rw_tiling *tiling, uint32_t streamed, int64_t width)
{
    if (tiling->request->op->scans && width < SHORT_ROW && !tiling->packed)
        return NARROW_SCAN_ROWS;
    const bool wants_runs = width > WIDE_ROW && is_far(tiling->request, streamed);
    const uint32_t gathered = tiling->packed & streamed;
    /* A packed tile of few, whole rows is one run of memory. */
    if (wants_runs && gathered && tiling->copies == 1 &&
        !transposes(tiling, tiling->cuts[tiling->lane_cuts].axis))
        return rw_most(2, FAR_PACK_BYTES / width / element_bytes(tiling->request, gathered));
    /* Later passes find a tile still packed, if it is the panel's only one. */
    if (tiling->copies > 1 ? gathered : tiling->packed)
        return count_passes(tiling->program) > 1 && count_rows(tiling) <= LEAF_ROWS
                   ? LEAF_ROWS
                   : SHORT_REDUCED_ROW;
    if (!wants_runs || suits_strips_across(tiling))
        return choose_near_rows(tiling, streamed);
    if (width * element_size(tiling->request, __builtin_ctz(streamed)) < LONG_RUN_BYTES)
        return STREAMED_ROWS;
    tiling->abreast = RW_ROWS_ABREAST;
    return tiling->tuning->rows_abreast;
}

/* Whether each pass had better read long runs afresh, than keep a panel of this width in cache.
 * Crowded rows from afar would not stay there, and short ones are slow to write. */
static bool should_read_afresh(const rw_tiling *tiling, uint32_t streamed, int64_t row_bytes)
{
    const rw_request *request = tiling->request;
    const bool writes = full_results(tiling);
    return streamed && !tiling->packed && !buffer_bytes(tiling->program, RW_BUFFER_FULL) &&
           count_rows(tiling) > STRIP_ROWS &&
           ((is_far(request, streamed) && has_crowded_rows(tiling, streamed)) ||
            (writes && row_bytes < STREAM_ROW_BYTES));
}

/* Into an even number of equal leaves, so that workers' shares of a fold are equal too. */
static void cut_evenly(rw_cut *rows)
{
    rows->extent = rw_divide_up(rows->axis->size, rw_round_up(rows->pieces, 2));
    rows->pieces = rw_divide_up(rows->axis->size, rows->extent);
}

static void size_across(rw_tiling *tiling)
{
    rw_cut *lanes = &tiling->cuts[tiling->lane_cuts - 1], *rows = lanes + 1;
    const rw_request *request = tiling->request;
    const uint32_t streamed = streamed_tensors(tiling, tiling->lane_cuts + 1);
    int64_t results = count_states(tiling->program);
    const int64_t size = rw_most(widest_element(request, tiling->full), sizeof(float));
    const int64_t kept_bytes = PANEL_BYTES / rw_most(count_rows(tiling), 1);
    if (keeps_panels(tiling->program, count_rows(tiling), WHOLE_VECTORS) &&
        !should_read_afresh(tiling, streamed, kept_bytes))
        results = rw_least(results, kept_bytes / size);
    else if (is_far(request, streamed) && count_rows(tiling) >= FEWEST_FAR_ROWS)
        results = FAR_ROW;
    results = rw_most(results, tiling->copies > 1 ? FAR_ROW : WHOLE_VECTORS);

    const int64_t width = rw_least(results, volume(tiling, false) * lanes->axis->size);
    rw_set_extent(rows, choose_rows(tiling, streamed, width));
    if (rows->extent == LEAF_ROWS && rows->pieces > 1 && !tiling->packed && !request->op->scans)
        cut_evenly(rows);
    const int64_t leaf_rows = tiling->copies > 1 && tiling->abreast ? WIDENED_LEAF_ROWS : LEAF_ROWS;
    tiling->tiles_per_leaf = rw_most(leaf_rows / rw_most(rows->extent, 1), 1);
    if (tiling->copies > 1) {
        rw_set_extent(lanes, tiling->copies);
    } else {
        take_in_dense_results(tiling, results);
        const int64_t most = results / volume(tiling, false);
        rw_grow(tiling, lanes, most, take_in_finer_results(tiling));
    }
    fill_panel(tiling, tiling->lane_cuts);
}

/* A narrow strip of the tensors that are not shared stays in the first-level cache, packed if need
 * be, while it meets many rows of those that are. */
static void size_pairs(rw_tiling *tiling)
{
    rw_cut *lanes = tiling->cuts, *rows = lanes + 1;
    const int64_t bytes = element_bytes(tiling->request, tiling->full & ~tiling->program->shared);
    const int64_t results = count_states(tiling->program);
    /* The narrowest strip fits there only if a leaf's rows come in several tiles. */
    const int64_t strip_bytes = WHOLE_VECTORS * bytes * RW_PAIRED_ROWS;
    tiling->tiles_per_leaf = strip_bytes > 2 * PACK_BYTES ? 4 : strip_bytes > PACK_BYTES ? 2 : 1;
    rw_set_extent(rows, RW_PAIRED_ROWS / tiling->tiles_per_leaf);
    rw_set_extent(lanes,
                  rw_most(WHOLE_VECTORS,
                          bytes ? rw_least(results, PACK_BYTES / bytes / rows->extent) : results));
    for (rw_cut *cut = rows + 1; cut < tiling->cuts + tiling->rank; cut++)
        if (!cut->axis->reduced)
            rw_grow(tiling, cut, results / volume(tiling, false), PACK_BYTES);
}

/* No state goes to memory, so a panel need only be long enough to hide the cost of finding it. */
static void size_windows(rw_tiling *tiling)
{
    for (rw_cut *cut = tiling->cuts; cut < tiling->cuts + tiling->rank; cut++)
        rw_set_extent(cut, cut->axis->reduced ? RW_WINDOW
                                              : MAP_TILE / RW_WINDOW / volume(tiling, false));
}

void rw_size_panels(rw_tiling *tiling)
{
    if (tiling->form == RW_FORM_ALONG)
        size_along(tiling);
    else
        (tiling->pairs ? size_pairs : tiling->windows ? size_windows : size_across)(tiling);
}
