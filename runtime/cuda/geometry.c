#include "geometry.h"

#include "blocks.h"
#include "dtype.h"

rw_cuda_bounds rw_cuda_limits = RW_CUDA_USUAL_LIMITS;

enum {
    WARP_SHIFT = 5,
    /* A shorter axis leaves many lanes idle, or half of a tile. */
    LONG_AXIS = 16,
    /* In a block whose threads run across lines, at least this many should; and must. */
    WIDE_BLOCK_SHIFT = 5,
    NARROW_BLOCK_SHIFT = 3,
    /* A member's steps along its line: fewer do not repay merging, and more could be shared. */
    FEW_STEPS = 4,
    MANY_STEPS = 16,
    /* A thread that folds more elements than this merges too many runs in a row. */
    MOST_ELEMENTS = 1 << 14
};

static void use(rw_cuda_job *job, rw_cuda_skeleton skeleton)
{
    job->skeleton = skeleton;
    job->kernel = &job->program->kernels[skeleton];
}

/* ---- Lanes ---- */

/* A plan always has such an axis, if only of size 1. */
static const rw_axis *innermost_axis(const rw_plan *plan, bool reduced)
{
    rw_axis *const *axis = plan->axes;
    while ((*axis)->reduced != reduced)
        axis++;
    return *axis;
}

/* The tensor whose accesses matter most: a full result, or else the largest input. */
static int find_leader(const rw_request *request)
{
    int leader = 0;
    for (int t = 0; t < request->tensor_count; t++) {
        if (t >= request->op->input_count && !rw_is_reduced(request->op, t))
            return t;
        if (request->footprints[t].count > request->footprints[leader].count)
            leader = t;
    }
    return leader;
}

/* Whether adjacent lanes along `lanes` give the leader packs that are whole and aligned. */
static bool suits_wide_accesses(const rw_cuda_job *job, const rw_axis *lanes)
{
    const int t = find_leader(job->request), count = job->kernel->lanes;
    const rw_tensor *leader = job->request->tensors[t];
    bool suits = (uint64_t)lanes->strides[t] <= 1 && lanes->size >= count;
    for (int i = 0; i < job->plan->rank; i++)
        suits &= job->plan->axes[i] == lanes || job->plan->axes[i]->strides[t] % count == 0;
    return suits && (job->request->op->has_axes ||
                     (uintptr_t)leader->data % ((size_t)count * rw_dtype_size(leader->dtype)) == 0);
}

/* The widest gap, up to `most`, that leaves no more than a fifth of the lanes idle. */
static int choose_gap(const rw_cuda_job *job, const rw_axis *lanes, int most)
{
    if (suits_wide_accesses(job, lanes))
        return 0;
    while (most > 0 &&
           rw_round_up(lanes->size, job->kernel->lanes << most) - lanes->size > lanes->size / 4)
        most--;
    return most;
}

/* Lays the lanes along an axis that is not reduced: the innermost if that allows wide accesses,
 * else the first that has room for a whole warp between lanes, else the longest. */
static void walk_across(rw_cuda_job *job)
{
    const rw_axis *lanes = innermost_axis(job->plan, false);
    for (int i = 0; i < job->plan->rank; i++) {
        const rw_axis *axis = job->plan->axes[i];
        if (axis->reduced || (axis != lanes && axis->size <= lanes->size))
            continue;
        lanes = axis;
        if (suits_wide_accesses(job, axis) || choose_gap(job, axis, WARP_SHIFT) == WARP_SHIFT)
            break;
    }
    rw_walk_by_packs(job, lanes, choose_gap(job, lanes, WARP_SHIFT));
}

/* ---- Maps ---- */

/* The axis along which a tensor's elements lie closest; NULL if it moves along none. */
static const rw_axis *densest_axis(const rw_plan *plan, int t)
{
    const rw_axis *densest = NULL;
    for (int i = 0; i < plan->rank; i++) {
        const int64_t stride = rw_magnitude(plan->axes[i]->strides[t]);
        if (stride && (!densest || stride < rw_magnitude(densest->strides[t])))
            densest = plan->axes[i];
    }
    return densest;
}

