/* Typed loads and stores, and walking a row. `lanes` is a constant; `count` is from 1 to it. */
#ifndef RANKWISE_SIMD_ACCESS_H
#define RANKWISE_SIMD_ACCESS_H

RW_INLINE rw_m8 rw_decode_bool(rw_raw bytes)
{
    return rw_ne_u8((rw_u8)bytes, rw_splat_u8(0));
}

RW_INLINE rw_raw rw_encode_bool(rw_m8 mask)
{
    return (rw_raw)rw_select_u8(mask, rw_splat_u8(1), rw_splat_u8(0));
}

RW_INLINE rw_raw rw_load_splat(const void *from, int size)
{
    uint8_t b8;
    uint16_t b16;
    uint32_t b32;
    uint64_t b64;
    switch (size) {
    case 1: return memcpy(&b8, from, 1), (rw_raw)rw_splat_u8(b8);
    case 2: return memcpy(&b16, from, 2), (rw_raw)rw_splat_u16(b16);
    case 4: return memcpy(&b32, from, 4), (rw_raw)rw_splat_u32(b32);
    case 8: return memcpy(&b64, from, 8), (rw_raw)rw_splat_u64(b64);
    default: return rw_load_pieces(from, 0);
    }
}

#define RW_DEFINE_ACCESS(name, vector, bits, decode, encode)                    \
    RW_INLINE vector rw_load_one_##name(const void *from)                       \
    {                                                                           \
        return decode(rw_load_splat(from, (bits) / 8));                         \
    }                                                                           \
    RW_INLINE vector rw_load_##name(const void *from, int lanes)                \
    {                                                                           \
        return decode(rw_load_low(from, (bits) / 8 * lanes));                   \
    }                                                                           \
    RW_INLINE vector rw_load_part_##name(const void *from, int64_t count)       \
    {                                                                           \
        return decode(rw_load_some(from, (bits) / 8 * count));                  \
    }                                                                           \
    RW_INLINE void rw_store_##name(void *to, vector a, int lanes)               \
    {                                                                           \
        rw_store_low(to, encode(a), (bits) / 8 * lanes);                        \
    }                                                                           \
    RW_INLINE void rw_store_part_##name(void *to, vector a, int64_t count)      \
    {                                                                           \
        rw_store_some(to, encode(a), (bits) / 8 * count);                       \
    }                                                                           \
    RW_INLINE void rw_stream_##name(void *to, vector a, int lanes, bool stream) \
    {                                                                           \
        rw_raw raw = encode(a);                                                 \
        if (RW_SELDOM(stream))                                                  \
            rw_stream_low(to, raw, (bits) / 8 * lanes);                         \
        else                                                                    \
            rw_store_low(to, raw, (bits) / 8 * lanes);                          \
    }

