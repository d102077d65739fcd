#include "layout.h"

#include "caches.h"
#include "dtype.h"
#include "memory.h"
#include "threads.h"

static int count_loops(const rw_tiling *tiling)
{
    int loops = tiling->program->loops;
    for (const rw_cut *cut = tiling->cuts; cut < tiling->cuts + tiling->rank; cut++)
        if (cut->extent > 1 && cut->loop >= loops)
            loops = cut->loop + 1;
    return loops;
}

static void derive_loop_strides(const rw_tiling *tiling, int loops, rw_strides *strides)
{
    strides->by_loop[0] = strides->by_cut[0];
    for (int loop = 1, c = tiling->lane_cuts; loop < loops; loop++, c++)
        strides->by_loop[loop] = c < tiling->rank ? strides->by_cut[c] : 0;
}

/* Returns the elements that the packed copy takes. */
static int64_t arrange_packed(const rw_tiling *tiling, int t, rw_strides *strides)
{
    /* Rows a multiple of this apart would crowd into a few cache sets. */
    enum { CROWDED = 128, PADDING = 16 };
    const bool gathered = (uint64_t)tiling->cuts[0].axis->strides[t] > 1;
    int64_t elements = 1;
    for (int c = 0; c < tiling->rank; c++) {
        if (c == tiling->lane_cuts && (tiling->full & RW_BIT(t))) {
            /* A transpose's stores then split no cache lines. */
            elements = gathered && elements > PADDING ? rw_round_up(elements, PADDING) : elements;
            elements += elements % CROWDED == 0 ? PADDING : 0;
        }
        bool extends = rw_packs_along(tiling, t, &tiling->cuts[c]);
        strides->by_cut[c] = extends ? elements : 0;
        elements *= extends ? tiling->cuts[c].extent : 1;
    }
    return elements;
}

/* Returns the elements of a whole panel, or of a strip. */
static int64_t arrange_buffers(const rw_tiling *tiling, rw_layout *layout)
{
    int64_t results = 1, elements = 1;
    for (int c = 0; c < tiling->rank; c++) {
        const rw_cut *cut = &tiling->cuts[c];
        const int64_t extent =
            tiling->strip && c == tiling->strip_cut ? tiling->strip : cut->extent;
        layout->reduced.by_cut[c] = cut->axis->reduced ? 0 : results;
        layout->full.by_cut[c] = elements;
        results *= cut->axis->reduced ? 1 : extent;
        elements *= cut->axis->reduced ? cut->axis->size : extent;
    }
    derive_loop_strides(tiling, layout->loops, &layout->reduced);
    derive_loop_strides(tiling, layout->loops, &layout->full);
    return elements;
}

static size_t take(rw_layout *layout, int64_t bytes)
{
    size_t offset = layout->worker_bytes;
    layout->worker_bytes += (size_t)rw_round_up(bytes, RW_CACHE_LINE);
    return offset;
}

/* Enough bytes in flight to cover the latency of memory. */
enum { IN_FLIGHT = 12 << 10, PAGE = 4096 };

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

/* Whether a tile reads long runs of a tensor, and steadily. The hardware goes ahead only while a
 * kernel reads on, so a costly one still needs prefetches. */
static bool is_left_to_hardware(const rw_tiling *tiling, int64_t size, run own)
{
    enum { MOST_COST_PER_BYTE = 12 };
    return rw_cache_filling.leaves_runs && !tiling->abreast &&
           tiling->program->cost <= MOST_COST_PER_BYTE * size && own.length >= IN_FLIGHT;
}

/* Stores that miss wait for each other. But what follows a run may be another thread's, so only a
 * long run that is not in the second cache is prefetched along itself. */
static int64_t look_ahead_of_stores(const rw_tiling *tiling, int t, int64_t size, run own)
{
    if (own.length <= PAGE)
        return rw_divide_up(RW_NEARBY, rw_most(own.length, 1)) * own.pitch;
    const int64_t near = tiling->workers * rw_cache_bytes.second / 2;
    return tiling->request->footprints[t].count < near / size ? 0 : RW_NEARBY;
}

/* The first pass over a panel finds it in memory, and prefetches what it reads next. */
static int64_t look_ahead_in_panel(const rw_tiling *tiling, int64_t size, int64_t row_stride)
{
    enum { NARROW_ROWS = 32, ROWS_IN_A_SET = 4 };
    const int64_t rows =
        tiling->lane_cuts < tiling->rank ? tiling->cuts[tiling->lane_cuts].extent : 1;
    const int64_t row_bytes = rw_most(rw_row_length(tiling) * size, 1);
    if (tiling->abreast)
        return tiling->form == RW_FORM_ACROSS ? rw_cache_filling.ahead_abreast : 0;
    if (rows <= 1)
        return IN_FLIGHT;
    if (tiling->form == RW_FORM_ACROSS && rows < NARROW_ROWS && row_stride == rw_row_length(tiling))
        return rows * row_bytes; /* the tile is one run, and the next follows it */
    if (tiling->form == RW_FORM_ACROSS)
        return rows < NARROW_ROWS ? IN_FLIGHT / rows : NARROW_ROWS * row_stride * size;
    if (row_bytes >= IN_FLIGHT)
        return IN_FLIGHT;
    /* Rows that lie pages apart may all fall in the same few sets of the cache. */
    const int64_t most = rw_magnitude(row_stride) * size >= PAGE ? ROWS_IN_A_SET : IN_FLIGHT;
    return rw_least(most, rw_divide_up(IN_FLIGHT, row_bytes)) * row_stride * size;
}

