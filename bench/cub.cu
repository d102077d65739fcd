#include "cub.h"
#include "plain.h"

#include <cstring>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_transform.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace
{

float *floats(const rw_tensor &tensor)
{
    return static_cast<float *>(tensor.data);
}

struct exponential {
    __device__ float operator()(float x) const
    {
        return expf(x);
    }
};

struct row_start {
    int64_t length;
    __host__ __device__ int64_t operator()(int64_t row) const
    {
        return row * length;
    }
};

cudaError_t add_same(const rw_tensor *result, const rw_tensor *inputs, void *, size_t)
{
    return cub::DeviceTransform::Transform(
        cuda::std::make_tuple(floats(inputs[0]), floats(inputs[1])), floats(*result),
        count_elements(result), cuda::std::plus<float>{});
}

cudaError_t exp_all(const rw_tensor *result, const rw_tensor *inputs, void *, size_t)
{
    return cub::DeviceTransform::Transform(floats(inputs[0]), floats(*result),
                                           count_elements(result), exponential{});
}

cudaError_t sum_all(const rw_tensor *result, const rw_tensor *inputs, void *scratch, size_t bytes)
{
    return cub::DeviceReduce::Sum(scratch, bytes, floats(inputs[0]), floats(*result),
                                  count_elements(inputs));
}

cudaError_t sum_rows(const rw_tensor *result, const rw_tensor *inputs, void *scratch, size_t bytes)
{
    const auto starts = thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0),
                                                        row_start{inputs->shape[1]});
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, floats(inputs[0]), floats(*result),
                                           inputs->shape[0], starts, starts + 1);
}

} // namespace

cub_job *find_cub_job(const char *workload)
{
    static const struct {
        const char *name;
        cub_job *job;
    } jobs[] = {{"add_same", add_same},
                {"exp", exp_all},
                {"sum_all", sum_all},
                {"sum_rows", sum_rows},
                {"sum_short_rows", sum_rows}};
    for (const auto &each : jobs)
        if (strcmp(each.name, workload) == 0)
            return each.job;
    return nullptr;
}
