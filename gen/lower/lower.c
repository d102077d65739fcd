#include "lower.h"

#include "capacity.h"

int cost_of(const block *code)
{
    int cost = code->stores.count;
    EACH(each, code->nodes)
        if ((*each)->varies)
            cost += (*each)->op == OP_LOAD ? 1 : primitives[(*each)->op].cost;
    return cost;
}

static int wider(int width, const node *value)
{
    return dtypes[value->type].size > width ? dtypes[value->type].size : width;
}

int width_of(const block *code)
{
    int width = 1;
    EACH(each, code->nodes) {
        if (!(*each)->varies)
            continue;
        width = wider(width, *each);
        for (int i = 0; i < arity_of(*each); i++)
            width = wider(width, (*each)->operands[i]);
    }
    EACH(each, code->stores)
        width = wider(width, each->value);
    return width;
}

uint32_t tensors_read(const program *whole, const block *code)
{
    uint32_t tensors = 0;
    EACH(each, code->nodes)
        if ((*each)->op == OP_LOAD && whole->ports.items[(*each)->slot].kind == PORT_TENSOR)
            tensors |= UINT32_C(1) << (*each)->slot;
    return tensors;
}

uint32_t tensors_written(const program *whole, const block *code)
{
    uint32_t tensors = 0;
    EACH(each, code->stores)
        if (whole->ports.items[each->port].kind == PORT_TENSOR)
            tensors |= UINT32_C(1) << each->port;
    return tensors;
}

static bool has_full_buffer(const program *made)
{
    EACH(each, made->ports)
        if (each->kind == PORT_FULL)
            return true;
    return false;
}

static void add_programs(const op *whole, variant *typed, const formula *optimised,
                         bool short_index)
{
    arena *memory = optimised->nodes->memory;
    program keeping = schedule(whole, typed, optimised, true);
    program plain = schedule(whole, typed, optimised, false);
    keeping.short_index = plain.short_index = short_index;
    if (has_full_buffer(&keeping) && keeping.ports.count <= MAX_PORTS)
        APPEND(memory, typed->programs, keeping);
    APPEND(memory, typed->programs, plain);
}

static void find_demands(const op *whole, variant *typed)
{
    const formula *written = &typed->written;
    node_list reduced = {0};
    EACH(result, written->results)
        if (whole->tensors.items[whole->input_count + POSITION(result, written->results)].reduced)
            APPEND(written->nodes->memory, reduced, *result);
    /* Full results of an empty domain are empty, so they need no element to reduce. */
    usage by_reduced = usage_of(written, reduced), by_all = usage_of(written, written->results);
    EACH(part, written->fields) {
        typed->nonempty |= part->nonempty && by_reduced.fields[POSITION(part, written->fields)];
        typed->in_order |= part->stepwise && by_all.fields[POSITION(part, written->fields)];
    }
    for (int id = 0; id < by_all.node_count; id++)
        typed->in_order |= by_all.uses[id] && written->nodes->nodes.items[id]->op == OP_INDEX;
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
                         whole->name, each->ports.count, MAX_PORTS);
}

void lower_library(reporter *report, library *whole)
{
    EACH(each, whole->ops)
        EACH(typed, each->variants)
            lower_variant(report, each, typed);
}
