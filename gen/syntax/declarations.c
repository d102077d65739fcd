/* The grammar of declarations. */
#include "capacity.h"
#include "parser.h"

#include <stdlib.h>
#include <string.h>

#define ADD_ITEM(p, list, ...)                  \
    do {                                        \
        check_room(p, (list).count);            \
        APPEND((p)->memory, list, __VA_ARGS__); \
    } while (0)

static void skip_semicolons(parser *p)
{
    while (is(p->next, ";"))
        p->next++;
}

static int parse_limit(parser *p, const char *keyword)
{
    if (p->next->kind != TOKEN_INTEGER)
        fail_expecting(p, "a number");
    const token *number = p->next++;
    double limit = strtod(number->text, NULL);
    if (limit > MAX_RANK)
        FAIL(p->report, number->where, "%s is at most %d, not %s", keyword, MAX_RANK, number->text);
    return (int)limit;
}

/* sizes = NAME "=" INTEGER ("|" INTEGER)* */
static unrolling parse_sizes(parser *p)
{
    unrolling made = {.axis = expect_name(p, "a core axis")};
    expect(p, "=");
    do
        ADD_ITEM(p, made.sizes, parse_size(p));
    while (accept(p, "|"));
    return made;
}

/* unroll = "unroll" (INTEGER | sizes,+) */
static void parse_unroll(parser *p)
{
    if (p->current->kind == DECLARE_OP && p->next->kind == TOKEN_NAME) {
        do
            ADD_ITEM(p, p->current->unrolled, parse_sizes(p));
        while (accept(p, ",") && p->next->kind == TOKEN_NAME && is(p->next + 1, "="));
        return;
    }
    p->current->limits.unroll_at = p->next->where;
    p->current->limits.unroll = parse_limit(p, "unroll");
}

/* rank = "rank" INTEGER unroll? */
static void parse_rank(parser *p)
{
    p->current->limits.rank = parse_limit(p, "rank");
    if (accept(p, "unroll"))
        parse_unroll(p);
}

/* members = type ("|" type)* */
static expr_list parse_members(parser *p)
{
    expr_list members = {0};
    do
        ADD_ITEM(p, members, parse_type(p));
    while (accept(p, "|"));
    return members;
}

/* variables = ("<" (NAME (":" members)?),+ ">")? */
static void parse_variables(parser *p)
{
    if (!accept(p, "<"))
        return;
    while (list_goes_on(p, ">", p->current->variables.count)) {
        type_variable variable = {.name = expect_name(p, "a type variable")};
        if (accept(p, ":"))
            variable.members = parse_members(p);
        ADD_ITEM(p, p->current->variables, variable);
    }
}

/* core = axis | NAME "=" axis */
static written_axis parse_core(parser *p)
{
    written_axis core = parse_axis(p);
    if (core.name.text && accept(p, "=")) {
        written_axis size = parse_axis(p);
        core = (written_axis){core.where, core.name, size.name, size.has_size, size.size};
    }
    return core;
}

/* shaped = type ("[" core,+ "]")? */
static void parse_shaped(parser *p, item *typed)
{
    typed->type = parse_type(p);
    if (typed->role == ROLE_PARAM && is(p->next, "["))
        FAIL(p->report, p->next->where, "a param is a scalar, so it has no core axes");
    if (!accept(p, "["))
        return;
    do
        ADD_ITEM(p, typed->cores, parse_core(p));
    while (list_goes_on(p, "]", typed->cores.count));
    if (typed->cores.count > MAX_CORE_RANK)
        FAIL(p->report, typed->cores.items[MAX_CORE_RANK].where,
             "an operand has at most %d core axes", MAX_CORE_RANK);
}

/* argument = ("kept" | "param")? NAME (":" shaped)? ("=" expression)? */
static item parse_argument(parser *p)
{
    bool of_op = p->current->kind == DECLARE_OP;
    item argument = {0};
    if (of_op && p->next->kind == TOKEN_NAME && p->next[1].kind == TOKEN_NAME)
        argument.role = accept(p, "kept")    ? ROLE_KEPT
                        : accept(p, "param") ? ROLE_PARAM
                                             : ROLE_PLAIN;
    argument.name = expect_name(p, "an argument");
    if (of_op || is(p->next, ":")) {
        expect(p, ":");
        parse_shaped(p, &argument);
    }
    if (of_op && argument.role != ROLE_PARAM && is(p->next, "="))
        FAIL(p->report, p->next->where, "only a param can have a default");
    if (accept(p, "="))
        argument.value = parse_expression(p);
    return argument;
}

