/* The GPU's instructions that convert between f16 and f32. */
#ifndef SHIM_HALF_H
#define SHIM_HALF_H

#include <math.h>
#include <stdint.h>

inline float widen_half(uint16_t half)
{
    const int exponent = half >> 10 & 31, fraction = half & 1023;
    const float size = exponent == 31  ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? ldexpf(float(fraction), -24)
                                       : ldexpf(float(fraction + 1024), exponent - 25);
    return half >> 15 ? -size : size;
}

inline uint16_t round_to_half(float x)
{
    const int sign = signbit(x) ? 0x8000 : 0;
    if (!(fabsf(x) < 0x1p16F))
        return uint16_t(isnan(x) ? 0x7fff : sign | 0x7c00);
    /* A fraction that rounds up to 2048 carries into the exponent, as it should. */
    const int exponent = fabsf(x) < 0x1p-14F ? -14 : ilogbf(x);
    return uint16_t(sign | (((exponent + 14) << 10) + int(rintf(ldexpf(fabsf(x), 10 - exponent)))));
}

#endif
