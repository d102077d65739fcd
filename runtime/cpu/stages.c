#include "stages.h"

#include "batches.h"
#include "passes.h"
#include "threads.h"

static void run_whole_panel(rw_worker *worker)
{
    const rw_job *job = worker->job;
    for (const rw_stage *stage = job->tiling.program->stages; stage < job->end; stage++) {
        if (rw_is_combined(job, stage)) {
            rw_share_states(worker, stage, false);
            continue;
        }
        if (stage->kind == RW_STAGE_FINISH)
            rw_run_on_results(worker, stage->tensors, stage->map);
        else
            rw_run_pass(worker, stage, 0, job->tiling.leaves);
        if (stage->kind == RW_STAGE_FOLD)
            rw_end_fold(worker, stage);
    }
}

static void run_panels(const void *shared, int number, rw_queue *queue)
{
    const rw_job *job = shared;
    rw_worker worker;
    rw_start_worker(&worker, job, number, number);
    for (int64_t panel; rw_take_item(queue, number, &panel);) {
        rw_enter_panel(&worker, panel);
        if (job->tiling.windows)
            rw_run_windows(&worker);
        else if (job->tiling.direct)
            rw_fold_directly(&worker);
        else if (job->tiling.strip)
            rw_run_strips(&worker);
        else
            run_whole_panel(&worker);
    }
    rw_stop_worker(&worker);
}

void rw_run_stages(rw_context *ctx, rw_job *job, const rw_stage *end)
{
    job->end = end;
    if (job->tiling.chunks)
        rw_run_batches(ctx, job);
    else
        rw_share_work(ctx, job->tiling.workers, job->tiling.panels, run_panels, job);
}
