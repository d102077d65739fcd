/* Choosing the address at which a large result is fastest to compute. */
#include "extension.h"

/* Whether an input has the last axes of the result, laid out alike, and no others. */
static bool has_last_axes(const rw_tensor *input, const rw_tensor *result)
{
    int axis = 0;
    while (axis < input->rank && input->shape[axis] == 1)
        axis++;
    for (int own = result->rank - input->rank + axis; axis < input->rank; axis++, own++)
        if (input->shape[axis] != result->shape[own] ||
            (input->shape[axis] > 1 && input->strides[axis] != result->strides[own]))
            return false;
    return true;
}

/* Where in a cache line a result should start. A map that is one long run, in cache, is fastest if
 * its loads align along with its stores. Any other call is if its rows start on lines. */
static uintptr_t choose_phase(const call *own, const rw_tensor *result, int64_t bytes)
{
    enum { MOST_BYTES = 1 << 20 };
    const rw_tensor *like = NULL;
    if (!rw_is_elementwise(own->op) || bytes > MOST_BYTES)
        return 0;
    for (const operand *input = own->operands; input < own->operands + own->op->input_count;
         input++) {
        const rw_tensor *each = &input->tensor;
        if (!has_last_axes(each, result))
            return 0;
        if (!like && each->dtype == result->dtype && each->rank == result->rank &&
            has_last_axes(result, each))
            like = each;
    }
    return like ? (uintptr_t)like->data % RW_CACHE_LINE : 0;
}

/* Loads wait for stores that seem, by the low bits of their addresses, to overlap them or to lie a
 * few lines after them. So each input rules out its own eighth of a page, and the next. */
uintptr_t choose_place(const call *own, const rw_tensor *result, int64_t bytes)
{
    enum { PLACES = 8, APART = RW_PAGE / PLACES };
    const uintptr_t phase = choose_phase(own, result, bytes);
    unsigned taken = 0;
    for (int t = 0; t < own->op->input_count; t++) {
        const uintptr_t place = ((uintptr_t)own->operands[t].tensor.data - phase) / APART;
        taken |= 1U << place % PLACES | 1U << (place + 1) % PLACES;
    }
    return (uintptr_t)__builtin_ctz(~taken) * APART + phase;
}
