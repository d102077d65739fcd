/* The primitives that formulas are written in, on one element. They mean what those of
 * rankwise/simd.h mean, and none can trap or overflow. */
#ifndef RANKWISE_CUDA_PRIMITIVES_CUH
#define RANKWISE_CUDA_PRIMITIVES_CUH

#include <rankwise-cuda/dtypes.cuh>

namespace rankwise
{

/* What to compute a T in, so that integers wrap. */
template <class T>
using wrapping = either<is_float<T>, T, either<size_of<T> == 8, uint64_t, uint32_t>>;

#define RW_PRIMITIVE(Result, name, arguments, expression)   \
    template <class T> RW_DEVICE Result op_##name arguments \
    {                                                       \
        return static_cast<Result>(expression);             \
    }

/* clang-format off */
RW_PRIMITIVE(T,    select,  (bool test, T a, T b), test ? a : b)
RW_PRIMITIVE(bool, eq,      (T a, T b), a == b)
RW_PRIMITIVE(bool, ne,      (T a, T b), a != b)
RW_PRIMITIVE(bool, lt,      (T a, T b), a < b)
RW_PRIMITIVE(bool, le,      (T a, T b), a <= b)
RW_PRIMITIVE(T,    add,     (T a, T b), wrapping<T>(a) + wrapping<T>(b))
RW_PRIMITIVE(T,    sub,     (T a, T b), wrapping<T>(a) - wrapping<T>(b))
RW_PRIMITIVE(T,    mul,     (T a, T b), wrapping<T>(a) * wrapping<T>(b))
RW_PRIMITIVE(T,    div,     (T a, T b), a / b)
RW_PRIMITIVE(T,    and,     (T a, T b), a & b)
RW_PRIMITIVE(T,    or,      (T a, T b), a | b)
RW_PRIMITIVE(T,    xor,     (T a, T b), a ^ b)
RW_PRIMITIVE(T,    not,     (T a),      ~a)
RW_PRIMITIVE(T,    lesser,  (T a, T b), a < b ? a : b)
RW_PRIMITIVE(T,    greater, (T a, T b), a > b ? a : b)
/* clang-format on */

RW_DEVICE bool op_not(bool a)
{
    return !a;
}

/* ptxas 13.0 drops an integer's negation when it fuses it into a maximum of three, as in
 * max(abs(x)). So integers are taken from a zero that it cannot see: every grid is one deep. */
template <class T> RW_DEVICE T op_neg(T a)
{
    if constexpr (is_float<T>)
        return -a;
    else
        return op_sub(T(gridDim.z - 1), a);
}

/* The two orders differ only for a NaN or for 0 and -0. Their union is then a NaN, or -0. */
template <class T> RW_DEVICE T op_minimum(T a, T b)
{
    if constexpr (is_float<T>)
        return reinterpret<T>(reinterpret<bits_of<T>>(op_lesser(a, b)) |
                              reinterpret<bits_of<T>>(op_lesser(b, a)));
    else
        return op_lesser(a, b);
}

template <class T> RW_DEVICE T op_maximum(T a, T b)
{
    if constexpr (is_float<T>)
        return -op_minimum(-a, -b);
    else
        return op_greater(a, b);
}

/* ---- Integers ---- */

/* A count that is negative or too large shifts everything out. */
template <class T> RW_DEVICE T op_shl(T a, T count)
{
    return bits_of<T>(count) < 8 * sizeof(T) ? T(wrapping<T>(a) << count) : T(0);
}

template <class T> RW_DEVICE T op_shr(T a, T count)
{
    constexpr int last = 8 * size_of<T> - 1;
    return T(bits_of<T>(count) <= last ? a >> count : is_signed<T> ? a >> last : 0);
}

/* Rounds toward minus infinity, and is 0 for a zero divisor. */
template <class T> RW_DEVICE_CALL T op_quotient(T a, T b)
{
    if (b == 0)
        return 0;
    if constexpr (is_signed<T>)
        return b == -1 ? op_neg(a) : T(a / b - (a % b != 0 && (a < 0) != (b < 0)));
    else
        return T(a / b);
}

/* By squaring. The exponent counts as unsigned. */
template <class T> RW_DEVICE_CALL T op_power(T base, T exponent)
{
    T power = 1;
    for (auto rest = bits_of<T>(exponent); rest; rest >>= 1, base = op_mul(base, base))
        power = rest & 1 ? op_mul(power, base) : power;
    return power;
}

/* ---- Complex numbers ---- */

template <class T> RW_DEVICE auto op_real(T z)
{
    return z.real;
}

template <class T> RW_DEVICE auto op_imag(T z)
{
    return z.imag;
}

template <class T> RW_DEVICE auto op_complex(T real, T imag)
{
    return either<size_of<T> == 4, rw_complex64, rw_complex128>{real, imag};
}

/* ---- Floats ---- */

/* CUDA's f64 hypot overflows near the largest number. A power of two keeps the squares in range. */
template <class T> RW_DEVICE_CALL T op_hypot(T a, T b)
{
    if constexpr (size_of<T> == 4) {
        return hypotf(a, b);
    } else {
        const T size = fabs(a) + fabs(b), step = 0x1p700;
        const T there = size > 0x1p400 ? 1 / step : size < 0x1p-400 ? step : 1;
        const T back = size > 0x1p400 ? step : size < 0x1p-400 ? 1 / step : 1;
        const T x = a * there, y = b * there;
        return fabs(a) == INFINITY || fabs(b) == INFINITY ? INFINITY
                                                          : sqrt(fma(x, x, y * y)) * back;
    }
}

#define RW_FUNCTION(placement, name, function, arguments, values) \
    template <class T> placement T op_##name arguments            \
    {                                                             \
        if constexpr (size_of<T> == 4)                            \
            return function##f values;                            \
        else                                                      \
            return function values;                               \
    }
#define RW_SHORT_1(name) RW_FUNCTION(RW_DEVICE, name, name, (T a), (a))
#define RW_LONG_1(name) RW_FUNCTION(RW_DEVICE_CALL, name, name, (T a), (a))
#define RW_LONG_2(name) RW_FUNCTION(RW_DEVICE_CALL, name, name, (T a, T b), (a, b))

/* clang-format off */
RW_FUNCTION(RW_DEVICE, fma, fma, (T a, T b, T c), (a, b, c))
RW_FUNCTION(RW_DEVICE, mad, fma, (T a, T b, T c), (a, b, c))
RW_FUNCTION(RW_DEVICE, copysign, copysign, (T a, T b), (a, b))
RW_FUNCTION(RW_DEVICE, abs, fabs, (T a), (a))
RW_FUNCTION(RW_DEVICE, round, rint, (T a), (a))
RW_SHORT_1(floor) RW_SHORT_1(ceil) RW_SHORT_1(trunc) RW_SHORT_1(sqrt)
RW_SHORT_1(exp) RW_SHORT_1(exp2) RW_SHORT_1(log) RW_SHORT_1(tanh)
RW_LONG_1(expm1) RW_LONG_1(log2) RW_LONG_1(log10) RW_LONG_1(log1p) RW_LONG_1(cbrt)
RW_LONG_1(sin) RW_LONG_1(cos) RW_LONG_1(tan) RW_LONG_1(asin) RW_LONG_1(acos) RW_LONG_1(atan)
RW_LONG_1(sinh) RW_LONG_1(cosh) RW_LONG_1(asinh) RW_LONG_1(acosh) RW_LONG_1(atanh)
RW_LONG_1(erf) RW_LONG_1(erfc)
RW_LONG_2(pow) RW_LONG_2(fmod) RW_LONG_2(atan2) RW_LONG_2(nextafter)
template <class T> RW_DEVICE T op_mad_exp(T a, T b, T c) { return op_mad(op_exp(a), b, c); }
template <class T> RW_DEVICE T op_mad_exp2(T a, T b, T c) { return op_mad(op_exp2(a), b, c); }
template <class T> RW_DEVICE T op_decay(T a) { return op_exp(a); }
template <class T> RW_DEVICE T op_mad_decay(T a, T b, T c) { return op_mad_exp(a, b, c); }
template <class T> RW_DEVICE T op_one_plus_exp(T a) { return T(1) + op_exp(a); }
template <class T> RW_DEVICE T op_one_plus_exp2(T a) { return T(1) + op_exp2(a); }
/* clang-format on */

} // namespace rankwise

#endif
