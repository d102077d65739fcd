/* Aligned blocks that remember their allocator, and the two built-in allocators. */
#ifndef RW_MEMORY_H
#define RW_MEMORY_H

#include <rankwise/program.h>

/* Stands just before its data, which starts on a cache line. */
typedef struct rw_owner {
    rw_allocator allocator;
    void *block;
} rw_owner;

/* NULL if the allocator fails. */
rw_owner *rw_acquire_block(const rw_allocator *allocator, size_t bytes);
void rw_release_block(rw_owner *owner);

static inline char *rw_owned_data(rw_owner *owner)
{
    return (char *)(owner + 1);
}

extern const rw_allocator rw_heap_allocator;

/* A first-fit allocator inside `buffer`. False if the buffer cannot hold its bookkeeping. */
bool rw_pool_in(rw_allocator *allocator, void *buffer, size_t bytes);

#endif
