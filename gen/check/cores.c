/* Core axes: which ones an op has, and what their names mean. */
#include "evaluate.h"

static core *core_at(const checker *c, int number)
{
    return &c->whole->cores.items[number];
}

static int fixed_size(const checker *c, int number)
{
    return leader_of(c->whole, number)->size;
}

static int add_core(checker *c, const char *wanted, int size, span where)
{
    int number = c->whole->cores.count;
    if (number == MAX_CORES)
        REFUSE(c, where, "an op has at most %d core axes", MAX_CORES);
    APPEND(c->memory, c->whole->cores, (core){wanted, number, size, .param = -1});
    return number;
}

/* -1 if the op has none of that name. */
static int named_core(const checker *c, const char *wanted)
{
    EACH(each, c->whole->cores)
        if (each->name && same(each->name, wanted))
            return POSITION(each, c->whole->cores);
    return -1;
}

static noreturn void refuse_unknown_axis(checker *c, name wanted)
{
    string_list known = {0};
    EACH(each, c->whole->cores)
        if (each->name)
            APPEND(c->memory, known, each->name);
    complain(c, wanted.where, "unknown core axis %s", wanted.text);
    suggest_name(c->report, wanted.text, known);
    abandon(c);
}

/* The size of an axis that nothing else fixes comes from a param of its name. */
static void size_by_param(checker *c, int number, span where)
{
    op *whole = c->whole;
    core *own = core_at(c, number);
    for (int t = 0; t < whole->input_count; t++)
        if (same(whole->tensors.items[t].name, own->name))
            REFUSE(c, where,
                   "the size of core axis %s would be a param, but an input has that name",
                   own->name);
    for (own->param = 0; own->param < whole->params.count; own->param++) {
        const param *declared = &whole->params.items[own->param];
        if (same(declared->name, own->name) && declared->type != I64)
            REFUSE(c, where, "the param %s is the size of a core axis, so it must be i64",
                   own->name);
        if (same(declared->name, own->name))
            return;
    }
    if (whole->params.count == MAX_PARAMS)
        REFUSE(c, where, "an op has at most %d params, core sizes included", MAX_PARAMS);
    APPEND(c->memory, whole->params, (param){.name = own->name, .type = I64});
}

/* If just one named axis is fixed at that size, unnamed ones line up with it. */
variation unnamed_axis(checker *c, int size, variation taken, span where)
{
    variation named = 0, unnamed = 0;
    for (int number = 0; number < c->whole->cores.count; number++)
        if (fixed_size(c, number) == size)
            *(core_at(c, number)->name ? &named : &unnamed) |= core_axis(number);
    if (__builtin_popcount(named) == 1 && !(named & taken))
        return named;
    unnamed &= ~taken;
    return core_axis(unnamed ? core_number(unnamed) : add_core(c, NULL, size, where));
}

variation twin_axis(checker *c, variation axis, span where)
{
    const char *wanted = format(c->memory, "%d'", core_number(axis));
    int number = named_core(c, wanted);
    if (number < 0) {
        number = add_core(c, wanted, -1, where);
        core_at(c, number)->leader = core_at(c, core_number(axis))->leader;
    }
    return core_axis(number);
}

variation find_axis(checker *c, written_axis written, bool may_be_new)
{
    if (!written.where.source)
        return c->frame->along;
    if (!written.name.text)
        return unnamed_axis(c, written.size, 0, written.where);
    for (const frame *at = c->frame; at; at = at->caller)
        EACH(each, at->axes)
            if (same(each->name, written.name.text))
                return each->axis;
    int number = named_core(c, written.name.text);
    if (number < 0 && !may_be_new)
        refuse_unknown_axis(c, written.name);
    if (number < 0) {
        number = add_core(c, written.name.text, -1, written.where);
        size_by_param(c, number, written.where);
    }
    return core_axis(number);
}

const char *describe_axis(const checker *c, variation axis)
{
    if (axis & ALONG_REDUCED_AXES)
        return "the reduced axes";
    const core *own = core_at(c, core_number(axis));
    return own->name ? format(c->memory, "core axis %s", own->name)
                     : format(c->memory, "a core axis of size %d", own->size);
}

/* ---- An op's signature ---- */

static void introduce(checker *c, const written_axis *written)
{
    if (named_core(c, written->name.text) < 0)
        add_core(c, written->name.text, -1, written->where);
}

static void tie_size(checker *c, const written_axis *written)
{
    if (!written->sized_like.text)
        return;
    int other = named_core(c, written->sized_like.text);
    if (other < 0)
        refuse_unknown_axis(c, written->sized_like);
    const int follower = core_at(c, named_core(c, written->name.text))->leader;
    const int leader = core_at(c, other)->leader;
    EACH(each, c->whole->cores)
        each->leader = each->leader == follower ? leader : each->leader;
}

static void fix_size(checker *c, const written_axis *written)
{
    core *leader = core_at(c, core_at(c, named_core(c, written->name.text))->leader);
    if (written->has_size && leader->size >= 0 && leader->size != written->size)
        REFUSE(c, written->where, "core axis %s has size %d here, and size %d elsewhere",
               written->name.text, written->size, leader->size);
    leader->size = written->has_size ? written->size : leader->size;
}

