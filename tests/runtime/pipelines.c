/* Long lines that go through all of their passes at once. Each gives the bits that it gives alone,
 * which takes other kernels. */
#include "context.h"
#include "cpu/caches.h"
#include "cpu/movers.h"
#include "support/large.h"

#include <criterion/redirect.h>
#include <stdio.h>

static rw_tensor *noise(rw_dtype dtype, rw_shape shape, int seed)
{
    dice random = {test_seed() + (uint64_t)seed};
    rw_tensor *made = blank(dtype, shape);
    for (int64_t i = 0, count = count_elements(made); i < count; i++)
        set_value(made, i, (double)roll(&random, 1000) / 70 - 7);
    return made;
}

/* Where both are NaN, their payloads may differ. */
static bool are_alike(const rw_tensor *a, const rw_tensor *b)
{
    for (int64_t i = 0, count = count_elements(a); i < count; i++) {
        const double x = value_at(a, i), y = value_at(b, i);
        if (isnan(x) ? !isnan(y) : x != y)
            return false;
    }
    return true;
}

static const rw_tensor *line_of(const rw_tensor *tensor, int64_t line)
{
    return tensor->shape[0] > 1 ? sliced(tensor, 0, line, line + 1, 1) : tensor;
}

static void compare(const char *name, const rw_tensor *const *inputs)
{
    const rw_op *op = rw_find_op(rw_ops, name);
    IN_EACH_SETTING() {
        rw_tensor all[2] = {RW_NEW, RW_NEW};
        ASSERT_OK(rw_call(NULL, op, (rw_tensor *[]){all, all + 1}, inputs, NULL, RW_AXES(1)));
        for (int64_t line = 0; line < inputs[0]->shape[0]; line++) {
            const rw_tensor *own[3];
            for (int t = 0; t < op->input_count; t++)
                own[t] = line_of(inputs[t], line);
            rw_tensor one[2] = {RW_NEW, RW_NEW};
            ASSERT_OK(rw_call(NULL, op, (rw_tensor *[]){one, one + 1}, own, NULL, RW_AXES(1)));
            for (int r = 0; r < op->result_count; r++) {
                cr_expect(are_alike(line_of(all + r, line), one + r), "%s of %s, %d of %d, on %s",
                          name, rw_dtype_name(inputs[0]->dtype), (int)line,
                          (int)inputs[0]->shape[1], setting_name());
                rw_tensor_free(one + r);
            }
        }
        for (int r = 0; r < op->result_count; r++)
            rw_tensor_free(all + r);
    }
}

static const char *const ops[] = {"softmax",  "log_softmax", "logsumexp", "center",
                                  "var_mean", "layer_norm",  "rms_norm"};

static bool is_pipelined(const char *name, const rw_tensor *x)
{
    char plan[512] = "";
    rw_tensor result = RW_NEW;
    ASSERT_OK(rw_call(NULL, rw_find_op(rw_ops, name), (rw_tensor *[]){&result},
                      (const rw_tensor *[]){x, x, x}, NULL, RW_AXES(1)));
    rw_tensor_free(&result);
    cr_assert(fgets(plan, sizeof plan, cr_get_redirected_stderr()));
    return strstr(plan, "in a pipeline");
}

/* Or the other tests would compare a kernel with itself. */
Test(pipelines, several_long_lines_take_one_where_there_are_any, .init = cr_redirect_stderr)
{
    const char *const names[] = {"softmax", "logsumexp", "var", "layer_norm"};
    rw_context *ctx = rw_context_or_default(NULL);
    ctx->trace = true;
    for (int op = 0; op < LENGTH(names); op++) {
        cr_expect_eq(is_pipelined(names[op], digits(RW_SHAPE(5, 256))),
                     rw_movers_for(ctx->isa)->pipelines, "%s", names[op]);
        cr_expect_not(is_pipelined(names[op], digits(RW_SHAPE(1, 1024))), "%s", names[op]);
    }
}

