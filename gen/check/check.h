/* The checker: a resolved spec becomes a library. Use it only if nothing was reported. */
#ifndef GEN_CHECK_H
#define GEN_CHECK_H

#include "library.h"

library check_spec(reporter *report, const spec *whole);

/* ---- For the checker's own files ---- */

/* NULL if there is none. */
op *find_op(const library *whole, const char *wanted);
void add_op(arena *memory, library *whole, op fresh);
/* Fails unless an op may have this name. */
void check_symbol(reporter *report, const spec *whole, name own);

/* Adds the ops that a `grad` makes. The op that it names has all of its variants. */
void check_gradients(reporter *report, const declaration *declared, library *whole);

/* Adds an example to its op, which has all of its variants. */
void check_example(reporter *report, const declaration *declared, op *target);

/* Evaluates an expression that may use no argument: a default, or a number in an example. */
number evaluate_constant(reporter *report, const expr *expression, dtype type);

#endif
