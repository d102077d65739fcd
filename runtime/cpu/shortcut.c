#include "shortcut.h"

#include "caches.h"
#include "describe.h"
#include "dtype.h"
#include "slices.h"
#include "tiling.h"

/* No call with more elements would gain, and no product of two such counts overflows. */
#define MOST_ELEMENTS (INT64_C(1) << 24)

/* These are inlined, so that their loops over tensors unroll where the counts are constants. */
#define UNROLLED static inline __attribute__((always_inline))
#define EACH_BELOW(t, count) _Pragma("GCC unroll 3") for (int(t) = 0; (t) < (count); (t)++)

typedef struct shortcut {
    const rw_tensor *tensors[RW_MAX_TENSORS];
    const rw_tensor *domain; /* the first result, or in inference the first input */
    int input_count, tensor_count, loops;
} shortcut;

static bool is_plain_call(const rw_op *op, rw_tensor *const *results,
                          const rw_tensor *const *inputs, const rw_scalar *params)
{
    return rw_is_elementwise(op) && results && results[0] && inputs && (params || !op->param_count);
}

UNROLLED bool is_usable(const rw_tensor *tensor, int most_rank)
{
    return tensor && (unsigned)tensor->rank <= (unsigned)most_rank && tensor->device == RW_CPU &&
           tensor->data && rw_is_dtype(tensor->dtype) &&
           !((uintptr_t)tensor->data & (uintptr_t)(rw_dtype_table[tensor->dtype].alignment - 1));
}

/* Gives a loop to each run of axes that the same tensors move along. False unless every tensor is
 * row-major and broadcasts to the domain, and each of its axes is an input's. */
UNROLLED bool find_loops(shortcut *call, rw_dense_map *map)
{
    EACH_BELOW(t, call->tensor_count)
        map->counts[t] = 1;
    int64_t elements = 1;
    uint32_t inner = 0;
    for (int back = 1; back <= call->domain->rank; back++) {
        const int64_t size = call->domain->shape[call->domain->rank - back];
        if (size < 1 || size > MOST_ELEMENTS || (elements *= size) > MOST_ELEMENTS)
            return false;
        uint32_t moving = 0;
        EACH_BELOW(t, call->tensor_count) {
            const rw_tensor *tensor = call->tensors[t];
            const int axis = tensor->rank - back;
            map->strides[t][call->loops] = 0;
            if (axis < 0 || tensor->shape[axis] == 1)
                continue;
            if (tensor->shape[axis] != size || tensor->strides[axis] != map->counts[t])
                return false;
            map->strides[t][call->loops] = map->counts[t];
            map->counts[t] *= size;
            moving |= RW_BIT(t);
        }
        if (!moving)
            continue;
        if (__builtin_ctz(moving) >= call->input_count)
            return false;
        if (moving == inner)
            map->tile.sizes[call->loops - 1] *= size;
        else
            map->tile.sizes[call->loops++] = size;
        inner = moving;
    }
    return true;
}

UNROLLED bool survey(shortcut *call, rw_dense_map *map)
{
    if (!call->domain || (unsigned)call->domain->rank > RW_MAX_RANK)
        return false;
    call->loops = 0;
    bool has_full_rank = false;
    EACH_BELOW(t, call->tensor_count) {
        if (!is_usable(call->tensors[t], call->domain->rank))
            return false;
        has_full_rank |= t < call->input_count && call->tensors[t]->rank == call->domain->rank;
    }
    return has_full_rank && find_loops(call, map);
}

/* Whether result `t` has the domain's shape, and meets no earlier tensor but an input that it
 * replaces element for element. */
UNROLLED bool is_safe_to_write(const shortcut *call, const int64_t *counts, int t)
{
    const rw_tensor *result = call->tensors[t];
    const int64_t bytes = counts[t] * rw_dtype_table[result->dtype].size;
    EACH_BELOW(s, t) {
        const rw_tensor *other = call->tensors[s];
        const int64_t other_bytes = counts[s] * rw_dtype_table[other->dtype].size;
        const int64_t gap = (int64_t)((uintptr_t)other->data - (uintptr_t)result->data);
        if (gap < bytes && gap > -other_bytes &&
            (gap != 0 || s >= call->input_count || other_bytes != bytes || counts[s] != counts[t]))
            return false;
    }
    return !result->read_only && result->rank == call->domain->rank &&
           counts[t] == counts[call->input_count];
}

/* Safe casts only go upward, so a variant that matches exactly is the one that promotion picks.
 * Variants are sorted by their inputs' dtypes, and floats, the most common, are near the end. */
