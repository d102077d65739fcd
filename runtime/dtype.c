#include "dtype.h"

/* A dtype casts safely to itself and to whatever the next wider dtypes cast to. */
enum {
    FROM_C128 = RW_BIT(RW_C128),
    FROM_C64 = RW_BIT(RW_C64) | FROM_C128,
    FROM_F64 = RW_BIT(RW_F64) | FROM_C128,
    FROM_F32 = RW_BIT(RW_F32) | FROM_F64 | FROM_C64,
    FROM_BF16 = RW_BIT(RW_BF16) | FROM_F32,
    FROM_F16 = RW_BIT(RW_F16) | FROM_F32,
    FROM_U64 = RW_BIT(RW_U64) | FROM_F64,
    FROM_I64 = RW_BIT(RW_I64) | FROM_F64,
    FROM_U32 = RW_BIT(RW_U32) | FROM_I64 | FROM_U64,
    FROM_I32 = RW_BIT(RW_I32) | FROM_I64,
    FROM_U16 = RW_BIT(RW_U16) | FROM_I32 | FROM_U32 | FROM_F32,
    FROM_I16 = RW_BIT(RW_I16) | FROM_I32 | FROM_F32,
    FROM_U8 = RW_BIT(RW_U8) | FROM_I16 | FROM_U16 | FROM_F16 | FROM_BF16,
    FROM_I8 = RW_BIT(RW_I8) | FROM_I16 | FROM_F16 | FROM_BF16,
    FROM_BOOL = RW_BIT(RW_BOOL) | FROM_I8 | FROM_U8
};

/* clang-format off */
const rw_dtype_facts rw_dtype_table[RW_DTYPE_COUNT] = {
    [RW_NO_DTYPE] = {"no dtype", 0, 1, 0},
    [RW_BOOL] = {"bool",  1, 1, FROM_BOOL},
    [RW_I8]   = {"i8",    1, 1, FROM_I8},
    [RW_U8]   = {"u8",    1, 1, FROM_U8},
    [RW_I16]  = {"i16",   2, 2, FROM_I16},
    [RW_U16]  = {"u16",   2, 2, FROM_U16},
    [RW_I32]  = {"i32",   4, 4, FROM_I32},
    [RW_U32]  = {"u32",   4, 4, FROM_U32},
    [RW_I64]  = {"i64",   8, 8, FROM_I64},
    [RW_U64]  = {"u64",   8, 8, FROM_U64},
    [RW_F16]  = {"f16",   2, 2, FROM_F16},
    [RW_BF16] = {"bf16",  2, 2, FROM_BF16},
    [RW_F32]  = {"f32",   4, 4, FROM_F32},
    [RW_F64]  = {"f64",   8, 8, FROM_F64},
    [RW_C64]  = {"c64",   8, 4, FROM_C64},
    [RW_C128] = {"c128", 16, 8, FROM_C128},
};
/* clang-format on */

size_t rw_dtype_size(rw_dtype dtype)
{
    return rw_is_dtype(dtype) ? (size_t)rw_dtype_table[dtype].size : 0;
}

const char *rw_dtype_name(rw_dtype dtype)
{
    return rw_dtype_table[rw_is_dtype(dtype) ? dtype : RW_NO_DTYPE].name;
}
