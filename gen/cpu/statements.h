/* Printing a block as calls of the vector primitives. The loops around it are printed elsewhere. */
#ifndef GEN_CPU_STATEMENTS_H
#define GEN_CPU_STATEMENTS_H

#include "lower/program.h"

typedef enum naming {
    AS_IN_PROGRAM,
    RENUMBERED, /* the kernel is handed only the ports that it uses, in that order */
    ANONYMOUS   /* likewise, and no name is the spec's */
} naming;

/* How far a port's element lies from that of the lane before. */
typedef enum lane_step { CONSTANT, CONTIGUOUS, EITHER /* the tile says which */ } lane_step;

typedef struct printer {
    text *out;
    const program *whole;
    int width;          /* bytes in a lane; bools are masks of this width */
    node_list uniforms; /* those that have been printed, once for the whole kernel */
    naming names;
    int_list *used;         /* ports, so far */
    const lane_step *steps; /* by port */
} printer;

/* Where one copy of a block finds its data. Each is a C expression, or a pattern for one in which
 * @ stands for a port's name, $ for its element's type and % for its vector's. */
typedef struct access {
    const char *load, *store; /* the first lane's address; a CONSTANT port's is row_@ */
    const char *live;         /* how many lanes hold elements; NULL for all */
    const char *state_a, *state_b;
    const char *index;    /* the first two arguments of rw_index */
    const char *held;     /* a variable that takes a result in place of memory, or NULL */
    const char *taken;    /* a variable that gives a load's value in place of memory, or NULL */
    const char *constant; /* likewise, for CONSTANT ports alone */
    bool splats;          /* every lane takes the first one's element */
    bool may_stream;
    bool merges_lanes; /* later, so those that hold no element must keep their states */
    const node *early; /* a value that an earlier loop may have left in `early`, or NULL */
} access;

void print_uniforms(printer *p, const block *code);
/* States are variables, unless `states_in_memory`: their patterns are then addresses. */
void print_block(printer *p, const block *code, access at, bool states_in_memory);
/* The name that print_block gives a value. */
const char *variable_in(printer *p, const block *code, const node *value);

/* "f32", or for a bool "m32". */
const char *vector_type(const printer *p, dtype type);
/* Where the kernel finds a port among those that it is handed. */
int place_of(const printer *p, int port_number);
const char *fill_in(const printer *p, const char *pattern, int port_number);
const char *load_call(const printer *p, int port_number, const char *address, const char *live);
const char *splat_call(const printer *p, int port_number, const char *address);
/* Of a whole vector, past the caches if the kernel's `stream` says so. */
void print_stream(const printer *p, int port_number, const char *address, const char *vector);
void print_store(const printer *p, int port_number, const char *address, const char *vector,
                 const char *live);

#endif
