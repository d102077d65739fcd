/* Evaluating calls: choosing among overloads, then inlining a helper or applying a primitive. */
#include "evaluate.h"

static noreturn void refuse_mixture(checker *c, const expr *call, value_list values)
{
    const value *first = values.items;
    while (first->weak)
        first++;
    const value *second = first;
    while (second->weak || second->node->type == first->node->type)
        second++;
    const char *phrase = call->primitive ? call->primitive->mismatch : NULL;
    text message = new_text(c->memory);
    if (!phrase) {
        put(&message, "apply %s to ", written_name(c, call));
        phrase = "$1 and $2";
    }
    for (; *phrase; phrase++)
        if (*phrase == '$')
            put(&message, "%s", dtypes[(*++phrase == '1' ? first : second)->node->type].name);
        else
            put(&message, "%c", *phrase);
    complain(c, call->where, "cannot %s", message.bytes);
    bool first_is_narrower = first->node->type < second->node->type;
    suggest_cast(c, "convert one side", first_is_narrower ? *first : *second,
                 (first_is_narrower ? second : first)->node->type);
    abandon(c);
}

static noreturn void refuse_dtype(checker *c, const expr *call, value given, dtype_set takes)
{
    dtype type = given.node->type;
    complain(c, call->where, "%s takes %s, not %s", written_name(c, call),
             describe_set(c->memory, takes), dtypes[type].name);
    if (call->primitive == &primitives[OP_DIV] && type != BOOL)
        report_note(c->report, "// divides integers");
    if (is_in(type, COMPLEXES))
        report_note(c->report, "take real(), imag() or abs() of it first");
    else if (takes != ONLY(BOOL))
        suggest_cast(c, "convert it", given,
                     is_in(I32, takes)   ? I32
                     : is_in(F32, takes) ? F32
                                         : (dtype)__builtin_ctz(takes));
    abandon(c);
}

/* Brings values to one type, and says which. If all are weak they stay so. */
static dtype unify(checker *c, const expr *call, value_list values, dtype_set takes)
{
    dtype type = common_type(values, takes);
    if (!type)
        refuse_mixture(c, call, values);
    bool weak = true;
    EACH(each, values)
        weak &= each->weak;
    EACH(each, values) {
        const char *needs_64_bits = each->needs_64_bits;
        *each = settle(c, *each, type, call->where);
        each->weak = weak;
        each->needs_64_bits = weak && is_in(type, INTEGERS) ? needs_64_bits : NULL;
    }
    return type;
}

/* The first value that has the type in which they all meet. */
static value representative(value_list values, dtype type)
{
    EACH(each, values)
        if (each->node->type == type)
            return *each;
    return values.items[0];
}

/* ---- Primitives ---- */

static const expr *track_narrow_product(checker *c, const expr *call, opcode op, value_list values)
{
    dtype type = values.items[0].node->type;
    if (op == OP_SHR || op == OP_QUOTIENT)
        warn_if_wrapped(c, values.items[0], op == OP_SHR ? "shifted right" : "divided");
    if (op == OP_MUL && is_in(type, INTEGERS) && dtypes[type].size < 4 && !in_prelude(call->where))
        return call;
    EACH(each, values)
        if (each->narrow_product && (op == OP_ADD || op == OP_SUB) && !in_prelude(call->where))
            return each->narrow_product;
    return NULL;
}

static value apply_primitive(checker *c, const expr *call, value_list operands)
{
    opcode op = (opcode)(call->primitive - primitives);
    value_list values = operands;
    if (op == OP_SELECT) {
        operands.items[0] =
            coerce(c, operands.items[0], BOOL, call->operands.items[0]->where, "a condition");
        values = (value_list){operands.items + 1, 2};
    }
    dtype_set takes = call->primitive->takes;
    dtype type = common_type(values, takes);
    if (type && !is_in(type, takes))
        refuse_dtype(c, call, representative(values, type), takes);
    unify(c, call, values, takes);
    if (op == OP_DETACH && !(c->rules && values.items[0].node->varies))
        return values.items[0];

    const node *nodes[3] = {0};
    EACH(operand, operands)
        nodes[POSITION(operand, operands)] = operand->node;
    value result = {.node = make_node(c->made.nodes, op, nodes[0], nodes[1], nodes[2]),
                    .weak = values.items[0].weak && !compares(op),
                    .narrow_product = track_narrow_product(c, call, op, values)};
    EACH(each, values)
        if (result.weak && each->needs_64_bits)
            result.needs_64_bits = each->needs_64_bits;
    return result;
}

/* ---- Helpers ---- */

static bool is_typed_by(const item *argument, const type_variable *variable)
{
    const expr *type = argument->type;
    return type && type->kind == EXPR_NAME && !type->type &&
           same(type->name.text, variable->name.text);
}

/* Inside a body a half is an f32. */
static dtype_set computed_set(const type_variable *variable)
{
    dtype_set set = set_of(variable->dtypes);
    return set & HALVES ? set | ONLY(F32) : set;
}

/* The operands whose declared type is a type variable. */
static value_list operands_of(checker *c, const declaration *callee, const type_variable *variable,
                              const expr *call, value_list operands)
{
    value_list group = {0};
    EACH(argument, callee->arguments) {
        int i = POSITION(argument, callee->arguments);
        if (!is_typed_by(argument, variable))
            continue;
        if (!operands.items[i].node)
            REFUSE(c, call->operands.items[i]->where, "expected one value, not a tuple");
        APPEND(c->memory, group, operands.items[i]);
    }
    if (!group.count)
        REFUSE(c, variable->name.where, "no argument of %s has the type %s, so nothing fixes it",
               callee->name.text, variable->name.text);
    return group;
}

