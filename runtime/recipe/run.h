/* Running a recipe, on any device. rankwise/recipe.h has the terms. */
#ifndef RW_RECIPE_RUN_H
#define RW_RECIPE_RUN_H

#include "context.h"
#include "validate.h"

/* The request must have work. */
rw_status rw_run_recipe(rw_context *ctx, const rw_request *request);

#endif
