/* The reference's interpreter. It stands at one place, and evaluates a formula's nodes there. */
#ifndef SUITE_INTERPRETER_H
#define SUITE_INTERPRETER_H

#include "reference.h"

/* "An axis" is a bit, as in rankwise/recipe.h. These arrays are indexed by its position. */
enum { AXES = 2 + RW_MAX_CORES };

/* A kernel merges in another order, and some hundreds of elements in a row. This many roundings
 * for each level of the reference's pairwise tree cover that. */
#define ROUNDINGS_PER_MERGE 32

/* Values that are worked out once for each result, by their place along some axes. */
typedef struct table {
    estimate *values;
    int64_t *stamps; /* 1 + the result that they are good for */
} table;

typedef struct interpreter {
    reference_call *call;
    const check_formula *formula;
    rw_shape domain;
    int64_t sizes[AXES], at[AXES];
    int64_t coordinates[RW_MAX_RANK];
    bool merging;
    estimate *a, *b; /* the states of the latest merge */
    table *by_field; /* kept by a reduction's first field */
    table *by_node;
    estimate *values; /* by node; good where `stamps` holds `now` */
    int64_t *stamps, now;
} interpreter;

static inline int axis_number(uint32_t axis)
{
    return __builtin_ctz(axis);
}

/* ---- reference.c ---- */

void move_along(interpreter *it, uint32_t axis, int64_t position);
estimate evaluate(interpreter *it, int id);
/* The `width` values for the current place along `axes`. They count as known from then on. */
estimate *look_up(const interpreter *it, table *own, uint32_t axes, int width, bool *known);

/* ---- along.c: nodes that read a whole axis ---- */

estimate read_field(interpreter *it, const check_node *node);
estimate read_element_of_axis(interpreter *it, int id);

/* ---- unstretch.c ---- */

/* Sums `terms` to a shape that broadcasts to theirs, and frees them. */
dense unstretch(dense terms, rw_shape shape, rw_dtype computed, rw_dtype stored);

#endif
