#include "walks.h"

#include "dtype.h"

static int64_t byte_stride(const rw_cuda_job *job, const rw_axis *axis, int t)
{
    return axis->strides[t] * rw_dtype_table[job->request->tensors[t]->dtype].size;
}

static int slot_of(bool line, int i)
{
    return line ? RW_CUDA_MAX_AXES - 1 - i : i;
}

/* Adds `size` steps, each of `scale` elements of `axis`, to the walk that the axis belongs to.
 * `counter` counts those elements; RW_CUDA_INDEX also follows `index` by itself. */
static void add_steps(rw_cuda_job *job, const rw_axis *axis, int64_t size, int64_t scale,
                      rw_cuda_counter counter)
{
    rw_cuda_launch *launch = &job->call.launch;
    rw_cuda_walk *walk = axis->reduced ? &launch->line : &launch->outer;
    walk->count *= size;
    if (size <= 1)
        return;
    const int slot = slot_of(axis->reduced, walk->rank++);
    launch->axes[slot].size = (uint64_t)size;
    launch->counter_strides[RW_CUDA_INDEX][slot] = axis->index_stride * scale;
    if (counter != RW_CUDA_COUNTERS)
        launch->counter_strides[counter][slot] = scale;
    for (int t = 0; t < job->request->tensor_count; t++)
        job->call.operands[t].strides[slot] = byte_stride(job, axis, t) * scale;
}

/* How far a walk moves something that has these strides. */
static int64_t reach(const rw_cuda_launch *launch, bool line, const int64_t *strides)
{
    int64_t total = 0;
    for (int i = 0; i < (line ? launch->line : launch->outer).rank; i++)
        total += rw_magnitude(strides[slot_of(line, i)]) *
                 (int64_t)(launch->axes[slot_of(line, i)].size - 1);
    return total;
}

/* Granlund and Montgomery's method, for dividends whose top bit is clear. */
void rw_prepare_division(rw_cuda_axis *axis, bool narrow)
{
    axis->shift = rw_bits_for((int64_t)axis->size);
    const uint64_t excess = (UINT64_C(1) << axis->shift) - axis->size;
    axis->magic = 1 + (narrow ? (excess << 32) / axis->size
                              : (uint64_t)(((__uint128_t)excess << 64) / axis->size));
}

static void finish_walk(rw_cuda_job *job, bool line)
{
    rw_cuda_launch *launch = &job->call.launch;
    rw_cuda_walk *walk = line ? &launch->line : &launch->outer;
    int64_t largest = walk->count;
    for (int c = 0; c < RW_CUDA_COUNTERS; c++)
        largest = rw_most(largest, reach(launch, line, launch->counter_strides[c]));
    for (int t = 0; t < job->request->tensor_count; t++)
        largest = rw_most(largest, reach(launch, line, job->call.operands[t].strides));
    walk->narrow = largest <= rw_cuda_limits.narrow && walk->rank >= 1 &&
                   walk->rank <= job->program->unrolled_axes;
    for (int i = 0; i < walk->rank; i++)
        rw_prepare_division(&launch->axes[slot_of(line, i)], walk->narrow);
}

static void set_lane_stride(rw_cuda_job *job, int t, int64_t bytes)
{
    const rw_tensor *tensor = job->request->tensors[t];
    rw_cuda_operand *operand = &job->call.operands[t];
    operand->lane_stride = bytes;
    if (tensor->device == RW_CPU)
        operand->access = RW_CUDA_BY_VALUE;
    else if (tensor->dtype != job->request->variant->dtypes[t])
        operand->access = RW_CUDA_SCATTERED;
    else if (bytes == rw_dtype_table[tensor->dtype].size)
        operand->access = RW_CUDA_DENSE;
    else
        operand->access = bytes ? RW_CUDA_SCATTERED : RW_CUDA_STRETCHED;
}

void rw_walk_by_packs(rw_cuda_job *job, const rw_axis *lanes, int gap_shift)
{
    rw_cuda_launch *launch = &job->call.launch;
    const int64_t gap = INT64_C(1) << gap_shift, group = gap * job->kernel->lanes;
    launch->lane_extent = lanes->size;
    launch->gap_shift = gap_shift;
    launch->outer.count = launch->line.count = 1;
    for (int i = 0; i < job->plan->rank; i++) {
        const rw_axis *axis = job->plan->axes[i];
        if (axis == lanes) {
            add_steps(job, axis, gap, 1, RW_CUDA_LANE);
            add_steps(job, axis, rw_divide_up(axis->size, group), group, RW_CUDA_LANE);
        } else {
            add_steps(job, axis, axis->size, 1, RW_CUDA_COUNTERS);
        }
    }
    finish_walk(job, false);
    finish_walk(job, true);
    for (int t = 0; t < job->request->tensor_count; t++)
        set_lane_stride(job, t, byte_stride(job, lanes, t) * gap);
}

void rw_walk_by_tiles(rw_cuda_job *job, const rw_axis *columns, const rw_axis *rows,
                      uint32_t turned)
{
    rw_cuda_launch *launch = &job->call.launch;
    const int side = job->kernel->extent;
    launch->lane_extent = columns->size;
    launch->row_extent = rows->size;
    launch->turned = turned;
    launch->outer.count = 1;
    add_steps(job, columns, rw_divide_up(columns->size, side), side, RW_CUDA_LANE);
    add_steps(job, rows, rw_divide_up(rows->size, side), side, RW_CUDA_INDEX);
    for (int i = 0; i < job->plan->rank; i++)
        if (job->plan->axes[i] != columns && job->plan->axes[i] != rows)
            add_steps(job, job->plan->axes[i], job->plan->axes[i]->size, 1, RW_CUDA_COUNTERS);
    finish_walk(job, false);
    for (int t = 0; t < job->request->tensor_count; t++) {
        const bool is_turned = turned & RW_BIT(t);
        set_lane_stride(job, t, byte_stride(job, is_turned ? rows : columns, t));
        job->call.operands[t].strides[slot_of(true, 0)] =
            byte_stride(job, is_turned ? columns : rows, t);
    }
}
