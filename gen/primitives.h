/* The primitives: what a formula is made of once helpers are inlined. Each back end implements
 * them under these names; the prelude builds everything else from them. */
#ifndef GEN_PRIMITIVES_H
#define GEN_PRIMITIVES_H

#include "dtype.h"

/* The primitives that the generator reasons about. The table goes on with plain functions. */
typedef enum opcode {
    OP_CONSTANT,
    OP_LOAD, /* a port's element; the inputs are the first ports */
    OP_PARAM,
    OP_COUNT,
    OP_INDEX,
    OP_STATE_A, /* a field of the state so far */
    OP_STATE_B, /* a field of the state that it merges with */
    OP_FOLDED,  /* a field's final value */
    OP_SCANNED, /* a field's running value */
    /* These five read a whole axis of their first operand, so no kernel holds them. */
    OP_PICK,     /* its element at a position, which is clamped into range */
    OP_NTH,      /* its element of a rank, likewise */
    OP_SMALLEST, /* its extreme elements, along the core axis in the slot */
    OP_LARGEST,
    OP_POSITION, /* where the elements of a smallest or largest came from */
    /* A complex value is only ever loaded and taken apart, or put together and stored. */
    OP_REAL,
    OP_IMAG,
    OP_COMPLEX,
    OP_DETACH, /* its operand; only a formula that is about to be differentiated has any */
    OP_CAST,   /* between numbers; to f16 or bf16 it rounds, and gives an f32 */
    OP_SELECT,
    OP_EQ,
    OP_NE,
    OP_LT,
    OP_LE,
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_DIV,
    OP_NEG,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_NOT,
    OP_SHL,
    OP_SHR,
    OP_QUOTIENT, /* rounds toward minus infinity; 0 for a zero divisor */
    OP_POWER,    /* of integers, the exponent taken as unsigned */
    OP_POW,
    OP_MINIMUM,
    OP_MAXIMUM,
    OP_LESSER,  /* a < b ? a : b */
    OP_GREATER, /* a > b ? a : b */
    OP_FMA,
    OP_MAD,     /* a * b + c, fused where that is fast */
    OP_MAD_EXP, /* exp(a) * b + c, in which a subnormal exp(a) need not be rounded */
    OP_MAD_EXP2,
    OP_DECAY, /* exp(a), where a is never positive */
    OP_MAD_DECAY,
    OP_MAD_MODEST_EXP, /* only in hopeful steps: `a` is far from overflowing it */
    OP_MAD_MODEST_EXP2,
    OP_ONE_PLUS_EXP,
    OP_ONE_PLUS_EXP2
} opcode;

/* Costs. A function of one or two polynomials is inline in kernels. */
enum { DIVISION = 8, POLYNOMIAL = 14, LONG = 3 * POLYNOMIAL, LIBM = 100 };

typedef struct primitive {
    const char *name; /* in generated code */
    const char
        *spelling; /* in specs; NULL if they cannot call it, and private if it starts with _ */
    int arity;
    dtype_set takes;
    int cost;             /* in vector instructions, roughly */
    const char *mismatch; /* what cannot be done to two types, 1 and 2 */
    double (*of_one)(double), (*of_two)(double, double); /* folds constant floats */
} primitive;

extern const primitive primitives[];
extern const int primitive_count;

const primitive *find_primitive(const char *spelling);

static inline bool compares(opcode op)
{
    return op >= OP_EQ && op <= OP_LE;
}

static inline bool reads_whole_axis(opcode op)
{
    return op >= OP_PICK && op <= OP_POSITION;
}

static inline bool reads_field(opcode op)
{
    return op >= OP_STATE_A && op <= OP_SCANNED;
}

/* Computes a primitive of constants. False if that is better left to run time. */
bool fold_constants(opcode op, const constant *operands, constant *result);

#endif
