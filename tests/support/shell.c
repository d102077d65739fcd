#include "shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char sandbox[] = "/tmp/rankwise-test-XXXXXX";

void enter_sandbox(void)
{
    char tree[4096];
    cr_assert(getcwd(tree, sizeof tree) && mkdtemp(sandbox) && chdir(sandbox) == 0);
    setenv("TREE", tree, 1);
    setenv("SANDBOX", sandbox, 1);
    setenv("CC", "sh \"$TREE/build/objects/cc\"", 1);
    setenv("LC_ALL", "C", 1);
    /* With this, a Criterion program that a command starts would take itself for a worker. */
    unsetenv("BXFI_MAP");
}

void leave_sandbox(void)
{
    shell("rm -rf \"$SANDBOX\"");
}

outcome shell(const char *script)
{
    static char output[1 << 16];
    setenv("SCRIPT", script, 1);
    FILE *pipe = popen("exec 2>&1; set -e; compile() { sh \"$TREE/build/objects/cc\" \"$@\"; }; "
                       "export PATH=\"$TREE/build/bin:$PATH\" "
                       "PKG_CONFIG_PATH=\"$TREE/build/lib/pkgconfig\"; eval \"$SCRIPT\"",
                       "r");
    cr_assert_not_null(pipe);
    output[fread(output, 1, sizeof output - 1, pipe)] = 0;
    int status = pclose(pipe);
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -1, output};
}

void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}
