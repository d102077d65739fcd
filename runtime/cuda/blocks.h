/* A GPU's memory: the blocks that tensors own, and scratch. */
#ifndef RW_CUDA_BLOCKS_H
#define RW_CUDA_BLOCKS_H

#include "device.h"

/* Scratch never grows or moves, so a captured graph stays good for as long as its context. */
#define RW_CUDA_SCRATCH_BYTES (4 << 20)
/* Room for a block of a recipe, unless one line of it is larger. */
#define RW_CUDA_FEWEST_TEMPORARY_BYTES (9 << 20)

/* The scratch of the context's stream on a GPU, which must be the current one. */
rw_status rw_find_device_scratch(rw_context *ctx, const char *who, rw_device device,
                                 char **scratch);

#endif
