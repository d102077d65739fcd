/* What a kernel's thread can ask of the shim. */
#ifndef SHIM_THREADS_H
#define SHIM_THREADS_H

#include <cuda_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

extern dim3 threadIdx, blockIdx, gridDim;

typedef struct __attribute__((aligned(16))) uint4 {
    uint32_t x, y, z, w;
} uint4;

void shim_barrier(void);
uint32_t shim_shuffle_xor(uint32_t lanes, uint32_t value, int distance);

#ifdef __cplusplus
}
#endif

#endif
