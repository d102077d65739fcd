/* The CUDA back end: the files that describe variants to the skeletons, in the terms of the
 * runtime's rankwise-cuda/formula.cuh. */
#ifndef GEN_CUDA_VARIANTS_H
#define GEN_CUDA_VARIANTS_H

#include "catalogue.h"

void write_cuda_variants(text *out, const library *whole, const instance_group *group);

#endif
