/* Choosing whether a panel goes through its stages a few results at a time. */
#include "tiler.h"

/* How many results to take through all stages at once, or 0. */
static int64_t size_strip(const rw_tiling *tiling)
{
    const int64_t size = widest_element(tiling->request, tiling->full);
    if (rw_reads_best_undisturbed(tiling->program->cost, size))
        return 0;
    if (tiling->form == RW_FORM_ACROSS) {
        /* Each strip would have two ends that take plain stores. */
        const bool ragged = tiling->stream && !rw_has_aligned_rows(tiling);
        return suits_strips_across(tiling) && !ragged ? STREAM_ROW_BYTES / size : 0;
    }
    /* A strip shares the cache with the next one, and with results and buffers. */
    const int64_t line = tiling->request->count * size;
    return line > rw_cache_bytes.first / 2 ? 0 : rw_most(rw_cache_bytes.first / 4 / line, 1);
}

/* Later passes find a strip in the first-level cache. Panels that small would spend what this saves
 * on finding each tile. */
void rw_choose_strips(rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    const int c = tiling->form == RW_FORM_ALONG ? tiling->lane_cuts + 1 : 0;
    tiling->strip = 0;
    if (count_passes(tiling->program) < 2 || tiling->tiles != 1 || tiling->packed ||
        tiling->windows || tiling->pipeline || rw_has_copies(tiling) || request->shard ||
        request->op->scans || c >= tiling->rank || tiling->cuts[c].loop >= tiling->program->loops ||
        tiling->cuts[c].extent != tiling->results_per_panel)
        return;
    const int64_t strip = size_strip(tiling);
    tiling->strip = strip < tiling->results_per_panel ? strip : 0;
    tiling->strip_cut = c;
}
