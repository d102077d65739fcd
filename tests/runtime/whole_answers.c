/* People count digits and test for cubes with these. On a GPU they are CUDA's, which promises less.
 */
#include "support/tensors.h"

Test(whole_answers, of_log10_and_cbrt_are_exact)
{
    for (rw_dtype dtype = RW_F32; dtype <= RW_F64; dtype++) {
        rw_tensor *n = counting(dtype, RW_SHAPE(250), 0), *cubes = blank(dtype, RW_SHAPE(250));
        rw_tensor *powers = blank(dtype, RW_SHAPE(61)), *out = blank(dtype, RW_SHAPE(61));
        for (int i = 0; i < 61; i++)
            set_value(powers, i, pow(10, i - 30));
        IN_EACH_SETTING() {
            ASSERT_OK(rw_log10(NULL, out, powers));
            for (int i = 0; i < 61; i++)
                cr_expect_eq(value_at(out, i), i - 30, "log10 1e%d on %s", i - 30, setting_name());
            ASSERT_OK(rw_multiply(NULL, cubes, n, n));
            ASSERT_OK(rw_multiply(NULL, cubes, cubes, n));
            ASSERT_OK(rw_cbrt(NULL, cubes, cubes));
            for (int i = 0; i < 250; i++)
                cr_expect_eq(value_at(cubes, i), i, "cbrt %d^3 on %s", i, setting_name());
        }
    }
}
