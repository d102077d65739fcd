/* The Rankwise runtime: tensors, views, contexts, reflection and the broadcast iterator.
 * Valid C11 and C++17. A function that returns rw_status changes nothing when it fails. */
#ifndef RANKWISE_H
#define RANKWISE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RW_VERSION "0.1.0"
#define RW_MAX_RANK 16
#define RW_MAX_ITER_TENSORS 16

/* ---- Errors ---- */

typedef enum rw_status {
    RW_OK,
    RW_ERR_SHAPE,
    RW_ERR_DTYPE,
    RW_ERR_RANK,
    RW_ERR_AXIS,
    RW_ERR_OVERLAP,
    RW_ERR_DEVICE,
    RW_ERR_MEMORY,
    RW_ERR_ARGUMENT
} rw_status;

/* The message of this thread's last failure, or "". */
const char *rw_last_error(void);
const char *rw_status_name(rw_status status);

/* ---- Dtypes, in promotion order ---- */

typedef enum rw_dtype {
    RW_NO_DTYPE,
    RW_BOOL,
    RW_I8,
    RW_U8,
    RW_I16,
    RW_U16,
    RW_I32,
    RW_U32,
    RW_I64,
    RW_U64,
    RW_F16,
    RW_BF16,
    RW_F32,
    RW_F64,
    RW_C64,
    RW_C128
} rw_dtype;

/* Bytes per element; 0 for a value that is no dtype. */
size_t rw_dtype_size(rw_dtype dtype);
/* The name that specs use, such as "f32". */
const char *rw_dtype_name(rw_dtype dtype);

/* ---- Shapes and axes ---- */

typedef struct rw_shape {
    int rank;
    int64_t sizes[RW_MAX_RANK];
} rw_shape;

typedef enum rw_axes_kind { RW_AXES_LISTED, RW_AXES_ALL, RW_AXES_TRAILING } rw_axes_kind;

typedef struct rw_axes {
    rw_axes_kind kind;
    bool keepdims;
    int count;
    int list[RW_MAX_RANK];
} rw_axes;

/* These cannot fail: the call that receives a bad shape or list refuses it. */
rw_shape rw_shape_of(int rank, const int64_t *sizes);
rw_axes rw_axes_of(int count, const int *axes);
rw_axes rw_axes_of_kind(rw_axes_kind kind);
/* Makes an RW_NEW result keep its reduced axes, with size 1. */
rw_axes rw_keepdims(rw_axes axes);

#define RW_SCALAR rw_shape_of(0, NULL)
#define RW_ALL_AXES rw_axes_of_kind(RW_AXES_ALL)
/* The last axes: as many as the domain has more than the first given reduced result. */
#define RW_TRAILING_AXES rw_axes_of_kind(RW_AXES_TRAILING)

/* RW_SHAPE(2, 3) and RW_AXES(0, -1). The leading 0 lets the list be empty. */
#ifdef __cplusplus
#define RW_SHAPE(...) rw_shape_from(__VA_ARGS__)
#define RW_AXES(...) rw_axes_from(__VA_ARGS__)
#else
#define RW_LIST_LENGTH(type, ...) ((int)(sizeof((type[]){0, __VA_ARGS__}) / sizeof(type)) - 1)
#define RW_LIST(type, ...) RW_LIST_LENGTH(type, __VA_ARGS__), (const type[]){0, __VA_ARGS__} + 1
#define RW_SHAPE(...) rw_shape_of(RW_LIST(int64_t, __VA_ARGS__))
#define RW_AXES(...) rw_axes_of(RW_LIST(int, __VA_ARGS__))
#endif

/* ---- Tensors ---- */

