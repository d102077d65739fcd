/* Formulas: what one variant of an op computes, as a graph of primitives. Equal nodes are one
 * node, so common subexpressions are shared, and a node always comes after its operands. */
#ifndef GEN_GRAPH_H
#define GEN_GRAPH_H

#include "capacity.h"
#include "primitives.h"

/* What a value varies with, as a set. Each core axis is a member too, and "an axis" is any member:
 * the axes that a call reduces count as one. */
typedef uint32_t variation;
enum {
    UNIFORM = 0,
    BY_RESULT = RW_BY_RESULT,
    ALONG_REDUCED_AXES = RW_ALONG_REDUCED_AXES,
    FULL = BY_RESULT | ALONG_REDUCED_AXES
};

static inline variation core_axis(int number)
{
    return RW_ALONG_CORE(number);
}

/* The number of the lowest core axis in a set that has one. */
static inline int core_number(variation axes)
{
    return __builtin_ctz(axes / core_axis(0));
}

#define EACH_CORE(number, axes)                             \
    for (int(number) = 0; (number) < MAX_CORES; (number)++) \
        if ((axes)&core_axis(number))

typedef struct node {
    opcode op;
    dtype type;
    const struct node *operands[3];
    int slot;       /* the port, param or field; a cast's dtype */
    constant value; /* of a constant */
    variation varies;
    variation along; /* the axis of a count or an index, or the one that is read whole */
    int level;       /* how many passes over the domain must end before it is known */
    int id;
    const char *name;  /* the spec's, if it has one */
    struct node *next; /* in its hash bucket */
} node;

typedef LIST(const node *) node_list;

enum { BUCKETS = 256 };

typedef struct graph {
    arena *memory;
    LIST(node *) nodes;
    node *buckets[BUCKETS];
} graph;

graph *new_graph(arena *memory);

/* The node that equals a leaf described by `wanted`. */
const node *leaf_node(graph *nodes, node wanted);
const node *constant_node(graph *nodes, constant value);
/* Operands beyond the primitive's arity are NULL. Constants fold. */
const node *make_node(graph *nodes, opcode op, const node *a, const node *b, const node *c);
/* Part 0 or 1 of a complex value; a real one is its own part 0. */
const node *part_node(graph *nodes, const node *of, int part);
/* As `as` converts, bool included. A complex value cannot become a real number. */
const node *cast_node(graph *nodes, const node *from, dtype to);
const node *integer_node(graph *nodes, int64_t integer, dtype type);
const node *index_node(graph *nodes, variation axis);
/* Of a primitive that reads a whole axis. */
const node *axis_node(graph *nodes, node wanted);
/* `old` with other operands. */
const node *remake_node(graph *nodes, const node *old, const node *const *operands);
void name_node(graph *nodes, const node *named, const char *name);

static inline bool is_full(const node *value)
{
    return value->varies & ALONG_REDUCED_AXES;
}

static inline int count_parts(dtype type)
{
    return is_in(type, COMPLEXES) ? 2 : 1;
}

static inline int arity_of(const node *value)
{
    return primitives[value->op].arity;
}

/* ---- Formulas ---- */

/* One field of one use of a reduction. Its nodes are NULL once nothing needs it. */
typedef struct field {
    const char *name;
    dtype type;
    int level;        /* the pass that folds it, from 1 */
    int first, count; /* the fields of that use */
    variation along;  /* the axis that it reduces */
    variation space;  /* all that its elements vary with */
    bool scans;
    bool nonempty;
    bool stepwise; /* the spec wrote `step`, which may count on the order of the elements */
    const node *identity, *lift, *merge, *step;
} field;

typedef struct formula {
    graph *nodes;
    node_list results;
    LIST(field) fields;
} formula;

/* A leaf that reads a field. */
const node *field_node(const formula *whole, opcode op, int number);

/* What computing some nodes takes: how often each node is used, and which fields are. A field
 * takes its identity, merge and step, but not its lift. */
typedef struct usage {
    int *uses;    /* by node id */
    bool *fields; /* by field number */
    int node_count;
} usage;

usage usage_of(const formula *whole, node_list roots);

/* Gives what replaces `old`, whose operands have been replaced by `operands`. */
typedef const node *rewrite_rule(void *context, const node *old, const node *const *operands);

/* Applies a rule to every node in use, operands first. Drops lifts and unused fields. */
formula rewrite(const formula *old, rewrite_rule *rule, void *context);

/* A formula of one result, in a graph of its own that holds nothing else, and no `detach`. */
formula extract_formula(const formula *old, const node *result);

#endif
