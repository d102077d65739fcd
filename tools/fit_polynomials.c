/* Prints runtime/include/rankwise/simd/polynomials.h.
 *
 * Each polynomial interpolates its function at the Chebyshev nodes of its interval, which comes
 * within a fraction of a bit of the best fit. The functions are summed as series in long double,
 * because their closed forms cancel near zero. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

enum { MAX_TERMS = 12, SERIES_TERMS = 80 };

#define TANH_NEAR 0.625L

/* (exp(x) - 1 - x) / x^2 */
static long double exp_rest(long double x)
{
    long double sum = 0;
    for (int k = SERIES_TERMS; k >= 2; k--)
        sum = (1 + x * sum) / k;
    return sum;
}

/* (2^x - 1) / x */
static long double exp2_rest(long double x)
{
    return logl(2) * (1 + x * logl(2) * exp_rest(x * logl(2)));
}

/* (log(1 + x) - x) / x^2 */
static long double log_rest(long double x)
{
    long double sum = 0;
    for (int k = SERIES_TERMS; k >= 2; k--)
        sum = -1.0L / k - x * sum;
    return sum;
}

/* (2 atanh(s) - 2 s) / s^3, of z = s^2 */
static long double atanh_rest(long double z)
{
    long double sum = 0;
    for (int k = SERIES_TERMS; k >= 1; k--)
        sum = 2.0L / (2 * k + 1) + z * sum;
    return sum;
}

/* (tanh(x) - x) / x^3, of z = x^2. An f32 needs no more than this closed form gives. */
static long double tanh_rest(long double z)
{
    return (tanhl(sqrtl(z)) / sqrtl(z) - 1) / z;
}

typedef struct fit {
    const char *name, *meaning;
    long double (*function)(long double);
    long double low, high;
    int terms;
    int trailing_ones; /* the last terms of an exponential, which are exact */
    bool single;
} fit;

/* Newton's divided differences, multiplied out. coefficients[k] belongs to x^k. */
static void interpolate(const fit *f, long double *coefficients)
{
    long double nodes[MAX_TERMS] = {0}, differences[MAX_TERMS] = {0};
    for (int i = 0; i < f->terms; i++) {
        long double angle = acosl(-1) * (i + 0.5L) / f->terms;
        nodes[i] = (f->low + f->high) / 2 + (f->high - f->low) / 2 * cosl(angle);
        differences[i] = f->function(nodes[i]);
    }
    for (int order = 1; order < f->terms; order++)
        for (int i = f->terms - 1; i >= order; i--)
            differences[i] = (differences[i] - differences[i - 1]) / (nodes[i] - nodes[i - order]);
    for (int i = f->terms - 1; i >= 0; i--)
        for (int k = f->terms - 1; k >= 0; k--)
            coefficients[k] =
                (k > 0 ? coefficients[k - 1] : differences[i]) - nodes[i] * coefficients[k];
}

static void print_fit(const fit *f)
{
    long double coefficients[MAX_TERMS] = {0};
    interpolate(f, coefficients);
    printf("\n/* %s */\nstatic const %s %s[] = {\n", f->meaning, f->single ? "float" : "double",
           f->name);
    for (int k = f->terms - 1; k >= 0; k--)
        if (f->single)
            printf("    %aF,\n", (double)(float)coefficients[k]);
        else
            printf("    %a,\n", (double)coefficients[k]);
    for (int k = 0; k < f->trailing_ones; k++)
        printf("    1,\n");
    printf("};\n");
}

int main(void)
{
    const long double half_ln2 = 0.3466L, root2 = sqrtl(2), s = (root2 - 1) / (root2 + 1);
    const fit fits[] = {
        {"rw_exp_terms_f32", "exp(x) for |x| <= ln(2) / 2", exp_rest, -half_ln2, half_ln2, 5, 2,
         true},
        {"rw_exp_terms_f64", "The same", exp_rest, -half_ln2, half_ln2, 10, 2, false},
        {"rw_exp2_terms_f32", "2^x for |x| <= 1 / 2", exp2_rest, -0.5L, 0.5L, 6, 1, true},
        {"rw_exp2_terms_f64", "The same", exp2_rest, -0.5L, 0.5L, 11, 1, false},
        {"rw_log_terms_f32", "(log(1 + x) - x) / x^2", log_rest, 1 / root2 - 1, root2 - 1, 9, 0,
         true},
        {"rw_log_terms_f64", "(2 atanh(s) - 2 s) / s^3, in s^2", atanh_rest, 0, s * s, 7, 0, false},
        {"rw_tanh_terms_f32", "(tanh(x) - x) / x^3, in x^2", tanh_rest, 0, TANH_NEAR * TANH_NEAR, 5,
         0, true},
    };
    printf("/* Written by tools/fit_polynomials.c. Coefficients start at the highest power. */\n"
           "#ifndef RANKWISE_SIMD_POLYNOMIALS_H\n#define RANKWISE_SIMD_POLYNOMIALS_H\n\n"
           "/* clang-format off */\n#define RW_TANH_NEAR %LgF\n",
           TANH_NEAR);
    for (size_t i = 0; i < sizeof fits / sizeof *fits; i++)
        print_fit(&fits[i]);
    printf("/* clang-format on */\n\n#endif\n");
    return 0;
}
