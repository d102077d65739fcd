/* For ThreadSanitizer: many threads make the same calls at once, on inputs that they share. It
 * cannot see into OpenMP, so the calls' own threads come from an executor. */
#include <pthread.h>
#include <rw_ops.h>
#include <stdlib.h>
#include <string.h>

enum { CALLERS = 8, WORKERS = 3, SIDE = 600, CALLS = 9 };

static float values[SIDE][SIDE];

typedef struct errand {
    rw_task *task;
    void *job;
    int number;
} errand;

static void *run_errand(void *given)
{
    const errand *own = given;
    own->task(own->job, own->number);
    return NULL;
}

static void execute(void *user, int tasks, rw_task *task, void *job)
{
    pthread_t threads[WORKERS];
    errand errands[WORKERS];
    ++*(int *)user;
    for (int i = 0; i < tasks; i++) {
        errands[i] = (errand){task, job, i};
        pthread_create(&threads[i], NULL, run_errand, &errands[i]);
    }
    for (int i = 0; i < tasks; i++)
        pthread_join(threads[i], NULL);
}

static void *call_everything(void *given)
{
    rw_tensor *out = given, unused = RW_NEW, turned;
    const rw_tensor x = rw_tensor_wrap(values, RW_F32, RW_SHAPE(SIDE, SIDE));
    const rw_tensor points = rw_tensor_wrap(values, RW_F32, RW_SHAPE(2000, 1, 5));
    const rw_tensor others = rw_tensor_wrap(values, RW_F32, RW_SHAPE(SIDE, 5));
    const rw_tensor row = rw_tensor_wrap(values, RW_F32, RW_SHAPE(SIDE));
    const rw_tensor line = rw_tensor_wrap(values, RW_F32, RW_SHAPE((int64_t)SIDE * SIDE));
    int shared_passes = 0;
    rw_context_set_threads(NULL, WORKERS);
    rw_context_set_executor(NULL, execute, &shared_passes);
    if (rw_view_permute(&turned, &x, RW_AXES(1, 0)) || rw_add(NULL, out++, &x, &turned) ||
        rw_sum(NULL, out++, &x, RW_AXES(0)) || rw_center(NULL, out++, &x, RW_ALL_AXES) ||
        rw_argmax(NULL, out++, &turned, RW_AXES(1)) ||
        rw_cumulative_sum(NULL, out++, &line, RW_AXES(0)) ||
        rw_median(NULL, out++, &x, RW_AXES(1)) ||
        rw_topk(NULL, out++, &unused, &x, 3, RW_AXES(1)) ||
        rw_nearest(NULL, out++, &points, &others, RW_AXES(1)) ||
        rw_rms_norm_grad_weight(NULL, out++, &x, &row, &x, 0, RW_AXES(1)) ||
        rw_sum(NULL, out, &x, RW_AXES(2)) != RW_ERR_AXIS || shared_passes < CALLS) {
        fprintf(stderr, "%s, after %d shared passes\n", rw_last_error(), shared_passes);
        abort();
    }
    rw_tensor_free(&unused);
    return NULL;
}

int main(void)
{
    static rw_tensor results[CALLERS][CALLS + 1];
    pthread_t callers[CALLERS];
    for (int i = 0; i < SIDE * SIDE; i++)
        values[i / SIDE][i % SIDE] = (float)(i % 1009) / 7;
    for (int c = 0; c < CALLERS; c++)
        pthread_create(&callers[c], NULL, call_everything, results[c]);
    bool differ = false;
    for (int c = 0; c < CALLERS; c++) {
        pthread_join(callers[c], NULL);
        for (const rw_tensor *own = results[c], *first = results[0]; own->data; own++, first++)
            differ |=
                memcmp(own->data, first->data,
                       (size_t)(own->shape[0] * own->strides[0]) * rw_dtype_size(own->dtype)) != 0;
    }
    return differ;
}
