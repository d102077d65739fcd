/* Which CPU kernels a library has. Many ops have the same ones: argmin's folds are those of
 * min_with_index. Such a kernel is compiled once. */
#ifndef GEN_CPU_CATALOGUE_H
#define GEN_CPU_CATALOGUE_H

#include "library.h"
#include "loops.h"

/* An entry of an op's table of kernels. */
typedef struct kernel_entry {
    const op *routine;
    const variant *typed;
    const program *within;
    const stage *part;
    form shape;
    struct kernel_code *code;
    int_list ports; /* the program's, in the order in which the code uses them */
} kernel_entry;

/* What entries that differ only in their names and ports have in common. */
typedef struct kernel_code {
    uint64_t hash; /* of its text. Names made from it stay the same when other ops change. */
    kernel_entry first;
    int entry_count;
    string_list users;  /* ops */
    const char *symbol; /* if it is shared */
} kernel_code;

/* Positions in the op's table of kernels. A fold's `map` merges states. */
typedef struct stage_kernels {
    int map, along, across, pairs;
    int short_rows; /* or windows; -1 if there is neither */
    int pipeline;   /* of the whole program, for its first stage; or -1 */
} stage_kernels;

typedef struct op_kernels {
    LIST(kernel_entry) entries;
    LIST(stage_kernels) stages; /* of every program of every variant of every routine, in order */
} op_kernels;

/* The shared kernels that just the same ops use. Each group is a file, so a program links no
 * kernel that its ops lack. */
typedef struct kernel_group {
    const char *name;
    string_list users;
    LIST(const kernel_code *) codes;
} kernel_group;

typedef struct catalogue {
    op_kernels *by_op;
    LIST(kernel_group *) groups;
} catalogue;

catalogue list_kernels(arena *memory, const library *whole);

/* How many nested loops a variant's kernels have. */
int loops_of(const op *own, const variant *typed);

#endif
