/* The shortcut for the commonest call: an op without axes on dense tensors in cache that have
 * its own dtypes and one order of axes. Validating, planning and tiling take many times longer than
 * a small call's kernel; the shortcut does all three in one pass. It reports nothing: a call that
 * is unusual or wrong in any way is left to the general path. */
#ifndef RW_CPU_SHORTCUT_H
#define RW_CPU_SHORTCUT_H

#include "context.h"

/* False, with nothing written, unless the call is of that kind. */
bool rw_take_shortcut(rw_context *ctx, const rw_op *op, rw_tensor *const *results,
                      const rw_tensor *const *inputs, const rw_scalar *params);
/* Likewise rw_infer, if there is one new result and the first input has its shape. */
bool rw_infer_by_shortcut(const rw_op *op, rw_tensor *const *results,
                          const rw_tensor *const *inputs, const rw_scalar *params);

#endif
