/* A fold's hopeful steps give what its exact ones would, wherever the hope fails. */
#include "support/tensors.h"

#include <features_ops.h>

/* A line has several rows, so that a later one fails after an earlier one has not. */
enum { LINES = 700, ROWS = 3, ROW = 70, LINE = ROWS * ROW, PADDING = 2 };

/* Of the shape (LINES, ROWS, ROW). Kernels run across its lines, or else along them. */
static rw_tensor *make_lines(rw_dtype dtype, bool across, double value)
{
    return across
               ? permuted(filled(dtype, RW_SHAPE(ROWS, ROW, LINES), value), RW_AXES(2, 0, 1))
               : sliced(filled(dtype, RW_SHAPE(LINES, ROWS, ROW + PADDING), value), 2, 0, ROW, 1);
}

static int scatter(int line)
{
    return line * 37 % LINE;
}

static void expect_each(const rw_tensor *got, const rw_tensor *wanted)
{
    for (int line = 0; line < LINES; line++)
        cr_assert_eq(value_at(got, line), value_at(wanted, line), "line %d of %s has %a, on %s",
                     line, rw_dtype_name(wanted->dtype), value_at(got, line), setting_name());
}

/* Every line has a least number twice. From line `first_nan` on, some have two NaNs as well. */
static void find_least(rw_dtype dtype, bool across, int first_nan)
{
    rw_tensor *x = make_lines(dtype, across, 1), *wanted = blank(RW_I64, RW_SHAPE(LINES));
    for (int line = 0; line < LINES; line++) {
        const int least = scatter(line) / 2, nan = scatter(line + 1) * 7 / 8;
        const bool has_nan = line >= first_nan && line % 5 == 0;
        set_value(x, line * LINE + least, 0);
        set_value(x, line * LINE + least + LINE / 2, -0.0);
        if (has_nan) {
            set_value(x, line * LINE + nan, NAN);
            set_value(x, line * LINE + nan + LINE / 8, NAN);
        }
        set_value(wanted, line, has_nan ? nan : least);
    }
    rw_tensor *got = blank(RW_I64, RW_SHAPE(LINES));
    IN_EACH_SETTING() {
        ASSERT_OK(rw_argmin(NULL, got, x, RW_AXES(1, 2)));
        expect_each(got, wanted);
    }
}

Test(hopes, the_first_nan_or_else_the_first_least_number_wins_each_line)
{
    for (rw_dtype dtype = RW_F16; dtype <= RW_F64; dtype++) {
        for (int first_nan = 0; first_nan <= LINES; first_nan += LINES / 2) {
            find_least(dtype, false, first_nan);
            find_least(dtype, true, first_nan);
        }
    }
}

Test(hopes, a_point_at_a_distance_of_nan_is_the_nearest)
{
    enum { POINTS = 300, INFINITE = 200, ODD_LINE = 333 };
    rw_tensor *x = filled(RW_F32, RW_SHAPE(LINES, 1, 2), 0),
              *y = filled(RW_F32, RW_SHAPE(POINTS, 2), 0);
    rw_tensor *wanted = blank(RW_I64, RW_SHAPE(LINES)), *got = blank(RW_I64, RW_SHAPE(LINES));
    for (int point = 0; point < POINTS; point++)
        set_value(y, 2 * point, point == INFINITE ? INFINITY : (double)point);
    for (int line = 0; line < LINES; line++) {
        set_value(x, 2 * line, line == ODD_LINE ? INFINITY : (double)(line % INFINITE));
        set_value(wanted, line, line == ODD_LINE ? INFINITE : line % INFINITE);
    }
    IN_EACH_SETTING() {
        ASSERT_OK(rw_nearest(NULL, got, x, y, RW_AXES(1)));
        expect_each(got, wanted);
    }
}

/* Each line has one term that is not 0. Their exponents rise from -reach to reach. */
static void add_lone_terms(rw_dtype dtype, bool across, double reach)
{
    rw_tensor *x = make_lines(dtype, across, -INFINITY), *lone = blank(dtype, RW_SHAPE(LINES));
    for (int line = 0; line < LINES; line++) {
        set_value(lone, line, reach * (2.0 * line / (LINES - 1) - 1));
        set_value(x, line * LINE + scatter(line), value_at(lone, line));
    }
    rw_tensor *got = blank(dtype, RW_SHAPE(LINES)), *wanted = blank(dtype, RW_SHAPE(LINES));
    IN_EACH_SETTING() {
        ASSERT_OK(features_sum_of_exp(NULL, got, x, RW_AXES(1, 2)));
        ASSERT_OK(rw_exp(NULL, wanted, lone));
        expect_each(got, wanted);
        ASSERT_OK(features_sum_of_exp2(NULL, got, x, RW_AXES(1, 2)));
        ASSERT_OK(rw_exp2(NULL, wanted, lone));
        expect_each(got, wanted);
    }
}

Test(hopes, a_term_of_any_size_has_the_bits_of_a_plain_exponential)
{
    for (int across = 0; across < 2; across++) {
        add_lone_terms(RW_F32, across, 160);
        add_lone_terms(RW_F32, across, 75);
        add_lone_terms(RW_F64, across, 1100);
        add_lone_terms(RW_F64, across, 675);
    }
}

Test(hopes, a_gaussian_may_grow_with_distance)
{
    rw_tensor *x = blank(RW_F32, RW_SHAPE(LINES, 1, 2)), *got = blank(RW_F32, RW_SHAPE(LINES, 1));
    for (int line = 0; line < LINES; line++) {
        set_value(x, 2 * line, line / 64.0);
        set_value(x, 2 * line + 1, 0);
    }
    const rw_tensor *y = filled(RW_F32, RW_SHAPE(1, 2), 0), *b = filled(RW_F32, RW_SHAPE(1, 1), 1);
    IN_EACH_SETTING() {
        ASSERT_OK(rw_gauss_conv(NULL, got, x, y, b, -1, RW_AXES(1)));
        for (int line = 0; line < LINES; line++) {
            const float wanted = (float)exp(line * line / 4096.0), own = (float)value_at(got, line);
            cr_assert(own == wanted || fabsf(own / wanted - 1) < 2e-5, "line %d has %g, on %s",
                      line, own, setting_name());
        }
    }
}
