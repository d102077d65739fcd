/* Times each workload beside its plain loop and its limit, and prints a Markdown table. */
#include "limit.h"
#include "operands.h"
#include "options.h"
#include "timing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RANKWISE, PLAIN, LIMIT, CONTENDERS = LIMIT + LIMIT_WAYS };

typedef struct contest {
    operands ours;
    rw_context *ctx;
    size_t scratch_bytes;
    rw_tensor plain_result, limit_buffer;
    burden load;
} contest;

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

static void set_up(contest *c)
{
    const rw_tensor *result = &c->ours.result;
    require(rw_context_create(&c->ctx));
    require(rw_context_set_allocator(
        c->ctx, &(rw_allocator){count_scratch, free_scratch, &c->scratch_bytes}));
    require(rw_tensor_alloc(&c->plain_result, result->dtype,
                            rw_shape_of(result->rank, result->shape), RW_CPU));
    c->load =
        (burden){c->ours.bytes - count_bytes(result), count_bytes(result), c->ours.work->products};
    require(rw_tensor_alloc(&c->limit_buffer, RW_U8, RW_SHAPE(c->ours.bytes), RW_CPU));
    memset(c->limit_buffer.data, 1, (size_t)c->ours.bytes);
}

static void run(void *own, int contender, int64_t calls)
{
    contest *c = own;
    while (calls--) {
        if (contender == RANKWISE)
            call_op(c->ctx, &c->ours);
        else if (contender == PLAIN)
            c->ours.work->plain(&c->plain_result, c->ours.inputs);
        else
            reach_limit(&c->load, c->limit_buffer.data, contender - LIMIT,
                        rw_context_threads(c->ctx));
    }
}

static void time_and_report(contest *c)
{
    const char *kind = name_limit(&c->load);
    double micros[CONTENDERS], limit = INFINITY;
    time_contenders(run, c, kind ? CONTENDERS : LIMIT, micros);
    const int digits = micros[RANKWISE] < 1 ? 3 : micros[RANKWISE] < 100;
    printf("| %-16s | %11.*f | %8.*f | %8.1f | ", c->ours.work->name, digits, micros[RANKWISE],
           digits, micros[PLAIN], micros[PLAIN] / micros[RANKWISE]);
    if (kind) {
        for (int way = LIMIT; way < CONTENDERS; way++)
            limit = fmin(limit, micros[way]);
        printf("%-5s %5.*f | %7.0f%% | ", kind, digits, limit, 100 * limit / micros[RANKWISE]);
    } else {
        printf("%11s | %8s | ", "", "");
    }
    printf("%11.0f |\n", ceil((double)c->scratch_bytes / 1024));
}

static bool run_workload(const workload *work, bool timed)
{
    contest c = {.ours = make_operands(work)};
    set_up(&c);
    run(&c, PLAIN, 1);
    const bool agree = tensors_agree(&c.ours.result, &c.plain_result);
    if (agree && timed)
        time_and_report(&c);
    free_operands(&c.ours);
    rw_tensor_free(&c.plain_result);
    rw_tensor_free(&c.limit_buffer);
    rw_context_destroy(c.ctx);
    return agree;
}

static void print_heading(void)
{
    printf("%s kernels on %d threads; medians of %d interleaved rounds\n\n",
           rw_isa_name(rw_context_isa(NULL)), rw_context_threads(NULL), ROUNDS);
    puts("| Workload         | Rankwise µs | Plain µs | Speed-up |    Limit µs | Of limit | "
         "Scratch KiB |\n|---|--:|--:|--:|--:|--:|--:|");
}

int main(int count, char **words)
{
    return run_benchmark((benchmark){0, print_heading, run_workload}, count, words);
}