/* Unnamed axes line up from the last. */
static int_list find_axes(checker *c, written_axes written)
{
    int_list numbers = {NEW_ARRAY(c->memory, int, written.count), written.count};
    variation taken = 0;
    for (int named = 1; named >= 0; named--) {
        for (int i = written.count - 1; i >= 0; i--) {
            const written_axis *each = &written.items[i];
            if ((each->name.text != NULL) != named)
                continue;
            variation axis = named ? find_axis(c, *each, false)
                                   : unnamed_axis(c, each->size, taken, each->where);
            if (axis & taken) {
                complain(c, written.items[1].where, "an operand's core axes need different names");
                report_note(c->report, "for a square one, write [%s, other = %s]", each->name.text,
                            each->name.text);
                abandon(c);
            }
            taken |= axis;
            numbers.items[i] = core_number(axis);
        }
    }
    return numbers;
}

void declare_cores(checker *c, const declaration *declared)
{
    item_list tensors = {0};
    EACH(argument, declared->arguments)
        if (argument->role != ROLE_PARAM)
            APPEND(c->memory, tensors, *argument);
    EACH(result, declared->results)
        APPEND(c->memory, tensors, *result);

    void (*const passes[])(checker *, const written_axis *) = {introduce, tie_size, fix_size};
    for (int pass = 0; pass < LENGTH(passes); pass++)
        EACH(each, tensors)
            EACH(written, each->cores)
                if (written->name.text)
                    passes[pass](c, written);

    variation sized = 0;
    EACH(each, tensors) {
        const int t = POSITION(each, tensors);
        const int_list numbers = c->whole->tensors.items[t].cores = find_axes(c, each->cores);
        EACH(number, numbers) {
            const int leader = core_at(c, *number)->leader;
            if (t >= c->whole->input_count && fixed_size(c, leader) < 0 &&
                !(sized & core_axis(leader)))
                size_by_param(c, leader, each->cores.items[POSITION(number, numbers)].where);
            sized |= core_axis(leader);
        }
    }
}

/* ---- Values ---- */

/* The order is that of the first operand that has all of the axes, and in the end an input's. */
variation first_axis(const checker *c, const node *of, variation among)
{
    among &= of->varies & ~(variation)FULL;
    if (__builtin_popcount(among) <= 1)
        return among;
    if (of->op == OP_LOAD)
        return core_axis(c->whole->tensors.items[of->slot].cores.items[0]);
    const node *some = reads_field(of->op) ? c->made.fields.items[of->slot].lift : NULL;
    for (int i = 0; i < arity_of(of); i++) {
        const node *operand = of->operands[i];
        if ((operand->varies & among) == among)
            return first_axis(c, operand, among);
        some = !some && (operand->varies & among) ? operand : some;
    }
    return some && (some->varies & among) ? first_axis(c, some, among) : among & -among;
}

void name_axes(checker *c, frame *callee, const item *argument, value given, span where)
{
    if (!given.node)
        REFUSE(c, where, "expected one value, not a tuple");
    variation left = given.node->varies & ~(variation)FULL;
    const int count = __builtin_popcount(left);
    EACH(written, argument->cores) {
        /* A value with more axes must have this one under the same name, or size. */
        const variation axis = count > argument->cores.count ? find_axis(c, *written, false) & left
                                                             : first_axis(c, given.node, left);
        if (!axis)
            REFUSE(c, where, "the argument %s of %s lacks a core axis that its type has",
                   argument->name.text, callee->declared->name.text);
        if (written->has_size && fixed_size(c, core_number(axis)) != written->size)
            REFUSE(c, where, "the argument %s of %s needs a core axis fixed at size %d, not %s",
                   argument->name.text, callee->declared->name.text, written->size,
                   describe_axis(c, axis));
        left &= ~axis;
        if (!written->name.text)
            continue;
        EACH(known, callee->axes)
            if (same(known->name, written->name.text) && known->axis != axis)
                REFUSE(c, where, "%s takes one core axis as %s, but is given %s and %s",
                       callee->declared->name.text, known->name, describe_axis(c, known->axis),
                       describe_axis(c, axis));
        APPEND(c->memory, callee->axes, (axis_name){written->name.text, axis});
    }
}

/* Whether an axis of a value can stand for a declared one: by size, if either has no name. */
static bool lines_up(const checker *c, int own, int declared)
{
    return fixed_size(c, own) >= 0 && fixed_size(c, own) == fixed_size(c, declared) &&
           (!core_at(c, own)->name || !core_at(c, declared)->name);
}

value shape_result(checker *c, value given, const item *result, span where)
{
    graph *nodes = c->made.nodes;
    const tensor declared = {.cores = find_axes(c, result->cores)};
    EACH_CORE(extra, given.node->varies & ~cores_of(&declared)) {
        int i = declared.cores.count - 1;
        while (i >= 0 && ((given.node->varies & core_axis(declared.cores.items[i])) ||
                          !lines_up(c, extra, declared.cores.items[i])))
            i--;
        if (i < 0) {
            complain(c, where, "this has %s, which the type of the result lacks",
                     describe_axis(c, core_axis(extra)));
            report_note(c->report, "reduce it, pick one element, or add it to the type");
            abandon(c);
        }
        const node *position = index_node(nodes, core_axis(declared.cores.items[i]));
        given.node = axis_node(
            nodes, (node){OP_PICK, .operands = {given.node, position}, .along = core_axis(extra)});
    }
    return given;
}
