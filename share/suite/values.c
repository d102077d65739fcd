#include "values.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    int precision, bias;
} formats[] = {
    [RW_F16] = {11, 15}, [RW_BF16] = {8, 127}, [RW_F32] = {24, 127}, [RW_F64] = {53, 1023}};

bool is_float(rw_dtype dtype)
{
    return dtype >= RW_F16;
}

bool is_signed(rw_dtype dtype)
{
    return dtype == RW_I8 || dtype == RW_I16 || dtype == RW_I32 || dtype == RW_I64;
}

int parts_in(rw_dtype dtype)
{
    return dtype >= RW_C64 ? 2 : 1;
}

rw_dtype part_dtype(rw_dtype dtype)
{
    return dtype == RW_C64 ? RW_F32 : dtype == RW_C128 ? RW_F64 : dtype;
}

double spacing(double x, rw_dtype dtype)
{
    int lowest = 1 - formats[dtype].bias, exponent = x != 0 && isfinite(x) ? ilogb(x) : lowest;
    return ldexp(1, (exponent > lowest ? exponent : lowest) + 1 - formats[dtype].precision);
}

double round_to(long double x, rw_dtype dtype)
{
    if (dtype == RW_F32 || dtype == RW_F64)
        return dtype == RW_F32 ? (float)x : (double)x;
    double step = spacing((double)x, dtype), rounded = (double)(rintl(x / step) * step);
    return fabs(rounded) >= ldexp(2, formats[dtype].bias) ? copysign(INFINITY, rounded) : rounded;
}

uint64_t wrap_to(uint64_t bits, rw_dtype dtype)
{
    int unused = dtype == RW_BOOL ? 63 : 64 - 8 * (int)rw_dtype_size(dtype);
    return is_signed(dtype) ? (uint64_t)((int64_t)(bits << unused) >> unused)
                            : bits << unused >> unused;
}

estimate estimate_of(rw_dtype dtype, uint64_t bits)
{
    estimate value = {.bits = is_float(dtype) ? 0 : bits};
    if (is_float(dtype))
        memcpy(&value.real, &bits, sizeof bits);
    return value;
}

bool identical(estimate a, estimate b)
{
    if (isnan(a.real) || isnan(b.real))
        return isnan(a.real) && isnan(b.real);
    return a.bits == b.bits && a.real == b.real && !signbit(a.real) == !signbit(b.real);
}

static uint64_t saturate(double real, rw_dtype dtype)
{
    int bits = 8 * (int)rw_dtype_size(dtype) - is_signed(dtype);
    uint64_t highest = UINT64_MAX >> (64 - bits);
    if (isnan(real) || (real < 0 && !is_signed(dtype)))
        return 0;
    if (fabs(real) >= ldexp(1, bits))
        return real > 0 ? highest : ~highest;
    return real < 0 ? (uint64_t)(int64_t)real : (uint64_t)real;
}

estimate convert_value(estimate value, rw_dtype from, rw_dtype to)
{
    estimate made = {.unsure = value.unsure};
    if (to == RW_BOOL)
        made.bits = is_float(from) ? value.real != 0 : value.bits != 0;
    else if (!is_float(to))
        made.bits = is_float(from) ? saturate(value.real, to) : wrap_to(value.bits, to);
    else if (is_float(from))
        made.real = round_to(value.real, to);
    else
        made.real = round_to(is_signed(from) ? (long double)(int64_t)value.bits : value.bits, to);
    return made;
}

/* ---- Memory ---- */

static double decode(uint64_t bits, rw_dtype dtype)
{
    int fraction_bits = formats[dtype].precision - 1, bias = formats[dtype].bias;
    uint64_t unit = UINT64_C(1) << fraction_bits, fraction = bits % unit;
    int exponent = (int)(bits / unit % (2 * (uint64_t)bias + 2));
    double size = exponent == 2 * bias + 1 ? (fraction ? NAN : INFINITY)
                  : exponent == 0
                      ? ldexp((double)fraction, 1 - bias - fraction_bits)
                      : ldexp((double)(unit + fraction), exponent - bias - fraction_bits);
    return bits >> (8 * rw_dtype_size(dtype) - 1) ? -size : size;
}

