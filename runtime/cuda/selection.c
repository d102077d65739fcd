/* Launching look-ups and selection. */
#include "driver.h"
#include "dtype.h"
#include "select.h"
#include "trace.h"
#include "walks.h"

/* A warp is the largest team that needs no barrier. Only a few long lines get more. */
static int choose_team_shift(const rw_selection *selection)
{
    enum { WARP_SHIFT = 5, KEYS_PER_MEMBER = 8, BUSY_THREADS = 1 << 17 };
    if (selection->kind == RW_STEP_PICK)
        return 0;
    const int most = rw_bits_for(rw_divide_up(BUSY_THREADS, selection->request->domain_size));
    return (int)rw_least(rw_bits_for(selection->length / KEYS_PER_MEMBER),
                         rw_least(rw_most(most, WARP_SHIFT), RW_CUDA_BLOCK_SHIFT));
}

static rw_cuda_selection describe(const rw_selection *selection)
{
    const rw_request *request = selection->request;
    const rw_plan *plan = selection->plan;
    const rw_dtype dtype = request->tensors[0]->dtype;
    rw_cuda_selection call = {.rank = plan->rank,
                              .lines = request->domain_size,
                              .length = selection->length,
                              .stride = selection->stride * rw_dtype_table[dtype].size,
                              .wanted = selection->wanted,
                              .base = selection->base,
                              .team_shift = choose_team_shift(selection),
                              .size = rw_dtype_table[dtype].size,
                              .floats = RW_BIT(dtype) & RW_FLOAT_DTYPES,
                              .largest = selection->kind == RW_STEP_LARGEST,
                              .narrow_positions = request->tensors[1]->dtype == RW_I32,
                              .carries = request->tensor_count == RW_CUDA_SELECTION_OPERANDS};
    for (int t = 0; t < RW_CUDA_SELECTION_OPERANDS; t++) {
        const bool exists = t < request->tensor_count;
        call.data[t] = request->tensors[exists ? t : 0]->data;
        for (int i = 0; exists && i < plan->rank; i++)
            call.strides[t][i] =
                plan->axes[i]->strides[t] * rw_dtype_table[request->tensors[t]->dtype].size;
    }
    for (int i = 0; i < plan->rank; i++) {
        call.axes[i].size = (uint64_t)plan->axes[i]->size;
        rw_prepare_division(&call.axes[i], false);
    }
    return call;
}

rw_status rw_select_on_device(rw_context *ctx, const rw_selection *selection)
{
    const rw_request *request = selection->request;
    rw_cuda_selection call = describe(selection);
    if (ctx->trace)
        rw_trace_selection(selection, "CUDA teams of", 1 << call.team_shift);
    const int64_t blocks = rw_divide_up(call.lines, RW_CUDA_BLOCK >> call.team_shift);
    int callers;
    RW_TRY(rw_enter_device(request->op->name, request->device, &callers));
    const cudaError_t error =
        cudaLaunchKernel(rw_find_selection_kernel(selection->kind, call.size),
                         (dim3){(unsigned)rw_least(blocks, rw_cuda_limits.blocks), 1, 1},
                         (dim3){RW_CUDA_BLOCK, 1, 1}, (void *[]){&call},
                         RW_CUDA_SELECTION_SHARED_BYTES, ctx->stream);
    rw_leave_device(request->device, callers);
    return rw_cuda_status(error, request->op->name, "launch a kernel");
}
