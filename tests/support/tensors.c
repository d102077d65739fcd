#include "tensors.h"

/* The list keeps every tensor reachable, so that a leak checker reports only the library's. */
static struct kept {
    rw_tensor tensor;
    struct kept *earlier;
} * latest;

static rw_tensor *keep(rw_tensor tensor)
{
    struct kept *made = allocate(1, sizeof *made);
    *made = (struct kept){tensor, latest};
    latest = made;
    return &made->tensor;
}

rw_tensor *new_result(void)
{
    return keep((rw_tensor)RW_NEW);
}

rw_tensor *blank(rw_dtype dtype, rw_shape shape)
{
    return keep(guard(rw_tensor_wrap(NULL, dtype, shape), false).tensor);
}

static rw_tensor *progression(rw_dtype dtype, rw_shape shape, double first, double step)
{
    rw_tensor *made = blank(dtype, shape);
    for (int64_t i = 0, count = count_parts(made); i < count; i++)
        set_value(made, i, step == 0 ? first : first + (double)i * step);
    return made;
}

rw_tensor *filled(rw_dtype dtype, rw_shape shape, double value)
{
    return progression(dtype, shape, value, 0);
}

rw_tensor *counting(rw_dtype dtype, rw_shape shape, double first)
{
    return progression(dtype, shape, first, 1);
}

rw_tensor *tensor_of(rw_dtype dtype, rw_shape shape, int count, const double *values)
{
    rw_tensor *made = blank(dtype, shape);
    cr_assert_eq(count, count_parts(made), "the values do not fill the shape");
    for (int i = 0; i < count; i++)
        set_value(made, i, values[i]);
    return made;
}

rw_tensor *permuted(const rw_tensor *tensor, rw_axes order)
{
    rw_tensor *view = new_result();
    ASSERT_OK(rw_view_permute(view, tensor, order));
    return view;
}

rw_tensor *sliced(const rw_tensor *tensor, int axis, int64_t start, int64_t stop, int64_t step)
{
    rw_tensor *view = new_result();
    ASSERT_OK(rw_view_slice(view, tensor, axis, start, stop, step));
    return view;
}

rw_tensor *stretched(const rw_tensor *tensor, rw_shape shape)
{
    rw_tensor *view = new_result();
    ASSERT_OK(rw_view_broadcast(view, tensor, shape));
    return view;
}

double value_at(const rw_tensor *tensor, int64_t position)
{
    return convert_value(read_part(tensor, position), part_dtype(tensor->dtype), RW_F64).real;
}

void set_value(const rw_tensor *tensor, int64_t position, double value)
{
    write_part(tensor, position,
               convert_value((estimate){.real = value}, RW_F64, part_dtype(tensor->dtype)));
}

bool is_untouched(const rw_tensor *tensor)
{
    const unsigned char *bytes = tensor->data;
    for (int64_t i = 0; i < count_elements(tensor) * (int64_t)rw_dtype_size(tensor->dtype); i++)
        if (bytes[i] != CANARY)
            return false;
    return true;
}

words compare_values(const rw_tensor *tensor, double tolerance, int count, const double *wanted)
{
    words fault = {""};
    if (count_parts(tensor) != count)
        add_words(&fault, "there are %" PRId64 " values, not %d", count_parts(tensor), count);
    for (int i = 0; i < count && !fault.text[0]; i++) {
        double got = value_at(tensor, i);
        bool near = tolerance > 0 && fabs(got - wanted[i]) <= tolerance;
        if (!near && !identical((estimate){.real = got}, (estimate){.real = wanted[i]}))
            add_words(&fault, "element %d is %.17g, not %.17g", i, got, wanted[i]);
    }
    return fault;
}

words compare_shape(const rw_tensor *tensor, rw_shape wanted)
{
    words fault = {""};
    if (tensor->rank != wanted.rank)
        add_words(&fault, "the rank is %d, not %d", tensor->rank, wanted.rank);
    for (int axis = 0; axis < wanted.rank && !fault.text[0]; axis++)
        if (tensor->shape[axis] != wanted.sizes[axis])
            add_words(&fault, "axis %d has size %" PRId64 ", not %" PRId64, axis,
                      tensor->shape[axis], wanted.sizes[axis]);
    return fault;
}

words compare_refusal(rw_status got, rw_status wanted, const char *message)
{
    words fault = {""};
    if (got != wanted || strcmp(rw_last_error(), message) != 0)
        add_words(&fault, "the call gave %s, \"%s\", not %s, \"%s\"", rw_status_name(got),
                  got ? rw_last_error() : "", rw_status_name(wanted), message);
    return fault;
}
