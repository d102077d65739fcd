/* Contexts: settings and scratch. */
#ifndef RW_CONTEXT_H
#define RW_CONTEXT_H

#include "memory.h"

/* A recipe's temporaries, and the messages of a sharded call, outlive the scratch of each step. */
typedef enum rw_scratch_use {
    RW_FOR_KERNELS,
    RW_FOR_TEMPORARIES,
    RW_FOR_MESSAGES,
    RW_SCRATCH_USES
} rw_scratch_use;

struct rw_context {
    int threads; /* 0 for the default */
    rw_isa isa;
    bool trace;
    bool in_buffer;  /* made by rw_context_create_in */
    bool rehearsing; /* the CPU's kernels do not run, and only note how much scratch they want */
    void *stream;
    rw_executor *executor;
    void *executor_user;
    rw_processes processes; /* all zeros unless an axis is sharded */
    int sharded_axis;
    rw_allocator allocator;
    struct {
        rw_owner *block;
        char *data;
        size_t bytes;
    } scratch[RW_SCRATCH_USES];
    struct rw_device_block *device_scratch;
    rw_owner *self; /* the block that holds this context */
};

/* `ctx`, or this thread's default context. */
rw_context *rw_context_or_default(rw_context *ctx);

/* Has the scratch of a thread's default context released when the thread ends. */
void rw_release_at_thread_exit(rw_context *ctx);

/* Scratch on a cache line, good until the next request for that use. It only ever grows. Even no
 * bytes are not a null pointer, so that they can be offset. */
rw_status rw_reserve_scratch(rw_context *ctx, const char *who, rw_scratch_use use, size_t bytes,
                             char **scratch);

#endif
