/* Compiled for this machine's widest vectors. */
#include "limit.h"

#if defined(__AVX512BW__)
#define RW_BUILD_AVX512
#elif defined(__AVX2__)
#define RW_BUILD_AVX2
#endif
#include <rankwise/simd.h>

enum { VECTOR = RW_VECTOR_BYTES, STEP = 8 * VECTOR, AHEAD = 8 << 10 };

typedef enum kind { NONE, READ, WRITE, COPY, FMA } kind;

static kind kind_of(const burden *load)
{
    if (load->products)
        return FMA;
    if (load->read + load->written < 1 << 20)
        return NONE;
    return load->written <= load->read / 8 ? READ : load->read <= load->written / 8 ? WRITE : COPY;
}

const char *name_limit(const burden *load)
{
    return (const char *[]){NULL, "read", "write", "copy", "FMA"}[kind_of(load)];
}

/* The bytes are read as `streams` runs side by side, for prefetchers to follow. */
RW_INLINE void read_streams(const char *from, int64_t bytes, int streams)
{
    rw_raw seen[STEP / VECTOR] = {0};
    const int64_t run = bytes / streams;
    for (int64_t at = 0; at < run; at += STEP / streams) {
        if (streams == 1)
            rw_prefetch(from + at, AHEAD, STEP);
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

static void write_part(char *to, int64_t bytes, int way)
{
    if (way == 0) {
        memset(to, 1, (size_t)bytes);
        return;
    }
    for (int64_t at = 0; at < bytes; at += VECTOR)
        rw_stream_u8(to + at, rw_lane_numbers_u8(), VECTOR, way == 1);
    rw_stream_fence();
}

static void copy_part(char *to, const char *from, int64_t bytes, int way)
{
    if (way == 0) {
        memcpy(to, from, (size_t)bytes);
        return;
    }
    for (int64_t at = 0; at < bytes; at += VECTOR) {
        if (way == 1)
            rw_prefetch(from + at, AHEAD, VECTOR);
        rw_stream_u8(to + at, rw_load_u8(from + at, VECTOR), VECTOR, way == 1);
    }
    rw_stream_fence();
}

/* The chains are enough to keep every unit busy. */
static void multiply_part(int64_t products)
{
    enum { CHAINS = 12 };
    const rw_f32 half = rw_splat_f32(0.5F);
    volatile rw_f32 unknown = half;
    rw_f32 chains[CHAINS];
    for (int c = 0; c < CHAINS; c++)
        chains[c] = unknown;
    for (; products > 0; products -= (int64_t)CHAINS * RW_LANES(4)) {
        RW_UNROLL
        for (int c = 0; c < CHAINS; c++)
            chains[c] = rw_mad_f32(chains[c], half, half);
    }
    for (int c = 0; c < CHAINS; c++)
        unknown = chains[c];
}

void reach_limit(const burden *load, char *buffer, int way, int threads)
{
    const kind chosen = kind_of(load);
    const int64_t part =
        (load->read + load->written) / (chosen == COPY ? 2 : 1) / threads / STEP * STEP;
#ifdef _OPENMP
#pragma omp parallel for num_threads(threads)
#endif
    for (int64_t i = 0; i < threads; i++) {
        char *own = buffer + i * part;
        switch (chosen) {
        case READ: read_part(own, part, way); break;
        case WRITE: write_part(own, part, way); break;
        case COPY: copy_part(own + threads * part, own, part, way); break;
        default: multiply_part(load->products / threads);
        }
    }
}
