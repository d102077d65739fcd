/* Choosing how many workers a tiling has, and whether they take whole panels or share each one. */
#include "threads.h"
#include "tiler.h"

/* A tile of few rows has little work unless they are long, so those are cut into no more pieces
 * than give every worker as many. Likewise, a pipeline of few lines would never fill. */
static int64_t count_wanted_panels(const rw_tiling *tiling, int64_t workers)
{
    enum { PIPELINED_LINES = 32 };
    const int64_t wanted = workers * ITEMS_PER_WORKER;
    if (tiling->pipeline) {
        const int64_t lines = tiling->request->domain_size / tiling->request->count;
        return rw_least(wanted, rw_round_up(rw_divide_up(lines, PIPELINED_LINES), workers));
    }
    if (tiling->form != RW_FORM_ACROSS || tiling->tiles == 1 || tiling->packed ||
        tiling->cuts[tiling->lane_cuts].extent > STREAMED_ROWS)
        return wanted;
    const int64_t bytes = volume(tiling, false) * widest_element(tiling->request, tiling->full);
    const int64_t runs = tiling->panels * rw_most(1, bytes / LONG_RUN_BYTES);
    return rw_least(wanted, rw_round_up(runs, workers));
}

/* Cuts the panels finer, from the outermost axis in, until there are enough. */
static void narrow_panels(rw_tiling *tiling, int64_t workers)
{
    const int64_t wanted = count_wanted_panels(tiling, workers);
    /* Narrower rows would not fill a kernel's steps. */
    const int64_t narrowest =
        WHOLE_VECTORS * rw_divide_up(sizeof(float), widest_element(tiling->request, tiling->full));
    const int innermost = tiling->lane_cuts - (tiling->copies == 1);
    for (int c = tiling->rank - 1; c >= innermost && tiling->panels < wanted; c--) {
        rw_cut *cut = &tiling->cuts[c];
        const bool makes_runs = tiling->form != RW_FORM_MAP && transposes(tiling, cut->axis);
        if (cut->axis->reduced || cut->extent == 1 || (makes_runs && cut->loop > 0))
            continue;
        const int64_t fewest =
            cut->loop > 0 ? 1 : rw_divide_up(narrowest * cut->extent, rw_row_length(tiling));
        rw_set_extent(cut, rw_most(cut->extent / rw_divide_up(wanted, tiling->panels),
                                   rw_least(cut->extent, fewest)));
        tiling->panels = count_pieces(tiling, false);
        if (cut->extent > 1)
            return;
    }
}

/* The part of the work that the busiest worker does. */
static double busiest(int64_t items, int64_t workers)
{
    return (double)rw_divide_up(items, workers) / (double)items;
}

/* Likewise of whole panels, of which the last may be small. */
static double busiest_apart(const rw_tiling *tiling, int64_t workers)
{
    double first = 1;
    for (const rw_cut *cut = tiling->cuts; cut < tiling->cuts + tiling->rank; cut++)
        first *= cut->axis->reduced ? 1 : (double)cut->extent / (double)cut->axis->size;
    const double even = busiest(tiling->panels, workers);
    return first > even ? first : even;
}

/* By how much it slows the workers to have neighbouring columns. Each reads a line beyond its own,
 * and those that write contend for the lines near an edge. */
static double cost_of_edges(const rw_tiling *tiling, int64_t workers)
{
    enum { CONTENDED_BYTES = 512 };
    const rw_request *request = tiling->request;
    const int64_t pieces = tiling->cuts[tiling->lane_cuts - 1].pieces;
    if (tiling->form != RW_FORM_ACROSS || pieces == 1)
        return 1;
    const int64_t row = rw_row_length(tiling) * widest_element(request, tiling->full);
    if (full_results(tiling))
        return 1 + CONTENDED_BYTES / (double)(row * rw_divide_up(pieces, workers));
    return 1 + RW_CACHE_LINE / (double)row;
}

/* Of finding each worker's tiles, in the units of a worker's worth. */
static double cost_of_tiles(const rw_tiling *tiling, int64_t workers)
{
    enum { TILES_PER_UNIT = 64 };
    return (double)tiling->panels * (double)tiling->tiles * count_passes(tiling->program) /
           (double)(TILES_PER_UNIT * workers);
}

/* Enough panels to give the workers their items. */
static int64_t count_batch(const rw_tiling *tiling, int64_t workers)
{
    return rw_least(rw_least(tiling->panels, workers),
                    rw_divide_up(workers * ITEMS_PER_WORKER, tiling->leaves));
}

/* Workers that share a batch meet after each pass, which costs about half a unit of `worth`. But
 * rows then stay whole, and a fast core helps a slow one, so sharing wins a near tie. */
