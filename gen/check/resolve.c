/* Resolving declarations. */
#include "resolve.h"

#include <string.h>

enum { MAX_CHAIN = 200 }; /* of declarations that each use the next */

static void refuse_repeats(resolver *r, string_list *seen, name fresh, const char *what)
{
    if (contains(*seen, fresh.text))
        FAIL(r->report, fresh.where, "%s has two %s named %s", r->current->name.text, what,
             fresh.text);
    APPEND(r->memory, *seen, fresh.text);
}

static void resolve_items(resolver *r, item_list items, const char *what)
{
    string_list seen = {0};
    EACH(each, items) {
        refuse_repeats(r, &seen, each->name, what);
        if (each->type)
            resolve_type(r, each->type);
        if (each->value)
            resolve_value(r, each->value);
    }
}

static void resolve_signature(resolver *r)
{
    string_list seen = {0};
    EACH(variable, r->current->variables) {
        refuse_repeats(r, &seen, variable->name, "type variables");
        if (r->current->kind == DECLARE_OP && !variable->members.count)
            FAIL(r->report, variable->name.where, "%s needs a set of dtypes, such as %s: float",
                 variable->name.text, variable->name.text);
        variable->dtypes = resolve_members(r, variable->members);
    }
    r->clause = "a default";
    resolve_items(r, r->current->arguments, "arguments");
    resolve_items(r, r->current->results, "results");
    r->clause = NULL;
}

static void bring_into_scope(resolver *r, item_list items, const char *prefix)
{
    EACH(each, items)
        add_to_scope(r, format(r->memory, "%s%s", prefix, each->name.text));
}

static void resolve_body(resolver *r)
{
    bring_into_scope(r, r->current->arguments, "");
    EACH(let, r->current->lets) {
        resolve_value(r, let->value);
        string_list seen = {0};
        EACH(bound, let->names) {
            if (!same(bound->text, "_"))
                refuse_repeats(r, &seen, *bound, "parts of a tuple");
            add_to_scope(r, bound->text);
        }
    }
    resolve_value(r, r->current->value);
}

/* ---- Reductions. check/reduction.c builds the same scopes, of values. ---- */

static void enter_clause(resolver *r, const char *clause, bool sees_arguments)
{
    r->clause = clause;
    r->scope = (string_list){0};
    r->slots = (dictionary){0};
    if (sees_arguments)
        bring_into_scope(r, r->current->arguments, "");
}

static void resolve_clause(resolver *r, item_list *clause)
{
    const declaration *reduction = r->current;
    string_list fields = {0};
    EACH(part, reduction->state)
        APPEND(r->memory, fields, part->name.text);
    EACH(given, *clause) {
        if (contains(fields, given->name.text))
            continue;
        report_error(r->report, given->name.where, "the state of %s has no field %s",
                     reduction->name.text, given->name.text);
        suggest_name(r->report, given->name.text, fields);
        give_up(r->report);
    }
    resolve_items(r, *clause, "values for a field");

    item_list ordered = {0};
    EACH(part, reduction->state) {
        EACH(given, *clause)
            if (same(given->name.text, part->name.text))
                APPEND(r->memory, ordered, *given);
        if (ordered.count == POSITION(part, reduction->state))
            FAIL(r->report, clause->items[0].name.where, "%s gives no value for the field %s",
                 r->clause, part->name.text);
    }
    *clause = ordered;
}

static void resolve_reduction(resolver *r)
{
    declaration *reduction = r->current;
    const char *missing = !reduction->arguments.count ? "an argument"
                          : !reduction->state.count   ? "a state clause"
                          : !reduction->lift.count    ? "a lift clause"
                          : !reduction->merge.count   ? "a merge clause"
                          : !reduction->value         ? "a finish clause"
                                                      : NULL;
    if (missing)
        FAIL(r->report, reduction->name.where, "the reduction %s needs %s", reduction->name.text,
             missing);
    enter_clause(r, "state", false);
    resolve_items(r, reduction->state, "fields");
    enter_clause(r, "lift", true);
    resolve_clause(r, &reduction->lift);
    enter_clause(r, "step", true);
    bring_into_scope(r, reduction->state, "a.");
    if (reduction->step.count)
        resolve_clause(r, &reduction->step);
    enter_clause(r, "merge", false);
    bring_into_scope(r, reduction->state, "a.");
    bring_into_scope(r, reduction->state, "b.");
    resolve_clause(r, &reduction->merge);
    enter_clause(r, "finish", true);
    bring_into_scope(r, reduction->state, "");
    resolve_value(r, reduction->value);
}

/* ---- Examples and gradients ---- */

static declaration_list require_op(resolver *r, declaration_list found)
{
    const name wanted = r->current->name;
    if (!found.count) {
        report_error(r->report, wanted.where, "unknown op %s", wanted.text);
        suggest_name(r->report, wanted.text, names_in_sight(r, DECLARE_OP));
        give_up(r->report);
    }
    EACH(each, found)
        require(r, *each, wanted.where);
    return found;
}

static void resolve_grad(resolver *r)
{
    require_op(r, look_up(r, DECLARE_OP, r->current->name.text));
    r->current->only = set_of(resolve_members(r, r->current->picked_types));
}

