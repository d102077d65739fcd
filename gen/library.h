/* A checked spec: its ops, with a formula for each combination of dtypes, and its examples. */
#ifndef GEN_LIBRARY_H
#define GEN_LIBRARY_H

#include "graph.h"
#include "lower/program.h"
#include "recipe/recipe.h"
#include "syntax/spec.h"

/* A core axis of an op. */
typedef struct core {
    const char *name; /* NULL if it is known by its size alone */
    int leader;       /* the core axis that has the size of them both; often itself */
    int size;         /* of a leader: fixed by the spec, or -1 */
    int param;        /* of a leader that neither the spec nor an input fixes, else -1 */
    variation among;  /* the axes from which as many elements are selected */
} core;

typedef struct variant {
    const declaration *declared;
    dtype_list variables; /* the dtype of each type variable */
    dtype_list dtypes;    /* of the inputs, then of the results */
    limits limits;
    formula written; /* before any optimisation */

    /* Lowered */
    variation nonempty; /* the axes that must have an element */
    bool in_order;
    /* It has one or the other. Both are fastest first, and the last suits every call. */
    LIST(program) programs;
    LIST(recipe) recipes;
} variant;

typedef struct tensor {
    const char *name;
    bool reduced;  /* a kept input, or a result that has the reduced shape */
    bool concrete; /* an input whose type names no type variable */
    int_list cores;
} tensor;

typedef struct param {
    const char *name;
    dtype type;
    bool has_default;
    constant default_value;
} param;

typedef struct number {
    constant parts[2];
    int part_count;
    double last_digits[2];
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

/* What an op that `grad` made is the gradient of. Its last inputs are the cotangents. */
typedef struct gradient {
    const char *of; /* NULL for any other op */
    int input, cotangent_count;
} gradient;

typedef struct op op;
typedef LIST(op) op_list;

struct op {
    const char *name;
    declaration_list declarations; /* several, if they share the name */
    LIST(tensor) tensors;          /* the inputs, then the results */
    int input_count;
    LIST(param) params;
    LIST(core) cores;
    bool has_axes;
    bool scans; /* along the axes of the call, so there must be one */
    /* Its kernels for pairs are for when these inputs are the same for all of their lanes. */
    uint32_t shared;
    LIST(variant) variants; /* by the dtypes of their inputs, in promotion order */
    LIST(example) examples;
    gradient gradient;
    /* What its recipes run: ops of one variant, without core axes, that have programs. */
    op_list routines;
};

static inline variation cores_of(const tensor *own)
{
    variation axes = 0;
    EACH(number, own->cores)
        axes |= core_axis(*number);
    return axes;
}

static inline const core *leader_of(const op *whole, int number)
{
    return &whole->cores.items[whole->cores.items[number].leader];
}

/* A bit for each input that is not kept, if any is. */
static inline uint32_t full_inputs_beside_kept(const op *whole)
{
    uint32_t kept = 0, full = 0;
    for (int t = 0; t < whole->input_count; t++)
        *(whole->tensors.items[t].reduced ? &kept : &full) |= UINT32_C(1) << t;
    return kept ? full : 0;
}

/* Whether it is a gradient whose input another can stretch. */
static inline bool may_be_stretched(const op *whole)
{
    return whole->gradient.of && whole->input_count - whole->gradient.cotangent_count > 1;
}

/* The ops whose programs do an op's work: its routines, or else itself. */
static inline op_list routines_of(const op *whole)
{
    return whole->variants.items[0].recipes.count ? whole->routines : (op_list){(op *)whole, 1};
}

typedef struct library {
    const spec *source;
    const char *name;
    op_list ops;
    dictionary positions; /* of the ops; each value is an int */
} library;

#endif
