/* Core axes, scans and selection, at sizes and in ways that the variant suite does not reach. */
#include "support/tensors.h"

#include <features_ops.h>
#include <stdlib.h>

Test(cores, sizes_that_differ_are_refused_with_both)
{
    rw_tensor *out = blank(RW_F32, RW_SHAPE(4, 1)), *x = counting(RW_F32, RW_SHAPE(4, 1, 3), 0);
    rw_tensor *b = counting(RW_F32, RW_SHAPE(5, 1), 0);
    EXPECT_REFUSAL(
        rw_gauss_conv(NULL, out, x, counting(RW_F32, RW_SHAPE(5, 2), 0), b, 1, RW_AXES(1)),
        RW_ERR_SHAPE,
        "gauss_conv: y (5, 2) has size 2 along core axis d, but x (4, 1, 3) has size 3");
    EXPECT_REFUSAL(
        rw_gauss_conv(NULL, out, x, counting(RW_F32, RW_SHAPE(5, 1), 0), b, 1, RW_AXES(1)),
        RW_ERR_SHAPE,
        "gauss_conv: y (5, 1) has size 1 along core axis d, but x (4, 1, 3) has size 3");
    EXPECT_REFUSAL(
        features_cross(NULL, new_result(), VECTOR(RW_F64, 1, 2, 3), VECTOR(RW_F64, 1, 2)),
        RW_ERR_SHAPE, "cross: b (2) has size 2 along its core axis, but the op takes size 3");
    EXPECT_REFUSAL(rw_sqdist(NULL, new_result(), x, filled(RW_F32, RW_SCALAR, 1)), RW_ERR_RANK,
                   "sqdist: y () has rank 0, but needs 1 for its core axes");
    EXPECT_REFUSAL(
        rw_gauss_conv(NULL, out, x, counting(RW_F32, RW_SHAPE(6, 3), 0), b, 1, RW_AXES(1)),
        RW_ERR_SHAPE,
        "gauss_conv: cannot broadcast y (6) with b (5): axis -1 has sizes 6 and 5; "
        "these shapes leave out the core axes");
    cr_expect(is_untouched(out));
}

Test(cores, a_kept_input_that_varies_is_refused)
{
    rw_tensor *points = counting(RW_F32, RW_SHAPE(5, 3), 0);
    EXPECT_REFUSAL(rw_nearest(NULL, new_result(), points, points, RW_AXES(0)), RW_ERR_SHAPE,
                   "nearest: x (5, 3) is kept, so it must have size 1 along reduced axis 0, not 5");
}

Test(cores, a_k_out_of_range_is_refused)
{
    rw_tensor *x = counting(RW_F32, RW_SHAPE(2, 5), 0);
    EXPECT_REFUSAL(rw_topk(NULL, new_result(), new_result(), x, 6, RW_AXES(1)), RW_ERR_SHAPE,
                   "topk: k is 6, but must be from 0 to 5, the number of elements to choose from");
    EXPECT_REFUSAL(
        rw_bottomk(NULL, new_result(), new_result(), x, -1, RW_AXES(0)), RW_ERR_SHAPE,
        "bottomk: k is -1, but must be from 0 to 2, the number of elements to choose from");
    EXPECT_REFUSAL(features_ramp(NULL, new_result(), VECTOR(RW_I32, 1, 2, 3), INT64_MAX),
                   RW_ERR_SHAPE,
                   "ramp: the domain with its core axes (3, 9223372036854775807) has too many "
                   "elements to count");
}

Test(cores, trailing_axes_leave_out_the_core_axes_of_a_result)
{
    rw_tensor *out = blank(RW_F32, RW_SHAPE(2, 1));
    ASSERT_OK(rw_gauss_conv(NULL, out, filled(RW_F32, RW_SHAPE(2, 1, 3), 1),
                            filled(RW_F32, RW_SHAPE(4, 3), 1), counting(RW_F32, RW_SHAPE(4, 1), 1),
                            1, RW_TRAILING_AXES));
    EXPECT_VALUES(out, 10, 10);
}

