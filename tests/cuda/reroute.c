/* The linker gives every op's call of rw_call_op to the function here. */
#include "reroute.h"

#include "mirror.h"

#include <rankwise/program.h>

static bool rerouting = true;

void stop_rerouting(void)
{
    rerouting = false;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's --wrap chooses the name
rw_status __wrap_rw_call_op(rw_context *ctx, const rw_op *op, rw_tensor *const *results,
                            const rw_tensor *const *inputs, const rw_scalar *params,
                            const rw_axes *axes)
{
    /* The runtime's own copies come here too, with tensors that are on the GPU already. */
    bool mirrored = rerouting;
    for (int t = 0; t < op->input_count; t++)
        mirrored &= inputs[t] && inputs[t]->device == RW_CPU;
    const rw_axes given = axes ? *axes : RW_ALL_AXES;
    return mirrored ? call_in_mirror(ctx, op, results, inputs, params, given, false)
                    : rw_call(ctx, op, results, inputs, params, given);
}
