#include "sharded.h"

#include "reference.h"
#include "scenes.h"

#include <inttypes.h>
#include <math.h>
#include <rw_ops.h>
#include <stdlib.h>
#include <string.h>

/* ---- Agreement with one process ---- */

typedef struct trial {
    const rw_processes *processes;
    const rw_op *op;
    scene scene;
    int rank, axis;     /* of the domain */
    int64_t size;       /* of the whole axis */
    int64_t start, end; /* of this process's shard */
    rw_tensor whole[RW_MAX_TENSORS], own[RW_MAX_TENSORS];
    int compared;
} trial;

static void fill_inputs(trial *t, dice *random)
{
    t->rank = 0;
    for (int i = 0; i < t->op->input_count; i++) {
        const rw_tensor *drawn = &t->scene.inputs[i];
        const int rank = drawn->rank - t->op->inputs[i].cores.rank;
        t->rank = rank > t->rank ? rank : t->rank;
        rw_tensor_alloc(&t->whole[i], drawn->dtype, rw_shape_of(drawn->rank, drawn->shape), RW_CPU);
        fill_randomly(random, &t->whole[i], NEAR_ONE);
    }
}

/* A tensor's own number for the sharded axis, or -1 if it does not run along that. */
static int axis_in(const trial *t, int i)
{
    const rw_op *op = t->op;
    const bool reduced =
        i < op->input_count ? op->inputs[i].kept : op->results[i - op->input_count].reduced;
    const int axis = t->axis - (t->rank - (t->whole[i].rank - cores_of(op, i)->rank));
    return reduced || axis < 0 || t->whole[i].shape[axis] == 1 ? -1 : axis;
}

/* False if the scene has no reduced axis that is worth cutting. */
static bool choose_shard(trial *t, dice *random)
{
    if (!t->scene.reduced_axes)
        return false;
    do
        t->axis = (int)roll(random, t->rank);
    while (!(t->scene.reduced_axes >> t->axis & 1));
    t->size = 1;
    for (int i = 0; i < t->op->input_count; i++)
        t->size = axis_in(t, i) < 0 ? t->size : t->whole[i].shape[axis_in(t, i)];
    for (int64_t p = 0, start = 0; p < t->processes->count; p++) {
        const int64_t left = t->size - start, kind = roll(random, 5);
        const int64_t size = kind < 2 && kind <= left ? kind : roll(random, left + 1);
        if (p == t->processes->number)
            t->start = start, t->end = p + 1 == t->processes->count ? t->size : start + size;
        start += size;
    }
    return t->size != 1 && (!t->op->gradient.of || t->op->inputs[t->op->gradient.input].kept ||
                            axis_in(t, t->op->gradient.input) >= 0);
}

static rw_tensor shard_of(const trial *t, int i)
{
    rw_tensor view = t->whole[i];
    view.owner = NULL;
    if (axis_in(t, i) >= 0)
        rw_view_slice(&view, &view, axis_in(t, i), t->start, t->end, 1);
    return view;
}

static rw_status call_on(const trial *t, rw_context *ctx, rw_tensor *tensors)
{
    rw_tensor *each[RW_MAX_TENSORS];
    for (int i = 0; i < RW_MAX_TENSORS; i++)
        each[i] = &tensors[i];
    return rw_call(ctx, t->op, each + t->op->input_count, (const rw_tensor *const *)each,
                   t->scene.params, axes_of(t->scene.reduced_axes));
}

static void keep_differing(void *job, void *into, const void *later)
{
    (void)job;
    if (memcmp(into, later, 2 * sizeof(uint64_t)) != 0)
        memset(into, 0xFF, sizeof(uint64_t));
}

static bool is_the_same_everywhere(const trial *t, const rw_tensor *result)
{
    uint64_t digest[2] = {0, 0}, spare[2];
    for (size_t k = 0; k < (size_t)count_elements(result) * rw_dtype_size(result->dtype); k++)
        digest[1] = digest[1] * 1000003 + ((const unsigned char *)result->data)[k];
    t->processes->combine(t->processes->user, digest, spare, sizeof digest, keep_differing, NULL);
    return digest[0] == 0;
}

