/* Choosing a tiling's program, and the axis of each loop. */
#include "shards/shard.h"
#include "tiler.h"

/* Fills a loop that has no axis of the plan. */
static const rw_axis unit_axis = {.size = 1, .reduced = true};

/* The longest unreduced axis that suits the op's kernels for pairs, or -1. The innermost one would
 * have the lanes in any case, so it may be short. */
static int find_pairs_axis(const rw_tiling *tiling, const rw_plan *plan)
{
    const rw_request *request = tiling->request;
    const uint32_t shared = request->variant->programs->shared;
    const int64_t fewest = request->count <= LEAF_ROWS ? SHORT_ROW : FEWEST_PAIRED;
    int found = -1;
    for (int i = 0; shared && request->count && i < plan->rank; i++) {
        const rw_axis *axis = plan->axes[i];
        bool suits = !axis->reduced && axis->size >= (i ? fewest : SHORT_ROW);
        RW_EACH_BIT(t, tiling->full)
            suits &= (axis->strides[t] == 0) == (shared >> t & 1);
        found = suits && (found < 0 || axis->size > plan->axes[found]->size) ? i : found;
    }
    return found;
}

/* Whether a panel may keep a value for each element from pass to pass. From afar, the narrowest
 * panels across results cost more than computing it again. */
static bool may_keep_full_values(const rw_tiling *tiling, const rw_program *program)
{
    const rw_request *request = tiling->request;
    if (tiling->pairs || tiling->copies > 1 || request->shard)
        return false;
    const bool far = is_far(request, tiling->full & input_tensors(request));
    const int64_t fewest = far ? WIDE_ROW : WHOLE_VECTORS;
    return keeps_panels(program, count_rows(tiling), tiling->form == RW_FORM_ALONG ? 1 : fewest);
}

static const rw_program *choose_program(const rw_tiling *tiling)
{
    const rw_program *program = tiling->request->variant->programs;
    while (rw_whole_count(tiling->request) > program->max_count ||
           (buffer_bytes(program, RW_BUFFER_FULL) && !may_keep_full_values(tiling, program)))
        program++;
    return program;
}

/* Gives the next loop, or loop 0 if `fuse`, to plan axis `i`, and takes it from `left`. */
static void add_cut(rw_tiling *tiling, const rw_plan *plan, uint32_t *left, uint32_t i, bool fuse)
{
    tiling->lane_cuts += fuse;
    int loop = tiling->rank + 1 - tiling->lane_cuts;
    tiling->cuts[tiling->rank++] = (rw_cut){plan->axes[i], 1, plan->axes[i]->size, loop};
    *left &= ~RW_BIT(i);
}

/* The fewest times that a packed copy of one of `tensors` serves. The first of the `outer` axes
 * joins rows of `length`, so a copy serves again along it only in the next tile. */
static int64_t count_uses(const rw_plan *plan, uint32_t outer, uint32_t tensors, int64_t length)
{
    const rw_axis *fused = plan->axes[__builtin_ctz(outer)];
    int64_t fewest = INT64_MAX;
    RW_EACH_BIT(t, tensors) {
        int64_t uses = fused->strides[t] ? 1 : rw_divide_up(fused->size * length, FUSED_ROW);
        RW_EACH_BIT(i, outer & (outer - 1))
            uses *= plan->axes[i]->strides[t] == 0 ? plan->axes[i]->size : 1;
        fewest = rw_least(fewest, uses);
    }
    return fewest;
}

/* Whether the copies of `tensors` would leave the first cache, if rows of `length` were fused along
 * an axis. They would then take as long to read as a whole input in the second. */
static bool has_large_copies(const rw_request *request, uint32_t tensors, const rw_axis *axis,
                             int64_t length)
{
    return element_bytes(request, tensors) * length > rw_cache_bytes.first / 2 / axis->size;
}

/* Of some axes, the one along which a transposed tensor is finest; or -1. */
static int find_finest_axis(const rw_tiling *tiling, const rw_plan *plan, uint32_t candidates)
{
    int finest = -1;
    int64_t least = INT64_MAX;
    RW_EACH_BIT(i, candidates) {
        const int64_t stride = finest_stride(tiling, plan->axes[i]);
        finest = stride < least ? (int)i : finest;
        least = rw_least(least, stride);
    }
    return finest;
}