static void arrange_map(rw_cuda_job *job)
{
    const int input_count = job->request->op->input_count;
    const rw_axis *columns = densest_axis(job->plan, input_count), *rows = NULL;
    uint32_t turned = 0;
    for (int t = 0; t < input_count && columns && columns->size >= LONG_AXIS; t++) {
        const rw_axis *own = densest_axis(job->plan, t);
        if (columns->strides[t] && own != columns && own->size >= LONG_AXIS &&
            (!rows || own == rows)) {
            rows = own;
            turned |= RW_BIT(t);
        }
    }
    use(job, turned ? RW_CUDA_TILED_MAP : RW_CUDA_MAP);
    if (turned)
        rw_walk_by_tiles(job, columns, rows, turned);
    else
        walk_across(job);
}

/* ---- Lines ---- */

int64_t rw_count_blocks(const rw_cuda_job *job, const rw_cuda_teams *teams)
{
    const int64_t count = job->call.launch.outer.count;
    switch (job->skeleton) {
    case RW_CUDA_MAP: return rw_divide_up(count, job->kernel->extent);
    case RW_CUDA_TILED_MAP: return count;
    default: return rw_divide_up(count, RW_CUDA_BLOCK >> teams->size_shift);
    }
}

static int64_t bytes_if_resident(const rw_cuda_job *job, int64_t packs, int size_shift)
{
    const int64_t steps = rw_least(rw_divide_up(packs, 1 << size_shift), INT32_MAX);
    return job->kernel->shared_bytes +
           steps * job->program->resident_inputs * RW_CUDA_PACK_BYTES * RW_CUDA_BLOCK;
}

int64_t rw_count_shared_bytes(const rw_cuda_job *job, const rw_cuda_teams *teams)
{
    return bytes_if_resident(job, teams->resident ? job->call.launch.line.count : 0,
                             teams->size_shift);
}

static bool can_be_resident(const rw_cuda_job *job, int64_t packs, int size_shift)
{
    return job->program->resident_inputs && job->skeleton != RW_CUDA_PAIRS &&
           bytes_if_resident(job, packs, size_shift) <= rw_cuda_limits.shared_bytes;
}

/* The innermost axis that is worth having lanes along says which way they go. */
static rw_cuda_skeleton choose_form(const rw_cuda_job *job)
{
    const rw_request *request = job->request;
    if (request->count <= 1)
        return RW_CUDA_COLUMNS;
    for (int i = 0; i < job->plan->rank; i++) {
        const rw_axis *axis = job->plan->axes[i];
        const rw_cuda_skeleton form = axis->reduced ? RW_CUDA_ROWS : RW_CUDA_COLUMNS;
        if (axis->size >= LONG_AXIS ||
            (axis->size > 1 && axis->size % job->program->kernels[form].lanes == 0))
            return form;
    }
    return request->count > request->domain_size / request->count ? RW_CUDA_ROWS : RW_CUDA_COLUMNS;
}

/* Adjacent threads must take adjacent elements: of one line if the innermost axis is reduced, and
 * else of neighbouring lines. Within that, a team grows until the GPU has `wanted` blocks. */
static void choose_team(rw_cuda_job *job, int64_t lines, int64_t packs, int64_t wanted)
{
    const bool along = job->plan->axes[0]->reduced && job->skeleton != RW_CUDA_PAIRS;
    /* A scan's members confer at every step, so more of them pay only if the GPU would idle. */
    const int64_t many_steps = job->program->scans ? INT64_MAX : MANY_STEPS;
    wanted /= job->program->scans ? 4 : 1;
    int shift = along
                    ? (int)rw_least(WARP_SHIFT, rw_bits_for(packs / FEW_STEPS + 1))
                    : RW_CUDA_BLOCK_SHIFT - (int)rw_least(RW_CUDA_BLOCK_SHIFT, rw_bits_for(lines));
    shift = (int)rw_least(shift, rw_bits_for(packs));
    while (shift < RW_CUDA_BLOCK_SHIFT - (along ? 0 : WIDE_BLOCK_SHIFT) &&
           packs >> shift >= 2 * FEW_STEPS &&
           (packs >> shift > many_steps || lines < wanted * (RW_CUDA_BLOCK >> shift)))
        shift++;
    for (int larger = shift; larger <= RW_CUDA_BLOCK_SHIFT - (along ? 0 : NARROW_BLOCK_SHIFT);
         larger++) {
        if (can_be_resident(job, packs, larger)) {
            shift = larger;
            break;
        }
    }
    job->call.launch.teams.size_shift = shift;
    job->call.launch.teams.member_shift = along ? 0 : RW_CUDA_BLOCK_SHIFT - shift;
}

