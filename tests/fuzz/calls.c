/* A libFuzzer target: any bytes as a call's shapes, strides, dtypes, axes, views and DLPack
 * structs.
 *
 * The tensors lie in one pool, so they overlap in every way. A call whose tensors fit the pool
 * runs. It must write nothing but its results, and give what it gives on separate, dense copies. */
#include <rankwise/dlpack.h>
#include <rankwise/recipe.h>
#include <rw_ops.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum { POOL = 1 << 13, MOST_ELEMENTS = 1 << 12 };

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "%s (%s)\n", #condition, rw_last_error()), abort()))

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static alignas(16) unsigned char pool[POOL], before[POOL];

typedef struct tape {
    const uint8_t *next, *end;
} tape;

/* ---- Reading a call off the tape ---- */

static int take(tape *from, int choices)
{
    return from->next < from->end ? *from->next++ % choices : 0;
}

/* Mostly small. */
static int64_t take_number(tape *from)
{
    const int kind = take(from, 256);
    if (kind < 224)
        return kind < 128 ? kind % 4 + 1 : kind < 200 ? kind - 128 : 199 - kind;
    const uint64_t large = (UINT64_C(1) << take(from, 64)) - (uint64_t)take(from, 2);
    return (int64_t)(kind % 2 ? large : -large);
}

static rw_axes take_axes(tape *from)
{
    rw_axes axes = {(rw_axes_kind)take(from, 4), take(from, 2), .count = 0};
    axes.count = take(from, 8) < 7 ? take(from, 3) : (int)take_number(from);
    for (int i = 0; i < axes.count && i < RW_MAX_RANK; i++)
        axes.list[i] = (int)((uint64_t)take_number(from) - 2);
    return axes;
}

static rw_shape take_shape(tape *from)
{
    rw_shape shape = {.rank = take(from, 8) < 7 ? take(from, 5) : (int)take_number(from)};
    for (int axis = 0; axis < shape.rank && axis < RW_MAX_RANK; axis++)
        shape.sizes[axis] = take_number(from);
    return shape;
}

/* Whether a tensor is small, and all in the pool. */
static bool fits(const rw_tensor *tensor)
{
    const double size = (double)rw_dtype_size(tensor->dtype);
    double low = (double)((uintptr_t)tensor->data - (uintptr_t)pool), high = low + size, count = 1;
    for (int axis = 0; axis < tensor->rank && axis < RW_MAX_RANK; axis++) {
        const double length = tensor->shape[axis] > 0 ? (double)tensor->shape[axis] : 1;
        const double reach = (length - 1) * (double)tensor->strides[axis] * size;
        *(reach < 0 ? &low : &high) += reach;
        count *= length;
    }
    return low >= 0 && high <= POOL && count <= MOST_ELEMENTS;
}

static void take_view(tape *from, rw_tensor *tensor)
{
    const int axis = (int)((uint64_t)take_number(from) - 2);
    const int64_t start = take_number(from), stop = take_number(from), step = take_number(from);
    switch (take(from, 5)) {
    case 0: rw_view_permute(tensor, tensor, take_axes(from)); break;
    case 1: rw_view_slice(tensor, tensor, axis, start, stop, step); break;
    case 2: rw_view_reshape(tensor, tensor, take_shape(from)); break;
    case 3: rw_view_unsqueeze(tensor, tensor, axis); break;
    default: rw_view_broadcast(tensor, tensor, take_shape(from));
    }
}

/* Through DLPack and back, with one field changed on the way. */
static void exchange(tape *from, rw_tensor *tensor)
{
    struct DLManagedTensorVersioned *managed;
    if (rw_to_dlpack(&managed, tensor) != RW_OK)
        return;
    rw_dl_versioned *fields = (void *)managed;
    rw_dl_tensor *lent = &fields->tensor;
    const int64_t number = take_number(from);
    switch (take(from, 12)) {
    case 0: lent->strides = NULL; break;
    case 1: lent->shape = NULL; break;
    case 2: lent->byte_offset = (uint64_t)number; break;
    case 3: lent->rank = (int32_t)number < lent->rank ? (int32_t)number : INT32_MAX; break;
    case 4: lent->code = (uint8_t)number; break;
    case 5: lent->bits = (uint8_t)number; break;
    case 6: lent->lanes = (uint16_t)number; break;
    case 7: lent->device_type = (int32_t)number; break;
    case 8: fields->major = (uint32_t)number; break;
    case 9: fields->flags = (uint64_t)number; break;
    default: break;
    }
    rw_tensor back = RW_NEW;
    if (rw_from_dlpack(&back, managed) != RW_OK) {
        fields->deleter(managed);
        return;
    }
    *tensor = back;
    tensor->owner = NULL;
    rw_tensor_free(&back);
}

