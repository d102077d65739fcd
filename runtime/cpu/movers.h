/* The vector routines that packing is built on, one set for each instruction set. */
#ifndef RW_CPU_MOVERS_H
#define RW_CPU_MOVERS_H

#include <rankwise/program.h>

/* One axis of a copy, with its strides in elements. */
typedef struct rw_side {
    int64_t size, to, from;
} rw_side;

typedef void rw_converter(void *to, const void *from, int64_t count);

typedef struct rw_movers {
    /* Copies a rectangle of `size`-byte elements. */
    void (*move)(char *to, const char *from, int size, rw_side inner, rw_side outer);
    /* Converts a dense run; indexed by the dtypes to and from. */
    rw_converter *const (*convert)[RW_F64 + 1];
    /* Orders this thread's streaming stores before its later ones. */
    void (*fence)(void);
} rw_movers;

#define RW_DECLARE_MOVERS(isa, ISA, unused) \
    extern const rw_movers rw_movers_##isa; \
    extern rw_converter *const rw_converters_##isa[RW_F64 + 1][RW_F64 + 1];
#define RW_LIST_MOVERS(isa, ISA, unused) [RW_ISA_##ISA] = &rw_movers_##isa,

RW_EACH_ISA(RW_DECLARE_MOVERS, )

#endif
