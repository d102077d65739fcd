/* Looking things up by name, so that a large spec takes no longer for each name than a small one.
 */
#ifndef GEN_DICTIONARY_H
#define GEN_DICTIONARY_H

#include "arena.h"

#include <stdint.h>

/* All zeros is the empty dictionary. It holds its keys, and does not copy them. */
typedef struct dictionary {
    struct dictionary_entry *entries;
    size_t count, capacity;
} dictionary;

/* NULL if the key has no value. */
void *value_of(const dictionary *known, const char *key);
void set_value(arena *memory, dictionary *known, const char *key, void *value);

uint64_t hash_of(const char *string);

#endif
