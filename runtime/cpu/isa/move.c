/* Copying rectangles of elements. Built once per instruction set.
 * Within this file strides count bytes, and `size` is a constant. */
#include <rankwise/simd.h>

#include "cpu/caches.h"
#include "cpu/movers.h"
#include "numbers.h"

#if RW_ISA_BUILT

enum { VECTOR = RW_VECTOR_BYTES, PIECE = 16, PIECES = VECTOR / PIECE };
/* Bytes to prefetch ahead, and the fewest rows. The hardware loses the stream while a kernel works
 * on the last block. */
enum { AHEAD = 8192, ROWS_AHEAD = 32 };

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

/* ---- Stepped rows: the source has an element in every two to four ---- */

enum { MOST_STEP = 4, WORD = 4, WORDS = VECTOR / WORD };

/* For every other element of 1 or 2 bytes. With the gap after it, each is an integer to truncate.
 */
RW_INLINE void thin_narrow_row(char *to, const char *from, int64_t vectors, int size)
{
    for (int64_t at = 0; at < vectors * VECTOR; at += VECTOR / 2)
        rw_store_low(to + at, rw_resize(rw_load_low(from + 2 * at, VECTOR), 2 * size, size, false),
                     VECTOR / 2);
}

/* Every `step`th element of that many vectors, from element `first` on. They are blended into one
 * vector, which is then put in order. No two may share a lane, so with an even step each vector
 * starts on the last element of the one before. */
RW_INLINE rw_i32 pick(const char *from, int size, int step, int first)
{
    const int words = size / WORD, lanes = VECTOR / size;
    const int start = step % 2 ? 0 : first, pitch = step % 2 ? lanes : lanes - 1;
    const rw_i32 lane = rw_lane_numbers_i32() / words, part = rw_lane_numbers_i32() % words;
    rw_i32 blended = rw_load_i32(from + start * size, WORDS);
    RW_UNROLL
    for (int v = 1; v < step; v++)
        blended = rw_select_i32(rw_eq_i32((start + v * pitch + lane) % step, rw_splat_i32(first)),
                                rw_load_i32(from + (start + v * pitch) * size, WORDS), blended);
    const rw_i32 wanted = lane * step + first - start;
    const rw_i32 order = (wanted - wanted / lanes * pitch) * words + part;
    return RW_PERMUTE(32, blended, order);
}

/* Deals the elements out to `step` hands in turn, and stores the first `hands` of them as rows.
 * Both are constants. The stores come last, so that the hands share their loads. */
RW_INLINE void deal_by(char *to, int64_t to_stride, const char *from, int64_t vectors, int size,
                       int step, int hands, int64_t ahead)
{
    for (; vectors > 0; vectors--, to += VECTOR, from += step * VECTOR) {
        rw_prefetch(from, ahead, step * VECTOR);
        rw_i32 dealt[MOST_STEP];
        RW_UNROLL
        for (int hand = 0; hand < hands; hand++)
            dealt[hand] = pick(from, size, step, hand);
        RW_UNROLL
        for (int hand = 0; hand < hands; hand++)
            rw_store_i32(to + hand * to_stride, dealt[hand], WORDS);
    }
}

