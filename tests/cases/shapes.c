/* Shapes and layouts that tensor libraries have got wrong. */
#include "support/tensors.h"

Test(broadcast, equal_counts_do_not_mean_equal_shapes)
{
    rw_tensor *sum = new_result();
    ASSERT_OK(rw_add(NULL, sum, VECTOR(RW_F32, 1, 2, 3), counting(RW_F32, RW_SHAPE(1, 1, 3), 10)));
    EXPECT_SHAPE(sum, 1, 1, 3);
    EXPECT_VALUES(sum, 11, 13, 15);
}

Test(broadcast, both_operands_stretch_and_keep_their_order)
{
    rw_tensor *row = TENSOR(RW_F32, RW_SHAPE(1, 3), 10, 20, 30);
    rw_tensor *column = TENSOR(RW_F32, RW_SHAPE(2, 1), 1, 2), *out = blank(RW_F32, RW_SHAPE(2, 3));
    IN_EACH_SETTING() {
        ASSERT_OK(rw_subtract(NULL, out, row, column));
        EXPECT_VALUES(out, 9, 19, 29, 8, 18, 28);
        ASSERT_OK(rw_subtract(NULL, out, column, row));
        EXPECT_VALUES(out, -9, -19, -29, -8, -18, -28);
    }
}

Test(broadcast, size_1_stretches_to_0_and_no_other_size_does)
{
    rw_tensor empty = rw_tensor_wrap(NULL, RW_F32, RW_SHAPE(0, 3)), *sum = new_result();
    ASSERT_OK(rw_add(NULL, sum, &empty, blank(RW_F32, RW_SHAPE(1, 3))));
    EXPECT_SHAPE(sum, 0, 3);
    EXPECT_REFUSAL(rw_add(NULL, new_result(), &empty, blank(RW_F32, RW_SHAPE(2, 3))), RW_ERR_SHAPE,
                   "add: cannot broadcast a (0, 3) with b (2, 3): axis -2 has sizes 0 and 2");
}

Test(broadcast, reaches_rank_16)
{
    rw_tensor *a = counting(RW_I32, RW_SHAPE(2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1), 0);
    rw_tensor *b = counting(RW_I32, RW_SHAPE(2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2), 0);
    IN_EACH_SETTING() {
        rw_tensor *products = new_result(), *sums = new_result();
        ASSERT_OK(rw_multiply(NULL, products, a, b));
        ASSERT_OK(rw_sum(NULL, sums, products, RW_AXES(1, 3, 5, 7, 9, 11, 13, 15)));
        EXPECT_SHAPE(sums, 2, 2, 2, 2, 2, 2, 2, 2);
        for (int i = 0; i < 256; i++)
            cr_assert_eq(value_at(sums, i), i * 255.0 * 128);
    }
}

Test(empty, max_is_refused_only_along_the_empty_axis)
{
    rw_tensor empty = rw_tensor_wrap(NULL, RW_F32, RW_SHAPE(0, 3)), *maxima = new_result();
    EXPECT_REFUSAL(rw_max(NULL, maxima, &empty, RW_AXES(0)), RW_ERR_SHAPE,
                   "max: cannot reduce zero elements: axis 0 of x (0, 3) is empty");
    ASSERT_OK(rw_max(NULL, maxima, &empty, RW_AXES(1)));
    EXPECT_SHAPE(maxima, 0);
}

Test(empty, reductions_write_their_identities)
{
    rw_tensor empty = rw_tensor_wrap(NULL, RW_F32, RW_SHAPE(2, 0, 2));
    rw_tensor *out = blank(RW_F32, RW_SHAPE(2, 2)), *flags = blank(RW_BOOL, RW_SHAPE(2, 2));
    IN_EACH_SETTING() {
        ASSERT_OK(rw_sum(NULL, out, &empty, RW_AXES(1)));
        EXPECT_VALUES(out, 0, 0, 0, 0);
        ASSERT_OK(rw_prod(NULL, out, &empty, RW_AXES(1)));
        EXPECT_VALUES(out, 1, 1, 1, 1);
        ASSERT_OK(rw_mean(NULL, out, &empty, RW_AXES(1)));
        EXPECT_VALUES(out, NAN, NAN, NAN, NAN);
        ASSERT_OK(rw_logsumexp(NULL, out, &empty, RW_AXES(1)));
        EXPECT_VALUES(out, -INFINITY, -INFINITY, -INFINITY, -INFINITY);
        ASSERT_OK(rw_any(NULL, flags, &empty, RW_AXES(1)));
        EXPECT_VALUES(flags, 0, 0, 0, 0);
        ASSERT_OK(rw_all(NULL, flags, &empty, RW_AXES(1)));
        EXPECT_VALUES(flags, 1, 1, 1, 1);
    }
}

Test(empty, softmax_of_nothing_is_empty)
{
    rw_tensor empty = rw_tensor_wrap(NULL, RW_F32, RW_SHAPE(2, 0)), *out = new_result();
    ASSERT_OK(rw_softmax(NULL, out, &empty, RW_AXES(1)));
    EXPECT_SHAPE(out, 2, 0);
}

Test(axes, repeated_or_out_of_range_are_refused)
{
    rw_tensor *x = blank(RW_F32, RW_SHAPE(2, 3));
    EXPECT_REFUSAL(rw_sum(NULL, new_result(), x, RW_AXES(0, -2)), RW_ERR_AXIS,
                   "sum: axes names axis 0 twice");
    EXPECT_REFUSAL(rw_sum(NULL, new_result(), x, RW_AXES(2)), RW_ERR_AXIS,
                   "sum: axes names axis 2, which is out of range for rank 2");
    EXPECT_REFUSAL(rw_sum(NULL, new_result(), x, RW_AXES(-3)), RW_ERR_AXIS,
                   "sum: axes names axis -3, which is out of range for rank 2");
}

