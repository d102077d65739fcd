/* The ways in which the CPU finds the best of many lines, and of lines with a trend. */
#include "support/tensors.h"

#include <rankwise/recipe.h>

enum { KINDS = 5 };

/* Neighbouring lines differ in kind. */
static double make_key(dice *random, int64_t line, int64_t position)
{
    const double specials[] = {-0.0, 0, NAN, -NAN, INFINITY, -INFINITY, 1, -1};
    const double noise = (double)roll(random, 9);
    switch (line % KINDS) {
    case 0: return (double)roll(random, 1 << 20) - 5e5;
    case 1: return specials[roll(random, LENGTH(specials))];
    case 2: return (double)position + noise;
    case 3: return noise - (double)position;
    default: return line % 2 ? INFINITY : -INFINITY;
    }
}

static bool is_below(double a, double b)
{
    return isnan(b) ? !isnan(a) : a < b;
}

/* How many keys of a line come before the one at `position`. */
static int64_t count_ahead(const double *keys, int64_t length, int64_t position, bool largest)
{
    int64_t ahead = 0;
    for (int64_t i = 0; i < length; i++) {
        const bool lower = is_below(keys[i], keys[position]),
                   higher = is_below(keys[position], keys[i]);
        ahead += (largest ? higher : lower) || (!lower && !higher && i < position);
    }
    return ahead;
}

static void check_line(const rw_tensor *x, const rw_tensor *values, const rw_tensor *at,
                       int64_t line, bool largest)
{
    const int64_t length = x->shape[1], k = at->shape[1];
    double keys[length];
    for (int64_t i = 0; i < length; i++)
        keys[i] = value_at(x, line * length + i);
    for (int64_t place = 0; place < k; place++) {
        const int64_t position = (int64_t)value_at(at, line * k + place);
        if (position < 0 || position >= length ||
            count_ahead(keys, length, position, largest) != place ||
            !identical(read_part(values, line * k + place), read_part(x, line * length + position)))
            cr_assert_fail("place %" PRId64 " of line %" PRId64 " of %" PRId64
                           " %s is wrong, on %s",
                           place, line, length, rw_dtype_name(x->dtype), setting_name());
    }
}

static void check_lines(int64_t lines, int64_t length, int64_t k)
{
    const rw_dtype dtypes[] = {RW_I32, RW_I64, RW_F32, RW_F64};
    dice random = {test_seed()};
    for (int d = 0; d < LENGTH(dtypes); d++) {
        rw_tensor *x = blank(dtypes[d], RW_SHAPE(lines, length)), *values = new_result(),
                  *at = new_result();
        for (int64_t i = 0; i < lines * length; i++)
            set_value(x, i, make_key(&random, i / length, i % length));
        IN_EACH_SETTING() {
            for (int largest = 0; largest < 2; largest++) {
                ASSERT_OK((largest ? rw_topk : rw_bottomk)(NULL, values, at, x, k, RW_AXES(1)));
                for (int64_t line = 0; line < lines; line++)
                    check_line(x, values, at, line, largest);
            }
        }
    }
}

Test(contests, any_number_of_short_lines_keep_their_own_best)
{
    const int64_t lines[] = {3, 4, 16, 17, 43}, lengths[] = {1, 2, 9, 32, 33, 128, 256, 257},
                  wanted[] = {1, 2, 7, 32, 33};
    for (int i = 0; i < LENGTH(lines); i++)
        for (int j = 0; j < LENGTH(lengths); j++)
            for (int w = 0; w < LENGTH(wanted) && wanted[w] <= lengths[j]; w++)
                check_lines(lines[i], lengths[j], wanted[w]);
}

/* Lines with NaNs have their own ranks. The answer is one key, so that its zero has a sign. */
static void check_middle(const rw_tensor *x, const rw_tensor *got, int64_t line)
{
    const int64_t length = x->shape[1];
    const double middle = value_at(got, line);
    int64_t numbers = 0, below = 0, above = 0;
    for (int64_t i = 0; i < length; i++) {
        const double key = value_at(x, line * length + i);
        numbers += !isnan(key);
        below += key < middle || (key == middle && signbit(key) && !signbit(middle));
        above += key > middle || (key == middle && !signbit(key) && signbit(middle));
    }
    if (numbers % 2)
        cr_assert(!isnan(middle) && below <= numbers / 2 && above <= numbers / 2,
                  "line %" PRId64 " of %" PRId64 " has the median %g, on %s", line, length, middle,
                  setting_name());
}

Test(contests, short_lines_each_have_the_median_of_their_own_numbers)
{
    dice random = {test_seed()};
    for (rw_dtype dtype = RW_F32; dtype <= RW_F64; dtype++) {
        for (int64_t length = 1; length <= 33; length += 2) {
            rw_tensor *x = blank(dtype, RW_SHAPE(83, length)), *got = new_result();
            for (int64_t i = 0; i < 83 * length; i++)
                set_value(x, i, make_key(&random, i / length, i % length));
            IN_EACH_SETTING() {
                ASSERT_OK(rw_nanmedian(NULL, got, x, RW_AXES(1)));
                for (int64_t line = 0; line < 83; line++)
                    check_middle(x, got, line);
            }
        }
    }
}

Test(contests, a_long_line_with_a_trend_keeps_its_best_in_one_block_or_several)
{
    const int64_t wanted[] = {1, 3, 100};
    for (int cramped = 0; cramped < 2; cramped++) {
        rw_block_bytes.on_cpu = cramped ? 40000 : rw_block_bytes.on_cpu;
        for (int w = 0; w < LENGTH(wanted); w++)
            check_lines(KINDS, 9001, wanted[w]);
    }
}
