/* The whole C API of 0.1. It is frozen: later releases must build and pass it as it is. */
#include <frozen_ops.h>
#include <rw_ops.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
    ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, rw_last_error()), exit(1)))

static float data[2][3] = {{1, 2, 3}, {5, 6, 7}};

static bool holds(rw_tensor *tensor, int count, const float *wanted)
{
    rw_tensor dense = RW_NEW;
    CHECK(rw_copy(NULL, &dense, tensor) == RW_OK);
    const bool same = memcmp(dense.data, wanted, (size_t)count * sizeof *wanted) == 0;
    rw_tensor_free(&dense);
    rw_tensor_free(tensor);
    return same;
}

static void check_names(void)
{
    const rw_status statuses[] = {RW_OK,         RW_ERR_SHAPE,  RW_ERR_DTYPE,
                                  RW_ERR_RANK,   RW_ERR_AXIS,   RW_ERR_OVERLAP,
                                  RW_ERR_DEVICE, RW_ERR_MEMORY, RW_ERR_ARGUMENT};
    const rw_dtype dtypes[] = {RW_NO_DTYPE, RW_BOOL, RW_I8,  RW_U8,  RW_I16, RW_U16,
                               RW_I32,      RW_U32,  RW_I64, RW_U64, RW_F16, RW_BF16,
                               RW_F32,      RW_F64,  RW_C64, RW_C128};
    const rw_isa isas[] = {RW_ISA_PORTABLE, RW_ISA_AVX2, RW_ISA_AVX512, RW_ISA_NEON};
    for (unsigned i = 0; i < 16; i++)
        CHECK(dtypes[i] == i && statuses[i % 9] == i % 9 && isas[i % 4] == i % 4);
    CHECK(RW_MAX_RANK >= 16 && RW_MAX_ITER_TENSORS >= 16 && RW_MAX_CORE_RANK >= 2);
    CHECK(RW_ISA_COUNT >= 4 && strchr(RW_VERSION, '.') && rw_dtype_size(RW_C64) == 8);
    CHECK(!strcmp(rw_dtype_name(RW_BF16), "bf16") && !strcmp(rw_isa_name(RW_ISA_AVX2), "avx2"));
    CHECK(!strcmp(rw_status_name(RW_ERR_AXIS), "RW_ERR_AXIS"));
}

static void check_calls(const rw_tensor *x)
{
    rw_tensor out = RW_NEW, given = RW_NEW, two = rw_tensor_wrap(&data[0][1], RW_F32, RW_SCALAR);
    CHECK(!rw_mean(NULL, &out, x, rw_keepdims(RW_AXES(0))) && out.rank == 2 && out.shape[0] == 1);
    CHECK(holds(&out, 3, (float[]){3, 4, 5}));
    CHECK(!rw_sum(NULL, &out, x, RW_ALL_AXES) && holds(&out, 1, (float[]){24}));
    CHECK(!rw_tensor_alloc(&given, RW_F32, rw_shape_of(1, (int64_t[]){2}), RW_CPU));
    CHECK(!rw_var(NULL, &given, x, 1, RW_TRAILING_AXES) && holds(&given, 2, (float[]){1, 1}));
    CHECK(!frozen_energy_grad_w(NULL, &out, x, &two, &two, rw_axes_of(2, (int[]){0, -1})));
    CHECK(!rw_tensor_print(stdout, &out) && holds(&out, 1, (float[]){248}));

    given = *x;
    given.read_only = true;
    CHECK(rw_add(NULL, &given, x, x) == RW_ERR_ARGUMENT && !strncmp(rw_last_error(), "add: ", 5));
    CHECK(rw_tensor_alloc(&out, RW_F32, RW_SHAPE(1), RW_CUDA(0)) == RW_ERR_DEVICE);
    CHECK(!rw_device_wait(x->device) && x->data == data && x->strides[0] == 3 && !x->owner);
}

static void check_views(const rw_tensor *x)
{
    rw_tensor view;
    CHECK(!rw_view_reshape(&view, x, RW_SHAPE(3, -1)) &&
          !rw_view_permute(&view, &view, RW_AXES(1, 0)));
    CHECK(!rw_view_slice(&view, &view, 1, -1, INT64_MIN, -2) &&
          !rw_view_unsqueeze(&view, &view, 0));
    CHECK(!rw_view_broadcast(&view, &view, RW_SHAPE(2, 2, 2)));

    rw_iter it;
    CHECK(!rw_iter_init(&it, 1, (const rw_tensor *[]){&view}) && it.count == 8);
    CHECK(!rw_iter_seek(&it, 6) && rw_iter_next(&it) && it.offsets[0] == 1 && it.index[0] == 1);
    CHECK(it.shape.rank == 3 && it.shape.sizes[2] == 2);

    struct DLManagedTensorVersioned *managed;
    struct DLManagedTensor *older;
    CHECK(!rw_to_dlpack(&managed, &view) && !rw_from_dlpack(&view, managed));
    CHECK(!rw_to_dlpack_unversioned(&older, &view) && !rw_from_dlpack_unversioned(&view, older));
    CHECK(holds(&view, 8, (float[]){6, 1, 7, 2, 6, 1, 7, 2}));
}

