/* Checks of sharded calls that every process runs alike, whatever joins the processes. Each gives
 * what is wrong, or no words. They use no test framework, since that would fork. */
#ifndef TESTS_SHARDED_H
#define TESTS_SHARDED_H

#include "values.h"

/* Calls each op that has axes on the variant suite's scenes, cut into uneven and empty shards.
 * Each result must be that of one process, and a reduced one the same bits in all. */
words compare_with_one_process(const rw_processes *processes, const rw_op *const *ops);

words check_refusals(const rw_processes *processes);
words check_traffic(const rw_processes *processes);

#endif
