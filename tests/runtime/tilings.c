/* Reductions that are large enough to be cut into tiles. */
#include "cpu/caches.h"
#include "support/large.h"

#include <features_ops.h>

Test(tilings, every_choice_of_short_and_long_axes_is_reduced_rightly)
{
    const rw_shape shapes[] = {RW_SHAPE(3, 17, 5, 4, 3), RW_SHAPE(37, 18, 5, 9, 6),
                               RW_SHAPE(21, 3, 150, 7), RW_SHAPE(300, 250)};
    for (int i = 0; i < LENGTH(shapes); i++) {
        const rw_tensor *x = digits(shapes[i]);
        for (uint32_t axes = 1; axes < 1U << x->rank; axes++)
            check_axes(x, x, axes);
    }
}

/* Seven threads share these in batches, whose panels are not neighbours. */
Test(tilings, a_short_middle_axis_is_reduced_rightly_if_the_input_is_column_major)
{
    const rw_shape shapes[] = {RW_SHAPE(2500, 3, 37), RW_SHAPE(5000, 2, 5)};
    for (int s = 0; s < LENGTH(shapes); s++) {
        const int64_t *sizes = shapes[s].sizes;
        const rw_tensor *dense = digits(shapes[s]);
        rw_tensor *x =
            permuted(blank(RW_F32, RW_SHAPE(sizes[2], sizes[1], sizes[0])), RW_AXES(2, 1, 0));
        ASSERT_OK(rw_copy(NULL, x, dense));
        check_axes(x, dense, 1U << 1);
    }
}

Test(tilings, the_middle_axis_of_a_batch_of_points_is_reduced_rightly)
{
    const int64_t lengths[] = {5, 14, 33, 49, 128, 129, 203};
    for (int i = 0; i < LENGTH(lengths); i++) {
        for (int64_t coordinates = 2; coordinates <= 7; coordinates++) {
            const rw_tensor *x = digits(RW_SHAPE(150, lengths[i], coordinates));
            check_axes(x, x, 1U << 1);
        }
    }
}

Test(tilings, the_channels_of_images_in_main_memory_are_reduced_rightly)
{
    const rw_shape shapes[] = {RW_SHAPE(123, 701, 49), RW_SHAPE(9, 1423, 333)};
    rw_cache_bytes.last = 8 << 20;
    for (int s = 0; s < LENGTH(shapes); s++) {
        const rw_tensor *x = digits(shapes[s]);
        check_axes(x, x, 1U << 0 | 1U << 2);
    }
}

/* Few channels are also widened, with rows left over. Many are cut, with a short last piece. */
Test(tilings, short_lines_that_are_spread_are_reduced_rightly)
{
    const int64_t lengths[] = {2, 3, 7, 16, 49, 63};
    for (int i = 0; i < LENGTH(lengths); i++) {
        const int64_t length = lengths[i];
        const rw_shape shapes[] = {RW_SHAPE(1, 1, 4099 / length + 8, 3, length),
                                   RW_SHAPE(1, 1, 9, 9001 / length, length),
                                   RW_SHAPE(1, 1, 2, 5, length), RW_SHAPE(3, 5, 131, 7, length)};
        for (int s = 0; s < LENGTH(shapes); s++) {
            const rw_tensor *x = digits(shapes[s]);
            check_axes(x, x, 1U << 0 | 1U << 2 | 1U << 4);
        }
    }
}

Test(tilings, a_few_long_lines_are_each_taken_once)
{
    const int64_t lines[] = {6, 8, 11};
    for (int i = 0; i < LENGTH(lines); i++) {
        const rw_tensor *x = digits(RW_SHAPE(lines[i], 200003));
        check_axes(x, x, 2);
    }
}

Test(tilings, columns_are_reduced_rightly_if_rows_are_many_or_whole_pages_apart)
{
    const rw_shape shapes[] = {RW_SHAPE(131, 1024), RW_SHAPE(3, 35, 2048), RW_SHAPE(41, 16384),
                               RW_SHAPE(301, 2048), RW_SHAPE(2, 517, 701)};
    for (int i = 0; i < LENGTH(shapes); i++) {
        const rw_tensor *x = digits(shapes[i]);
        check_axes(x, x, 1U << (x->rank - 2));
    }
}

Test(tilings, the_columns_of_a_large_stepped_matrix_are_reduced_rightly)
{
    const rw_shape shapes[] = {RW_SHAPE(4101, 131), RW_SHAPE(203, 2777)};
    for (int i = 0; i < LENGTH(shapes); i++) {
        const rw_tensor *dense = digits(shapes[i]);
        rw_tensor stepped = *dense;
        stepped.data = filled(RW_F32, RW_SHAPE(2, count_elements(dense)), NAN)->data;
        stepped.strides[0] *= 2;
        stepped.strides[1] *= 2;
        ASSERT_OK(rw_copy(NULL, &stepped, dense));
        check_axes(&stepped, dense, 1);
    }
}

