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
        if (job->tiling.windows || job->tiling.pipeline)
            rw_run_at_once(&worker);
        else if (job->tiling.direct)
            rw_fold_directly(&worker);
        else if (job->tiling.strip)
            rw_run_strips(&worker);
        else
            run_whole_panel(&worker);
    }
    rw_stop_worker(&worker);
}

/* Whether the first leaf decides the only panel of a fold, which this then finishes. So `any` of
 * elements that are often true wakes no thread. */
static bool decide_at_once(const rw_job *job)
{
    const rw_program *program = job->tiling.program;
    if (program->stages->verdict == RW_NO_VERDICT || program->stage_count != 2 ||
        program->stages[1].kind != RW_STAGE_FINISH || job->tiling.panels > 1 || job->combined)
        return false;
    rw_worker worker;
    rw_start_worker(&worker, job, 0, 0);
    rw_enter_panel(&worker, 0);
    rw_cascade stack = {.worker = &worker, .stage = program->stages};
    rw_fold_leaves(&stack, 0, 1);
    if (!rw_is_decided(&stack))
        return false;
    rw_end_fold(&worker, program->stages);
    rw_run_on_results(&worker, program->stages[1].tensors, program->stages[1].map);
    return true;
}

void rw_run_stages(rw_context *ctx, rw_job *job, const rw_stage *end)
{
    job->end = end;
    if (!job->tiling.chunks)
        rw_share_work(ctx, job->tiling.workers, job->tiling.panels, run_panels, job);
    else if (!decide_at_once(job))
        rw_run_batches(ctx, job);
}
