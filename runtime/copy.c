/* rw_copy is an op like any other, so it is validated, tiled and threaded like one. Its input is
 * converted on load, which leaves the kernel only bytes to move. */
#include "copy.h"

#include "device.h"
#include "dtype.h"
#include "transfer.h"

RW_EACH_ISA(RW_DECLARE_KERNELS, rw_copy_kernels)

static const rw_kernels kernels = {1, {RW_EACH_ISA(RW_LIST_KERNELS, rw_copy_kernels)}};
static const rw_input_info input = {.name = "from", .casts = RW_CASTS_ANY};
static const rw_result_info result = {.name = "to"};
static const rw_stage stage = {.kind = RW_STAGE_MAP, .tensors = RW_BIT(0) | RW_BIT(1)};

static bool has_dtype(const rw_tensor *tensor)
{
    return tensor && rw_is_dtype(tensor->dtype);
}

void rw_make_copier(rw_copier *made, rw_dtype dtype)
{
    made->dtypes[0] = made->dtypes[1] = dtype;
    made->param.i64 = dtype;
    made->program = (rw_program){.max_count = 1,
                                 .loops = 2,
                                 .cost = 3 * rw_dtype_table[dtype].size,
                                 .stage_count = 1,
                                 .stages = &stage};
    made->variant = (rw_variant){.dtypes = made->dtypes,
                                 .max_rank = RW_MAX_RANK,
                                 .programs = &made->program,
                                 .cuda = rw_device_copier(dtype)};
    made->op = (rw_op){.name = "rw_copy",
                       .input_count = 1,
                       .result_count = 1,
                       .variant_count = 1,
                       .inputs = &input,
                       .results = &result,
                       .variants = &made->variant,
                       .kernels = &kernels};
}

rw_status rw_copy(rw_context *ctx, rw_tensor *to, const rw_tensor *from)
{
    /* When neither tensor has a dtype, any will do: validation refuses the call. */
    rw_copier copier;
    rw_make_copier(&copier, has_dtype(to) ? to->dtype : has_dtype(from) ? from->dtype : RW_F64);
    if (to && from && !rw_is_new(to) && to->device != from->device &&
        (from->device != RW_CPU || from->rank != 0))
        return rw_transfer(ctx, &copier.op, to, from);
    return rw_call_op(ctx, &copier.op, &to, &from, &copier.param, NULL);
}
