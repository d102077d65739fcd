/* Calling CUDA: on which GPU, and what to say when it fails. */
#ifndef RW_CUDA_DRIVER_H
#define RW_CUDA_DRIVER_H

#include "device.h"

#include <cuda_runtime_api.h>

/* Turns CUDA's failure into "WHO: cannot ACTION: CAUSE", and clears it. */
rw_status rw_cuda_status(cudaError_t error, const char *who, const char *action);

/* Makes a GPU the current one, until rw_leave_device gives the caller's back. */
rw_status rw_enter_device(const char *who, rw_device device, int *callers);
void rw_leave_device(rw_device device, int callers);

/* Whether the context's stream is being captured into a graph. */
bool rw_is_capturing(const rw_context *ctx);

#endif
