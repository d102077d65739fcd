#include "arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 20 };

typedef struct arena_block {
    struct arena_block *previous;
    alignas(max_align_t) char data[];
} arena_block;

void *arena_allocate(arena *memory, size_t bytes)
{
    bytes = (bytes / alignof(max_align_t) + 1) * alignof(max_align_t);
    if (bytes > memory->room) {
        size_t room = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
        arena_block *block = calloc(1, sizeof(arena_block) + room);
        if (!block) {
            fputs("rankwise-gen: error: out of memory\n", stderr);
            exit(EXIT_FAILURE);
        }
        block->previous = memory->blocks;
        *memory = (arena){block, block->data, room};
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