static void compare_result(trial *t, int i, words *fault)
{
    const rw_tensor wanted = shard_of(t, i), *got = &t->own[i];
    if (axis_in(t, i) < 0 && !is_the_same_everywhere(t, got))
        add_words(fault, "the processes have different bits; ");
    if (count_parts(got) != count_parts(&wanted)) {
        add_words(fault, "the result has the wrong size; ");
        return;
    }
    double largest = 1;
    for (int64_t k = 0; k < count_parts(&t->whole[i]); k++)
        largest = fmax(largest, fabs(read_part(&t->whole[i], k).real));
    const double slack =
        is_float(part_dtype(got->dtype))
            ? (rw_dtype_size(got->dtype) > 2 ? 2000 : 2) * spacing(largest, part_dtype(got->dtype))
            : 0;
    for (int64_t k = 0; k < count_parts(got) && !fault->text[0]; k++, t->compared++) {
        const estimate a = read_part(got, k), b = read_part(&wanted, k);
        if (!identical(a, b) && !(a.bits == b.bits && fabs(a.real - b.real) <= slack))
            add_words(fault, "element %" PRId64 " is %s, not %s; ", k,
                      value_words(a, got->dtype).text, value_words(b, got->dtype).text);
    }
}

static words play_scene(trial *t, rw_context *ctx, const rw_variant *variant, int number)
{
    const rw_op *op = t->op;
    words fault = {""};
    dice random = {(test_seed() * 4099 + (uint64_t)(variant - op->variants)) * 1021 +
                   (uint64_t)number};
    t->scene = make_scene(&random, op, variant, number);
    fill_inputs(t, &random);
    if (choose_shard(t, &random)) {
        for (int i = 0; i < op->input_count; i++)
            t->own[i] = shard_of(t, i);
        rw_context_set_shards(ctx, NULL, 0);
        const rw_status wanted = call_on(t, ctx, t->whole);
        rw_context_set_shards(ctx, t->processes, t->axis - (number % 2 ? t->rank : 0));
        rw_context_set_threads(ctx, 1 + t->processes->number);
        const rw_status got = call_on(t, ctx, t->own);
        const bool along = got == RW_ERR_AXIS && strstr(rw_last_error(), "which is sharded");
        t->compared += along;
        if (got != wanted && !along)
            add_words(&fault, "it gives %s, \"%s\"; ", rw_status_name(got), rw_last_error());
        for (int r = 0; !got && !wanted && r < op->result_count; r++)
            compare_result(t, op->input_count + r, &fault);
    }
    for (int i = 0; i < RW_MAX_TENSORS; i++) {
        rw_tensor_free(&t->whole[i]);
        rw_tensor_free(&t->own[i]);
    }
    if (fault.text[0])
        add_words(&fault, "%s, variant %d, scene %d, axis %d from %" PRId64 " to %" PRId64,
                  op->name, (int)(variant - op->variants), number, t->axis, t->start, t->end);
    return fault;
}

/* A process that finds a fault goes on, since the others wait for it. */
words compare_with_one_process(const rw_processes *processes, const rw_op *const *ops)
{
    words first = {""};
    rw_context *ctx;
    rw_context_create(&ctx);
    trial *t = calloc(1, sizeof *t);
    for (t->processes = processes; (t->op = *ops); ops++) {
        /* The first variant has the narrowest states, and the last the widest. */
        const int last = t->op->variant_count - 1;
        for (int v = 0; t->op->has_axes && v <= last; v += last ? last : 1) {
            for (int number = 0; number < count_scenes(&t->op->variants[v]); number++) {
                const words fault = play_scene(t, ctx, &t->op->variants[v], number);
                first = first.text[0] ? first : fault;
            }
        }
    }
    if (t->compared < 1000)
        add_words(&first, "only %d values were compared", t->compared);
    free(t);
    rw_context_destroy(ctx);
    return first;
}

