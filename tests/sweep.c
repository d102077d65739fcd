/* The worst error of f32 functions over all 2^32 inputs, on each instruction set.
 * Usage: sweep NAME... It fails if an error is above its bound. */
#include "support/exact.h"

#include <math.h>
#include <rw_ops.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH = 1 << 12 };

/* An f32 needs no more than double, and long double would take ten times as long. */
/* clang-format off */
#define KNOWN(function) {#function, function}
static const struct reference {
    const char *name;
    double (*exact)(double);
} references[] = {KNOWN(cbrt), KNOWN(exp), KNOWN(exp2), KNOWN(expm1), KNOWN(log), KNOWN(log2),
    KNOWN(log10), KNOWN(log1p), KNOWN(sin), KNOWN(cos), KNOWN(tan), KNOWN(asin), KNOWN(acos),
    KNOWN(atan), KNOWN(sinh), KNOWN(cosh), KNOWN(tanh), KNOWN(asinh), KNOWN(acosh), KNOWN(atanh),
    KNOWN(erf), KNOWN(erfc), {0}};
/* clang-format on */

typedef struct record {
    double error;
    float at;
} record;

static void sweep_batch(const exact_function *function, double (*exact)(double), uint32_t first,
                        record worst[RW_ISA_COUNT])
{
    float x[BATCH], y[BATCH];
    double wanted[BATCH];
    for (uint32_t i = 0; i < BATCH; i++) {
        memcpy(&x[i], &(uint32_t){first + i}, sizeof *x);
        wanted[i] = exact(x[i]);
    }
    rw_tensor in = rw_tensor_wrap(x, RW_F32, RW_SHAPE(BATCH)), out = in;
    out.data = y;
    for (rw_isa isa = 0; isa < RW_ISA_COUNT; isa++) {
        if (rw_context_set_isa(NULL, isa) != RW_OK)
            continue;
        if (rw_call(NULL, rw_find_op(rw_ops, function->name), (rw_tensor *[]){&out},
                    (const rw_tensor *[]){&in}, NULL, RW_ALL_AXES) != RW_OK)
            abort();
        for (int i = 0; i < BATCH; i++) {
            /* Most results are correctly rounded, and this spares measuring them. */
            const float rounded = (float)wanted[i];
            if ((y[i] == rounded && !signbit(y[i]) == !signbit(rounded) &&
                 worst[isa].error >= 0.5) ||
                (isnan(y[i]) && isnan(rounded)))
                continue;
            const double error = error_in_ulps(function, y[i], wanted[i], RW_F32);
            if (error > worst[isa].error)
                worst[isa] = (record){error, x[i]};
        }
    }
}

static bool sweep(const struct reference *known)
{
    const exact_function *function = exact_function_named(known->name);
    record worst[RW_ISA_COUNT] = {0};
    for (uint64_t first = 0; first <= UINT32_MAX; first += BATCH)
        sweep_batch(function, known->exact, (uint32_t)first, worst);
    bool within = true;
    for (rw_isa isa = 0; isa < RW_ISA_COUNT; isa++) {
        if (rw_context_set_isa(NULL, isa) == RW_OK)
            printf("%s on %s: %.2f ULP at %a\n", function->name, rw_isa_name(isa), worst[isa].error,
                   worst[isa].at);
        within &= worst[isa].error <= bound_in_ulps(function, RW_F32);
    }
    return within;
}

int main(int count, char **names)
{
    bool within = true;
    for (int n = 1; n < count; n++) {
        const struct reference *known = references;
        while (known->name && strcmp(known->name, names[n]) != 0)
            known++;
        if (!known->name) {
            fprintf(stderr, "sweep: %s is not one of libm's functions of one argument\n", names[n]);
            return EXIT_FAILURE;
        }
        within &= sweep(known);
        fflush(stdout);
    }
    return within ? EXIT_SUCCESS : EXIT_FAILURE;
}
