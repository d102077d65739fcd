/* Checking ops: one formula for each combination of dtypes. */
#include "check.h"

#include "capacity.h"
#include "evaluate.h"

#include <string.h>

/* What the runtime and the headers that it includes declare, between spaces. */
static const char taken_symbols[] = {
#include "symbols.inc"
    0};

typedef struct op_check {
    arena *memory;
    reporter *report;
    const spec *whole;
    library *library;
    declaration *declared;
    op *made;
} op_check;

number evaluate_constant(reporter *report, const expr *expression, dtype type)
{
    if (expression->kind == EXPR_LITERAL && !type)
        return (number){{expression->literal}, .part_count = 1};
    frame top = {.declared = &(declaration){.where = expression->where}};
    checker c = start_checker(report, &top, NEW(report->memory, op));
    c.sealed_clause = "a constant";
    value result = evaluate_scalar(&c, expression);
    if (type)
        result = coerce(&c, result, type, expression->where, "this param");
    number made = {.part_count = count_parts(result.node->type)};
    for (int i = 0; i < made.part_count; i++) {
        const node *part = part_node(c.made.nodes, result.node, i);
        if (part->op != OP_CONSTANT)
            FAIL(report, expression->where, "this is not simple enough to be a constant");
        made.parts[i] = part->value;
    }
    return made;
}

/* ---- The signature ---- */

void check_symbol(reporter *report, const spec *whole, name own)
{
    const char *symbol = format(report->memory, "%s_%s", whole->library, own.text);
    if (strlen(own.text) > MAX_NAME_LENGTH)
        FAIL(report, own.where, "an op's name has at most %d characters", MAX_NAME_LENGTH);
    if (same(own.text, "ops"))
        FAIL(report, own.where, "%s is the name of the library's table of ops", symbol);
    if (strstr(taken_symbols, format(report->memory, " %s ", symbol))) {
        report_error(report, own.where,
                     "the C symbol %s would clash with one of the runtime, C or C++", symbol);
        report_note(report, "rename the op or the library");
        give_up(report);
    }
}

static param check_param(const op_check *check, const item *argument)
{
    dtype type = argument->type->type;
    if (type != F64 && type != I64 && type != BOOL)
        FAIL(check->report, argument->type->where, "a param is f64, i64 or bool, not %s",
             span_text(check->memory, argument->type->where));
    param made = {argument->name.text, type, argument->value != NULL, {0}};
    if (argument->value)
        made.default_value = evaluate_constant(check->report, argument->value, type).parts[0];
    return made;
}

static void describe_signature(const op_check *check)
{
    const declaration *declared = check->declared;
    op *made = check->made;
    check_symbol(check->report, check->whole, declared->name);
    EACH(argument, declared->arguments) {
        if (argument->role == ROLE_PARAM)
            APPEND(check->memory, made->params, check_param(check, argument));
        else
            APPEND(check->memory, made->tensors,
                   (tensor){argument->name.text, argument->role == ROLE_KEPT, .concrete = true});
    }
    made->input_count = made->tensors.count;
    made->shared = full_inputs_beside_kept(made);
    EACH(result, declared->results)
        APPEND(check->memory, made->tensors, (tensor){.name = result->name.text});
    if (made->tensors.count > MAX_TENSORS || made->params.count > MAX_PARAMS)
        FAIL(check->report, declared->name.where,
             "an op has at most %d inputs and results, and %d params", MAX_TENSORS, MAX_PARAMS);
    frame top = {.declared = &(declaration){.where = declared->where}};
    checker c = start_checker(check->report, &top, made);
    declare_cores(&c, declared);
}

/* Holds a declaration to the signature that the first of its name gave. */
static void match_signature(const op_check *check)
{
    const param *first = check->made->params.items;
    tensor *input = check->made->tensors.items;
    EACH(argument, check->declared->arguments) {
        if (argument->role != ROLE_PARAM) {
            input++->concrete &= argument->type->type != NO_DTYPE;
            continue;
        }
        param own = check_param(check, argument);
        if (own.type != first->type ||
            (own.has_default &&
             (!first->has_default || own.default_value.bits != first->default_value.bits)))
            FAIL(check->report, argument->name.where,
                 "the param %s has another type or default in the first declaration of %s",
                 own.name, check->made->name);
        first++;
    }
}

/* ---- Variants ---- */

