/* The limit: moving a workload's bytes, or doing its multiplications, and next to nothing else. */
#ifndef BENCH_LIMIT_H
#define BENCH_LIMIT_H

#include <stdbool.h>
#include <stdint.h>

/* No one way is the fastest on every machine and at every size, so each is timed. */
enum { LIMIT_WAYS = 3 };

typedef struct burden {
    int64_t read, written; /* bytes */
    int64_t products;      /* of f32; 0 unless they take longer than the bytes */
} burden;

/* "read", "write", "copy" or "FMA"; or NULL, if starting the threads would take longer. */
const char *name_limit(const burden *load);

/* `buffer` holds as many bytes as are read and written, and is aligned to a cache line. */
void reach_limit(const burden *load, char *buffer, int way, int threads);

#endif
