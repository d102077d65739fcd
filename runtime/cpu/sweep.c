/* Reading rows along in their order in memory, rather than result by result. */
#include "tiler.h"

/* Whether the rows of many results lie between those of each, as the channels of images do, in main
 * memory. Result by result, they would be runs too short for the hardware to prefetch. But unless
 * they are tiny, a panel in cache is worth more to later passes, and several tensors gain nothing.
 */
bool rw_should_sweep(const rw_tiling *tiling)
{
    enum { TINY_ROW_BYTES = 256 };
    const rw_cut *lanes = tiling->cuts, *rows = lanes + 1, *results = rows + 1;
    if (tiling->lane_cuts > 1 || tiling->rank < 3 || results->axis->reduced ||
        rows->axis->size == 1 || lanes->pieces > 1 || (tiling->packed & tiling->full) ||
        full_bytes(tiling) < DISTANT_BYTES || buffer_bytes(tiling->program, RW_BUFFER_FULL))
        return false;
    const uint32_t streamed = streamed_tensors(tiling, 3);
    bool between = streamed;
    RW_EACH_BIT(t, streamed)
        between &= rw_magnitude(results->axis->strides[t]) < rw_magnitude(rows->axis->strides[t]);
    const int64_t row_bytes = lanes->extent * widest_element(tiling->request, streamed);
    const bool simple = count_passes(tiling->program) == 1 && __builtin_popcount(streamed) == 1;
    return between && (simple || row_bytes <= TINY_ROW_BYTES);
}

/* A tile takes few rows of many results: just enough to repay the folding of each one's lanes. With
 * few results it is one run of memory, and takes rows to a useful length. */
void rw_size_sweep(rw_tiling *tiling)
{
    enum { WORTHWHILE_BYTES = 1 << 10, MOST_APART = 4, RUN_BYTES = 32 << 10 };
    rw_cut *rows = tiling->cuts + 1, *results = rows + 1;
    const int64_t row_bytes = rw_row_length(tiling) * widest_element(tiling->request, tiling->full);
    const int64_t apart = rw_least(WORTHWHILE_BYTES / row_bytes, MOST_APART);
    const int64_t together = rw_least(RUN_BYTES / row_bytes / results->axis->size, LEAF_ROWS);
    rw_set_extent(rows, rw_most(apart, together));
    rw_set_extent(results,
                  rw_least(MAP_TILE / volume(tiling, true), count_states(tiling->program)));
}
