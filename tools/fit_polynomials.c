/* Prints runtime/include/rankwise/simd/polynomials.h.
 *
 * Each polynomial interpolates its function at the Chebyshev nodes of its interval, which comes
 * within a fraction of a bit of the best fit. The functions are summed as series in long double:
 * their closed forms cancel near zero, and the last bit of libm's differs between CPUs. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

enum { MAX_TERMS = 24, SERIES_TERMS = 80 };

#define PI 3.14159265358979323846264L
#define LN2 0.69314718055994530941723L
#define TANH_NEAR 0.625L
#define ERFC_MIDDLE 3.0L
/* Where erfc is 0. */
#define ERFC_FAR_F32 10.25L
#define ERFC_FAR_F64 27.25L

/* The sum of x^k / (first + k * step)! */
static long double factorial_series(long double x, int first, int step)
{
    long double sum = 0;
    for (int n = first + SERIES_TERMS * step; n >= 1; n--)
        sum = (n >= first && (n - first) % step == 0 ? 1 + x * sum : sum) / n;
    return sum;
}

static long double exp_rest(long double x)
{
    return factorial_series(x, 2, 1);
}

static long double exp2_rest(long double x)
{
    return LN2 * factorial_series(x * LN2, 1, 1);
}

static long double sinh_rest(long double square)
{
    return factorial_series(square, 3, 2);
}

static long double sin_rest(long double square)
{
    return -factorial_series(-square, 3, 2);
}

static long double cos_rest(long double square)
{
    return factorial_series(-square, 4, 2);
}

static long double tanh_rest(long double square)
{
    const long double cosh_rest = factorial_series(square, 2, 2);
    return (sinh_rest(square) - cosh_rest) / (1 + square * cosh_rest);
}

static long double log_rest(long double x)
{
    long double sum = 0;
    for (int k = SERIES_TERMS; k >= 2; k--)
        sum = -1.0L / k - x * sum;
    return sum;
}

static long double atanh_tail(long double square)
{
    long double sum = 0;
    for (int k = SERIES_TERMS; k >= 2; k--)
        sum = 2.0L / (2 * k + 1) + square * sum;
    return sum;
}

static long double atanh_rest(long double square)
{
    return 2.0L / 3 + square * atanh_tail(square);
}

static long double asin_rest(long double square)
{
    long double sum = 0;
    for (int k = SERIES_TERMS; k >= 1; k--)
        sum = (1 + square * sum) * (2 * k - 1) * (2 * k - 1) / (2 * k * (2 * k + 1));
    return sum;
}

/* By Euler's series, which converges at 1 too. */
static long double atan_rest(long double square)
{
    long double sum = 0;
    for (int k = SERIES_TERMS; k >= 1; k--)
        sum = (1 + square / (1 + square) * sum) * (2 * k) / (2 * k + 1);
    return (sum / (1 + square) - 1) / (1 + square);
}

static long double erf_rest(long double square)
{
    long double sum = 0;
    for (int k = SERIES_TERMS; k >= 0; k--)
        sum = 1.0L / (2 * k + 1) - square * sum / (k + 1);
    return 2 / sqrtl(PI) * sum - 1;
}

/* exp(x^2) erfc(x); far from 0 by Laplace's continued fraction. */
static long double scaled_erfc(long double x)
{
    if (x < 1)
        return (1 + x * x * factorial_series(x * x, 1, 1)) * (1 - x - x * erf_rest(x * x));
    long double fraction = x;
    for (int k = 4 * SERIES_TERMS; k >= 1; k--)
        fraction = x + k / 2.0L / fraction;
    return 1 / (sqrtl(PI) * fraction);
}

/* It is rounded to f32, so libm will do. */
static long double erf_tail(long double x)
{
    return log2l(erfcl(1 + x));
}

static long double erfc_rest(long double centred)
{
    const long double share = centred + 0.5L, x = ERFC_MIDDLE * share / (1 - share);
    return ((1 + 2 * x) * scaled_erfc(x) - 1) / share;
}

static long double centred_share(long double x)
{
    return x / (x + ERFC_MIDDLE) - 0.5L;
}

typedef struct fit {
    const char *name, *meaning;
    long double (*function)(long double);
    long double low, high;
    int terms[2];      /* for f32 and for f64, or 0 */
    int trailing_ones; /* the last terms of an exponential, which are exact */
} fit;

/* Newton's divided differences, multiplied out. coefficients[k] belongs to x^k. */
static void interpolate(const fit *f, int terms, long double *coefficients)
{
    long double nodes[MAX_TERMS] = {0}, differences[MAX_TERMS] = {0};
    for (int i = 0; i < terms; i++) {
        const long double angle = PI * (i + 0.5L) / terms, square = angle * angle;
        const long double cosine = 1 - square * factorial_series(-square, 2, 2);
        nodes[i] = (f->low + f->high) / 2 + (f->high - f->low) / 2 * cosine;
        differences[i] = f->function(nodes[i]);
    }
    for (int order = 1; order < terms; order++)
        for (int i = terms - 1; i >= order; i--)
            differences[i] = (differences[i] - differences[i - 1]) / (nodes[i] - nodes[i - order]);
    for (int i = terms - 1; i >= 0; i--)
        for (int k = terms - 1; k >= 0; k--)
            coefficients[k] =
                (k > 0 ? coefficients[k - 1] : differences[i]) - nodes[i] * coefficients[k];
}

