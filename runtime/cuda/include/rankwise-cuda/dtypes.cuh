/* The dtypes, as kernels see them: how each is stored, what it is in a body, and how `as`
 * converts to it. */
#ifndef RANKWISE_CUDA_DTYPES_CUH
#define RANKWISE_CUDA_DTYPES_CUH

#include <rankwise-cuda/launch.h>
#include <string.h>

#define RW_DEVICE __device__ __forceinline__
/* For long code that every lane would otherwise have its own copy of. */
#define RW_DEVICE_CALL __device__ __noinline__

namespace rankwise
{

template <bool FIRST, class A, class B> struct choice {
    using type = A;
};
template <class A, class B> struct choice<false, A, B> {
    using type = B;
};
template <bool FIRST, class A, class B> using either = typename choice<FIRST, A, B>::type;

template <class T> constexpr int size_of = sizeof(T);
template <class T> constexpr bool is_float = false;
template <> inline constexpr bool is_float<float> = true;
template <> inline constexpr bool is_float<double> = true;
template <class T> constexpr bool is_signed = T(-1) < T(0);
template <class T> constexpr bool is_complex = false;
template <> inline constexpr bool is_complex<rw_complex64> = true;
template <> inline constexpr bool is_complex<rw_complex128> = true;

/* The unsigned integer that is as large as T. */
template <class T>
using bits_of =
    either<size_of<T> <= 2, either<size_of<T> == 1, uint8_t, uint16_t>,
           either<size_of<T> <= 8, either<size_of<T> == 4, uint32_t, uint64_t>, __uint128_t>>;

template <class To, class From> RW_DEVICE To reinterpret(From from)
{
    static_assert(size_of<To> == size_of<From>);
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

/* Truncates and saturates. NaN gives 0. */
template <class Integer, class Float> RW_DEVICE Integer saturate(Float x)
{
    constexpr uint64_t highest = UINT64_MAX >> (64 - 8 * size_of<Integer> + is_signed<Integer>);
    constexpr Float end = 2 * Float((highest >> 1) + 1), start = is_signed<Integer> ? -end : 0;
    return x >= end ? Integer(highest) : x > start ? Integer(x) : x <= start ? Integer(start) : 0;
}

/* An f32 whose last bit is set if anything was lost, so that rounding it again is right. */
template <class T> RW_DEVICE float round_to_odd(T x)
{
    if constexpr (size_of<T> < 4 || (size_of<T> == 4 && is_float<T>)) {
        return float(x);
    } else if constexpr (size_of<T> == 8 && !is_float<T>) {
        /* First to an odd f64, which keeps all but the low 11 bits. */
        const uint64_t bits = uint64_t(x), low = 0x7ff;
        const bool exact = (bits + (is_signed<T> ? UINT64_C(1) << 52 : 0)) >> 53 == 0;
        return round_to_odd(double(exact ? x : T((bits | ((bits & low) + low)) & ~low)));
    } else {
        const float nearest = float(x);
        const double size = fabs(double(x)), back = fabs(double(nearest));
        return reinterpret<float>((reinterpret<uint32_t>(nearest) - (size < back)) |
                                  (size != back));
    }
}

template <class T> struct number {
    using value = T;
    using bits = bits_of<T>;
    static RW_DEVICE value decode(bits stored)
    {
        return reinterpret<T>(stored);
    }
    static RW_DEVICE bits encode(value x)
    {
        return reinterpret<bits>(x);
    }
    template <class From> static RW_DEVICE value from(From x)
    {
        if constexpr (is_float<From> && !is_float<T>)
            return saturate<T>(x);
        else
            return T(x);
    }
};

struct boolean {
    using value = bool;
    using bits = uint8_t;
    static RW_DEVICE value decode(bits stored)
    {
        return stored != 0;
    }
    static RW_DEVICE bits encode(value x)
    {
        return x;
    }
    template <class From> static RW_DEVICE value from(From x)
    {
        return x != From(0);
    }
};

/* These are all that kernels need of <cuda_fp16.h>, which would add a fifth to a small op's build.
 * The tests' shim has its own. */
#ifdef __CUDACC__
RW_DEVICE float widen_half(uint16_t half)
{
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(half));
    return x;
}

RW_DEVICE uint16_t round_to_half(float x)
{
    uint16_t half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(x));
    return half;
}
#endif

template <class Format> struct half_float {
    using value = float;
    using bits = uint16_t;
    template <class From> static RW_DEVICE value from(From x)
    {
        return Format::decode(Format::encode(round_to_odd(x)));
    }
};

struct f16 : half_float<f16> {
    static RW_DEVICE value decode(bits stored)
    {
        return widen_half(stored);
    }
    static RW_DEVICE bits encode(value x)
    {
        return round_to_half(x);
    }
};

