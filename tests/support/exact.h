/* The standard functions in long double, with the errors that the ops are allowed. */
#ifndef TESTS_EXACT_H
#define TESTS_EXACT_H

#include <rankwise.h>

typedef struct exact_function {
    const char *name;
    double f32_ulps, f64_ulps;
    long double (*of_one)(long double);
    long double (*of_two)(long double, long double);
    /* A formula that cancels may be this far off instead; in f64, 2^29 times less far. */
    double absolute;
} exact_function;

/* Up to one without a name. Params have their defaults. */
extern const exact_function exact_functions[];
/* It must be one of them. */
const exact_function *exact_function_named(const char *name);

/* Infinite for a wrong special value. */
double error_in_ulps(const exact_function *function, double got, long double exact, rw_dtype dtype);
double bound_in_ulps(const exact_function *function, rw_dtype dtype);

#endif
