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

/* Returns the elements of a whole panel, of a strip, or of a pipeline's one line. Streaming across
 * results takes strips only if they are aligned. It has room for either, since a recipe rehearses
 * only some of its blocks. */
static int64_t arrange_buffers(const rw_tiling *tiling, rw_layout *layout)
{
    int64_t results = 1, elements = 1;
    for (int c = 0; c < tiling->rank; c++) {
        const rw_cut *cut = &tiling->cuts[c];
        const int64_t extent =
            tiling->strip && c == tiling->strip_cut ? tiling->strip : cut->extent;
        layout->reduced.by_cut[c] = cut->axis->reduced ? 0 : results;
        const bool reused = tiling->pipeline && !cut->axis->reduced;
        layout->full.by_cut[c] = reused ? 0 : elements;
        results *= cut->axis->reduced ? 1 : extent;
        elements *= cut->axis->reduced ? cut->axis->size : reused ? 1 : extent;
    }
    derive_loop_strides(tiling, layout->loops, &layout->reduced);
    derive_loop_strides(tiling, layout->loops, &layout->full);
    const bool either = tiling->strip && tiling->stream && tiling->form == RW_FORM_ACROSS;
    return either ? elements / tiling->strip * tiling->results_per_panel : elements;
}

static size_t take(rw_layout *layout, int64_t bytes)
{
    size_t offset = layout->worker_bytes;
    layout->worker_bytes += (size_t)rw_round_up(bytes, RW_CACHE_LINE);
    return offset;
}

static void place_tensors(const rw_tiling *tiling, rw_layout *layout)
{
    const rw_request *request = tiling->request;
    int64_t staging_bytes = 0;
    for (int t = 0; t < request->tensor_count; t++) {
        rw_strides *strides = &layout->tensors[t];
        layout->sizes[t] = rw_dtype_table[request->variant->dtypes[t]].size;
        if (tiling->packed & RW_BIT(t)) {
            rw_dtype given = request->tensors[t]->dtype, wanted = request->variant->dtypes[t];
            int64_t elements = arrange_packed(tiling, t, strides);
            const int slack = tiling->phased & RW_BIT(t) ? RW_ROW_SLACK : 0;
            layout->offsets[t] = take(layout, elements * layout->sizes[t] + slack);
            if (given != wanted)
                staging_bytes = rw_most(staging_bytes, elements * rw_dtype_table[given].size);
        } else {
            for (int c = 0; c < tiling->rank; c++)
                strides->by_cut[c] = tiling->cuts[c].axis->strides[t];
        }
        derive_loop_strides(tiling, layout->loops, strides);
    }
    layout->staging = take(layout, staging_bytes);
}

static void place_buffers(const rw_tiling *tiling, rw_layout *layout)
{
    /* Merging n leaves pairwise never holds more states than n has binary digits. */
    layout->levels = 64 - __builtin_clzll((uint64_t)tiling->leaves);
    /* Copies merge in a second level. */
    layout->levels += layout->levels == 1 && rw_has_copies(tiling);
    const int64_t stacks = tiling->request->op->scans && tiling->leaves > 1 ? 2 : 1;
    layout->slot = tiling->windows ? 0 : rw_round_up(tiling->results_per_panel, 16);
    const int64_t elements[] = {[RW_BUFFER_STATE] = stacks * layout->levels * layout->slot,
                                [RW_BUFFER_REDUCED] = layout->slot,
                                [RW_BUFFER_FULL] = arrange_buffers(tiling, layout)};
    for (int b = 0; b < tiling->program->buffer_count; b++) {
        const rw_buffer *buffer = &tiling->program->buffers[b];
        const int port = tiling->request->tensor_count + b;
        layout->sizes[port] = rw_dtype_table[buffer->dtype].size;
        layout->offsets[port] = take(layout, elements[buffer->kind] * layout->sizes[port]);
    }
}

/* Of one result, in the stage that has the most. */
static int64_t count_state_bytes(const rw_tiling *tiling, const rw_layout *layout)
{
    const rw_program *program = tiling->program;
    int64_t most = 0;
    for (const rw_stage *stage = program->stages; stage < program->stages + program->stage_count;
         stage++) {
        int64_t bytes = 0;
        for (int s = 0; s < stage->state_count; s++)
            bytes += layout->sizes[stage->first_state + s];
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
    rw_choose_prefetches(tiling, layout);
    if (tiling->workers > 1 && layout->worker_bytes)
        layout->worker_bytes += RW_WORKER_GAP;
    layout->chunk_bytes =
        tiling->chunks ? (size_t)(layout->slot * count_state_bytes(tiling, layout)) : 0;
    layout->bytes = (size_t)tiling->workers * layout->worker_bytes +
                    (size_t)(tiling->batch * tiling->chunks) * layout->chunk_bytes;
}
