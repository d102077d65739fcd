/* Gradients beside finite differences, and their calls. The variant suite checks that kernels
 * compute a gradient's formula; this checks that the formula is the derivative. */
#include "reference.h"
#include "support/tensors.h"

#include <features_ops.h>

typedef struct probe {
    const rw_op *forward, *gradient;
    scene scene;
    rw_axes axes;
    rw_tensor *inputs[RW_MAX_TENSORS];
} probe;

static const rw_variant *variant_of_doubles(const rw_op *gradient)
{
    const rw_variant *last = &gradient->variants[gradient->variant_count - 1];
    return last->dtypes[gradient->input_count] == RW_F64 ? last : NULL;
}

/* The sum of the op's floating results, each element weighted by its cotangent. */
static long double weigh_results(const probe *p, long double *sizes)
{
    rw_tensor made[RW_MAX_TENSORS] = {0}, *results[RW_MAX_TENSORS];
    for (int r = 0; r < p->forward->result_count; r++)
        results[r] = &made[r];
    ASSERT_OK(rw_call(NULL, p->forward, results, (const rw_tensor *const *)p->inputs,
                      p->scene.params, p->axes));
    long double total = 0;
    for (int r = 0, t = p->forward->input_count; r < p->forward->result_count; r++) {
        for (int64_t i = 0; is_float(made[r].dtype) && i < count_elements(&made[r]); i++) {
            const double term = value_at(&made[r], i) * value_at(p->inputs[t], i);
            total += term;
            *sizes += fabs(term);
        }
        t += is_float(made[r].dtype);
        rw_tensor_free(&made[r]);
    }
    return total;
}

/* Compares one element of the gradient. False where the op is not finite, or has a kink. */
static bool compare_element(const probe *p, const rw_tensor *gradient, int64_t i, int scene)
{
    const double step = 1e-6;
    const rw_tensor *input = p->inputs[p->gradient->gradient.input];
    const double x = value_at(input, i), got = value_at(gradient, i);
    long double totals[3], sizes = 0;
    for (int k = 0; k < 3; k++) {
        set_value(input, i, x + (k - 1) * step);
        totals[k] = weigh_results(p, &sizes);
    }
    set_value(input, i, x);
    const double below = (double)(totals[1] - totals[0]) / step;
    const double above = (double)(totals[2] - totals[1]) / step;
    const double slack = 1e-4 * fabs(above) + (1 + (double)sizes) * 1e-15 / step;
    if (!(fabs(above - below) <= slack))
        return false;
    cr_expect(fabs(got - (below + above) / 2) <= slack,
              "%s, scene %d: element %" PRId64 " is %g, but the slope is %g", p->gradient->name,
              scene, i, got, above);
    return true;
}

/* Gives how many elements it compared. */
static int probe_scene(probe *p, const rw_variant *variant, int number)
{
    dice random = {test_seed() * 1021 + (uint64_t)number};
    p->scene = make_scene(&random, p->gradient, variant, number);
    p->axes = axes_of(p->scene.reduced_axes);
    for (int t = 0; t < p->gradient->input_count; t++) {
        const rw_tensor *drawn = &p->scene.inputs[t];
        p->inputs[t] = blank(variant->dtypes[t], rw_shape_of(drawn->rank, drawn->shape));
        for (int64_t i = 0; i < count_elements(drawn); i++)
            write_part(p->inputs[t], i,
                       is_float(variant->dtypes[t])
                           ? random_value(&random, variant->dtypes[t], NEAR_ONE)
                           : (estimate){.bits = (uint64_t)roll(&random, 2)});
    }
    rw_tensor *gradient = new_result();
    if (!count_elements(p->inputs[0]) || !count_elements(p->inputs[p->forward->input_count - 1]) ||
        rw_call(NULL, p->gradient, &gradient, (const rw_tensor *const *)p->inputs, p->scene.params,
                p->axes) != RW_OK)
        return 0;
    int compared = 0;
    for (int n = 0; n < 4 && count_elements(gradient); n++)
        compared += compare_element(p, gradient, roll(&random, count_elements(gradient)), number);
    return compared;
}