Test(cores, a_result_may_be_an_input)
{
    rw_tensor *m = counting(RW_I16, RW_SHAPE(2, 2), 1), *x = VECTOR(RW_F64, 1, 2, 4, 8);
    ASSERT_OK(features_transpose(NULL, m, m));
    EXPECT_VALUES(m, 1, 3, 2, 4);
    ASSERT_OK(features_reversed(NULL, x, x));
    EXPECT_VALUES(x, 4, 0, -2, -3);
}

Test(cores, a_batch_axis_may_sit_on_one_input_alone)
{
    enum { M = 70, N = 90 };
    rw_tensor *x = filled(RW_F32, RW_SHAPE(M, 1, 5), 1), *y = filled(RW_F32, RW_SHAPE(N, 5), 1);
    rw_tensor *out = new_result();
    ASSERT_OK(
        rw_gauss_conv(NULL, out, x, y, counting(RW_F32, RW_SHAPE(3, 1, 1, 1), 1), 1, RW_AXES(2)));
    EXPECT_SHAPE(out, 3, M, 1);
    for (int i = 0; i < 3 * M; i++) {
        const int batch = i / M;
        cr_assert_eq(value_at(out, i), N * (batch + 1));
    }
}

Test(scans, take_exactly_one_axis)
{
    rw_tensor *x = counting(RW_F32, RW_SHAPE(2, 3), 0);
    EXPECT_REFUSAL(rw_cumulative_sum(NULL, x, x, RW_ALL_AXES), RW_ERR_AXIS,
                   "cumulative_sum: a scan runs along exactly one axis, but axes has 2");
}

Test(scans, work_in_place_with_any_strides_and_threads)
{
    enum { LENGTH = 300000 };
    ASSERT_OK(rw_context_set_threads(NULL, 4));
    for (int64_t step = 1; step <= 2; step++) {
        rw_tensor *x = sliced(filled(RW_F64, RW_SHAPE(LENGTH * step), 1), 0, 0, INT64_MAX, step);
        ASSERT_OK(rw_cumulative_sum(NULL, x, x, RW_AXES(0)));
        for (int i = 0; i < LENGTH; i += 997)
            cr_assert_eq(value_at(x, i), i + 1);
    }
}

/* Added one by one, these are off by 1% at the end. */
Test(scans, of_floats_are_blocked_along_every_axis)
{
    enum { LENGTH = 1 << 20 };
    for (int64_t width = 1; width <= 8; width += 7) {
        rw_tensor *out = new_result(), *tenth = filled(RW_F32, RW_SHAPE(width), 0.1);
        ASSERT_OK(
            rw_cumulative_sum(NULL, out, stretched(tenth, RW_SHAPE(LENGTH, width)), RW_AXES(0)));
        for (int64_t i = 1000; i < LENGTH; i += 10007)
            cr_assert(fabs(value_at(out, i * width) / (double)(i + 1) - 0.1) <= 2e-6);
    }
}

Test(selection, keeps_ties_in_order_over_many_blocks)
{
    enum { LENGTH = 2500000 };
    rw_tensor *x = filled(RW_F32, RW_SHAPE(LENGTH), 0), *values = new_result(), *at = new_result();
    set_value(x, LENGTH - 1, NAN);
    set_value(x, 1500000, 3);
    set_value(x, 2400000, 3);
    set_value(x, 0, -0.0);
    ASSERT_OK(rw_topk(NULL, values, at, x, 5, RW_ALL_AXES));
    EXPECT_VALUES(values, NAN, 3, 3, -0.0, 0);
    EXPECT_VALUES(at, LENGTH - 1, 1500000, 2400000, 0, 1);
}

typedef enum pattern { DISTINCT, TIED, EXTREME, RISING, MOSTLY_NAN, PATTERNS } pattern;

