#include "primitives.h"

#include <float.h>
#include <stdlib.h>

/* The bound on kernels' functions, and one more for libm's own error. */
#define FUNCTION_ULPS 5

/* ---- Integers and bools ---- */

static bool is_below(uint64_t a, uint64_t b, rw_dtype dtype)
{
    return is_signed(dtype) ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t shift_right(uint64_t a, uint64_t count, rw_dtype dtype)
{
    if (is_signed(dtype))
        return (uint64_t)((int64_t)a >> (count < 64 ? count : 63));
    return count < 64 ? a >> count : 0;
}

static uint64_t quotient(uint64_t a, uint64_t b, rw_dtype dtype)
{
    if (b == 0 || !is_signed(dtype))
        return b ? a / b : 0;
    if (b == UINT64_MAX)
        return -a;
    const lldiv_t parts = lldiv((int64_t)a, (int64_t)b);
    return (uint64_t)(parts.quot - (parts.rem != 0 && (parts.rem < 0) != ((int64_t)b < 0)));
}

static uint64_t power(uint64_t base, uint64_t exponent)
{
    return exponent == 0 ? 1 : (exponent % 2 ? base : 1) * power(base * base, exponent / 2);
}

static uint64_t of_integers(check_primitive primitive, rw_dtype dtype, uint64_t a, uint64_t b)
{
    switch (primitive) {
    case IS_EQ: return a == b;
    case IS_NE: return a != b;
    case IS_LT: return is_below(a, b, dtype);
    case IS_LE: return !is_below(b, a, dtype);
    case IS_ADD: return a + b;
    case IS_SUB: return a - b;
    case IS_MUL: return a * b;
    case IS_NEG: return -a;
    case IS_AND: return a & b;
    case IS_OR: return a | b;
    case IS_XOR: return a ^ b;
    case IS_NOT: return ~a;
    case IS_SHL: return b < 64 ? a << b : 0;
    case IS_SHR: return shift_right(a, b, dtype);
    case IS_QUOTIENT: return quotient(a, b, dtype);
    case IS_POWER: return power(a, b);
    case IS_LESSER: return is_below(a, b, dtype) ? a : b;
    default: return is_below(a, b, dtype) ? b : a;
    }
}

/* ---- Floats ---- */

static double minimum(double a, double b)
{
    if (isnan(a) || isnan(b))
        return NAN;
    return a < b || (a == b && signbit(a)) ? a : b;
}

/* clang-format off */
static double (*const of_one[])(double) = {
    [IS_SQRT] = sqrt,   [IS_ABS] = fabs,    [IS_ROUND] = nearbyint, [IS_FLOOR] = floor,
    [IS_CEIL] = ceil,   [IS_TRUNC] = trunc, [IS_EXP] = exp,         [IS_LOG] = log,
    [IS_TANH] = tanh,   [IS_EXP2] = exp2,   [IS_EXPM1] = expm1,     [IS_LOG2] = log2,
    [IS_LOG10] = log10, [IS_LOG1P] = log1p, [IS_CBRT] = cbrt,       [IS_ERF] = erf,
    [IS_ERFC] = erfc,   [IS_SIN] = sin,     [IS_COS] = cos,         [IS_TAN] = tan,
    [IS_ASIN] = asin,   [IS_ACOS] = acos,   [IS_ATAN] = atan,       [IS_SINH] = sinh,
    [IS_COSH] = cosh,   [IS_ASINH] = asinh, [IS_ACOSH] = acosh,     [IS_ATANH] = atanh};
/* clang-format on */

/* An f32 result is yet to be rounded; for + - * / and sqrt, rounding twice is harmless. */
static double of_floats(check_primitive primitive, rw_dtype dtype, const double *x)
{
    bool single = dtype == RW_F32;
    switch (primitive) {
    case IS_ADD: return x[0] + x[1];
    case IS_SUB: return x[0] - x[1];
    case IS_MUL: return x[0] * x[1];
    case IS_DIV: return x[0] / x[1];
    case IS_NEG: return -x[0];
    case IS_FMA:
        return single ? fmaf((float)x[0], (float)x[1], (float)x[2]) : fma(x[0], x[1], x[2]);
    case IS_NEXTAFTER: return single ? nextafterf((float)x[0], (float)x[1]) : nextafter(x[0], x[1]);
    case IS_MINIMUM: return minimum(x[0], x[1]);
    case IS_MAXIMUM: return -minimum(-x[0], -x[1]);
    case IS_COPYSIGN: return copysign(x[0], x[1]);
    case IS_FMOD: return fmod(x[0], x[1]);
    case IS_POW: return pow(x[0], x[1]);
    case IS_ATAN2: return atan2(x[0], x[1]);
    case IS_HYPOT: return hypot(x[0], x[1]);
    default: return of_one[primitive](x[0]);
    }
}

static estimate compare_floats(const check_node *node, estimate a, estimate b)
{
    double doubt = node->operands[0] == node->operands[1] ? 0 : a.error + b.error;
    bool holds = node->primitive == IS_EQ   ? a.real == b.real
                 : node->primitive == IS_NE ? a.real != b.real
                 : node->primitive == IS_LT ? a.real < b.real
                                            : a.real <= b.real;
    return (estimate){.bits = holds, .unsure = doubt > 0 && fabs(a.real - b.real) <= doubt};
}

/* Makes an estimate cover another value that a kernel could get. */
static void widen(estimate *so_far, estimate other)
{
    bool both_nan = isnan(so_far->real) && isnan(other.real);
    double gap = so_far->real == other.real || both_nan ? 0 : fabs(so_far->real - other.real);
    so_far->unsure |= other.unsure || so_far->bits != other.bits || !isfinite(gap);
    /* Zeros of both signs: the least error that there is lets a kernel give either. */
    if (gap == 0 && other.real == 0 && !signbit(so_far->real) != !signbit(other.real))
        gap = DBL_TRUE_MIN;
    so_far->error = fmax(so_far->error, gap + other.error);
}

/* With each operand moved by its error: up where `corner` has its bit, else down. -1 moves none. */
static estimate at_corner(const check_node *node, rw_dtype taken, const estimate *operands,
                          int corner)
{
    double x[3] = {0};
    for (int i = 0; i < node->arity; i++) {
        x[i] = operands[i].real;
        if (corner >= 0 && operands[i].error > 0)
            x[i] += corner >> i & 1 ? operands[i].error : -operands[i].error;
    }
    if (node->primitive == IS_CAST)
        return convert_value((estimate){.real = x[0]}, taken, (rw_dtype)node->slot);
    double real = of_floats(node->primitive, taken, x);
    estimate made = {.real = taken == RW_F32 ? (float)real : real};
    if (node->primitive >= IS_POW && isfinite(made.real))
        made.error = FUNCTION_ULPS * spacing(made.real, taken);
    return made;
}

static bool is_near_a_multiple(estimate a, estimate b)
{
    const double doubt = 2 * (a.error + (1 + fabs(a.real / b.real)) * b.error);
    const double rest = fabs(fmod(a.real, b.real));
    return a.error + b.error > 0 && !(rest > doubt && fabs(b.real) - rest > doubt);
}

/* Whether the corners may miss a pole, a turn or a jump between them. */
static bool corners_mislead(const check_node *node, const estimate *operands)
{
    const estimate last = operands[node->arity - 1];
    bool near_zero = last.error > 0 && fabs(last.real) <= 2 * last.error;
    switch (node->primitive) {
    case IS_DIV: return near_zero;
    case IS_COPYSIGN: return near_zero || isnan(last.real);
    case IS_FMOD: return is_near_a_multiple(operands[0], last);
    case IS_SIN:
    case IS_COS:
    case IS_TAN: return last.error > 1e-3;
    case IS_POW: return operands[0].real < 0 && last.error > 0;
    default: return false;
    }
}

static void apply_to_floats(const check_node *node, rw_dtype taken, const estimate *operands,
                            estimate *made)
{
    *made = at_corner(node, taken, operands, -1);
    int doubtful = 0;
    for (int i = 0; i < node->arity; i++)
        doubtful |= (operands[i].error > 0) << i;
    for (int corner = 0; doubtful && corner <= doubtful; corner++)
        if ((corner & ~doubtful) == 0)
            widen(made, at_corner(node, taken, operands, corner));
    made->unsure |=
        corners_mislead(node, operands) ||
        (made->error > 0 && isinf(round_to(fabs(made->real) + made->error, node->dtype)));
}

static double error_if_fused(const check_node *node, estimate made, estimate a, estimate b)
{
    if (node->primitive == IS_NEG || node->primitive == IS_MINIMUM || node->primitive == IS_MAXIMUM)
        return fmax(a.if_fused, b.if_fused);
    if (node->primitive != IS_MUL && node->primitive != IS_POW)
        return 0;
    if (!isfinite(made.real))
        return isfinite(a.real) && isfinite(b.real) ? INFINITY : 0;
    const bool exact = fma(a.real, b.real, -made.real) == 0 && made.error == 0 &&
                       (fabs(made.real) >= 1e-290 || a.real == 0 || b.real == 0);
    return exact ? 0 : spacing(made.real, node->dtype);
}

void take_as_term(estimate *value)
{
    value->unsure |= isinf(value->if_fused);
    value->error += isinf(value->if_fused) ? 0 : value->if_fused;
}

void apply_primitive(const check_node *node, rw_dtype taken, const estimate *operands,
                     estimate *made)
{
    if (node->primitive == IS_SELECT) {
        *made = operands[operands[0].bits ? 1 : 2];
        if (operands[0].unsure)
            widen(made, operands[operands[0].bits ? 2 : 1]);
        return;
    }
    const estimate *a = operands, *b = &operands[node->arity > 1];
    if (is_float(taken) && node->dtype == RW_BOOL)
        *made = compare_floats(node, *a, *b);
    else if (is_float(taken))
        apply_to_floats(node, taken, operands, made);
    else if (node->primitive == IS_CAST)
        *made = convert_value(*a, taken, (rw_dtype)node->slot);
    else
        *made = (estimate){
            .bits = wrap_to(of_integers(node->primitive, taken, a->bits, b->bits), node->dtype)};
    for (int i = 0; i < node->arity; i++)
        made->unsure |= operands[i].unsure;
    made->if_fused = is_float(taken) ? error_if_fused(node, *made, *a, *b) : 0;
}
