/* Calls that use threads, and threads that make calls. */
#include "support/large.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static rw_tensor *noise(rw_shape shape)
{
    dice random = {test_seed()};
    rw_tensor *made = blank(RW_F32, shape);
    fill_randomly(&random, made, SPREAD);
    return made;
}

static bool same_bits(const rw_tensor *a, const rw_tensor *b)
{
    return memcmp(a->data, b->data, (size_t)count_elements(a) * rw_dtype_size(a->dtype)) == 0;
}

Test(threads, a_large_sum_has_the_same_bits_on_1_2_3_and_7)
{
    rw_tensor *x = noise(RW_SHAPE(3, 1500, 1001));
    IN_EACH_SETTING() {
        const rw_axes choices[] = {RW_ALL_AXES, RW_AXES(0, 1), RW_AXES(1, 2), RW_AXES(1),
                                   RW_AXES(2)};
        for (int i = 0; i < LENGTH(choices); i++) {
            const int counts[] = {1, 2, 3, 7};
            rw_tensor *sums[LENGTH(counts)];
            for (int n = 0; n < LENGTH(counts); n++) {
                ASSERT_OK(rw_context_set_threads(NULL, counts[n]));
                ASSERT_OK(rw_sum(NULL, sums[n] = new_result(), x, choices[i]));
                cr_expect(same_bits(sums[n], sums[0]), "choice %d on %d threads", i, counts[n]);
            }
        }
    }
}

Test(threads, a_few_long_scans_have_the_same_bits_on_any_number)
{
    const rw_shape shapes[] = {RW_SHAPE(1, 1000003, 1), RW_SHAPE(3, 300007, 1),
                               RW_SHAPE(1, 200003, 3), RW_SHAPE(2, 9001, 40)};
    const int counts[] = {2, 3, 7, 64};
    for (int s = 0; s < LENGTH(shapes); s++) {
        rw_tensor *x = noise(shapes[s]), *alone = blank(RW_F32, shapes[s]);
        IN_EACH_SETTING() {
            ASSERT_OK(rw_context_set_threads(NULL, 1));
            ASSERT_OK(rw_cumulative_sum(NULL, alone, x, RW_AXES(1)));
            for (int n = 0; n < LENGTH(counts); n++) {
                rw_tensor *shared = blank(RW_F32, shapes[s]);
                ASSERT_OK(rw_context_set_threads(NULL, counts[n]));
                ASSERT_OK(rw_cumulative_sum(NULL, shared, x, RW_AXES(1)));
                cr_expect(same_bits(shared, alone), "shape %d on %d threads", s, counts[n]);
            }
        }
    }
}

Test(threads, a_sum_has_the_same_bits_at_every_alignment)
{
    rw_tensor *x = noise(RW_SHAPE(20000)), *room = blank(RW_F32, RW_SHAPE(20016));
    IN_EACH_SETTING() {
        rw_tensor *first = new_result(), *sum = new_result();
        ASSERT_OK(rw_sum(NULL, first, x, RW_ALL_AXES));
        for (int shift = 0; shift < 16; shift++) {
            rw_tensor *moved = sliced(room, 0, shift, shift + 20000, 1);
            ASSERT_OK(rw_copy(NULL, moved, x));
            ASSERT_OK(rw_sum(NULL, sum, moved, RW_ALL_AXES));
            cr_expect(same_bits(sum, first), "shifted by %d", shift);
        }
    }
}

static void run_backward(void *most_tasks, int tasks, rw_task *task, void *job)
{
    *(int *)most_tasks = tasks;
    while (tasks-- > 0)
        task(job, tasks);
}

Test(threads, an_executor_may_run_its_tasks_one_by_one_in_any_order)
{
    rw_tensor *x = noise(RW_SHAPE(1000, 1000)), *wanted = new_result(), *got = new_result();
    ASSERT_OK(rw_softmax(NULL, wanted, x, RW_ALL_AXES));
    int tasks = 0;
    ASSERT_OK(rw_context_set_threads(NULL, 5));
    ASSERT_OK(rw_context_set_executor(NULL, run_backward, &tasks));
    ASSERT_OK(rw_exp(NULL, new_result(), VECTOR(RW_F32, 1)));
    cr_expect_eq(tasks, 0, "a small call must start no thread");
    ASSERT_OK(rw_softmax(NULL, got, x, RW_ALL_AXES));
    cr_expect_eq(tasks, 5);
    cr_expect(same_bits(got, wanted));
}

