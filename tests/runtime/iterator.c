/* Seeking and refusals. cases/founding.c checks the offsets themselves. */
#include "support/tensors.h"

Test(iterator, seek_arrives_where_stepping_does)
{
    const rw_tensor *tensors[] = {sliced(blank(RW_F32, RW_SHAPE(2, 3, 4)), 2, 3, 0, -1),
                                  blank(RW_U8, RW_SHAPE(3, 1))};
    rw_iter stepping, seeking;
    ASSERT_OK(rw_iter_init(&stepping, 2, tensors));
    ASSERT_OK(rw_iter_init(&seeking, 2, tensors));
    for (int64_t position = 0; rw_iter_next(&stepping); position++) {
        ASSERT_OK(rw_iter_seek(&seeking, position));
        cr_assert(rw_iter_next(&seeking));
        cr_expect_arr_eq(seeking.offsets, stepping.offsets, 2 * sizeof(int64_t));
        cr_expect_arr_eq(seeking.index, stepping.index, 3 * sizeof(int64_t));
    }
    cr_expect_not(rw_iter_next(&stepping));
    ASSERT_OK(rw_iter_seek(&seeking, 18));
    cr_expect_not(rw_iter_next(&seeking));
    EXPECT_REFUSAL(rw_iter_seek(&seeking, 19), RW_ERR_ARGUMENT,
                   "rw_iter_seek: position is 19; it must be 0 to 18");
}

Test(iterator, walks_16_tensors_beyond_2_31_elements)
{
    rw_tensor big = rw_tensor_wrap(NULL, RW_U8, RW_SHAPE(1 << 20, 1 << 20));
    const rw_tensor *tensors[RW_MAX_ITER_TENSORS];
    for (int t = 0; t < RW_MAX_ITER_TENSORS; t++)
        tensors[t] = &big;
    rw_iter it;
    ASSERT_OK(rw_iter_init(&it, RW_MAX_ITER_TENSORS, tensors));
    ASSERT_OK(rw_iter_seek(&it, it.count - 1));
    cr_assert(rw_iter_next(&it));
    cr_expect_eq(it.offsets[15], (INT64_C(1) << 40) - 1);
}

Test(iterator, once_refused_takes_no_steps)
{
    const rw_tensor *tensors[] = {blank(RW_F32, RW_SHAPE(2, 3)), blank(RW_F32, RW_SHAPE(2)), NULL};
    rw_iter it;
    EXPECT_REFUSAL(
        rw_iter_init(&it, 2, tensors), RW_ERR_SHAPE,
        "rw_iter_init: cannot broadcast tensors[0] (2, 3) with tensors[1] (2): axis -1 has "
        "sizes 3 and 2");
    cr_expect_not(rw_iter_next(&it));
    EXPECT_REFUSAL(rw_iter_init(&it, 3, tensors), RW_ERR_ARGUMENT,
                   "rw_iter_init: tensors[2] is a null pointer");
    EXPECT_REFUSAL(rw_iter_init(&it, 17, tensors), RW_ERR_ARGUMENT,
                   "rw_iter_init: count is 17; it must be 1 to 16");
}
