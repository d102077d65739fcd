#include "shortcut.h"

#include "caches.h"
#include "describe.h"
#include "dtype.h"
#include "slices.h"
#include "tiling.h"

#include <string.h>

/* No call with more elements would gain, and no product of two such counts overflows. */
#define MOST_ELEMENTS (INT64_C(1) << 24)

typedef struct shortcut {
    int input_count, tensor_count;
    const rw_tensor *domain; /* the first result, or in inference the first input */
    const rw_tensor *tensors[RW_MAX_TENSORS];
    int64_t counts[RW_MAX_TENSORS];
    uint32_t varying[RW_MAX_RANK]; /* by axis of the domain: the tensors that move along it */
} shortcut;

static bool is_plain_call(const rw_op *op, rw_tensor *const *results,
                          const rw_tensor *const *inputs, const rw_scalar *params)
{
    return rw_is_elementwise(op) && results && results[0] && inputs && (params || !op->param_count);
}

static bool start(shortcut *call, const rw_op *op, int tensor_count, const rw_tensor *domain)
{
    call->input_count = op->input_count;
    call->tensor_count = tensor_count;
    call->domain = domain;
    memset(call->varying, 0, sizeof call->varying);
    return domain && (unsigned)domain->rank <= RW_MAX_RANK;
}

/* Whether tensor `t` is row-major, usable, and broadcasts to the domain. */
static inline __attribute__((always_inline)) bool survey(shortcut *call, int t,
                                                         const rw_tensor *tensor)
{
    if (!tensor || (unsigned)tensor->rank > (unsigned)call->domain->rank ||
        tensor->device != RW_CPU || !tensor->data || !rw_is_dtype(tensor->dtype) ||
        ((uintptr_t)tensor->data & (uintptr_t)(rw_dtype_table[tensor->dtype].alignment - 1)))
        return false;
    const int missing = call->domain->rank - tensor->rank;
    int64_t count = 1;
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        const int64_t size = tensor->shape[axis];
        if (size == 1)
            continue;
        if (size != call->domain->shape[missing + axis] || tensor->strides[axis] != count ||
            size < 1 || size > MOST_ELEMENTS || (count *= size) > MOST_ELEMENTS)
            return false;
        call->varying[missing + axis] |= RW_BIT(t);
    }
    call->tensors[t] = tensor;
    call->counts[t] = count;
    return true;
}

/* Whether result `t` has the domain's shape, and meets no earlier tensor but an input that it
 * replaces element for element. */
static bool is_safe_to_write(const shortcut *call, int t)
{
    const rw_tensor *result = call->tensors[t];
    const int64_t bytes = call->counts[t] * rw_dtype_table[result->dtype].size;
    for (int s = 0; s < t; s++) {
        const rw_tensor *other = call->tensors[s];
        const int64_t other_bytes = call->counts[s] * rw_dtype_table[other->dtype].size;
        const int64_t gap = (int64_t)((uintptr_t)other->data - (uintptr_t)result->data);
        if (gap < bytes && gap > -other_bytes &&
            (gap != 0 || s >= call->input_count || other_bytes != bytes ||
             call->counts[s] != call->counts[t]))
            return false;
    }
    return !result->read_only && result->rank == call->domain->rank &&
           call->counts[t] == call->counts[call->input_count];
}

/* Safe casts only go upward, so a variant that matches exactly is the one that promotion picks. */
static const rw_variant *exact_variant(const shortcut *call, const rw_op *op)
{
    for (const rw_variant *own = op->variants; own < op->variants + op->variant_count; own++) {
        int t = 0;
        while (t < call->tensor_count && own->dtypes[t] == call->tensors[t]->dtype)
            t++;
        if (t == call->tensor_count)
            return call->domain->rank <= own->max_rank ? own : NULL;
    }
    return NULL;
}

/* Gives a loop to each run of axes that the same tensors move along, and leaves those tensors in
 * `moving`. False if there are more than `loops`, or if no input has one of the axes. */
static bool find_loops(const shortcut *call, int loops, int64_t *sizes, uint32_t *moving)
{
    int used = 0;
    for (int axis = call->domain->rank - 1; axis >= 0; axis--) {
        const uint32_t varying = call->varying[axis];
        if (!varying)
            continue;
        if (used > 0 && moving[used - 1] == varying) {
            sizes[used - 1] *= call->domain->shape[axis];
            continue;
        }
        if (used == loops || __builtin_ctz(varying) >= call->input_count)
            return false;
        sizes[used] = call->domain->shape[axis];
        moving[used++] = varying;
    }
    for (; used < loops; used++) {
        sizes[used] = 1;
        moving[used] = 0;
    }
    return true;
}

/* Whether a map gains nothing by threads, by prefetches or by longer rows. */
static bool is_tiny(const rw_context *ctx, const rw_program *program, int64_t elements, int64_t row)
{
    enum { MOST_IN_FIRST_CACHE = 8192 };
    return elements <= MOST_IN_FIRST_CACHE && !rw_may_fuse_rows(elements, row) &&
           elements * program->cost < 2 * rw_tuning_for(ctx->isa)->work_per_worker;
}

