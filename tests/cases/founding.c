/* The five faults that Rankwise exists to prevent. examples/tour.c shows each. */
#include "support/tensors.h"

#include <features_ops.h>

/* ---- A: a batch axis that only one operand has ---- */

Test(batch_axis, on_one_parameter_only_every_batch_row_is_computed)
{
    rw_tensor *x = TENSOR(RW_F32, RW_SHAPE(1, 2, 1, 1), 0, 1);
    rw_tensor *y = TENSOR(RW_F32, RW_SHAPE(1, 1, 3, 1), 0, 1, 2);
    rw_tensor *p = TENSOR(RW_F32, RW_SHAPE(2, 1, 1, 1), 1, 2);
    IN_EACH_SETTING() {
        rw_tensor *sums = blank(RW_F32, RW_SHAPE(2, 2, 1));
        ASSERT_OK(rw_gauss_sum(NULL, sums, x, y, p, RW_AXES(2)));
        EXPECT_NEAR(sums, 1e-6, 1.386195, 1.735759, 1.135671, 1.270671);
    }
}

Test(batch_axis, survives_reducing_an_axis_of_size_1)
{
    rw_tensor *x = TENSOR(RW_F32, RW_SHAPE(1, 2, 1, 1), 0, 1);
    rw_tensor *p = TENSOR(RW_F32, RW_SHAPE(2, 1, 1, 1), 1, 2);
    IN_EACH_SETTING() {
        rw_tensor *products = new_result(), *sums = new_result(), *fused = new_result();
        ASSERT_OK(rw_multiply(NULL, products, p, x));
        ASSERT_OK(rw_sum(NULL, sums, products, RW_AXES(2)));
        ASSERT_OK(features_dot(NULL, fused, p, x, RW_AXES(2)));
        EXPECT_SHAPE(sums, 2, 2, 1);
        EXPECT_VALUES(sums, 0, 1, 0, 2);
        EXPECT_SHAPE(fused, 2, 2, 1);
        EXPECT_VALUES(fused, 0, 1, 0, 2);
    }
}

/* ---- B: column means ---- */

static rw_tensor *samples(void)
{
    return TENSOR(RW_F32, RW_SHAPE(4, 4), 1.9802, 0.9503, -0.1127, -0.1499, 0.6870, 0.0417, -0.6196,
                  0.5293, 0.1721, 1.2434, 1.2598, 0.4497, -1.8520, 1.0415, -0.1979, -0.3671);
}

Test(column_means, are_taken_down_each_column)
{
    IN_EACH_SETTING() {
        rw_tensor *means = new_result();
        ASSERT_OK(rw_mean(NULL, means, samples(), RW_AXES(0)));
        EXPECT_SHAPE(means, 4);
        EXPECT_NEAR(means, 5e-5, 0.2468, 0.8192, 0.0824, 0.1155);
    }
}

Test(column_means, subtracted_or_centered_away_leave_columns_of_mean_0)
{
    IN_EACH_SETTING() {
        rw_tensor *x = samples(), *means = new_result(), *centered = new_result();
        ASSERT_OK(rw_center(NULL, centered, x, RW_AXES(0)));
        ASSERT_OK(rw_mean(NULL, means, x, RW_AXES(0)));
        ASSERT_OK(rw_subtract(NULL, x, x, means));
        EXPECT_NEAR(sliced(x, 0, 0, 1, 1), 5e-5, 1.7334, 0.1311, -0.1951, -0.2654);
        for (int i = 0; i < 16; i++)
            cr_expect_eq(value_at(centered, i), value_at(x, i));
        ASSERT_OK(rw_mean(NULL, means, x, RW_AXES(0)));
        EXPECT_NEAR(means, 1e-7, 0, 0, 0, 0);
    }
}

