/* What is fastest on each kind of core. The instruction set stands for the kind, since nothing else
 * about a CPU may change a bit. AVX2's figures are from Zen 3, and the others' from Zen 4 and 5;
 * AVX-512's row ends lie between theirs and Ice Lake's. */
#ifndef RW_CPU_TUNING_H
#define RW_CPU_TUNING_H

#include <rankwise/program.h>

typedef struct rw_tuning {
    /* Folding a vector's lanes into one result costs as much as transposing so many bytes: at
     * least, for each later fold, for each instruction of a merge, and for each unit of cost. */
    struct {
        int fold, scan, per_fold, per_merge, per_cost;
        int far_eighths; /* of that, what a single pass over main memory does not hide */
    } row_end;
    /* A leaf's length bounds the rounding error of its serial part, which wider vectors shorten. */
    int leaf_elements;
    /* How many long rows to read side by side. They may all fall in one set of the first-level
     * cache, along with their states. */
    int rows_abreast;
    /* Numbers of these sizes take about twice as long to transpose, byte for byte. A bit for each.
     */
    int slow_to_turn;
    /* Bytes below which a map takes its kernel for short rows, if it has one: for aligned rows, and
     * for others on a core that splits stores cheaply. */
    struct {
        int aligned, split;
        int much_reuse; /* of a packed copy that would make such rows long */
    } short_row;
    /* In units of rw_program.cost: some microseconds, a few times a thread's wake-up. */
    int work_per_worker;
} rw_tuning;

static inline const rw_tuning *rw_tuning_for(rw_isa isa)
{
    /* clang-format off */
    static const rw_tuning tunings[RW_ISA_COUNT] = {
        [RW_ISA_PORTABLE] = {{160, 160,  0, 48, 0, 3},  8192, 8, 0,     {   0,    0,  0}, 600000},
        [RW_ISA_NEON]     = {{160, 160,  0, 48, 0, 3},  8192, 8, 0,     {   0,    0,  0}, 600000},
        [RW_ISA_AVX2]     = {{ 96, 144,  0, 24, 1, 3},  8192, 6, 1 | 8, { 512, 1024,  0}, 450000},
        [RW_ISA_AVX512]   = {{104, 184, 80, 36, 0, 4}, 16384, 8, 0,     {1024, 4096, 32}, 600000},
    };
    /* clang-format on */
    return &tunings[isa];
}

#endif
