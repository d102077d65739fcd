/* Calls large enough to be cut into many tiles, packed in blocks, streamed and shared. The values
 * are small integers, so every answer is exact in any order. */
#include "support/tensors.h"

enum { TRIALS = 60 };

static rw_shape random_shape(dice *random, int64_t elements)
{
    rw_shape shape = {.rank = 1 + (int)roll(random, 4)};
    int first = (int)roll(random, shape.rank);
    for (int i = 1; i <= shape.rank; i++) {
        int64_t size =
            i == shape.rank ? elements : 1 + roll(random, INT64_C(2) << roll(random, 11));
        size = size < elements ? size : elements;
        shape.sizes[(first + i) % shape.rank] = size;
        elements /= size;
    }
    return shape;
}

static guarded random_tensor(dice *random, rw_dtype dtype, rw_shape shape)
{
    static const layout layouts[] = {CONTIGUOUS, CONTIGUOUS, CONTIGUOUS,
                                     PERMUTED,   PERMUTED,   STRIDED};
    return guard(lay_out(random, dtype, shape, layouts[roll(random, LENGTH(layouts))]), false);
}

static guarded random_input(dice *random, rw_dtype dtype, rw_shape shape)
{
    guarded made = random_tensor(random, dtype, shape);
    rw_iter it;
    ASSERT_OK(rw_iter_init(&it, 1, (const rw_tensor *[]){&made.tensor}));
    while (rw_iter_next(&it)) {
        if (dtype == RW_U8)
            ((uint8_t *)made.tensor.data)[it.offsets[0]] = (uint8_t)roll(random, 8);
        else
            ((float *)made.tensor.data)[it.offsets[0]] = (float)roll(random, 8);
    }
    return made;
}

static float element(const rw_tensor *tensor, int64_t offset)
{
    return tensor->dtype == RW_U8 ? (float)((uint8_t *)tensor->data)[offset]
                                  : ((float *)tensor->data)[offset];
}

static rw_shape with_ones(rw_shape shape, int64_t axes)
{
    for (int axis = 0; axis < shape.rank; axis++)
        shape.sizes[axis] = axes >> axis & 1 ? 1 : shape.sizes[axis];
    return shape;
}

static bool subtracts_rightly(dice *random, rw_shape shape)
{
    int64_t a_ones = roll(random, 2) ? roll(random, 16) : 0, b_ones = roll(random, 16) & ~a_ones;
    guarded a = random_input(random, roll(random, 4) ? RW_F32 : RW_U8, with_ones(shape, a_ones));
    guarded b = random_input(random, RW_F32, with_ones(shape, b_ones));
    guarded out = random_tensor(random, RW_F32, shape);
    bool right = true;
    IN_EACH_SETTING() {
        ASSERT_OK(rw_subtract(NULL, &out.tensor, &a.tensor, &b.tensor));
        rw_iter it;
        ASSERT_OK(rw_iter_init(&it, 3, (const rw_tensor *[]){&out.tensor, &a.tensor, &b.tensor}));
        while (rw_iter_next(&it))
            right &= element(&out.tensor, it.offsets[0]) ==
                     element(&a.tensor, it.offsets[1]) - element(&b.tensor, it.offsets[2]);
        right &= restore_canaries(&out);
    }
    release_guarded(&a);
    release_guarded(&b);
    release_guarded(&out);
    return right;
}

Test(large_shapes, elementwise)
{
    dice random = {test_seed()};
    for (int trial = 0; trial < TRIALS; trial++) {
        ASSERT_OK(rw_context_set_threads(NULL, 1 + (int)roll(&random, 4)));
        int64_t elements = trial % 10 ? 400000 : 5000000;
        cr_assert(subtracts_rightly(&random, random_shape(&random, elements)),
                  "trial %d of RANKWISE_TEST_SEED=%" PRIu64, trial, test_seed());
    }
}

typedef struct tally {
    float sum, max;
    int64_t count, argmax;
} tally;

/* One for each element of `line`, a row-major tensor that has size 1 along the reduced axes. */
static tally *tally_lines(const rw_tensor *x, const rw_tensor *line)
{
    tally *tallies = allocate(count_elements(line), sizeof *tallies);
    rw_iter it;
    ASSERT_OK(rw_iter_init(&it, 2, (const rw_tensor *[]){x, line}));
    while (rw_iter_next(&it)) {
        tally *own = &tallies[it.offsets[1]];
        float value = element(x, it.offsets[0]);
        own->argmax = value > own->max ? own->count : own->argmax;
        own->max = value > own->max ? value : own->max;
        own->sum += value;
        own->count++;
    }
    return tallies;
}

