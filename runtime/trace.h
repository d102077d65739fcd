/* RANKWISE_TRACE: one line on standard error for each call, or each step of its recipe. */
#ifndef RW_TRACE_H
#define RW_TRACE_H

#include "recipe/selection.h"

/* Prints the op and its dtypes, then what a back end says of the call. */
__attribute__((cold, format(printf, 3, 4))) void
rw_trace(const rw_op *op, const rw_variant *variant, const char *format, ...);

/* Ends with how it is shared, as in "threads 2". */
__attribute__((cold)) void rw_trace_selection(const rw_selection *selection, const char *sharers,
                                              int count);

#endif
