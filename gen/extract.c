/* Taking one value out of a formula, with only the nodes and reductions that it needs. */
#include "graph.h"

typedef struct extractor {
    const formula *old;
    formula made;
    const node **copies; /* by node id */
    int *first_fields;   /* by a reduction's first field: 1 + that of its copy, or 0 */
} extractor;

static const node *copy_node(extractor *e, const node *value);

static int copy_reduction(extractor *e, int old_first)
{
    if (e->first_fields[old_first])
        return e->first_fields[old_first] - 1;
    const field *old = &e->old->fields.items[old_first];
    const int first = e->made.fields.count;
    e->first_fields[old_first] = 1 + first;
    for (int i = 0; i < old->count; i++)
        APPEND(e->made.nodes->memory, e->made.fields, old[i]);
    for (int i = 0; i < old->count; i++) {
        field fresh = old[i];
        fresh.first = first;
        const node **clauses[] = {&fresh.identity, &fresh.lift, &fresh.merge, &fresh.step};
        for (int k = 0; k < LENGTH(clauses); k++)
            *clauses[k] = copy_node(e, *clauses[k]);
        e->made.fields.items[first + i] = fresh;
    }
    return first;
}

static const node *copy_afresh(extractor *e, const node *value)
{
    if (value->op == OP_DETACH)
        return copy_node(e, value->operands[0]);
    if (reads_field(value->op)) {
        const int first = e->old->fields.items[value->slot].first;
        return field_node(&e->made, value->op, copy_reduction(e, first) + value->slot - first);
    }
    if (arity_of(value) == 0)
        return leaf_node(e->made.nodes, *value);
    const node *operands[3] = {0};
    for (int i = 0; i < arity_of(value); i++)
        operands[i] = copy_node(e, value->operands[i]);
    return remake_node(e->made.nodes, value, operands);
}

static const node *copy_node(extractor *e, const node *value)
{
    if (!e->copies[value->id]) {
        e->copies[value->id] = copy_afresh(e, value);
        name_node(e->made.nodes, e->copies[value->id], value->name);
    }
    return e->copies[value->id];
}

formula extract_formula(const formula *old, const node *result)
{
    arena *memory = old->nodes->memory;
    extractor e = {old,
                   {.nodes = new_graph(memory)},
                   NEW_ARRAY(memory, const node *, old->nodes->nodes.count),
                   NEW_ARRAY(memory, int, old->fields.count)};
    APPEND(memory, e.made.results, copy_node(&e, result));
    return e.made;
}
