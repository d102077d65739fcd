/* Programs: a formula cut into stages. Back ends see only this flat, typed form. */
#ifndef GEN_PROGRAM_H
#define GEN_PROGRAM_H

#include "graph.h"

typedef enum port_kind { PORT_TENSOR, PORT_STATE, PORT_REDUCED, PORT_FULL } port_kind;

/* A tensor or a buffer. Ports number the inputs, then the results, then the buffers. */
typedef struct port {
    const char *name; /* unique in its program */
    port_kind kind;
    dtype type;      /* as stored */
    bool shared;     /* a kernel for pairs loads one element of it for all lanes */
    bool contiguous; /* an input that the runtime packs if it is constant along the lanes */
} port;

/* Whether it is a buffer with one element for each result. */
static inline bool is_per_result(const port *own)
{
    return own->kind == PORT_STATE || own->kind == PORT_REDUCED;
}

typedef struct store {
    int port;
    const node *value;
} store;

/* Three-address code. Its leaves are constants, params, count, index, loads and states, and the
 * slot of a load or a state is a port. Every load comes before every store. */
typedef struct block {
    node_list nodes; /* operands first */
    LIST(store) stores;
} block;

typedef enum stage_kind {
    STAGE_FOLD,   /* passes over the domain, folding it into states */
    STAGE_FINISH, /* computes reduced values from states and kept inputs */
    STAGE_MAP,    /* passes over the domain, writing full results */
    STAGE_SCAN    /* likewise, from the running value of states */
} stage_kind;

/* A value of a fold's one bool state that no later element can change. */
typedef enum verdict { NO_VERDICT, VERDICT_FALSE, VERDICT_TRUE } verdict;

/* A fold that keeps only a tensor's first least or greatest element, and its index. */
typedef struct search {
    const node *elements; /* their load; NULL for any other stage */
    bool greatest;
} search;

typedef struct stage {
    stage_kind kind;
    block body; /* a fold's stores to states are its step */
    block identity, merge;
    block emit; /* a scan's stores to results; its state `a` has taken the element */
    /* A fold may have a cheaper step, which is the same wherever one of its values is as hoped. */
    block hopeful;
    const node *hoped; /* that value, or NULL */
    const char *hope;  /* the primitive rw_are_HOPE tests it */
    int first_state, state_count;
} stage;

typedef struct program {
    bool short_index; /* `index` is an i32 in it, which limits `count` */
    LIST(port) ports;
    LIST(stage) stages;
    const struct program *as_bits; /* the same, with u16 for its halves; or NULL */
} program;

static inline const program *for_cpu(const program *whole)
{
    return whole->as_bits ? whole->as_bits : whole;
}

/* Gives a block the nodes that its stores need. */
void list_nodes(arena *memory, block *code);
/* In vector instructions, for what varies. */
int cost_of(const block *code);
/* Bytes in the widest real type that varies or is stored. */
int width_of(const block *code);
/* A bit for each tensor that a stage loads, and for each that it stores. */
uint32_t tensors_read(const program *whole, const stage *part);
uint32_t tensors_written(const program *whole, const stage *part);

bool has_full_buffer(const program *made);
/* Whether a stage is a fold that stores only its states, so that steps can be undone or skipped. */
bool only_folds(const program *whole, const stage *part);
verdict find_verdict(const program *whole, const stage *part);
/* Whether a program is one fold, whose one state is its result. */
bool is_bare_fold(const program *whole);
search find_search(const program *whole, const stage *part);
/* Whether a block does arithmetic on floats, beyond choosing among them. */
bool may_round(const block *code);

/* -1 if it is not there. */
static inline int position_in(node_list nodes, const node *wanted)
{
    EACH(each, nodes)
        if (*each == wanted)
            return POSITION(each, nodes);
    return -1;
}

static inline bool has_node(const block *code, opcode op)
{
    EACH(each, code->nodes)
        if ((*each)->op == op)
            return true;
    return false;
}

static inline bool has_states(const stage *part)
{
    return part->kind == STAGE_FOLD || part->kind == STAGE_SCAN;
}

#endif
