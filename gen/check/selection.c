/* Building a core axis from a list, and reading elements off an axis by position or by rank. */
#include "evaluate.h"

/* Selects on its index. It is built from the end, so that the new axis is the first. */
value evaluate_list(checker *c, const expr *list)
{
    if (c->sealed_clause || !list->operands.count)
        REFUSE(c, list->where, "expected a number, not %s list",
               c->sealed_clause ? "a" : "an empty");
    graph *nodes = c->made.nodes;
    value_list items = {0};
    value made = {.weak = true};
    variation taken = 0;
    value strong = {0};
    EACH(operand, list->operands) {
        value item = evaluate_scalar(c, *operand);
        APPEND(c->memory, items, item);
        if (!item.weak && strong.node && item.node->type != strong.node->type)
            REFUSE(c, (*operand)->where,
                   "a list has one type, but this is %s and an earlier element %s",
                   dtypes[item.node->type].name, dtypes[strong.node->type].name);
        strong = item.weak ? strong : item;
        made.weak &= item.weak;
        made.needs_64_bits = item.needs_64_bits ? item.needs_64_bits : made.needs_64_bits;
        taken |= item.node->varies;
    }
    const dtype type = common_type(items, EVERY_DTYPE);
    const node *index = index_node(nodes, unnamed_axis(c, items.count, taken, list->where));
    for (int i = items.count - 1; i >= 0; i--) {
        const node *item = settle(c, items.items[i], type, list->where).node;
        const node *here = make_node(nodes, OP_EQ, index, integer_node(nodes, i, I64), NULL);
        if (made.node || items.count == 1)
            item = make_node(nodes, OP_SELECT, here, item, made.node ? made.node : item);
        made.node = item;
        check_size(c, list->where);
    }
    made.needs_64_bits = made.weak && is_in(type, INTEGERS) ? made.needs_64_bits : NULL;
    return made;
}

/* ---- Selection compares i32, i64, f32 and f64, so every dtype goes into one of those, in order.
 */

static const node *flip_top_bit(graph *nodes, const node *bits)
{
    return make_node(nodes, OP_XOR, bits, integer_node(nodes, INT64_MIN, U64), NULL);
}

static const node *to_key(graph *nodes, const node *from)
{
    if (is_in(from->type, FLOATS))
        return from;
    return cast_node(nodes, from->type == U64 ? flip_top_bit(nodes, from) : from,
                     from->type <= I32 ? I32 : I64);
}

static value from_key(graph *nodes, const node *key, dtype type)
{
    const node *made = cast_node(nodes, key, type);
    return (value){.node = type == U64 ? flip_top_bit(nodes, made) : made};
}

/* An i32 or an i64. */
static const node *as_position(checker *c, value given, span where)
{
    graph *nodes = c->made.nodes;
    const node *position = given.node;
    if (!is_in(position->type, INTEGERS)) {
        complain(c, where, "a position is an integer, not %s", dtypes[position->type].name);
        suggest_cast(c, "convert it", given, I64);
        abandon(c);
    }
    if (position->type != U64)
        return to_key(nodes, position);
    const node *highest = integer_node(nodes, INT64_MAX, U64);
    return cast_node(nodes, make_node(nodes, OP_LESSER, position, highest, NULL), I64);
}

value evaluate_pick(checker *c, const expr *pick)
{
    const expr *written = pick->operands.items[1];
    value picked = evaluate_scalar(c, pick->operands.items[0]);
    const node *position = as_position(c, evaluate_scalar(c, written), written->where);
    const variation axis = first_axis(c, picked.node, ~(variation)0);
    if (!axis)
        REFUSE(c, pick->where, "this has no core axis to pick an element from");
    use_axis(c, axis, pick->where, "a look-up");
    picked.node = axis_node(c->made.nodes,
                            (node){OP_PICK, .operands = {picked.node, position}, .along = axis});
    return picked;
}

static value apply_nth(checker *c, const expr *call, const node *source, value rank)
{
    graph *nodes = c->made.nodes;
    const variation axis = find_axis(c, call->axis, false);
    const span where = call->operands.items[1]->where;
    const node *position = cast_node(nodes, as_position(c, rank, where), I64);
    use_axis(c, axis, call->where, "nth");
    if (position->varies & axis)
        REFUSE(c, where, "nth takes a reduced position, but this one varies along %s",
               describe_axis(c, axis));
    const node wanted = {OP_NTH, .operands = {to_key(nodes, source), position}, .along = axis};
    return from_key(nodes, axis_node(nodes, wanted), source->type);
}

value apply_selection(checker *c, const expr *call, value_list operands)
{
    graph *nodes = c->made.nodes;
    const opcode op = (opcode)(call->primitive - primitives);
    const node *source = operands.items[0].node;
    const variation axis = op == OP_NTH ? find_axis(c, call->axis, false) : c->frame->along;
    if (c->frame->scan && axis == c->frame->along)
        REFUSE(c, call->where, "%s cannot be scanned", written_name(c, call));
    if (op == OP_NTH)
        return apply_nth(c, call, source, operands.items[1]);

    use_axis(c, axis, call->where, call->name.text);
    const variation best = find_axis(c, call->axis, true);
    if (best & (source->varies | axis))
        REFUSE(c, call->axis.where, "%s gives a new core axis, but its operand already has %s",
               call->name.text, describe_axis(c, best));
    c->whole->cores.items[core_number(best)].among |= axis;
    const node *keys = axis_node(nodes, (node){op, .operands = {to_key(nodes, source)},
                                               .slot = core_number(best), .along = axis});
    value made = {0};
    APPEND(c->memory, made.parts, from_key(nodes, keys, source->type));
    APPEND(c->memory, made.parts,
           (value){.node = axis_node(nodes, (node){OP_POSITION, .operands = {keys}})});
    return made;
}
