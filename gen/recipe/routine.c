/* Routines: what some tasks compute, as an op of one variant whose reduced axes are the axis that
 * they read along. */
#include "draft.h"

typedef struct builder {
    draft *d;
    const task *own;
    int_list inputs;
    step *made;
    op routine;
    formula written;
    const node **done; /* by node id */
    int *fields;       /* by field: 1 + its number in the routine, or 0 */
} builder;

static const node *translate(builder *b, const node *value);

static bool is_reduced(const builder *b, int view_number)
{
    const view *seen = &b->d->views.items[view_number];
    const op *whole = b->d->whole;
    if (b->made->sums)
        return seen->operand.source == whole->gradient.input ||
               seen->operand.source == whole->input_count;
    return b->made->along && !(seen->varies & b->made->along);
}

static const node *param_node(builder *b, int given, dtype type)
{
    add_number(b->d->memory, &b->made->givens, given);
    const int number = find_number(b->made->givens, given);
    if (number == b->routine.params.count)
        APPEND(b->d->memory, b->routine.params,
               (param){.name = format(b->d->memory, "p%d", number), .type = type});
    return leaf_node(b->written.nodes, (node){OP_PARAM, type, .slot = number});
}

/* Adds the fields in use of one reduction. They fold in the pass after the last that they need. */
static void add_reduction(builder *b, int first_field, int count)
{
    const field *old = b->d->unrolled.fields.items;
    int_list numbers = {0};
    for (int f = first_field; f < first_field + count; f++)
        if (b->d->used.fields[f])
            APPEND(b->d->memory, numbers, f);
    const int first = b->written.fields.count;
    EACH(f, numbers) {
        APPEND(b->d->memory, b->written.fields,
               (field){old[*f].name, old[*f].type, .first = first, .count = numbers.count,
                       .along = ALONG_REDUCED_AXES, .space = FULL, .scans = old[*f].scans,
                       .stepwise = old[*f].stepwise});
        b->fields[*f] = b->written.fields.count;
        b->routine.scans |= old[*f].scans;
    }
    int level = 1;
    EACH(f, numbers) {
        const node *identity = translate(b, old[*f].identity), *next = translate(b, old[*f].step);
        const node *merge = translate(b, old[*f].merge);
        field *fresh = &b->written.fields.items[b->fields[*f] - 1];
        fresh->identity = identity;
        fresh->step = next;
        fresh->merge = merge;
        level = next->level >= level ? next->level + 1 : level;
    }
    for (int i = 0; i < numbers.count; i++)
        b->written.fields.items[first + i].level = level;
}

static const node *translate_index(builder *b)
{
    const node *index = index_node(b->written.nodes, ALONG_REDUCED_AXES);
    if (!b->d->made.streams || b->made->along != ALONG_REDUCED_AXES)
        return index;
    return make_node(b->written.nodes, OP_ADD, index, param_node(b, RW_GIVEN_BASE, I64), NULL);
}

static const node *translate_afresh(builder *b, const node *value)
{
    graph *nodes = b->written.nodes;
    const int from = view_for(b->d, b->own, value);
    if (from >= 0)
        return leaf_node(nodes, (node){OP_LOAD, value->type, .slot = find_number(b->inputs, from),
                                       .varies = is_reduced(b, from) ? BY_RESULT : FULL});
    if (reads_field(value->op)) {
        const field *part = &b->d->unrolled.fields.items[value->slot];
        if (!b->fields[value->slot])
            add_reduction(b, part->first, part->count);
        return field_node(&b->written, value->op, b->fields[value->slot] - 1);
    }
    switch (value->op) {
    case OP_CONSTANT: return constant_node(nodes, value->value);
    case OP_PARAM: return param_node(b, value->slot, value->type);
    case OP_INDEX: return translate_index(b);
    default: break;
    }
    const node *operands[3] = {0};
    for (int i = 0; i < arity_of(value); i++)
        operands[i] = translate(b, value->operands[i]);
    return remake_node(nodes, value, operands);
}

static const node *translate(builder *b, const node *value)
{
    if (!b->done[value->id]) {
        b->done[value->id] = translate_afresh(b, value);
        name_node(b->written.nodes, b->done[value->id], value->name);
    }
    return b->done[value->id];
}

/* What a target holds so far, plus the sum of a value along the routine's axes. */
static const node *add_to_target(builder *b, int target, const node *value)
{
    formula *made = &b->written;
    const int number = made->fields.count;
    APPEND(b->d->memory, made->fields,
           (field){"sum", value->type, .level = 1, .first = number, .count = 1,
                   .along = ALONG_REDUCED_AXES, .space = FULL});
    field *sum = &made->fields.items[number];
    const node *so_far = field_node(made, OP_STATE_A, number);
    sum->identity = integer_node(made->nodes, 0, value->type);
    sum->step = make_node(made->nodes, OP_ADD, so_far, value, NULL);
    sum->merge = make_node(made->nodes, OP_ADD, so_far, field_node(made, OP_STATE_B, number), NULL);
    const node *held =
        leaf_node(made->nodes, (node){OP_LOAD, value->type, .varies = BY_RESULT,
                                      .slot = find_number(b->inputs, previous_view(b->d, target))});
    return make_node(made->nodes, OP_ADD, held, field_node(made, OP_FOLDED, number), NULL);
}

