/* What generated code hands the runtime: programs made of stages, and the kernels that run them.
 * Not for applications: it may change from one release to the next. */
#ifndef RANKWISE_PROGRAM_H
#define RANKWISE_PROGRAM_H

#include <math.h>
#include <rankwise.h>

/* The generator enforces these limits. */
#define RW_MAX_TENSORS 32 /* inputs and results of one op */
#define RW_MAX_PARAMS 32
#define RW_MAX_PORTS 160 /* its tensors and a program's buffers */

#define RW_CACHE_LINE 64 /* bytes */
#define RW_PAGE 4096     /* bytes; addresses this far apart look alike to a core */

/* Elements of c64 and c128. */
typedef struct rw_complex64 {
    float real, imag;
} rw_complex64;
typedef struct rw_complex128 {
    double real, imag;
} rw_complex128;

/* rw_call, without copying the axes. An op without axes may pass null for them. */
rw_status rw_call_op(rw_context *ctx, const rw_op *op, rw_tensor *const *results,
                     const rw_tensor *const *inputs, const rw_scalar *params, const rw_axes *axes);

static inline bool rw_is_elementwise(const rw_op *op)
{
    return !op->has_axes && !op->core_count && !op->gradient.of;
}

/* ---- Programs: device-neutral ---- */

typedef enum rw_buffer_kind {
    RW_BUFFER_STATE,   /* a field of a reduction's state, one per result */
    RW_BUFFER_REDUCED, /* a reduced value that a later stage reads */
    RW_BUFFER_FULL     /* a full value too costly to compute twice */
} rw_buffer_kind;

typedef struct rw_buffer {
    rw_buffer_kind kind;
    rw_dtype dtype;
} rw_buffer;

typedef enum rw_stage_kind {
    RW_STAGE_FOLD,   /* passes over the domain, folding it into states */
    RW_STAGE_FINISH, /* computes reduced values from states and kept inputs */
    RW_STAGE_MAP,    /* passes over the domain, writing full results */
    RW_STAGE_SCAN    /* likewise, from the running value of states */
} rw_stage_kind;

/* A value of a fold's one bool state that no later element can change, as true is for `any`. */
typedef enum rw_verdict { RW_NO_VERDICT, RW_VERDICT_FALSE, RW_VERDICT_TRUE } rw_verdict;

typedef struct rw_stage {
    rw_stage_kind kind;
    uint32_t tensors;             /* a bit for each tensor that it reads or writes */
    int first_state, state_count; /* ports */
    /* Kernels. A pass has one for each form, though they may be the same. `map` serves an op
     * without axes, finishes, or merges two states. */
    int map, along, across, pairs;
    rw_verdict verdict;
} rw_stage;

/* One way to compute a variant. A variant lists its programs fastest first, and the last one
 * suits every call. Ports number the inputs, then the results, then the buffers. */
typedef struct rw_program {
    int64_t max_count; /* the most elements that it can reduce into one result */
    int loops;         /* how many its kernels unroll */
    int cost;          /* per element: vector instructions times bytes per lane */
    int cost_along;    /* likewise, along rows of at least RW_SEARCHED_ROW */
    int merge_cost;    /* vector instructions in its costliest merge of two states */
    bool rounds;       /* some merge does, so that long serial runs would lose digits */
    bool bare;         /* it is one fold, and its finish only copies the one state to the result */
    int stage_count, buffer_count;
    const rw_stage *stages;
    const rw_buffer *buffers;
    /* Its kernels for pairs want these inputs constant along the lanes, and no other full one. */
    uint32_t shared;
    uint32_t contiguous; /* inputs that none of its kernels takes constant along the lanes */
    /* A kernel that only some instruction sets have. A map's or a scan's takes short rows as they
     * lie, and a reduction's takes windows through every stage. With none, lane_bytes is 0. */
    struct {
        int kernel, lane_bytes;
    } short_rows;
    /* Likewise, one that makes every pass at once, each along a line of its own. */
    struct {
        int kernel;
        bool exists;
    } pipeline;
} rw_program;

/* ---- CPU kernels ---- */

/* A kernel for windows takes lines that start at most this far apart, and span at most this. */
#define RW_WINDOW 4 /* elements */

/* argmin and argmax search a row this long. In a shorter one, the second reading would take what
 * the first one saves. */
#define RW_SEARCHED_ROW 128 /* elements */

/* The most rows that a kernel for pairs takes. */
#define RW_PAIRED_ROWS 128

/* A fold may need a loop of one result and a loop of one row besides the axes. */
#define RW_MAX_LOOPS (RW_MAX_RANK + 2)