/* The op of that name, or else a `grad` that may make one: only the checker can tell. */
static declaration_list look_up_makers(const resolver *r, const char *wanted)
{
    declaration_list found = look_up(r, DECLARE_OP, wanted);
    for (const char *end = wanted; !found.count && (end = strstr(end + 1, "_grad_"));)
        found = look_up(r, DECLARE_GRAD, format(r->memory, "%.*s", (int)(end - wanted), wanted));
    return found;
}

/* Only the checker knows all of an op's params, so it matches the operands with them. */
static void resolve_example(resolver *r)
{
    declaration *example = r->current;
    expr *call = example->call;
    call->overloads = require_op(r, look_up_makers(r, call->name.text));
    EACH(type, example->picked_types)
        resolve_type(r, *type);
    r->clause = "an example";
    EACH(operand, call->operands)
        resolve_value(r, *operand);
    if (example->value->kind == EXPR_NAME && same(example->value->name.text, "error"))
        example->value = NULL;
    else
        resolve_value(r, example->value);
}

/* ---- Any declaration ---- */

static bool same_or_absent(name a, name b)
{
    return a.text && b.text ? same(a.text, b.text) : a.text == b.text;
}

static bool same_cores(written_axes a, written_axes b)
{
    for (int i = 0; i < a.count && a.count == b.count; i++)
        if (!same_or_absent(a.items[i].name, b.items[i].name) ||
            !same_or_absent(a.items[i].sized_like, b.items[i].sized_like) ||
            a.items[i].has_size != b.items[i].has_size || a.items[i].size != b.items[i].size)
            return false;
    return a.count == b.count;
}

static bool same_names(item_list a, item_list b)
{
    for (int i = 0; i < a.count && a.count == b.count; i++)
        if (!same(a.items[i].name.text, b.items[i].name.text) ||
            a.items[i].role != b.items[i].role || !same_cores(a.items[i].cores, b.items[i].cores))
            return false;
    return a.count == b.count;
}

/* Helpers may share a name if their first type variables take different dtypes. The checker
 * compares the dtypes of ops. */
static bool may_coexist(const declaration *a, const declaration *b)
{
    if (a->kind == DECLARE_OP)
        return true;
    return a->kind != DECLARE_TYPES && a->variables.count && b->variables.count &&
           !(set_of(a->variables.items[0].dtypes) & set_of(b->variables.items[0].dtypes));
}

static void check_namesakes(resolver *r)
{
    const declaration *own = r->current;
    declaration_kind kind = own->kind == DECLARE_REDUCTION ? DECLARE_FN : own->kind;
    declaration_list namesakes = look_up(r, kind, own->name.text);
    for (declaration **earlier = namesakes.items; *earlier != own; earlier++) {
        require(r, *earlier, own->name.where);
        const char *place = span_place(r->memory, (*earlier)->name.where);
        if (!may_coexist(*earlier, own))
            FAIL(r->report, own->name.where, "%s is already declared, at %s", own->name.text,
                 place);
        if (!same_names((*earlier)->arguments, own->arguments) ||
            (kind == DECLARE_OP && !same_names((*earlier)->results, own->results)))
            FAIL(r->report, own->name.where,
                 "%s is also declared at %s, so their arguments and results must match",
                 own->name.text, place);
    }
}

static void resolve_declaration(void *context)
{
    resolver *r = context;
    declaration_kind kind = r->current->kind;
    if (kind == DECLARE_EXAMPLE)
        resolve_example(r);
    if (kind == DECLARE_GRAD)
        resolve_grad(r);
    if (kind < DECLARE_TYPES || kind > DECLARE_REDUCTION)
        return;
    resolve_signature(r);
    check_namesakes(r);
    if (kind == DECLARE_REDUCTION)
        resolve_reduction(r);
    else if (kind != DECLARE_TYPES)
        resolve_body(r);
}

static void resolve_once(const resolver *user, declaration *wanted)
{
    if (wanted->progress != UNRESOLVED)
        return;
    resolver own = {user->memory, user->report, user->whole, wanted, .depth = user->depth + 1};
    wanted->progress = RESOLVING;
    wanted->progress = attempt(own.report, resolve_declaration, &own) ? RESOLVED : BROKEN;
}

void require(resolver *r, declaration *needed, span where)
{
    if (needed->progress == RESOLVING && needed == r->current)
        FAIL(r->report, where, "recursion is not allowed: %s uses itself", needed->name.text);
    if (needed->progress == RESOLVING)
        FAIL(r->report, where, "recursion is not allowed: %s uses %s, which leads back to %s",
             r->current->name.text, needed->name.text, r->current->name.text);
    if (r->depth > MAX_CHAIN)
        FAIL(r->report, where, "declarations use each other more than %d deep", MAX_CHAIN);
    resolve_once(r, needed);
    if (needed->progress == BROKEN)
        give_up(r->report);
}

void resolve_spec(reporter *report, const spec *whole)
{
    const resolver top = {.memory = report->memory, .report = report, .whole = whole};
    EACH(each, whole->declarations) {
        report->working_on = (*each)->where;
        resolve_once(&top, *each);
    }
}
