/* A step that picks elements off one axis, as each device is asked to run it. */
#ifndef RW_RECIPE_SELECTION_H
#define RW_RECIPE_SELECTION_H

#include "plan.h"

/* The plan is elementwise, over the first elements of lines. A line of the first tensor lies along
 * the axis that is read, and one of the best keys or their positions is dense. */
typedef struct rw_selection {
    rw_step_kind kind;
    const rw_request *request; /* its tensors are the step's operands */
    const rw_plan *plan;
    int64_t length, stride; /* of a line of the first tensor; keys are dense */
    int64_t wanted;         /* how many of the best */
    int64_t base;           /* how many elements earlier blocks have had */
} rw_selection;

#endif
