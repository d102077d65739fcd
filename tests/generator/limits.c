/* A spec just within each limit is built, and one past it is refused. bench/generator.sh times
 * them. */
#include "support/shell.h"

TestSuite(limits, SANDBOXED);

#define MAKE(kind_and_size) "sh \"$TREE/tests/limits/spec.sh\" " kind_and_size " >big.rw\n"

#define LIMIT(kind, within, past, message)                                                       \
    Test(limits, kind)                                                                           \
    {                                                                                            \
        EXPECT_OUTPUT(MAKE(#kind " " #within) "rankwise-gen big.rw -o out", "");                 \
        EXPECT_OUTPUT(MAKE(#kind " " #past) "rankwise-gen big.rw -o out 2>log || echo $?\n"      \
                                            "sed -n '1s/^big.rw:[0-9]*:[0-9]*: error: //p' log", \
                      "1\n" message "\n");                                                       \
    }

#define INLINED "the formula is too large once its helpers are inlined"
#define EXHAUSTED "the spec is too large: by here, it takes 768 MiB to compile"

LIMIT(bytes, 4194000, 4195000, "a spec has at most 4 MiB, with its imports")
LIMIT(nesting, 499, 500, "this is nested too deeply; split it with let")
LIMIT(terms, 2000, 2001, "this expression is too long; split it with let")
LIMIT(calls, 1000, 3000, INLINED)
LIMIT(lets, 19990, 20010, INLINED)
LIMIT(lets_along_a_core_axis, 19980, 20010, INLINED)
LIMIT(gradient, 6000, 7000, INLINED)
LIMIT(list, 6000, 900000, INLINED)
LIMIT(inlining, 13, 40, INLINED)
LIMIT(operands, 32, 33, "an op has at most 32 inputs and results, and 32 params")
LIMIT(variables, 6, 7, "an op has at most 4096 combinations of dtypes")
LIMIT(passes, 150, 1001, "an op's reductions have at most 1000 fields in all")
LIMIT(scans, 60, 900, "f is too large: it may have 63 temporaries, and 32 tensors in one step")
LIMIT(ops, 1000, 60000, EXHAUSTED)
LIMIT(inlining_in_every_variant, 1, 16, EXHAUSTED)

Test(limits, errors_stop_at_a_thousand_and_long_lines_are_cut)
{
    EXPECT_OUTPUT(MAKE("errors_in_one_line 100000") "rankwise-gen --check big.rw 2>log || :\n"
                                                    "grep -c error: log; tail -n 1 log; wc -L <log",
                  "1000\nnote: that is 1000 errors, so the rest is not checked\n2000\n");
}

Test(limits, an_endless_file_is_refused)
{
    EXPECT_OUTPUT("yes '# more' | rankwise-gen --check /dev/stdin 2>&1 | head -n 1",
                  "/dev/stdin:1:1: error: a spec has at most 4 MiB, with its imports\n");
}
