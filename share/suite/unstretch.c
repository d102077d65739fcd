/* The reference's last step for a gradient: summing it to its input's shape. */
#include "interpreter.h"
#include "primitives.h"

#include <stdlib.h>

typedef struct total {
    long double sum, sizes;
    double error;
    int64_t count;
    bool unsure;
} total;

/* Where an element of `from` lands in a shape that broadcasts to it. */
static int64_t landing(const rw_shape *from, int64_t position, const rw_shape *to)
{
    int64_t landed = 0, step = 1;
    for (int back = 1; back <= to->rank; back++) {
        const int64_t size = from->sizes[from->rank - back];
        landed += to->sizes[to->rank - back] == 1 ? 0 : position % size * step;
        step *= to->sizes[to->rank - back];
        position /= size;
    }
    return landed;
}

static estimate finish_total(const total *own, rw_dtype computed)
{
    estimate made = {round_to(own->sum, computed), own->error, .unsure = own->unsure};
    if (own->count > 1) {
        made.error +=
            ROUNDINGS_PER_MERGE * log2((double)own->count) * spacing((double)own->sizes, computed);
        made.unsure |= isinf(round_to(2 * own->sizes, computed));
    }
    return made;
}

dense unstretch(dense terms, rw_shape shape, rw_dtype computed, rw_dtype stored)
{
    total *totals = allocate(count_shape(&shape), sizeof *totals);
    for (int64_t i = 0; i < count_shape(&terms.shape); i++) {
        const estimate term = terms.values[i];
        total *own = &totals[landing(&terms.shape, i, &shape)];
        own->sum += term.real;
        own->sizes += isfinite(term.real) ? fabs(term.real) : 0;
        own->error += term.error;
        own->unsure |= term.unsure;
        own->count++;
    }
    dense made = new_dense(shape, stored);
    const check_node store = {IS_CAST, stored, 1, .slot = (int)stored};
    for (int64_t i = 0; i < count_shape(&shape); i++) {
        const estimate sum = finish_total(&totals[i], computed);
        apply_primitive(&store, computed, &sum, &made.values[i]);
    }
    free(totals);
    free(terms.values);
    return made;
}