static void choose_splits(rw_cuda_job *job, int64_t wanted)
{
    rw_cuda_launch *launch = &job->call.launch;
    rw_cuda_teams *teams = &launch->teams;
    const int64_t members = 1 << teams->size_shift, blocks = rw_count_blocks(job, teams);
    const int64_t steps = rw_divide_up(launch->line.count, members);
    int64_t splits = 4 * blocks < wanted ? rw_divide_up(wanted, blocks) : 1;
    splits = rw_most(splits, rw_divide_up(job->request->count / members, MOST_ELEMENTS));
    splits =
        rw_least(splits, rw_least(steps / rw_cuda_limits.steps_per_split, rw_cuda_limits.splits));
    if (job->program->folds || job->program->scans)
        splits =
            rw_least(splits, RW_CUDA_SCRATCH_BYTES / job->kernel->slot_bytes / launch->outer.count -
                                 job->program->folds);
    teams->chunk = rw_most(1, rw_divide_up(steps, rw_most(splits, 1))) * members;
    teams->splits = (int)rw_most(1, rw_divide_up(launch->line.count, teams->chunk));
    teams->resident =
        teams->splits == 1 && can_be_resident(job, launch->line.count, teams->size_shift);
}

/* The longest unreduced axis that no full tensor moves along, if the op has a kernel for that, and
 * the kernel can step through the line by adding to pointers. Else NULL. */
static const rw_axis *find_pairs_axis(const rw_cuda_job *job)
{
    const rw_request *request = job->request;
    const rw_axis *found = NULL;
    int reduced = 0;
    for (int i = 0; job->program->kernels[RW_CUDA_PAIRS].find && i < job->plan->rank; i++) {
        const rw_axis *axis = job->plan->axes[i];
        bool suits = !axis->reduced && axis->size >= RW_CUDA_WARP;
        for (int t = 0; t < request->tensor_count; t++)
            suits &= rw_is_reduced(request->op, t) ||
                     (axis->strides[t] == 0 && request->tensors[t]->device != RW_CPU &&
                      request->tensors[t]->dtype == request->variant->dtypes[t]);
        found = suits && (!found || axis->size > found->size) ? axis : found;
        reduced += axis->reduced;
    }
    return reduced == 1 ? found : NULL;
}

static void arrange_lines(rw_cuda_job *job, int64_t wanted)
{
    const rw_request *request = job->request;
    const rw_cuda_launch *launch = &job->call.launch;
    const rw_axis *paired = find_pairs_axis(job);
    use(job, paired ? RW_CUDA_PAIRS : choose_form(job));
    if (job->skeleton != RW_CUDA_ROWS) {
        if (paired)
            rw_walk_by_packs(job, paired, 0);
        else
            walk_across(job);
        choose_team(job, launch->outer.count, launch->line.count, wanted);
    } else {
        /* A `step` wants each thread's elements in order. So the lanes lie along the line's
         * innermost axis, and a team is at least as large as the gap between them. A scan wants
         * the team's elements in order too, so it has no gap. */
        const rw_axis *lanes = innermost_axis(job->plan, true);
        const int64_t packs =
            request->count / lanes->size * rw_divide_up(lanes->size, job->kernel->lanes);
        choose_team(job, request->domain_size / request->count, packs, wanted);
        const int most = (int)rw_least(WARP_SHIFT, launch->teams.size_shift);
        rw_walk_by_packs(job, lanes, choose_gap(job, lanes, job->program->scans ? 0 : most));
    }
    choose_splits(job, wanted);
}

void rw_choose_geometry(rw_cuda_job *job, int processors)
{
    if (job->request->op->has_axes)
        arrange_lines(job, (int64_t)processors * rw_cuda_limits.blocks_per_processor);
    else
        arrange_map(job);
}
