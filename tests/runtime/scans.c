/* Scans of a few columns, whose vectors reach past their rows, and of short lines. */
#include "support/tensors.h"

#include <features_ops.h>

typedef enum placing { APART, IN_PLACE, GAPS_IN_RESULT, GAPS_IN_INPUT, PLACINGS } placing;

enum { GAP = 99 };

static double element(int64_t position)
{
    return (double)(position * 7 % 11);
}

/* With `gaps`, each row is followed by an element that is not the tensor's. */
static rw_tensor *make_columns(rw_dtype dtype, rw_shape shape, bool gaps, rw_tensor **after)
{
    const int64_t columns = shape.sizes[2];
    shape.sizes[2] += gaps;
    rw_tensor *whole = filled(dtype, shape, GAP);
    *after = sliced(whole, 2, columns, shape.sizes[2], 1);
    return sliced(whole, 2, 0, columns, 1);
}

static void scan_columns(rw_dtype dtype, rw_dtype wide, rw_shape shape, placing how)
{
    rw_tensor *gaps, *x = make_columns(dtype, shape, how == GAPS_IN_INPUT, &gaps);
    rw_tensor *out = how == IN_PLACE ? x : make_columns(wide, shape, how == GAPS_IN_RESULT, &gaps);
    const int64_t count = count_elements(x), columns = shape.sizes[2],
                  plane = shape.sizes[1] * columns;
    IN_EACH_SETTING() {
        for (int64_t i = 0; i < count; i++)
            set_value(x, i, element(i));
        ASSERT_OK(rw_cumulative_sum(NULL, out, x, RW_AXES(1)));
        for (int64_t i = 0; i < count; i++)
            if (value_at(out, i) !=
                element(i) + (i % plane < columns ? 0 : value_at(out, i - columns)))
                cr_assert_fail("element %" PRId64 " of %" PRId64
                               " columns of %s, in placing %d on %s",
                               i, columns, rw_dtype_name(dtype), how, setting_name());
        for (int64_t i = 0; i < count_elements(gaps); i++)
            if (value_at(gaps, i) != GAP)
                cr_assert_fail("the gap after row %" PRId64 " was written", i);
    }
}

Test(scans, a_few_columns_are_scanned_rightly_however_they_lie)
{
    const int64_t planes_and_rows[][2] = {{1, 2}, {1, 17}, {2, 1100}, {70, 3}, {20, 20}};
    for (int p = 0; p < LENGTH(planes_and_rows); p++) {
        for (int64_t columns = 2; columns <= 18; columns++) {
            const rw_shape shape = RW_SHAPE(planes_and_rows[p][0], planes_and_rows[p][1], columns);
            for (placing how = APART; how < PLACINGS; how++)
                scan_columns(columns % 3 ? RW_F32 : RW_F64, columns % 3 ? RW_F32 : RW_F64, shape,
                             how);
            scan_columns(RW_U8, RW_U64, shape, APART);
        }
    }
}

/* Four lines go at once, so most of these counts leave a last group that repeats one. */
Test(scans, short_lines_are_scanned_rightly_however_they_lie)
{
    for (int64_t length = 2; length <= 66; length++) {
        const rw_shape shape = RW_SHAPE(length % 7 ? 16 + length % 5 : 2100, length, 1);
        for (placing how = APART; how < PLACINGS; how++)
            scan_columns(RW_F64, RW_F64, shape, how);
        scan_columns(RW_I32, RW_I64, shape, APART);
    }
}

Test(scans, short_lines_of_inputs_that_meet_in_pairs_are_scanned_rightly)
{
    const int64_t rows = 19, columns = 37, length = 5;
    const rw_tensor *a = counting(RW_F64, RW_SHAPE(rows, 1, length), 1);
    const rw_tensor *b = counting(RW_F64, RW_SHAPE(columns, length), 2);
    IN_EACH_SETTING() {
        rw_tensor *out = blank(RW_F64, RW_SHAPE(rows, columns, length));
        ASSERT_OK(features_running_dot(NULL, out, a, b));
        for (int64_t pair = 0; pair < rows * columns; pair++) {
            double sum = 0;
            for (int64_t i = 0; i < length; i++) {
                sum += value_at(a, pair / columns * length + i) *
                       value_at(b, pair % columns * length + i);
                cr_assert_eq(value_at(out, pair * length + i), sum, "on %s", setting_name());
            }
        }
    }
}
