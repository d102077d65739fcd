/* Compiled for this machine's widest vectors. */
#include "limit.h"

#if defined(__AVX512BW__)
#define RW_BUILD_AVX512
#elif defined(__AVX2__)
#define RW_BUILD_AVX2
#endif
#include <rankwise/simd.h>

enum { VECTOR = RW_VECTOR_BYTES, STEP = 8 * VECTOR };

/* The bytes are read as `streams` runs side by side, for prefetchers to follow. */
RW_INLINE void read_streams(const char *from, int64_t bytes, int streams)
{
    rw_raw seen[STEP / VECTOR] = {0};
    const int64_t run = bytes / streams;
    for (int64_t at = 0; at < run; at += STEP / streams) {
        RW_UNROLL
        for (int64_t v = 0; v < STEP / VECTOR; v++)
            seen[v] |= rw_load_low(from + v % streams * run + at + v / streams * VECTOR, VECTOR);
    }
    for (int v = 0; v < STEP / VECTOR; v++) {
        volatile rw_raw kept = seen[v];
        (void)kept;
    }
}

static void read_part(const char *from, int64_t bytes, int way)
{
    switch (way) {
    case 0: read_streams(from, bytes, 1); break;
    case 1: read_streams(from, bytes, 4); break;
    default: read_streams(from, bytes, 8);
    }
}

static void copy_part(char *to, const char *from, int64_t bytes, int way)
{
    if (way == 0) {
        memcpy(to, from, (size_t)bytes);
        return;
    }
    for (int64_t at = 0; at < bytes; at += VECTOR)
        rw_stream_u8(to + at, rw_load_u8(from + at, VECTOR), VECTOR, way == 1);
    rw_stream_fence();
}

void touch_memory(char *buffer, int64_t bytes, bool copy, int way, int threads)
{
    const int64_t part = bytes / (copy ? 2 : 1) / threads / STEP * STEP;
#ifdef _OPENMP
#pragma omp parallel for num_threads(threads)
#endif
    for (int64_t i = 0; i < threads; i++) {
        if (copy)
            copy_part(buffer + (threads + i) * part, buffer + i * part, part, way);
        else
            read_part(buffer + i * part, part, way);
    }
}
