/* Recipes, as the generator holds them. rankwise/recipe.h in the runtime explains the terms. */
#ifndef GEN_RECIPE_H
#define GEN_RECIPE_H

#include "graph.h"
#include "syntax/tree.h"

typedef struct temporary {
    dtype type;
    variation varies, dense;
    bool carried;
} temporary;

typedef LIST(rw_operand) operand_list;

typedef struct step {
    rw_step_kind kind;
    variation space, along;
    uint64_t sweeps;
    operand_list operands;
    int input_count;
    int routine; /* among the op's */
    int_list givens;
    bool sums;
} step;

typedef struct recipe {
    int unrolled[MAX_CORES];
    bool streams, sums;
    uint32_t in_place;
    LIST(step) steps;
    LIST(temporary) temporaries;
} recipe;

#endif