static void check_distances(int64_t rows, int64_t columns, int64_t coordinates)
{
    const rw_tensor *points = digits(RW_SHAPE(1, rows + columns, coordinates));
    const float *values = points->data;
    float *right = filled(RW_F32, RW_SHAPE(rows, columns), 0)->data;
    for (int64_t at = 0; at < rows * columns; at++) {
        const float *a = values + at / columns * coordinates;
        const float *b = values + (rows + at % columns) * coordinates;
        for (int64_t c = 0; c < coordinates; c++)
            right[at] += (a[c] - b[c]) * (a[c] - b[c]);
    }
    const rw_tensor *x = permuted(sliced(points, 1, 0, rows, 1), RW_AXES(1, 0, 2));
    const rw_tensor *y = sliced(points, 1, rows, rows + columns, 1);
    IN_EACH_SETTING()
        cr_expect(holds(call("sqdist", x, y, 0), right), "%d x %d x %d on %s", (int)rows,
                  (int)columns, (int)coordinates, setting_name());
}

/* What a row of pairs has beyond its whole steps is taken from several rows at once. */
Test(tilings, pairs_are_folded_rightly_for_any_numbers_of_rows_and_columns)
{
    for (int64_t columns = 7; columns <= 140; columns++)
        check_distances(1 + columns % 9, columns, columns % 2 ? 5 : 300);
}

/* Each vector meets the same matrix, or else one of its own. */
static void check_products(int64_t vectors, int64_t matrices, int64_t rows, int64_t length)
{
    const rw_tensor *m = digits(RW_SHAPE(matrices, rows, length));
    const rw_tensor *x = digits(RW_SHAPE(vectors, length));
    float *right = filled(RW_F32, RW_SHAPE(vectors, rows), 0)->data;
    for (int64_t at = 0; at < vectors * rows; at++)
        for (int64_t i = 0; i < length; i++)
            right[at] += ((float *)m->data)[at % (matrices * rows) * length + i] *
                         ((float *)x->data)[at / rows * length + i];
    IN_EACH_SETTING() {
        rw_tensor got = RW_NEW;
        ASSERT_OK(features_matvec(NULL, &got, m, x));
        cr_expect(holds(got, right), "%d x %d x %d on %s", (int)vectors, (int)rows, (int)length,
                  setting_name());
    }
}

Test(tilings, matrix_products_are_right_for_any_numbers_of_rows_and_vectors)
{
    for (int64_t rows = 7; rows <= 140; rows++) {
        const int64_t vectors = 9 + rows % 11;
        check_products(vectors, rows % 5 ? 1 : vectors, rows, rows % 3 ? 5 : 300);
    }
}

/* The kernels of an op with one input take it to be contiguous. */
Test(tilings, a_lone_input_may_be_stretched_along_any_axes)
{
    for (int kept = 0; kept < 7; kept++) {
        const rw_shape given = RW_SHAPE(kept & 1 ? 5 : 1, kept & 2 ? 37 : 1, kept & 4 ? 301 : 1);
        const rw_tensor *x = stretched(digits(given), RW_SHAPE(5, 37, 301)), *dense = dense_copy(x);
        IN_EACH_SETTING()
            cr_expect(holds(call("abs", x, NULL, 0), dense->data), "%d on %s", kept,
                      setting_name());
        for (uint32_t axes = 1; axes < 8; axes++)
            check_axes(x, dense, axes);
    }
}

Test(tilings, any_number_of_the_channels_of_pixels_is_reduced_rightly)
{
    for (int channels = 2; channels <= 5; channels++) {
        for (int taken = 1; taken <= channels; taken++) {
            const rw_tensor *x = sliced(digits(RW_SHAPE(1003, channels)), 1, 0, taken, 1);
            check_axes(x, dense_copy(x), 2);
        }
    }
}

Test(tilings, a_large_call_of_any_shape_has_work_for_most_of_64_threads)
{
    const rw_tensor *room = filled(RW_F32, RW_SHAPE(1 << 23), 1);
    const rw_shape shapes[] = {RW_SHAPE(2048, 4096),    RW_SHAPE(1 << 21, 3),
                               RW_SHAPE(3, 1 << 21),    RW_SHAPE(1 << 17, 64),
                               RW_SHAPE(5, 1000, 1500), RW_SHAPE(600, 20, 7, 90)};
    int fewest;
    ASSERT_OK(rw_context_set_threads(NULL, 64));
    ASSERT_OK(rw_context_set_executor(NULL, run_in_turn, &fewest));
    for (int i = 0; i < LENGTH(shapes); i++) {
        const rw_tensor x = rw_tensor_wrap(room->data, RW_F32, shapes[i]);
        for (uint32_t axes = 0; axes < 1U << x.rank; axes++) {
            fewest = 0;
            rw_tensor result = call(axes ? "sum" : "add", &x, &x, axes);
            cr_expect_gt(fewest, 47, "shape %d, axes 0x%x: %d tasks", i, axes, fewest);
            rw_tensor_free(&result);
        }
    }
}
