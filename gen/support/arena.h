/* The arena that holds everything until the generator ends, and lists that grow in it. */
#ifndef GEN_ARENA_H
#define GEN_ARENA_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct arena {
    struct arena_block *blocks;
    char *next;
    size_t room, used, limit;
    jmp_buf *past_limit; /* NULL for no limit. It is cleared before the jump. */
} arena;

/* Zeroed memory. Ends the process if there is none. */
void *arena_allocate(arena *memory, size_t bytes);
void arena_release(arena *memory);

#define NEW_ARRAY(memory, type, count) \
    ((type *)arena_allocate(memory, sizeof(type) * (size_t)(count)))
#define NEW(memory, type) NEW_ARRAY(memory, type, 1)
#define LENGTH(array) ((int)(sizeof(array) / sizeof(*(array))))

/* All zeros is the empty list. Appending may move the items. */
#define LIST(type)   \
    struct {         \
        type *items; \
        int count;   \
    }

void *make_room(arena *memory, void *items, int count, size_t item_size);

/* The item is evaluated first, so it may itself append to the list. */
#define APPEND(memory, list, ...)                                                       \
    do {                                                                                \
        __typeof__(*(list).items) appended = (__VA_ARGS__);                             \
        (list).items = make_room(memory, (list).items, (list).count, sizeof(appended)); \
        (list).items[(list).count++] = appended;                                        \
    } while (0)

/* Points `item` at each item in turn. */
#define EACH(item, list)                                   \
    for (__typeof__ (&*(list).items)(item) = (list).items; \
         (item) && (item) < (list).items + (list).count; (item)++)

#define POSITION(item, list) ((int)((item) - (list).items))

typedef LIST(int) int_list;

/* -1 if it is not there. */
static inline int find_number(int_list numbers, int wanted)
{
    EACH(each, numbers)
        if (*each == wanted)
            return POSITION(each, numbers);
    return -1;
}

static inline void add_number(arena *memory, int_list *numbers, int wanted)
{
    if (find_number(*numbers, wanted) < 0)
        APPEND(memory, *numbers, wanted);
}

#endif
