/* The reference's reductions, scans, look-ups and selection. */
#include "interpreter.h"

#include <stdlib.h>
#include <string.h>

/* ---- Reductions and scans. `first` is the first field of one. ---- */

static void set_state(const interpreter *it, const check_field *first, estimate *side,
                      const estimate *state)
{
    memcpy(side + (first - it->formula->fields), state, (size_t)first->count * sizeof *state);
}

static void merge(interpreter *it, const check_field *first, const estimate *a, const estimate *b,
                  estimate *merged)
{
    set_state(it, first, it->a, a);
    set_state(it, first, it->b, b);
    it->merging = true;
    it->now++;
    for (int f = 0; f < first->count; f++)
        merged[f] = evaluate(it, first[f].merge);
    it->merging = false;
}

static void find_identity(interpreter *it, const check_field *first, estimate *state)
{
    for (int f = 0; f < first->count; f++)
        state[f] = evaluate(it, first[f].identity);
}

/* A routine has no `lift`, and gives its `step` instead, which starts from the identity. */
static void lift(interpreter *it, const check_field *first, int64_t position, estimate *state)
{
    find_identity(it, first, state);
    set_state(it, first, it->a, state);
    move_along(it, first->along, position);
    for (int f = 0; f < first->count; f++)
        state[f] = evaluate(it, first[f].lift);
}

/* The state of a run of one or more elements. */
static void fold(interpreter *it, const check_field *first, int64_t start, int64_t end,
                 estimate *state)
{
    if (end - start == 1) {
        lift(it, first, start, state);
        return;
    }
    estimate later[(unsigned)first->count + 1];
    fold(it, first, start, (start + end) / 2, state);
    fold(it, first, (start + end) / 2, end, later);
    merge(it, first, state, later, state);
}

/* The running states of such a run, each from a tree of merges that is as shallow. */
static void scan(interpreter *it, const check_field *first, int64_t start, int64_t end,
                 estimate *states)
{
    const int64_t middle = (start + end) / 2, width = first->count;
    if (end - start == 1) {
        lift(it, first, start, states + start * width);
        return;
    }
    scan(it, first, start, middle, states);
    scan(it, first, middle, end, states);
    for (int64_t i = middle; i < end; i++)
        merge(it, first, states + (middle - 1) * width, states + i * width, states + i * width);
}

estimate read_field(interpreter *it, const check_node *node)
{
    const check_field *first = &it->formula->fields[it->formula->fields[node->slot].first];
    const int axis = axis_number(first->along);
    const int64_t length = it->sizes[axis], here = it->at[axis], runs = first->scans ? length : 1;
    bool known;
    estimate *states = look_up(it, &it->by_field[first->first], first->space & ~first->along,
                               (int)(runs * first->count), &known);
    if (!known && length == 0) {
        find_identity(it, first, states);
    } else if (!known) {
        (first->scans ? scan : fold)(it, first, 0, length, states);
        estimate identity[(unsigned)first->count + 1];
        find_identity(it, first, identity);
        for (estimate *own = states; own < states + runs * first->count; own += first->count)
            merge(it, first, identity, own, own);
        move_along(it, first->along, here);
    }
    return states[(first->scans ? here * first->count : 0) + node->slot - first->first];
}

/* ---- Selection ---- */

typedef struct entry {
    estimate key;
    int64_t position;
    int direction; /* -1 if the largest come first */
    bool signed_zeros;
} entry;

static int compare_entries(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    const double x = a->key.real, y = b->key.real;
    int order = isnan(x) || isnan(y) ? !!isnan(x) - !!isnan(y) : (x > y) - (x < y);
    if (!order)
        order = ((int64_t)a->key.bits > (int64_t)b->key.bits) -
                ((int64_t)a->key.bits < (int64_t)b->key.bits);
    if (!order && a->signed_zeros && x == 0)
        order = !!signbit(y) - !!signbit(x);
    return order ? a->direction * order : (a->position > b->position) - (a->position < b->position);
}

/* Another key takes the rank if their errors let the two change places. */
static estimate entry_of_rank(const entry *sorted, int64_t length, int64_t rank, bool position)
{
    const estimate own = sorted[rank].key;
    estimate made = position ? (estimate){.bits = (uint64_t)sorted[rank].position} : own;
    for (int64_t i = 0; i < length; i++) {
        const estimate other = sorted[i].key;
        const double gap = fabs(other.real - own.real), slack = other.error + own.error;
        made.unsure |= other.unsure || (position && i != rank && slack > 0 && gap <= slack);
        if (!position && other.error - gap > made.error)
            made.error = other.error - gap;
    }
    return made;
}

static int64_t clamped(estimate position, int64_t length)
{
    const int64_t given = (int64_t)position.bits;
    return given < 0 ? 0 : given < length ? given : length - 1;
}

static estimate select_by_rank(interpreter *it, const check_node *node, int64_t rank, bool position)
{
    const int64_t length = it->sizes[axis_number(node->along)];
    entry *entries = allocate(length, sizeof *entries);
    for (int64_t i = 0; i < length; i++) {
        move_along(it, node->along, i);
        entries[i] = (entry){evaluate(it, node->operands[0]), i,
                             node->primitive == IS_LARGEST ? -1 : 1, node->primitive == IS_NTH};
    }
    qsort(entries, (size_t)length, sizeof *entries, compare_entries);
    const estimate made = entry_of_rank(entries, length, rank, position);
    free(entries);
    return made;
}

estimate read_element_of_axis(interpreter *it, int id)
{
    const check_node *node = &it->formula->nodes[id];
    bool known;
    estimate *made = look_up(it, &it->by_node[id], node->varies, 1, &known);
    if (known)
        return *made;
    const bool position = node->primitive == IS_POSITION;
    node = position ? &it->formula->nodes[node->operands[0]] : node;
    const int axis = axis_number(node->along);
    const int64_t length = it->sizes[axis], here = it->at[axis];
    const estimate wanted =
        node->arity == 2
            ? evaluate(it, node->operands[1])
            : (estimate){.bits = (uint64_t)it->at[axis_number(RW_ALONG_CORE(node->slot))]};
    if (length == 0) /* the call is refused */
        return *made = (estimate){.unsure = true};
    if (node->primitive == IS_PICK) {
        move_along(it, node->along, clamped(wanted, length));
        *made = evaluate(it, node->operands[0]);
    } else {
        *made = select_by_rank(it, node, clamped(wanted, length), position);
    }
    made->unsure |= wanted.unsure;
    move_along(it, node->along, here);
    return *made;
}
