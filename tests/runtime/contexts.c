/* Where a call's memory comes from, and how much it takes. */
#include "support/tensors.h"

typedef struct ledger {
    int blocks, allocations, allowed;
    size_t bytes;
} ledger;

static void *lend(void *user, size_t bytes)
{
    ledger *own = user;
    if (own->allocations == own->allowed)
        return NULL;
    own->allocations++;
    own->blocks++;
    own->bytes += bytes;
    char *block = malloc(bytes + 1);
    return block + 1; /* blocks need no alignment */
}

static void take_back(void *user, void *block)
{
    ((ledger *)user)->blocks--;
    free((char *)block - 1);
}

static rw_context *context_with(ledger *own)
{
    rw_context *ctx = NULL;
    ASSERT_OK(rw_context_create(&ctx));
    ASSERT_OK(rw_context_set_threads(ctx, 2));
    ASSERT_OK(rw_context_set_allocator(ctx, &(rw_allocator){lend, take_back, own}));
    return ctx;
}

Test(contexts, a_repeated_call_allocates_nothing)
{
    ledger own = {.allowed = -1};
    rw_context *ctx = context_with(&own);
    rw_tensor *x = counting(RW_F32, RW_SHAPE(300, 400), 0),
              *out = blank(RW_F32, RW_SHAPE(400, 300));
    for (int round = 0; round < 2; round++) {
        own.allocations = 0;
        ASSERT_OK(rw_softmax(ctx, out, permuted(x, RW_AXES(1, 0)), RW_AXES(0)));
        ASSERT_OK(rw_add(ctx, x, x, x));
        cr_expect_eq(own.allocations > 0, round == 0);
    }
    rw_context_destroy(ctx);
    cr_expect_eq(own.blocks, 0);
}

Test(contexts, fused_ops_need_no_temporary_the_size_of_the_domain)
{
    const int64_t side = 2048;
    rw_tensor *row = filled(RW_F32, RW_SHAPE(side), 1),
              *column = filled(RW_F32, RW_SHAPE(side, 1), 1);
    rw_tensor *square = stretched(row, RW_SHAPE(side, side)),
              *out = blank(RW_F32, RW_SHAPE(side, side));
    const rw_axes choices[] = {RW_AXES(0), RW_AXES(1), RW_ALL_AXES};
    for (int i = 0; i < LENGTH(choices); i++) {
        ledger own = {.allowed = -1};
        rw_context *ctx = context_with(&own);
        rw_tensor sums = RW_NEW;
        ASSERT_OK(rw_softmax(ctx, out, square, choices[i]));
        ASSERT_OK(rw_gauss_sum(ctx, &sums, column, row, row, choices[i]));
        cr_expect_lt(own.bytes, 1 << 20, "%zu bytes, for a domain of 16 MiB", own.bytes);
        rw_tensor_free(&sums);
        rw_context_destroy(ctx);
    }
}

Test(contexts, a_new_result_outlives_its_context)
{
    ledger own = {.allowed = -1};
    rw_context *ctx = context_with(&own);
    rw_tensor sum = RW_NEW;
    ASSERT_OK(rw_sum(ctx, &sum, VECTOR(RW_F32, 1, 2), RW_ALL_AXES));
    rw_context_destroy(ctx);
    EXPECT_VALUES(&sum, 3);
    cr_expect_eq(own.blocks, 1);
    rw_tensor_free(&sum);
    cr_expect_eq(own.blocks, 0);
}

Test(contexts, a_large_tensor_starts_on_a_page)
{
    for (int64_t length = 10000; length < 10100; length += 17) {
        rw_tensor *made = new_result();
        ASSERT_OK(rw_tensor_alloc(made, RW_F32, RW_SHAPE(length), RW_CPU));
        cr_expect_eq((uintptr_t)made->data % 4096, 0);
    }
}

Test(contexts, running_out_of_memory_at_any_point_writes_and_leaks_nothing)
{
    rw_status status = RW_ERR_MEMORY;
    int allowed = 0;
    for (; status == RW_ERR_MEMORY; allowed++) {
        ledger own = {.allowed = allowed};
        rw_context *ctx = context_with(&own);
        rw_tensor *x = blank(RW_F32, RW_SHAPE(70, 70));
        status = rw_center(ctx, x, permuted(x, RW_AXES(1, 0)), RW_AXES(0));
        cr_expect_eq(is_untouched(x), status != RW_OK);
        rw_context_destroy(ctx);
        cr_expect_eq(own.blocks, 0);
    }
    cr_expect(status == RW_OK && allowed > 2);
}

