/* Look-ups and selection on the CPU. */
#ifndef RW_CPU_SELECT_H
#define RW_CPU_SELECT_H

#include "context.h"
#include "recipe/selection.h"

rw_status rw_select_on_cpu(rw_context *ctx, const rw_selection *selection);

#endif
