/* The command line that both benchmarks take: [--list] [--elements N] [WORD...]
 *   WORD           chooses the workloads whose names contain it
 *   --elements N   lengthens the first axis of each domain until it has about N elements
 *   --list         prints the workloads as lines of JSON, for peers.py, and times nothing */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "workloads.h"

typedef struct benchmark {
    int64_t elements; /* the default for --elements */
    void (*print_heading)(void);
    bool (*run)(const workload *work); /* false if a result is wrong */
} benchmark;

/* Gives the exit status. */
int run_benchmark(benchmark chosen, int count, char **words);

#endif
