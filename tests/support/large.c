#include "large.h"

#include <stdlib.h>

void run_in_turn(void *fewest_tasks, int tasks, rw_task *task, void *job)
{
    int *fewest = fewest_tasks;
    *fewest = *fewest && *fewest < tasks ? *fewest : tasks;
    for (int i = 0; i < tasks; i++)
        task(job, i);
}

rw_tensor *digits(rw_shape shape)
{
    dice random = {test_seed()};
    rw_tensor *made = blank(RW_F32, shape);
    for (int64_t i = 0, count = count_elements(made); i < count; i++)
        ((float *)made->data)[i] = (float)roll(&random, 10);
    return made;
}

rw_tensor call(const char *name, const rw_tensor *a, const rw_tensor *b, uint32_t axes)
{
    rw_tensor result = RW_NEW;
    ASSERT_OK(rw_call(NULL, rw_find_op(rw_ops, name), (rw_tensor *[]){&result},
                      (const rw_tensor *[]){a, b}, NULL, axes_of(axes)));
    return result;
}

bool holds(rw_tensor got, const void *wanted)
{
    const size_t bytes = (size_t)count_elements(&got) * rw_dtype_size(got.dtype);
    const bool same = memcmp(got.data, wanted, bytes) == 0;
    rw_tensor_free(&got);
    return same;
}

typedef struct answers {
    float *sums, *running, *centered;
    int64_t *positions;
} answers;

static answers work_out(const rw_tensor *x, uint32_t axes)
{
    const size_t size = (size_t)count_elements(x);
    answers made = {calloc(size, sizeof(float)), calloc(size, sizeof(float)),
                    calloc(size, sizeof(float)), calloc(size, sizeof(int64_t))};
    int64_t *results = calloc(size, sizeof *results), *seen = calloc(size, sizeof *seen);
    float *best = calloc(size, sizeof *best);
    const float *values = x->data;
    for (size_t i = 0; i < size; i++) {
        int64_t result = 0;
        for (int axis = 0; axis < x->rank; axis++)
            if (!(axes >> axis & 1))
                result = result * x->shape[axis] + (int64_t)i / x->strides[axis] % x->shape[axis];
        results[i] = result;
        made.running[i] = made.sums[result] += values[i];
        made.positions[result] = values[i] > best[result] ? seen[result] : made.positions[result];
        best[result] = fmaxf(best[result], values[i]);
        seen[result]++;
    }
    for (size_t i = 0; i < size; i++)
        made.centered[i] = values[i] - made.sums[results[i]] / (float)seen[0];
    free(results);
    free(seen);
    free(best);
    return made;
}

void check_axes(const rw_tensor *x, const rw_tensor *dense, uint32_t axes)
{
    const answers right = work_out(dense, axes);
    const bool scans = __builtin_popcount(axes) == 1;
    IN_EACH_SETTING() {
        ASSERT_OK(rw_context_set_threads(NULL, 1 + 6 * ((setting + (int)axes) % 2)));
        const char *wrong = !holds(call("sum", x, NULL, axes), right.sums)           ? "sum"
                            : !holds(call("argmax", x, NULL, axes), right.positions) ? "argmax"
                            : !holds(call("center", x, NULL, axes), right.centered)  ? "center"
                            : scans && !holds(call("cumulative_sum", x, NULL, axes), right.running)
                                ? "cumulative_sum"
                                : NULL;
        cr_expect(!wrong, "%s over axes 0x%x on %s", wrong, axes, setting_name());
    }
    free(right.sums);
    free(right.running);
    free(right.centered);
    free(right.positions);
}

const rw_tensor *dense_copy(const rw_tensor *view)
{
    rw_tensor *dense = blank(RW_F32, rw_shape_of(view->rank, view->shape));
    ASSERT_OK(rw_copy(NULL, dense, view));
    return dense;
}
