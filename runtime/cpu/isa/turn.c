/* Transposing rectangles: the source is dense along `outer`, and the destination along `inner`. */
#include "rectangles.h"

#if RW_ISA_BUILT

enum {
    FEW = 8,        /* elements in a short row, and vectors in a long one */
    ROWS_AHEAD = 32 /* the fewest to prefetch */
};

/* Interleaves the elements of `side` vectors, within each 16 bytes. If those hold as many, that
 * transposes a square. */
RW_INLINE void turn(rw_raw *vectors, int side, int size)
{
    RW_UNROLL
    for (int round = 1; round < side; round *= 2) {
        rw_raw zipped[PIECE];
        RW_UNROLL
        for (int i = 0; i < side / 2; i++) {
            zipped[2 * i] = rw_zip_low(vectors[i], vectors[i + side / 2], size);
            zipped[2 * i + 1] = rw_zip_high(vectors[i], vectors[i + side / 2], size);
        }
        RW_UNROLL
        for (int i = 0; i < side; i++)
            vectors[i] = zipped[i];
    }
}

/* Turns 16 bytes from each of a vector's worth of source rows into `rows` whole vectors. */
RW_INLINE void turn_block(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                          int64_t rows, int size)
{
    const int side = PIECE / size;
    rw_raw vectors[PIECE];
    RW_UNROLL
    for (int i = 0; i < side; i++)
        vectors[i] = rw_load_pieces(from + i * from_stride, side * from_stride);
    turn(vectors, side, size);
    RW_UNROLL
    for (int i = 0; i < side; i++)
        if (i < rows)
            rw_store_low(to + i * to_stride, vectors[i], VECTOR);
}

/* The hardware cannot follow a transpose's reads, so each block asks for a part of those to come.
 * A whole band's at once would be more than a core can have in flight. */
typedef struct lead {
    int64_t rows;  /* the blocks that share some cache lines ask for those so many source rows on */
    int64_t share; /* or, if the source is one run, each asks for so many of its bytes */
} lead;

RW_INLINE void prefetch_rows(const char *from, int64_t stride, int64_t ahead, int size)
{
    enum { BLOCKS_PER_LINE = RW_CACHE_LINE / PIECE };
    const int part = (VECTOR / size + BLOCKS_PER_LINE - 1) / BLOCKS_PER_LINE;
    if (!RW_SELDOM(ahead))
        return;
    const int64_t block = (int64_t)((uintptr_t)from % RW_CACHE_LINE / PIECE);
    RW_UNROLL
    for (int i = 0; i < part; i++)
        rw_prefetch_far(from, (ahead + block * part + i) * stride);
}

/* Returns how far ahead of `band` the next block goes on. */
RW_INLINE int64_t prefetch_run(const char *band, int64_t ahead, int64_t share)
{
    for (; RW_SELDOM(share > 0); share -= RW_CACHE_LINE, ahead += RW_CACHE_LINE)
        rw_prefetch(band, ahead, RW_CACHE_LINE);
    return ahead;
}

/* Turns a vector's worth of source rows. It walks pointers, since finding each block's place afresh
 * would cost as much as its shuffles. The last block overlaps the one before it. */
RW_INLINE void turn_band(char *to, const char *band, int64_t from_stride, rw_side outer,
                         lead coming, int size)
{
    const int side = PIECE / size;
    const char *from = band, *last_from = band + (outer.size - side) * size;
    char *last_to = to + (outer.size - side) * outer.to;
    int64_t ahead = AHEAD;
    for (; from < last_from; from += PIECE, to += side * outer.to) {
        prefetch_rows(from, from_stride, coming.rows, size);
        ahead = prefetch_run(band, ahead, coming.share);
        turn_block(to, outer.to, from, from_stride, side, size);
    }
    prefetch_rows(from, from_stride, coming.rows, size);
    prefetch_run(band, ahead, coming.share);
    turn_block(last_to, outer.to, last_from, from_stride, side, size);
}

RW_INLINE lead find_lead(rw_side inner, rw_side outer, int size)
{
    const int lanes = VECTOR / size;
    /* Source rows this close are one run of memory, and no line of it may be missed. */
    if (inner.from >= 0 && inner.from <= 4 * RW_CACHE_LINE)
        return (lead){.share =
                          rw_divide_up(lanes * inner.from, rw_divide_up(outer.size * size, PIECE))};
    return (lead){.rows = rw_most(rw_most(ROWS_AHEAD, lanes), AHEAD / rw_magnitude(inner.from))};
}

/* Each of these returns how far along its long side it got. */

RW_INLINE int64_t transpose(char *to, const char *from, rw_side inner, rw_side outer, bool far,
                            int size)
{
    const int lanes = VECTOR / size;
    const lead coming = far ? find_lead(inner, outer, size) : (lead){0, 0};
    /* The last band overlaps the one before it. */
    for (int64_t done = 0; done < inner.size; done += lanes) {
        const int64_t column = rw_least(done, inner.size - lanes);
        turn_band(to + column * size, from + column * inner.from, inner.from, outer, coming, size);
    }
    return inner.size;
}

/* For short source rows, which take a constant number of blocks. A row of under 16 bytes is read on
 * into the next ones, so then it stops early. */
