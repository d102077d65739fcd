/* The worst error of each function, against long double, on special values and a seeded sample.
 * C's special cases are those of the array API standard. --verbose prints the figures. */
#include "support/exact.h"
#include "support/tensors.h"

#include <criterion/logging.h>
#include <features_ops.h>
#include <float.h>

/* As many as a half has values. */
enum { SAMPLES = 1 << 16 };

static const double specials[] = {
    0,      1,       0.5,     2,        3,       2.5,          1e-5,         1e3,
    1e22,   FLT_MAX, FLT_MIN, DBL_MAX,  DBL_MIN, FLT_TRUE_MIN, DBL_TRUE_MIN, M_PI,
    M_PI_2, 65504,   0x1p-24, INFINITY, NAN};
enum { SIGNED_SPECIALS = 2 * LENGTH(specials) };

static double roll_signed_unit(dice *random)
{
    return (double)roll(random, INT64_C(1) << 53) * 0x1p-52 - 1;
}

/* A third are spread over every bit pattern, and the rest over the range in which results vary
 * most. They start with every pair of special values. One half argument takes every value instead.
 */
static rw_tensor *make_samples(dice *random, const exact_function *function, rw_dtype dtype,
                               int argument)
{
    rw_tensor *x = blank(dtype, RW_SHAPE(SAMPLES));
    if (dtype < RW_F32 && function->of_one) {
        for (int i = 0; i < SAMPLES; i++)
            ((uint16_t *)x->data)[i] = (uint16_t)i;
        return x;
    }
    for (size_t i = 0; i < SAMPLES * rw_dtype_size(dtype); i++)
        ((uint8_t *)x->data)[i] = (uint8_t)roll(random, 256);
    for (int i = SAMPLES / 3; i < SAMPLES; i++) {
        const double unit = roll_signed_unit(random);
        set_value(x, i, unit * (dtype == RW_F64 ? 1100 : 160) / (1 << roll(random, 12)));
    }
    for (int i = 0; i < SIGNED_SPECIALS * SIGNED_SPECIALS; i++) {
        const int which = argument ? i / SIGNED_SPECIALS : i % SIGNED_SPECIALS;
        set_value(x, i, copysign(specials[which / 2], which % 2 ? -1 : 1));
    }
    return x;
}

