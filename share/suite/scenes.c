#include "scenes.h"

#include "reference.h"

#include <math.h>
#include <stdlib.h>

#define PICK(random, list) ((list)[roll(random, sizeof(list) / sizeof(*(list)))])

uint64_t test_seed(void)
{
    const char *given = getenv("RANKWISE_TEST_SEED");
    return given ? strtoull(given, NULL, 10) : 1;
}

/* SplitMix64 */
static uint64_t random_bits(dice *random)
{
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

int64_t roll(dice *random, int64_t n)
{
    return (int64_t)(random_bits(random) % (uint64_t)n);
}

/* ---- Values ---- */

static double random_real(dice *random, rw_dtype dtype, mood how)
{
    static const double specials[] = {0, 1, 0.5, 2, 3, 100, INFINITY, NAN, 0x1p31, 0x1p63, 0x1p64};
    double sign = roll(random, 2) ? 1 : -1, unit = (double)roll(random, INT64_C(1) << 53) * 0x1p-53;
    if (how == NEAR_ONE)
        return sign * exp2(unit - 0.5);
    if (how == SPREAD || roll(random, 3) == 0)
        return sign * (roll(random, 4) ? exp2(8 * unit - 4) : (double)roll(random, 5));
    if (roll(random, 2))
        return sign * PICK(random, specials);
    double lowest = log2(spacing(0, dtype)), highest = dtype == RW_F16   ? 16
                                                       : dtype == RW_F64 ? 1024
                                                                         : 128;
    return sign * exp2(lowest + unit * (highest - lowest));
}

static uint64_t random_integer(dice *random, rw_dtype dtype, mood how)
{
    uint64_t top = UINT64_C(1) << (8 * rw_dtype_size(dtype) - 1),
             small = (uint64_t)roll(random, 13);
    if (how == NEAR_ONE)
        return (small | 1) - (is_signed(dtype) ? 6 : 0); /* odd, so that products never wrap to 0 */
    if (roll(random, 2))
        return small - (is_signed(dtype) || how == WILD ? 6 : 0);
    return how == WILD ? top - 1 + (uint64_t)roll(random, 3)
                       : random_bits(random) >> roll(random, 64);
}

estimate random_value(dice *random, rw_dtype dtype, mood how)
{
    static const uint64_t bool_bytes[] = {0, 0, 0, 1, 2, 128, 255};
    if (dtype == RW_BOOL)
        return (estimate){.bits = PICK(random, bool_bytes)};
    if (is_float(dtype))
        return (estimate){.real = round_to(random_real(random, dtype, how), dtype)};
    return (estimate){.bits = wrap_to(random_integer(random, dtype, how), dtype)};
}

/* Of a complex number it is the modulus that must be near one. */
void fill_randomly(dice *random, const rw_tensor *tensor, mood how)
{
    const rw_dtype dtype = part_dtype(tensor->dtype);
    const bool polar = how == NEAR_ONE && parts_in(tensor->dtype) == 2;
    for (int64_t position = 0, count = count_parts(tensor); position < count; position++) {
        estimate value = random_value(random, dtype, how);
        if (polar) {
            const double angle = (double)(1 + roll(random, 1000));
            write_part(tensor, position++, (estimate){.real = value.real * cos(angle)});
            value.real *= sin(angle);
        }
        write_part(tensor, position, value);
    }
}

/* ---- Layouts ---- */

rw_tensor lay_out(dice *random, rw_dtype dtype, rw_shape shape, layout how)
{
    static const int64_t steps[] = {1, 1, 1, -1, 2, -3};
    rw_tensor tensor = rw_tensor_wrap(NULL, dtype, shape);
    if (how < PERMUTED)
        return tensor;
    int order[RW_MAX_RANK] = {0};
    bool shuffled = how == PERMUTED || roll(random, 3) == 0;
    for (int i = 0; i < shape.rank; i++) {
        int64_t other = shuffled ? roll(random, i + 1) : i;
        order[i] = order[other];
        order[other] = shape.rank - 1 - i;
    }
    int64_t reach = 1;
    for (int i = 0; i < shape.rank; i++) {
        int64_t size = shape.sizes[order[i]], step = how == PERMUTED ? 1 : PICK(random, steps);
        tensor.strides[order[i]] = size == 1 ? roll(random, 1000) : reach * step;
        if (size > 1)
            reach = reach * size * llabs(step) + (how == PERMUTED ? 0 : roll(random, 2));
    }
    return tensor;
}

/* A dtype that casts safely to `wanted`. */
static rw_dtype narrower_dtype(dice *random, rw_dtype wanted)
{
    if (parts_in(wanted) > 1 && roll(random, 2))
        return roll(random, 2) ? RW_C64 : part_dtype(wanted);
    wanted = part_dtype(wanted);
    for (;;) {
        rw_dtype given = (rw_dtype)(RW_BOOL + roll(random, RW_F64));
        bool narrower = rw_dtype_size(given) < rw_dtype_size(wanted);
        bool holds_sign = is_float(wanted) || is_signed(wanted) || !is_signed(given);
        if (given == RW_BOOL || (narrower && holds_sign && is_float(given) <= is_float(wanted)))
            return given;
    }
}

/* ---- Shapes ---- */

rw_axes axes_of(uint32_t mask)
{
    rw_axes axes = {.kind = RW_AXES_LISTED};
    for (int axis = 0; axis < RW_MAX_RANK; axis++)
        if (mask >> axis & 1)
            axes.list[axes.count++] = axis;
    return axes;
}

static rw_shape random_shape(dice *random, int rank, int64_t room)
{
    static const int64_t sizes[] = {1,  2,  3,  3,  4,  5,  7,  8,   9,
                                    16, 17, 31, 33, 49, 64, 67, 130, 300};
    rw_shape shape = {.rank = rank};
    int64_t first = rank ? roll(random, rank) : 0;
    for (int i = 0; i < rank; i++) {
        int64_t size = PICK(random, sizes);
        size = size <= room ? size : rank - i < 5 ? 2 + roll(random, 2) : 1;
        shape.sizes[(first + i) % rank] = size;
        room /= size;
    }
    if (rank > 0 && roll(random, 25) == 0)
        shape.sizes[roll(random, rank)] = 0;
    return shape;
}

enum { WILD_SCENE = 3, TRANSPOSED_SCENE = 4, PAIRS_SCENE = 5 };

static rw_shape aimed_shape(const rw_op *op, int max_rank, int number, uint32_t *reduced_axes)
{
    /* The first's rows are longer than any instruction set's leaf, so their states are merged. The
     * last takes a pipeline. */
    static const struct {
        int64_t rows, columns;
        uint32_t reduced_axes;
    } aims[AIMED_SCENES] = {{2, 16500, 2}, {135, 67, 1}, {19, 270, 1}, {1, 700, 0},
                            {70, 83, 2},   {83, 140, 2}, {4, 555, 2}};
    int64_t columns = op->has_axes ? aims[number].columns : aims[number].columns % 1000;
    int64_t rows = op->has_axes || number == TRANSPOSED_SCENE ? aims[number].rows : 2;
    *reduced_axes = aims[number].reduced_axes;
    if (max_rank >= 2)
        return RW_SHAPE(rows, columns);
    *reduced_axes >>= 2 - max_rank;
    return rw_shape_of(max_rank, &columns);
}

/* `sizes` with some axes made 1, and perhaps then left out from the front. */
static rw_shape stretched(dice *random, rw_shape sizes, uint32_t ones, bool keep_rank)
{
    rw_shape shape = {0};
    for (int axis = 0; axis < sizes.rank; axis++)
        if (!(ones >> axis & 1) || shape.rank > 0 || keep_rank || roll(random, 2))
            shape.sizes[shape.rank++] = ones >> axis & 1 ? 1 : sizes.sizes[axis];
    return shape;
}

static void choose_params(dice *random, const rw_op *op, rw_scalar *params)
{
    for (int p = 0; p < op->param_count; p++) {
        if (op->params[p].has_default && roll(random, 2))
            params[p] = op->params[p].default_value;
        else if (op->params[p].dtype == RW_F64)
            params[p].f64 = (double)(1 + roll(random, 15)) / 10;
        else if (op->params[p].dtype == RW_I64)
            params[p].i64 = 1 + roll(random, 5);
        else
            params[p].boolean = roll(random, 2);
    }
}

/* ---- Core axes ---- */

/* Gives the product of the sizes. */
static int64_t choose_core_sizes(dice *random, const rw_op *op, const rw_variant *variant,
                                 int number, int64_t *sizes)
{
    static const int64_t usual[] = {4, 5, 7, 9, 19, 70};
    if (!variant->recipe_count)
        return 1;
    const int turn = number / variant->recipe_count;
    const bool aimed = number < AIMED_SCENES;
    int64_t product = 1;
    for (int c = 0; c < op->core_count; c++) {
        /* The general recipe comes first, since it has the most to do in the aimed scenes. */
        const int unrolled =
            variant->recipes[variant->recipe_count - 1 - number % variant->recipe_count]
                .unrolled[c];
        const int special = aimed ? 2 : (turn + 2 * c) % 5;
        sizes[c] = op->cores[c].size >= 0 ? op->cores[c].size
                   : unrolled             ? unrolled
                   : special < 2          ? special
                   : aimed || product > 9 ? 4
                                          : PICK(random, usual);
        product *= sizes[c] ? sizes[c] : 1;
    }
    for (int c = 0; c < op->core_count; c++)
        sizes[c] = sizes[op->cores[c].leader];
    return product;
}

static rw_shape with_cores(rw_shape shape, const rw_cores *cores, const int64_t *sizes)
{
    for (int i = 0; i < cores->rank; i++)
        shape.sizes[shape.rank++] = sizes[cores->axes[i]];
    return shape;
}

/* No more elements are selected than there are. */
static void pass_core_sizes(const rw_op *op, int64_t *sizes, int64_t count, rw_scalar *params)
{
    for (int c = 0; c < op->core_count; c++) {
        int64_t size =
            op->cores[c].among & RW_ALONG_REDUCED_AXES && count < sizes[c] ? count : sizes[c];
        for (int other = 0; other < op->core_count; other++)
            if ((op->cores[c].among & RW_ALONG_CORE(other)) && sizes[other] < size)
                size = sizes[other];
        if (op->cores[c].param >= 0)
            params[op->cores[c].param].i64 = sizes[c] = size;
    }
}

/* ---- Scenes ---- */

static int top_rank(const rw_variant *variant)
{
    int wanted = variant->unroll < 3 ? 4 : variant->unroll + 1;
    return wanted < variant->max_rank ? wanted : variant->max_rank;
}

/* Whether an input is one that all results meet, in the scene of pairs. */
static bool is_shared(const rw_op *op, const rw_variant *variant, int t)
{
    if (variant->programs && variant->programs->shared)
        return variant->programs->shared >> t & 1;
    return t > 0 && !op->inputs[t].kept;
}

/* The first input of a type variable keeps the variant's dtype, so the rest promote to it. */
static rw_dtype choose_dtype(dice *random, const rw_op *op, const rw_variant *variant, int t,
                             layout how)
{
    const bool may_differ = op->inputs[t].group < t || op->inputs[t].casts == RW_CASTS_CONCRETE;
    return how == MIXED_DTYPES && may_differ ? narrower_dtype(random, variant->dtypes[t])
                                             : variant->dtypes[t];
}

/* The domain with size 1 along some axes, or now and then without them. */
static rw_shape reduce_shape(dice *random, rw_shape domain, uint32_t axes)
{
    const bool keepdims = roll(random, 2);
    rw_shape shape = {0};
    for (int axis = 0; axis < domain.rank; axis++)
        if (keepdims || !(axes >> axis & 1))
            shape.sizes[shape.rank++] = axes >> axis & 1 ? 1 : domain.sizes[axis];
    return shape;
}

int count_scenes(const rw_variant *variant)
{
    return AIMED_SCENES + 1 + top_rank(variant) * LAYOUT_COUNT * (variant->recipe_count + 3) / 3;
}

scene make_scene(dice *random, const rw_op *op, const rw_variant *variant, int number)
{
    scene made = {.mood = number == WILD_SCENE ? WILD : NEAR_ONE};
    layout how = CONTIGUOUS;
    int64_t core_sizes[RW_MAX_CORES] = {0};
    const int64_t core_volume = choose_core_sizes(random, op, variant, number, core_sizes);
    rw_shape sizes;
    if (number < AIMED_SCENES) {
        sizes = aimed_shape(op, variant->max_rank, number, &made.reduced_axes);
    } else {
        int turn = number - AIMED_SCENES + LAYOUT_COUNT - 1;
        how = made.result_layout = (layout)(turn % LAYOUT_COUNT);
        made.mood = (mood)roll(random, WILD + 1);
        sizes = random_shape(random, turn / LAYOUT_COUNT % (top_rank(variant) + 1),
                             core_volume < 10 ? 2000 : 100 + 20000 / core_volume);
        made.reduced_axes = (uint32_t)roll(random, INT64_C(1) << sizes.rank);
    }
    if (op->scans && sizes.rank)
        made.reduced_axes =
            made.reduced_axes ? made.reduced_axes & -made.reduced_axes : 1U << (sizes.rank - 1);
    if (!op->has_axes || op->input_count == 0)
        made.reduced_axes = 0;
    choose_params(random, op, made.params);

    const int primal = count_primal(op);
    int64_t of_full_rank = primal ? roll(random, primal) : 0;
    uint32_t spanned = 0;
    for (int t = 0; t < primal; t++) {
        uint32_t ones = op->inputs[t].kept ? made.reduced_axes : 0;
        if (number == PAIRS_SCENE && is_shared(op, variant, t))
            ones = ~made.reduced_axes;
        if (primal > 1 && how != CONTIGUOUS && roll(random, 2))
            ones |= (uint32_t)roll(random, INT64_C(1) << sizes.rank);
        const rw_dtype dtype = choose_dtype(random, op, variant, t, how);
        const rw_shape shape = stretched(random, sizes, ones, t == of_full_rank);
        made.inputs[t] =
            lay_out(random, dtype, with_cores(shape, &op->inputs[t].cores, core_sizes), how);
        spanned |= ~ones;
        if (how == STRETCHED && made.inputs[t].rank && roll(random, 3) == 0)
            made.inputs[t].strides[roll(random, made.inputs[t].rank)] = 0;
        if (number == TRANSPOSED_SCENE && made.inputs[t].rank == 2 && t % 2 == 0) {
            made.inputs[t].strides[0] = 1;
            made.inputs[t].strides[1] = made.inputs[t].shape[0];
        }
    }
    int64_t count = 1;
    for (int axis = 0; axis < sizes.rank; axis++) {
        sizes.sizes[axis] = spanned >> axis & 1 ? sizes.sizes[axis] : 1;
        count *= made.reduced_axes >> axis & 1 ? sizes.sizes[axis] : 1;
    }
    pass_core_sizes(op, core_sizes, count, made.params);
    for (int t = primal; t < op->input_count; t++) {
        const rw_shape shape =
            reduce_shape(random, sizes, op->inputs[t].kept ? made.reduced_axes : 0);
        made.inputs[t] = lay_out(random, choose_dtype(random, op, variant, t, how),
                                 with_cores(shape, &op->inputs[t].cores, core_sizes), how);
    }
    return made;
}
