/* A variant's recipes: one for each combination of unrolled sizes, with its tasks put in order. */
#include "draft.h"

enum { ALWAYS_UNROLLED = 8 }; /* a core axis that is fixed at this size or less */

/* ---- From tasks to steps ---- */

static bool passes_over_reduced_axes(const task *own)
{
    return own->space & ALONG_REDUCED_AXES;
}

static task *writer_of(const draft *d, int view_number)
{
    const view *seen = &d->views.items[view_number];
    return seen->writer < 0 || seen->operand.previous ? NULL : d->tasks.items[seen->writer];
}

/* Lists the task, after those that it needs. */
static void rank_task(const draft *d, task *own, task_list *needed)
{
    if (own->ranked)
        return;
    own->ranked = true;
    EACH(read, own->reads) {
        task *writer = writer_of(d, *read);
        if (!writer)
            continue;
        rank_task(d, writer, needed);
        const int sweep = writer->sweep + (passes_over_reduced_axes(writer) &&
                                           !(d->views.items[*read].varies & ALONG_REDUCED_AXES));
        own->sweep = sweep > own->sweep ? sweep : own->sweep;
        own->depth = writer->depth >= own->depth ? writer->depth + 1 : own->depth;
    }
    APPEND(d->memory, *needed, own);
}

static int compare_tasks(const task *a, const task *b)
{
    if (a->sweep != b->sweep)
        return a->sweep - b->sweep;
    if (passes_over_reduced_axes(a) != passes_over_reduced_axes(b))
        return passes_over_reduced_axes(a) ? 1 : -1;
    return a->depth - b->depth;
}

/* A task whose values vary along the reduced axes is done again in each sweep that reads them. */
static void need_in_sweep(const draft *d, task *own, int sweep)
{
    if (own->sweeps >> sweep & 1)
        return;
    own->sweeps |= UINT64_C(1) << sweep;
    EACH(read, own->reads)
        if (writer_of(d, *read) && (d->views.items[*read].varies & ALONG_REDUCED_AXES))
            need_in_sweep(d, writer_of(d, *read), sweep);
}

static task_list order_tasks(const draft *d)
{
    task_list needed = {0};
    EACH(target, d->targets)
        rank_task(d, writer_of(d, *target), &needed);
    EACH(each, needed) {
        task *own = *each, **at = each;
        const view *target = &d->views.items[own->targets.items[0]];
        if (target->operand.source < d->whole->tensors.count ||
            !(target->varies & ALONG_REDUCED_AXES))
            need_in_sweep(d, own, own->sweep);
        for (; at > needed.items && compare_tasks(at[-1], own) > 0; at--)
            at[0] = at[-1];
        *at = own;
    }
    return needed;
}

static bool can_share_step(const task *a, const task *b)
{
    return a->kind == RW_STEP_ROUTINE && b->kind == RW_STEP_ROUTINE && a->space == b->space &&
           a->along == b->along && a->dense == b->dense && a->sweeps == b->sweeps &&
           a->sums == b->sums && compare_tasks(a, b) == 0;
}

/* Takes the first of the tasks that are left, and those that fit in its step. */
static bool add_step(draft *d, task_list left)
{
    const task *first = left.items[0];
    task_list taken = {0};
    int_list inputs = {0}, targets = {0};
    EACH(each, left) {
        if (!*each || (*each != first && !can_share_step(first, *each)))
            continue;
        int count = inputs.count + targets.count + (*each)->targets.count;
        EACH(read, (*each)->reads)
            count += find_number(inputs, *read) < 0;
        if (count > MAX_TENSORS && *each == first)
            return false;
        if (count > MAX_TENSORS)
            continue;
        EACH(read, (*each)->reads)
            add_number(d->memory, &inputs, *read);
        EACH(target, (*each)->targets)
            APPEND(d->memory, targets, *target);
        APPEND(d->memory, taken, *each);
        *each = NULL;
    }
    inputs = first->kind == RW_STEP_ROUTINE ? inputs : first->reads;
    step made = {
        first->kind,        first->space, first->along, first->sweeps, .input_count = inputs.count,
        .sums = first->sums};
    EACH(input, inputs)
        APPEND(d->memory, made.operands, d->views.items[*input].operand);
    EACH(target, targets)
        APPEND(d->memory, made.operands, d->views.items[*target].operand);
    const bool fits = made.kind != RW_STEP_ROUTINE || find_routine(d, taken, inputs, &made);
    APPEND(d->memory, d->made.steps, made);
    return fits;
}

/* No step comes after the last, and within a routine a full result is written after every read of
 * its place. A reduced one is too, if it is the only result. */
static uint32_t find_in_place(const draft *d)
{
    const step *last = &d->made.steps.items[d->made.steps.count - 1];
    uint32_t results = 0;
    for (int i = last->input_count; i < last->operands.count; i++)
        results |= UINT32_C(1) << last->operands.items[i].source;
    return last->along > ALONG_REDUCED_AXES && last->operands.count > last->input_count + 1
               ? 0
               : results;
}

/* Streaming costs more, so it is for when a temporary would hold all of the reduced axes. */
static bool should_stream(const draft *d, task_list tasks)
{
    bool large = false;
    EACH(each, tasks) {
        if ((*each)->kind == RW_STEP_NTH && (*each)->along == ALONG_REDUCED_AXES)
            return false;
        EACH(read, (*each)->reads)
            large |= writer_of(d, *read) && (d->views.items[*read].varies & ALONG_REDUCED_AXES);
    }
    return large;
}

