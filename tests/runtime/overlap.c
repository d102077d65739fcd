/* Results that share memory with inputs, with each other or with themselves. */
#include "support/tensors.h"

#include <features_ops.h>

Test(overlap, a_shifted_result_reads_the_old_values)
{
    IN_EACH_SETTING() {
        rw_tensor *a = counting(RW_F32, RW_SHAPE(5), 0), *tail = sliced(a, 0, 1, 5, 1);
        ASSERT_OK(rw_add(NULL, tail, sliced(a, 0, 0, 4, 1), tail));
        EXPECT_VALUES(a, 0, 1, 3, 5, 7);
    }
}

Test(overlap, a_matrix_plus_its_transpose_is_symmetric)
{
    const int64_t side = 301;
    IN_EACH_SETTING() {
        rw_tensor *a = counting(RW_F32, RW_SHAPE(side, side), 0);
        ASSERT_OK(rw_add(NULL, a, a, permuted(a, RW_AXES(1, 0))));
        for (int64_t i = 0; i < side * side; i++) {
            int64_t mirrored = i % side * side + i / side;
            if (value_at(a, i) != (double)(i + mirrored))
                cr_assert_fail("element %" PRId64 " is %g", i, value_at(a, i));
        }
    }
}

Test(overlap, a_row_of_the_result_may_be_the_stretched_input)
{
    rw_tensor *a = counting(RW_F32, RW_SHAPE(3, 2), 1);
    ASSERT_OK(rw_subtract(NULL, a, a, sliced(a, 0, 0, 1, 1)));
    EXPECT_VALUES(a, 0, 0, 2, 2, 4, 4);
}

Test(overlap, a_reduced_result_may_lie_in_its_input)
{
    rw_tensor *a = counting(RW_F32, RW_SHAPE(3, 2), 1);
    ASSERT_OK(rw_sum(NULL, sliced(a, 0, 0, 1, 1), a, RW_AXES(0)));
    EXPECT_VALUES(a, 9, 12, 3, 4, 5, 6);
}

Test(overlap, an_op_of_several_passes_works_in_place)
{
    for (int axis = 0; axis < 2; axis++) {
        rw_tensor *x = counting(RW_F32, RW_SHAPE(200, 700), 0), *wanted = new_result();
        ASSERT_OK(rw_tanh(NULL, x, x));
        ASSERT_OK(rw_layer_norm(NULL, wanted, x, x, x, 1e-5, RW_AXES(axis)));
        ASSERT_OK(rw_layer_norm(NULL, x, x, x, x, 1e-5, RW_AXES(axis)));
        cr_expect_eq(memcmp(x->data, wanted->data, sizeof(float[200][700])), 0);
    }
}

/* A row's last vector may overlap the one before it. */
Test(overlap, short_rows_of_every_length_work_in_place)
{
    enum { ROWS = 70 };
    const rw_tensor *column = counting(RW_F32, RW_SHAPE(ROWS, 1), 1);
    for (int length = 1; length <= 70; length++)
        IN_EACH_SETTING() {
            rw_tensor *x = counting(RW_F32, RW_SHAPE(ROWS, length), 0);
            ASSERT_OK(rw_add(NULL, x, x, column));
            int wrong = 0;
            for (int i = 0, row = 0; i < ROWS * length; row = ++i / length)
                wrong += ((float *)x->data)[i] != (float)(i + row + 1);
            cr_expect_eq(wrong, 0, "rows of %d on %s", length, setting_name());
        }
}

Test(overlap, small_tensors_in_any_one_order_of_axes_work_in_place)
{
    const rw_axes orders[] = {RW_AXES(2, 1, 0), RW_AXES(1, 2, 0), RW_AXES(0, 2, 1)};
    for (int i = 0; i < LENGTH(orders); i++) {
        rw_tensor *x = counting(RW_F32, RW_SHAPE(2, 2, 2), 0), *view = permuted(x, orders[i]);
        rw_tensor *tens = permuted(TENSOR(RW_F32, RW_SHAPE(1, 2, 1), 10, 20), orders[i]);
        ASSERT_OK(rw_add(NULL, view, view, tens));
        ASSERT_OK(rw_multiply(NULL, view, view, TENSOR(RW_F32, RW_SCALAR, 2)));
        EXPECT_VALUES(x, 20, 22, 44, 46, 28, 30, 52, 54);
    }
}

Test(overlap, results_may_swap_places_with_inputs)
{
    rw_tensor *a = VECTOR(RW_I32, 7, -7), *b = VECTOR(RW_I32, 2, 2);
    ASSERT_OK(features_divmod(NULL, b, a, a, b));
    EXPECT_VALUES(b, 3, -4);
    EXPECT_VALUES(a, 1, 1);
}