typedef int rw_device;
#define RW_CPU 0
#define RW_CUDA(n) (1 + (n))

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the optional fields come last */
typedef struct rw_tensor {
    void *data;
    rw_dtype dtype;
    rw_device device;
    int rank;
    int64_t shape[RW_MAX_RANK];
    int64_t strides[RW_MAX_RANK]; /* in elements; may be zero or negative */
    struct rw_owner *owner;       /* private; null in wraps and views */
    bool read_only;               /* calls refuse it, and its views, as a result */
} rw_tensor;

/* Initialises a result that the call is to allocate. */
/* clang-format off */
#ifdef __cplusplus
#define RW_NEW {}
#else
#define RW_NEW {0}
#endif
/* clang-format on */

typedef struct rw_context rw_context;

/* A row-major view of the caller's memory. */
rw_tensor rw_tensor_wrap(const void *data, rw_dtype dtype, rw_shape shape);
/* A row-major tensor that owns uninitialised memory. */
rw_status rw_tensor_alloc(rw_tensor *tensor, rw_dtype dtype, rw_shape shape, rw_device device);
/* Releases what the tensor owns, if anything, and resets it to RW_NEW. */
void rw_tensor_free(rw_tensor *tensor);
/* Prints the values as nested lists, leaving out the middle of a large tensor. */
rw_status rw_tensor_print(FILE *file, const rw_tensor *tensor);
/* Copies between equal shapes of any layout, dtype and device, converting as a spec's `as` does;
 * complex data stays complex. A copy from one device to another has finished when it returns. */
rw_status rw_copy(rw_context *ctx, rw_tensor *to, const rw_tensor *from);
/* Waits for all the work that is queued on a device. The CPU never has any. */
rw_status rw_device_wait(rw_device device);

/* ---- DLPack 1.x, and its older form. Nothing is copied, and no stream is waited for. ---- */

struct DLManagedTensorVersioned;
struct DLManagedTensor;

/* The tensor takes over `managed`: rw_tensor_free calls its deleter. */
rw_status rw_from_dlpack(rw_tensor *tensor, struct DLManagedTensorVersioned *managed);
rw_status rw_from_dlpack_unversioned(rw_tensor *tensor, struct DLManagedTensor *managed);
/* `managed` takes over what the tensor owns, if anything, and the tensor becomes a view of it. */
rw_status rw_to_dlpack(struct DLManagedTensorVersioned **managed, rw_tensor *tensor);
rw_status rw_to_dlpack_unversioned(struct DLManagedTensor **managed, rw_tensor *tensor);

/* ---- Views. They never copy. If `view` is `tensor` itself, it keeps what it owns. ---- */

/* Axis i of the view is axis order[i] of the tensor. */
rw_status rw_view_permute(rw_tensor *view, const rw_tensor *tensor, rw_axes order);
/* Python's start:stop:step. Bounds are clamped: INT64_MAX and INT64_MIN mean "to the end". */
rw_status rw_view_slice(rw_tensor *view, const rw_tensor *tensor, int axis, int64_t start,
                        int64_t stop, int64_t step);
/* One size may be -1. RW_ERR_SHAPE if no strides can express the new shape. */
rw_status rw_view_reshape(rw_tensor *view, const rw_tensor *tensor, rw_shape shape);
/* Inserts an axis of size 1, which becomes axis `axis` of the view. */
rw_status rw_view_unsqueeze(rw_tensor *view, const rw_tensor *tensor, int axis);
rw_status rw_view_broadcast(rw_tensor *view, const rw_tensor *tensor, rw_shape shape);

/* ---- Contexts: settings and scratch, for one thread at a time. NULL is a per-thread default. */

typedef enum rw_isa {
    RW_ISA_PORTABLE,
    RW_ISA_AVX2,
    RW_ISA_AVX512,
    RW_ISA_NEON,
    RW_ISA_COUNT
} rw_isa;

/* Must call task(job, i) once for each i below `tasks`, on any threads and in any order, and
 * return when all have returned. Tasks never wait for each other. */
typedef void rw_task(void *job, int i);
typedef void rw_executor(void *user, int tasks, rw_task *task, void *job);

