#include "dtype.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
const dtype_facts dtypes[DTYPE_COUNT] = {
    [BOOL] = {"bool", "uint8_t",  1, 0,  0},
    [I8]   = {"i8",   "int8_t",   1, 0,  0},
    [U8]   = {"u8",   "uint8_t",  1, 0,  0},
    [I16]  = {"i16",  "int16_t",  2, 0,  0},
    [U16]  = {"u16",  "uint16_t", 2, 0,  0},
    [I32]  = {"i32",  "int32_t",  4, 0,  0},
    [U32]  = {"u32",  "uint32_t", 4, 0,  0},
    [I64]  = {"i64",  "int64_t",  8, 0,  0},
    [U64]  = {"u64",  "uint64_t", 8, 0,  0},
    [F16]  = {"f16",  "uint16_t", 2, 11, 65504},
    [BF16] = {"bf16", "uint16_t", 2, 8,  0x1.fep127},
    [F32]  = {"f32",  "float",    4, 24, FLT_MAX},
    [F64]  = {"f64",  "double",   8, 53, DBL_MAX},
    [C64]  = {"c64",  "rw_complex64",  8,  0, 0},
    [C128] = {"c128", "rw_complex128", 16, 0, 0},
};
/* clang-format on */

static dtype wide(dtype type)
{
    return is_in(type, UNSIGNED) ? U64 : is_in(type, BITS) ? I64 : type;
}

static dtype floating(dtype type)
{
    return is_in(type, BITS) ? F64 : type;
}

const type_function type_functions[] = {{"wide", wide}, {"floating", floating}, {"part", part_of}};

dtype find_dtype(const char *name)
{
    for (dtype type = BOOL; type < DTYPE_COUNT; type++)
        if (same(dtypes[type].name, name))
            return type;
    return NO_DTYPE;
}

dtype_set set_of(dtype_list list)
{
    dtype_set set = 0;
    EACH(type, list)
        set |= ONLY(*type);
    return set;
}

const char *describe_set(arena *memory, dtype_set set)
{
    string_list parts = {0};
    for (dtype type = BOOL; type < DTYPE_COUNT; type++) {
        dtype_set family = is_in(type, FLOATS) ? FLOATS : INTEGERS;
        if (is_in(type, family) && (set & family) == family) {
            APPEND(memory, parts, family == FLOATS ? "floats" : "integers");
            set &= ~family;
        } else if (is_in(type, set)) {
            APPEND(memory, parts, dtypes[type].name);
        }
    }
    return join(memory, parts, ", ", " or ");
}

/* ---- Constants ---- */

constant highest_of(dtype type)
{
    if (is_in(type, FLOATS))
        return (constant){type, .real = INFINITY};
    int bits = type == BOOL ? 1 : 8 * dtypes[type].size - is_in(type, SIGNED);
    return (constant){type, .bits = UINT64_MAX >> (64 - bits)};
}

constant lowest_of(dtype type)
{
    if (is_in(type, FLOATS))
        return (constant){type, .real = -INFINITY};
    return (constant){type, .bits = is_in(type, SIGNED) ? ~highest_of(type).bits : 0};
}

static double real_of(constant value)
{
    return is_in(value.type, FLOATS) ? value.real
           : value.type == U64       ? (double)value.bits
                                     : (double)value.integer;
}

static constant saturate(double real, dtype type)
{
    if (isnan(real))
        return (constant){type, .bits = 0};
    if (real <= real_of(lowest_of(type)))
        return lowest_of(type);
    if (real >= real_of(highest_of(type)))
        return highest_of(type);
    return (constant){type, .bits = real < 0 ? (uint64_t)(int64_t)real : (uint64_t)real};
}

constant convert(constant value, dtype type)
{
    bool from_float = is_in(value.type, FLOATS);
    if (type == BOOL)
        return (constant){BOOL, .bits = real_of(value) != 0};
    if (type == F64)
        return (constant){F64, .real = real_of(value)};
    if (type == F32)
        return (constant){F32, .real = from_float          ? (float)value.real
                                       : value.type == U64 ? (float)value.bits
                                                           : (float)value.integer};
    if (from_float)
        return saturate(value.real, type);
    uint64_t size_bits = highest_of(type).bits;
    bool negative = is_in(type, SIGNED) && (value.bits & (size_bits + 1));
    return (constant){type, .bits = negative ? value.bits | ~size_bits : value.bits & size_bits};
}

bool fits(constant value, dtype type)
{
    if (is_in(type, FLOATS)) {
        double size = fabs(real_of(value)), largest = dtypes[type].largest;
        double half_step = ldexp(1, ilogb(largest) - dtypes[type].precision);
        return !isfinite(size) || size - half_step < largest;
    }
    if (is_in(value.type, FLOATS))
        return false;
    return value.type != U64 && value.integer < 0 ? value.integer >= lowest_of(type).integer
                                                  : value.bits <= highest_of(type).bits;
}

static const char *shortest_decimal(arena *memory, constant value)
{
    for (int digits = 6;; digits++) {
        const char *written = format(memory, "%.*g", digits, value.real);
        if ((value.type == F32 ? strtof(written, NULL) : strtod(written, NULL)) == value.real)
            return strpbrk(written, ".e") ? written : format(memory, "%s.0", written);
    }
}

const char *constant_text(arena *memory, constant value)
{
    if (value.type == BOOL)
        return value.bits ? "true" : "false";
    if (value.type == U64)
        return format(memory, "%" PRIu64, value.bits);
    if (is_in(value.type, INTEGERS))
        return format(memory, "%" PRId64, value.integer);
    if (isfinite(value.real))
        return shortest_decimal(memory, value);
    return isnan(value.real) ? "nan" : value.real < 0 ? "-inf" : "inf";
}

const char *constant_in_c(arena *memory, constant value)
{
    if (is_in(value.type, FLOATS) && !isfinite(value.real))
        return isnan(value.real) ? "NAN"
                                 : format(memory, "%s%s", value.real < 0 ? "-" : "",
                                          value.type == F64 ? "HUGE_VAL" : "INFINITY");
    if (value.type == I64 && value.integer == INT64_MIN)
        return "INT64_MIN";
    const char *suffix = value.type == F32 ? "F" : value.type == U64 ? "U" : "";
    return format(memory, "%s%s", constant_text(memory, value), suffix);
}
