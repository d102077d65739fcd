/* The worst error of each function that has vector code of its own, against long double. A run
 * with --verbose prints the figures. */
#include "support/tensors.h"

#include <criterion/logging.h>

enum { SAMPLES = 1 << 20 };

typedef rw_status unary(rw_context *, rw_tensor *, const rw_tensor *);

/* Half are spread over every bit pattern, and half over the range in which results vary most. */
static rw_tensor *make_samples(rw_dtype dtype, double reach)
{
    dice random = {test_seed()};
    rw_tensor *x = blank(dtype, RW_SHAPE(SAMPLES));
    for (size_t i = 0; i < SAMPLES / 2 * rw_dtype_size(dtype); i++)
        ((uint8_t *)x->data)[i] = (uint8_t)roll(&random, 256);
    for (int i = SAMPLES / 2; i < SAMPLES; i++) {
        double unit = (double)roll(&random, INT64_C(1) << 53) * 0x1p-52 - 1;
        set_value(x, i, unit * reach / (double)(1 << roll(&random, 8)));
    }
    return x;
}

static double ulps_between(double got, long double exact, rw_dtype dtype)
{
    double rounded = round_to(exact, dtype);
    if (!isfinite(rounded) || !isfinite(got))
        return identical((estimate){.real = got}, (estimate){.real = rounded}) ? 0 : INFINITY;
    return (double)(fabsl(got - exact) / spacing((double)exact, dtype));
}

/* An error within `absolute` does not count. */
static void expect_within(const char *name, unary *op, long double (*exact)(long double),
                          const double ulps[2], double absolute)
{
    for (rw_dtype dtype = RW_F16; dtype <= RW_F64; dtype++) {
        rw_tensor *x = make_samples(dtype, dtype == RW_F64 ? 1100 : 160),
                  *y = blank(dtype, RW_SHAPE(SAMPLES));
        long double *wanted = allocate(SAMPLES, sizeof *wanted);
        for (int i = 0; i < SAMPLES; i++)
            wanted[i] = exact(value_at(x, i));
        IN_EACH_SETTING() {
            ASSERT_OK(op(NULL, y, x));
            double worst = 0, worst_at = 0;
            for (int i = 0; i < SAMPLES; i++) {
                double got = value_at(y, i), error = ulps_between(got, wanted[i], dtype);
                if (error > worst && !(fabsl(got - wanted[i]) < absolute)) {
                    worst = error;
                    worst_at = value_at(x, i);
                }
            }
            words figure = {""};
            add_words(&figure, "%s %s on %s: %.2f ULP at %.17g", name, rw_dtype_name(dtype),
                      setting_name(), worst, worst_at);
            cr_log_info("%s", figure.text);
            cr_expect_leq(worst, dtype < RW_F32 ? 1 : ulps[dtype - RW_F32], "%s", figure.text);
        }
        free(wanted);
    }
}

static long double exact_sigmoid(long double x)
{
    return 1 / (1 + expl(-x));
}

static long double exact_gelu_tanh(long double x)
{
    return x * exact_sigmoid(2 * sqrtl(2 / acosl(-1)) * (x + 0.044715L * x * x * x));
}

Test(accuracy, exp_is_within_2_ulp_or_4_in_f64)
{
    expect_within("exp", rw_exp, expl, (double[]){2, 4}, 0);
}

Test(accuracy, exp2_is_within_2_ulp)
{
    expect_within("exp2", rw_exp2, exp2l, (double[]){2, 2}, 0);
}

Test(accuracy, log_is_within_2_ulp_or_4_in_f64)
{
    expect_within("log", rw_log, logl, (double[]){2, 4}, 0);
}

Test(accuracy, tanh_is_within_2_ulp_or_4_in_f64)
{
    expect_within("tanh", rw_tanh, tanhl, (double[]){2, 4}, 0);
}

Test(accuracy, sigmoid_is_within_8_ulp)
{
    expect_within("sigmoid", rw_sigmoid, exact_sigmoid, (double[]){8, 8}, 0);
}

Test(accuracy, gelu_tanh_is_within_8_ulp_or_1e_7)
{
    expect_within("gelu_tanh", rw_gelu_tanh, exact_gelu_tanh, (double[]){8, 8}, 1e-7);
}
