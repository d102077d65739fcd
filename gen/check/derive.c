/* Reverse-mode differentiation. It walks a formula from its results back to one input, and adds
 * the nodes of each cotangent to it. The rules are fns, in spec/derivatives.rw. */
#include "evaluate.h"

/* A part of a node's cotangent, yet to be summed along the axes of `space` that the node lacks. */
typedef struct term {
    const node *value;
    variation space;
    /* It is zero where a branch was not taken or a divisor overflowed. What was computed on the way
     * there need not be finite, and must not turn that zero into NaN. */
    bool vanishes;
} term;

typedef LIST(term) term_list;

typedef struct deriver {
    checker *c;
    const node *input;
    const expr *place; /* of the node that is being differentiated */
    /* By the id of a node of the op itself: */
    bool *active; /* it changes with the input, other than through a comparison */
    term_list *terms;
} deriver;

/* ---- Rules ---- */

static const declaration *find_rule(const deriver *d, const char *wanted)
{
    const declaration_list found = declarations_named(d->c->rules, wanted);
    return found.count ? found.items[0] : NULL;
}

/* `arguments` ends with NULL, and the first sets the type of all that the rule gives. */
static node_list apply_rule(const deriver *d, const declaration *rule, variation along,
                            const node *const *arguments)
{
    checker *c = d->c;
    dtype type = arguments[0]->type;
    frame *outer = c->frame, inner = {rule, d->place, outer, &type, .along = along};
    for (; *arguments; arguments++)
        APPEND(c->memory, inner.locals, (value){.node = *arguments});
    c->frame = &inner;
    value given = evaluate_body(c);
    c->frame = outer;
    const value_list parts = given.node ? (value_list){&given, 1} : given.parts;
    node_list made = {0};
    EACH(part, parts)
        APPEND(c->memory, made, settle(c, *part, type, d->place->where).node);
    return made;
}

static const node *unstretch(const deriver *d, const node *g, variation axis)
{
    const char *rule = g->varies & axis ? "_unstretch" : "_unstretch_constant";
    return apply_rule(d, find_rule(d, rule), axis, (const node *[]){g, NULL}).items[0];
}

/* ---- Cotangents ---- */

static const node *add(const deriver *d, const node *a, const node *b)
{
    return a ? make_node(d->c->made.nodes, OP_ADD, a, b, NULL) : b;
}

static void contribute(const deriver *d, const node *to, term fresh)
{
    if (!d->active[to->id])
        return;
    EACH(known, d->terms[to->id]) {
        if (known->space == fresh.space) {
            known->value = add(d, known->value, fresh.value);
            known->vanishes |= fresh.vanishes;
            return;
        }
    }
    APPEND(d->c->memory, d->terms[to->id], fresh);
}

/* Core axes are summed first, so that one pass along the reduced axes serves them all. */
static term cotangent_of(const deriver *d, const node *value)
{
    term total = {.space = value->varies};
    EACH(each, d->terms[value->id]) {
        const variation stretched = each->space & ~value->varies;
        const node *g = each->value;
        EACH_CORE(number, stretched)
            g = unstretch(d, g, core_axis(number));
        if (stretched & ALONG_REDUCED_AXES)
            g = unstretch(d, g, ALONG_REDUCED_AXES);
        total.value = add(d, total.value, g);
        total.vanishes |= each->vanishes;
    }
    return total;
}

static const node *zero_like(const deriver *d, const node *value)
{
    return integer_node(d->c->made.nodes, 0, value->type);
}

static const node *keep_zeros(const deriver *d, term g, const node *scaled)
{
    graph *nodes = d->c->made.nodes;
    if (!g.vanishes || scaled == g.value)
        return scaled;
    const node *zero = zero_like(d, scaled);
    return make_node(nodes, OP_SELECT, make_node(nodes, OP_EQ, g.value, zero, NULL), zero, scaled);
}

/* ---- What has no derivative ---- */

static noreturn void refuse(const deriver *d, const char *what, const char *advice)
{
    complain(d->c, d->place->where, "cannot differentiate %s with respect to %s", what,
             d->input->name);
    if (advice)
        report_note(d->c->report, "%s", advice);
    report_note(d->c->report, "to treat it as a constant, pass its operands through detach()");
    abandon(d->c);
}

static void warn_of_zero(const deriver *d, const char *why)
{
    report_warning(d->c->report, d->place->where, "no gradient passes through this, since %s", why);
    report_note(d->c->report, "if that is meant, write detach() around it");
}

/* ---- One node ---- */

/* The primitive by which a field merges with itself alone, or OP_CONSTANT. */
static opcode merges_by(const field *part, int number)
{
    const node *const *sides = part->merge->operands;
    if (arity_of(part->merge) != 2 || sides[0] == sides[1])
        return OP_CONSTANT;
    for (int i = 0; i < 2; i++)
        if (!reads_field(sides[i]->op) || sides[i]->slot != number)
            return OP_CONSTANT;
    return part->merge->op;
}

static void derive_fold(const deriver *d, const node *value, term g)
{
    const field part = d->c->made.fields.items[value->slot];
    const opcode op = merges_by(&part, value->slot);
    const declaration *rule =
        find_rule(d, format(d->c->memory, "_grad_fold_%s", primitives[op].name));
    if (!rule)
        refuse(d, "this reduction",
               "each field that matters must merge by +, *, minimum or maximum alone");
    const node *const arguments[] = {g.value, value, part.lift, NULL};
    const node *spread = apply_rule(d, rule, part.along, arguments).items[0];
    contribute(d, part.lift,
               (term){op == OP_MUL ? keep_zeros(d, g, spread) : spread, part.space,
                      g.vanishes || op == OP_MINIMUM || op == OP_MAXIMUM});
}