UNROLLED const rw_variant *exact_variant(const shortcut *call, const rw_op *op)
{
    const rw_variant *const end = op->variants + op->variant_count, *own = end;
    while (own > op->variants && own[-1].dtypes[0] >= call->tensors[0]->dtype)
        own--;
    for (; own < end; own++) {
        bool matches = true;
        EACH_BELOW(t, call->tensor_count)
            matches &= own->dtypes[t] == call->tensors[t]->dtype;
        if (matches)
            return call->domain->rank <= own->max_rank ? own : NULL;
    }
    return NULL;
}

/* Whether a map gains nothing by threads, by prefetches or by longer rows. */
static bool is_tiny(const rw_context *ctx, const rw_program *program, int64_t elements, int64_t row)
{
    enum { MOST_IN_FIRST_CACHE = 8192 };
    return elements <= MOST_IN_FIRST_CACHE && !rw_may_fuse_rows(elements, row) &&
           elements * program->cost < 2 * rw_tuning_for(ctx->isa)->work_per_worker;
}

UNROLLED bool run_unplanned(rw_context *ctx, const shortcut *call, rw_dense_map *map)
{
    const rw_program *program = map->variant->programs;
    if (program->loops < 1 || program->loops < call->loops)
        return false;
    for (int loop = call->loops; loop < program->loops; loop++) {
        map->tile.sizes[loop] = 1;
        EACH_BELOW(t, call->tensor_count)
            map->strides[t][loop] = map->counts[t];
    }
    EACH_BELOW(t, call->tensor_count)
        map->ports[t] = (rw_port){call->tensors[t]->data, map->strides[t], RW_NEARBY, false};
    map->tile.stream = map->tile.fetches = false;
    if (!is_tiny(ctx, program, map->counts[call->input_count], map->tile.sizes[0]))
        return rw_run_in_slices(ctx, map);
    rw_choose_dense_kernel(map, ctx->isa, false);
    if (ctx->trace)
        rw_trace_shortcut(map, ctx->isa, 1);
    map->kernel(&map->tile, map->ports);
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
    if (!is_usable(results[0], RW_MAX_RANK) || !rank_axes(results[0], places))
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

UNROLLED bool take_shortcut(rw_context *ctx, const rw_op *op, rw_tensor *const *results,
                            const rw_tensor *const *inputs, const rw_scalar *params,
                            int input_count, int result_count)
{
    shortcut call;
    rw_dense_map map;
    call.domain = results[0];
    call.input_count = input_count;
    call.tensor_count = input_count + result_count;
    EACH_BELOW(t, call.tensor_count)
        call.tensors[t] = t < input_count ? inputs[t] : results[t - input_count];
    if (!survey(&call, &map))
        return run_permuted(ctx, op, results, inputs, params);
    for (int t = input_count; t < call.tensor_count; t++)
        if (!is_safe_to_write(&call, map.counts, t))
            return false;
    map.op = op;
    map.variant = exact_variant(&call, op);
    map.tile.params = params;
    return map.variant && run_unplanned(ctx, &call, &map);
}

bool rw_take_shortcut(rw_context *ctx, const rw_op *op, rw_tensor *const *results,
                      const rw_tensor *const *inputs, const rw_scalar *params)
{
    if (!is_plain_call(op, results, inputs, params))
        return false;
    /* A tiny binary call takes a quarter less time by a copy of its own. */
    if (op->input_count == 2 && op->result_count == 1)
        return take_shortcut(ctx, op, results, inputs, params, 2, 1);
    return take_shortcut(ctx, op, results, inputs, params, op->input_count, op->result_count);
}

bool rw_infer_by_shortcut(const rw_op *op, rw_tensor *const *results,
                          const rw_tensor *const *inputs, const rw_scalar *params)
{
    if (!is_plain_call(op, results, inputs, params) || op->result_count != 1 ||
        !rw_is_new(results[0]) || !op->input_count)
        return false;
    shortcut call;
    rw_dense_map map;
    call.domain = inputs[0];
    call.input_count = call.tensor_count = op->input_count;
    EACH_BELOW(t, op->input_count)
        call.tensors[t] = inputs[t];
    const rw_variant *variant = survey(&call, &map) ? exact_variant(&call, op) : NULL;
    if (!variant)
        return false;
    rw_describe_new(results[0], variant->dtypes[op->input_count], RW_CPU, call.domain->rank,
                    call.domain->shape);
    return true;
}
