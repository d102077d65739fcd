#include "dictionary.h"

#include "text.h"

typedef struct dictionary_entry {
    const char *key;
    void *value;
} dictionary_entry;

/* FNV-1a */
uint64_t hash_of(const char *string)
{
    uint64_t hash = 0xCBF29CE484222325U;
    for (; *string; string++)
        hash = (hash ^ (unsigned char)*string) * 0x100000001B3U;
    return hash;
}

/* The key's entry, or the free one where it would go. At least half are free. */
static dictionary_entry *find_entry(const dictionary *known, const char *key)
{
    size_t at = hash_of(key) % known->capacity;
    while (known->entries[at].key && !same(known->entries[at].key, key))
        at = (at + 1) % known->capacity;
    return &known->entries[at];
}

void *value_of(const dictionary *known, const char *key)
{
    return known->count ? find_entry(known, key)->value : NULL;
}

void set_value(arena *memory, dictionary *known, const char *key, void *value)
{
    if (2 * known->count >= known->capacity) {
        const dictionary old = *known;
        known->capacity = 4 * old.count + 7;
        known->entries = NEW_ARRAY(memory, dictionary_entry, known->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].key)
                *find_entry(known, old.entries[i].key) = old.entries[i];
    }
    dictionary_entry *entry = find_entry(known, key);
    known->count += !entry->key;
    *entry = (dictionary_entry){key, value};
}