RW_INLINE int64_t deinterleave_by(char *to, const char *from, rw_side inner, rw_side outer,
                                  int size, int blocks)
{
    const int side = PIECE / size, lanes = VECTOR / size;
    const int64_t rows = blocks > 1 ? side : outer.size;
    int64_t done = 0, safe = inner.size - rw_divide_up(PIECE - rows * size, inner.from);
    for (; done + lanes <= safe; done += lanes, to += VECTOR, from += lanes * inner.from) {
        rw_prefetch(from, AHEAD, lanes * blocks * PIECE);
        RW_UNROLL
        for (int block = 0; block < blocks; block++) {
            const int64_t row = block + 1 < blocks ? block * side : outer.size - rows;
            turn_block(to + row * outer.to, outer.to, from + row * size, inner.from, rows, size);
        }
    }
    return done;
}

RW_INLINE int64_t deinterleave_rows(char *to, const char *from, rw_side inner, rw_side outer,
                                    int size)
{
    int64_t done = 0;
    RW_UNROLL
    for (int known = 1; (known - 1) * PIECE < FEW * size; known++)
        if (rw_divide_up(outer.size * size, PIECE) == known)
            done = deinterleave_by(to, from, inner, outer, size, known);
    return done;
}

/* Inlined among all the other loops, these would keep their pointers in memory. */
RW_OUTLINE int64_t deinterleave(char *to, const char *from, rw_side inner, rw_side outer, int size)
{
    return BY_SIZE(size, deinterleave_rows, to, from, inner, outer);
}

/* Whether the source is many short rows, close together. A band's own loop would cost more than the
 * blocks of such a row. */
RW_INLINE bool suits_deinterleaving(rw_side inner, rw_side outer, int size)
{
    const bool few = size < PIECE && outer.size <= FEW && inner.size >= FEW * VECTOR / size;
    return inner.from > 0 && inner.from <= RW_CACHE_LINE && (few || outer.size * size < PIECE);
}

/* Drops every fourth element, within each 16 bytes. */
RW_INLINE rw_raw keep_threes(rw_raw a, uint8_t size)
{
    const rw_u8 byte = rw_lane_numbers_u8() % PIECE;
    const rw_u8 order =
        (byte + byte / (uint8_t)(3 * size) * size) % PIECE + (rw_lane_numbers_u8() - byte);
    return (rw_raw)RW_PERMUTE(8, (rw_u8)a, order);
}

/* Turns a vector from each of some source rows into 16 bytes of a vector's worth of rows. It takes
 * `side` of them, a constant power of two, by repeating the last. If that is less than 16 bytes
 * hold, each store has several rows. */
RW_INLINE void turn_strip(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                          int64_t rows, int side, int size)
{
    const int together = PIECE / size / side;
    rw_raw vectors[PIECE];
    RW_UNROLL
    for (int i = 0; i < side; i++)
        vectors[i] = rw_load_low(from + rw_least(i, rows - 1) * from_stride, VECTOR);
    turn(vectors, side, size);
    RW_UNROLL
    for (int i = 0; i < side; i++)
        if (together > 1 && rows == 3)
            vectors[i] = keep_threes(vectors[i], (uint8_t)size);
    RW_UNROLL
    for (int piece = 0; piece < PIECES; piece++) {
        RW_UNROLL
        for (int i = 0; i < side; i++)
            memcpy(to + (piece * side + i) * together * to_stride,
                   (char *)&vectors[i] + piece * PIECE, PIECE);
    }
}

RW_INLINE int64_t interleave_by(char *to, const char *from, rw_side inner, rw_side outer, int side,
                                int size)
{
    const int lanes = VECTOR / size;
    const int64_t safe = outer.size - (inner.size * size < PIECE ? (PIECE - 1) / outer.to : 0);
    int64_t done = 0;
    /* Rows this close are one run of memory, and stores that miss wait for each other. */
    const int64_t run = outer.to <= RW_CACHE_LINE ? lanes * outer.to : 0;
    for (; done + lanes <= safe; done += lanes) {
        prefetch_run(to + done * outer.to, AHEAD / 4, run);
        for (int64_t next = 0; next < inner.size; next += side) {
            const int64_t column = rw_most(0, rw_least(next, inner.size - side));
            turn_strip(to + done * outer.to + column * size, outer.to,
                       from + done * size + column * inner.from, inner.from, inner.size, side,
                       size);
        }
    }
    return done;
}

/* For destination rows shorter than a vector. Those shorter than 16 bytes must be adjacent: each
 * store spills into the next ones. */
RW_INLINE int64_t interleave_rows(char *to, const char *from, rw_side inner, rw_side outer,
                                  int size)
{
    if (PIECES > 1 && inner.size == 2 && 2 * size < PIECE)
        return interleave_by(to, from, (rw_side){2, size, inner.from}, outer, 2, size);
    if (PIECES > 1 && inner.size <= 4 && 4 * size < PIECE)
        return interleave_by(to, from, inner, outer, 4, size);
    return interleave_by(to, from, inner, outer, PIECE / size, size);
}

RW_OUTLINE int64_t interleave(char *to, const char *from, rw_side inner, rw_side outer, int size)
{
    return BY_SIZE(size, interleave_rows, to, from, inner, outer);
}

moved RW_FOR_ISA(rw_turn)(char *to, const char *from, rw_side inner, rw_side outer, bool far,
                          int size)
{
    const int64_t row_bytes = inner.size * size;
    if (row_bytes < VECTOR)
        return (moved){.outer = row_bytes >= PIECE || outer.to == row_bytes
                                    ? interleave(to, from, inner, outer, size)
                                    : 0};
    if (suits_deinterleaving(inner, outer, size))
        return (moved){.inner = deinterleave(to, from, inner, outer, size)};
    return (moved){.inner = outer.size * size >= PIECE
                                ? BY_SIZE(size, transpose, to, from, inner, outer, far)
                                : 0};
}

#endif
