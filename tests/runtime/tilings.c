/* Calls that are large enough to be cut into tiles, on machines of every size. */
#include "cpu/caches.h"
#include "support/tensors.h"

#include <features_ops.h>
#include <stdlib.h>

static void run_in_turn(void *fewest_tasks, int tasks, rw_task *task, void *job)
{
    int *fewest = fewest_tasks;
    *fewest = *fewest && *fewest < tasks ? *fewest : tasks;
    for (int i = 0; i < tasks; i++)
        task(job, i);
}

/* Small whole numbers, whose sums are exact. */
static rw_tensor *digits(rw_shape shape)
{
    dice random = {test_seed()};
    rw_tensor *made = blank(RW_F32, shape);
    for (int64_t i = 0, count = count_elements(made); i < count; i++)
        ((float *)made->data)[i] = (float)roll(&random, 10);
    return made;
}

static rw_tensor call(const char *name, const rw_tensor *a, const rw_tensor *b, uint32_t axes)
{
    rw_tensor result = RW_NEW;
    ASSERT_OK(rw_call(NULL, rw_find_op(rw_ops, name), (rw_tensor *[]){&result},
                      (const rw_tensor *[]){a, b}, NULL, axes_of(axes)));
    return result;
}

/* Whether it holds these bytes. Frees it. */
static bool holds(rw_tensor got, const void *wanted)
{
    const size_t bytes = (size_t)count_elements(&got) * rw_dtype_size(got.dtype);
    const bool same = memcmp(got.data, wanted, bytes) == 0;
    rw_tensor_free(&got);
    return same;
}

typedef struct answers {
    float *sums, *running, *centered;
    int64_t *positions;
} answers;

static answers work_out(const rw_tensor *x, uint32_t axes)
{
    const size_t size = (size_t)count_elements(x);
    answers made = {calloc(size, sizeof(float)), calloc(size, sizeof(float)),
                    calloc(size, sizeof(float)), calloc(size, sizeof(int64_t))};
    int64_t *results = calloc(size, sizeof *results), *seen = calloc(size, sizeof *seen);
    float *best = calloc(size, sizeof *best);
    const float *values = x->data;
    for (size_t i = 0; i < size; i++) {
        int64_t result = 0;
        for (int axis = 0; axis < x->rank; axis++)
            if (!(axes >> axis & 1))
                result = result * x->shape[axis] + (int64_t)i / x->strides[axis] % x->shape[axis];
        results[i] = result;
        made.running[i] = made.sums[result] += values[i];
        made.positions[result] = values[i] > best[result] ? seen[result] : made.positions[result];
        best[result] = fmaxf(best[result], values[i]);
        seen[result]++;
    }
    for (size_t i = 0; i < size; i++)
        made.centered[i] = values[i] - made.sums[results[i]] / (float)seen[0];
    free(results);
    free(seen);
    free(best);
    return made;
}