/* `allocate` returns NULL on failure. Its blocks need no particular alignment. */
typedef struct rw_allocator {
    void *(*allocate)(void *user, size_t bytes);
    void (*release)(void *user, void *block);
    void *user;
} rw_allocator;

/* Merges `later` into `into`. Neither need be aligned. */
typedef void rw_merge(void *job, void *into, const void *later);

/* The processes that an axis is split across, numbered in its order. All call `combine` together,
 * with equal `bytes`, at most 32 KiB. It must merge their `data`, each with those of later numbers,
 * and leave the same bytes in all. `spare` is as large. It returns false if it cannot. */
typedef struct rw_processes {
    int number, count;
    bool (*combine)(void *user, void *data, void *spare, size_t bytes, rw_merge *merge, void *job);
    void *user;
} rw_processes;

rw_status rw_context_create(rw_context **ctx);
/* A one-thread context that keeps itself, its scratch and its RW_NEW results in `buffer`. */
rw_status rw_context_create_in(rw_context **ctx, void *buffer, size_t bytes);
/* Given NULL, releases the scratch of this thread's default context. */
void rw_context_destroy(rw_context *ctx);

/* 0 restores the default: RANKWISE_THREADS, else OpenMP's count. */
rw_status rw_context_set_threads(rw_context *ctx, int threads);
/* A null executor restores OpenMP. */
rw_status rw_context_set_executor(rw_context *ctx, rw_executor *executor, void *user);
/* Serves scratch and RW_NEW results. A null allocator restores malloc. */
rw_status rw_context_set_allocator(rw_context *ctx, const rw_allocator *allocator);
/* The cudaStream_t on which calls on GPU tensors are queued. Calls on CPU tensors ignore it. */
rw_status rw_context_set_stream(rw_context *ctx, void *stream);
/* RW_ERR_DEVICE for an instruction set that the CPU or RANKWISE_ISA rules out. */
rw_status rw_context_set_isa(rw_context *ctx, rw_isa isa);

/* Says that `axis` of the domain is split across processes, which must then all make the same calls
 * of ops that take axes. Null `processes` ends that. */
rw_status rw_context_set_shards(rw_context *ctx, const rw_processes *processes, int axis);

int rw_context_threads(rw_context *ctx);
rw_isa rw_context_isa(rw_context *ctx);
const char *rw_isa_name(rw_isa isa);

/* ---- Reflection. Each library's header declares a null-terminated table, such as rw_ops. ---- */

typedef union rw_scalar {
    double f64;
    int64_t i64;
    bool boolean;
} rw_scalar;

/* Which dtypes an input takes, besides that of the variant. */
typedef enum rw_casts {
    RW_CASTS_PROMOTED, /* those that cast safely, together with the rest of its group */
    RW_CASTS_CONCRETE, /* those that cast safely, and any integer or float into a float */
    RW_CASTS_ANY       /* every dtype, but a complex one only into a complex one */
} rw_casts;

#define RW_MAX_CORE_RANK 2

/* A tensor's last axes, which are no part of the domain. */
typedef struct rw_cores {
    int rank;
    int axes[RW_MAX_CORE_RANK]; /* positions among the op's `cores` */
} rw_cores;

typedef struct rw_core_info {
    const char *name; /* NULL if it is known by its size alone */
    int leader;       /* the same for all core axes that must have one size */
    int size;         /* that the spec fixes, or -1 */
    int param;        /* the param that is its size, or -1 */
    uint32_t among;   /* private */
} rw_core_info;

typedef struct rw_input_info {
    const char *name;
    bool kept;
    rw_casts casts;
    int group; /* the first input that has the same type variable */
    rw_cores cores;
} rw_input_info;

typedef struct rw_result_info {
    const char *name;
    bool reduced;
    rw_cores cores;
} rw_result_info;