static double patterned_value(dice *random, pattern kind, int position)
{
    const double ties[] = {-1, -0.0, 0, 0, -0.0, 1}, any = (double)roll(random, 1 << 20) - 5e5;
    switch (kind) {
    case DISTINCT: return any;
    case TIED: return ties[roll(random, position < 200 ? 4 : LENGTH(ties))];
    case EXTREME: return roll(random, 100) ? (position % 64 < 58 ? INFINITY : -INFINITY) : any;
    case RISING: return position;
    default: return roll(random, 20) ? NAN : any;
    }
}

typedef struct entry {
    double value;
    int position;
} entry;

static int compare_entries(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    const int order = isnan(a->value) || isnan(b->value)
                          ? !!isnan(a->value) - !!isnan(b->value)
                          : (a->value > b->value) - (a->value < b->value);
    return order ? order : a->position - b->position;
}

enum { LONGEST = 1401 };

/* The length is odd. */
static void check_selection(dice *random, rw_dtype dtype, pattern kind, int length, int k)
{
    rw_tensor *x = blank(dtype, RW_SHAPE(length)), *middle = new_result();
    rw_tensor *values = new_result(), *at = new_result();
    entry rising[LONGEST], falling[LONGEST];
    for (int i = 0; i < length; i++) {
        set_value(x, i, patterned_value(random, kind, i));
        rising[i] = (entry){value_at(x, i), i};
        falling[i] = (entry){value_at(x, i), -i};
    }
    qsort(rising, (size_t)length, sizeof(entry), compare_entries);
    qsort(falling, (size_t)length, sizeof(entry), compare_entries);
    double lowest[LONGEST], highest[LONGEST];
    for (int i = 0; i < k; i++) {
        lowest[i] = rising[i].position;
        highest[i] = -falling[length - 1 - i].position;
    }
    IN_EACH_SETTING() {
        ASSERT_OK(rw_bottomk(NULL, values, at, x, k, RW_ALL_AXES));
        EXPECT_NO_FAULT(compare_values(at, 0, k, lowest));
        ASSERT_OK(rw_topk(NULL, values, at, x, k, RW_ALL_AXES));
        EXPECT_NO_FAULT(compare_values(at, 0, k, highest));
        ASSERT_OK(rw_median(NULL, middle, x, RW_ALL_AXES));
        cr_expect(isnan(rising[length - 1].value) ? isnan(value_at(middle, 0))
                                                  : value_at(middle, 0) == rising[length / 2].value,
                  "pattern %d on %s", kind, setting_name());
    }
}

static void check_selections(int shortest, int longest, int most_wanted)
{
    const rw_dtype dtypes[] = {RW_I32, RW_I64, RW_F32, RW_F64};
    dice random = {test_seed()};
    for (int trial = 0; trial < 3 * PATTERNS * LENGTH(dtypes); trial++) {
        const int length = shortest + 2 * (int)roll(&random, (longest - shortest) / 2);
        const int k = 1 + (int)roll(&random, length < most_wanted ? length : most_wanted);
        check_selection(&random, dtypes[trial % LENGTH(dtypes)], (pattern)(trial % PATTERNS),
                        length, k);
    }
}

Test(selection, of_long_lines_agrees_with_a_sort)
{
    check_selections(129, LONGEST, 50);
}

Test(selection, of_much_of_a_line_agrees_with_a_sort)
{
    check_selections(129, LONGEST, 600);
}

Test(selection, of_short_lines_agrees_with_a_sort)
{
    check_selections(1, 129, 12);
}

Test(selection, k_may_be_the_count)
{
    enum { LENGTH = 600 };
    rw_tensor *x = blank(RW_I64, RW_SHAPE(LENGTH)), *values = new_result(), *at = new_result();
    for (int i = 0; i < LENGTH; i++)
        set_value(x, i, i * 7 % LENGTH);
    ASSERT_OK(rw_bottomk(NULL, values, at, x, LENGTH, RW_ALL_AXES));
    for (int i = 0; i < LENGTH; i++) {
        cr_assert_eq(value_at(values, i), i);
        cr_assert_eq((int)value_at(at, i) * 7 % LENGTH, i);
    }
}
