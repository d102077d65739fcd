/* The grammar of expressions and types. */
#include "parser.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Later stages recurse over the tree, so its depth is bounded here. */
enum { MAX_NESTING = 500, MAX_DEPTH = 2000 };

typedef enum precedence {
    LOOSEST,
    OR,
    AND,
    NOT,
    COMPARISON,
    BIT_OR,
    BIT_XOR,
    BIT_AND,
    SHIFT,
    SUM,
    PRODUCT,
    CAST,
    UNARY,
    POWER
} precedence;

typedef struct operator_info {
    const char *spelling;
    precedence precedence;
    const char *callee;
} operator_info;

/* clang-format off */
static const operator_info prefix_operators[] = {
    {"not", NOT, "_not"}, {"-", UNARY, "_negate"}, {"~", UNARY, "~"}, {0}};

static const operator_info infix_operators[] = {
    {"or", OR, "_or"},         {"and", AND, "_and"},
    {"==", COMPARISON, "_equal"}, {"!=", COMPARISON, "_unequal"},
    {"<", COMPARISON, "<"},    {">", COMPARISON, "greater"},
    {"<=", COMPARISON, "<="},  {">=", COMPARISON, "greater_equal"},
    {"|", BIT_OR, "|"},        {"^", BIT_XOR, "^"},         {"&", BIT_AND, "&"},
    {"<<", SHIFT, "<<"},       {">>", SHIFT, ">>"},
    {"+", SUM, "_add"},        {"-", SUM, "_subtract"},
    {"*", PRODUCT, "_multiply"}, {"/", PRODUCT, "_divide"},
    {"//", PRODUCT, "floor_divide"}, {"%", PRODUCT, "remainder"},
    {"as", CAST, NULL},        {"**", POWER, "pow"},
    {0}};
/* clang-format on */

static const operator_info *find_operator(const operator_info *table, const token *candidate)
{
    while (table->spelling && !is(candidate, table->spelling))
        table++;
    return table->spelling ? table : NULL;
}

static expr *new_expr(parser *p, expr_kind kind, name written)
{
    expr *made = NEW(p->memory, expr);
    *made = (expr){.kind = kind, .where = written.where, .name = written};
    return made;
}

static expr *take_token(parser *p, expr_kind kind)
{
    const token *taken = p->next++;
    return new_expr(p, kind, (name){taken->text, taken->where});
}

static void add_operand(parser *p, expr *parent, expr *operand)
{
    APPEND(p->memory, parent->operands, operand);
    if (operand->depth >= parent->depth)
        parent->depth = operand->depth + 1;
    if (parent->depth > MAX_DEPTH)
        FAIL(p->report, parent->name.where, "this expression is too long; split it with let");
}

static void enter(parser *p)
{
    if (++p->nesting > MAX_NESTING)
        FAIL(p->report, p->next->where, "this is nested too deeply; split it with let");
}

static expr *leave(parser *p, expr *made)
{
    p->nesting--;
    return made;
}

static expr *parse_integer(parser *p)
{
    expr *made = take_token(p, EXPR_LITERAL);
    errno = 0;
    uint64_t bits = strtoull(made->name.text, NULL, strpbrk(made->name.text, "xX") ? 16 : 10);
    if (errno)
        FAIL(p->report, made->where, "%s does not fit 64 bits", made->name.text);
    made->literal = (constant){bits > INT64_MAX ? U64 : I64, .bits = bits};
    return made;
}

static expr *parse_float(parser *p)
{
    expr *made = take_token(p, EXPR_LITERAL);
    const char *written = made->name.text;
    made->literal = (constant){F64, .real = strtod(written, NULL)};
    if (isinf(made->literal.real))
        FAIL(p->report, made->where, "%s does not fit f64", written);
    const char *point = strchr(written, '.'), *exponent = strpbrk(written, "eE");
    size_t digits = point ? strspn(point + 1, "0123456789") : 0;
    if (digits > 0)
        made->last_digit = pow(10, (exponent ? strtod(exponent + 1, NULL) : 0) - (double)digits);
    return made;
}

