/* Copying rectangles of elements, and the table of movers. */
#include "cpu/caches.h"
#include "rectangles.h"

#if RW_ISA_BUILT

/* ---- Rows that are dense in the destination ---- */

/* Rows of `bytes`, which take so many vectors. If the last one `spills`, it is stored whole. */
RW_INLINE void write_vectors(char *to, const char *from, int64_t bytes, rw_side rows, int size,
                             bool fill, int64_t vectors, bool spills)
{
    const int64_t last = (vectors - 1) * VECTOR;
    for (int64_t row = 0; row < rows.size; row++, to += rows.to, from += rows.from) {
        const rw_raw repeated = rw_load_splat(from, size);
#pragma GCC unroll 8
        for (int64_t at = 0; at < last; at += VECTOR)
            rw_store_low(to + at, fill ? repeated : rw_load_low(from + at, VECTOR), VECTOR);
        const rw_raw tail = fill ? repeated : rw_load_some(from + last, bytes - last);
        if (spills)
            rw_store_low(to + last, tail, VECTOR);
        else
            rw_store_some(to + last, tail, bytes - last);
    }
}

/* Copies rows, or with `fill` repeats each row's first element. */
RW_INLINE void write_rows(char *to, const char *from, int64_t bytes, rw_side rows, int size,
                          bool fill)
{
    const int64_t vectors = rw_divide_up(bytes, VECTOR);
    /* Where the next row follows at once, a row's tail may spill into it as a whole vector. */
    rw_side early = rows;
    if (bytes % VECTOR)
        early.size = rows.to == bytes ? rw_most(0, rows.size - rw_divide_up(VECTOR, bytes)) : 0;
    /* A loop over a short row's vectors would cost more than their stores. */
    const int unrolled = fill ? 8 : 2;
    RW_UNROLL
    for (int known = 1; known <= unrolled; known++)
        if (vectors == known)
            write_vectors(to, from, bytes, early, size, fill, known, true);
    if (vectors > unrolled)
        write_vectors(to, from, bytes, early, size, fill, vectors, true);
    rows.size -= early.size;
    if (rows.size)
        write_vectors(to + early.size * rows.to, from + early.size * rows.from, bytes, rows, size,
                      fill, vectors, false);
}

/* A row of at least `piece` bytes, and at most twice that, is two pieces that may overlap. */
RW_INLINE void copy_by_ends(char *to, const char *from, int64_t bytes, rw_side rows, int piece)
{
    const int64_t last = bytes - piece;
#pragma GCC unroll 2
    for (int64_t row = 0; row < rows.size; row++, to += rows.to, from += rows.from) {
        memcpy(to, from, (size_t)piece);
        memcpy(to + last, from + last, (size_t)piece);
    }
}

/* That is faster than a partial vector, for rows of up to two of the widest pieces. */
RW_OUTLINE void copy_short_rows(char *to, const char *from, int64_t bytes, rw_side rows)
{
    const int piece = 1 << (63 - __builtin_clzll((uint64_t)rw_least(bytes, PIECE)));
    BY_SIZE(piece, copy_by_ends, to, from, bytes, rows);
}

/* ---- Any strides ---- */

RW_INLINE void move_elements(char *to, const char *from, rw_side inner, rw_side outer, int size)
{
    if (inner.size < 8 && outer.size > inner.size) {
        rw_side shorter = inner;
        inner = outer;
        outer = shorter;
    }
    for (int64_t row = 0; row < outer.size; row++) {
        char *out = to + row * outer.to;
        const char *in = from + row * outer.from;
#pragma GCC unroll 4
        for (int64_t i = 0; i < inner.size; i++)
            memcpy(out + i * inner.to, in + i * inner.from, (size_t)size);
    }
}

/* ---- Reversed rows ---- */

RW_INLINE bool suits_reversing(rw_side inner, int size)
{
    return PIECES > 1 && size < PIECE && inner.to == size && inner.from == -size &&
           inner.size * size >= VECTOR;
}

/* Returns how far along `inner` it got. */
RW_INLINE int64_t reverse_rows(char *to, const char *from, rw_side inner, rw_side outer, int size)
{
    const int64_t whole = inner.size * size & -VECTOR;
    const rw_i8 order = rw_lane_numbers_i8() ^ (int8_t)(VECTOR - size);
    for (int64_t row = 0; row < outer.size; row++, to += outer.to, from += outer.from)
        for (int64_t at = 0; at < whole; at += VECTOR) {
            rw_i8 bytes = rw_load_i8(from + size - VECTOR - at, VECTOR);
            rw_store_i8(to + at, RW_PERMUTE(8, bytes, order), VECTOR);
        }
    return whole / size;
}

/* ---- Short, adjacent rows that are stretched from a dense column, or from one row ---- */

enum { WORD = 4 };

RW_INLINE bool suits_stretching(rw_side inner, rw_side outer, int size)
{
    return PIECES > 1 && size >= WORD && outer.to == inner.size * size && 2 * outer.to <= VECTOR &&
           inner.size > 1;
}

/* Which row of so many bytes each word is in. For such small numbers a rounded reciprocal is exact.
 */
