/* Transcendental functions. Each lane's result depends on that lane alone.
 *
 * The headers in math/ are templates, read once for f32 and once for f64, in the terms below. The
 * common functions are inline. The others are called, which keeps kernels quick to compile. */
#ifndef RANKWISE_SIMD_MATH_H
#define RANKWISE_SIMD_MATH_H

#include <math.h>
#include <rankwise/simd/polynomials.h>

#define ELEMENT BY_WIDTH(float, double)
#define REAL BY_WIDTH(rw_f32, rw_f64)
#define BITS BY_WIDTH(rw_u32, rw_u64)
#define MASK BY_WIDTH(rw_m32, rw_m64)
#define FRACTION_BITS BY_WIDTH(23, 52)
#define BIAS BY_WIDTH(127, 1023)

/* The primitive of that name for this type, and for its masks. */
#define F(name) BY_WIDTH(rw_##name##_f32, rw_##name##_f64)
#define M(name) BY_WIDTH(rw_##name##_m32, rw_##name##_m64)
#define LIBM(name) BY_WIDTH(name##f, name)
#define K(constant) F(splat)((ELEMENT)(constant))
#define IF(test, a, b, yes, no) F(select)(F(test)(a, b), yes, no)
#define TERMS(table) ((int)(sizeof(table) / sizeof *(table)))
#define SCALED_POLYNOMIAL(name, factor, x) \
    F(horner)(F(name##_terms), TERMS(F(name##_terms)), factor, x)
#define POLYNOMIAL(name, x) SCALED_POLYNOMIAL(name, 1, x)

/* The first float with no fraction bits. */
#define WHOLE ((ELEMENT)(INT64_C(1) << FRACTION_BITS))
#define PI 0x1.921fb54442d18p1
#define LOG2_E 0x1.71547652b82fep0
/* ln 2 in two parts. The first has few bits, so that its product with an exponent is exact. */
#define LN2_HIGH BY_WIDTH(0x1.62e4p-1, 0x1.62e42fefa3800p-1)
#define LN2_LOW BY_WIDTH(0x1.7f7d1cp-20, 0x1.ef35793c76730p-45)

#define BY_WIDTH(of_f32, of_f64) of_f32
#include <rankwise/simd/math/functions.h>
#undef BY_WIDTH
#define BY_WIDTH(of_f32, of_f64) of_f64
#include <rankwise/simd/math/functions.h>
#undef BY_WIDTH

#undef ELEMENT
#undef REAL
#undef BITS
#undef MASK
#undef FRACTION_BITS
#undef BIAS
#undef F
#undef M
#undef LIBM
#undef K
#undef IF
#undef TERMS
#undef SCALED_POLYNOMIAL
#undef POLYNOMIAL
#undef WHOLE
#undef PI
#undef LOG2_E
#undef LN2_HIGH
#undef LN2_LOW

#endif
