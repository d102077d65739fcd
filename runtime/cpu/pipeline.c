/* Choosing whether long lines go through all of their passes at once, each pass on a line of its
 * own. Memory is then read and written all the time, and not in turns with the arithmetic. */
#include "tiler.h"

static bool has_pipeline(const rw_tiling *tiling)
{
    const rw_program *program = tiling->program;
    return program->pipeline.exists && rw_movers_for(tiling->isa)->pipelines;
}

/* The kernel finishes one line at a time, which only a long one is worth; all the more if its
 * ends take partial vectors. */
bool rw_suits_pipeline(const rw_tiling *tiling)
{
    enum { SHORTEST_BYTES = 1024, RAGGED_BYTES = 1280, FEWEST_LINES = 4 };
    const rw_request *request = tiling->request;
    const rw_cut *lines = tiling->cuts + tiling->lane_cuts + 1;
    const int64_t bytes =
        rw_row_length(tiling) * rw_most(widest_element(request, tiling->full), sizeof(float));
    return has_pipeline(tiling) && !request->shard && !tiling->packed &&
           rw_row_length(tiling) == request->count &&
           bytes >= (bytes % RW_CACHE_LINE ? RAGGED_BYTES : SHORTEST_BYTES) &&
           streamed_tensors(tiling, tiling->lane_cuts) == tiling->full &&
           lines < tiling->cuts + tiling->rank && !lines->axis->reduced &&
           lines->axis->size >= FEWEST_LINES;
}

/* No pass comes back to a panel, so it need not fit a cache. Its first and last lines go through
 * their passes nearly alone. */
void rw_size_pipeline(rw_tiling *tiling)
{
    enum { LINES = 128 };
    rw_set_extent(tiling->cuts + tiling->lane_cuts + 1, LINES);
}

/* Whether a fold would load where, by the low bits of the address, the map has just stored. It then
 * waits for that store to leave the core. */
static bool meets_stores(const rw_tiling *tiling, int result, int64_t trail)
{
    enum { TURN_BYTES = 256 };
    const rw_request *request = tiling->request;
    const rw_axis *lines = tiling->cuts[tiling->lane_cuts + 1].axis;
    bool meets = false;
    RW_EACH_BIT(t, unstretched_along(lines, tiling->full & input_tensors(request))) {
        const uintptr_t gap =
            (uintptr_t)request->tensors[result]->data - (uintptr_t)request->tensors[t]->data;
        for (int lag = 1; lag < count_passes(tiling->program); lag++) {
            const int64_t ahead = (lag * lines->strides[t] - trail) * element_size(request, (int)t);
            meets |= (gap - (uintptr_t)ahead + TURN_BYTES) % RW_PAGE < 2 * TURN_BYTES;
        }
    }
    return meets;
}

int64_t rw_choose_trail(const rw_tiling *tiling)
{
    const uint32_t results = full_results(tiling);
    for (int64_t trail = 0; results && trail < tiling->request->count; trail += WHOLE_VECTORS)
        if (!meets_stores(tiling, __builtin_ctz(results), trail))
            return trail;
    return 0;
}