/* `x` has the values of `dense`, in any layout. */
static void check_axes(const rw_tensor *x, const rw_tensor *dense, uint32_t axes)
{
    const answers right = work_out(dense, axes);
    const bool scans = __builtin_popcount(axes) == 1;
    IN_EACH_SETTING() {
        ASSERT_OK(rw_context_set_threads(NULL, 1 + 6 * ((setting + (int)axes) % 2)));
        const char *wrong = !holds(call("sum", x, NULL, axes), right.sums)           ? "sum"
                            : !holds(call("argmax", x, NULL, axes), right.positions) ? "argmax"
                            : !holds(call("center", x, NULL, axes), right.centered)  ? "center"
                            : scans && !holds(call("cumulative_sum", x, NULL, axes), right.running)
                                ? "cumulative_sum"
                                : NULL;
        cr_expect(!wrong, "%s over axes 0x%x on %s", wrong, axes, setting_name());
    }
    free(right.sums);
    free(right.running);
    free(right.centered);
    free(right.positions);
}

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
    const int64_t lengths[] = {5, 49, 128, 129};
    for (int i = 0; i < LENGTH(lengths); i++) {
        for (int64_t coordinates = 2; coordinates <= 4; coordinates++) {
            const rw_tensor *x = digits(RW_SHAPE(300, lengths[i], coordinates));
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

static const rw_tensor *dense_copy(const rw_tensor *view)
{
    rw_tensor *dense = blank(RW_F32, rw_shape_of(view->rank, view->shape));
    ASSERT_OK(rw_copy(NULL, dense, view));
    return dense;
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

/* Its packed copy fits the second-level cache, or must be cut. */
Test(tilings, a_bias_is_added_to_every_image_of_a_batch)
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
Test(tilings, a_short_row_is_added_to_any_number_of_rows)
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

Test(tilings, a_column_is_added_to_rows_of_every_short_length)
{
    add_column_to_rows_up_to(259);
}

Test(tilings, a_column_is_added_to_rows_that_are_fused_to_stream)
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

Test(tilings, an_input_may_have_its_axes_in_any_order)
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
Test(tilings, a_short_row_is_added_to_windows_that_overlap)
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

Test(tilings, the_slices_of_a_dense_map_take_each_element_once)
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

Test(tilings, a_result_is_whole_whatever_part_of_it_streams)
{
    enum { ROWS = 1200, COLUMNS = 1031 };
    const rw_tensor *x = digits(RW_SHAPE(ROWS, COLUMNS));
    const rw_tensor *row = counting(RW_F32, RW_SHAPE(COLUMNS), 0);
    float *right = dense_copy(x)->data;
    for (int i = 0; i < ROWS * COLUMNS; i++)
        right[i] += (float)(i % COLUMNS);
    for (int mebibytes = 7; mebibytes <= 16; mebibytes++) {
        rw_cache_bytes.last = mebibytes << 20;
        IN_EACH_SETTING()
            cr_expect(holds(call("add", x, row, 0), right), "%d MiB on %s", mebibytes,
                      setting_name());
    }
}

Test(tilings, a_last_pass_is_whole_whatever_part_of_it_streams)
{
    const rw_tensor *x = digits(RW_SHAPE(1200, 1031));
    for (uint32_t axes = 1; axes <= 3; axes += 2) {
        IN_EACH_SETTING() {
            rw_cache_bytes.last = 1 << 30;
            rw_tensor plain = call("center", x, NULL, axes);
            for (int mebibytes = 9; mebibytes <= 15; mebibytes += 2) {
                rw_cache_bytes.last = mebibytes << 20;
                cr_expect(holds(call("center", x, NULL, axes), plain.data), "%d MiB on %s",
                          mebibytes, setting_name());
            }
            rw_tensor_free(&plain);
        }
    }
}

/* A row of odd length starts at each place in a cache line in turn. */
Test(tilings, streaming_changes_no_bit_wherever_a_row_starts)
{
    const struct {
        const char *name;
        rw_dtype dtype;
    } ops[] = {{"add", RW_U8},        {"add", RW_F16},     {"add", RW_F64},
               {"add", RW_C128},      {"exp", RW_F16},     {"floor_divide", RW_F32},
               {"logaddexp", RW_F32}, {"softmax", RW_F32}, {"cumulative_sum", RW_F32},
               {"less", RW_F32},      {"less", RW_F64},    {"less", RW_I16},
               {"add", RW_C64}};
    const int64_t lengths[] = {1025, 1032, 1087};
    for (int i = 0; i < LENGTH(ops) * LENGTH(lengths); i++) {
        const char *name = ops[i % LENGTH(ops)].name;
        const rw_dtype dtype = ops[i % LENGTH(ops)].dtype;
        const rw_shape shape = RW_SHAPE(1301, lengths[i / LENGTH(ops)]);
        rw_tensor *x = blank(dtype, shape);
        ASSERT_OK(rw_copy(NULL, x, digits(shape)));
        const rw_tensor *column = counting(dtype, RW_SHAPE(1301, 1), 1);
        IN_EACH_SETTING() {
            rw_cache_bytes.last = 1 << 30;
            rw_tensor plain = call(name, x, column, 2);
            rw_cache_bytes.last = 1 << 10;
            cr_expect(holds(call(name, x, column, 2), plain.data), "%s of %s, case %d, on %s", name,
                      rw_dtype_name(dtype), i, setting_name());
            rw_tensor_free(&plain);
        }
    }
}

/* The rows of a slice are as long, but start anywhere in a cache line. */
Test(tilings, short_rows_of_whole_steps_are_right_when_streamed)
{
    const int64_t lengths[] = {32, 64, 224};
    rw_cache_bytes.last = 8 << 20;
    for (int i = 0; i < LENGTH(lengths); i++) {
        const int64_t length = lengths[i], rows = 2100001 / length;
        const rw_tensor *x = digits(RW_SHAPE(rows, length));
        check_axes(x, x, 1U << 1);
        rw_tensor *slice = sliced(blank(RW_F32, RW_SHAPE(rows, length + 1)), 1, 0, length, 1);
        ASSERT_OK(rw_center(NULL, slice, x, RW_AXES(1)));
        cr_expect(holds(call("center", x, NULL, 1U << 1), dense_copy(slice)->data));
    }
}

/* Only rows that start on a cache line stream: all, every other one, or few. */
Test(tilings, columns_are_scanned_rightly_when_streamed)
{
    const int64_t lengths[] = {64, 272, 1000, 1031};
    rw_cache_bytes.last = 1 << 10;
    for (int i = 0; i < LENGTH(lengths); i++) {
        const rw_tensor *x = digits(RW_SHAPE(601, lengths[i]));
        check_axes(x, x, 1U << 0);
    }
}

Test(tilings, the_caches_and_the_cores_change_no_bit)
{
    const rw_caches machines[] = {{4 << 10, 16 << 10, 64 << 10}, {128 << 10, 16 << 20, 32 << 20}};
    const rw_caches own = rw_cache_bytes;
    rw_tensor *x = digits(RW_SHAPE(45, 33, 301));
    const rw_tensor *turned = permuted(digits(RW_SHAPE(301, 33, 45)), RW_AXES(2, 1, 0));
    ASSERT_OK(rw_exp(NULL, x, x));
    const char *const ops[] = {"sum", "var", "softmax", "add"};
    for (int op = 0; op < LENGTH(ops); op++) {
        for (uint32_t axes = 1; axes < (op == LENGTH(ops) - 1 ? 2 : 8); axes++) {
            rw_cache_bytes = own;
            ASSERT_OK(rw_context_set_threads(NULL, 1));
            rw_tensor first = call(ops[op], x, turned, axes);
            for (int m = 0; m < LENGTH(machines); m++) {
                rw_cache_bytes = machines[m];
                ASSERT_OK(rw_context_set_threads(NULL, m ? 64 : 3));
                cr_expect(holds(call(ops[op], x, turned, axes), first.data),
                          "%s over axes 0x%x on machine %d", ops[op], axes, m);
            }
            rw_tensor_free(&first);
        }
    }
    rw_cache_bytes = own;
}

/* No line fits the first of these caches, so there a panel goes through each stage whole. */
Test(tilings, strips_of_any_length_change_no_bit)
{
    const int64_t caches[] = {64, 3 << 10, 16 << 10, 48 << 10};
    rw_tensor *dense = digits(RW_SHAPE(3, 203, 2, 163));
    ASSERT_OK(rw_sqrt(NULL, dense, dense));
    const rw_tensor *views[] = {dense, sliced(dense, 3, 1, 162, 1), sliced(dense, 1, 0, 203, 2)};
    const rw_tensor *weight = digits(RW_SHAPE(203, 1, 1));
    const char *const ops[] = {"var", "softmax", "center", "rms_norm"};
    rw_cache_filling.leaves_runs = false; /* or cheap formulas would take no strips */
    for (int i = 0; i < LENGTH(ops) * LENGTH(views) * 2; i++) {
        const char *name = ops[i % LENGTH(ops)];
        const rw_tensor *x = views[i / LENGTH(ops) / 2];
        const rw_tensor *own = sliced(weight, 0, 0, x->shape[1], 1);
        const uint32_t axes = i / LENGTH(ops) % 2 ? 0xC : 0x8;
        IN_EACH_SETTING() {
            rw_cache_bytes.first = caches[0];
            rw_tensor whole = call(name, x, own, axes);
            for (int c = 1; c < LENGTH(caches); c++) {
                rw_cache_bytes.first = caches[c];
                cr_expect(holds(call(name, x, own, axes), whole.data),
                          "%s, case %d, cache %d, on %s", name, i, c, setting_name());
            }
            rw_tensor_free(&whole);
        }
    }
}

/* Only rows of whole cache lines are streamed in strips. */
Test(tilings, strips_across_few_rows_change_no_bit_when_streamed)
{
    for (int64_t length = 49152; length <= 49155; length += 3) {
        const rw_tensor *x = digits(RW_SHAPE(21, length));
        IN_EACH_SETTING() {
            rw_cache_bytes.last = 1 << 30;
            rw_tensor plain = call("softmax", x, NULL, 1);
            rw_cache_bytes.last = 1 << 10;
            cr_expect(holds(call("softmax", x, NULL, 1), plain.data), "%d on %s", (int)length,
                      setting_name());
            rw_tensor_free(&plain);
        }
    }
}

/* One thread reads the rows one at a time; many cut them, and read them abreast. */
Test(tilings, columns_in_main_memory_are_summed_rightly_and_alike_on_any_cores)
{
    const rw_shape shapes[] = {RW_SHAPE(2703, 4000), RW_SHAPE(1500007, 7)};
    rw_cache_filling.lines_up_rows = true;
    for (int i = 0; i < LENGTH(shapes); i++) {
        rw_tensor *x = digits(shapes[i]);
        float *right = filled(RW_F32, RW_SHAPE(x->shape[1]), 0)->data;
        for (int64_t at = 0; at < x->shape[0] * x->shape[1]; at++)
            right[at % x->shape[1]] += ((float *)x->data)[at];
        ASSERT_OK(rw_context_set_threads(NULL, 1));
        cr_expect(holds(call("sum", x, NULL, 1), right), "shape %d", i);
        ASSERT_OK(rw_sqrt(NULL, x, x));
        rw_tensor first = call("sum", x, NULL, 1);
        ASSERT_OK(rw_context_set_threads(NULL, 64));
        cr_expect(holds(call("sum", x, NULL, 1), first.data), "shape %d", i);
        rw_tensor_free(&first);
    }
}

/* Fewer of the same rows would be transposed. */
Test(tilings, short_rows_in_main_memory_are_folded_and_scanned_rightly)
{
    const int64_t lengths[] = {13, 24, 37, 63};
    for (int i = 0; i < LENGTH(lengths); i++) {
        const int64_t length = lengths[i], rows = 4300001 / length;
        const rw_tensor *x = digits(RW_SHAPE(rows, length));
        float *totals = filled(RW_F32, RW_SHAPE(rows), 0)->data;
        float *running = blank(RW_F32, RW_SHAPE(rows, length))->data;
        for (int64_t at = 0; at < rows * length; at++)
            running[at] = totals[at / length] += ((float *)x->data)[at];
        IN_EACH_SETTING() {
            cr_expect(holds(call("sum", x, NULL, 2), totals), "%d on %s", (int)length,
                      setting_name());
            cr_expect(holds(call("cumulative_sum", x, NULL, 2), running), "%d on %s", (int)length,
                      setting_name());
        }
    }
}

/* With a small last cache, a cheap fold reads four runs of each tile's lines side by side. */
Test(tilings, reading_lines_abreast_changes_no_bit)
{
    const rw_shape shapes[] = {RW_SHAPE(1003, 257), RW_SHAPE(3, 41, 1100), RW_SHAPE(23, 9001)};
    const char *const ops[] = {"sum", "max", "sum_square", "all"};
    for (int i = 0; i < LENGTH(shapes) * LENGTH(ops); i++) {
        const char *name = ops[i % LENGTH(ops)];
        rw_tensor *x = counting(i % 3 ? RW_F32 : RW_F64, shapes[i / LENGTH(ops)], 0);
        ASSERT_OK(rw_sin(NULL, x, x));
        const rw_tensor *view = sliced(x, x->rank - 1, 0, x->shape[x->rank - 1] - i % 2, 1);
        IN_EACH_SETTING() {
            rw_cache_bytes.last = 1 << 30;
            rw_tensor plain = call(name, view, NULL, 1U << (x->rank - 1));
            rw_cache_bytes.last = 1 << 10;
            cr_expect(holds(call(name, view, NULL, 1U << (x->rank - 1)), plain.data),
                      "%s, case %d, on %s", name, i, setting_name());
            rw_tensor_free(&plain);
        }
    }
}

/* A row may be read as several runs, each of which goes on from tile to tile. */
Test(tilings, every_element_of_long_rows_in_main_memory_is_taken_once)
{
    const rw_shape shapes[] = {RW_SHAPE(1, 5300003), RW_SHAPE(3, 1769473), RW_SHAPE(601, 9001),
                               RW_SHAPE(1301, 4099)};
    for (int i = 0; i < LENGTH(shapes); i++) {
        const rw_tensor *x = blank(RW_I64, shapes[i]);
        uint64_t *values = x->data, *right = filled(RW_I64, RW_SHAPE(x->shape[0]), 0)->data;
        for (int64_t at = 0; at < x->shape[0] * x->shape[1]; at++)
            right[at / x->shape[1]] += values[at] = (uint64_t)(at * at);
        IN_EACH_SETTING() {
            ASSERT_OK(rw_context_set_threads(NULL, i % 2 ? 7 : 1));
            cr_expect(holds(call("sum", x, NULL, 2), right), "shape %d on %s", i, setting_name());
        }
    }
}

/* A step of bytes is longer than the multiples at which rows are cut. */
Test(tilings, a_peak_is_found_anywhere_in_long_rows_of_bytes)
{
    enum { ROWS = 1301, COLUMNS = 32831 };
    const rw_tensor *x = blank(RW_U8, RW_SHAPE(ROWS, COLUMNS));
    uint8_t *values = x->data, right[ROWS];
    memset(values, 0, (size_t)ROWS * COLUMNS);
    for (int64_t row = 0; row < ROWS; row++)
        values[(row + 1) * COLUMNS - 1 - row * 25] = right[row] = (uint8_t)(1 + row % 255);
    IN_EACH_SETTING()
        cr_expect(holds(call("max", x, NULL, 2), right), "%s", setting_name());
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
