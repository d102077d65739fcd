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

/* The powers of each base from 2 to 500 that the type holds, and the roots of the even ones. */
static void expect_exact_powers(rw_dtype dtype, int64_t largest)
{
    enum { BASES = 499, EXPONENTS = 53 };
    const rw_tensor *bases = counting(dtype, RW_SHAPE(BASES, 1), 2);
    const rw_tensor *exponents = counting(dtype, RW_SHAPE(EXPONENTS), 1);
    const rw_tensor *half = filled(dtype, RW_SHAPE(1), 0.5);
    rw_tensor *powers = blank(dtype, RW_SHAPE(BASES, EXPONENTS));
    rw_tensor *roots = blank(dtype, RW_SHAPE(BASES, EXPONENTS));
    IN_EACH_SETTING() {
        ASSERT_OK(rw_pow(NULL, powers, bases, exponents));
        ASSERT_OK(rw_pow(NULL, roots, powers, half));
        for (int base = 2, row = 0; base < 2 + BASES; base++, row += EXPONENTS) {
            int64_t wanted = base;
            for (int n = 1; wanted < largest; n++, wanted *= base) {
                cr_assert_eq(value_at(powers, row + n - 1), (double)wanted, "%d^%d on %s", base, n,
                             setting_name());
                if (n % 2 == 0)
                    cr_assert_eq(value_at(roots, row + n - 1), sqrt((double)wanted),
                                 "root of %d^%d on %s", base, n, setting_name());
            }
        }
    }
}

Test(whole_answers, of_pow_are_exact)
{
    expect_exact_powers(RW_F32, 1 << 24);
    expect_exact_powers(RW_F64, INT64_C(1) << 53);
}