/* call = NAME "(" ((NAME "=")? expression),* ")" */
expr *parse_call(parser *p, name callee)
{
    expr *call = new_expr(p, EXPR_CALL, callee);
    expect(p, "(");
    while (list_goes_on(p, ")", call->operands.count)) {
        name label = {0};
        if (p->next->kind == TOKEN_NAME && is(p->next + 1, "=")) {
            label = expect_name(p, "a name");
            expect(p, "=");
        }
        expr *argument = parse_expression(p);
        argument->label = label;
        add_operand(p, call, argument);
    }
    call->where = taken_since(p, call->where);
    return call;
}

int parse_size(parser *p)
{
    if (p->next->kind != TOKEN_INTEGER)
        fail_expecting(p, "a size");
    const expr *size = parse_integer(p);
    if (size->literal.bits > INT32_MAX)
        FAIL(p->report, size->where, "a core size in a spec is at most %d", INT32_MAX);
    return (int)size->literal.bits;
}

/* axis = NAME | INTEGER */
written_axis parse_axis(parser *p)
{
    written_axis axis = {.where = p->next->where, .has_size = p->next->kind == TOKEN_INTEGER};
    if (axis.has_size)
        axis.size = parse_size(p);
    else
        axis.name = expect_name(p, "a core axis");
    return axis;
}

static bool opens_call_along_axis(const token *next)
{
    return is(next, "[") && (next[1].kind == TOKEN_NAME || next[1].kind == TOKEN_INTEGER) &&
           is(next + 2, "]") && is(next + 3, "(");
}

/* named = NAME ("[" axis "]")? call | NAME ("." NAME)? */
static expr *parse_named(parser *p)
{
    name first = expect_name(p, "an expression");
    written_axis axis = {0};
    if (opens_call_along_axis(p->next)) {
        expect(p, "[");
        axis = parse_axis(p);
        expect(p, "]");
    }
    if (is(p->next, "(")) {
        expr *call = parse_call(p, first);
        call->axis = axis;
        return call;
    }
    if (accept(p, ".")) {
        first.text = format(p->memory, "%s.%s", first.text, expect_name(p, "a field").text);
        first.where = taken_since(p, first.where);
    }
    return new_expr(p, EXPR_NAME, first);
}

/* group = "(" expression,+ ")" | "[" expression,* "]" */
static expr *parse_group(parser *p, expr_kind kind, const char *closing)
{
    expr *group = take_token(p, kind);
    if (kind == EXPR_TUPLE)
        add_operand(p, group, parse_expression(p));
    while (list_goes_on(p, closing, group->operands.count))
        add_operand(p, group, parse_expression(p));
    group->where = taken_since(p, group->where);
    return kind == EXPR_TUPLE && group->operands.count == 1 ? group->operands.items[0] : group;
}

/* conditional = "if" expression "then" expression "else" expression */
static expr *parse_conditional(parser *p)
{
    expr *made = take_token(p, EXPR_CALL);
    made->callee = "if";
    add_operand(p, made, parse_expression(p));
    expect(p, "then");
    add_operand(p, made, parse_expression(p));
    expect(p, "else");
    add_operand(p, made, parse_expression(p));
    made->where = taken_since(p, made->where);
    return made;
}

/* scan = "scan" named */
static expr *parse_scan(parser *p)
{
    span keyword = p->next++->where;
    expr *call = parse_named(p);
    if (call->kind != EXPR_CALL)
        FAIL(p->report, call->where, "scan takes a call of a reduction, such as scan sum(%s)",
             call->name.text);
    call->scans = true;
    call->where = taken_since(p, keyword);
    return call;
}