Test(pipelines, lines_of_any_float_and_length_are_as_they_are_alone)
{
    const rw_dtype dtypes[] = {RW_F16, RW_BF16, RW_F32, RW_F64};
    const int64_t lengths[] = {256, 272, 513, 575, 1024, 1063};
    for (int i = 0; i < LENGTH(dtypes) * LENGTH(lengths); i++) {
        const rw_dtype dtype = dtypes[i % LENGTH(dtypes)];
        const int64_t length = lengths[i / LENGTH(dtypes)];
        const rw_tensor *inputs[] = {noise(dtype, RW_SHAPE(5, length), 0),
                                     noise(dtype, RW_SHAPE(1, length), 1),
                                     noise(dtype, RW_SHAPE(5, length), 2)};
        for (int op = 0; op < LENGTH(ops); op++)
            compare(ops[op], inputs);
    }
}

Test(pipelines, gradients_are_as_they_are_alone)
{
    const rw_shape shape = RW_SHAPE(9, 777);
    const rw_tensor *x = noise(RW_F32, shape, 0), *upstream = noise(RW_F32, shape, 1);
    compare("softmax_grad_x", (const rw_tensor *[]){x, upstream});
    compare("rms_norm_grad_x",
            (const rw_tensor *[]){x, noise(RW_F32, RW_SHAPE(1, 777), 2), upstream});
}

/* A huge exponent also dashes the hope of a sum of exponentials. */
Test(pipelines, an_unusual_line_leaves_its_neighbours_alone)
{
    const double unusual[] = {NAN, INFINITY, -INFINITY, 3e38};
    const rw_tensor *x = noise(RW_F32, RW_SHAPE(2 * LENGTH(unusual) + 1, 600), 0);
    const rw_tensor *weight = noise(RW_F32, RW_SHAPE(1, 600), 1);
    for (int i = 0; i < LENGTH(unusual); i++)
        set_value(x, (2 * i + 1) * 600 + 199 * i, unusual[i]);
    for (int op = 0; op < LENGTH(ops); op++)
        compare(ops[op], (const rw_tensor *[]){x, weight, weight});
}

Test(pipelines, lines_may_lie_apart_or_backwards)
{
    const rw_tensor *x = sliced(noise(RW_F32, RW_SHAPE(20, 900), 0), 1, 3, 800, 1);
    for (int op = 0; op < LENGTH(ops); op++) {
        const rw_tensor *views[] = {sliced(x, 0, 0, 20, 2), sliced(x, 0, 19, 9, -1)};
        compare(ops[op], (const rw_tensor *[]){views[0], views[1], views[0]});
        compare(ops[op], (const rw_tensor *[]){views[1], views[0], line_of(x, 0)});
    }
}

/* Where in a page a result lies decides how far the folds trail the map. */
Test(pipelines, a_result_may_lie_anywhere_and_stream_or_replace_its_input)
{
    enum { LINES = 150, ROOM = 1024 };
    for (int64_t length = 1024; length <= 1027; length += 3) {
        const rw_shape shape = RW_SHAPE(LINES, length);
        const rw_tensor *x = digits(shape);
        const size_t bytes = (size_t)(LINES * length) * sizeof(float);
        char *room = blank(RW_F32, RW_SHAPE(LINES * length + ROOM))->data;
        compare("softmax", &x);
        IN_EACH_SETTING() {
            rw_tensor right = call("softmax", x, NULL, 2), out = *x;
            for (int start = 0; start < ROOM; start += 37) {
                rw_cache_bytes.last = start % 2 ? 1 << 10 : 1 << 30;
                ASSERT_OK(rw_context_set_threads(NULL, 1 + start % 5));
                out.data = room + start * sizeof(float);
                memcpy(out.data, x->data, bytes);
                ASSERT_OK(rw_softmax(NULL, &out, start % 3 ? x : &out, RW_AXES(1)));
                cr_expect(!memcmp(out.data, right.data, bytes), "from %d on %s", start,
                          setting_name());
            }
            rw_tensor_free(&right);
        }
    }
}
