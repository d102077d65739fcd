/* Choosing which tiles write their results past the caches. */
#include "tiler.h"

bool rw_has_aligned_rows(const rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    uintptr_t starts = 0;
    RW_EACH_BIT(t, full_results(tiling)) {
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
           (row_bytes % STREAM_STEP_BYTES == 0 && rw_has_aligned_rows(tiling));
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

void rw_choose_streaming(rw_tiling *tiling)
{
    tiling->stream = should_stream(tiling);
    tiling->cached_tiles = count_cached_tiles(tiling);
}
