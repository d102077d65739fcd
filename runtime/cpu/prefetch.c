/* Choosing how far ahead of its work a kernel prefetches each tensor. */
#include "layout.h"
#include "tiler.h"

/* Enough bytes in flight to cover the latency of memory. */
enum { IN_FLIGHT = 12 << 10 };
/* The most that a fold takes of a row in one step. */
enum { STEP_BYTES = 256 };

/* So many would crowd the first cache, and slow a long run in the others by up to a fifth. Primed
 * pages are on their way already. */
static int64_t look_ahead_in_run(const rw_tiling *tiling, const rw_layout *layout, int t,
                                 int64_t size)
{
    const bool near = tiling->request->footprints[t].count < rw_near_bytes() / size;
    return near || layout->primed & RW_BIT(t) ? 2 * RW_NEARBY : IN_FLIGHT;
}

/* In bytes: how far a tile goes through a tensor without a break, and where it goes on. */
typedef struct run {
    int64_t length, pitch;
} run;

static run find_run(const rw_tiling *tiling, int64_t size, const rw_strides *strides)
{
    int64_t length = rw_row_length(tiling);
    for (int c = tiling->lane_cuts; c < tiling->rank; c++) {
        if (tiling->cuts[c].extent > 1 && strides->by_cut[c] != length)
            return (run){length * size, strides->by_cut[c] * size};
        length *= tiling->cuts[c].extent;
    }
    return (run){length * size, length * size};
}

static bool is_left_to_hardware(const rw_tiling *tiling, int64_t size, run own)
{
    return rw_reads_best_undisturbed(tiling->program->cost, size) && !tiling->abreast &&
           own.length >= IN_FLIGHT;
}

/* Stores that miss wait for each other. But what follows a run may be another thread's, so only a
 * long run that is not in the second cache is prefetched along itself. */
static int64_t look_ahead_of_stores(const rw_tiling *tiling, int t, int64_t size, run own)
{
    if (rw_cache_filling.leaves_runs)
        return 0;
    if (own.length <= RW_PAGE)
        return rw_divide_up(RW_NEARBY, rw_most(own.length, 1)) * own.pitch;
    const int64_t near = tiling->workers * rw_cache_bytes.second / 2;
    return tiling->request->footprints[t].count < near / size ? 0 : RW_NEARBY;
}

/* The first pass over a panel finds it in memory, and prefetches what it reads next. */
static int64_t look_ahead_in_panel(const rw_tiling *tiling, const rw_layout *layout, int t,
                                   int64_t size)
{
    enum { NARROW_ROWS = 32, ROWS_IN_A_SET = 4 };
    const int64_t row_stride = layout->tensors[t].by_loop[1];
    const int64_t rows =
        tiling->lane_cuts < tiling->rank ? tiling->cuts[tiling->lane_cuts].extent : 1;
    const int64_t row_bytes = rw_most(rw_row_length(tiling) * size, 1);
    if (tiling->abreast == RW_ROWS_ABREAST)
        return rw_cache_filling.ahead_abreast;
    if (tiling->abreast == RW_PARTS_ABREAST)
        return 0;
    const int64_t in_run = look_ahead_in_run(tiling, layout, t, size);
    if (rows <= 1)
        return in_run;
    /* Such a tile is one run, and the next follows it. */
    if (tiling->form == RW_FORM_ACROSS && row_stride == rw_row_length(tiling))
        return rw_most(in_run, rw_least(rows, NARROW_ROWS) * row_bytes);
    if (tiling->form == RW_FORM_ACROSS)
        return rows < NARROW_ROWS ? IN_FLIGHT / rows : NARROW_ROWS * row_stride * size;
    if (row_bytes >= rw_least(IN_FLIGHT, 2 * in_run))
        return in_run;
    /* Rows that lie pages apart may all fall in the same few sets of the cache. */
    const int64_t most = rw_magnitude(row_stride) * size >= RW_PAGE ? ROWS_IN_A_SET : IN_FLIGHT;
    return rw_least(most, rw_divide_up(IN_FLIGHT, row_bytes)) * row_stride * size;
}

