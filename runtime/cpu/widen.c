/* Making wide rows for the lanes: of several narrow ones, or of the short lines of many results. */
#include "tiler.h"

/* A power of two, or 1 if so few would leave the row short. */
static int64_t round_copies(int64_t most, const rw_axis *columns)
{
    const int64_t copies = rw_floor_power_of_two(most);
    return copies * columns->size < SHORT_REDUCED_ROW ? 1 : copies;
}

/* Very narrow rows that are too few to make a long one would be packed one by one. It is faster to
 * fill one vector with them, if they repay merging its copies in each pass; or two, if that spares
 * a full result its packing too. That does not repay computing a costly value twice. */
static int64_t count_vector_copies(const rw_tiling *tiling, const rw_axis *columns,
                                   const rw_axis *rows)
{
    enum { FEWEST_ROWS = 32, WIDE_ROWS_PER_PASS = 8, FEWEST_WRITTEN = 96 };
    const rw_request *request = tiling->request;
    if (columns->size >= SHORT_ROW || unfit_for_lanes(request, columns) & tiling->full ||
        buffer_bytes(request->variant->programs, RW_BUFFER_FULL))
        return 1;
    const int64_t lanes =
        RW_CACHE_LINE / rw_most(widest_element(request, tiling->full), sizeof(float));
    if (full_results(tiling))
        return rows->size < FEWEST_WRITTEN / columns->size
                   ? 1
                   : rw_floor_power_of_two(2 * lanes / columns->size);
    const int64_t copies = rw_floor_power_of_two(lanes / columns->size);
    const int64_t fewest = copies * WIDE_ROWS_PER_PASS * count_passes(request->variant->programs);
    return rows->size < rw_most(fewest, FEWEST_ROWS) ? 1 : copies;
}

/* Workers hand over and merge a wide row of states for each chunk, which only many rows repay. */
static int64_t count_far_copies(const rw_axis *columns, const rw_axis *rows)
{
    enum { MANY_ROWS = 1024 };
    const int64_t repaid = rw_most(WIDENED_ROW / columns->size, rows->size / MANY_ROWS);
    return rw_least(rw_least(FAR_ROW / columns->size, rows->size / FEWEST_FAR_ROWS), repaid);
}

/* Toward whole steps. But merging a copy takes as long as folding dozens of rows, so there are no
 * more than leave one leaf; except for a full result, whose partial stores are slow too. */
static int64_t count_near_copies(const rw_tiling *tiling, const rw_axis *columns,
                                 const rw_axis *rows)
{
    if (columns->size >= MIDDLING_ROW)
        return 1;
    const int64_t whole = WHOLE_VECTORS / (columns->size & -columns->size);
    int64_t copies =
        rw_floor_power_of_two(rw_least(rw_least(whole, WIDENED_ROW / columns->size),
                                       rows->size / rw_most(FEWEST_WIDENED, columns->size)));
    while (!full_results(tiling) && rows->size <= copies / 2 * LEAF_ROWS &&
           copies / 2 * columns->size >= SHORT_REDUCED_ROW)
        copies /= 2;
    return copies;
}

/* A fold wants whole vectors, or long runs of memory. */
static int64_t count_fold_copies(const rw_tiling *tiling, const rw_axis *columns,
                                 const rw_axis *rows, uint32_t streamed)
{
    const rw_request *request = tiling->request;
    if (request->op->scans || request->variant->in_order || tiling->pairs || columns->reduced ||
        !rows->reduced)
        return 1;
    int64_t most = count_near_copies(tiling, columns, rows);
    if (is_far(request, streamed) && !(streamed & unfit_for_lanes(request, columns)) &&
        !keeps_panels(request->variant->programs, count_rows(tiling), WHOLE_VECTORS))
        most = rw_most(most, count_far_copies(columns, rows));
    const int64_t copies = round_copies(most, columns);
    return copies > 1 ? copies : count_vector_copies(tiling, columns, rows);
}