RW_INLINE rw_i32 find_rows_of_words(int64_t bytes)
{
    return rw_lane_numbers_i32() * (256 * WORD / (int)bytes + 1) >> 8;
}

/* Each store fills several rows, and spills into the next. Returns how many it has filled. */
RW_INLINE int64_t stretch_column(char *to, const char *from, rw_side outer, int size)
{
    const int together = VECTOR / (int)outer.to, parts = size / WORD;
    const rw_i32 order = find_rows_of_words(outer.to) * parts + rw_lane_numbers_i32() % parts;
    int64_t row = 0;
    for (; row + VECTOR / size <= outer.size; row += together) {
        rw_i32 words = rw_load_i32(from + row * size, VECTOR / WORD);
        rw_store_i32(to + row * outer.to, RW_PERMUTE(32, words, order), VECTOR / WORD);
    }
    return row;
}

RW_INLINE void stretch_row(char *to, const char *from, rw_side outer)
{
    const rw_i32 order =
        rw_lane_numbers_i32() - find_rows_of_words(outer.to) * (int)(outer.to / WORD);
    const rw_raw rows = (rw_raw)RW_PERMUTE(32, (rw_i32)rw_load_some(from, outer.to), order);
    const int pace = VECTOR / (int)outer.to * (int)outer.to;
    int64_t left = outer.size * outer.to;
    for (; left > VECTOR; left -= pace, to += pace)
        rw_store_low(to, rows, VECTOR);
    rw_store_some(to, rows, left);
}

/* ---- Stepped rows: the source has an element in every two to four ---- */

enum { MOST_STEP = 4 };

/* Every `step`th element of that many vectors, from element `first` on. They are blended into one
 * vector, which is then put in order. No two may share a lane, so with an even step each vector
 * starts on the last element of the one before. Each element is moved as parts of so many bits. */
