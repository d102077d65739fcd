/* Choosing how long a tile is along each axis. */
#include "tiler.h"

bool rw_packs_along(const rw_tiling *tiling, int t, const rw_cut *cut)
{
    if (tiling->reduced & RW_BIT(t))
        return !cut->axis->reduced;
    if (cut->loop > 0)
        return cut->axis->strides[t] != 0;
    for (int c = 0; c < tiling->lane_cuts; c++)
        if (tiling->cuts[c].axis->strides[t] != 0)
            return true;
    return must_be_contiguous(tiling->request, t);
}

int64_t rw_row_length(const rw_tiling *tiling)
{
    int64_t length = 1;
    for (int c = 0; c < tiling->lane_cuts; c++)
        length *= tiling->cuts[c].extent;
    return length;
}

void rw_set_extent(rw_cut *cut, int64_t most)
{
    int64_t size = cut->axis->size;
    if (most >= size) {
        cut->extent = size;
        cut->pieces = 1;
        return;
    }
    int64_t extent = rw_divide_up(size, rw_divide_up(size, rw_most(most, 1)));
    int64_t multiple = extent >= WHOLE_VECTORS ? WHOLE_VECTORS
                       : extent >= 16          ? 16
                       : extent >= 8           ? 8
                                               : 1;
    cut->extent = rw_least(size, rw_round_up(extent, multiple));
    cut->pieces = rw_divide_up(size, cut->extent);
}

int64_t rw_packed_bytes(const rw_tiling *tiling, uint32_t tensors, const rw_cut *cut)
{
    int64_t total = 0;
    RW_EACH_BIT(t, tensors & tiling->packed) {
        int64_t bytes =
            rw_packs_along(tiling, (int)t, cut) ? element_size(tiling->request, (int)t) : 0;
        for (int c = 0; c < tiling->rank; c++)
            if (rw_packs_along(tiling, (int)t, &tiling->cuts[c]))
                bytes *= tiling->cuts[c].extent;
        total += bytes;
    }
    return total;
}

/* Grows a cut of extent 1 toward `most`, as far as the packed copies still fit `pack_bytes`. */
static void grow(const rw_tiling *tiling, rw_cut *cut, int64_t most, int64_t pack_bytes)
{
    const int64_t growing = rw_packed_bytes(tiling, tiling->packed, cut);
    if (growing)
        most = rw_least(most, rw_most(pack_bytes / growing, cut->loop == 0 ? 16 : 1));
    rw_set_extent(cut, most);
}

/* The full tensors that are packed, and that have an element for each one of the domain. */
static uint32_t packed_whole(const rw_tiling *tiling)
{
    uint32_t whole = tiling->packed & tiling->full;
    RW_EACH_BIT(t, tiling->packed & tiling->full)
        for (const rw_cut *cut = tiling->cuts; cut < tiling->cuts + tiling->rank; cut++)
            whole &= cut->axis->strides[t] || cut->axis->size == 1 ? UINT32_MAX : ~RW_BIT(t);
    return whole;
}

/* For copies that are worth more than a place in the first-level cache. */
static int64_t roomy_bytes(void)
{
    return rw_cache_bytes.second / 4;
}

/* Whether packing reads stepped rows from afar, on a core that is slow to take a run up again. */
static bool packs_in_long_runs(const rw_tiling *tiling)
{
    if (!rw_cache_filling.leaves_runs || !is_far(tiling->request, packed_whole(tiling)))
        return false;
    bool stepped = true;
    for (const rw_cut *cut = tiling->cuts; cut < tiling->cuts + tiling->rank; cut++)
        stepped &= !transposes(tiling, cut->axis);
    RW_EACH_BIT(t, packed_whole(tiling))
        stepped &= tiling->cuts[0].axis->strides[t] > 1;
    return stepped;
}

/* The longest run that leaves a tile room for rows that stream. */
static int64_t choose_far_run(const rw_tiling *tiling, int64_t pack_bytes)
{
    const int64_t tile_bytes = MAP_TILE * widest_element(tiling->request, tiling->packed);
    const int64_t run = rw_least(pack_bytes, tile_bytes) / STREAM_ROW_BYTES;
    return rw_most(FINE_RUN, rw_least(run, FAR_TRANSPOSED_RUN));
}

