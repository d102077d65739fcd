/* Times each workload beside its plain loop and the memory limit, and prints a Markdown table.
 * Arguments choose the workloads whose names contain them. */
#include "limit.h"
#include "workloads.h"

#include <math.h>
#include <rw_ops.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { RANKWISE, PLAIN, LIMIT, CONTENDERS = LIMIT + LIMIT_WAYS, ROUNDS = 11 };

/* Below this, starting the threads takes longer than moving the bytes. */
#define FEWEST_LIMIT_BYTES (1 << 20)
#define SECONDS_PER_TURN 0.01

typedef struct contest {
    const workload *work;
    const rw_op *op;
    rw_context *ctx;
    size_t scratch_bytes;
    rw_tensor inputs[MOST_INPUTS], result, plain_result, limit_buffer;
    bool copies; /* the result is a large enough share of the bytes that the limit is a copy */
} contest;

static void require(rw_status status)
{
    if (status != RW_OK) {
        fprintf(stderr, "bench: %s\n", rw_last_error());
        exit(EXIT_FAILURE);
    }
}

/* ---- Setting up ---- */

static void *count_scratch(void *bytes_so_far, size_t bytes)
{
    *(size_t *)bytes_so_far += bytes;
    return malloc(bytes);
}

static void free_scratch(void *unused, void *block)
{
    (void)unused;
    free(block);
}

/* Pixels take every value, a later input is positive, and anything else is from -2 to 2. */
static void fill(rw_tensor *tensor, bool positive)
{
    rw_tensor values = RW_NEW;
    require(rw_tensor_alloc(&values, RW_F32, rw_shape_of(tensor->rank, tensor->shape), RW_CPU));
    float low = tensor->dtype == RW_U8 ? 0 : positive ? 0.5F : -2;
    float high = tensor->dtype == RW_U8 ? 256 : 2;
    for (int64_t i = 0, count = count_elements(tensor); i < count; i++)
        ((float *)values.data)[i] = low + (high - low) * (float)drand48();
    require(rw_copy(NULL, tensor, &values));
    rw_tensor_free(&values);
}

static int64_t count_bytes(const rw_tensor *tensor)
{
    return count_elements(tensor) * (int64_t)rw_dtype_size(tensor->dtype);
}

static void set_up(contest *c)
{
    const workload *work = c->work;
    c->op = rw_find_op(rw_ops, work->op);
    require(rw_context_create(&c->ctx));
    require(rw_context_set_allocator(
        c->ctx, &(rw_allocator){count_scratch, free_scratch, &c->scratch_bytes}));
    int64_t bytes = 0;
    for (int i = 0; i < c->op->input_count; i++) {
        rw_dtype dtype = work->dtypes[i] ? work->dtypes[i] : RW_F32;
        require(rw_tensor_alloc(&c->inputs[i], dtype, work->shapes[i], RW_CPU));
        fill(&c->inputs[i], i > 0);
        bytes += count_bytes(&c->inputs[i]);
    }
    if (work->transposed)
        require(rw_view_permute(&c->inputs[1], &c->inputs[1], RW_AXES(1, 0)));

    rw_tensor wanted = RW_NEW;
    require(rw_infer(c->op, (rw_tensor *[]){&wanted},
                     (const rw_tensor *[]){c->inputs, c->inputs + 1, c->inputs + 2}, NULL,
                     work->axes));
    rw_shape shape = rw_shape_of(wanted.rank, wanted.shape);
    require(rw_tensor_alloc(&c->result, wanted.dtype, shape, RW_CPU));
    require(rw_tensor_alloc(&c->plain_result, wanted.dtype, shape, RW_CPU));
    c->copies = count_bytes(&wanted) > bytes / 8;
    bytes += count_bytes(&wanted);
    require(rw_tensor_alloc(&c->limit_buffer, RW_U8, RW_SHAPE(bytes), RW_CPU));
    memset(c->limit_buffer.data, 1, (size_t)bytes);
}

static void tear_down(contest *c)
{
    for (int i = 0; i < MOST_INPUTS; i++)
        rw_tensor_free(&c->inputs[i]);
    rw_tensor_free(&c->result);
    rw_tensor_free(&c->plain_result);
    rw_tensor_free(&c->limit_buffer);
    rw_context_destroy(c->ctx);
}

/* ---- Running ---- */

