#include "worker.h"

#include "caches.h"
#include "dtype.h"
#include "shards/shard.h"

static char *place_copy(const rw_worker *worker, int t)
{
    const rw_job *job = worker->job;
    const rw_request *request = job->tiling.request;
    char *room = worker->scratch + job->layout.offsets[t];
    if (!(job->tiling.phased & RW_BIT(t)))
        return room;
    const int result = __builtin_ctz(full_results(&job->tiling));
    return rw_place_row(room, job->layout.sizes[t], request->tensors[result]->data,
                        job->layout.sizes[result]);
}

void rw_start_worker(rw_worker *worker, const rw_job *job, int number, int host)
{
    const rw_tiling *tiling = &job->tiling;
    const rw_layout *layout = &job->layout;
    const rw_request *request = tiling->request;
    worker->job = job;
    worker->scratch = job->scratch + (size_t)number * layout->worker_bytes;
    worker->host = host;
    worker->panel_scratch = job->scratch + (size_t)host * layout->worker_bytes;
    worker->short_cuts = worker->boxed = 0;
    for (int c = 0; c < tiling->rank; c++) {
        worker->starts[c] = 0;
        worker->extents[c] = tiling->cuts[c].extent;
    }
    for (int t = 0; t < request->tensor_count; t++) {
        worker->packed[t].from = NULL;
        worker->packed[t].copy = tiling->packed & RW_BIT(t) ? place_copy(worker, t) : NULL;
        /* A full tensor with no elements may have null data, which kernels must not offset. */
        worker->ports[t] = (rw_port){worker, layout->tensors[t].by_loop,
                                     layout->ahead[t].first_pass, layout->primed >> t & 1};
    }
    for (int b = 0, port = request->tensor_count; b < tiling->program->buffer_count; b++, port++) {
        bool full = tiling->program->buffers[b].kind == RW_BUFFER_FULL;
        worker->ports[port] =
            (rw_port){worker->panel_scratch + layout->offsets[port],
                      full ? layout->full.by_loop : layout->reduced.by_loop, 0, false};
    }

    rw_tile *tile = &worker->tile;
    for (int loop = 0; loop < layout->loops; loop++)
        tile->sizes[loop] = 1;
    tile->params = request->params;
    tile->count = rw_whole_count(request);
    tile->index_strides[0] = tiling->cuts[0].axis->index_stride;
    tile->index_strides[1] =
        tiling->form == RW_FORM_MAP ? 0 : tiling->cuts[tiling->lane_cuts].axis->index_stride;
    tile->resume = tile->prefixed = tile->totals_only = false;
    tile->spilling_loops = tiling->spilling_loops;
    tile->trail = tiling->trail;
    tile->abreast = tiling->abreast;
    tile->row_length = tiling->cuts[0].axis->size;
}

/* Moves to the numbered piece of the reduced, or of the other, axes. */
static void move_to(rw_worker *worker, bool reduced, int64_t piece)
{
    const rw_tiling *tiling = &worker->job->tiling;
    for (int i = 0; i < tiling->rank; i++) {
        const int c = tiling->outer_first && !reduced ? tiling->rank - 1 - i : i;
        const rw_cut *cut = &tiling->cuts[c];
        if (cut->pieces == 1 || cut->axis->reduced != reduced)
            continue;
        worker->starts[c] = piece % cut->pieces * cut->extent;
        piece /= cut->pieces;
        worker->extents[c] = rw_least(cut->extent, cut->axis->size - worker->starts[c]);
        worker->short_cuts &= ~RW_BIT(c);
        worker->short_cuts |= worker->extents[c] < cut->extent ? RW_BIT(c) : 0;
    }
}

static void choose_streaming(rw_worker *worker, int64_t tile)
{
    const rw_tiling *tiling = &worker->job->tiling;
    worker->tile.stream =
        tiling->stream && (worker->panel + tile) % RW_TILE_CYCLE >= tiling->cached_tiles;
    worker->tile.fetches = worker->job->layout.fetches[worker->tile.stream];
}

void rw_enter_panel(rw_worker *worker, int64_t panel)
{
    const rw_tiling *tiling = &worker->job->tiling;
    worker->panel = panel;
    choose_streaming(worker, 0);
    move_to(worker, false, panel);
    worker->results = 1;
    for (int c = 0; c < tiling->rank; c++)
        worker->results += (worker->extents[c] - 1) * worker->job->layout.reduced.by_cut[c];
}

/* ---- Tensors ---- */

static char *tile_in_tensor(const rw_worker *worker, int t)
{
    const rw_tiling *tiling = &worker->job->tiling;
    const rw_tensor *tensor = tiling->request->tensors[t];
    int64_t offset = 0;
    for (int c = 0; c < tiling->rank; c++)
        offset += worker->starts[c] * tiling->cuts[c].axis->strides[t];
    return (char *)tensor->data + offset * rw_dtype_table[tensor->dtype].size;
}