static void size_map(rw_tiling *tiling)
{
    rw_cut *lanes = &tiling->cuts[tiling->lane_cuts - 1], *end = tiling->cuts + tiling->rank;
    if (tiling->copies > 1)
        rw_set_extent(lanes, tiling->copies);
    /* Packed copies share the first-level cache with the tensors that pass through it. */
    int64_t pack_bytes = rw_cache_bytes.first / (__builtin_popcount(tiling->packed) > 1 ? 2 : 4);
    const int64_t roomy = roomy_bytes();
    /* If many rows use the same copies, cutting those would break the other tensors' runs. */
    const bool reused = lanes + 1 < end && lanes[1].axis->size >= WORTHWHILE_REUSE &&
                        !rw_packed_bytes(tiling, tiling->packed, &lanes[1]);
    if (reused || packs_in_long_runs(tiling)) {
        pack_bytes = roomy;
    } else if (lanes + 1 < end && transposes(tiling, lanes[1].axis)) {
        const bool far = is_far(tiling->request, tiling->packed & tiling->full);
        rw_set_extent(&lanes[1], far ? choose_far_run(tiling, roomy) : FINE_RUN);
        pack_bytes = lanes[1].extent > SHORT_ROW ? roomy : pack_bytes;
    }
    /* A tile that spans more axes packs its stretched inputs less often. */
    const int64_t outer_bytes = packed_whole(tiling) ? pack_bytes : roomy;
    for (rw_cut *cut = lanes; cut < end; cut++)
        if (cut->extent == 1)
            grow(tiling, cut, MAP_TILE / volume(tiling, false),
                 cut == lanes ? pack_bytes : outer_bytes);
}

/* How many results' states stay in the first-level cache. */
static int64_t count_states(const rw_program *program)
{
    return STATE_BYTES / rw_most(4, buffer_bytes(program, RW_BUFFER_STATE));
}

/* Gives a fold's tile the axes of results that a transposed tensor is finer along than along the
 * lanes, so that the tensor is read in runs. Says how much room its packed copy deserves. */
static int64_t take_in_finer_results(rw_tiling *tiling)
{
    rw_cut *rows = tiling->cuts + tiling->lane_cuts;
    int64_t run = transposes(tiling, rows->axis) ? rows->extent : 1;
    int64_t bytes =
        tiling->form == RW_FORM_ACROSS && exceeds_caches(tiling) ? FAR_PACK_BYTES : PACK_BYTES;
    for (rw_cut *cut = rows + 1; cut < tiling->cuts + tiling->rank && run < FINE_RUN; cut++) {
        if (cut->axis->reduced || !transposes(tiling, cut->axis))
            continue;
        rw_set_extent(cut, 2 * FINE_RUN / run);
        run *= cut->extent;
        bytes = run > SHORT_ROW ? 4 * PACK_BYTES : PACK_BYTES;
    }
    return bytes;
}

/* Adds results to the panel from cut `first` on. Only the outermost of its axes is cut short, so
 * that every panel's states are dense. */
static void fill_panel(rw_tiling *tiling, int first)
{
    /* Later passes must find it in the second-level cache. */
    const int64_t bytes = element_bytes(tiling->request, tiling->full) +
                          buffer_bytes(tiling->program, RW_BUFFER_FULL);
    const int64_t elements = rw_least(MAP_TILE, rw_cache_bytes.second / 2 / rw_most(bytes, 1));
    const int64_t results =
        rw_least(elements / rw_most(tiling->request->count, 4), count_states(tiling->program));
    const int64_t pack_bytes = packs_in_long_runs(tiling) ? roomy_bytes() : PACK_BYTES;
    for (int c = 0; c < tiling->rank; c++) {
        rw_cut *cut = &tiling->cuts[c];
        if (cut->axis->reduced)
            continue;
        if (c >= first && cut->extent == 1)
            grow(tiling, cut, results / volume(tiling, false), pack_bytes);
        if (cut->pieces > 1)
            return;
    }
}

/* The tensors that move along the lanes, and along all of the first `cuts`. */
static uint32_t streamed_tensors(const rw_tiling *tiling, int cuts)
{
    uint32_t streamed = tiling->full;
    RW_EACH_BIT(t, tiling->full)
        for (int c = tiling->lane_cuts - 1; c < cuts; c++)
            streamed &= tiling->cuts[c].axis->strides[t] ? UINT32_MAX : ~RW_BIT(t);
    return streamed;
}

/* Whether a fold does little but read `streamed` from main memory. */
static bool waits_for_memory(const rw_tiling *tiling, uint32_t streamed)
{
    const int64_t bytes = element_bytes(tiling->request, streamed);
    return bytes && !(tiling->packed & tiling->full) &&
           tiling->program->cost <= CHEAP_FOLD * bytes &&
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
    const int64_t leaf = tiling->tuning->leaf_elements;
    grow(tiling, lanes, leaf / volume(tiling, true), pack_bytes);
    if (rows->extent == 1)
        grow(tiling, rows, rw_least(LEAF_ROWS, leaf / volume(tiling, true)), PACK_BYTES);
    fill_panel(tiling, 0);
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
    const bool wants_runs = width > WIDE_ROW && is_far(tiling->request, streamed);
    const uint32_t gathered = tiling->packed & streamed;
    /* A packed tile of few, whole rows is one run of memory. */
    if (wants_runs && gathered && tiling->copies == 1 &&
        !transposes(tiling, tiling->cuts[tiling->lane_cuts].axis))
        return rw_most(2, FAR_PACK_BYTES / width / element_bytes(tiling->request, gathered));
    if (tiling->copies > 1 ? gathered : tiling->packed)
        return SHORT_REDUCED_ROW;
    if (!wants_runs || suits_strips_across(tiling))
        return choose_near_rows(tiling, streamed);
    if (width * element_size(tiling->request, __builtin_ctz(streamed)) < LONG_RUN_BYTES)
        return STREAMED_ROWS;
    tiling->abreast = RW_ROWS_ABREAST;
    return tiling->tuning->rows_abreast;
}

