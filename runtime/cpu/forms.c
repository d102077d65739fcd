/* Choosing what the lanes run along: a short line is cheaper to transpose than to fold. */
#include "tiler.h"

/* A complex number counts as its parts do. By its whole size, short rows take the slower form. */
static bool turns_slowly(const rw_tiling *tiling)
{
    int widest = 0;
    RW_EACH_BIT(t, tiling->full & input_tensors(tiling->request))
        widest =
            (int)rw_most(widest, rw_dtype_table[tiling->request->variant->dtypes[t]].alignment);
    return tiling->tuning->slow_to_turn & widest;
}

/* The fewest results in a row that is worth taking across where it lies. One pass down some rows is
 * faster that way than packed, if each row fills over half of a narrow vector. */
int64_t rw_count_shortest_row(const rw_tiling *tiling)
{
    enum { NARROW_VECTOR = 32, MOST_ROWS = 256 };
    const rw_request *request = tiling->request;
    if (count_passes(request->variant->programs) > 1 || request->count < SHORT_ROW ||
        request->count > MOST_ROWS)
        return SHORT_ROW;
    return rw_least(SHORT_ROW,
                    1 + NARROW_VECTOR / 2 /
                            widest_element(request, tiling->full & input_tensors(request)));
}

int64_t rw_row_end_bytes(const rw_tiling *tiling)
{
    enum { LONG_STEP = 32 }; /* vector instructions; any more hide the row's end */
    const rw_request *request = tiling->request;
    const rw_program *program = request->variant->programs;
    const rw_tuning *tuning = tiling->tuning;
    const int64_t size = widest_element(request, tiling->full & input_tensors(request));
    return (request->op->scans ? tuning->row_end.scan : tuning->row_end.fold) +
           tuning->row_end.per_fold * rw_most(count_folds(program) - 1, 0) +
           (int64_t)tuning->row_end.per_merge * program->merge_cost +
           tuning->row_end.per_cost *
               rw_least(program->cost, LONG_STEP * rw_most(size, sizeof(float)));
}

/* For tensors in main memory. A costly formula hides their reading, but not their writing. */
static bool waits_much_for_memory(const rw_tiling *tiling, int64_t size)
{
    enum { MOST_COST = 16 }; /* vector instructions */
    const rw_request *request = tiling->request;
    return full_results(tiling) ||
           request->variant->programs->cost <= MOST_COST * rw_most(size, sizeof(float));
}

/* A search ends its row sooner than a merge of its lanes would. */
static int64_t allow_for_search(const rw_program *program, int64_t shortest)
{
    const bool searches = program->cost_along < program->cost && shortest > RW_SEARCHED_ROW;
    return searches ? rw_most(RW_SEARCHED_ROW, shortest * 2 / 3) : shortest;
}

/* The fewest elements for which reduced axis `i` of the plan is worth taking along. */
static int64_t count_shortest_line(const rw_tiling *tiling, const rw_plan *plan, int i)
{
    const rw_request *request = tiling->request;
    const uint32_t inputs = tiling->full & input_tensors(request);
    const int64_t widest = widest_element(request, inputs), bytes = rw_row_end_bytes(tiling);
    /* With results innermost, the along form transposes, and the across form only copies runs. */
    if (!plan->axes[0]->reduced)
        return 2 * bytes / widest;
    /* Otherwise the across form transposes every input that is not stretched. */
    const int64_t turned = rw_most(element_bytes(request, whole_tensors(plan, inputs)), widest);
    /* A row's end hides behind the wait for memory, while a transpose adds to that wait. But one
     * transpose serves several passes. */
    const bool passes_again = count_passes(request->variant->programs) > 1;
    const double all = i == 0 ? full_bytes(tiling) : 0;
    if (all >= DISTANT_BYTES && waits_much_for_memory(tiling, widest))
        return bytes * (passes_again ? 4 : tiling->tuning->row_end.far_eighths) / 8 / turned;
    if (turns_slowly(tiling))
        return bytes / 2 / turned;
    /* Rows without a tail end sooner in each of several passes, and they transpose slowly. */
    const bool sooner = passes_again ? plan->axes[i]->size % (WHOLE_VECTORS / 2) == 0
                                     : all > NEAR_BYTES && !request->op->scans;
    return allow_for_search(request->variant->programs, (sooner ? bytes * 3 / 4 : bytes) / turned);
}

