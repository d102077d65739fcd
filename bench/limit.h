/* The memory limit: moving a workload's bytes, on all threads, while computing next to nothing. */
#ifndef BENCH_LIMIT_H
#define BENCH_LIMIT_H

#include <stdbool.h>
#include <stdint.h>

/* No one way is the fastest on every machine and at every size, so each is timed. */
enum { LIMIT_WAYS = 3 };

/* Reads all of `buffer`, or copies its first half to its second. It is aligned to a cache line. */
void touch_memory(char *buffer, int64_t bytes, bool copy, int way, int threads);

#endif
