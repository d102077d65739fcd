#include "context.h"

#include "device.h"
#include "numbers.h"
#include "settings.h"

#include <pthread.h>

static _Thread_local rw_context thread_default;
static pthread_key_t thread_exit_key;
static pthread_once_t thread_exit_once = PTHREAD_ONCE_INIT;

static rw_context fresh_context(const rw_allocator *allocator)
{
    const rw_settings *settings = rw_process_settings();
    return (rw_context){.isa = settings->isa, .trace = settings->trace, .allocator = *allocator};
}

static void release_use(rw_context *ctx, int use)
{
    rw_release_block(ctx->scratch[use].block);
    ctx->scratch[use].block = NULL;
    ctx->scratch[use].bytes = 0;
}

static void release_scratch(rw_context *ctx)
{
    for (int use = 0; use < RW_SCRATCH_USES; use++)
        release_use(ctx, use);
}

static void release_all_scratch(void *ctx)
{
    release_scratch(ctx);
    rw_release_device_scratch(ctx);
}

static void create_thread_exit_key(void)
{
    pthread_key_create(&thread_exit_key, release_all_scratch);
}

void rw_release_at_thread_exit(rw_context *ctx)
{
    if (ctx == &thread_default) {
        pthread_once(&thread_exit_once, create_thread_exit_key);
        pthread_setspecific(thread_exit_key, ctx);
    }
}

rw_context *rw_context_or_default(rw_context *ctx)
{
    if (ctx)
        return ctx;
    if (!thread_default.allocator.allocate)
        thread_default = fresh_context(&rw_heap_allocator);
    return &thread_default;
}

rw_status rw_reserve_scratch(rw_context *ctx, const char *who, rw_scratch_use use, size_t bytes,
                             char **scratch)
{
    if (bytes > ctx->scratch[use].bytes && ctx->rehearsing) {
        ctx->scratch[use].bytes = bytes;
    } else if (bytes > ctx->scratch[use].bytes) {
        release_use(ctx, (int)use);
        ctx->scratch[use].block = rw_acquire_block(&ctx->allocator, bytes);
        if (!ctx->scratch[use].block)
            return RW_FAIL(RW_ERR_MEMORY, who, "cannot allocate %zu bytes of scratch", bytes);
        ctx->scratch[use].data = rw_owned_data(ctx->scratch[use].block);
        ctx->scratch[use].bytes = bytes;
        rw_release_at_thread_exit(ctx);
    }
    *scratch = bytes ? ctx->scratch[use].data : (char *)ctx;
    return RW_OK;
}

static bool create_with(rw_context **ctx, const rw_allocator *allocator)
{
    rw_owner *self = rw_acquire_block(allocator, sizeof(rw_context));
    if (!self)
        return false;
    *ctx = (rw_context *)rw_owned_data(self);
    **ctx = fresh_context(allocator);
    (*ctx)->self = self;
    return true;
}

rw_status rw_context_create(rw_context **ctx)
{
    if (!ctx)
        return RW_FAIL(RW_ERR_ARGUMENT, __func__, "ctx is a null pointer");
    if (!create_with(ctx, &rw_heap_allocator))
        return RW_FAIL(RW_ERR_MEMORY, __func__, "cannot allocate the context");
    return RW_OK;
}

rw_status rw_context_create_in(rw_context **ctx, void *buffer, size_t bytes)
{
    if (!ctx || !buffer)
        return RW_FAIL(RW_ERR_ARGUMENT, __func__, "%s is a null pointer", ctx ? "buffer" : "ctx");
    rw_allocator pool;
    if (!rw_pool_in(&pool, buffer, bytes) || !create_with(ctx, &pool))
        return RW_FAIL(RW_ERR_MEMORY, __func__, "a buffer of %zu bytes cannot hold a context",
                       bytes);
    (*ctx)->in_buffer = true;
    (*ctx)->threads = 1;
    return RW_OK;
}

void rw_context_destroy(rw_context *ctx)
{
    ctx = rw_context_or_default(ctx);
    release_all_scratch(ctx);
    rw_release_block(ctx->self);
}

rw_status rw_context_set_threads(rw_context *ctx, int threads)
{
    ctx = rw_context_or_default(ctx);
    if (threads < 0)
        return RW_FAIL(RW_ERR_ARGUMENT, __func__, "threads is %d; it must be 0 or more", threads);
    if (ctx->in_buffer && threads > 1)
        return RW_FAIL(RW_ERR_ARGUMENT, __func__,
                       "threads is %d, but a context in a buffer has one thread", threads);
    if (!ctx->in_buffer)
        ctx->threads = threads;
    return RW_OK;
}

rw_status rw_context_set_executor(rw_context *ctx, rw_executor *executor, void *user)
{
    ctx = rw_context_or_default(ctx);
    ctx->executor = executor;
    ctx->executor_user = user;
    return RW_OK;
}

rw_status rw_context_set_allocator(rw_context *ctx, const rw_allocator *allocator)
{
    ctx = rw_context_or_default(ctx);
    if (allocator && (!allocator->allocate || !allocator->release))
        return RW_FAIL(RW_ERR_ARGUMENT, __func__, "allocator has a null function");
    if (ctx->in_buffer)
        return RW_FAIL(RW_ERR_ARGUMENT, __func__, "ctx takes all of its memory from its buffer");
    release_scratch(ctx);
    ctx->allocator = allocator ? *allocator : rw_heap_allocator;
    return RW_OK;
}

rw_status rw_context_set_stream(rw_context *ctx, void *stream)
{
    rw_context_or_default(ctx)->stream = stream;
    return RW_OK;
}

rw_status rw_context_set_isa(rw_context *ctx, rw_isa isa)
{
    const rw_settings *settings = rw_process_settings();
    if ((unsigned)isa >= RW_ISA_COUNT || !(settings->isas & RW_BIT(isa)))
        return RW_FAIL(RW_ERR_DEVICE, __func__,
                       "isa is %s; the CPU and RANKWISE_ISA allow up to %s", rw_isa_name(isa),
                       rw_isa_name(settings->isa));
    rw_context_or_default(ctx)->isa = isa;
    return RW_OK;
}

rw_status rw_context_set_shards(rw_context *ctx, const rw_processes *processes, int axis)
{
    if (processes && !processes->combine)
        return RW_FAIL(RW_ERR_ARGUMENT, __func__, "processes has a null function");
    if (processes && (processes->number < 0 || processes->number >= processes->count))
        return RW_FAIL(RW_ERR_ARGUMENT, __func__, "there is no process %d among %d",
                       processes->number, processes->count);
    ctx = rw_context_or_default(ctx);
    ctx->processes = processes ? *processes : (rw_processes){0};
    ctx->sharded_axis = axis;
    return RW_OK;
}

rw_isa rw_context_isa(rw_context *ctx)
{
    return rw_context_or_default(ctx)->isa;
}