Test(column_means, of_integers_are_f64)
{
    rw_tensor *x = TENSOR(RW_I32, RW_SHAPE(3, 3), 1, 2, 3, 1, 2, 3, 1, 2, 3);
    IN_EACH_SETTING() {
        rw_tensor *means = new_result();
        ASSERT_OK(rw_mean(NULL, means, x, RW_AXES(0)));
        cr_expect_eq(means->dtype, RW_F64);
        EXPECT_VALUES(means, 1, 2, 3);
    }
}

Test(column_means, refuse_an_integer_result_naming_both_dtypes)
{
    rw_tensor *means = blank(RW_I32, RW_SHAPE(3));
    EXPECT_REFUSAL(rw_mean(NULL, means, counting(RW_I32, RW_SHAPE(3, 3), 1), RW_AXES(0)),
                   RW_ERR_DTYPE, "mean: out is i32, but the result for these inputs is f64");
    cr_expect(is_untouched(means));
}

/* ---- C: a matrix plus a vector ---- */

Test(vector_axis, is_the_last_even_for_a_square_matrix)
{
    IN_EACH_SETTING() {
        rw_tensor *square = new_result(), *wide = new_result();
        ASSERT_OK(
            rw_add(NULL, square, counting(RW_F32, RW_SHAPE(2, 2), 1), VECTOR(RW_F32, 10, 20)));
        EXPECT_VALUES(square, 11, 22, 13, 24);
        ASSERT_OK(
            rw_add(NULL, wide, counting(RW_F32, RW_SHAPE(2, 3), 1), VECTOR(RW_F32, 10, 20, 30)));
        EXPECT_VALUES(wide, 11, 22, 33, 14, 25, 36);
    }
}

Test(vector_axis, shapes_that_clash_are_refused_and_both_named)
{
    rw_tensor *a = blank(RW_F32, RW_SHAPE(2, 3)), *out = blank(RW_F32, RW_SHAPE(2, 3));
    EXPECT_REFUSAL(rw_add(NULL, out, a, blank(RW_F32, RW_SHAPE(2))), RW_ERR_SHAPE,
                   "add: cannot broadcast a (2, 3) with b (2): axis -1 has sizes 3 and 2");
    EXPECT_REFUSAL(rw_add(NULL, out, a, blank(RW_F32, RW_SHAPE(4, 3))), RW_ERR_SHAPE,
                   "add: cannot broadcast a (2, 3) with b (4, 3): axis -2 has sizes 2 and 4");
    EXPECT_REFUSAL(rw_add(NULL, out, a, blank(RW_F32, RW_SHAPE(2, 4))), RW_ERR_SHAPE,
                   "add: cannot broadcast a (2, 3) with b (2, 4): axis -1 has sizes 3 and 4");
    cr_expect(is_untouched(out));
}

/* ---- D: sums over trailing axes ---- */

Test(trailing_sum, reduces_the_axes_that_the_result_lacks)
{
    IN_EACH_SETTING() {
        rw_tensor *two = blank(RW_F32, RW_SHAPE(2)), *six = blank(RW_F32, RW_SHAPE(6));
        ASSERT_OK(rw_sum(NULL, two, counting(RW_F32, RW_SHAPE(2, 3, 2), 1), RW_TRAILING_AXES));
        EXPECT_VALUES(two, 21, 57);
        ASSERT_OK(rw_sum(NULL, six, counting(RW_F32, RW_SHAPE(6, 2), 1), RW_TRAILING_AXES));
        EXPECT_VALUES(six, 3, 7, 11, 15, 19, 23);
    }
}

Test(trailing_sum, into_a_wrong_shape_is_refused_and_writes_nothing)
{
    rw_tensor *six = blank(RW_F32, RW_SHAPE(6));
    EXPECT_REFUSAL(rw_sum(NULL, six, counting(RW_F32, RW_SHAPE(2, 3, 2), 1), RW_TRAILING_AXES),
                   RW_ERR_SHAPE, "sum: out has shape (6), but the result has shape (2)");
    cr_expect(is_untouched(six));
}

