/* Unrolling core axes: a value that varies along one becomes a value for each position, and a
 * reduction along one becomes a chain of steps. Counts become constants or params. */
#include "draft.h"

#include <string.h>

enum { MOST_COPIES = 256 }; /* of one value */

/* A position along each unrolled axis. */
typedef struct place {
    short along[MAX_CORES];
} place;

typedef struct unroller {
    draft *d;
    const formula *written;
    graph *nodes;
    variation axes;       /* those that are unrolled */
    variation remaining;  /* those that values still vary along */
    const node ***copies; /* by node id, then by place */
    int **first_fields;   /* by a reduction's first field, then by place: 1 + its copy, or 0 */
    int depth;            /* of the values that are being copied */
    bool too_large;
} unroller;

int find_view(draft *d, view wanted)
{
    EACH(known, d->views)
        if (known->operand.source == wanted.operand.source &&
            known->operand.previous == wanted.operand.previous &&
            memcmp(known->operand.at, wanted.operand.at, sizeof wanted.operand.at) == 0)
            return POSITION(known, d->views);
    APPEND(d->memory, d->views, wanted);
    return d->views.count - 1;
}

const node *load_node(const draft *d, int view_number)
{
    const view *from = &d->views.items[view_number];
    return leaf_node(d->unrolled.nodes, (node){OP_LOAD, computed_as(from->type),
                                               .slot = view_number, .varies = from->varies});
}

static int size_of(const unroller *u, variation axis)
{
    return axis & u->axes ? u->d->made.unrolled[core_number(axis)] : 0;
}

/* How many places there are along some axes, counted no further than is too many. */
static int count_places(const unroller *u, variation varies)
{
    int count = 1;
    EACH_CORE(number, varies & u->axes)
        count *= count > MOST_COPIES ? 1 : u->d->made.unrolled[number];
    return count;
}

static int number_place(const unroller *u, variation varies, place at)
{
    int counted = 0;
    EACH_CORE(number, varies & u->axes)
        counted = counted * u->d->made.unrolled[number] + at.along[number];
    return counted;
}

static place moved(place at, variation axis, int64_t position)
{
    at.along[core_number(axis)] = (short)position;
    return at;
}

static int view_of_tensor(const unroller *u, int t, place at)
{
    const tensor *own = &u->d->whole->tensors.items[t];
    view made = {
        {t, {RW_WHOLE_AXIS, RW_WHOLE_AXIS}, false}, u->d->typed->dtypes.items[t], .writer = -1};
    made.varies = ((own->reduced ? BY_RESULT : FULL) | cores_of(own)) & u->remaining;
    if (u->d->made.sums && t >= u->d->whole->input_count)
        made.type = computed_as(made.type);
    made.rounds = own->concrete && is_in(made.type, FLOATS);
    EACH(number, own->cores)
        if (u->axes & core_axis(*number))
            made.operand.at[POSITION(number, own->cores)] = at.along[*number];
    return find_view(u->d, made);
}

static const node *copy_at(unroller *u, const node *value, place at);

/* ---- Reductions ---- */

static int copy_fields(unroller *u, const field *part, place at)
{
    formula *made = &u->d->unrolled;
    int **known = &u->first_fields[part->first];
    *known = *known ? *known : NEW_ARRAY(u->d->memory, int, count_places(u, part->space));
    int *copy = &(*known)[number_place(u, part->space, at)];
    if (*copy)
        return *copy - 1;
    const int first = made->fields.count;
    *copy = 1 + first;
    const field *old = &u->written->fields.items[part->first];
    for (int i = 0; i < part->count; i++) {
        field fresh = old[i];
        fresh.first = first;
        fresh.space &= u->remaining;
        fresh.lift = NULL;
        APPEND(u->d->memory, made->fields, fresh);
    }
    for (int i = 0; i < part->count; i++) {
        const node *identity = copy_at(u, old[i].identity, at);
        const node *merge = copy_at(u, old[i].merge, at), *next = copy_at(u, old[i].step, at);
        field *fresh = &made->fields.items[first + i];
        fresh->identity = identity;
        fresh->merge = merge;
        fresh->step = next;
    }
    return first;
}

static const node *copy_field(unroller *u, const node *value, place at)
{
    const field *part = &u->written->fields.items[value->slot];
    const int size = size_of(u, part->along);
    u->too_large |= count_places(u, part->space) > MOST_COPIES;
    if (u->too_large)
        return integer_node(u->nodes, 0, value->type);
    if (!size)
        return field_node(&u->d->unrolled, value->op,
                          copy_fields(u, part, at) + value->slot - part->first);
    /* The state once it has taken the element at `last`. Even the first takes a step, as in a loop:
     * 0 + -0 is not -0. */
    const int last = value->op == OP_FOLDED
                         ? size - 1
                         : at.along[core_number(part->along)] - (value->op == OP_STATE_A);
    if (last < 0)
        return copy_at(u, part->identity, at);
    return copy_at(u, part->step, moved(at, part->along, last));
}

/* ---- Look-ups ---- */

static int64_t clamped(int64_t position, int64_t size)
{
    return position < 0 ? 0 : position < size ? position : size - 1;
}

