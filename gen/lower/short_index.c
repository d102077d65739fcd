/* Carrying `index` as an i32, which doubles the lanes of an arg-reduction.
 *
 * Index and the chosen fields become widened i32 leaves. Selects and comparisons of widened values
 * then move inside the widening. A field can be short if its clauses all end up widened. */
#include "lower.h"

typedef struct shortening {
    graph *nodes;
    bool *short_fields;
} shortening;

/* The i32 that a node widens, or NULL. */
static const node *short_form(graph *nodes, const node *wide)
{
    if (wide->type == I64 && wide->op == OP_CONSTANT && fits(wide->value, I32))
        return cast_node(nodes, wide, I32);
    bool widens = wide->type == I64 && wide->op == OP_CAST && wide->operands[0]->type == I32;
    return widens ? wide->operands[0] : NULL;
}

static const node *shorten(void *context, const node *old, const node *const *operands)
{
    const shortening *pass = context;
    graph *nodes = pass->nodes;
    if (old->op == OP_INDEX || (reads_field(old->op) && pass->short_fields[old->slot])) {
        node leaf = *old;
        leaf.type = I32;
        return cast_node(nodes, leaf_node(nodes, leaf), I64);
    }
    const node *fresh = remake_node(nodes, old, operands);
    bool selects = fresh->op == OP_SELECT;
    if (!selects && !compares(fresh->op) && fresh->op != OP_LESSER && fresh->op != OP_GREATER)
        return fresh;
    const node *a = short_form(nodes, fresh->operands[selects]);
    const node *b = short_form(nodes, fresh->operands[selects + 1]);
    if (!a || !b)
        return fresh;
    const node *inner = selects ? make_node(nodes, OP_SELECT, fresh->operands[0], a, b)
                                : make_node(nodes, fresh->op, a, b, NULL);
    return cast_node(nodes, inner, fresh->type);
}

/* Gives up on the fields that did not end up widened. False if there were any. */
static bool settle_fields(const shortening *pass, formula *tried)
{
    bool settled = true;
    EACH(part, tried->fields) {
        bool *chosen = &pass->short_fields[POSITION(part, tried->fields)];
        if (!*chosen)
            continue;
        part->type = I32;
        part->identity = short_form(pass->nodes, part->identity);
        part->merge = short_form(pass->nodes, part->merge);
        part->step = short_form(pass->nodes, part->step);
        *chosen = part->identity && part->merge && part->step;
        settled &= *chosen;
    }
    return settled;
}

/* Whether a field is short, and the folds are left with no wider value to set their lanes. */
static bool gains_lanes(const shortening *pass, const formula *shortened)
{
    node_list steps = {0};
    bool any = false;
    EACH(part, shortened->fields) {
        any |= pass->short_fields[POSITION(part, shortened->fields)];
        if (part->step)
            APPEND(pass->nodes->memory, steps, part->step);
    }
    usage used = usage_of(shortened, steps);
    for (int id = 0; id < used.node_count; id++) {
        const node *value = pass->nodes->nodes.items[id];
        if (used.uses[id] && is_full(value) && dtypes[part_of(value->type)].size > 4)
            return false;
    }
    return any;
}

bool shorten_index(const formula *wide, formula *shortened)
{
    shortening pass = {wide->nodes, NEW_ARRAY(wide->nodes->memory, bool, wide->fields.count)};
    EACH(part, wide->fields)
        pass.short_fields[POSITION(part, wide->fields)] = part->step && part->type == I64;
    do
        *shortened = rewrite(wide, shorten, &pass);
    while (!settle_fields(&pass, shortened));
    return gains_lanes(&pass, shortened);
}