Test(contexts, in_a_buffer_reuse_it_and_say_when_it_is_full)
{
    static char buffer[1 << 14];
    rw_context *ctx = NULL;
    ASSERT_OK(rw_context_create_in(&ctx, buffer + 1, sizeof buffer - 1));
    cr_expect_eq(rw_context_threads(ctx), 1);
    rw_tensor *x = counting(RW_F32, RW_SHAPE(2, 3), 1), sums = RW_NEW;
    for (int round = 0; round < 1000; round++) {
        ASSERT_OK(rw_sum(ctx, &sums, x, RW_AXES(1)));
        EXPECT_VALUES(&sums, 6, 15);
        cr_assert((uintptr_t)sums.data - (uintptr_t)buffer < sizeof buffer);
        rw_tensor_free(&sums);
    }
    EXPECT_REFUSAL(rw_exp(ctx, &sums, stretched(x, RW_SHAPE(1000, 2, 3))), RW_ERR_MEMORY,
                   "exp: cannot allocate 24000 bytes for out (1000, 2, 3)");
    rw_context_destroy(ctx);
    EXPECT_REFUSAL(rw_context_create_in(&ctx, buffer, 64), RW_ERR_MEMORY,
                   "rw_context_create_in: a buffer of 64 bytes cannot hold a context");
}

Test(contexts, refuse_bad_settings)
{
    EXPECT_REFUSAL(rw_context_create(NULL), RW_ERR_ARGUMENT,
                   "rw_context_create: ctx is a null pointer");
    EXPECT_REFUSAL(rw_context_set_threads(NULL, -1), RW_ERR_ARGUMENT,
                   "rw_context_set_threads: threads is -1; it must be 0 or more");
    EXPECT_REFUSAL(rw_context_set_allocator(NULL, &(rw_allocator){.allocate = lend}),
                   RW_ERR_ARGUMENT, "rw_context_set_allocator: allocator has a null function");
}

/* The tensors are stretched, so that the test itself needs no memory. */
static size_t scratch_of_convolution(int64_t points, int64_t others, int64_t d)
{
    ledger own = {.allowed = -1};
    rw_context *ctx = context_with(&own);
    rw_tensor *point = filled(RW_F32, RW_SHAPE(d), 1), *out = blank(RW_F32, RW_SHAPE(points, 1));
    ASSERT_OK(rw_gauss_conv(ctx, out, stretched(point, RW_SHAPE(points, 1, d)),
                            stretched(point, RW_SHAPE(others, d)),
                            stretched(VECTOR(RW_F32, 1), RW_SHAPE(others, 1)), 1, RW_AXES(1)));
    cr_expect_eq(value_at(out, points - 1), others);
    rw_context_destroy(ctx);
    return own.bytes;
}

Test(large_shapes, a_convolution_of_100000_by_100000_points_needs_little_memory)
{
    cr_expect_lt(scratch_of_convolution(100000, 100000, 3), 16 << 20);
    cr_expect_lt(scratch_of_convolution(100000, 300, 5), 16 << 20);
    cr_expect_lt(scratch_of_convolution(300, 100000, 5), 16 << 20);
}

Test(contexts, a_recipe_finds_all_of_its_scratch_before_it_writes_and_only_once)
{
    rw_tensor *x = counting(RW_F32, RW_SHAPE(3000, 1, 5), 0),
              *y = counting(RW_F32, RW_SHAPE(700, 5), 0);
    rw_tensor *sqdists = blank(RW_F32, RW_SHAPE(3000, 4)), *at = blank(RW_I64, RW_SHAPE(3000, 4));
    for (int allowed = 0; allowed <= 2; allowed++) {
        ledger own = {.allowed = allowed};
        rw_context *ctx = context_with(&own);
        for (int round = 0; round < 2; round++)
            cr_expect_eq(rw_knn(ctx, sqdists, at, x, y, 4, RW_AXES(1)),
                         allowed < 2 ? RW_ERR_MEMORY : RW_OK);
        cr_expect_eq(is_untouched(sqdists) && is_untouched(at), allowed < 2);
        rw_context_destroy(ctx);
    }
}