/* A map packs the other tensors once, as one wide row, which then serves tiles of any size. */
static int64_t count_map_copies(const rw_tiling *tiling, const rw_axis *columns,
                                const rw_axis *rows, uint32_t streamed)
{
    enum { FEWEST = 8, MOST = 512 };
    const rw_request *request = tiling->request;
    /* The wide rows must be the next loop, which a transposed tensor would take for itself. */
    RW_EACH_BIT(t, tiling->full)
        if ((uint64_t)columns->strides[t] > 1)
            return 1;
    const int64_t bytes = element_bytes(request, tiling->full & ~streamed);
    if (!bytes || columns->size >= MIDDLING_ROW)
        return 1;
    const int64_t most = rw_least(rw_least(MOST, rows->size / FEWEST),
                                  rw_cache_bytes.first / 4 / bytes / columns->size);
    const int64_t result_row = rw_floor_power_of_two(most) * columns->size *
                               element_size(request, request->op->input_count);
    return most < FEWEST || (result_row < STREAM_ROW_BYTES && exceeds_caches(tiling))
               ? 1
               : round_copies(most, columns);
}

/* Folding a short line's lanes, or transposing it, takes far longer than a step across. But that
 * leaves each result several states to merge, which only some rows repay, or a full result that
 * would be transposed too. */
static bool is_worth_spreading(const rw_tiling *tiling, const rw_axis *line)
{
    enum { LONG_LINE_BYTES = 256, FEWEST_ROWS = 8, FEWEST_BYTES = 32 };
    const rw_request *request = tiling->request;
    const int64_t size = widest_element(request, tiling->full);
    const int64_t fewest = full_results(tiling) ? 2 : rw_most(FEWEST_ROWS, FEWEST_BYTES / size);
    return line->size > 1 && line->size < LONG_LINE_BYTES / size &&
           request->count >= fewest * line->size;
}

void rw_spread(rw_tiling *tiling, rw_plan *plan)
{
    if (plan->rank < 3 || tiling->request->variant->in_order || tiling->pairs)
        return;
    const rw_axis *line = plan->axes[0], *results = plan->axes[1];
    if (!line->reduced || results->reduced || !is_worth_spreading(tiling, line))
        return;
    const uint32_t whole = whole_tensors(plan, tiling->full);
    bool one_run = whole;
    RW_EACH_BIT(t, whole)
        one_run &= results->strides[t] == line->strides[t] * line->size;
    if (!one_run)
        return;
    tiling->spread = *line;
    tiling->spread.reduced = false;
    plan->axes[0] = &tiling->spread;
}

/* Every tensor must go on from row to row, or repeat its row. */
int64_t rw_count_copies(const rw_tiling *tiling, const rw_plan *plan)
{
    const int inner = count_column_axes(tiling);
    if (plan->rank <= inner || plan->rank > RW_MAX_RANK || plan->axes[0]->size == 1)
        return 1;
    rw_axis fused = *plan->axes[0];
    fused.size *= inner > 1 ? plan->axes[1]->size : 1;
    const rw_axis *columns = &fused, *rows = plan->axes[inner];
    uint32_t streamed = 0;
    RW_EACH_BIT(t, tiling->full) {
        if (rows->strides[t] && rows->strides[t] != columns->strides[t] * columns->size)
            return 1;
        streamed |= rows->strides[t] ? RW_BIT(t) : 0;
    }
    return (tiling->request->op->has_axes ? count_fold_copies : count_map_copies)(tiling, columns,
                                                                                  rows, streamed);
}

void rw_widen(rw_tiling *tiling, rw_plan *plan)
{
    const int inner = count_column_axes(tiling);
    const rw_axis *rows = plan->axes[inner];
    rw_axis *copies = &tiling->widened[0], *wide_rows = &tiling->widened[1];
    *copies = *wide_rows = *rows;
    copies->reduced = false;
    copies->size = tiling->copies;
    wide_rows->size = rows->size / tiling->copies;
    tiling->leftover_rows = rows->size % tiling->copies;
    for (int t = 0; t < tiling->request->tensor_count; t++)
        wide_rows->strides[t] *= tiling->copies;
    for (int i = plan->rank++; i > inner + 1; i--)
        plan->axes[i] = plan->axes[i - 1];
    plan->axes[inner] = copies;
    plan->axes[inner + 1] = wide_rows;
}
