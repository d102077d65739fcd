/* Running commands as a user would, in a directory that the test has to itself.
 * They find rankwise-gen on PATH, the built library through pkg-config, the compiler that built it
 * as `compile`, and the source tree in $TREE. */
#ifndef TESTS_SHELL_H
#define TESTS_SHELL_H

#include <criterion/criterion.h>

void enter_sandbox(void);
void leave_sandbox(void);
#define SANDBOXED .init = enter_sandbox, .fini = leave_sandbox

typedef struct outcome {
    int status;
    const char *output; /* with standard error; good until the next command */
} outcome;

/* Runs a shell script, which stops at its first failure. */
outcome shell(const char *script);
void write_text(const char *path, const char *text);

/* Lines for scripts. pkg-config escapes a path for a shell to read. */
#define QUIETLY(command) "{ " command "; } >log 2>&1 || { cat log; exit 1; }\n"
#define LINK_WITH(package, arguments) \
    "eval compile " arguments " \"$(pkg-config --cflags --libs " package ")\" -o app\n"
#define LINK(arguments) LINK_WITH("rankwise", arguments)
/* Prints the prefixes of the symbols that C programs can see in an archive. */
#define LIST_PREFIXES(archive)                                   \
    "nm -gP " archive " | awk '$2 ~ /[BCDRT]/ { print $1 }' |\n" \
    "    sed 's/^__odr_asan[._gen]*//; /^_/d; s/_.*//' | sort -u"

#define EXPECT_OUTCOME(script, wanted_status, wanted_output)                                \
    do {                                                                                    \
        outcome got = shell(script);                                                        \
        cr_expect_eq(got.status, wanted_status, "the status is %d, after:\n%s", got.status, \
                     got.output);                                                           \
        cr_expect_str_eq(got.output, wanted_output, "the output is:\n%s", got.output);      \
    } while (0)
#define EXPECT_OUTPUT(script, wanted_output) EXPECT_OUTCOME(script, 0, wanted_output)

#endif