Test(overlap, a_result_may_widen_over_its_input)
{
    rw_tensor *wide = blank(RW_F32, RW_SHAPE(200));
    rw_tensor narrow = rw_tensor_wrap(wide->data, RW_U8, RW_SHAPE(200));
    ASSERT_OK(rw_copy(NULL, &narrow, counting(RW_U8, RW_SHAPE(200), 0)));
    ASSERT_OK(rw_copy(NULL, wide, &narrow));
    for (int i = 0; i < 200; i++)
        cr_assert_eq(value_at(wide, i), i);
}

Test(overlap, of_a_result_with_itself_or_another_is_refused)
{
    rw_tensor *x = counting(RW_I32, RW_SHAPE(2, 3), 1), *memory = blank(RW_I32, RW_SHAPE(2, 3));
    rw_tensor folded = *memory;
    folded.strides[0] = 2;
    EXPECT_REFUSAL(rw_negative(NULL, &folded, x), RW_ERR_OVERLAP,
                   "negative: out (2, 3) with strides (2, 1) overlaps itself");
    folded.strides[0] = 0;
    EXPECT_REFUSAL(rw_negative(NULL, &folded, x), RW_ERR_OVERLAP,
                   "negative: out (2, 3) with strides (0, 1) overlaps itself");
    EXPECT_REFUSAL(features_divmod(NULL, memory, memory, x, x), RW_ERR_OVERLAP,
                   "divmod: the results quotient and rest overlap");
    rw_tensor *fresh = new_result();
    EXPECT_REFUSAL(features_divmod(NULL, fresh, fresh, x, x), RW_ERR_OVERLAP,
                   "divmod: the results quotient and rest overlap");
    cr_expect(is_untouched(memory));
}

Test(overlap, interleaved_fields_are_apart)
{
    rw_tensor *pairs = blank(RW_I32, RW_SHAPE(6));
    ASSERT_OK(features_divmod(NULL, sliced(pairs, 0, 0, 6, 2), sliced(pairs, 0, 1, 6, 2),
                              VECTOR(RW_I32, 7, 8, 9), VECTOR(RW_I32, 4)));
    EXPECT_VALUES(pairs, 1, 3, 2, 0, 2, 1);
}

Test(overlap, empty_results_overlap_nothing)
{
    rw_tensor *empty = stretched(VECTOR(RW_I32, 1), RW_SHAPE(0, 3));
    ASSERT_OK(features_divmod(NULL, empty, empty, empty, empty));
}

/* ---- Random views of one small buffer ---- */

enum { CELLS = 96 };

static rw_tensor random_view(dice *random, int32_t *cells, rw_shape shape)
{
    rw_tensor view = rw_tensor_wrap(cells + CELLS / 2 + roll(random, 9) - 4, RW_I32, shape);
    for (int axis = 0; axis < shape.rank; axis++)
        view.strides[axis] = roll(random, 13) - 6;
    return view;
}

static int32_t *element(const rw_tensor *view, int64_t position)
{
    return (int32_t *)view->data + offset_of(view, position);
}

/* Does what negative must to `after`. False if that writes a cell twice. */
static bool negate_naively(const int32_t *cells, const rw_tensor *out, const rw_tensor *in,
                           int32_t *after)
{
    bool written[CELLS] = {0}, once = true;
    for (int64_t i = 0; i < count_elements(out); i++) {
        ptrdiff_t cell = element(out, i) - cells;
        once &= !written[cell];
        written[cell] = true;
        after[cell] = -*element(in, i);
    }
    return once;
}

Test(overlap, random_views_act_as_copies_and_only_true_self_overlap_is_refused)
{
    dice random = {test_seed()};
    for (int trial = 0; trial < 20000; trial++) {
        int32_t cells[CELLS], before[CELLS], after[CELLS];
        for (int i = 0; i < CELLS; i++)
            cells[i] = before[i] = after[i] = i + 1;
        rw_shape shape = RW_SHAPE(1 + roll(&random, 3), 1 + roll(&random, 3), 1 + roll(&random, 4));
        rw_tensor out = random_view(&random, cells, shape), in = random_view(&random, cells, shape);
        bool sound = negate_naively(cells, &out, &in, after);
        if (rw_negative(NULL, &out, &in) != (sound ? RW_OK : RW_ERR_OVERLAP) ||
            memcmp(cells, sound ? after : before, sizeof cells) != 0)
            cr_assert_fail("trial %d of RANKWISE_TEST_SEED=%" PRIu64, trial, test_seed());
    }
}
