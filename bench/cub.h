/* The workloads that CUB has a device-wide algorithm for. */
#ifndef BENCH_CUB_H
#define BENCH_CUB_H

#include <cuda_runtime_api.h>
#include <rankwise.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef cudaError_t cub_job(const rw_tensor *result, const rw_tensor *inputs, void *scratch,
                            size_t scratch_bytes);

/* NULL for any other workload. */
cub_job *find_cub_job(const char *workload);

#ifdef __cplusplus
}
#endif

#endif
