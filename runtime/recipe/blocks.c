#include "blocks.h"

#include "dtype.h"
#include "memory.h"
#include "shape.h"
#include "shards/shard.h"

rw_block_bounds rw_block_bytes = RW_USUAL_BLOCK_BYTES;

/* For as long as it can give up reduced elements instead, a block keeps enough results to fill
 * cache lines, and more if they share what they read. */
enum { ENOUGH_RESULTS = 16, ENOUGH_SHARERS = 128, ENOUGH_ELEMENTS = 256 };

static uint32_t all_axes(const rw_request *request)
{
    return RW_BIT(request->domain.rank) - 1;
}

/* ---- Spans ---- */

static uint32_t span_of_tensor(const rw_request *request, int t)
{
    const rw_op *op = request->op;
    if (t >= rw_first_cotangent(op) && !rw_is_gradient(op, t))
        return all_axes(request) & ~(rw_is_reduced(op, t) ? request->reduced_axes : 0);
    const int rank = request->domain.rank + rw_cores_of(op, t)->rank;
    /* A shard of size 1 must get the blocks that the others do. */
    uint32_t span = request->shard && !rw_is_reduced(op, t) ? RW_BIT(request->shard->axis) : 0;
    for (int axis = 0; axis < request->domain.rank; axis++)
        span |= rw_size_along(request->tensors[t], rank, axis) != 1 ? RW_BIT(axis) : 0;
    return span;
}

uint32_t rw_span_of_step(const rw_blocking *blocking, const rw_step *step)
{
    const rw_request *request = blocking->request;
    uint32_t span = step->along == RW_ALONG_REDUCED_AXES ? request->reduced_axes : 0;
    span |= step->sums ? request->stretched_axes : 0;
    for (int i = 0; i < step->operand_count; i++)
        span |= blocking->spans[step->operands[i].source];
    return span;
}

static rw_dtype dtype_of(const rw_blocking *blocking, int source)
{
    const rw_request *request = blocking->request;
    return source < request->tensor_count ? request->tensors[source]->dtype
                                          : blocking->dtypes[source - request->tensor_count];
}

static void find_spans(rw_blocking *blocking)
{
    const rw_request *request = blocking->request;
    const rw_recipe *recipe = request->recipe;
    for (int t = 0; t < request->tensor_count; t++)
        blocking->spans[t] = span_of_tensor(request, t);
    for (int i = 0; i < recipe->temporary_count; i++) {
        const bool whole = recipe->temporaries[i].dense == RW_ALONG_REDUCED_AXES;
        blocking->spans[request->tensor_count + i] = whole ? request->reduced_axes : 0;
        blocking->dtypes[i] = RW_NO_DTYPE; /* unless some step writes it */
    }
    for (const rw_step *step = recipe->steps; step < recipe->steps + recipe->step_count; step++) {
        const uint32_t span = rw_span_of_step(blocking, step);
        for (int o = step->input_count; o < step->operand_count; o++) {
            const int source = step->operands[o].source, i = source - request->tensor_count;
            if (i < 0)
                continue;
            const bool full = recipe->temporaries[i].varies & RW_ALONG_REDUCED_AXES;
            blocking->spans[source] = span & ~(full ? 0 : request->reduced_axes);
            /* A look-up only moves bits. Whatever reads them converts them. */
            blocking->dtypes[i] = step->kind == RW_STEP_PICK
                                      ? dtype_of(blocking, step->operands[0].source)
                                      : recipe->temporaries[i].dtype;
        }
    }
}

/* ---- Extents ---- */

static double volume(const rw_blocking *blocking, uint32_t axes)
{
    double product = 1;
    RW_EACH_BIT(axis, axes)
        product *= (double)blocking->extents[axis];
    return product;
}