static bool run_unplanned(rw_context *ctx, const shortcut *call, const rw_op *op,
                          const rw_variant *variant, const rw_scalar *params)
{
    const rw_program *program = variant->programs;
    const int64_t elements = call->counts[call->input_count];
    const int loops = program->loops;
    rw_dense_map map;
    int64_t *sizes = map.tile.sizes;
    uint32_t moving[RW_MAX_LOOPS];
    if (loops < 1 || !find_loops(call, loops, sizes, moving))
        return false;
    for (int t = 0; t < call->tensor_count; t++) {
        map.ports[t] = (rw_port){call->tensors[t]->data, map.strides[t], RW_NEARBY, false};
        int64_t stride = 1;
        for (int loop = 0; loop < loops; loop++) {
            const bool moves = moving[loop] >> t & 1;
            map.strides[t][loop] = moves ? stride : 0;
            stride *= moves ? sizes[loop] : 1;
        }
    }
    map.op = op;
    map.variant = variant;
    map.counts = call->counts;
    map.tile.params = params;
    map.tile.stream = map.tile.fetches = false;
    if (!is_tiny(ctx, program, elements, sizes[0]))
        return rw_run_in_slices(ctx, &map);
    rw_choose_dense_kernel(&map, ctx->isa, 0);
    if (ctx->trace)
        rw_trace_shortcut(&map, ctx->isa, 1);
    map.kernel(&map.tile, map.ports);
    return true;
}

/* Gives each axis its place by falling stride. False if they are in that order already. */
static bool rank_axes(const rw_tensor *tensor, int *places)
{
    bool moves = false;
    for (int axis = 0; axis < tensor->rank; axis++) {
        for (int earlier = 0; earlier < axis; earlier++) {
            const bool passes = tensor->strides[axis] > tensor->strides[earlier];
            places[passes ? earlier : axis]++;
            moves |= passes;
        }
    }
    return moves;
}

/* Tensors that share another order of their axes, as column-major ones do, have row-major views. */
__attribute__((noinline)) static bool run_permuted(rw_context *ctx, const rw_op *op,
                                                   rw_tensor *const *results,
                                                   const rw_tensor *const *inputs,
                                                   const rw_scalar *params)
{
    int places[RW_MAX_RANK] = {0};
    if (!results[0]->data || !rank_axes(results[0], places))
        return false;
    rw_tensor views[RW_MAX_TENSORS], *all[RW_MAX_TENSORS] = {0};
    for (int t = 0; t < op->input_count + op->result_count; t++) {
        const rw_tensor *given = t < op->input_count ? inputs[t] : results[t - op->input_count];
        if (!given || (given->rank != results[0]->rank && given->rank != 0))
            return false;
        all[t] = &views[t];
        views[t] = *given;
        for (int axis = 0; axis < given->rank; axis++) {
            views[t].shape[places[axis]] = given->shape[axis];
            views[t].strides[places[axis]] = given->strides[axis];
        }
    }
    return rw_take_shortcut(ctx, op, all + op->input_count, (const rw_tensor *const *)all, params);
}

bool rw_take_shortcut(rw_context *ctx, const rw_op *op, rw_tensor *const *results,
                      const rw_tensor *const *inputs, const rw_scalar *params)
{
    shortcut call;
    if (!is_plain_call(op, results, inputs, params) ||
        !start(&call, op, op->input_count + op->result_count, results[0]))
        return false;
    bool has_full_rank = false;
    for (int t = 0; t < call.tensor_count; t++) {
        const bool is_input = t < call.input_count;
        if (!survey(&call, t, is_input ? inputs[t] : results[t - call.input_count]))
            return run_permuted(ctx, op, results, inputs, params);
        if (!is_input && !is_safe_to_write(&call, t))
            return false;
        has_full_rank |= is_input && call.tensors[t]->rank == call.domain->rank;
    }
    const rw_variant *variant = exact_variant(&call, op);
    return has_full_rank && variant && run_unplanned(ctx, &call, op, variant, params);
}

bool rw_infer_by_shortcut(const rw_op *op, rw_tensor *const *results,
                          const rw_tensor *const *inputs, const rw_scalar *params)
{
    shortcut call;
    if (!is_plain_call(op, results, inputs, params) || op->result_count != 1 ||
        !rw_is_new(results[0]) || !op->input_count || !start(&call, op, op->input_count, inputs[0]))
        return false;
    for (int t = 0; t < op->input_count; t++)
        if (!survey(&call, t, inputs[t]))
            return false;
    const rw_variant *variant = exact_variant(&call, op);
    if (!variant)
        return false;
    rw_describe_new(results[0], variant->dtypes[op->input_count], RW_CPU, call.domain->rank,
                    call.domain->shape);
    return true;
}