#define DEFINE_PICK(bits)                                                                        \
    RW_INLINE rw_raw pick_##bits(const char *from, int size, uint##bits##_t step,                \
                                 uint##bits##_t first)                                           \
    {                                                                                            \
        const uint##bits##_t parts = (uint##bits##_t)(8 * size / (bits)),                        \
                             lanes = (uint##bits##_t)(VECTOR / size);                            \
        const uint##bits##_t start = step % 2 ? 0 : first, pitch = step % 2 ? lanes : lanes - 1; \
        const rw_u##bits lane = rw_lane_numbers_u##bits() / parts,                               \
                         part = rw_lane_numbers_u##bits() % parts;                               \
        rw_u##bits blended = (rw_u##bits)rw_load_low(from + start * size, VECTOR);               \
        RW_UNROLL                                                                                \
        for (int v = 1; v < (int)step; v++) {                                                    \
            const uint##bits##_t at = (uint##bits##_t)(start + v * pitch);                       \
            blended =                                                                            \
                rw_select_u##bits(rw_eq_u##bits((at + lane) % step, rw_splat_u##bits(first)),    \
                                  (rw_u##bits)rw_load_low(from + at * size, VECTOR), blended);   \
        }                                                                                        \
        const rw_u##bits wanted = lane * step + first - start;                                   \
        const rw_u##bits order = (wanted - wanted / lanes * pitch) * parts + part;               \
        return (rw_raw)RW_PERMUTE(bits, blended, order);                                         \
    }
DEFINE_PICK(8)
DEFINE_PICK(32)

/* Deals the elements out to `step` hands in turn, and stores the first `hands` of them as rows.
 * Both are constants. The stores come last, so that the hands share their loads. */
RW_INLINE void deal_by(char *to, int64_t to_stride, const char *from, int64_t vectors, int size,
                       int step, int hands, int64_t ahead)
{
    for (; vectors > 0; vectors--, to += VECTOR, from += step * VECTOR) {
        rw_prefetch(from, ahead, step * VECTOR);
        rw_raw dealt[MOST_STEP];
        RW_UNROLL
        for (int hand = 0; hand < hands; hand++)
            dealt[hand] =
                size < WORD ? pick_8(from, size, step, hand) : pick_32(from, size, step, hand);
        RW_UNROLL
        for (int hand = 0; hand < hands; hand++)
            rw_store_low(to + hand * to_stride, dealt[hand], VECTOR);
    }
}

RW_INLINE void deal(char *to, int64_t to_stride, const char *from, int64_t vectors, int size,
                    int64_t step, int64_t hands, int64_t ahead)
{
    RW_UNROLL
    for (int known = 2; size < PIECE && known <= MOST_STEP; known++) {
        if (step == known && hands == 1)
            deal_by(to, to_stride, from, vectors, size, known, 1, ahead);
        else if (step == known && known * size % PIECE != 0)
            deal_by(to, to_stride, from, vectors, size, known, known, ahead);
    }
}

/* Narrow vectors have no cheap permutation, and the widest elements need none. */
RW_INLINE bool suits_thinning(rw_side inner, int size)
{
    return PIECES > 1 && size < PIECE && inner.to == size && inner.from > size &&
           inner.from <= MOST_STEP * size && inner.size > VECTOR / size;
}

/* Rows that lie in each other's gaps, such as the channels of pixels, take one pass. If a step is
 * whole pieces, a transpose does that with fewer shuffles. */
RW_INLINE bool suits_dealing(rw_side inner, rw_side outer, int size)
{
    return outer.from == size && outer.size * size == inner.from && inner.from % PIECE != 0;
}

/* Returns how far along `inner` it got. It reads the gaps too, so if there are any it leaves the
 * last element. */
RW_INLINE int64_t thin_rows(char *to, const char *from, rw_side inner, rw_side outer, int size)
{
    const int64_t step = inner.from / size;
    const int64_t hands = suits_dealing(inner, outer, size) ? outer.size : 1;
    const int64_t lanes = VECTOR / size, vectors = (inner.size - (hands < step)) / lanes;
    /* What follows a row that is cut short may not be read for a long time. */
    const bool one_run = outer.size == hands || outer.from <= (inner.size + 1) * inner.from;
    const int64_t ahead = one_run && !rw_cache_filling.leaves_runs ? AHEAD : 0;
    for (int64_t row = 0; row < outer.size; row += hands, to += outer.to, from += outer.from)
        deal(to, outer.to, from, vectors, size, step, hands, ahead);
    return vectors * lanes;
}

/* Inlined among all the other loops, these would keep their pointers in memory. */
RW_OUTLINE int64_t thin(char *to, const char *from, rw_side inner, rw_side outer, int size)
{
    return BY_SIZE(size, thin_rows, to, from, inner, outer);
}

/* ---- Choosing among those ---- */

RW_INLINE void move_sized(char *to, const char *from, rw_side inner, rw_side outer, bool far,
                          int size)
{
    inner = (rw_side){inner.size, inner.to * size, inner.from * size};
    outer = (rw_side){outer.size, outer.to * size, outer.from * size};
    const int64_t row_bytes = inner.size * size;
    if (inner.to == size && inner.from == size) {
        if (!outer.from && outer.size * row_bytes > VECTOR && suits_stretching(inner, outer, size))
            stretch_row(to, from, outer);
        else if (row_bytes <= 2 * PIECE && row_bytes > 0)
            copy_short_rows(to, from, row_bytes, outer);
        else
            write_rows(to, from, row_bytes, outer, size, false);
        return;
    }
    if (inner.to == size && inner.from == 0) {
        const int64_t rows = outer.from == size && suits_stretching(inner, outer, size)
                                 ? stretch_column(to, from, outer, size)
                                 : 0;
        outer.size -= rows;
        write_rows(to + rows * outer.to, from + rows * outer.from, row_bytes, outer, size, true);
        return;
    }
    const bool turns = inner.to == size && outer.from == size && outer.size > 1;
    moved done = {0, 0};
    if (suits_reversing(inner, size))
        done.inner = reverse_rows(to, from, inner, outer, size);
    else if (suits_thinning(inner, size) && (!turns || suits_dealing(inner, outer, size)))
        done.inner = thin(to, from, inner, outer, size);
    else if (turns)
        done = RW_FOR_ISA(rw_turn)(to, from, inner, outer, far, size);
    inner.size -= done.inner;
    outer.size -= done.outer;
    move_elements(to + done.inner * inner.to + done.outer * outer.to,
                  from + done.inner * inner.from + done.outer * outer.from, inner, outer, size);
}

static void move(char *to, const char *from, int size, rw_side inner, rw_side outer, bool far)
{
    BY_SIZE(size, move_sized, to, from, inner, outer, far);
}

static void fence(void)
{
    rw_stream_fence();
}

const rw_movers RW_FOR_ISA(rw_movers) = {move,
                                         RW_FOR_ISA(rw_converters),
                                         fence,
                                         RW_FOR_ISA(rw_find_nth),
                                         RW_FOR_ISA(rw_skip),
                                         RW_FOR_ISA(rw_set_bar),
                                         RW_FOR_ISA(rw_count_below),
                                         RW_FOR_ISA(rw_play_league),
                                         RW_SHORT_ROWS,
                                         RW_WINDOWS,
                                         RW_PIPELINES,
                                         RW_MANY_RUNS,
                                         RW_PRIMES};

/* The kernel of rw_copy. Its param is the dtype. */
static void copy(const rw_tile *tile, const rw_port *ports)
{
    rw_dtype dtype = (rw_dtype)tile->params[0].i64;
    const rw_port from = ports[0], to = ports[1];
    move(to.data, from.data, (int)rw_dtype_size(dtype),
         (rw_side){tile->sizes[0], 1, from.strides[0]},
         (rw_side){tile->sizes[1], to.strides[1], from.strides[1]}, false);
    for (int64_t row = 0; dtype == RW_BOOL && row < tile->sizes[1]; row++) {
        char *flags = (char *)to.data + row * to.strides[1];
        RW_FOR_ISA(rw_converters)[RW_BOOL][RW_BOOL](flags, flags, tile->sizes[0]);
    }
}

rw_kernel *const RW_FOR_ISA(rw_copy_kernels)[] = {copy};

#endif