/* results = shaped | "(" (NAME ":" shaped),+ ")" */
static void parse_results(parser *p)
{
    item_list *results = &p->current->results;
    if (!accept(p, "(")) {
        item only = {.name = {"out", p->next->where}};
        parse_shaped(p, &only);
        ADD_ITEM(p, *results, only);
        return;
    }
    do {
        item result = {.name = expect_name(p, "the name of a result")};
        expect(p, ":");
        parse_shaped(p, &result);
        ADD_ITEM(p, *results, result);
    } while (list_goes_on(p, ")", results->count));
}

/* signature = NAME variables "(" argument,* ")" ("->" results)? */
static void parse_signature(parser *p)
{
    declaration *made = p->current;
    made->name = expect_name(p, "a name");
    parse_variables(p);
    expect(p, "(");
    while (list_goes_on(p, ")", made->arguments.count))
        ADD_ITEM(p, made->arguments, parse_argument(p));
    if (made->kind == DECLARE_OP || is(p->next, "->")) {
        expect(p, "->");
        parse_results(p);
    }
}

/* let = "let" (NAME | "(" NAME,+ ")") "=" expression */
static binding parse_let(parser *p)
{
    binding let = {0};
    bool several = accept(p, "(");
    do
        ADD_ITEM(p, let.names, expect_name(p, "a name"));
    while (several && list_goes_on(p, ")", let.names.count));
    expect(p, "=");
    let.value = parse_expression(p);
    return let;
}

/* body = "=" expression | "{" let* "return" expression "}" */
static void parse_body(parser *p)
{
    if (accept(p, "=")) {
        p->current->value = parse_expression(p);
        return;
    }
    if (!accept(p, "{"))
        fail_expecting(p, "'=' or '{'");
    for (; accept(p, "let"); skip_semicolons(p))
        APPEND(p->memory, p->current->lets, parse_let(p));
    if (!accept(p, "return"))
        fail_expecting(p, "'let' or 'return'");
    p->current->value = parse_expression(p);
    skip_semicolons(p);
    expect(p, "}");
}

/* op = "op" signature (rank | unroll)* body */
static void parse_op(parser *p)
{
    parse_signature(p);
    while (is(p->next, "rank") || is(p->next, "unroll"))
        (is(p->next++, "rank") ? parse_rank : parse_unroll)(p);
    parse_body(p);
}

/* fn = "fn" signature body */
static void parse_fn(parser *p)
{
    parse_signature(p);
    parse_body(p);
}

/* fields = (NAME (":" type)? "=" expression),+ */
static item_list parse_fields(parser *p, bool typed)
{
    item_list fields = {0};
    do {
        item field = {.name = expect_name(p, "a field")};
        if (typed) {
            expect(p, ":");
            field.type = parse_type(p);
        }
        expect(p, "=");
        field.value = parse_expression(p);
        ADD_ITEM(p, fields, field);
    } while (accept(p, ",") && p->next->kind == TOKEN_NAME && is(p->next + 1, typed ? ":" : "="));
    return fields;
}

/* clause = ("state" | "lift" | "step" | "merge") fields | "finish" expression */
static void parse_clause(parser *p)
{
    declaration *made = p->current;
    const token *keyword = p->next;
    item_list *fields = is(keyword, "state")   ? &made->state
                        : is(keyword, "lift")  ? &made->lift
                        : is(keyword, "step")  ? &made->step
                        : is(keyword, "merge") ? &made->merge
                                               : NULL;
    if (!fields && !is(keyword, "finish"))
        fail_expecting(p, "state, lift, step, merge, finish or '}'");
    if (fields ? fields->count > 0 : made->value != NULL)
        FAIL(p->report, keyword->where, "%s has two %s clauses", made->name.text, keyword->text);
    p->next++;
    if (fields)
        *fields = parse_fields(p, fields == &made->state);
    else
        made->value = parse_expression(p);
}

/* reduction = ("nonempty" | "ordered")* "reduction" signature "{" clause* "}" */
static void parse_reduction(parser *p)
{
    declaration *made = p->current;
    for (p->next--; !accept(p, "reduction");) {
        if (accept(p, "nonempty"))
            made->nonempty = true;
        else if (accept(p, "ordered"))
            made->ordered = true;
        else
            fail_expecting(p, "'reduction'");
    }
    parse_signature(p);
    expect(p, "{");
    for (; !accept(p, "}"); skip_semicolons(p))
        parse_clause(p);
}

/* types = "types" NAME "=" members */
static void parse_types(parser *p)
{
    p->current->name = expect_name(p, "a name");
    expect(p, "=");
    ADD_ITEM(p, p->current->variables,
             (type_variable){.name = p->current->name, .members = parse_members(p)});
}

