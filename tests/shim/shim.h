/* What the parts of the shim share. One thread may use it at a time. */
#ifndef SHIM_H
#define SHIM_H

#include <cuda_runtime_api.h>
#include <stdbool.h>

enum { SHIM_DEVICES = 2, SHIM_NO_DEVICE = -2, SHIM_SHARED_BYTES = 48 << 10 };

extern int shim_current_device;

/* Records an error for cudaGetLastError, and gives it. */
cudaError_t shim_fail(cudaError_t error);
/* For what a real GPU would punish with undefined behaviour. */
_Noreturn void shim_abort(const char *fault);

/* Fails, and spoils the capture, if one is under way that forbids allocating and waiting. */
cudaError_t shim_refuse_amid_capture(void);

/* Makes one device's memory, and the blocks that hold two addresses, the only device memory that
 * can be touched. */
void shim_expose_memory(int device, const void *first, const void *second);

typedef void shim_kernel(const void *argument);
void shim_run_grid(shim_kernel *kernel, const void *argument, dim3 grid, unsigned threads,
                   size_t shared_bytes);

#endif
