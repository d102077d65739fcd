/* Applying a reduction: its clauses become the fields of a fold. */
#include "evaluate.h"

void use_axis(checker *c, variation axis, span where, const char *what)
{
    if (c->sealed_clause)
        REFUSE(c, where, "%s cannot be used in %s", what, c->sealed_clause);
    c->has_axes |= axis == ALONG_REDUCED_AXES;
    c->axis_uses++;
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

/* The formula has two fields for each complex one of the spec. */
static node_list split_into_parts(checker *c, value_list values)
{
    node_list parts = {0};
    EACH(each, values)
        for (int i = 0; i < count_parts(each->node->type); i++)
            APPEND(c->memory, parts, part_node(c->made.nodes, each->node, i));
    return parts;
}

/* The state of the reduction that starts at field `next`, as the spec declares it. */
static value_list state_values(checker *c, opcode op, int next)
{
    value_list values = {0};
    EACH(declared, c->frame->declared->state) {
        const node *made = field_node(&c->made, op, next++);
        if (is_in(evaluate_type(c, declared->type), COMPLEXES))
            made =
                make_node(c->made.nodes, OP_COMPLEX, made, field_node(&c->made, op, next++), NULL);
        APPEND(c->memory, values, (value){.node = made});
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

static variation widest_variation(value_list values, variation varies)
{
    EACH(each, values)
        varies |= each->node->varies;
    return varies;
}

/* Adds the reduction's fields to the formula, and gives the number of the first. */
static int add_fields(checker *c, value_list arguments)
{
    const declaration *reduction = c->frame->declared;
    value_list identity = evaluate_sealed(c, "state", reduction->state, (value_list){0});
    value_list lift = evaluate_clause(c, reduction->lift, arguments);

    int first = c->made.fields.count;
    if (first + reduction->state.count > MAX_FIELDS)
        REFUSE(c, c->frame->call->where, "an op's reductions have at most %d fields in all",
               MAX_FIELDS);
    variation space =
        widest_variation(lift, widest_variation(arguments, c->frame->along | BY_RESULT));
    const node_list identities = split_into_parts(c, identity), lifts = split_into_parts(c, lift);
    EACH(part, reduction->state) {
        for (int k = count_parts(lift.items[POSITION(part, reduction->state)].node->type); k--;) {
            const int i = c->made.fields.count - first;
            APPEND(c->memory, c->made.fields,
                   (field){.name = part->name.text,
                           .type = identities.items[i]->type,
                           .level = 1 + deepest_level(lift, deepest_level(arguments, 0)),
                           .first = first,
                           .count = identities.count,
                           .along = c->frame->along,
                           .space = space,
                           .scans = c->frame->scan > 0,
                           .nonempty = reduction->nonempty && !c->frame->scan,
                           .stepwise = reduction->step.count > 0,
                           .identity = identities.items[i],
                           .lift = lifts.items[i]});
        }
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
    if (widest_variation(step, space) != space)
        REFUSE(c, reduction->step.items[0].name.where, "step cannot use %s, since lift does not",
               describe_axis(c, widest_variation(step, 0) & ~space));
    const node_list merges = split_into_parts(c, merge), steps = split_into_parts(c, step);
    for (int i = 0; i < merges.count; i++) {
        c->made.fields.items[first + i].merge = merges.items[i];
        c->made.fields.items[first + i].step = steps.items[i];
    }
    return first;
}

static int find_or_add_fields(checker *c, value_list arguments)
{
    EACH(known, c->applied) {
        bool matches = known->declared == c->frame->declared && known->along == c->frame->along &&
                       known->scan == c->frame->scan;
        for (int i = 0; matches && i < arguments.count; i++)
            matches = known->arguments.items[i].node == arguments.items[i].node;
        if (matches)
            return known->first_field;
    }
    int first = add_fields(c, arguments);
    APPEND(c->memory, c->applied,
           (applied){c->frame->declared, arguments, c->frame->along, c->frame->scan, first});
    return first;
}

/* A running value of this scan is not the same for all of the elements so far, as it would have to
 * be for a second pass over them. */
static void refuse_second_pass(checker *c, value_list arguments)
{
    node_list roots = {0};
    EACH(argument, arguments)
        APPEND(c->memory, roots, argument->node);
    usage used = usage_of(&c->made, roots);
    for (int f = c->frame->scan - 1; f < c->made.fields.count; f++) {
        if (!used.fields[f] || !c->made.fields.items[f].scans)
            continue;
        complain(c, c->frame->call->where,
                 "this cannot be scanned, since one of its reductions needs the result of another");
        report_note(c->report, "declare a reduction that keeps all that it needs in one state");
        abandon(c);
    }
}

value apply_reduction(checker *c)
{
    const declaration *reduction = c->frame->declared;
    span where = c->frame->call->where;
    const bool scans = c->frame->scan > 0;
    use_axis(c, c->frame->along, where, "a reduction");
    c->whole->scans |= scans && c->frame->along == ALONG_REDUCED_AXES;
    if (reduction->ordered && !scans)
        REFUSE(c, where, "%s is ordered, so it is legal only under scan", reduction->name.text);
    value_list arguments = c->frame->locals;
    EACH(argument, arguments)
        *argument = settle(c, *argument, argument->node->type, where);
    if (scans)
        refuse_second_pass(c, arguments);

    int first = find_or_add_fields(c, arguments);
    c->frame->locals = joined(c, arguments, state_values(c, scans ? OP_SCANNED : OP_FOLDED, first));
    value result = evaluate_body(c);
    value_list parts = result.node ? (value_list){&result, 1} : result.parts;
    if (!scans && (widest_variation(parts, 0) & c->frame->along))
        REFUSE(c, reduction->value->where,
               "finish must give a reduced value, but this one varies along %s",
               describe_axis(c, c->frame->along));
    return result;
}
