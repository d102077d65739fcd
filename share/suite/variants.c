/* Every variant against the reference: each scene, program and setting, twice. */
#include "guarded.h"
#include "reference.h"
#include "scenes.h"
#include "target.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <string.h>

typedef struct trial {
    const check_op *checked;
    const rw_op *op;
    int tensor_count;
    watch *watch;
    int64_t compared; /* values that the reference was sure of */

    int variant, number;
    dice random;
    scene scene;
    reference_call reference;
    guarded tensors[RW_MAX_TENSORS];
    estimate *first_time[RW_MAX_TENSORS]; /* each result, as the first call gave it */
} trial;

static void add_list(words *made, int count, const int64_t *numbers)
{
    for (int i = 0; i < count; i++)
        add_words(made, "%s%" PRId64, i ? ", " : "", numbers[i]);
}

static words describe(const trial *t)
{
    words made = {""};
    add_words(&made, "%s, RANKWISE_TEST_SEED=%" PRIu64 ", scene %d, %s, reduced axes 0x%x",
              t->op->name, test_seed(), t->number, setting_name(), t->scene.reduced_axes);
    for (int i = 0; i < t->tensor_count; i++) {
        const rw_tensor *tensor = &t->tensors[i].tensor;
        add_words(&made, "; %s (", rw_dtype_name(tensor->dtype));
        add_list(&made, tensor->rank, tensor->shape);
        add_words(&made, ") strides (");
        add_list(&made, tensor->rank, tensor->strides);
        add_words(&made, ")");
    }
    return made;
}

/* ---- Setting a scene ---- */

static void make_input(trial *t, int i)
{
    t->tensors[i] = guard(t->scene.inputs[i], roll(&t->random, 4) == 0);
    const rw_tensor *tensor = &t->tensors[i].tensor;
    const rw_dtype dtype = t->reference.dtypes[i];
    fill_randomly(&t->random, tensor, t->scene.mood);
    make_read_only(&t->tensors[i]);
    dense *copy = &t->reference.tensors[i];
    *copy = new_dense(rw_shape_of(tensor->rank, tensor->shape), dtype);
    for (int64_t position = count_elements(tensor) * parts_in(dtype); position-- > 0;)
        copy->values[position] = read_part_as(tensor, position, dtype);
}

static void make_result(trial *t, int i)
{
    const rw_shape *kept = &t->reference.tensors[i].shape;
    bool drops_axes = t->op->results[i - t->op->input_count].reduced && !t->op->gradient.of &&
                      roll(&t->random, 2);
    rw_shape shape = {0};
    for (int axis = 0; axis < kept->rank; axis++)
        if (!drops_axes || !(t->scene.reduced_axes >> axis & 1))
            shape.sizes[shape.rank++] = kept->sizes[axis];
    t->tensors[i] =
        guard(lay_out(&t->random, t->reference.dtypes[i], shape, t->scene.result_layout),
              roll(&t->random, 4) == 0);
    t->first_time[i] = allocate(count_parts(&t->tensors[i].tensor), sizeof(estimate));
}

static void set_scene(trial *t)
{
    const rw_variant *variant = &t->op->variants[t->variant];
    t->random = (dice){test_seed()};
    for (const char *c = t->op->name; *c; c++)
        t->random.state = t->random.state * 131 + (uint64_t)*c;
    t->random.state = (t->random.state * 4099 + (uint64_t)t->variant) * 1021 + (uint64_t)t->number;
    t->scene = make_scene(&t->random, t->op, variant, t->number);
    t->reference = (reference_call){t->op, &t->checked->formulas[t->variant], variant->dtypes,
                                    t->scene.params, .reduced_axes = t->scene.reduced_axes};
    for (int i = 0; i < t->op->input_count; i++)
        make_input(t, i);
    run_reference(&t->reference);
    for (int i = t->op->input_count; i < t->tensor_count; i++)
        make_result(t, i);
}

static void clear_scene(trial *t)
{
    for (int i = 0; i < t->tensor_count; i++) {
        release_guarded(&t->tensors[i]);
        free(t->first_time[i]);
    }
    free_reference(&t->reference);
}

/* ---- Judging a call ---- */

/* The order of a reduction may decide the sign of a zero. */
static bool agrees(const trial *t, estimate got, estimate wanted)
{
    bool exact = wanted.error == 0 && t->reference.formula->field_count == 0 && !t->op->gradient.of;
    return wanted.unsure || identical(got, wanted) ||
           (!exact && got.bits == wanted.bits && fabs(got.real - wanted.real) <= wanted.error);
}

static void judge_result(trial *t, int i, bool second_time)
{
    const rw_tensor *result = &t->tensors[i].tensor;
    for (int64_t position = 0, count = count_parts(result); position < count; position++) {
        estimate got = read_part(result, position);
        estimate wanted =
            (second_time ? t->first_time[i] : t->reference.tensors[i].values)[position];
        if (!(second_time ? identical(got, wanted) : agrees(t, got, wanted)))
            cr_assert_fail(
                "%s of %s is %s; %s gives %s (%s)", place_words(position, result->dtype).text,
                t->op->results[i - t->op->input_count].name, value_words(got, result->dtype).text,
                second_time ? "the first call" : "the reference",
                value_words(wanted, result->dtype).text, describe(t).text);
        t->first_time[i][position] = got;
        t->compared += !second_time && !wanted.unsure;
    }
    if (!restore_canaries(&t->tensors[i]))
        cr_assert_fail("a byte outside the result was written (%s)", describe(t).text);
}

