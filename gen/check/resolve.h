/* The resolver: finds what every name means. It reports what is wrong whatever the dtypes, in
 * declarations that nothing uses too, and leaves each one RESOLVED or BROKEN. */
#ifndef GEN_RESOLVE_H
#define GEN_RESOLVE_H

#include "syntax/spec.h"

void resolve_spec(reporter *report, const spec *whole);

/* Puts a call's operands in the order of `arguments`, with defaults for those left out. */
void match_arguments(reporter *report, expr *call, item_list arguments);

/* ---- For the resolver's own files ---- */

typedef struct resolver {
    arena *memory;
    reporter *report;
    const spec *whole;
    declaration *current;
    string_list scope;  /* the values in sight; a local's slot is its position here */
    dictionary slots;   /* each value is an int */
    const char *clause; /* of a reduction, while resolving one that sees less than a body */
    int depth;          /* of declarations that wait for this one */
} resolver;

void add_to_scope(resolver *r, const char *fresh);

/* Resolves a declaration that the current one uses, and gives up if it is broken. */
void require(resolver *r, declaration *needed, span where);

/* The declarations that a name means in the current one. Fns and reductions are one kind. */
declaration_list look_up(const resolver *r, declaration_kind kind, const char *wanted);
string_list names_in_sight(const resolver *r, declaration_kind kind);

void resolve_type(resolver *r, expr *type);
dtype_list resolve_members(resolver *r, expr_list members);
void resolve_value(resolver *r, expr *value);

#endif
