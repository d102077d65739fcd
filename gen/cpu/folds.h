/* What the kernels that keep states in registers share. */
#ifndef GEN_CPU_FOLDS_H
#define GEN_CPU_FOLDS_H

#include "pieces.h"

#define EACH_STATE(port, k)                  \
    for (int(port) = (k)->part->first_state; \
         (port) < (k)->part->first_state + (k)->part->state_count; (port)++)

void state_lines(kernel *k, const char *pattern);
/* Whether a step takes less time than its one state needs to be ready for the next. */
bool has_short_step(const stage *part);
int count_state_vectors(const kernel *k);
void declare_fold(kernel *k);
void declare_states(kernel *k);
void open_results(kernel *k);
void open_each_run(kernel *k);
/* RW_RUNS planes at a time, and then each plane of a group. The last runs may repeat a plane. */
void open_groups_of_planes(kernel *k);
void open_runs(kernel *k);
void start_states(kernel *k, const char *state);
void print_merge(kernel *k, const char *into, const char *later);
void save_states(kernel *k, const char *address, const char *state, const char *live);
/* In a scan, loads the state of the earlier leaves for one of the vectors, once it has a state. */
void load_prefixes(kernel *k, const char *vector, const char *at, const char *live);
/* Writes a scan's results from that, and from `state`, which has taken this leaf's elements so far.
 */
void print_emit(kernel *k, const char *gap, const char *state, const char *vector,
                const char *live);
/* `vector` says which of the vectors of states takes it. */
void print_step(kernel *k, const char *gap, const char *vector, const char *live);
/* Its vectors are `gap` lanes apart. It is the hopeful step if the stage has one, and must then
 * come between the next two. */
void print_whole_step(kernel *k, const char *gap);
void start_hoping(kernel *k);
void open_if_hope_failed(kernel *k);
/* Likewise, with no prefetch. */
void print_hopeful_step(kernel *k, const char *gap);

/* along.c. Merges every lane of every vector of states, and saves the one that is left. Unless
 * the condition `stepped` holds, only the first vector has taken any element. */
void save_merged_lanes(kernel *k, const char *stepped);

/* across.c */
void resume_states(kernel *k, const char *address, const char *state, const char *live);
/* The whole steps of one plane. They leave i0 at the rest. */
void print_steps_across(kernel *k);

#endif