double rw_bytes_of_temporary(const rw_blocking *blocking, int i)
{
    const rw_request *request = blocking->request;
    double bytes = rw_dtype_table[blocking->dtypes[i]].size *
                   volume(blocking, blocking->spans[request->tensor_count + i]);
    RW_EACH_BIT(c, request->recipe->temporaries[i].varies / RW_ALONG_CORE(0))
        bytes *= (double)request->core_sizes[c];
    return bytes;
}

/* The bytes of the temporaries that span any of `axes`. */
static double bytes_along(const rw_blocking *blocking, uint32_t axes)
{
    const rw_request *request = blocking->request;
    double bytes = 0;
    for (int i = 0; i < request->recipe->temporary_count; i++)
        if (blocking->spans[request->tensor_count + i] & axes)
            bytes +=
                rw_bytes_of_temporary(blocking, i) * (1 + request->recipe->temporaries[i].carried);
    return bytes;
}

/* Halves the outermost of some axes that can be, so that a block is a run in row-major order. Whole
 * vectors are kept where there are several. */
static void halve(rw_blocking *blocking, uint32_t axes)
{
    RW_EACH_BIT(axis, axes) {
        int64_t *extent = &blocking->extents[axis];
        if (*extent > 1) {
            *extent = rw_round_up(rw_divide_up(*extent, 2), *extent > 128 ? 64 : 1);
            return;
        }
    }
}

/* A CPU takes up the best so far anew for each piece of a line, and sets a bar only in the first.
 */
static bool wants_whole_lines(const rw_request *request)
{
    const rw_recipe *recipe = request->recipe;
    bool selects = false;
    for (const rw_step *step = recipe->steps; step < recipe->steps + recipe->step_count; step++)
        selects |= step->kind == RW_STEP_SMALLEST || step->kind == RW_STEP_LARGEST;
    return selects && request->device == RW_CPU;
}

/* With whole lines, a CPU's later sweeps find what an earlier one has computed. */
static bool gains_by_whole_lines(const rw_request *request)
{
    const rw_recipe *recipe = request->recipe;
    bool repeats = false;
    for (const rw_step *step = recipe->steps; step < recipe->steps + recipe->step_count; step++)
        repeats |= (step->space & RW_ALONG_REDUCED_AXES) && __builtin_popcountll(step->sweeps) > 1;
    return repeats && request->device == RW_CPU;
}

static void take_whole_domain(rw_blocking *blocking)
{
    const rw_request *request = blocking->request;
    for (int axis = 0; axis < request->domain.rank; axis++)
        blocking->extents[axis] = request->domain.sizes[axis];
    if (request->shard)
        blocking->extents[request->shard->axis] = request->shard->longest;
}

/* Halves the domain until its temporaries fit. True if that cuts no reduced axis. */
static bool fit_block(rw_blocking *blocking, uint32_t kept, uint32_t cut, int enough_results)
{
    const double budget = (double)(blocking->request->device == RW_CPU ? rw_block_bytes.on_cpu
                                                                       : rw_block_bytes.on_gpu);
    bool whole = true;
    take_whole_domain(blocking);
    while (bytes_along(blocking, kept | cut) > budget) {
        const double results = volume(blocking, kept), elements = volume(blocking, cut);
        /* Fewer results do not help if most of the bytes are the same for them all. */
        const double by_result = results > 1 ? bytes_along(blocking, kept) : 0;
        const double by_element = elements > 1 ? bytes_along(blocking, cut) : 0;
        if (by_result <= budget / 2 && by_element <= budget / 2)
            break;
        const bool spare_results = results <= enough_results && elements > ENOUGH_ELEMENTS;
        const bool cuts = by_element > budget / 2 && (spare_results || by_result <= budget / 2);
        halve(blocking, cuts ? cut : kept);
        whole &= !cuts;
    }
    return whole;
}

