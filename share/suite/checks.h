/* The suite that tests a generated library, and the data that the generator gives it. */
#ifndef RANKWISE_CHECKS_H
#define RANKWISE_CHECKS_H

#include <math.h>
#include <rankwise.h>

/* The generator's primitives. */
/* clang-format off */
typedef enum check_primitive {
    IS_CONSTANT, IS_LOAD, IS_PARAM, IS_COUNT, IS_INDEX, IS_STATE_A, IS_STATE_B, IS_FOLDED,
    IS_SCANNED, IS_PICK, IS_NTH, IS_SMALLEST, IS_LARGEST, IS_POSITION, IS_REAL, IS_IMAG, IS_COMPLEX,
    IS_SELECT, IS_EQ, IS_NE, IS_LT, IS_LE, IS_CAST,
    IS_AND, IS_OR, IS_XOR, IS_NOT, IS_SHL, IS_SHR, IS_QUOTIENT, IS_POWER, IS_LESSER, IS_GREATER,
    /* Correctly rounded */
    IS_ADD, IS_SUB, IS_MUL, IS_DIV, IS_FMA, IS_SQRT, IS_NEG, IS_MINIMUM, IS_MAXIMUM, IS_ABS,
    IS_ROUND, IS_FLOOR, IS_CEIL, IS_TRUNC, IS_COPYSIGN, IS_FMOD, IS_NEXTAFTER,
    /* Within a few units in the last place */
    IS_POW, IS_EXP, IS_LOG, IS_TANH, IS_EXP2, IS_EXPM1, IS_LOG2, IS_LOG10, IS_LOG1P, IS_CBRT, IS_ERF,
    IS_ERFC, IS_SIN, IS_COS, IS_TAN, IS_ASIN, IS_ACOS, IS_ATAN, IS_SINH, IS_COSH, IS_ASINH, IS_ACOSH,
    IS_ATANH, IS_ATAN2, IS_HYPOT
} check_primitive;
/* clang-format on */

typedef struct check_node {
    check_primitive primitive;
    rw_dtype dtype;
    int arity, operands[3];
    int slot;               /* the input, param or field; a cast's dtype */
    uint64_t bits;          /* of a constant: an extended integer, or a double */
    uint32_t varies, along; /* axes, as in rankwise/recipe.h */
} check_node;

/* A field of a reduction's state. */
typedef struct check_field {
    int first, count; /* the fields of that state */
    uint32_t along, space;
    bool scans;
    int identity, lift, merge;
} check_field;

/* A variant's formula as its spec wrote it, with helpers inlined. */
typedef struct check_formula {
    int node_count, field_count;
    const check_node *nodes;
    const check_field *fields;
    const int *results;
} check_formula;

typedef struct check_part {
    struct {
        rw_dtype dtype;
        uint64_t bits;
    } written;
    double last_digit; /* the unit of its last digit after a decimal point, else 0 */
} check_part;

typedef struct check_number {
    check_part parts[2];
} check_number;

typedef struct check_array {
    int rank;
    const int64_t *shape;
    const check_number *numbers;
} check_array;

typedef struct check_example {
    const char *place;
    bool fails, lists_axes;
    int axis_count, variant_count;
    const int *axes, *variants;
    const rw_scalar *params;
    const check_array *tensors; /* the inputs, then the results unless it fails */
} check_example;

typedef struct check_op {
    const rw_op *op;
    const check_formula *formulas; /* by variant */
    int routine_count;
    const check_formula *routine_formulas;
    int example_count;
    const check_example *examples;
} check_op;

/* Runs every variant in every setting, in many shapes and layouts, against the reference; and
 * likewise each routine, as an op of its own. */
void check_variants(const check_op *checked);
void check_examples(const check_op *checked);

#endif
