/* How long a tile is along each axis, and how much of it is packed. A map's is chosen here. */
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

void rw_grow(const rw_tiling *tiling, rw_cut *cut, int64_t most, int64_t pack_bytes)
{
    const int64_t growing = rw_packed_bytes(tiling, tiling->packed, cut);
    if (growing)
        most = rw_least(most, rw_most(pack_bytes / growing, cut->loop == 0 ? 16 : 1));
    rw_set_extent(cut, most);
}

/* The full tensors that are packed, and that have an element for each place along the cuts from
 * `first` on. */
static uint32_t packed_whole(const rw_tiling *tiling, int first)
{
    uint32_t whole = tiling->packed & tiling->full;
    for (const rw_cut *cut = tiling->cuts + first; cut < tiling->cuts + tiling->rank; cut++)
        whole = unstretched_along(cut->axis, whole);
    return whole;
}

bool rw_packs_in_long_runs(const rw_tiling *tiling)
{
    if (!rw_cache_filling.leaves_runs || !is_far(tiling->request, packed_whole(tiling, 0)))
        return false;
    bool stepped = true;
    for (const rw_cut *cut = tiling->cuts; cut < tiling->cuts + tiling->rank; cut++)
        stepped &= !transposes(tiling, cut->axis);
    RW_EACH_BIT(t, packed_whole(tiling, 0))
        stepped &= tiling->cuts[0].axis->strides[t] > 1;
    return stepped;
}

/* The longest run that leaves a tile room for rows that stream. But some cores read short runs well
 * from the last cache, and where runs must be cut in any case, gain more by long rows of the other
 * tensors. */
static int64_t choose_far_run(const rw_tiling *tiling, int64_t pack_bytes)
{
    if (rw_cache_filling.looks_close && full_bytes(tiling) < (double)rw_cache_bytes.last &&
        tiling->cuts[tiling->lane_cuts].axis->size > FAR_TRANSPOSED_RUN)
        return FINE_RUN / 2;
    const int64_t tile_bytes = MAP_TILE * widest_element(tiling->request, tiling->packed);
    const int64_t run = rw_least(pack_bytes, tile_bytes) / STREAM_ROW_BYTES;
    return rw_most(FINE_RUN, rw_least(run, FAR_TRANSPOSED_RUN));
}

/* Extends a tile along the axes in which its transposed tensors have their runs. Gives the length
 * of those, which is at most about `wanted`. */
static int64_t take_in_runs(rw_tiling *tiling, int64_t wanted)
{
    int64_t run = 1;
    for (int c = tiling->lane_cuts; c < tiling->lane_cuts + tiling->fine_cuts; c++) {
        rw_set_extent(&tiling->cuts[c], wanted / run);
        run *= tiling->cuts[c].extent;
    }
    return run;
}

void rw_size_map(rw_tiling *tiling)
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
    if (reused || rw_packs_in_long_runs(tiling)) {
        pack_bytes = roomy;
    } else if (tiling->fine_cuts) {
        const bool far = is_far(tiling->request, tiling->packed & tiling->full);
        const int64_t run = take_in_runs(tiling, far ? choose_far_run(tiling, roomy) : FINE_RUN);
        pack_bytes = run > SHORT_ROW ? roomy : pack_bytes;
    } else if (transposes(tiling, lanes->axis)) {
        const int64_t run_bytes = FINE_RUN * rw_packed_bytes(tiling, tiling->packed, lanes);
        pack_bytes = rw_most(pack_bytes, rw_least(run_bytes, roomy));
    }
    /* A tile that spans more axes packs the inputs that are stretched along them less often. */
    const bool afresh =
        packed_whole(tiling, 0) || packed_whole(tiling, tiling->lane_cuts) == tiling->packed;
    const int64_t outer_bytes = afresh ? pack_bytes : roomy;
    for (rw_cut *cut = lanes; cut < end; cut++)
        if (cut->extent == 1)
            rw_grow(tiling, cut, MAP_TILE / volume(tiling, false),
                    cut == lanes ? pack_bytes : outer_bytes);
}