typedef struct rw_param_info {
    const char *name;
    rw_dtype dtype; /* RW_F64, RW_I64 or RW_BOOL */
    bool has_default;
    rw_scalar default_value;
} rw_param_info;

/* One combination of dtypes that an op is built for. */
typedef struct rw_variant {
    const rw_dtype *dtypes; /* of the inputs, then of the results */
    int max_rank, unroll;
    bool nonempty;                      /* reducing zero elements is an error */
    bool in_order;                      /* it depends on the order of the reduced elements */
    const struct rw_program *programs;  /* private */
    const struct rw_cuda_program *cuda; /* private */
    uint32_t nonempty_cores;            /* a bit for each core axis that must have an element */
    int recipe_count;                   /* private */
    const struct rw_recipe *recipes;    /* private */
} rw_variant;

/* What an op that `grad` made is the gradient of. */
typedef struct rw_gradient_info {
    const char *of;      /* the op's name; NULL if this is no gradient */
    int input;           /* the result has its shape */
    int cotangent_count; /* they are the last inputs */
} rw_gradient_info;

typedef struct rw_op {
    const char *name, *doc;
    int input_count, result_count, param_count, variant_count;
    const rw_input_info *inputs;
    const rw_result_info *results;
    const rw_param_info *params;
    const rw_variant *variants; /* in promotion order */
    bool has_axes;
    const struct rw_kernels *kernels; /* private */
    bool scans;                       /* it takes exactly one axis */
    int core_count;
    const rw_core_info *cores;
    const struct rw_op *routines; /* private */
    rw_gradient_info gradient;
} rw_op;

/* NULL if the table has no such op. */
const rw_op *rw_find_op(const rw_op *const *ops, const char *name);
/* The variant that inputs of these dtypes are promoted to, or NULL. */
const rw_variant *rw_find_variant(const rw_op *op, const rw_dtype *input_dtypes);

/* Runs an op. Null `params` stands for the defaults; an op without axes ignores `axes`. */
rw_status rw_call(rw_context *ctx, const rw_op *op, rw_tensor *const *results,
                  const rw_tensor *const *inputs, const rw_scalar *params, rw_axes axes);

/* Checks a call's shapes, axes and dtypes, and describes each RW_NEW result: all but `data` is
 * filled in. It reads no data, so data may be null. */
rw_status rw_infer(const rw_op *op, rw_tensor *const *results, const rw_tensor *const *inputs,
                   const rw_scalar *params, rw_axes axes);

/* ---- The iterator: walks the broadcast of several tensors in row-major order ---- */

typedef struct rw_iter {
    int64_t offsets[RW_MAX_ITER_TENSORS]; /* in elements, from each tensor's data */
    int64_t index[RW_MAX_RANK];           /* the current element's coordinates */
    int64_t count;                        /* elements in the broadcast */
    rw_shape shape;
    /* private */
    int tensor_count;
    bool stepped;
    int64_t position;
    int64_t strides[RW_MAX_RANK][RW_MAX_ITER_TENSORS];
} rw_iter;

rw_status rw_iter_init(rw_iter *it, int count, const rw_tensor *const *tensors);
/* Moves to the first or next element; false when there is none. */
bool rw_iter_next(rw_iter *it);
/* Makes the next rw_iter_next arrive at `position`, which is from 0 to it->count. */
rw_status rw_iter_seek(rw_iter *it, int64_t position);

#ifdef __cplusplus
}

extern "C++" {
template <typename... Sizes> inline rw_shape rw_shape_from(Sizes... sizes)
{
    const int64_t list[] = {0, static_cast<int64_t>(sizes)...};
    return rw_shape_of(static_cast<int>(sizeof...(sizes)), list + 1);
}

template <typename... Axes> inline rw_axes rw_axes_from(Axes... axes)
{
    const int list[] = {0, static_cast<int>(axes)...};
    return rw_axes_of(static_cast<int>(sizeof...(axes)), list + 1);
}
}
#endif

#endif
