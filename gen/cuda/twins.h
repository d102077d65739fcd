/* Twins: programs that compute the same bits from the same bits, so that one kernel serves both.
 * Most are the signed and the unsigned variant of an op. */
#ifndef GEN_CUDA_TWINS_H
#define GEN_CUDA_TWINS_H

#include "lower/program.h"

bool are_twins(const program *a, const program *b);

#endif
