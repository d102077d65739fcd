/* Making and checking f32 tensors that are too large to list. */
#ifndef TESTS_LARGE_H
#define TESTS_LARGE_H

#include "tensors.h"

/* Small whole numbers, whose sums are exact. */
rw_tensor *digits(rw_shape shape);
const rw_tensor *dense_copy(const rw_tensor *view);

/* Of a standard op with one result. `axes` has a bit for each. */
rw_tensor call(const char *name, const rw_tensor *a, const rw_tensor *b, uint32_t axes);
/* Whether it holds these bytes. Frees it. */
bool holds(rw_tensor got, const void *wanted);
/* Checks an op of each kind that has axes. `x` has the values of `dense`, in any layout. */
void check_axes(const rw_tensor *x, const rw_tensor *dense, uint32_t axes);

/* An executor on the calling thread. It notes, in an int, the fewest tasks that it has been given.
 */
void run_in_turn(void *fewest_tasks, int tasks, rw_task *task, void *job);

#endif