/* Whether plan axis `i` goes on with the short runs that a transposed tensor has along another.
 * Fused with the lanes, it could not join them. */
static bool lengthens_runs(const rw_tiling *tiling, const rw_plan *plan, uint32_t outer, uint32_t i)
{
    const int finest = find_finest_axis(tiling, plan, outer);
    return finest >= 0 && finest != (int)i && plan->axes[finest]->size < TURNED_LANES &&
           find_finest_axis(tiling, plan, outer & ~RW_BIT(finest)) == (int)i;
}

/* How long rows should be, if making them longer by plan axis `i` means packing `broken`. */
static int64_t wanted_row(const rw_tiling *tiling, const rw_plan *plan, uint32_t outer, uint32_t i,
                          uint32_t broken, int64_t length)
{
    if (broken && rw_scans_in_place(tiling, plan))
        return 1;
    if (tiling->form != RW_FORM_MAP)
        return broken ? rw_count_shortest_row(tiling) : MIDDLING_ROW;
    if (lengthens_runs(tiling, plan, outer, i))
        return TURNED_LANES;
    const rw_request *request = tiling->request;
    bool stretched = true;
    RW_EACH_BIT(t, broken)
        stretched &= !plan->axes[i]->strides[t] || !tiling->cuts[0].axis->strides[t];
    /* Streaming gains much more than packing a small tensor costs. */
    if (stretched && exceeds_caches(tiling))
        return STREAM_ROW_BYTES / element_size(request, request->op->input_count);
    const int64_t size = widest_element(request, tiling->full);
    const int packs = (int)rw_most(1, __builtin_popcount(broken));
    const bool has_short_rows = rw_has_short_rows(tiling->program, tiling->isa);
    const int64_t uses = count_uses(plan, outer, broken, length);
    if (uses >= WORTHWHILE_REUSE) {
        const bool costly = uses < tiling->tuning->short_row.much_reuse ||
                            has_large_copies(request, broken, plan->axes[i], length);
        return stretched && has_short_rows && costly
                   ? rw_least(MIDDLING_ROW, UNCOPIED_ROW_BYTES * packs / size)
                   : MIDDLING_ROW;
    }
    if (!has_short_rows)
        return rw_least(MIDDLING_ROW, SHORT_MAP_ROW_BYTES / size);
    return packs == 1 && size >= (int64_t)sizeof(float) ? STRETCHED_ROW_BYTES / size + 1
                                                        : SHORTEST_MAP_ROW_BYTES / packs / size;
}

static void choose_lanes(rw_tiling *tiling, const rw_plan *plan, uint32_t *candidates)
{
    add_cut(tiling, plan, candidates, (uint32_t)__builtin_ctz(*candidates), true);
    const rw_axis *first = tiling->cuts[0].axis;
    tiling->packed = unfit_for_lanes(tiling->request, first) & tiling->full;
    int64_t length = first->size;
    RW_EACH_BIT(i, *candidates) {
        uint32_t broken = 0;
        RW_EACH_BIT(t, tiling->full & ~tiling->packed)
            broken |= plan->axes[i]->strides[t] == first->strides[t] * length ? 0 : RW_BIT(t);
        const bool needed = (int)i < count_column_axes(tiling) + (tiling->copies > 1);
        if ((!needed && (tiling->copies > 1 ||
                         length >= wanted_row(tiling, plan, *candidates, i, broken, length))) ||
            plan->axes[i]->index_stride != first->index_stride * length)
            return;
        tiling->cuts[tiling->rank - 1].extent = tiling->cuts[tiling->rank - 1].axis->size;
        tiling->cuts[tiling->rank - 1].pieces = 1;
        add_cut(tiling, plan, candidates, i, true);
        tiling->packed |= broken;
        length *= plan->axes[i]->size;
    }
}

/* A fold that cannot run along the innermost axis transposes its tensors, and does so faster along
 * one long axis than along several short ones. Gives that axis's bit, or 0. */
