/* What follows the caches and the core: streaming, strips, and reading main memory. */
#include "cpu/caches.h"
#include "support/large.h"

Test(caches, a_result_is_whole_whatever_part_of_it_streams)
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

Test(caches, a_last_pass_is_whole_whatever_part_of_it_streams)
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
Test(caches, streaming_changes_no_bit_wherever_a_row_starts)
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
Test(caches, short_rows_of_whole_steps_are_right_when_streamed)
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
Test(caches, columns_are_scanned_rightly_when_streamed)
{
    const int64_t lengths[] = {64, 272, 1000, 1031};
    rw_cache_bytes.last = 1 << 10;
    for (int i = 0; i < LENGTH(lengths); i++) {
        const rw_tensor *x = digits(RW_SHAPE(601, lengths[i]));
        check_axes(x, x, 1U << 0);
    }
}

Test(caches, the_caches_and_the_cores_change_no_bit)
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
Test(caches, strips_of_any_length_change_no_bit)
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
Test(caches, strips_across_few_rows_change_no_bit_when_streamed)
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

/* One thread reads whole rows, and many cut them. */
Test(caches, columns_in_main_memory_are_summed_rightly_and_alike_on_any_cores)
{
    const rw_shape shapes[] = {RW_SHAPE(2703, 4000), RW_SHAPE(1500007, 7)};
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
Test(caches, short_rows_in_main_memory_are_folded_and_scanned_rightly)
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
Test(caches, reading_lines_abreast_changes_no_bit)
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
Test(caches, every_element_of_long_rows_in_main_memory_is_taken_once)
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
Test(caches, a_peak_is_found_anywhere_in_long_rows_of_bytes)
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
