/* Whether strided tensors share bytes. The answers are exact, except that a layout too tangled to
 * decide within a fixed effort counts as overlapping. Layouts must have been checked. */
#ifndef RW_OVERLAP_H
#define RW_OVERLAP_H

#include "tensor.h"

/* The cheap first test: whether the byte ranges around two tensors meet at all. */
static inline bool rw_ranges_meet(const rw_tensor *a, const rw_footprint *a_bytes,
                                  const rw_tensor *b, const rw_footprint *b_bytes)
{
    int64_t gap = (int64_t)((uintptr_t)b->data - (uintptr_t)a->data);
    return gap < a_bytes->high - b_bytes->low && gap > a_bytes->low - b_bytes->high &&
           a_bytes->count && b_bytes->count;
}

/* For tensors whose ranges meet. */
bool rw_elements_meet(const rw_tensor *a, const rw_footprint *a_bytes, const rw_tensor *b,
                      const rw_footprint *b_bytes);

/* For a tensor that is not empty. */
bool rw_overlaps_itself(const rw_tensor *tensor);

/* Whether `input`, once broadcast, has each element exactly where `result` has it. */
bool rw_aliases_exactly(const rw_tensor *result, const rw_tensor *input);

#endif
