/* Resolving the names within types and expressions. */
#include "primitives.h"
#include "resolve.h"
#include "syntax/parser.h"

#include <math.h>
#include <string.h>

static bool is_of_kind(const declaration *candidate, declaration_kind kind)
{
    return candidate->kind == kind || (kind == DECLARE_FN && candidate->kind == DECLARE_REDUCTION);
}

/* A user cannot see the prelude's names that start with an underscore. */
static bool is_private(const char *candidate)
{
    return candidate[0] == '_';
}

static declaration_list find_in(const resolver *r, const spec *holder, declaration_kind kind,
                                const char *wanted)
{
    const declaration_list namesakes = declarations_named(holder, wanted);
    declaration_list found = {0};
    EACH(each, namesakes)
        if (is_of_kind(*each, kind))
            APPEND(r->memory, found, *each);
    return found;
}

declaration_list look_up(const resolver *r, declaration_kind kind, const char *wanted)
{
    const declaration_list own = find_in(r, r->whole, kind, wanted);
    return own.count || is_private(wanted) ? own : find_in(r, r->whole->prelude, kind, wanted);
}

string_list names_in_sight(const resolver *r, declaration_kind kind)
{
    const spec *holders[] = {r->whole, r->whole->prelude};
    string_list names = {0};
    for (int h = 0; h < LENGTH(holders); h++) {
        for (int i = holders[h]->declarations.count - 1; i >= 0; i--) {
            const declaration *each = holders[h]->declarations.items[i];
            if (is_of_kind(each, kind) && !(h && is_private(each->name.text)))
                APPEND(r->memory, names, each->name.text);
        }
    }
    return names;
}

/* ---- Types ---- */

static bool declares_variable(const declaration *holder, const char *wanted)
{
    EACH(variable, holder->variables)
        if (holder->kind != DECLARE_TYPES && same(variable->name.text, wanted))
            return true;
    return false;
}

/* A fn also sees its callers' type variables, which only the checker can tell. */
static bool may_be_variable(const resolver *r, const char *wanted)
{
    return declares_variable(r->current, wanted) ||
           (r->current->kind == DECLARE_FN && !in_prelude(r->current->where) &&
            value_of(&r->whole->variables, wanted) && !find_dtype(wanted));
}

static noreturn void fail_unknown_type(resolver *r, const expr *type, string_list candidates)
{
    const char *wanted = type->name.text;
    report_error(r->report, type->name.where, "unknown type %s", wanted);
    for (dtype each = DTYPE_COUNT - 1; each > NO_DTYPE; each--)
        APPEND(r->memory, candidates, dtypes[each].name);
    suggest_name(r->report, wanted, candidates);
    give_up(r->report);
}

static void resolve_type_function(resolver *r, expr *type)
{
    string_list known = {0};
    for (int i = 0; i < TYPE_FUNCTION_COUNT; i++) {
        APPEND(r->memory, known, type_functions[i].name);
        if (same(type_functions[i].name, type->name.text) && type->operands.count == 1) {
            type->type_function = &type_functions[i];
            resolve_type(r, type->operands.items[0]);
            return;
        }
    }
    report_error(r->report, type->where, "expected a type: the type functions are %s, of one type",
                 join(r->memory, known, ", ", " and "));
    give_up(r->report);
}

void resolve_type(resolver *r, expr *type)
{
    if (type->kind != EXPR_NAME) {
        resolve_type_function(r, type);
        return;
    }
    const char *wanted = type->name.text;
    if (may_be_variable(r, wanted))
        return;
    if (look_up(r, DECLARE_TYPES, wanted).count) {
        dtype_list members = resolve_members(r, (expr_list){&type, 1});
        type->type = members.items[0];
        if (members.count == 1)
            return;
        report_error(r->report, type->where, "%s is a set of dtypes, and one is needed here",
                     wanted);
        report_note(r->report, "name a dtype such as f32, or declare a type variable: <T: %s>",
                    wanted);
        give_up(r->report);
    }
    type->type = find_dtype(wanted);
    if (type->type)
        return;
    string_list candidates = {0};
    EACH(variable, r->current->variables)
        APPEND(r->memory, candidates, variable->name.text);
    fail_unknown_type(r, type, candidates);
}

static dtype_list resolve_member(resolver *r, const expr *member)
{
    if (member->kind != EXPR_NAME)
        FAIL(r->report, member->where, "a set lists dtypes and other sets");
    declaration_list sets = look_up(r, DECLARE_TYPES, member->name.text);
    if (sets.count) {
        require(r, sets.items[0], member->where);
        return sets.items[0]->variables.items[0].dtypes;
    }
    dtype_list one = {0};
    APPEND(r->memory, one, find_dtype(member->name.text));
    if (!one.items[0])
        fail_unknown_type(r, member, names_in_sight(r, DECLARE_TYPES));
    return one;
}

