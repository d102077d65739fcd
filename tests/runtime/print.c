#include "support/tensors.h"

static words printed(const rw_tensor *tensor)
{
    words made = {""};
    FILE *file = fmemopen(made.text, sizeof made.text, "w");
    ASSERT_OK(rw_tensor_print(file, tensor));
    fclose(file);
    return made;
}

#define EXPECT_PRINTED(tensor, wanted)      \
    do {                                    \
        words got = printed(tensor);        \
        cr_expect_str_eq(got.text, wanted); \
    } while (0)

Test(print, nests_rows_in_logical_order)
{
    EXPECT_PRINTED(permuted(counting(RW_I16, RW_SHAPE(3, 2), -1), RW_AXES(1, 0)),
                   "[[-1, 1, 3],\n [0, 2, 4]] i16 (2, 3)\n");
    EXPECT_PRINTED(filled(RW_F64, RW_SCALAR, 2.5), "2.5 f64 ()\n");
    EXPECT_PRINTED(blank(RW_F32, RW_SHAPE(2, 0)), "[] f32 (2, 0)\n");
}

Test(print, shows_each_kind_of_element)
{
    EXPECT_PRINTED(VECTOR(RW_BOOL, 0, 1), "[false, true] bool (2)\n");
    EXPECT_PRINTED(VECTOR(RW_U64, 1e30), "[18446744073709551615] u64 (1)\n");
    EXPECT_PRINTED(VECTOR(RW_F16, -1.5, 0x1p-24, INFINITY, NAN),
                   "[-1.5, 5.960464e-08, inf, nan] f16 (4)\n");
    EXPECT_PRINTED(VECTOR(RW_BF16, 3.140625), "[3.140625] bf16 (1)\n");
}

Test(print, leaves_out_the_middle_of_a_large_tensor)
{
    EXPECT_PRINTED(counting(RW_I32, RW_SHAPE(2000), 0),
                   "[0, 1, 2, ..., 1997, 1998, 1999] i32 (2000)\n");
}
