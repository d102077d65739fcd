/* The shim can stand in for a GPU only if a faulty kernel fails on it. */
#include "support/shell.h"

#include <stdlib.h>

TestSuite(shim, SANDBOXED);

#define OBJECTS "\"$TREE\"/build/objects/"
#define SHIM_LIBRARIES OBJECTS "shim/librankwise_cuda.a " OBJECTS "shim/shim.a -lstdc++ "

/* Runs the suite on one op, whose kernels are built from skeletons with one header edited. */
static bool passes(const char *op, const char *header, const char *edit)
{
    setenv("OP", op, 1);
    setenv("HEADER", header, 1);
    setenv("EDIT", edit, 1);
    EXPECT_OUTPUT("skeletons=$TREE/build/include/rankwise-cuda; cp -R \"$skeletons\" .\n"
                  "sed -i \"$EDIT\" rankwise-cuda/$HEADER\n"
                  "cmp -s \"$skeletons/$HEADER\" rankwise-cuda/$HEADER || echo edited\n"
                  "sh " OBJECTS "shim/nvcc -I. -I\"$TREE/build/include\" -c "
                  "\"$TREE/generated/cuda/$OP.cu\" -o mutant.o\n"
                  "compile mutant.o " OBJECTS "checks.o " OBJECTS "shim/suite/*.o " OBJECTS
                  "suite.a " SHIM_LIBRARIES "-lcriterion @" OBJECTS "link.flags -o checks",
                  "edited\n");
    return shell("./checks --filter \"rw_variants/${OP}_matches_the_reference\"").status == 0;
}

Test(shim, passes_a_harmless_edit)
{
    cr_expect(passes("logsumexp", "team.cuh", "/^#endif/i /* */"));
    cr_expect(passes("sqrt", "map.cuh", "/^#endif/i /* */"));
}

Test(shim, catches_a_removed_barrier_after_writing)
{
    cr_expect_not(passes("logsumexp", "team.cuh", "/everyone has written/d"));
    cr_expect_not(passes("sqrt", "map.cuh", "/everyone has written/d"));
}

Test(shim, catches_a_removed_barrier_before_writing)
{
    cr_expect_not(passes("logsumexp", "team.cuh", "/everyone has read/d"));
}

Test(shim, catches_a_bound_that_is_off_by_one)
{
    cr_expect_not(passes("sqrt", "walk.cuh", "s/room > (LANES - 1)/room >= (LANES - 1)/"));
}

Test(shim, catches_a_misaligned_vector_load)
{
    cr_expect_not(passes("sqrt", "pack.cuh", "s/% alignof(Pack)/% 1/"));
}

Test(shim, catches_a_scan_that_merges_the_wrong_members)
{
    cr_expect_not(passes("cumulative_prod", "team.cuh", "s/distance) == 0;/distance) != 0;/"));
}

Test(shim, catches_pairs_that_skip_an_element)
{
    cr_expect_not(passes("nearest", "lines.cuh", "s/\\* (1 << shift))/* (2 << shift))/"));
}

Test(shim, runs_the_example)
{
    EXPECT_OUTPUT("compile -I\"$TREE/build/include\" -I\"$TREE/tests/shim/include\" "
                  "\"$TREE/examples/cuda.c\" " SHIM_LIBRARIES "@" OBJECTS "link.flags -o app\n"
                  "./app",
                  "[[-1, 1, -1],\n [1, -1, 1]] f32 (2, 3)\n");
}
