/* Each question becomes a bounded Diophantine problem: can a sum of strides, each taken between
 * zero and some number of times, land in a given window? */
#include "overlap.h"

#include "dtype.h"
#include "shape.h"

enum { MAX_TERMS = 2 * RW_MAX_RANK, MAX_EFFORT = 1 << 20 };

typedef struct term {
    int64_t stride, times; /* stride > 0 */
    int64_t reach, gcd;    /* the largest sum, and the common divisor, of this and later terms */
} term;

typedef struct problem {
    int count, effort;
    term terms[MAX_TERMS + 1]; /* by falling stride */
} problem;

static void add_term(problem *p, int64_t stride, int64_t times)
{
    if (stride == 0 || times == 0)
        return;
    int at = 0;
    while (at < p->count && p->terms[at].stride > stride)
        at++;
    if (at < p->count && p->terms[at].stride == stride) {
        p->terms[at].times += times;
        return;
    }
    for (int i = p->count++; i > at; i--)
        p->terms[i] = p->terms[i - 1];
    p->terms[at] = (term){.stride = stride, .times = times};
}

static int64_t gcd(int64_t a, int64_t b)
{
    return b == 0 ? a : gcd(b, a % b);
}

static bool search(problem *p, int first, int64_t low, int64_t high)
{
    const term *t = &p->terms[first];
    low = rw_most(low, 0);
    high = rw_least(high, t->reach);
    if (low > high)
        return false;
    if (first == p->count || ++p->effort > MAX_EFFORT)
        return true;
    if (high / t->gcd * t->gcd < low)
        return false;
    int64_t fewest = rw_divide_up(rw_most(low - t[1].reach, 0), t->stride);
    int64_t most = rw_least(t->times, high / t->stride);
    for (int64_t n = fewest; n <= most; n++)
        if (search(p, first + 1, low - n * t->stride, high - n * t->stride))
            return true;
    return false;
}

static bool sum_lands_in(problem *p, int64_t low, int64_t high)
{
    p->terms[p->count] = (term){0};
    for (int i = p->count - 1; i >= 0; i--) {
        term *t = &p->terms[i];
        t->reach = t[1].reach + t->stride * t->times;
        t->gcd = gcd(t->stride, t[1].gcd);
    }
    return search(p, 0, low, high);
}

static void add_byte_strides(problem *p, const rw_tensor *tensor)
{
    for (int axis = 0; axis < tensor->rank; axis++)
        if (tensor->shape[axis] > 1)
            add_term(p, rw_magnitude(tensor->strides[axis]) * rw_dtype_table[tensor->dtype].size,
                     tensor->shape[axis] - 1);
}

bool rw_elements_meet(const rw_tensor *a, const rw_footprint *a_bytes, const rw_tensor *b,
                      const rw_footprint *b_bytes)
{
    /* Step up from the first byte of a, and down from the last byte of b, until they meet. */
    problem p = {0};
    add_byte_strides(&p, a);
    add_byte_strides(&p, b);
    int64_t gap = (int64_t)((uintptr_t)b->data - (uintptr_t)a->data);
    int64_t distance = gap + b_bytes->high - 1 - a_bytes->low;
    int64_t within_elements = rw_dtype_table[a->dtype].size - 1 + rw_dtype_table[b->dtype].size - 1;
    return sum_lands_in(&p, distance - within_elements, distance);
}

/* Whether two elements coincide whose indices first differ along `first`. */
static bool repeats_from(const rw_tensor *tensor, int first)
{
    /* They are 1 to size - 1 steps apart along `first`, and up to size - 1 either way after it. */
    problem p = {0};
    int64_t stride = rw_magnitude(tensor->strides[first]), target = -stride;
    add_term(&p, stride, tensor->shape[first] - 2);
    for (int axis = first + 1; axis < tensor->rank; axis++) {
        int64_t steps = tensor->shape[axis] - 1;
        stride = rw_magnitude(rw_stride_along(tensor, tensor->rank, axis));
        add_term(&p, stride, 2 * steps);
        target += stride * steps;
    }
    return sum_lands_in(&p, target, target);
}

bool rw_overlaps_itself(const rw_tensor *tensor)
{
    int64_t reach = 0; /* of the later axes together */
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        if (tensor->shape[axis] == 1)
            continue;
        int64_t stride = rw_magnitude(tensor->strides[axis]);
        if (stride <= reach && repeats_from(tensor, axis))
            return true;
        reach += stride * (tensor->shape[axis] - 1);
    }
    return false;
}

bool rw_aliases_exactly(const rw_tensor *result, const rw_tensor *input)
{
    if (result->data != input->data ||
        rw_dtype_table[result->dtype].size != rw_dtype_table[input->dtype].size)
        return false;
    for (int axis = 0; axis < result->rank; axis++)
        if (rw_stride_along(result, result->rank, axis) !=
            rw_stride_along(input, result->rank, axis))
            return false;
    return true;
}
