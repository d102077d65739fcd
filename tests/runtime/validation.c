/* A bad call gives a status and a message that names the op and the argument, and writes nothing.
 */
#include "support/tensors.h"

#include <features_ops.h>

static rw_tensor *x, *out;

static void make_tensors(void)
{
    x = counting(RW_F32, RW_SHAPE(2, 3), 1);
    out = blank(RW_F32, RW_SHAPE(2, 3));
}

#define EXPECT_BAD_CALL(call, status, message) \
    do {                                       \
        EXPECT_REFUSAL(call, status, message); \
        cr_expect(is_untouched(out));          \
    } while (0)

TestSuite(validation, .init = make_tensors);

Test(validation, null_pointers)
{
    EXPECT_BAD_CALL(rw_add(NULL, NULL, x, x), RW_ERR_ARGUMENT, "add: out is a null pointer");
    EXPECT_BAD_CALL(rw_add(NULL, out, x, NULL), RW_ERR_ARGUMENT, "add: b is a null pointer");
    rw_tensor hollow = rw_tensor_wrap(NULL, RW_F32, RW_SHAPE(2, 3));
    EXPECT_BAD_CALL(rw_add(NULL, out, &hollow, x), RW_ERR_ARGUMENT, "add: a (2, 3) has null data");
    EXPECT_BAD_CALL(rw_add(NULL, &hollow, x, x), RW_ERR_ARGUMENT, "add: out (2, 3) has null data");
}

Test(validation, misaligned_data)
{
    x->data = (char *)x->data - 1;
    EXPECT_BAD_CALL(rw_exp(NULL, out, x), RW_ERR_ARGUMENT,
                    "exp: the data of x is not aligned to 4 bytes, as f32 needs");
}

Test(validation, an_input_that_was_never_given_a_value)
{
    EXPECT_BAD_CALL(rw_exp(NULL, out, new_result()), RW_ERR_DTYPE,
                    "exp: x has no dtype (its dtype field is 0)");
    x->dtype = (rw_dtype)99;
    EXPECT_BAD_CALL(rw_exp(NULL, out, x), RW_ERR_DTYPE,
                    "exp: x has no dtype (its dtype field is 99)");
}

Test(validation, dtypes_that_the_op_does_not_take)
{
    EXPECT_BAD_CALL(rw_bitwise_left_shift(NULL, out, x, x), RW_ERR_DTYPE,
                    "bitwise_left_shift: a is f32, b is f32; the op takes a as i8, u8, i16, u16, "
                    "i32, u32, i64 or u64");
    EXPECT_BAD_CALL(rw_erf(NULL, out, blank(RW_C64, RW_SHAPE(2, 3))), RW_ERR_DTYPE,
                    "erf: x is c64; the op takes x as f16, bf16, f32 or f64");
}

Test(validation, a_result_of_another_dtype_or_shape)
{
    EXPECT_BAD_CALL(rw_less(NULL, out, x, x), RW_ERR_DTYPE,
                    "less: out is f32, but the result for these inputs is bool");
    EXPECT_BAD_CALL(rw_exp(NULL, out, blank(RW_F32, RW_SHAPE(3))), RW_ERR_SHAPE,
                    "exp: out has shape (2, 3), but the result has shape (3)");
    EXPECT_BAD_CALL(rw_exp(NULL, out, blank(RW_F32, RW_SHAPE(3, 2))), RW_ERR_SHAPE,
                    "exp: out has shape (2, 3), but the result has shape (3, 2)");
    EXPECT_BAD_CALL(rw_sum(NULL, out, x, RW_AXES(0)), RW_ERR_SHAPE,
                    "sum: out has shape (2, 3), but the result has shape (1, 3)");
}

Test(validation, ranks)
{
    EXPECT_BAD_CALL(features_shallow(NULL, out, blank(RW_F32, RW_SHAPE(1, 2, 3))), RW_ERR_RANK,
                    "shallow: x (1, 2, 3) has rank 3; the op takes at most rank 2");
    x->rank = 17;
    EXPECT_BAD_CALL(rw_exp(NULL, out, x), RW_ERR_RANK, "exp: x has rank 17; ranks are 0 to 16");
    x->rank = -1;
    EXPECT_BAD_CALL(rw_exp(NULL, out, x), RW_ERR_RANK, "exp: x has rank -1; ranks are 0 to 16");
}

Test(validation, sizes_that_are_negative_or_overflow)
{
    const int64_t huge = INT64_C(1) << 40;
    x->shape[0] = -2;
    EXPECT_BAD_CALL(rw_exp(NULL, out, x), RW_ERR_SHAPE, "exp: x (-2, 3) has a negative size");
    x->shape[0] = x->shape[1] = huge;
    EXPECT_BAD_CALL(rw_exp(NULL, out, x), RW_ERR_SHAPE,
                    "exp: x (1099511627776, 1099511627776) has too many elements to count");
    rw_tensor *one = VECTOR(RW_F32, 1);
    EXPECT_BAD_CALL(
        rw_add(NULL, out, stretched(one, RW_SHAPE(huge, 1)), stretched(one, RW_SHAPE(huge))),
        RW_ERR_SHAPE,
        "add: the domain (1099511627776, 1099511627776) has too many elements to count");
}