static const node *pick_by_selects(unroller *u, const node *pick, const node *position, place at)
{
    const int size = size_of(u, pick->along);
    if (position->op == OP_CONSTANT)
        return copy_at(u, pick->operands[0],
                       moved(at, pick->along, clamped(position->value.integer, size)));
    const node *picked = copy_at(u, pick->operands[0], moved(at, pick->along, size - 1));
    for (int i = size - 2; i >= 0; i--) {
        const node *here =
            make_node(u->nodes, OP_LE, position, integer_node(u->nodes, i, position->type), NULL);
        picked = make_node(u->nodes, OP_SELECT, here,
                           copy_at(u, pick->operands[0], moved(at, pick->along, i)), picked);
    }
    return picked;
}

static const node *copy_pick(unroller *u, const node *pick, place at)
{
    const node *position = copy_at(u, pick->operands[1], at);
    if (size_of(u, pick->along))
        return pick_by_selects(u, pick, position, at);
    const node *source = copy_at(u, pick->operands[0], at);
    if (source->op != OP_LOAD || !(source->varies & pick->along) || position->op != OP_CONSTANT ||
        position->value.integer > INT32_MAX)
        return remake_node(u->nodes, pick, (const node *[]){source, position, NULL});
    view element = u->d->views.items[source->slot];
    const int_list cores = u->d->whole->tensors.items[element.operand.source].cores;
    element.operand.at[find_number(cores, core_number(pick->along))] =
        (int)clamped(position->value.integer, INT64_MAX);
    element.varies &= ~pick->along;
    return load_node(u->d, find_view(u->d, element));
}

/* ---- Values ---- */

static const node *copy_count(const unroller *u, variation axis)
{
    if (size_of(u, axis))
        return integer_node(u->nodes, size_of(u, axis), I64);
    const int given =
        axis == ALONG_REDUCED_AXES ? RW_GIVEN_COUNT : RW_GIVEN_CORE_SIZES + core_number(axis);
    return leaf_node(u->nodes, (node){OP_PARAM, I64, .slot = given});
}

static const node *copy_afresh(unroller *u, const node *value, place at)
{
    if (reads_field(value->op))
        return copy_field(u, value, at);
    switch (value->op) {
    case OP_CONSTANT: return constant_node(u->nodes, value->value);
    case OP_PARAM: return leaf_node(u->nodes, (node){OP_PARAM, value->type, .slot = value->slot});
    case OP_LOAD: return load_node(u->d, view_of_tensor(u, value->slot, at));
    case OP_COUNT: return copy_count(u, value->along);
    case OP_INDEX:
        return size_of(u, value->along)
                   ? integer_node(u->nodes, at.along[core_number(value->along)], I64)
                   : index_node(u->nodes, value->along);
    case OP_PICK: return copy_pick(u, value, at);
    default: break;
    }
    const node *operands[3] = {copy_at(u, value->operands[0], at)};
    if (value->op == OP_SELECT && operands[0]->op == OP_CONSTANT)
        return copy_at(u, value->operands[operands[0]->value.bits ? 1 : 2], at);
    for (int i = 1; i < arity_of(value); i++)
        operands[i] = copy_at(u, value->operands[i], at);
    return remake_node(u->nodes, value, operands);
}

static const node *copy_at(unroller *u, const node *value, place at)
{
    const int places = count_places(u, value->varies);
    u->too_large |=
        u->axes && (places > MOST_COPIES || u->nodes->nodes.count + u->depth > MAX_NODES);
    if (u->too_large)
        return integer_node(u->nodes, 0, value->type);
    const node ***known = &u->copies[value->id];
    *known = *known ? *known : NEW_ARRAY(u->d->memory, const node *, places);
    const node **copy = &(*known)[number_place(u, value->varies, at)];
    if (!*copy) {
        u->depth++;
        *copy = copy_afresh(u, value, at);
        u->depth--;
        name_node(u->nodes, *copy, value->name);
    }
    return *copy;
}

static void copy_result(unroller *u, const node *value, int t)
{
    const variation axes = cores_of(&u->d->whole->tensors.items[t]) & u->axes;
    u->too_large |= count_places(u, axes) > MOST_COPIES;
    for (int counted = 0; !u->too_large && counted < count_places(u, axes); counted++) {
        place at = {0};
        int rest = counted;
        EACH_CORE(number, axes) {
            at.along[number] = (short)(rest % u->d->made.unrolled[number]);
            rest /= u->d->made.unrolled[number];
        }
        APPEND(u->d->memory, u->d->unrolled.results, copy_at(u, value, at));
        APPEND(u->d->memory, u->d->targets, view_of_tensor(u, t, at));
    }
}

bool unroll_cores(draft *d)
{
    const formula *written = &d->typed->written;
    d->unrolled = (formula){.nodes = new_graph(d->memory)};
    unroller u = {d, written, d->unrolled.nodes,
                  .copies = NEW_ARRAY(d->memory, const node **, written->nodes->nodes.count),
                  .first_fields = NEW_ARRAY(d->memory, int *, written->fields.count)};
    for (int number = 0; number < MAX_CORES; number++) {
        u.axes |= d->made.unrolled[number] ? core_axis(number) : 0;
        u.too_large |= d->made.unrolled[number] > MOST_COPIES;
    }
    if (u.too_large)
        return false;
    u.remaining = ~u.axes & ~(variation)(d->whole->has_axes ? 0 : ALONG_REDUCED_AXES);
    EACH(result, written->results)
        copy_result(&u, *result, d->whole->input_count + POSITION(result, written->results));
    return !u.too_large;
}
