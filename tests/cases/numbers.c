/* Values that tensor libraries have got wrong. */
#include "support/tensors.h"

typedef rw_status reduction(rw_context *, rw_tensor *, const rw_tensor *, rw_axes);

static rw_tensor *reduce(reduction *op, const rw_tensor *x, rw_axes axes)
{
    rw_tensor *out = new_result();
    ASSERT_OK(op(NULL, out, x, axes));
    return out;
}

Test(sums, down_long_columns_do_not_stall)
{
    rw_tensor *ones = new_result();
    ASSERT_OK(rw_copy(NULL, ones, stretched(VECTOR(RW_F32, 1), RW_SHAPE((1 << 24) + 1024, 2))));
    IN_EACH_SETTING() {
        EXPECT_VALUES(reduce(rw_sum, ones, RW_AXES(0)), 16778240, 16778240);
        EXPECT_VALUES(reduce(rw_sum, ones, RW_ALL_AXES), 2 * 16778240);
    }
}

Test(sums, err_like_log_n_along_every_axis)
{
    /* The bound is that of adding 256 elements in a row, under 14 levels of pairs. Each addition
     * errs by 2^-24 of a partial sum, and a row's partial sums average half of its total. */
    const int64_t count = 1 << 22;
    const double exact = (double)0.1F * (double)count, bound = (256.0 / 2 + 14) * 0x1p-24 * exact;
    rw_tensor *columns = stretched(filled(RW_F32, RW_SHAPE(70), 0.1), RW_SHAPE(count, 70));
    rw_tensor *rows = stretched(VECTOR(RW_F32, 0.1), RW_SHAPE(2, count));
    IN_EACH_SETTING() {
        EXPECT_NEAR(sliced(reduce(rw_sum, columns, RW_AXES(0)), 0, 0, 70, 69), bound, exact, exact);
        EXPECT_NEAR(reduce(rw_sum, rows, RW_AXES(1)), bound, exact, exact);
    }
}

Test(sums, of_f16_are_rounded_once)
{
    IN_EACH_SETTING()
        EXPECT_VALUES(reduce(rw_sum, filled(RW_F16, RW_SHAPE(3000), 1), RW_ALL_AXES), 3000);
}

Test(sums, of_i32_are_i64)
{
    IN_EACH_SETTING() {
        rw_tensor *sum = reduce(rw_sum, VECTOR(RW_I32, INT32_MAX, 1), RW_ALL_AXES);
        cr_expect_eq(sum->dtype, RW_I64);
        EXPECT_VALUES(sum, 2147483648);
    }
}

Test(variance, survives_a_large_mean)
{
    rw_tensor *x = VECTOR(RW_F32, 50000, 50001, 50002), *out = blank(RW_F32, RW_SCALAR);
    rw_tensor *scaled = blank(RW_F32, RW_SHAPE(3));
    IN_EACH_SETTING() {
        ASSERT_OK(rw_var(NULL, out, x, 0, RW_ALL_AXES));
        EXPECT_NEAR(out, 5e-7, 0.666667);
        ASSERT_OK(
            rw_layer_norm(NULL, scaled, x, VECTOR(RW_F32, 1), VECTOR(RW_F32, 0), 0, RW_AXES(0)));
        EXPECT_NEAR(scaled, 5e-7, -1.2247449, 0, 1.2247449);
    }
}

Test(extremes, the_first_nan_wins_at_any_position)
{
    enum { COUNT = 300 };
    IN_EACH_SETTING() {
        for (int at = 0; at + 3 < COUNT; at++) {
            rw_tensor *x = filled(RW_F32, RW_SHAPE(COUNT), 1);
            set_value(x, at + 1, NAN);
            set_value(x, at + 2, 3);
            set_value(x, at + 3, NAN);
            EXPECT_VALUES(reduce(rw_max, x, RW_ALL_AXES), NAN);
            EXPECT_VALUES(reduce(rw_min, x, RW_ALL_AXES), NAN);
            EXPECT_VALUES(reduce(rw_argmax, x, RW_ALL_AXES), at + 1);
            EXPECT_VALUES(reduce(rw_argmin, x, RW_ALL_AXES), at + 1);
        }
    }
}