static rw_status expected_status(const trial *t)
{
    const rw_variant *variant = &t->op->variants[t->variant];
    const int64_t count = t->reference.count, *sizes = t->reference.core_sizes;
    if (t->op->scans && !t->scene.reduced_axes)
        return RW_ERR_AXIS;
    bool too_few = variant->nonempty && count == 0;
    for (int c = 0; c < t->op->core_count; c++) {
        const uint32_t among = t->op->cores[c].among;
        too_few |= (variant->nonempty_cores >> c & 1) && sizes[c] == 0;
        too_few |= (among & RW_ALONG_REDUCED_AXES) && count < sizes[c];
        for (int other = 0; other < t->op->core_count; other++)
            too_few |= (among & RW_ALONG_CORE(other)) && sizes[other] < sizes[c];
    }
    return too_few ? RW_ERR_SHAPE : RW_OK;
}

static void call_and_judge(trial *t, const rw_op *op, bool second_time)
{
    rw_tensor *tensors[RW_MAX_TENSORS];
    for (int i = 0; i < t->tensor_count; i++)
        tensors[i] = &t->tensors[i].tensor;
    const rw_axes axes = axes_of(t->scene.reduced_axes);
    rw_status status =
        call_on_target(op, tensors + op->input_count, (const rw_tensor *const *)tensors,
                       t->scene.params, axes, second_time);
    if (status != expected_status(t))
        cr_assert_fail("the call gave %s, \"%s\" (%s)", rw_status_name(status), rw_last_error(),
                       describe(t).text);
    for (int i = t->op->input_count; status == RW_OK && i < t->tensor_count; i++)
        judge_result(t, i, second_time);
}

static void play_scenes(trial *t, int scenes)
{
    for (t->number = 0; t->number < scenes; t->number++) {
        set_scene(t);
        for (int program = 0; program < count_programs(&t->op->variants[t->variant]); program++) {
            for (int setting = 0; choose_setting(setting); setting++) {
                const rw_op *watched = aim_watch(t->watch, t->variant, program);
                /* Only the real op shows how a small elementwise call is run. */
                bool real = !t->op->has_axes && t->number >= AIMED_SCENES;
                call_and_judge(t, real ? t->op : watched, false);
                call_and_judge(t, watched, true);
            }
        }
        clear_scene(t);
    }
}

/* Some ops can never reduce more than one element, so most of a fold's kernels are out of reach. */
static bool can_enter_every_kernel(const rw_op *op)
{
    bool has_full_input = false;
    for (int i = 0; i < op->input_count; i++)
        has_full_input |= !op->inputs[i].kept;
    for (int v = 0; v < op->variant_count; v++)
        has_full_input &= op->variants[v].max_rank > 0;
    return has_full_input || !op->has_axes;
}

static void check_programs(const check_op *checked)
{
    const rw_op *op = checked->op;
    trial *t = allocate(1, sizeof *t);
    *t = (trial){checked, op, op->input_count + op->result_count, .watch = start_watch(op)};
    for (t->variant = 0; t->variant < op->variant_count; t->variant++)
        play_scenes(t, count_scenes(&op->variants[t->variant]));

    /* Only so many kernels can be watched at once, so a long program takes several rounds. */
    int wanted = count_kernels(t->watch);
    for (int before = 0; before < count_entered(t->watch) && count_entered(t->watch) < wanted;) {
        before = count_entered(t->watch);
        for (t->variant = 0; t->variant < op->variant_count; t->variant++)
            play_scenes(t, AIMED_SCENES);
    }
    if (can_enter_every_kernel(op))
        cr_expect_eq(count_entered(t->watch), wanted, "%d of %s's %d kernels were never entered",
                     wanted - count_entered(t->watch), op->name, wanted);
    /* A routine may scan `index` alone, but only its recipe can give it an axis. */
    if (op->input_count || !op->scans)
        cr_expect_gt(t->compared, 0, "the reference was sure of no value of %s", op->name);
    end_watch(t->watch);
    free(t);
}

/* Settings take turns at playing a scene as one block, and as a dozen or so. */
static void check_recipes(const check_op *checked)
{
    const rw_op *op = checked->op;
    trial *t = allocate(1, sizeof *t);
    *t = (trial){checked, op, .tensor_count = op->input_count + op->result_count};
    for (t->variant = 0; t->variant < op->variant_count; t->variant++) {
        for (t->number = 0; t->number < count_scenes(&op->variants[t->variant]); t->number++) {
            set_scene(t);
            int64_t largest = t->reference.count;
            for (int i = 0; i < t->tensor_count; i++)
                if (count_elements(&t->tensors[i].tensor) > largest)
                    largest = count_elements(&t->tensors[i].tensor);
            for (int setting = 0; choose_setting(setting); setting++) {
                const bool cramped = (setting + t->number + t->variant) % 2;
                rw_block_bytes = cramped ? (rw_block_bounds){largest, largest}
                                         : (rw_block_bounds)RW_USUAL_BLOCK_BYTES;
                call_and_judge(t, op, false);
                call_and_judge(t, op, true);
            }
            clear_scene(t);
        }
    }
    rw_block_bytes = (rw_block_bounds)RW_USUAL_BLOCK_BYTES;
    cr_expect_gt(t->compared, 0, "the reference was sure of no value of %s", op->name);
    free(t);
}

void check_variants(const check_op *checked)
{
    (checked->op->variants->recipes ? check_recipes : check_programs)(checked);
    for (int r = 0; r < checked->routine_count; r++)
        check_programs(
            &(check_op){&checked->op->routines[r], .formulas = &checked->routine_formulas[r]});
    rw_context_destroy(NULL);
}