/* Likewise, if the rows along the next reduced axis go into the same vectors, and so share one end.
 */
static int64_t count_shortest_of_rows(const rw_tiling *tiling, const rw_plan *plan, int i)
{
    enum { FEWEST_BYTES = 96 };
    const int64_t alone = count_shortest_line(tiling, plan, i);
    const int64_t fewest =
        rw_most(SHORT_ROW, FEWEST_BYTES / widest_element(tiling->request, tiling->full));
    for (int next = 1; i == 0 && alone > fewest && next < plan->rank; next++)
        if (plan->axes[next]->reduced)
            return fewest + (alone - fewest) / rw_most(plan->axes[next]->size, 1);
    return alone;
}

/* A scan would transpose its tensors in and out again. A few columns are faster where they lie,
 * though they leave most lanes idle. */
bool rw_scans_in_place(const rw_tiling *tiling, const rw_plan *plan)
{
    const rw_axis *columns = plan->axes[0];
    return tiling->request->op->scans && !columns->reduced && columns->size >= 2 &&
           !(unfit_for_lanes(tiling->request, columns) & tiling->full);
}

/* Whether the lines of a full result in main memory are whole steps. However short, those can
 * stream if they are taken along. */
static bool has_lines_to_stream(const rw_tiling *tiling, const rw_plan *plan)
{
    const rw_request *request = tiling->request;
    const uint32_t results = full_results(tiling);
    const rw_axis *line = plan->axes[0];
    return results && line->reduced && line->strides[__builtin_ctz(results)] == 1 &&
           line->size * element_size(request, __builtin_ctz(results)) % STREAM_STEP_BYTES == 0 &&
           full_bytes(tiling) >= DISTANT_BYTES;
}

/* Whether a scan had better take its elements one by one, than transpose so many bytes of each. In
 * main memory, transposing also adds to the wait. */
bool rw_suits_short_scans(const rw_tiling *tiling, const rw_plan *plan)
{
    enum { LONGEST = 64, FEWEST_BYTES = 12 };
    const rw_request *request = tiling->request;
    return request->op->scans && !tiling->pairs && !has_lines_to_stream(tiling, plan) &&
           rw_has_short_rows(request->variant->programs, tiling->isa) && plan->axes[0]->reduced &&
           request->count > 1 && request->count <= LONGEST && plan->axes[1]->size >= TURNED_LANES &&
           (element_bytes(request, tiling->full) >= FEWEST_BYTES ||
            full_bytes(tiling) >= DISTANT_BYTES);
}

rw_form rw_choose_form(const rw_tiling *tiling, const rw_plan *plan)
{
    const rw_request *request = tiling->request;
    if (!request->op->has_axes)
        return RW_FORM_MAP;
    if (rw_suits_short_scans(tiling, plan))
        return RW_FORM_ALONG;
    if (request->count <= 1 || tiling->pairs || rw_has_copies(tiling) ||
        rw_scans_in_place(tiling, plan))
        return RW_FORM_ACROSS;
    if (has_lines_to_stream(tiling, plan))
        return RW_FORM_ALONG;
    for (int i = 0; i < plan->rank; i++) {
        const rw_axis *axis = plan->axes[i];
        const int64_t fewest_results = i > 0 ? TURNED_LANES : rw_count_shortest_row(tiling);
        if (axis->size >=
            (axis->reduced ? count_shortest_of_rows(tiling, plan, i) : fewest_results))
            return axis->reduced ? RW_FORM_ALONG : RW_FORM_ACROSS;
    }
    return request->count > request->domain_size / request->count ? RW_FORM_ALONG : RW_FORM_ACROSS;
}