/* Whether a pass finds its rows in cache, on a core that can wait for only a few lines at once.
 * Looking further ahead, or into the next panel, would only crowd the first cache. */
static bool stays_close(const rw_tiling *tiling, int64_t size)
{
    const bool suits =
        tiling->form == RW_FORM_ALONG
            ? !tiling->strip
            : tiling->form == RW_FORM_ACROSS && rw_row_length(tiling) * size >= STEP_BYTES;
    return suits && rw_cache_filling.looks_close && !tiling->abreast && !exceeds_caches(tiling);
}

static bool has_few_rows(const rw_tiling *tiling)
{
    enum { FEW_ROWS = 12 };
    return tiling->cuts[tiling->lane_cuts].extent <= FEW_ROWS;
}

/* A few rows down and at least a page, or with few rows at the next step. */
static int64_t look_close_across(const rw_tiling *tiling, int64_t row_stride)
{
    enum { ROWS_AHEAD = 3 };
    if (has_few_rows(tiling))
        return STEP_BYTES;
    return row_stride *
           rw_most(ROWS_AHEAD, RW_PAGE / rw_most(rw_magnitude(row_stride), STEP_BYTES));
}

static int64_t look_close_along(run own)
{
    return own.length > 2 * RW_PAGE ? 2 * RW_NEARBY
                                    : rw_divide_up(RW_NEARBY, own.length) * own.pitch;
}

/* It aims at the end of each vector, since one that is out of phase spans two lines. */
static rw_look_ahead look_close(const rw_tiling *tiling, int64_t row_stride, run own)
{
    const int64_t ahead = RW_CACHE_LINE - 1 +
                          (tiling->form == RW_FORM_ALONG ? look_close_along(own)
                                                         : look_close_across(tiling, row_stride));
    return (rw_look_ahead){ahead, ahead};
}

/* It writes down its columns. Where some rows stream, the others prefetch rows of their own phase.
 */
static int64_t look_ahead_of_scan(const rw_tiling *tiling, int64_t row_stride, int64_t size)
{
    if (rw_cache_filling.leaves_runs)
        return 0;
    const bool by_phase = tiling->stream && !has_few_rows(tiling);
    return RW_CACHE_LINE - 1 +
           (by_phase ? RW_CACHE_LINE / size * row_stride : look_close_across(tiling, row_stride));
}

/* Short lines have many results. The next panel's arrive while it is folded. */
static int64_t look_ahead_in_results(const rw_tiling *tiling, int64_t size)
{
    if (rw_cache_filling.leaves_runs)
        return 0;
    return tiling->windows ? RW_NEARBY
                           : size * (tiling->strip ? tiling->strip : tiling->results_per_panel);
}

