/* Evaluating expressions and bodies. */
#include "evaluate.h"

#include "capacity.h"

/* Inlining can multiply a small spec many times over. */
enum { MAX_STEPS = 50 * MAX_NODES, MAX_DEPTH = 3000 };

dtype evaluate_type(checker *c, const expr *type)
{
    if (type->type_function)
        return type->type_function->apply(evaluate_type(c, type->operands.items[0]));
    if (type->type)
        return type->type;
    for (const frame *at = c->frame; at; at = at->caller)
        EACH(variable, at->declared->variables)
            if (same(variable->name.text, type->name.text))
                return at->variables[POSITION(variable, at->declared->variables)];
    REFUSE(c, type->where, "neither this fn nor its caller has a type variable %s",
           type->name.text);
}

static value evaluate_cast(checker *c, const expr *cast)
{
    value from = evaluate_scalar(c, cast->operands.items[0]);
    const expr *target = cast->operands.items[1];
    /* Only a half type that is written out rounds. */
    dtype type = target->type ? target->type : computed_as(evaluate_type(c, target));
    if (type == from.node->type && !from.weak)
        return from;
    if (is_in(from.node->type, COMPLEXES) && is_in(type, NUMBERS)) {
        complain(c, cast->where, "cannot convert %s to %s, which has no imaginary part",
                 dtypes[from.node->type].name, dtypes[type].name);
        report_note(c->report, "take real(), imag() or abs() of it first");
        abandon(c);
    }
    if (dtypes[computed_as(type)].size > dtypes[from.node->type].size)
        warn_if_wrapped(c, from, "widened");
    return (value){.node = cast_node(c->made.nodes, from.node, type)};
}

static value evaluate_tuple(checker *c, const expr *tuple)
{
    value made = {0};
    EACH(operand, tuple->operands)
        APPEND(c->memory, made.parts, evaluate_scalar(c, *operand));
    return made;
}

static value evaluate_extreme(checker *c, const expr *call)
{
    dtype type = computed_as(evaluate_type(c, call->operands.items[0]));
    if (is_in(type, COMPLEXES))
        REFUSE(c, call->where, "%s needs an order, and %s has none", written_name(c, call),
               dtypes[type].name);
    constant extreme = call->kind == EXPR_LOWEST ? lowest_of(type) : highest_of(type);
    return (value){.node = constant_node(c->made.nodes, extreme)};
}

/* A scan has counted the elements so far. */
static value evaluate_counter(checker *c, const expr *counter)
{
    graph *nodes = c->made.nodes;
    bool counts = counter->kind == EXPR_COUNT;
    variation axis = find_axis(c, counter->axis, !counts);
    use_axis(c, axis, counter->where, counts ? "count" : "index");
    if (!counts)
        return (value){.node = index_node(nodes, axis)};
    const node *count =
        c->frame->scan && axis == c->frame->along
            ? make_node(nodes, OP_ADD, index_node(nodes, axis), integer_node(nodes, 1, I64), NULL)
            : leaf_node(nodes, (node){OP_COUNT, I64, .along = axis});
    return (value){.node = count, .weak = true, .needs_64_bits = "count"};
}

static value evaluate_kind(checker *c, const expr *expression)
{
    graph *nodes = c->made.nodes;
    switch (expression->kind) {
    case EXPR_LOCAL: return c->frame->locals.items[expression->slot];
    case EXPR_CALL: return evaluate_call(c, expression);
    case EXPR_CAST: return evaluate_cast(c, expression);
    case EXPR_TUPLE: return evaluate_tuple(c, expression);
    case EXPR_LOWEST:
    case EXPR_HIGHEST: return evaluate_extreme(c, expression);
    case EXPR_COUNT:
    case EXPR_INDEX: return evaluate_counter(c, expression);
    case EXPR_LIST: return evaluate_list(c, expression);
    case EXPR_PICK: return evaluate_pick(c, expression);
    default: return (value){.node = constant_node(nodes, expression->literal), .weak = true};
    }
}

void note_origins(checker *c, const expr *expression)
{
    while (c->rules && c->origins.count < c->made.nodes->nodes.count)
        APPEND(c->memory, c->origins, expression);
}

void check_size(checker *c, span where)
{
    if (c->steps > MAX_STEPS || c->depth > MAX_DEPTH || c->made.nodes->nodes.count > MAX_NODES)
        REFUSE(c, where, "the formula is too large once its helpers are inlined");
}

value evaluate(checker *c, const expr *expression)
{
    c->steps++;
    c->depth++;
    check_size(c, expression->where);
    value result = evaluate_kind(c, expression);
    c->depth--;
    if (in_prelude(expression->where))
        return result;
    result.origin = expression;
    note_origins(c, expression);
    return result;
}

value evaluate_scalar(checker *c, const expr *expression)
{
    value result = evaluate(c, expression);
    if (result.node)
        return result;
    complain(c, expression->where, "expected one value, not a tuple of %d", result.parts.count);
    report_note(c->report, "take it apart first: let (a, b) = ...");
    abandon(c);
}

static value_list parts_of(checker *c, value whole, int wanted, span where)
{
    value_list parts = whole.parts;
    if (whole.node)
        APPEND(c->memory, parts, whole);
    if (parts.count != wanted)
        REFUSE(c, where, "expected %d value%s, but this gives %d", wanted, plural(wanted),
               parts.count);
    return parts;
}

static void bind(checker *c, const binding *let)
{
    value bound = evaluate(c, let->value);
    value_list parts = let->names.count == 1
                           ? (value_list){&bound, 1}
                           : parts_of(c, bound, let->names.count, let->value->where);
    EACH(part, parts) {
        if (part->node && !in_prelude(let->value->where))
            name_node(c->made.nodes, part->node, let->names.items[POSITION(part, parts)].text);
        APPEND(c->memory, c->frame->locals, *part);
    }
}

value evaluate_body(checker *c)
{
    const declaration *declared = c->frame->declared;
    EACH(let, declared->lets)
        bind(c, let);
    value returned = evaluate(c, declared->value);
    if (declared->results.count == 0)
        return returned;

    const expr *written = declared->value;
    value_list parts = parts_of(c, returned, declared->results.count, written->where), typed = {0};
    EACH(result, declared->results) {
        int i = POSITION(result, declared->results);
        const char *what =
            parts.count == 1 ? "the result" : format(c->memory, "the result %s", result->name.text);
        span where = (written->kind == EXPR_TUPLE ? written->operands.items[i] : written)->where;
        value part = coerce(c, parts.items[i], evaluate_type(c, result->type), where, what);
        /* A helper's plain result type leaves it free to work on core axes too. */
        bool shaped = declared->kind == DECLARE_OP || result->cores.count;
        APPEND(c->memory, typed, shaped ? shape_result(c, part, result, where) : part);
    }
    return typed.count == 1 ? typed.items[0] : (value){.parts = typed};
}
