/* Writing recipes. A variant's formula is unrolled for some core sizes, divided into tasks that
 * one program can compute, and the tasks are gathered into steps. */
#ifndef GEN_DRAFT_H
#define GEN_DRAFT_H

#include "library.h"

/* Whether an op has core axes, scans, selection or a stretched gradient, which no single program
 * can hold. */
bool needs_recipes(const op *whole);
/* Gives a variant its recipes, and the op the routines that they run. */
void write_recipes(reporter *report, op *whole, variant *typed);

/* ---- For this directory's own files ---- */

/* What a load reads or a task writes. The slot of a load is the number of a view. */
typedef struct view {
    rw_operand operand;
    dtype type; /* as stored */
    variation varies;
    bool rounds; /* loading it may round, as for an f64 tensor given to an f32 input */
    int writer;  /* a task, or -1 for an input */
} view;

/* Values that one step must compute together. */
typedef struct task {
    node_list values;
    int_list targets; /* a view for each value */
    rw_step_kind kind;
    variation space, along, dense;
    int_list reads; /* views */
    bool sums;      /* it adds its values, summed along the stretched axes, to its targets */
    bool ranked;
    int depth; /* how many tasks must run before it, one after the other */
    int sweep; /* how many of those end only once they have seen all of the reduced axes */
    uint64_t sweeps;
} task;

typedef LIST(task *) task_list;

typedef struct draft {
    arena *memory;
    op *whole;
    const variant *typed;
    recipe made;
    formula unrolled;
    int_list targets; /* a view for each of its results */
    usage used;       /* by those */
    LIST(view) views;
    task_list tasks;
    int_list stored; /* by node id: 1 + the view of the temporary that holds it, or 0 */
} draft;

/* recipe.c: whether the op is a gradient for what meets the kept points of a pairwise op. */
bool is_usually_stretched(const op *whole);

/* unroll.c: sets the draft's formula and targets. False if it would grow too large. */
bool unroll_cores(draft *d);
/* The number of a view, which is added if it is new. */
int find_view(draft *d, view wanted);
const node *load_node(const draft *d, int view_number);

/* tasks.c */
void divide_into_tasks(draft *d);
/* A view as the previous block left it. */
int previous_view(draft *d, int number);
/* The view from which a task loads a value, or -1 if it computes it. */
int view_for(const draft *d, const task *own, const node *value);

/* routine.c: sets the routine and givens of the step that does some tasks. `inputs` are the views
 * that they read. False if there are too many params. */
bool find_routine(draft *d, task_list tasks, int_list inputs, step *made);

#endif
