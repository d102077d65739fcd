/* Dividing a formula into tasks. A task has one space and reads along one axis of it. Whatever
 * reads along another axis, or is costly and varies less, gets a temporary and a task of its own.
 */
#include "draft.h"

enum { COSTLY = 8 }; /* vector instructions */

/* ---- Temporaries ---- */

static int *stored_entry(draft *d, const node *value)
{
    while (d->stored.count <= value->id)
        APPEND(d->memory, d->stored, 0);
    return &d->stored.items[value->id];
}

int view_for(const draft *d, const task *own, const node *value)
{
    if (value->op == OP_LOAD)
        return value->slot;
    if (value->op == OP_INDEX && value->along == own->along)
        return -1;
    const int number = value->id < d->stored.count ? d->stored.items[value->id] - 1 : -1;
    return number >= 0 && d->tasks.items[d->views.items[number].writer] != own ? number : -1;
}

static task *add_task(draft *d, variation dense)
{
    task *made = NEW(d->memory, task);
    made->dense = dense;
    APPEND(d->memory, d->tasks, made);
    return made;
}

/* Has the newest task write `value` to a new temporary. Gives its view. */
static int add_temporary(draft *d, const node *value, bool carried)
{
    task *writer = d->tasks.items[d->tasks.count - 1];
    const temporary made = {value->type, value->varies | writer->dense | BY_RESULT, writer->dense,
                            carried};
    const rw_operand operand = {
        d->whole->tensors.count + d->made.temporaries.count, {RW_WHOLE_AXIS, RW_WHOLE_AXIS}, false};
    const int number =
        find_view(d, (view){operand, made.type, made.varies, .writer = d->tasks.count - 1});
    APPEND(d->memory, d->made.temporaries, made);
    APPEND(d->memory, writer->values, value);
    APPEND(d->memory, writer->targets, number);
    return number;
}

static void keep(draft *d, const node *value, bool carried)
{
    const int number = add_temporary(d, value, carried);
    *stored_entry(d, value) = 1 + number;
}

/* A temporary that holds `value` for a step that is no routine, and so converts nothing. A
 * look-up's own will not do, since it keeps the dtype that its tensor was given in. */
static int operand_for(draft *d, const node *value, variation dense)
{
    EACH(each, d->tasks) {
        const view *target = &d->views.items[(*each)->targets.items[0]];
        if ((*each)->values.items[0] == value && (*each)->dense == dense &&
            target->operand.source >= d->whole->tensors.count &&
            !(value->op == OP_PICK && *stored_entry(d, value) == 1 + (*each)->targets.items[0]))
            return (*each)->targets.items[0];
    }
    add_task(d, dense);
    return add_temporary(d, value, false);
}

int previous_view(draft *d, int number)
{
    view earlier = d->views.items[number];
    earlier.operand.previous = true;
    earlier.varies &= ~(variation)ALONG_REDUCED_AXES;
    return find_view(d, earlier);
}

/* ---- What is carried from block to block ---- */

static bool is_carried(const draft *d, variation along)
{
    return d->made.streams && along == ALONG_REDUCED_AXES;
}

static const node *base_node(const draft *d)
{
    return leaf_node(d->unrolled.nodes, (node){OP_PARAM, I64, .slot = RW_GIVEN_BASE});
}

/* A merge whose `a` is the previous block's state, and whose `b` is this block's. */
static const node *merge_blocks(draft *d, const node *merge, opcode reading, const node **done)
{
    if (done[merge->id])
        return done[merge->id];
    if (merge->op == OP_STATE_A || merge->op == OP_STATE_B) {
        const node *own = field_node(&d->unrolled, reading, merge->slot);
        return merge->op == OP_STATE_B ? own
                                       : load_node(d, previous_view(d, *stored_entry(d, own) - 1));
    }
    const node *operands[3] = {0};
    for (int i = 0; i < arity_of(merge); i++)
        operands[i] = merge_blocks(d, merge->operands[i], reading, done);
    return done[merge->id] = remake_node(d->unrolled.nodes, merge, operands);
}