struct bf16 : half_float<bf16> {
    static RW_DEVICE value decode(bits stored)
    {
        return reinterpret<float>(uint32_t(stored) << 16);
    }
    static RW_DEVICE bits encode(value x)
    {
        const uint32_t wide = reinterpret<uint32_t>(x);
        return bits((x == x ? wide + 0x7fff + (wide >> 16 & 1) : wide | 0x400000) >> 16);
    }
};

template <class T> struct complex_number : number<T> {
    template <class From> static RW_DEVICE T from(From x)
    {
        using Part = decltype(T::real);
        if constexpr (is_complex<From>)
            return {Part(x.real), Part(x.imag)};
        else
            return {Part(x), 0};
    }
};

using i8 = number<int8_t>;
using u8 = number<uint8_t>;
using i16 = number<int16_t>;
using u16 = number<uint16_t>;
using i32 = number<int32_t>;
using u32 = number<uint32_t>;
using i64 = number<int64_t>;
using u64 = number<uint64_t>;
using f32 = number<float>;
using f64 = number<double>;
using c64 = complex_number<rw_complex64>;
using c128 = complex_number<rw_complex128>;

/* clang-format off */
#define RW_EACH_DTYPE(X) \
    X(boolean, RW_BOOL) X(i8, RW_I8) X(u8, RW_U8) X(i16, RW_I16) X(u16, RW_U16) X(i32, RW_I32) \
    X(u32, RW_U32) X(i64, RW_I64) X(u64, RW_U64) X(f16, RW_F16) X(bf16, RW_BF16) X(f32, RW_F32) \
    X(f64, RW_F64) X(c64, RW_C64) X(c128, RW_C128)
/* clang-format on */

template <class Dtype> constexpr rw_dtype code_of = RW_NO_DTYPE;
#define RW_DEFINE_CODE(Dtype, code) template <> inline constexpr rw_dtype code_of<Dtype> = code;
RW_EACH_DTYPE(RW_DEFINE_CODE)

/* A signed integer's kernel may also serve the unsigned one that follows it. */
template <class Dtype> RW_DEVICE bool has_bits_of(rw_dtype dtype)
{
    constexpr int code = code_of<Dtype>;
    constexpr bool is_signed_integer = code < RW_U64 && (code - RW_BOOL) % 2 == 1;
    return dtype == code || (is_signed_integer && dtype == code + 1);
}

/* A complex element is aligned only as its parts are. */
template <class Dtype>
using in_memory =
    either<is_complex<typename Dtype::value>, typename Dtype::value, typename Dtype::bits>;

template <class Dtype> RW_DEVICE typename Dtype::bits load_bits(const char *element)
{
    return reinterpret<typename Dtype::bits>(*reinterpret_cast<const in_memory<Dtype> *>(element));
}

template <class Dtype> RW_DEVICE void store_bits(char *element, typename Dtype::bits bits)
{
    *reinterpret_cast<in_memory<Dtype> *>(element) = reinterpret<in_memory<Dtype>>(bits);
}

template <class Dtype> RW_DEVICE typename Dtype::value load_value(const char *element)
{
    return Dtype::decode(load_bits<Dtype>(element));
}

RW_DEVICE double load_float(const char *element, rw_dtype dtype)
{
    return dtype == RW_F64   ? load_value<f64>(element)
           : dtype == RW_F32 ? load_value<f32>(element)
           : dtype == RW_F16 ? load_value<f16>(element)
                             : load_value<bf16>(element);
}

RW_DEVICE int64_t load_integer(const char *element, rw_dtype dtype)
{
    const int size = dtype < RW_I16 ? 1 : dtype < RW_I32 ? 2 : dtype < RW_I64 ? 4 : 8;
    const uint64_t bits = size == 1   ? load_bits<u8>(element)
                          : size == 2 ? load_bits<u16>(element)
                          : size == 4 ? load_bits<u32>(element)
                                      : load_bits<u64>(element);
    /* Signed and unsigned dtypes alternate. */
    const uint64_t sign = uint64_t((dtype - RW_BOOL) % 2) << (8 * size - 1);
    return int64_t(dtype == RW_BOOL ? bits != 0 : (bits ^ sign) - sign);
}

/* One element of a dtype that only the call knows, as a `To`. Every kernel holds a copy of this, so
 * it first widens the element, which leaves few conversions to compile. */
template <class To> RW_DEVICE typename To::value load_as(const char *element, rw_dtype dtype)
{
    if constexpr (is_complex<typename To::value>) {
        if (dtype >= RW_C64)
            return dtype == RW_C64 ? To::from(load_value<c64>(element))
                                   : To::from(load_value<c128>(element));
    }
    if (dtype >= RW_F16)
        return To::from(load_float(element, dtype));
    const int64_t integer = load_integer(element, dtype);
    return dtype == RW_U64 ? To::from(uint64_t(integer)) : To::from(integer);
}

} // namespace rankwise

#endif
