/* Facts about dtypes. Sets of dtypes are masks of RW_BIT(dtype). */
#ifndef RW_DTYPE_H
#define RW_DTYPE_H

#include "numbers.h"

#include <rankwise.h>

#define RW_DTYPE_COUNT (RW_C128 + 1)

#define RW_SIGNED_DTYPES (RW_BIT(RW_I8) | RW_BIT(RW_I16) | RW_BIT(RW_I32) | RW_BIT(RW_I64))
#define RW_HALF_DTYPES (RW_BIT(RW_F16) | RW_BIT(RW_BF16))
#define RW_FLOAT_DTYPES (RW_HALF_DTYPES | RW_BIT(RW_F32) | RW_BIT(RW_F64))
#define RW_COMPLEX_DTYPES (RW_BIT(RW_C64) | RW_BIT(RW_C128))
#define RW_REAL_DTYPES (RW_BIT(RW_C64) - RW_BIT(RW_BOOL))

typedef struct rw_dtype_facts {
    const char *name;
    int size, alignment;
    uint32_t safe_casts; /* the dtypes that it casts to safely, in NumPy's sense */
} rw_dtype_facts;

extern const rw_dtype_facts rw_dtype_table[RW_DTYPE_COUNT];

static inline bool rw_is_dtype(rw_dtype dtype)
{
    return (unsigned)dtype - 1 < RW_DTYPE_COUNT - 1;
}

#endif