static uint32_t find_turned_axis(const rw_tiling *tiling, const rw_plan *plan, uint32_t candidates)
{
    const int first = __builtin_ctz(candidates);
    if (first == 0 || plan->axes[first]->size >= TURNED_LANES ||
        (tiling->form == RW_FORM_ALONG && tiling->request->variant->in_order) ||
        !(unfit_for_lanes(tiling->request, plan->axes[first]) & tiling->full))
        return 0;
    RW_EACH_BIT(i, candidates)
        if (plan->axes[i]->size >= TURNED_LANES)
            return RW_BIT(i);
    return 0;
}

/* A map's next loops take the axes along which its transposed tensors have their runs, unless those
 * that the lanes fuse make them long enough. A widened map's next loop is its wide rows. */
static void add_fine_axes(rw_tiling *tiling, const rw_plan *plan, uint32_t *left)
{
    for (int i; (i = find_finest_axis(tiling, plan, *left)) >= 0;) {
        int64_t run = 1;
        for (const rw_cut *cut = tiling->cuts; cut < tiling->cuts + tiling->rank; cut++)
            if (finest_stride(tiling, cut->axis) < finest_stride(tiling, plan->axes[i]))
                run *= cut->axis->size;
        if (run >= FINE_RUN)
            return;
        add_cut(tiling, plan, left, (uint32_t)i, false);
        tiling->fine_cuts++;
    }
}

static void assign_loops(rw_tiling *tiling, const rw_plan *plan, int pairs_axis)
{
    uint32_t reduced = 0, kept = 0;
    for (int i = 0; i < plan->rank; i++)
        *(plan->axes[i]->reduced ? &reduced : &kept) |= RW_BIT(i);
    uint32_t *candidates = tiling->form == RW_FORM_ALONG ? &reduced : &kept;
    uint32_t only =
        pairs_axis >= 0 ? RW_BIT(pairs_axis) : find_turned_axis(tiling, plan, *candidates);
    *candidates &= ~only;
    choose_lanes(tiling, plan, only ? &only : candidates);

    if (tiling->form == RW_FORM_MAP) {
        if (tiling->copies == 1)
            add_fine_axes(tiling, plan, &kept);
    } else if (reduced) {
        add_cut(tiling, plan, &reduced, (uint32_t)__builtin_ctz(reduced), false);
    } else {
        tiling->cuts[tiling->rank++] = (rw_cut){&unit_axis, 1, 1, 1};
    }
    RW_EACH_BIT(i, kept)
        add_cut(tiling, plan, &kept, i, false);
    RW_EACH_BIT(i, reduced)
        add_cut(tiling, plan, &reduced, i, false);
}

/* Whether the kernel for windows can read every full tensor in place. */
static bool suits_windows(const rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    const rw_axis *lanes = tiling->cuts[0].axis, *line = tiling->cuts[1].axis;
    if (tiling->form != RW_FORM_ACROSS || !tiling->program->short_rows.lane_bytes ||
        request->op->scans || !rw_movers_for(tiling->isa)->windows || tiling->lane_cuts > 1 ||
        request->shard || line->size != request->count || line->size > RW_WINDOW)
        return false;
    bool suits = tiling->full;
    RW_EACH_BIT(t, tiling->full)
        suits &= (uint64_t)lanes->strides[t] <= RW_WINDOW &&
                 (uint64_t)line->strides[t] < RW_WINDOW &&
                 line->strides[t] * (line->size - 1) < RW_WINDOW &&
                 request->tensors[t]->dtype == request->variant->dtypes[t];
    return suits;
}

void rw_choose_loops(rw_tiling *tiling, const rw_plan *given)
{
    /* Spreading and widening put the tiling's own axes in it. */
    rw_plan own, *plan = &own;
    own.rank = given->rank;
    for (int i = 0; i < given->rank; i++)
        own.axes[i] = given->axes[i];
    const int pairs_axis = find_pairs_axis(tiling, plan);
    tiling->pairs = pairs_axis >= 0;
    rw_spread(tiling, plan);
    tiling->copies = rw_count_copies(tiling, plan);
    tiling->form = rw_choose_form(tiling, plan);
    tiling->program = choose_program(tiling);
    if (tiling->copies > 1)
        rw_widen(tiling, plan);
    assign_loops(tiling, plan, pairs_axis);
    tiling->windows = suits_windows(tiling);
    tiling->packed = tiling->windows ? 0 : tiling->packed;
}