Test(threads, a_small_call_of_any_kind_wakes_none_of_many)
{
    const char *const ops[] = {"add", "exp", "sum", "argmax", "softmax", "cumulative_sum"};
    const rw_tensor *x = noise(RW_SHAPE(40, 50));
    int tasks = 0;
    ASSERT_OK(rw_context_set_threads(NULL, 64));
    ASSERT_OK(rw_context_set_executor(NULL, run_backward, &tasks));
    for (int i = 0; i < LENGTH(ops); i++) {
        for (uint32_t axes = 1; axes <= 2; axes++) {
            rw_tensor result = call(ops[i], x, x, axes);
            cr_expect_eq(tasks, 0, "%s over axes 0x%x", ops[i], axes);
            rw_tensor_free(&result);
        }
    }
}

typedef struct caller {
    pthread_t thread;
    const rw_tensor *x, *wanted;
    int bad_axis;
    bool right;
} caller;

static void *make_calls(void *argument)
{
    caller *self = argument;
    words message = {""};
    add_words(&message, "sum: axes names axis %d, which is out of range for rank 2",
              self->bad_axis);
    self->right = true;
    for (int round = 0; round < 30; round++) {
        rw_tensor sums = RW_NEW;
        self->right &= rw_sum(NULL, &sums, self->x, RW_AXES(self->bad_axis)) == RW_ERR_AXIS &&
                       rw_sum(NULL, &sums, self->x, RW_AXES(0)) == RW_OK &&
                       same_bits(&sums, self->wanted) && strcmp(rw_last_error(), message.text) == 0;
        rw_tensor_free(&sums);
    }
    return NULL;
}

Test(threads, each_caller_has_its_own_scratch_and_last_error)
{
    rw_tensor *x = noise(RW_SHAPE(1000, 1000)), *wanted = new_result();
    ASSERT_OK(rw_sum(NULL, wanted, x, RW_AXES(0)));
    caller callers[4];
    for (int i = 0; i < LENGTH(callers); i++) {
        callers[i] = (caller){.x = x, .wanted = wanted, .bad_axis = 2 + i};
        cr_assert_eq(pthread_create(&callers[i].thread, NULL, make_calls, &callers[i]), 0);
    }
    for (int i = 0; i < LENGTH(callers); i++) {
        pthread_join(callers[i].thread, NULL);
        cr_expect(callers[i].right);
    }
}

Test(threads, a_forked_child_computes_after_its_parent_used_them)
{
    rw_tensor *x = noise(RW_SHAPE(2000, 1000)), *wanted = new_result(), *got = new_result();
    ASSERT_OK(rw_context_set_threads(NULL, 2));
    ASSERT_OK(rw_sum(NULL, wanted, x, RW_AXES(1)));
    pid_t child = fork();
    if (child == 0) {
        alarm(120); /* the fault is a hang */
        _exit(rw_sum(NULL, got, x, RW_AXES(1)) != RW_OK || !same_bits(got, wanted));
    }
    int status = -1;
    waitpid(child, &status, 0);
    cr_expect_eq(status, 0);
}

Test(threads, the_environment_sets_the_default_count)
{
    setenv("RANKWISE_THREADS", "5", 1);
    ASSERT_OK(rw_context_set_executor(NULL, run_backward, NULL));
    cr_expect_eq(rw_context_threads(NULL), 5);
    ASSERT_OK(rw_context_set_threads(NULL, 3));
    cr_expect_eq(rw_context_threads(NULL), 3);
    ASSERT_OK(rw_context_set_threads(NULL, 0));
    cr_expect_eq(rw_context_threads(NULL), 5);
}

/* LeakSanitizer asks for this. LLVM's OpenMP library drops a few blocks of its own. */
const char *__lsan_default_suppressions(void) // NOLINT(bugprone-reserved-identifier)
{
    return "leak:libomp.so";
}