static void print_entry(int place, long double value, bool wide)
{
    printf("%s%a%s,", place % 4 ? " " : "\n    ", wide ? (double)value : (float)value,
           wide ? "" : "F");
}

static void print_table(const fit *f, bool wide)
{
    long double coefficients[MAX_TERMS] = {0};
    const int terms = f->terms[wide];
    interpolate(f, terms, coefficients);
    printf("static const %s rw_%s_terms_%s[] = {", wide ? "double" : "float", f->name,
           wide ? "f64" : "f32");
    for (int i = 0; i < terms; i++)
        print_entry(i, coefficients[terms - 1 - i], wide);
    for (int k = 0; k < f->trailing_ones; k++)
        printf(" 1,");
    printf("\n};\n");
}

static void print_sixteenths(bool wide)
{
    printf("static const %s rw_sixteenths_%s[] = {", wide ? "double" : "float",
           wide ? "f64" : "f32");
    for (int i = 0; i < 16; i++)
        print_entry(i, 1 + i / 16.0L * exp2_rest(i / 16.0L), wide);
    printf("\n};\n");
}

int main(void)
{
    const long double root2 = sqrtl(2), s = (root2 - 1) / (root2 + 1);
    /* A little more than ln(2) / 2 and (pi / 4)^2, since the argument is reduced with rounding. */
    const long double half_ln2 = 0.3466L, eighth_turn = 0.64L;
    const char *excess =
        "((1 + 2 x) exp(x^2) erfc(x) - 1) / s, in s - 1 / 2, where s = x / (x + middle)";
    const fit fits[] = {
        {"exp", "exp(x) for |x| <= ln(2) / 2", exp_rest, -half_ln2, half_ln2, {5, 10}, 2},
        {"exp_fine",
         "(exp(x) - 1) / x for |x| <= ln(2) / 32",
         exp_rest,
         -half_ln2 / 16,
         half_ln2 / 16,
         {2, 5},
         1},
        {"exp2", "2^x for |x| <= 1 / 2", exp2_rest, -0.5L, 0.5L, {6, 11}, 1},
        {"log", "(log(1 + x) - x) / x^2", log_rest, 1 / root2 - 1, root2 - 1, {9, 0}, 0},
        {"log", "(2 atanh(s) - 2 s) / s^3, in s^2", atanh_rest, 0, s * s, {0, 7}, 0},
        {"log_tail",
         "(2 atanh(s) - 2 s - 2 s^3 / 3) / s^5, in s^2",
         atanh_tail,
         0,
         s * s,
         {4, 8},
         0},
        {"sinh", "(sinh(x) - x) / x^3, in x^2", sinh_rest, 0, 1, {3, 7}, 0},
        {"tanh", "(tanh(x) - x) / x^3, in x^2", tanh_rest, 0, TANH_NEAR * TANH_NEAR, {5, 0}, 0},
        {"sin", "(sin(x) - x) / x^3, in x^2", sin_rest, 0, eighth_turn, {4, 7}, 0},
        {"cos", "(cos(x) - 1 + x^2 / 2) / x^4, in x^2", cos_rest, 0, eighth_turn, {3, 6}, 0},
        {"asin", "(asin(x) - x) / x^3, in x^2", asin_rest, 0, 0.25L, {6, 13}, 0},
        {"atan", "(atan(x) - x) / x^3, in x^2", atan_rest, 0, 1, {9, 21}, 0},
        {"erf", "(erf(x) - x) / x, in x^2", erf_rest, 0, 1, {7, 12}, 0},
        {"erf_tail", "log2(erfc(1 + x))", erf_tail, 0, 3, {9, 0}, 0},
        {"erfc", excess, erfc_rest, -0.5L, centred_share(ERFC_FAR_F32), {10, 0}, 0},
        {"erfc", excess, erfc_rest, -0.5L, centred_share(ERFC_FAR_F64), {0, 23}, 0},
    };
    printf("/* Written by tools/fit_polynomials.c. Coefficients start at the highest power. */\n"
           "#ifndef RANKWISE_SIMD_POLYNOMIALS_H\n#define RANKWISE_SIMD_POLYNOMIALS_H\n\n"
           "/* clang-format off */\n#define RW_TANH_NEAR %LgF\n#define RW_ERFC_MIDDLE %Lg\n"
           "#define RW_ERFC_FAR_F32 %LgF\n#define RW_ERFC_FAR_F64 %Lg\n",
           TANH_NEAR, ERFC_MIDDLE, ERFC_FAR_F32, ERFC_FAR_F64);
    for (const fit *f = fits; f < fits + sizeof fits / sizeof *fits; f++) {
        printf("\n/* %s */\n", f->meaning);
        for (int wide = 0; wide < 2; wide++)
            if (f->terms[wide])
                print_table(f, wide);
    }
    printf("\n/* 2^(i / 16) */\n");
    print_sixteenths(false);
    print_sixteenths(true);
    printf("/* clang-format on */\n\n#endif\n");
    return 0;
}
