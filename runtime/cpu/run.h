/* Running a plan on the CPU. */
#ifndef RW_CPU_RUN_H
#define RW_CPU_RUN_H

#include "plan.h"

/* Fails only for want of scratch or of the other processes, and then before any store. */
rw_status rw_run_on_cpu(rw_context *ctx, const rw_request *request, const rw_plan *plan);

#endif
