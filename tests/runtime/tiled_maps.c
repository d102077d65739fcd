/* Elementwise calls that are large enough for tiles or slices. */
#include "cpu/caches.h"
#include "support/large.h"

/* Its packed copy fits the second-level cache, or must be cut. */
Test(tiled_maps, a_bias_is_added_to_every_image_of_a_batch)
{
    const int64_t counts[] = {9, 131, 2003};
    for (int c = 0; c < LENGTH(counts); c++) {
        const rw_tensor *x = digits(RW_SHAPE(9, counts[c], 5, 7));
        const rw_tensor *bias = counting(RW_F32, RW_SHAPE(counts[c], 1, 1), 0);
        float *right = dense_copy(x)->data;
        for (int64_t i = 0; i < count_elements(x); i++)
            right[i] += (float)(i / 35 % counts[c]);
        IN_EACH_SETTING()
            cr_expect(holds(call("add", x, bias, 0), right), "%d on %s", c, setting_name());
    }
}

static void add_row_to_matrices(int64_t rows, int64_t length, rw_dtype dtype, bool transposed)
{
    enum { BATCH = 3 };
    const rw_tensor *values = digits(RW_SHAPE(BATCH, rows, length));
    const rw_tensor *row = counting(RW_F32, RW_SHAPE(BATCH, 1, length), 0);
    rw_tensor *x = transposed
                       ? permuted(blank(dtype, RW_SHAPE(rows, length, BATCH)), RW_AXES(2, 0, 1))
                       : blank(dtype, RW_SHAPE(BATCH, rows, length));
    ASSERT_OK(rw_copy(NULL, x, values));
    float *right = values->data;
    for (int64_t i = 0, count = count_elements(x); i < count; i++)
        right[i] += ((float *)row->data)[i / (rows * length) * length + i % length];
    rw_tensor *sum = blank(RW_F32, RW_SHAPE(BATCH, rows, length));
    const size_t bytes = (size_t)count_elements(sum) * sizeof(float);
    IN_EACH_SETTING() {
        memset(sum->data, 0, bytes);
        ASSERT_OK(rw_add(NULL, sum, x, row));
        cr_expect_eq(memcmp(sum->data, right, bytes), 0, "%d rows of %d on %s", (int)rows,
                     (int)length, setting_name());
    }
}

/* Such rows are set side by side, and most counts of them leave some over. */
Test(tiled_maps, a_short_row_is_added_to_any_number_of_rows)
{
    const int64_t lengths[] = {2, 3, 16, 61, 127}, counts[] = {63, 71, 128, 1023, 4609};
    for (int i = 0; i < LENGTH(lengths) * LENGTH(counts); i++) {
        const int64_t rows = counts[i / LENGTH(lengths)], length = lengths[i % LENGTH(lengths)];
        rw_cache_bytes.last = i % 2 ? 1 << 10 : 1 << 30;
        add_row_to_matrices(rows, length, RW_F32, false);
        add_row_to_matrices(rows, length, RW_I16, false);
        add_row_to_matrices(rows, length, RW_F32, true);
    }
}

static void add_column_to_rows_up_to(int64_t longest)
{
    enum { ROWS = 301 };
    for (int64_t length = 1; length <= longest; length++) {
        const rw_tensor *x = digits(RW_SHAPE(ROWS, length));
        const rw_tensor *column = counting(RW_F32, RW_SHAPE(ROWS, 1), 0);
        float *right = blank(RW_F32, RW_SHAPE(ROWS, length))->data;
        for (int64_t row = 0, i = 0; row < ROWS; row++)
            for (int64_t end = i + length; i < end; i++)
                right[i] = ((float *)x->data)[i] + (float)row;
        IN_EACH_SETTING()
            cr_expect(holds(call("add", x, column, 0), right) &&
                          holds(call("add", column, x, 0), right),
                      "%d on %s", (int)length, setting_name());
    }
}

Test(tiled_maps, a_column_is_added_to_rows_of_every_short_length)
{
    add_column_to_rows_up_to(259);
}

Test(tiled_maps, a_column_is_added_to_rows_whether_or_not_the_core_splits_stores)
{
    rw_cache_filling.splits_stores = !rw_cache_filling.splits_stores;
    add_column_to_rows_up_to(259);
}

Test(tiled_maps, a_column_is_added_to_rows_that_are_fused_to_stream)
{
    rw_cache_bytes.last = 1 << 10;
    add_column_to_rows_up_to(270);
}

static void add_to_dense(const rw_tensor *x, const rw_tensor *view, int number)
{
    const int64_t count = count_elements(x);
    float *right = dense_copy(x)->data;
    for (int64_t i = 0; i < count; i++)
        right[i] += (float)value_at(view, i);
    IN_EACH_SETTING()
        cr_expect(holds(call("add", x, view, 0), right), "%d on %s", number, setting_name());
}

Test(tiled_maps, an_input_may_have_its_axes_in_any_order)
{
    enum { RANK = 4 };
    const rw_shape shapes[] = {RW_SHAPE(3, 67, 5, 70), RW_SHAPE(70, 2, 131, 3)};
    rw_cache_bytes.second = 64 << 10;
    for (int i = 0; i < LENGTH(shapes) << 2 * RANK; i++) {
        const int order[RANK] = {i & 3, i >> 2 & 3, i >> 4 & 3, i >> 6 & 3};
        if ((1 << order[0] | 1 << order[1] | 1 << order[2] | 1 << order[3]) != (1 << RANK) - 1)
            continue;
        const rw_tensor *view = permuted(digits(shapes[i >> 2 * RANK]), rw_axes_of(RANK, order));
        add_to_dense(digits(rw_shape_of(RANK, view->shape)), view, i);
    }
}

