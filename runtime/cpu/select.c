#include "select.h"

#include "lines.h"
#include "threads.h"
#include "trace.h"

#include <string.h>

/* In elements read: enough to repay taking an item, and half of what repays a thread. */
enum { WORK_PER_ITEM = 8192 };

typedef struct job {
    const rw_selection *selection;
    const rw_movers *movers;
    int64_t lines, lines_per_item;
    char *scratch;
    size_t worker_bytes;
} job;

static run find_run(const rw_selection *selection, int64_t first, int64_t end)
{
    const rw_request *request = selection->request;
    const rw_plan *plan = selection->plan;
    run found = {.count = rw_least(end - first, plan->axes[0]->size - first % plan->axes[0]->size)};
    int64_t offsets[MOST_OPERANDS] = {0};
    for (int i = 0; i < plan->rank; first /= plan->axes[i++]->size)
        for (int t = 0; t < request->tensor_count; t++)
            offsets[t] += first % plan->axes[i]->size * plan->axes[i]->strides[t];
    for (int t = 0; t < request->tensor_count; t++) {
        const int size = rw_dtype_table[request->tensors[t]->dtype].size;
        found.data[t] = (char *)request->tensors[t]->data + offsets[t] * size;
        found.steps[t] = plan->axes[0]->strides[t] * size;
    }
    return found;
}

static inline __attribute__((always_inline)) void pick_sized(const rw_selection *selection,
                                                             run lines, size_t size)
{
    const bool narrow = selection->request->tensors[1]->dtype == RW_I32;
    const int64_t length = selection->length, stride = selection->stride * (int64_t)size;
    for (int64_t i = 0; i < lines.count; i++) {
        const int64_t position = clamped_position(line_of(&lines, 1, i), narrow, length);
        memcpy(line_of(&lines, 2, i), line_of(&lines, 0, i) + position * stride, size);
    }
}

static void pick(const rw_selection *selection, const run *lines)
{
    switch (key_size(selection)) {
    case 1: pick_sized(selection, *lines, 1); break;
    case 2: pick_sized(selection, *lines, 2); break;
    case 4: pick_sized(selection, *lines, 4); break;
    default: pick_sized(selection, *lines, 8); break;
    }
}

static void select_lines(const job *shared, const run *lines, void *scratch)
{
    const rw_selection *selection = shared->selection;
    const rw_request *request = selection->request;
    const rw_contest contest = {request->tensors[0]->dtype,
                                selection->length,
                                selection->kind == RW_STEP_LARGEST,
                                selection->wanted,
                                selection->base,
                                shared->movers,
                                scratch};
    for (int64_t i = 0; i < lines->count; i++) {
        const rw_line line = {line_of(lines, 0, i), contest.length, contest.dtype};
        if (selection->kind == RW_STEP_NTH)
            shared->movers->find_nth(line,
                                     clamped_position(line_of(lines, 1, i), false, line.length),
                                     scratch, line_of(lines, 2, i));
        else
            rw_find_best(&contest, line.keys, best_of(lines, 1, i),
                         best_of(lines, request->op->input_count, i));
    }
}

static void take_items(const void *argument, int worker, rw_queue *queue)
{
    const job *shared = argument;
    for (int64_t item; rw_take_item(queue, worker, &item);) {
        int64_t first = item * shared->lines_per_item;
        const int64_t end = rw_least(first + shared->lines_per_item, shared->lines);
        while (first < end) {
            const run lines = find_run(shared->selection, first, end);
            if (shared->selection->kind == RW_STEP_PICK)
                pick(shared->selection, &lines);
            else if (rw_suits_leagues(shared->selection, lines.count))
                rw_play_leagues(shared->selection, shared->movers, &lines);
            else
                select_lines(shared, &lines,
                             shared->scratch + (size_t)worker * shared->worker_bytes);
            first += lines.count;
        }
    }
}

rw_status rw_select_on_cpu(rw_context *ctx, const rw_selection *selection)
{
    const rw_request *request = selection->request;
    const bool picks = selection->kind == RW_STEP_PICK;
    const int64_t bytes = picks ? 0
                          : selection->kind == RW_STEP_NTH
                              ? selection->length * key_size(selection) + RW_CACHE_LINE
                              : rw_contest_bytes(selection->wanted);
    job shared = {selection, rw_movers_for(ctx->isa), request->domain_size,
                  rw_divide_up(WORK_PER_ITEM, picks ? 1 : selection->length),
                  .worker_bytes = (size_t)rw_round_up(bytes, RW_CACHE_LINE)};
    const int64_t items = rw_divide_up(shared.lines, shared.lines_per_item);
    const int workers = (int)rw_least(rw_least(rw_context_threads(ctx), RW_MAX_WORKERS),
                                      shared.lines_per_item > 1 ? rw_divide_up(items, 2) : items);
    shared.worker_bytes += workers > 1 && bytes ? RW_WORKER_GAP : 0;
    RW_TRY(rw_reserve_scratch(ctx, request->op->name, RW_FOR_KERNELS,
                              (size_t)workers * shared.worker_bytes, &shared.scratch));
    if (ctx->rehearsing)
        return RW_OK;
    if (ctx->trace)
        rw_trace_selection(selection, "threads", workers);
    rw_share_work(ctx, workers, items, take_items, &shared);
    return RW_OK;
}