/* One task keeps all of a reduction's state that is in use, since merging needs it all. */
static void carry_reduction(draft *d, const node *value)
{
    graph *nodes = d->unrolled.nodes;
    const field *fields = d->unrolled.fields.items, *part = &fields[value->slot];
    task *made = add_task(d, 0);
    for (int f = part->first; f < part->first + part->count; f++)
        if (d->used.fields[f])
            keep(d, field_node(&d->unrolled, value->op, f), true);
    const node **done = NEW_ARRAY(d->memory, const node *, nodes->nodes.count);
    const node *first = make_node(nodes, OP_EQ, base_node(d), integer_node(nodes, 0, I64), NULL);
    EACH(own, made->values)
        *own = make_node(nodes, OP_SELECT, first, *own,
                         merge_blocks(d, fields[(*own)->slot].merge, value->op, done));
}

/* ---- Surveying a task ---- */

static const field *field_of(const draft *d, const node *value)
{
    return value->op == OP_FOLDED || value->op == OP_SCANNED
               ? &d->unrolled.fields.items[value->slot]
               : NULL;
}

static void store_apart(draft *d, const node *value)
{
    const node *best = value->op == OP_POSITION ? value->operands[0] : value;
    if (best->op == OP_SMALLEST || best->op == OP_LARGEST) {
        const node *positions =
            axis_node(d->unrolled.nodes, (node){OP_POSITION, .operands = {best}});
        add_task(d, core_axis(best->slot));
        keep(d, best, is_carried(d, best->along));
        keep(d, positions, is_carried(d, best->along));
    } else if (field_of(d, value) && is_carried(d, field_of(d, value)->along)) {
        carry_reduction(d, value);
    } else {
        add_task(d, 0);
        keep(d, value, false);
    }
}

typedef struct survey {
    draft *d;
    task *own;
    variation results; /* what the task's targets vary along */
    char *seen;        /* by node id: a bit for outside a reduction's clauses, and one for inside */
} survey;

/* The axis along which a task with these results would have to read to compute `value` itself,
 * or 0 if it cannot. */
static variation native_axis(const survey *s, const node *value)
{
    const field *part = field_of(s->d, value);
    if (!part)
        return value->op == OP_INDEX ? value->along & s->results : 0;
    const bool owned = value->id < s->d->stored.count && s->d->stored.items[value->id];
    if (is_carried(s->d, part->along) && !owned)
        return 0;
    return part->space == (s->results | (part->scans ? 0 : part->along)) ? part->along : 0;
}

/* Of the values that could set the task's axis, a scan has the most to gain and an index the least;
 * they are in that order among the opcodes. */
static const node *find_leader(const survey *s, const node *value)
{
    if (s->seen[value->id] || view_for(s->d, s->own, value) >= 0 || reads_whole_axis(value->op))
        return NULL;
    s->seen[value->id] = 1;
    const node *leader = native_axis(s, value) ? value : NULL;
    for (int i = 0; i < arity_of(value); i++) {
        const node *other = find_leader(s, value->operands[i]);
        leader = other && (!leader || other->op > leader->op) ? other : leader;
    }
    return leader;
}

static bool is_foreign(const survey *s, const node *value, bool in_clause)
{
    const field *part = field_of(s->d, value);
    if (!part)
        return reads_whole_axis(value->op) ||
               (value->op == OP_INDEX && value->along != s->own->along);
    return !native_axis(s, value) || part->along != s->own->along || part->space != s->own->space ||
           (part->scans && in_clause);
}

/* What computing a value in the task would cost, counted no further than `enough`. */
static int weigh(const survey *s, const node *value, int enough)
{
    if (!value->varies || view_for(s->d, s->own, value) >= 0)
        return 0;
    int cost = is_foreign(s, value, false) ? enough : primitives[value->op].cost;
    for (int i = 0; i < arity_of(value) && cost < enough; i++)
        cost += weigh(s, value->operands[i], enough - cost);
    return cost;
}

