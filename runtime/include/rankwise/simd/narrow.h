/* What the targets of 16 bytes share, with comments that describe each primitive for all targets.
 * The target defines rw_double_width, and RW_PARTIAL as RW_INLINE or RW_OUTLINE. */
#ifndef RANKWISE_SIMD_NARROW_H
#define RANKWISE_SIMD_NARROW_H

#define RW_VECTOR_BYTES 16

/* clang-format off */
#include <rankwise/simd/types.h>
#include <rankwise/simd/short.h>
/* clang-format on */

/* ---- Memory ---- */

/* The first `bytes` of a vector, from 1 to all; the rest are zero. */
RW_PARTIAL rw_raw rw_load_some(const void *from, int64_t bytes)
{
    rw_raw whole;
    uint64_t low;
    if (bytes < 8)
        return (rw_raw)(rw_u64){rw_load_short(from, bytes), 0};
    if (bytes == 16)
        return memcpy(&whole, from, 16), whole;
    memcpy(&low, from, 8);
    return (rw_raw)(rw_u64){low, rw_load_short((const char *)from + 8, bytes)};
}

RW_PARTIAL void rw_store_some(void *to, rw_raw a, int64_t bytes)
{
    if (bytes == 16)
        memcpy(to, &a, 16);
    else
        rw_store_short(to, (uint64_t)a[0], (uint64_t)a[1], bytes);
}

/* The same for a constant power of two. */
RW_INLINE rw_raw rw_load_low(const void *from, int bytes)
{
    rw_raw whole;
    uint64_t low = 0;
    if (bytes == 16)
        return memcpy(&whole, from, 16), whole;
    return memcpy(&low, from, (size_t)bytes), (rw_raw)(rw_u64){low, 0};
}

RW_INLINE void rw_store_low(void *to, rw_raw a, int bytes)
{
    if (bytes == 16)
        memcpy(to, &a, 16);
    else
        memcpy(to, &(long long){a[0]}, (size_t)bytes);
}

/* A store that may bypass the caches, to an address that is a multiple of `bytes`. */
RW_INLINE void rw_stream_low(void *to, rw_raw a, int bytes)
{
    rw_store_low(to, a, bytes);
}

RW_INLINE void rw_stream_fence(void)
{
}

/* Each 16 bytes of the vector, from `stride` bytes after the 16 before. */
RW_INLINE rw_raw rw_load_pieces(const char *from, int64_t stride)
{
    (void)stride;
    return rw_load_low(from, 16);
}

/* How many bytes of a mask are set before the first that is not. */
RW_INLINE int rw_count_full_bytes(rw_raw mask)
{
    if ((mask[0] & mask[1]) == -1)
        return 16;
    const int word = mask[0] == -1;
    return 8 * word + __builtin_ctzll((unsigned long long)~(word ? mask[1] : mask[0])) / 8;
}

/* ---- Moving lanes ---- */

/* Alternates the elements of the low halves of a and b, within each 16 bytes. */
RW_INLINE rw_raw rw_zip_low(rw_raw a, rw_raw b, int size)
{
    switch (size) {
    case 1: return RW_SHUFFLE(rw_u8, a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    case 2: return RW_SHUFFLE(rw_u16, a, b, 0, 8, 1, 9, 2, 10, 3, 11);
    case 4: return RW_SHUFFLE(rw_u32, a, b, 0, 4, 1, 5);
    default: return RW_SHUFFLE(rw_u64, a, b, 0, 2);
    }
}

RW_INLINE rw_raw rw_zip_high(rw_raw a, rw_raw b, int size)
{
    switch (size) {
    case 1:
        return RW_SHUFFLE(rw_u8, a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15,
                          31);
    case 2: return RW_SHUFFLE(rw_u16, a, b, 4, 12, 5, 13, 6, 14, 7, 15);
    case 4: return RW_SHUFFLE(rw_u32, a, b, 2, 6, 3, 7);
    default: return RW_SHUFFLE(rw_u64, a, b, 1, 3);
    }
}

/* Brings the second `bytes` bytes to the front; the rest is unspecified. */
RW_INLINE rw_raw rw_shift_down(rw_raw a, int bytes)
{
    return bytes == 8 ? RW_SHUFFLE(rw_u64, a, a, 1, 1) : (rw_raw)((rw_u64)a >> (8 * bytes));
}

RW_INLINE rw_raw rw_double_width(rw_raw a, int size, bool is_signed);

RW_INLINE rw_raw rw_halve_width(rw_raw a, int size)
{
    switch (size) {
    case 2:
        return RW_SHUFFLE(rw_u8, a, a, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    case 4: return RW_SHUFFLE(rw_u16, a, a, 0, 2, 4, 6, 8, 10, 12, 14);
    default: return RW_SHUFFLE(rw_u32, a, a, 0, 2, 4, 6);
    }
}

/* Extends or truncates integer lanes of `from` bytes to `to` bytes. */
RW_INLINE rw_raw rw_resize(rw_raw a, int from, int to, bool is_signed)
{
    RW_UNROLL
    for (int size = from; size < to; size *= 2)
        a = rw_double_width(a, size, is_signed);
    RW_UNROLL
    for (int size = from; size > to; size /= 2)
        a = rw_halve_width(a, size);
    return a;
}

#endif
