/* How weak values take a type. */
#include "evaluate.h"

/* Weak constants must fit, in either arm of a select too: `if c then 1 else 0` is as good as 1.
 * `selects` bounds the walk, since shared arms could make it exponential. */
static const node *settle_node(checker *c, const node *weak, dtype type, span where, int *selects)
{
    if (is_in(type, COMPLEXES)) {
        const node *parts[2];
        for (int i = 0; i < 2; i++)
            parts[i] =
                settle_node(c, part_node(c->made.nodes, weak, i), part_of(type), where, selects);
        return make_node(c->made.nodes, OP_COMPLEX, parts[0], parts[1], NULL);
    }
    if (weak->op == OP_CONSTANT && !fits(weak->value, type))
        REFUSE(c, where, "%s does not fit %s", constant_text(c->memory, weak->value),
               dtypes[type].name);
    if (weak->op != OP_SELECT || --*selects < 0)
        return cast_node(c->made.nodes, weak, type);
    const node *yes = settle_node(c, weak->operands[1], type, where, selects);
    const node *no = settle_node(c, weak->operands[2], type, where, selects);
    return make_node(c->made.nodes, OP_SELECT, weak->operands[0], yes, no);
}

value settle(checker *c, value weak, dtype type, span where)
{
    if (!weak.weak)
        return weak;
    if (weak.origin && !in_prelude(weak.origin->where) && weak.origin->kind != EXPR_LOCAL)
        where = weak.origin->where;
    if (is_in(weak.node->type, COMPLEXES) && !is_in(type, COMPLEXES)) {
        complain(c, where, "a complex number cannot meet %s without a conversion",
                 dtypes[type].name);
        report_note(c->report, "convert the %s with `as c64` or `as c128`", dtypes[type].name);
        abandon(c);
    }
    if (is_in(weak.node->type, FLOATS) && is_in(type, BITS)) {
        complain(c, where, "a float cannot meet %s without a conversion", dtypes[type].name);
        report_note(c->report, "convert the %s to a float with `as f32`, or the float with `as %s`",
                    dtypes[type].name, dtypes[type].name);
        abandon(c);
    }
    if (weak.needs_64_bits && is_in(type, BITS) && dtypes[type].size < 8) {
        complain(c, where, "%s is a 64-bit integer, which may not fit %s", weak.needs_64_bits,
                 dtypes[type].name);
        suggest_cast(c, "widen the other side, or let this one wrap", weak, type);
        abandon(c);
    }
    int selects = 1000;
    return (value){.node = settle_node(c, weak.node, type, where, &selects), .origin = weak.origin};
}

value coerce(checker *c, value given, dtype type, span where, const char *what)
{
    if (!given.node)
        REFUSE(c, where, "%s is one value, not a tuple", what);
    given = settle(c, given, computed_as(type), where);
    if (given.node->type == computed_as(type))
        return given;
    complain(c, where, "%s must be %s, not %s", what, dtypes[type].name,
             dtypes[given.node->type].name);
    if (type == BOOL)
        report_note(c->report, "compare it with something, as in x != 0");
    else if (is_in(given.node->type, COMPLEXES) && !is_in(type, COMPLEXES))
        report_note(c->report, "take real(), imag() or abs() of it");
    else
        suggest_cast(c, "convert it", given, type);
    abandon(c);
}

dtype common_type(value_list values, dtype_set takes)
{
    dtype strong = NO_DTYPE, weak = BOOL;
    EACH(each, values) {
        dtype type = each->node->type;
        if (each->weak)
            weak = type > weak ? type : weak;
        else if (strong && strong != type)
            return NO_DTYPE;
        else
            strong = type;
    }
    if (strong || is_in(weak, takes))
        return strong ? strong : weak;
    return weak == BOOL && is_in(I64, takes) ? I64 : is_in(F64, takes) ? F64 : weak;
}
