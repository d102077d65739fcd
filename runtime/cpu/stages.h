/* Ordering a job's stages, and sharing them among threads. */
#ifndef RW_CPU_STAGES_H
#define RW_CPU_STAGES_H

#include "context.h"
#include "worker.h"

/* Runs those before `end`. */
void rw_run_stages(rw_context *ctx, rw_job *job, const rw_stage *end);

#endif