static void find_box(const rw_worker *worker, int t, bool input, rw_box *box)
{
    const rw_job *job = worker->job;
    const rw_request *request = job->tiling.request;
    const int64_t near = job->tiling.workers * rw_cache_bytes.second;
    box->far = input && request->footprints[t].count >
                            near / rw_dtype_table[request->tensors[t]->dtype].size;
    box->rank = 0;
    for (int c = 0; c < job->tiling.rank; c++) {
        int64_t packed = job->layout.tensors[t].by_cut[c];
        int64_t given = job->tiling.cuts[c].axis->strides[t];
        /* One copy of a result stands for them all. */
        if (packed != 0 && (input || given != 0))
            box->sides[box->rank++] =
                (rw_side){worker->extents[c], input ? packed : given, input ? given : packed};
    }
    rw_arrange_box(box);
}

/* Copies the current tile of a packed tensor: into scratch if it is an input, else out of it. */
static void transfer(rw_worker *worker, int t, char *in_tensor)
{
    const rw_job *job = worker->job;
    const rw_request *request = job->tiling.request;
    char *in_scratch = worker->packed[t].copy;
    const bool input = t < request->op->input_count;
    rw_box short_box, *box = worker->short_cuts ? &short_box : &worker->boxes[t];
    if (worker->short_cuts || !(worker->boxed & RW_BIT(t)))
        find_box(worker, t, input, box);
    worker->boxed |= worker->short_cuts ? 0 : RW_BIT(t);
    rw_dtype wanted = request->variant->dtypes[t], given = request->tensors[t]->dtype;
    if (wanted != given)
        rw_convert_box(job->movers, box, in_scratch, wanted, in_tensor, given,
                       worker->scratch + job->layout.staging);
    else
        rw_move_box(job->movers, box, input ? in_scratch : in_tensor,
                    input ? in_tensor : in_scratch, rw_dtype_table[given].size);
}

static void open_tensors(rw_worker *worker, uint32_t tensors)
{
    const rw_job *job = worker->job;
    RW_EACH_BIT(t, tensors) {
        char *data = tile_in_tensor(worker, (int)t);
        if (!(job->tiling.packed & RW_BIT(t))) {
            worker->ports[t].data = data;
            continue;
        }
        worker->ports[t].data = worker->packed[t].copy;
        /* A stretched input, or one that an earlier stage read, is often there already. */
        bool held = worker->packed[t].from == data &&
                    (worker->packed[t].short_cuts & ~worker->short_cuts) == 0;
        if ((int)t < job->tiling.request->op->input_count && !held) {
            transfer(worker, (int)t, data);
            worker->packed[t].from = data;
            worker->packed[t].short_cuts = worker->short_cuts;
        }
    }
}

static void close_tensors(rw_worker *worker, uint32_t tensors)
{
    const rw_tiling *tiling = &worker->job->tiling;
    RW_EACH_BIT(t, tensors & tiling->packed)
        if ((int)t >= tiling->request->op->input_count)
            transfer(worker, (int)t, tile_in_tensor(worker, (int)t));
}

/* ---- Kernels ---- */

/* The odometer over the loops that the kernel does not unroll. */
static void run_loops(const rw_worker *worker, rw_kernel *kernel, int loops, const rw_port *ports)
{
    const rw_tiling *tiling = &worker->job->tiling;
    if (loops == tiling->program->loops) {
        kernel(&worker->tile, ports);
        return;
    }
    int loop = loops - 1,
        port_count = tiling->request->tensor_count + tiling->program->buffer_count;
    rw_port moved[port_count];
    for (int64_t i = 0; i < worker->tile.sizes[loop]; i++) {
        for (int p = 0; p < port_count; p++) {
            moved[p] = ports[p];
            moved[p].data =
                (char *)ports[p].data + i * ports[p].strides[loop] * worker->job->layout.sizes[p];
        }
        run_loops(worker, kernel, loop, moved);
    }
}

static void aim_prefetches(rw_worker *worker, const rw_stage *stage)
{
    const rw_job *job = worker->job;
    RW_EACH_BIT(t, stage->tensors & job->tiling.full) {
        const rw_look_ahead *ahead = &job->layout.ahead[t];
        rw_port *port = &worker->ports[t];
        port->ahead =
            stage == job->tiling.program->stages ? ahead->first_pass : ahead->later_passes;
        port->primes = port->ahead && job->layout.primed >> t & 1;
    }
}

