/* The complex functions against the C library's, in long double. C's special cases are those of the
 * array API standard. --verbose prints the figures. */
#include "support/tensors.h"

#include <complex.h>
#include <criterion/logging.h>
#include <float.h>

enum { SAMPLES = 1 << 15, BOUND_IN_ULPS = 4 };

typedef long double complex exact;

static const double specials[] = {0,       1,       0.5,     3,        89,        710,      FLT_MAX,
                                  FLT_MIN, DBL_MAX, DBL_MIN, 0x1p-149, 0x1p-1074, INFINITY, NAN};
enum { SIGNED_SPECIALS = 2 * LENGTH(specials) };

static exact complex_at(const rw_tensor *tensor, int64_t i)
{
    if (parts_in(tensor->dtype) == 1)
        return value_at(tensor, i);
    return __builtin_complex((long double)value_at(tensor, 2 * i),
                             (long double)value_at(tensor, 2 * i + 1));
}

static bool is_finite(exact z)
{
    return isfinite(creall(z)) && isfinite(cimagl(z));
}

/* Every pair of special values comes first, if `in_order`. Then the parts take turns at being
 * special, of any size, and ordinary. */
static rw_tensor *make_samples(dice *random, rw_dtype dtype, bool in_order)
{
    rw_tensor *z = blank(dtype, RW_SHAPE(SAMPLES));
    for (int64_t i = 0; i < 2 * SAMPLES; i++) {
        const bool listed = in_order && i / 2 < SIGNED_SPECIALS * SIGNED_SPECIALS;
        const int64_t which = !listed ? roll(random, SIGNED_SPECIALS)
                              : i % 2 ? i / 2 / SIGNED_SPECIALS
                                      : i / 2 % SIGNED_SPECIALS;
        const mood how = (mood)(i / 2 % (WILD + 1));
        if (listed || i / 2 % 7 == 0)
            set_value(z, i, copysign(specials[which / 2], which % 2 ? -1 : 1));
        else
            write_part(z, i, random_value(random, part_dtype(dtype), how));
    }
    return z;
}

/* In units in the last place of the larger part. Infinite for a wrong special value. */
static double error_of(exact got, exact wanted, rw_dtype part, bool signs_count)
{
    const long double gots[] = {creall(got), cimagl(got)},
                      exacts[] = {creall(wanted), cimagl(wanted)};
    const long double largest = part == RW_F32 ? FLT_MAX : DBL_MAX;
    const double unit =
        spacing((double)fminl(fmaxl(fabsl(exacts[0]), fabsl(exacts[1])), largest), part);
    double worst = 0;
    for (int i = 0; i < 2; i++) {
        estimate own = {.real = (double)gots[i]}, rounded = {.real = round_to(exacts[i], part)};
        if (!signs_count)
            own.real = copysign(own.real, rounded.real);
        if (isfinite(own.real) && isfinite(rounded.real) && exacts[i] != 0)
            worst = fmax(worst, (double)(fabsl(gots[i] - exacts[i]) / unit));
        else if (!identical(own, rounded))
            worst = INFINITY;
    }
    return worst;
}

static void report(const char *name, rw_dtype dtype, double worst, exact a, exact b)
{
    words figure = {""};
    add_words(&figure, "%s %s on %s: %.2f ULP at (%La, %La), (%La, %La)", name,
              rw_dtype_name(dtype), setting_name(), worst, creall(a), cimagl(a), creall(b),
              cimagl(b));
    cr_log_info("%s", figure.text);
    cr_expect_leq(worst, BOUND_IN_ULPS, "%s", figure.text);
}

/* Gives the error of one result. */
typedef double judge(exact got, exact a, exact b, rw_dtype part);

static void expect_within_bound(const char *name, judge *error_at, rw_dtype dtype)
{
    dice random = {test_seed()};
    const rw_tensor *a = make_samples(&random, dtype, true),
                    *b = make_samples(&random, dtype, false);
    IN_EACH_SETTING() {
        rw_tensor *y = new_result();
        ASSERT_OK(call_on_target(rw_find_op(rw_ops, name), &y, (const rw_tensor *[]){a, b}, NULL,
                                 RW_ALL_AXES, false));
        double worst = 0;
        int at = 0;
        for (int i = 0; i < SAMPLES; i++) {
            const double error =
                error_at(complex_at(y, i), complex_at(a, i), complex_at(b, i), part_dtype(dtype));
            at = error > worst ? i : at;
            worst = fmax(error, worst);
        }
        report(name, dtype, worst, complex_at(a, at), complex_at(b, at));
        rw_tensor_free(y);
    }
}