/* False if the recipe would exceed some capacity. */
static bool add_recipe(op *whole, variant *typed, recipe start)
{
    draft d = {typed->written.nodes->memory, whole, typed, .made = start};
    if (!unroll_cores(&d))
        return false;
    divide_into_tasks(&d);
    if (d.made.temporaries.count > MAX_TEMPORARIES)
        return false;
    task_list tasks = order_tasks(&d);
    start.streams = true;
    if (!d.made.streams && should_stream(&d, tasks))
        return add_recipe(whole, typed, start);
    const int routines = whole->routines.count;
    for (int i = 0; i < tasks.count; i++) {
        if (tasks.items[i] && !add_step(&d, (task_list){tasks.items + i, tasks.count - i})) {
            whole->routines.count = routines;
            return false;
        }
    }
    d.made.in_place = d.made.sums ? 0 : find_in_place(&d);
    APPEND(d.memory, typed->recipes, d.made);
    return true;
}

bool is_usually_stretched(const op *whole)
{
    bool pairwise = false;
    for (int t = 0; t < whole->input_count - whole->gradient.cotangent_count; t++)
        pairwise |= whole->tensors.items[t].reduced && whole->tensors.items[t].cores.count;
    return pairwise && !whole->tensors.items[whole->gradient.input].reduced;
}

/* A gradient's recipe that sums suits any call, but one that does not is faster where it can be
 * used. */
static bool add_recipes(op *whole, variant *typed, recipe start)
{
    if (may_be_stretched(whole) && !is_usually_stretched(whole) && !add_recipe(whole, typed, start))
        return false;
    start.sums = may_be_stretched(whole);
    return add_recipe(whole, typed, start);
}

/* ---- Combinations of sizes ---- */

/* Every axis whose size is that of one of `axes`. */
static variation sized_alike(const op *whole, variation axes)
{
    variation alike = 0;
    EACH_CORE(number, axes)
        EACH(other, whole->cores)
            if (other->leader == whole->cores.items[number].leader)
                alike |= core_axis(POSITION(other, whole->cores));
    return alike;
}

/* Selection works on an axis in memory, so those that it reads or makes stay whole. */
static variation selection_axes(const variant *typed)
{
    variation axes = 0;
    EACH(each, typed->written.nodes->nodes) {
        const node *value = *each;
        if (value->op == OP_NTH || value->op == OP_SMALLEST || value->op == OP_LARGEST)
            axes |= value->along | (value->op == OP_NTH ? 0 : core_axis(value->slot));
    }
    return axes;
}

static recipe with_size(recipe sizes, variation axes, int size)
{
    EACH_CORE(number, axes)
        sizes.unrolled[number] = size;
    return sizes;
}

typedef struct combiner {
    op *whole;
    variant *typed;
    variation open; /* the axes that may be unrolled */
    bool dropped;   /* a listed size could not be */
} combiner;

/* Adds the recipes for each choice from the `unroll` clauses numbered `next` and on. */
static bool combine(combiner *c, recipe sizes, int next)
{
    const declaration *declared = c->typed->declared;
    if (next == declared->unrolled.count) {
        recipe fully = sizes;
        bool fixed = false;
        EACH_CORE(number, c->open) {
            const int size = leader_of(c->whole, number)->size;
            if (size > 0 && size <= ALWAYS_UNROLLED) {
                fully.unrolled[number] = size;
                fixed = true;
            }
        }
        return (fixed && add_recipes(c->whole, c->typed, fully)) ||
               add_recipes(c->whole, c->typed, sizes);
    }
    const unrolling *listed = &declared->unrolled.items[next];
    EACH(own, c->whole->cores) {
        if (!own->name || !same(own->name, listed->axis.text))
            continue;
        const variation axes = sized_alike(c->whole, core_axis(own->leader)) & c->open;
        const int fixed = leader_of(c->whole, own->leader)->size;
        EACH(size, listed->sizes)
            if (*size && axes && (fixed < 0 || (fixed == *size && fixed > ALWAYS_UNROLLED)))
                c->dropped |= !combine(c, with_size(sizes, axes, *size), next + 1);
    }
    return combine(c, sizes, next + 1);
}

bool needs_recipes(const op *whole)
{
    bool needs = whole->cores.count || whole->scans || may_be_stretched(whole);
    EACH(typed, whole->variants)
        EACH(each, typed->written.nodes->nodes)
            needs |= reads_whole_axis((*each)->op);
    return needs;
}

void write_recipes(reporter *report, op *whole, variant *typed)
{
    const name own = typed->declared->name;
    int combinations = 1;
    EACH(listed, typed->declared->unrolled)
        combinations *= combinations > MAX_RECIPES ? 1 : listed->sizes.count + 1;
    if (combinations > MAX_RECIPES) {
        report_error(report, own.where, "%s unrolls more than %d combinations of core sizes",
                     own.text, MAX_RECIPES);
        return;
    }
    const variation all = core_axis(whole->cores.count) - core_axis(0);
    combiner c = {whole, typed, all & ~selection_axes(typed), false};
    if (!combine(&c, (recipe){0}, 0))
        report_error(report, own.where,
                     "%s is too large: it may have %d temporaries, and %d tensors in one step",
                     own.text, MAX_TEMPORARIES, MAX_TENSORS);
    else if (c.dropped)
        report_warning(report, own.where,
                       "some sizes of %s are too large to unroll, and get the general kernel",
                       own.text);
}
