/* Vector types, for the RW_VECTOR_BYTES that the target has defined. */
#ifndef RANKWISE_SIMD_TYPES_H
#define RANKWISE_SIMD_TYPES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lanes are numbered from the low bytes");

/* Parameters named `size`, `from` and `to` are constants, which inlining folds away. */
#define RW_INLINE static inline __attribute__((always_inline, unused))
#define RW_OUTLINE static __attribute__((noinline, unused))
#define RW_UNROLL _Pragma("GCC unroll 16")
#define RW_SELDOM(condition) __builtin_expect(condition, false)

#define RW_LANES(size) (RW_VECTOR_BYTES / (size))

/* clang-format off */
/* X(name, bits, element) */
#define RW_EACH_SIGNED(X) X(i8, 8, int8_t) X(i16, 16, int16_t) X(i32, 32, int32_t) X(i64, 64, int64_t)
#define RW_EACH_UNSIGNED(X) \
    X(u8, 8, uint8_t) X(u16, 16, uint16_t) X(u32, 32, uint32_t) X(u64, 64, uint64_t)
#define RW_EACH_FLOAT(X) X(f32, 32, float) X(f64, 64, double)
#define RW_EACH_INTEGER(X) RW_EACH_SIGNED(X) RW_EACH_UNSIGNED(X)
#define RW_EACH_NUMBER(X) RW_EACH_INTEGER(X) RW_EACH_FLOAT(X)
#define RW_EACH_WIDTH(X) X(8) X(16) X(32) X(64)
/* clang-format on */

/* The bits of any vector. */
typedef long long rw_raw __attribute__((vector_size(RW_VECTOR_BYTES)));

#define RW_DEFINE_VECTOR(T, bits, element)                                \
    typedef element rw_##T __attribute__((vector_size(RW_VECTOR_BYTES))); \
    RW_INLINE rw_##T rw_splat_##T(element x)                              \
    {                                                                     \
        return x - (rw_##T){0}; /* x + 0 would lose the sign of -0 */     \
    }                                                                     \
    /* 0, 1, 2, ... */                                                    \
    RW_INLINE rw_##T rw_lane_numbers_##T(void)                            \
    {                                                                     \
        return (rw_##T){RW_FOR_LANES_##bits(RW_SAME)};                    \
    }

/* RW_FOR_LANES_32(F) lists F(lane, lanes) for each lane of 32 bits. */
#define RW_SAME(lane, lanes) (lane)
#define RW_2_FROM(n, F, lanes) F(n, lanes), F((n) + 1, lanes)
#define RW_4_FROM(n, ...) RW_2_FROM(n, __VA_ARGS__), RW_2_FROM((n) + 2, __VA_ARGS__)
#define RW_8_FROM(n, ...) RW_4_FROM(n, __VA_ARGS__), RW_4_FROM((n) + 4, __VA_ARGS__)
#define RW_16_FROM(n, ...) RW_8_FROM(n, __VA_ARGS__), RW_8_FROM((n) + 8, __VA_ARGS__)
#define RW_32_FROM(n, ...) RW_16_FROM(n, __VA_ARGS__), RW_16_FROM((n) + 16, __VA_ARGS__)
#if RW_VECTOR_BYTES == 64
#define RW_FOR_LANES_8(F) RW_32_FROM(0, F, 64), RW_32_FROM(32, F, 64)
#define RW_FOR_LANES_16(F) RW_32_FROM(0, F, 32)
#define RW_FOR_LANES_32(F) RW_16_FROM(0, F, 16)
#define RW_FOR_LANES_64(F) RW_8_FROM(0, F, 8)
#elif RW_VECTOR_BYTES == 32
#define RW_FOR_LANES_8(F) RW_32_FROM(0, F, 32)
#define RW_FOR_LANES_16(F) RW_16_FROM(0, F, 16)
#define RW_FOR_LANES_32(F) RW_8_FROM(0, F, 8)
#define RW_FOR_LANES_64(F) RW_4_FROM(0, F, 4)
#else
#define RW_FOR_LANES_8(F) RW_16_FROM(0, F, 16)
#define RW_FOR_LANES_16(F) RW_8_FROM(0, F, 8)
#define RW_FOR_LANES_32(F) RW_4_FROM(0, F, 4)
#define RW_FOR_LANES_64(F) RW_2_FROM(0, F, 2)
#endif

/* Picks lanes of type T by number; those of b follow those of a. */
#ifdef __clang__
#define RW_SHUFFLE(T, a, b, ...) (rw_raw) __builtin_shufflevector((T)(a), (T)(b), __VA_ARGS__)
#else
#define RW_SHUFFLE(T, a, b, ...) (rw_raw) __builtin_shuffle((T)(a), (T)(b), (T){__VA_ARGS__})
#endif

RW_EACH_NUMBER(RW_DEFINE_VECTOR)

typedef rw_f32 rw_f16, rw_bf16;

/* Shorthands for the primitives that are one expression of a, or of a and b. */
#define RW_UNARY(result, name, T, expression)  \
    RW_INLINE result rw_##name##_##T(rw_##T a) \
    {                                          \
        return (result)(expression);           \
    }
#define RW_BINARY(result, name, T, expression)           \
    RW_INLINE result rw_##name##_##T(rw_##T a, rw_##T b) \
    {                                                    \
        return (result)(expression);                     \
    }
#define RW_TERNARY(name, T, expression)                            \
    RW_INLINE rw_##T rw_##name##_##T(rw_##T a, rw_##T b, rw_##T c) \
    {                                                              \
        return (expression);                                       \
    }

#endif
