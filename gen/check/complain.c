/* The checker's messages. They point at the user's code even when the fault shows in the prelude.
 */
#include "evaluate.h"

#include <ctype.h>

/* The user's call through which the prelude was entered, or NULL outside the prelude. */
static const expr *entry_to_prelude(const checker *c)
{
    for (const frame *at = c->frame; at && in_prelude(at->declared->where); at = at->caller)
        if (!in_prelude(at->call->where))
            return at->call;
    return NULL;
}

const char *written_name(const checker *c, const expr *call)
{
    const expr *entry = entry_to_prelude(c);
    const char *written = (entry ? entry : call)->name.text;
    return (entry ? entry : call)->callee ? format(c->memory, "'%s'", written) : written;
}

/* " (when T = u8)" */
static const char *circumstances(const checker *c)
{
    const frame *top = c->frame;
    while (top->caller)
        top = top->caller;
    string_list choices = {0};
    EACH(variable, top->declared->variables) {
        dtype type = top->variables[POSITION(variable, top->declared->variables)];
        APPEND(c->memory, choices,
               format(c->memory, "%s = %s", variable->name.text, dtypes[type].name));
    }
    return choices.count ? format(c->memory, " (when %s)", join(c->memory, choices, ", ", ", "))
                         : "";
}

void complain(checker *c, span where, const char *pattern, ...)
{
    const expr *entry = entry_to_prelude(c);
    va_list arguments;
    va_start(arguments, pattern);
    report_error(c->report, in_prelude(where) && entry ? entry->where : where, "%s%s",
                 format_list(c->memory, pattern, arguments), circumstances(c));
    va_end(arguments);
}

void abandon(checker *c)
{
    enum { MOST_NOTES = 5 };
    int notes = 0;
    for (const frame *at = c->frame; at->call && notes < MOST_NOTES; at = at->caller) {
        if (in_prelude(at->declared->where))
            continue;
        report_note(c->report, "in %s, called at %s", at->declared->name.text,
                    span_place(c->memory, at->call->where));
        notes++;
    }
    give_up(c->report);
}

/* The text of an expression, in parentheses if `as` would otherwise take only a part of it. */
static const char *as_operand(checker *c, const expr *origin)
{
    const char *written = origin ? span_text(c->memory, origin->where) : "...";
    for (const char *at = written; *at; at++)
        if (iscntrl((unsigned char)*at) || at - written > 60)
            return "(...)";
    return origin && origin->callee ? format(c->memory, "(%s)", written) : written;
}

void suggest_cast(checker *c, const char *advice, value given, dtype type)
{
    report_note(c->report, "%s: %s as %s", advice, as_operand(c, given.origin), dtypes[type].name);
}

void warn_if_wrapped(checker *c, value operand, const char *used)
{
    const expr *product = operand.narrow_product;
    if (!product)
        return;
    report_warning(c->report, product->where,
                   "this product of %s values has probably wrapped by the time it is %s%s",
                   dtypes[operand.node->type].name, used, circumstances(c));
    const char *wider = is_in(operand.node->type, SIGNED) ? "i32" : "u32";
    report_note(c->report, "convert its operands first, with `as %s`", wider);
}
