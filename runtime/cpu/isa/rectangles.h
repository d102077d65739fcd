/* What move.c and turn.c share. Both are built once per instruction set. Within them strides count
 * bytes, and an inline function's `size` is a constant. */
#ifndef RW_CPU_ISA_RECTANGLES_H
#define RW_CPU_ISA_RECTANGLES_H

#include <rankwise/simd.h>

#include "cpu/movers.h"
#include "numbers.h"

#if RW_ISA_BUILT

enum { VECTOR = RW_VECTOR_BYTES, PIECE = 16, PIECES = VECTOR / PIECE };
/* Bytes to prefetch ahead. The hardware loses the stream while a kernel works on the last block. */
enum { AHEAD = 8192 };

/* Calls a function with an element's size as its last argument, and a constant. */
#define BY_SIZE(size, function, ...)          \
    ((size) == 1   ? function(__VA_ARGS__, 1) \
     : (size) == 2 ? function(__VA_ARGS__, 2) \
     : (size) == 4 ? function(__VA_ARGS__, 4) \
     : (size) == 8 ? function(__VA_ARGS__, 8) \
                   : function(__VA_ARGS__, 16))

/* How far vectors have got along one of a rectangle's sides. The rest goes element by element. */
typedef struct moved {
    int64_t inner, outer;
} moved;

moved RW_FOR_ISA(rw_turn)(char *to, const char *from, rw_side inner, rw_side outer, bool far,
                          int size);

#endif
#endif
