/* A spec's `example` lines, on every dtype that they fit and in every setting. */
#include "reference.h"
#include "target.h"

#include <criterion/criterion.h>

typedef struct showing {
    const rw_op *op;
    const check_example *example;
    reference_call reference;
    rw_tensor tensors[RW_MAX_TENSORS];
    bool inputs_were_rounded;
} showing;

static words describe(const showing *s)
{
    words made = {""};
    add_words(&made, "%s: %s(", s->example->place, s->op->name);
    for (int t = 0; t < s->op->input_count; t++)
        add_words(&made, "%s%s", t ? ", " : "", rw_dtype_name(s->tensors[t].dtype));
    add_words(&made, ") on %s", setting_name());
    return made;
}

static const check_part *part_at(const check_array *array, int64_t position, rw_dtype dtype)
{
    return &array->numbers[position / parts_in(dtype)].parts[position % parts_in(dtype)];
}

static estimate written_as(const check_part *number, rw_dtype dtype)
{
    return convert_value(estimate_of(number->written.dtype, number->written.bits),
                         number->written.dtype, dtype);
}

static void make_input(showing *s, int t)
{
    const check_array *array = &s->example->tensors[t];
    rw_dtype dtype = s->reference.dtypes[t];
    rw_shape shape = rw_shape_of(array->rank, array->shape);
    cr_assert_eq(rw_tensor_alloc(&s->tensors[t], dtype, shape, RW_CPU), RW_OK);
    s->reference.tensors[t] = new_dense(shape, dtype);
    for (int64_t i = 0; i < count_parts(&s->tensors[t]); i++) {
        estimate stored = written_as(part_at(array, i, dtype), part_dtype(dtype));
        write_part(&s->tensors[t], i, stored);
        if (is_float(dtype) && isfinite(stored.real))
            stored.error = fabs(stored.real - written_as(part_at(array, i, dtype), RW_F64).real);
        s->inputs_were_rounded |= stored.error > 0;
        s->reference.tensors[t].values[i] = stored;
    }
}

/* A dtype's precision, for a result, is what rounding the inputs and each step can do to it. The
 * reference supplies that bound, and never the value. */
static bool matches(const showing *s, const check_part *number, rw_dtype dtype, estimate got,
                    estimate bound)
{
    estimate wanted = written_as(number, is_float(dtype) ? RW_F64 : dtype);
    if (bound.unsure && s->inputs_were_rounded)
        return true;
    if (!is_float(dtype) || !isfinite(wanted.real))
        return got.bits == wanted.bits &&
               (got.real == wanted.real || (isnan(got.real) && isnan(wanted.real)));
    double precision = spacing(wanted.real, dtype) + (bound.unsure ? 0 : bound.error);
    return fabs(got.real - wanted.real) <= number->last_digit / 2 + precision;
}

static void judge_result(const showing *s, int t)
{
    const rw_tensor *result = &s->tensors[t];
    const check_array *array = &s->example->tensors[t];
    bool same_shape = result->rank == array->rank;
    for (int axis = 0; same_shape && axis < array->rank; axis++)
        same_shape = result->shape[axis] == array->shape[axis];
    const char *name = s->op->results[t - s->op->input_count].name;
    cr_expect(same_shape, "%s: %s is not of the shape written", describe(s).text, name);
    for (int64_t i = 0; same_shape && i < count_parts(result); i++) {
        estimate got = read_part(result, i);
        const check_part *number = part_at(array, i, result->dtype);
        rw_dtype written = number->written.dtype;
        if (!matches(s, number, part_dtype(result->dtype), got, s->reference.tensors[t].values[i]))
            cr_expect_fail("%s: %s of %s is %s, not %s", describe(s).text,
                           place_words(i, result->dtype).text, name,
                           value_words(got, result->dtype).text,
                           value_words(written_as(number, written), written).text);
    }
}

static void bound_errors(showing *s, rw_axes axes)
{
    int rank = 0;
    for (int t = 0; t < s->op->input_count; t++)
        while (rank < s->tensors[t].rank - cores_of(s->op, t)->rank)
            rank++;
    for (int i = 0; i < axes.count; i++)
        s->reference.reduced_axes |= 1U << (axes.list[i] + (axes.list[i] < 0 ? rank : 0));
    if (s->op->has_axes && axes.kind == RW_AXES_ALL)
        s->reference.reduced_axes = (1U << rank) - 1;
    run_reference(&s->reference);
}

static void show(const check_op *checked, const check_example *example, int variant)
{
    /* Narrowed to one variant, the op gives that variant's dtypes to new results. */
    rw_op op = *checked->op;
    op.variants += variant;
    op.variant_count = 1;
    showing s = {&op, example,
                 .reference = {&op, &checked->formulas[variant], op.variants->dtypes,
                               .params = example->params}};
    rw_tensor *tensors[RW_MAX_TENSORS];
    for (int t = 0; t < RW_MAX_TENSORS; t++)
        tensors[t] = &s.tensors[t];
    for (int t = 0; t < op.input_count; t++)
        make_input(&s, t);
    rw_axes axes =
        example->lists_axes ? rw_axes_of(example->axis_count, example->axes) : RW_ALL_AXES;
    rw_status status =
        call_on_target(&op, tensors + op.input_count, (const rw_tensor *const *)tensors,
                       example->params, axes, false);
    cr_expect_eq(status != RW_OK, example->fails, "%s: %s", describe(&s).text,
                 status ? rw_last_error() : "the call succeeds, but the example says error");
    if (status == RW_OK && !example->fails) {
        bound_errors(&s, axes);
        for (int r = 0; r < op.result_count; r++)
            judge_result(&s, op.input_count + r);
    }
    for (int t = 0; t < RW_MAX_TENSORS; t++)
        rw_tensor_free(&s.tensors[t]);
    free_reference(&s.reference);
}

void check_examples(const check_op *checked)
{
    for (int setting = 0; choose_setting(setting); setting++)
        for (int e = 0; e < checked->example_count; e++)
            for (int v = 0; v < checked->examples[e].variant_count; v++)
                show(checked, &checked->examples[e], checked->examples[e].variants[v]);
    rw_context_destroy(NULL);
}
