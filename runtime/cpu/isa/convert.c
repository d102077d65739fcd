/* Dense runs converted from one dtype to another. Built once per instruction set. */
#include <rankwise/simd.h>

#include "cpu/movers.h"
#include "numbers.h"

#if RW_ISA_BUILT

/* Here a bool is a "flag": a u8 that is 0 or 1. That makes it one more number. */
typedef rw_u8 rw_flag;

RW_INLINE rw_flag decode_flag(rw_raw bytes)
{
    return rw_lesser_u8((rw_u8)bytes, rw_splat_u8(1));
}

RW_DEFINE_ACCESS(flag, rw_flag, 8, decode_flag, (rw_raw))

#define DEFINE_FLAG_FROM(T, bits, element) \
    RW_UNARY(rw_flag, flag_from, T,        \
             rw_encode_bool(rw_m8_from_m##bits(rw_ne_##T(a, rw_splat_##T(0)))))
RW_EACH_NUMBER(DEFINE_FLAG_FROM)

#define DEFINE_COMPLEX_FROM(T, bits, element)                         \
    DEFINE_WIDENING(c64, f32, T, rw_f32_from_##T(a), rw_splat_f32(0)) \
    DEFINE_WIDENING(c128, f64, T, rw_f64_from_##T(a), rw_splat_f64(0))
#define DEFINE_WIDENING(C, P, T, real, imag)     \
    RW_INLINE rw_##C rw_##C##_from_##T(rw_##T a) \
    {                                            \
        return rw_complex_##P(real, imag);       \
    }
RW_EACH_NUMBER(DEFINE_COMPLEX_FROM)

/* A macro cannot expand itself, so the pairs take two lists. */
/* clang-format off */
/* X(name, dtype, bytes in memory, the type that it loads as) */
#define EACH_SOURCE(X) \
    X(flag, RW_BOOL, 1, u8) X(i8, RW_I8, 1, i8) X(u8, RW_U8, 1, u8) X(i16, RW_I16, 2, i16) \
    X(u16, RW_U16, 2, u16) X(i32, RW_I32, 4, i32) X(u32, RW_U32, 4, u32) X(i64, RW_I64, 8, i64) \
    X(u64, RW_U64, 8, u64) X(f16, RW_F16, 2, f32) X(bf16, RW_BF16, 2, f32) X(f32, RW_F32, 4, f32) \
    X(f64, RW_F64, 8, f64)
#define EACH_TARGET(X, ...) \
    X(flag, RW_BOOL, 1, __VA_ARGS__) X(i8, RW_I8, 1, __VA_ARGS__) X(u8, RW_U8, 1, __VA_ARGS__) \
    X(i16, RW_I16, 2, __VA_ARGS__) X(u16, RW_U16, 2, __VA_ARGS__) X(i32, RW_I32, 4, __VA_ARGS__) \
    X(u32, RW_U32, 4, __VA_ARGS__) X(i64, RW_I64, 8, __VA_ARGS__) X(u64, RW_U64, 8, __VA_ARGS__) \
    X(f16, RW_F16, 2, __VA_ARGS__) X(bf16, RW_BF16, 2, __VA_ARGS__) X(f32, RW_F32, 4, __VA_ARGS__) \
    X(f64, RW_F64, 8, __VA_ARGS__) X(c64, RW_C64, 8, __VA_ARGS__) X(c128, RW_C128, 16, __VA_ARGS__)
/* clang-format on */

#define LANES_OF(T)                 \
    _Generic((rw_##T){0}, rw_i8     \
             : RW_LANES(1), rw_u8   \
             : RW_LANES(1), rw_i16  \
             : RW_LANES(2), rw_u16  \
             : RW_LANES(2), rw_i32  \
             : RW_LANES(4), rw_u32  \
             : RW_LANES(4), rw_f32  \
             : RW_LANES(4), rw_c64  \
             : RW_LANES(4), default \
             : RW_LANES(8))

#define DEFINE_CONVERTER(to, to_dtype, to_size, from, from_dtype, from_size, loaded)         \
    static void to##_from_##from(void *target, const void *source, int64_t count)            \
    {                                                                                        \
        const int lanes = (int)rw_least(LANES_OF(to), LANES_OF(loaded));                     \
        char *out = target;                                                                  \
        const char *in = source;                                                             \
        for (; count >= lanes;                                                               \
             count -= lanes, out += lanes * (to_size), in += lanes * (from_size))            \
            rw_store_##to(out, rw_##to##_from_##loaded(rw_load_##from(in, lanes)), lanes);   \
        if (count > 0)                                                                       \
            rw_store_part_##to(out, rw_##to##_from_##loaded(rw_load_part_##from(in, count)), \
                               count);                                                       \
    }
#define DEFINE_CONVERTERS(...) EACH_TARGET(DEFINE_CONVERTER, __VA_ARGS__)
EACH_SOURCE(DEFINE_CONVERTERS)

/* Between complex dtypes, the parts convert. */
static void c128_from_c64(void *target, const void *source, int64_t count)
{
    f64_from_f32(target, source, 2 * count);
}

static void c64_from_c128(void *target, const void *source, int64_t count)
{
    f32_from_f64(target, source, 2 * count);
}

#define LIST_CONVERTER(to, to_dtype, to_size, from, from_dtype, ...) \
    [to_dtype][from_dtype] = to##_from_##from,
#define LIST_CONVERTERS(...) EACH_TARGET(LIST_CONVERTER, __VA_ARGS__)
rw_converter *const RW_FOR_ISA(rw_converters)[RW_DTYPE_COUNT][RW_DTYPE_COUNT] = {
    [RW_C128][RW_C64] = c128_from_c64,
    [RW_C64][RW_C128] = c64_from_c128,
    EACH_SOURCE(LIST_CONVERTERS)};

#endif
