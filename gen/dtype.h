/* Dtypes as the generator sees them, and constants of those dtypes. */
#ifndef GEN_DTYPE_H
#define GEN_DTYPE_H

#include "support/text.h"

#include <stdint.h>

/* In promotion order. */
typedef enum dtype {
    NO_DTYPE,
    BOOL,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    BF16,
    F32,
    F64,
    C64,
    C128,
    DTYPE_COUNT
} dtype;

typedef LIST(dtype) dtype_list;

typedef uint32_t dtype_set;
#define ONLY(type) ((dtype_set)1 << (type))
#define SIGNED (ONLY(I8) | ONLY(I16) | ONLY(I32) | ONLY(I64))
#define UNSIGNED (ONLY(U8) | ONLY(U16) | ONLY(U32) | ONLY(U64))
#define INTEGERS (SIGNED | UNSIGNED)
#define HALVES (ONLY(F16) | ONLY(BF16))
#define FLOATS (HALVES | ONLY(F32) | ONLY(F64))
#define NUMBERS (INTEGERS | FLOATS)
#define BITS (ONLY(BOOL) | INTEGERS)
#define REALS (ONLY(BOOL) | NUMBERS)
#define COMPLEXES (ONLY(C64) | ONLY(C128))
#define EVERY_DTYPE (REALS | COMPLEXES)

typedef struct dtype_facts {
    const char *name, *c_type;
    int size;
    int precision;  /* of a float, in bits */
    double largest; /* finite value of a float */
} dtype_facts;

extern const dtype_facts dtypes[DTYPE_COUNT];

static inline bool is_in(dtype type, dtype_set set)
{
    return ONLY(type) & set;
}

/* What a stored dtype is inside a body. */
static inline dtype computed_as(dtype type)
{
    return is_in(type, HALVES) ? F32 : type;
}

/* What a complex dtype has two of. Any other is its own part. */
static inline dtype part_of(dtype type)
{
    return type == C64 ? F32 : type == C128 ? F64 : type;
}

dtype find_dtype(const char *name);
dtype_set set_of(dtype_list list);
/* "integers", "bool or integers", "f32 or f64" */
const char *describe_set(arena *memory, dtype_set set);

/* wide(T), floating(T) and part(T). */
typedef struct type_function {
    const char *name;
    dtype (*apply)(dtype type);
} type_function;

enum { TYPE_FUNCTION_COUNT = 3 };
extern const type_function type_functions[TYPE_FUNCTION_COUNT];

/* ---- Constants ---- */

/* Of a real dtype. Narrow integers are held extended, and narrow floats exactly. */
typedef struct constant {
    dtype type;
    union {
        int64_t integer;
        uint64_t bits;
        double real;
    };
} constant;

constant lowest_of(dtype type);
constant highest_of(dtype type);

/* As `as` converts. Not to f16 or bf16. */
constant convert(constant value, dtype type);
/* Whether an integer is in a type's range, or a float does not overflow. */
bool fits(constant value, dtype type);

/* The value as a spec would write it, and as C would. */
const char *constant_text(arena *memory, constant value);
const char *constant_in_c(arena *memory, constant value);

#endif
