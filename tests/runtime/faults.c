/* Every allocation of every op fails in turn. The test program is linked with malloc wrapped. */
#include "reference.h"
#include "support/tensors.h"

#include <features_ops.h>
#include <rankwise/dlpack.h>

static _Thread_local struct {
    bool watching;
    int until_failure, blocks;
} heap;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
void *__real_malloc(size_t bytes), *__wrap_malloc(size_t bytes);
void __real_free(void *block), __wrap_free(void *block);

void *__wrap_malloc(size_t bytes)
{
    if (heap.watching && heap.until_failure-- == 0)
        return NULL;
    heap.blocks += heap.watching;
    return __real_malloc(bytes);
}

void __wrap_free(void *block)
{
    heap.blocks -= heap.watching && block;
    __real_free(block);
}
// NOLINTEND(bugprone-reserved-identifier)

static void fail_allocation(int number)
{
    rw_context_destroy(NULL);
    heap.until_failure = number;
    heap.watching = true;
}

/* Whether an allocation failed. */
static bool stop_failing(const char *who, rw_status status)
{
    rw_context_destroy(NULL);
    heap.watching = false;
    const bool failed = heap.until_failure < 0;
    cr_assert_eq(heap.blocks, 0, "%s leaks", who);
    cr_assert_eq(status == RW_ERR_MEMORY, failed, "%s: %s", who, rw_last_error());
    return failed;
}

enum { POOL = 1 << 20 };
static _Alignas(16) unsigned char pool[POOL];

/* With `overlap` all tensors start at one address, so inputs are copied; else results are new. */
static int starve_call(const rw_op *op, const scene *drawn, bool overlap)
{
    rw_tensor tensors[RW_MAX_TENSORS] = {0}, *each[RW_MAX_TENSORS],
              **results = each + op->input_count;
    for (int t = 0; t < RW_MAX_TENSORS; t++) {
        each[t] = &tensors[t];
        if (t < op->input_count)
            tensors[t] = rw_tensor_wrap(pool, drawn->inputs[t].dtype,
                                        rw_shape_of(drawn->inputs[t].rank, drawn->inputs[t].shape));
        cr_assert_leq(count_elements(each[t]) * (int64_t)rw_dtype_size(each[t]->dtype), POOL);
    }
    const rw_tensor *const *inputs = (const rw_tensor *const *)each;
    const rw_axes axes = axes_of(drawn->reduced_axes);
    if (overlap && rw_infer(op, results, inputs, drawn->params, axes) == RW_OK) {
        results[0]->data = pool;
        for (int r = 1; r < op->result_count; r++)
            *results[r] = (rw_tensor)RW_NEW;
    }
    for (int failures = 0;; failures++) {
        memset(pool, 1, POOL);
        fail_allocation(failures);
        const rw_status status = rw_call(NULL, op, results, inputs, drawn->params, axes);
        for (int r = overlap; r < op->result_count; r++) {
            cr_assert(status == RW_OK || !results[r]->data, "%s gives a result", op->name);
            rw_tensor_free(results[r]);
        }
        if (!stop_failing(op->name, status))
            return failures;
        cr_assert(pool[0] == 1 && !memcmp(pool, pool + 1, POOL - 1), "%s writes", op->name);
    }
}

static void starve_library(const rw_op *const *ops)
{
    enum { SMALL_SCENE = 2 };
    for (const rw_op *const *op = ops; *op; op++) {
        int failures = 0;
        for (int number = SMALL_SCENE; number < AIMED_SCENES + 8; number += 5) {
            dice random = {test_seed() + (uint64_t)number};
            const scene drawn = make_scene(&random, *op, (*op)->variants, number);
            failures += starve_call(*op, &drawn, false) + starve_call(*op, &drawn, true);
        }
        cr_expect_gt(failures, 0, "%s allocated nothing", (*op)->name);
    }
}

Test(faults, an_op_that_cannot_allocate_writes_and_leaks_nothing)
{
    ASSERT_OK(rw_context_set_threads(NULL, 2));
    starve_library(rw_ops);
    starve_library(features_ops);
}

static rw_status allocate_in_every_other_way(void)
{
    rw_context *ctx = NULL;
    rw_tensor own = RW_NEW, lent = RW_NEW, copy = RW_NEW;
    struct DLManagedTensorVersioned *managed = NULL;
    rw_status status = rw_context_create(&ctx);
    status = status ? status : rw_tensor_alloc(&own, RW_U8, RW_SHAPE(3), RW_CPU);
    status = status ? status : rw_to_dlpack(&managed, &own);
    status = status ? status : rw_from_dlpack(&lent, managed);
    if (managed && status)
        ((rw_dl_versioned *)managed)->deleter(managed);
    status = status ? status : rw_copy(ctx, &copy, &lent);
    rw_tensor_free(&copy);
    rw_tensor_free(&lent);
    rw_tensor_free(&own);
    rw_context_destroy(ctx);
    return status;
}

Test(faults, nor_do_contexts_tensors_and_dlpack)
{
    int failures = 0;
    do
        fail_allocation(failures++);
    while (stop_failing("the API", allocate_in_every_other_way()));
    cr_expect_gt(failures, 5);
}
