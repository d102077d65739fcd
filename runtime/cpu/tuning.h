/* What is fastest on each kind of core. The instruction set stands for the kind, since nothing else
 * about a CPU may change a bit. AVX2's figures are from Zen 3, and the others' from Zen 4 and 5. */
#ifndef RW_CPU_TUNING_H
#define RW_CPU_TUNING_H

#include <rankwise/program.h>

typedef struct rw_tuning {
    /* Folding a vector's lanes into one result costs as much as transposing so many bytes: at
     * least, for each instruction of a merge, and for each unit of a program's cost. No sum is
     * under a kernel's step, since a row without a whole one would not prefetch. */
    struct {
        int fold, scan, per_merge, per_cost;
    } row_end;
    /* How many long rows to read side by side, and how many bytes to prefetch in each. They may all
     * fall in one set of the first-level cache, along with their states. */
    int rows_abreast, ahead_abreast;
    /* Main memory is read fastest as several runs, or as one. */
    bool splits_rows, lines_up_rows;
} rw_tuning;

static inline const rw_tuning *rw_tuning_for(rw_isa isa)
{
    /* clang-format off */
    static const rw_tuning tunings[RW_ISA_COUNT] = {
        [RW_ISA_PORTABLE] = {{160, 160, 48, 0}, 8, 1536, false, false},
        [RW_ISA_NEON]     = {{160, 160, 48, 0}, 8, 1536, false, false},
        [RW_ISA_AVX2]     = {{ 96, 144, 24, 1}, 6,  128, true,  false},
        [RW_ISA_AVX512]   = {{160, 160, 48, 0}, 8, 1536, false, true},
    };
    /* clang-format on */
    return &tunings[isa];
}

#endif