static void probe_library(const rw_op *const *ops)
{
    for (const rw_op *const *op = ops; *op; op++) {
        const rw_variant *variant = (*op)->gradient.of ? variant_of_doubles(*op) : NULL;
        if (!variant)
            continue;
        probe p = {rw_find_op(ops, (*op)->gradient.of), .gradient = *op};
        int compared = 0;
        for (int number = 0; number < count_scenes(variant); number++)
            compared += probe_scene(&p, variant, number);
        cr_expect_geq(compared, count_scenes(variant), "%s: only %d compared", (*op)->name,
                      compared);
    }
}

Test(gradients, the_standard_ones_match_finite_differences)
{
    probe_library(rw_ops);
}

Test(gradients, those_of_every_feature_match_finite_differences)
{
    probe_library(features_ops);
}

Test(gradients, a_cotangent_has_exactly_the_shape_of_its_result)
{
    const rw_tensor *x = filled(RW_F32, RW_SHAPE(3, 3), 1), *row = VECTOR(RW_F32, 1, 2, 3);
    rw_tensor *out = blank(RW_F32, RW_SHAPE(3, 3));
    EXPECT_REFUSAL(rw_tanh_grad_x(NULL, out, x, row), RW_ERR_SHAPE,
                   "tanh_grad_x: grad_out has shape (3), but the result has shape (3, 3)");
    EXPECT_REFUSAL(rw_sum_grad_x(NULL, out, x, filled(RW_F32, RW_SHAPE(1, 3), 1), RW_AXES(1)),
                   RW_ERR_SHAPE,
                   "sum_grad_x: grad_out has shape (1, 3), but the result has shape (3, 1)");
    EXPECT_REFUSAL(rw_multiply_grad_b(NULL, out, x, row, x), RW_ERR_SHAPE,
                   "multiply_grad_b: out has shape (3, 3), but the result has shape (3)");
    cr_expect(is_untouched(out));
    ASSERT_OK(rw_sum_grad_x(NULL, out, x, row, RW_TRAILING_AXES));
    EXPECT_VALUES(out, 1, 1, 1, 2, 2, 2, 3, 3, 3);
}

Test(gradients, an_input_that_is_stretched_to_nothing_gets_zeros)
{
    const rw_tensor *none = blank(RW_F32, RW_SHAPE(0, 2));
    rw_tensor *out = blank(RW_F32, RW_SHAPE(2));
    ASSERT_OK(rw_multiply_grad_b(NULL, out, none, VECTOR(RW_F32, 1, 2), none));
    EXPECT_VALUES(out, 0, 0);
}

Test(gradients, the_result_may_overlap_an_input)
{
    rw_tensor *a = counting(RW_F32, RW_SHAPE(2, 2), 1), *b = VECTOR(RW_F32, 10, 100);
    rw_tensor *g = filled(RW_F32, RW_SHAPE(2, 2), 2);
    ASSERT_OK(rw_divide_grad_b(NULL, b, a, b, g));
    EXPECT_NEAR(b, 1e-6, -0.08, -0.0012);
    ASSERT_OK(rw_multiply_grad_a(NULL, g, a, a, g));
    EXPECT_VALUES(g, 2, 4, 6, 8);
}

Test(gradients, halves_are_rounded_once)
{
    const rw_shape tall = RW_SHAPE(5000, 1);
    rw_tensor *out = new_result();
    ASSERT_OK(features_scaled_half_grad_x(NULL, out, VECTOR(RW_F16, 1), filled(RW_I8, tall, 1),
                                          filled(RW_F16, tall, 1)));
    EXPECT_VALUES(out, 5000);
}

/* The pairs would take 61 MiB. */
Test(gradients, stretched_pairs_need_little_memory)
{
    enum { POINTS = 4000, D = 5 };
    static char buffer[3 << 20];
    rw_context *ctx;
    ASSERT_OK(rw_context_create_in(&ctx, buffer, sizeof buffer));
    rw_tensor *out = blank(RW_F32, RW_SHAPE(POINTS, 1));
    ASSERT_OK(rw_gauss_conv_grad_b(ctx, out, filled(RW_F32, RW_SHAPE(POINTS, 1, D), 1),
                                   filled(RW_F32, RW_SHAPE(POINTS, D), 1),
                                   filled(RW_F32, RW_SHAPE(POINTS, 1), 1),
                                   filled(RW_F32, RW_SHAPE(POINTS, 1), 2), 1, RW_AXES(1)));
    for (int i = 0; i < POINTS; i++)
        cr_assert_eq(value_at(out, i), 2 * POINTS);
}
