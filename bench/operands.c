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
static void fill(rw_tensor *tensor, bool positive)
{
    rw_tensor values = allocate_like(tensor, RW_F32, RW_CPU);
    const float low = tensor->dtype == RW_U8 ? 0 : positive ? 0.5F : -2;
    const float high = tensor->dtype == RW_U8 ? 256 : 2;
    for (int64_t i = 0, count = count_elements(tensor); i < count; i++)
        ((float *)values.data)[i] = low + (high - low) * (float)drand48();
    require(rw_copy(NULL, tensor, &values));
    rw_tensor_free(&values);
}

static rw_tensor make_input(const workload *work, int i, rw_device device)
{
    const bool transposed = work->transposed && i == 1;
    const int64_t *sizes = work->shapes[i].sizes;
    rw_tensor input = RW_NEW;
    require(rw_tensor_alloc(&input, input_dtype(work, i),
                            transposed ? RW_SHAPE(sizes[1], sizes[0]) : work->shapes[i], device));
    fill(&input, i > 0);
    if (transposed)
        require(rw_view_permute(&input, &input, RW_AXES(1, 0)));
    return input;
}

operands make_operands(const workload *work, rw_device device)
{
    operands made = {work, rw_find_op(rw_ops, work->op), .bytes = 0};
    srand48(0);
    for (int i = 0; i < made.op->input_count; i++) {
        made.inputs[i] = make_input(work, i, device);
        made.bytes += count_bytes(&made.inputs[i]);
    }
    call_op(NULL, &made);
    made.bytes += count_bytes(&made.result);
    return made;
}

void free_operands(operands *own)
{
    for (int i = 0; i < MOST_INPUTS; i++)
        rw_tensor_free(&own->inputs[i]);
    rw_tensor_free(&own->result);
}

void call_op(rw_context *ctx, operands *own)
{
    require(rw_call(ctx, own->op, (rw_tensor *[]){&own->result},
                    (const rw_tensor *[]){own->inputs, own->inputs + 1, own->inputs + 2}, NULL,
                    own->work->axes));
}

static rw_tensor as_doubles(const rw_tensor *tensor)
{
    rw_tensor doubles = allocate_like(tensor, RW_F64, RW_CPU);
    require(rw_copy(NULL, &doubles, tensor));
    return doubles;
}

bool tensors_agree(const rw_tensor *got, const rw_tensor *wanted)
{
    rw_tensor ours = as_doubles(got), theirs = as_doubles(wanted);
    const double *a = ours.data, *b = theirs.data;
    const int64_t count = count_elements(&ours);
    double typical = 0;
    for (int64_t i = 0; i < count; i++)
        typical += fabs(b[i]) / (double)count;
    bool agree = true;
    for (int64_t i = 0; i < count; i++)
        agree &= fabs(a[i] - b[i]) <= 1e-4 * (fabs(b[i]) + typical);
    rw_tensor_free(&ours);
    rw_tensor_free(&theirs);
    return agree;
}
