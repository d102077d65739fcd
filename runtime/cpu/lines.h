/* The lines of a selection, as select.c and leagues.c walk them. */
#ifndef RW_CPU_LINES_H
#define RW_CPU_LINES_H

#include "dtype.h"
#include "order.h"
#include "recipe/selection.h"

enum { MOST_OPERANDS = 5 };

/* Lines that follow one another along the plan's innermost axis. */
typedef struct run {
    char *data[MOST_OPERANDS];
    int64_t steps[MOST_OPERANDS]; /* bytes */
    int64_t count;
} run;

static inline char *line_of(const run *lines, int t, int64_t i)
{
    return lines->data[t] + i * lines->steps[t];
}

static inline int64_t clamped_position(const void *from, bool narrow, int64_t length)
{
    return rw_most(0,
                   rw_least(narrow ? *(const int32_t *)from : *(const int64_t *)from, length - 1));
}

static inline int key_size(const rw_selection *selection)
{
    return rw_dtype_table[selection->request->tensors[0]->dtype].size;
}

static inline rw_best best_of(const run *lines, int t, int64_t i)
{
    return (rw_best){line_of(lines, t, i), (int64_t *)line_of(lines, t + 1, i)};
}

/* leagues.c */
bool rw_suits_leagues(const rw_selection *selection, int64_t lines);
void rw_play_leagues(const rw_selection *selection, const rw_movers *movers, const run *lines);

#endif