static bool reduces_rightly(dice *random, rw_shape shape)
{
    int64_t reduced = 1 + roll(random, (1 << shape.rank) - 1);
    rw_axes axes = {0};
    for (int axis = 0; axis < shape.rank; axis++)
        if (reduced >> axis & 1)
            axes.list[axes.count++] = axis;
    rw_tensor line = rw_tensor_wrap(NULL, RW_F32, with_ones(shape, reduced));
    guarded x = random_input(random, RW_F32, shape),
            centered = random_tensor(random, RW_F32, shape);
    guarded sums = random_tensor(random, RW_F32, with_ones(shape, reduced));
    guarded places = random_tensor(random, RW_I64, with_ones(shape, reduced));
    tally *tallies = tally_lines(&x.tensor, &line);
    bool right = true;
    IN_EACH_SETTING() {
        ASSERT_OK(rw_sum(NULL, &sums.tensor, &x.tensor, axes));
        ASSERT_OK(rw_argmax(NULL, &places.tensor, &x.tensor, axes));
        ASSERT_OK(rw_center(NULL, &centered.tensor, &x.tensor, axes));
        const rw_tensor *tensors[] = {&line, &x.tensor, &centered.tensor, &sums.tensor,
                                      &places.tensor};
        rw_iter it;
        ASSERT_OK(rw_iter_init(&it, LENGTH(tensors), tensors));
        while (rw_iter_next(&it)) {
            const tally *own = &tallies[it.offsets[0]];
            right &= element(&centered.tensor, it.offsets[2]) ==
                         element(&x.tensor, it.offsets[1]) - own->sum / (float)own->count &&
                     element(&sums.tensor, it.offsets[3]) == own->sum &&
                     ((int64_t *)places.tensor.data)[it.offsets[4]] == own->argmax;
        }
        right &=
            restore_canaries(&centered) && restore_canaries(&sums) && restore_canaries(&places);
    }
    free(tallies);
    release_guarded(&x);
    release_guarded(&centered);
    release_guarded(&sums);
    release_guarded(&places);
    return right;
}

Test(large_shapes, reductions)
{
    dice random = {test_seed()};
    for (int trial = 0; trial < TRIALS; trial++) {
        ASSERT_OK(rw_context_set_threads(NULL, 1 + (int)roll(&random, 4)));
        int64_t elements = trial % 20 ? 500000 : 4400000;
        cr_assert(reduces_rightly(&random, random_shape(&random, elements)),
                  "trial %d of RANKWISE_TEST_SEED=%" PRIu64, trial, test_seed());
    }
}

/* A cheap fold of more than the caches hold is read in its own ways. */
Test(large_shapes, sums_that_wait_for_memory)
{
    dice random = {test_seed()};
    const rw_shape shape = RW_SHAPE(2003, 4211);
    guarded x = guard(lay_out(&random, RW_F32, shape, CONTIGUOUS), false);
    for (int64_t i = 0; i < count_elements(&x.tensor); i++)
        ((float *)x.tensor.data)[i] = (float)(roll(&random, 7) - 3);
    const rw_axes axes[] = {RW_AXES(0), RW_AXES(1), RW_AXES(0, 1)};
    for (int a = 0; a < LENGTH(axes); a++) {
        const rw_shape kept = with_ones(shape, a + 1);
        guarded sums = guard(lay_out(&random, RW_F32, kept, CONTIGUOUS), false);
        const rw_tensor line = rw_tensor_wrap(NULL, RW_F32, kept);
        tally *tallies = tally_lines(&x.tensor, &line);
        IN_EACH_SETTING() {
            ASSERT_OK(rw_sum(NULL, &sums.tensor, &x.tensor, axes[a]));
            for (int64_t i = 0; i < count_elements(&line); i++)
                cr_assert_eq(element(&sums.tensor, i), tallies[i].sum);
        }
        free(tallies);
        release_guarded(&sums);
    }
    release_guarded(&x);
}

/* Such rows are set side by side, and most counts of them leave some over. */
Test(large_shapes, narrow_columns_take_every_row_once)
{
    enum { WIDEST = 2048 };
    dice random = {test_seed()};
    for (int64_t columns = 2; columns <= WIDEST; columns += 1 + columns / 8) {
        const int64_t batches = 1 + roll(&random, 3), rows = 300 + roll(&random, 400000 / columns);
        const rw_shape shape = RW_SHAPE(batches, rows, columns);
        rw_tensor *x = blank(columns % 3 ? RW_F32 : RW_U8, shape), *centered = blank(RW_F32, shape);
        rw_tensor *sums = blank(RW_F32, RW_SHAPE(batches, columns));
        rw_tensor *totals = blank(RW_F32, RW_SHAPE(columns));
        const rw_tensor *weights = counting(RW_F32, RW_SHAPE(columns), 1);
        const rw_tensor *ones = filled(RW_F32, RW_SHAPE(columns), 1);
        double by_batch[3 * WIDEST] = {0}, by_column[WIDEST] = {0};
        for (int64_t i = 0; i < count_elements(x); i++) {
            const double value = (double)roll(&random, 8);
            set_value(x, i, value);
            by_batch[i / (rows * columns) * columns + i % columns] += value;
            by_column[i % columns] += value * (double)(1 + i % columns);
        }
        IN_EACH_SETTING() {
            ASSERT_OK(rw_vecdot(NULL, sums, x, ones, RW_AXES(1)));
            EXPECT_NO_FAULT(compare_values(sums, 0, (int)(batches * columns), by_batch));
            ASSERT_OK(rw_vecdot(NULL, totals, x, weights, RW_AXES(0, 1)));
            EXPECT_NO_FAULT(compare_values(totals, 0, (int)columns, by_column));
            ASSERT_OK(rw_copy(NULL, centered, x));
            ASSERT_OK(rw_center(NULL, centered, centered, RW_AXES(1)));
            int64_t wrong = 0;
            for (int64_t i = 0; i < count_elements(x); i++) {
                const float sum = (float)by_batch[i / (rows * columns) * columns + i % columns];
                wrong += element(centered, i) != element(x, i) - sum / (float)rows;
            }
            cr_expect_eq(wrong, 0, "%" PRId64 " columns on %s", columns, setting_name());
        }
    }
}
