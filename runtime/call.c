/* The entry points of a call: validate, find memory, plan, run. */
#include "context.h"
#include "cpu/run.h"
#include "cpu/shortcut.h"
#include "device.h"
#include "numbers.h"
#include "recipe/run.h"
#include "shape.h"
#include "shards/shard.h"

#include <string.h>

const rw_op *rw_find_op(const rw_op *const *ops, const char *name)
{
    for (; ops && name && *ops; ops++)
        if (strcmp((*ops)->name, name) == 0)
            return *ops;
    return NULL;
}

rw_status rw_infer(const rw_op *op, rw_tensor *const *results, const rw_tensor *const *inputs,
                   const rw_scalar *params, rw_axes axes)
{
    if (!op)
        return RW_FAIL(RW_ERR_ARGUMENT, __func__, "op is a null pointer");
    if (rw_infer_by_shortcut(op, results, inputs, params))
        return RW_OK;
    rw_request request;
    RW_TRY(rw_validate_call(&request, op, results, inputs, params, &axes, NULL));
    RW_EACH_BIT(t, request.new_results)
        rw_describe_result(&request, (int)t, results[(int)t - op->input_count]);
    return RW_OK;
}

static rw_status run(rw_context *ctx, const rw_request *request)
{
    if (!rw_has_work(request))
        return rw_get_ready(request, RW_OK);
    if (request->recipe)
        return rw_run_recipe(ctx, request);
    rw_plan plan;
    rw_make_plan(request, &plan);
    return request->device == RW_CPU ? rw_run_on_cpu(ctx, request, &plan)
                                     : rw_run_on_device(ctx, request, &plan);
}

/* Copies an input's elements, each once however far it is stretched. */
static rw_status copy_input(rw_context *ctx, const rw_request *request, int t, rw_tensor *copy)
{
    const rw_tensor *input = request->tensors[t];
    rw_tensor distinct = *input;
    for (int axis = 0; axis < input->rank; axis++)
        if (input->strides[axis] == 0)
            distinct.shape[axis] = 1;
    *copy = rw_tensor_wrap(NULL, input->dtype, rw_shape_of(distinct.rank, distinct.shape));
    copy->device = input->device;
    rw_phrase name = {"a copy of the overlapped input "};
    rw_phrase_add(&name, "%s", rw_tensor_name(request->op, t));
    RW_TRY(rw_allocate_data(ctx, request->op->name, name.text, copy));
    RW_TRY(rw_copy(ctx, copy, &distinct));
    return rw_view_broadcast(copy, copy, rw_shape_of(input->rank, input->shape));
}

/* Replaces tensor `t` of the request with one that the call allocates. */
static rw_status stand_in(rw_context *ctx, rw_request *request, int t, rw_tensor *own)
{
    const char *who = request->op->name, *name = rw_tensor_name(request->op, t);
    if (t < request->op->input_count) {
        RW_TRY(copy_input(ctx, request, t, own));
    } else {
        *own = (rw_tensor)RW_NEW;
        rw_describe_result(request, t, own);
        RW_TRY(rw_allocate_data(ctx, who, name, own));
    }
    request->tensors[t] = own;
    return rw_check_layout(who, name, own, &request->footprints[t]);
}

/* The caller's RW_NEW results change only once nothing more can fail. */
__attribute__((noinline)) static rw_status run_with_own_tensors(rw_context *ctx,
                                                                rw_request *request,
                                                                rw_tensor *const *results,
                                                                uint32_t replaced)
{
    rw_tensor own[RW_MAX_TENSORS];
    rw_status status = RW_OK;
    RW_EACH_BIT(t, replaced) {
        own[t].owner = NULL;
        if (status == RW_OK)
            status = stand_in(ctx, request, (int)t, &own[t]);
    }
    status = status == RW_OK ? run(ctx, request) : rw_get_ready(request, status);
    RW_EACH_BIT(t, replaced) {
        if (status == RW_OK && (request->new_results & RW_BIT(t)))
            *results[(int)t - request->op->input_count] = own[t];
        else
            rw_release_block(own[t].owner);
    }
    return status;
}

static const rw_scalar *default_params(const rw_op *op, rw_scalar *defaults)
{
    for (int p = 0; p < op->param_count; p++)
        defaults[p] = op->params[p].default_value;
    return defaults;
}

/* Apart from the shortcut, which is spared its large frame. */
__attribute__((noinline)) static rw_status validate_and_run(rw_context *ctx, const rw_op *op,
                                                            rw_tensor *const *results,
                                                            const rw_tensor *const *inputs,
                                                            const rw_scalar *params,
                                                            const rw_axes *axes, rw_shard *shard)
{
    rw_request request;
    rw_scalar defaults[RW_MAX_PARAMS];
    uint32_t endangered_inputs = 0;
    rw_status status = rw_validate_call(&request, op, results, inputs, params, axes, shard);
    if (status == RW_OK)
        status = rw_validate_data(ctx, &request, &endangered_inputs);
    if (status == RW_OK)
        status = rw_validate_device(&request);
    if (status == RW_OK && request.shard)
        status = rw_reserve_scratch(ctx, op->name, RW_FOR_MESSAGES, RW_COMBINING_BYTES,
                                    &request.shard->scratch);
    request.params = params ? params : default_params(op, defaults);
    RW_TRY(shard ? rw_agree_on_call(&request, shard, status) : status);

    const uint32_t replaced = request.new_results | endangered_inputs;
    return replaced ? run_with_own_tensors(ctx, &request, results, replaced) : run(ctx, &request);
}

static rw_status call_with_others(rw_context *ctx, const rw_op *op, rw_tensor *const *results,
                                  const rw_tensor *const *inputs, const rw_scalar *params,
                                  const rw_axes *axes)
{
    rw_shard shard = {&ctx->processes, ctx->sharded_axis, .combines = true};
    return validate_and_run(ctx, op, results, inputs, params, axes, &shard);
}

rw_status rw_call_op(rw_context *ctx, const rw_op *op, rw_tensor *const *results,
                     const rw_tensor *const *inputs, const rw_scalar *params, const rw_axes *axes)
{
    ctx = rw_context_or_default(ctx);
    if (rw_take_shortcut(ctx, op, results, inputs, params))
        return RW_OK;
    if (op->has_axes && ctx->processes.combine)
        return call_with_others(ctx, op, results, inputs, params, axes);
    return validate_and_run(ctx, op, results, inputs, params, axes, NULL);
}

rw_status rw_call(rw_context *ctx, const rw_op *op, rw_tensor *const *results,
                  const rw_tensor *const *inputs, const rw_scalar *params, rw_axes axes)
{
    if (!op)
        return RW_FAIL(RW_ERR_ARGUMENT, __func__, "op is a null pointer");
    return rw_call_op(ctx, op, results, inputs, params, &axes);
}
