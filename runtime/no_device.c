/* The GPUs of the CPU library: none. */
#include "device.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

rw_status rw_check_device(const char *who, const char *name, rw_device device)
{
    return RW_FAIL(RW_ERR_DEVICE, who, "%s is on CUDA device %d; this library runs on the CPU only",
                   name, device - RW_CUDA(0));
}

// NOLINTBEGIN(misc-unused-parameters)

void rw_release_device_scratch(rw_context *ctx)
{
}

const rw_cuda_program *rw_device_copier(rw_dtype dtype)
{
    return NULL;
}

/* No call gets as far as the rest. */

rw_status rw_check_device_data(rw_context *ctx, const char *who, const char *name,
                               const rw_tensor *tensor)
{
    return RW_ERR_DEVICE;
}

rw_status rw_allocate_on_device(const rw_context *ctx, const char *who, const char *name,
                                rw_tensor *tensor, size_t bytes)
{
    return RW_ERR_DEVICE;
}

rw_status rw_run_on_device(rw_context *ctx, const rw_request *request, const rw_plan *plan)
{
    return RW_ERR_DEVICE;
}

rw_status rw_select_on_device(rw_context *ctx, const rw_selection *selection)
{
    return RW_ERR_DEVICE;
}

rw_status rw_reserve_device_scratch(rw_context *ctx, const char *who, rw_device device,
                                    size_t bytes, char **temporaries)
{
    return RW_ERR_DEVICE;
}

rw_status rw_move_bytes(const rw_context *ctx, const rw_tensor *to, const rw_tensor *from,
                        size_t bytes)
{
    return RW_ERR_DEVICE;
}

rw_status rw_wait_for_device(const char *who, rw_device device)
{
    return RW_ERR_DEVICE;
}

// NOLINTEND(misc-unused-parameters)