/* The value must be one that the dtype holds. */
static uint64_t encode(double real, rw_dtype dtype)
{
    int fraction_bits = formats[dtype].precision - 1, bias = formats[dtype].bias;
    uint64_t sign = (uint64_t)(signbit(real) != 0) << (8 * rw_dtype_size(dtype) - 1);
    if (!isfinite(real))
        return sign | (uint64_t)(4 * bias + 2 + (isnan(real) != 0)) << (fraction_bits - 1);
    double step = spacing(real, dtype);
    uint64_t binades = (uint64_t)(ilogb(step) - ilogb(spacing(0, dtype)));
    return sign | ((binades << fraction_bits) + (uint64_t)(fabs(real) / step));
}

static char *find_part(const rw_tensor *tensor, int64_t position)
{
    const int parts = parts_in(tensor->dtype);
    const int64_t offset = offset_of(tensor, position / parts) * parts + position % parts;
    return (char *)tensor->data + offset * (int64_t)rw_dtype_size(part_dtype(tensor->dtype));
}

estimate read_part(const rw_tensor *tensor, int64_t position)
{
    const rw_dtype dtype = part_dtype(tensor->dtype);
    uint64_t bits = 0;
    memcpy(&bits, find_part(tensor, position), rw_dtype_size(dtype));
    if (is_float(dtype))
        return (estimate){.real = decode(bits, dtype)};
    return (estimate){.bits = dtype == RW_BOOL ? bits : wrap_to(bits, dtype)};
}

estimate read_part_as(const rw_tensor *tensor, int64_t position, rw_dtype dtype)
{
    const rw_dtype own = part_dtype(tensor->dtype);
    const int spread = parts_in(dtype) > parts_in(tensor->dtype) ? 2 : 1;
    if (position % spread)
        return (estimate){.real = 0};
    /* Any byte but 0 is true. */
    const estimate stored = convert_value(read_part(tensor, position / spread), own, own);
    return convert_value(stored, own, part_dtype(dtype));
}

void write_part(const rw_tensor *tensor, int64_t position, estimate value)
{
    const rw_dtype dtype = part_dtype(tensor->dtype);
    uint64_t bits = is_float(dtype) ? encode(value.real, dtype) : value.bits;
    memcpy(find_part(tensor, position), &bits, rw_dtype_size(dtype));
}

int64_t count_parts(const rw_tensor *tensor)
{
    return count_elements(tensor) * parts_in(tensor->dtype);
}

int64_t count_elements(const rw_tensor *tensor)
{
    int64_t count = 1;
    for (int axis = 0; axis < tensor->rank; axis++)
        count *= tensor->shape[axis];
    return count;
}

int64_t offset_of(const rw_tensor *tensor, int64_t position)
{
    int64_t offset = 0;
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        offset += position % tensor->shape[axis] * tensor->strides[axis];
        position /= tensor->shape[axis];
    }
    return offset;
}

/* ---- Messages ---- */

void add_words(words *so_far, const char *format, ...)
{
    size_t used = strlen(so_far->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(so_far->text + used, sizeof so_far->text - used, format, arguments);
    va_end(arguments);
}

words value_words(estimate value, rw_dtype dtype)
{
    words made = {""};
    if (is_float(dtype))
        add_words(&made, "%.*g", part_dtype(dtype) == RW_F64 ? 17 : 9, value.real);
    else if (is_signed(dtype))
        add_words(&made, "%" PRId64, (int64_t)value.bits);
    else
        add_words(&made, "%" PRIu64, value.bits);
    if (value.error > 0)
        add_words(&made, " within %.3g", value.error);
    return made;
}

words place_words(int64_t position, rw_dtype dtype)
{
    words made = {""};
    if (parts_in(dtype) > 1)
        add_words(&made, "the %s part of ", position % 2 ? "imaginary" : "real");
    add_words(&made, "element %" PRId64, position / parts_in(dtype));
    return made;
}

void *allocate(int64_t count, size_t size)
{
    void *block = calloc((size_t)count + 1, size);
    if (!block)
        abort();
    return block;
}
