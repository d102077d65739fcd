/* The syntax tree. The parser builds it, and the resolver fills in what its names mean. */
#ifndef GEN_TREE_H
#define GEN_TREE_H

#include "dtype.h"
#include "support/diagnostics.h"

typedef struct name {
    const char *text;
    span where;
} name;

/* A core axis as a spec writes it: `d`, `3`, `d = 3` or `e = d`. All zeros if none is written. */
typedef struct written_axis {
    span where;
    name name, sized_like;
    bool has_size;
    int size;
} written_axis;

typedef LIST(written_axis) written_axes;

typedef struct expr expr;
typedef struct declaration declaration;
typedef LIST(expr *) expr_list;
typedef LIST(declaration *) declaration_list;

/* A type is an expression too: a name, or a call of a type function. */
typedef enum expr_kind {
    EXPR_LITERAL,
    EXPR_NAME, /* a field such as a.lo is one name */
    EXPR_CALL, /* operators and `if` too */
    EXPR_CAST, /* a value and a type */
    EXPR_TUPLE,
    EXPR_LIST,
    EXPR_PICK, /* a value and a position along its first core axis */
    /* Only the resolver makes these. */
    EXPR_LOCAL,
    EXPR_COUNT,
    EXPR_INDEX,
    EXPR_SCANNING, /* whether the prelude's fn is called under `scan` */
    EXPR_LOWEST,
    EXPR_HIGHEST
} expr_kind;

struct expr {
    expr_kind kind;
    span where;
    name name;          /* as written */
    const char *callee; /* the prelude's or built-in name for an operator; else NULL */
    name label;         /* of a named argument */
    written_axis axis;  /* in the brackets of a call, `count` or `index` */
    bool scans;         /* a call after `scan` */
    expr_list operands;
    constant literal;
    double last_digit; /* the unit of the last digit after a decimal point, else 0 */
    int depth;

    /* Resolved */
    int slot;                   /* of a local: its position among the values in scope */
    declaration_list overloads; /* of a call; if none of them suits, `primitive` may */
    const struct primitive *primitive;
    dtype type; /* of a type that names a dtype */
    const type_function *type_function;
};

typedef struct type_variable {
    name name;
    expr_list members; /* none means any dtype */
    dtype_list dtypes; /* resolved, in the order written */
} type_variable;

typedef enum role { ROLE_PLAIN, ROLE_KEPT, ROLE_PARAM } role;

/* An argument, a result, or a field of a reduction. Its type or its value may be NULL. */
typedef struct item {
    name name;
    role role;
    expr *type, *value;
    written_axes cores;
} item;

typedef LIST(item) item_list;

/* `let (a, b) = ...` has several names. */
typedef struct binding {
    LIST(name) names;
    expr *value;
} binding;

/* -1 where a spec says nothing. An op's are completed once its file is read. */
typedef struct limits {
    int rank, unroll;
    span unroll_at;
} limits;

/* unroll d = 2 | 3 */
typedef struct unrolling {
    name axis;
    int_list sizes;
} unrolling;

typedef enum declaration_kind {
    DECLARE_LIBRARY,
    DECLARE_IMPORT,
    DECLARE_RANK,
    DECLARE_TYPES,
    DECLARE_OP,
    DECLARE_FN,
    DECLARE_REDUCTION,
    DECLARE_EXAMPLE,
    DECLARE_GRAD
} declaration_kind;

typedef enum progress { UNRESOLVED, RESOLVING, RESOLVED, BROKEN } progress;

struct declaration {
    declaration_kind kind;
    name name; /* an import's path; the op of an example or a grad */
    span where;
    const char *doc;
    progress progress; /* a broken one has been reported, and its users stay silent */

    LIST(type_variable) variables; /* `types` has one, under its own name */
    item_list arguments, results;
    limits limits;
    LIST(unrolling) unrolled;
    LIST(binding) lets;
    expr *value; /* what a body returns, a reduction finishes with, or an example expects */

    bool nonempty, ordered;
    item_list state, lift, step, merge; /* resolved into the order of `state` */

    expr *call;             /* of an example, whose value is NULL once resolved if it is `error` */
    expr_list picked_types; /* of an example or a grad */
    dtype_set only;         /* those of a grad, resolved */
};

static inline bool in_prelude(span where)
{
    return !where.source->real_path;
}

#endif
