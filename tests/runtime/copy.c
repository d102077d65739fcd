/* rw_copy, and with it the routines that pack and convert every op's operands. */
#include "support/tensors.h"

static void check_copy(dice *random, rw_tensor to_layout, rw_tensor from_layout)
{
    guarded to = guard(to_layout, roll(random, 2)), from = guard(from_layout, roll(random, 2));
    fill_randomly(random, &from.tensor, WILD);
    make_read_only(&from);
    IN_EACH_SETTING() {
        ASSERT_OK(rw_copy(NULL, &to.tensor, &from.tensor));
        for (int64_t i = 0; i < count_parts(&to.tensor); i++) {
            estimate wanted = read_part_as(&from.tensor, i, to_layout.dtype);
            estimate got = read_part(&to.tensor, i);
            if (!identical(got, wanted))
                cr_assert_fail(
                    "from %s to %s, %s is %s, not %s, on %s, RANKWISE_TEST_SEED=%" PRIu64,
                    rw_dtype_name(from_layout.dtype), rw_dtype_name(to_layout.dtype),
                    place_words(i, to_layout.dtype).text, value_words(got, to_layout.dtype).text,
                    value_words(wanted, to_layout.dtype).text, setting_name(), test_seed());
        }
        cr_assert(restore_canaries(&to), "a byte outside the copy was written");
    }
    release_guarded(&to);
    release_guarded(&from);
}

Test(copy, converts_between_every_pair_of_dtypes_in_every_layout)
{
    dice random = {test_seed()};
    for (rw_dtype to = RW_BOOL; to <= RW_C128; to++) {
        for (rw_dtype from = RW_BOOL; from <= RW_C128 && parts_in(from) <= parts_in(to); from++) {
            for (layout how = CONTIGUOUS; how <= STRIDED; how++) {
                rw_shape shape = RW_SHAPE(1 + roll(&random, 70), 3, 1 + roll(&random, 20));
                check_copy(&random, lay_out(&random, to, shape, how),
                           lay_out(&random, from, shape, how));
            }
        }
    }
}

Test(copy, transposes_every_narrow_shape_both_ways)
{
    const rw_dtype dtypes[] = {RW_U8, RW_I16, RW_F32, RW_U64, RW_C128};
    dice random = {test_seed()};
    for (int d = 0; d < LENGTH(dtypes); d++) {
        for (int64_t narrow = 2; narrow <= 67; narrow++) {
            int64_t wide = 60 + roll(&random, 200);
            rw_tensor planes = rw_tensor_wrap(NULL, dtypes[d], RW_SHAPE(narrow, wide));
            rw_tensor pixels = rw_tensor_wrap(NULL, dtypes[d], RW_SHAPE(wide, narrow));
            check_copy(&random, planes, *permuted(&pixels, RW_AXES(1, 0)));
            check_copy(&random, pixels, *permuted(&planes, RW_AXES(1, 0)));
        }
    }
}

Test(copy, stretches_a_column_or_a_row_into_rows_of_every_short_length)
{
    const rw_dtype dtypes[] = {RW_I16, RW_F32, RW_U64, RW_C128};
    dice random = {test_seed()};
    for (int d = 0; d < LENGTH(dtypes); d++) {
        for (int64_t length = 2; length <= 9; length++) {
            for (int64_t rows = 1; rows <= 40; rows++) {
                const rw_tensor matrix = rw_tensor_wrap(NULL, dtypes[d], RW_SHAPE(rows, length));
                rw_tensor column = matrix;
                column.strides[0] = 1;
                column.strides[1] = 0;
                check_copy(&random, matrix, column);
                rw_tensor row = matrix;
                row.strides[0] = 0;
                check_copy(&random, matrix, row);
            }
        }
    }
}

Test(copy, takes_the_first_channels_of_pixels_and_reads_no_further)
{
    const rw_dtype dtypes[] = {RW_U8, RW_I16, RW_F32, RW_U64};
    dice random = {test_seed()};
    for (int d = 0; d < LENGTH(dtypes); d++) {
        for (int64_t step = 2; step <= 5; step++) {
            for (int64_t channels = 2; channels <= step; channels++) {
                for (int64_t pixels = 63; pixels <= 65; pixels++) {
                    const rw_tensor planes =
                        rw_tensor_wrap(NULL, dtypes[d], RW_SHAPE(channels, pixels));
                    rw_tensor image = planes;
                    image.strides[0] = 1;
                    image.strides[1] = step;
                    for (int placing = 0; placing < 4; placing++)
                        check_copy(&random, planes, image);
                }
            }
        }
    }
}