static void check_reflection(const rw_tensor *x)
{
    const rw_op *op = rw_find_op(rw_ops, "var"), *mapped = rw_find_op(frozen_ops, "mapped");
    CHECK(op->doc[0] && op->input_count == 1 && op->result_count == 1 && op->param_count == 1);
    CHECK(op->has_axes && !op->scans && !op->gradient.of && op->variant_count >= 4);
    CHECK(!strcmp(op->inputs->name, "x") && !op->inputs->kept && op->inputs->group == 0);
    CHECK(op->inputs->casts == RW_CASTS_PROMOTED && mapped->inputs->casts == RW_CASTS_CONCRETE);
    CHECK(!strcmp(op->results->name, "out") && op->results->reduced && !op->results->cores.rank);
    CHECK(!strcmp(op->params->name, "correction") && op->params->dtype == RW_F64);
    CHECK(op->params->has_default && op->params->default_value.f64 == 0);
    const rw_core_info *e = &mapped->cores[mapped->inputs->cores.axes[1]];
    CHECK(mapped->core_count >= 3 && e->name[0] == 'e' && e->size < 0 && e->param < 0 &&
          !e->leader);
    const rw_gradient_info of_w = rw_find_op(frozen_ops, "energy_grad_w")->gradient;
    CHECK(!strcmp(of_w.of, "energy") && of_w.input == 1 && of_w.cotangent_count == 1);
    const rw_variant *variant = rw_find_variant(op, &x->dtype);
    CHECK(variant->dtypes[1] == RW_F32 && variant->max_rank >= 16 && variant->unroll > 0);
    CHECK(!variant->nonempty && !variant->in_order && !variant->nonempty_cores);

    rw_tensor shape = RW_NEW, out = RW_NEW;
    const rw_axes rows = {RW_AXES_LISTED, .keepdims = false, .count = 1, .list = {0}};
    CHECK(!rw_infer(op, (rw_tensor *[]){&shape}, &x, NULL, rw_axes_of_kind(RW_AXES_ALL)));
    CHECK(shape.rank == 0 && RW_TRAILING_AXES.kind == RW_AXES_TRAILING);
    CHECK(!rw_call(NULL, op, (rw_tensor *[]){&out}, &x, &(rw_scalar){.f64 = 1}, rows));
    CHECK(holds(&out, 3, (float[]){8, 8, 8}));
}

static void *allocate(void *user, size_t bytes)
{
    ++*(int *)user;
    return malloc(bytes);
}

static void release(void *user, void *block)
{
    (void)user;
    free(block);
}

static void execute(void *user, int tasks, rw_task *task, void *job)
{
    (void)user;
    while (tasks--)
        task(job, tasks);
}

/* As if another process held the same shard. */
static bool combine(void *user, void *own, void *spare, size_t bytes, rw_merge *merge, void *job)
{
    (void)user;
    merge(job, own, memcpy(spare, own, bytes));
    return true;
}

static void check_contexts(const rw_tensor *x)
{
    static char buffer[1 << 16];
    rw_context *ctx;
    rw_tensor out = RW_NEW;
    int allocations = 0;
    CHECK(!rw_context_create(&ctx) && !rw_context_set_executor(ctx, execute, NULL));
    CHECK(!rw_context_set_threads(ctx, 2) && rw_context_threads(ctx) == 2);
    CHECK(!rw_context_set_isa(ctx, RW_ISA_PORTABLE) && rw_context_isa(ctx) == RW_ISA_PORTABLE);
    CHECK(!rw_context_set_allocator(ctx, &(rw_allocator){allocate, release, &allocations}));
    CHECK(!rw_context_set_stream(ctx, NULL));
    CHECK(!rw_context_set_shards(ctx, &(rw_processes){0, 2, combine, NULL}, 0));
    CHECK(!rw_sum(ctx, &out, x, RW_AXES(0)) && allocations &&
          holds(&out, 3, (float[]){12, 16, 20}));
    rw_context_destroy(ctx);
    CHECK(!rw_context_create_in(&ctx, buffer, sizeof buffer));
    CHECK(!rw_max(ctx, &out, x, RW_AXES(1)) && holds(&out, 2, (float[]){3, 7}));
    rw_context_destroy(ctx);
}

int main(void)
{
    const rw_tensor x = rw_tensor_wrap(data, RW_F32, RW_SHAPE(2, 3));
    check_names();
    check_calls(&x);
    check_views(&x);
    check_reflection(&x);
    check_contexts(&x);
    return 0;
}
