/* Each spec in tests/diagnostics must give the messages in the .txt file beside it. */
#include "support/shell.h"

TestSuite(diagnostics, SANDBOXED);

/* The same again for the spec as a Windows editor saves it. */
#define GOLDEN(name, status)                                                               \
    Test(diagnostics, name)                                                                \
    {                                                                                      \
        EXPECT_OUTPUT(                                                                     \
            "golden=$TREE/tests/diagnostics/" #name "; cp \"$golden.rw\" .\n"              \
            "check() {\n"                                                                  \
            "    rankwise-gen --check " #name ".rw 2>messages && status=0 || status=$?\n"  \
            "    diff \"$golden.txt\" messages; echo $status\n"                            \
            "}\n"                                                                          \
            "check\n"                                                                      \
            "{ printf '\\357\\273\\277'; sed 's/$/\\r/' \"$golden.rw\"; } >" #name ".rw\n" \
            "check",                                                                       \
            #status "\n" #status "\n");                                                    \
    }

GOLDEN(syntax, 1)
GOLDEN(names, 1)
GOLDEN(symbols, 1)
GOLDEN(types, 1)
GOLDEN(reductions, 1)
GOLDEN(cores, 1)
GOLDEN(complex, 1)
GOLDEN(limits, 1)
GOLDEN(examples, 1)
GOLDEN(gradients, 1)
GOLDEN(warnings, 0)

Test(diagnostics, a_file_that_is_not_utf_8_is_named_as_such)
{
    EXPECT_OUTCOME("printf '\\377\\376o\\0p\\0' >wide.rw; rankwise-gen --check wide.rw", 1,
                   "wide.rw:1:1: error: this file is UTF-16; save it as UTF-8\n\n^\n");
}

Test(diagnostics, an_error_in_an_import_names_that_file)
{
    EXPECT_OUTCOME("mkdir parts; echo 'import \"parts/a.rw\"' >root.rw\n"
                   "echo 'op f(x: f32) -> f32 = y' >parts/a.rw; rankwise-gen --check root.rw",
                   1,
                   "parts/a.rw:1:23: error: unknown name y\n"
                   "op f(x: f32) -> f32 = y\n"
                   "                      ^\n"
                   "note: did you mean x?\n");
}

Test(diagnostics, a_spec_cut_short_anywhere_never_crashes_the_generator)
{
    EXPECT_OUTPUT(
        "spec=$TREE/tests/specs/parts/reductions.rw\n"
        "for bytes in $(seq 0 7 $(wc -c <\"$spec\")); do\n"
        "    head -c $bytes \"$spec\" >cut.rw\n"
        "    rankwise-gen --check cut.rw 2>messages ||\n"
        "        { test $? = 1 && grep -q '^cut.rw:.*: error: ' messages; } || echo $bytes\n"
        "done",
        "");
}

Test(diagnostics, runaway_nesting_and_inlining_are_errors)
{
    EXPECT_OUTPUT(
        "{ printf 'op f(x: f32) -> f32 = '; yes '(' | head -n 100000; } >deep.rw\n"
        "{ echo 'fn f0(x) = x * x + 1'\n"
        "  for n in $(seq 40); do echo \"fn f$n(x) = f$((n - 1))(f$((n - 1))(x))\"; done\n"
        "  echo 'op f(x: f32) -> f32 = f40(x)'; } >wide.rw\n"
        "for spec in deep wide; do rankwise-gen --check $spec.rw 2>&1 | grep -o 'error.*'; done",
        "error: this is nested too deeply; split it with let\n"
        "error: the formula is too large once its helpers are inlined\n");
}