RW_INLINE void deal(char *to, int64_t to_stride, const char *from, int64_t vectors, int size,
                    int64_t step, int64_t hands, int64_t ahead)
{
    RW_UNROLL
    for (int known = 2; known <= MOST_STEP; known++) {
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
           inner.from <= (size < WORD ? 2 : MOST_STEP) * size && inner.size > VECTOR / size;
}

/* Rows that lie in each other's gaps, such as the channels of pixels, take one pass. If a step is
 * whole pieces, a transpose does that with fewer shuffles. */
RW_INLINE bool suits_dealing(rw_side inner, rw_side outer, int size)
{
    return size >= WORD && outer.from == size && outer.size * size == inner.from &&
           inner.from % PIECE != 0;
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
    for (int64_t row = 0; row < outer.size; row += hands, to += outer.to, from += outer.from) {
        if (size < WORD)
            thin_narrow_row(to, from, vectors, size);
        else
            deal(to, outer.to, from, vectors, size, step, hands, ahead);
    }
    return vectors * lanes;
}

/* Inlined among all the other loops, these would keep their pointers in memory. */
RW_OUTLINE int64_t thin(char *to, const char *from, rw_side inner, rw_side outer, int any_size)
{
    switch (any_size) {
    case 1: return thin_rows(to, from, inner, outer, 1);
    case 2: return thin_rows(to, from, inner, outer, 2);
    case 4: return thin_rows(to, from, inner, outer, 4);
    default: return thin_rows(to, from, inner, outer, 8);
    }
}

/* ---- Transposes: the source is dense along `outer`, the destination along `inner` ---- */

enum { FEW = 8 }; /* elements in a short row, and vectors in a long one */

/* Transposes the square of elements that each 16 bytes of the vectors form. */
RW_INLINE void turn(rw_raw *vectors, int size)
{
    const int side = PIECE / size;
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
    turn(vectors, size);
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

RW_INLINE int64_t transpose(char *to, const char *from, rw_side inner, rw_side outer, int size,
                            bool far)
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

/* Apart for the same reason as `thin`. */
RW_OUTLINE int64_t deinterleave(char *to, const char *from, rw_side inner, rw_side outer,
                                int any_size)
{
    switch (any_size) {
    case 1: return deinterleave_rows(to, from, inner, outer, 1);
    case 2: return deinterleave_rows(to, from, inner, outer, 2);
    case 4: return deinterleave_rows(to, from, inner, outer, 4);
    default: return deinterleave_rows(to, from, inner, outer, 8);
    }
}

/* Whether the source is many short rows, close together. A band's own loop would cost more than the
 * blocks of such a row. */
RW_INLINE bool suits_deinterleaving(rw_side inner, rw_side outer, int size)
{
    const bool few = size < PIECE && outer.size <= FEW && inner.size >= FEW * VECTOR / size;
    return inner.from > 0 && inner.from <= RW_CACHE_LINE && (few || outer.size * size < PIECE);
}

/* Turns a vector from each of some source rows into 16 bytes of a vector's worth of rows. */
RW_INLINE void turn_strip(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                          int64_t rows, int size)
{
    const int side = PIECE / size;
    rw_raw vectors[PIECE];
    RW_UNROLL
    for (int i = 0; i < side; i++)
        vectors[i] = rw_load_low(from + rw_least(i, rows - 1) * from_stride, VECTOR);
    turn(vectors, size);
    RW_UNROLL
    for (int piece = 0; piece < PIECES; piece++) {
        RW_UNROLL
        for (int i = 0; i < side; i++)
            memcpy(to + (piece * side + i) * to_stride, (char *)&vectors[i] + piece * PIECE, PIECE);
    }
}

/* For destination rows shorter than a vector. Those shorter than 16 bytes must be adjacent: each
 * store spills into the next ones. */
RW_INLINE int64_t interleave(char *to, const char *from, rw_side inner, rw_side outer, int size)
{
    const int side = PIECE / size, lanes = VECTOR / size;
    const int64_t safe = outer.size - (inner.size < side ? (PIECE - 1) / outer.to : 0);
    int64_t done = 0;
    /* Rows this close are one run of memory, and stores that miss wait for each other. */
    const int64_t run = outer.to <= RW_CACHE_LINE ? lanes * outer.to : 0;
    for (; done + lanes <= safe; done += lanes) {
        prefetch_run(to + done * outer.to, AHEAD / 4, run);
        for (int64_t next = 0; next < inner.size; next += side) {
            const int64_t column = rw_most(0, rw_least(next, inner.size - side));
            turn_strip(to + done * outer.to + column * size, outer.to,
                       from + done * size + column * inner.from, inner.from, inner.size, size);
        }
    }
    return done;
}

RW_INLINE void move_sized(char *to, const char *from, rw_side inner, rw_side outer, int size,
                          bool far)
{
    inner = (rw_side){inner.size, inner.to * size, inner.from * size};
    outer = (rw_side){outer.size, outer.to * size, outer.from * size};
    int64_t row_bytes = inner.size * size, along = 0, across = 0;
    if (inner.to == size && inner.from == size) {
        write_rows(to, from, row_bytes, outer, size, false);
        return;
    }
    if (inner.to == size && inner.from == 0) {
        write_rows(to, from, row_bytes, outer, size, true);
        return;
    }
    const bool turns = inner.to == size && outer.from == size && outer.size > 1;
    if (suits_reversing(inner, size)) {
        along = reverse_rows(to, from, inner, outer, size);
    } else if (suits_thinning(inner, size) && (!turns || suits_dealing(inner, outer, size))) {
        along = thin(to, from, inner, outer, size);
    } else if (turns) {
        if (row_bytes < VECTOR)
            across = row_bytes >= PIECE || outer.to == row_bytes
                         ? interleave(to, from, inner, outer, size)
                         : 0;
        else if (suits_deinterleaving(inner, outer, size))
            along = deinterleave(to, from, inner, outer, size);
        else if (outer.size * size >= PIECE)
            along = transpose(to, from, inner, outer, size, far);
    }
    inner.size -= along;
    outer.size -= across;
    move_elements(to + along * inner.to + across * outer.to,
                  from + along * inner.from + across * outer.from, inner, outer, size);
}

static void move(char *to, const char *from, int size, rw_side inner, rw_side outer, bool far)
{
    switch (size) {
    case 1: move_sized(to, from, inner, outer, 1, far); break;
    case 2: move_sized(to, from, inner, outer, 2, far); break;
    case 4: move_sized(to, from, inner, outer, 4, far); break;
    case 8: move_sized(to, from, inner, outer, 8, far); break;
    default: move_sized(to, from, inner, outer, 16, far);
    }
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
                                         RW_SHORT_ROWS,
                                         RW_WINDOWS,
                                         RW_MANY_RUNS};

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
