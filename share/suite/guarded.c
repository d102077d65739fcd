#include "guarded.h"

#include "values.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

extent extent_of(const rw_tensor *tensor)
{
    const int64_t size = (int64_t)rw_dtype_size(tensor->dtype);
    extent bytes = {0, size};
    for (int axis = 0; axis < tensor->rank; axis++) {
        int64_t reach = (tensor->shape[axis] - 1) * tensor->strides[axis] * size;
        *(reach < 0 ? &bytes.low : &bytes.high) += reach;
    }
    return count_elements(tensor) ? bytes : (extent){0, 0};
}

guarded guard(rw_tensor described, bool at_start)
{
    const int64_t low = extent_of(&described).low, high = extent_of(&described).high;
    size_t page = page_size(), bytes = ((size_t)(high - low) + page - 1) / page * page;
    unsigned char *mapped =
        mmap(NULL, bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED ||
        (bytes && mprotect(mapped + page, bytes, PROT_READ | PROT_WRITE) != 0))
        abort();
    guarded made = {described, memset(mapped + page, CANARY, bytes), bytes};
    made.tensor.data = at_start ? made.pages - low : made.pages + bytes - high;
    return made;
}

void make_read_only(const guarded *memory)
{
    mprotect(memory->pages, memory->bytes, PROT_READ);
}

void release_guarded(const guarded *memory)
{
    munmap(memory->pages - page_size(), memory->bytes + 2 * page_size());
}

bool restore_canaries(const guarded *memory)
{
    const rw_tensor *tensor = &memory->tensor;
    size_t size = rw_dtype_size(tensor->dtype);
    for (int64_t position = count_elements(tensor) - 1; position >= 0; position--)
        memset((char *)tensor->data + offset_of(tensor, position) * (int64_t)size, CANARY, size);
    return memory->bytes == 0 || (memory->pages[0] == CANARY &&
                                  memcmp(memory->pages, memory->pages + 1, memory->bytes - 1) == 0);
}
