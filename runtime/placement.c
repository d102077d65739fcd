/* Validating where a call's tensors lie: their pointers, their overlaps and their devices. */
#include "numbers.h"
#include "overlap.h"
#include "validate.h"

/* A full result is written last, each element after the last read of its place. */
static bool may_replace(const rw_request *request, int input, int result)
{
    const rw_op *op = request->op;
    return !rw_is_reduced(op, result) && !rw_cores_of(op, result)->rank &&
           !op->inputs[input].cores.rank &&
           (!request->recipe || (request->recipe->in_place & RW_BIT(result)));
}

static bool overlap(const rw_request *request, int s, int t)
{
    const rw_tensor *a = request->tensors[s], *b = request->tensors[t];
    if (!rw_is_given(request, s) || !rw_is_given(request, t))
        return a == b;
    const rw_footprint *a_bytes = &request->footprints[s], *b_bytes = &request->footprints[t];
    if (!rw_ranges_meet(a, a_bytes, b, b_bytes))
        return false;
    if (s < request->op->input_count && may_replace(request, s, t) && rw_aliases_exactly(b, a))
        return false;
    return rw_elements_meet(a, a_bytes, b, b_bytes);
}

rw_status rw_validate_data(rw_context *ctx, const rw_request *request, uint32_t *endangered_inputs)
{
    const rw_op *op = request->op;
    for (int t = 0; t < request->tensor_count; t++)
        if (rw_is_given(request, t))
            RW_TRY(rw_check_data(ctx, op->name, rw_tensor_name(op, t), request->tensors[t],
                                 &request->footprints[t]));
    *endangered_inputs = 0;
    for (int t = op->input_count; t < request->tensor_count; t++) {
        const rw_tensor *result = request->tensors[t];
        if (rw_is_given(request, t) && result->read_only)
            return RW_FAIL(RW_ERR_ARGUMENT, op->name, "%s is read-only", rw_tensor_name(op, t));
        if (rw_is_given(request, t) && request->footprints[t].count && rw_overlaps_itself(result))
            return RW_FAIL(RW_ERR_OVERLAP, op->name, "%s %s with strides %s overlaps itself",
                           rw_tensor_name(op, t), RW_SHAPE_TEXT(result),
                           rw_shape_phrase(result->rank, result->strides).text);
        for (int s = 0; s < t; s++) {
            if (!overlap(request, s, t))
                continue;
            if (s >= op->input_count)
                return RW_FAIL(RW_ERR_OVERLAP, op->name, "the results %s and %s overlap",
                               rw_tensor_name(op, s), rw_tensor_name(op, t));
            *endangered_inputs |= RW_BIT(s);
        }
    }
    return RW_OK;
}

static rw_phrase device_phrase(rw_device device)
{
    rw_phrase phrase = {""};
    if (device == RW_CPU)
        rw_phrase_add(&phrase, "the CPU");
    else
        rw_phrase_add(&phrase, "CUDA device %d", device - RW_CUDA(0));
    return phrase;
}

rw_status rw_validate_device(const rw_request *request)
{
    const rw_op *op = request->op;
    if (request->device == RW_CPU)
        return RW_OK;
    int first = 0;
    while (!rw_is_given(request, first) || request->tensors[first]->device != request->device)
        first++;
    for (int t = 0; t < request->tensor_count; t++) {
        const rw_tensor *tensor = request->tensors[t];
        const bool by_value = t < op->input_count && tensor->device == RW_CPU && tensor->rank == 0;
        if (rw_is_given(request, t) && tensor->device != request->device && !by_value)
            return RW_FAIL(RW_ERR_DEVICE, op->name, "%s is on %s, but %s is on %s",
                           rw_tensor_name(op, first), device_phrase(request->device).text,
                           rw_tensor_name(op, t), device_phrase(tensor->device).text);
    }
    if (!request->variant->cuda)
        return RW_FAIL(RW_ERR_DEVICE, op->name,
                       "%s is on %s, but the op has no CUDA kernels; link its _cuda.a library",
                       rw_tensor_name(op, first), device_phrase(request->device).text);
    return RW_OK;
}
