/* Which skeleton each kind of shape gets, and the sizes at which that changes. */
#include "context.h"
#include "gpu.h"

#include <criterion/redirect.h>

static void start_tracing(void)
{
    stop_rerouting();
    cr_redirect_stderr();
}

TestSuite(geometry, .init = start_tracing);

static rw_tensor *on_gpu(rw_dtype dtype, rw_shape shape)
{
    rw_tensor *made = new_result();
    ASSERT_OK(rw_tensor_alloc(made, dtype, shape, RW_CUDA(0)));
    ASSERT_OK(rw_copy(NULL, made, stretched(ON_GPU(VECTOR(dtype, 1)), shape)));
    return made;
}

#define F32(...) on_gpu(RW_F32, RW_SHAPE(__VA_ARGS__))

static void expect_trace(const char *name, const rw_tensor *a, const rw_tensor *b, rw_axes axes,
                         const char *wanted)
{
    char line[400] = "";
    rw_context_or_default(NULL)->trace = true;
    ASSERT_OK(rw_call(NULL, rw_find_op(rw_ops, name), (rw_tensor *[]){new_result()},
                      (const rw_tensor *[]){a, b}, NULL, axes));
    rw_context_or_default(NULL)->trace = false;
    cr_assert_not_null(fgets(line, sizeof line, cr_get_redirected_stderr()));
    cr_expect_not_null(strstr(line, wanted), "%s does not say \"%s\"", line, wanted);
}

static void expect_map(const rw_tensor *a, const rw_tensor *b, const char *wanted)
{
    expect_trace("add", a, b, RW_ALL_AXES, wanted);
}

Test(geometry, maps_have_adjacent_lanes_whenever_the_inner_axis_allows)
{
    expect_map(F32(1001), F32(1001), "plan (1001), CUDA device 0, map, 4 lanes 1 apart\n");
    expect_map(F32(90, 64), F32(64), "map, 4 lanes 1 apart\n");
    expect_map(F32(90, 1), F32(1, 64), "map, 4 lanes 1 apart\n");
    expect_map(on_gpu(RW_F16, RW_SHAPE(9, 64)), on_gpu(RW_F16, RW_SHAPE(64)),
               "map, 8 lanes 1 apart\n");
    expect_map(F32(1000, 3), F32(3), "map, 4 lanes 32 apart\n");
    expect_map(F32(2, 512, 7, 7), F32(512, 1, 1), "map, 4 lanes 32 apart\n");
}

Test(geometry, a_transposed_input_is_tiled)
{
    expect_map(F32(3, 40, 50), permuted(F32(3, 50, 40), RW_AXES(0, 2, 1)), "tiled map, 4 lanes");
}

Test(geometry, lanes_follow_the_innermost_long_axis)
{
    expect_trace("sum", F32(50, 512), NULL, RW_AXES(1), "rows, 4 lanes 1 apart, teams of 32\n");
    expect_trace("sum", F32(20, 512), NULL, RW_AXES(0), "columns, 4 lanes 1 apart");
    expect_trace("sum", F32(5000, 3), NULL, RW_AXES(1), "columns, 4 lanes 32 apart, teams of 1\n");
    expect_trace("sum", F32(5000, 3), NULL, RW_AXES(0), "rows, 4 lanes 32 apart, teams of 64");
}

Test(geometry, a_line_is_resident_if_it_fits_and_split_if_lines_are_few)
{
    expect_trace("softmax", F32(30, 1024), NULL, RW_AXES(1), ", resident\n");
    expect_trace("softmax", F32(2, 21, 4096), NULL, RW_AXES(1), ", resident\n");
    expect_trace("softmax", F32(2, 1 << 17), NULL, RW_AXES(1), " splits\n");
}

Test(geometry, lanes_share_their_loads_if_they_meet_the_same_elements)
{
    expect_trace("nearest", F32(500, 1, 3), F32(90, 3), RW_AXES(1), "pairs, 4 lanes 1 apart");
    expect_trace("nearest", F32(500, 1, 3), F32(500, 90, 3), RW_AXES(1), "rows, 4 lanes");
}

Test(geometry, a_scan_is_split_if_lines_are_few)
{
    expect_trace("cumulative_sum", F32(1 << 20), NULL, RW_AXES(0), " splits\n");
}

Test(geometry, the_cramped_setting_takes_the_paths_of_huge_calls)
{
    cr_assert(choose_setting(1));
    expect_trace("softmax", F32(30, 1024), NULL, RW_AXES(1), " splits, 64-bit\n");
}

/* ---- Answers on either side of each change. The values are small integers, so they are exact. */

static void check_centering(int64_t lines, int64_t length, int axis)
{
    rw_tensor *x = blank(RW_F32, axis ? RW_SHAPE(lines, length) : RW_SHAPE(length, lines));
    rw_tensor *out = blank(RW_F32, rw_shape_of(2, x->shape));
    /* Each line is a ramp about its own number, so that its mean is that number. */
    float *values = x->data;
    const int64_t along = axis ? 1 : lines, across = axis ? length : 1;
    for (int64_t i = 0; i < lines * length; i++) {
        const int64_t line = i / length, at = i % length, mirrored = length - 1 - at;
        values[line * across + at * along] = (float)(line % 50 + at % 61 - mirrored % 61);
    }
    ASSERT_OK(rw_center(NULL, out, x, RW_AXES(axis)));
    for (int64_t i = 0; i < lines * length; i++)
        if (((float *)out->data)[i] != values[i] - (float)(i / across % lines % 50))
            cr_assert_fail("element %" PRId64 " of %" PRId64 " lines of %" PRId64
                           " along axis %d, on %s",
                           i, lines, length, axis, setting_name());
}

Test(lines, of_every_length_are_right_in_rows_and_in_columns)
{
    IN_EACH_SETTING() {
        for (int64_t length = 1; length < 40000; length += 1 + length / 6) {
            for (int axis = 0; axis < 2; axis++) {
                check_centering(3, length, axis);
                check_centering(length < 2000 ? 268 : 20, length + length % 2 * 3, axis);
            }
        }
    }
}