/* Where a kernel finds a tensor or buffer. Strides count elements, one for each loop. The first
 * is 1, or 0 for a value that is constant along the lanes. */
typedef struct rw_port {
    void *data;
    const int64_t *strides;
    int64_t ahead; /* bytes from what a kernel reads or writes now to what it should prefetch */
    bool primes;   /* it is read as a long run, from afar: see rw_prime_pages */
} rw_port;

/* What a fold reads side by side, since the hardware prefetches several runs faster than one. A
 * kernel that has no code for it reads one run. */
typedef enum rw_abreast {
    RW_ONE_RUN,
    RW_ROWS_ABREAST,  /* across: a tile's rows */
    RW_PARTS_ABREAST, /* along: a part of the whole row for each vector of states */
    RW_LINES_ABREAST  /* along: a tile's lines, which have one row each */
} rw_abreast;

/* One call's work. Loop 0 runs along the lanes. In a fold, loop 1 runs over reduced rows and the
 * loops outside it over results. */
typedef struct rw_tile {
    int64_t sizes[RW_MAX_LOOPS];
    const rw_scalar *params;
    int64_t count;
    int64_t index, index_strides[2]; /* `index` of the first element; its steps in loops 0 and 1 */
    rw_abreast abreast;
    int64_t row_before;   /* parts abreast: lanes of the row before this piece of it */
    int64_t row_length;   /* parts abreast: lanes in all of the row */
    int64_t second_state; /* merge: elements from state a to state b */
    int64_t trail;        /* pipeline: lanes by which the folds are behind the map; whole turns */
    /* Scan: so many loops walk one run of each tensor, and no result is an input. A row's last
     * vector may then spill into the rows that follow it there, which overwrite it. */
    int spilling_loops;
    bool resume;      /* across: go on from the stored state, not the identity */
    bool stream;      /* write the first result past the caches */
    bool fetches;     /* a cheap map: prefetch the inputs. One that streams must. */
    bool prefixed;    /* scan: the second state is that of all the earlier leaves */
    bool totals_only; /* scan: write no results */
} rw_tile;

typedef void rw_kernel(const rw_tile *tile, const rw_port *ports);

/* Calls a kernel that several ops share, with the ports at those places. Inline, its copies would
 * take the compiler a fortieth of a library's build. */
void rw_relay(const rw_tile *tile, const rw_port *ports, rw_kernel *shared, const uint8_t *places,
              int count);

typedef struct rw_kernels {
    int count;
    rw_kernel *const *by_isa[RW_ISA_COUNT];
} rw_kernels;

/* Applies X to each instruction set that is built for this architecture. */
/* clang-format off */
#if defined(__x86_64__)
#define RW_EACH_ISA(X, name) X(portable, PORTABLE, name) X(avx2, AVX2, name) X(avx512, AVX512, name)
#elif defined(__aarch64__)
#define RW_EACH_ISA(X, name) X(portable, PORTABLE, name) X(neon, NEON, name)
#else
#define RW_EACH_ISA(X, name) X(portable, PORTABLE, name)
#endif
/* clang-format on */

#define RW_DECLARE_KERNELS(isa, ISA, name) extern rw_kernel *const name##_##isa[];
#define RW_LIST_KERNELS(isa, ISA, name) [RW_ISA_##ISA] = name##_##isa,

/* ---- CUDA kernels ---- */

typedef struct rw_cuda_kernel {
    const void *(*find)(void); /* gives the function to launch */
    int lanes;
    int extent;       /* a map's packs to a block, or the side of a tiled map's tile */
    int shared_bytes; /* without a resident line */
    int slot_bytes;   /* of one thread's states, in scratch */
} rw_cuda_kernel;

/* An op without axes has the first two kernels, and one with axes the next two. One that folds and
 * has a kept input has the last as well. */
typedef enum rw_cuda_skeleton {
    RW_CUDA_MAP,
    RW_CUDA_TILED_MAP,
    RW_CUDA_ROWS,
    RW_CUDA_COLUMNS,
    RW_CUDA_PAIRS,
    RW_CUDA_SKELETONS
} rw_cuda_skeleton;

typedef struct rw_cuda_program {
    rw_cuda_kernel kernels[RW_CUDA_SKELETONS];
    int unrolled_axes;
    int folds;
    bool maps;           /* a pass after the folds writes full results */
    bool scans;          /* and that pass is a scan */
    int resident_inputs; /* how many inputs more than one pass reads */
} rw_cuda_program;

/* A descriptor is compiled once for the CPU library, and once for the CUDA library. */
#ifdef RW_WITH_CUDA
#define RW_IF_CUDA(program) (program)
#else
#define RW_IF_CUDA(program) NULL
#endif

#endif