dtype_list resolve_members(resolver *r, expr_list members)
{
    dtype_list all = {0};
    for (dtype type = BOOL; members.count == 0 && type < DTYPE_COUNT; type++)
        APPEND(r->memory, all, type);
    EACH(member, members) {
        dtype_list some = resolve_member(r, *member);
        EACH(type, some)
            if (!is_in(*type, set_of(all)))
                APPEND(r->memory, all, *type);
    }
    return all;
}

/* ---- Values ---- */

static const struct {
    const char *name;
    expr_kind kind;
    double value;
} built_in_values[] = {{"inf", EXPR_LITERAL, INFINITY},
                       {"nan", EXPR_LITERAL, NAN},
                       {"pi", EXPR_LITERAL, M_PI},
                       {"count", EXPR_COUNT, 0},
                       {"index", EXPR_INDEX, 0}};

void add_to_scope(resolver *r, const char *fresh)
{
    int *slot = NEW(r->memory, int);
    *slot = r->scope.count;
    set_value(r->memory, &r->slots, fresh, slot);
    APPEND(r->memory, r->scope, fresh);
}

static void resolve_name(resolver *r, expr *value)
{
    const char *wanted = value->name.text;
    const int *slot = value_of(&r->slots, wanted);
    if (slot) {
        value->kind = EXPR_LOCAL;
        value->slot = *slot;
        return;
    }
    if (in_prelude(value->where) && same(wanted, "_scanning")) {
        value->kind = EXPR_SCANNING;
        return;
    }
    for (int i = 0; i < LENGTH(built_in_values); i++) {
        if (same(built_in_values[i].name, wanted)) {
            value->kind = built_in_values[i].kind;
            value->literal = (constant){F64, .real = built_in_values[i].value};
            return;
        }
    }
    string_list candidates = {0};
    for (int i = r->scope.count - 1; i >= 0; i--)
        APPEND(r->memory, candidates, r->scope.items[i]);
    for (int i = 0; i < LENGTH(built_in_values); i++)
        APPEND(r->memory, candidates, built_in_values[i].name);
    report_error(r->report, value->where, "unknown name %s", wanted);
    if (r->clause)
        report_note(r->report, "%s sees %s", r->clause,
                    r->scope.count ? join(r->memory, r->scope, ", ", " and ") : "only constants");
    else if (look_up(r, DECLARE_FN, wanted).count || find_primitive(wanted))
        report_note(r->report, "%s is a function; call it: %s(...)", wanted, wanted);
    else
        suggest_name(r->report, wanted, candidates);
    give_up(r->report);
}

static noreturn void fail_arity(reporter *report, const expr *call, int wanted)
{
    FAIL(report, call->where, "%s takes %d argument%s, not %d", call->name.text, wanted,
         plural(wanted), call->operands.count);
}

static int find_argument(reporter *report, const expr *call, item_list arguments, name label)
{
    string_list names = {0};
    EACH(argument, arguments) {
        if (same(argument->name.text, label.text))
            return POSITION(argument, arguments);
        APPEND(report->memory, names, argument->name.text);
    }
    report_error(report, label.where, "%s has no argument %s", call->name.text, label.text);
    suggest_name(report, label.text, names);
    give_up(report);
}

void match_arguments(reporter *report, expr *call, item_list arguments)
{
    if (call->operands.count > arguments.count)
        fail_arity(report, call, arguments.count);
    expr **matched = NEW_ARRAY(report->memory, expr *, arguments.count);
    EACH(operand, call->operands) {
        name label = (*operand)->label;
        int at = label.text ? find_argument(report, call, arguments, label)
                            : POSITION(operand, call->operands);
        if (matched[at])
            FAIL(report, (*operand)->where, "%s is given twice", arguments.items[at].name.text);
        matched[at] = *operand;
    }
    EACH(argument, arguments) {
        expr **operand = &matched[POSITION(argument, arguments)];
        if (!*operand && !argument->value)
            FAIL(report, call->where, "this call of %s lacks the argument %s", call->name.text,
                 argument->name.text);
        if (!*operand)
            *operand = argument->value;
    }
    call->operands = (expr_list){matched, arguments.count};
}

