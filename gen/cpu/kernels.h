/* The CPU back end: the files of kernels, which are built once for each instruction set. */
#ifndef GEN_CPU_KERNELS_H
#define GEN_CPU_KERNELS_H

#include "catalogue.h"

void write_kernels(text *out, const library *whole, const op *own, const op_kernels *listed);
void write_shared_kernels(text *out, const kernel_group *group);

#endif
