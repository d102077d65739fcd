/* Integer helpers. */
#ifndef RW_NUMBERS_H
#define RW_NUMBERS_H

#include <stdint.h>

#define RW_BIT(n) (UINT32_C(1) << (n))

/* Loops over the positions of the bits set in a uint32_t, lowest first. */
#define RW_EACH_BIT(bit, mask)                                           \
    for (uint32_t bit##_left = (mask), bit;                              \
         bit##_left && ((bit) = (uint32_t)__builtin_ctz(bit##_left), 1); \
         bit##_left &= bit##_left - 1)

static inline int64_t rw_least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t rw_most(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t rw_magnitude(int64_t a)
{
    return a < 0 ? -a : a;
}

/* For a >= 0 and b > 0. */
static inline int64_t rw_divide_up(int64_t a, int64_t b)
{
    return a / b + (a % b != 0);
}

/* 1 if `n` is 0. */
static inline int64_t rw_floor_power_of_two(int64_t n)
{
    return INT64_C(1) << (63 - __builtin_clzll((uint64_t)n | 1));
}

static inline int64_t rw_round_up(int64_t a, int64_t multiple)
{
    return rw_divide_up(a, multiple) * multiple;
}

/* The least k for which 1 << k is n or more. */
static inline int rw_bits_for(int64_t n)
{
    return n <= 1 ? 0 : 64 - __builtin_clzll((uint64_t)n - 1);
}

#endif