static void add_tensor(builder *b, variant *typed, int view_number)
{
    arena *memory = b->d->memory;
    const view *seen = &b->d->views.items[view_number];
    const op *whole = b->d->whole;
    const int source = seen->operand.source;
    const char *name = source < whole->tensors.count ? whole->tensors.items[source].name : "held";
    APPEND(memory, b->routine.tensors,
           (tensor){format(memory, "%s_%d", name, b->routine.tensors.count),
                    .reduced = is_reduced(b, view_number)});
    APPEND(memory, typed->dtypes, seen->type);
}

/* Of the inputs that vary along the routine's axis, those that lack some of `axes`. None, if that
 * would be all of them, unless `even_all`. */
static uint32_t inputs_lacking(const builder *b, variation axes, bool even_all)
{
    uint32_t lacking = 0, having = 0;
    EACH(input, b->inputs)
        if (!is_reduced(b, *input))
            *(axes & ~b->d->views.items[*input].varies ? &lacking : &having) |=
                UINT32_C(1) << POSITION(input, b->inputs);
    return having || even_all ? lacking : 0;
}

/* The inputs that are likely to be the same along some other axis, as one side of a matrix product
 * is: what a kept input meets, or what lacks an axis, or else the first of two tensors. */
static uint32_t find_shared(const builder *b)
{
    const view *views = b->d->views.items;
    if (b->made->sums && is_usually_stretched(b->d->whole))
        return inputs_lacking(b, ALONG_REDUCED_AXES, true);
    if (!b->made->along)
        return 0;
    EACH(input, b->inputs)
        if (b->made->along == ALONG_REDUCED_AXES && is_reduced(b, *input) &&
            views[*input].writer < 0)
            return full_inputs_beside_kept(&b->routine);
    for (variation axis = ALONG_REDUCED_AXES; axis && axis <= b->made->space; axis *= 2)
        if (inputs_lacking(b, axis & b->made->space, false))
            return inputs_lacking(b, axis, false);
    uint32_t tensors = 0;
    EACH(input, b->inputs)
        if (!is_reduced(b, *input) && views[*input].writer < 0)
            tensors |= UINT32_C(1) << POSITION(input, b->inputs);
    return __builtin_popcount(tensors) == 2 && b->made->along != ALONG_REDUCED_AXES
               ? tensors & -tensors
               : 0;
}

/* ---- Routines that are equal are one routine ---- */

static bool same_value(const node *a, const node *b)
{
    return a ? b && a->id == b->id : !b;
}

/* Equal routines are built in the same order, so their nodes have the same ids. */
static bool same_formula(const formula *a, const formula *b)
{
    bool equal = a->nodes->nodes.count == b->nodes->nodes.count &&
                 a->fields.count == b->fields.count && a->results.count == b->results.count;
    for (int id = 0; equal && id < a->nodes->nodes.count; id++) {
        const node *x = a->nodes->nodes.items[id], *y = b->nodes->nodes.items[id];
        equal = x->op == y->op && x->type == y->type && x->slot == y->slot &&
                x->value.bits == y->value.bits;
        for (int i = 0; i < 3; i++)
            equal &= same_value(x->operands[i], y->operands[i]);
    }
    for (int f = 0; equal && f < a->fields.count; f++) {
        const field *x = &a->fields.items[f], *y = &b->fields.items[f];
        equal = x->level == y->level && x->scans == y->scans && x->stepwise == y->stepwise &&
                same_value(x->identity, y->identity) && same_value(x->step, y->step) &&
                same_value(x->merge, y->merge);
    }
    for (int r = 0; equal && r < a->results.count; r++)
        equal = same_value(a->results.items[r], b->results.items[r]);
    return equal;
}

static bool same_routine(const op *a, const op *b)
{
    const variant *x = a->variants.items, *y = b->variants.items;
    bool equal = a->tensors.count == b->tensors.count && a->has_axes == b->has_axes &&
                 a->shared == b->shared && x->limits.unroll == y->limits.unroll;
    for (int t = 0; equal && t < a->tensors.count; t++)
        equal = a->tensors.items[t].reduced == b->tensors.items[t].reduced &&
                x->dtypes.items[t] == y->dtypes.items[t];
    return equal && same_formula(&x->written, &y->written);
}

bool find_routine(draft *d, task_list tasks, int_list inputs, step *made)
{
    arena *memory = d->memory;
    builder b = {d,
                 .inputs = inputs,
                 .made = made,
                 .routine = {format(memory, "%s_%d", d->whole->name, d->whole->routines.count),
                             .input_count = inputs.count, .has_axes = made->along || made->sums},
                 .written = {.nodes = new_graph(memory)},
                 .fields = NEW_ARRAY(memory, int, d->unrolled.fields.count)};
    variant typed = {d->typed->declared,
                     .limits = {.rank = MAX_RANK, .unroll = d->typed->limits.unroll}};
    EACH(input, inputs)
        add_tensor(&b, &typed, *input);
    b.routine.shared = find_shared(&b);
    EACH(each, tasks) {
        b.own = *each;
        b.done = NEW_ARRAY(memory, const node *, d->unrolled.nodes->nodes.count);
        EACH(value, b.own->values) {
            const int target = b.own->targets.items[POSITION(value, b.own->values)];
            const node *result = translate(&b, *value);
            APPEND(memory, b.written.results,
                   made->sums ? add_to_target(&b, target, result) : result);
            add_tensor(&b, &typed, target);
        }
    }
    typed.written = b.written;
    APPEND(memory, b.routine.variants, typed);

    op_list *known = &d->whole->routines;
    made->routine = 0;
    while (made->routine < known->count && !same_routine(&known->items[made->routine], &b.routine))
        made->routine++;
    if (made->routine == known->count)
        APPEND(memory, *known, b.routine);
    return b.routine.params.count <= MAX_PARAMS;
}