/* primary = INTEGER | FLOAT | "true" | "false" | named | group | conditional | scan */
static expr *parse_primary(parser *p)
{
    if (p->next->kind == TOKEN_INTEGER)
        return parse_integer(p);
    if (p->next->kind == TOKEN_FLOAT)
        return parse_float(p);
    if (is(p->next, "true") || is(p->next, "false")) {
        expr *made = take_token(p, EXPR_LITERAL);
        made->literal = (constant){BOOL, .bits = same(made->name.text, "true")};
        return made;
    }
    if (is(p->next, "("))
        return parse_group(p, EXPR_TUPLE, ")");
    if (is(p->next, "["))
        return parse_group(p, EXPR_LIST, "]");
    if (is(p->next, "if"))
        return parse_conditional(p);
    return is(p->next, "scan") ? parse_scan(p) : parse_named(p);
}

/* picked = primary ("[" expression "]")* */
static expr *parse_picked(parser *p)
{
    int start = p->next->where.start;
    expr *source = parse_primary(p);
    while (is(p->next, "[")) {
        expr *pick = take_token(p, EXPR_PICK);
        add_operand(p, pick, source);
        add_operand(p, pick, parse_expression(p));
        expect(p, "]");
        pick->where = taken_since(p, pick->where);
        pick->where.start = start;
        source = pick;
    }
    return source;
}

static expr *parse_operators(parser *p, precedence loosest);

/* A negative number is a literal, so that -9223372036854775808 has a type that holds it. */
static expr *negate_literal(parser *p, expr *literal, span where)
{
    constant *number = &literal->literal;
    if (number->type == U64 && number->bits > (uint64_t)INT64_MIN)
        FAIL(p->report, where, "-%s does not fit 64 bits", literal->name.text);
    *number = number->type == F64 ? (constant){F64, .real = -number->real}
                                  : (constant){I64, .bits = -number->bits};
    literal->where = where;
    return literal;
}

/* prefixed = ("not" | "-" | "~") operators | picked */
static expr *parse_prefixed(parser *p, precedence loosest)
{
    const operator_info *prefix = find_operator(prefix_operators, p->next);
    if (!prefix || prefix->precedence < loosest)
        return parse_picked(p);
    expr *made = take_token(p, EXPR_CALL), *operand = parse_operators(p, prefix->precedence);
    made->callee = prefix->callee;
    made->where = taken_since(p, made->where);
    if (same(prefix->spelling, "-") && operand->kind == EXPR_LITERAL &&
        operand->literal.type != BOOL)
        return negate_literal(p, operand, made->where);
    add_operand(p, made, operand);
    return made;
}

/* operators = prefixed (INFIX operators | "as" type)*, by precedence climbing */
static expr *parse_operators(parser *p, precedence loosest)
{
    enter(p);
    int start = p->next->where.start;
    expr *left = parse_prefixed(p, loosest);
    const operator_info *infix, *previous = NULL;
    while ((infix = find_operator(infix_operators, p->next)) && infix->precedence >= loosest) {
        if (infix->precedence == COMPARISON && previous && previous->precedence == COMPARISON)
            FAIL(p->report, p->next->where, "comparisons do not chain; join them with `and`");
        expr *made = take_token(p, infix->callee ? EXPR_CALL : EXPR_CAST);
        made->callee = infix->callee;
        add_operand(p, made, left);
        precedence right = infix->precedence == POWER ? UNARY : infix->precedence + 1;
        add_operand(p, made, infix->callee ? parse_operators(p, right) : parse_type(p));
        made->where = taken_since(p, made->where);
        made->where.start = start;
        left = made;
        previous = infix;
    }
    return leave(p, left);
}

expr *parse_expression(parser *p)
{
    return parse_operators(p, LOOSEST);
}

/* type = NAME ("(" type ")")? */
expr *parse_type(parser *p)
{
    enter(p);
    expr *type = new_expr(p, EXPR_NAME, expect_name(p, "a type"));
    if (accept(p, "(")) {
        type->kind = EXPR_CALL;
        add_operand(p, type, parse_type(p));
        expect(p, ")");
        type->where = taken_since(p, type->where);
    }
    return leave(p, type);
}
