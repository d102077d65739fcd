/* Lines of a few elements that lie close together. They give the bits that the same lines give when
 * their elements lie far apart, which takes other kernels. */
#include "cpu/caches.h"
#include "support/tensors.h"

enum { LONGEST = 5 };

static const rw_dtype dtypes[] = {RW_F32, RW_F64, RW_I32, RW_U64};

static rw_tensor *noise(rw_dtype dtype, rw_shape shape)
{
    dice random = {test_seed() + (uint64_t)shape.rank};
    rw_tensor *made = blank(dtype, shape);
    for (int64_t i = 0, count = count_elements(made); i < count; i++)
        set_value(made, i, (double)roll(&random, 1000) / (is_float(dtype) ? 7 : 1));
    return made;
}

/* A copy of a tensor of rank 3, whose last axis is the outermost in memory. */
static const rw_tensor *spread(const rw_tensor *x)
{
    rw_tensor *copy = permuted(blank(x->dtype, RW_SHAPE(x->shape[2], x->shape[0], x->shape[1])),
                               RW_AXES(1, 2, 0));
    ASSERT_OK(rw_copy(NULL, copy, x));
    return copy;
}

static bool have_same_bits(const rw_tensor *a, const rw_tensor *b)
{
    return memcmp(a->data, b->data, (size_t)count_elements(a) * rw_dtype_size(a->dtype)) == 0;
}

/* `other` is the second input of an op that has one. */
static void compare(const char *name, const rw_tensor *x, const rw_tensor *other)
{
    const rw_op *op = rw_find_op(rw_ops, name);
    const rw_tensor *inputs[][2] = {{x, other}, {spread(x), other}};
    IN_EACH_SETTING() {
        rw_tensor results[2][2] = {{RW_NEW, RW_NEW}, {RW_NEW, RW_NEW}};
        for (int i = 0; i < 2; i++)
            ASSERT_OK(rw_call(NULL, op, (rw_tensor *[]){&results[i][0], &results[i][1]}, inputs[i],
                              NULL, RW_AXES(2)));
        for (int r = 0; r < op->result_count; r++) {
            cr_expect(have_same_bits(&results[0][r], &results[1][r]),
                      "%s of %s, %d lines of %d that are %d apart, on %s", name,
                      rw_dtype_name(x->dtype), (int)x->shape[1], (int)x->shape[2],
                      (int)x->strides[1], setting_name());
            rw_tensor_free(&results[0][r]);
            rw_tensor_free(&results[1][r]);
        }
    }
}

/* The last line ends at the guard page. */
Test(windows, lines_of_every_length_and_pitch_are_folded_rightly)
{
    const char *const ops[] = {"sum", "max", "min_with_index", "var", "all", "norm_l2"};
    for (int d = 0; d < LENGTH(dtypes); d++)
        for (int pitch = 1; pitch <= LONGEST; pitch++)
            for (int length = 1; length <= pitch; length++) {
                const rw_tensor *x = sliced(noise(dtypes[d], RW_SHAPE(1, 61 + length, pitch)), 2,
                                            pitch - length, pitch, 1);
                for (int op = 0; op < LENGTH(ops); op++)
                    compare(ops[op], x, NULL);
            }
}

Test(windows, lines_may_be_stepped_reversed_or_in_rows_of_their_own)
{
    const rw_tensor *x = noise(RW_F32, RW_SHAPE(7, 150, 4));
    compare("mean", sliced(x, 2, 1, 4, 2), NULL);
    compare("argmax", sliced(x, 2, 3, 0, -1), NULL);
    compare("argmax", sliced(x, 1, 149, 0, -1), NULL);
    for (int64_t lines = 16; lines <= 149; lines += 19)
        compare("aminmax", sliced(x, 1, 150 - lines, 150, 1), NULL);
}

Test(windows, a_second_input_may_be_stretched_along_any_axes)
{
    for (int d = 0; d < LENGTH(dtypes); d++)
        for (int kept = 0; kept < 8; kept++) {
            const rw_shape given = RW_SHAPE(kept & 1 ? 5 : 1, kept & 2 ? 77 : 1, kept & 4 ? 3 : 1);
            compare("vecdot", noise(dtypes[d], RW_SHAPE(5, 77, 3)), noise(dtypes[d], given));
        }
}

/* Only a result that starts on a vector's boundary streams. */
Test(windows, many_lines_are_folded_on_many_threads_wherever_the_result_lies)
{
    enum { LINES = 200003 };
    const rw_tensor *x = noise(RW_F32, RW_SHAPE(1, LINES, 3));
    rw_tensor *right = new_result();
    rw_cache_bytes.last = 1 << 10;
    ASSERT_OK(rw_context_set_threads(NULL, 5));
    ASSERT_OK(rw_sum(NULL, right, spread(x), RW_AXES(2)));
    for (int start = 0; start <= 2; start++) {
        const int step = 1 + start / 2;
        IN_EACH_SETTING() {
            const rw_tensor *room = blank(RW_F32, RW_SHAPE(1, 1 << 19));
            rw_tensor *out = sliced(room, 1, start, start + step * LINES, step);
            rw_tensor *dense = blank(RW_F32, RW_SHAPE(1, LINES));
            ASSERT_OK(rw_sum(NULL, out, x, RW_AXES(2)));
            ASSERT_OK(rw_copy(NULL, dense, out));
            cr_expect(have_same_bits(dense, right), "from %d on %s", start, setting_name());
            cr_expect(is_untouched(sliced(room, 1, start + step * LINES, 1 << 19, 1)));
        }
    }
}
