/* The primitives that kernels are written in. The build picks one target; every target has the
 * same names.
 *
 * Each type fills one register. A kernel runs as many lanes as its widest type has, and a narrower
 * value uses only the low lanes of its register. A bool is a mask, rw_m8 to rw_m64, for lanes of
 * that many bits. f16 and bf16 are f32 from load to store, and a complex type is two registers. */
#ifndef RANKWISE_SIMD_H
#define RANKWISE_SIMD_H

#include <rankwise/program.h>

#if defined(RW_BUILD_AVX512) && defined(__x86_64__)
#include <rankwise/simd/avx512.h>
#elif defined(RW_BUILD_AVX2) && defined(__x86_64__)
#include <rankwise/simd/avx2.h>
#elif defined(RW_BUILD_NEON) && defined(__aarch64__)
#include <rankwise/simd/neon.h>
#elif defined(RW_BUILD_AVX512) || defined(RW_BUILD_AVX2) || defined(RW_BUILD_NEON)
/* An instruction set of another architecture compiles to nothing. */
#define RW_ISA_BUILT 0
#else
#include <rankwise/simd/portable.h>
#endif

#ifndef RW_ISA_BUILT
#define RW_ISA_BUILT 1
/* Whether its cores look too little ahead to overlap long chains by themselves. Kernels then take
 * more vectors in a step. */
#ifndef RW_NEAR_SIGHTED
#define RW_NEAR_SIGHTED 0
#endif
/* Whether kernels for pairs, whose chains are longer still, cut them in two. */
#ifndef RW_CUTS_CHAINS
#define RW_CUTS_CHAINS 0
#endif
/* Whether a whole vector is worth its own code, beside that for a partial one. */
#ifndef RW_SLOW_PARTS
#define RW_SLOW_PARTS 0
#endif
/* Whether a fold along main memory is faster if it reads parts or lines abreast. */
#ifndef RW_MANY_RUNS
#define RW_MANY_RUNS 0
#endif
/* Whether some of its cores read main memory faster if pages are primed. */
#ifndef RW_PRIMES
#define RW_PRIMES 0
#endif
/* Whether it is faster to widen integers as they are loaded, than to widen a mask. */
#ifndef RW_WIDENS_LOADS
#define RW_WIDENS_LOADS 0
#endif
/* Whether short rows of maps and scans, pipelines and windows are worth their own kernels. */
#ifndef RW_SHORT_ROWS
#define RW_SHORT_ROWS 0
#endif
#ifndef RW_PIPELINES
#define RW_PIPELINES 0
#endif
#ifndef RW_WINDOWS
#define RW_WINDOWS 0
#endif
/* How many vectors a cheap map takes in a step, if it stores `bytes` of each. */
#ifndef RW_CHEAP_STEP
#define RW_CHEAP_STEP(bytes) 1
#endif
/* Each of these builds on the ones before it. */
/* clang-format off */
#include <rankwise/simd/arithmetic.h>
#include <rankwise/simd/convert.h>
#include <rankwise/simd/quotient.h>
#include <rankwise/simd/access.h>
#include <rankwise/simd/complex.h>
#include <rankwise/simd/scan.h>
#include <rankwise/simd/search.h>
#include <rankwise/simd/math.h>
/* clang-format on */
#if RW_WINDOWS
#include <rankwise/simd/window.h>
#endif
#endif

#endif
