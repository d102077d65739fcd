/* argmin and argmax along a line, which find the best value first and its place afterwards. */
#include "support/tensors.h"

#include <features_ops.h>

enum { MOST_LINES = 140 };

static const int64_t lengths[] = {127,  128,  129,  255,   256,   257,
                                  1023, 1025, 4097, 20000, 32768, 70001};

/* The first lines try each end of the row, and the others places all over it. */
static int64_t place_in(int64_t line, int64_t length)
{
    const int64_t step = line < 70 ? line / 2 : line * 7919;
    return line % 2 ? length - 1 - step % length : step % length;
}

/* Each line is `usual`, but for `special` at its place, and then at two later ones. */
static void find(const char *name, rw_dtype dtype, int64_t length, double usual, double special)
{
    const int64_t lines = length > 5000 ? 6 : MOST_LINES;
    rw_tensor *x = filled(dtype, RW_SHAPE(lines, length), usual),
              *got = blank(RW_I64, RW_SHAPE(lines));
    for (int64_t line = 0; line < lines; line++) {
        const int64_t first = place_in(line + MOST_LINES - lines, length),
                      rest = length - 1 - first;
        for (int again = 0; again <= 2; again++)
            set_value(x, line * length + first + rest * again / 3, special);
    }
    IN_EACH_SETTING() {
        ASSERT_OK(rw_call(NULL, rw_find_op(rw_ops, name), &got, (const rw_tensor *[]){x}, NULL,
                          RW_AXES(1)));
        for (int64_t line = 0; line < lines; line++)
            if (value_at(got, line) != (double)place_in(line + MOST_LINES - lines, length))
                cr_assert_fail("%s of %" PRId64 " %s gives %g in line %" PRId64 ", on %s", name,
                               length, rw_dtype_name(dtype), value_at(got, line), line,
                               setting_name());
    }
}

Test(searches, the_first_of_equal_peaks_is_found_anywhere_in_a_line_of_any_dtype)
{
    for (rw_dtype dtype = RW_BOOL; dtype <= RW_F64; dtype++) {
        for (int i = 0; i < LENGTH(lengths); i++) {
            find("argmax", dtype, lengths[i], 0, 1);
            find("argmin", dtype, lengths[i], 1, 0);
        }
    }
}

/* Values from 0 to 100 that tend to rise, so that most steps better some lane, and many tie. */
static rw_tensor *rising_line(rw_dtype dtype, int64_t length)
{
    rw_tensor *x = blank(dtype, RW_SHAPE(length));
    for (int64_t i = 0; i < length; i++)
        set_value(x, i, (double)(i * i * 7919 % 10007 % (2 + 100 * i / length)));
    return x;
}

Test(searches, the_first_peak_is_found_among_values_that_keep_rising)
{
    for (rw_dtype dtype = RW_BOOL + 1; dtype <= RW_F64; dtype++) {
        for (int i = 0; i < LENGTH(lengths); i++) {
            rw_tensor *x = rising_line(dtype, lengths[i]), *got = new_result();
            int64_t first = 0;
            for (int64_t at = 1; at < lengths[i]; at++)
                first = value_at(x, at) > value_at(x, first) ? at : first;
            IN_EACH_SETTING() {
                ASSERT_OK(rw_argmax(NULL, got, x, RW_ALL_AXES));
                EXPECT_VALUES(got, (double)first);
            }
        }
    }
}

Test(searches, the_first_nan_beats_even_infinity)
{
    for (rw_dtype dtype = RW_F16; dtype <= RW_F64; dtype++) {
        for (int i = 0; i < LENGTH(lengths); i++) {
            find("argmax", dtype, lengths[i], INFINITY, NAN);
            find("argmin", dtype, lengths[i], -INFINITY, NAN);
        }
    }
}

Test(searches, unsigned_and_signed_numbers_keep_their_own_order)
{
    find("argmax", RW_U8, 1000, 100, 200);
    find("argmax", RW_U64, 1000, 1, 0x1p63);
    find("argmin", RW_I8, 1000, 1, -1);
    find("argmin", RW_I64, 1000, 1, -1);
}

Test(searches, every_true_byte_is_as_great_as_another)
{
    rw_tensor *x = filled(RW_BOOL, RW_SHAPE(1000), false), *got = new_result();
    ((uint8_t *)x->data)[300] = 1;
    ((uint8_t *)x->data)[700] = 200;
    IN_EACH_SETTING() {
        ASSERT_OK(rw_argmax(NULL, got, x, RW_ALL_AXES));
        EXPECT_VALUES(got, 300);
    }
}

Test(searches, zeros_of_either_sign_tie)
{
    rw_tensor *x = filled(RW_F32, RW_SHAPE(1000), -1), *peak = new_result(), *at = new_result();
    set_value(x, 300, -0.0);
    set_value(x, 700, 0.0);
    IN_EACH_SETTING() {
        ASSERT_OK(rw_max_with_index(NULL, peak, at, x, RW_ALL_AXES));
        EXPECT_VALUES(peak, -0.0);
        EXPECT_VALUES(at, 300);
    }
}

Test(searches, a_users_own_reduction_keeps_its_bar_and_its_rule_for_ties)
{
    rw_tensor *x = filled(RW_I32, RW_SHAPE(2, 1000), -5), *got = new_result();
    for (int64_t at = 300; at < 2000; at += 500)
        set_value(x, at, at < 1000 ? 7 : -1);
    IN_EACH_SETTING() {
        ASSERT_OK(features_first_positive_peak(NULL, got, x, RW_AXES(1)));
        EXPECT_VALUES(got, 300, -1);
        ASSERT_OK(features_last_peak(NULL, got, x, RW_AXES(1)));
        EXPECT_VALUES(got, 800, 800);
    }
}
