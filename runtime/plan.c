#include "plan.h"

#include "dtype.h"
#include "shape.h"
#include "shards/shard.h"

static rw_axis *add_axis(rw_plan *plan, int64_t size, bool reduced)
{
    rw_axis *axis = &plan->storage[plan->rank];
    plan->axes[plan->rank++] = axis;
    axis->size = size;
    axis->reduced = reduced;
    axis->index_stride = axis->state_stride = 0;
    return axis;
}

static int64_t stride_in_domain(const rw_request *request, int t, int axis)
{
    const rw_tensor *tensor = request->tensors[t];
    if (!(request->lacking & RW_BIT(t)))
        return rw_stride_along(tensor, request->domain.rank, axis);
    if (request->reduced_axes & RW_BIT(axis))
        return 0;
    return tensor->strides[axis - __builtin_popcount(request->reduced_axes & (RW_BIT(axis) - 1))];
}

static void add_domain_axes(const rw_request *request, rw_plan *plan)
{
    const rw_shard *shard = request->shard;
    int64_t index_stride = 1, state_stride = shard && shard->combines;
    for (int from = request->domain.rank - 1; from >= 0; from--) {
        int64_t size = request->domain.sizes[from];
        bool reduced = request->reduced_axes & RW_BIT(from);
        if (size == 1 || (reduced && request->count == 0))
            continue;
        rw_axis *axis = add_axis(plan, size, reduced);
        for (int t = 0; t < request->tensor_count; t++) {
            bool touched = request->count > 0 || rw_is_reduced(request->op, t);
            axis->strides[t] = touched ? stride_in_domain(request, t, from) : 0;
        }
        if (!reduced) {
            axis->state_stride = state_stride;
            state_stride *= size;
        } else if (request->variant->in_order) {
            axis->index_stride = shard ? shard->index_strides[from] : index_stride;
            index_stride *= size;
        }
    }
}

/* Positive if `outer` had better run inside `inner`, 0 if no tensor minds. Each tensor that moves
 * along both votes with its bytes, and a result's vote counts for more: scattering costs more
 * than gathering. */
static double votes_to_swap(const rw_request *request, const rw_axis *inner, const rw_axis *outer)
{
    if (inner->reduced && outer->reduced && request->variant->in_order)
        return -1;
    double votes = 0;
    for (int t = 0; t < request->tensor_count; t++) {
        int64_t near = rw_magnitude(inner->strides[t]), far = rw_magnitude(outer->strides[t]);
        if (near == 0 || far == 0 || near == far)
            continue;
        double bytes =
            (double)request->footprints[t].count * rw_dtype_table[request->tensors[t]->dtype].size;
        double weight = t < request->op->input_count ? bytes : 1.5 * bytes;
        votes += far < near ? weight : -weight;
    }
    return votes;
}

static void order_by_stride(const rw_request *request, rw_plan *plan)
{
    for (int from = 1; from < plan->rank; from++) {
        rw_axis *axis = plan->axes[from];
        int to = from;
        for (int inner = from - 1; inner >= 0; inner--) {
            double votes = votes_to_swap(request, plan->axes[inner], axis);
            if (votes < 0)
                break;
            if (votes > 0)
                to = inner;
        }
        for (int i = from; i > to; i--)
            plan->axes[i] = plan->axes[i - 1];
        plan->axes[to] = axis;
    }
}

static bool adjacent(const rw_request *request, const rw_axis *inner, const rw_axis *outer)
{
    if (inner->reduced != outer->reduced ||
        outer->index_stride != inner->index_stride * inner->size ||
        outer->state_stride != inner->state_stride * inner->size)
        return false;
    for (int t = 0; t < request->tensor_count; t++)
        if (outer->strides[t] != inner->strides[t] * inner->size)
            return false;
    return true;
}

static void merge_adjacent(const rw_request *request, rw_plan *plan)
{
    int rank = 0;
    for (int i = 0; i < plan->rank; i++)
        if (rank > 0 && adjacent(request, plan->axes[rank - 1], plan->axes[i]))
            plan->axes[rank - 1]->size *= plan->axes[i]->size;
        else
            plan->axes[rank++] = plan->axes[i];
    plan->rank = rank;
}

static void ensure_axis(const rw_request *request, rw_plan *plan, bool reduced, int64_t size)
{
    for (int i = 0; i < plan->rank; i++)
        if (plan->axes[i]->reduced == reduced)
            return;
    rw_axis *axis = add_axis(plan, size, reduced);
    for (int t = 0; t < request->tensor_count; t++)
        axis->strides[t] = 0;
}

bool rw_has_work(const rw_request *request)
{
    bool any = false;
    for (int t = request->op->input_count; t < request->tensor_count; t++)
        any |= request->footprints[t].count > 0;
    if (!request->shard)
        return any;
    /* A gradient that is summed along an empty axis is 0. */
    const uint32_t summed = request->reduced_axes | request->stretched_axes;
    for (int axis = 0; axis < request->domain.rank; axis++)
        if (request->domain.sizes[axis] == 0 && !(summed & RW_BIT(axis)))
            return false;
    return true;
}

void rw_make_plan(const rw_request *request, rw_plan *plan)
{
    plan->rank = 0;
    add_domain_axes(request, plan);
    order_by_stride(request, plan);
    ensure_axis(request, plan, false, 1);
    if (request->op->has_axes)
        ensure_axis(request, plan, true, request->count);
    merge_adjacent(request, plan);
}
