#include "parser.h"

#include "capacity.h"

bool is(const token *candidate, const char *spelling)
{
    return candidate->kind <= TOKEN_SYMBOL && same(candidate->text, spelling);
}

bool accept(parser *p, const char *spelling)
{
    bool found = is(p->next, spelling);
    p->next += found;
    return found;
}

void fail_expecting(parser *p, const char *wanted)
{
    const token *found = p->next;
    if (found->kind == TOKEN_INVALID)
        FAIL(p->report, found->where, "%s", found->text);
    bool cut_short = found->kind == TOKEN_END || opens_declaration(found);
    if (cut_short && found > p->first) {
        int end = found[-1].where.end;
        FAIL(p->report, ((span){found->where.source, end, end, end}), "expected %s after '%s'",
             wanted, found[-1].text);
    }
    FAIL(p->report, found->where, "expected %s, found '%s'", wanted, found->text);
}

void expect(parser *p, const char *spelling)
{
    if (!accept(p, spelling))
        fail_expecting(p, format(p->memory, "'%s'", spelling));
}

name expect_name(parser *p, const char *wanted)
{
    const token *found = p->next;
    if (found->kind == TOKEN_SYMBOL && found->text[0] >= 'a' && found->text[0] <= 'z')
        FAIL(p->report, found->where, "expected %s, found the reserved word '%s'", wanted,
             found->text);
    if (found->kind != TOKEN_NAME || opens_declaration(found))
        fail_expecting(p, wanted);
    p->next++;
    return (name){found->text, found->where};
}

bool list_goes_on(parser *p, const char *closing, int count)
{
    if (count > 0 && !accept(p, ",") && !is(p->next, closing))
        fail_expecting(p, format(p->memory, "',' or '%s'", closing));
    return !accept(p, closing);
}

void check_room(parser *p, int count)
{
    if (count == MAX_ITEMS)
        FAIL(p->report, p->next[-1].where, "this list has more than %d items", MAX_ITEMS);
}

span taken_since(const parser *p, span start)
{
    return span_through(start, p->next[-1].where);
}
