/* What the runtime asks of GPUs. runtime/cuda/ implements it for the CUDA library, and
 * no_device.c for the CPU library, where rw_check_device refuses every GPU. */
#ifndef RW_DEVICE_H
#define RW_DEVICE_H

#include "context.h"
#include "recipe/selection.h"

/* Whether the GPU that the tensor called `name` is on can be used. Nothing below is called for
 * one that has not passed. */
rw_status rw_check_device(const char *who, const char *name, rw_device device);
/* Whether the GPU can reach a tensor's data. */
rw_status rw_check_device_data(rw_context *ctx, const char *who, const char *name,
                               const rw_tensor *tensor);

/* Sets the tensor's data and owner. Without a context, the memory is for no stream in particular.
 */
rw_status rw_allocate_on_device(const rw_context *ctx, const char *who, const char *name,
                                rw_tensor *tensor, size_t bytes);
void rw_release_device_scratch(rw_context *ctx);

/* Queues the call on the context's stream. */
rw_status rw_run_on_device(rw_context *ctx, const rw_request *request, const rw_plan *plan);

rw_status rw_select_on_device(rw_context *ctx, const rw_selection *selection);
/* Reserves all the scratch of a recipe, for the context's stream: that of its kernels, and `bytes`
 * for its temporaries. */
rw_status rw_reserve_device_scratch(rw_context *ctx, const char *who, rw_device device,
                                    size_t bytes, char **temporaries);

/* Copies after the work on the context's stream, and waits for that. One tensor may be on the CPU.
 */
rw_status rw_move_bytes(const rw_context *ctx, const rw_tensor *to, const rw_tensor *from,
                        size_t bytes);
/* Waits for all of a GPU's streams. */
rw_status rw_wait_for_device(const char *who, rw_device device);

/* The kernels of rw_copy, or NULL. */
const rw_cuda_program *rw_device_copier(rw_dtype dtype);

#endif
