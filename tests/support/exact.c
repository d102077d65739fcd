#include "exact.h"

#include "values.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define DEFINE(name, formula)                        \
    static long double name##_exactly(long double x) \
    {                                                \
        return formula;                              \
    }
/* clang-format off */
DEFINE(rsqrt, 1 / sqrtl(x))
DEFINE(leaky_relu, x < 0 ? 0.01L * x : x)
DEFINE(elu, x < 0 ? expm1l(x) : x)
DEFINE(celu, elu_exactly(x))
DEFINE(selu, 1.0507009873554804934L * (x < 0 ? 1.6732632423543772848L * expm1l(x) : x))
DEFINE(sigmoid, 1 / (1 + expl(-x)))
DEFINE(hard_sigmoid, x < -2.5L ? 0 : x > 2.5L ? 1 : x / 5 + 0.5L)
DEFINE(hard_swish, x * (x < -3 ? 0 : x > 3 ? 1 : (x + 3) / 6))
DEFINE(softplus, x > 99 ? x : log1pl(expl(x)))
DEFINE(softsign, isinf(x) ? copysignl(1, x) : x / (1 + fabsl(x)))
DEFINE(silu, x * sigmoid_exactly(x))
DEFINE(mish, x * tanhl(softplus_exactly(x)))
DEFINE(gelu, x / 2 * erfcl(-x / sqrtl(2)))
DEFINE(gelu_tanh, x * sigmoid_exactly(2 * sqrtl(2 / acosl(-1)) * (x + 0.044715L * x * x * x)))
/* clang-format on */

static long double logaddexp_exactly(long double a, long double b)
{
    return (a > b ? a : b) + log1pl(a == b ? 1 : expl(-fabsl(a - b)));
}

/* clang-format off */
#define OF_ONE(name, f32_ulps, f64_ulps) {#name, f32_ulps, f64_ulps, name##l, NULL, 0}
#define OF_TWO(name, ulps) {#name, ulps, ulps, NULL, name##l, 0}
#define ACTIVATION(name, absolute) {#name, 8, 8, name##_exactly, NULL, absolute}
/* clang-format on */

/* clang-format off */
const exact_function exact_functions[] = {
    OF_ONE(ceil, 0, 0), OF_ONE(floor, 0, 0), OF_ONE(trunc, 0, 0), {"round", 0, 0, rintl, NULL, 0},
    OF_TWO(fmod, 0), OF_ONE(sqrt, 0.5, 0.5), {"rsqrt", 4, 4, rsqrt_exactly, NULL, 0},
    OF_ONE(cbrt, 4, 4), OF_TWO(hypot, 4), OF_TWO(pow, 4),
    OF_ONE(exp, 2, 4), OF_ONE(exp2, 4, 4), OF_ONE(expm1, 4, 4),
    OF_ONE(log, 2, 4), OF_ONE(log2, 4, 4), OF_ONE(log10, 4, 4), OF_ONE(log1p, 4, 4),
    {"logaddexp", 4, 4, NULL, logaddexp_exactly, 1e-7},
    OF_ONE(sin, 2, 4), OF_ONE(cos, 2, 4), OF_ONE(tan, 4, 4),
    OF_ONE(asin, 4, 4), OF_ONE(acos, 4, 4), OF_ONE(atan, 4, 4), OF_TWO(atan2, 4),
    OF_ONE(sinh, 4, 4), OF_ONE(cosh, 4, 4), OF_ONE(tanh, 2, 4),
    OF_ONE(asinh, 4, 4), OF_ONE(acosh, 4, 4), OF_ONE(atanh, 4, 4),
    OF_ONE(erf, 2, 4), OF_ONE(erfc, 4, 4),
    ACTIVATION(leaky_relu, 0), ACTIVATION(elu, 0), ACTIVATION(selu, 0), ACTIVATION(celu, 0),
    ACTIVATION(sigmoid, 0), ACTIVATION(hard_sigmoid, 1e-7), ACTIVATION(hard_swish, 0),
    ACTIVATION(softplus, 0), ACTIVATION(softsign, 0), ACTIVATION(silu, 1e-7), ACTIVATION(mish, 1e-7),
    ACTIVATION(gelu, 1e-7), ACTIVATION(gelu_tanh, 1e-7),
    {0},
};
/* clang-format on */

const exact_function *exact_function_named(const char *name)
{
    const exact_function *function = exact_functions;
    while (strcmp(function->name, name) != 0)
        function++;
    return function;
}

double error_in_ulps(const exact_function *function, double got, long double exact, rw_dtype dtype)
{
    const double rounded = round_to(exact, dtype);
    if (fabsl(got - exact) < function->absolute * (dtype == RW_F64 ? DBL_EPSILON / FLT_EPSILON : 1))
        return 0;
    if (!isfinite(rounded) || !isfinite(got) || exact == 0)
        return identical((estimate){.real = got}, (estimate){.real = rounded}) ? 0 : INFINITY;
    return (double)(fabsl(got - exact) / spacing((double)exact, dtype));
}

double bound_in_ulps(const exact_function *function, rw_dtype dtype)
{
    return dtype == RW_F64 ? function->f64_ulps
                           : fmin(function->f32_ulps, dtype == RW_F32 ? INFINITY : 1);
}
