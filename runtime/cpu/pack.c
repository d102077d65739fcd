#include "pack.h"

#include "dtype.h"

/* A vector has this many elements of the commonest size. */
enum { SHORT_RUN = 16 };

/* Orders the sides by destination stride, merges those that are adjacent at both ends, and pads
 * the box to rank 2. */
static void simplify(rw_box *box)
{
    rw_side *sides = box->sides;
    int rank = 0;
    for (int i = 0; i < box->rank; i++) {
        rw_side side = sides[i];
        if (side.size == 1)
            continue;
        int at = rank++;
        for (; at > 0 && rw_magnitude(sides[at - 1].to) > rw_magnitude(side.to); at--)
            sides[at] = sides[at - 1];
        sides[at] = side;
    }
    box->rank = rank > 0;
    for (int i = 1; i < rank; i++) {
        rw_side *last = &sides[box->rank - 1];
        if (sides[i].to == last->to * last->size && sides[i].from == last->from * last->size)
            last->size *= sides[i].size;
        else
            sides[box->rank++] = sides[i];
    }
    while (box->rank < 2)
        sides[box->rank++] = (rw_side){1, 1, 1};
}

static void move_sides(const rw_movers *movers, const rw_box *box, int rank, char *to,
                       const char *from, int size)
{
    if (rank == 2) {
        movers->move(to, from, size, box->sides[0], box->sides[1], box->far);
        return;
    }
    rw_side outer = box->sides[rank - 1];
    for (int64_t i = 0; i < outer.size; i++)
        move_sides(movers, box, rank - 1, to + i * outer.to * size, from + i * outer.from * size,
                   size);
}

/* Whether the movers can turn a rectangle of these sides with vectors. */
static bool turns(rw_side first, rw_side second)
{
    return (uint64_t)first.from > 1 && second.from == 1 &&
           rw_most(first.size, second.size) >= SHORT_RUN;
}

void rw_arrange_box(rw_box *box)
{
    simplify(box);
    /* The second side is one that makes a transpose, or that repeats the first many times; else the
     * longest, for the fewest calls. */
    rw_side *sides = box->sides, *second = &sides[1];
    const bool repeats = !second->from && second->size >= SHORT_RUN;
    for (rw_side *side = second + 1; side < sides + box->rank && !turns(*sides, *second); side++)
        if (turns(*sides, *side) || (!repeats && side->size > 4 * second->size))
            second = side;
    const rw_side displaced = sides[1];
    sides[1] = *second;
    *second = displaced;
}

/* Whether the first side is a run that a wider element could stand for, as a pair of floats is. */
static bool has_groups(const rw_box *box, int size)
{
    enum { WIDEST = 16 };
    const rw_side *sides = box->sides;
    const int64_t run = sides->size;
    bool grouped =
        sides->to == 1 && sides->from == 1 && run > 1 && run * size <= WIDEST && !(run & (run - 1));
    for (int i = 1; grouped && i < box->rank; i++)
        grouped = !((sides[i].to | sides[i].from) & (run - 1));
    return grouped;
}

void rw_move_box(const rw_movers *movers, const rw_box *box, char *to, const char *from, int size)
{
    rw_box wider;
    if (has_groups(box, size)) {
        const int64_t run = box->sides->size;
        wider.far = box->far;
        wider.rank = box->rank - 1;
        for (int i = 0; i < wider.rank; i++) {
            const rw_side side = box->sides[i + 1];
            wider.sides[i] = (rw_side){side.size, side.to / run, side.from / run};
        }
        rw_arrange_box(&wider);
        box = &wider;
        size *= (int)run;
    }
    move_sides(movers, box, box->rank, to, from, size);
}

static void convert_sides(rw_converter *convert, const rw_side *sides, int rank, char *to,
                          int to_size, const char *from, int from_size)
{
    /* No side is dense where the box is only one element thick along the one that would be. */
    if (rank == 0 || (rank == 1 && sides[0].to == 1)) {
        convert(to, from, rank ? sides[0].size : 1);
        return;
    }
    rw_side outer = sides[rank - 1];
    for (int64_t i = 0; i < outer.size; i++)
        convert_sides(convert, sides, rank - 1, to + i * outer.to * to_size, to_size,
                      from + i * outer.from * from_size, from_size);
}

void rw_convert_box(const rw_movers *movers, const rw_box *box, char *to, rw_dtype to_dtype,
                    const char *from, rw_dtype from_dtype, char *staging)
{
    const int from_size = rw_dtype_table[from_dtype].size;
    rw_box staged;
    if (box->sides[0].from != 1 || (box->sides[0].size < SHORT_RUN && box->sides[1].size > 1)) {
        rw_move_box(movers, box, staging, from, from_size);
        staged.rank = box->rank;
        for (int i = 0; i < box->rank; i++)
            staged.sides[i] = (rw_side){box->sides[i].size, box->sides[i].to, box->sides[i].to};
        simplify(&staged);
        box = &staged;
        from = staging;
    }
    convert_sides(movers->convert[to_dtype][from_dtype], box->sides, box->rank, to,
                  rw_dtype_table[to_dtype].size, from, from_size);
}