#define RW_DEFINE_NUMBER_ACCESS(T, bits, element) \
    RW_DEFINE_ACCESS(T, rw_##T, bits, (rw_##T), (rw_raw))
RW_EACH_NUMBER(RW_DEFINE_NUMBER_ACCESS)
RW_DEFINE_ACCESS(bool, rw_m8, 8, rw_decode_bool, rw_encode_bool)
RW_DEFINE_ACCESS(f16, rw_f32, 16, rw_decode_f16, rw_encode_f16)
RW_DEFINE_ACCESS(bf16, rw_f32, 16, rw_decode_bf16, rw_encode_bf16)

/* Where the narrower integers that were just loaded are not 0. */
#define RW_DEFINE_TEST_LOADED(bits)                                                        \
    RW_INLINE rw_m##bits rw_test_loaded_m##bits(rw_raw a, int size)                        \
    {                                                                                      \
        if (RW_WIDENS_LOADS)                                                               \
            return rw_lt_i##bits(rw_splat_i##bits(0),                                      \
                                 (rw_i##bits)rw_resize(a, size, (bits) / 8, false));       \
        return size == 1   ? rw_m##bits##_from_m8(rw_decode_bool(a))                       \
               : size == 2 ? rw_m##bits##_from_m16(rw_ne_u16((rw_u16)a, rw_splat_u16(0)))  \
                           : rw_m##bits##_from_m32(rw_ne_u32((rw_u32)a, rw_splat_u32(0))); \
    }
RW_DEFINE_TEST_LOADED(16)
RW_DEFINE_TEST_LOADED(32)
RW_DEFINE_TEST_LOADED(64)

#ifndef RW_JOINS_MASKS
#define RW_JOINS_MASKS(size, vectors) false
#define rw_join_masks(masks, size) \
    (rw_raw)                       \
    {                              \
        0                          \
    }
#endif

/* The bools of a map's whole step, from that many masks. */
#define RW_DEFINE_STREAM_MASKS(bits)                                                              \
    RW_INLINE void rw_stream_m##bits(void *to, const rw_m##bits *masks, int vectors, bool stream) \
    {                                                                                             \
        const int lanes = RW_LANES((bits) / 8);                                                   \
        if (RW_JOINS_MASKS((bits) / 8, vectors)) {                                                \
            rw_stream_u8(to, (rw_u8)rw_join_masks(masks, (bits) / 8) & 1, 4 * lanes, stream);     \
            return;                                                                               \
        }                                                                                         \
        RW_UNROLL                                                                                 \
        for (int v = 0; v < vectors; v++)                                                         \
            rw_stream_bool((char *)to + v * lanes, rw_m8_from_m##bits(masks[v]), lanes, stream);  \
    }
RW_EACH_WIDTH(RW_DEFINE_STREAM_MASKS)

/* Where to read a row. A row that is constant is spread over the vectors of `slot`, and read from
 * there with its stride of 0, so one loop without branches serves every pattern of broadcasting. */
RW_INLINE const void *rw_row(const void *start, int64_t stride, int size, rw_raw *slot, int vectors)
{
    if (stride)
        return start;
    const rw_raw spread = rw_load_splat(start, size);
    RW_UNROLL
    for (int v = 0; v < vectors; v++)
        slot[v] = spread;
    return slot;
}

/* Asks for the `bytes` that lie `ahead` bytes after `from`. They need not exist. */
RW_INLINE void rw_prefetch(const void *from, int64_t ahead, int bytes)
{
    RW_UNROLL
    for (int line = 0; line < bytes; line += RW_CACHE_LINE)
        // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its object
        __builtin_prefetch((const void *)((uintptr_t)from + (uintptr_t)(ahead + line)));
}

/* Likewise for one line, into the second-level cache: rows that lie pages apart may all fall in one
 * set of the first. */
RW_INLINE void rw_prefetch_far(const void *from, int64_t ahead)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its object
    __builtin_prefetch((const void *)((uintptr_t)from + (uintptr_t)ahead), 0, 2);
}

/* The hardware fetches ahead within each page that it sees being read, so several pages keep more
 * in flight than one. While four are read, a piece of each of the next four is asked for in turn,
 * up to its middle. */
enum { RW_PRIMED_PAGES = 4, RW_PRIMING_TURN = RW_PAGE / RW_PRIMED_PAGES };

/* Inline, it would add a twelfth to the time that kernels take to compile. It is const so that they
 * load nothing again after a call, and has a result so that they can keep that call. */
RW_OUTLINE __attribute__((const)) uintptr_t rw_prime_piece(uintptr_t at)
{
    enum { PAGES = RW_PRIMED_PAGES, TURN = RW_PRIMING_TURN, PIECE = TURN / 2 };
    const uintptr_t piece = at / TURN % PAGES * RW_PAGE + at / RW_PAGE % PAGES * PIECE;
    rw_prefetch(NULL, (int64_t)((at | (PAGES * RW_PAGE - 1)) + 1 + piece), PIECE);
    return piece;
}

/* For a kernel that reads `bytes` at a time. */
RW_INLINE void rw_prime_pages(const void *from, const rw_port *port, int bytes)
{
    const uintptr_t at = (uintptr_t)from;
    if (RW_PRIMES && RW_SELDOM(port->primes) && RW_SELDOM(at % RW_PRIMING_TURN < (uintptr_t)bytes))
        __asm__ volatile("" : : "r"(rw_prime_piece(at)));
}

RW_INLINE bool rw_is_aligned(const void *row, int bytes)
{
    return (uintptr_t)row % (uintptr_t)bytes == 0;
}

typedef struct rw_span {
    int64_t start, stop;
} rw_span;

/* How many elements lie before the first boundary of that many bytes. */
RW_INLINE int64_t rw_lead_in(const void *row, int size, int bytes)
{
    return (int64_t)(-(uintptr_t)row % (uintptr_t)bytes) / size;
}

/* Aligning the stores of a row of fewer vectors would cost more than it saves. */
enum { RW_ALIGNED_ROW = 8 };

/* The part of a result's row in which to take whole steps, with aligned stores if it is long. A
 * streamed part is whole cache lines, since one that takes both kinds of store stalls for long. The
 * lines after it are prefetched, since a plain store that misses holds up the streaming ones. */
RW_INLINE rw_span rw_find_steps(const void *row, int size, int lanes, int vectors, int64_t length,
                                bool stream)
{
    if (!RW_SELDOM(length >= (stream ? 0 : RW_ALIGNED_ROW * (int64_t)lanes)))
        return (rw_span){0, length};
    if (!RW_SELDOM(stream))
        return (rw_span){rw_lead_in(row, size, lanes * size), length};
    const int step =
        vectors * lanes * size < RW_CACHE_LINE ? RW_CACHE_LINE / size : vectors * lanes;
    const int64_t lead = rw_lead_in(row, size, RW_CACHE_LINE),
                  start = lead < length ? lead : length;
    const int64_t stop = length - ((length - start) & (step - 1));
    for (int64_t at = stop; at < length; at += RW_CACHE_LINE / size)
        rw_prefetch(row, at * size, 1);
    return (rw_span){start, stop};
}

/* Likewise, with a `stop` where the last whole step ends. */
RW_INLINE rw_span rw_find_turns(const void *row, int size, int lanes, int vectors, int64_t length,
                                bool stream)
{
    const rw_span whole = rw_find_steps(row, size, lanes, vectors, length, stream);
    return (rw_span){whole.start,
                     whole.stop - ((whole.stop - whole.start) & (vectors * lanes - 1))};
}

/* A fold's whole steps go from lane `start` to `stop` by `pace`, with their vectors `gap` apart.
 * What is left starts at `tail`. */
typedef struct rw_runs {
    int64_t start, stop, pace, gap, tail;
} rw_runs;

/* Abreast, each vector reads its own part of the whole row, and goes on there from tile to tile. So
 * a tile has as many steps as otherwise, but reads beyond its own piece. */
RW_INLINE rw_runs rw_find_runs(const rw_tile *tile, bool abreast, int64_t lanes, int64_t vectors)
{
    const int64_t step = lanes * vectors, size = tile->sizes[0];
    if (!RW_SELDOM(abreast))
        return (rw_runs){0, size & -step, step, lanes, size & -step};
    const int64_t before = tile->row_before, end = before + size, length = tile->row_length;
    return (rw_runs){before / step * lanes - before, end / step * lanes - before, lanes,
                     length / step * lanes, end < length ? size : (length & -step) - before};
}

/* A cheap fold may read its tile's lines as so many runs, side by side. */
enum { RW_RUNS = 4 };

/* The lines in each run, or 0. */
RW_INLINE int64_t rw_count_lines_apart(const rw_tile *tile)
{
    const bool abreast = RW_MANY_RUNS && RW_SELDOM(tile->abreast == RW_LINES_ABREAST);
    return abreast ? tile->sizes[2] / RW_RUNS : 0;
}

/* The line that a pass of a pipeline is at. Before the first and after the last, any will do. */
RW_INLINE int64_t rw_line_at(int64_t wanted, int64_t lines)
{
    return (uint64_t)wanted < (uint64_t)lines ? wanted : 0;
}

/* How many rows of a scan's plane `i2` are followed by a vector's worth of elements to spill into:
 * by as many planes as there are lanes, or else by as many rows. INT64_MAX is an unknown plane. */
RW_INLINE int64_t rw_count_spilling_rows(const rw_tile *tile, int64_t i2, int lanes)
{
    if (tile->spilling_loops > 2 && i2 < tile->sizes[2] - lanes)
        return tile->sizes[1];
    return tile->spilling_loops > 1 ? tile->sizes[1] - lanes : 0;
}

/* `index` in each lane, for a vector `offset` lanes after the one that has index `first`. The
 * vectors of one step then share a broadcast. */
RW_INLINE rw_i64 rw_index_i64(int64_t first, int64_t offset, int64_t stride)
{
    return rw_add_i64(rw_splat_i64(first),
                      rw_mul_i64(rw_lane_numbers_i64() + offset, rw_splat_i64(stride)));
}

RW_INLINE rw_i32 rw_index_i32(int64_t first, int64_t offset, int64_t stride)
{
    return rw_add_i32(
        rw_splat_i32((int32_t)first),
        rw_mul_i32(rw_lane_numbers_i32() + (int32_t)offset, rw_splat_i32((int32_t)stride)));
}

#endif
