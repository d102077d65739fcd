/* Copies from one device to another. */
#ifndef RW_TRANSFER_H
#define RW_TRANSFER_H

#include "validate.h"

/* `copy` is rw_copy's op. The copy has ended when this returns. */
rw_status rw_transfer(rw_context *ctx, const rw_op *copy, rw_tensor *to, const rw_tensor *from);

#endif
