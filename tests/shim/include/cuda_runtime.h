/* CUDA's additions to C++, which nvcc too includes in every file. */
#ifndef SHIM_CUDA_RUNTIME_H
#define SHIM_CUDA_RUNTIME_H

#include <math.h>
#include <shim_half.h>
#include <shim_threads.h>

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names

#define __global__
#define __device__
#define __shared__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
/* Written after an argument's type, this makes every kernel a function of one pointer. */
#define __grid_constant__ & // NOLINT(bugprone-macro-parentheses)

#define __syncthreads shim_barrier
#define __shfl_xor_sync shim_shuffle_xor

inline uint32_t __umulhi(uint32_t a, uint32_t b)
{
    return uint32_t(uint64_t(a) * b >> 32);
}

inline uint64_t __umul64hi(uint64_t a, uint64_t b)
{
    return uint64_t(__uint128_t(a) * b >> 64);
}

// NOLINTEND(bugprone-reserved-identifier)

/* libm stands in for CUDA's functions, but glibc's tanhf is less accurate than Rankwise requires.
 */
#define tanhf(x) float(tanh(double(x)))

#endif