/* C leaves the signs open where the real part is infinite and the angle has no value. */
static bool has_signs(exact z)
{
    return !isinf(creall(z)) || isfinite(cimagl(z));
}

/* Where one part overflows by far, the other may overflow although it need not. */
static double judge_exp(exact got, exact z, rw_dtype part)
{
    const exact wanted = cexpl(z);
    if (is_finite(z) && cimagl(z) != 0 && isinf(round_to(0x1p-64L * cabsl(wanted), part)))
        return isinf(cabsl(got)) ? 0 : INFINITY;
    return error_of(got, wanted, part, has_signs(z));
}

/* The standard leaves infinities and the signs of zeros open here. */
static double judge_arithmetic(exact got, exact wanted, bool defined, rw_dtype part)
{
    if (!defined || !is_finite(wanted) || isinf(round_to(creall(wanted), part)) ||
        isinf(round_to(cimagl(wanted), part)))
        return 0;
    const long double unit =
        spacing((double)fmaxl(fabsl(creall(wanted)), fabsl(cimagl(wanted))), part);
    const exact off = got - wanted;
    return is_finite(got) ? (double)(fmaxl(fabsl(creall(off)), fabsl(cimagl(off))) / unit)
                          : INFINITY;
}

#define TEST_FUNCTION(name, error)                                                     \
    static double error_in_##name(exact got, exact a, __attribute__((unused)) exact b, \
                                  rw_dtype part)                                       \
    {                                                                                  \
        return error;                                                                  \
    }                                                                                  \
    Test(accuracy, of_complex_##name)                                                  \
    {                                                                                  \
        expect_within_bound(#name, error_in_##name, RW_C64);                           \
        expect_within_bound(#name, error_in_##name, RW_C128);                          \
    }
/* clang-format off */
TEST_FUNCTION(abs, error_of(got, cabsl(a), part, true))
TEST_FUNCTION(angle, error_of(got, cargl(a), part, true))
TEST_FUNCTION(exp, judge_exp(got, a, part))
TEST_FUNCTION(log, error_of(got, clogl(a), part, true))
TEST_FUNCTION(sqrt, error_of(got, csqrtl(a), part, !isnan(cimagl(a))))
TEST_FUNCTION(divide, judge_arithmetic(got, a / b, is_finite(a) && is_finite(b), part))
TEST_FUNCTION(reciprocal, judge_arithmetic(got, 1 / a, is_finite(a), part))
TEST_FUNCTION(multiply, judge_arithmetic(got, a * b, isfinite(round_to(cabsl(a * b), part)), part))
/* clang-format on */

Test(complex_numbers, a_division_by_zero_or_infinity_is_as_in_numpy)
{
    rw_tensor *a = TENSOR(RW_C64, RW_SHAPE(4), 1, -2, 0, 0, 1, 0, 3, 4);
    rw_tensor *b = TENSOR(RW_C64, RW_SHAPE(4), 0, 0, 0, 0, 0, 0, INFINITY, 0);
    rw_tensor *out = blank(RW_C64, RW_SHAPE(4));
    IN_EACH_SETTING() {
        ASSERT_OK(rw_divide(NULL, out, a, b));
        EXPECT_VALUES(out, INFINITY, -INFINITY, NAN, NAN, INFINITY, NAN, 0, 0);
    }
}

Test(complex_numbers, a_large_result_needs_only_the_alignment_of_a_part)
{
    enum { LENGTH_OF_RESULT = 1 << 21 };
    const rw_tensor *parts = filled(RW_F32, RW_SHAPE(2 * LENGTH_OF_RESULT + 1), 7);
    rw_tensor out = rw_tensor_wrap(parts->data, RW_C64, RW_SHAPE(LENGTH_OF_RESULT));
    cr_assert_eq((uintptr_t)out.data % 8, 4);
    const rw_tensor *one = stretched(TENSOR(RW_C64, RW_SCALAR, 1, 2), RW_SHAPE(LENGTH_OF_RESULT));
    IN_EACH_SETTING() {
        ASSERT_OK(rw_conj(NULL, &out, one));
        const float *got = out.data;
        int64_t wrong = 0;
        for (int64_t i = 0; i < 2 * LENGTH_OF_RESULT; i++)
            wrong += got[i] != (i % 2 ? -2.0F : 1.0F);
        cr_expect_eq(wrong, 0, "on %s", setting_name());
        cr_expect_eq(got[2 * LENGTH_OF_RESULT], 7);
    }
}
