/* The command line that both benchmarks take: [--list] [--check] [--elements N] [WORD...]
 *   WORD           chooses the workloads whose names contain it
 *   --elements N   lengthens the first axis of each domain until it has about N elements
 *   --check        checks each result, and times nothing
 *   --list         prints the workloads as lines of JSON, for bench/peers, and times nothing */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "workloads.h"

typedef struct benchmark {
    int64_t elements; /* the default for --elements */
    void (*print_heading)(void);
    bool (*run)(const workload *work, bool timed); /* false if a result is wrong */
} benchmark;

/* Gives the exit status. */
int run_benchmark(benchmark chosen, int count, char **words);

#endif
