/* Loads and stores of up to 15 bytes that touch no other byte, for targets without byte masks. */
#ifndef RANKWISE_SIMD_SHORT_H
#define RANKWISE_SIMD_SHORT_H

/* The low three bits of `bytes` count. */
RW_INLINE uint64_t rw_load_short(const char *from, int64_t bytes)
{
    uint64_t bits = 0;
    RW_UNROLL
    for (int piece = 1; piece <= 4; piece *= 2) {
        if (bytes & piece) {
            uint32_t part = 0;
            memcpy(&part, from + (bytes & 7 & -(2 * piece)), (size_t)piece);
            bits = bits << (8 * piece) | part;
        }
    }
    return bits;
}

/* The low four bits of `bytes` count. */
RW_INLINE void rw_store_short(char *to, uint64_t low, uint64_t high, int64_t bytes)
{
    RW_UNROLL
    for (int piece = 8; piece >= 1; piece /= 2) {
        if (bytes & piece) {
            memcpy(to, &low, (size_t)piece);
            to += piece;
            low = piece == 8 ? high : low >> (8 * piece);
        }
    }
}

#endif
