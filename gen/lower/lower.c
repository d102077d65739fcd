#include "lower.h"

#include "recipe/draft.h"

static int greater(int a, int b)
{
    return a > b ? a : b;
}

static void add_programs(const op *whole, variant *typed, const formula *optimised,
                         bool short_index)
{
    arena *memory = optimised->nodes->memory;
    program keeping = schedule(whole, typed, optimised, true);
    program plain = schedule(whole, typed, optimised, false);
    keeping.short_index = plain.short_index = short_index;
    plain.as_bits = move_halves_as_bits(optimised->nodes, &plain);
    if (has_full_buffer(&keeping) && keeping.ports.count <= MAX_PORTS)
        APPEND(memory, typed->programs, keeping);
    APPEND(memory, typed->programs, plain);
}

/* The axes along which a value takes an element, so that they must have one. */
static variation nonempty_axes(const formula *written, const node *value)
{
    const usage used = usage_of(written, (node_list){&value, 1});
    variation axes = 0;
    EACH(part, written->fields)
        axes |= part->nonempty && used.fields[POSITION(part, written->fields)] ? part->along : 0;
    for (int id = 0; id < used.node_count; id++) {
        const node *each = written->nodes->nodes.items[id];
        axes |= used.uses[id] && (each->op == OP_PICK || each->op == OP_NTH) ? each->along : 0;
    }
    return axes;
}

static void find_demands(const op *whole, variant *typed)
{
    const formula *written = &typed->written;
    /* A result that has an empty axis is empty, so it needs no element. */
    EACH(result, written->results) {
        const tensor *own =
            &whole->tensors.items[whole->input_count + POSITION(result, written->results)];
        typed->nonempty |=
            nonempty_axes(written, *result) & ~((own->reduced ? 0 : FULL) | cores_of(own));
    }
    const usage used = usage_of(written, written->results);
    EACH(part, written->fields)
        typed->in_order |= part->stepwise && used.fields[POSITION(part, written->fields)];
    for (int id = 0; id < used.node_count; id++)
        typed->in_order |= used.uses[id] && written->nodes->nodes.items[id]->op == OP_INDEX;
}

static void lower_variant(reporter *report, const op *whole, variant *typed)
{
    find_demands(whole, typed);
    formula optimised = optimise(&typed->written), shortened;
    if (shorten_index(&optimised, &shortened))
        add_programs(whole, typed, &shortened, true);
    add_programs(whole, typed, &optimised, false);
    EACH(each, typed->programs)
        if (each->ports.count > MAX_PORTS)
            report_error(report, typed->declared->name.where,
                         "%s needs %d tensors, states and reduced values; the most is %d",
                         typed->declared->name.text, each->ports.count, MAX_PORTS);
}

/* A step's core axes become axes of its domain, which leaves fewer for the call's own. */
static void limit_rank(const op *whole, variant *typed)
{
    int widest = 0;
    for (int t = whole->input_count; t < whole->tensors.count; t++)
        widest = greater(widest, whole->tensors.items[t].cores.count);
    EACH(each, typed->recipes)
        EACH(part, each->steps)
            widest = greater(widest, __builtin_popcount(part->space & ~FULL));
    if (typed->limits.rank > MAX_RANK - widest)
        typed->limits.rank = MAX_RANK - widest;
}

static void lower_by_recipes(reporter *report, op *whole)
{
    EACH(typed, whole->variants) {
        find_demands(whole, typed);
        write_recipes(report, whole, typed);
        limit_rank(whole, typed);
    }
    EACH(routine, whole->routines)
        lower_variant(report, routine, routine->variants.items);
}

void lower_library(reporter *report, library *whole)
{
    EACH(each, whole->ops) {
        report->working_on = each->declarations.items[0]->name.where;
        if (needs_recipes(each))
            lower_by_recipes(report, each);
        else
            EACH(typed, each->variants)
                lower_variant(report, each, typed);
    }
}