/* Later passes find it in cache, and prefetch the same place in the next panel or strip. */
static rw_look_ahead look_ahead(const rw_tiling *tiling, int t, const rw_strides *strides)
{
    const int64_t size = rw_dtype_table[tiling->request->variant->dtypes[t]].size;
    const run own = find_run(tiling, size, strides);
    if ((tiling->packed & RW_BIT(t)) || !strides->by_loop[0] ||
        is_left_to_hardware(tiling, size, own))
        return (rw_look_ahead){0, 0};
    if (t >= tiling->request->op->input_count) {
        const int64_t ahead = look_ahead_of_stores(tiling, t, size, own);
        return (rw_look_ahead){ahead, ahead};
    }
    if (tiling->strip)
        return (rw_look_ahead){0, tiling->strip * strides->by_cut[tiling->strip_cut] * size};
    const int64_t first = look_ahead_in_panel(tiling, size, strides->by_loop[1]);
    for (int c = 0; c < tiling->rank && !tiling->chunks && !tiling->abreast; c++)
        if (!tiling->cuts[c].axis->reduced && tiling->cuts[c].pieces > 1)
            return (rw_look_ahead){tiling->fetched ? 0 : first,
                                   tiling->cuts[c].extent * strides->by_cut[c] * size};
    return (rw_look_ahead){first, first};
}

static void place_tensors(const rw_tiling *tiling, rw_layout *layout)
{
    const rw_request *request = tiling->request;
    int64_t staging_bytes = 0;
    for (int t = 0; t < request->tensor_count; t++) {
        rw_strides *strides = &layout->tensors[t];
        if (tiling->packed & RW_BIT(t)) {
            rw_dtype given = request->tensors[t]->dtype, wanted = request->variant->dtypes[t];
            int64_t elements = arrange_packed(tiling, t, strides);
            layout->offsets[t] = take(layout, elements * rw_dtype_table[wanted].size);
            if (given != wanted)
                staging_bytes = rw_most(staging_bytes, elements * rw_dtype_table[given].size);
        } else {
            for (int c = 0; c < tiling->rank; c++)
                strides->by_cut[c] = tiling->cuts[c].axis->strides[t];
        }
        derive_loop_strides(tiling, layout->loops, strides);
        layout->ahead[t] = look_ahead(tiling, t, strides);
    }
    layout->staging = take(layout, staging_bytes);
}

static void place_buffers(const rw_tiling *tiling, rw_layout *layout)
{
    /* Merging n leaves pairwise never holds more states than n has binary digits. A scan also holds
     * the merger of them all. */
    int64_t levels = 64 - __builtin_clzll((uint64_t)tiling->leaves) + tiling->request->op->scans;
    layout->slot = rw_round_up(tiling->results_per_panel, 16);
    const int64_t elements[] = {[RW_BUFFER_STATE] = levels * layout->slot,
                                [RW_BUFFER_REDUCED] = layout->slot,
                                [RW_BUFFER_FULL] = arrange_buffers(tiling, layout)};
    for (int b = 0; b < tiling->program->buffer_count; b++) {
        const rw_buffer *buffer = &tiling->program->buffers[b];
        int64_t size = rw_dtype_table[buffer->dtype].size;
        layout->offsets[tiling->request->tensor_count + b] =
            take(layout, elements[buffer->kind] * size);
    }
}

/* Of one result, in the stage that has the most. */
static int64_t count_state_bytes(const rw_tiling *tiling)
{
    const rw_program *program = tiling->program;
    int64_t most = 0;
    for (const rw_stage *stage = program->stages; stage < program->stages + program->stage_count;
         stage++) {
        int64_t bytes = 0;
        for (int s = 0, b = stage->first_state - tiling->request->tensor_count;
             s < stage->state_count; s++, b++)
            bytes += rw_dtype_table[program->buffers[b].dtype].size;
        most = rw_most(most, bytes);
    }
    return most;
}

void rw_make_layout(const rw_tiling *tiling, rw_layout *layout)
{
    layout->loops = count_loops(tiling);
    layout->worker_bytes = 0;
    place_tensors(tiling, layout);
    place_buffers(tiling, layout);
    if (tiling->workers > 1 && layout->worker_bytes)
        layout->worker_bytes += RW_WORKER_GAP;
    layout->chunk_bytes = tiling->chunks ? (size_t)(layout->slot * count_state_bytes(tiling)) : 0;
    layout->bytes = (size_t)tiling->workers * layout->worker_bytes +
                    (size_t)(tiling->batch * tiling->chunks) * layout->chunk_bytes;
}
