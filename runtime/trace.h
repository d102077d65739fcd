/* RANKWISE_TRACE: one line on standard error for each call. */
#ifndef RW_TRACE_H
#define RW_TRACE_H

#include <rankwise.h>

/* Prints the op and its dtypes, then what a back end says of the call. */
__attribute__((cold, format(printf, 3, 4))) void
rw_trace(const rw_op *op, const rw_variant *variant, const char *format, ...);

#endif