static void expect_within_bound(const exact_function *function, const rw_tensor *a,
                                const rw_tensor *b)
{
    const rw_dtype dtype = a->dtype;
    rw_tensor *y = blank(dtype, RW_SHAPE(SAMPLES));
    static long double wanted[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        wanted[i] = function->of_one ? function->of_one(value_at(a, i))
                                     : function->of_two(value_at(a, i), value_at(b, i));
    IN_EACH_SETTING() {
        ASSERT_OK(call_on_target(rw_find_op(rw_ops, function->name), &y,
                                 (const rw_tensor *[]){a, b}, NULL, RW_ALL_AXES, false));
        double worst = 0;
        int at = 0;
        for (int i = 0; i < SAMPLES; i++) {
            const double error = error_in_ulps(function, value_at(y, i), wanted[i], dtype);
            at = error > worst ? i : at;
            worst = fmax(error, worst);
        }
        words figure = {""};
        add_words(&figure, "%s %s on %s: %.2f ULP at %a, %a", function->name, rw_dtype_name(dtype),
                  setting_name(), worst, value_at(a, at), value_at(b, at));
        cr_log_info("%s", figure.text);
        cr_expect_leq(worst, bound_in_ulps(function, dtype), "%s", figure.text);
    }
}

static void sample_every_function(rw_dtype dtype)
{
    for (const exact_function *each = exact_functions; each->name; each++) {
        dice random = {test_seed()};
        const rw_tensor *a = make_samples(&random, each, dtype, 0);
        expect_within_bound(each, a, each->of_one ? a : make_samples(&random, each, dtype, 1));
    }
}

#define TEST_DTYPE(type, dtype)                 \
    Test(accuracy, of_every_function_in_##type) \
    {                                           \
        sample_every_function(dtype);           \
    }
TEST_DTYPE(f16, RW_F16)
TEST_DTYPE(bf16, RW_BF16)
TEST_DTYPE(f32, RW_F32)
TEST_DTYPE(f64, RW_F64)

/* Results over the whole range, from bases near 1, magnify the error of a logarithm most. */
Test(accuracy, of_pow_with_large_exponents)
{
    const exact_function *function = exact_function_named("pow");
    dice random = {test_seed()};
    for (rw_dtype dtype = RW_F32; dtype <= RW_F64; dtype++) {
        rw_tensor *a = blank(dtype, RW_SHAPE(SAMPLES)), *b = blank(dtype, RW_SHAPE(SAMPLES));
        for (int i = 0; i < SAMPLES; i++) {
            set_value(a, i, exp2(ldexp(roll_signed_unit(&random), i % 2 ? 0 : -i % 20)));
            const double result_bits = roll_signed_unit(&random) * (dtype == RW_F64 ? 1100 : 160);
            set_value(b, i, result_bits / log2(value_at(a, i)));
        }
        expect_within_bound(function, a, b);
    }
}

static const double usual_exponents[] = {2, 0.5, 3, -1, 1, 4, 2.5};

Test(accuracy, of_pow_with_one_exponent_for_all)
{
    const exact_function *function = exact_function_named("pow");
    dice random = {test_seed()};
    for (rw_dtype dtype = RW_F32; dtype <= RW_F64; dtype++) {
        const rw_tensor *a = make_samples(&random, function, dtype, 0);
        for (int i = 0; i < LENGTH(usual_exponents); i++)
            expect_within_bound(function, a, filled(dtype, RW_SHAPE(SAMPLES), usual_exponents[i]));
    }
}

/* A vector whose exponents are all alike may take a shorter way. */
Test(accuracy, of_a_power_does_not_depend_on_its_neighbours)
{
    enum { BASES = 1001, EXPONENTS = LENGTH(usual_exponents) };
    for (rw_dtype dtype = RW_F32; dtype <= RW_F64; dtype++) {
        rw_tensor *bases = counting(dtype, RW_SHAPE(BASES, 1), 1);
        ASSERT_OK(rw_log(NULL, bases, bases));
        const rw_tensor *b = tensor_of(dtype, RW_SHAPE(1, EXPONENTS), EXPONENTS, usual_exponents);
        rw_tensor *mixed = blank(dtype, RW_SHAPE(BASES, EXPONENTS));
        rw_tensor *alike = blank(dtype, RW_SHAPE(BASES, 1));
        IN_EACH_SETTING() {
            ASSERT_OK(rw_pow(NULL, mixed, bases, b));
            for (int e = 0; e < EXPONENTS; e++) {
                ASSERT_OK(rw_pow(NULL, alike, bases, sliced(b, 1, e, e + 1, 1)));
                for (int i = 0; i < BASES; i++)
                    cr_assert_eq(value_at(mixed, i * EXPONENTS + e), value_at(alike, i),
                                 "base %d to %g on %s", i, usual_exponents[e], setting_name());
            }
        }
    }
}

static void expect_equal_values(const rw_tensor *got, const rw_tensor *wanted, const rw_tensor *x)
{
    for (int i = 0; i < SAMPLES; i++) {
        const double a = value_at(got, i), b = value_at(wanted, i);
        cr_assert(a == b || (isnan(a) && isnan(b)), "%a, not %a, at %a on %s", a, b, value_at(x, i),
                  setting_name());
    }
}

Test(accuracy, of_an_exponential_does_not_depend_on_its_use)
{
    for (rw_dtype dtype = RW_F32; dtype <= RW_F64; dtype++) {
        dice random = {1};
        const rw_tensor *x = make_samples(&random, exact_function_named("exp"), dtype, 0);
        const rw_tensor *one = filled(dtype, RW_SCALAR, 1);
        rw_tensor *a = new_result(), *b = new_result(), *c = new_result(), *plain = new_result();
        IN_EACH_SETTING() {
            ASSERT_OK(features_exponentials(NULL, a, b, c, x, x));
            ASSERT_OK(rw_exp(NULL, plain, x));
            ASSERT_OK(rw_add(NULL, plain, plain, one));
            expect_equal_values(a, plain, x);
            ASSERT_OK(rw_exp2(NULL, plain, x));
            ASSERT_OK(rw_add(NULL, plain, plain, one));
            expect_equal_values(b, plain, x);
            ASSERT_OK(rw_abs(NULL, plain, x));
            ASSERT_OK(rw_negative(NULL, plain, plain));
            ASSERT_OK(rw_exp(NULL, plain, plain));
            expect_equal_values(c, plain, x);
        }
    }
}

/* Each x has one term, so neighbouring lanes cross from normal terms to subnormal ones, and to 0.
 * The exponential may be rounded before it is weighted, or not. */
static void expect_tiny_terms(rw_dtype dtype, double weight)
{
    enum { POINTS = 1001 };
    const double least = dtype == RW_F32 ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    const double tolerance = dtype == RW_F32 ? 3e-5 : 1e-12;
    rw_tensor *x = blank(dtype, RW_SHAPE(POINTS, 1, 1)), *got = blank(dtype, RW_SHAPE(POINTS, 1));
    for (int i = 0; i < POINTS; i++)
        set_value(x, i, sqrt(-log(least) - 30 + 40.0 * (i * 37 % POINTS) / POINTS));
    const rw_tensor *zero = filled(dtype, RW_SHAPE(1, 1, 1), 0);
    const rw_tensor *b = filled(dtype, RW_SHAPE(1, 1, 1), weight);
    IN_EACH_SETTING() {
        ASSERT_OK(weight == 1 ? rw_gauss_sum(NULL, got, x, zero, b, RW_AXES(1))
                              : rw_gauss_conv(NULL, got, x, zero, b, 1, RW_AXES(1)));
        for (int i = 0; i < POINTS; i++) {
            const long double at = value_at(x, i), wanted = expl(-at * at) * weight;
            cr_assert_leq(fabsl(value_at(got, i) - wanted),
                          tolerance * fabsl(wanted) + (1 + fabsl(weight)) * least,
                          "%s, weight %g, point %d, on %s", rw_dtype_name(dtype), weight, i,
                          setting_name());
        }
    }
}

Test(accuracy, of_exponential_terms_that_are_subnormal)
{
    const double weights[] = {1, -3, 0x1p100, 0x1p-10};
    for (int i = 0; i < LENGTH(weights); i++) {
        expect_tiny_terms(RW_F32, weights[i]);
        expect_tiny_terms(RW_F64, weights[i]);
    }
}

typedef struct tiny_gradient {
    double b, g, gamma;
    double aside; /* a second coordinate, too small to change a distance */
} tiny_gradient;

/* Likewise, though here any of the products after the exponential may underflow. */
static void expect_tiny_gradients(rw_dtype dtype, tiny_gradient own)
{
    enum { POINTS = 1001 };
    const double least = dtype == RW_F32 ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    const double tolerance = dtype == RW_F32 ? 4e-5 : 1e-12;
    rw_tensor *x = filled(dtype, RW_SHAPE(POINTS, 1, 2), own.aside);
    for (int i = 0; i < POINTS; i++)
        set_value(x, 2 * (int64_t)i,
                  sqrt((-log(least) - 50 + 60.0 * (i * 37 % POINTS) / POINTS) / own.gamma));
    rw_tensor *got = blank(dtype, RW_SHAPE(POINTS, 1, 2));
    const rw_tensor *y = filled(dtype, RW_SHAPE(1, 2, 2), 0);
    const rw_tensor *b = filled(dtype, RW_SHAPE(1, 2, 1), own.b);
    const rw_tensor *g = filled(dtype, RW_SHAPE(POINTS, 1, 1), own.g);
    const long double factor = -4.0L * own.gamma * own.b * own.g;
    IN_EACH_SETTING() {
        ASSERT_OK(rw_gauss_conv_grad_x(NULL, got, x, y, b, g, own.gamma, RW_AXES(1)));
        for (int i = 0; i < 2 * POINTS; i++) {
            const long double far = value_at(x, i & ~1), step = value_at(x, i);
            const long double wanted = factor * expl(-own.gamma * far * far) * step;
            const long double lost = (fabsl(factor) + 4 * own.gamma + 4) * step + 2;
            cr_assert_leq(fabsl(value_at(got, i) - wanted),
                          tolerance * fabsl(wanted) + lost * least,
                          "%s, b %g, gamma %g, element %d, on %s", rw_dtype_name(dtype), own.b,
                          own.gamma, i, setting_name());
        }
    }
}

/* The last two have huge factors, which a tiny exponential brings back into range. */
Test(accuracy, of_gradient_terms_that_are_subnormal)
{
    const tiny_gradient cases[] = {{1, 1, 1, 0x1p-30},
                                   {-3, 0x1p-20, 16, 0},
                                   {0x1p30, 1, 0.25, 0x1p-80},
                                   {0x1p100, 1, 1, 0x1.555p-90},
                                   {0x1p100, 0x1p20, 0x1p60, 0}};
    for (int i = 0; i < LENGTH(cases); i++) {
        expect_tiny_gradients(RW_F32, cases[i]);
        expect_tiny_gradients(RW_F64, cases[i]);
    }
}