/* Its outer axis is finer than its rows, but the rows that are set side by side must come next. */
Test(tiled_maps, a_short_row_is_added_to_windows_that_overlap)
{
    enum { WINDOWS = 3, ROWS = 301, COLUMNS = 7 };
    rw_tensor *windows = counting(RW_I16, RW_SHAPE(WINDOWS, ROWS, COLUMNS), 0);
    windows->strides[0] = 2;
    const rw_tensor *row = counting(RW_F32, RW_SHAPE(COLUMNS), 0);
    rw_tensor *sum = blank(RW_F32, RW_SHAPE(WINDOWS, ROWS, COLUMNS));
    IN_EACH_SETTING() {
        ASSERT_OK(rw_add(NULL, sum, windows, row));
        for (int64_t i = 0; i < count_elements(sum); i++)
            cr_assert_eq(value_at(sum, i), value_at(windows, i) + (double)(i % COLUMNS));
    }
}

/* A place that two slices both took would be added to twice. */
static void add_in_place_on(int threads, rw_shape shape, rw_shape stretched)
{
    rw_tensor *x = digits(shape), view;
    const rw_tensor *term = counting(RW_F32, stretched, 1);
    ASSERT_OK(rw_view_broadcast(&view, term, shape));
    const rw_tensor *spread = dense_copy(&view);
    const int64_t count = count_elements(x);
    int tasks = 0;
    ASSERT_OK(rw_context_set_threads(NULL, threads));
    ASSERT_OK(rw_context_set_executor(NULL, run_in_turn, &tasks));
    float *right = dense_copy(x)->data;
    IN_EACH_SETTING() {
        for (int64_t i = 0; i < count; i++)
            right[i] += ((float *)spread->data)[i];
        ASSERT_OK(rw_add(NULL, x, x, term));
        cr_expect_eq(memcmp(x->data, right, (size_t)count * sizeof(float)), 0,
                     "%d elements, %d threads, on %s", (int)count, threads, setting_name());
    }
    cr_expect_eq(tasks > 1, threads > 1);
    ASSERT_OK(rw_context_set_executor(NULL, NULL, NULL));
}

Test(tiled_maps, the_slices_of_a_dense_map_take_each_element_once)
{
    const rw_shape shapes[][2] = {
        {RW_SHAPE(300007), RW_SHAPE(300007)},         {RW_SHAPE(300007), RW_SHAPE(1)},
        {RW_SHAPE(1009, 301), RW_SHAPE(301)},         {RW_SHAPE(29, 10007), RW_SHAPE(29, 1)},
        {RW_SHAPE(3, 100003), RW_SHAPE(100003)},      {RW_SHAPE(31, 71, 131), RW_SHAPE(71, 1)},
        {RW_SHAPE(31, 71, 131), RW_SHAPE(31, 1, 131)}};
    const int counts[] = {1, 2, 3, 7};
    rw_cache_bytes.last = 32 << 20;
    for (int s = 0; s < LENGTH(shapes); s++)
        for (int n = 0; n < LENGTH(counts); n++)
            add_in_place_on(counts[n], shapes[s][0], shapes[s][1]);
}

/* It ends `gap` elements before a page does. */
static rw_tensor *shifted_digits(rw_shape shape, int64_t count, int gap)
{
    rw_tensor *made = digits(RW_SHAPE(count + gap));
    *made = rw_tensor_wrap(made->data, RW_F32, shape);
    return made;
}

static void clip_between_rows(int64_t rows, int64_t length, int gap)
{
    const rw_shape shape = RW_SHAPE(rows, length);
    const rw_tensor *x = shifted_digits(shape, rows * length, gap % 5);
    const rw_tensor *low = shifted_digits(RW_SHAPE(length), length, gap % 7);
    const rw_tensor *high = counting(RW_F32, RW_SHAPE(length), 9);
    rw_tensor *clipped = shifted_digits(shape, rows * length, gap % 16);
    float *right = dense_copy(x)->data, *values = x->data;
    for (int64_t i = 0; i < rows * length; i++) {
        values[i] *= (float)(i % 211);
        right[i] =
            fminf(fmaxf(values[i], ((float *)low->data)[i % length]), (float)(9 + i % length));
    }
    const size_t bytes = (size_t)(rows * length) * sizeof(float);
    IN_EACH_SETTING() {
        memset(clipped->data, -1, bytes);
        ASSERT_OK(rw_clip(NULL, clipped, x, low, high));
        cr_expect_eq(memcmp(clipped->data, right, bytes), 0, "%d rows of %d on %s", (int)rows,
                     (int)length, setting_name());
    }
}

/* Slices repeat the rows wherever in a line the result starts, and prefetch a matrix that differs.
 */
Test(tiled_maps, a_dense_matrix_meets_two_rows_wherever_each_starts)
{
    const int64_t lengths[] = {2, 3, 16, 61, 256, 512, 513}, counts[] = {15, 16, 65, 257, 1031};
    rw_cache_bytes.last = 32 << 20;
    rw_cache_filling.minds_splits = true;
    for (int i = 0; i < LENGTH(lengths) * LENGTH(counts); i++) {
        ASSERT_OK(rw_context_set_threads(NULL, 1 + i % 3));
        clip_between_rows(counts[i / LENGTH(lengths)], lengths[i % LENGTH(lengths)], i);
    }
}