Test(extremes, ties_go_to_the_first_in_logical_order)
{
    rw_tensor *row_major = filled(RW_F32, RW_SHAPE(70, 90), 0);
    rw_tensor *column_major = permuted(filled(RW_F32, RW_SHAPE(90, 70), 0), RW_AXES(1, 0));
    rw_tensor *backward = sliced(filled(RW_F32, RW_SHAPE(70, 90), 0), 0, INT64_MAX, INT64_MIN, -1);
    rw_tensor *layouts[] = {row_major, column_major, backward};
    for (int i = 0; i < LENGTH(layouts); i++) {
        set_value(layouts[i], 3 * 90 + 80, 5);
        set_value(layouts[i], 60 * 90 + 2, 5);
        IN_EACH_SETTING()
            EXPECT_VALUES(reduce(rw_argmax, layouts[i], RW_ALL_AXES), 3 * 90 + 80);
    }
}

Test(extremes, zeros_of_both_signs_tie)
{
    IN_EACH_SETTING() {
        EXPECT_VALUES(reduce(rw_argmax, VECTOR(RW_F32, -1, -0.0, 0), RW_ALL_AXES), 1);
        EXPECT_VALUES(reduce(rw_argmin, VECTOR(RW_F32, 1, 0, -0.0), RW_ALL_AXES), 1);
    }
}

Test(extremes, start_from_no_value_of_their_own)
{
    rw_tensor *infinities = filled(RW_F32, RW_SHAPE(100), INFINITY);
    IN_EACH_SETTING() {
        EXPECT_VALUES(reduce(rw_max, VECTOR(RW_F32, -3, -2, -5), RW_ALL_AXES), -2);
        EXPECT_VALUES(reduce(rw_min, infinities, RW_ALL_AXES), INFINITY);
        EXPECT_VALUES(reduce(rw_argmin, infinities, RW_ALL_AXES), 0);
    }
}

Test(extremes, minus_zero_is_less_than_zero_in_either_order_at_any_position)
{
    enum { COUNT = 67 };
    rw_tensor *plus = filled(RW_F32, RW_SHAPE(COUNT), 0),
              *minus = filled(RW_F32, RW_SHAPE(COUNT), -0.0);
    rw_tensor *out = blank(RW_F32, RW_SHAPE(COUNT));
    IN_EACH_SETTING() {
        for (int at = 0; at < COUNT; at++) {
            ASSERT_OK(rw_minimum(NULL, out, plus, minus));
            EXPECT_VALUES(sliced(out, 0, at, at + 1, 1), -0.0);
            ASSERT_OK(rw_minimum(NULL, out, minus, plus));
            EXPECT_VALUES(sliced(out, 0, at, at + 1, 1), -0.0);
            set_value(out, at, 0);
            EXPECT_VALUES(reduce(rw_max, out, RW_ALL_AXES), 0);
            ASSERT_OK(rw_negative(NULL, out, out));
            EXPECT_VALUES(reduce(rw_min, out, RW_ALL_AXES), -0.0);
        }
    }
}

Test(logsumexp, handles_infinities_and_large_values)
{
    rw_tensor *x = TENSOR(RW_F32, RW_SHAPE(3, 2), -INFINITY, -INFINITY, INFINITY, 1, 1000, 1000);
    IN_EACH_SETTING()
        EXPECT_NEAR(reduce(rw_logsumexp, x, RW_AXES(1)), 1e-4, -INFINITY, INFINITY, 1000.6932);
}

