/* What RANKWISE_TRACE says of a call on the CPU: its plan and its kernels. */
#ifndef RW_CPU_DESCRIBE_H
#define RW_CPU_DESCRIBE_H

#include "slices.h"
#include "tiling.h"

void rw_trace_tiling(const rw_tiling *tiling);
void rw_trace_shortcut(const rw_dense_map *map, rw_isa isa, int workers);

#endif
