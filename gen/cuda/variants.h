/* The CUDA back end: the file that describes an op's variants to the skeletons, in the terms of the
 * runtime's rankwise-cuda/formula.cuh. */
#ifndef GEN_CUDA_VARIANTS_H
#define GEN_CUDA_VARIANTS_H

#include "library.h"

/* Gives the number of its kernels. */
int write_cuda_variants(text *out, const library *whole, const op *own);

#endif