/* A call's shapes are checked before its dtypes matter, so every variant must have the same. */
static void match_shapes(op *whole, checker *c)
{
    bool first = whole->variants.count == 0;
    span where = c->frame->declared->name.where;
    if (!first && whole->has_axes != c->has_axes)
        REFUSE(c, where, "%s takes axes for some dtypes and not for others", whole->name);
    whole->has_axes = c->has_axes;
    EACH(result, c->made.results) {
        tensor *own = &whole->tensors.items[whole->input_count + POSITION(result, c->made.results)];
        bool reduced = c->has_axes && !is_full(*result);
        if (!first && own->reduced != reduced)
            REFUSE(c, where, "the result %s is reduced for some dtypes and full for others",
                   own->name);
        own->reduced = reduced;
    }
}

static void add_variant(const op_check *check, dtype_list variables)
{
    const declaration *declared = check->declared;
    variant made = {declared, variables, .limits = declared->limits};
    frame top = {.declared = declared, .variables = variables.items};
    checker c = start_checker(check->report, &top, check->made);
    evaluate_op(&c, &made);
    made.written = c.made;
    EACH(listed, declared->unrolled)
        find_axis(&c, (written_axis){listed->axis.where, .name = listed->axis}, false);
    match_shapes(check->made, &c);
    insert_variant(&c, made);
}

static void check_declaration(const op_check *check)
{
    const declaration *declared = check->declared;
    if (!check->made->tensors.count)
        describe_signature(check);
    match_signature(check);
    int combinations = 1;
    EACH(variable, declared->variables) {
        combinations *= variable->dtypes.count;
        if (combinations > MAX_VARIANTS)
            FAIL(check->report, variable->name.where, "an op has at most %d combinations of dtypes",
                 MAX_VARIANTS);
    }
    for (int combination = 0; combination < combinations; combination++) {
        dtype_list chosen = {0};
        int period = combinations;
        EACH(variable, declared->variables) {
            period /= variable->dtypes.count;
            APPEND(check->memory, chosen,
                   variable->dtypes.items[combination / period % variable->dtypes.count]);
        }
        add_variant(check, chosen);
    }
}

/* ---- The library ---- */

op *find_op(const library *whole, const char *wanted)
{
    const int *position = value_of(&whole->positions, wanted);
    return position ? &whole->ops.items[*position] : NULL;
}

void add_op(arena *memory, library *whole, op fresh)
{
    int *position = NEW(memory, int);
    *position = whole->ops.count;
    set_value(memory, &whole->positions, fresh.name, position);
    APPEND(memory, whole->ops, fresh);
}

static bool is_sound(declaration_list declarations)
{
    EACH(each, declarations)
        if ((*each)->progress == BROKEN)
            return false;
    return true;
}

static void check_op(void *context)
{
    op_check *check = context;
    library *whole = check->library;
    if (!find_op(whole, check->declared->name.text))
        add_op(check->memory, whole, (op){.name = check->declared->name.text});
    check->made = find_op(whole, check->declared->name.text);
    APPEND(check->memory, check->made->declarations, check->declared);
    if (!is_sound(check->made->declarations))
        give_up(check->report);
    check_declaration(check);
}

static void check_grad(void *context)
{
    const op_check *check = context;
    if (!is_sound(find_op(check->library, check->declared->name.text)->declarations))
        give_up(check->report);
    check_gradients(check->report, check->declared, check->library);
}

static void check_example_of(void *context)
{
    const op_check *check = context;
    const name wanted = check->declared->name;
    if (!is_sound(check->declared->call->overloads))
        return;
    op *target = find_op(check->library, wanted.text);
    if (!target)
        FAIL(check->report, wanted.where, "grad makes no op %s", wanted.text);
    check_example(check->report, check->declared, target);
}

library check_spec(reporter *report, const spec *whole)
{
    static const struct {
        declaration_kind kind;
        void (*check)(void *context);
    } passes[] = {
        {DECLARE_OP, check_op}, {DECLARE_GRAD, check_grad}, {DECLARE_EXAMPLE, check_example_of}};
    library made = {.source = whole, .name = whole->library};
    op_check check = {report->memory, report, whole, .library = &made};
    for (int pass = 0; pass < LENGTH(passes); pass++) {
        EACH(each, whole->declarations) {
            check.declared = *each;
            report->working_on = (*each)->name.text ? (*each)->name.where : (*each)->where;
            if ((*each)->kind == passes[pass].kind && (*each)->progress != BROKEN &&
                !attempt(report, passes[pass].check, &check))
                (*each)->progress = BROKEN;
        }
    }
    return made;
}
