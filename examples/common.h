/* What the examples share. Each checks its own results, and fails if they are wrong. */
#ifndef EXAMPLES_COMMON_H
#define EXAMPLES_COMMON_H

#include <rankwise.h>
#include <stdlib.h>

static inline void must(rw_status status)
{
    if (status != RW_OK) {
        fprintf(stderr, "%s\n", rw_last_error());
        exit(EXIT_FAILURE);
    }
}

static inline void expect_below(const char *what, double value, double limit)
{
    printf("%s: %.2g\n", what, value);
    if (!(value < limit)) {
        fprintf(stderr, "That should be below %g.\n", limit);
        exit(EXIT_FAILURE);
    }
}

/* From -1 to 1, and the same in every run. */
static inline float random_number(void)
{
    static uint32_t state;
    state = state * 1664525U + 1013904223U;
    return (float)(state >> 8) * 0x1p-23F - 1;
}

#endif
