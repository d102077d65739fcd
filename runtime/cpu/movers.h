/* The vector routines that packing and selection are built on, one set for each instruction set. */
#ifndef RW_CPU_MOVERS_H
#define RW_CPU_MOVERS_H

#include "dtype.h"

#include <rankwise/program.h>

/* One axis of a copy, with its strides in elements. */
typedef struct rw_side {
    int64_t size, to, from;
} rw_side;

typedef void rw_converter(void *to, const void *from, int64_t count);

/* How many of `count` dense keys to pass over because they are at least `*bound`, or with `largest`
 * at most it. It never passes a NaN. Keys are i32, i64, f32 or f64. */
typedef int64_t rw_skipper(const void *keys, int64_t count, rw_dtype dtype, const void *bound,
                           bool largest);

typedef struct rw_movers {
    /* Copies a rectangle of `size`-byte elements. */
    void (*move)(char *to, const char *from, int size, rw_side inner, rw_side outer);
    /* Converts a dense run; indexed by the dtypes to and from. */
    rw_converter *const (*convert)[RW_DTYPE_COUNT];
    /* Orders this thread's streaming stores before its later ones. */
    void (*fence)(void);
    rw_skipper *skip;
} rw_movers;

#define RW_DECLARE_MOVERS(isa, ISA, unused) \
    extern const rw_movers rw_movers_##isa; \
    rw_skipper rw_skip_##isa;               \
    extern rw_converter *const rw_converters_##isa[RW_DTYPE_COUNT][RW_DTYPE_COUNT];
#define RW_LIST_MOVERS(isa, ISA, unused) [RW_ISA_##ISA] = &rw_movers_##isa,

RW_EACH_ISA(RW_DECLARE_MOVERS, )

static inline const rw_movers *rw_movers_for(rw_isa isa)
{
    static const rw_movers *const movers[RW_ISA_COUNT] = {RW_EACH_ISA(RW_LIST_MOVERS, )};
    return movers[isa];
}

#endif
