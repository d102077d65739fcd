/* Which dtype a call computes in. */
#include "support/tensors.h"

#include <features_ops.h>

static const char *outcome(rw_status status, const rw_tensor *result)
{
    return status == RW_ERR_DTYPE ? "-"
           : status == RW_OK      ? rw_dtype_name(result->dtype)
                                  : rw_last_error();
}

Test(promotion, of_every_pair_is_that_of_numpy_but_for_signed_with_u64)
{
    /* clang-format off */
    static const char *const wanted[] = {
        "bool i8 u8 i16 u16 i32 u32 i64 u64 f16 bf16 f32 f64",
        "i8 i8 i16 i16 i32 i32 i64 i64 - f16 bf16 f32 f64",
        "u8 i16 u8 i16 u16 i32 u32 i64 u64 f16 bf16 f32 f64",
        "i16 i16 i16 i16 i32 i32 i64 i64 - f32 f32 f32 f64",
        "u16 i32 u16 i32 u16 i32 u32 i64 u64 f32 f32 f32 f64",
        "i32 i32 i32 i32 i32 i32 i64 i64 - f64 f64 f64 f64",
        "u32 i64 u32 i64 u32 i64 u32 i64 u64 f64 f64 f64 f64",
        "i64 i64 i64 i64 i64 i64 i64 i64 - f64 f64 f64 f64",
        "u64 - u64 - u64 - u64 - u64 f64 f64 f64 f64",
        "f16 f16 f16 f32 f32 f64 f64 f64 f64 f16 f32 f32 f64",
        "bf16 bf16 bf16 f32 f32 f64 f64 f64 f64 f32 bf16 f32 f64",
        "f32 f32 f32 f32 f32 f64 f64 f64 f64 f32 f32 f32 f64",
        "f64 f64 f64 f64 f64 f64 f64 f64 f64 f64 f64 f64 f64"};
    /* clang-format on */
    for (rw_dtype a = RW_BOOL; a <= RW_F64; a++) {
        words row = {""};
        for (rw_dtype b = RW_BOOL; b <= RW_F64; b++) {
            rw_tensor *product = new_result();
            rw_status status = rw_multiply(NULL, product, VECTOR(a, 1, 0), VECTOR(b, 1, 1));
            add_words(&row, "%s%s", row.text[0] ? " " : "", outcome(status, product));
            if (status == RW_OK)
                EXPECT_VALUES(product, 1, 0);
        }
        cr_expect_str_eq(row.text, wanted[a - RW_BOOL]);
    }
}

Test(promotion, of_integers_alone_is_never_to_a_half)
{
    words row = {""};
    for (rw_dtype dtype = RW_BOOL; dtype <= RW_F64; dtype++) {
        rw_tensor *root = new_result();
        add_words(&row, " %s", outcome(rw_sqrt(NULL, root, VECTOR(dtype, 1)), root));
    }
    cr_expect_str_eq(row.text, " f32 f32 f32 f32 f32 f64 f64 f64 f64 f16 bf16 f32 f64");
}

Test(promotion, of_signed_with_u64_is_refused_with_the_reason)
{
    EXPECT_REFUSAL(
        rw_subtract(NULL, new_result(), VECTOR(RW_I8, 1), VECTOR(RW_U64, 1)), RW_ERR_DTYPE,
        "subtract: a is i8, b is u64; the op takes a as i8, u8, i16, u16, i32, u32, i64, "
        "u64, f16, bf16, f32, f64, c64 or c128, and no dtype holds both a signed integer and u64");
}

/* One past a power of two, an axis may end in a tile that is one element thick. */
Test(promotion, converts_the_thinnest_tiles)
{
    for (int64_t rows = 65; rows <= 1025; rows = 2 * rows - 1) {
        for (int64_t columns = 2; columns <= 30; columns += 7) {
            const rw_tensor *x = counting(RW_I16, RW_SHAPE(rows, columns), 0);
            const double excess = log((1 - exp(-(double)columns)) / (1 - exp(-1)));
            IN_EACH_SETTING() {
                rw_tensor *out = new_result();
                ASSERT_OK(rw_logsumexp(NULL, out, x, RW_AXES(1)));
                for (int64_t row = 0; row < rows; row++) {
                    const double largest = (double)((row + 1) * columns - 1);
                    cr_assert(fabs(value_at(out, row) - (largest + excess)) <= 0.01);
                }
            }
        }
    }
}

Test(promotion, a_concrete_float_input_takes_any_number)
{
    rw_tensor *out = new_result();
    ASSERT_OK(rw_normalize(NULL, out, VECTOR(RW_U8, 10, 20), VECTOR(RW_F64, 4), VECTOR(RW_I64, 2)));
    cr_expect_eq(out->dtype, RW_F32);
    EXPECT_VALUES(out, 3, 8);
}

Test(promotion, another_concrete_input_takes_only_safe_casts)
{
    rw_tensor *one = VECTOR(RW_F32, 1);
    EXPECT_REFUSAL(rw_where(NULL, new_result(), VECTOR(RW_U8, 1), one, one), RW_ERR_DTYPE,
                   "where: condition is u8, a is f32, b is f32; the op takes condition as bool");
}

Test(promotion, a_variable_that_no_input_fixes_follows_the_result)
{
    rw_tensor *codes = VECTOR(RW_I8, -4, 6), *first = new_result(),
              *given = blank(RW_F64, RW_SHAPE(2));
    ASSERT_OK(features_dequantize(NULL, first, codes, 0.5));
    ASSERT_OK(features_dequantize(NULL, given, codes, 0.1));
    cr_expect_eq(first->dtype, RW_F32);
    EXPECT_VALUES(first, -2, 3);
    EXPECT_VALUES(given, -4 * 0.1, 6 * 0.1);
    EXPECT_REFUSAL(features_dequantize(NULL, blank(RW_I8, RW_SHAPE(2)), codes, 1), RW_ERR_DTYPE,
                   "dequantize: out is i8, but the result for these inputs is f16, f32 or f64");
}
