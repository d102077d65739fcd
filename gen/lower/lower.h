/* Lowering: each variant's formula is optimised, then cut into the stages of its programs. */
#ifndef GEN_LOWER_H
#define GEN_LOWER_H

#include "library.h"

void lower_library(reporter *report, library *whole);

/* ---- For lowering's own files ---- */

static inline bool is_call_of(const node *value, const char *function)
{
    return &primitives[value->op] == find_primitive(function);
}

/* Cheaper primitives with the same values, then fused products. */
formula optimise(const formula *written);

/* The first part of that; its context is the graph. */
rewrite_rule simplify;

/* The last part. */
formula specialise_exponentials(const formula *fused);

/* Makes `index`, and the fields that only carry it, i32. False if that gains nothing. */
bool shorten_index(const formula *wide, formula *shortened);

/* The x of `best <= x or best != best`, or of its mirror image. NULL for any other two tests. */
const node *find_challenger(const node *comparison, const node *nan_test);

/* Gives a stage its hopeful step, if it can have one. */
void find_hopeful_step(graph *nodes, const program *whole, stage *part);

/* With `keep_costly`, a costly full value that two passes need goes through a buffer. */
program schedule(const op *whole, const variant *typed, const formula *optimised, bool keep_costly);

/* NULL unless the program is a map that can do so. */
const program *move_halves_as_bits(graph *nodes, const program *old);

#endif