/* ---- E: walking several tensors at once ---- */

static void expect_naive_offsets(int count, const rw_tensor *const *tensors, rw_shape domain)
{
    rw_iter it;
    ASSERT_OK(rw_iter_init(&it, count, tensors));
    int64_t position = 0;
    for (; rw_iter_next(&it); position++) {
        for (int t = 0; t < count; t++) {
            int64_t offset = 0, rest = position;
            for (int back = 1; back <= tensors[t]->rank; back++) {
                int64_t size = domain.sizes[domain.rank - back], axis = tensors[t]->rank - back;
                offset +=
                    tensors[t]->shape[axis] == 1 ? 0 : rest % size * tensors[t]->strides[axis];
                rest /= size;
            }
            if (it.offsets[t] != offset)
                cr_assert_fail("tensor %d is at %" PRId64 ", not %" PRId64 ", at step %" PRId64, t,
                               it.offsets[t], offset, position);
        }
    }
    rw_tensor whole = rw_tensor_wrap(NULL, RW_F32, domain);
    cr_assert_eq(position, count_elements(&whole));
    cr_assert_eq(it.count, position);
}

/* Below its top bit, which gives the rank, a pattern has a bit for each axis that is not 1. */
static rw_tensor patterned(unsigned pattern)
{
    static const int64_t sizes_from_the_last[] = {5, 4, 3, 2};
    rw_shape shape = {.rank = 31 - __builtin_clz(pattern)};
    for (int back = 0; back < shape.rank; back++)
        shape.sizes[shape.rank - 1 - back] = pattern >> back & 1 ? sizes_from_the_last[back] : 1;
    return rw_tensor_wrap(NULL, RW_F32, shape);
}

Test(iterator_offsets, are_naive_for_every_pattern_of_three_tensors_up_to_rank_4)
{
    for (unsigned choice = 0; choice < 31 * 31 * 31; choice++) {
        const unsigned patterns[] = {choice % 31 + 1, choice / 31 % 31 + 1, choice / 31 / 31 + 1};
        rw_tensor tensors[3];
        unsigned top = 1, axes = 0;
        for (int t = 0; t < 3; t++) {
            tensors[t] = patterned(patterns[t]);
            top = top > 1U << tensors[t].rank ? top : 1U << tensors[t].rank;
            axes |= patterns[t] ^ 1U << tensors[t].rank;
        }
        rw_tensor domain = patterned(top | axes);
        expect_naive_offsets(3, (const rw_tensor *[]){tensors, tensors + 1, tensors + 2},
                             rw_shape_of(domain.rank, domain.shape));
    }
}

Test(iterator_offsets, are_right_with_a_size_1_axis_in_the_result)
{
    const rw_tensor *tensors[] = {blank(RW_F32, RW_SHAPE(2, 3, 1, 5)),
                                  blank(RW_F32, RW_SHAPE(1, 3, 1, 5)),
                                  blank(RW_F32, RW_SHAPE(2, 1, 1, 5))};
    expect_naive_offsets(3, tensors, RW_SHAPE(2, 3, 1, 5));
}

Test(iterator_offsets, are_right_for_channels_last_strides)
{
    const rw_tensor *tensors[] = {
        permuted(blank(RW_F32, RW_SHAPE(2, 4, 5, 3)), RW_AXES(0, 3, 1, 2)),
        blank(RW_F32, RW_SHAPE(3, 1, 1))};
    expect_naive_offsets(2, tensors, RW_SHAPE(2, 3, 4, 5));
}

Test(iterator_offsets, a_zero_size_axis_takes_no_steps)
{
    const rw_tensor *tensors[] = {blank(RW_F32, RW_SHAPE(2, 0, 5)), blank(RW_F32, RW_SHAPE(1, 5))};
    expect_naive_offsets(2, tensors, RW_SHAPE(2, 0, 5));
}