static bool should_share_panels(const rw_tiling *tiling, int64_t workers, double worth)
{
    if (tiling->leaves == 1 || tiling->panels >= workers * ITEMS_PER_WORKER)
        return false;
    rw_tiling narrowed = *tiling;
    narrow_panels(&narrowed, workers);
    const int64_t batch = count_batch(tiling, workers);
    const int64_t meetings = rw_divide_up(tiling->panels, batch) * count_passes(tiling->program);
    /* A scan goes twice over all but two of as many parts as a panel has workers, plus one. */
    const double part = tiling->request->op->scans
                            ? 2 * busiest(batch * tiling->leaves, workers + batch)
                            : busiest(batch * tiling->leaves, workers);
    const double shared = worth * part + cost_of_tiles(tiling, workers) + (double)meetings / 2;
    /* Sharing spares a fold no edges unless its rows are whole. */
    const bool spares =
        tiling->request->op->scans || tiling->cuts[tiling->lane_cuts - 1].pieces == 1;
    const double apart = worth * busiest_apart(&narrowed, workers) *
                             (spares ? cost_of_edges(&narrowed, workers) : 1) +
                         cost_of_tiles(&narrowed, workers);
    /* If every worker has panels as they are, their lines are better left in one core's caches. */
    if (narrowed.panels == tiling->panels && tiling->panels >= workers)
        return shared + (double)meetings / 2 < apart;
    /* Several passes over narrow panels find them in cache only if one worker makes them all. */
    const bool scatters =
        !spares && tiling->form == RW_FORM_ACROSS && count_passes(tiling->program) > 1;
    return shared < (scatters ? 0.9 : 1.1) * apart;
}

static int cost_of_element(const rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    if (tiling->form == RW_FORM_MAP)
        return cost_of_map(tiling->program, element_size(request, request->op->input_count));
    const bool along = tiling->form == RW_FORM_ALONG && rw_row_length(tiling) >= RW_SEARCHED_ROW;
    return along ? tiling->program->cost_along : tiling->program->cost;
}

/* Short scans take rows that are not worth an end, and spare it. So ends count only so far. */
static double bytes_of_row_ends(const rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    if (tiling->form != RW_FORM_ALONG)
        return 0;
    const double rows = (double)request->domain_size / (double)request->count;
    const double ends = rows * (double)rw_row_end_bytes(tiling), most = 2 * full_bytes(tiling);
    return ends < most ? ends : most;
}

/* Of packing the full tensors and of ending rows, in the units of rw_program.cost. */
static double cost_of_moving(const rw_tiling *tiling)
{
    enum { PER_BYTE = 5 };
    const rw_request *request = tiling->request;
    double bytes = bytes_of_row_ends(tiling);
    RW_EACH_BIT(t, tiling->packed & tiling->full)
        bytes += (double)request->footprints[t].count * element_size(request, (int)t);
    return PER_BYTE * bytes;
}

double rw_find_worth(rw_isa isa, double work, double bytes)
{
    const bool halves = rw_cache_filling.outruns_wakes && isa == RW_ISA_AVX512 &&
                        bytes <= (double)rw_cache_bytes.second * 5 / 8;
    return work / rw_tuning_for(isa)->work_per_worker / (halves ? 2 : 1);
}

int rw_count_workers(double worth, int threads)
{
    return (int)rw_most(1, rw_least(threads, worth < RW_MAX_WORKERS ? (int)worth : RW_MAX_WORKERS));
}

void rw_choose_workers(rw_tiling *tiling, int threads)
{
    const double work =
        (double)tiling->request->domain_size * cost_of_element(tiling) + cost_of_moving(tiling);
    const double worth = rw_find_worth(tiling->isa, work, full_bytes(tiling));
    const int64_t workers = rw_count_workers(worth, threads);
    const int64_t wanted = workers * ITEMS_PER_WORKER;
    tiling->workers = 1;
    if (workers < 2)
        return;
    /* It may take both narrower panels and shared ones to occupy many workers. */
    if (tiling->leaves > 1 && tiling->panels * tiling->leaves < workers)
        narrow_panels(tiling, rw_divide_up(wanted, tiling->leaves));
    if (should_share_panels(tiling, workers, worth)) {
        const int64_t worthwhile = count_rows(tiling) / tiling->copies / WORTHWHILE_CHUNK;
        /* A power of two, so that the chunks are subtrees of the one-thread merge tree. */
        tiling->leaves_per_chunk = 1;
        while (tiling->leaves / tiling->leaves_per_chunk >
               (worthwhile < wanted ? wanted / 2 : wanted))
            tiling->leaves_per_chunk *= 2;
        tiling->chunks = rw_divide_up(tiling->leaves, tiling->leaves_per_chunk);
        tiling->batch = count_batch(tiling, workers);
    } else {
        narrow_panels(tiling, workers);
    }
    tiling->workers =
        (int)rw_least(workers, tiling->chunks ? tiling->batch * tiling->chunks : tiling->panels);
}