/* example = "example" NAME ("<" type,+ ">")? "(" arguments ")" "=" expression */
static void parse_example(parser *p)
{
    declaration *made = p->current;
    made->name = expect_name(p, "the name of an op");
    if (accept(p, "<"))
        while (list_goes_on(p, ">", made->picked_types.count))
            ADD_ITEM(p, made->picked_types, parse_type(p));
    made->call = parse_call(p, made->name);
    expect(p, "=");
    made->value = parse_expression(p);
}

/* library = "library" NAME */
static void parse_library(parser *p)
{
    p->current->name = expect_name(p, "a name");
}

/* import = "import" STRING */
static void parse_import(parser *p)
{
    if (p->next->kind != TOKEN_STRING)
        fail_expecting(p, "a path in double quotes");
    const token *path = p->next++;
    p->current->name =
        (name){format(p->memory, "%.*s", (int)strlen(path->text) - 2, path->text + 1), path->where};
}

/* grad = "grad" NAME ("<" members ">")? */
static void parse_grad(parser *p)
{
    p->current->name = expect_name(p, "the name of an op");
    if (accept(p, "<")) {
        p->current->picked_types = parse_members(p);
        expect(p, ">");
    }
}

static const struct form {
    const char *keyword;
    declaration_kind kind;
    token_kind follower;
    void (*parse)(parser *p);
} forms[] = {
    {"op", DECLARE_OP, TOKEN_NAME, parse_op},
    {"fn", DECLARE_FN, TOKEN_NAME, parse_fn},
    {"example", DECLARE_EXAMPLE, TOKEN_NAME, parse_example},
    {"types", DECLARE_TYPES, TOKEN_NAME, parse_types},
    {"reduction", DECLARE_REDUCTION, TOKEN_NAME, parse_reduction},
    {"nonempty", DECLARE_REDUCTION, TOKEN_NAME, parse_reduction},
    {"ordered", DECLARE_REDUCTION, TOKEN_NAME, parse_reduction},
    {"library", DECLARE_LIBRARY, TOKEN_NAME, parse_library},
    {"import", DECLARE_IMPORT, TOKEN_STRING, parse_import},
    {"rank", DECLARE_RANK, TOKEN_INTEGER, parse_rank},
    {"grad", DECLARE_GRAD, TOKEN_NAME, parse_grad},
};

static const struct form *find_form(const token *keyword)
{
    for (int i = 0; i < LENGTH(forms); i++)
        if (is(keyword, forms[i].keyword))
            return &forms[i];
    return NULL;
}

/* Keywords are ordinary names too: `rank` may end a body, just before the next `op`. */
bool opens_declaration(const token *candidate)
{
    const struct form *form = find_form(candidate);
    if (!form || !candidate->starts_line || candidate[1].starts_line)
        return false;
    return candidate[1].kind == form->follower || candidate[1].kind == TOKEN_INVALID;
}

static void parse_declaration(void *context)
{
    parser *p = context;
    const token *keyword = p->next++;
    const struct form *form = find_form(keyword);
    if (form) {
        p->current->kind = form->kind;
        form->parse(p);
        return;
    }
    if (keyword->kind == TOKEN_INVALID)
        FAIL(p->report, keyword->where, "%s", keyword->text);
    report_error(p->report, keyword->where, "expected a declaration, found '%s'", keyword->text);
    string_list keywords = {0};
    for (int i = 0; keyword->kind == TOKEN_NAME && i < LENGTH(forms); i++)
        APPEND(p->memory, keywords, forms[i].keyword);
    suggest_name(p->report, keyword->text, keywords);
    give_up(p->report);
}

void parse_file(reporter *report, const source *file, declaration_list *declarations)
{
    const token *tokens = tokenize(report->memory, file);
    parser p = {.memory = report->memory, .report = report, .first = tokens, .next = tokens};
    for (skip_semicolons(&p); p.next->kind != TOKEN_END; skip_semicolons(&p)) {
        declaration *made = p.current = NEW(p.memory, declaration);
        *made = (declaration){.where = p.next->where, .doc = p.next->doc, .limits = {-1, -1, {0}}};
        p.nesting = 0;
        report->working_on = made->where;
        bool whole = attempt(report, parse_declaration, &p);
        made->where = taken_since(&p, made->where);
        /* A stray token on its last line means that the declaration was cut short. */
        if (!whole || !(p.next->starts_line || p.next->kind == TOKEN_END || is(p.next, ";") ||
                        find_form(p.next)))
            made->progress = BROKEN;
        while (!whole && p.next->kind != TOKEN_END && !opens_declaration(p.next))
            p.next++;
        if (whole || made->name.text)
            APPEND(p.memory, *declarations, made);
    }
}
