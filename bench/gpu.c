/* Times each workload on a GPU beside a copy of as many bytes and, where it has that job, CUB.
 * It prints a Markdown table. */
#include "cub.h"
#include "operands.h"
#include "options.h"
#include "timing.h"

#include <stdlib.h>

enum { RANKWISE, COPY, CUB, CONTENDERS };

/* A gibibyte of f32, which no GPU's cache comes near. */
#define ELEMENTS (INT64_C(1) << 28)

typedef struct contest {
    operands ours;
    cub_job *cub;
    rw_tensor buffer; /* the copy's, and CUB's scratch */
} contest;

static void require_cuda(cudaError_t error)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "bench: %s\n", cudaGetErrorString(error));
        exit(EXIT_FAILURE);
    }
}

static void run(void *own, int contender, int64_t calls)
{
    contest *c = own;
    char *buffer = c->buffer.data;
    const size_t half = (size_t)c->ours.bytes / 2 / 16 * 16;
    while (calls--) {
        if (contender == RANKWISE)
            call_op(NULL, &c->ours);
        else if (contender == COPY)
            require_cuda(cudaMemcpyAsync(buffer + half, buffer, half, cudaMemcpyDefault, NULL));
        else
            require_cuda(c->cub(&c->ours.result, c->ours.inputs, buffer, (size_t)c->ours.bytes));
    }
    require_cuda(cudaDeviceSynchronize());
}

static bool results_agree(contest *c, const rw_tensor *on_cpu)
{
    bool agree = tensors_agree(&c->ours.result, on_cpu);
    if (c->cub) {
        require_cuda(cudaMemset(c->ours.result.data, 0xFF, (size_t)count_bytes(&c->ours.result)));
        run(c, CUB, 1);
        agree &= tensors_agree(&c->ours.result, on_cpu);
    }
    return agree;
}

static bool run_workload(const workload *work, bool timed)
{
    operands on_cpu = make_operands(work);
    contest c = {copy_operands(&on_cpu, RW_CUDA(0)), find_cub_job(work->name), RW_NEW};
    require(rw_tensor_alloc(&c.buffer, RW_U8, RW_SHAPE(c.ours.bytes), RW_CUDA(0)));
    const bool agree = results_agree(&c, &on_cpu.result);
    free_operands(&on_cpu);
    if (agree && timed) {
        double micros[CONTENDERS];
        time_contenders(run, &c, c.cub ? CONTENDERS : CUB, micros);
        printf("| %-16s | %6.0f | %11.1f | %7.1f | %6.0f%% | ", work->name,
               (double)c.ours.bytes / (1 << 20), micros[RANKWISE], micros[COPY],
               100 * micros[COPY] / micros[RANKWISE]);
        if (c.cub)
            printf("%7.1f | %8.2f |\n", micros[CUB], micros[CUB] / micros[RANKWISE]);
        else
            printf("%7s | %8s |\n", "", "");
    }
    free_operands(&c.ours);
    rw_tensor_free(&c.buffer);
    return agree;
}

static void print_heading(void)
{
    rw_tensor probe = RW_NEW;
    struct cudaDeviceProp gpu;
    require(rw_tensor_alloc(&probe, RW_U8, RW_SHAPE(0), RW_CUDA(0)));
    rw_tensor_free(&probe);
    require_cuda(cudaGetDeviceProperties(&gpu, 0));
    printf("%s; medians of %d interleaved rounds\n\n", gpu.name, ROUNDS);
    puts("| Workload         |    MiB | Rankwise µs | Copy µs | Of copy |  CUB µs | Speed-up |\n"
         "|---|--:|--:|--:|--:|--:|--:|");
}

int main(int count, char **words)
{
    return run_benchmark((benchmark){ELEMENTS, print_heading, run_workload}, count, words);
}
