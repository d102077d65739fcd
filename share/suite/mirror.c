#include "mirror.h"

#include "guarded.h"
#include "values.h"

#include <rankwise/program.h>
#include <string.h>

/* A copy keeps its place within so many bytes, so one that ended at a guard page still does. */
enum { PAGE = 4096 };

/* The bytes of some tensors whose ranges meet. On the GPU they lie between two margins. */
typedef struct region {
    char *low, *high;
    size_t widest; /* alignment */
    bool written;
    char *block;
    size_t before, after;
} region;

typedef struct mirror {
    int region_count;
    region regions[RW_MAX_TENSORS];
    rw_tensor tensors[RW_MAX_TENSORS];
} mirror;

static void add_region(mirror *m, const rw_tensor *tensor, bool written)
{
    const extent bytes = extent_of(tensor);
    if (bytes.low == bytes.high)
        return;
    region added = {(char *)tensor->data + bytes.low, (char *)tensor->data + bytes.high,
                    rw_dtype_size(part_dtype(tensor->dtype)), .written = written};
    for (int r = m->region_count - 1; r >= 0; r--) {
        const region old = m->regions[r];
        if (old.low >= added.high || old.high <= added.low)
            continue;
        added.low = old.low < added.low ? old.low : added.low;
        added.high = old.high > added.high ? old.high : added.high;
        added.widest = old.widest > added.widest ? old.widest : added.widest;
        added.written |= old.written;
        m->regions[r] = m->regions[--m->region_count];
    }
    m->regions[m->region_count++] = added;
}

static void upload(region *own, bool shifted)
{
    char canaries[2 * PAGE];
    memset(canaries, CANARY, sizeof canaries);
    const size_t bytes = (size_t)(own->high - own->low);
    own->before = (uintptr_t)own->low % PAGE + (shifted ? own->widest : 0);
    own->after = -(own->before + bytes) % PAGE;
    ASSERT_CUDA(cudaMalloc((void **)&own->block, own->before + bytes + own->after));
    ASSERT_CUDA(cudaMemcpy(own->block, canaries, own->before, cudaMemcpyDefault));
    ASSERT_CUDA(cudaMemcpy(own->block + own->before, own->low, bytes, cudaMemcpyDefault));
    ASSERT_CUDA(
        cudaMemcpy(own->block + own->before + bytes, canaries, own->after, cudaMemcpyDefault));
}

static void check_margin(const char *margin, size_t bytes)
{
    unsigned char found[2 * PAGE];
    ASSERT_CUDA(cudaMemcpy(found, margin, bytes, cudaMemcpyDefault));
    for (size_t i = 0; i < bytes; i++)
        if (found[i] != CANARY)
            cr_assert_fail("a kernel wrote a byte before or after a tensor");
}

static void download(const region *own)
{
    const size_t bytes = (size_t)(own->high - own->low);
    check_margin(own->block, own->before);
    check_margin(own->block + own->before + bytes, own->after);
    if (own->written)
        ASSERT_CUDA(cudaMemcpy(own->low, own->block + own->before, bytes, cudaMemcpyDefault));
    ASSERT_CUDA(cudaFree(own->block));
}

static rw_tensor image_of(const mirror *m, const rw_tensor *tensor)
{
    rw_tensor image = *tensor;
    image.device = RW_CUDA(0);
    image.owner = NULL;
    for (const region *own = m->regions; own < m->regions + m->region_count; own++)
        if ((char *)tensor->data >= own->low && (char *)tensor->data < own->high)
            image.data = own->block + own->before + ((char *)tensor->data - own->low);
    return image;
}

static void fetch_new_result(rw_tensor *result, rw_tensor *image)
{
    cr_assert_eq(image->device, RW_CUDA(0));
    cr_assert_eq(
        rw_tensor_alloc(result, image->dtype, rw_shape_of(image->rank, image->shape), RW_CPU),
        RW_OK);
    if (count_elements(result) > 0)
        ASSERT_CUDA(cudaMemcpy(result->data, image->data, (size_t)extent_of(result).high,
                               cudaMemcpyDefault));
    rw_tensor_free(image);
}

rw_status call_in_mirror(rw_context *ctx, const rw_op *op, rw_tensor *const *results,
                         const rw_tensor *const *inputs, const rw_scalar *params, rw_axes axes,
                         bool shifted)
{
    const int input_count = op->input_count, count = input_count + op->result_count;
    const rw_tensor *given[RW_MAX_TENSORS];
    rw_tensor *images[RW_MAX_TENSORS];
    mirror m = {0};
    for (int t = 0; t < count; t++) {
        given[t] = t < input_count ? inputs[t] : results[t - input_count];
        add_region(&m, given[t], t >= input_count);
    }
    for (int r = 0; r < m.region_count; r++)
        upload(&m.regions[r], shifted);
    for (int t = 0; t < count; t++) {
        int first = 0; /* a tensor that is given twice is one tensor */
        while (given[first] != given[t])
            first++;
        m.tensors[t] = given[t]->dtype ? image_of(&m, given[t]) : (rw_tensor)RW_NEW;
        images[t] = &m.tensors[first];
    }
    const rw_status status =
        rw_call(ctx, op, images + input_count, (const rw_tensor *const *)images, params, axes);
    ASSERT_CUDA(cudaDeviceSynchronize());
    for (int r = 0; r < m.region_count; r++)
        download(&m.regions[r]);
    for (int t = input_count; t < count && status == RW_OK; t++) {
        /* An op with no input has nothing to put a new result on the GPU. */
        if (!given[t]->dtype && images[t]->device == RW_CPU && input_count == 0)
            *results[t] = *images[t];
        else if (!given[t]->dtype)
            fetch_new_result(results[t - input_count], images[t]);
    }
    return status;
}