/* Mostly like the model, so that calls get past validation. */
static rw_tensor take_tensor(tape *from, rw_dtype dtype, rw_shape model)
{
    const int changes = take(from, 256), more = take(from, 256);
    if ((changes & 7) == 7)
        model = take_shape(from);
    for (int axis = 0; (changes & 8) && axis < model.rank && axis < RW_MAX_RANK; axis++)
        model.sizes[axis] = take(from, 2) ? 1 : model.sizes[axis];
    dtype = (changes & 48) == 48 ? (rw_dtype)take(from, RW_C128 + 2) : dtype;
    unsigned char *data = pool + (more & 1 ? 16 : POOL / 256) * (size_t)take(from, 256);
    rw_tensor tensor =
        rw_tensor_wrap(data + ((more & 14) == 14 ? take(from, 16) : 0), dtype, model);
    for (int axis = 0; (changes & 64) && axis < model.rank && axis < RW_MAX_RANK; axis++)
        tensor.strides[axis] = take_number(from);
    if ((more & 48) == 48 && fits(&tensor))
        take_view(from, &tensor);
    if ((more & 192) == 192 && fits(&tensor))
        exchange(from, &tensor);
    return tensor;
}

/* ---- Judging it ---- */

typedef struct call {
    const rw_op *op;
    rw_tensor tensors[RW_MAX_TENSORS], *pointers[RW_MAX_TENSORS];
    rw_scalar params[RW_MAX_PARAMS];
    rw_axes axes;
} call;

static rw_status make(call *own, bool only_infer)
{
    for (int t = 0; t < RW_MAX_TENSORS; t++)
        own->pointers[t] = &own->tensors[t];
    rw_tensor *const *results = own->pointers + own->op->input_count;
    const rw_tensor *const *inputs = (const rw_tensor *const *)own->pointers;
    return only_infer ? rw_infer(own->op, results, inputs, own->params, own->axes)
                      : rw_call(NULL, own->op, results, inputs, own->params, own->axes);
}

/* Compares a result with its dense twin, and puts back what was there before. */
static void check_and_undo(const rw_tensor *result, const rw_tensor *twin, bool same_bits)
{
    const size_t size = rw_dtype_size(result->dtype);
    rw_iter it;
    REQUIRE(rw_iter_init(&it, 2, (const rw_tensor *[]){result, twin}) == RW_OK);
    while (rw_iter_next(&it)) {
        unsigned char *element = (unsigned char *)result->data + it.offsets[0] * (int64_t)size;
        const unsigned char *wanted = (unsigned char *)twin->data + it.offsets[1] * (int64_t)size;
        REQUIRE(!same_bits || memcmp(element, wanted, size) == 0);
        memcpy(element, before + (element - pool), size);
    }
}

/* A float's bits may depend on strides if it is reduced, and a NaN's on anything. */
static bool is_exact(const call *own)
{
    bool exact = true;
    for (int t = 0; t < own->op->input_count + own->op->result_count; t++)
        exact &= own->tensors[t].dtype < RW_F16;
    return exact;
}

static void run(call *own)
{
    const int input_count = own->op->input_count, count = input_count + own->op->result_count;
    call dense = *own;
    bool copied = true;
    for (int t = 0; t < count; t++) {
        const rw_tensor *given = &own->tensors[t];
        dense.tensors[t] = (rw_tensor)RW_NEW;
        copied &= t < input_count
                      ? rw_copy(NULL, &dense.tensors[t], given) == RW_OK
                      : rw_tensor_alloc(&dense.tensors[t], given->dtype,
                                        rw_shape_of(given->rank, given->shape), RW_CPU) == RW_OK;
    }
    const rw_status status = make(own, false);
    if (status == RW_OK) {
        REQUIRE(copied && make(&dense, false) == RW_OK);
        for (int t = input_count; t < count; t++)
            check_and_undo(&own->tensors[t], &dense.tensors[t], is_exact(own));
    }
    REQUIRE(memcmp(pool, before, POOL) == 0);
    for (int t = 0; t < count; t++)
        rw_tensor_free(&dense.tensors[t]);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static int op_count;
    for (; rw_ops[op_count]; op_count++)
        for (int i = 0; i < POOL; i++)
            pool[i] = before[i] = (unsigned char)(i * i / 7 + i / 3);
    REQUIRE(op_count > 0 && rw_ops[0]);
    tape from = {bytes, bytes + size};
    call own = {rw_ops[take(&from, op_count)], .axes = take_axes(&from)};
    const rw_op *op = own.op;
    rw_context_set_isa(NULL, (rw_isa)take(&from, RW_ISA_COUNT));
    rw_block_bytes.on_cpu = 1 << take(&from, 21);
    for (int p = 0; p < op->param_count; p++)
        own.params[p] = op->params[p].dtype == RW_F64 ? (rw_scalar){.f64 = take(&from, 9) / 4.0}
                                                      : (rw_scalar){.i64 = take_number(&from)};
    const rw_dtype *dtypes = op->variants[take(&from, op->variant_count)].dtypes;
    const rw_shape model = take_shape(&from);
    bool small = true;
    for (int t = 0; t < op->input_count; t++) {
        own.tensors[t] = take_tensor(&from, dtypes[t], model);
        small &= fits(&own.tensors[t]);
    }
    const bool inferred = make(&own, true) == RW_OK;
    for (int t = op->input_count; t < op->input_count + op->result_count; t++) {
        rw_tensor *result = &own.tensors[t];
        *result = inferred
                      ? take_tensor(&from, result->dtype, rw_shape_of(result->rank, result->shape))
                      : take_tensor(&from, dtypes[t], model);
        small &= fits(result) && result->dtype;
    }
    if (small)
        run(&own);
    else
        make(&own, true);
    return 0;
}
