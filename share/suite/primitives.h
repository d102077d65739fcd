/* The reference's primitives. Each gives its value, and how far a right kernel may be from it. */
#ifndef SUITE_PRIMITIVES_H
#define SUITE_PRIMITIVES_H

#include "checks.h"
#include "values.h"

/* Widens it to cover a sum that takes it fused or not. */
void take_as_term(estimate *value);

/* `taken` is the dtype of the last operand. */
void apply_primitive(const check_node *node, rw_dtype taken, const estimate *operands,
                     estimate *made);

#endif