static noreturn void fail_unknown_callable(resolver *r, const expr *call)
{
    const char *wanted = call->name.text;
    report_error(r->report, call->name.where, "unknown function %s", wanted);
    string_list candidates = names_in_sight(r, DECLARE_FN);
    for (int i = 0; i < primitive_count; i++)
        if (primitives[i].spelling && same(primitives[i].spelling, primitives[i].name))
            APPEND(r->memory, candidates, primitives[i].name);
    APPEND(r->memory, candidates, "lowest");
    APPEND(r->memory, candidates, "highest");
    if (look_up(r, DECLARE_OP, wanted).count)
        report_note(r->report, "a body cannot call an op; move the formula of %s into a fn",
                    wanted);
    else if (find_dtype(wanted))
        report_note(r->report, "to convert, write: x as %s", wanted);
    else
        suggest_name(r->report, wanted, candidates);
    give_up(r->report);
}

static void check_plain_operands(resolver *r, const expr *call, int arity)
{
    if (call->operands.count != arity)
        fail_arity(r->report, call, arity);
    EACH(operand, call->operands)
        if (!call->callee && (*operand)->label.text)
            FAIL(r->report, (*operand)->label.where, "the arguments of %s have no names",
                 call->name.text);
}

/* lowest(T) and highest(T) */
static void resolve_extreme(resolver *r, expr *call)
{
    if (!same(call->name.text, "lowest") && !same(call->name.text, "highest"))
        fail_unknown_callable(r, call);
    check_plain_operands(r, call, 1);
    resolve_type(r, call->operands.items[0]);
    call->kind = same(call->name.text, "lowest") ? EXPR_LOWEST : EXPR_HIGHEST;
}

/* Only what reduces can take an axis or be scanned. The checker tells whether a fn does. */
static void check_decoration(resolver *r, const expr *call)
{
    const char *wanted = call->name.text;
    bool selects = call->primitive && reads_whole_axis((opcode)(call->primitive - primitives));
    bool built_in = call->primitive ||
                    (!call->overloads.count && (same(wanted, "lowest") || same(wanted, "highest")));
    if (built_in && call->scans)
        FAIL(r->report, call->where, "%s is not a reduction, so it cannot be scanned", wanted);
    if (built_in && !selects && call->axis.where.source)
        FAIL(r->report, call->axis.where, "%s reduces nothing, so it takes no axis", wanted);
    if (selects && call->primitive != &primitives[OP_NTH] && !call->axis.where.source)
        FAIL(r->report, call->name.where, "%s needs a core axis for what it gives: %s[k](...)",
             wanted, wanted);
}

/* count[d] and index[d] only look like picks. */
static void resolve_pick(resolver *r, expr *pick)
{
    expr *source = pick->operands.items[0], *position = pick->operands.items[1];
    resolve_value(r, source);
    if ((source->kind != EXPR_COUNT && source->kind != EXPR_INDEX) || source->axis.where.source) {
        resolve_value(r, position);
        return;
    }
    pick->kind = source->kind;
    pick->axis.where = position->where;
    if (position->kind == EXPR_NAME) {
        pick->axis.name = position->name;
        return;
    }
    if (position->kind != EXPR_LITERAL || position->literal.type != I64 ||
        position->literal.bits > INT32_MAX)
        FAIL(r->report, position->where, "expected a core axis: a name or a size");
    pick->axis.has_size = true;
    pick->axis.size = (int)position->literal.integer;
}

static void resolve_call(resolver *r, expr *call)
{
    bool from_prelude = call->callee || in_prelude(call->where);
    const char *wanted = call->callee ? call->callee : call->name.text;
    call->overloads = from_prelude ? find_in(r, r->whole->prelude, DECLARE_FN, wanted)
                                   : look_up(r, DECLARE_FN, wanted);
    bool hidden = call->overloads.count && !in_prelude(call->overloads.items[0]->where);
    if (!hidden && (from_prelude || !is_private(wanted)))
        call->primitive = find_primitive(wanted);
    check_decoration(r, call);
    if (!call->overloads.count && !call->primitive) {
        resolve_extreme(r, call);
        return;
    }
    EACH(operand, call->operands)
        resolve_value(r, *operand);
    /* A helper that extends a primitive to more dtypes is written in terms of that primitive. */
    EACH(overload, call->overloads)
        if (!call->primitive)
            require(r, *overload, call->name.where);
    if (call->primitive || call->callee)
        check_plain_operands(r, call,
                             call->primitive ? call->primitive->arity : call->operands.count);
    else
        match_arguments(r->report, call, call->overloads.items[0]->arguments);
}

void resolve_value(resolver *r, expr *value)
{
    switch (value->kind) {
    case EXPR_NAME: resolve_name(r, value); break;
    case EXPR_CALL: resolve_call(r, value); break;
    case EXPR_CAST:
        resolve_value(r, value->operands.items[0]);
        resolve_type(r, value->operands.items[1]);
        break;
    case EXPR_PICK: resolve_pick(r, value); break;
    default: EACH(operand, value->operands) resolve_value(r, *operand);
    }
}
