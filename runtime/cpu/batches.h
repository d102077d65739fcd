/* With few panels, the workers share each pass over a batch of them, a chunk of leaves at a time.
 */
#ifndef RW_CPU_BATCHES_H
#define RW_CPU_BATCHES_H

#include "context.h"
#include "worker.h"

void rw_run_batches(rw_context *ctx, const rw_job *job);

#endif
