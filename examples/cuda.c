/* Standardises each column of a matrix on a GPU. The calls are those that would do it on the CPU.
 *   cc cuda.c $(pkg-config --cflags --libs rankwise-cuda) */
#include <cuda_runtime_api.h>
#include <rw_ops.h>
#include <stdlib.h>

static void check(rw_status status)
{
    if (status != RW_OK) {
        fprintf(stderr, "%s\n", rw_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    float data[2][3] = {{1, 20, -3}, {5, 10, 3}};
    rw_tensor host = rw_tensor_wrap(data, RW_F32, RW_SHAPE(2, 3));
    rw_tensor x = RW_NEW, means = RW_NEW, spreads = RW_NEW;
    check(rw_tensor_alloc(&x, RW_F32, RW_SHAPE(2, 3), RW_CUDA(0)));

    rw_context *ctx;
    cudaStream_t stream;
    if (cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) != cudaSuccess)
        return EXIT_FAILURE;
    check(rw_context_create(&ctx));
    check(rw_context_set_stream(ctx, stream));

    check(rw_copy(ctx, &x, &host));
    /* These three only queue their work. New results are on the device of the inputs. */
    check(rw_mean(ctx, &means, &x, RW_AXES(0)));
    check(rw_std(ctx, &spreads, &x, 0, RW_AXES(0)));
    check(rw_normalize(ctx, &x, &x, &means, &spreads));
    /* A copy to the CPU waits for the stream. */
    check(rw_copy(ctx, &host, &x));
    check(rw_tensor_print(stdout, &host));

    rw_tensor_free(&x);
    rw_tensor_free(&means);
    rw_tensor_free(&spreads);
    rw_context_destroy(ctx);
    return cudaStreamDestroy(stream) == cudaSuccess ? EXIT_SUCCESS : EXIT_FAILURE;
}
