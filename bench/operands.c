#include "operands.h"

#include <math.h>
#include <rw_ops.h>
#include <stdlib.h>

void require(rw_status status)
{
    if (status != RW_OK) {
        fprintf(stderr, "bench: %s\n", rw_last_error());
        exit(EXIT_FAILURE);
    }
}

static rw_tensor allocate_like(const rw_tensor *model, rw_dtype dtype, rw_device device)
{
    rw_tensor made = RW_NEW;
    require(rw_tensor_alloc(&made, dtype, rw_shape_of(model->rank, model->shape), device));
    return made;
}

/* Pixels take every value, a later input is positive, and anything else is from -2 to 2. */
static void fill(rw_tensor *tensor, int number)
{
    rw_tensor values = tensor->dtype == RW_F32 ? rw_tensor_wrap(tensor->data, RW_F32, RW_SCALAR)
                                               : allocate_like(tensor, RW_F32, RW_CPU);
    const float low = tensor->dtype == RW_U8 ? 0 : number > 0 ? 0.5F : -2;
    const float high = tensor->dtype == RW_U8 ? 256 : 2;
    uint64_t state = (uint64_t)number; /* Knuth's MMIX generator */
    for (int64_t i = 0, count = count_elements(tensor); i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        ((float *)values.data)[i] = low + (high - low) * 0x1p-24F * (float)(state >> 40);
    }
    if (values.owner)
        require(rw_copy(NULL, tensor, &values));
    rw_tensor_free(&values);
}

static rw_tensor allocate_input(const workload *work, int i, rw_device device)
{
    const bool transposed = work->transposed && i == 1;
    const int64_t *sizes = work->shapes[i].sizes;
    rw_tensor input = RW_NEW;
    require(rw_tensor_alloc(&input, input_dtype(work, i),
                            transposed ? RW_SHAPE(sizes[1], sizes[0]) : work->shapes[i], device));
    if (transposed)
        require(rw_view_permute(&input, &input, RW_AXES(1, 0)));
    return input;
}

operands make_operands(const workload *work)
{
    operands made = {work, rw_find_op(rw_ops, work->op), .bytes = 0};
    for (int i = 0; i < made.op->input_count; i++) {
        made.inputs[i] = allocate_input(work, i, RW_CPU);
        fill(&made.inputs[i], i);
        made.bytes += count_bytes(&made.inputs[i]);
    }
    made.inputs[made.op->input_count] = rw_tensor_wrap((void *)&work->param, RW_F64, RW_SCALAR);
    call_op(NULL, &made);
    made.bytes += count_bytes(&made.result);
    return made;
}

operands copy_operands(const operands *from, rw_device device)
{
    operands made = {from->work, from->op, .bytes = from->bytes};
    for (int i = 0; i < made.op->input_count; i++) {
        made.inputs[i] = allocate_input(made.work, i, device);
        require(rw_copy(NULL, &made.inputs[i], &from->inputs[i]));
    }
    call_op(NULL, &made);
    return made;
}

void free_operands(operands *own)
{
    for (int i = 0; i < MOST_INPUTS; i++)
        rw_tensor_free(&own->inputs[i]);
    rw_tensor_free(&own->result);
    rw_tensor_free(&own->indices);
}

void call_op(rw_context *ctx, operands *own)
{
    const double given = own->work->param;
    rw_scalar param = {.f64 = given};
    if (given && own->op->params->dtype == RW_I64)
        param.i64 = (int64_t)given;
    const rw_tensor *inputs[MOST_INPUTS];
    for (int i = 0; i < MOST_INPUTS; i++)
        inputs[i] = &own->inputs[i];
    require(rw_call(ctx, own->op, (rw_tensor *[]){&own->result, &own->indices}, inputs,
                    given ? &param : NULL, own->work->axes));
}

/* The tensor's own data, if that is what is asked for. */
static rw_tensor as_floats(const rw_tensor *tensor)
{
    if (tensor->dtype == RW_F32 && tensor->device == RW_CPU)
        return rw_tensor_wrap(tensor->data, RW_F32, RW_SCALAR);
    rw_tensor floats = allocate_like(tensor, RW_F32, RW_CPU);
    require(rw_copy(NULL, &floats, tensor));
    return floats;
}

bool tensors_agree(const rw_tensor *got, const rw_tensor *wanted)
{
    rw_tensor ours = as_floats(got), theirs = as_floats(wanted);
    const float *a = ours.data, *b = theirs.data;
    const int64_t count = count_elements(got);
    double total = 0;
    for (int64_t i = 0; i < count; i++)
        total += fabsf(b[i]);
    const float typical = (float)(total / (double)count),
                tolerance = got->dtype == RW_I64 ? 0 : 1e-4F;
    bool agree = true;
    for (int64_t i = 0; i < count; i++)
        agree &= fabsf(a[i] - b[i]) <= tolerance * (fabsf(b[i]) + typical);
    rw_tensor_free(&ours);
    rw_tensor_free(&theirs);
    return agree;
}
