/* Printing a block as C++ for one element. */
#ifndef GEN_CUDA_BLOCKS_H
#define GEN_CUDA_BLOCKS_H

#include "lower/program.h"

/* "f32": the runtime's description of a dtype. */
const char *dtype_in_cuda(dtype type);
/* "float": the type of a value. */
const char *type_in_cuda(dtype type);
/* "tensor_x", "state_sum" or "reduced_mean". The prefix keeps a user's name apart from C++'s. */
const char *port_in_cuda(arena *memory, const program *whole, int number);

/* The statements name `launch`, `at`, `known`, and the states `a` and `b`. If the block stores
 * states, they end by returning them. */
void print_cuda_block(text *out, const program *whole, const block *code);

#endif
