/* A pass takes leaves of a worker's current panel through one stage. */
#ifndef RW_CPU_PASSES_H
#define RW_CPU_PASSES_H

#include "cascade.h"

/* A fold leaves their total at level 0, with the ports aimed there. */
void rw_run_pass(rw_worker *worker, const rw_stage *stage, int64_t first, int64_t end);
/* Likewise for a stage with states, on a stack that may hold earlier leaves. A scan that writes its
 * results does not collapse it. */
void rw_fold_leaves(rw_cascade *stack, int64_t first, int64_t end);
/* All that a direct tiling does to a panel. */
void rw_fold_directly(rw_worker *worker);
/* Once a fold has the total of all leaves. */
void rw_end_fold(rw_worker *worker, const rw_stage *stage);
/* After its last pass. */
void rw_stop_worker(const rw_worker *worker);

/* Whether the processes have combined a fold's states, so that they need only be loaded. */
bool rw_is_combined(const rw_job *job, const rw_stage *stage);

#endif
