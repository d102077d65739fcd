/* Loads and stores of up to 15 bytes that touch no other byte, for targets without byte masks.
 * The pieces are spelled out: in a loop, gcc keeps even those that are smaller than an element. */
#ifndef RANKWISE_SIMD_SHORT_H
#define RANKWISE_SIMD_SHORT_H

RW_INLINE uint64_t rw_load_piece(uint64_t later, const char *from, int64_t bytes, int piece)
{
    uint32_t part = 0;
    if (!(bytes & piece))
        return later;
    memcpy(&part, from + (bytes & 7 & -(2 * piece)), (size_t)piece);
    return later << (8 * piece) | part;
}

/* The low three bits of `bytes` count. */
RW_INLINE uint64_t rw_load_short(const char *from, int64_t bytes)
{
    const uint64_t last = rw_load_piece(0, from, bytes, 1);
    return rw_load_piece(rw_load_piece(last, from, bytes, 2), from, bytes, 4);
}

/* Gives the bits that are left. */
RW_INLINE uint64_t rw_store_piece(char *to, uint64_t bits, int64_t bytes, int piece)
{
    if (!(bytes & piece))
        return bits;
    memcpy(to + (bytes & 15 & -(2 * piece)), &bits, (size_t)piece);
    return bits >> (8 * piece);
}

/* The low four bits of `bytes` count. */
RW_INLINE void rw_store_short(char *to, uint64_t low, uint64_t high, int64_t bytes)
{
    if (bytes & 8) {
        memcpy(to, &low, sizeof low);
        low = high;
    }
    low = rw_store_piece(to, low, bytes, 4);
    rw_store_piece(to, rw_store_piece(to, low, bytes, 2), bytes, 1);
}

#endif