Test(copy, moves_short_runs_that_lie_apart_and_touches_nothing_between)
{
    const rw_dtype dtypes[] = {RW_U8, RW_I16, RW_F32, RW_U64};
    dice random = {test_seed()};
    for (int d = 0; d < LENGTH(dtypes); d++) {
        for (int64_t run = 2; run * (int64_t)rw_dtype_size(dtypes[d]) <= 40; run++) {
            rw_tensor dense = rw_tensor_wrap(NULL, dtypes[d], RW_SHAPE(5, 70, run));
            rw_tensor other = rw_tensor_wrap(NULL, dtypes[d], RW_SHAPE(70, 5, run));
            const rw_tensor turned = *permuted(&other, RW_AXES(1, 0, 2));
            check_copy(&random, dense, turned);
            for (int64_t gap = 1; gap <= run; gap += run - 1) {
                other = rw_tensor_wrap(NULL, dtypes[d], RW_SHAPE(5, 70, run + gap));
                other.shape[2] = run;
                check_copy(&random, dense, other);
                check_copy(&random, other, turned);
            }
        }
    }
}

Test(copy, takes_one_element_in_every_few)
{
    const rw_dtype dtypes[] = {RW_U8, RW_I16, RW_F32, RW_U64, RW_C128};
    dice random = {test_seed()};
    for (int d = 0; d < LENGTH(dtypes); d++) {
        for (int64_t length = 15; length <= 130; length++) {
            const rw_tensor dense = rw_tensor_wrap(NULL, dtypes[d], RW_SHAPE(2, length));
            for (rw_tensor stepped = dense; ++stepped.strides[1] <= 5;) {
                stepped.strides[0] = length * stepped.strides[1] + roll(&random, 2);
                check_copy(&random, dense, stepped);
            }
        }
    }
}

Test(copy, reverses_rows_of_every_length)
{
    const rw_dtype dtypes[] = {RW_U8, RW_I16, RW_F32, RW_U64, RW_C128};
    dice random = {test_seed()};
    for (int d = 0; d < LENGTH(dtypes); d++) {
        for (int64_t length = 1; length <= 130; length++) {
            const rw_tensor dense = rw_tensor_wrap(NULL, dtypes[d], RW_SHAPE(3, length));
            rw_tensor reversed = dense;
            reversed.strides[1] = -1;
            check_copy(&random, dense, reversed);
        }
    }
}

Test(copy, saturates_floats_and_wraps_integers)
{
    rw_tensor *out = blank(RW_I8, RW_SHAPE(5));
    IN_EACH_SETTING() {
        ASSERT_OK(rw_copy(NULL, out, VECTOR(RW_F32, -1.9, 1.9, 1e10, -INFINITY, NAN)));
        EXPECT_VALUES(out, -1, 1, 127, -128, 0);
        ASSERT_OK(rw_copy(NULL, out, VECTOR(RW_I32, 1, 128, 255, 256, -129)));
        EXPECT_VALUES(out, 1, -128, -1, 0, 127);
    }
}

Test(copy, refuses_to_drop_an_imaginary_part)
{
    rw_tensor *out = blank(RW_F64, RW_SHAPE(2));
    EXPECT_REFUSAL(rw_copy(NULL, out, filled(RW_C64, RW_SHAPE(2), 1)), RW_ERR_DTYPE,
                   "rw_copy: from is c64; the op takes from as f64");
    cr_expect(is_untouched(out));
}

Test(copy, refuses_another_shape)
{
    rw_tensor *out = blank(RW_F32, RW_SHAPE(2, 3));
    EXPECT_REFUSAL(rw_copy(NULL, out, blank(RW_F32, RW_SHAPE(3, 2))), RW_ERR_SHAPE,
                   "rw_copy: to has shape (2, 3), but the result has shape (3, 2)");
    EXPECT_REFUSAL(rw_copy(NULL, out, NULL), RW_ERR_ARGUMENT, "rw_copy: from is a null pointer");
    cr_expect(is_untouched(out));
}
