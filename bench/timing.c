#include "timing.h"

#include <stdlib.h>
#include <time.h>

#define SECONDS_PER_TURN 0.01

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Seconds per call, once a first call has brought back what the last contender evicted. */
static double take_turn(runner *run, void *contest, int contender)
{
    run(contest, contender, 1);
    double start = now(), elapsed = 0;
    int64_t calls = 0;
    for (int64_t more = 1; elapsed < SECONDS_PER_TURN; more = calls) {
        run(contest, contender, more);
        calls += more;
        elapsed = now() - start;
    }
    return elapsed / (double)calls;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void time_contenders(runner *run, void *contest, int count, double *micros)
{
    double seconds[MOST_CONTENDERS][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int contender = 0; contender < count; contender++)
            seconds[contender][round] = take_turn(run, contest, contender);
    for (int contender = 0; contender < count; contender++) {
        qsort(seconds[contender], ROUNDS, sizeof(double), ascending);
        micros[contender] = 1e6 * seconds[contender][ROUNDS / 2];
    }
}
