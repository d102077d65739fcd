/* A window: the few vectors that hold the short lines of one vector of results. Only AVX-512 has
 * the cheap partial loads, and the permutation of two vectors, that make it worthwhile. */
#ifndef RANKWISE_SIMD_WINDOW_H
#define RANKWISE_SIMD_WINDOW_H

typedef struct rw_window {
    rw_raw vectors[RW_WINDOW];
} rw_window;

/* What a tensor's windows have in common. */
typedef struct rw_frame {
    rw_m8 wanted[RW_WINDOW]; /* the bytes up to the last line's end */
    rw_raw starts, stride;   /* in each lane: where its line starts, and how it goes on */
} rw_frame;

/* For so many `lines`, `step` elements apart, of `length` elements that are `stride` apart. */
RW_INLINE rw_frame rw_find_frame(int64_t lines, int64_t step, int64_t length, int64_t stride,
                                 int size)
{
    rw_frame frame;
    frame.starts = size == 4 ? (rw_raw)(rw_lane_numbers_i32() * (int32_t)step)
                             : (rw_raw)(rw_lane_numbers_i64() * step);
    frame.stride = size == 4 ? (rw_raw)rw_splat_i32((int32_t)stride) : (rw_raw)rw_splat_i64(stride);
    const int64_t last = ((lines - 1) * step + (length - 1) * stride + 1) * size - 1;
    RW_UNROLL
    for (int v = 0; v < RW_WINDOW; v++)
        frame.wanted[v] = rw_le_u8(rw_lane_numbers_u8() + (uint8_t)(v * RW_VECTOR_BYTES),
                                   rw_splat_u8((uint8_t)last));
    return frame;
}

/* It reads nothing beyond the frame, which is at most `bytes`. */
RW_INLINE rw_window rw_load_window(const void *from, rw_frame frame, int bytes)
{
    rw_window window = {0};
    RW_UNROLL
    for (int v = 0; v < bytes / RW_VECTOR_BYTES; v++) {
        const uintptr_t start = (uintptr_t)from + (uintptr_t)v * RW_VECTOR_BYTES;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its object
        window.vectors[v] = _mm512_maskz_loadu_epi8(frame.wanted[v], (const void *)start);
    }
    return window;
}

/* The elements `at` those places. With fewer lanes than they fill, half of a window holds them. */
#define RW_DEFINE_PICK(T, bits)                                                               \
    RW_INLINE rw_##T rw_pick_##T(rw_window window, rw_raw at, int lanes)                      \
    {                                                                                         \
        const rw_raw *own = window.vectors;                                                   \
        const rw_##T low = (rw_##T)_mm512_permutex2var_epi##bits(own[0], at, own[1]);         \
        if (lanes < RW_LANES((bits) / 8))                                                     \
            return low;                                                                       \
        const rw_m##bits is_low = rw_lt_i##bits((rw_i##bits)at, rw_splat_i##bits(2 * lanes)); \
        return rw_select_##T(is_low, low,                                                     \
                             (rw_##T)_mm512_permutex2var_epi##bits(own[2], at, own[3]));      \
    }
RW_DEFINE_PICK(i32, 32)
RW_DEFINE_PICK(u32, 32)
RW_DEFINE_PICK(f32, 32)
RW_DEFINE_PICK(i64, 64)
RW_DEFINE_PICK(u64, 64)
RW_DEFINE_PICK(f64, 64)

#endif