/* Tells the kernels the current tile's sizes and place. */
static void describe_tile(rw_worker *worker)
{
    const rw_job *job = worker->job;
    const rw_tiling *tiling = &job->tiling;
    const rw_shard *shard = tiling->request->shard;
    int64_t lanes = 1, index = shard ? shard->first_index : 0, in_panel = 0;
    for (int c = 0; c < tiling->rank; c++) {
        const rw_cut *cut = &tiling->cuts[c];
        if (cut->loop == 0)
            lanes *= worker->extents[c];
        else
            worker->tile.sizes[cut->loop] = worker->extents[c];
        if (cut->axis->reduced) {
            index += worker->starts[c] * cut->axis->index_stride;
            in_panel += worker->starts[c] * job->layout.full.by_cut[c];
        }
    }
    worker->tile.sizes[0] = lanes;
    worker->tile.index = index;
    worker->tile.row_before = worker->starts[0];
    for (int b = 0, port = tiling->request->tensor_count; b < tiling->program->buffer_count;
         b++, port++)
        if (tiling->program->buffers[b].kind == RW_BUFFER_FULL)
            worker->ports[port].data = worker->panel_scratch + job->layout.offsets[port] +
                                       in_panel * job->layout.sizes[port];
}

static void run_current_tile(rw_worker *worker, const rw_stage *stage, int kernel)
{
    const rw_job *job = worker->job;
    const rw_tiling *tiling = &job->tiling;
    describe_tile(worker);
    aim_prefetches(worker, stage);
    open_tensors(worker, stage->tensors & tiling->full);
    run_loops(worker, job->kernels[kernel], job->layout.loops, worker->ports);
    if (!worker->tile.totals_only)
        close_tensors(worker, stage->tensors & tiling->full);
}

/* They are one more wide row, in which only the first copies are live. */
static void run_leftover_rows(rw_worker *worker, const rw_stage *stage, int kernel)
{
    const rw_tiling *tiling = &worker->job->tiling;
    const int rows = tiling->lane_cuts, copies = rows - 1;
    const int64_t start = worker->starts[rows], extent = worker->extents[rows];
    if (start + extent < tiling->cuts[rows].axis->size)
        return;
    worker->starts[rows] += extent;
    worker->extents[rows] = 1;
    worker->extents[copies] = tiling->leftover_rows;
    worker->short_cuts |= RW_BIT(copies);
    worker->tile.resume = true;
    run_current_tile(worker, stage, kernel);
    worker->starts[rows] = start;
    worker->extents[rows] = extent;
    worker->extents[copies] = tiling->copies;
    worker->short_cuts &= ~RW_BIT(copies);
}

void rw_run_tile(rw_worker *worker, const rw_stage *stage, int kernel, int64_t tile)
{
    choose_streaming(worker, tile);
    move_to(worker, true, tile);
    run_current_tile(worker, stage, kernel);
    if (worker->job->tiling.leftover_rows)
        run_leftover_rows(worker, stage, kernel);
}

/* Each strip uses the start of every buffer. */
void rw_run_strips(rw_worker *worker)
{
    const rw_job *job = worker->job;
    const rw_tiling *tiling = &job->tiling;
    const int loop = tiling->cuts[tiling->strip_cut].loop;
    describe_tile(worker);
    open_tensors(worker, tiling->full | tiling->reduced);
    rw_tile *pass = &worker->tile, finish = *pass;
    for (int64_t left = worker->results; left > 0; left -= tiling->strip) {
        pass->sizes[loop] = finish.sizes[0] = rw_least(left, tiling->strip);
        for (const rw_stage *stage = tiling->program->stages; stage < job->end; stage++) {
            aim_prefetches(worker, stage);
            if (stage->kind == RW_STAGE_FINISH)
                job->kernels[stage->map](&finish, worker->ports);
            else
                job->kernels[loop ? stage->along : stage->across](pass, worker->ports);
        }
        for (int t = 0; t < tiling->request->tensor_count; t++) {
            rw_port *port = &worker->ports[t];
            port->data =
                (char *)port->data + finish.sizes[0] * port->strides[loop] * job->layout.sizes[t];
        }
    }
}

void rw_run_at_once(rw_worker *worker)
{
    const rw_job *job = worker->job;
    const rw_tiling *tiling = &job->tiling;
    describe_tile(worker);
    open_tensors(worker, tiling->full | tiling->reduced);
    const rw_program *program = tiling->program;
    const int kernel = tiling->pipeline ? program->pipeline.kernel : program->short_rows.kernel;
    run_loops(worker, job->kernels[kernel], job->layout.loops, worker->ports);
    close_tensors(worker, tiling->reduced);
}

void rw_aim_at_result(rw_worker *worker, const rw_stage *stage)
{
    const int t = worker->job->tiling.request->op->input_count;
    open_tensors(worker, RW_BIT(t));
    worker->ports[stage->first_state] = worker->ports[t];
}

void rw_run_on_results(rw_worker *worker, uint32_t tensors, int kernel)
{
    worker->tile.sizes[0] = worker->results;
    open_tensors(worker, tensors);
    worker->job->kernels[kernel](&worker->tile, worker->ports);
    close_tensors(worker, tensors);
}