/* ---- Refusals ---- */

static void expect_refusal(words *fault, rw_status got, rw_status wanted, const char *message)
{
    if (got != wanted || !strstr(rw_last_error(), message))
        add_words(fault, "%s, \"%s\", in place of \"%s\"; ", rw_status_name(got), rw_last_error(),
                  message);
}

static void *allocate_unless(void *refuses, size_t bytes)
{
    return --*(int *)refuses == 0 ? NULL : malloc(bytes);
}

static void release(void *user, void *block)
{
    (void)user;
    free(block);
}

/* The last process fails each of its allocations in turn. */
static void starve(words *fault, rw_context *ctx, bool last, const rw_tensor *points)
{
    for (int op = 0; op < 2; op++) {
        int failures = 0;
        for (rw_status status = RW_ERR_MEMORY; status == RW_ERR_MEMORY; failures++) {
            int left = last ? 1 + failures : -1;
            rw_context_set_allocator(ctx, &(rw_allocator){allocate_unless, release, &left});
            rw_tensor out = RW_NEW, centre = rw_tensor_wrap(points->data, RW_F32, RW_SHAPE(5));
            status = op ? rw_gauss_conv(ctx, &out, &centre, points, points, 1, RW_AXES(0))
                        : rw_softmax(ctx, &out, points, RW_AXES(0));
            if (status != RW_OK)
                expect_refusal(fault, status, RW_ERR_MEMORY, "cannot allocate");
            rw_tensor_free(&out);
            rw_context_set_allocator(ctx, NULL);
        }
        if (failures < 4)
            add_words(fault, "only %d allocations failed; ", failures - 1);
    }
}

words check_refusals(const rw_processes *processes)
{
    words fault = {""};
    rw_context *ctx;
    rw_context_create(&ctx);
    rw_context_set_shards(ctx, processes, 0);
    const bool last = processes->number + 1 == processes->count;
    float values[4][5] = {{0}}, sums[5] = {7};
    const rw_tensor x = rw_tensor_wrap(values, RW_F32, RW_SHAPE(4, 5));
    const rw_tensor none = rw_tensor_wrap(NULL, RW_F32, RW_SHAPE(0, 5));
    const rw_tensor other = rw_tensor_wrap(values, last ? RW_I32 : RW_F32, RW_SHAPE(4, 5));
    const rw_tensor narrow = rw_tensor_wrap(values, RW_F32, RW_SHAPE(4, last ? 4 : 5));
    rw_tensor out = RW_NEW, at = RW_NEW, given = rw_tensor_wrap(sums, RW_F32, RW_SHAPE(5));

    expect_refusal(&fault, rw_sum(ctx, &given, &narrow, RW_AXES(0)), RW_ERR_SHAPE,
                   last ? "sum: out has shape (5)" : "refused the call: sum: out has shape (5)");
    expect_refusal(&fault, rw_sum(ctx, &given, &x, RW_AXES(last ? 2 : 0)), RW_ERR_AXIS, "axis 2");
    expect_refusal(&fault, rw_sum(ctx, &given, last ? NULL : &x, RW_AXES(0)), RW_ERR_ARGUMENT,
                   "x is a null pointer");
    expect_refusal(&fault, (last ? rw_max : rw_sum)(ctx, &given, &x, RW_AXES(0)), RW_ERR_ARGUMENT,
                   "different ops");
    expect_refusal(&fault, rw_sum(ctx, &out, &x, RW_AXES(last)), RW_ERR_AXIS, "different axes");
    expect_refusal(&fault, rw_sum(ctx, &out, &other, RW_AXES(0)), RW_ERR_DTYPE, "different dtypes");
    expect_refusal(&fault, rw_sum(ctx, &out, &narrow, RW_AXES(0)), RW_ERR_SHAPE,
                   "different shapes off the sharded axis");
    expect_refusal(&fault, rw_var(ctx, &out, &x, last, RW_AXES(0)), RW_ERR_ARGUMENT,
                   "different params");
    expect_refusal(&fault, rw_max(ctx, &given, &none, RW_AXES(0)), RW_ERR_SHAPE,
                   "every shard is empty");
    expect_refusal(&fault, rw_cumulative_sum(ctx, &out, &x, RW_AXES(0)), RW_ERR_AXIS,
                   "cannot scan along axis 0, which is sharded");
    expect_refusal(&fault, rw_topk(ctx, &out, &at, &x, 9, RW_AXES(0)), RW_ERR_AXIS,
                   "cannot select along axis 0, which is sharded");
    expect_refusal(&fault, rw_median(ctx, &out, &x, RW_ALL_AXES), RW_ERR_AXIS, "cannot select");
    expect_refusal(&fault, rw_rms_norm_grad_weight(ctx, &out, &x, &given, &x, 0, RW_AXES(0)),
                   RW_ERR_SHAPE, "weight is stretched along axis 0, which is sharded");
    if (sums[0] != 7 || out.data)
        add_words(&fault, "a refused call wrote; ");
    starve(&fault, ctx, last, &x);
    if (rw_cumulative_sum(ctx, &out, &narrow, RW_AXES(1)) != RW_OK)
        add_words(&fault, "along another axis: %s; ", rw_last_error());
    rw_tensor_free(&out);
    rw_context_destroy(ctx);
    return fault;
}

