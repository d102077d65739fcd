#include "memory.h"

#include <stdalign.h>
#include <stdlib.h>
#include <sys/mman.h>

static char *align_up(char *address, size_t alignment)
{
    return address + (-(uintptr_t)address & (alignment - 1));
}

/* A CPU takes a load for one of a recent store if their addresses agree in the low 12 bits. So a
 * map is up to three times as slow if its result lies a few lines after an input, modulo a page,
 * and that is where malloc puts it. Large blocks start on a page instead. */
static size_t alignment_for(size_t bytes)
{
    return bytes >= 32 << 10 ? RW_PAGE : RW_CACHE_LINE;
}

rw_owner *rw_acquire_block(const rw_allocator *allocator, size_t bytes)
{
    const size_t alignment = alignment_for(bytes);
    char *block = allocator->allocate(allocator->user, sizeof(rw_owner) + alignment + bytes);
    if (!block)
        return NULL;
    rw_owner *owner = (rw_owner *)align_up(block + sizeof(rw_owner), alignment) - 1;
    *owner = (rw_owner){*allocator, block};
    return owner;
}

void rw_release_block(rw_owner *owner)
{
    if (owner)
        owner->allocator.release(owner->allocator.user, owner->block);
}

/* ---- The heap ---- */

static void *heap_allocate(void *user, size_t bytes)
{
    (void)user;
    char *block = malloc(bytes);
#ifdef MADV_HUGEPAGE
    /* Faulting a large result in by 4 KiB pages takes longer than computing it. */
    const size_t huge_page = (size_t)2 << 20;
    if (block && bytes >= 2 * huge_page) {
        char *start = align_up(block, huge_page);
        madvise(start, (size_t)(block + bytes - start) / huge_page * huge_page, MADV_HUGEPAGE);
    }
#endif
    return block;
}

static void heap_release(void *user, void *block)
{
    (void)user;
    free(block);
}

const rw_allocator rw_heap_allocator = {heap_allocate, heap_release, NULL};

/* ---- A pool: a run of spans, each headed by one of these, ended by one of no units ---- */

typedef struct span {
    size_t units; /* its length, header included, in headers */
    bool taken;
} span;

static void *pool_allocate(void *first, size_t bytes)
{
    size_t wanted = 1 + (bytes + sizeof(span) - 1) / sizeof(span);
    for (span *here = first; here->units; here += here->units) {
        if (here->taken)
            continue;
        while (!here[here->units].taken)
            here->units += here[here->units].units;
        if (here->units < wanted)
            continue;
        if (here->units > wanted)
            here[wanted] = (span){here->units - wanted, false};
        *here = (span){wanted, true};
        return here + 1;
    }
    return NULL;
}

static void pool_release(void *first, void *block)
{
    (void)first;
    ((span *)block)[-1].taken = false;
}

bool rw_pool_in(rw_allocator *allocator, void *buffer, size_t bytes)
{
    if (bytes < 3 * sizeof(span))
        return false;
    span *first = (span *)align_up(buffer, alignof(span));
    size_t units = (bytes - (size_t)((char *)first - (char *)buffer)) / sizeof(span) - 1;
    first[0] = (span){units, false};
    first[units] = (span){0, true};
    *allocator = (rw_allocator){pool_allocate, pool_release, first};
    return true;
}