static void choose_extents(rw_blocking *blocking)
{
    const rw_request *request = blocking->request;
    const rw_recipe *recipe = request->recipe;
    const uint32_t cut = recipe->streams ? request->reduced_axes : 0;
    uint32_t kept = 0;
    for (int i = 0; i < recipe->temporary_count; i++)
        kept |= blocking->spans[request->tensor_count + i] & ~request->reduced_axes;
    bool shares = false;
    for (int t = 0; t < request->op->input_count && !wants_whole_lines(request); t++)
        shares |= (blocking->spans[t] & cut) && (kept & ~blocking->spans[t]);
    if (!shares || !gains_by_whole_lines(request) ||
        !fit_block(blocking, kept, cut, ENOUGH_RESULTS))
        fit_block(blocking, kept, cut, shares ? ENOUGH_SHARERS : ENOUGH_RESULTS);
}

bool rw_make_blocking(const rw_request *request, rw_blocking *blocking)
{
    blocking->request = request;
    find_spans(blocking);
    choose_extents(blocking);
    blocking->reduced_inside = volume(blocking, request->reduced_axes) >=
                               volume(blocking, all_axes(request) & ~request->reduced_axes);
    blocking->bytes = 0;
    for (int i = 0; i < request->recipe->temporary_count; i++) {
        const double bytes = rw_bytes_of_temporary(blocking, i);
        if (bytes > 0x1p52)
            return false;
        for (int place = 0; place <= request->recipe->temporaries[i].carried; place++) {
            blocking->offsets[i][place] = blocking->offsets[i][1] = blocking->bytes;
            blocking->bytes += (size_t)rw_round_up((int64_t)bytes, RW_CACHE_LINE);
        }
    }
    return true;
}

/* ---- Strides ---- */

static void find_tensor_strides(const rw_request *request, int t, rw_source_strides *strides)
{
    const rw_tensor *tensor = request->tensors[t];
    const rw_cores *cores = rw_cores_of(request->op, t);
    int own = rw_domain_rank(request, t);
    for (int i = 0; i < cores->rank; i++)
        strides->cores[cores->axes[i]] = rw_stride_along(tensor, tensor->rank, own + i);
    const bool lacks_reduced = request->lacking & RW_BIT(t);
    for (int axis = (int)rw_least(request->domain.rank, RW_MAX_RANK) - 1; axis >= 0 && own > 0;
         axis--)
        if (!(lacks_reduced && (request->reduced_axes & RW_BIT(axis))))
            strides->domain[axis] = rw_stride_along(tensor, tensor->rank, --own);
}

/* Lays out some axes in row-major order, outside what takes `inner` elements. Gives the total. */
static int64_t lay_out(uint32_t axes, const int64_t *sizes, int64_t inner, int64_t *strides)
{
    for (; axes; axes &= ~RW_BIT(31 - __builtin_clz(axes))) {
        strides[31 - __builtin_clz(axes)] = inner;
        inner *= sizes[31 - __builtin_clz(axes)];
    }
    return inner;
}

void rw_find_source_strides(const rw_blocking *blocking, int source, rw_source_strides *strides)
{
    const rw_request *request = blocking->request;
    *strides = (rw_source_strides){{0}, {0}};
    if (source < request->tensor_count) {
        find_tensor_strides(request, source, strides);
        return;
    }
    const rw_temporary *own = &request->recipe->temporaries[source - request->tensor_count];
    const uint32_t span = blocking->spans[source], reduced = span & request->reduced_axes;
    const uint32_t first = own->dense == RW_ALONG_REDUCED_AXES ? reduced : 0;
    const uint32_t inside = (blocking->reduced_inside ? reduced : span & ~reduced) & ~first;
    int64_t size = lay_out(first, blocking->extents, 1, strides->domain);
    size = lay_out(own->dense / RW_ALONG_CORE(0), request->core_sizes, size, strides->cores);
    size = lay_out((own->varies & ~own->dense) / RW_ALONG_CORE(0), request->core_sizes, size,
                   strides->cores);
    size = lay_out(inside, blocking->extents, size, strides->domain);
    lay_out(span & ~first & ~inside, blocking->extents, size, strides->domain);
}