/* Overloads differ in their first type variable. NULL means the primitive of that name. */
static const declaration *choose_overload(checker *c, const expr *call, value_list operands)
{
    const declaration *first = call->overloads.items[0];
    if (!first->variables.count)
        return first;
    dtype_set takes = call->primitive ? call->primitive->takes : 0;
    EACH(overload, call->overloads)
        takes |= computed_set((*overload)->variables.items);
    value_list group = operands_of(c, first, first->variables.items, call, operands);
    dtype type = common_type(group, takes);
    if (!type)
        refuse_mixture(c, call, group);
    EACH(overload, call->overloads)
        if (is_in(type, computed_set((*overload)->variables.items)))
            return *overload;
    if (is_in(type, takes))
        return NULL;
    /* Weak values can still become the one type that a helper takes. */
    if (representative(group, type).weak && call->overloads.count == 1)
        return first;
    refuse_dtype(c, call, representative(group, type), takes);
}

static dtype bind_variable(checker *c, const declaration *callee, const type_variable *variable,
                           const expr *call, value_list operands)
{
    value_list group = operands_of(c, callee, variable, call, operands);
    dtype_set takes = computed_set(variable);
    dtype type = unify(c, call, group, takes);
    if (!is_in(type, takes) && !group.items[0].weak)
        refuse_dtype(c, call, group.items[0], takes);
    bool fixed = !is_in(type, takes);
    if (fixed)
        type = computed_as(variable->dtypes.items[0]);
    const value *next = group.items;
    EACH(argument, callee->arguments)
        if (is_typed_by(argument, variable))
            operands.items[POSITION(argument, callee->arguments)] =
                fixed ? settle(c, *next++, type, call->where) : *next++;
    return type;
}

/* A helper goes on along its caller's axis, and with its caller's scan, unless the call differs. */
static frame start_frame(checker *c, const declaration *callee, const expr *call,
                         value_list operands)
{
    frame inner = {callee,   call,
                   c->frame, NEW_ARRAY(c->memory, dtype, callee->variables.count),
                   operands, .along = find_axis(c, call->axis, false)};
    inner.scan = call->scans                      ? 1 + c->made.fields.count
                 : inner.along == c->frame->along ? c->frame->scan
                                                  : 0;
    EACH(argument, callee->arguments) {
        int i = POSITION(argument, callee->arguments);
        if (argument->cores.count)
            name_axes(c, &inner, argument, operands.items[i], call->operands.items[i]->where);
    }
    return inner;
}

static value inline_helper(checker *c, const declaration *callee, const expr *call,
                           value_list operands)
{
    frame inner = start_frame(c, callee, call, operands);
    bool *by_variable = NEW_ARRAY(c->memory, bool, operands.count);
    EACH(variable, callee->variables) {
        inner.variables[POSITION(variable, callee->variables)] =
            bind_variable(c, callee, variable, call, operands);
        EACH(argument, callee->arguments)
            by_variable[POSITION(argument, callee->arguments)] |= is_typed_by(argument, variable);
    }
    frame *outer = c->frame;
    EACH(argument, callee->arguments) {
        int i = POSITION(argument, callee->arguments);
        if (!argument->type || by_variable[i])
            continue;
        c->frame = &inner;
        dtype type = evaluate_type(c, argument->type);
        c->frame = outer;
        const char *what = call->callee ? format(c->memory, "an operand of '%s'", call->name.text)
                                        : format(c->memory, "the argument %s of %s",
                                                 argument->name.text, callee->name.text);
        operands.items[i] =
            coerce(c, operands.items[i], type, call->operands.items[i]->where, what);
    }
    const int axis_uses = c->axis_uses;
    c->frame = &inner;
    value result = callee->kind == DECLARE_REDUCTION ? apply_reduction(c) : evaluate_body(c);
    c->frame = outer;
    if ((call->scans || call->axis.where.source) && c->axis_uses == axis_uses)
        REFUSE(c, call->where, "%s reduces nothing, so it %s", callee->name.text,
               call->scans ? "cannot be scanned" : "takes no axis");
    return result;
}

value evaluate_call(checker *c, const expr *call)
{
    if (call->operands.count && call->operands.items[0]->kind == EXPR_SCANNING)
        return evaluate(c, call->operands.items[c->frame->scan ? 1 : 2]); /* of an `if` */
    bool takes_tuples = !call->primitive && !in_prelude(call->overloads.items[0]->where) &&
                        call->overloads.items[0]->kind == DECLARE_FN;
    value_list operands = {0};
    EACH(operand, call->operands)
        APPEND(c->memory, operands, (takes_tuples ? evaluate : evaluate_scalar)(c, *operand));
    const declaration *callee = call->overloads.count ? choose_overload(c, call, operands) : NULL;
    if (callee)
        return inline_helper(c, callee, call, operands);
    if (!reads_whole_axis((opcode)(call->primitive - primitives)))
        return apply_primitive(c, call, operands);
    if (!is_in(operands.items[0].node->type, call->primitive->takes))
        refuse_dtype(c, call, operands.items[0], call->primitive->takes);
    return apply_selection(c, call, operands);
}
