/* Applying a reduction: its clauses become the fields of a fold. */
#include "evaluate.h"

void use_axes(checker *c, span where, const char *what)
{
    if (c->sealed_clause)
        REFUSE(c, where, "%s cannot be used in %s", what, c->sealed_clause);
    c->has_axes = true;
}

static value_list joined(checker *c, value_list first, value_list second)
{
    value_list both = {0};
    EACH(each, first)
        APPEND(c->memory, both, *each);
    EACH(each, second)
        APPEND(c->memory, both, *each);
    return both;
}

/* A leaf for each field of the reduction that starts at field `first`. */
static value_list state_values(checker *c, opcode op, int first)
{
    value_list values = {0};
    for (int i = 0; i < c->frame->declared->state.count; i++) {
        const field *part = &c->made.fields.items[first + i];
        node leaf = {op, part->type, .slot = first + i,
                     .varies = op == OP_FOLDED ? BY_RESULT : FULL,
                     .level = op == OP_FOLDED ? part->level : 0};
        APPEND(c->memory, values, (value){.node = leaf_node(c->made.nodes, leaf)});
    }
    return values;
}

/* Gives each field's value. The resolver has built the same scopes, of names. */
static value_list evaluate_clause(checker *c, item_list clause, value_list scope)
{
    const item_list state = c->frame->declared->state;
    c->frame->locals = scope;
    value_list values = {0};
    EACH(each, clause) {
        dtype type = evaluate_type(c, state.items[POSITION(each, clause)].type);
        const char *what = format(c->memory, "the field %s", each->name.text);
        APPEND(c->memory, values,
               coerce(c, evaluate(c, each->value), type, each->value->where, what));
    }
    return values;
}

static value_list evaluate_sealed(checker *c, const char *keyword, item_list clause,
                                  value_list scope)
{
    c->sealed_clause = keyword;
    value_list values = evaluate_clause(c, clause, scope);
    c->sealed_clause = NULL;
    return values;
}

static int deepest_level(value_list values, int level)
{
    EACH(each, values)
        level = each->node->level > level ? each->node->level : level;
    return level;
}

/* Adds the reduction's fields to the formula, and gives the number of the first. */
static int add_fields(checker *c, value_list arguments)
{
    const declaration *reduction = c->frame->declared;
    value_list identity = evaluate_sealed(c, "state", reduction->state, (value_list){0});
    value_list lift = evaluate_clause(c, reduction->lift, arguments);

    int first = c->made.fields.count;
    EACH(part, reduction->state) {
        int i = POSITION(part, reduction->state);
        APPEND(c->memory, c->made.fields,
               (field){.name = part->name.text,
                       .type = identity.items[i].node->type,
                       .level = 1 + deepest_level(lift, deepest_level(arguments, 0)),
                       .nonempty = reduction->nonempty,
                       .stepwise = reduction->step.count > 0,
                       .identity = identity.items[i].node,
                       .lift = lift.items[i].node});
    }
    value_list a = state_values(c, OP_STATE_A, first), b = state_values(c, OP_STATE_B, first);
    value_list merge = evaluate_sealed(c, "merge", reduction->merge, joined(c, a, b));
    int field_count = c->made.fields.count;
    value_list step = reduction->step.count
                          ? evaluate_clause(c, reduction->step, joined(c, arguments, a))
                          : evaluate_clause(c, reduction->merge, joined(c, a, lift));
    if (c->made.fields.count > field_count ||
        deepest_level(step, 0) >= c->made.fields.items[first].level)
        REFUSE(c, reduction->step.items[0].name.where, "step cannot use another reduction");
    for (int i = 0; i < reduction->state.count; i++) {
        c->made.fields.items[first + i].merge = merge.items[i].node;
        c->made.fields.items[first + i].step = step.items[i].node;
    }
    return first;
}

static int find_or_add_fields(checker *c, value_list arguments)
{
    EACH(known, c->applied) {
        bool matches = known->declared == c->frame->declared;
        for (int i = 0; matches && i < arguments.count; i++)
            matches = known->arguments.items[i].node == arguments.items[i].node;
        if (matches)
            return known->first_field;
    }
    int first = add_fields(c, arguments);
    APPEND(c->memory, c->applied, (applied){c->frame->declared, arguments, first});
    return first;
}

value apply_reduction(checker *c)
{
    const declaration *reduction = c->frame->declared;
    span where = c->frame->call->where;
    use_axes(c, where, "a reduction");
    if (reduction->ordered)
        REFUSE(c, where, "%s is ordered, so it is legal only under scan", reduction->name.text);
    value_list arguments = c->frame->locals;
    EACH(argument, arguments)
        *argument = settle(c, *argument, argument->node->type, where);

    int first = find_or_add_fields(c, arguments);
    c->frame->locals = joined(c, arguments, state_values(c, OP_FOLDED, first));
    value result = evaluate_body(c);
    value_list parts = result.node ? (value_list){&result, 1} : result.parts;
    EACH(part, parts)
        if (is_full(part->node))
            REFUSE(c, reduction->value->where,
                   "finish must give a reduced value, but this one varies along the reduced axes");
    return result;
}
