/* Contexts: settings and scratch. */
#ifndef RW_CONTEXT_H
#define RW_CONTEXT_H

#include "memory.h"

struct rw_context {
    int threads; /* 0 for the default */
    rw_isa isa;
    bool trace;
    bool in_buffer; /* made by rw_context_create_in */
    void *stream;
    rw_executor *executor;
    void *executor_user;
    rw_allocator allocator;
    rw_owner *scratch;
    size_t scratch_bytes;
    struct rw_device_block *device_scratch;
    rw_owner *self; /* the block that holds this context */
};

/* `ctx`, or this thread's default context. */
rw_context *rw_context_or_default(rw_context *ctx);

/* Has the scratch of a thread's default context released when the thread ends. */
void rw_release_at_thread_exit(rw_context *ctx);

/* Scratch on a cache line, good until the next request. It only ever grows. Even no
 * bytes are not a null pointer, so that they can be offset. */
rw_status rw_reserve_scratch(rw_context *ctx, const char *who, size_t bytes, char **scratch);

#endif
