/* Streams, scratch and graphs. The lines are long enough to be split, which takes scratch. */
#include "gpu.h"

TestSuite(streams, .init = stop_rerouting);

enum { LONG = 1 << 20 };

static rw_tensor *long_line(double value)
{
    return ON_GPU(filled(RW_F32, RW_SHAPE(LONG), value));
}

Test(streams, one_context_may_have_work_on_several)
{
    rw_tensor *lines[] = {long_line(1), long_line(2)}, *sums[2];
    cudaStream_t streams[2];
    for (int i = 0; i < 2; i++) {
        sums[i] = ON_GPU(filled(RW_F32, RW_SCALAR, 0));
        streams[i] = new_stream();
    }
    ASSERT_CUDA(cudaDeviceSynchronize());
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(rw_context_set_stream(NULL, streams[i]));
        ASSERT_OK(rw_sum(NULL, sums[i], lines[i], RW_ALL_AXES));
    }
    for (int i = 1; i >= 0; i--) {
        ASSERT_OK(rw_context_set_stream(NULL, streams[i]));
        EXPECT_VALUES(ON_CPU(sums[i]), (i + 1) * LONG);
        ASSERT_CUDA(cudaStreamDestroy(streams[i]));
    }
    rw_context_destroy(NULL);
}

static cudaGraphExec_t end_capture(cudaStream_t stream)
{
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    ASSERT_CUDA(cudaStreamEndCapture(stream, &graph));
    ASSERT_CUDA(cudaGraphInstantiate(&runnable, graph, 0));
    ASSERT_CUDA(cudaGraphDestroy(graph));
    return runnable;
}

/* A capture fails if a call waits, and misses a launch on any other stream. */
Test(streams, a_graph_captures_calls_and_outlasts_larger_ones)
{
    rw_tensor *x = long_line(1), *shares = long_line(0),
              *sum = ON_GPU(filled(RW_F32, RW_SCALAR, 0));
    cudaStream_t stream = new_stream();
    ASSERT_CUDA(cudaDeviceSynchronize());
    ASSERT_OK(rw_context_set_stream(NULL, stream));
    ASSERT_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    ASSERT_OK(rw_add(NULL, x, x, filled(RW_F32, RW_SCALAR, 2)));
    ASSERT_OK(rw_softmax(NULL, shares, x, RW_ALL_AXES));
    ASSERT_OK(rw_sum(NULL, sum, x, RW_ALL_AXES));
    cudaGraphExec_t graph = end_capture(stream);
    EXPECT_VALUES(ON_CPU(sum), 0);

    for (int run = 1; run <= 2; run++) {
        ASSERT_CUDA(cudaGraphLaunch(graph, stream));
        EXPECT_VALUES(ON_CPU(sum), (1 + 2 * run) * LONG);
        EXPECT_VALUES(ON_CPU(sliced(shares, 0, 0, LONG, LONG - 1)), 1.0 / LONG, 1.0 / LONG);
        ASSERT_OK(rw_argmax(NULL, new_result(), stretched(x, RW_SHAPE(3, LONG)), RW_AXES(1)));
    }
    ASSERT_CUDA(cudaGraphExecDestroy(graph));
}

/* The second call needs more temporaries than the first, which must not take the graph's away. */
Test(streams, a_graph_captures_a_recipe_and_outlasts_larger_ones)
{
    rw_tensor *x = ON_GPU(counting(RW_F32, RW_SHAPE(2, 5), 0));
    rw_tensor *middles = ON_GPU(filled(RW_F32, RW_SHAPE(2), 0));
    cudaStream_t stream = new_stream();
    ASSERT_CUDA(cudaDeviceSynchronize());
    ASSERT_OK(rw_context_set_stream(NULL, stream));
    ASSERT_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    ASSERT_OK(rw_cumulative_sum(NULL, x, x, RW_AXES(1)));
    ASSERT_OK(rw_median(NULL, middles, x, RW_AXES(1)));
    cudaGraphExec_t graph = end_capture(stream);

    rw_tensor *far = ON_GPU(filled(RW_F32, RW_SHAPE(5), 1)), *nearest = new_result();
    ASSERT_OK(rw_knn(NULL, nearest, new_result(), far, stretched(far, RW_SHAPE(3 * LONG, 5)), 1,
                     RW_AXES(0)));
    EXPECT_VALUES(ON_CPU(nearest), 0);
    ASSERT_CUDA(cudaGraphLaunch(graph, stream));
    EXPECT_VALUES(ON_CPU(middles), 3, 18);
    ASSERT_CUDA(cudaGraphExecDestroy(graph));
}

Test(streams, what_a_graph_cannot_hold_is_refused_and_the_capture_goes_on)
{
    rw_tensor *x = ON_GPU(VECTOR(RW_F32, 1, 2, 3));
    cudaStream_t stream = new_stream();
    ASSERT_OK(rw_context_set_stream(NULL, stream));
    ASSERT_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    EXPECT_REFUSAL(rw_exp(NULL, new_result(), x), RW_ERR_DEVICE,
                   "exp: cannot allocate out while a graph captures the stream");
    EXPECT_REFUSAL(
        rw_exp(NULL, sliced(x, 0, 1, 3, 1), sliced(x, 0, 0, 2, 1)), RW_ERR_DEVICE,
        "exp: cannot allocate a copy of the overlapped input x while a graph captures the stream");
    EXPECT_REFUSAL(rw_copy(NULL, blank(RW_F32, RW_SHAPE(3)), x), RW_ERR_DEVICE,
                   "rw_copy: a copy between devices waits, so a graph cannot capture it");
    ASSERT_OK(rw_square(NULL, x, x));
    cudaGraphExec_t graph = end_capture(stream);
    ASSERT_CUDA(cudaGraphLaunch(graph, stream));
    EXPECT_VALUES(ON_CPU(x), 1, 4, 9);
    ASSERT_CUDA(cudaGraphExecDestroy(graph));
}
