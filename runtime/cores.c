/* Validating a call's core axes. */
#include "numbers.h"
#include "shape.h"
#include "validate.h"

#include <inttypes.h>

static rw_phrase core_phrase(const rw_op *op, int number)
{
    rw_phrase phrase = {""};
    if (op->cores[number].name)
        rw_phrase_add(&phrase, "core axis %s", op->cores[number].name);
    else
        rw_phrase_add(&phrase, "its core axis");
    return phrase;
}

/* `fixed_by` has, for each leader, 1 + the input that gave its size, or 0. */
static rw_status take_sizes(rw_request *request, int t, int *fixed_by)
{
    const rw_op *op = request->op;
    const rw_tensor *input = request->tensors[t];
    const rw_cores *cores = &op->inputs[t].cores;
    if (input->rank < cores->rank)
        return RW_FAIL(RW_ERR_RANK, op->name, "%s %s has rank %d, but needs %d for its core axes",
                       op->inputs[t].name, RW_SHAPE_TEXT(input), input->rank, cores->rank);
    for (int i = 0; i < cores->rank; i++) {
        const int leader = op->cores[cores->axes[i]].leader, other = fixed_by[leader] - 1;
        const int64_t size = input->shape[input->rank - cores->rank + i];
        int64_t *known = &request->core_sizes[leader];
        if (*known < 0) {
            *known = size;
            fixed_by[leader] = 1 + t;
        }
        if (*known == size)
            continue;
        rw_phrase source = {""};
        if (other < 0)
            rw_phrase_add(&source, "the op takes");
        else
            rw_phrase_add(&source, "%s %s has", op->inputs[other].name,
                          RW_SHAPE_TEXT(request->tensors[other]));
        return RW_FAIL(RW_ERR_SHAPE, op->name,
                       "%s %s has size %" PRId64 " along %s, but %s size %" PRId64,
                       op->inputs[t].name, RW_SHAPE_TEXT(input), size,
                       core_phrase(op, cores->axes[i]).text, source.text, *known);
    }
    return RW_OK;
}

rw_status rw_find_core_sizes(rw_request *request)
{
    const rw_op *op = request->op;
    for (int c = 0; c < op->core_count; c++) {
        const int p = op->cores[c].param;
        request->core_sizes[c] = p < 0             ? op->cores[c].size
                                 : request->params ? request->params[p].i64
                                                   : op->params[p].default_value.i64;
    }
    int fixed_by[RW_MAX_CORES] = {0};
    for (int t = 0; t < op->input_count; t++)
        RW_TRY(take_sizes(request, t, fixed_by));
    for (int c = 0; c < op->core_count; c++)
        request->core_sizes[c] = request->core_sizes[op->cores[c].leader];
    return RW_OK;
}

static int64_t size_of_axis(const rw_request *request, uint32_t bit)
{
    return RW_BIT(bit) == RW_ALONG_REDUCED_AXES
               ? request->count
               : request->core_sizes[bit - (uint32_t)__builtin_ctz(RW_ALONG_CORE(0))];
}

static rw_status check_core_size(const rw_request *request, int c)
{
    const rw_op *op = request->op;
    const rw_core_info *core = &op->cores[c];
    const int64_t size = request->core_sizes[c];
    const char *name = core->param >= 0 ? op->params[core->param].name
                       : core->name     ? core->name
                                        : "a core size";
    RW_EACH_BIT(bit, core->among)
        if (size < 0 || size > size_of_axis(request, bit))
            return RW_FAIL(RW_ERR_SHAPE, op->name,
                           "%s is %" PRId64 ", but must be from 0 to %" PRId64
                           ", the number of elements to choose from",
                           name, size, size_of_axis(request, bit));
    if (size < 0)
        return RW_FAIL(RW_ERR_SHAPE, op->name, "%s is %" PRId64 ", but a size must be 0 or more",
                       name, size);
    if (size == 0 && (request->variant->nonempty_cores & RW_BIT(c)))
        return RW_FAIL(RW_ERR_SHAPE, op->name, "%s has size 0, but an element of it is needed",
                       core_phrase(op, c).text);
    return RW_OK;
}

/* No step or result may have more elements than can be counted. */
static rw_status check_volume(const rw_request *request, uint32_t cores)
{
    rw_shape shape = request->domain;
    RW_EACH_BIT(c, cores)
        shape.sizes[shape.rank++] = request->core_sizes[c];
    int64_t count;
    return rw_check_shape(request->op->name, "the domain with its core axes", shape.rank,
                          shape.sizes, &count);
}

static bool suits(const rw_request *request, const rw_recipe *recipe)
{
    for (int c = 0; c < request->op->core_count; c++)
        if (recipe->unrolled[c] && recipe->unrolled[c] != request->core_sizes[c])
            return false;
    return recipe->sums || !request->stretched_axes;
}

rw_status rw_choose_recipe(rw_request *request)
{
    for (int c = 0; c < request->op->core_count; c++)
        RW_TRY(check_core_size(request, c));
    const rw_recipe *recipe = request->variant->recipes;
    while (!suits(request, recipe))
        recipe++;
    request->recipe = recipe;
    for (int s = 0; s < recipe->step_count; s++)
        RW_TRY(check_volume(request, recipe->steps[s].space / RW_ALONG_CORE(0)));
    for (int r = 0; r < request->op->result_count; r++) {
        const rw_cores *cores = &request->op->results[r].cores;
        uint32_t own = 0;
        for (int i = 0; i < cores->rank; i++)
            own |= RW_BIT(cores->axes[i]);
        RW_TRY(check_volume(request, own));
    }
    return RW_OK;
}
