/* What was written against 0.1, in tests/frozen, still works. Add files there, and change none. */
#include "support/shell.h"

TestSuite(compatibility, SANDBOXED);

Test(compatibility, the_frozen_specs_flags_and_program_work)
{
    EXPECT_OUTPUT("cp \"$TREE\"/tests/frozen/* .; rankwise-gen --check language.rw\n"
                  "for flag in -h --help --version '--explain language.rw'; do\n"
                  "    rankwise-gen $flag >log\n"
                  "done\n"
                  "rankwise-gen --subninja language.rw --output part; ls part/*.ninja\n"
                  "rankwise-gen language.rw -o out",
                  "part/cuda.ninja\npart/kernels.ninja\n");
    EXPECT_OUTPUT(
        QUIETLY("ninja -C out objects/checks && out/objects/checks --filter '*_examples/*'"), "");
    EXPECT_OUTPUT(LINK("-Werror program.c ops.c -Iout out/libfrozen.a") "./app", "248 f32 ()\n");
}
