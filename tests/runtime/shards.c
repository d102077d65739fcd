/* Sharded calls, with threads for processes. tests/mpi runs the same checks under MPI. */
#include "support/sharded.h"
#include "support/tensors.h"

#include <features_ops.h>
#include <pthread.h>

TestSuite(shards, .timeout = 900);

enum { PROCESSES = 3 };

typedef struct member {
    rw_processes processes;
    words (*check)(const rw_processes *processes);
    words fault;
    void *data;
    size_t bytes;
} member;

static member members[PROCESSES];
static pthread_barrier_t barrier;

static bool combine(void *user, void *data, void *spare, size_t bytes, rw_merge *merge, void *job)
{
    member *own = user;
    own->data = data;
    own->bytes = bytes;
    pthread_barrier_wait(&barrier);
    for (int p = 0; p < PROCESSES; p++)
        if (members[p].bytes != bytes)
            abort();
    memcpy(spare, members[0].data, bytes);
    for (int p = 1; p < PROCESSES; p++)
        merge(job, spare, members[p].data);
    pthread_barrier_wait(&barrier);
    memcpy(data, spare, bytes);
    return true;
}

static void *take_part(void *user)
{
    member *own = user;
    own->fault = own->check(&own->processes);
    return NULL;
}

static void run_together(words (*check)(const rw_processes *processes))
{
    pthread_t threads[PROCESSES];
    pthread_barrier_init(&barrier, NULL, PROCESSES);
    for (int p = 0; p < PROCESSES; p++)
        members[p] = (member){{p, PROCESSES, combine, &members[p]}, .check = check};
    for (int p = 0; p < PROCESSES; p++)
        pthread_create(&threads[p], NULL, take_part, &members[p]);
    for (int p = 0; p < PROCESSES; p++) {
        pthread_join(threads[p], NULL);
        EXPECT_NO_FAULT(members[p].fault);
    }
    pthread_barrier_destroy(&barrier);
}

static words compare_standard_ops(const rw_processes *processes)
{
    return compare_with_one_process(processes, rw_ops);
}

static words compare_features(const rw_processes *processes)
{
    return compare_with_one_process(processes, features_ops);
}

Test(shards, the_standard_ops_give_the_answer_of_one_process)
{
    run_together(compare_standard_ops);
}

Test(shards, recipes_do_so_in_many_blocks)
{
    rw_block_bytes.on_cpu = 2000;
    run_together(compare_standard_ops);
    run_together(compare_features);
}

Test(shards, a_call_that_one_process_refuses_fails_in_all)
{
    run_together(check_refusals);
}

Test(shards, traffic_grows_with_the_results_alone)
{
    run_together(check_traffic);
}

/* Each process has two of the ys, and there is no x. */
static words check_empty_gradient(const rw_processes *processes)
{
    float values[2] = {1, 2}, gradient[2] = {7, 7};
    const rw_tensor x = rw_tensor_wrap(NULL, RW_F32, RW_SHAPE(0, 1));
    const rw_tensor y = rw_tensor_wrap(values, RW_F32, RW_SHAPE(1, 2));
    const rw_tensor upstream = rw_tensor_wrap(NULL, RW_F32, RW_SHAPE(0));
    rw_tensor out = rw_tensor_wrap(gradient, RW_F32, RW_SHAPE(1, 2));
    words fault = {""};
    rw_context *ctx;
    rw_context_create(&ctx);
    rw_context_set_shards(ctx, processes, 1);
    const rw_status status = rw_gauss_sum_grad_y(ctx, &out, &x, &y, &y, &upstream, RW_AXES(1));
    if (status != RW_OK || gradient[0] != 0 || gradient[1] != 0)
        add_words(&fault, "%s, with %g and %g", rw_status_name(status), gradient[0], gradient[1]);
    rw_context_destroy(ctx);
    return fault;
}

Test(shards, a_gradient_that_is_summed_along_an_empty_axis_is_zero)
{
    run_together(check_empty_gradient);
}

static bool fail_to_combine(void *user, void *data, void *spare, size_t bytes, rw_merge *merge,
                            void *job)
{
    (void)user, (void)data, (void)spare, (void)bytes, (void)merge, (void)job;
    return false;
}

Test(shards, only_ops_with_axes_enter_the_hook)
{
    EXPECT_REFUSAL(rw_context_set_shards(NULL, &(rw_processes){2, 2, fail_to_combine, NULL}, 0),
                   RW_ERR_ARGUMENT, "rw_context_set_shards: there is no process 2 among 2");
    ASSERT_OK(rw_context_set_shards(NULL, &(rw_processes){0, 2, fail_to_combine, NULL}, 0));
    rw_tensor *x = VECTOR(RW_F32, 1, 2), *out = new_result();
    ASSERT_OK(rw_add(NULL, x, x, x));
    EXPECT_REFUSAL(rw_sum(NULL, out, x, RW_ALL_AXES), RW_ERR_DEVICE,
                   "sum: the exchange with the other processes failed");
    ASSERT_OK(rw_context_set_shards(NULL, NULL, 0));
    ASSERT_OK(rw_sum(NULL, out, x, RW_ALL_AXES));
    EXPECT_VALUES(out, 6);
}