static void run(contest *c, int contender)
{
    if (contender == RANKWISE)
        require(rw_call(c->ctx, c->op, (rw_tensor *[]){&c->result},
                        (const rw_tensor *[]){c->inputs, c->inputs + 1, c->inputs + 2}, NULL,
                        c->work->axes));
    else if (contender == PLAIN)
        c->work->plain(&c->plain_result, c->inputs);
    else
        touch_memory(c->limit_buffer.data, c->limit_buffer.shape[0], c->copies, contender - LIMIT,
                     rw_context_threads(c->ctx));
}

static rw_tensor as_doubles(const rw_tensor *tensor)
{
    rw_tensor doubles = RW_NEW;
    require(rw_tensor_alloc(&doubles, RW_F64, rw_shape_of(tensor->rank, tensor->shape), RW_CPU));
    require(rw_copy(NULL, &doubles, tensor));
    return doubles;
}

/* The tolerance is for the plain loops' running sums. */
static bool results_agree(contest *c)
{
    run(c, RANKWISE);
    run(c, PLAIN);
    rw_tensor ours = as_doubles(&c->result), plain = as_doubles(&c->plain_result);
    const double *got = ours.data, *wanted = plain.data;
    const int64_t count = count_elements(&ours);
    double typical = 0;
    for (int64_t i = 0; i < count; i++)
        typical += fabs(wanted[i]) / (double)count;
    bool agree = true;
    for (int64_t i = 0; i < count; i++)
        agree &= fabs(got[i] - wanted[i]) <= 1e-4 * (fabs(wanted[i]) + typical);
    rw_tensor_free(&ours);
    rw_tensor_free(&plain);
    return agree;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Seconds per call, once a first call has brought back what the last contender evicted. */
static double take_turn(contest *c, int contender)
{
    run(c, contender);
    double start = now(), elapsed = 0;
    int64_t calls = 0;
    for (int64_t goal = 1; elapsed < SECONDS_PER_TURN; goal *= 2) {
        for (; calls < goal; calls++)
            run(c, contender);
        elapsed = now() - start;
    }
    return elapsed / (double)calls;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void time_and_report(contest *c)
{
    bool has_limit = c->limit_buffer.shape[0] >= FEWEST_LIMIT_BYTES;
    int contenders = has_limit ? CONTENDERS : LIMIT;
    double seconds[CONTENDERS][ROUNDS], micros[CONTENDERS], limit = INFINITY;
    for (int round = 0; round < ROUNDS; round++)
        for (int contender = 0; contender < contenders; contender++)
            seconds[contender][round] = take_turn(c, contender);
    for (int contender = 0; contender < contenders; contender++) {
        qsort(seconds[contender], ROUNDS, sizeof(double), ascending);
        micros[contender] = 1e6 * seconds[contender][ROUNDS / 2];
        limit = contender >= LIMIT ? fmin(limit, micros[contender]) : limit;
    }
    int digits = micros[RANKWISE] < 1 ? 3 : micros[RANKWISE] < 100;
    printf("| %-16s | %11.*f | %8.*f | %8.1f | ", c->work->name, digits, micros[RANKWISE], digits,
           micros[PLAIN], micros[PLAIN] / micros[RANKWISE]);
    if (has_limit)
        printf("%s %6.*f | %7.0f%% | ", c->copies ? "copy" : "read", digits, limit,
               100 * limit / micros[RANKWISE]);
    else
        printf("%11s | %8s | ", "", "");
    printf("%11.0f |\n", ceil((double)c->scratch_bytes / 1024));
    fflush(stdout);
}

static bool is_chosen(const workload *work, char **words)
{
    for (char **word = words; *word; word++)
        if (strstr(work->name, *word))
            return true;
    return !*words;
}

int main(int count, char **words)
{
    printf("%s kernels on %d threads; medians of %d interleaved rounds\n\n",
           rw_isa_name(rw_context_isa(NULL)), rw_context_threads(NULL), ROUNDS);
    puts("| Workload         | Rankwise µs | Plain µs | Speed-up |    Limit µs | Of limit | "
         "Scratch KiB |\n|---|--:|--:|--:|--:|--:|--:|");
    int status = EXIT_SUCCESS;
    for (const workload *work = workloads; work->name; work++) {
        if (!is_chosen(work, words + (count > 0)))
            continue;
        contest c = {.work = work};
        set_up(&c);
        if (results_agree(&c)) {
            time_and_report(&c);
        } else {
            fprintf(stderr, "bench: %s: the result is not that of the plain loop\n", work->name);
            status = EXIT_FAILURE;
        }
        tear_down(&c);
    }
    return status;
}