Test(axes, an_empty_list_gives_the_input_in_the_dtype_of_the_sum)
{
    IN_EACH_SETTING() {
        rw_tensor *sums = new_result();
        ASSERT_OK(rw_sum(NULL, sums, counting(RW_I8, RW_SHAPE(2, 2), -1), rw_axes_of(0, NULL)));
        cr_expect_eq(sums->dtype, RW_I64);
        EXPECT_SHAPE(sums, 2, 2);
        EXPECT_VALUES(sums, -1, 0, 1, 2);
    }
}

Test(strides, of_a_size_1_axis_are_ignored)
{
    const int64_t strides[] = {INT64_MAX, INT64_MIN, 7, 0, -1};
    for (int i = 0; i < LENGTH(strides); i++) {
        rw_tensor *x = counting(RW_F32, RW_SHAPE(2, 1, 3), 1),
                  *sums = blank(RW_F32, RW_SHAPE(2, 1, 1));
        x->strides[1] = sums->strides[1] = sums->strides[2] = strides[i];
        ASSERT_OK(rw_add(NULL, x, x, x));
        ASSERT_OK(rw_sum(NULL, sums, x, RW_AXES(1, 2)));
        EXPECT_VALUES(sums, 12, 30);
    }
}

Test(strides, gaps_between_rows_are_neither_used_nor_written)
{
    IN_EACH_SETTING() {
        rw_tensor *padded = TENSOR(RW_F32, RW_SHAPE(2, 4), 1, 2, 3, 99, 4, 5, 6, 99);
        rw_tensor *rows = sliced(padded, 1, 0, 3, 1);
        ASSERT_OK(rw_multiply(NULL, rows, rows, filled(RW_F32, RW_SCALAR, 10)));
        EXPECT_VALUES(padded, 10, 20, 30, 99, 40, 50, 60, 99);
    }
}

static void check_row(const rw_tensor *x, rw_tensor *doubled)
{
    const int64_t length = x->shape[0];
    rw_tensor *sum = new_result();
    ASSERT_OK(rw_add(NULL, doubled, x, x));
    for (int64_t i = 0; i < length; i++)
        cr_assert_eq(value_at(doubled, i), 2.0 * (double)(i + 1));
    ASSERT_OK(rw_max(NULL, sum, x, RW_ALL_AXES));
    EXPECT_VALUES(sum, (double)length);
}

Test(memory, rows_of_1_to_67_work_misaligned_and_at_an_unmapped_page)
{
    const rw_dtype dtypes[] = {RW_U8, RW_F16, RW_F32, RW_F64};
    IN_EACH_SETTING() {
        for (int d = 0; d < LENGTH(dtypes); d++) {
            for (int64_t length = 1; length <= 67; length++) {
                check_row(counting(dtypes[d], RW_SHAPE(length), 1),
                          blank(dtypes[d], RW_SHAPE(length)));
                /* 128 elements that end at a page start on a 64-byte boundary. */
                rw_tensor *out = blank(dtypes[d], RW_SHAPE(128));
                check_row(sliced(counting(dtypes[d], RW_SHAPE(128), 0), 0, 1, 1 + length, 1),
                          sliced(out, 0, 1, 1 + length, 1));
                cr_assert(is_untouched(sliced(out, 0, 0, 1, 1)) &&
                          is_untouched(sliced(out, 0, 1 + length, 128, 1)));
            }
        }
    }
}

Test(beyond_2_31, stretched_elements_are_counted)
{
    const int64_t rows = 40000, columns = 65536;
    rw_tensor *row = filled(RW_U8, RW_SHAPE(columns), 1),
              *column = filled(RW_U8, RW_SHAPE(rows, 1), 1);
    set_value(column, rows - 2, 2);
    rw_tensor *sum = new_result(), *position = new_result();
    ASSERT_OK(rw_sum(NULL, sum, stretched(row, RW_SHAPE(rows, columns)), RW_ALL_AXES));
    EXPECT_VALUES(sum, (double)(rows * columns));
    ASSERT_OK(rw_argmax(NULL, position, stretched(column, RW_SHAPE(rows, columns)), RW_ALL_AXES));
    EXPECT_VALUES(position, (double)((rows - 2) * columns));
}

Test(beyond_2_31, elements_of_one_buffer_are_reached)
{
    const int64_t count = (INT64_C(1) << 31) + 4099;
    uint8_t *bytes = allocate(count, 1); /* pages that are only read take no memory */
    bytes[count - 3] = 7;
    bytes[5] = 2;
    rw_tensor x = rw_tensor_wrap(bytes, RW_U8, RW_SHAPE(count)), *out = new_result();
    ASSERT_OK(rw_argmax(NULL, out, &x, RW_ALL_AXES));
    EXPECT_VALUES(out, (double)(count - 3));

    rw_tensor *ends = sliced(&x, 0, 5, count, count - 8);
    ASSERT_OK(rw_add(NULL, ends, ends, ends));
    cr_expect(bytes[5] == 4 && bytes[count - 3] == 14);
    free(bytes);
}

Test(beyond_65535, rows_are_all_computed)
{
    rw_tensor *x = counting(RW_F32, RW_SHAPE(70000, 2), 0);
    IN_EACH_SETTING() {
        rw_tensor *sums = blank(RW_F32, RW_SHAPE(70000));
        ASSERT_OK(rw_sum(NULL, sums, x, RW_AXES(1)));
        for (int row = 0; row < 70000; row++)
            if (value_at(sums, row) != 4.0 * row + 1)
                cr_assert_fail("row %d sums to %g", row, value_at(sums, row));
    }
}