Test(validation, strides_that_overflow)
{
    x->strides[0] = INT64_MAX;
    EXPECT_BAD_CALL(rw_exp(NULL, out, x), RW_ERR_SHAPE,
                    "exp: x (2, 3) with strides (9223372036854775807, 1) spans too many bytes to "
                    "address");
}

Test(validation, a_device_that_this_library_lacks)
{
    x->device = RW_CUDA(1);
    EXPECT_BAD_CALL(rw_exp(NULL, out, x), RW_ERR_DEVICE,
                    "exp: x is on CUDA device 1; this library runs on the CPU only");
}

Test(validation, malformed_axes)
{
    EXPECT_BAD_CALL(rw_softmax(NULL, out, x, rw_axes_of(1, NULL)), RW_ERR_AXIS,
                    "softmax: axes is not a list: make it with RW_AXES, or give rw_axes_of a count "
                    "of 0 or more and a non-null array");
    EXPECT_BAD_CALL(rw_softmax(NULL, out, x, rw_axes_of(17, (int[17]){0})), RW_ERR_AXIS,
                    "softmax: axes lists 17 axes, but the rank is 2");
}

Test(validation, trailing_axes_need_a_given_reduced_result_of_lower_rank)
{
    EXPECT_BAD_CALL(rw_sum(NULL, out, x, RW_TRAILING_AXES), RW_ERR_AXIS,
                    "sum: out (2, 3) leaves no trailing axes of the domain (2, 3) to reduce");
    EXPECT_BAD_CALL(rw_sum(NULL, new_result(), x, RW_TRAILING_AXES), RW_ERR_AXIS,
                    "sum: axes is RW_TRAILING_AXES, which needs a given, reduced result");
    EXPECT_BAD_CALL(rw_softmax(NULL, out, x, RW_TRAILING_AXES), RW_ERR_AXIS,
                    "softmax: axes is RW_TRAILING_AXES, which needs a given, reduced result");
}

Test(validation, a_kept_input_that_varies_along_a_reduced_axis)
{
    EXPECT_BAD_CALL(
        features_share_of(NULL, out, x, blank(RW_F32, RW_SHAPE(3)), RW_AXES(1)), RW_ERR_SHAPE,
        "share_of: total (3) is kept, so it must have size 1 along reduced axis 1, not 3");
}

Test(validation, a_refused_call_leaves_new_results_new)
{
    rw_tensor low = RW_NEW;
    EXPECT_BAD_CALL(features_bounds(NULL, &low, out, x, RW_AXES(1)), RW_ERR_SHAPE,
                    "bounds: high has shape (2, 3), but the result has shape (2, 1)");
    cr_expect(low.dtype == RW_NO_DTYPE && !low.data && !low.owner);
}

Test(validation, a_result_too_large_to_allocate)
{
    rw_tensor huge = RW_NEW;
    EXPECT_REFUSAL(
        rw_exp(NULL, &huge, stretched(x, RW_SHAPE(INT64_C(1) << 55, 2, 3))), RW_ERR_MEMORY,
        "exp: cannot allocate 864691128455135232 bytes for out (36028797018963968, 2, 3)");
    cr_expect_null(huge.data);
}

Test(results, keep_or_drop_reduced_axes)
{
    rw_tensor *cube = counting(RW_F32, RW_SHAPE(2, 3, 2), 1), *dropped = new_result(),
              *kept = new_result();
    ASSERT_OK(rw_sum(NULL, dropped, cube, RW_AXES(0, -1)));
    ASSERT_OK(rw_sum(NULL, kept, cube, rw_keepdims(RW_AXES(0, -1))));
    EXPECT_SHAPE(dropped, 3);
    EXPECT_SHAPE(kept, 1, 3, 1);
    /* A given result may have either form, whatever the axes ask. */
    ASSERT_OK(rw_max(NULL, dropped, cube, rw_keepdims(RW_AXES(0, -1))));
    ASSERT_OK(rw_min(NULL, kept, cube, RW_AXES(0, -1)));
    EXPECT_VALUES(dropped, 8, 10, 12);
    EXPECT_VALUES(kept, 1, 3, 5);
}

Test(results, that_are_new_are_row_major_whatever_the_inputs)
{
    rw_tensor *made = new_result();
    ASSERT_OK(
        rw_positive(NULL, made, permuted(counting(RW_F32, RW_SHAPE(2, 3), 1), RW_AXES(1, 0))));
    cr_expect_arr_eq(made->data, ((float[]){1, 4, 2, 5, 3, 6}), 6 * sizeof(float));
    rw_tensor_free(made);
    cr_expect(made->dtype == RW_NO_DTYPE && !made->data && !made->owner);
}
