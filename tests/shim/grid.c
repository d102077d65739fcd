/* Running a kernel: each thread of a block is a fiber. Blocks, warps and lanes go in a shuffled
 * order, and a warp runs as far as it can before the next one starts. So whatever a missing barrier
 * would allow does happen. */
#include "shim.h"

#include <shim_threads.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { WARP = 32, MOST_THREADS = 1024, POISON = 0xFF };
/* The odd part keeps the stacks' tops out of each other's cache sets. */
enum { STACK_BYTES = (64 << 10) + 320 };

/* Callers must assume nothing of a function that jumps to another fiber: not even which registers
 * it leaves alone. */
#if __has_attribute(noipa)
#define SWITCHES __attribute__((noipa))
#else
#define SWITCHES __attribute__((noinline))
#endif

dim3 threadIdx, blockIdx, gridDim;
uint4 rw_shared_memory[SHIM_SHARED_BYTES / sizeof(uint4)];

/* Why a thread stopped. */
typedef enum stop { AT_END, AT_BARRIER, AT_SHUFFLE } stop;

/* For __builtin_setjmp. Unlike swapcontext, it makes no system call. */
typedef void *bookmark[5];

static struct {
    shim_kernel *kernel;
    const void *argument;
    bookmark scheduler, threads[MOST_THREADS];
    bool started[MOST_THREADS];
    stop stopped;
    uint32_t offered[WARP], shuffled[WARP];
} fibers;

SWITCHES static void jump(bookmark to)
{
    __builtin_longjmp(to, 1);
}

/* ---- In a thread ---- */

SWITCHES static void yield(stop why)
{
    fibers.stopped = why;
    if (!__builtin_setjmp(fibers.threads[threadIdx.x]))
        jump(fibers.scheduler);
}

void shim_barrier(void)
{
    yield(AT_BARRIER);
}

uint32_t shim_shuffle_xor(uint32_t lanes, uint32_t value, int distance)
{
    if (lanes != UINT32_MAX || distance < 0 || distance >= WARP)
        shim_abort("a shuffle that is not of a whole warp");
    fibers.offered[threadIdx.x % WARP] = value;
    yield(AT_SHUFFLE);
    return fibers.shuffled[threadIdx.x % WARP ^ (unsigned)distance];
}

/* A fiber serves the same thread of every block. */
static void serve(void)
{
    for (;;) {
        fibers.kernel(fibers.argument);
        yield(AT_END);
    }
}

/* ---- In the scheduler ---- */

static void start_fiber(unsigned thread)
{
    static char stacks[MOST_THREADS][STACK_BYTES];
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stacks[thread], .ss_size = STACK_BYTES};
    makecontext(&context, serve, 0);
    fibers.started[thread] = true;
    setcontext(&context);
}

SWITCHES static stop run_thread(unsigned thread)
{
    threadIdx.x = thread;
    if (!__builtin_setjmp(fibers.scheduler)) {
        if (!fibers.started[threadIdx.x])
            start_fiber(threadIdx.x);
        jump(fibers.threads[threadIdx.x]);
    }
    return fibers.stopped;
}

/* The numbers below `count`, from a random one on, upward or downward. */
typedef struct order {
    uint64_t count, first;
    bool downward;
} order;

static order random_order(uint64_t count)
{
    const uint64_t random = (uint64_t)lrand48();
    return (order){count, (random >> 1) % count, random & 1};
}

static uint64_t nth(order among, uint64_t n)
{
    n += among.first;
    n -= n < among.count ? 0 : among.count;
    return among.downward ? among.count - 1 - n : n;
}

static stop run_warp(unsigned warp)
{
    for (;;) {
        const order lanes = random_order(WARP);
        const stop first = run_thread(warp * WARP + (unsigned)nth(lanes, 0));
        for (unsigned i = 1; i < WARP; i++)
            if (run_thread(warp * WARP + (unsigned)nth(lanes, i)) != first)
                shim_abort("only some lanes of a warp reached a shuffle or a barrier");
        if (first != AT_SHUFFLE)
            return first;
        memcpy(fibers.shuffled, fibers.offered, sizeof fibers.offered);
    }
}

static void run_block(unsigned threads)
{
    for (stop first = AT_BARRIER; first == AT_BARRIER;) {
        const order warps = random_order(threads / WARP);
        first = run_warp((unsigned)nth(warps, 0));
        for (unsigned i = 1; i < warps.count; i++)
            if (run_warp((unsigned)nth(warps, i)) != first)
                shim_abort("only some warps of a block reached a barrier");
    }
}

void shim_run_grid(shim_kernel *kernel, const void *argument, dim3 grid, unsigned threads,
                   size_t shared_bytes)
{
    unsigned char *shared = memset(rw_shared_memory, POISON, sizeof rw_shared_memory);
    fibers.kernel = kernel;
    fibers.argument = argument;
    gridDim = grid;
    const order blocks = random_order((uint64_t)grid.x * grid.y);
    for (uint64_t i = 0; i < blocks.count; i++) {
        blockIdx =
            (dim3){(unsigned)(nth(blocks, i) % grid.x), (unsigned)(nth(blocks, i) / grid.x), 0};
        run_block(threads);
        memset(shared, POISON, shared_bytes);
    }
    if (shared[0] != POISON || memcmp(shared, shared + 1, sizeof rw_shared_memory - 1) != 0)
        shim_abort("a kernel wrote beyond the shared memory of its launch");
}
