#include "threads.h"

#include "numbers.h"
#include "settings.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#ifdef _OPENMP
#include <omp.h>
#endif

/* Each worker starts on its own run of items, so a repeated call finds its data in the same
 * core's cache. It then helps the others, so a slow core delays nobody. */
typedef struct share {
    alignas(RW_CACHE_LINE) _Atomic int64_t next;
    int64_t end;
    /* Of this share's worker: the share that it is taking from, and the items that it holds. */
    int helping;
    int64_t held, held_end;
} share;

struct rw_queue {
    int workers;
    rw_work *work;
    const void *job;
    share shares[RW_MAX_WORKERS];
};

/* A thread pool does not survive fork, and using what is left of it hangs. */
static bool forked;

static void note_fork(void)
{
    forked = true;
}

/* At start-up, because the application may use OpenMP and fork before it first calls an op. */
__attribute__((constructor)) static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

int rw_context_threads(rw_context *ctx)
{
    ctx = rw_context_or_default(ctx);
    int threads = ctx->threads ? ctx->threads : rw_process_settings()->threads;
#ifdef _OPENMP
    return forked ? 1 : threads ? threads : omp_get_max_threads();
#else
    return forked || !ctx->executor || !threads ? 1 : threads;
#endif
}

/* Taking from a share waits for the thread's stores, so items go many at a time. They get fewer
 * toward its end, so that the workers end together. */
static int64_t size_handful(share *from)
{
    enum { PARTS = 4 };
    const int64_t left = from->end - atomic_load_explicit(&from->next, memory_order_relaxed);
    return rw_most(1, rw_divide_up(left, PARTS));
}

bool rw_take_item(rw_queue *queue, int worker, int64_t *item)
{
    share *own = &queue->shares[worker];
    while (own->held >= own->held_end) {
        share *from = &queue->shares[own->helping];
        const int64_t handful = size_handful(from);
        own->held = atomic_fetch_add_explicit(&from->next, handful, memory_order_relaxed);
        own->held_end = rw_least(own->held + handful, from->end);
        if (own->held < own->held_end)
            break;
        own->helping = own->helping + 1 == queue->workers ? 0 : own->helping + 1;
        if (own->helping == worker)
            return false;
    }
    *item = own->held++;
    return true;
}

static void run_worker(void *shared, int worker)
{
    rw_queue *queue = shared;
    queue->work(queue->job, worker, queue);
}

/* clang enters the OpenMP runtime as soon as a function with a parallel loop starts. Apart, a call
 * with one worker or an executor never does. */
__attribute__((noinline)) static void run_in_openmp(rw_queue *queue)
{
#ifdef _OPENMP
#pragma omp parallel for num_threads(queue->workers) schedule(static, 1)
#endif
    for (int worker = 0; worker < queue->workers; worker++)
        run_worker(queue, worker);
}

void rw_share_work(rw_context *ctx, int workers, int64_t items, rw_work *work, const void *job)
{
    rw_queue queue;
    queue.workers = workers;
    queue.work = work;
    queue.job = job;
    int64_t start = 0;
    for (int worker = 0; worker < workers; worker++) {
        share *own = &queue.shares[worker];
        atomic_init(&own->next, start);
        own->end = start += (items - start) / (workers - worker);
        own->helping = worker;
        own->held = own->held_end = 0;
    }
    if (workers == 1) {
        run_worker(&queue, 0);
    } else if (ctx->executor) {
        ctx->executor(ctx->executor_user, workers, run_worker, &queue);
    } else {
        run_in_openmp(&queue);
    }
}
