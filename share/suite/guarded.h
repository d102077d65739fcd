/* Tensors that touch an unmapped page, with canaries in every byte that is not an element. */
#ifndef SUITE_GUARDED_H
#define SUITE_GUARDED_H

#include <rankwise.h>

enum { CANARY = 0xA5 };

typedef struct guarded {
    rw_tensor tensor;
    unsigned char *pages; /* those between the two guard pages */
    size_t bytes;
} guarded;

/* The bytes that hold a tensor's elements are from data + low up to data + high. */
typedef struct extent {
    int64_t low, high;
} extent;

extent extent_of(const rw_tensor *tensor);

/* Gives memory to a tensor that has all but its data. Its elements end at a guard page, or with
 * `at_start` they begin at one. They hold canaries too. */
guarded guard(rw_tensor described, bool at_start);
void make_read_only(const guarded *memory);
void release_guarded(const guarded *memory);

/* Fills the elements with canaries again, and says whether all other bytes still were. */
bool restore_canaries(const guarded *memory);

#endif
