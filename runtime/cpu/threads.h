/* Sharing numbered items of work among threads. */
#ifndef RW_CPU_THREADS_H
#define RW_CPU_THREADS_H

#include "context.h"

#define RW_MAX_WORKERS 256

/* Unused bytes between the scratch of two workers. A core's prefetcher runs on past its own, and
 * would keep taking lines from its neighbour. */
#define RW_WORKER_GAP (32 << 10)

typedef struct rw_queue rw_queue;

/* Takes items from `queue` until none is left. No two running calls have the same `worker`. */
typedef void rw_work(const void *job, int worker, rw_queue *queue);

/* Returns once items 0 to items - 1 are all done. One worker means this thread alone. */
void rw_share_work(rw_context *ctx, int workers, int64_t items, rw_work *work, const void *job);

bool rw_take_item(rw_queue *queue, int worker, int64_t *item);

#endif