/* `value`, with its elements along one axis laid along another of that size. */
static const node *move_to_axis(const deriver *d, const node *value, variation from, variation to)
{
    graph *nodes = d->c->made.nodes;
    if (!(value->varies & from))
        return value;
    return axis_node(nodes,
                     (node){OP_PICK, .operands = {value, index_node(nodes, to)}, .along = from});
}

static void derive_pick(const deriver *d, const node *value, term g)
{
    const node *position = value->operands[1];
    /* In p[index[d] - 1] the axis stands both for what is read and for who reads it. */
    if (position->varies & value->along) {
        const variation readers = twin_axis(d->c, value->along, d->place->where);
        g.value = move_to_axis(d, g.value, value->along, readers);
        position = move_to_axis(d, position, value->along, readers);
        g.space |= readers;
    }
    const node *const arguments[] = {g.value, position, NULL};
    const node *spread =
        apply_rule(d, find_rule(d, "_grad_pick"), value->along, arguments).items[0];
    contribute(d, value->operands[0], (term){spread, g.space | value->along, true});
}

static void derive_cast(const deriver *d, const node *value, term g)
{
    const node *from = value->operands[0];
    if (!is_in(from->type, FLOATS)) {
        warn_of_zero(d, "it comes from an integer");
        return;
    }
    g.value = cast_node(d->c->made.nodes, g.value, from->type);
    contribute(d, from, g);
}

static bool chooses(opcode op)
{
    return op == OP_SELECT || op == OP_MINIMUM || op == OP_MAXIMUM;
}

/* Whether operand `i` gets the cotangent times something that may not be finite. */
static bool may_magnify(const node *value, int i)
{
    if (value->op == OP_MUL)
        return value->operands[1 - i]->op != OP_CONSTANT;
    return !chooses(value->op) && value->op != OP_SUB && value->op != OP_NEG;
}

static void derive_primitive(const deriver *d, const node *value, term g)
{
    const node *const *operands = value->operands;
    const bool squares = value->op == OP_MUL && operands[0] == operands[1];
    const char *own = squares ? "square" : primitives[value->op].name;
    const declaration *rule = find_rule(d, format(d->c->memory, "_grad_%s", own));
    if (!rule)
        refuse(d, own, NULL);
    const node *const arguments[] = {g.value,     value, operands[0], squares ? NULL : operands[1],
                                     operands[2], NULL};
    const node_list given = apply_rule(d, rule, ALONG_REDUCED_AXES, arguments);
    EACH(each, given) {
        const int i = POSITION(each, given);
        if (*each != zero_like(d, value))
            contribute(d, operands[i],
                       (term){may_magnify(value, i) ? keep_zeros(d, g, *each) : *each, g.space,
                              g.vanishes || chooses(value->op) || (value->op == OP_DIV && i)});
        else if (given.count == 1)
            warn_of_zero(d, "it is flat between its steps");
    }
}

static void derive(const deriver *d, const node *value, term g)
{
    switch (value->op) {
    case OP_FOLDED: derive_fold(d, value, g); break;
    case OP_SCANNED: refuse(d, "a scan", NULL);
    case OP_PICK: derive_pick(d, value, g); break;
    case OP_CAST: derive_cast(d, value, g); break;
    default: derive_primitive(d, value, g);
    }
}

/* ---- A formula ---- */

static bool is_active(const deriver *d, const node *value)
{
    if (value->type == BOOL || value->op == OP_DETACH)
        return false;
    bool active = value == d->input;
    for (int i = 0; i < (reads_whole_axis(value->op) ? 1 : arity_of(value)); i++)
        active |= d->active[value->operands[i]->id];
    if (value->op != OP_FOLDED && value->op != OP_SCANNED)
        return active;
    const field *fields = d->c->made.fields.items, *part = &fields[value->slot];
    for (int f = part->first; f < part->first + part->count; f++)
        if (f == value->slot || !merges_by(part, value->slot))
            active |= d->active[fields[f].lift->id];
    return active;
}

const node *differentiate(checker *c, const node *input, node_list results, node_list cotangents)
{
    const int count = c->origins.count;
    deriver d = {c, input, NULL, NEW_ARRAY(c->memory, bool, c->made.nodes->nodes.count),
                 NEW_ARRAY(c->memory, term_list, c->made.nodes->nodes.count)};
    for (int id = 0; id < count; id++) {
        const node *value = c->made.nodes->nodes.items[id];
        d.place = c->origins.items[id];
        d.active[id] = is_active(&d, value);
        /* The prelude's complex functions branch on exact values, where they are smooth. */
        if (d.active[id] && value->op == OP_COMPLEX)
            refuse(&d, "a complex number", NULL);
    }
    EACH(g, cotangents)
        contribute(&d, results.items[POSITION(g, cotangents)], (term){*g, (*g)->varies, false});
    for (int id = count - 1; id > input->id; id--) {
        const node *value = c->made.nodes->nodes.items[id];
        d.place = c->origins.items[id];
        if (d.terms[id].count)
            derive(&d, value, cotangent_of(&d, value));
    }
    d.place = c->origins.items[input->id];
    return cotangent_of(&d, input).value;
}
