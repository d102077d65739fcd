/* Timing contenders in turns, so that a busy moment of the machine falls on all alike. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <stdint.h>

enum { ROUNDS = 11, MOST_CONTENDERS = 8 };

/* Has a contender do its work `calls` times, and returns when that is finished. */
typedef void runner(void *contest, int contender, int64_t calls);

/* Gives each contender's median microseconds per call. */
void time_contenders(runner *run, void *contest, int count, double *micros);

#endif