/* Later passes find it in cache, and prefetch the same place in the next panel or strip. */
static rw_look_ahead choose_look_ahead(const rw_tiling *tiling, const rw_layout *layout, int t)
{
    const rw_strides *strides = &layout->tensors[t];
    const int64_t size = layout->sizes[t];
    if (tiling->packed & RW_BIT(t))
        return (rw_look_ahead){0, 0};
    if (tiling->reduced & RW_BIT(t))
        return (rw_look_ahead){look_ahead_in_results(tiling, size), 0};
    if (tiling->windows)
        return (rw_look_ahead){IN_FLIGHT, 0};
    const run own = find_run(tiling, size, strides);
    if (!strides->by_loop[0] || is_left_to_hardware(tiling, size, own))
        return (rw_look_ahead){0, 0};
    if (t >= tiling->request->op->input_count) {
        const int64_t ahead = tiling->form == RW_FORM_ACROSS && tiling->request->op->scans
                                  ? look_ahead_of_scan(tiling, strides->by_loop[1] * size, size)
                                  : look_ahead_of_stores(tiling, t, size, own);
        return (rw_look_ahead){ahead, ahead};
    }
    /* In a pipeline that is the next line, unless the lines are one run. */
    if (tiling->pipeline)
        return (rw_look_ahead){
            own.length > rw_row_length(tiling) * size ? 2 * RW_NEARBY : own.pitch, 0};
    if (stays_close(tiling, size))
        return look_close(tiling, strides->by_loop[1] * size, own);
    /* A map pass prefetches only if it streams, so the first pass along a strip does too. */
    if (tiling->strip)
        return (rw_look_ahead){tiling->form == RW_FORM_ALONG ? 2 * RW_NEARBY : 0,
                               tiling->strip * strides->by_cut[tiling->strip_cut] * size};
    const int64_t first = look_ahead_in_panel(tiling, layout, t, size);
    for (int c = 0; c < tiling->rank && !tiling->chunks && !tiling->abreast; c++)
        if (!tiling->cuts[c].axis->reduced && tiling->cuts[c].pieces > 1)
            return (rw_look_ahead){tiling->fetched ? 0 : first,
                                   tiling->cuts[c].extent * strides->by_cut[c] * size};
    return (rw_look_ahead){first, first};
}

/* The inputs that are read in long runs, if together they come from main memory. A map primes only
 * in the tiles that stream. */
static uint32_t choose_primed(const rw_tiling *tiling, const rw_layout *layout)
{
    enum { LONG_RUN = 4 * RW_PAGE };
    const rw_request *request = tiling->request;
    if (!rw_cache_filling.primes || !rw_movers_for(tiling->isa)->primes || tiling->abreast ||
        (tiling->form == RW_FORM_MAP && !tiling->stream))
        return 0;
    uint32_t primed = 0;
    double bytes = 0;
    RW_EACH_BIT(t, tiling->full & input_tensors(request) & ~tiling->packed) {
        const int64_t size = layout->sizes[t], count = request->footprints[t].count;
        if (count >= rw_near_bytes() / size &&
            (tiling->windows || find_run(tiling, size, &layout->tensors[t]).length >= LONG_RUN)) {
            primed |= RW_BIT(t);
            bytes += (double)count * (double)size;
        }
    }
    return bytes >= (double)rw_kept_bytes() ? primed : 0;
}

/* The rows of a transposed tile are too short to prefetch along. */
static bool has_split_loads(const rw_tiling *tiling, const rw_layout *layout)
{
    const rw_request *request = tiling->request;
    const int result = request->op->input_count;
    if (tiling->form != RW_FORM_MAP || tiling->fine_cuts)
        return false;
    bool splits = false;
    RW_EACH_BIT(t, tiling->full & input_tensors(request) & ~tiling->packed)
        splits |= layout->tensors[t].by_loop[0] &&
                  rw_should_fetch(request->tensors[t]->data, request->footprints[t].count,
                                  layout->sizes[t], request->tensors[result]->data,
                                  layout->sizes[result]);
    return splits;
}

/* Whether the lines on their way through a pipeline do. Its later passes would wait for the second
 * cache behind the streaming stores. */
static bool overflows_first_cache(const rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    const uint32_t inputs = tiling->full & input_tensors(request);
    const uint32_t passing = unstretched_along(tiling->cuts[tiling->lane_cuts + 1].axis, inputs);
    const int64_t bytes = element_bytes(request, passing) * count_passes(tiling->program) +
                          element_bytes(request, inputs & ~passing);
    return bytes * request->count >= rw_cache_bytes.first / 2;
}

void rw_choose_prefetches(const rw_tiling *tiling, rw_layout *layout)
{
    layout->fetches[false] = has_split_loads(tiling, layout);
    layout->fetches[true] = !tiling->pipeline || overflows_first_cache(tiling);
    layout->primed = choose_primed(tiling, layout);
    for (int t = 0; t < tiling->request->tensor_count; t++)
        layout->ahead[t] = choose_look_ahead(tiling, layout, t);
}
