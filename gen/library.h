/* A checked spec: its ops, with a formula for each combination of dtypes, and its examples. */
#ifndef GEN_LIBRARY_H
#define GEN_LIBRARY_H

#include "graph.h"
#include "lower/program.h"
#include "syntax/spec.h"

typedef struct variant {
    const declaration *declared;
    dtype_list variables; /* the dtype of each type variable */
    dtype_list dtypes;    /* of the inputs, then of the results */
    limits limits;
    formula written; /* before any optimisation */

    /* Lowered */
    bool nonempty, in_order;
    LIST(program) programs; /* fastest first; the last suits every call */
} variant;

typedef struct tensor {
    const char *name;
    bool reduced;  /* a kept input, or a result that has the reduced shape */
    bool concrete; /* an input whose type names no type variable */
} tensor;

typedef struct param {
    const char *name;
    dtype type;
    bool has_default;
    constant default_value;
} param;

typedef struct number {
    constant value;
    double last_digit;
} number;

typedef struct array {
    LIST(int) shape;
    LIST(number) numbers;
} array;

typedef struct example {
    span where;
    bool fails;
    LIST(array) tensors; /* the inputs, then the results unless it fails */
    LIST(constant) params;
    bool lists_axes;
    LIST(int) axes;
    LIST(int) variants; /* those that it fits */
} example;

typedef struct op {
    const char *name;
    declaration_list declarations; /* several, if they share the name */
    LIST(tensor) tensors;          /* the inputs, then the results */
    int input_count;
    LIST(param) params;
    bool has_axes;
    LIST(variant) variants; /* by the dtypes of their inputs, in promotion order */
    LIST(example) examples;
} op;

typedef struct library {
    const spec *source;
    const char *name;
    LIST(op) ops;
} library;

#endif