/* Whether each pass had better read long runs afresh, than keep a panel of this width in cache.
 * Crowded rows would not stay there, and short ones are slow to write. */
static bool should_read_afresh(const rw_tiling *tiling, uint32_t streamed, int64_t row_bytes)
{
    const rw_request *request = tiling->request;
    const bool writes = tiling->full & ~input_tensors(request);
    return tiling->tuning->rereads && is_far(request, streamed) && !tiling->packed &&
           !buffer_bytes(tiling->program, RW_BUFFER_FULL) && request->count > STRIP_ROWS &&
           (has_crowded_rows(tiling, streamed) || (writes && row_bytes < STREAM_ROW_BYTES));
}

static void size_across(rw_tiling *tiling)
{
    rw_cut *lanes = &tiling->cuts[tiling->lane_cuts - 1], *rows = lanes + 1;
    const rw_request *request = tiling->request;
    const uint32_t streamed = streamed_tensors(tiling, tiling->lane_cuts + 1);
    int64_t results = count_states(tiling->program);
    const int64_t size = rw_most(widest_element(request, tiling->full), sizeof(float));
    const int64_t kept_bytes = PANEL_BYTES / rw_most(request->count, 1);
    if (keeps_panels(tiling->program, request->count, WHOLE_VECTORS) &&
        !should_read_afresh(tiling, streamed, kept_bytes))
        results = rw_least(results, kept_bytes / size);
    else if (is_far(request, streamed) && request->count >= FEWEST_FAR_ROWS)
        results = FAR_ROW;
    results = rw_most(results, tiling->copies > 1 ? FAR_ROW : WHOLE_VECTORS);

    const int64_t width = rw_least(results, volume(tiling, false) * lanes->axis->size);
    rw_set_extent(rows, choose_rows(tiling, streamed, width));
    const int64_t leaf_rows = tiling->copies > 1 && tiling->abreast ? WIDENED_LEAF_ROWS : LEAF_ROWS;
    tiling->tiles_per_leaf = leaf_rows / rw_most(rows->extent, 1);
    if (tiling->copies > 1) {
        rw_set_extent(lanes, tiling->copies);
    } else {
        const int64_t most = results / volume(tiling, false);
        grow(tiling, lanes, most, take_in_finer_results(tiling));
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
    rw_set_extent(rows, RW_PAIRED_ROWS);
    rw_set_extent(lanes,
                  rw_most(WHOLE_VECTORS,
                          bytes ? rw_least(results, PACK_BYTES / bytes / rows->extent) : results));
    for (rw_cut *cut = rows + 1; cut < tiling->cuts + tiling->rank; cut++)
        if (!cut->axis->reduced)
            grow(tiling, cut, results / volume(tiling, false), PACK_BYTES);
}

/* No state goes to memory, so a panel need only be long enough to hide the cost of finding it. */
static void size_windows(rw_tiling *tiling)
{
    for (rw_cut *cut = tiling->cuts; cut < tiling->cuts + tiling->rank; cut++)
        rw_set_extent(cut, cut->axis->reduced ? RW_WINDOW
                                              : MAP_TILE / RW_WINDOW / volume(tiling, false));
}

void rw_choose_extents(rw_tiling *tiling)
{
    switch (tiling->form) {
    case RW_FORM_MAP: size_map(tiling); break;
    case RW_FORM_ALONG: size_along(tiling); break;
    case RW_FORM_ACROSS:
        (tiling->pairs ? size_pairs : tiling->windows ? size_windows : size_across)(tiling);
        break;
    }
}

void rw_line_up_rows(rw_tiling *tiling)
{
    rw_cut *rows = tiling->cuts + tiling->lane_cuts;
    if (tiling->abreast != RW_ROWS_ABREAST || !rw_cache_filling.lines_up_rows ||
        tiling->request->op->scans || tiling->tiles != rows->pieces)
        return;
    const uint32_t streamed = streamed_tensors(tiling, tiling->lane_cuts + 1);
    bool one_run = waits_for_memory(tiling, streamed);
    RW_EACH_BIT(t, streamed)
        one_run &= rows->axis->strides[t] == rw_row_length(tiling);
    if (!one_run)
        return;
    tiling->tiles_per_leaf *= rows->extent;
    rw_set_extent(rows, 1);
    tiling->tiles = rows->pieces;
    tiling->abreast = RW_ONE_RUN;
}
