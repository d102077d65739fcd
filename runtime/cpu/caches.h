/* The sizes of this machine's caches. They decide only what changes no bit of a result. */
#ifndef RW_CPU_CACHES_H
#define RW_CPU_CACHES_H

#include <stdint.h>

typedef struct rw_caches {
    int64_t first, second; /* bytes, of each core */
    int64_t last;          /* bytes that a call may expect of the shared cache */
} rw_caches;

/* Set at start-up. Only tests change it. */
extern rw_caches rw_cache_bytes;

#endif
