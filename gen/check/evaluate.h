/* The type checker proper. It evaluates a body for one choice of dtypes, inlining helpers, and
 * what it computes is the formula's graph. */
#ifndef GEN_EVALUATE_H
#define GEN_EVALUATE_H

#include "library.h"

typedef struct value value;
typedef LIST(value) value_list;

struct value {
    const node *node; /* NULL for a tuple */
    value_list parts;
    bool weak;                  /* it takes the type of what it meets */
    const char *needs_64_bits;  /* `count` or an i64 param, if a weak integer comes from one */
    const expr *narrow_product; /* a product of narrow integers within it, which may have wrapped */
    const expr *origin;         /* the user's expression that gave it */
};

/* What a core axis is called within a fn. */
typedef struct axis_name {
    const char *name;
    variation axis;
} axis_name;

/* One activation of an op, fn or reduction. */
typedef struct frame {
    const declaration *declared;
    const expr *call; /* NULL for the op */
    const struct frame *caller;
    dtype *variables;
    value_list locals;
    LIST(axis_name) axes;
    variation along; /* what its reductions reduce, unless they say otherwise */
    int scan;        /* 0, or under `scan` 1 + the number of fields that there were before it */
} frame;

/* A reduction that has been applied, so that applying it again shares its fields. */
typedef struct applied {
    const declaration *declared;
    value_list arguments;
    variation along;
    int scan, first_field;
} applied;

typedef struct checker {
    arena *memory;
    reporter *report;
    formula made;
    op *whole; /* it gains core axes and params as the body names them */
    bool has_axes;
    int axis_uses;
    frame *frame;
    const char *sealed_clause; /* a clause that may not reduce or count, while in one */
    LIST(applied) applied;
    int steps, depth;
    /* Only for a formula that is to be differentiated: */
    const spec *rules;          /* the prelude */
    LIST(const expr *) origins; /* by node id: the user's expression that made it */
} checker;

/* ---- variants.c ---- */

checker start_checker(reporter *report, frame *top, op *whole);
/* Evaluates the op of the top frame, and lists its tensors' dtypes in `made`. */
void evaluate_op(checker *c, variant *made);
const node *input_node(const checker *c, int t, dtype stored);
/* Adds a variant to the op, in promotion order. */
void insert_variant(checker *c, variant fresh);

/* ---- evaluate.c ---- */

value evaluate(checker *c, const expr *expression);
value evaluate_scalar(checker *c, const expr *expression);
/* The lets and the value of the current frame's declaration, as its declared results. */
value evaluate_body(checker *c);
void check_size(checker *c, span where);
/* Takes an expression as the origin of the nodes that have none yet. */
void note_origins(checker *c, const expr *expression);
/* As it is stored: f16 stays f16. */
dtype evaluate_type(checker *c, const expr *type);

/* ---- call.c ---- */

value evaluate_call(checker *c, const expr *call);

/* ---- reduction.c: the current frame is the reduction's, and holds its arguments ---- */

value apply_reduction(checker *c);
/* Notes that something reduces, counts or reads along an axis. */
void use_axis(checker *c, variation axis, span where, const char *what);

/* ---- derive.c ---- */

/* The cotangent of an input at each place in the domain, or NULL if nothing reaches it. */
const node *differentiate(checker *c, const node *input, node_list results, node_list cotangents);

/* ---- cores.c ---- */

/* Gives the op the core axes of a declaration's signature. */
void declare_cores(checker *c, const declaration *declared);
/* The axis written, or the frame's if none is. A new name is an error unless `may_be_new`. */
variation find_axis(checker *c, written_axis written, bool may_be_new);
/* An axis known by its size alone, and not among those `taken`. */
variation unnamed_axis(checker *c, int size, variation taken, span where);
/* An axis that no spec can name, of the same size as another. */
variation twin_axis(checker *c, variation axis, span where);
/* "core axis d", "a core axis of size 3" or "the reduced axes" */
const char *describe_axis(const checker *c, variation axis);
/* The first of a value's core axes that is in `among`. */
variation first_axis(const checker *c, const node *of, variation among);
/* Names an argument's core axes as the fn's signature does. */
void name_axes(checker *c, frame *callee, const item *argument, value given, span where);
/* Fails if a value has a core axis that its declared result lacks. */
value shape_result(checker *c, value given, const item *result, span where);

/* ---- selection.c: what reads a whole axis, and what builds one ---- */

value evaluate_list(checker *c, const expr *list);
value evaluate_pick(checker *c, const expr *pick);
value apply_selection(checker *c, const expr *call, value_list operands);

/* ---- types.c ---- */

/* Gives a weak value a type. A strong one is returned as it is. */
value settle(checker *c, value weak, dtype type, span where);
/* Settles a value, and fails unless it then has the type. `what` names its place. */
value coerce(checker *c, value given, dtype type, span where, const char *what);

/* The type in which values can meet: that of the strong ones, else the weak type that holds them
 * all and that `takes` allows. NO_DTYPE if two strong ones differ. */
dtype common_type(value_list values, dtype_set takes);

/* ---- complain.c ---- */

/* Reports an error at `where`, or at the user's call if `where` is in the prelude. */
PRINTF_LIKE(3) void complain(checker *c, span where, const char *pattern, ...);
/* Notes the calls that led here, and gives up. */
noreturn void abandon(checker *c);
#define REFUSE(c, ...) (complain(c, __VA_ARGS__), abandon(c))

void suggest_cast(checker *c, const char *advice, value given, dtype type);
/* Warns if a value holds a product that has probably wrapped before it is `used`. */
void warn_if_wrapped(checker *c, value operand, const char *used);
/* The name that the user wrote for the call that led to this one. */
const char *written_name(const checker *c, const expr *call);

#endif
