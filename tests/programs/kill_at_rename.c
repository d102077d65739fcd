/* Preloaded, it lets a program rename $RENAMES files, and kills it at the next. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved
int rename(const char *from, const char *to)
{
    static long done;
    const char *allowed = getenv("RENAMES");
    if (allowed && done++ == strtol(allowed, NULL, 10))
        raise(SIGKILL);
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
