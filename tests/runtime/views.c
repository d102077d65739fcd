/* Views, owned tensors and copies. */
#include "support/tensors.h"

Test(views, permute_reorders_axes)
{
    rw_tensor *x = counting(RW_F32, RW_SHAPE(1, 2, 3), 1), *view = permuted(x, RW_AXES(-1, 0, 1));
    EXPECT_SHAPE(view, 3, 1, 2);
    EXPECT_VALUES(view, 1, 4, 2, 5, 3, 6);
    EXPECT_REFUSAL(rw_view_permute(view, x, RW_AXES(1, 0)), RW_ERR_AXIS,
                   "rw_view_permute: order lists 2 axes, but tensor (1, 2, 3) has 3");
    EXPECT_REFUSAL(rw_view_permute(view, x, RW_AXES(1, 0, 1)), RW_ERR_AXIS,
                   "rw_view_permute: order names axis 1 twice");
    EXPECT_SHAPE(view, 3, 1, 2);
}

Test(views, slice_follows_python)
{
    rw_tensor *x = counting(RW_F32, RW_SHAPE(6), 0), *view = new_result();
    EXPECT_VALUES(sliced(x, 0, 1, -1, 2), 1, 3);
    EXPECT_VALUES(sliced(x, -1, -2, 100, 1), 4, 5);
    EXPECT_VALUES(sliced(x, 0, INT64_MAX, INT64_MIN, -2), 5, 3, 1);
    EXPECT_VALUES(sliced(x, 0, 4, 0, INT64_MIN), 4);
    EXPECT_VALUES(sliced(x, 0, 2, 6, INT64_MAX), 2);
    EXPECT_SHAPE(sliced(x, 0, 4, 2, 1), 0);
    EXPECT_REFUSAL(rw_view_slice(view, x, 0, 0, 6, 0), RW_ERR_ARGUMENT, "rw_view_slice: step is 0");
    EXPECT_REFUSAL(rw_view_slice(view, x, 1, 0, 6, 1), RW_ERR_AXIS,
                   "rw_view_slice: axis 1 is out of range for rank 1");
}

Test(views, reshape_fills_in_a_size_and_never_copies)
{
    rw_tensor *x = counting(RW_F32, RW_SHAPE(2, 6), 0), *view = new_result();
    ASSERT_OK(rw_view_reshape(view, sliced(x, 1, 0, 4, 1), RW_SHAPE(2, -1, 2)));
    EXPECT_SHAPE(view, 2, 2, 2);
    EXPECT_VALUES(view, 0, 1, 2, 3, 6, 7, 8, 9);
    EXPECT_REFUSAL(rw_view_reshape(view, x, RW_SHAPE(5, -1)), RW_ERR_SHAPE,
                   "rw_view_reshape: tensor (2, 6) has 12 elements; shape (5, -1) does not fit");
    EXPECT_REFUSAL(
        rw_view_reshape(view, permuted(x, RW_AXES(1, 0)), RW_SHAPE(12)), RW_ERR_SHAPE,
        "rw_view_reshape: tensor (6, 2) with strides (1, 6) needs a copy to become (12)");
}

/* The only strides that can give `shape` the tensor's elements in order; false if they do not. */
static bool can_be_viewed_as(const rw_tensor *tensor, rw_shape shape)
{
    rw_tensor view = rw_tensor_wrap(NULL, tensor->dtype, shape);
    for (int axis = 0; axis < shape.rank; axis++)
        view.strides[axis] = shape.sizes[axis] > 1 ? offset_of(tensor, view.strides[axis]) : 0;
    for (int64_t i = 0; i < count_elements(tensor); i++)
        if (offset_of(&view, i) != offset_of(tensor, i))
            return false;
    return true;
}

static rw_shape random_factors(dice *random)
{
    rw_shape shape = RW_SHAPE(1, 1, 1, 1);
    for (int i = 0; i < 4; i++)
        shape.sizes[roll(random, 4)] *= i ? 2 : 3;
    return shape;
}