/* ---- Traffic ---- */

typedef struct meter {
    const rw_processes *real;
    size_t bytes;
} meter;

static bool count_bytes(void *user, void *data, void *spare, size_t bytes, rw_merge *merge,
                        void *job)
{
    meter *own = user;
    own->bytes += bytes;
    return own->real->combine(own->real->user, data, spare, bytes, merge, job);
}

/* Of a program, and of a recipe that goes through its shard in many blocks. */
static size_t measure(const rw_processes *processes, int64_t rows, int64_t results, words *fault)
{
    meter used = {processes, 0};
    rw_context *ctx;
    rw_context_create(&ctx);
    rw_context_set_shards(
        ctx, &(rw_processes){processes->number, processes->count, count_bytes, &used}, 0);
    const float one = 1;
    rw_tensor table = rw_tensor_wrap(&one, RW_F32, RW_SCALAR), x = table, y = table;
    rw_tensor means = RW_NEW, sums = RW_NEW;
    rw_view_broadcast(&table, &table, RW_SHAPE(rows, results));
    rw_view_broadcast(&x, &x, RW_SHAPE(results, 5));
    rw_view_broadcast(&y, &y, RW_SHAPE(rows, 1, 5));
    if (rw_mean(ctx, &means, &table, RW_AXES(0)) ||
        rw_gauss_conv(ctx, &sums, &x, &y, &y, 1, RW_AXES(0)))
        add_words(fault, "%s; ", rw_last_error());
    for (int64_t i = 0; i < results && !fault->text[0]; i++)
        if (read_part(&means, i).real != 1 ||
            read_part(&sums, 5 * i).real != (double)(rows * processes->count))
            add_words(fault, "result %" PRId64 " is wrong; ", i);
    rw_tensor_free(&means);
    rw_tensor_free(&sums);
    rw_context_destroy(ctx);
    return used.bytes;
}

words check_traffic(const rw_processes *processes)
{
    words fault = {""};
    const size_t few = measure(processes, 10, 64, &fault);
    const size_t tall = measure(processes, 100000, 64, &fault);
    const size_t wide = measure(processes, 10, 20000, &fault);
    const size_t states = sizeof(float) * 6 * 20000;
    if (tall != few || wide < states || wide > 2 * states)
        add_words(&fault, "%zu bytes, %zu for more rows, and %zu for more results", few, tall,
                  wide);
    return fault;
}