Test(integer_division, floors_and_never_traps)
{
    rw_tensor *a = VECTOR(RW_I32, INT32_MIN, 7, -7), *b = VECTOR(RW_I32, -1, 0, 2);
    rw_tensor *out = blank(RW_I32, RW_SHAPE(3));
    IN_EACH_SETTING() {
        ASSERT_OK(rw_floor_divide(NULL, out, a, b));
        EXPECT_VALUES(out, INT32_MIN, 0, -4);
        ASSERT_OK(rw_remainder(NULL, out, a, b));
        EXPECT_VALUES(out, 0, 0, 1);
    }
}

/* The operands of one call are all alike, since a vector of small ones takes another path. */
Test(integer_division, is_exact_on_either_side_of_every_power_of_two)
{
    rw_tensor *a = blank(RW_I64, RW_SHAPE(1)), *b = blank(RW_I64, RW_SHAPE(1));
    rw_tensor *quotient = blank(RW_I64, RW_SHAPE(1)), *rest = blank(RW_I64, RW_SHAPE(1));
    int64_t *x = a->data, *y = b->data;
    const int64_t *q = quotient->data, *r = rest->data;
    IN_EACH_SETTING() {
        for (int i = 0; i < 60 * 6 * 4; i++) {
            *x = ((INT64_C(8) << i / 24) + i % 3 - 1) * (i / 3 % 2 ? -1 : 1);
            *y = (int64_t[]){3, -7, *x + 1, 2 - *x / 2}[i / 6 % 4];
            ASSERT_OK(rw_floor_divide(NULL, quotient, a, b));
            ASSERT_OK(rw_remainder(NULL, rest, a, b));
            const bool overshoots = *x % *y != 0 && (*x < 0) != (*y < 0);
            cr_assert(*q == *x / *y - overshoots && *r == *x % *y + overshoots * *y,
                      "%" PRId64 " by %" PRId64 " on %s", *x, *y, setting_name());
        }
    }
}

Test(activations, give_the_same_bits_at_every_position)
{
    rw_tensor *x = filled(RW_F32, RW_SHAPE(259), 0.7311), *out = blank(RW_F32, RW_SHAPE(259));
    IN_EACH_SETTING() {
        ASSERT_OK(rw_sigmoid(NULL, out, x));
        EXPECT_NEAR(sliced(out, 0, 0, 1, 1), 1e-6, 1 / (1 + exp(-0.7311)));
        cr_expect_eq(memcmp(out->data, (char *)out->data + sizeof(float), 258 * sizeof(float)), 0);
    }
}

Test(activations, saturate_without_nan)
{
    rw_tensor *x = VECTOR(RW_F32, 100, -100), *out = blank(RW_F32, RW_SHAPE(2));
    IN_EACH_SETTING() {
        ASSERT_OK(rw_tanh(NULL, out, x));
        EXPECT_VALUES(out, 1, -1);
        ASSERT_OK(rw_sigmoid(NULL, out, x));
        EXPECT_NEAR(out, 1e-43, 1, 0);
        ASSERT_OK(rw_gelu_tanh(NULL, out, x));
        EXPECT_NEAR(out, 1e-43, 100, 0);
    }
}

Test(subnormals, are_not_flushed)
{
    rw_tensor *x = VECTOR(RW_F32, 0x1p-149, 0x1p-127), *out = blank(RW_F32, RW_SHAPE(2));
    IN_EACH_SETTING() {
        ASSERT_OK(rw_add(NULL, out, x, x));
        EXPECT_VALUES(out, 0x1p-148, 0x1p-126);
    }
}

Test(bools, any_byte_but_0_is_true_and_is_stored_as_1)
{
    rw_tensor flags = rw_tensor_wrap((uint8_t[]){0, 1, 2, 128}, RW_BOOL, RW_SHAPE(4));
    rw_tensor *out = blank(RW_BOOL, RW_SHAPE(4));
    IN_EACH_SETTING() {
        EXPECT_VALUES(reduce(rw_sum, &flags, RW_ALL_AXES), 3);
        ASSERT_OK(rw_bitwise_and(NULL, out, &flags, VECTOR(RW_BOOL, 1)));
        cr_expect_arr_eq(out->data, ((uint8_t[]){0, 1, 1, 1}), 4);
    }
}