Test(views, reshape_succeeds_exactly_when_strides_exist)
{
    dice random = {test_seed()};
    for (int trial = 0; trial < 5000; trial++) {
        rw_tensor x =
            lay_out(&random, RW_F32, random_factors(&random), trial % 2 ? STRIDED : PERMUTED);
        rw_shape shape = random_factors(&random);
        rw_tensor view;
        bool made = rw_view_reshape(&view, &x, shape) == RW_OK,
             right = made == can_be_viewed_as(&x, shape);
        for (int i = 0; made && i < 24; i++)
            right &= offset_of(&view, i) == offset_of(&x, i);
        cr_assert(right, "trial %d of RANKWISE_TEST_SEED=%" PRIu64, trial, test_seed());
    }
}

Test(views, unsqueeze_inserts_an_axis)
{
    rw_tensor *x = counting(RW_F32, RW_SHAPE(2, 3), 0), *view = new_result();
    ASSERT_OK(rw_view_unsqueeze(view, x, -1));
    ASSERT_OK(rw_view_unsqueeze(view, view, 1));
    EXPECT_SHAPE(view, 2, 1, 3, 1);
    EXPECT_VALUES(view, 0, 1, 2, 3, 4, 5);
    EXPECT_REFUSAL(rw_view_unsqueeze(view, x, 3), RW_ERR_AXIS,
                   "rw_view_unsqueeze: axis 3 is out of range for rank 3");
    while (view->rank < RW_MAX_RANK)
        ASSERT_OK(rw_view_unsqueeze(view, view, 0));
    EXPECT_REFUSAL(rw_view_unsqueeze(view, view, 0), RW_ERR_RANK,
                   "rw_view_unsqueeze: tensor already has rank 16");
}

Test(views, broadcast_stretches_only_size_1)
{
    rw_tensor *column = counting(RW_F32, RW_SHAPE(2, 1), 1);
    EXPECT_VALUES(stretched(column, RW_SHAPE(2, 2, 2)), 1, 1, 2, 2, 1, 1, 2, 2);
    EXPECT_REFUSAL(rw_view_broadcast(new_result(), column, RW_SHAPE(4, 1)), RW_ERR_SHAPE,
                   "rw_view_broadcast: cannot broadcast tensor (2, 1) to shape (4, 1)");
    EXPECT_REFUSAL(rw_view_broadcast(NULL, column, RW_SHAPE(2, 1)), RW_ERR_ARGUMENT,
                   "rw_view_broadcast: view is a null pointer");
}

Test(views, own_nothing_unless_they_replace_their_tensor)
{
    rw_tensor owner = RW_NEW;
    ASSERT_OK(rw_tensor_alloc(&owner, RW_I16, RW_SHAPE(4), RW_CPU));
    rw_tensor *view = sliced(&owner, 0, 1, 3, 1);
    cr_expect_null(view->owner);
    rw_tensor_free(view);
    ASSERT_OK(rw_view_slice(&owner, &owner, 0, 1, 3, 1));
    cr_expect_not_null(owner.owner);
    set_value(&owner, 1, 5);
    rw_tensor_free(&owner);
    rw_tensor_free(&owner);
    rw_tensor_free(NULL);
}

Test(alloc, refuses_what_it_cannot_make)
{
    rw_tensor t = RW_NEW;
    EXPECT_REFUSAL(rw_tensor_alloc(&t, RW_F32, RW_SHAPE(-1), RW_CPU), RW_ERR_SHAPE,
                   "rw_tensor_alloc: tensor (-1) has a negative size");
    EXPECT_REFUSAL(
        rw_tensor_alloc(&t, RW_F32, RW_SHAPE(1), RW_CUDA(0)), RW_ERR_DEVICE,
        "rw_tensor_alloc: tensor is on CUDA device 0; this library runs on the CPU only");
    cr_expect_eq(t.dtype, RW_NO_DTYPE);
}
