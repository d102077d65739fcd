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
    const char *message = "wide.rw:1:1: error: this file is UTF-16; save it as UTF-8\n\n^\n";
    EXPECT_OUTCOME("printf '\\377\\376o\\0p\\0' >wide.rw; rankwise-gen --check wide.rw", 1,
                   message);
    EXPECT_OUTCOME("printf 'o\\0p\\0' >wide.rw; rankwise-gen --check wide.rw", 1, message);
    EXPECT_OUTCOME("printf '\\0o\\0p' >wide.rw; rankwise-gen --check wide.rw", 1, message);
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

Test(diagnostics, what_a_word_processor_put_in_is_named)
{
    write_text("pasted.rw", "import \u201Cmore.rw\u201D\n"
                            "op f(x:\u00A0f32) -> f32 = x\n"
                            "op g(x: f32) -> f32 = x \u2212 1\n"
                            "op h(x: f32) -> f32 = x\u200B\n");
    EXPECT_OUTPUT(
        "rankwise-gen --check pasted.rw 2>&1 | grep error",
        "pasted.rw:1:8: error: this is a curly quote (U+201C); type a straight \" instead\n"
        "pasted.rw:2:8: error: this is a non-breaking space (U+00A0); type a plain space instead\n"
        "pasted.rw:3:25: error: this is a typographic minus (U+2212); type - instead\n"
        "pasted.rw:4:24: error: this is an invisible character (U+200B); delete it\n");
}
