#include "arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* For a sanitizer each allocation can be a block, so that it sees where each ends. */
#ifdef GEN_SEPARATE_ALLOCATIONS
enum { BLOCK_BYTES = 0, GRAIN = 1 };
#else
enum { BLOCK_BYTES = 1 << 16, GRAIN = alignof(max_align_t) };
#endif

typedef struct arena_block {
    struct arena_block *previous;
    alignas(max_align_t) char data[];
} arena_block;

void *arena_allocate(arena *memory, size_t bytes)
{
    bytes = bytes ? (bytes + GRAIN - 1) / GRAIN * GRAIN : GRAIN;
    jmp_buf *past_limit = memory->past_limit;
    if (past_limit && bytes > memory->limit - memory->used) {
        memory->past_limit = NULL;
        longjmp(*past_limit, 1);
    }
    memory->used += bytes;
    if (bytes > memory->room) {
        size_t room = bytes > BLOCK_BYTES / 8 ? bytes : BLOCK_BYTES;
        arena_block *block = calloc(1, sizeof(arena_block) + room);
        if (!block) {
            fputs("rankwise-gen: error: out of memory\n", stderr);
            exit(EXIT_FAILURE);
        }
        block->previous = memory->blocks;
        memory->blocks = block;
        memory->next = block->data;
        memory->room = room;
    }
    memory->next += bytes;
    memory->room -= bytes;
    return memory->next - bytes;
}

void arena_release(arena *memory)
{
    for (arena_block *block = memory->blocks, *previous; block; block = previous) {
        previous = block->previous;
        free(block);
    }
    *memory = (arena){0};
}

/* A list's capacity is its count rounded up to a power of two. */
void *make_room(arena *memory, void *items, int count, size_t item_size)
{
    if (count & (count - 1))
        return items;
    void *larger = arena_allocate(memory, (count ? 2 * (size_t)count : 1) * item_size);
    return count ? memcpy(larger, items, (size_t)count * item_size) : larger;
}