static void find_reads(const survey *s, const node *value, bool in_clause)
{
    draft *d = s->d;
    if (!value->varies || s->seen[value->id] & 1 << in_clause)
        return;
    s->seen[value->id] = (char)(s->seen[value->id] | 1 << in_clause);
    const bool narrower = (value->varies | s->own->along) != s->own->space;
    if (view_for(d, s->own, value) < 0 &&
        (is_foreign(s, value, in_clause) || (narrower && weigh(s, value, COSTLY) >= COSTLY)))
        store_apart(d, value);
    if (view_for(d, s->own, value) >= 0) {
        add_number(d->memory, &s->own->reads, view_for(d, s->own, value));
        return;
    }
    for (int i = 0; i < arity_of(value); i++)
        find_reads(s, value->operands[i], in_clause);
    const field *fields = d->unrolled.fields.items, *part = field_of(d, value);
    for (int i = 0; part && i < part->count; i++)
        if (d->used.fields[part->first + i])
            find_reads(s, fields[part->first + i].step, true);
}

/* Whether rw_copy, which converts straight from the dtype that a tensor is given in, will do. */
static bool is_copy(const draft *d, const task *own)
{
    const node *value = own->values.items[0];
    if (value->op == OP_CAST && view_for(d, own, value) < 0 && is_in(value->type, INTEGERS) &&
        is_in(value->operands[0]->type, INTEGERS))
        value = value->operands[0];
    const int number = view_for(d, own, value);
    return own->values.count == 1 && number >= 0 && !d->views.items[number].rounds;
}

static void survey_routine(draft *d, task *own)
{
    const int node_count = d->unrolled.nodes->nodes.count;
    survey s = {d, own, d->views.items[own->targets.items[0]].varies,
                NEW_ARRAY(d->memory, char, node_count)};
    const node *leader = own->sums ? NULL : find_leader(&s, own->values.items[0]);
    own->along = leader ? native_axis(&s, leader) : 0;
    own->space = s.results | own->along;
    s.seen = NEW_ARRAY(d->memory, char, node_count);
    EACH(value, own->values)
        find_reads(&s, *value, false);
    if (own->sums)
        APPEND(d->memory, own->reads, previous_view(d, own->targets.items[0]));
    own->kind = !own->sums && is_copy(d, own) ? RW_STEP_COPY : RW_STEP_ROUTINE;
}

static void survey_selection(draft *d, task *own)
{
    const node *value = own->values.items[0], *source = value->operands[0];
    own->kind = value->op == OP_PICK       ? RW_STEP_PICK
                : value->op == OP_NTH      ? RW_STEP_NTH
                : value->op == OP_SMALLEST ? RW_STEP_SMALLEST
                                           : RW_STEP_LARGEST;
    own->along = value->along;
    own->space = value->varies | (value->along & ALONG_REDUCED_AXES);
    if (value->op == OP_PICK && source->op == OP_LOAD && (source->varies & value->along)) {
        view *picked = &d->views.items[own->targets.items[0]];
        picked->type = d->views.items[source->slot].type;
        picked->rounds = d->views.items[source->slot].rounds;
        APPEND(d->memory, own->reads, source->slot);
    } else {
        APPEND(d->memory, own->reads, operand_for(d, source, value->along));
    }
    if (value->operands[1])
        APPEND(d->memory, own->reads, operand_for(d, value->operands[1], 0));
    else if (is_carried(d, value->along))
        EACH(target, own->targets)
            APPEND(d->memory, own->reads, previous_view(d, *target));
}

static void survey_task(draft *d, task *own)
{
    const node *value = own->values.items[0];
    own->reads = (int_list){0};
    if (reads_whole_axis(value->op) && *stored_entry(d, value) == 1 + own->targets.items[0])
        survey_selection(d, own);
    else
        survey_routine(d, own);
}

void divide_into_tasks(draft *d)
{
    d->used = usage_of(&d->unrolled, d->unrolled.results);
    EACH(result, d->unrolled.results) {
        const int target = d->targets.items[POSITION(result, d->unrolled.results)];
        task *made = add_task(d, 0);
        made->sums = d->made.sums;
        d->views.items[target].writer = d->tasks.count - 1;
        APPEND(d->memory, made->values, *result);
        APPEND(d->memory, made->targets, target);
    }
    /* A new temporary may spare a task that has been surveyed already some work. */
    for (int surveyed = 0; surveyed < d->tasks.count;) {
        surveyed = d->tasks.count;
        for (int i = 0; i < d->tasks.count && d->made.temporaries.count <= MAX_TEMPORARIES; i++)
            survey_task(d, d->tasks.items[i]);
    }
}
